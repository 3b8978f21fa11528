//! Ollama's own API. Its OpenAI-compatible one cannot set the context's size, and drops the
//! messages that do not fit without saying so.

use reqwest::StatusCode;
use serde_json::{Value, json};

use super::chat::{ChatRequest, Completion, Message, ToolCall};
use super::http::Http;
use super::model::{Api, Model, is_gpt_oss, missing_model};
use crate::error::Result;

/// Whether the name alone makes Ollama relay requests to its cloud: `a:cloud`, `a:20b-cloud`.
pub fn is_cloud_name(model: &str) -> bool {
    let model = model.trim().to_lowercase();
    model.rsplit_once(':').is_some_and(|(_, tag)| tag.trim() == "cloud" || tag.ends_with("-cloud"))
}

pub async fn models(http: &Http<'_>) -> Result<Vec<String>> {
    let reply = http.send(&http.endpoint.native_route("api/tags"), None).await?;
    if reply.status == StatusCode::NOT_FOUND {
        let hint = "if it is not Ollama, run `grove config set explore.provider llamacpp`";
        return Err(http.unexpected(&reply).hint(hint));
    }
    let listed = reply.body["models"].as_array().ok_or_else(|| http.unexpected(&reply))?;
    Ok(listed.iter().filter_map(|model| Some(model["name"].as_str()?.to_owned())).collect())
}

/// Whether an Ollama server is behind an address that was given as merely OpenAI-compatible.
pub async fn is_behind(http: &Http<'_>) -> Result<bool> {
    let reply = http.probe(&http.endpoint.native_route("api/version")).await?;
    Ok(reply.status.is_success() && reply.body["version"].is_string())
}

pub async fn describe(http: &Http<'_>, name: &str) -> Result<Model> {
    let route = http.endpoint.native_route("api/show");
    let reply = http.send(&route, Some(&json!({ "model": name }))).await?;
    if reply.status == StatusCode::NOT_FOUND {
        let error = missing_model(http, name, &models(http).await?);
        return Err(error.hint(format!(
            "run `ollama pull {name}`, or pick a model with `grove-explore config`"
        )));
    }
    if !reply.status.is_success() || !reply.body.is_object() {
        return Err(http.unexpected(&reply));
    }
    let mut details = reply.body["model_info"].as_object().into_iter().flatten();
    let context = details.find(|(key, _)| key.ends_with(".context_length"));
    let capabilities = reply.body["capabilities"].as_array();
    Ok(Model {
        api: Api::Ollama { think: least_thinking(&reply.body, name) },
        name: name.to_owned(),
        max_context: context.and_then(|(_, tokens)| tokens.as_u64()).map(|tokens| tokens as usize),
        takes_tools: capabilities.is_none_or(|all| all.contains(&json!("tools"))),
        may_think: capabilities.is_some_and(|all| all.contains(&json!("thinking"))),
        is_relayed: reply.body["remote_host"].as_str().is_some_and(|host| !host.is_empty()),
    })
}

/// The value of `think` that asks for the least thought, given the reply of `/api/show`.
fn least_thinking(shown: &Value, name: &str) -> Value {
    if let Some(accepted) = shown["thinking"]["values"].as_array() {
        let wanted = [json!(false), json!("none"), json!("minimal"), json!("low")];
        let least = wanted.iter().find(|value| accepted.contains(value)).or(accepted.first());
        return least.cloned().unwrap_or(json!(false));
    }
    // Older versions do not list the values. There gpt-oss ignores `false`, and other models
    // refuse a level.
    let family = shown["details"]["family"].as_str().unwrap_or_default();
    if is_gpt_oss(family) || is_gpt_oss(name) { json!("low") } else { json!(false) }
}

pub fn completion(body: &Value) -> Completion {
    Completion {
        message: body["message"].clone(),
        is_cut: body["done_reason"] == "length",
        thought_tokens: 0,
    }
}

pub fn chat_body(request: &ChatRequest, model: &str, context: usize, think: &Value) -> Value {
    let mut body = request.body(model, spell);
    body["options"] =
        json!({ "num_ctx": context, "num_predict": request.reply_tokens, "temperature": 0 });
    // Together these turn a silent loss of messages into a 400.
    body["truncate"] = false.into();
    body["shift"] = false.into();
    body["think"] = think.clone();
    if let Some(schema) = &request.schema {
        body["format"] = schema.clone();
    }
    body
}

fn spell(message: &Message) -> Value {
    let spell_call =
        |call: &ToolCall| json!({ "function": { "name": call.name, "arguments": call.arguments } });
    match message {
        Message::System(text) => json!({ "role": "system", "content": text }),
        Message::User(text) => json!({ "role": "user", "content": text }),
        Message::Assistant { text, calls } => {
            let calls: Vec<Value> = calls.iter().map(spell_call).collect();
            json!({ "role": "assistant", "content": text, "tool_calls": calls })
        }
        Message::ToolResult { call, text } => {
            json!({ "role": "tool", "tool_name": call.name, "content": text })
        }
    }
}
