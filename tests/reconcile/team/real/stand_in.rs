//! One loopback server that stands in for a remote MCP server and for each agent's model.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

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
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let stand_in = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            heard: Arc::default(),
        };
        let heard = Arc::clone(&stand_in.heard);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (heard, file) = (Arc::clone(&heard), file.clone());
                std::thread::spawn(move || serve(&stream, &heard, &file));
            }
        });
        stand_in
    }
}

fn serve(mut stream: &TcpStream, heard: &Mutex<Heard>, file: &str) -> Option<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> =
        (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| {
        let mut fields = head.iter().filter_map(|line| line.split_once(": "));
        fields.find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.to_owned())
    };
    let mut body = String::new();
    reader
        .take(header("content-length").map_or(Some(0), |length| length.parse().ok())?)
        .read_to_string(&mut body)
        .ok()?;
    let request: Value = serde_json::from_str(&body).unwrap_or_default();

    let (mut heard, target) = (heard.lock().unwrap(), head.first()?);
    let mut reply = (400, "application/json", json!({"error": {"message": "enough"}}).to_string());
    if target.starts_with("GET /mcp") {
        reply.0 = 405;
    } else if target.starts_with("POST /mcp") {
        heard.authorizations.extend(header("authorization"));
        reply = mcp(&request);
    } else if request["tools"].as_array().is_some_and(|tools| !tools.is_empty()) {
        heard.turns.push(body);
        if let (1, Some(events)) = (heard.turns.len(), call_to_read(target, file)) {
            reply = (200, "text/event-stream", events);
        }
    }
    let (status, kind, text) = reply;
    write!(stream, "HTTP/1.1 {status} -\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{text}", text.len()).ok()
}

fn mcp(request: &Value) -> (u16, &'static str, String) {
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
fn call_to_read(target: &str, file: &str) -> Option<String> {
    let arguments = json!({"file_path": file}).to_string();
    if target.contains("/messages") {
        let usage = json!({"input_tokens": 9, "output_tokens": 9});
        let events = [
            (
                "message_start",
                json!({"message": {"id": "m", "role": "assistant", "model": "m", "content": [], "usage": usage}}),
            ),
            (
                "content_block_start",
                json!({"index": 0, "content_block": {"type": "tool_use", "id": "c", "name": "Read", "input": {}}}),
            ),
            (
                "content_block_delta",
                json!({"index": 0, "delta": {"type": "input_json_delta", "partial_json": arguments}}),
            ),
            ("content_block_stop", json!({"index": 0})),
            ("message_delta", json!({"delta": {"stop_reason": "tool_use"}, "usage": usage})),
            ("message_stop", json!({})),
        ];
        let frame = |(name, mut data): (&str, Value)| {
            data["type"] = name.into();
            format!("event: {name}\ndata: {data}\n\n")
        };
        return Some(events.map(frame).concat());
    }
    if target.contains("/qwen/") {
        let call = json!({"index": 0, "id": "c", "type": "function", "function": {"name": "read_file", "arguments": arguments}});
        let choice = json!({"index": 0, "delta": {"role": "assistant", "tool_calls": [call]}, "finish_reason": "tool_calls"});
        return Some(format!(
            "data: {}\n\ndata: [DONE]\n\n",
            json!({"id": "m", "model": "m", "choices": [choice]})
        ));
    }
    None
}
