//! Every switch of mode ends where a fresh install would, and `destroy` goes back to the start.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use rstest::rstest;
use serde_json::{Value, json};

use crate::common::{CONFIG, Sandbox};

#[rstest]
fn a_switch_equals_a_fresh_install_and_destroy_restores(
    #[values("mcp", "skill", "both", "mcp-llm", "team", "grammars")] from: &str,
    #[values("mcp", "skill", "both", "mcp-llm", "team", "grammars")] to: &str,
) {
    for start in [Sandbox::new, Sandbox::lived_in] {
        let project = start().in_mode(from);
        project.ok(&format!("plan --as {to}"));
        project.ok("apply");
        assert_eq!(project.host_files(), start().in_mode(to).host_files());
        project.assert_converged();
        assert_eq!(tools_of_registered_server(&project), tools_in_block(&project, to));
        project.ok("destroy --yes");
        assert_eq!(project.files(), start().files());
    }

    let plan = Sandbox::lived_in().in_mode(from).ok(&format!("plan --as {to}")).stdout;
    insta::with_settings!({ snapshot_path => "../../plans", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(format!("{from}-to-{to}"), plan);
    });
}

/// Starts whatever `.mcp.json` registers, as an agent would.
fn tools_of_registered_server(project: &Sandbox) -> BTreeSet<String> {
    let file = if project.has(".mcp.json") { project.json(".mcp.json") } else { Value::Null };
    let entry = &file["mcpServers"]["grove"];
    let Some(program) = entry["command"].as_str() else { return BTreeSet::new() };
    let mut command = project.command(program);
    command.args(entry["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()));
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}});
    for message in [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"}),
    ] {
        writeln!(server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }
    let reply = BufReader::new(server.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap();
    server.wait().unwrap();
    let reply: Value = serde_json::from_str(&reply).unwrap();
    reply["result"]["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| tool["name"].as_str().unwrap().into())
        .collect()
}

/// The single words in backticks. A command, such as `grove outline FILE`, is not a tool.
fn tools_in_block(project: &Sandbox, mode: &str) -> BTreeSet<String> {
    let text =
        if matches!(mode, "team" | "grammars") { String::new() } else { project.read("CLAUDE.md") };
    let block = text.split("<!-- grove:start -->").nth(1).unwrap_or_default();
    block
        .split('`')
        .skip(1)
        .step_by(2)
        .filter(|word| !word.starts_with("grove"))
        .map(String::from)
        .collect()
}

#[rstest]
fn leaving_mcp_llm_stops_registering_the_explore_server(#[values("mcp", "both")] mode: &str) {
    let project = Sandbox::lived_in().in_mode("mcp-llm");
    assert_eq!(project.json(".mcp.json")["mcpServers"]["grove"]["command"], "grove-explore");
    let project = project.in_mode(mode);
    assert_eq!(project.json(".mcp.json")["mcpServers"]["grove"]["command"], "grove");
    assert!(!project.read(".mcp.json").contains("explore"));
}

#[rstest]
fn leaving_mcp_llm_orphans_no_block_in_agents_md(
    #[values("mcp", "skill", "both", "grammars")] mode: &str,
) {
    let project = Sandbox::lived_in().in_mode("mcp-llm");
    assert!(project.read("AGENTS.md").contains("<!-- grove:start -->"));
    assert_eq!(project.in_mode(mode).read("AGENTS.md"), Sandbox::lived_in().read("AGENTS.md"));
}

#[rstest]
fn no_entry_survives_into_a_mode_without_a_server(
    #[values("mcp", "both", "mcp-llm")] from: &str,
    #[values("skill", "grammars")] to: &str,
) {
    let project = Sandbox::lived_in().in_mode(from).in_mode(to);
    assert_eq!(project.read(".mcp.json"), Sandbox::lived_in().read(".mcp.json"));
}

#[test]
fn editing_the_mode_by_hand_works_in_any_letter_case() {
    let project = Sandbox::new().in_mode("mcp");
    project.replace(CONFIG, r#""mode": "mcp""#, r#""mode": "MCP-LLM""#);
    project.ok("apply");
    assert_eq!(project.host_files(), Sandbox::new().in_mode("mcp-llm").host_files());
    assert_eq!(project.json(CONFIG)["explore"]["provider"], "ollama");
}

#[test]
fn with_nothing_to_do_nothing_is_written() {
    let project = Sandbox::lived_in().in_mode("both");
    let times = || {
        [".", ".grove", CONFIG, "CLAUDE.md"]
            .map(|path| project.path(path).metadata().unwrap().modified().unwrap())
    };
    let before = times();
    project.ok("init").says("No changes");
    assert_eq!(times(), before);
}

#[test]
fn plan_and_dry_run_write_nothing_in_the_project() {
    let project = Sandbox::lived_in();
    project.refuses("plan --as both --detailed-exitcode", 2);
    project.refuses("init --dry-run", 0).says("3 to create");
}

#[test]
fn destroy_without_a_terminal_needs_yes() {
    Sandbox::new().in_mode("mcp").refuses("destroy", 1).says("--yes");
}

#[test]
fn destroy_keeps_and_names_what_is_the_users() {
    let project = Sandbox::new().in_mode("mcp-llm").with(".grove/traces/one.jsonl", "{}");
    project.ok("config set explore.model mine");
    project.ok("destroy --yes").says(".grove/config.json stays").says(".grove/traces stays");
    assert_eq!(project.json(CONFIG)["mode"], "grammars");
    assert_eq!(project.json(CONFIG)["explore"]["model"], "mine");
    assert!(project.host_files().is_empty());
    project.refuses("destroy --yes", 0).says("No changes");
}

#[test]
fn the_root_is_found_from_below_but_never_at_home() {
    let project = Sandbox::new().with("src/deep/a.py", "");
    project.ok("-C src/deep init");
    assert!(project.has(".mcp.json") && !project.has("src/deep/.grove"));

    let home = project.outside("home");
    std::fs::create_dir_all(home.join(".git")).unwrap();
    std::fs::create_dir(home.join("loose")).unwrap();
    project.ok("-C ../home/loose init");
    assert!(home.join("loose/.mcp.json").exists());
    project.grove("-C ../home init").exits(1).says("home folder");
    std::fs::create_dir(home.join(".claude")).unwrap();
    project.grove("-C ../home/.claude init").exits(1).says("home folder");
    assert!(!home.join(".mcp.json").exists());
}

#[rstest]
fn output_names_a_project_that_is_not_the_working_folder(
    #[values(
        "plan",
        "apply",
        "destroy --yes",
        "doctor",
        "config set explore.tap on",
        "config show"
    )]
    command: &str,
) {
    let set_up = || Sandbox::new().with("src/a", "").in_mode("skill");
    set_up().ok(&format!("-C src {command}")).says("my projèct\n");
    set_up().ok(command).never_says("my projèct");
    let elsewhere = set_up().with("other/.git/HEAD", "");
    elsewhere.ok("init other --as skill");
    elsewhere.ok(&format!("-C other {command}")).says("my projèct/other\n");
}

#[test]
fn a_failure_and_a_summary_name_that_project_too() {
    let project = Sandbox::new().with("src/a", "").with(".mcp.json", "{");
    project.refuses("-C src init", 1).says("my projèct: .mcp.json:1:");
    project.ok("plan --format markdown src").says("Project: `src`");
}

#[test]
fn a_usage_error_exits_with_1() {
    Sandbox::new().refuses("plan --as mpc", 1).says("possible values");
}
