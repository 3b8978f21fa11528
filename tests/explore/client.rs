//! An agent's end of the conversation with either MCP server.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::support::Project;

pub struct Client {
    child: Child,
    replies: BufReader<ChildStdout>,
    /// What the server said of itself.
    pub hello: Value,
    /// The messages that came while a reply was awaited.
    pub notifications: Vec<Value>,
}

impl Client {
    /// Starts `grove-explore serve` in the project.
    pub fn start(project: &Project) -> Self {
        Self::of(&mut project.command(&["serve"]))
    }

    pub fn of(server: &mut Command) -> Self {
        let mut child = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut client = Self { child, replies, hello: Value::Null, notifications: Vec::new() };
        let info = json!({"name": "test", "version": "1"});
        client.hello = client.request(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": info}),
        );
        client.send(json!({"method": "notifications/initialized"}));
        client
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.write(format!("{message}\n").as_bytes());
    }

    pub fn close_input(&mut self) {
        drop(self.child.stdin.take());
    }

    pub fn receive(&mut self) -> Value {
        let line = (&mut self.replies).lines().next().expect("the server stopped");
        serde_json::from_str(&line.unwrap()).unwrap()
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"id": 1, "method": method, "params": params}));
        loop {
            let message = self.receive();
            if message["id"] == 1 {
                return message["result"].clone();
            }
            self.notifications.push(message);
        }
    }

    /// Whether the call failed, and its text.
    pub fn call(&mut self, tool: &str, arguments: Value) -> (bool, String) {
        let result = self.request(
            "tools/call",
            json!({"name": tool, "arguments": arguments, "_meta": {"progressToken": "p"}}),
        );
        (result["isError"] == true, result["content"][0]["text"].as_str().unwrap().to_owned())
    }

    pub fn explore(&mut self, arguments: Value) -> (bool, String) {
        self.call("explore", arguments)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.close_input();
        assert!(self.child.wait().unwrap().success() || std::thread::panicking());
    }
}
