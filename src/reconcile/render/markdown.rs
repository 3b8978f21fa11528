//! The plan as a pull request comment or a job summary, in GitHub's and GitLab's Markdown.

use std::fmt::Write;

use super::groups::{self, Entry, Group};
use super::{label, overview, part_of_file, purpose, tally, words};
use crate::reconcile::report::{Action, Change, Outcome, Project, Report, Status, Summary};
use crate::text::printable;

pub fn markdown(report: &Report) -> String {
    let mut out = String::new();
    if let [only] = &report.projects[..] {
        let _ = writeln!(out, "## grove plan: {}\n", headline(only.status()));
        if let Some(place) = &only.place {
            let _ = writeln!(out, "Project: {}\n", code(place));
        }
        section(&mut out, only);
    } else {
        let _ = writeln!(out, "## grove plan\n\n{}.\n", overview(report));
        let has_remarks = |project: &&Project| match &project.outcome {
            Outcome::Planned(s) => {
                !(s.changes.is_empty() && s.notices.is_empty() && s.warnings.is_empty())
            }
            Outcome::Failed { .. } => true,
        };
        for project in report.projects.iter().filter(has_remarks) {
            let _ = writeln!(out, "### {}: {}\n", code(&project.root), label(project.status()));
            section(&mut out, project);
        }
    }
    out.truncate(out.trim_end().len());
    out + "\n"
}

fn headline(status: Status) -> &'static str {
    match status {
        Status::UpToDate => "no changes",
        Status::Applied | Status::Pending => "changes pending",
        Status::Conflict => "conflict",
        Status::Failed => "error",
    }
}

fn section(out: &mut String, project: &Project) {
    match &project.outcome {
        Outcome::Failed { error, hint } => {
            let hint = hint.as_ref().map(|hint| format!("\nhint: {hint}")).unwrap_or_default();
            *out += &fenced("text", &format!("error: {error}{hint}"));
        }
        Outcome::Planned(summary) => {
            match summary.to {
                _ if !summary.changes.is_empty() => changes(out, summary),
                Some(mode) => *out += &format!("The project matches mode `{mode}`.\n\n"),
                None => *out += "Nothing is left to remove.\n\n",
            }
            let notices = summary.notices.iter().map(|notice| ("Note", notice));
            for (label, remark) in
                notices.chain(summary.warnings.iter().map(|warning| ("Warning", warning)))
            {
                let _ = writeln!(out, "> **{label}:** {}\n", prose(remark));
            }
        }
    }
}

fn changes(out: &mut String, summary: &Summary) {
    let _ = writeln!(out, "The plan is to {}: **{}**.\n", purpose(summary), tally(summary));
    *out += "| Action | File | Resource | Why |\n| --- | --- | --- | --- |\n";
    let entries = groups::entries(&summary.changes);
    let cell = |text: &str| code(text).replace('|', "\\|");
    let mut row = |action, files: String, resource: &str, why: String| {
        let (sign, verb, _) = words(action);
        let _ = writeln!(out, "| `{sign}` {verb} | {files} | {} | {why} |", cell(resource));
    };
    for entry in &entries {
        match entry {
            Entry::Single(change) => {
                row(change.action, cell(&change.path), &change.resource, prose(&change.reason))
            }
            Entry::Group(group) => {
                let places: Vec<_> = group.places().into_iter().map(cell).collect();
                let highlights =
                    group.highlights.iter().map(|text| format!("**{}**", html(text).trim()));
                let why: Vec<_> =
                    highlights.chain(group.reasons().into_iter().map(prose)).collect();
                row(group.action, places.join(", "), &group.resource.to_string(), why.join("<br>"));
            }
        }
    }
    out.push('\n');
    for entry in &entries {
        match entry {
            Entry::Single(change) if change.diff.is_empty() => {}
            Entry::Single(change) => single(out, change),
            Entry::Group(group) => grouped(out, group),
        }
    }
}

fn single(out: &mut String, change: &Change) {
    let part = part_of_file(change).map(|part| format!("{} in ", html(part))).unwrap_or_default();
    open_details(out, change.action, &format!("{part}<code>{}</code>", html(&change.path)));
    *out += &fenced("diff", &change.diff);
    ways_out(out, &change.ways_out);
    *out += "</details>\n\n";
}

fn grouped(out: &mut String, group: &Group<'_>) {
    open_details(out, group.action, &html(&group.resource.to_string()));
    for part in &group.parts {
        let _ = writeln!(out, "{} {}\n", words(part.action).1, html(&part.whereabouts()));
        part.diffs.iter().for_each(|diff| *out += &fenced("diff", diff));
        ways_out(out, &part.ways_out());
    }
    *out += "</details>\n\n";
}

fn open_details(out: &mut String, action: Action, title: &str) {
    let open = if action == Action::Conflict { " open" } else { "" };
    let _ = writeln!(out, "<details{open}>\n<summary>{} {title}</summary>\n", words(action).1);
}

fn ways_out(out: &mut String, ways: &[String]) {
    if !ways.is_empty() {
        *out += "Ways out:\n\n";
        ways.iter().for_each(|way| *out += &format!("- {}\n", prose(way)));
        out.push('\n');
    }
}

/// More backticks than any run of them in `text`, which therefore cannot close them.
fn backticks(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

fn fenced(language: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}{language}\n{}\n{fence}\n\n", printable(text).trim_end())
}

fn code(text: &str) -> String {
    let (ticks, pad) = (backticks(text, 1), if text.contains('`') { " " } else { "" });
    format!("{ticks}{pad}{}{pad}{ticks}", printable(text).replace('\n', " "))
}

/// Running text, which may hold names from the user's files. Grove's own `code` stays code.
fn prose(text: &str) -> String {
    let is_balanced = text.matches('`').count().is_multiple_of(2);
    let part = |(index, part): (usize, &str)| match index % 2 {
        1 if is_balanced && !part.is_empty() && !part.contains('|') => code(part),
        _ if is_balanced || index == 0 => html(part),
        _ => html(&format!("`{part}")),
    };
    text.split('`').enumerate().map(part).collect()
}

/// Text with everything that HTML or Markdown would act on spelt as an entity.
fn html(text: &str) -> String {
    let escape = |c: char| match c {
        '\n' => " ".into(),
        '&' | '<' | '>' | '`' | '*' | '_' | '[' | ']' | '|' | '\\' | '~' | '@' | '$' => {
            format!("&#{};", u32::from(c))
        }
        _ => c.to_string(),
    };
    printable(text).chars().map(escape).collect()
}
