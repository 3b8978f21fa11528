//! The changes that a plan makes to `.grove/config.json`. They are splices, as in any host file.

use serde_json::{Value, json};

use super::apply::{self, Write};
use super::fragment::{self, LEAVING};
use super::manifest::Declaration;
use super::report::{Action, Change};
use crate::config::record::Record;
use crate::config::settings::{self, put, value_at};
use crate::config::{self, Config, Mode};
use crate::error::Result;
use crate::host::json;

/// The keys of the declaration that change, with their new values.
pub struct Edits(Vec<(Vec<&'static str>, Value)>);

impl Edits {
    /// `is_busy` says that the plan changes something else, as it does after `mode` is edited by hand.
    pub fn new(
        config: &Config,
        declaration: &Declaration,
        ignore: &[String],
        is_busy: bool,
    ) -> Self {
        let stored = |key: &[&str]| config.get(key).filter(|_| config.file.is_some());
        let mut edits = Vec::new();
        if stored(&["version"]).is_none() {
            edits.push((vec!["version"], json!(config::VERSION)));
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
            edits.extend((!explore.is_null()).then(|| (vec!["explore"], explore)));
        } else {
            for (path, setting) in settings::within("explore") {
                let is_new =
                    stored(&setting.path()).is_none() || config.respelt.contains(&setting.key);
                edits.extend(
                    value_at(&explore, &path)
                        .filter(|_| is_new)
                        .map(|value| (setting.path(), value.clone())),
                );
            }
        }
        Self(edits)
    }

    /// The config's line in the plan, if it needs one. `stays` is false when `destroy` removes it.
    /// The record changes with every resource, so it gets a line only when it `is_only_change`.
    pub fn change(&self, config: &Config, stays: bool, is_only_change: bool) -> Option<Change> {
        let (action, reason) = match (&config.file, stays) {
            (None, false) => return None,
            (Some(_), false) => (Action::Delete, LEAVING),
            (None, true) if config.old_file.is_some() => {
                (Action::Create, "it takes over from .grove/explore.json")
            }
            (None, true) => {
                (Action::Create, "it declares the mode and records what grove wrote; commit it")
            }
            _ if !self.0.is_empty() => (Action::Update, "the declaration changes"),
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
            fragment::unified(&before, &after),
        ))
    }

    /// The changed settings as they are and as they will be.
    fn sides(&self, config: &Config) -> [Value; 2] {
        let (mut before, mut after) = (json!({}), json!({}));
        for (key, value) in &self.0 {
            if let Some(old) = config.get(key).filter(|old| config.file.is_some() && *old != value)
            {
                put(&mut before, key, old.clone());
            }
            put(&mut after, key, value.clone());
        }
        [before, after]
    }

    /// The file with these edits and this record.
    pub fn apply(&self, config: &Config, record: &Record) -> Result<Vec<u8>> {
        let original = config.file.as_deref().unwrap_or_default();
        let managed = (config.record.as_ref() != Some(record)).then(|| {
            let mut managed = json!(record);
            managed.sort_all_objects();
            (vec!["managed"], managed)
        });
        self.0.iter().chain(&managed).try_fold(original.to_vec(), |bytes, (key, value)| {
            config::SYNTAX
                .set(&bytes, key, value)
                .map_err(|fault| fault.locate(&config.path, &bytes))
        })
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
    let comments = |bytes: &[u8]| config::document(bytes).map_or(0, |document| document.comments());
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
            "ignore" | "groove" => ![Value::Null, json!([]), json!({})].contains(value),
            "explore" => value
                .as_object()
                .into_iter()
                .flatten()
                .any(|(key, value)| defaults.get(key) != Some(value)),
            _ => true,
        })
}
