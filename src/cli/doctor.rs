//! `grove doctor`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use console::style;
use serde_json::json;

use super::projects::{self, Root};
use super::shell;
use crate::doctor::{self, Finding, Health};
use crate::error::Result;
use crate::reconcile::render;
use crate::text::{count, one_line, printable, table};

#[derive(Args)]
#[command(after_help = "It writes nothing, and exits with 1 if anything is broken.

Examples:
  grove doctor
  grove doctor --json
  grove doctor ~/src/*/    each finding once, and a row for each project")]
pub struct Arguments {
    /// Project folders [default: the project around the working folder]
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<ExitCode> {
        let roots = Root::all(self.folders)?;
        let found = projects::each(&roots, "Examining", |root| doctor::examine(&root.path));
        let is_ok = found.iter().all(|findings| broken(findings) == 0);
        let project = |(root, findings): (&Root, &Vec<Finding>)| json!({"root": root.name, "ok": broken(findings) == 0, "findings": findings});
        let printed = match (&roots[..], &found[..]) {
            ([root], [findings]) if json => shell::print_json(
                &json!({"format_version": 1, "root": root.name, "ok": is_ok, "findings": findings}),
            ),
            ([root], [findings]) => shell::print(&format!(
                "{}{}\n{}\n",
                root.place.as_deref().map(render::heading).unwrap_or_default(),
                findings.iter().map(line).collect::<String>(),
                verdict(findings)
            )),
            _ if json => {
                let projects: Vec<_> = roots.iter().zip(&found).map(project).collect();
                shell::print_json(&json!({"format_version": 1, "ok": is_ok, "projects": projects}))
            }
            _ => shell::print(&overview(&roots, &found)),
        };
        shell::despite_closed_pipe(printed)?;
        Ok(ExitCode::from(u8::from(!is_ok)))
    }
}

fn broken(findings: &[Finding]) -> usize {
    findings.iter().filter(|finding| finding.status == Health::Broken).count()
}

fn verdict(findings: &[Finding]) -> String {
    let verdict = match broken(findings) {
        0 => style("Nothing is broken.".into()).green(),
        number => style(format!("{} to fix.", count(number, "thing"))).red(),
    };
    verdict.bold().to_string()
}

/// Each finding that is not `ok` once, with the projects that have it, and then a row for each project.
fn overview(roots: &[Root], found: &[Vec<Finding>]) -> String {
    let names: Vec<_> = roots.iter().map(|root| &root.name[..]).collect();
    let lines = found
        .iter()
        .map(|findings| findings.iter().filter(|finding| finding.status != Health::Ok).map(line));
    let mut out = String::new();
    for (line, projects) in render::shared(lines) {
        out +=
            &format!("{line}{:22}in {}\n", "", one_line(&render::some_of_all(&names, &projects)));
    }
    let rows = names.iter().zip(found).map(|(name, findings)| [one_line(name), verdict(findings)]);
    let sick = found.iter().filter(|findings| broken(findings) > 0).count();
    let last = format!("{}: {sick} with something to fix.", count(roots.len(), "project"));
    format!("{out}\n{}\n{}\n", table(&rows.collect::<Vec<_>>()), style(last).bold())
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
