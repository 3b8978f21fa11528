//! `grove doctor`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use console::style;
use serde_json::json;

use super::projects::Root;
use super::shell;
use crate::doctor::{self, Finding, Health};
use crate::error::Result;
use crate::reconcile::render;
use crate::text::{count, printable};

#[derive(Args)]
#[command(after_help = "It writes nothing, and exits with 1 if anything is broken.

Examples:
  grove doctor
  grove doctor --json")]
pub struct Arguments {
    /// The project's folder [default: the project around the working folder]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<ExitCode> {
        let root = match self.folder {
            Some(folder) => Root::given(folder),
            None => Root::around_working_folder()?,
        };
        let findings = doctor::examine(&root.path);
        let broken = findings.iter().filter(|finding| finding.status == Health::Broken).count();
        let printed = if json {
            shell::print_json(
                &json!({"format_version": 1, "root": root.name, "ok": broken == 0, "findings": findings}),
            )
        } else {
            let last = match broken {
                0 => style("Nothing is broken.".into()).green(),
                _ => style(format!("{} to fix.", count(broken, "thing"))).red(),
            };
            shell::print(&format!(
                "{}{}\n{}\n",
                root.place.as_deref().map(render::heading).unwrap_or_default(),
                findings.iter().map(line).collect::<String>(),
                last.bold()
            ))
        };
        shell::despite_closed_pipe(printed)?;
        Ok(ExitCode::from(u8::from(broken > 0)))
    }
}

fn line(Finding { check, status, message, fix }: &Finding) -> String {
    let label = match status {
        Health::Ok => style("ok").green(),
        Health::Info => style("note").cyan(),
        Health::Warning => style("warning").yellow(),
        Health::Broken => style("broken").red(),
    };
    let fix = fix.as_ref().map(|fix| format!("\nfix: {fix}")).unwrap_or_default();
    let text = printable(&format!("{message}{fix}")).replace('\n', &format!("\n{:22}", ""));
    format!("{:8} {check:12} {text}\n", label.bold())
}
