//! A report as text for a terminal, or as Markdown for a pull request.

mod abridge;
mod fleet;
mod groups;
mod markdown;
mod text;

use super::report::{Action, Change, ProjectReport, Report, Status, Summary};
use crate::text::count;
pub use fleet::{PlanProblem, names, problems, shared, some_of_all};
pub use markdown::markdown;
pub use text::{closing_line, heading, question, text};

/// What the plan does as a whole, as in "switch from mcp to skill, for claude-code".
fn purpose(summary: &Summary) -> String {
    let agents = match summary.agents.len() {
        0 => "no agent".into(),
        1..=5 => summary.agents.join(", "),
        many => count(many, "agent"),
    };
    match (summary.from, summary.to) {
        (_, None) => "remove grove".into(),
        (None, Some(to)) => format!("set up mode {to}, for {agents}"),
        (Some(from), Some(to)) if from == to => format!("bring mode {to} up to date, for {agents}"),
        (Some(from), Some(to)) => format!("switch from {from} to {to}, for {agents}"),
    }
}

/// The resource's name, unless it is the whole file.
fn part_of_file(change: &Change) -> Option<&str> {
    Some(&change.resource[..]).filter(|name| !matches!(*name, "config" | "skill" | "merge"))
}

/// The sign of an action, and its verb before and after.
fn sign_and_verbs(action: Action) -> (&'static str, &'static str, &'static str) {
    match action {
        Action::Create => ("+", "create", "created"),
        Action::Update => ("~", "update", "updated"),
        Action::Delete => ("-", "delete", "deleted"),
        Action::Adopt => ("=", "adopt", "adopted"),
        Action::Forget => (".", "forget", "forgotten"),
        Action::Conflict => ("!", "conflict", "conflict"),
    }
}

/// "2 to create, 0 to update, 1 to delete", with the rarer actions only where there are any.
fn tally(summary: &Summary) -> String {
    use Action::*;
    let parts =
        [Create, Update, Delete, Adopt, Forget, Conflict].into_iter().filter_map(|action| {
            let number = summary.changes.iter().filter(|change| change.action == action).count();
            let (_, verb, done) = sign_and_verbs(action);
            match action {
                Adopt | Forget | Conflict if number == 0 => None,
                Conflict => Some(count(number, verb)),
                _ if summary.applied => Some(format!("{number} {done}")),
                _ => Some(format!("{number} to {verb}")),
            }
        });
    parts.collect::<Vec<_>>().join(", ")
}

fn label(status: Status) -> &'static str {
    match status {
        Status::UpToDate => "up to date",
        Status::Applied => "changed",
        Status::Pending => "with changes",
        Status::Conflict => "in conflict",
        Status::Failed => "failed",
    }
}

/// What a project's row says besides its status.
fn row_details(project: &ProjectReport) -> String {
    match project.summary() {
        Some(summary) if summary.changes.is_empty() => String::new(),
        Some(summary) if summary.from == summary.to => tally(summary),
        Some(summary) => format!("{}; {}", tally(summary), purpose(summary)),
        None => String::new(),
    }
}

/// "12 projects: 9 up to date, 2 with changes, 1 failed".
fn overview(report: &Report) -> String {
    use Status::*;
    let parts = [UpToDate, Applied, Pending, Conflict, Failed].into_iter().filter_map(|status| {
        let number = report.projects.iter().filter(|project| project.status() == status).count();
        if number > 0 { Some(format!("{number} {}", label(status))) } else { None }
    });
    format!("{}: {}", count(report.projects.len(), "project"), parts.collect::<Vec<_>>().join(", "))
}
