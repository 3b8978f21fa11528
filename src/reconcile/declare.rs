//! The changes that a plan makes to `.grove/config.json`. They are splices, as in any host file.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use serde_json::{Value, json};

use super::apply::{self, Write};
use super::describe::{self, LEAVING};
use super::manifest::Declaration;
use super::report::{Action, Change};
use super::request::Additions;
use crate::config::modules::{self, Pin};
use crate::config::record::{self, ProjectRecord};
use crate::config::settings::{self, put, value_at};
use crate::config::{self, Config, Mode, Name, limits, servers, takeover};
use crate::error::Result;
use crate::host::{Layout, json};

/// The keys of the declaration that change, with their new values.
pub struct ConfigEdits<'a> {
    values: Vec<(Vec<&'a str>, Value)>,
    /// Each module has a row of its own in the plan, so the config's row leaves these out.
    pins: &'a BTreeMap<Name, Option<Pin>>,
}

/// What a plan has worked out by the time that it comes to the config.
pub struct EditBasis<'a> {
    pub declaration: &'a Declaration,
    pub ignore: &'a [String],
    /// The record once the plan is carried out.
    pub record: &'a ProjectRecord,
    /// The plan changes something else, as it does after `mode` is edited by hand.
    pub is_busy: bool,
}

impl<'a> ConfigEdits<'a> {
    pub fn new(
        config: &Config,
        basis: &EditBasis<'_>,
        additions: &'a Additions,
        pins: &'a BTreeMap<Name, Option<Pin>>,
    ) -> Self {
        let EditBasis { declaration, ignore, record, is_busy } = *basis;
        let stored = |key: &[&str]| if config.file.is_some() { config.get(key) } else { None };
        let mut edits = Vec::new();
        let has_team = declaration.mode == Mode::Team
            || config.declares_teams_resources()
            || !additions.is_empty()
            || pins.values().any(Option::is_some)
            || config.modules.keys().any(|name| !pins.contains_key(name))
            || record::has_teams_resources(record);
        let version = json!(if has_team { config::VERSION } else { config::FIRST_VERSION });
        if stored(&["version"]) != Some(&version) {
            edits.push((vec!["version"], version));
        }
        if stored(&["mode"]).is_none() || config.mode() != Some(declaration.mode) {
            edits.push((vec!["mode"], json!(declaration.mode)));
        }
        if stored(&["harnesses"]).is_none() || config.agents() != declaration.agents {
            edits.push((
                vec!["harnesses"],
                declaration.agents.iter().map(|agent| agent.name).collect(),
            ));
        }
        if config.ignore() != ignore {
            edits.push((vec!["ignore"], json!(ignore)));
        }
        for (name, server) in &additions.servers {
            edits.push((vec![servers::KEY, name], server.to_json()));
        }
        for (key, added) in
            [(config::RULES_KEY, &additions.rules), (config::SKILLS_KEY, &additions.skills)]
        {
            if !added.is_empty() {
                let mut listed = config.values[key].as_array().cloned().unwrap_or_default();
                listed.extend(added.iter().map(|path| json!(path)));
                edits.push((vec![key], listed.into()));
            }
        }

        let is_entering = config.mode() != Some(Mode::McpLlm) || config.record.is_none();
        let mut explore = config.values["explore"].clone();
        if declaration.mode == Mode::McpLlm && (is_entering || (is_busy && explore.is_null())) {
            for (path, setting) in settings::within("explore") {
                if value_at(&explore, &path).is_none() {
                    put(&mut explore, &path, setting.default());
                }
            }
        }
        if stored(&["explore"]).is_none() {
            if !explore.is_null() {
                edits.push((vec!["explore"], explore));
            }
        } else {
            for (path, setting) in settings::within("explore") {
                let is_new =
                    stored(&setting.path()).is_none() || config.takeover.must_rewrite(setting.key);
                if is_new && let Some(value) = value_at(&explore, &path) {
                    edits.push((setting.path(), value.clone()));
                }
            }
        }
        Self { values: edits, pins }
    }

