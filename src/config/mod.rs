//! `.grove/config.json`: what a project declares, and the record of what grove wrote.

pub mod agents;
pub mod controls;
pub mod dialects;
pub mod explore;
mod file;
pub mod folders;
pub mod gates;
pub mod limits;
mod merge;
mod mode;
pub mod modules;
mod name;
pub mod record;
pub mod servers;
pub mod settings;
pub mod shadowing;
pub mod takeover;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::git::{self, PathStatus};
use crate::host::Fault;
use crate::project::{RelPath, Tree};
use agents::Agent;
pub use file::{
    FOLDER, PATH, RECORD_KEY, RULES_KEY, SKILLS_KEY, SYNTAX, TEAM_KEYS, document,
    locate_server_problem, set,
};
use file::{at_key, offset_of, read, validate};
use limits::Limits;
pub use mode::Mode;
use modules::Pin;
pub use name::Name;
use record::ProjectRecord;
use servers::DeclaredServer;
use settings::value_at;
use takeover::Takeover;

/// The format of a project that has only grove's own resources.
pub const FIRST_VERSION: u64 = 1;
/// The format with a team's resources, which a grove that knows only the first would damage.
pub const VERSION: u64 = 2;

/// A project's config, read and checked. In a project that has none, everything is empty.
///
/// For `{"mode": "MCP", "managed": {}}`, `values` is `{"mode": "mcp"}` and `record` is an empty one.
/// `file` keeps the bytes, so that an edit is a splice and the user's comments stay.
#[derive(Debug, Clone, Default)]
pub struct Config {
    /// Where the file is, once links are followed.
    pub path: String,
    pub file: Option<Vec<u8>>,
    /// Our side of the file, if it has conflict markers that lie only in the record.
    pub our_side: Option<Vec<u8>>,
    /// Everything but the record, in standard spelling.
    pub values: Value,
    pub servers: BTreeMap<Name, DeclaredServer>,
    pub modules: BTreeMap<Name, Pin>,
    /// `None` until this grove first applies.
    pub record: Option<ProjectRecord>,
    pub takeover: Takeover,
    pub commented: bool,
    pub warnings: Vec<String>,
}

impl Config {
    pub fn load(tree: &Tree) -> Result<Self> {
        let path = tree.resolve(PATH)?;
        let file = tree.read(&path)?;
        let mut config = match &file {
            Some(file) => Self::parse(file)?,
            // The folder is about to be used, so it must not be a link that dangles.
            None => tree.resolve(FOLDER).map(|_| Self::default())?,
        };
        (config.path, config.file) = (path, file);
        let Self { takeover, file, values, warnings, .. } = &mut config;
        takeover.read_explore_file(tree, file.is_some(), values, warnings)?;
        config.takeover.lacks_record = config.exists() && config.record.is_none();
        Ok(config)
    }

    /// Like [`Self::load`], but refuses to take a config that git has not checked out for a missing one.
    pub fn load_checked_out(tree: &Tree) -> Result<Self> {
        let config = Self::load(tree)?;
        if config.file.is_none() {
            refuse_sparse_checkout(tree, &config.path)?;
        }
        Ok(config)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::parse_whole(bytes).or_else(|error| Self::parse_merged(bytes).ok_or(error))
    }

    /// Our side of a file whose conflicts lie in the record, with what either side has on record.
    fn parse_merged(bytes: &[u8]) -> Option<Self> {
        let [ours, theirs] = merge::sides(bytes)?;
        let mut config = Self::parse_whole(&ours).ok()?;
        merge::join(config.record.as_mut()?, Self::parse_whole(&theirs).ok()?.record?);
        Some(Self { our_side: Some(ours), ..config })
    }

