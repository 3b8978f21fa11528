//! `grove agents`.

use std::process::ExitCode;

use clap::Args;
use serde_json::json;

use super::shell;
use crate::config::agents::{AGENTS, Agent};
use crate::error::Result;
use crate::text::table;

#[derive(Args)]
#[command(after_help = "Examples:
  grove agents
  grove plan --agents claude-code,codex    choose among them
  grove plan --agents +gemini,-zed         change the declared list")]
pub struct Arguments {}

impl Arguments {
    pub fn run(self, json: bool) -> Result<ExitCode> {
        let config = |agent: &Agent| agent.configs.last().copied().unwrap_or_default();
        if json {
            let row = |agent: &Agent| {
                json!({
                    "name": agent.name,
                    "title": agent.title,
                    "config": config(agent),
                    "servers": agent.servers,
                    "instructions": agent.instructions,
                    "skill": agent.skill,
                    "approval": agent.approval,
                })
            };
            shell::print_json(&AGENTS.iter().map(row).collect::<Vec<_>>())?;
        } else {
            let rows = AGENTS
                .iter()
                .map(|agent| [agent.name, agent.title, config(agent), agent.instructions]);
            let rows: Vec<_> =
                [["NAME", "AGENT", "SERVER ENTRY", "BLOCK"]].into_iter().chain(rows).collect();
            shell::print(&table(&rows))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
