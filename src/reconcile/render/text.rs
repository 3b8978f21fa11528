//! The plan for a terminal: one headed entry for each change, then one summary line.

use std::fmt::Write;

use console::{Style, style};

use super::{overview, part_of_file, purpose, tally, words};
use crate::reconcile::report::{Action, Change, Outcome, Report, Status, Summary};
use crate::text::{count, printable};

/// The changes and notices of each project. Errors and warnings belong on standard error.
pub fn text(report: &Report) -> String {
    let is_many = report.projects.len() > 1;
    let mut out = String::new();
    for project in &report.projects {
        let Outcome::Planned(summary) = &project.outcome else { continue };
        if is_many && !(summary.changes.is_empty() && summary.notices.is_empty()) {
            let _ = writeln!(out, "{}", style(format!("== {} ==", one_line(&project.root))).bold());
        }
        if !is_many && let Some(place) = &project.place {
            out += &heading(place);
        }
        if !summary.changes.is_empty() {
            let _ = writeln!(out, "The plan is to {}.\n", purpose(summary));
            summary.changes.iter().for_each(|change| entry(&mut out, change));
        }
        for notice in &summary.notices {
            let _ = writeln!(out, "{} {}\n", style("Note:").cyan().bold(), one_line(notice));
        }
        if is_many && !summary.changes.is_empty() {
            let _ = writeln!(out, "{}\n", verdict(summary));
        }
    }
    out
}

/// The line above the output about a project that is not the working folder.
pub fn heading(place: &str) -> String {
    format!("{} {}\n", style("Project:").bold(), one_line(place))
}

/// The question before a plan is carried out. It says what a yes does, and where.
pub fn question(report: &Report) -> String {
    let mut pending = Vec::new();
    for project in &report.projects {
        if let Outcome::Planned(summary) = &project.outcome
            && summary.status() == Status::Pending
        {
            pending.push((project, summary));
        }
    }
    let place = match pending[..] {
        [(project, _)] => project.place.as_deref().map_or("this project".into(), one_line),
        _ => count(pending.len(), "project"),
    };
    match pending[..] {
        [(_, Summary { to: None, .. }), ..] => {
            format!("Destroy the set-up in {place}, and remove what grove wrote there?")
        }
        [(_, summary)] => format!("This will {}, in {place}. Apply this plan?", purpose(summary)),
        _ => format!("This will change the files above, in {place}. Apply this plan?"),
    }
}

/// The one line that sums up a report; nothing where its only project failed.
pub fn closing_line(report: &Report) -> String {
    match &report.projects[..] {
        [only] => match &only.outcome {
            Outcome::Planned(summary) => verdict(summary) + "\n",
            Outcome::Failed { .. } => String::new(),
        },
        _ => format!("{}.\n", style(overview(report)).bold()),
    }
}

fn verdict(summary: &Summary) -> String {
    match (summary.status(), summary.to) {
        (Status::UpToDate, Some(mode)) => {
            format!("{} The project matches mode {mode}.", style("No changes.").green().bold())
        }
        (Status::UpToDate, None) => {
            format!("{} Nothing is left to remove.", style("No changes.").green().bold())
        }
        (Status::Applied, _) => format!("{} {}.", style("Applied:").green().bold(), tally(summary)),
        (Status::Conflict, _) => {
            format!(
                "{} {}. Nothing is written while there is a conflict.",
                style("Plan:").red().bold(),
                tally(summary)
            )
        }
        _ => format!("{} {}.", style("Plan:").bold(), tally(summary)),
    }
}

fn entry(out: &mut String, change: &Change) {
    let (sign, verb, _) = words(change.action);
    let colour = match change.action {
        Action::Create => Style::new().green(),
        Action::Update => Style::new().yellow(),
        Action::Delete | Action::Conflict => Style::new().red(),
        Action::Adopt | Action::Forget => Style::new().cyan(),
    };
    let head = colour.bold().apply_to(format!(
        "{sign} {verb}{}",
        if change.action == Action::Conflict { ":" } else { "" }
    ));
    let part =
        part_of_file(change).map(|part| format!("{} in ", one_line(part))).unwrap_or_default();
    let _ = writeln!(out, "  {head} {part}{}", style(one_line(&change.path)).bold());
    let _ = writeln!(out, "    {}", style(format!("# {}", one_line(&change.reason))).dim());
    if let Some(backup) = &change.backup {
        let _ = writeln!(
            out,
            "    {}",
            style(format!("# forced; the file is first saved as {}", one_line(backup))).dim()
        );
    }
    for line in printable(&change.diff).lines() {
        let colour = match line.bytes().next() {
            Some(b'+') => Style::new().green(),
            Some(b'-') => Style::new().red(),
            Some(b'@') => Style::new().cyan(),
            _ => Style::new(),
        };
        let _ = writeln!(out, "{}", format!("    {}", colour.apply_to(line)).trim_end());
    }
    if !change.ways_out.is_empty() {
        let _ = writeln!(out, "    {}", style("Ways out:").bold());
        change.ways_out.iter().for_each(|way| *out += &format!("      * {}\n", one_line(way)));
    }
    out.push('\n');
}

/// A name from a file must not pass for a line of the plan.
fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}
