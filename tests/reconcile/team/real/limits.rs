//! Limits and hooks in the real agents, against a scripted model.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::MutexGuard;

use rstest::rstest;
use serde_json::{Value, json};

use super::consent::prepare;
use super::scripted::{Act, MAIN, ScriptedModel, Stage, Step};
use crate::common::Sandbox;

const REASON: &str = "token_limit_exceeded";
/// Above the ceilings here, so that a count which included cache reads would show.
const CACHED: u64 = 20_000;

struct Session {
    project: Sandbox,
    agent: &'static str,
    model: ScriptedModel,
    /// Starts the agent, and lacks only the prompt.
    command: String,
}

impl Session {
    /// A committed project with the keys of `declared`, and with sub-agents of two types.
    fn new(
        agent: &'static str,
        declared: Value,
        cached: u64,
        scripts: Vec<(&str, Vec<Step>)>,
    ) -> Self {
        let project =
            Sandbox::new().declaring(agent, declared).with("old.py", "def old(:\n").applied();
        for role in ["backend", "planner"] {
            let about = format!("---\nname: {role}\ndescription: Does a job.\n---\nDo the job.\n");
            project.write(&format!(".claude/agents/{role}.md"), &about);
            project.write(&format!(".qwen/agents/{role}.md"), &about);
            let about = format!(
                "name = '{role}'\ndescription = 'Does a job.'\ndeveloper_instructions = 'Do it.'\n"
            );
            project.write(&format!(".codex/agents/{role}.toml"), about);
        }
        project.sh("git init -q && git add -A && git commit -qm start").exits(0);
        let scripts = scripts.into_iter().map(|(name, steps)| (name.into(), steps)).collect();
        let model =
            ScriptedModel::start(agent, &project.root().canonicalize().unwrap(), cached, scripts);
        let options = match agent {
            "claude-code" => {
                "--model claude-opus-4-7 --permission-mode acceptEdits --output-format stream-json --verbose"
            }
            "codex" => "-m gpt-6-sol -s danger-full-access",
            "opencode" => "",
            _ => "--approval-mode yolo",
        };
        let command = prepare(&project, agent, &model.url, options);
        if project.has(".codex/hooks.json") {
            approve_hooks_in_codex(&project);
        }
        Self { project, agent, model, command }
    }

    /// Returns what the agent printed.
    fn run(&self) -> String {
        self.project.sh(&format!("{} {MAIN}", self.command)).all()
    }

    /// A second prompt in the same conversation.
    fn resume(&self) -> String {
        let more = if self.agent == "gemini" { "more --resume latest" } else { "more --continue" };
        self.project.sh(&format!("{} {more}", self.command)).all()
    }

    fn stage(&self) -> MutexGuard<'_, Stage> {
        self.model.stage.lock().unwrap()
    }

    /// Claude Code and Qwen Code may call the hook before the current answer is in the transcript.
    fn assert_stopped(&self, stem: &str, within_ceiling: usize, output: &str) {
        let late = usize::from(matches!(self.agent, "claude-code" | "qwen"));
        let written = self.written(stem);
        assert!(
            (within_ceiling..=within_ceiling + late).contains(&written),
            "{stem}: {written}\n{output}"
        );
    }

    /// How many of the files that [`writes`] names are there.
    fn written(&self, stem: &str) -> usize {
        (0..20).filter(|number| self.project.has(&format!("{stem}{number}.txt"))).count()
    }
}

