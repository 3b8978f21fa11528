//! Whether each agent will get each server and block, once, when the plan has been carried out.
//!
//! `plan` and `apply` print these obstacles as warnings, and `doctor` as findings. An obstacle names
//! files and keys, and never shows a value other than a file's name.

mod block;
mod entry;
mod files;
mod gates;
mod hooks;
mod obstacle;

use std::collections::BTreeMap;

use super::manifest::{Declaration, Placement};
use super::observe::{Observation, Observer};
use super::outlook::Outlook;
use super::server::OwnServer;
use super::{placement, templates};
use crate::config::agents::Agent;
use crate::host::markdown::OWN_BLOCK;
pub use gates::restriction_on;
pub use obstacle::{Obstacle, ObstacleSubject, Severity};

pub fn obstacles(
    outlook: &Outlook<'_>,
    declaration: &Declaration,
    placement: &Placement,
    observer: &Observer<'_>,
    seen: &Observation,
) -> Vec<Obstacle> {
    let mode = declaration.mode;
    let mut found = files::obstacles(outlook, seen);
    for agent in &declaration.agents {
        let blocks = blocks_to_check(declaration, placement, agent);
        if !blocks.is_empty() {
            let home = placement::home(outlook, agent);
            let path = &outlook.file(home).path;
            if !observer.ignores(home)
                && !observer.ignores(path)
                && !seen.not_checked_out.contains(path)
            {
                found.extend(
                    blocks.iter().flat_map(|name| block::obstacles(outlook, agent, home, name)),
                );
                found.extend(gates::on_instructions(outlook, agent, home));
            }
        }
        found.extend(hooks::obstacles(outlook, agent, &seen.files));
        let config = seen.files.iter().find(|file| {
            agent.configs.iter().any(|name| file.names.contains(name))
                && file.is_wanted()
                && file.format().syntax().is_some()
        });
        let Some(config) = config else { continue };
        found.extend(entry::obstacles(outlook, agent, config));
        if !config.slots.iter().any(|state| state.slot.is_entry() && state.wanted.is_some()) {
            continue;
        }
        if let Some(server) = OwnServer::of(mode) {
            let tools: Vec<_> = templates::tools_named_by_block(mode).collect();
            found.extend(gates::on_server(outlook, agent, server.program(), &tools));
        }
        if !declaration.team.servers.is_empty() {
            found.extend(gates::on_teams_servers(outlook, agent, &declaration.team));
        }
    }
    found
}

/// Grove's own block, and the last of the agent's rules in each set of files. What is in the way of
/// that one is in the way of the others, and it lies furthest down.
fn blocks_to_check<'p>(
    declaration: &Declaration,
    placement: &'p Placement,
    agent: &Agent,
) -> Vec<&'p str> {
    let mut by_files = BTreeMap::new();
    for (resource, places) in &placement.team {
        if places.block_readers.contains(&agent) {
            by_files.insert(&places.blocks, &*resource.name);
        }
    }
    let own = templates::block(declaration.mode).map(|_| OWN_BLOCK);
    own.into_iter().chain(by_files.into_values()).collect()
}
