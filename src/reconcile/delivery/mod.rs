//! Whether each agent will get the server and the block, once, when the plan has been carried out.
//!
//! `plan` and `apply` print these obstacles as warnings, and `doctor` as findings. An obstacle names
//! files and keys, and never shows a value other than a file's name.

mod block;
mod entry;
mod files;
mod gates;

use std::fmt;

use super::manifest::Declaration;
use super::observe::{Observation, Observer};
use super::outlook::Outlook;
use super::resource::Kind;
use super::server::Server;
use super::{placement, templates};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Obstacle {
    pub subject: Subject,
    pub severity: Severity,
    pub message: String,
    pub fix: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Instructions,
    Entry,
    /// A file that grove writes to, whatever for.
    File,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// It depends on something that grove cannot see.
    Note,
    /// The agent gets what it should, but twice, in part, or not for long.
    Warning,
    /// The agent goes without.
    Broken,
}

impl Subject {
    fn obstacle(self, severity: Severity, message: String, fix: impl Into<String>) -> Obstacle {
        Obstacle { subject: self, severity, message, fix: fix.into() }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.message, self.fix)
    }
}

pub fn obstacles(
    outlook: &Outlook<'_>,
    declaration: &Declaration,
    observer: &Observer<'_>,
    seen: &Observation,
) -> Vec<Obstacle> {
    let mode = declaration.mode;
    let mut found = files::obstacles(outlook, seen);
    for agent in &declaration.agents {
        if templates::block(mode).is_some() {
            let home = placement::home(outlook, agent);
            let path = &outlook.file(home).path;
            if !observer.ignores(home)
                && !observer.ignores(path)
                && !seen.not_checked_out.contains(path)
            {
                found.extend(block::obstacles(outlook, agent, home));
                found.extend(gates::on_instructions(outlook, agent, home));
            }
        }
        let config = seen.files.iter().find(|file| {
            file.is_wanted()
                && matches!(file.resources[0].kind, Kind::Server { .. })
                && agent.configs.iter().any(|name| file.names.contains(name))
        });
        if let (Some(config), Some(server)) = (config, Server::of(mode)) {
            found.extend(entry::obstacles(outlook, agent, config));
            let tools: Vec<_> = templates::tools_named_by_block(mode).collect();
            found.extend(gates::on_server(outlook, agent, server.program(), &tools));
        }
    }
    found
}
