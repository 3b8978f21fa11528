//! `grove import` adopts what is there, and adds it only where that is safe.

use rstest::rstest;
use serde_json::{Value, json};

use super::audit::drifted;
use super::skill;
use crate::common::{CONFIG, Sandbox, assert_one_insertion};

fn left_out(plan: &Value) -> Vec<String> {
    let rows = plan["projects"][0]["left_out"].as_array().into_iter().flatten();
    rows.map(|row| {
        format!("{}: {}", row["name"].as_str().unwrap(), row["reason"].as_str().unwrap())
    })
    .collect()
}

#[test]
fn import_changes_no_byte_and_destroy_gives_all_back() {
    let project = drifted();
    let before = project.host_files();
    project.refuses("import --dry-run", 0).says("set up mode team, for claude-code, codex, cursor");
    let plan = project.ok("import --json").never_says("s3cret").json();
    insta::assert_snapshot!(left_out(&plan).join("\n"));
    for (path, bytes) in project.host_files() {
        if before.get(&path).is_some_and(|old| *old != bytes) {
            assert_one_insertion(&before[&path], &bytes);
        }
    }
    let config = project.json(CONFIG);
    let servers = json!({"db": {"command": "db-mcp", "env": {"DB_TOKEN": "${DB_TOKEN}"}}, "lint": {"command": "lint", "args": ["${workspaceFolder}"]}});
    assert_eq!(config["servers"], servers);
    assert_eq!(config["rules"], json!([".claude/rules", ".cursor/rules/go.mdc"]));
    assert_eq!(config["skills"], json!([".agents/skills/release", ".agents/skills/review"]));
    assert_eq!(project.files_with("s3cret"), [".mcp.json"]);
    assert_eq!(project.files_with("design tokens").len(), 2);

    project.refuses("import", 0).says("No changes");
    project.assert_converged();
    project.ok("destroy --yes");
    assert_eq!(project.host_files(), before);
    project.ok("import");
    project.ok("apply --as grammars");
    assert_eq!(project.host_files(), before);
}

#[test]
fn an_adopted_copy_follows_its_source_and_keeps_what_is_the_users() {
    let project = drifted();
    project.ok("import");
    project.replace(".claude/rules/web/css.md", "design", "colour");
    project.edit_json(CONFIG, |config| config["servers"]["db"]["args"] = json!(["--fast"]));
    let project = project.applied();
    assert_eq!(
        project.read(".cursor/rules/web/css.mdc"),
        "---\ndescription: CSS\nglobs: *.css\n---\n\nUse the colour tokens.\n"
    );
    assert_eq!(project.json(".mcp.json")["mcpServers"]["db"]["timeout"], 9);
    assert_eq!(project.files_with("--fast").len(), 3);
}

#[test]
fn undeclaring_deletes_with_a_backup_and_dropping_an_agent_releases() {
    let project = drifted();
    project.ok("import");
    project.ok("apply --agents -codex");
    assert_eq!(project.read(".codex/config.toml"), drifted().read(".codex/config.toml"));
    let adopted = project.read(".mcp.json");
    project.ok("config unset servers.db");
    project.ok("config unset skills");
    let project = project.applied();
    assert_eq!(project.files_with("db-mcp"), [".codex/config.toml"]);
    assert_eq!(project.files_with("Use it to release"), [".agents/skills/release/SKILL.md"]);
    assert!(project.backups().contains(&adopted) && project.backups().contains(&skill("release")));
}

#[test]
fn prefer_replaces_after_a_backup_and_destroy_does_not_undo_it() {
    let project = drifted();
    project.ok("import --prefer codex");
    project.assert_converged();
    assert!(
        project.backups().contains(&drifted().read(".mcp.json"))
            && project.backups().contains(&"bug\n".into())
    );
    project.ok("destroy --yes");
    assert_eq!(project.files_with("old.example"), [".codex/config.toml", ".mcp.json"]);
    assert_eq!(project.read(".claude/skills/triage/SKILL.md"), skill("triage"));
    assert!(!project.has(".claude/skills/triage/labels.txt"));
}

#[cfg(unix)]
#[test]
fn a_terminal_asks_where_agents_disagree() {
    let project = drifted();
    let mut session = crate::terminal::start(&project, "import");
    crate::terminal::answer(&mut session, "Agents disagree on url of the server docs", "j");
    crate::terminal::answer(&mut session, "of the skill triage", "");
    crate::terminal::answer(&mut session, "Apply this plan?", "y");
    assert_eq!(crate::terminal::exit_code(session), 0);
    assert_eq!(project.files_with("docs.example").len(), 3);
    assert!(project.has(".claude/skills/triage/labels.txt"));
}

