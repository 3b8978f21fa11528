//! The one mapping from a declaration to the resources that should exist, and their slots. It is pure.

mod limits;
mod own;
mod team;

use std::collections::BTreeMap;

use serde_json::Value;

use super::slot::{Content, Slot};
use crate::config::Mode;
use crate::config::agents::Agent;
use crate::config::folders::RuleForm;
use crate::config::limits::Limits;
use crate::error::Result;
use crate::project::RelPath;
use crate::team::{ResourceId, Team};
pub use limits::places_of_limits;
pub use own::{leftover_setting, leftovers};

pub const GROOVE_CONFIG: &str = ".groove/config.json";

pub struct Declaration {
    pub mode: Mode,
    pub agents: Vec<&'static Agent>,
    /// The values declared under `groove`, by dotted key.
    pub groove: Vec<(String, Value)>,
    /// These two are empty in mode `grammars`.
    pub team: Team,
    pub limits: Limits,
    /// The resources whose copies are replaced where they differ, as `import --prefer` asks.
    pub replaces: Vec<ResourceId>,
}

/// Where things go so that each agent gets them once; `placement` works it out.
#[derive(Default)]
pub struct Placement {
    /// The instruction files that get grove's own block.
    pub blocks: Vec<&'static str>,
    /// Whether grove keeps a `CLAUDE.md` whose import leads to a block in `AGENTS.md`.
    pub needs_import: bool,
    pub team: BTreeMap<ResourceId, Places>,
}

/// Where one rule or skill goes.
#[derive(Default)]
pub struct Places {
    pub blocks: Vec<&'static str>,
    /// The agents that depend on one of those blocks.
    pub block_readers: Vec<&'static Agent>,
    pub rule_files: Vec<(RelPath, RuleForm)>,
    pub skill_folders: Vec<RelPath>,
    /// Files that a copy which is being replaced has, and the source has not.
    pub surplus: Vec<RelPath>,
    /// A sentence on each agent that will get it twice, or that gets it unasked.
    pub remarks: Vec<String>,
}

pub struct Manifest {
    pub claims: Vec<Claim>,
    /// What a reviewer should know when a resource is written.
    pub remarks: BTreeMap<ResourceId, Vec<String>>,
    /// A sentence on each limit that some declared agent cannot keep.
    pub notices: Vec<String>,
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

/// A slot in which a resource may be, and what should be there.
pub struct Claim {
    pub resource: ResourceId,
    pub file: FileName,
    pub slot: Slot,
    pub wanted: Option<Wanted>,
    pub sweep: Sweep,
}

pub enum FileName {
    /// From the agent table: the first of these that exists, or else the last. Links are followed.
    Known(&'static [&'static str]),
    /// A copy in an agent's folder. It is never written through a link of its own.
    Copy(RelPath),
}

#[derive(Debug, Clone)]
pub struct Wanted {
    pub content: Content,
    pub hash: String,
    /// Tells a change of mode from a change of revision. Empty for a team's resource.
    pub template: &'static str,
    /// The variables, headers and `cwd` of a team's entry.
    pub fields: Vec<String>,
    /// The file that a team's rule or skill is copied from.
    pub source: Option<RelPath>,
}

impl Wanted {
    fn new(content: Content, hash: String) -> Self {
        Self { content, hash, template: "", fields: Vec::new(), source: None }
    }
}

impl Claim {
    /// A slot that is emptied if the record says that grove filled it.
    pub fn vacant(resource: ResourceId, file: FileName, slot: Slot) -> Self {
        Self { resource, file, slot, wanted: None, sweep: Sweep::Nothing }
    }

    fn wanting(resource: ResourceId, file: FileName, slot: Slot, wanted: Wanted) -> Self {
        Self { resource, file, slot, wanted: Some(wanted), sweep: Sweep::Recognisable }
    }
}

/// Fails if a declared agent cannot be given a server.
pub fn compile(declaration: &Declaration, placement: &Placement) -> Result<Manifest> {
    let mut manifest = Manifest {
        claims: own::claims(declaration, placement),
        remarks: BTreeMap::new(),
        notices: Vec::new(),
    };
    team::add_servers(&mut manifest, declaration)?;
    team::add_rules_and_skills(&mut manifest, &declaration.team, placement);
    limits::add_limits(&mut manifest, declaration);
    Ok(manifest)
}
