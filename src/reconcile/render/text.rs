//! The plan for a terminal: one headed entry for each change, a row for each of many projects,
//! and one summary line.

use std::fmt::Write;

use console::{Style, style};

use super::abridge::{self, Abridger};
use super::groups::{PlanEntry, ResourceChanges};
use super::{fleet, label, overview, part_of_file, purpose, row_details, sign_and_verbs, tally};
use crate::reconcile::report::{
    Action, Change, ProjectOutcome, ProjectReport, Report, Status, Summary,
};
use crate::text::{count, one_line, printable, table};

/// Above this many projects, the changes are cut to [`MOST_LINES`].
const FEW_PROJECTS: usize = 5;
/// With a row for each of fifty projects, a plan stays under 200 lines.
const MOST_LINES: usize = 135;

/// The changes and notices. Errors and warnings belong on standard error.
pub fn text(report: &Report) -> String {
    let (entries, names) = (fleet::entries(report), fleet::names(report));
    let body = |abridger: &Abridger| {
        let mut page = TextPage { out: String::new(), names: &names, abridger };
        page.changes(report, &entries);
        page.out
    };
    if let [only] = &report.projects[..] {
        let Some(summary) = only.summary() else { return String::new() };
        let mut out = only.place.as_deref().map(heading).unwrap_or_default();
        if !summary.changes.is_empty() {
            let _ = writeln!(out, "The plan is to {}.\n", purpose(summary));
        }
        return out + &body(&Abridger::leaving_all());
    }
    let fits = |text: &str| names.len() <= FEW_PROJECTS || text.lines().count() <= MOST_LINES;
    let row = |project: &ProjectReport| {
        let status = match project.status() {
            Status::Failed | Status::Conflict => Style::new().red(),
            Status::Pending => Style::new().yellow(),
            Status::UpToDate | Status::Applied => Style::new().green(),
        };
        [
            one_line(&project.root),
            status.apply_to(label(project.status())).to_string(),
            row_details(project),
        ]
    };
    let rows: Vec<_> = report.projects.iter().map(row).collect();
    format!("{}{}\n", abridge::fit(body, fits), table(&rows))
}

/// The line above the output about a project that is not the working folder.
pub fn heading(place: &str) -> String {
    format!("{} {}\n", style("Project:").bold(), one_line(place))
}

/// The question before a plan is carried out. It says what a yes does, and where.
pub fn question(report: &Report) -> String {
    let mut pending = Vec::new();
    for project in &report.projects {
        if let ProjectOutcome::Planned(summary) = &project.outcome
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
            ProjectOutcome::Planned(summary) => verdict(summary) + "\n",
            ProjectOutcome::Failed { .. } => String::new(),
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

struct TextPage<'a> {
    out: String,
    /// Of all the report's projects.
    names: &'a [&'a str],
    abridger: &'a Abridger,
}

impl TextPage<'_> {
    fn changes(&mut self, report: &Report, entries: &[PlanEntry<'_>]) {
        for entry in self.abridger.select(entries, PlanEntry::urgency) {
            match entry {
                PlanEntry::Single(change, projects) => self.single(change, projects),
                PlanEntry::Group(group) => self.grouped(group),
            }
            self.out.push('\n');
        }
        let left_out = fleet::left_out(report);
        for (what, projects) in self.abridger.select(&left_out, |_| ()) {
            let (label, owners) = (style("Left out:").yellow().bold(), self.owners(projects));
            let _ = writeln!(self.out, "{label} {}{owners}", one_line(what));
        }
        if !left_out.is_empty() {
            self.out.push('\n');
        }
        for (notice, projects) in self.abridger.select(&fleet::notices(report), |_| ()) {
            let (label, owners) = (style("Note:").cyan().bold(), self.owners(projects));
            let _ = writeln!(self.out, "{label} {}{owners}\n", one_line(notice));
        }
        if let Some(what) = self.abridger.left_out("changes and notes") {
            let label = style("Not shown:").yellow().bold();
            let _ = writeln!(
                self.out,
                "{label} {what}. The same command on one folder shows all, and so does --json.\n"
            );
        }
    }

    /// " (api, web)"; nothing in the plan of one project.
    fn owners(&self, projects: &[usize]) -> String {
        if self.names.len() == 1 {
            return String::new();
        }
        let names = one_line(&fleet::some_of_all(self.names, projects));
        format!(" {}", style(format!("({names})")).cyan())
    }

    fn single(&mut self, change: &Change, projects: &[usize]) {
        let part =
            part_of_file(change).map(|part| format!("{} in ", one_line(part))).unwrap_or_default();
        let (path, owners) = (style(one_line(&change.path)).bold(), self.owners(projects));
        let out = &mut self.out;
        let _ = writeln!(out, "  {} {part}{path}{owners}", head(change.action));
        comment(out, &change.reason);
        match &change.backup {
            Some(folder) if folder.ends_with('/') => {
                comment(
                    out,
                    &format!("forced; the files that change are first saved under {folder}"),
                );
            }
            Some(backup) => comment(out, &format!("forced; the file is first saved as {backup}")),
            None => {}
        }
        diff(out, &self.abridger.diff(&change.diff));
        ways_out(out, &change.ways_out);
    }

    fn grouped(&mut self, group: &ResourceChanges<'_>) {
        let source =
            group.source.map(|path| format!(", from {}", one_line(path))).unwrap_or_default();
        let _ = writeln!(
            self.out,
            "  {} {}{source}",
            head(group.action()),
            style(group.resource).bold()
        );
        for highlight in self.abridger.select(&group.highlights, |_| ()) {
            let highlight = style(format!("> {}", one_line(highlight))).magenta().bold();
            let _ = writeln!(self.out, "    {highlight}");
        }
        for part in self.abridger.select(&group.parts, |part| part.action == Action::Conflict) {
            let (places, owners) = (one_line(&part.whereabouts()), self.owners(&part.projects));
            let (out, verb) =
                (&mut self.out, colour(part.action).apply_to(sign_and_verbs(part.action).1));
            let _ = writeln!(out, "    {verb} {places}{owners}");
            part.comments().iter().for_each(|text| comment(out, text));
            part.diffs.iter().for_each(|text| diff(out, &self.abridger.diff(text)));
            ways_out(out, &part.ways_out());
        }
    }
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
    let (sign, verb, _) = sign_and_verbs(action);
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
