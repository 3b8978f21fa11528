//! Projects that an earlier grove set up, and configs that a later one wrote.

use rstest::rstest;
use serde_json::json;

use crate::common::{CONFIG, Sandbox};

const OLD: &str = r#"{"provider": "llamacpp", "model": "m", "mode": "aggressive", "mine": 1}"#;
const OLD_BLOCK: &str = "<!-- grove:start -->\nWhat an older grove said.\n<!-- grove:end -->\n";

#[test]
fn explore_json_is_migrated() {
    let project = Sandbox::new().with(".grove/explore.json", OLD);
    assert_eq!(project.ok("config get explore.steering").stdout, "strict\n");
    project.refuses("config set explore.tap on", 1).says("grove apply");
    project.refuses("plan", 0).says("delete .grove/explore.json");
    project.ok("apply");

    let config = project.json(CONFIG);
    assert_eq!(config["mode"], "mcp-llm");
    for (key, value) in [
        ("steering", json!("strict")),
        ("model", json!("m")),
        ("mine", json!(1)),
        ("tap", json!(false)),
    ] {
        assert_eq!(config["explore"][key], value);
    }
    assert!(!project.has(".grove/explore.json"));
    project.assert_converged();
}

#[test]
fn an_explore_json_that_says_something_else_stays() {
    let project = Sandbox::new().in_mode("mcp-llm").with(".grove/explore.json", OLD);
    project.assert_converged();
    project.ok("destroy --yes").says(".grove/explore.json stays");
}

#[test]
fn a_project_of_grove_0_5_is_taken_over() {
    let config = json!({"version": 1, "mode": "mcp-llm", "explore": {"steering": "aggressive"}, "harnesses": ["claude-code", "windsurf"]});
    let servers = json!({"mcpServers": {
        "grove": {"args": ["serve", "--standard"], "command": "C:\\bin\\grove.exe"},
        "grove-explore": {"args": [], "command": "grove-explore"},
    }});
    let project = Sandbox::new()
        .with(CONFIG, config.to_string())
        .with(".mcp.json", servers.to_string())
        .with(".windsurf/mcp.json", servers.to_string())
        .with("CLAUDE.md", format!("Mine.\n\n{OLD_BLOCK}"))
        .with("AGENTS.md", OLD_BLOCK);
    project.refuses("init --as mcp --agents claude-code", 3).says("2 conflicts").says("grove 0.5");
    project.ok("init --as mcp --agents claude-code --force");

    assert_eq!(
        project.json(".mcp.json"),
        json!({"mcpServers": {"grove": {"command": "grove", "args": ["serve"]}}})
    );
    assert_eq!(project.json(CONFIG)["explore"]["steering"], "strict");
    project.ok("destroy --yes");
    assert_eq!(project.host_files(), Sandbox::new().with("CLAUDE.md", "Mine.\n").host_files());
}

#[test]
fn elsewhere_a_block_that_is_not_groves_and_not_wanted_is_left_alone() {
    assert_eq!(
        Sandbox::new().with("AGENTS.md", OLD_BLOCK).in_mode("mcp").read("AGENTS.md"),
        OLD_BLOCK
    );
}

#[test]
fn a_higher_version_is_refused() {
    Sandbox::new()
        .with(CONFIG, r#"{"version": 3, "mode": "later"}"#)
        .refuses("init", 1)
        .says("upgrade grove");
}

/// `fixtures/config-v1` is a project as the first release stored it. Never regenerate it.
#[test]
fn a_stored_project_of_version_1_still_opens() {
    let project = Sandbox::new();
    for (path, bytes) in crate::common::files_in("fixtures/config-v1".as_ref()) {
        path.strip_suffix(".in")
            .into_iter()
            .for_each(|path| project.write(&path.replace("dot-", "."), &bytes));
    }
    project.ok("apply");
    project.ok("destroy --yes");
    let original = Sandbox::new()
        .with("CLAUDE.md", "Mine.")
        .with(".mcp.json", "{\n}")
        .with(".groove/config.json", r#"{"maxAgents": 10.0}"#);
    assert_eq!(project.host_files(), original.host_files());
}

/// `fixtures/set-up-by-0.6.0` has, by path, the files that the 0.6.0 release left in each mode with
/// every agent and `groove.maxAgents`. Never regenerate them.
fn set_up_by_0_6_0(mode: &str) -> Sandbox {
    let stored = std::fs::read(format!("fixtures/set-up-by-0.6.0/{mode}.json")).unwrap();
    let files: std::collections::BTreeMap<String, String> =
        serde_json::from_slice(&stored).unwrap();
    files.iter().fold(Sandbox::new(), |project, (path, content)| project.with(path, content))
}

fn before_0_6_0() -> Sandbox {
    Sandbox::new().with("AGENTS.md", "Mine.\n").with(".mcp.json", "{\n  \"mcpServers\": {}\n}\n")
}

#[rstest]
fn a_project_of_0_6_0_converges_in_any_mode_and_is_restored(
    #[values("mcp", "skill", "both", "mcp-llm", "grammars")] from: &str,
    #[values("mcp", "skill", "both", "mcp-llm", "team", "grammars")] to: &str,
) {
    let project = set_up_by_0_6_0(from);
    project.ok(&format!("apply --as {to}"));
    project.assert_converged();
    let fresh = before_0_6_0();
    fresh.ok(&format!("init --as {to} --agents all"));
    let mut files = project.host_files();
    files.retain(|path, _| !path.starts_with(".groove"));
    assert_eq!(files, fresh.host_files());
    project.ok("destroy --yes");
    assert_eq!(project.host_files(), before_0_6_0().host_files());
}

#[test]
fn cursors_entry_of_0_6_0_is_updated_around_the_users_additions() {
    let project = set_up_by_0_6_0("mcp");
    project.replace(
        ".cursor/mcp.json",
        r#""command": "grove","#,
        r#""command": "grove", /* mine */ "env": {"A": "1"},"#,
    );
    project.ok("apply");
    let entry = project.read(".cursor/mcp.json");
    assert!(
        entry.contains(r#"/* mine */ "env""#) && entry.contains("${workspaceFolder}"),
        "{entry}"
    );

    // A clone in which git ignores the file still has the old entry when the new record arrives.
    project.write(".cursor/mcp.json", set_up_by_0_6_0("mcp").read(".cursor/mcp.json"));
    assert_eq!(project.changes(""), ["update .cursor/mcp.json mcpServers.grove"]);
    project.replace(".cursor/mcp.json", r#"["serve"]"#, r#"["serve" /* mine */]"#);
    project.refuses("apply", 3).says("comment of yours");
}

#[test]
fn a_pass_through_grammars_drops_the_keys_that_0_6_0_forced_on_groove() {
    let project = set_up_by_0_6_0("mcp").in_mode("grammars").in_mode("mcp");
    assert_eq!(project.json(".groove/config.json"), json!({"maxAgents": 6}));
}
