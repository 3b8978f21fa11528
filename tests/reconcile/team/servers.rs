//! Each agent's spelling of a server, and secrets that stay where they are.

use rstest::rstest;
use serde_json::{Value, json};

use super::{FIVE, db, docs};
use crate::common::{CONFIG, Sandbox};

fn with_server(agents: &str, server: Value) -> Sandbox {
    Sandbox::new().declaring(agents, json!({"servers": {"s": server}}))
}

#[test]
fn each_agent_gets_its_own_spelling() {
    let all = grove::internals::agent_names();
    let but = |mut server: Value, lacking: &[&str]| {
        server["agents"] = all.iter().copied().filter(|name| !lacking.contains(name)).collect();
        server
    };
    let servers = json!({
        "db": but(db(), &["junie"]),
        "docs": but(docs(), &["zed", "junie"]),
        "events": but(json!({"url": "https://a.example/sse", "transport": "sse"}), &["codex", "zed", "kiro", "junie"]),
        "local": {"command": "${workspaceFolder}/bin/serve"},
    });
    let project = Sandbox::new().declaring("all", json!({"servers": servers})).applied();
    let files = project.host_files().into_iter().filter(|(path, _)| !path.ends_with('/'));
    insta::assert_snapshot!(
        files.map(|(path, bytes)| format!("== {path}\n{bytes}")).collect::<String>()
    );
    project.ok("audit --detailed-exitcode");
    project.ok("destroy --yes");
    assert!(project.host_files().is_empty());
}

#[rstest]
#[case("codex", json!({"command": "a", "env": {"X": "${Y}"}}), "under its own name")]
#[case("codex", json!({"command": "a", "args": ["${Y}"]}), "expands no variable in args")]
#[case("codex", json!({"url": "https://a.example", "headers": {"X": "k ${Y}"}}), "whole header")]
#[case("codex", json!({"url": "https://a.example", "transport": "sse"}), "no SSE")]
#[case("zed", docs(), "expands no variable in headers.Authorization")]
#[case("junie", db(), "expands no variable in env.DB_TOKEN")]
#[case("windsurf", json!({"url": "https://a.example/${Y}"}), "expands no variable in url")]
#[case("roo", json!({"url": "${BASE}/mcp"}), "checks `url` before")]
#[case("copilot", json!({"command": "a", "env": {"GITHUB_TOKEN": "${GITHUB_TOKEN}"}}), "keeps GITHUB_TOKEN")]
#[case("claude-code", json!({"url": "https://a.example", "headers": {"X": "${NPM_TOKEN}"}}), "keeps NPM_TOKEN")]
#[case("claude-code", json!({"command": "a", "cwd": "tools"}), "has no `cwd`")]
#[case("claude-code", json!({"command": "a", "args": [{"literal": "${X}"}]}), "would expand")]
#[case("opencode", json!({"command": "a", "args": [{"literal": "{file:~/key}"}]}), "would expand")]
fn what_an_agent_cannot_express_is_an_error(
    #[case] agent: &str,
    #[case] server: Value,
    #[case] cause: &str,
) {
    with_server(agent, server)
        .refuses("apply", 1)
        .says(&format!("for {agent}"))
        .says(cause)
        .says("hint:");
}

#[rstest]
#[case(json!({"command": "a", "env": {"API_KEY": "s3cret"}}), "env.API_KEY looks like a credential")]
#[case(json!({"command": "a", "url": "s3cret"}), "either `command` or `url`")]
#[case(json!({"command": "npx -y s3cret"}), "has a space")]
#[case(json!({"command": "a", "arg": ["s3cret"]}), "did you mean `args`")]
#[case(json!({"command": "a", "args": "s3cret"}), "must be a list")]
#[case(json!({"command": "a", "env": {"A": "$s3cret $A"}}), "only some agents")]
#[case(json!({"command": "a", "env": {"A": "${A:-s3cret}"}}), "only some agents")]
#[case(json!({"url": "s3cret"}), "is not a URL")]
#[case(json!({"command": "a", "agents": ["claud"]}), "claude-code")]
fn a_wrong_server_is_refused_by_position_and_never_quoted(
    #[case] server: Value,
    #[case] cause: &str,
) {
    with_server("codex", server.clone())
        .refuses("plan", 1)
        .says(".grove/config.json:")
        .says(cause)
        .never_says("s3cret");
    let project = Sandbox::new().in_mode("team");
    let before = project.files();
    project
        .sh(&format!("grove config set servers.s '{server}'"))
        .exits(1)
        .says(cause)
        .never_says("s3cret");
    assert_eq!(project.files(), before);
}

#[rstest]
fn a_name_must_suit_every_agent(#[values("grove", "Grove", "my server", "../a", "é")] name: &str) {
    Sandbox::new()
        .declaring("codex", json!({"servers": {name: {"command": "a"}}}))
        .refuses("plan", 1)
        .says("has a name");
}

#[test]
fn text_stays_text_in_every_syntax() {
    let odd = "a\"b\\c\n[x]\u{7f}$word é";
    let project = with_server(FIVE, json!({"command": "a", "args": [odd], "env": {"A": "pa$word", "PASSWORD": {"literal": "dev"}}})).applied();
    assert_eq!(project.json(".mcp.json")["mcpServers"]["s"]["args"][0], odd);
    assert_eq!(project.json(".gemini/settings.json")["mcpServers"]["s"]["env"]["A"], "pa\\$word");
    project.ok("audit --detailed-exitcode");
}

