//! A conversation with a model, apart from how any server spells it.

use serde::Serialize;
use serde_json::{Value, json};

#[derive(Debug, Clone, PartialEq)]
pub enum Message {
    System(String),
    User(String),
    Assistant { text: String, calls: Vec<ToolCall> },
    ToolResult { call: ToolCall, text: String },
}

/// A well-formed call. Both servers refuse a history that holds any other kind.
#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    pub arguments: serde_json::Map<String, Value>,
}

/// A tool as the model is told of it.
#[derive(Debug, Clone, Serialize)]
pub struct ToolSpec {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: Value,
}

#[derive(Debug, Default)]
pub struct ChatRequest {
    pub messages: Vec<Message>,
    pub tools: Vec<ToolSpec>,
    /// A JSON Schema that the reply must follow.
    pub schema: Option<Value>,
    /// The longest reply that is allowed, thoughts included.
    pub reply_tokens: usize,
    /// The model is known to think before it answers.
    pub expects_thought: bool,
}

impl ChatRequest {
    /// The part of a request body that both servers spell alike.
    pub(super) fn body(&self, model: &str, spell: impl Fn(&Message) -> Value) -> Value {
        let messages: Vec<Value> = self.messages.iter().map(spell).collect();
        let mut body = json!({ "model": model, "messages": messages, "stream": false });
        if !self.tools.is_empty() {
            let spell = |tool| json!({ "type": "function", "function": tool });
            body["tools"] = self.tools.iter().map(spell).collect();
        }
        body
    }
}

/// What a server returned for one request, not yet understood.
#[derive(Debug)]
pub enum ChatResponse {
    Completion(Completion),
    /// The request is longer than the model's context, whose size the server may tell.
    Overflow {
        context: Option<usize>,
    },
    /// The model takes no tools.
    NoTools,
    /// The server could not parse the tool call that the model wrote.
    Garbled,
}

/// What the model wrote.
#[derive(Debug, Default)]
pub struct Completion {
    /// The `message` object, which has `content` and perhaps `tool_calls` and thoughts.
    pub message: Value,
    /// The model had not finished when it reached the limit of tokens.
    pub is_cut: bool,
    /// Some servers keep the thoughts to themselves, and only count them.
    pub thought_tokens: u64,
}

/// The tokens that one request cost, as the server counts them.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, serde::Deserialize)]
pub struct Usage {
    pub prompt: u64,
    pub reply: u64,
}

impl Usage {
    /// Reads the counts from a response of either server.
    pub fn of(response: &Value) -> Self {
        let count = |openai: &str, ollama: &str| {
            response["usage"][openai].as_u64().or(response[ollama].as_u64()).unwrap_or(0)
        };
        Self {
            prompt: count("prompt_tokens", "prompt_eval_count"),
            reply: count("completion_tokens", "eval_count"),
        }
    }
}