const ONE: (&str, &str) = (".mcp.json", r#"{"mcpServers": {"s": {"command": "a"}}}"#);

#[rstest]
#[case(&[ONE, (".gitignore", ".mcp.json")], "git ignores .mcp.json")]
#[case(&[ONE, (".rulesync/mcp.json", "{}")], "rulesync generates")]
#[case(&[ONE, ("agents.toml", "[[mcp]]\nname = \"s\"\n")], "dotagents")]
#[case(&[ONE, (".claude/settings.json", r#"{"disabledMcpjsonServers": ["s"]}"#)], "disabledMcpjsonServers")]
#[case(&[ONE, (".claude/settings.json", r#"{"permissions": {"deny": ["mcp__s__drop"]}}"#)], "permissions.deny")]
#[case(&[("opencode.json", r#"{"mcp": {"s": {"type": "local", "command": ["a"]}}, "tools": {"s_*": false}}"#)], "`tools`")]
#[case(&[(".roo/mcp.json", r#"{"mcpServers": {"s": {"command": "a", "disabledTools": ["b"]}}}"#)], "disabledTools")]
#[case(&[(".cursor/mcp.json", r#"{"mcpServers": {"s": {"command": "a", "envFile": ".env"}}}"#)], "envFile")]
#[case(&[(".mcp.json", r#"{"mcpServers": {"s": {"url": "https://a.example"}}}"#)], "has no `type`")]
#[case(&[(".mcp.json", r#"{"mcpServers": {"s": {"command": "a", "args": ["plain-value"]}}}"#)], "credential")]
#[case(&[(".codex/config.toml", "[mcp_servers.s]\nurl = 'https://a.example'\nbearer_token_env_var = 'sk-s3cret'")], "not the name of a variable")]
#[case(&[(".roo/rules/s.md", "Run the tests first."), ("AGENTS.md", "- Run the tests first.")], "its text is in AGENTS.md")]
#[case(&[(".claude/rules/s.md", "Text."), (".gitignore", "s.md")], "git ignores")]
#[case(&[(".claude/skills/s/SKILL.md", "Text.")], "has no `name`")]
#[case(&[(".claude/skills/s/SKILL.md", "---\nname: s\ndescription: d\n---\n"), (".gitignore", "s/")], "git ignores")]
fn what_cannot_be_spread_is_left_out_even_if_preferred(
    #[case] files: &[(&str, &str)],
    #[case] reason: &str,
) {
    let project =
        files.iter().fold(Sandbox::new(), |project, (path, text)| project.with(path, text));
    let before = project.host_files();
    let run = project.sh("MY_TOKEN=plain-value grove import --json --prefer claude-code").exits(0);
    let plan = run.never_says("plain-value").never_says("s3cret").json();
    assert!(matches!(&left_out(&plan)[..], [only] if only.contains(reason)), "{plan}");
    assert_eq!(project.host_files(), before);
}

#[test]
fn a_config_that_cannot_be_read_stops_the_import() {
    let project = Sandbox::new().with(".codex/config.toml", "[mcp_servers.s]\ncommand = s3cret");
    project.refuses("import", 1).says(".codex/config.toml:2:").never_says("s3cret");
}

#[test]
fn a_server_goes_only_to_the_agents_that_can_have_it() {
    let project = Sandbox::new()
        .with(".qwen/settings.json", r#"{"mcpServers": {"s": {"url": "https://a.example/sse"}}}"#)
        .with(".codex/config.toml", "");
    project.ok("import").says("Codex has no SSE transport");
    assert_eq!(project.json(".mcp.json")["mcpServers"]["s"]["type"], "sse");
    assert_eq!(project.json(CONFIG)["servers"]["s"]["agents"], json!(["claude-code", "qwen"]));
}

#[test]
fn a_project_that_is_set_up_keeps_its_mode() {
    let project = drifted();
    project.ok("init --as both --agents claude-code");
    project.ok("import");
    assert_eq!(project.json(CONFIG)["mode"], "both");
    project.refuses("import", 0).says("No changes");
    project.ok("destroy --yes");
    assert_eq!(project.host_files(), drifted().host_files());
}