    /// The config's line in the plan, if it needs one. `stays` is false when `destroy` removes it.
    /// The record changes with every resource, so it gets a line only when it `is_only_change`.
    pub fn change(&self, config: &Config, stays: bool, is_only_change: bool) -> Option<Change> {
        let (action, reason) = match (&config.file, stays) {
            (None, false) => return None,
            (Some(_), false) => (Action::Delete, LEAVING),
            (None, true) if config.takeover.explore_file.is_some() => {
                (Action::Create, takeover::CONFIG_TAKES_OVER)
            }
            (None, true) => {
                (Action::Create, "it declares the mode and records what grove wrote; commit it")
            }
            _ if !self.values.is_empty() => (Action::Update, "the declaration changes"),
            _ if config.our_side.is_some() => (
                Action::Update,
                "its conflict markers lie only in the record, which is written anew",
            ),
            _ if is_only_change => {
                (Action::Update, "the record of what grove wrote is brought up to date")
            }
            _ => return None,
        };
        let sides = if stays { self.sides(config) } else { [config.values.clone(), Value::Null] };
        let [before, after] = sides.map(|values| known_settings(&values));
        Some(Change::new(
            config::PATH,
            "config",
            action,
            reason,
            describe::unified(&before, &after),
        ))
    }

    /// The changed settings as they are and as they will be.
    fn sides(&self, config: &Config) -> [Value; 2] {
        let (mut before, mut after) = (json!({}), json!({}));
        for (key, value) in &self.values {
            if let Some(old) = config.get(key).filter(|old| config.file.is_some() && *old != value)
            {
                put(&mut before, key, old.clone());
            }
            put(&mut after, key, value.clone());
        }
        [before, after]
    }

    /// The file with these edits and this record.
    pub fn apply(&self, config: &Config, record: &ProjectRecord) -> Result<Vec<u8>> {
        let mut bytes = config.our_side.clone().or(config.file.clone()).unwrap_or_default();
        let mut edits = self.values.clone();
        for (name, pin) in self.pins {
            let key = vec![modules::KEY, name];
            match pin {
                Some(pin) => edits.push((key, pin.to_json())),
                None => {
                    let removed = config::SYNTAX.remove(&bytes, &key, &Layout::keeping_root());
                    bytes = removed.map_err(|fault| fault.locate(&config.path, &bytes))?;
                }
            }
        }
        // While an apply takes the last of a team's resources out, an older grove must still stay away.
        if record::has_teams_resources(record) {
            edits.retain(|(key, value)| *key != ["version"] || *value == config::VERSION);
        }
        if config.record.as_ref() != Some(record) || config.our_side.is_some() {
            let mut managed = json!(record);
            managed.sort_all_objects();
            edits.push((vec![config::RECORD_KEY], managed));
        }
        for (key, value) in edits {
            bytes = config::set(&bytes, &key, &value)
                .map_err(|fault| fault.locate(&config.path, &bytes))?;
        }
        Ok(bytes)
    }
}

/// Only grove's own keys. Any other is the user's, and is never shown.
fn known_settings(values: &Value) -> String {
    let mut known = Value::Null;
    for setting in settings::SETTINGS {
        if let Some(value) = value_at(values, &setting.path()) {
            put(&mut known, &setting.path(), value.clone());
        }
    }
    if known.is_null() { String::new() } else { json::pretty(&known) }
}

/// A write to one of grove's own files, with a backup if it would lose a comment.
pub fn config_write(path: &str, before: Option<Vec<u8>>, after: Option<Vec<u8>>) -> Write {
    let comments = |bytes: &[u8]| match bytes.contains_str("//") || bytes.contains_str("/*") {
        true => config::document(bytes).map_or(0, |document| document.comments()),
        false => 0,
    };
    let mut backup = None;
    if before != after
        && let Some(old) = &before
        && comments(old) > comments(after.as_deref().unwrap_or_default())
    {
        backup = Some(apply::backup_path(path, old));
    }
    Write { backup, ..Write::plain(path, before, after) }
}

/// Whether the config holds anything that grove did not put there, and so outlives `destroy`.
pub fn has_users_settings(config: &Config) -> bool {
    let defaults = settings::with_defaults("explore", &Value::Null);
    let mut fields = config.values.as_object().into_iter().flatten();
    let is_linked = config.path != config::PATH;
    is_linked
        || config.commented
        || fields.any(|(key, value)| match key.as_str() {
            "version" | "mode" | "harnesses" => false,
            "ignore"
            | "groove"
            | servers::KEY
            | config::RULES_KEY
            | config::SKILLS_KEY
            | modules::KEY
            | limits::KEY => ![Value::Null, json!([]), json!({})].contains(value),
            "explore" => value
                .as_object()
                .into_iter()
                .flatten()
                .any(|(key, value)| defaults.get(key) != Some(value)),
            _ => true,
        })
}
