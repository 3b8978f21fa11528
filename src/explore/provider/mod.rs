//! The model server. A [`ModelConnection`] exists only for a destination that may be sent code.

mod api_key;
pub mod chat;
mod endpoint;
mod http;
mod model;
mod ollama;
mod openai;
mod retry;

use std::path::Path;
use std::time::{Duration, Instant};

pub use api_key::redacted;
use chat::{ChatRequest, ChatResponse};
pub use endpoint::Endpoint;
use http::Http;
pub use model::Model;
use model::{Api, ThinkingSwitches};
use reqwest::StatusCode;

use super::trace::Trace;
use super::trust::Destination;
use crate::config::explore::{ExploreSettings, Provider};
use crate::error::{Error, Result};
use crate::runtime::block_on;

/// How long a server gets to answer questions about itself.
const CHECK_TIMEOUT: Duration = Duration::from_secs(5);

/// The context that is planned for. Ollama reloads a model whenever this changes, so it grows
/// only for a question that needs it.
const USUAL_CONTEXT: usize = 16_384;

const OVERFLOW_PHRASES: [&str; 5] = [
    "exceed_context_size",
    "context length",
    "context_length",
    "context size",
    "maximum model length",
];

/// The words of Ollama, of llama.cpp, and of vLLM when it is started without a parser for calls.
const NO_TOOLS_PHRASES: [&str; 4] =
    ["does not support tools", "requires --jinja", "tool choice requires", "--tool-call-parser"];

pub struct ModelConnection<'a> {
    http: Http<'a>,
    pub model: Model,
}

impl<'a> ModelConnection<'a> {
    /// Finds the model and makes sure of approval. Sends nothing but the model's name.
    pub async fn open(
        root: &Path,
        settings: &ExploreSettings,
        trace: &'a Trace,
        deadline: Instant,
    ) -> Result<Self> {
        let http = approved_http(root, settings, trace, deadline)?;
        let model = describe(&http, settings).await?;
        if model.is_relayed {
            Destination::cloud(root, &http.endpoint, &settings.model).require_approval()?;
        }
        Ok(Self { http, model })
    }

    /// The context to work in, given the tokens that the question alone takes.
    pub fn context_for(&self, question_tokens: usize) -> usize {
        let wanted = (question_tokens + USUAL_CONTEXT / 2).next_multiple_of(USUAL_CONTEXT);
        self.model.max_context.map_or(wanted, |most| wanted.min(most))
    }

    pub async fn chat(&mut self, request: &ChatRequest, context: usize) -> Result<ChatResponse> {
        loop {
            let reply = self.post_chat(request, context).await?;
            if let Some(response) = self.understand(request, &reply) {
                return Ok(response);
            }
            // Strict servers refuse a field that they do not know, each in its own words.
            let is_malformed =
                matches!(reply.status, StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY)
                    || reply.says(&["enable_thinking", "reasoning_effort", "reasoning effort"]);
            match &mut self.model.api {
                Api::OpenAi { switches } if is_malformed && switches.are_sent_with(request) => {
                    *switches = ThinkingSwitches::Refused
                }
                _ => return Err(self.http.unexpected(&reply)),
            }
        }
    }

    async fn post_chat(&self, request: &ChatRequest, context: usize) -> Result<http::HttpReply> {
        let (endpoint, name) = (&self.http.endpoint, &self.model.name);
        let (route, body) = match &self.model.api {
            Api::Ollama { think } => (
                endpoint.native_route("api/chat"),
                ollama::chat_body(request, name, context, think),
            ),
            Api::OpenAi { switches } => {
                (endpoint.route("chat/completions"), openai::chat_body(request, name, *switches))
            }
        };
        self.http.send(&route, Some(&body)).await
    }

