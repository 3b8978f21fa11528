//! Grove's content where the record does not lead: it is found, and removed or named.

use std::fs;

use rstest::rstest;
use serde_json::json;

use crate::common::{CONFIG, Sandbox};

fn files_that_name_grove(project: &Sandbox) -> Vec<String> {
    let mut files = project.host_files();
    files.retain(|_, bytes| bytes.to_string().contains("grove"));
    files.into_keys().collect()
}

#[rstest]
fn destroy_finds_every_agents_content_after_the_record_is_lost(
    #[values("both", "mcp-llm")] mode: &str,
) {
    let project = Sandbox::lived_in();
    project.ok(&format!("init --as {mode} --agents all"));
    fs::remove_dir_all(project.path(".grove")).unwrap();
    project.ok("destroy --yes");
    assert_eq!(files_that_name_grove(&project), [""; 0]);
    for path in ["CLAUDE.md", "AGENTS.md", ".mcp.json"] {
        assert_eq!(project.read(path), Sandbox::lived_in().read(path));
    }
}

#[test]
fn taking_one_side_of_the_config_removes_what_the_other_side_wrote() {
    let project = Sandbox::new().in_mode("both");
    let ours = project.read(CONFIG);
    project.ok("apply --agents all");
    project.write(CONFIG, ours);
    project.refuses("plan --detailed-exitcode", 2).says("GEMINI.md").says("--agents +NAME");
    project.ok("apply");
    assert_eq!(
        files_that_name_grove(&project),
        [".claude/skills/grove/SKILL.md", ".mcp.json", "CLAUDE.md"]
    );
    project.assert_converged();
}

#[rstest]
#[case::edited_block("GEMINI.md", "<!-- grove:start -->\nMine.\n<!-- grove:end -->\n")]
#[case::unclosed_block("GEMINI.md", "<!-- grove:start -->\n")]
#[case::edited_skill(".kiro/skills/grove/SKILL.md", "Mine.\n")]
#[case::own_path(
    ".roo/mcp.json",
    r#"{"mcpServers": {"grove": {"command": "/opt/grove", "args": ["serve"]}}}"#
)]
#[case::own_field(
    ".roo/mcp.json",
    r#"{"mcpServers": {"grove": {"command": "grove", "args": ["serve"], "env": {"K": "s3cret"}}}}"#
)]
#[case::unreadable(".roo/mcp.json", r#"{"mcpServers": {"grove": s3cret"#)]
fn changed_content_of_an_undeclared_agent_stays_and_is_named(
    #[case] path: &str,
    #[case] content: &str,
) {
    let project = Sandbox::new().in_mode("mcp").with(path, content);
    for command in ["plan --detailed-exitcode", "doctor", "destroy --yes"] {
        project.ok(command).says("warning").says(path).never_says("s3cret");
    }
    assert_eq!(project.read(path), content);
}

#[test]
fn mode_grammars_names_what_it_leaves_and_destroy_removes_it() {
    let entry = Sandbox::new().in_mode("mcp").read(".mcp.json");
    let project = Sandbox::new().in_mode("grammars").with(".mcp.json", entry);
    project.refuses("apply", 0).says(".mcp.json has grove's").says("grove destroy");
    project.ok("destroy --yes");
    assert_eq!(files_that_name_grove(&project), [""; 0]);
}

#[rstest]
fn without_a_record_the_braces_around_an_entry_stay(
    #[values("{\n  \"servers\": {}\n}\n", "{\n  \"inputs\": [],\n  \"servers\": {}\n}\n")] original: &str,
    #[values(true, false)] adopts: bool,
) {
    let project = Sandbox::new().with(".vscode/mcp.json", original).in_mode("mcp");
    fs::remove_dir_all(project.path(".grove")).unwrap();
    if adopts {
        project.ok("init");
    }
    project.ok("destroy --yes");
    assert_eq!(project.read(".vscode/mcp.json"), original);
}

#[rstest]
fn an_import_that_the_user_adds_to_a_created_file_stays(
    #[values("destroy --yes", "apply --as grammars", "apply --agents +codex")] command: &str,
) {
    let project = Sandbox::new().in_mode("mcp").with("AGENTS.md", "Mine.\n");
    project.replace("CLAUDE.md", "<!--", "@AGENTS.md\n<!--");
    project.ok(command);
    project.ok("destroy --yes");
    assert_eq!(project.read("CLAUDE.md"), "@AGENTS.md\n");
}

#[rstest]
fn conflict_markers_are_called_that(
    #[values(CONFIG, ".mcp.json", ".codex/config.toml", "AGENTS.md")] path: &str,
) {
    let project = Sandbox::new();
    project.ok("init --agents claude-code,codex");
    let side = project.read(path);
    project.write(path, format!("<<<<<<< HEAD\n{side}=======\n{side}>>>>>>> theirs\n"));
    for command in ["plan", "apply", "doctor"] {
        project.refuses(command, 1).says(&format!("{path}:1:1: the file has conflict markers"));
    }
}

#[test]
fn a_comment_that_config_set_replaces_is_saved_first() {
    let config = "{\"mode\": \"grammars\", \"ignore\": [\"a\" /* why */]}";
    let project = Sandbox::new().with(CONFIG, config);
    project.ok("config set ignore b").says(".grove/backups/");
    assert_eq!(project.json(CONFIG)["ignore"], json!(["b"]));
    assert!(project.files().values().any(|bytes| bytes == config));
}

#[rstest]
fn groves_pointer_goes_with_its_file_though_the_record_is_lost(
    #[values(true, false)] is_set_up_again: bool,
) {
    let project = Sandbox::new().with("CLAUDE.md", "Mine.\n");
    let before = project.files();
    project.ok("init --agents codex");
    assert!(project.read("AGENTS.md").starts_with("Read `CLAUDE.md` too"));
    std::fs::remove_dir_all(project.path(".grove")).unwrap();
    if is_set_up_again {
        project.ok("init --agents codex");
    }
    project.ok("destroy --yes");
    assert_eq!(project.files(), before);
}