    fn parse_whole(bytes: &[u8]) -> Result<Self> {
        let (mut values, commented) = read(PATH, bytes)?;
        if let Some(version) =
            values["version"].as_f64().filter(|version| *version > VERSION as f64)
        {
            let cause = format!(
                "{PATH} has version {version}, and this grove reads up to version {VERSION}"
            );
            return Err(Error::new(cause).hint("upgrade grove"));
        }
        let managed = values.as_object_mut().and_then(|fields| fields.shift_remove(RECORD_KEY));
        let record = managed.map(ProjectRecord::deserialize).transpose().map_err(|cause| {
            let hint = "restore the file from version control, or set \"managed\" to {}";
            at_key(
                PATH,
                bytes,
                &[RECORD_KEY],
                format!("the record in `managed` is damaged: {cause}"),
                hint,
            )
        })?;
        let takeover = Takeover::respell(&mut values);
        let servers = servers::parse_all(&values[servers::KEY])
            .map_err(|problem| locate_server_problem(PATH, bytes, &problem))?;
        // The position alone, since the line may hold the credentials that are refused.
        let modules = modules::parse_all(&values[modules::KEY]).map_err(|(key, error)| {
            let hint = error.hint.unwrap_or_default();
            Fault::new(offset_of(bytes, &key), error.message, hint).locate(PATH, bytes)
        })?;
        let warnings = validate(PATH, bytes, &mut values, &[])?;
        Ok(Self {
            values,
            servers,
            modules,
            record,
            takeover,
            commented,
            warnings,
            ..Self::default()
        })
    }

    /// Whether the project has been set up, by this grove or an older one.
    pub fn exists(&self) -> bool {
        self.file.is_some() || self.takeover.explore_file.is_some()
    }

    pub fn record_or_empty(&self) -> &ProjectRecord {
        static NO_RECORD: ProjectRecord = ProjectRecord::new();
        self.record.as_ref().unwrap_or(&NO_RECORD)
    }

    pub fn mode(&self) -> Option<Mode> {
        Mode::deserialize(&self.values["mode"]).ok()
    }

    /// The declared agents. A config from before there was a choice means Claude Code.
    pub fn agents(&self) -> Vec<&'static Agent> {
        match self.list("harnesses") {
            Some(names) => agents::named(&names).unwrap_or_default(),
            None if self.exists() => vec![Agent::first()],
            None => Vec::new(),
        }
    }

    pub fn ignore(&self) -> Vec<String> {
        self.list("ignore").unwrap_or_default()
    }

    /// The files and folders under `rules` or `skills`.
    pub fn sources(&self, key: &str) -> Vec<RelPath> {
        self.list(key).unwrap_or_default().iter().filter_map(|path| RelPath::parse(path)).collect()
    }

    /// Whether any server, rule, skill or limit of the project's own is declared.
    pub fn declares_teams_resources(&self) -> bool {
        !self.servers.is_empty() || self.lists_sources() || !self.limits().is_empty()
    }

    pub fn limits(&self) -> Limits {
        Limits::of(&self.values)
    }

    pub fn lists_sources(&self) -> bool {
        !self.sources(RULES_KEY).is_empty() || !self.sources(SKILLS_KEY).is_empty()
    }

    pub fn get(&self, key: &[&str]) -> Option<&Value> {
        value_at(&self.values, key)
    }

    fn list(&self, key: &str) -> Option<Vec<String>> {
        Vec::deserialize(&self.values[key]).ok()
    }
}

/// For a config that is missing at `path`: fails if git has it, since a new one would replace the team's.
pub fn refuse_sparse_checkout(tree: &Tree, path: &str) -> Result<()> {
    if git::status_of(tree.root(), path)? != PathStatus::NotCheckedOut {
        return Ok(());
    }
    let error = Error::new(format!("{path} is in git, but not checked out"));
    Err(error.hint(format!("run `git sparse-checkout add {FOLDER}` in the project")))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const SAMPLE: &str = r#"{"version": 1, "mode": "mcp", "harnesses": ["zed"], "explore": {"tap": true},
        "groove": {"safety": {"roleMultipliers": {"é": 2}}}, "servers": {"a": {"url": "http://a/${B}"}}, "rules": ["r"], "managed": {"a": {"resources": {}}}}"#;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_damaged_config_is_read_or_refused_by_name(at in 0..SAMPLE.len(), cut in 0..6usize, bytes in any::<[u8; 2]>(), kept in 0..3usize) {
            let sample = SAMPLE.as_bytes();
            let file = [&sample[..at], &bytes[..kept], &sample[sample.len().min(at + cut)..]].concat();
            if let Err(error) = Config::parse(&file) {
                prop_assert!(error.message.starts_with(PATH) && error.hint.is_some());
            }
        }
    }
}
