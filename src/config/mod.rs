//! `.grove/config.json`: what a project declares, and the record of what grove wrote.

pub mod agents;
pub mod controls;
pub mod dialects;
pub mod explore;
pub mod folders;
pub mod gates;
pub mod limits;
mod merge;
mod migrate;
mod mode;
pub mod modules;
mod name;
pub mod record;
pub mod servers;
pub mod settings;

use std::collections::BTreeMap;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use bstr::ByteSlice;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::git::{self, PathStatus};
use crate::host::json::{Dialect, Document};
use crate::host::{Fault, Member, Parsed, Syntax, lines, nest, splice_all};
use crate::project::{RelPath, Tree};
use agents::Agent;
use limits::Limits;
pub use migrate::OLD_PATH;
pub use mode::Mode;
use modules::Pin;
pub use name::Name;
use record::Record;
use servers::{DeclaredServer, ServerProblem};
use settings::{SETTINGS, Setting, value_at};

pub const FOLDER: &str = ".grove";
pub const PATH: &str = ".grove/config.json";
/// The format of a project that has only grove's own resources.
pub const FIRST_VERSION: u64 = 1;
/// The format with a team's resources, which a grove that knows only the first would damage.
pub const VERSION: u64 = 2;
pub const RECORD_KEY: &str = "managed";
pub const RULES_KEY: &str = "rules";
pub const SKILLS_KEY: &str = "skills";
/// The keys that declare a team's resources and limits.
pub const TEAM_KEYS: [&str; 6] =
    [servers::KEY, RULES_KEY, SKILLS_KEY, modules::KEY, limits::KEY, limits::CHECK_AFTER_EDIT];
/// People edit this file by hand.
const DIALECT: Dialect = Dialect::CommentsAndTrailingCommas;
pub const SYNTAX: Syntax = Syntax::Json(DIALECT);

/// A project's config, checked. In a project that has none, everything is empty.
#[derive(Debug, Clone, Default)]
pub struct Config {
    /// Where the file is, once links are followed.
    pub path: String,
    pub file: Option<Vec<u8>>,
    /// Our side of the file, if it has conflict markers that lie only in the record.
    pub our_side: Option<Vec<u8>>,
    /// The older `explore.json`, while all that it says is also in `values`, so that it can go.
    pub old_file: Option<Vec<u8>>,
    /// Everything but the record, in standard spelling.
    pub values: Value,
    pub servers: BTreeMap<Name, DeclaredServer>,
    pub modules: BTreeMap<Name, Pin>,
    /// `None` until this grove first applies; grove 0.5 kept no record.
    pub record: Option<Record>,
    /// The settings that the file still spells as grove 0.5 did.
    pub respelt: Vec<&'static str>,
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
        migrate::take_in_old_file(&mut config, tree)?;
        Ok(config)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::parse_whole(bytes).or_else(|error| merge::resolve(bytes).ok_or(error))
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
        let record = managed.map(Record::deserialize).transpose().map_err(|cause| {
            let hint = "restore the file from version control, or set \"managed\" to {}";
            at_key(
                PATH,
                bytes,
                &[RECORD_KEY],
                format!("the record in `managed` is damaged: {cause}"),
                hint,
            )
        })?;
        let is_respelt = values.get_mut("explore").is_some_and(migrate::respell);
        let respelt = is_respelt.then_some("explore.steering").into_iter().collect();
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
            respelt,
            commented,
            warnings,
            ..Self::default()
        })
    }

    /// Whether the project has been set up, by this grove or an older one.
    pub fn exists(&self) -> bool {
        self.file.is_some() || self.old_file.is_some()
    }

    pub fn record_or_empty(&self) -> &Record {
        static NO_RECORD: Record = Record::new();
        self.record.as_ref().unwrap_or(&NO_RECORD)
    }

    pub fn mode(&self) -> Option<Mode> {
        Mode::deserialize(&self.values["mode"]).ok()
    }

    /// The declared agents. A config from before there was a choice means Claude Code.
    pub fn agents(&self) -> Vec<&'static Agent> {
        match self.list("harnesses") {
            Some(names) => agents::named(&names).unwrap_or_default(),
            None => self.exists().then(Agent::first).into_iter().collect(),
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

pub fn document(bytes: &[u8]) -> Parsed<Document<'_>> {
    Document::parse(bytes, DIALECT)
}

