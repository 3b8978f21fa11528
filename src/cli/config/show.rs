//! `grove config show` and `get`: settings as text.

use console::style;
use serde_json::Value;

use crate::config::limits;
use crate::config::settings::{EFFECTIVE_CEILING, ROLE_MULTIPLIERS, SETTINGS};
use crate::error::{Error, Result};
use crate::reconcile::{EffectiveSettings, SettingSource};
use crate::text::{printable, table};

pub(super) fn listing(effective: &EffectiveSettings) -> Result<String> {
    let roles_in = |key: &str| {
        let roles = effective.get(key)?;
        Ok::<Vec<_>, Error>(
            roles.as_object().into_iter().flatten().map(|(role, _)| role.clone()).collect(),
        )
    };
    let defaults = EffectiveSettings::defaults();
    let mut rows = Vec::new();
    let mut section = "";
    for setting in SETTINGS {
        let own_section = setting.key.split_once('.').map_or("", |(section, _)| section);
        if std::mem::replace(&mut section, own_section) != own_section {
            rows.push(Default::default());
        }
        let mut keys = vec![setting.key.to_owned()];
        if setting.is_by_role() {
            keys = roles_in(setting.key)?
                .iter()
                .map(|role| format!("{}.{role}", setting.key))
                .collect();
        }
        for key in keys {
            rows.push(row(
                &key,
                &effective.get(&key)?,
                &defaults.get(&key)?,
                effective.source(&key),
            ));
        }
    }
    // The ceiling under `limits` is the one that takes effect, once it is declared.
    let is_enforced = effective.config.limits().ceiling_for(None).is_some();
    let section = if is_enforced { limits::KEY } else { "groove" };
    let mut ceilings = Vec::new();
    for role in roles_in(&format!("{section}.{ROLE_MULTIPLIERS}"))?
        .into_iter()
        .chain(["any other role".into()])
    {
        let ceiling = effective.get(&format!("{section}.{EFFECTIVE_CEILING}.{role}"))?;
        ceilings.push([format!("  {}", printable(&role)), format!("{:>13}", readable(&ceiling))]);
    }
    let heading = style(format!("Effective token ceiling of each role, under {section}")).bold();
    Ok(format!("{}\n{heading}\n{}", table(&rows), table(&ceilings)))
}

fn row(key: &str, value: &Value, default: &Value, source: SettingSource) -> [String; 3] {
    let origin = match source {
        // The default multipliers come with a ceiling. No other default under `limits` is written anywhere.
        SettingSource::Default
            if key.starts_with(limits::KEY) && !key.contains(ROLE_MULTIPLIERS) =>
        {
            "not declared"
        }
        SettingSource::Default => "default",
        SettingSource::Declared => "set",
        SettingSource::GrooveFile => "from .groove/config.json",
    };
    let key = printable(key);
    if value == default {
        return [format!("  {key}"), readable(value), style(origin).dim().to_string()];
    }
    let [key, value] =
        [format!("* {key}"), readable(value)].map(|cell| style(cell).yellow().bold().to_string());
    [key, value, format!("{origin}; the default is {}", readable(default))]
}

/// A value for the eye: lists without brackets, and large numbers in groups.
fn readable(value: &Value) -> String {
    match (value, value.as_u64()) {
        (_, Some(large @ 100_000..)) => indicatif::HumanCount(large).to_string(),
        (Value::Array(items), _) if items.is_empty() => "(none)".into(),
        (Value::Array(items), _) => items.iter().map(bare).collect::<Vec<_>>().join(", "),
        (Value::Object(fields), _) if fields.is_empty() => "(none)".into(),
        (Value::Object(fields), _) => {
            printable(&fields.keys().cloned().collect::<Vec<_>>().join(", ")).into()
        }
        _ => bare(value),
    }
}

pub(super) fn bare(value: &Value) -> String {
    printable(&value.as_str().map_or_else(|| value.to_string(), str::to_owned)).into()
}
