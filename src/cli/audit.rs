//! `grove audit`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde_json::json;

use super::projects::{self, Root};
use super::shell;
use crate::audit::{Audit, render};
use crate::config;
use crate::error::Result;
use crate::reconcile::render::heading;

#[derive(Args)]
#[command(after_help = "It needs no set-up, and writes nothing.

Examples:
  grove audit
  grove audit --detailed-exitcode ~/src/*/    exit with 2 if any has drift or a problem")]
pub struct Arguments {
    /// Project folders [default: the project around the working folder]
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Exit with 2 if agents differ, or there is a problem
    #[arg(long)]
    detailed_exitcode: bool,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<ExitCode> {
        let roots = Root::all(self.folders)?;
        let audits = projects::each(&roots, "Auditing", |root| Audit::of(&root.path));
        let printed = if json {
            projects::print_json_of(&roots, &audits, |audit| json!(audit))
        } else {
            print_text(&roots, &audits)
        };
        shell::despite_closed_pipe(printed)?;
        let needs_work =
            audits.iter().flatten().any(|audit| audit.drifted() + audit.problems() > 0);
        Ok(ExitCode::from(match audits.iter().any(Result::is_err) {
            true => 1,
            false if needs_work && self.detailed_exitcode => 2,
            false => 0,
        }))
    }
}

fn print_text(roots: &[Root], audits: &[Result<Audit>]) -> Result<()> {
    let mut sections = Vec::new();
    for (root, audit) in roots.iter().zip(audits) {
        if let Ok(audit) = audit {
            sections
                .push(root.title(roots).map(heading).unwrap_or_default() + &render::text(audit));
        }
    }
    shell::print(&sections.join("\n"))?;
    projects::report_failures(roots, audits);
    let is_unmanaged =
        |audit: &Audit| audit.resources.iter().any(|row| !row.declared && row.has_drift());
    if audits.iter().flatten().any(is_unmanaged) {
        shell::note("`grove import --dry-run` shows how grove would keep these alike");
    }
    let is_new = |(root, audit): (&Root, &Result<Audit>)| {
        audit.as_ref().is_ok_and(|audit| audit.resources.is_empty())
            && !root.path.join(config::PATH).exists()
    };
    if roots.iter().zip(audits).all(is_new) {
        shell::note("`grove init` sets a project up, and gives an agent the code tools");
    }
    Ok(())
}
