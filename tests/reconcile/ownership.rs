//! Grove touches only what is its own, and says so when it cannot tell.

use rstest::rstest;
use serde_json::json;

use crate::common::{CONFIG, Sandbox};

fn edited_block() -> Sandbox {
    let project = Sandbox::lived_in().in_mode("mcp");
    project.replace("CLAUDE.md", "## Reading code", "My own rule.\n\n## Reading code");
    project
}

#[rstest]
fn an_edit_inside_the_block_is_a_conflict(
    #[values("apply", "init --as skill", "destroy --yes", "plan")] command: &str,
) {
    edited_block().refuses(command, 3).says("-My own rule.").says("--force").says("`ignore`");
}

#[test]
fn force_saves_a_private_backup_that_git_ignores() {
    let project = edited_block();
    let edited = project.read("CLAUDE.md");
    let backup = project.ok("apply --force --json").json()["projects"][0]["changes"][0]["backup"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(project.read(&backup), edited);
    #[cfg(unix)]
    assert_eq!(project.mode(&backup), 0o600);
    assert_eq!(project.read(".grove/backups/.gitignore"), "*\n");
    assert_eq!(project.host_files(), Sandbox::lived_in().in_mode("mcp").host_files());
    project.ok("destroy --yes").says(".grove/backups stays");
}

#[test]
fn an_ignored_file_is_left_alone_even_when_broken() {
    let project = edited_block().with(".mcp.json", "{ broken");
    project.ok("config set ignore ./CLAUDE.md,.mcp.json");
    let before = project.host_files();
    project.assert_converged();
    project.ok("init --as mcp-llm");
    project.ok("destroy --yes");
    assert_eq!(project.host_files(), before);
}

#[test]
fn the_users_own_server_named_grove_is_a_conflict_only_where_grove_needs_the_name() {
    let entry = r#"{"mcpServers": {"grove": {"command": "orchard", "args": ["--key", "s3cret"], "env": {"K": "s3cret"}}}}"#;
    let project = Sandbox::new().with(".mcp.json", entry);
    project.refuses("init --as mcp", 3).says("\"env\"").never_says("s3cret").never_says("orchard");
    project.ok("init --as skill");
    project.ok("destroy --yes");
    assert_eq!(project.read(".mcp.json"), entry);

    project.ok("init --as mcp --force").never_says("s3cret");
    assert_eq!(
        project.json(".mcp.json")["mcpServers"]["grove"],
        json!({"command": "grove", "args": ["serve"]})
    );
}

#[rstest]
fn a_changed_command_is_a_conflict(#[values("/opt/bin/grove", "wrapper")] command: &str) {
    let project = Sandbox::lived_in().in_mode("mcp");
    project.edit_json(".mcp.json", |file| file["mcpServers"]["grove"]["command"] = command.into());
    project.refuses("apply", 3).says(command);
    project.refuses("destroy --yes", 3);
}

#[test]
fn all_conflicts_are_reported_together() {
    let project = edited_block();
    project.edit_json(".mcp.json", |file| {
        file["mcpServers"]["grove"]["args"] = json!(["serve", "--token=s3cret"])
    });
    project.refuses("apply", 3).says("2 conflicts").never_says("s3cret");
}

#[test]
fn fields_that_the_user_adds_survive_updates_and_block_deletion() {
    let project = Sandbox::lived_in().in_mode("mcp");
    project.edit_json(".mcp.json", |file| {
        file["mcpServers"]["grove"]["env"] = json!({"KEY": "s3cret"})
    });
    project.assert_converged();
    project.ok("init --as mcp-llm").never_says("s3cret");
    let expected = json!({"command": "grove-explore", "args": ["serve"], "env": {"KEY": "s3cret"}});
    assert_eq!(project.json(".mcp.json")["mcpServers"]["grove"], expected);
    project.refuses("init --as skill", 3).says("fields of yours: env").never_says("s3cret");
}

#[test]
fn a_comment_inside_the_entry_blocks_deletion() {
    let project = Sandbox::new();
    project.ok("init --agents vscode,codex");
    project.replace(".vscode/mcp.json", r#""command": "grove","#, r#""command": "grove", // mine"#);
    project.replace(".codex/config.toml", r#"["serve"]"#, r#"["serve"] # mine"#);
    project.ok("init --as mcp-llm");
    project.refuses("destroy --yes", 3).says("2 conflicts").says("comment of yours");
}

#[rstest]
fn a_neighbours_key_is_in_no_output(
    #[values("plan", "plan --json", "plan --format markdown", "init", "doctor")] command: &str,
) {
    let minified = r#"{"mcpServers":{"a":{"env":{"KEY":"s3cret"}}}}"#;
    for content in
        [minified, &minified.replace("}}}}", "},}}}"), &minified.replace("\"s3cret\"", "s3cret")]
    {
        let project = Sandbox::new().in_mode("skill").with(".mcp.json", content);
        project.replace(CONFIG, r#""mode": "skill""#, r#""mode": "mcp""#);
        project.grove(command).says(".mcp.json").never_says("s3cret");
        assert!(!project.read(CONFIG).contains("s3cret"));
    }
}

#[test]
fn formatters_cause_no_drift() {
    let project = Sandbox::lived_in().in_mode("both");
    project.edit_json(".mcp.json", |file| {
        file["mcpServers"]["grove"] =
            json!({"type": "stdio", "args": ["serve"], "command": "grove", "env": {}})
    });
    project.edit_json(CONFIG, |file| file.sort_all_objects());
    for path in ["CLAUDE.md", ".claude/skills/grove/SKILL.md"] {
        project.write(
            path,
            project
                .read(path)
                .replace("\n- ", "\n*\t")
                .replace(". ", ".\n  ")
                .replace("-->\n\n", "-->  \n"),
        );
    }
    for path in project.files().keys().filter(|path| !path.ends_with('/')) {
        project.write(path, format!("\u{feff}{}", project.read(path).replace('\n', "\r\n")));
    }
    project.assert_converged();
    project.ok("init --as mcp-llm");
    assert!(!project.read("CLAUDE.md").replace("\r\n", "").contains('\n'));
    project.ok("destroy --yes");
    assert!(project.files().values().all(|bytes| !bytes.to_string().contains("grove")));
}

#[test]
fn content_that_is_already_right_is_adopted() {
    let project = Sandbox::lived_in().in_mode("mcp");
    let installed = project.files();
    std::fs::remove_dir_all(project.path(".grove")).unwrap();
    assert_eq!(
        project.changes("")[..2],
        ["adopt .mcp.json mcpServers.grove", "adopt CLAUDE.md block"]
    );
    project.ok("init");
    assert_eq!(project.files(), installed);
}

#[test]
fn content_that_is_gone_is_forgotten() {
    let project = Sandbox::lived_in().in_mode("mcp");
    project.write(".mcp.json", "{}");
    assert!(project.changes("--as skill").contains(&"forget .mcp.json mcpServers.grove".into()));
    project.ok("apply");
    assert_eq!(project.read(".mcp.json"), "{}");
}

#[test]
fn a_newer_revision_is_left_alone_until_the_mode_changes() {
    let project = edited_block();
    let text = project.read("CLAUDE.md");
    let inside =
        text.split("<!-- grove:start -->").nth(1).unwrap().replace("<!-- grove:end -->", "");
    let record = |revision: u32| {
        project.edit_json(CONFIG, |config| {
            let block = &mut config["managed"]["CLAUDE.md"]["resources"]["block"];
            (block["hash"], block["revision"]) =
                (grove::internals::hash_of_text(&inside).to_string().into(), revision.into());
        });
    };
    record(0);
    assert_eq!(project.changes(""), ["update CLAUDE.md block"]);
    record(999);
    project.refuses("apply", 0).says("a newer grove");
    assert_eq!(project.changes("--as both")[0], "update CLAUDE.md block");
}

#[test]
fn the_record_never_supplies_a_path() {
    let project = Sandbox::new().in_mode("skill");
    let skill = project.read(".claude/skills/grove/SKILL.md");
    project.write("src/main.rs", &skill);
    project.write("../victim", &skill);
    project.edit_json(CONFIG, |config| {
        for path in ["src/main.rs", "../victim"] {
            config["managed"][path] = config["managed"][".claude/skills/grove/SKILL.md"].clone();
        }
    });
    project.ok("destroy --yes").says("forget");
    assert_eq!([project.read("src/main.rs"), project.read("../victim")], [&skill[..]; 2]);
}

#[rstest]
fn recreating_a_file_in_another_clone_changes_no_record(
    #[values(".mcp.json", "CLAUDE.md")] path: &str,
) {
    let project = Sandbox::lived_in();
    std::fs::remove_file(project.path("AGENTS.md")).unwrap();
    let project = project.in_mode("mcp");
    let config = project.read(CONFIG);
    std::fs::remove_file(project.path(path)).unwrap();
    project.ok("apply");
    assert!(project.has(path));
    assert_eq!(project.read(CONFIG), config);
    project.ok("destroy --yes");
    assert!(!project.has(path));
}

#[test]
fn a_project_that_starts_in_grammars_is_not_searched() {
    let project = Sandbox::new().in_mode("mcp");
    std::fs::remove_dir_all(project.path(".grove")).unwrap();
    let before = project.host_files();
    assert_eq!(project.in_mode("grammars").in_mode("grammars").host_files(), before);
}

#[test]
fn a_teammates_switch_updates_an_entry_that_git_ignores() {
    let stale = Sandbox::new().in_mode("mcp").read(".mcp.json");
    let project = Sandbox::new().in_mode("mcp-llm").with(".mcp.json", stale);
    assert_eq!(project.changes(""), ["update .mcp.json mcpServers.grove"]);
}

#[test]
fn forcing_over_a_remote_server_replaces_the_whole_entry() {
    let project = Sandbox::new().in_mode("mcp");
    project.edit_json(".mcp.json", |file| {
        file["mcpServers"]["grove"] = json!({"type": "http", "url": "x"})
    });
    project.ok("apply --force");
    assert_eq!(
        project.json(".mcp.json")["mcpServers"]["grove"],
        json!({"command": "grove", "args": ["serve"]})
    );
}
