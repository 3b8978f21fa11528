//! A model server on loopback that answers from a script and keeps what it was sent.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Api {
    Ollama,
    LlamaCpp,
}

#[derive(Clone)]
pub enum Step {
    Say(String),
    Call(&'static str, Value),
    Status(u16, Value),
    Raw(u16, String),
    Redirect(String),
    /// A status, with this `Retry-After`.
    Busy(u16, &'static str),
    /// Holds the connection open until the client closes it.
    Hang,
}

pub fn say(text: &str) -> Step {
    Step::Say(text.to_owned())
}

#[derive(Debug, Clone)]
pub struct Received {
    /// The request line and the headers.
    pub head: String,
    pub path: String,
    pub body: Value,
}

#[derive(Default)]
struct State {
    /// Each route's answers in order. The last one repeats.
    routes: HashMap<&'static str, VecDeque<Step>>,
    received: Vec<Received>,
    abandoned: usize,
}

pub struct Server {
    pub api: Api,
    pub origin: String,
    state: Arc<Mutex<State>>,
}

impl Server {
    /// Serves one model, `tiny`, which takes tools and answers chats with `script`.
    pub fn start(api: Api, script: impl IntoIterator<Item = Step>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let server = Self { api, origin, state: Arc::default() };
        let ok = |body| [Step::Status(200, body)];
        server.route("/v1/models", ok(json!({"data": [{"id": "tiny"}]})));
        match api {
            Api::Ollama => {
                server.route("/api/version", ok(json!({"version": "0.24.0"})));
                server.route("/api/tags", ok(json!({"models": [{"name": "tiny:latest"}]})));
                server.route("/api/chat", script);
            }
            Api::LlamaCpp => server.route("/v1/chat/completions", script),
        }
        server.describe(32_768, true);
        let state = Arc::clone(&server.state);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = Arc::clone(&state);
                thread::spawn(move || answer(stream, api, &state));
            }
        });
        server
    }

    /// Sets what the server says of its model.
    pub fn describe(&self, context: usize, takes_tools: bool) {
        let ok = |body| [Step::Status(200, body)];
        if self.api == Api::Ollama {
            let capabilities =
                if takes_tools { json!(["completion", "tools"]) } else { json!(["completion"]) };
            self.route("/api/show", ok(json!({"capabilities": capabilities, "model_info": {"llama.context_length": context}})));
        } else {
            self.route(
                "/v1/models",
                ok(json!({"data": [{"id": "tiny", "meta": {"n_ctx": context}}]})),
            );
            self.route(
                "/props",
                ok(json!({"chat_template_caps": {"supports_tools": takes_tools}})),
            );
        }
    }

    pub fn route(&self, path: &'static str, steps: impl IntoIterator<Item = Step>) {
        self.state.lock().unwrap().routes.insert(path, steps.into_iter().collect());
    }

    pub fn received(&self) -> Vec<Received> {
        self.state.lock().unwrap().received.clone()
    }

    /// The bodies of the chat requests.
    pub fn chats(&self) -> Vec<Value> {
        self.received()
            .into_iter()
            .filter(|request| request.path.contains("chat"))
            .map(|request| request.body)
            .collect()
    }

    /// The results of all tool calls, as the last request holds them.
    pub fn tool_results(&self) -> Vec<String> {
        let chats = self.chats();
        let messages = chats.last().unwrap()["messages"].as_array().unwrap().iter();
        messages
            .filter(|message| message["role"] == "tool")
            .map(|message| message["content"].as_str().unwrap().to_owned())
            .collect()
    }

    /// How many hanging requests the client has given up.
    pub fn abandoned(&self) -> usize {
        self.state.lock().unwrap().abandoned
    }
}

/// The names of the tools that a chat request offers.
pub fn tools_in(chat: &Value) -> Vec<&str> {
    let tools = chat["tools"].as_array().into_iter().flatten();
    tools.map(|tool| tool["function"]["name"].as_str().unwrap()).collect()
}

fn answer(mut stream: TcpStream, api: Api, state: &Mutex<State>) {
    let Some(request) = read(&stream) else { return };
    let step = {
        let mut state = state.lock().unwrap();
        let steps = state.routes.get_mut(&*request.path);
        let step = steps.and_then(|steps| {
            if steps.len() > 1 { steps.pop_front() } else { steps.front().cloned() }
        });
        state.received.push(request);
        step.unwrap_or(Step::Raw(404, "404 page not found".into()))
    };
    let chat = |message: Value| match api {
        Api::Ollama => {
            json!({"message": message, "done": true, "prompt_eval_count": 70, "eval_count": 7})
        }
        Api::LlamaCpp => {
            json!({"choices": [{"message": message}], "usage": {"prompt_tokens": 70, "completion_tokens": 7}})
        }
    };
    let mut headers = String::from("Connection: close");
    let (status, body) = match step {
        Step::Say(text) => (200, chat(json!({"role": "assistant", "content": text})).to_string()),
        Step::Call(name, arguments) => {
            // llama.cpp sends arguments as text, which a script can give in broken form.
            let arguments = if api == Api::LlamaCpp && arguments.is_object() {
                arguments.to_string().into()
            } else {
                arguments
            };
            let call = json!({"id": "abc", "function": {"name": name, "arguments": arguments}});
            (
                200,
                chat(json!({"role": "assistant", "content": "", "tool_calls": [call]})).to_string(),
            )
        }
        Step::Status(status, body) => (status, body.to_string()),
        Step::Raw(status, body) => (status, body),
        Step::Redirect(url) => {
            headers += &format!("\r\nLocation: {url}");
            (307, String::new())
        }
        Step::Busy(status, wait) => {
            headers += &format!("\r\nRetry-After: {wait}");
            (status, "slow down".into())
        }
        Step::Hang => {
            let _ = stream.read(&mut [0]);
            state.lock().unwrap().abandoned += 1;
            return;
        }
    };
    let _ = write!(
        stream,
        "HTTP/1.1 {status} X\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
}

fn read(stream: &TcpStream) -> Option<Received> {
    let mut reader = BufReader::new(stream);
    let mut head = String::new();
    while reader.read_line(&mut head).ok()? > 2 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).ok()?;
    // A proxy is sent the whole URL.
    let target = head.split(' ').nth(1)?;
    let path = target
        .strip_prefix("http://")
        .map_or(Some(target), |rest| rest.find('/').map(|at| &rest[at..]))?;
    Some(Received {
        path: path.to_owned(),
        body: serde_json::from_slice(&body).unwrap_or_default(),
        head,
    })
}
