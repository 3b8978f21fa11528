//! `grove-explore serve`: the one tool, `explore`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rmcp::RoleServer;
use rmcp::model::{ProgressNotificationParam, Tool, object};
use rmcp::service::RequestContext;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::service::{Service, read_only_tool, unless_cancelled};
use crate::code::Project;
use crate::error::{Error, Result};
use crate::explore::{Answer, CallQueue, MAX_LOCATIONS};
use crate::text::{one_line, printable};

const DESCRIPTION: &str = "Find where something is in this project. Returns up to 10 locations, \
    best first, each verified against the files: an id (language:path#name@line) or path:line, \
    then the signature.";

pub struct Locator {
    folder: PathBuf,
    queue: CallQueue,
}

impl Locator {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, queue: CallQueue::default() }
    }
}

impl Service for Locator {
    const NAME: &str = "grove-explore";
    const INSTRUCTIONS: &str = "When you do not know where something lives in this project, ask \
        `explore` before you search by hand. It searches outside your context and returns only locations.";
    /// A model must not go on working for a client that has left.
    const TIME_TO_FINISH: Duration = Duration::from_millis(500);

    fn tools(&self) -> Vec<Tool> {
        let question =
            "One question in plain words, with any names, error text or stack trace that you have";
        let schema = json!({
            "type": "object",
            "properties": { "question": { "type": "string", "description": question } },
            "required": ["question"],
        });
        vec![read_only_tool("explore", DESCRIPTION, object(schema))]
    }

    async fn call(
        &self,
        _: &str,
        arguments: Value,
        context: RequestContext<RoleServer>,
    ) -> Result<String> {
        let question = arguments["question"].as_str().ok_or_else(|| {
            Error::new("`question` is missing or not text")
                .hint(r#"pass, for example, {"question": "where are passwords hashed?"}"#)
        })?;
        let (steps, pending) = mpsc::unbounded_channel();
        let project = Project::at(&self.folder)?.with_progress(scan_steps(steps.downgrade()));
        let reports = report(pending, &context);
        let work = |project| async move {
            let ask = async move {
                let progress = move |doing: &str| drop(steps.send(doing.to_owned()));
                self.queue.ask(project, question, &progress).await
            };
            let (answer, ()) = tokio::join!(ask, reports);
            reply(&answer?)
        };
        unless_cancelled(project, &context, work).await
    }
}

/// A step for each second of a scan, which keeps a client waiting through a large first one.
fn scan_steps(steps: mpsc::WeakUnboundedSender<String>) -> impl Fn(u64, u64) + Send + Sync {
    let (started, reported) = (Instant::now(), AtomicU64::new(0));
    move |done, total| {
        let second = started.elapsed().as_secs();
        if reported.fetch_max(second, Ordering::Relaxed) < second
            && let Some(steps) = steps.upgrade()
        {
            let _ = steps.send(format!("indexing, {}% done", done * 100 / total.max(1)));
        }
    }
}

/// Passes each step on to a client that asked for progress.
async fn report(mut steps: mpsc::UnboundedReceiver<String>, context: &RequestContext<RoleServer>) {
    let Some(token) = context.meta.get_progress_token() else { return };
    let mut done = 0.0;
    while let Some(doing) = steps.recv().await {
        done += 1.0;
        let progress = ProgressNotificationParam::new(token.clone(), done).with_message(doing);
        // A client that has gone does not need it.
        let _ = context.peer.notify_progress(progress).await;
    }
}

fn reply(answer: &Answer) -> Result<String> {
    answer.warnings.iter().for_each(|warning| eprintln!("warning: {}", printable(warning)));
    if let Some(cause) = answer.failure().map(Error::to_string) {
        return Err(Error::new(format!("{cause}\n{}", answer.text(cause.lines().count()))));
    }
    let mut text = answer.text(0);
    // An agent never sees standard error, and would take an empty answer to mean that nothing is there.
    if answer.locations.is_empty() {
        for sentence in answer.skipped.iter().take(MAX_LOCATIONS - 1) {
            text += &one_line(sentence);
            text.push('\n');
        }
    }
    Ok(text)
}