    /// What a reply means, unless it is a failure that the conversation cannot work around.
    fn understand(&self, request: &ChatRequest, reply: &http::HttpReply) -> Option<ChatResponse> {
        let completion = match self.model.api {
            Api::Ollama { .. } => ollama::completion(&reply.body),
            Api::OpenAi { .. } => openai::completion(&reply.body),
        };
        if reply.status.is_success() && completion.message.is_object() {
            Some(ChatResponse::Completion(completion))
        } else if reply.says(&OVERFLOW_PHRASES) {
            let context = reply.body["error"]["n_ctx"].as_u64();
            Some(ChatResponse::Overflow { context: context.map(|tokens| tokens as usize) })
        } else if reply.says(&NO_TOOLS_PHRASES) && !request.tools.is_empty() {
            Some(ChatResponse::NoTools)
        } else if reply.says(&["parsing tool call", "failed to parse"]) {
            Some(ChatResponse::Garbled)
        } else {
            None
        }
    }
}

/// Checks that the provider is approved, answers and has the model. Sends no code, and blocks
/// for five seconds at most.
pub fn check(root: &Path, settings: &ExploreSettings) -> Result<Model> {
    briefly(settings, async |deadline| {
        Ok(ModelConnection::open(root, settings, &Trace::off(), deadline).await?.model)
    })
}

/// The names of the models that the provider offers.
pub fn models(root: &Path, settings: &ExploreSettings) -> Result<Vec<String>> {
    briefly(settings, async |deadline| {
        let trace = Trace::off();
        let http = approved_http(root, settings, &trace, deadline)?;
        match settings.provider {
            Provider::Ollama => ollama::models(&http).await,
            Provider::LlamaCpp => openai::models(&http).await,
        }
    })
}

/// Where code would go with these settings, if that is off this machine.
pub fn destination(root: &Path, settings: &ExploreSettings) -> Result<Option<Destination>> {
    let endpoint = Endpoint::parse(&settings.base_url)?;
    let evident = evident_destination(root, &endpoint, settings);
    // A cloud model can be copied under any name. Only the server knows, once it may be asked.
    let is_relayed = briefly(settings, async |deadline| {
        Ok(describe(&approved_http(root, settings, &Trace::off(), deadline)?, settings)
            .await?
            .is_relayed)
    });
    Ok(match is_relayed {
        Ok(true) => Some(Destination::cloud(root, &endpoint, &settings.model)),
        Ok(false) | Err(_) => evident,
    })
}

/// The same, as far as the settings show it without asking anyone.
fn evident_destination(
    root: &Path,
    endpoint: &Endpoint,
    settings: &ExploreSettings,
) -> Option<Destination> {
    if ollama::is_cloud_name(&settings.model) {
        return Some(Destination::cloud(root, endpoint, &settings.model));
    }
    if endpoint.is_loopback() { None } else { Some(Destination::host(root, endpoint)) }
}

fn approved_http<'a>(
    root: &Path,
    settings: &ExploreSettings,
    trace: &'a Trace,
    deadline: Instant,
) -> Result<Http<'a>> {
    let endpoint = Endpoint::parse(&settings.base_url)?;
    if let Some(destination) = evident_destination(root, &endpoint, settings) {
        destination.require_approval()?;
    }
    Http::new(endpoint, trace, deadline)
}

async fn describe(http: &Http<'_>, settings: &ExploreSettings) -> Result<Model> {
    match settings.provider {
        Provider::Ollama => ollama::describe(http, &settings.model).await,
        Provider::LlamaCpp => openai::describe(http, &settings.model).await,
    }
}

fn briefly<T>(
    settings: &ExploreSettings,
    work: impl AsyncFnOnce(Instant) -> Result<T>,
) -> Result<T> {
    block_on(async {
        let deadline = Instant::now() + CHECK_TIMEOUT;
        let outcome = tokio::time::timeout_at(deadline.into(), work(deadline)).await;
        outcome.map_err(|_| timed_out(settings, CHECK_TIMEOUT))?
    })?
}

pub fn timed_out(settings: &ExploreSettings, limit: Duration) -> Error {
    let (url, seconds) = (&settings.base_url, limit.as_secs_f64());
    Error::new(format!("the model server at {url} timed out: no answer within {seconds} s")).hint(
        "it may be loading the model or be stuck: ask again, restart it, or pick a smaller model",
    )
}
