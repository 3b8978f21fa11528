//! Structural code tools for coding agents, and the reconciler that wires them into a project.
//!
//! `docs/architecture.md` has the map of the modules and the invariants between them. They are
//! private, so that the compiler reports dead code.

mod approvals;
mod audit;
mod cli;
mod code;
mod config;
mod doctor;
mod error;
mod explore;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod git;
mod hooks;
mod host;
mod line_diff;
mod mcp;
mod platform;
mod project;
mod reconcile;
mod runtime;
mod team;
mod text;

pub use cli::main;

/// What the tests in `tests/` need beside the binaries. It is no stable interface.
#[doc(hidden)]
pub mod internals {
    pub use crate::code::tools::{ShowSource, TOOLS, routes_mentioned};
    pub use crate::code::{Language, Project, Skipped, Source, SourceFile};
    pub use crate::config::agents::{AGENTS, names as agent_names};
    pub use crate::config::folders::RuleForm;
    pub use crate::config::settings::{SETTINGS, Setting};
    pub use crate::explore::ask_index;
    pub use crate::git::{PathStatus, status_of};
    pub use crate::host::meaning::of_text as hash_of_text;
    pub use crate::platform::{real_path, slashed};
    pub use crate::team::rule_file::hash as hash_of_rule_file;
    pub use crate::team::skill::file_hash as hash_of_skill_file;
}
