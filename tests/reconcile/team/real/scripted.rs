//! A model that plays a script for the main agent and for each sub-agent, in every agent's wire format.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::http::{self, Reply, Request};
use super::wire::{self, Answer, ToolCall};

/// The prompt of the main agent, and the name of its script.
pub const MAIN: &str = "LEAD-PROMPT";
const SUMMARY: &str =
    "<summary><state_snapshot>So far: LEAD-PROMPT, abridged.</state_snapshot></summary>";
/// With these words an agent asks for a summary of its context.
const ASKS_FOR_SUMMARY: [&str; 5] = [
    "context checkpoint compaction",
    "state_snapshot",
    "summary of the conversation so far",
    "anchored summary",
    "context summarization",
];

#[derive(Clone)]
pub enum Act {
    Write(String, String),
    /// Starts sub-agents in one answer, each by its type and the name of its script.
    Start(Vec<(String, String)>),
    /// Takes long enough for every other sub-agent that may run to start.
    Linger,
    /// Waits until no sub-agent has asked anything for a while.
    AwaitOthers,
    End,
}

/// An act, and the uncached tokens of input that its answer reports.
pub type Step = (Act, u64);

#[derive(Default)]
pub struct Stage {
    /// The steps that each agent has not asked for yet.
    pub scripts: BTreeMap<String, VecDeque<Step>>,
    /// The last request of each script's agent.
    pub heard: BTreeMap<String, String>,
    pub summaries: usize,
    pub most_at_once: usize,
    lingering: usize,
    last_of_others: Option<Instant>,
    answers: usize,
}

pub struct ScriptedModel {
    pub url: String,
    pub stage: Arc<Mutex<Stage>>,
}

struct Player {
    agent: String,
    root: PathBuf,
    cached_tokens: u64,
    stage: Arc<Mutex<Stage>>,
}

impl ScriptedModel {
    /// Each answer reports `cached_tokens` of cache reads on top of its step's.
    pub fn start(
        agent: &str,
        root: &Path,
        cached_tokens: u64,
        scripts: Vec<(String, Vec<Step>)>,
    ) -> Self {
        let scripts = scripts.into_iter().map(|(name, steps)| (name, steps.into())).collect();
        let stage = Arc::new(Mutex::new(Stage { scripts, ..Stage::default() }));
        let player = Player {
            agent: agent.into(),
            root: root.into(),
            cached_tokens,
            stage: Arc::clone(&stage),
        };
        Self { url: http::serve(move |request| player.reply(request)), stage }
    }
}

impl Player {
    fn reply(&self, request: &Request) -> Reply {
        let (body, mut stage) = (&request.body, self.stage.lock().unwrap());
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let turns =
            ["messages", "input", "contents"].into_iter().find_map(|key| json[key].as_array());
        let Some(last) =
            turns.and_then(|turns| turns.iter().rfind(|turn| turn["role"] != "system"))
        else {
            return (404, "application/json", "{}".into());
        };
        stage.answers += 1;
        let mut answer = Answer {
            number: stage.answers,
            text: "Done.",
            calls: Vec::new(),
            tokens: 10,
            cached_tokens: 0,
        };
        let last = last.to_string().to_lowercase();
        let name = [MAIN]
            .into_iter()
            .chain(stage.scripts.keys().map(String::as_str))
            .find(|name| body.contains(name));
        if ASKS_FOR_SUMMARY.iter().any(|words| last.contains(words)) && !last.contains("abridged") {
            stage.summaries += 1;
            answer.text = SUMMARY;
        } else if let Some(name) = name.map(str::to_owned)
            && (body.contains(r#""tools":[{"#) || body.contains(r#""tools": ["#))
        {
            stage.heard.insert(name.clone(), body.clone());
            if name != MAIN {
                stage.last_of_others = Some(Instant::now());
            }
            let (act, tokens) =
                stage.scripts.get_mut(&name).unwrap().pop_front().unwrap_or((Act::End, 10));
            drop(stage);
            // No model answers at once, and some agents write their transcript only meanwhile.
            sleep(Duration::from_millis(300));
            answer = Answer {
                calls: self.perform(act, answer.number),
                tokens,
                cached_tokens: self.cached_tokens,
                ..answer
            };
        }
        wire::encode(&request.target, json["stream"] == true, &answer)
    }

    fn perform(&self, act: Act, number: usize) -> Vec<ToolCall> {
        let stage = || self.stage.lock().unwrap();
        match act {
            Act::End => return Vec::new(),
            Act::Write(name, text) => return vec![self.write(&name, &text)],
            Act::Start(agents) => {
                return agents.iter().map(|(role, script)| self.start(role, script)).collect();
            }
            Act::Linger => {
                let mut now = stage();
                now.lingering += 1;
                now.most_at_once = now.most_at_once.max(now.lingering);
                drop(now);
                sleep(Duration::from_secs(3));
                stage().lingering -= 1;
            }
            Act::AwaitOthers => {
                let start = Instant::now();
                while stage().last_of_others.unwrap_or(start).elapsed() < Duration::from_secs(5) {
                    sleep(Duration::from_millis(100));
                }
            }
        }
        vec![self.write(&format!("pause{number}.txt"), "")]
    }

    fn write(&self, name: &str, text: &str) -> ToolCall {
        let path = self.root.join(name);
        let (tool, input) = match &self.agent[..] {
            "claude-code" => ("Write", json!({"file_path": path, "content": text})),
            "opencode" => ("write", json!({"filePath": path, "content": text})),
            "codex" => {
                let lines: String = text.lines().map(|line| format!("+{line}\n")).collect();
                let patch =
                    json!(format!("*** Begin Patch\n*** Add File: {name}\n{lines}*** End Patch\n"));
                ("exec", json!(format!("text(await tools.apply_patch({patch}))")))
            }
            _ => ("write_file", json!({"file_path": path, "content": text})),
        };
        ToolCall { namespace: None, tool, input }
    }

    fn start(&self, role: &str, script: &str) -> ToolCall {
        if self.agent == "codex" {
            let task = script.to_lowercase().replace('-', "_");
            let input = json!({"message": script, "task_name": task, "agent_type": role, "fork_turns": "none"});
            return ToolCall { namespace: Some("collaboration"), tool: "spawn_agent", input };
        }
        let tool = if self.agent == "qwen" { "agent" } else { "Agent" };
        ToolCall {
            namespace: None,
            tool,
            input: json!({"description": "a job", "prompt": script, "subagent_type": role}),
        }
    }
}
