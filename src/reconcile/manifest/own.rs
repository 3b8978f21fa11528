//! Grove's own resources: its server, the block and the skill that steer to it, and groove's settings.

use std::slice;

use super::{Claim, Declaration, FileName, Placement, Sweep, WantedContent};
use crate::config::agents::{AGENTS, AGENTS_MD, Agent, CLAUDE_MD, EntryForm, GEMINI_MD};
use crate::config::{Mode, Name, takeover};
use crate::reconcile::server::OwnServer;
use crate::reconcile::slot::{Content, Slot};
use crate::reconcile::templates;
use crate::team::{ResourceId, ResourceKind};

pub const GROOVE_CONFIG: &str = ".groove/config.json";

pub fn claims(
    Declaration { mode, agents, groove, .. }: &Declaration,
    placement: &Placement,
) -> Vec<Claim> {
    let mut claims = Vec::new();
    let mut want = |files, slot: Slot, template, content| {
        let wanted = WantedContent {
            template,
            ..WantedContent::new(Content::clone(&content), slot.hash(&content))
        };
        claims.push(Claim::wanting(resource_in(&slot), FileName::Known(files), slot, wanted));
    };
    if let Some(program) = OwnServer::of(*mode).map(OwnServer::program) {
        // Where links join two configs the first claim wins, and only Cursor knows the workspace.
        let mut agents = agents.clone();
        agents.sort_by_key(|agent| agent.entry == EntryForm::InWorkspace);
        for agent in agents {
            let slot = Slot::Entry { agent, key: Name::grove() };
            want(agent.configs, slot, program, Content::Entry(agent.entry.entry(program)));
        }
    }
    if placement.needs_import {
        want(&[CLAUDE_MD], Slot::Import, "import", Content::import());
    }
    if let Some(text) = templates::block(*mode) {
        for name in [&CLAUDE_MD, &AGENTS_MD, &GEMINI_MD] {
            if placement.blocks.contains(name) {
                let block = Content::Text(text.into());
                want(slice::from_ref(name), Slot::Block(Name::grove()), mode.name(), block);
            }
        }
    }
    if matches!(mode, Mode::Skill | Mode::Both) {
        for agent in agents {
            let skill = Content::Text(templates::SKILL.into());
            want(slice::from_ref(&agent.skill), Slot::Template, "skill", skill);
        }
    }
    if *mode != Mode::Grammars {
        for (key, value) in groove {
            want(
                &[GROOVE_CONFIG],
                Slot::Setting { agent: None, key: key.clone() },
                "setting",
                Content::Value(value.clone()),
            );
        }
    }
    claims
}

/// Every place where some mode, or an earlier grove, may have left something. A merge or a lost record can
/// leave content in the files of any agent, and not only of the `declared` ones.
pub fn leftovers(declared: &[&'static Agent], may_remove: bool) -> Vec<Claim> {
    let (near, far) = if may_remove {
        (Sweep::Recognisable, Sweep::Exact)
    } else {
        (Sweep::Nothing, Sweep::Nothing)
    };
    let mut agents: Vec<_> = AGENTS.iter().collect();
    agents.sort_by_key(|agent| !declared.contains(agent));
    let block = || Slot::Block(Name::grove());
    let mut claims = vec![leftover(&AGENTS_MD, block(), near)];
    for agent in agents {
        let sweep = if declared.contains(&agent) { near } else { far };
        for path in agent.configs.iter().chain(takeover::former_configs(agent)) {
            claims.extend(
                Name::reserved().map(|key| leftover(path, Slot::Entry { agent, key }, sweep)),
            );
        }
        claims.push(leftover(&agent.instructions, block(), sweep));
        claims.push(leftover(&agent.skill, Slot::Template, sweep));
    }
    claims.push(leftover(&CLAUDE_MD, Slot::Import, Sweep::Nothing));
    claims
}

/// The place of a setting that is no longer declared.
pub fn leftover_setting(key: &str) -> Claim {
    leftover(&GROOVE_CONFIG, Slot::Setting { agent: None, key: key.into() }, Sweep::Nothing)
}

fn leftover(file: &'static &'static str, slot: Slot, sweep: Sweep) -> Claim {
    Claim {
        sweep,
        ..Claim::vacant(resource_in(&slot), FileName::Known(slice::from_ref(file)), slot)
    }
}

fn resource_in(slot: &Slot) -> ResourceId {
    match slot {
        Slot::Entry { .. } => ResourceKind::Server.own(),
        Slot::Block(_) | Slot::Import | Slot::RuleFile(_) => ResourceKind::Rule.own(),
        Slot::Template | Slot::SkillFile { .. } => ResourceKind::Skill.own(),
        Slot::Setting { .. } | Slot::Hook { .. } => ResourceKind::Setting.own(),
    }
}
