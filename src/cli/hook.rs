//! `grove hook`.

use std::io::{self, IsTerminal, Read};
use std::process::ExitCode;

use clap::Args;

use super::shell;
use crate::config::agents;
use crate::config::controls::HookKind;
use crate::error::{Error, Result};
use crate::hooks;

/// Larger input is cut, and so gives no reply.
const MAX_INPUT_BYTES: u64 = 64 << 20;

#[derive(Args)]
#[command(after_help = "It reads the agent's JSON, and prints a reply or nothing.

Example, which makes `grove apply` declare both hooks:
  grove config set limits.safety.tokenCeilingPerAgent 5M
  grove config set checkAfterEdit on")]
pub struct Arguments {
    kind: HookKind,
    /// The calling agent, by its name in `grove agents`
    agent: String,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let agent = agents::named(&[&self.agent])?[0];
        let (Some(hooks), false) = (&agent.controls.hooks, io::stdin().is_terminal()) else {
            let error =
                Error::new("only Claude Code, Codex, Gemini CLI and Qwen Code call this command");
            return Err(error.hint("`grove help hook` shows how to set that up"));
        };
        let mut input = Vec::new();
        if io::stdin().take(MAX_INPUT_BYTES).read_to_end(&mut input).is_ok()
            && let Some(reply) = hooks::reply(self.kind, hooks, &input)
        {
            shell::print(&format!("{reply}\n"))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
