//! Whether this machine has what the team's servers need. None of them is ever started.

use std::collections::BTreeMap;
use std::env;
use std::path::Path;

use super::{Finding, Health};
use crate::config::Name;
use crate::config::agents::Agent;
use crate::config::servers::{Connection, DeclaredServer, Text, TextPart};

pub fn examine(
    root: &Path,
    servers: &BTreeMap<Name, DeclaredServer>,
    agents: &[&Agent],
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (name, server) in servers {
        if !agents.iter().any(|agent| server.is_for(agent)) {
            let message = format!("the server {name} is limited to agents that are not declared");
            findings.push(Finding::new("servers", Health::Info, message));
            continue;
        }
        let before = findings.len();
        let texts = server.connection.texts();
        let mut unset: Vec<_> = texts.iter().flat_map(|(_, text)| text.variables()).collect();
        unset.retain(|name| env::var_os(name).is_none_or(|value| value.is_empty()));
        unset.sort_unstable();
        unset.dedup();
        for variable in &unset {
            let message =
                format!("the server {name} needs the variable {variable}, which is not set");
            let fix = format!("export {variable} in the shell that you start your agent from");
            findings.push(Finding::new("servers", Health::Broken, message).fix(fix));
        }
        if let Connection::Stdio { command, cwd, .. } = &server.connection
            && command.variables().all(|variable| !unset.contains(&variable))
        {
            let folder = root.join(cwd.as_ref().map(|cwd| expanded(cwd, root)).unwrap_or_default());
            if which::which_in(expanded(command, root), env::var_os("PATH"), folder).is_err() {
                let message =
                    format!("the server {name} starts `{command}`, which is not installed here");
                findings.push(
                    Finding::new("servers", Health::Broken, message)
                        .fix("install it, or put it on PATH"),
                );
            }
        }
        if findings.len() == before {
            let message = format!("{name} has its command and variables, as far as it needs any");
            findings.push(Finding::new("servers", Health::Ok, message));
        }
    }
    findings
}

/// For looking a path up. It has variables' values in it, so it is never shown.
fn expanded(text: &Text, root: &Path) -> String {
    let root = std::path::absolute(root).unwrap_or_default();
    let value = |part: &TextPart| match part {
        TextPart::Literal(text) | TextPart::Foreign(text) => text.clone(),
        TextPart::Variable(name) => env::var(name).unwrap_or_default(),
        TextPart::Workspace => root.display().to_string(),
    };
    text.parts.iter().map(value).collect()
}
