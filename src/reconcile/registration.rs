//! Whether a project's agents start `grove-explore`, for the badge on its settings screen.

use std::path::Path;

use super::request::Request;
use super::server::OwnServer;
use super::slot::Content;
use super::workflow::preview;
use crate::config::Mode;
use crate::error::Result;

/// Whether the project's agents are set up to start `grove-explore`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Registration {
    /// The agent configs that register it.
    pub registered: Vec<String>,
    /// Those of the declared agents that do not.
    pub missing: Vec<String>,
}

impl Registration {
    /// The command that registers it everywhere.
    pub const COMMAND: &str = "grove init --as mcp-llm";
}

pub fn explore_registration(root: &Path) -> Result<Registration> {
    let plan = preview(root, &Request { mode: Some(Mode::McpLlm), ..Request::default() })?;
    let (mut registered, mut missing) = (Vec::new(), Vec::new());
    for file in &plan.files {
        let own = || {
            file.slots.iter().filter(|state| state.slot.is_entry() && !state.resource.is_teams())
        };
        let found = own().filter_map(|state| state.found.as_ref());
        let starts_explore = |content: &Content| matches!(content, Content::Entry(entry) if OwnServer::started_by(entry) == Some(OwnServer::Explore));
        if found.map(|found| &found.content).any(starts_explore) {
            registered.push(file.path.clone());
        } else if own().any(|state| state.wanted.is_some()) {
            missing.push(file.path.clone());
        }
    }
    Ok(Registration { registered, missing })
}
