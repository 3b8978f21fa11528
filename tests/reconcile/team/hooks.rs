//! The hooks themselves, called as an agent calls them.

use std::fs::{self, File};
use std::io::Write;

use rstest::rstest;
use serde_json::{Value, json};

use crate::common::{CONFIG, GROVE, Run, Sandbox};

const REASON: &str = "token_limit_exceeded";
const MAIN: &str = "../logs/chats/session.jsonl";

fn project(safety: Value) -> Sandbox {
    Sandbox::new()
        .declaring("claude-code", json!({"checkAfterEdit": true, "limits": {"safety": safety}}))
}

fn with_ceiling() -> Sandbox {
    project(json!({"tokenCeilingPerAgent": 1_000}))
}

/// The lines of the answer `number`, which uses 400 tokens besides 5,000 that are read from the cache.
fn answer(agent: &str, number: u64) -> String {
    let id = format!("answer-{number}");
    let lines = match agent {
        "claude-code" => [1, 50].map(|output| {
            let usage = json!({"input_tokens": 100, "cache_creation_input_tokens": 250, "cache_read_input_tokens": 5_000, "output_tokens": output});
            json!({"type": "assistant", "message": {"id": id, "usage": usage}})
        }),
        "codex" => {
            let usage = json!({"total_tokens": 5_400 * number, "cached_input_tokens": 5_000 * number});
            [json!({"type": "token_usage_record", "payload": {"thread_token_usage": usage}}), json!({"payload": {"info": {"total_token_usage": usage}}})]
        }
        "gemini" => ["scheduled", "success"].map(|status| json!({"id": id, "tokens": {"total": 5_400, "cached": 5_000}, "status": status})),
        _ => ["assistant", "system"].map(|kind| {
            json!({"uuid": format!("{id}{kind}"), "type": kind, "usageMetadata": {"totalTokenCount": 5_400, "cachedContentTokenCount": 5_000}})
        }),
    };
    lines.map(|line| format!("{line}\n")).concat()
}

fn answers(agent: &str, number: u64) -> String {
    (1..=number).map(|number| answer(agent, number)).collect()
}

impl Sandbox {
    /// The hook's output. It must succeed, and print no error.
    fn hook(&self, words: &str, input: &[u8]) -> String {
        self.write("../input", input);
        let mut command = self.command(GROVE);
        command
            .arg("hook")
            .args(words.split(' '))
            .stdin(File::open(self.outside("input")).unwrap());
        let run = Run::of(&mut command).exits(0);
        assert_eq!(run.stderr, "");
        run.stdout
    }

    fn before_tool(&self, agent: &str, mut call: Value) -> String {
        call["cwd"] = json!(self.root());
        call["transcript_path"] = json!(self.path(MAIN));
        self.hook(&format!("ceiling {agent}"), call.to_string().as_bytes())
    }

    fn after_edit(&self, path: &str, text: &str) -> String {
        self.write(path, text);
        let call = json!({"cwd": self.root(), "tool_input": {"file_path": self.path(path)}});
        self.hook("check claude-code", call.to_string().as_bytes())
    }

    fn append(&self, path: &str, text: &str) {
        File::options()
            .append(true)
            .open(self.path(path))
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
    }
}