#[test]
fn a_secret_that_an_agent_writes_back_is_a_leak_and_is_never_shown() {
    let project = Sandbox::new().with_team(FIVE).applied();
    project.replace(".gemini/settings.json", "${DB_TOKEN}", "s3cret");
    project.replace(".qwen/settings.json", "${DOCS_TOKEN}", "s3cret");
    for command in [
        "plan",
        "plan --json",
        "plan --format markdown",
        "plan --destroy",
        "audit",
        "audit --json",
        "import",
        "doctor --json",
    ] {
        project
            .sh(&format!("DB_TOKEN=s3cret DOCS_TOKEN=s3cret grove {command}"))
            .says("gemini")
            .never_says("s3cret");
    }
    project
        .grove("doctor")
        .exits(1)
        .says("leak")
        .says("env.DB_TOKEN")
        .says("headers.Authorization");
    project.ok("apply --force").never_says("s3cret");
    assert_eq!(project.files_with("s3cret"), [""; 0]);
    assert!(!project.read(CONFIG).contains("s3cret") && project.backups().len() == 2);
}

#[test]
fn the_users_additions_survive_updates_and_block_deletion() {
    let project = with_server("claude-code,codex", db()).applied();
    project.edit_json(".mcp.json", |file| {
        file["mcpServers"]["s"]["env"]["MINE"] = "s3cret".into();
        file["mcpServers"]["s"]["timeout"] = 9.into();
    });
    project.replace(
        ".codex/config.toml",
        r#"["DB_TOKEN"]"#,
        "[\"DB_TOKEN\", \"MINE\"]\nstartup_timeout_sec = 9 # slow",
    );
    project.assert_converged();
    project.declare("servers", json!({"s": {"command": "db2", "env": {"NEW": "${NEW}"}}}));
    project.ok("apply").says("changed command: db2").never_says("s3cret");
    project.assert_converged();
    let expected =
        json!({"command": "db2", "env": {"MINE": "s3cret", "NEW": "${NEW}"}, "timeout": 9});
    assert_eq!(project.json(".mcp.json")["mcpServers"]["s"], expected);
    let toml = "[mcp_servers.s]\ncommand = \"db2\"\nenv_vars = [\"NEW\", \"MINE\"]\nstartup_timeout_sec = 9 # slow\n";
    assert_eq!(project.read(".codex/config.toml"), toml);

    project.declare("servers", json!({"s": {"command": "db2", "env": {"MINE": "other"}}}));
    project.refuses("apply", 3).never_says("s3cret");
    project.declare("servers", json!({"s": docs()}));
    project.refuses("apply", 3).says("fields of yours: env.MINE, timeout");
    project.declare("servers", json!({}));
    project.refuses("apply", 3).says("fields of yours").never_says("s3cret");
}

#[test]
fn another_server_of_that_name_is_a_conflict() {
    let mine = r#"{"mcpServers": {"s": {"command": "orchard", "args": ["s3cret"]}}}"#;
    let project = with_server("claude-code", db()).with(".mcp.json", mine);
    project.refuses("apply", 3).never_says("orchard").never_says("s3cret");
    project.ok("apply --force").never_says("s3cret");
    assert_eq!(project.backups(), [mine]);
}

#[test]
fn agents_that_share_a_file_must_agree_on_the_entry() {
    let linked = |server| {
        let project = with_server("claude-code,cursor", server).with(".mcp.json", "{}");
        project.link(".cursor/mcp.json", "../.mcp.json");
        project
    };
    let project = linked(json!({"url": "https://a.example"})).applied();
    assert_eq!(project.json(".mcp.json")["mcpServers"]["s"]["type"], "http");
    linked(db()).refuses("apply", 1).says("Claude Code and Cursor both read this file");
}

#[cfg(unix)]
#[test]
fn the_doctor_checks_commands_and_variables_and_starts_nothing() {
    let project =
        with_server("codex", json!({"command": "./serve", "env": {"T": "${T}"}})).applied();
    project
        .grove("doctor")
        .exits(1)
        .says("needs the variable T")
        .says("`./serve`, which is not installed");
    project.write("serve", "#!/bin/sh\ntouch started\n");
    project.set_mode("serve", 0o755);
    project.sh("T=s3cret grove doctor").exits(0).never_says("s3cret");
    assert!(!project.has("started"));
}

#[test]
fn an_allow_list_that_shuts_a_server_out_is_a_warning() {
    let project = with_server("gemini", db())
        .with(".gemini/settings.json", r#"{"mcp": {"allowed": ["other"]}}"#);
    project.ok("apply").says("stops Gemini CLI from starting the server s");
}

#[test]
fn a_teammates_change_updates_a_file_that_git_ignores() {
    let project = with_server("claude-code", db()).with(".gitignore", ".mcp.json\n").applied();
    let stale = project.read(".mcp.json");
    project.edit_json(CONFIG, |config| config["servers"]["s"]["args"] = json!(["--other"]));
    let project = project.applied().with(".mcp.json", stale);
    let config = project.read(CONFIG);
    assert_eq!(project.changes(""), ["update .mcp.json mcpServers.s"]);
    assert_eq!(project.applied().read(CONFIG), config);
}
