//! The locator: a question in, verified locations out.
//!
//! A call has three steps. [`retrieve`] ranks candidates from the index. [`model`] lets a model
//! on a [`provider`] search from there. Whatever the model names is then checked against the code.

mod answer;
mod clock;
mod model;
pub mod provider;
mod queue;
mod retrieve;
pub mod screen;
mod steps;
pub mod trace;
pub mod trust;

pub use answer::{Answer, AnswerSource, Location, MAX_LOCATIONS, Setback};
use clock::Clock;
pub use queue::CallQueue;
use steps::{StepListener, off_thread};
use trace::{Event, Trace};

use crate::code::Project;
use crate::config::Config;
use crate::config::explore::ExploreSettings;
use crate::error::{Error, Result};
use crate::project::Tree;

pub const MAX_QUESTION_BYTES: usize = 256 << 10;

/// Answers from the index alone. Reads no settings and opens no connection.
pub fn ask_index(project: &Project, question: &str) -> Result<Answer> {
    let (locations, gaps) = retrieve::candidates(project, checked(question)?)?;
    Ok(Answer::from_index(locations, gaps.sentences()))
}

/// A whole call. Trouble with the model or its settings is no error here, but a
/// [`Setback`] beside the index's candidates. Dropping the future cancels the call.
pub async fn ask(project: Project, question: &str, progress: StepListener<'_>) -> Result<Answer> {
    let question = checked(question)?;
    let (project, answer) = off_thread(index_search(project, question)).await??;
    Ok(refine(project, question, answer, Clock::for_command(), progress).await)
}

/// The first step of a call, as work for another thread, which hands the project back.
fn index_search(
    project: Project,
    question: &str,
) -> impl FnOnce() -> Result<(Project, Answer)> + Send + 'static {
    let question = question.to_owned();
    move || {
        let answer = ask_index(&project, &question)?;
        Ok((project, answer))
    }
}

/// The rest of a call, once the index has given `answer`.
async fn refine(
    project: Project,
    question: &str,
    mut answer: Answer,
    clock: Result<Clock>,
    progress: StepListener<'_>,
) -> Answer {
    let settings =
        Tree::open(project.root()).and_then(|tree| Config::load(&tree)).and_then(|config| {
            answer.warnings = config.warnings;
            ExploreSettings::from_section(&config.values["explore"])
        });
    match (settings, clock) {
        (Ok(settings), Ok(clock)) => {
            consult(project, &settings, question, &mut answer, clock, progress).await
        }
        (Err(error), _) | (_, Err(error)) => answer.setback = Some(Setback::Failed(error)),
    }
    answer
}

/// Replaces the index's answer with the model's, or says why not.
async fn consult(
    project: Project,
    settings: &ExploreSettings,
    question: &str,
    answer: &mut Answer,
    clock: Clock,
    progress: StepListener<'_>,
) {
    let trace = if settings.tap {
        Trace::start(project.root(), settings.trace_retain)
    } else {
        Ok(Trace::off())
    };
    let trace = trace.unwrap_or_else(|error| {
        answer.warnings.push(error.message);
        Trace::off()
    });
    let ids =
        |answer: &Answer| answer.locations.iter().map(|location| location.id.clone()).collect();
    trace.record(|| Event::Start {
        question: question.to_owned(),
        model: settings.model.clone(),
        candidates: ids(answer),
    });
    let task = model::Task {
        settings,
        question,
        candidates: &answer.locations,
        trace: &trace,
        clock,
        progress,
    };
    match task.run(project).await {
        Ok(locations) if locations.is_empty() => answer.setback = Some(Setback::NothingValid),
        Ok(locations) => (answer.origin, answer.locations) = (AnswerSource::Model, locations),
        Err(error) => answer.setback = Some(Setback::Failed(error)),
    }
    let error = answer.failure().map(|error| error.message.clone());
    trace.record(|| Event::End { source: answer.origin, locations: ids(answer), error });
}

fn checked(question: &str) -> Result<&str> {
    if question.len() > MAX_QUESTION_BYTES {
        return Err(Error::new("the question is over the limit of 256 KiB")
            .hint("keep the description, the names and the stack trace, and leave out the rest"));
    }
    match question.trim_start_matches('\u{feff}').trim() {
        "" => Err(Error::new("the question is empty")
            .hint("ask, for example, \"where are passwords hashed?\"")),
        question => Ok(question),
    }
}