#[rstest]
fn the_count_follows_a_transcript_as_it_grows_or_is_replaced(
    #[values("claude-code", "codex", "gemini", "qwen")] agent: &str,
) {
    let project = with_ceiling().with(MAIN, "");
    let (whole, mut refused_at) = (answers(agent, 3), None);
    // Each call finds a line that is half written.
    for (index, piece) in whole.as_bytes().chunks(97).enumerate() {
        project.append(MAIN, str::from_utf8(piece).unwrap());
        if !project.before_tool(agent, json!({})).is_empty() {
            refused_at.get_or_insert((index + 1) * 97);
        }
    }
    assert!(refused_at.unwrap() > answers(agent, 2).len());
    let reply = project.before_tool(agent, json!({}));
    assert!(
        reply.contains(REASON)
            && reply.contains("used 1,200 tokens")
            && reply.contains(r#""deny""#),
        "{reply}"
    );
    project.write(MAIN, answers(agent, 2) + &"{}\n".repeat(1_000));
    assert_eq!(project.before_tool(agent, json!({})), "");
}

#[rstest]
#[case("claude-code", "../logs/chats/session/subagents/agent-ROLE-1.jsonl")]
#[case("codex", MAIN)]
#[case("qwen", "../logs/subagents/session/agent-ROLE-1.jsonl")]
fn a_sub_agent_has_its_own_count_and_its_roles_multiplier(
    #[case] agent: &str,
    #[case] transcript: &str,
) {
    let project =
        project(json!({"tokenCeilingPerAgent": 1_000, "roleMultipliers": {"code-review": 2}}));
    project.write(MAIN, answers(agent, 100));
    for (role, most) in [("backend", 2), ("code-review", 5), ("Planner", 25)] {
        let call = json!({"agent_id": format!("{role}-1"), "agent_type": if agent == "qwen" { None } else { Some(role) }});
        for number in [most, most + 1] {
            project.write(&transcript.replace("ROLE", role), answers(agent, number));
            assert_eq!(
                project.before_tool(agent, call.clone()).contains(REASON),
                number > most,
                "{role} {number}"
            );
        }
    }
}

#[test]
fn an_agent_that_ignores_the_refusal_is_ended_but_never_codex() {
    for agent in ["claude-code", "codex"] {
        let project = with_ceiling();
        for number in 3..=6 {
            project.write(MAIN, answers(agent, number));
            let is_ended = project.before_tool(agent, json!({})).contains(r#""continue":false"#);
            assert_eq!(is_ended, number == 6 && agent != "codex");
        }
    }
}

#[test]
fn without_auto_rotate_each_multiple_of_the_ceiling_is_reported_once() {
    let project = project(json!({"tokenCeilingPerAgent": 1_000, "autoRotate": false}));
    let reported = (1..=6).filter(|&number| {
        project.write(MAIN, answers("gemini", number));
        let reply = project.before_tool("gemini", json!({}));
        assert!(!reply.contains("deny"));
        reply.contains(REASON)
    });
    assert_eq!(reported.collect::<Vec<_>>(), [3, 5]);
}

#[test]
fn a_change_to_the_config_counts_at_once() {
    let project = with_ceiling().with(MAIN, answers("gemini", 3));
    assert_ne!(project.before_tool("gemini", json!({})), "");
    project.ok("config set limits.safety.tokenCeilingPerAgent 2k");
    assert_eq!(project.before_tool("gemini", json!({})), "");
}

#[rstest]
fn whatever_is_strange_lets_the_tool_go_ahead(
    #[values("claude-code", "codex", "gemini", "qwen")] agent: &str,
) {
    let project = with_ceiling();
    assert_eq!(project.before_tool(agent, json!({})), "");
    let over = answers(agent, 9);
    let cut: String = over.lines().map(|line| format!("{}\n", &line[..line.len() - 2])).collect();
    let negative =
        (1..10).fold(over.clone(), |text, n| text.replace(&format!(":{n}"), &format!(":-{n}")));
    let deep = format!(r#"{{"usage":"tokens","a":{}"#, "[".repeat(100_000));
    for transcript in [cut.as_bytes(), negative.as_bytes(), deep.as_bytes(), b"\xff\0\n\n", b""] {
        project.write(MAIN, transcript);
        assert_eq!(project.before_tool(agent, json!({})), "");
    }
    project.write(MAIN, &over);
    for input in
        ["", "{", "[]", "null", r#"{"cwd": 1}"#, r#"{"transcript_path": "/", "tool_input": 1}"#]
    {
        for kind in ["ceiling", "check"] {
            assert_eq!(project.hook(&format!("{kind} {agent}"), input.as_bytes()), "");
        }
    }
    for file in fs::read_dir(project.outside("home/.cache/grove/hooks")).unwrap() {
        fs::write(file.unwrap().path(), "garbled").unwrap();
    }
    assert!(project.before_tool(agent, json!({})).contains("3,600"));
    project.write(CONFIG, "{");
    assert_eq!(project.before_tool(agent, json!({})), "");
}

#[test]
fn the_declared_command_is_silent_where_grove_is_missing_or_older() {
    let project =
        with_ceiling().applied().with("../old/grove", "#!/bin/sh\necho usage >&2\nexit 2\n");
    project.set_mode("../old/grove", 0o755);
    for event in ["PreToolUse", "PostToolUse"] {
        let command =
            project.json(".claude/settings.json")["hooks"][event][0]["hooks"][0]["command"].clone();
        for path in ["../old", "../nowhere"] {
            assert_eq!(
                project.sh(&format!("PATH={path}; {}", command.as_str().unwrap())).exits(0).all(),
                ""
            );
        }
    }
}

#[rstest]
#[case("a.py", "x = 1\n", "y = = 2\n", "z = )\n")]
#[case("a.rs", "fn a() {}\n", "fn b() { let = ; }\n", "fn c( {}\n")]
#[case("a.go", "var a = 1\n", "func b() { x := := 1 }\n", "func c( {}\n")]
#[case("a.java", "class A {}\n", "class B { int x = 1 }\n", "class C { void ( }\n")]
fn only_an_error_that_the_committed_file_lacks_is_told(
    #[case] path: &str,
    #[case] sound: &str,
    #[case] old: &str,
    #[case] new: &str,
) {
    let project = with_ceiling().with(path, [sound, old, sound].concat());
    project.sh("git init -q && git add -A && git commit -qm start").exits(0);
    for text in [
        sound.into(),
        [old, sound].concat(),
        [sound, sound, old, sound, sound].concat().replace('\n', "\r\n"),
    ] {
        assert_eq!(project.after_edit(path, &text), "", "{text}");
    }
    for broken in [new, old] {
        let reply = project.after_edit(path, &[sound, old, sound, broken].concat());
        assert!(reply.contains(&format!("{path}:4:")) && reply.len() < 400, "{reply}");
    }
}

#[test]
fn an_older_error_that_spans_the_file_stays_older_when_the_file_grows() {
    let project = with_ceiling().with("a.rs", "fn a() {\n  b();\n");
    project.sh("git init -q && git add -A && git commit -qm start").exits(0);
    assert_eq!(project.after_edit("a.rs", "fn z() {}\nfn a() {\n  b();\n  c();\n"), "");
}

#[test]
fn a_patch_of_several_files_gives_one_message() {
    let project = with_ceiling()
        .with("src/old.ts", "let = = 1;\n")
        .with("notes.txt", "(")
        .with("../outside.py", "(");
    project
        .sh("git init -q && git add -A && git commit -qm start && mv src/old.ts src/moved.ts")
        .exits(0);
    let project = project.with("src/a.ts", "f(\n").with("src/b c.py", "def\n");
    let patch = "*** Begin Patch\n*** Add File: a.ts\n+f(\n*** Update File: old.ts\n*** Move to: moved.ts\n*** Update File: b c.py\r\n*** Add File: ../notes.txt\n*** Add File: ../../outside.py\n*** Add File: gone.py\n";
    let call = json!({"cwd": project.path("src"), "tool_input": {"command": patch}}).to_string();
    let reply = project.hook("check codex", call.as_bytes());
    assert!(
        ["in 2 files", "src/a.ts:", "src/b c.py:1:"].iter().all(|part| reply.contains(part)),
        "{reply}"
    );
    project.ok("config unset checkAfterEdit");
    assert_eq!(project.hook("check codex", call.as_bytes()), "");
}

#[rstest]
fn a_renamed_file_keeps_its_older_errors(#[values("mv", "git mv")] rename: &str) {
    let old = "fn a() {}\nfn b() { let = ; }\nfn c() {}\n";
    let project = with_ceiling().with("a.rs", old).with("src/kept.rs", "fn k( {}\n");
    project
        .sh(&format!("git init -q && git add -A && git commit -qm start && {rename} a.rs src/b.rs"))
        .exits(0);
    assert_eq!(project.after_edit("src/b.rs", &format!("{old}fn d() {{}}\n")), "");
    assert!(project.after_edit("src/b.rs", &format!("{old}fn d( {{}}\n")).contains("b.rs:4:"));
    // Neither a copy nor a file that shares only the faulty line is a renamed one.
    assert_ne!(project.after_edit("copy.rs", "fn k( {}\n"), "");
    assert_ne!(project.after_edit("new.rs", "fn x() {}\nfn b() { let = ; }\nfn y() {}\n"), "");
}

#[test]
fn no_error_is_called_new_where_git_cannot_be_asked() {
    let project = with_ceiling();
    project.sh("git init -q").exits(0);
    assert_ne!(project.after_edit("a.py", "x = (\n"), "");
    project.sh("git add -A && git commit -qm start").exits(0);
    let command = format!("PATH=../nowhere '{GROVE}' hook check claude-code < ../input");
    assert_eq!(project.sh(&command).exits(0).all(), "");
}

#[test]
fn half_a_surrogate_pair_in_a_tools_input_hides_nothing() {
    let project = with_ceiling().with(MAIN, answers("claude-code", 3)).with("a.py", "x = (\n");
    let tool_input = json!({"file_path": "a.py", "content": "HALF"});
    let call = json!({"cwd": project.root(), "transcript_path": project.path(MAIN), "tool_input": tool_input});
    let input = call.to_string().replace("HALF", r"\ud83d");
    assert!(project.hook("ceiling claude-code", input.as_bytes()).contains(REASON));
    assert!(project.hook("check claude-code", input.as_bytes()).contains("a.py:1:"));
}
