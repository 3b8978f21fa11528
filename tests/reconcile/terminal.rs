//! The prompts, on a pseudo-terminal.

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};
use rstest::rstest;

use crate::common::{CONFIG, GROVE, Sandbox};

pub const DOWN: &str = "j";

pub fn start(project: &Sandbox, arguments: &str) -> PtySession {
    let mut command = project.command(GROVE);
    command
        .args(arguments.split(' '))
        .env("TERM", "xterm")
        .env("NO_COLOR", "1")
        .stdin(std::process::Stdio::inherit());
    spawn_command(command, Some(60_000)).unwrap()
}

pub fn answer(session: &mut PtySession, question: &str, keys: &str) {
    session.exp_string(question).unwrap();
    session.send_line(keys).unwrap();
}

pub fn exit_code(mut session: PtySession) -> i32 {
    session.exp_eof().unwrap();
    let WaitStatus::Exited(_, code) = session.process().wait().unwrap() else { panic!("killed") };
    code
}

#[test]
fn init_asks_for_the_mode_and_the_agents() {
    let project = Sandbox::new();
    let mut session = start(&project, "init");
    answer(&mut session, "Mode", DOWN);
    answer(&mut session, "Agents", &format!("{DOWN} "));
    answer(&mut session, "Apply this plan?", "y");
    assert_eq!(exit_code(session), 0);
    assert_eq!(project.json(CONFIG)["mode"], "skill");
    assert_eq!(project.json(CONFIG)["harnesses"], serde_json::json!(["claude-code", "codex"]));
}

#[rstest]
fn anything_but_a_yes_exits_with_1_and_writes_nothing(
    #[values("", "n", "not yet", "deny", "yes, but later", "why")] line: &str,
) {
    let project = Sandbox::new().in_mode("mcp");
    let before = project.files();
    let mut session = start(&project, "destroy");
    answer(&mut session, "Destroy the set-up in this project", line);
    assert_eq!((exit_code(session), project.files()), (1, before));
}

#[test]
fn a_yes_that_is_cut_off_by_the_end_of_input_is_none() {
    let project = Sandbox::new().in_mode("mcp");
    let mut session = start(&project, "destroy");
    session.exp_string("[y/N]").unwrap();
    session.send("y\x04\x04").unwrap();
    session.flush().unwrap();
    assert_eq!((exit_code(session), project.has(CONFIG)), (1, true));
}

#[test]
fn the_question_says_what_a_yes_does_and_where() {
    let project = Sandbox::new().with("src/a", "").in_mode("mcp");
    let mut session = start(&project, "-C src apply --as skill");
    session.exp_string("This will switch from mcp to skill, for claude-code, in /").unwrap();
    answer(&mut session, "Apply this plan?", " Yes ");
    assert_eq!((exit_code(session), &project.json(CONFIG)["mode"]), (0, &"skill".into()));
}

#[test]
fn each_conflict_is_replaced_or_kept_for_good() {
    let project = Sandbox::new().in_mode("mcp");
    project.replace(".mcp.json", "\"serve\"", "\"other\"");
    project.replace("CLAUDE.md", "Show me X", "Show me Y");
    let mut session = start(&project, "apply");
    answer(&mut session, ".mcp.json is in conflict", DOWN);
    answer(&mut session, "CLAUDE.md is in conflict", &DOWN.repeat(2));
    answer(&mut session, "Apply this plan?", "y");
    assert_eq!(exit_code(session), 0);
    assert!(
        project.read(".mcp.json").contains("serve")
            && project.read("CLAUDE.md").contains("Show me Y")
    );
    assert_eq!(project.json(CONFIG)["ignore"], serde_json::json!(["CLAUDE.md"]));
    project.assert_converged();
}

#[test]
fn a_change_while_the_question_is_open_is_not_applied_unseen() {
    let project = Sandbox::new().in_mode("mcp");
    let mut session = start(&project, "apply --as skill --force");
    session.exp_string("Apply this plan?").unwrap();
    project.replace("CLAUDE.md", "Show me X", "Show me Y");
    session.send_line("y").unwrap();
    session.exp_string("stale").unwrap();
    assert_eq!(exit_code(session), 1);
}
