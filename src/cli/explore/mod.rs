//! The `grove-explore` program.

mod ask;
mod config;
mod tap;
mod trust;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueHint};

use super::shell::{self, Global};
use crate::mcp::{self, ServedFolder, locator::Locator};

pub const NAME: &str = "grove-explore";

const EXAMPLES: &str = "\
Examples:
  grove-explore ask \"where are passwords hashed?\"
  grove-explore ask --no-model - < bug-report.txt
  grove-explore config

Environment:
  GROVE_EXPLORE_API_KEY  Sent to the model server as a bearer token
  GROVE_EXPLORE_TIMEOUT  Seconds for one question [default: 88 for ask, 50 for serve]";

/// Ask where something is in a project, and get verified locations.
#[derive(Parser)]
#[command(name = NAME, version, after_help = EXAMPLES)]
pub struct GroveExplore {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Ask(ask::Ask),
    /// Serve the one tool `explore` over MCP on standard input and output
    #[command(
        after_help = "Examples:\n  grove init --as mcp-llm     registers it; agents then start it themselves\n  grove-explore serve ../app  serves another project"
    )]
    Serve {
        /// The folder to serve from; the home folder and / only if named here [default: .]
        #[arg(value_hint = ValueHint::DirPath)]
        dir: Option<OsString>,
    },
    /// Edit the settings in a form, pick a model and test the connection
    #[command(
        after_help = "Examples:\n  grove-explore config\n  grove config set explore.model qwen2.5-coder:14b    the same from a script"
    )]
    Config,
    Tap(tap::Tap),
    Trust(trust::Trust),
}

pub fn main(words: Vec<OsString>) -> ExitCode {
    shell::run(words, |GroveExplore { global, command }| {
        global.enter()?;
        match command {
            Command::Ask(ask) => return ask.run(global.json),
            Command::Serve { dir } => {
                let folder = ServedFolder::choose(NAME, dir.as_deref())?;
                mcp::serve(Locator::new(folder.path.clone()), folder)?
            }
            Command::Config => config::run()?,
            Command::Tap(tap) => tap.run(global.json)?,
            Command::Trust(trust) => trust.run(global.json)?,
        }
        Ok(ExitCode::SUCCESS)
    })
}
