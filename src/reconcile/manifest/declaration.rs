//! What a manifest is made from: what is declared, and where each text goes.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::config::Mode;
use crate::config::agents::Agent;
use crate::config::folders::RuleForm;
use crate::config::limits::Limits;
use crate::project::RelPath;
use crate::team::{ResourceId, Team};

/// All that a project should have: its config with the request applied, and its sources read.
///
/// For `grove plan --as skill` in a project of mode `mcp`, `mode` is `skill` and the rest is as declared.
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
