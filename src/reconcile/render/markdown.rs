//! The plan as a pull request comment or a job summary, in GitHub's and GitLab's Markdown.

use std::fmt::Write;

use super::abridge::{self, Abridger};
use super::fleet::{self, PlanProblem};
use super::groups::{PlanEntry, ResourceChanges};
use super::{label, overview, part_of_file, purpose, row_details, sign_and_verbs, tally};
use crate::reconcile::report::{Action, Change, ProjectReport, Report, Status};
use crate::text::printable;

/// A comment on GitHub has up to 65,536 characters. The rest is for what a bot puts around the plan.
const MOST_BYTES: usize = 64_000;

pub fn markdown(report: &Report) -> String {
    let (mut opening, mut rows) = (String::new(), String::new());
    match &report.projects[..] {
        [only] => introduce(&mut opening, only),
        _ => {
            opening = format!("## grove plan\n\n{}.\n\n", overview(report));
            rows = abridge::fit(
                |abridger| projects(report, abridger),
                |text| text.len() <= MOST_BYTES / 2,
            );
        }
    }
    let (entries, names) = (fleet::entries(report), fleet::names(report));
    let body = |abridger: &Abridger| {
        let mut page = MarkdownPage { out: opening.clone(), names: &names, abridger };
        page.changes(&entries);
        page.remarks(report);
        page.out + &rows
    };
    abridge::fit(body, |text| text.len() <= MOST_BYTES).trim_end().to_owned() + "\n"
}

fn introduce(out: &mut String, project: &ProjectReport) {
    let _ = writeln!(out, "## grove plan: {}\n", headline(project.status()));
    if let Some(place) = &project.place {
        let _ = writeln!(out, "Project: {}\n", code(place));
    }
    let Some(summary) = project.summary() else { return };
    *out += &match summary.to {
        _ if !summary.changes.is_empty() => {
            format!("The plan is to {}: **{}**.\n\n", purpose(summary), tally(summary))
        }
        Some(mode) => format!("The project matches mode `{mode}`.\n\n"),
        None => "Nothing is left to remove.\n\n".into(),
    };
}

fn projects(report: &Report, abridger: &Abridger) -> String {
    let mut out = String::from("| Project | Status | Changes |\n| --- | --- | --- |\n");
    for project in abridger.select(&report.projects, ProjectReport::status) {
        let (name, status) = (cell(&project.root), label(project.status()));
        let _ = writeln!(out, "| {name} | {status} | {} |", row_details(project));
    }
    out.push('\n');
    say_what_is_left_out(&mut out, abridger, "projects' rows");
    out
}

fn say_what_is_left_out(out: &mut String, abridger: &Abridger, items: &str) {
    if let Some(what) = abridger.left_out(items) {
        let _ =
            writeln!(out, "> **Left out, to fit a comment:** {what}. `--json` has everything.\n");
    }
}

fn headline(status: Status) -> &'static str {
    match status {
        Status::UpToDate => "no changes",
        Status::Applied | Status::Pending => "changes pending",
        Status::Conflict => "conflict",
        Status::Failed => "error",
    }
}

struct MarkdownPage<'a> {
    out: String,
    /// Of all the report's projects.
    names: &'a [&'a str],
    abridger: &'a Abridger,
}

