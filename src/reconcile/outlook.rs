//! The project as an agent will find it once some writes are done.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use bstr::ByteSlice;
use serde_json::Value;

use super::apply::Write;
use super::locate::{self, LocatedFile};
use crate::config::agents::{Agent, ContextFiles};
use crate::config::shadowing;
use crate::host::{self, Syntax};
use crate::platform;
use crate::project::Tree;

/// No agent is known to follow fewer imports in a row than this.
const IMPORT_DEPTH: usize = 4;

/// Reads files as they will be once some writes are done, each one once.
///
/// If a plan creates a `CLAUDE.md` that says `@AGENTS.md`, [`Outlook::paths_read_by`] gives both files
/// for Claude Code before either is written.
pub struct Outlook<'a> {
    pub tree: &'a Tree,
    writes: &'a [Write],
    read: RefCell<BTreeMap<String, Rc<LocatedFile>>>,
}

impl<'a> Outlook<'a> {
    /// The project as it is.
    pub fn now(tree: &'a Tree) -> Self {
        Self::after(tree, &[])
    }

    pub(super) fn after(tree: &'a Tree, writes: &'a [Write]) -> Self {
        Self { tree, writes, read: RefCell::default() }
    }

    /// The file of this name, which may start with `~/`. One that cannot be read has no content:
    /// that is an error only where grove must write, and the observer reports it.
    pub fn file(&self, name: &str) -> Rc<LocatedFile> {
        let mut read = self.read.borrow_mut();
        Rc::clone(read.entry(name.into()).or_insert_with(|| Rc::new(self.load(name))))
    }

    fn load(&self, name: &str) -> LocatedFile {
        let mut file = LocatedFile::new(name.into(), None);
        if let Some(in_home) = name.strip_prefix("~/") {
            file.content = platform::read_in_home(in_home);
        } else if let Ok(located) = locate::locate(self.tree, name) {
            file = located;
            if let Some(write) = self.writes.iter().find(|write| write.path == file.path) {
                file.content = write.after.clone();
            }
        }
        file
    }

    /// The value at `key` in an agent's JSON or TOML file.
    pub fn setting(&self, name: &str, key: &[&str]) -> Option<Value> {
        let file = self.file(name);
        let bytes = file.content.as_ref()?;
        // Parsing is the whole cost of a large file, and few files have these keys.
        if !key.iter().all(|part| bytes.contains_str(part)) {
            return None;
        }
        let syntax = if name.ends_with(".toml") { Syntax::Toml } else { Syntax::LENIENT_JSON };
        Some(syntax.get(bytes, key).ok()??.value)
    }

    /// The names under `context.fileName` in the agent's config.
    pub fn context_files(&self, agent: &Agent) -> Vec<String> {
        let config = agent.configs[0];
        let value = match agent.context_files {
            ContextFiles::NoSuchSetting => None,
            ContextFiles::Extended => self.setting(config, &["context", "fileName"]),
            ContextFiles::Replaced => self
                .setting(config, &["context", "fileName"])
                .or_else(|| self.setting(config, &["contextFileName"])),
        };
        let value = value.unwrap_or_default();
        strings(&value).filter_map(|name| locate::beside(agent.instructions, name.trim())).collect()
    }

    /// The file that the agent reads in place of its own, if the project has one.
    pub fn rival_of(&self, agent: &Agent) -> Option<&'static str> {
        shadowing::rivals(agent).find(|rival| self.file(rival).content.is_some())
    }

    /// The instruction files that the agent opens by itself, whether or not they exist.
    pub fn first_files(&self, agent: &Agent) -> Vec<String> {
        if let Some(rival) = self.rival_of(agent) {
            return vec![rival.into()];
        }
        let mut names = self.context_files(agent);
        if names.is_empty() || agent.context_files == ContextFiles::Extended {
            names.push(agent.instructions.into());
            names.extend(agent.also_reads.iter().map(|&name| name.into()));
        }
        names
    }

    /// Where all of the agent's instruction files are, whether or not they exist.
    pub fn paths_read_by(&self, agent: &Agent) -> Vec<String> {
        self.with_imports(agent, self.first_files(agent))
            .iter()
            .map(|file| file.path.clone())
            .collect()
    }

    /// The files of these names and, if the agent follows imports, those that they bring in.
    /// Each is listed once.
    pub fn with_imports(&self, agent: &Agent, mut names: Vec<String>) -> Vec<Rc<LocatedFile>> {
        let mut files: Vec<Rc<LocatedFile>> = Vec::new();
        for _ in 0..=IMPORT_DEPTH {
            for name in std::mem::take(&mut names) {
                let file = self.file(&name);
                if files.iter().any(|other| other.path == file.path) {
                    continue;
                }
                if agent.follows_imports {
                    names.extend_from_slice(file.imports());
                }
                files.push(file);
            }
        }
        files
    }
}

/// The strings in a list, or the one string that stands for such a list.
pub fn strings(value: &Value) -> impl Iterator<Item = &str> {
    host::items(value).iter().filter_map(Value::as_str)
}
