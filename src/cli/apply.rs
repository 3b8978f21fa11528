//! `grove apply`, `init` and `destroy`: three ways to make a request, and one way to carry it out.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::projects::{self, Choice, Format, Root};
use super::{prompts, shell};
use crate::error::{Error, Result};
use crate::reconcile::report::{ProjectOutcome, ProjectReport, Report, Status};
use crate::reconcile::{self, OwnServer, Request, render, saved};
use crate::text::count;

#[derive(Args)]
pub struct Consent {
    /// Do not ask
    #[arg(short, long)]
    pub yes: bool,
    /// Resolve conflicts in grove's favour, after a backup under .grove/backups/
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
#[command(after_help = "Examples:
  grove apply                    after `grove plan`, or after editing .grove/config.json
  grove apply --as skill --yes   switch mode without a question
  grove apply change.plan        a plan saved with `grove plan --out change.plan`")]
pub struct Apply {
    /// Project folders, or one saved plan [default: the project around the working folder]
    #[arg(value_name = "DIR|PLANFILE")]
    targets: Vec<PathBuf>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    consent: Consent,
}

#[derive(Args)]
#[command(after_help = "Examples:
  grove init                                         asks for the mode and the agents
  grove init --as both --agents claude-code,codex
  grove init --as mcp --yes ~/src/*/                 many repositories at once")]
pub struct Init {
    /// Project folders [default: the project around the working folder]
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    consent: Consent,
    /// Show the plan and stop
    #[arg(long)]
    dry_run: bool,
}

#[derive(Args)]
#[command(after_help = "Examples:
  grove plan --destroy    see what would go
  grove destroy --yes")]
pub struct Destroy {
    /// Project folders [default: the project around the working folder]
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    consent: Consent,
}

pub struct Job {
    pub root: Root,
    pub request: Result<Request>,
}

impl Apply {
    pub fn run(self, json: bool) -> Result<ExitCode> {
        let Self { targets, choice, consent } = self;
        if let [file] = &targets[..]
            && file.is_file()
        {
            if choice.is_made() {
                return Err(Error::new("a saved plan has its own mode and agents")
                    .hint("drop --as and --agents"));
            }
            let request = saved::load(file)?;
            return carry_out(jobs(Vec::new(), |_| Ok(request.clone()))?, &consent, json);
        }
        let jobs = jobs(targets, |root| match choice.is_made() {
            true => Ok(choice.request()),
            false => Ok(saved::recall(&root.path)?.unwrap_or_default()),
        })?;
        match jobs
            .iter()
            .filter(|job| job.request.as_ref().is_ok_and(|request| request.seen.is_some()))
            .count()
        {
            0 => {}
            _ if jobs.len() == 1 => {
                shell::note("applying the remembered plan, which `grove plan` last showed")
            }
            some => {
                shell::note(&format!("applying the remembered plan in {}", count(some, "project")))
            }
        }
        carry_out(jobs, &consent, json)
    }
}

impl Init {
    pub fn run(self, json: bool) -> Result<ExitCode> {
        let Self { folders, choice, consent, dry_run } = self;
        let request = Request { may_start: true, force: consent.force, ..choice.request() };
        let mut jobs = jobs(folders, |_| Ok(request.clone()))?;
        if dry_run {
            return self::dry_run(jobs, Format::Text.or_json(json));
        }
        if let [Job { root, request: Ok(request) }] = &mut jobs[..]
            && consent.asks()
            && let Some(agents) = reconcile::agents_of_new_project(&root.path)
        {
            prompts::choose_setup(request, &agents)?;
        }
        carry_out(jobs, &consent, json)
    }
}

impl Destroy {
    pub fn run(self, json: bool) -> Result<ExitCode> {
        let request = Request { destroy: true, ..Request::default() };
        carry_out(jobs(self.folders, |_| Ok(request.clone()))?, &self.consent, json)
    }
}

impl Consent {
    pub fn asks(&self) -> bool {
        !self.yes && prompts::is_terminal()
    }
}

fn jobs(folders: Vec<PathBuf>, request: impl Fn(&Root) -> Result<Request>) -> Result<Vec<Job>> {
    Ok(Root::all(folders)?.into_iter().map(|root| Job { request: request(&root), root }).collect())
}

pub fn dry_run(mut jobs: Vec<Job>, format: Format) -> Result<ExitCode> {
    let report = preview(&mut jobs);
    projects::print(&report, format, false)?;
    Ok(projects::exit_code(&report, false))
}

pub fn carry_out(mut jobs: Vec<Job>, consent: &Consent, json: bool) -> Result<ExitCode> {
    let format = Format::Text.or_json(json);
    let mut destroys = false;
    for request in jobs.iter_mut().filter_map(|job| job.request.as_mut().ok()) {
        request.force |= consent.force;
        destroys |= request.destroy;
    }
    let mut shown = false;
    if consent.asks() {
        shown = review(&mut jobs)?;
    } else if destroys && !consent.yes {
        let report = preview(&mut jobs);
        if report.projects.iter().any(|project| project.status() == Status::Pending) {
            projects::print(&report, format, false)?;
            return Err(Error::new("nothing was destroyed: there is no terminal to ask on")
                .hint("run again with --yes"));
        }
    }
    let report = Report::new(projects::each(&jobs, "Applying", |Job { root, request }| {
        root.project(
            request
                .clone()
                .and_then(|request| reconcile::converge(&root.path, &request))
                .map(|plan| plan.summary),
        )
    }));
    // Exit code 1 says that nothing was written, so it cannot also stand for lost output.
    if let Err(error) = projects::print(&report, format, shown) {
        shell::warn(&format!("cannot print the result: {error}"));
    }
    if let [ProjectReport { outcome: ProjectOutcome::Planned(summary), .. }] = &report.projects[..]
        && !json
        && summary.status() == Status::Applied
        && summary
            .to
            .and_then(OwnServer::of)
            .is_some_and(|new| summary.from.and_then(OwnServer::of) != Some(new))
    {
        shell::note(
            "restart your agent and approve the grove server; `grove doctor` checks the set-up",
        );
    }
    Ok(projects::exit_code(&report, false))
}

/// Plans each job and binds it to that plan, so that nothing else can be applied in its place.
fn preview(jobs: &mut [Job]) -> Report {
    let plans = projects::each(jobs, "Planning", |Job { root, request }| {
        let plan = reconcile::preview(&root.path, request.as_ref().map_err(Error::clone)?)?;
        Ok((plan.summary, plan.digest))
    });
    let bind = |(job, plan): (&mut Job, Result<_>)| {
        let summary = plan.map(|(summary, digest)| {
            job.request.iter_mut().for_each(|request| request.seen = Some(String::clone(&digest)));
            summary
        });
        if let Err(error) = &summary {
            job.request = Err(error.clone());
        }
        job.root.project(summary)
    };
    Report::new(jobs.iter_mut().zip(plans).map(bind).collect())
}

/// Shows the plan, settles its conflicts and asks. Returns whether there was anything to show.
/// No lock is held meanwhile: a prompt left open must not block other runs.
fn review(jobs: &mut [Job]) -> Result<bool> {
    let (is_many, mut skipped) = (jobs.len() > 1, vec![false; jobs.len()]);
    loop {
        let report = preview(jobs);
        let any = |status| report.projects.iter().any(|project| project.status() == status);
        if !any(Status::Pending) && !any(Status::Conflict) {
            return Ok(false);
        }
        prompts::show(&render::text(&report))?;
        projects::print_problems(&report, true);
        prompts::show(&render::closing_line(&report))?;
        let mut has_answers = false;
        for ((job, project), is_skipped) in jobs.iter_mut().zip(&report.projects).zip(&mut skipped)
        {
            if let (Ok(request), Some(summary)) = (&mut job.request, project.summary())
                && project.status() == Status::Conflict
                && !*is_skipped
            {
                match prompts::settle_conflicts(request, summary, &job.root.name, is_many)? {
                    Some(settled) => (*request, has_answers) = (settled, true),
                    None => *is_skipped = true,
                }
            }
        }
        if has_answers {
            continue;
        }
        if any(Status::Pending) {
            prompts::confirm(&render::question(&report))?;
        }
        return Ok(true);
    }
}