impl MarkdownPage<'_> {
    fn changes(&mut self, entries: &[PlanEntry<'_>]) {
        let entries = self.abridger.select(entries, PlanEntry::urgency);
        if entries.is_empty() {
            return;
        }
        self.out += "| Action | File | Resource | Why |\n| --- | --- | --- | --- |\n";
        for entry in &entries {
            match entry {
                PlanEntry::Single(change, projects) => {
                    let files = cell(&change.path) + &self.owners(projects);
                    self.row(change.action, &files, &change.resource, &prose(&change.reason))
                }
                PlanEntry::Group(group) => {
                    let places: Vec<_> = group.places().into_iter().map(cell).collect();
                    let files = places.join(", ") + &self.owners(&group.projects());
                    let highlights = self.abridger.select(&group.highlights, |_| ());
                    let highlights =
                        highlights.iter().map(|text| format!("**{}**", html(text).trim()));
                    let why: Vec<_> =
                        highlights.chain(group.reasons().into_iter().map(prose)).collect();
                    self.row(
                        group.action(),
                        &files,
                        &group.resource.to_string(),
                        &why.join("<br>"),
                    );
                }
            }
        }
        self.out.push('\n');
        for entry in entries {
            match entry {
                PlanEntry::Single(change, projects) => self.single(change, projects),
                PlanEntry::Group(group) => self.grouped(group),
            }
        }
    }

    fn remarks(&mut self, report: &Report) {
        for (notice, projects) in self.abridger.select(&fleet::notices(report), |_| ()) {
            let _ = writeln!(self.out, "> **Note{}:** {}\n", self.owners(projects), prose(notice));
        }
        let problems = fleet::problems(report);
        let is_failure =
            |(problem, _): &(PlanProblem<'_>, _)| matches!(problem, PlanProblem::Failure(_));
        for (problem, projects) in self.abridger.select(&problems, is_failure) {
            let owners = self.owners(projects);
            match problem {
                PlanProblem::Warning(text) => {
                    self.out += &format!("> **Warning{owners}:** {}\n\n", prose(text))
                }
                PlanProblem::Failure(error) => {
                    if !owners.is_empty() {
                        let _ = writeln!(self.out, "Failed{owners}:\n");
                    }
                    self.out += &fenced("text", &format!("error: {error}"));
                }
            }
        }
        say_what_is_left_out(&mut self.out, self.abridger, "changes and remarks");
    }

    /// " (api, web)"; nothing in the plan of one project.
    fn owners(&self, projects: &[usize]) -> String {
        match self.names.len() {
            1 => String::new(),
            _ => format!(" ({})", html(&fleet::some_of_all(self.names, projects))),
        }
    }

    fn row(&mut self, action: Action, files: &str, resource: &str, why: &str) {
        let (sign, verb, _) = sign_and_verbs(action);
        let _ = writeln!(self.out, "| `{sign}` {verb} | {files} | {} | {why} |", cell(resource));
    }

    fn single(&mut self, change: &Change, projects: &[usize]) {
        let diff = self.diff(&change.diff);
        if diff.is_empty() && change.ways_out.is_empty() {
            return;
        }
        let part =
            part_of_file(change).map(|part| format!("{} in ", html(part))).unwrap_or_default();
        let title = format!("{part}<code>{}</code>{}", html(&change.path), self.owners(projects));
        open_details(&mut self.out, change.action, &title);
        self.out += &diff;
        ways_out(&mut self.out, &change.ways_out);
        self.out += "</details>\n\n";
    }

    fn grouped(&mut self, group: &ResourceChanges<'_>) {
        open_details(&mut self.out, group.action(), &html(&group.resource.to_string()));
        for part in self.abridger.select(&group.parts, |part| part.action == Action::Conflict) {
            let (verb, owners) = (sign_and_verbs(part.action).1, self.owners(&part.projects));
            let _ = writeln!(self.out, "{verb} {}{owners}\n", html(&part.whereabouts()));
            for diff in &part.diffs {
                self.out += &self.diff(diff);
            }
            ways_out(&mut self.out, &part.ways_out());
        }
        self.out += "</details>\n\n";
    }

    fn diff(&self, diff: &str) -> String {
        match self.abridger.diff(diff) {
            shown if shown.is_empty() => shown,
            shown => fenced("diff", &shown),
        }
    }
}

fn open_details(out: &mut String, action: Action, title: &str) {
    let open = if action == Action::Conflict { " open" } else { "" };
    let _ =
        writeln!(out, "<details{open}>\n<summary>{} {title}</summary>\n", sign_and_verbs(action).1);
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

fn cell(text: &str) -> String {
    code(text).replace('|', "\\|")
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
