//! What the model is told, and how that is made to fit its context. Old results, candidates
//! and even the tools may have to go. The question is sent whole or not at all.

use std::fmt::Write;

use serde_json::{Value, json};

use super::reply::RequestedCall;
use crate::error::{Error, Result};
use crate::explore::provider::chat::{ChatRequest, Message, ToolCall, ToolSpec};
use crate::explore::{Location, MAX_LOCATIONS};

const ROLE: &str = "You find the places in a code base that a question is about. You do not explain or fix anything.";
const SEARCH: &str = "Check the candidates with the tools, and search further if none fits. \
    Then reply with only the locations, best first, one on each line, at most 10. \
    Write each as the id of a candidate, as path#name, or as path:line.";
const PLAN: &str = "Before any tool call, state your plan in at most three short lines: what you will look for, and where.";
const GO_ON: &str = "Now carry out the plan.";
const REMINDER: &str =
    "That reply was empty or cut off. Make one short tool call, or give the locations.";
const CONCLUDE: &str = "Stop searching and answer in JSON. Under \"locations\", list the places you found, \
    best first. Write each as a whole id or as path:line, exactly as you saw it.";
const CHOOSE: &str = "Choose the candidates that answer the question. \
    Answer in JSON, with their whole ids under \"locations\", best first.";
const DROPPED: &str = "(removed to save space)";

/// The longest reply asked for: ten ids, or a few tool calls.
const REPLY_TOKENS: usize = 512;

/// The same for a model that thinks first, since servers count thoughts as part of the reply.
const THINKING_REPLY_TOKENS: usize = 4096;

const FEWEST_CANDIDATES: usize = 3;

/// An estimate on the safe side for code. The server has the last word.
const BYTES_PER_TOKEN: usize = 3;

pub fn tokens_in(text: &str) -> usize {
    text.len() / BYTES_PER_TOKEN
}

/// What the next request asks of the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// To say what it will do.
    Plan,
    /// To call tools, or answer.
    Search,
    /// To answer now, from what it has seen.
    Conclude,
    /// To pick among the candidates, having no tools.
    Choose,
}

pub struct Conversation<'a> {
    question: &'a str,
    candidates: &'a [Location],
    history: Vec<Message>,
    context: usize,
    reply_tokens: usize,
    expects_thought: bool,
    /// The size of a request that is expected to fit, in bytes.
    budget: usize,
    /// The size of the smallest request that the server found too long.
    refused: usize,
}

impl<'a> Conversation<'a> {
    pub fn new(question: &'a str, candidates: &'a [Location], context: usize) -> Self {
        let budget = context.saturating_sub(REPLY_TOKENS) * BYTES_PER_TOKEN;
        Self {
            question,
            candidates,
            history: Vec::new(),
            context,
            reply_tokens: REPLY_TOKENS,
            expects_thought: false,
            budget,
            refused: usize::MAX,
        }
    }

    /// Lengthens the replies from now on. Returns false if that has been done before.
    pub fn make_room_for_thought(&mut self) -> bool {
        if self.expects_thought {
            return false;
        }
        self.expects_thought = true;
        let unused = self.context.saturating_sub(tokens_in(self.question));
        self.reply_tokens = (unused / 2).clamp(REPLY_TOKENS, THINKING_REPLY_TOKENS);
        self.budget =
            self.budget.min(self.context.saturating_sub(self.reply_tokens) * BYTES_PER_TOKEN);
        true
    }

    /// The next request. If there is no room for the tools, `stage` changes to one without them.
    pub fn request(&mut self, stage: &mut Stage, tools: Vec<ToolSpec>) -> Result<ChatRequest> {
        loop {
            let request = self.compose(*stage, &tools);
            let size = size_of(&request);
            if size <= self.budget {
                return Ok(request);
            }
            if self.shed(stage) {
                continue;
            }
            // Prose takes fewer tokens than the estimate, so a near miss is worth a try.
            if size < self.refused && size <= self.context * (BYTES_PER_TOKEN + 1) {
                return Ok(request);
            }
            let context = self.context;
            return Err(Error::new(format!("the question is too long for the model's context of {context} tokens, and is never cut"))
                .hint("shorten the question, or serve a model with a larger context"));
        }
    }

    pub fn overflowed(&mut self, request: &ChatRequest, context: Option<usize>) {
        self.context = context.unwrap_or(self.context);
        self.refused = size_of(request);
        self.budget = self.refused * 2 / 3;
    }

    /// How many bytes the results of one turn may take.
    pub fn room_for_results(&self) -> usize {
        (self.budget / 5).clamp(1200, 8000)
    }

