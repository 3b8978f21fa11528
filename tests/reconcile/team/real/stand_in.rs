//! One loopback server that stands in for a remote MCP server and for each agent's model.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::http::{self, Reply, Request};
use super::wire::{self, Answer, ToolCall};

#[derive(Default)]
pub struct Heard {
    /// The `Authorization` header of each request to the MCP server.
    pub authorizations: Vec<String>,
    /// The body of each turn of the conversation.
    pub turns: Vec<String>,
}

pub struct StandIn {
    pub url: String,
    pub heard: Arc<Mutex<Heard>>,
}

impl StandIn {
    /// The model asks for `file` where it knows how to, and then ends the conversation with an error.
    pub fn start(file: String) -> Self {
        let heard = Arc::<Mutex<Heard>>::default();
        let own = Arc::clone(&heard);
        Self {
            url: http::serve(move |request| reply(request, &mut own.lock().unwrap(), &file)),
            heard,
        }
    }
}

fn reply(
    Request { target, authorization, body }: &Request,
    heard: &mut Heard,
    file: &str,
) -> Reply {
    let request: Value = serde_json::from_str(body).unwrap_or_default();
    let mut reply = (400, "application/json", json!({"error": {"message": "enough"}}).to_string());
    if target.starts_with("GET /mcp") {
        reply.0 = 405;
    } else if target.starts_with("POST /mcp") {
        heard.authorizations.extend(authorization.clone());
        reply = mcp(&request);
    } else if request["tools"].as_array().is_some_and(|tools| !tools.is_empty()) {
        heard.turns.push(body.clone());
        if let (1, Some(call)) = (heard.turns.len(), call_to_read(target, file)) {
            reply = call;
        }
    }
    reply
}

fn mcp(request: &Value) -> Reply {
    let mut reply = json!({"jsonrpc": "2.0", "id": request["id"]});
    match request["method"].as_str() {
        _ if request["id"].is_null() => return (202, "application/json", String::new()),
        Some("initialize") => {
            let version = &request["params"]["protocolVersion"];
            reply["result"] = json!({"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": {"name": "docs", "version": "1"}});
        }
        Some("tools/list") => reply["result"] = json!({"tools": []}),
        _ => reply["error"] = json!({"code": -32601, "message": "no such method"}),
    }
    (200, "application/json", reply.to_string())
}

/// In the formats of the two agents that have scoped rules: Claude Code and Qwen Code.
fn call_to_read(target: &str, file: &str) -> Option<Reply> {
    let tool = match target {
        _ if target.contains("/messages") => "Read",
        _ if target.contains("/qwen/") => "read_file",
        _ => return None,
    };
    let calls = vec![ToolCall { namespace: None, tool, input: json!({"file_path": file}) }];
    Some(wire::encode(
        target,
        true,
        &Answer { number: 1, text: "Reading.", calls, tokens: 9, cached_tokens: 0 },
    ))
}
