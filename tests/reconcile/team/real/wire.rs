//! One answer of a model, in the four formats that agents speak.

use serde_json::{Value, json};

use super::http::Reply;

pub const OUTPUT_TOKENS: u64 = 10;

pub struct Answer {
    /// Makes its ids unique.
    pub number: usize,
    pub text: &'static str,
    pub calls: Vec<ToolCall>,
    /// Of input, without the cache reads.
    pub tokens: u64,
    pub cached_tokens: u64,
}

pub struct ToolCall {
    pub namespace: Option<&'static str>,
    pub tool: &'static str,
    pub input: Value,
}

/// The request's `target` tells the format.
pub fn encode(target: &str, is_streamed: bool, answer: &Answer) -> Reply {
    let events = match target {
        _ if target.contains("/messages") => anthropic(answer),
        _ if target.contains("/responses") => responses(answer),
        _ if target.contains("/completions") => vec![chat(answer, is_streamed)],
        _ => vec![gemini(answer)],
    };
    if !is_streamed && !target.contains("streamGenerate") {
        return (200, "application/json", events[0].to_string());
    }
    let frame = |event: &Value| match event["type"].as_str() {
        Some(name) => format!("event: {name}\ndata: {event}\n\n"),
        None => format!("data: {event}\n\n"),
    };
    let end = if target.contains("/completions") { "data: [DONE]\n\n" } else { "" };
    (200, "text/event-stream", events.iter().map(frame).collect::<String>() + end)
}

impl Answer {
    fn calls_by_id(&self) -> impl Iterator<Item = (String, &ToolCall)> {
        self.calls
            .iter()
            .enumerate()
            .map(|(index, call)| (format!("c{}-{index}", self.number), call))
    }

    fn input_tokens(&self) -> u64 {
        self.tokens + self.cached_tokens
    }
}

fn anthropic(answer: &Answer) -> Vec<Value> {
    let usage = json!({"input_tokens": answer.tokens, "cache_read_input_tokens": answer.cached_tokens, "output_tokens": OUTPUT_TOKENS});
    let message = json!({"id": format!("m{}", answer.number), "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage});
    let mut blocks = vec![(
        json!({"type": "text", "text": ""}),
        json!({"type": "text_delta", "text": answer.text}),
    )];
    for (id, call) in answer.calls_by_id() {
        let delta = json!({"type": "input_json_delta", "partial_json": call.input.to_string()});
        blocks.push((json!({"type": "tool_use", "id": id, "name": call.tool, "input": {}}), delta));
    }
    let mut events = vec![json!({"type": "message_start", "message": message})];
    for (index, (block, delta)) in blocks.into_iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    let reason = if answer.calls.is_empty() { "end_turn" } else { "tool_use" };
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}));
    events.push(json!({"type": "message_stop"}));
    events
}

fn responses(answer: &Answer) -> Vec<Value> {
    let item = |(id, call): (String, &ToolCall)| match &call.input {
        Value::String(text) => {
            json!({"type": "custom_tool_call", "call_id": id, "name": call.tool, "input": text})
        }
        input => {
            json!({"type": "function_call", "call_id": id, "namespace": call.namespace, "name": call.tool, "arguments": input.to_string()})
        }
    };
    let mut items: Vec<_> = answer.calls_by_id().map(item).collect();
    if items.is_empty() {
        items.push(json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": answer.text}]}));
    }
    let usage = json!({
        "input_tokens": answer.input_tokens(),
        "input_tokens_details": {"cached_tokens": answer.cached_tokens},
        "output_tokens": OUTPUT_TOKENS,
        "total_tokens": answer.input_tokens() + OUTPUT_TOKENS,
    });
    let end = json!({"type": "response.completed", "response": {"id": format!("r{}", answer.number), "usage": usage}});
    items
        .into_iter()
        .map(|item| json!({"type": "response.output_item.done", "item": item}))
        .chain([end])
        .collect()
}

fn chat(answer: &Answer, is_streamed: bool) -> Value {
    let mut choice = json!({"index": 0, "finish_reason": if answer.calls.is_empty() { "stop" } else { "tool_calls" }});
    let calls = answer.calls_by_id().enumerate().map(|(index, (id, call))| {
        json!({"index": index, "id": id, "type": "function", "function": {"name": call.tool, "arguments": call.input.to_string()}})
    });
    choice[if is_streamed { "delta" } else { "message" }] = json!({"role": "assistant", "content": answer.text, "tool_calls": calls.collect::<Value>()});
    let usage = json!({
        "prompt_tokens": answer.input_tokens(),
        "prompt_tokens_details": {"cached_tokens": answer.cached_tokens},
        "completion_tokens": OUTPUT_TOKENS,
        "total_tokens": answer.input_tokens() + OUTPUT_TOKENS,
    });
    json!({"id": format!("m{}", answer.number), "model": "m", "choices": [choice], "usage": usage})
}

fn gemini(answer: &Answer) -> Value {
    let calls = answer
        .calls
        .iter()
        .map(|call| json!({"functionCall": {"name": call.tool, "args": call.input}}));
    let parts: Value = [json!({"text": answer.text})].into_iter().chain(calls).collect();
    let usage = json!({
        "promptTokenCount": answer.input_tokens(),
        "cachedContentTokenCount": answer.cached_tokens,
        "candidatesTokenCount": OUTPUT_TOKENS,
        "totalTokenCount": answer.input_tokens() + OUTPUT_TOKENS,
    });
    json!({"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}], "usageMetadata": usage})
}
