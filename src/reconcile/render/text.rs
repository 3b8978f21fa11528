//! The plan for a terminal: one headed entry for each change, then one summary line.

use std::fmt::Write;

use console::{Style, style};

use super::groups::{self, Entry, Group};
use super::{overview, part_of_file, purpose, tally, words};
use crate::reconcile::report::{Action, Change, LeftOut, Outcome, Report, Status, Summary};
use crate::text::{count, one_line, printable};

/// The changes and notices of each project. Errors and warnings belong on standard error.
pub fn text(report: &Report) -> String {
    let is_many = report.projects.len() > 1;
    let mut out = String::new();
    for project in &report.projects {
        let Outcome::Planned(summary) = &project.outcome else { continue };
        if is_many
            && !(summary.changes.is_empty()
                && summary.notices.is_empty()
                && summary.left_out.is_empty())
        {
            let _ = writeln!(out, "{}", style(format!("== {} ==", one_line(&project.root))).bold());
        }
        if !is_many && let Some(place) = &project.place {
            out += &heading(place);
        }
        if !summary.changes.is_empty() {
            let _ = writeln!(out, "The plan is to {}.\n", purpose(summary));
            for entry in groups::entries(&summary.changes) {
                match entry {
                    Entry::Single(change) => single(&mut out, change),
                    Entry::Group(group) => grouped(&mut out, &group),
                }
            }
        }
        for LeftOut { kind, name, reason } in &summary.left_out {
            let what = one_line(&format!("{kind} {name}: {reason}"));
            let _ = writeln!(out, "{} {what}", style("Left out:").yellow().bold());
        }
        if !summary.left_out.is_empty() {
            out.push('\n');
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

fn single(out: &mut String, change: &Change) {
    let part =
        part_of_file(change).map(|part| format!("{} in ", one_line(part))).unwrap_or_default();
    let _ =
        writeln!(out, "  {} {part}{}", head(change.action), style(one_line(&change.path)).bold());
    comment(out, &change.reason);
    if let Some(backup) = &change.backup {
        comment(out, &format!("forced; the file is first saved as {backup}"));
    }
    diff(out, &change.diff);
    ways_out(out, &change.ways_out);
    out.push('\n');
}

fn grouped(out: &mut String, group: &Group<'_>) {
    let source = group.source.map(|path| format!(", from {}", one_line(path))).unwrap_or_default();
    let _ = writeln!(out, "  {} {}{source}", head(group.action), style(group.resource).bold());
    for highlight in &group.highlights {
        let _ =
            writeln!(out, "    {}", style(format!("> {}", one_line(highlight))).magenta().bold());
    }
    for part in &group.parts {
        let (places, verb) = (one_line(&part.whereabouts()), words(part.action).1);
        let _ = writeln!(out, "    {} {places}", colour(part.action).apply_to(verb));
        part.comments().iter().for_each(|text| comment(out, text));
        part.diffs.iter().for_each(|text| diff(out, text));
        ways_out(out, &part.ways_out());
    }
    out.push('\n');
}

fn colour(action: Action) -> Style {
    match action {
        Action::Create => Style::new().green(),
        Action::Update => Style::new().yellow(),
        Action::Delete | Action::Conflict => Style::new().red(),
        Action::Adopt | Action::Forget => Style::new().cyan(),
    }
}

fn head(action: Action) -> String {
    let (sign, verb, _) = words(action);
    let colon = if action == Action::Conflict { ":" } else { "" };
    colour(action).bold().apply_to(format!("{sign} {verb}{colon}")).to_string()
}

fn comment(out: &mut String, text: &str) {
    let _ = writeln!(out, "    {}", style(format!("# {}", one_line(text))).dim());
}

fn diff(out: &mut String, diff: &str) {
    let [added, removed, hunk] = [Style::new().green(), Style::new().red(), Style::new().cyan()];
    for line in printable(diff).lines().map(str::trim_end) {
        let _ = match line.bytes().next() {
            None => writeln!(out),
            Some(b'+') => writeln!(out, "    {}", added.apply_to(line)),
            Some(b'-') => writeln!(out, "    {}", removed.apply_to(line)),
            Some(b'@') => writeln!(out, "    {}", hunk.apply_to(line)),
            Some(_) => writeln!(out, "    {line}"),
        };
    }
}

fn ways_out(out: &mut String, ways: &[String]) {
    if !ways.is_empty() {
        let _ = writeln!(out, "    {}", style("Ways out:").bold());
        ways.iter().for_each(|way| *out += &format!("      * {}\n", one_line(way)));
    }
}