/// What each user does under `/hooks`.
fn approve_hooks_in_codex(project: &Sandbox) {
    let mut command = project.command("codex");
    command.arg("app-server").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut codex = command.spawn().unwrap();
    for message in [
        json!({"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "0"}}}),
        json!({"method": "initialized"}),
        json!({"id": 2, "method": "hooks/list", "params": {"cwds": [project.root().canonicalize().unwrap()]}}),
    ] {
        writeln!(codex.stdin.as_mut().unwrap(), "{message}").unwrap();
    }
    let lines = BufReader::new(codex.stdout.as_mut().unwrap()).lines();
    let mut replies = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let listed = replies.find(|reply| reply["id"] == 2).unwrap();
    codex.wait().unwrap();
    let mut config = project.read("../home/.codex/config.toml");
    for hook in listed["result"]["data"][0]["hooks"].as_array().unwrap() {
        config += &format!("hooks.state.{}.trusted_hash = {}\n", hook["key"], hook["currentHash"]);
    }
    project.write("../home/.codex/config.toml", config);
}

fn write(name: &str, text: &str) -> Act {
    Act::Write(name.into(), text.into())
}

/// Steps that each write one file, and use 9,010 tokens.
fn writes(stem: &str, number: usize) -> Vec<Step> {
    (0..number).map(|at| (write(&format!("{stem}{at}.txt"), "text\n"), 9_000)).collect()
}

fn start(agents: &[(&str, &str)]) -> Vec<Step> {
    let agents = agents.iter().map(|&(role, script)| (role.into(), script.into())).collect();
    vec![(Act::Start(agents), 10), (Act::AwaitOthers, 10)]
}

/// Whether the agent compacts a context of this many tokens.
fn compacts(agent: &'static str, limits: &Value, tokens: u64) -> bool {
    // Gemini gives up on a history that is too short to be worth a summary.
    let long = |name| (write(name, &"Some more text.\n".repeat(300)), 1_000);
    let steps = vec![
        long("a.txt"),
        long("b.txt"),
        (write("c.txt", ""), tokens),
        (Act::End, tokens),
        (write("d.txt", ""), tokens),
    ];
    let session = Session::new(agent, json!({"limits": limits}), 0, vec![(MAIN, steps)]);
    let mut output = session.run();
    if agent == "gemini" {
        output += &session.resume();
    }
    assert!(session.project.has("c.txt"), "{output}");
    session.stage().summaries > 0
}

#[rstest]
#[case::claude_code("claude-code", 980_000)]
#[case::codex("codex", 258_400)]
#[case::gemini("gemini", 1_048_576)]
#[case::qwen("qwen", 200_000)]
#[ignore = "needs the agent"]
fn real_agents_compact_just_over_the_threshold(#[case] agent: &'static str, #[case] window: u64) {
    let limits = json!({"rotationThreshold": 0.6});
    assert!(!compacts(agent, &limits, window * 59 / 100));
    assert!(compacts(agent, &limits, window * 61 / 100));
}

#[rstest]
#[case::claude_code("claude-code", 500_000)]
#[case::gemini("gemini", 900_000)]
#[case::opencode("opencode", 195_000)]
#[ignore = "needs the agent"]
fn real_agents_do_not_compact_with_auto_rotation_off(
    #[case] agent: &'static str,
    #[case] tokens: u64,
) {
    for is_on in [true, false] {
        assert_eq!(compacts(agent, &json!({"autoRotation": is_on}), tokens), is_on);
    }
}

#[rstest]
#[ignore = "needs the agent"]
fn real_agents_run_no_more_sub_agents_than_the_cap(
    #[values("claude-code", "codex", "qwen")] agent: &'static str,
    #[values(3, 4)] cap: usize,
) {
    let jobs = ["JOB-A", "JOB-B", "JOB-C", "JOB-D"];
    let mut scripts = jobs.map(|job| (job, vec![(Act::Linger, 10)])).to_vec();
    scripts.push((MAIN, start(&jobs.map(|job| ("backend", job)))));
    let session = Session::new(agent, json!({"limits": {"maxAgents": cap}}), 0, scripts);
    let output = session.run();
    assert_eq!(session.stage().most_at_once, cap, "{output}");
}

#[rstest]
#[ignore = "needs the agent"]
fn real_agents_stop_a_backend_at_the_ceiling_and_a_planner_at_ten_times_that(
    #[values("claude-code", "codex", "qwen")] agent: &'static str,
) {
    let scripts = vec![
        (MAIN, start(&[("backend", "JOB-B"), ("planner", "JOB-P")])),
        ("JOB-B", writes("backend", 4)),
        ("JOB-P", writes("planner", 14)),
    ];
    let session = Session::new(
        agent,
        json!({"limits": {"safety": {"tokenCeilingPerAgent": 10_000}}}),
        CACHED,
        scripts,
    );
    let output = session.run();
    session.assert_stopped("backend", 1, &output);
    session.assert_stopped("planner", 11, &output);
    let stage = session.stage();
    assert!(
        stage.heard["JOB-B"].contains("its ceiling is 10,000")
            && stage.heard["JOB-P"].contains("its ceiling is 100,000")
    );
    assert!(!stage.heard[MAIN].contains(REASON));
}

#[rstest]
#[ignore = "needs the agent"]
fn real_agents_are_stopped_at_the_ceiling_or_with_auto_rotate_off_only_reported(
    #[values("claude-code", "codex", "gemini", "qwen")] agent: &'static str,
    #[values(true, false)] stops: bool,
) {
    let declared =
        json!({"limits": {"safety": {"tokenCeilingPerAgent": 10_000, "autoRotate": stops}}});
    let session = Session::new(agent, declared, CACHED, vec![(MAIN, writes("main", 4))]);
    let output = session.run();
    match stops {
        true => session.assert_stopped("main", 1, &output),
        false => assert_eq!(session.written("main"), 4, "{output}"),
    }
    let heard = session.stage().heard[MAIN].clone();
    assert_eq!(heard.contains("Hand over"), stops);
    match agent {
        // It shows a hook's message only in its interactive screen.
        "codex" => {}
        "qwen" => assert!(heard.contains(REASON)),
        _ => assert!(output.contains(REASON), "{output}"),
    }
}

#[rstest]
#[ignore = "needs the agent"]
fn real_agents_that_ignore_the_refusal_are_ended(
    #[values("claude-code", "gemini")] agent: &'static str,
) {
    let declared = json!({"limits": {"safety": {"tokenCeilingPerAgent": 10_000}}});
    let session = Session::new(agent, declared, CACHED, vec![(MAIN, writes("main", 12))]);
    let output = session.run();
    session.assert_stopped("main", 1, &output);
    // One answer is within the ceiling, three are refused and one is the last. The stop may be one late.
    let answers = 12 - session.stage().scripts[MAIN].len();
    assert!((5..=6).contains(&answers), "{answers}\n{output}");
}

#[rstest]
#[ignore = "needs the agent"]
fn real_agents_hear_once_of_an_error_that_their_edit_brought_in(
    #[values("claude-code", "codex", "gemini", "qwen")] agent: &'static str,
) {
    let edits =
        [("sound.py", "x = 1\n"), ("gone.py", "def old(:\n"), ("broken.py", "x = 1\ny = (\n")];
    let steps = edits.map(|(name, text)| (write(name, text), 10)).to_vec();
    let session = Session::new(agent, json!({"checkAfterEdit": true}), 0, vec![(MAIN, steps)]);
    // Some agents overwrite no file that they have not read, so the edit writes the committed one anew.
    session.project.sh("git mv old.py gone.py && git commit -qm move && rm gone.py").exits(0);
    let output = session.run();
    let heard = &session.stage().heard[MAIN];
    assert!(edits.iter().all(|(name, _)| session.project.has(name)), "{output}");
    assert_eq!(
        (heard.matches("new syntax error").count(), heard.matches("broken.py:2:").count()),
        (1, 1),
        "{output}"
    );
}

/// `GROVE_0_6` may name the release that has no hooks. Without it, a script answers as that does.
#[rstest]
#[ignore = "needs the agent"]
fn real_agents_are_neither_blocked_nor_nagged_without_this_grove(
    #[values("claude-code", "codex", "gemini", "qwen")] agent: &'static str,
    #[values("missing", "older")] grove: &str,
) {
    let declared =
        json!({"checkAfterEdit": true, "limits": {"safety": {"tokenCeilingPerAgent": 1}}});
    // More than a pipe holds, and nobody reads it.
    let steps = vec![
        (write("main0.txt", &"Some more text.\n".repeat(6_000)), 10),
        (write("main1.txt", ""), 10),
    ];
    let mut session = Session::new(agent, declared, 0, vec![(MAIN, steps)]);
    if grove == "older" {
        let release = std::env::var("GROVE_0_6").map(|path| format!("exec '{path}' \"$@\""));
        let script = release.unwrap_or("echo 'error: unrecognized subcommand' >&2; exit 1".into());
        session.project.write("../old/grove", format!("#!/bin/sh\n{script}\n"));
        session.project.set_mode("../old/grove", 0o755);
    }
    let mut path: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect();
    path.retain(|folder| !folder.join("grove").exists());
    path.insert(0, session.project.outside("old"));
    session.command = format!(
        "export PATH='{}'; {}",
        std::env::join_paths(path).unwrap().display(),
        session.command
    );
    let output = session.run();
    assert_eq!(session.written("main"), 2, "{output}");
    let all = output.clone() + &session.stage().heard[MAIN];
    for sign in
        ["grove: ", "unrecognized subcommand", "EPIPE", "hook error", "Use Failed", "failed for"]
    {
        assert!(!all.contains(sign), "{sign}: {output}");
    }
}
