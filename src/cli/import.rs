//! `grove import`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::apply::{self, Consent, Job};
use super::projects::{self, Format, Root};
use super::prompts;
use crate::audit::{Choices, Import};
use crate::config::agents::{self, Agent};
use crate::error::{Error, Result};

#[derive(Args)]
#[command(
    after_help = "What is there is adopted and not changed. The plan adds it for the agents that lack it.

Examples:
  grove import --dry-run
  grove import --prefer claude-code    where agents disagree, take this one's version"
)]
pub struct Arguments {
    /// Project folders [default: the project around the working folder]
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Where agents disagree, replace the other versions with this agent's, after a backup
    #[arg(long, value_name = "AGENT", value_parser = one_agent)]
    prefer: Option<&'static Agent>,
    /// Show the plan and stop
    #[arg(long)]
    dry_run: bool,
    /// Do not ask
    #[arg(short, long)]
    yes: bool,
}

fn one_agent(name: &str) -> Result<&'static Agent, Error> {
    Ok(agents::named(&[name])?[0])
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<ExitCode> {
        let consent = Consent { yes: self.yes, force: false };
        let roots = Root::all(self.folders)?;
        let imports = projects::each(&roots, "Reading", |root| Import::of(&root.path, self.prefer));
        let mut jobs = Vec::new();
        for (root, import) in roots.into_iter().zip(imports) {
            let mut choices = Choices::new();
            if let (Ok(import), true) = (&import, consent.asks() && !self.dry_run) {
                choices = prompts::settle_disputes(import.disputes(), &root.name)?;
            }
            jobs.push(Job { request: import.map(|import| import.request(&choices)), root });
        }
        match self.dry_run {
            true => apply::dry_run(jobs, Format::Text.or_json(json)),
            false => apply::carry_out(jobs, &consent, json),
        }
    }
}