    pub fn add_plan(&mut self, text: String) {
        let plan = Message::Assistant { text, calls: Vec::new() };
        self.history.extend([plan, Message::User(GO_ON.into())]);
    }

    /// The broken reply itself is left out: sent back, it would get the request refused.
    pub fn add_reminder(&mut self) {
        let reply = Message::Assistant { text: "...".into(), calls: Vec::new() };
        self.history.extend([reply, Message::User(REMINDER.into())]);
    }

    pub fn add_results(&mut self, results: Vec<(RequestedCall, String)>) {
        let numbered = (self.history.len()..).zip(results).map(
            |(number, (RequestedCall { name, arguments }, text))| {
                // Mistral's templates accept only ids of nine letters and digits.
                (ToolCall { id: format!("call{number:05}"), name, arguments }, text)
            },
        );
        let results: Vec<_> = numbered.collect();
        let calls = results.iter().map(|(call, _)| call.clone()).collect();
        self.history.push(Message::Assistant { text: String::new(), calls });
        self.history
            .extend(results.into_iter().map(|(call, text)| Message::ToolResult { call, text }));
    }

    fn compose(&self, stage: Stage, tools: &[ToolSpec]) -> ChatRequest {
        let names: Vec<&str> = tools.iter().map(|tool| tool.name).collect();
        let system = match stage {
            Stage::Choose => format!("{ROLE} {CHOOSE}"),
            Stage::Plan => {
                format!("{ROLE} You will have these tools: {}. {PLAN}", names.join(", "))
            }
            Stage::Search | Stage::Conclude => format!("{ROLE} {SEARCH}"),
        };
        let mut request = ChatRequest {
            messages: vec![Message::System(system), Message::User(self.opening())],
            reply_tokens: self.reply_tokens,
            expects_thought: self.expects_thought,
            ..ChatRequest::default()
        };
        match stage {
            Stage::Plan => {}
            Stage::Search => {
                request.messages.extend_from_slice(&self.history);
                request.tools = tools.to_vec();
            }
            Stage::Conclude => {
                request.messages.extend_from_slice(&self.history);
                // Some templates refuse two user messages in a row.
                request
                    .messages
                    .pop_if(|last| matches!(last, Message::User(_)) && !self.history.is_empty());
                request.messages.push(Message::User(CONCLUDE.into()));
                request.schema = Some(list_of(json!({ "type": "string" })));
            }
            Stage::Choose => {
                let ids: Vec<&str> =
                    self.candidates.iter().map(|found| found.id.as_str()).collect();
                let item = if ids.is_empty() {
                    json!({ "type": "string" })
                } else {
                    json!({ "type": "string", "enum": ids })
                };
                request.schema = Some(list_of(item));
            }
        }
        request
    }

    /// The question comes last, where a small model heeds it most.
    fn opening(&self) -> String {
        let mut text = String::from("Candidates from a keyword search:\n");
        for candidate in self.candidates {
            let _ = writeln!(text, "{candidate}");
        }
        if self.candidates.is_empty() {
            text.push_str("(none)\n");
        }
        text + "\nQuestion:\n" + self.question
    }

    /// Gives up the least useful thing that is left, if there is one.
    fn shed(&mut self, stage: &mut Stage) -> bool {
        let mut results = self.history.iter_mut().filter_map(|message| match message {
            Message::ToolResult { text, .. } if text.len() > DROPPED.len() => Some(text),
            _ => None,
        });
        match (results.next(), results.next()) {
            (Some(oldest), Some(_)) => *oldest = DROPPED.into(),
            _ if self.candidates.len() > FEWEST_CANDIDATES => {
                self.candidates = &self.candidates[..self.candidates.len() - 1]
            }
            (Some(_), None) if *stage == Stage::Search => *stage = Stage::Conclude,
            _ if *stage != Stage::Choose => *stage = Stage::Choose,
            _ => return false,
        }
        true
    }
}

fn list_of(item: Value) -> Value {
    json!({
        "type": "object",
        "properties": { "locations": { "type": "array", "items": item, "maxItems": MAX_LOCATIONS } },
        "required": ["locations"],
        "additionalProperties": false,
    })
}

/// The bytes that the model will read, with an allowance for the marks around each message.
fn size_of(request: &ChatRequest) -> usize {
    let message = |message: &Message| match message {
        Message::System(text) | Message::User(text) | Message::ToolResult { text, .. } => {
            text.len()
        }
        Message::Assistant { text, calls } => {
            text.len()
                + calls
                    .iter()
                    .map(|call| call.name.len() + json!(call.arguments).to_string().len())
                    .sum::<usize>()
        }
    };
    request.messages.iter().map(|each| message(each) + 30).sum::<usize>()
        + json!(request.tools).to_string().len()
}
