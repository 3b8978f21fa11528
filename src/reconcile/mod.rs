//! Wiring grove's tools and a team's own resources into a project, the way Terraform would.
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
mod describe;
mod differ;
mod draft;
mod effective;
mod locate;
mod manifest;
mod modules;
mod observe;
mod outlook;
mod placement;
mod plan;
mod prepare;
mod registration;
pub mod render;
pub mod report;
mod request;
pub mod saved;
mod server;
mod settings;
mod shadow;
mod slot;
mod templates;
mod workflow;

pub use delivery::{Obstacle, ObstacleSubject, Severity, restriction_on};
pub use effective::{EffectiveSettings, SettingSource};
pub use locate::LocatedFile;
pub use manifest::GROOVE_CONFIG;
pub use outlook::Outlook;
pub use plan::Plan;
pub use registration::{Registration, explore_registration};
pub use request::{Additions, AgentChoice, ModuleEdit, Request};
pub use server::OwnServer;
pub use settings::set_settings;
pub use shadow::{hidden_servers, is_only_pointers, points_to};
pub use templates::tools_named_by_block;
pub use workflow::{agents_of_new_project, converge, open, preview};
