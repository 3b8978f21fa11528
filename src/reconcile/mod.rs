//! Wiring grove into a project, the way Terraform would.
//!
//! ```text
//! declaration ─ placement ─ manifest ─┐
//! project files ─ locate ─ observe ───┼─ differ ─ prepare ─ draft ─ delivery ─ plan ─┬─ render
//! record of hashes ───────────────────┘                                              └─ apply
//! ```
//!
//! Every command is a caller of that one pipeline; `workflow` has the ways in.

mod apply;
mod declare;
mod delivery;
mod differ;
mod draft;
mod fragment;
mod locate;
mod manifest;
mod observe;
mod outlook;
mod placement;
mod plan;
mod prepare;
pub mod render;
pub mod report;
mod request;
mod resource;
pub mod saved;
mod server;
mod settings;
mod shadow;
mod templates;
mod workflow;

pub use delivery::{Obstacle, Severity, Subject};
pub use manifest::GROOVE_CONFIG;
pub use plan::Plan;
pub use request::{AgentChoice, Request};
pub use server::Server;
pub use settings::{Effective, Source, set_settings};
pub use templates::tools_named_by_block;
pub use workflow::{Registration, agents_of_new_project, converge, explore_registration, preview};
