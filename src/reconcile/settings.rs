//! Changing single settings. A change goes through the same writer as `apply`.

use std::path::Path;

use serde_json::Value;

use super::apply::{Locked, Transaction};
use super::{declare, saved, workflow};
use crate::config::settings::{self};
use crate::config::{self, Config, takeover};
use crate::error::{Error, Result};
use crate::host::Layout;

/// Sets each dotted key to its value, or unsets it. All edits are made, or none.
/// Returns the path of the backup, if an edit cost a comment.
pub fn set_settings(root: &Path, edits: &[(&str, Option<Value>)]) -> Result<Option<String>> {
    let project = Locked::new(workflow::open(root)?)?;
    let tree = project.tree();
    let path = tree.resolve(config::PATH)?;
    // The file is checked after the edit, not before, so that a wrong value can be set right.
    let Some(file) = tree.read(&path)? else {
        config::refuse_sparse_checkout(tree, &path)?;
        takeover::refuse_unmigrated(tree)?;
        let error = Error::new(format!("this project has no {}", config::PATH));
        return Err(error.hint("run `grove init` first"));
    };
    let mut edits =
        edits.iter().flat_map(|(key, value)| settings::single_edits(key, value.as_ref()));
    let mut bytes = edits.try_fold(file.clone(), |bytes, (key, value)| {
        let key: Vec<_> = key.split('.').collect();
        let edited = match value {
            Some(value) => config::set(&bytes, &key, &value),
            None => config::SYNTAX.remove(&bytes, &key, &Layout::keeping_root()),
        };
        edited.map_err(|fault| fault.locate(config::PATH, &bytes))
    })?;
    let config = Config::parse(&bytes)?;
    if config.declares_teams_resources() && config.values["version"] != config::VERSION {
        let raised = config::set(&bytes, &["version"], &config::VERSION.into());
        bytes = raised.map_err(|fault| fault.locate(config::PATH, &bytes))?;
    }
    let write = declare::config_write(&path, Some(file), Some(bytes));
    let backup = write.backup.clone();
    project.commit(&Transaction::of_config(write))?;
    saved::discard(root);
    Ok(backup)
}
