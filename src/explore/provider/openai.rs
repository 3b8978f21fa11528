//! The OpenAI-compatible API, with what llama.cpp adds to it.

use serde_json::{Value, json};

use super::chat::{ChatRequest, Completion, Message, ToolCall};
use super::http::Http;
use super::model::{Api, Model, ThinkingSwitches, is_gpt_oss, missing_model};
use super::ollama;
use crate::error::Result;

pub async fn models(http: &Http<'_>) -> Result<Vec<String>> {
    Ok(ids(&listing(http).await?))
}

pub async fn describe(http: &Http<'_>, name: &str) -> Result<Model> {
    let listing = listing(http).await?;
    let properties = http.probe(&http.endpoint.native_route("props")).await?;
    let is_llama_cpp =
        properties.status.is_success() || listing.iter().any(|model| model["meta"].is_object());
    if !is_llama_cpp && ollama::is_behind(http).await? {
        return ollama::describe(http, name).await;
    }
    // llama.cpp would answer to any name, with whichever model it has loaded.
    let Some(listed) = listing.iter().find(|model| answers_to(model, name)) else {
        return Err(missing_model(http, name, &ids(&listing)));
    };
    let context = [
        &listed["meta"]["n_ctx"],
        &properties.body["default_generation_settings"]["n_ctx"],
        &listed["max_model_len"], // vLLM
    ];
    let context = context.into_iter().filter_map(Value::as_u64).find(|&tokens| tokens > 0);
    let is_vllm = listed["max_model_len"].is_u64() || listed["owned_by"] == "vllm";
    let switches =
        if is_llama_cpp || is_vllm { ThinkingSwitches::Taken } else { ThinkingSwitches::Unknown };
    Ok(Model {
        api: Api::OpenAi { switches },
        name: listed["id"].as_str().unwrap_or(name).to_owned(),
        max_context: context.map(|tokens| tokens as usize),
        // Where the template has no place for tools, llama.cpp drops them without a word.
        takes_tools: properties.body["chat_template_caps"]["supports_tools"] != false,
        may_think: is_gpt_oss(name),
        is_relayed: false,
    })
}

async fn listing(http: &Http<'_>) -> Result<Vec<Value>> {
    let reply = http.send(&http.endpoint.route("models"), None).await?;
    reply.body["data"].as_array().cloned().ok_or_else(|| http.unexpected(&reply))
}

fn ids(listing: &[Value]) -> Vec<String> {
    listing.iter().filter_map(|model| Some(model["id"].as_str()?.to_owned())).collect()
}

/// Without `--alias`, llama.cpp names a model after its file, which people write short.
fn answers_to(listed: &Value, name: &str) -> bool {
    let aliases = listed["aliases"].as_array().into_iter().flatten();
    aliases.chain([&listed["id"]]).filter_map(Value::as_str).any(|id| {
        let file = id.rsplit(['/', '\\']).next().unwrap_or(id);
        [id, file, file.trim_end_matches(".gguf")].iter().any(|id| id.eq_ignore_ascii_case(name))
    })
}

pub fn completion(body: &Value) -> Completion {
    let thought_tokens = &body["usage"]["completion_tokens_details"]["reasoning_tokens"];
    Completion {
        message: body["choices"][0]["message"].clone(),
        is_cut: body["choices"][0]["finish_reason"] == "length",
        thought_tokens: thought_tokens.as_u64().unwrap_or(0),
    }
}

pub fn chat_body(request: &ChatRequest, model: &str, switches: ThinkingSwitches) -> Value {
    let mut body = request.body(model, spell);
    // Not every server honours its successor, `max_completion_tokens`.
    body["max_tokens"] = request.reply_tokens.into();
    body["temperature"] = 0.into();
    if switches.are_sent_with(request) {
        // Qwen3's template reads the first and gpt-oss's the second. Others ignore both.
        body["chat_template_kwargs"] =
            json!({ "enable_thinking": false, "reasoning_effort": "low" });
        // vLLM runs gpt-oss without a template. To other models, this could switch thinking on.
        if request.expects_thought {
            body["reasoning_effort"] = "low".into();
        }
    }
    if let Some(schema) = &request.schema {
        body["response_format"] = json!({
            "type": "json_schema",
            "json_schema": { "name": "locations", "schema": schema },
        });
    }
    body
}

fn spell(message: &Message) -> Value {
    let spell_call = |call: &ToolCall| {
        let arguments = json!(call.arguments).to_string();
        json!({ "id": call.id, "type": "function", "function": { "name": call.name, "arguments": arguments } })
    };
    match message {
        Message::System(text) => json!({ "role": "system", "content": text }),
        Message::User(text) => json!({ "role": "user", "content": text }),
        Message::Assistant { text, calls } if calls.is_empty() => {
            json!({ "role": "assistant", "content": text })
        }
        Message::Assistant { text, calls } => {
            let calls: Vec<Value> = calls.iter().map(spell_call).collect();
            json!({ "role": "assistant", "content": text, "tool_calls": calls })
        }
        Message::ToolResult { call, text } => {
            json!({ "role": "tool", "tool_call_id": call.id, "content": text })
        }
    }
}
