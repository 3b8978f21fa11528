//! The one mapping from a declaration to the resources that should exist. It is pure.

use std::slice;

use serde_json::Value;

use super::resource::{Content, Kind};
use super::server::{SERVER_KEY, Server};
use super::templates;
use crate::config::Mode;
use crate::config::agents::{AGENTS, AGENTS_MD, Agent, CLAUDE_MD, EntryForm, GEMINI_MD};

pub const GROOVE_CONFIG: &str = ".groove/config.json";

pub struct Declaration {
    pub mode: Mode,
    pub agents: Vec<&'static Agent>,
    /// The values declared under `groove`, by dotted key.
    pub groove: Vec<(String, Value)>,
}

/// The instruction files that grove writes to; `placement` works them out.
#[derive(Default)]
pub struct Placement {
    pub blocks: Vec<&'static str>,
    /// Whether grove keeps a `CLAUDE.md` whose import leads to the block in `AGENTS.md`.
    pub needs_import: bool,
}

/// Which content grove takes as its own in a place where nothing is wanted or on record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sweep {
    /// Whatever some version of grove may have written.
    Recognisable,
    /// Only what some mode writes, with nothing added. The place is an undeclared agent's.
    Exact,
    /// Nothing: the project has asked grove to leave its files alone.
    Nothing,
}

/// A place where a resource may be, and what should be there.
pub struct Claim {
    /// The first of these that exists, or else the last.
    pub paths: &'static [&'static str],
    pub kind: Kind,
    pub wanted: Option<Wanted>,
    pub sweep: Sweep,
}

#[derive(Debug, Clone)]
pub struct Wanted {
    pub content: Content,
    pub hash: String,
    /// Tells a change of mode from a change of revision.
    pub template: &'static str,
}

impl Claim {
    fn wanting(
        paths: &'static [&'static str],
        kind: Kind,
        template: &'static str,
        content: Content,
    ) -> Self {
        Self {
            paths,
            kind,
            wanted: Some(Wanted { hash: content.hash(), content, template }),
            sweep: Sweep::Recognisable,
        }
    }

    fn unwanted(path: &'static &'static str, kind: Kind, sweep: Sweep) -> Self {
        Self { paths: slice::from_ref(path), kind, wanted: None, sweep }
    }
}

pub fn compile(
    Declaration { mode, agents, groove }: &Declaration,
    placement: &Placement,
) -> Vec<Claim> {
    let mut claims = Vec::new();
    if let Some(program) = Server::of(*mode).map(Server::program) {
        // Where links join two configs the first claim wins, and only Cursor knows the workspace.
        let mut agents = agents.clone();
        agents.sort_by_key(|agent| agent.entry == EntryForm::InWorkspace);
        for agent in agents {
            let (kind, entry) =
                (Kind::Server { agent, key: SERVER_KEY }, agent.entry.entry(program));
            claims.push(Claim::wanting(agent.configs, kind, program, Content::Entry(entry)));
        }
    }
    if placement.needs_import {
        claims.push(Claim::wanting(&[CLAUDE_MD], Kind::Import, "import", Content::import()));
    }
    if let Some(text) = templates::block(*mode) {
        for name in [&CLAUDE_MD, &AGENTS_MD, &GEMINI_MD] {
            if placement.blocks.contains(name) {
                let block = Content::Text(text.into());
                claims.push(Claim::wanting(slice::from_ref(name), Kind::Block, mode.name(), block));
            }
        }
    }
    if matches!(mode, Mode::Skill | Mode::Both) {
        for agent in agents {
            let skill = Content::Text(templates::SKILL.into());
            claims.push(Claim::wanting(slice::from_ref(&agent.skill), Kind::Skill, "skill", skill));
        }
    }
    if *mode != Mode::Grammars {
        claims.extend(groove.iter().map(|(key, value)| {
            Claim::wanting(
                &[GROOVE_CONFIG],
                Kind::Setting(key.clone()),
                "setting",
                Content::Value(value.clone()),
            )
        }));
    }
    claims
}

/// Every place where some mode, or grove 0.5, may have left something. A merge or a lost record can
/// leave content in the files of any agent, and not only of the `declared` ones.
pub fn leftovers(declared: &[&'static Agent], may_remove: bool) -> Vec<Claim> {
    let (near, far) = if may_remove {
        (Sweep::Recognisable, Sweep::Exact)
    } else {
        (Sweep::Nothing, Sweep::Nothing)
    };
    let mut agents: Vec<_> = AGENTS.iter().collect();
    agents.sort_by_key(|agent| !declared.contains(agent));
    let mut claims = vec![Claim::unwanted(&AGENTS_MD, Kind::Block, near)];
    for agent in agents {
        let sweep = if declared.contains(&agent) { near } else { far };
        for path in agent.configs.iter().chain(&agent.former_config) {
            claims.extend(Server::ALL.map(|server| {
                Claim::unwanted(path, Kind::Server { agent, key: server.program() }, sweep)
            }));
        }
        claims.push(Claim::unwanted(&agent.instructions, Kind::Block, sweep));
        claims.push(Claim::unwanted(&agent.skill, Kind::Skill, sweep));
    }
    claims.push(Claim::unwanted(&CLAUDE_MD, Kind::Import, Sweep::Nothing));
    claims
}

/// The place of a setting that is no longer declared.
pub fn leftover_setting(key: &str) -> Claim {
    Claim::unwanted(&GROOVE_CONFIG, Kind::Setting(key.into()), Sweep::Nothing)
}
