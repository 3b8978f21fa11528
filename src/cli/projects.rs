//! What the reconciler's commands share: the projects they run on, and printing the report.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::shell;
use crate::config::Mode;
use crate::error::Result;
use crate::reconcile::render::{self, PlanProblem};
use crate::reconcile::report::{ProjectReport, Report, Status, Summary};
use crate::reconcile::{AgentChoice, Request};
use crate::{platform, project};

#[derive(Args)]
pub struct Choice {
    /// The mode to switch to [default: the declared one; mcp in a new project]
    #[arg(long = "as", value_name = "MODE", ignore_case = true)]
    pub mode: Option<Mode>,
    /// auto, all, or names from `grove agents` joined by commas; +name adds one and -name drops one [default: the declared ones; auto in a new project]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    pub agents: Option<AgentChoice>,
}

impl Choice {
    pub fn is_made(&self) -> bool {
        self.mode.is_some() || self.agents.is_some()
    }

    pub fn request(&self) -> Request {
        Request { mode: self.mode, agents: self.agents.clone(), ..Request::default() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
}

impl Format {
    pub fn or_json(self, json: bool) -> Self {
        if json { Self::Json } else { self }
    }
}

/// A project's folder, and its name in the output.
pub struct Root {
    pub path: PathBuf,
    /// The way there from the working folder.
    pub name: String,
    /// What tells a person which project this is; `None` for the working folder.
    pub place: Option<String>,
}

impl Root {
    /// Each folder as it is given; without any, the project around the working folder.
    pub fn all(folders: Vec<PathBuf>) -> Result<Vec<Self>> {
        if folders.is_empty() {
            return Ok(vec![Self::around_working_folder()?]);
        }
        Ok(folders.into_iter().map(Self::given).collect())
    }

    pub fn given(path: PathBuf) -> Self {
        let name = platform::slashed(&path);
        let place = match shell::folder_left_behind() {
            Some(_) => {
                Some(platform::real_path(&path).unwrap_or(path.clone()).display().to_string())
            }
            None if path == Path::new(".") => None,
            None => Some(name.clone()),
        };
        Self { path, name, place }
    }

    pub fn around_working_folder() -> Result<Self> {
        let here = project::working_folder()?;
        let path = project::root_of(&here);
        let levels_up = here.strip_prefix(&path).map_or(0, |below| Path::iter(below).count());
        let name = if levels_up == 0 { ".".into() } else { vec![".."; levels_up].join("/") };
        let is_here = levels_up == 0 && shell::folder_left_behind().is_none_or(|left| left == path);
        // The user did not name this folder, and `../..` would not tell them which one it is.
        let place = if is_here { None } else { Some(path.display().to_string()) };
        Ok(Self { path, name, place })
    }

    /// What to call the project in output about `all` of these; nothing if it goes without saying.
    pub fn title(&self, all: &[Self]) -> Option<&str> {
        if all.len() > 1 { Some(&self.name) } else { self.place.as_deref() }
    }

    pub fn project(&self, summary: Result<Summary>) -> ProjectReport {
        ProjectReport::new(self.name.clone(), self.place.clone(), summary)
    }
}

/// Runs `work` on each item: several in parallel, with a progress bar on a terminal.
pub fn each<T: Sync, R: Send>(
    items: &[T],
    verb: &'static str,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    if let [only] = items {
        // Starting threads would take longer than the work.
        return vec![work(only)];
    }
    let style = ProgressStyle::with_template("{msg} {bar:40} {pos}/{len}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(items.len() as u64).with_style(style).with_message(verb);
    let results = items.par_iter().map(&work).inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    results
}

/// Prints a report. Where its changes were `shown` before a prompt, only its last line.
pub fn print(report: &Report, format: Format, shown: bool) -> Result<()> {
    let printed = match format {
        Format::Json => shell::print_json(report),
        Format::Markdown => shell::print(&render::markdown(report)),
        Format::Text if shown => Ok(()),
        Format::Text => shell::print(&render::text(report)),
    };
    print_problems(report, !shown);
    let printed = printed.and_then(|()| match format {
        Format::Text => shell::print(&render::closing_line(report)),
        _ => Ok(()),
    });
    shell::despite_closed_pipe(printed)
}

/// Prints errors and warnings, each once with the projects that have it.
pub fn print_problems(report: &Report, with_warnings: bool) {
    let (all, is_many) = (render::names(report), report.projects.len() > 1);
    for (remark, projects) in render::problems(report) {
        let (names, first) = (render::some_of_all(&all, &projects), &report.projects[projects[0]]);
        match (remark, &first.place) {
            (PlanProblem::Warning(_), _) if !with_warnings => {}
            (PlanProblem::Warning(text), _) if is_many => shell::warn(&format!("{names}: {text}")),
            (PlanProblem::Warning(text), _) => shell::warn(text),
            (PlanProblem::Failure(error), _) if is_many => shell::report(&error.within(names)),
            // The plan of a single project has a heading, but a failure has no plan.
            (PlanProblem::Failure(error), Some(place)) => shell::report(&error.within(place)),
            (PlanProblem::Failure(error), None) => shell::report(&error),
        }
    }
}

/// Prints what a command that makes no plan has found in each project, or why it could not.
pub fn print_json_of<T>(
    roots: &[Root],
    outcomes: &[Result<T>],
    describe: impl Fn(&T) -> Value,
) -> Result<()> {
    let project = |(root, outcome): (&Root, &Result<T>)| {
        let mut project = match outcome {
            Ok(found) => describe(found),
            Err(error) => json!({"error": error.message, "hint": error.hint}),
        };
        if let Some(fields) = project.as_object_mut() {
            fields.shift_insert(0, "root".into(), json!(root.name));
        }
        project
    };
    let projects: Vec<_> = roots.iter().zip(outcomes).map(project).collect();
    shell::print_json(&json!({"format_version": 1, "projects": projects}))
}

/// Prints the error of each project that has one, and returns whether any has.
pub fn report_failures<T>(roots: &[Root], outcomes: &[Result<T>]) -> bool {
    for (root, outcome) in roots.iter().zip(outcomes) {
        match (outcome, root.title(roots)) {
            (Ok(_), _) => {}
            (Err(error), Some(title)) => shell::report(&error.clone().within(title)),
            (Err(error), None) => shell::report(error),
        }
    }
    outcomes.iter().any(Result::is_err)
}

pub fn exit_code(report: &Report, detailed: bool) -> ExitCode {
    ExitCode::from(match report.status() {
        Status::Failed => 1,
        Status::Conflict => 3,
        Status::Pending if detailed => 2,
        Status::Pending | Status::Applied | Status::UpToDate => 0,
    })
}