/// A file's value, and whether it has comments.
fn read(path: &str, bytes: &[u8]) -> Result<(Value, bool)> {
    let whole = document(bytes).and_then(|document| {
        // Asking for a section finds any key that is in it twice.
        for section in
            [&["explore"][..], &["groove"], &[limits::KEY], &[servers::KEY], &[modules::KEY]]
        {
            document.get(section)?;
        }
        document.get(&[])
    });
    match whole.map_err(|fault| excerpt(path, bytes, fault))? {
        Some(Member { value, commented, .. }) => Ok((value, commented)),
        None => Ok((json!({}), !lines::is_blank(bytes))),
    }
}

/// Fails on the first wrong value, and returns a warning for each unknown key.
fn validate(path: &str, bytes: &[u8], values: &mut Value, section: &[&str]) -> Result<Vec<String>> {
    let problems = settings::check(values, section);
    if let Some(wrong) = problems.iter().find(|problem| !problem.is_unknown_key) {
        let key: Vec<_> = wrong.path[section.len()..].iter().map(String::as_str).collect();
        let hint = "correct the value; `grove config schema` describes every key";
        return Err(at_key(path, bytes, &key, wrong.message.clone(), hint));
    }
    Ok(problems.into_iter().map(|problem| format!("{path}: {}", problem.message)).collect())
}

/// The position alone, since the line may hold the credential that is refused.
pub fn locate_server_problem(path: &str, bytes: &[u8], problem: &ServerProblem) -> Error {
    let key: Vec<_> =
        [servers::KEY].into_iter().chain(problem.key.iter().map(|k| &k[..])).collect();
    let cause = format!("{} {}", key.join("."), problem.cause);
    Fault::new(offset_of(bytes, &key), cause, &problem.hint).locate(path, bytes)
}

fn offset_of(bytes: &[u8], key: &[&str]) -> usize {
    SYNTAX.get(bytes, key).ok().flatten().map_or(0, |member| member.span.start)
}

/// Gives a key of the config this value. A new key that declares a team's resources goes above the
/// record, which is long, and below which nobody would look.
pub fn set(bytes: &[u8], key: &[&str], value: &Value) -> Parsed<Vec<u8>> {
    let document = document(bytes)?.with_one_line_for(record::is_one_line);
    let splice = match (key, document.member_span(&[RECORD_KEY])?) {
        ([first, rest @ ..], Some(record))
            if TEAM_KEYS.contains(first) && !document.has(&[first])? =>
        {
            let lead = document.lead(&[RECORD_KEY], first, &nest(rest, value.clone()))?;
            (record.start..record.start, lead)
        }
        _ => document.set(key, value)?,
    };
    Ok(splice_all(bytes, vec![splice]))
}

fn at_key(path: &str, bytes: &[u8], key: &[&str], cause: String, hint: &str) -> Error {
    excerpt(path, bytes, Fault::new(offset_of(bytes, key), cause, hint))
}

/// A fault with the line that it is on, unless that line has a key of the user's, which may be a secret.
fn excerpt(path: &str, bytes: &[u8], fault: Fault) -> Error {
    let offset = fault.offset.min(bytes.len());
    let mut error = fault.locate(path, bytes);
    let line =
        bytes[lines::line_start(bytes, offset)..lines::line_stop(bytes, offset)].to_str_lossy();
    let is_ours = |key: &str| {
        let mut names = SETTINGS
            .iter()
            .flat_map(Setting::path)
            .filter(|name| ![servers::KEY, modules::KEY].contains(name));
        names.any(|name| key.ends_with(&format!("\"{name}")))
    };
    if let Ok(text) = str::from_utf8(bytes)
        && text.is_char_boundary(offset)
        && line.contains("\":")
        && line.rsplit("\":").skip(1).all(is_ours)
    {
        let snippet =
            Snippet::source(text).annotation(AnnotationKind::Primary.span(offset..offset));
        let quoted = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
        error.message = format!("{}\n{quoted}", error.message);
    }
    error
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
