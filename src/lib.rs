//! Structural code tools for coding agents, and the reconciler that wires them into a project.
//!
//! `docs/architecture.md` has the map of the modules and the invariants between them.

pub mod approvals;
pub mod audit;
pub mod cli;
pub mod code;
pub mod config;
pub mod doctor;
pub mod error;
pub mod explore;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
pub mod git;
pub mod hooks;
pub mod host;
pub mod mcp;
pub mod platform;
pub mod project;
pub mod reconcile;
pub mod runtime;
pub mod team;
pub mod text;
