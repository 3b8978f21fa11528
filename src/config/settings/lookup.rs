//! From a dotted key to its setting, and checking whole trees of settings.

use serde_json::Value;

use super::kind::is_role;
use super::{
    EFFECTIVE_CEILING, REMOVED, ROLE_MULTIPLIERS, SETTINGS, Setting, SettingKind, TOKEN_CEILING,
    split_limit, value_at, within,
};
use crate::config::servers::{self, ServerProblem};
use crate::config::{limits, modules};
use crate::error::{Error, Result};
use crate::host::nest;
use crate::text::nearest;

/// What a dotted key names.
#[derive(Debug, Clone, Copy)]
pub enum SettingTarget {
    Setting(&'static Setting),
    /// One role's multiplier.
    Role,
    /// One of the team's servers.
    Server,
    /// A group of settings, such as `explore`.
    Section,
}

/// Something wrong at one key of a tree.
#[derive(Debug, PartialEq, Eq)]
pub struct SettingProblem {
    pub path: Vec<String>,
    pub message: String,
    /// An unknown key may be the user's own, or a newer grove's. A wrong value cannot be.
    pub is_unknown_key: bool,
}

/// The setting or the role's multiplier with this key. Unlike [`target`], it spends nothing on a hint.
pub fn single(key: &str) -> Option<SettingTarget> {
    let (_, limit) = split_limit(key).unwrap_or_default();
    let role = limit.strip_prefix(ROLE_MULTIPLIERS).and_then(|rest| rest.strip_prefix('.'));
    match SETTINGS.iter().find(|setting| setting.key == key) {
        Some(setting) => Some(SettingTarget::Setting(setting)),
        None if role.is_some_and(is_role) => Some(SettingTarget::Role),
        None => None,
    }
}

pub fn target(key: &str) -> Result<SettingTarget> {
    let (section, limit) = split_limit(key).unwrap_or_default();
    if let Some(single) = single(key) {
        Ok(single)
    } else if let Some((servers::KEY, name)) = key.split_once('.') {
        match name.split_once('.') {
            None => Ok(SettingTarget::Server),
            Some((name, _)) => Err(Error::new(format!("{key} is a part of a server"))
                .hint(format!("set the whole of servers.{name}, as JSON"))),
        }
    } else if let Some((modules::KEY, _)) = key.split_once('.') {
        Err(Error::new(format!("{key} is not a setting"))
            .hint("`grove module` lists and changes modules"))
    } else if within(key).next().is_some() {
        Ok(SettingTarget::Section)
    } else if let Some(reason) = removed_reason(key) {
        Err(Error::new(reason).hint("limit an agent with limits.safety.tokenCeilingPerAgent"))
    } else if limit.starts_with(EFFECTIVE_CEILING) {
        let error = Error::new(format!("{key} is computed, not set"));
        Err(error
            .hint(format!("set {section}.{TOKEN_CEILING} or {section}.{ROLE_MULTIPLIERS}.<role>")))
    } else if key.split('.').next() == Some("managed") {
        Err(Error::new("managed is grove's record of what it wrote, not a setting")
            .hint("`grove apply` keeps it true"))
    } else {
        let hint = guess(key).map_or("`grove config show` lists the keys".into(), |k| {
            format!("did you mean `{k}`?")
        });
        Err(Error::new(format!("unknown key `{key}`")).hint(hint))
    }
}

/// Like [`target`], but refuses the keys that change in another way.
pub fn settable(key: &str) -> Result<SettingTarget> {
    match target(key)? {
        SettingTarget::Setting(Setting { locked: Some(way_out), .. }) => {
            Err(Error::new(format!("{key} cannot be changed with `grove config`")).hint(*way_out))
        }
        target => Ok(target),
    }
}

/// Reads the value for `key` as a person typed it. A whole section is given as JSON.
pub fn parse(key: &str, typed: &str) -> Result<Value> {
    let kind = match settable(key)? {
        SettingTarget::Server
        | SettingTarget::Setting(Setting { kind: SettingKind::Servers, .. }) => {
            return parse_servers(key, typed);
        }
        SettingTarget::Setting(setting) => setting.kind,
        SettingTarget::Role => SettingKind::Factor,
        SettingTarget::Section => return parse_section(key, typed),
    };
    kind.parse(typed).map_err(|complaint| Error::new(format!("{key} {complaint}")))
}

/// One server, or all of them. No error quotes what was typed, which may hold a credential.
fn parse_servers(key: &str, typed: &str) -> Result<Value> {
    let Ok(value @ Value::Object(_)) = serde_json::from_str(typed) else {
        let hint = r#"put it in single quotes, as in '{"command": "db-mcp", "env": {"TOKEN": "${TOKEN}"}}'"#;
        return Err(Error::new(format!("the value of {key} must be a JSON object")).hint(hint));
    };
    let path: Vec<_> = key.split('.').skip(1).collect();
    match servers::parse_all(&nest(&path, value.clone())) {
        Ok(_) => Ok(value),
        Err(ServerProblem { key, cause, hint }) => {
            Err(Error::new(format!("{}.{} {cause}", servers::KEY, key.join("."))).hint(hint))
        }
    }
}

fn parse_section(key: &str, typed: &str) -> Result<Value> {
    let Ok(mut section @ Value::Object(_)) = serde_json::from_str(typed) else {
        let error =
            Error::new(format!("{key} is a group of settings, so its value must be a JSON object"));
        return Err(error.hint("`grove config show` lists the keys in it"));
    };
    if let Some(problem) =
        check(&mut section, &key.split('.').collect::<Vec<_>>()).into_iter().next()
    {
        return Err(Error::new(problem.message));
    }
    for (_, setting) in within(key).filter(|(path, _)| value_at(&section, path).is_some()) {
        settable(setting.key)?;
    }
    Ok(section)
}

/// An edit of a whole section, as edits of the settings in it, so that its other keys survive.
pub fn single_edits(key: &str, value: Option<&Value>) -> Vec<(String, Option<Value>)> {
    if !matches!(target(key), Ok(SettingTarget::Section)) {
        return vec![(key.into(), value.cloned())];
    }
    let edit = |(path, setting): (Vec<&str>, &Setting)| match value {
        Some(section) => Some((setting.key.into(), Some(value_at(section, &path)?.clone()))),
        None => Some((setting.key.into(), None)),
    };
    within(key).filter_map(edit).collect()
}

pub fn removed_reason(key: &str) -> Option<String> {
    if !REMOVED.contains(&key) {
        return None;
    }
    Some(format!("{key} was removed in groove 0.27.2, which has no velocity limit"))
}

/// The key that `key` is a misspelling of, or else the last part of.
fn guess(key: &str) -> Option<String> {
    let (section, name) = key.rsplit_once('.').unwrap_or(("", key));
    let prefix = key.strip_suffix(name).unwrap_or_default();
    let siblings = SETTINGS.iter().filter_map(|s| s.key.strip_prefix(prefix)?.split('.').next());
    if let Some(sibling) = nearest(name, siblings) {
        return Some(format!("{prefix}{sibling}"));
    }
    let by_role = SETTINGS.iter().filter(|setting| setting.is_by_role()).map(|setting| setting.key);
    if let Some(close) = nearest(section, by_role)
        && close != section
    {
        return Some(format!("{close}.{name}"));
    }
    let mut keys = SETTINGS.iter().map(|setting| setting.key);
    let same_name =
        |other: &&str| other.rsplit('.').next().is_some_and(|last| last.eq_ignore_ascii_case(name));
    nearest(key, keys.clone()).or_else(|| keys.find(same_name)).map(str::to_owned)
}

/// Checks every key of `tree`, which stands at `path`, and respells its values the standard way.
pub fn check(tree: &mut Value, path: &[&str]) -> Vec<SettingProblem> {
    let key = path.join(".");
    let problem = |message: String, is_unknown_key| {
        vec![SettingProblem {
            path: path.iter().map(|&part| part.into()).collect(),
            message,
            is_unknown_key,
        }]
    };
    if path.last().is_some_and(|name| name.contains('.')) {
        return match target(&key) {
            Ok(_) => problem(
                format!("`{key}` has no effect: write each part of it as a nested object"),
                true,
            ),
            Err(_) => Vec::new(),
        };
    }
    let kind = match if path.is_empty() { Ok(SettingTarget::Section) } else { target(&key) } {
        _ if tree.is_null() => return Vec::new(),
        Ok(SettingTarget::Setting(setting)) => setting.kind,
        Ok(SettingTarget::Role) => SettingKind::Factor,
        Ok(SettingTarget::Server) => return Vec::new(),
        Ok(SettingTarget::Section) => {
            let Some(fields) = tree.as_object_mut() else {
                return problem(format!("{key} must be an object"), false);
            };
            return fields
                .iter_mut()
                .flat_map(|(name, value)| check(value, &[path, &[name]].concat()))
                .collect();
        }
        Err(_) => {
            // At the top, a key that resembles none of ours is the user's own.
            return match (removed_reason(&key), guess(&key)) {
                (Some(reason), _) => problem(reason, true),
                (_, Some(guess)) => {
                    problem(format!("unknown key `{key}`; did you mean `{guess}`?"), true)
                }
                _ if path.len() > 1 => problem(format!("unknown key `{key}`"), true),
                _ => Vec::new(),
            };
        }
    };
    match kind.check(tree) {
        Ok(standard) => {
            *tree = standard;
            Vec::new()
        }
        Err(complaint) => problem(format!("{key} {complaint}"), false),
    }
}

/// Each settable value that `tree` holds for `section`, by its key from there; each role on its own.
pub fn leaves(section: &str, tree: &Value) -> Vec<(String, Value)> {
    let mut leaves = Vec::new();
    for (path, setting) in within(section).filter(|(_, setting)| setting.locked.is_none()) {
        let key = path.join(".");
        match value_at(tree, &path) {
            Some(Value::Object(roles)) if setting.is_by_role() => {
                leaves.extend(
                    roles.iter().map(|(role, factor)| (format!("{key}.{role}"), factor.clone())),
                );
            }
            Some(value) => leaves.push((key, value.clone())),
            None => {}
        }
    }
    leaves
}

/// The key under `limits` that has the effect which this one of groove's promises.
pub fn limit_in_place_of(key: &str) -> Option<String> {
    let twin = format!("{}.{}", limits::KEY, key.strip_prefix("groove.")?);
    target(&twin).ok().map(|_| twin)
}
