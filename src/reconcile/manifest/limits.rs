//! The settings and hooks that make each declared agent keep the project's limits.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Claim, Declaration, FileName, Manifest, WantedContent};
use crate::config::agents::{AGENTS, Agent};
use crate::config::controls::{HookKind, Knob, KnobForm};
use crate::config::limits::{LimitKey, Limits};
use crate::config::record::LIMIT_TEMPLATE;
use crate::host::meaning;
use crate::reconcile::slot::{Content, Slot};
use crate::team::ResourceKind;

pub fn add_limits(manifest: &mut Manifest, Declaration { agents, limits, .. }: &Declaration) {
    let requests = limits.requests();
    for &agent in agents {
        let mut want = |slot: Slot, content: Content| {
            let hash = slot.hash(&content);
            let wanted =
                WantedContent { template: LIMIT_TEMPLATE, ..WantedContent::new(content, hash) };
            manifest.claims.push(Claim { wanted: Some(wanted), ..vacant(agent, slot) });
        };
        for knob in agent.controls.knobs {
            if let Some(value) = value_for(knob, limits) {
                want(setting(agent, knob), Content::Value(value));
            }
        }
        let Some(hooks) = &agent.controls.hooks else { continue };
        for kind in HookKind::ALL.into_iter().filter(|kind| hooks.needs(*kind, &requests)) {
            want(Slot::Hook { agent, hooks, kind }, Content::Hook(hooks.group(kind, agent.name)));
        }
    }
    for &key in &requests {
        manifest.notices.extend(shortfalls(key, &requests, agents));
    }
}

/// Every place in which a limit may have left something.
pub fn places_of_limits() -> Vec<Claim> {
    let mut claims = Vec::new();
    for agent in AGENTS {
        claims.extend(agent.controls.knobs.iter().map(|knob| vacant(agent, setting(agent, knob))));
        if let Some(hooks) = &agent.controls.hooks {
            claims
                .extend(HookKind::ALL.map(|kind| vacant(agent, Slot::Hook { agent, hooks, kind })));
        }
    }
    claims
}

fn setting(agent: &'static Agent, knob: &Knob) -> Slot {
    Slot::Setting { agent: Some(agent), key: knob.key.into() }
}

fn vacant(agent: &'static Agent, slot: Slot) -> Claim {
    let files =
        if let Slot::Hook { .. } = slot { agent.hooks_file() } else { agent.settings_file() };
    Claim::vacant(ResourceKind::Setting.own(), FileName::Known(files.0), slot)
}

fn value_for(knob: &Knob, limits: &Limits) -> Option<Value> {
    let declared = match knob.limit {
        LimitKey::RotationThreshold if limits.auto_rotation == Some(false) => return None,
        LimitKey::RotationThreshold => json!(limits.rotation_threshold?),
        LimitKey::AutoRotation => json!(limits.auto_rotation?),
        LimitKey::MaxAgents => json!(limits.max_agents?),
        _ => return None,
    };
    // Rounding keeps 0.07 from becoming 7.000000000000001.
    let percent = || Some((declared.as_f64()? * 1e8).round() / 1e6);
    Some(meaning::with_plain_numbers(match knob.form {
        KnobForm::AsDeclared => declared,
        KnobForm::Text => declared.to_string().into(),
        KnobForm::WholePercent => percent()?.round().max(1.0).into(),
        KnobForm::PercentAsText => percent()?.to_string().into(),
        KnobForm::Fixed(number) => number.into(),
        KnobForm::IfOff(number) if declared == false => number.into(),
        KnobForm::IfOff(_) => return None,
    }))
}

/// A sentence on each way in which this key will do less than it says.
fn shortfalls(key: LimitKey, requests: &[LimitKey], agents: &[&Agent]) -> Vec<String> {
    let name = key.name();
    match key {
        LimitKey::RoleMultipliers | LimitKey::AutoRotate
            if !requests.contains(&LimitKey::TokenCeiling) =>
        {
            return vec![format!("{name} has no effect without {}", LimitKey::TokenCeiling.name())];
        }
        LimitKey::RotationThreshold if requests.contains(&LimitKey::AutoRotation) => {
            return vec![format!(
                "{name} has no effect while {} is false",
                LimitKey::AutoRotation.name()
            )];
        }
        _ => {}
    }
    let mut names_by_shortfall: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for agent in agents {
        let caveat = agent.controls.caveats.iter().find(|(limit, _)| *limit == key);
        let shortfall = match caveat {
            _ if !agent.controls.honours(key) => "cannot honour it",
            Some((_, caveat)) => caveat,
            None => continue,
        };
        names_by_shortfall.entry(shortfall).or_default().push(agent.name);
    }
    let sentence =
        |(shortfall, names): (&str, Vec<&str>)| format!("{name}: {} {shortfall}", names.join(", "));
    names_by_shortfall.into_iter().map(sentence).collect()
}
