//! The model loop: turns of tool calls, within limits, until the model names locations.

mod conversation;
#[cfg(test)]
mod fuzz;
mod mentions;
mod reply;
mod search;
mod toolbox;
mod verify;
mod visible;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use conversation::{Conversation, Stage};
use reply::{Reply, RequestedCall, Thought};
use toolbox::Toolbox;
use visible::VisibleProject;

use super::clock::{Clock, LIMIT_VARIABLE};
use super::provider::chat::{ChatResponse, Completion};
use super::provider::{self, Model, ModelConnection};
use super::trace::{Event, Trace};
use super::{Location, StepListener, off_thread};
use crate::code::Project;
use crate::config::explore::{ExploreSettings, Steering};
use crate::error::{Error, Result};

const MAX_TURNS: usize = 12;

/// Replies that are empty, broken or repeated before the model is made to answer in a fixed form.
const MAX_WASTED_REPLIES: usize = 2;

pub struct Task<'a> {
    pub settings: &'a ExploreSettings,
    pub question: &'a str,
    pub candidates: &'a [Location],
    pub trace: &'a Trace,
    pub clock: Clock,
    pub progress: StepListener<'a>,
}

impl Task<'_> {
    /// The locations that the model names and that exist.
    pub async fn run(&self, project: Project) -> Result<Vec<Location>> {
        let (deadline, indexing_took) = (self.clock.deadline(), self.clock.started.elapsed());
        let has_thought = AtomicBool::new(false);
        let work = async {
            (self.progress)("connecting to the model");
            let mut connection =
                ModelConnection::open(project.root(), self.settings, self.trace, deadline).await?;
            let view = Arc::new(off_thread(|| VisibleProject::of(project)).await??);
            let text = self.converse(&mut connection, &view, &has_thought).await?;
            let candidates = self.candidates.to_vec();
            off_thread(move || verify::locations(&view, &text, &candidates)).await
        };
        let outcome = tokio::time::timeout_at(deadline.into(), work).await;
        outcome.map_err(|_| self.timed_out(indexing_took, has_thought.into_inner()))?
    }

    /// The server is blamed only if nothing else is known to have used up the time.
    fn timed_out(&self, indexing_took: Duration, has_thought: bool) -> Error {
        let error = provider::timed_out(self.settings, self.clock.limit);
        if indexing_took > self.clock.limit / 2 {
            error.hint("indexing took most of that time, and is done now: ask again")
        } else if has_thought {
            error.hint(format!(
                "the model spends time on thinking: raise {LIMIT_VARIABLE}, or {AVOID_THINKING}"
            ))
        } else {
            error
        }
    }

    /// The model's last word, which is empty if it had none.
    async fn converse(
        &self,
        connection: &mut ModelConnection<'_>,
        view: &Arc<VisibleProject>,
        has_thought: &AtomicBool,
    ) -> Result<String> {
        let deadline = self.clock.deadline();
        let context = connection.context_for(conversation::tokens_in(self.question));
        let mut conversation = Conversation::new(self.question, self.candidates, context);
        if connection.model.may_think {
            conversation.make_room_for_thought();
        }
        let mut toolbox = Toolbox::new(self.settings);
        let mut stage = match self.settings.steering {
            _ if !connection.model.takes_tools || toolbox.offered().is_empty() => Stage::Choose,
            Steering::Balanced => Stage::Plan,
            Steering::Standard | Steering::Strict => Stage::Search,
        };
        // Time kept for the last turn, in which the server must read the whole prompt afresh.
        let mut reserve = deadline.saturating_duration_since(Instant::now()) / 3;
        let mut wasted_replies = 0;
        for turn in 1..=MAX_TURNS {
            let is_last_chance = turn == MAX_TURNS || Instant::now() + reserve > deadline;
            if stage != Stage::Choose && (is_last_chance || wasted_replies == MAX_WASTED_REPLIES) {
                stage = Stage::Conclude;
            }
            if stage == Stage::Choose && self.candidates.is_empty() {
                break;
            }
            (self.progress)(&format!("asking the model, turn {turn} of at most {MAX_TURNS}"));
            let started = Instant::now();
            let request = conversation.request(&mut stage, toolbox.offered())?;
            let response = connection.chat(&request, context).await?;
            reserve = reserve.max(started.elapsed() * 2);
            let completion = match response {
                ChatResponse::Completion(completion) => completion,
                ChatResponse::Garbled => Completion::default(),
                ChatResponse::Overflow { context } => {
                    conversation.overflowed(&request, context);
                    continue;
                }
                ChatResponse::NoTools => {
                    stage = Stage::Choose;
                    continue;
                }
            };
            let message = &completion.message;
            let reply = reply::read(message);
            let thought = reply::thought_in(&completion, connection.model.may_think);
            if thought != Thought::Absent {
                has_thought.store(true, Ordering::Relaxed);
                let has_more_room = conversation.make_room_for_thought() && turn < MAX_TURNS;
                if has_more_room && (completion.is_cut || thought == Thought::Alone) {
                    continue;
                }
                // A model that stopped of its own accord may still answer when it is reminded.
                let must_answer = matches!(stage, Stage::Choose | Stage::Conclude);
                if thought == Thought::Alone && (completion.is_cut || must_answer) {
                    return Err(spent_on_thought(&connection.model, request.reply_tokens));
                }
            }
            match (stage, reply) {
                // Not every server enforces the schema.
                (Stage::Conclude, Reply::Calls(_)) => conversation.add_reminder(),
                (Stage::Choose | Stage::Conclude, _) => return Ok(reply::text_of(message)),
                (Stage::Plan, _) => {
                    conversation.add_plan(reply::text_of(message));
                    stage = Stage::Search;
                }
                (Stage::Search, Reply::Text(text)) => return Ok(text),
                (Stage::Search, Reply::Unusable) => {
                    conversation.add_reminder();
                    wasted_replies += 1;
                }
                (Stage::Search, Reply::Calls(calls)) => {
                    wasted_replies += usize::from(calls.iter().all(|call| toolbox.has_run(call)));
                    let max_bytes = conversation.room_for_results() / calls.len();
                    let mut results = Vec::new();
                    for call in calls {
                        let result = self.call_tool(&mut toolbox, view, &call, max_bytes).await?;
                        results.push((call, result));
                    }
                    conversation.add_results(results);
                }
            }
        }
        Ok(String::new())
    }

    /// A tool's error is a result like any other: the model can do better next turn.
    async fn call_tool(
        &self,
        toolbox: &mut Toolbox,
        view: &Arc<VisibleProject>,
        call: &RequestedCall,
        max_bytes: usize,
    ) -> Result<String> {
        let started = Instant::now();
        let arguments = serde_json::Value::Object(call.arguments.clone());
        let outcome = match toolbox.take(call) {
            Ok(tool) => {
                (self.progress)(&format!("running {}", call.name));
                let (view, arguments) = (Arc::clone(view), arguments.clone());
                off_thread(move || tool.run(&view, arguments, max_bytes)).await?
            }
            Err(refusal) => Err(refusal),
        };
        let result = outcome.unwrap_or_else(|error| format!("error: {error}"));
        self.trace.record(|| Event::Tool {
            name: call.name.clone(),
            arguments,
            took_ms: started.elapsed().as_millis() as u64,
            result: result.clone(),
        });
        Ok(result)
    }
}

const AVOID_THINKING: &str = "pick a model that does not think, or whose thinking can be switched off, with `grove-explore config`";

fn spent_on_thought(model: &Model, reply_tokens: usize) -> Error {
    Error::new(format!(
        "the model {} spent its whole reply on thinking and gave no answer, with room for {reply_tokens} tokens",
        model.name
    ))
    .hint(AVOID_THINKING)
}
