//! The command line: arguments, prompts and printing. The logic lives in the modules it calls.

mod agents;
mod answer;
mod apply;
mod audit;
mod completions;
mod config;
mod doctor;
pub mod explore;
mod grammars;
mod hook;
mod import;
mod module;
mod plan;
mod projects;
mod prompts;
pub mod shell;
mod tools;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use shell::Global;

/// Plan and apply for coding agents' servers, rules and skills, with structural code tools.
#[derive(Parser)]
#[command(name = "grove", version, after_help = EXAMPLES)]
struct Grove {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  grove plan --as mcp        see what wiring grove into this project would change
  grove apply                make those changes
  grove audit                see where the agents' servers, rules and skills differ
  grove outline src/app.py   what a file defines
  grove callers parse        who calls a function

`grove help COMMAND` has more.";

// Building every command's arguments would be a tenth of a short run.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Set grove up in a project: plan and apply in one step
    Init(apply::Init),
    /// Show what would change, and write nothing
    Plan(plan::Arguments),
    /// Carry out the plan that was last shown or saved, or else match the declaration
    Apply(apply::Apply),
    /// Remove everything that grove wrote, and restore the files byte for byte
    Destroy(apply::Destroy),
    /// Compare the servers, rules and skills that each agent has, and write nothing
    Audit(audit::Arguments),
    /// Declare the servers, rules and skills that the project has, for all its agents
    Import(import::Arguments),
    /// Share servers, rules and skills between repositories, pinned to a version
    Module(module::Arguments),
    /// Tell whether the set-up really works, and how to fix what does not
    Doctor(doctor::Arguments),
    /// Read and change the settings in .grove/config.json
    Config(config::Arguments),
    /// List the coding agents that grove can set up, and their files
    Agents(agents::Arguments),
    /// Allow the grammars in .grove/grammars/ to be compiled and run; asks on a terminal
    Trust(grammars::Trust),
    /// What an agent runs around its tools, for `limits` and `checkAfterEdit`
    Hook(hook::Arguments),
    #[command(flatten)]
    Tool(tools::ToolCommand),
    /// Print the script that completes grove's commands in a shell
    Completions(completions::Completions),
    /// Print grove's man page, or write a page for every command
    Man(completions::Man),
}

/// Both programs. `grove-explore` only starts `grove`, with its own name as the first argument.
pub fn main() -> ExitCode {
    let mut words: Vec<_> = std::env::args_os().collect();
    if words.get(1).is_some_and(|first| first == explore::NAME) {
        return explore::main(words.split_off(1));
    }
    shell::run(words, |Grove { global, command }| {
        global.enter()?;
        let json = global.json;
        let programs = || vec![Grove::command(), explore::GroveExplore::command()];
        match command {
            Command::Init(command) => command.run(json),
            Command::Plan(command) => command.run(json),
            Command::Apply(command) => command.run(json),
            Command::Destroy(command) => command.run(json),
            Command::Audit(command) => command.run(json),
            Command::Import(command) => command.run(json),
            Command::Module(command) => command.run(json),
            Command::Doctor(command) => command.run(json),
            Command::Config(command) => command.run(json),
            Command::Agents(command) => command.run(json),
            Command::Trust(command) => command.run(json),
            Command::Hook(command) => command.run(),
            Command::Tool(command) => command.run(json),
            Command::Completions(command) => command.run(programs()),
            Command::Man(command) => command.run(programs()),
        }
    })
}
