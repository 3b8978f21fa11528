//! Understanding a model's message: tool calls, in the forms that models write them, or text.

use serde_json::{Map, Value};

use crate::explore::provider::chat::Completion;
use crate::host::items;

#[derive(Debug, PartialEq)]
pub enum Reply {
    Calls(Vec<RequestedCall>),
    Text(String),
    /// Nothing, or only a broken call: what is left when the token cap falls inside a call.
    Unusable,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Thought {
    Absent,
    BeforeReply,
    /// The model thought, and said nothing.
    Alone,
}

#[derive(Debug, Clone, PartialEq)]
pub struct RequestedCall {
    pub name: String,
    pub arguments: Map<String, Value>,
}

/// More calls than this in one message are a model repeating itself.
const MAX_CALLS: usize = 4;

/// How many opening brackets are tried as the start of JSON, which keeps the search linear.
const MAX_JSON_STARTS: usize = 64;

pub fn read(message: &Value) -> Reply {
    let declared = message["tool_calls"].as_array().map_or(&[][..], Vec::as_slice);
    let text = text_of(message);
    let mut calls: Vec<RequestedCall> = declared.iter().filter_map(call).collect();
    if declared.is_empty() {
        // qwen2.5-coder writes its calls as JSON in the text, bare, fenced or tagged.
        calls = json_values(&text).iter().flat_map(items).filter_map(call).collect();
    }
    calls.truncate(MAX_CALLS);
    let is_broken_call =
        !declared.is_empty() || text.contains("\"arguments\"") || text.contains("<tool_call>");
    if !calls.is_empty() {
        Reply::Calls(calls)
    } else if is_broken_call || text.is_empty() {
        Reply::Unusable
    } else {
        Reply::Text(text)
    }
}

/// The message's text, without the thoughts that reasoning models put before it.
pub fn text_of(message: &Value) -> String {
    split_thoughts(&content_of(message)).1.to_owned()
}

/// How much of a completion is thought, wherever the server has put that. `may_think` is whether
/// the model is known to be of that kind.
pub fn thought_in(completion: &Completion, may_think: bool) -> Thought {
    let message = &completion.message;
    let content = content_of(message);
    let (thoughts, said) = split_thoughts(&content);
    // These are the names that Ollama, llama.cpp and vLLM use.
    let has_field = ["thinking", "reasoning_content", "reasoning"]
        .iter()
        .any(|field| message[field].as_str().is_some_and(|text| !text.trim().is_empty()));
    let is_marked = has_field || completion.thought_tokens > 0 || !thoughts.is_empty();
    let has_calls = message["tool_calls"][0].is_object();
    if is_marked {
        return if said.is_empty() && !has_calls { Thought::Alone } else { Thought::BeforeReply };
    }
    // Asked not to think, some models do so all the same: out of sight, or with no tags around it.
    if completion.is_cut && !has_calls && (said.is_empty() || may_think) {
        return Thought::Alone;
    }
    Thought::Absent
}

fn content_of(message: &Value) -> String {
    match &message["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    }
}

/// The thoughts, and what is said after them. The opening tag is missing where the chat template
/// wrote it, and the closing one where the reply was cut off.
fn split_thoughts(content: &str) -> (&str, &str) {
    let content = content.trim();
    if let Some(opened) = content.strip_prefix("<think>") {
        let (thoughts, said) = opened.split_once("</think>").unwrap_or((opened, ""));
        return (thoughts.trim(), said.trim());
    }
    let Some((before, after)) = content.split_once("</think>") else { return ("", content) };
    // A call may search for the tag itself. A JSON string has both of its quotes on one line.
    let is_quoted = before.rsplit('\n').next().is_some_and(|line| line.contains('"'))
        && after.lines().next().is_some_and(|line| line.contains('"'));
    if is_quoted { ("", content) } else { (before.trim(), after.trim()) }
}

/// The JSON objects and arrays that stand anywhere in `text`.
pub fn json_values(mut text: &str) -> Vec<Value> {
    let mut values = Vec::new();
    for _ in 0..MAX_JSON_STARTS {
        let Some(start) = text.find(['{', '[']) else { break };
        let mut stream = serde_json::Deserializer::from_str(&text[start..]).into_iter();
        let length = match stream.next() {
            Some(Ok(value)) => {
                values.push(value);
                stream.byte_offset()
            }
            _ => 1,
        };
        text = &text[start + length..];
    }
    values
}

fn call(value: &Value) -> Option<RequestedCall> {
    let function = value.get("function").filter(|inner| inner.is_object()).unwrap_or(value);
    let name = function["name"].as_str()?.to_owned();
    let arguments = match function.get("arguments").or_else(|| function.get("parameters"))? {
        Value::String(text) if text.trim().is_empty() => Map::new(),
        Value::String(text) => serde_json::from_str(text).ok()?,
        Value::Null => Map::new(),
        arguments => arguments.as_object()?.clone(),
    };
    Some(RequestedCall { name, arguments })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    const CALL: &str = r#"{"name": "grep", "arguments": {"pattern": "a{2}"}}"#;

    #[rstest]
    #[case(json!({"tool_calls": [{"function": {"name": "grep", "arguments": {"pattern": "a{2}"}}}]}))]
    #[case(json!({"content": null, "tool_calls": [{"function": {"name": "grep", "arguments": r#"{"pattern": "a{2}"}"#}}]}))]
    #[case(json!({"content": CALL}))]
    #[case(json!({"content": format!("[{CALL}]")}))]
    #[case(json!({"content": format!("I will [first] search {{this}}.\n```json\n{CALL}\n```")}))]
    #[case(json!({"content": format!("<think>{{}}</think><tool_call>\n{CALL}\n</tool_call>")}))]
    #[case(json!({"content": format!("I could \"find\" it.</think>\n{CALL}")}))]
    #[case(json!({"content": CALL.replace("arguments", "parameters")}))]
    #[case(json!({"content": [{"type": "text", "text": CALL}]}))]
    fn a_call_is_read_in_every_form(#[case] message: Value) {
        let arguments = Map::from_iter([("pattern".to_owned(), json!("a{2}"))]);
        assert_eq!(
            read(&message),
            Reply::Calls(vec![RequestedCall { name: "grep".into(), arguments }])
        );
    }

    #[rstest]
    #[case(json!({"content": ""}))]
    #[case(json!({"content": "<think>The question is about"}))]
    #[case(json!({"content": &CALL[..40]}))]
    #[case(json!({"tool_calls": [{"function": {"name": "grep", "arguments": "{\"pat"}}]}))]
    fn a_reply_that_was_cut_short_is_unusable(#[case] message: Value) {
        assert_eq!(read(&message), Reply::Unusable);
    }

    #[test]
    fn a_location_written_as_json_is_no_call() {
        let text = r#"{"name": "login", "file": "auth.py"}"#;
        assert_eq!(read(&json!({ "content": text })), Reply::Text(text.into()));
    }
}
