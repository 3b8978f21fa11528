//! Choosing agents, and the files that they share.

use serde_json::json;

use crate::common::{CONFIG, Sandbox};

#[test]
fn each_agent_gets_the_entry_in_its_own_form() {
    let project = Sandbox::new();
    project.ok("init --agents all");
    let bare = json!({"command": "grove", "args": ["serve"]});
    assert_eq!(project.json(".amp/settings.json"), json!({"amp.mcpServers": {"grove": bare}}));
    assert_eq!(project.json(".zed/settings.json"), json!({"context_servers": {"grove": bare}}));
    assert_eq!(project.json(".vscode/mcp.json")["servers"]["grove"]["type"], "stdio");
    assert_eq!(
        project.json("opencode.json"),
        json!({"mcp": {"grove": {"type": "local", "command": ["grove", "serve"]}}})
    );
    assert_eq!(
        project.read(".codex/config.toml"),
        "[mcp_servers.grove]\ncommand = \"grove\"\nargs = [\"serve\"]\n"
    );
    for agent in project.ok("agents --json").json().as_array().unwrap() {
        for file in ["config", "instructions"] {
            assert!(project.read(agent[file].as_str().unwrap()).contains("grove"));
        }
    }
}

#[test]
fn auto_finds_agents_once_and_then_they_are_declared() {
    let project = Sandbox::new()
        .with(".cursor/mcp.json", "{}")
        .with(".vscode/settings.json", "{}")
        .in_mode("mcp");
    assert_eq!(project.json(CONFIG)["harnesses"], json!(["claude-code", "cursor"]));
    project.write(".roo/mcp.json", "{}");
    project.assert_converged();
    project.ok("init --agents auto");
    assert_eq!(project.json(CONFIG)["harnesses"], json!(["claude-code", "cursor", "roo"]));
}

#[test]
fn shared_content_stays_until_its_last_agent_is_dropped() {
    let project = Sandbox::new();
    project.ok("init --agents claude-code,copilot,codex");
    project.ok("init --agents Copilot");
    assert_eq!(project.host_files().into_keys().collect::<Vec<_>>(), [".mcp.json", "AGENTS.md"]);
    project.ok("init --agents gemini");
    assert!(!project.has(".mcp.json") && !project.has("AGENTS.md"));
}

#[test]
fn an_agent_that_is_dropped_by_hand_is_cleaned_up() {
    let project = Sandbox::new();
    project.ok("init --as both --agents claude-code,kiro");
    project.edit_json(CONFIG, |config| config["harnesses"] = json!(["claude-code"]));
    project.ok("apply");
    assert_eq!(project.host_files(), Sandbox::new().in_mode("both").host_files());
}

#[test]
fn an_existing_jsonc_is_edited_and_not_joined() {
    let project = Sandbox::new().with("opencode.jsonc", "// mine\n{}").in_mode("mcp");
    assert!(project.read("opencode.jsonc").contains("grove") && !project.has("opencode.json"));
}

#[test]
fn an_unknown_agent_is_named_with_the_nearest() {
    Sandbox::new().refuses("init --agents codex,claude", 1).says("did you mean `claude-code`?");
}

#[test]
fn signed_names_change_the_list() {
    let project = Sandbox::new().with(".zed/settings.json", "{}");
    project.ok("init --agents +codex");
    assert_eq!(project.json(CONFIG)["harnesses"], json!(["claude-code", "codex", "zed"]));
    project.ok("plan --agents +gemini,-zed");
    project.ok("apply");
    assert_eq!(project.json(CONFIG)["harnesses"], json!(["claude-code", "codex", "gemini"]));
    assert_eq!(project.read(".zed/settings.json"), "{}");
    project.ok("apply --agents -codex,-roo,+Gemini");
    assert_eq!(project.json(CONFIG)["harnesses"], json!(["claude-code", "gemini"]));

    for (list, cause) in [
        ("codex,+zed", "neither adds nor drops"),
        ("+", "neither adds nor drops"),
        ("+zed,-zed", "both added and dropped"),
        ("-gemni", "did you mean `gemini`?"),
        ("-gemini,-claude-code", "every agent"),
    ] {
        project.refuses(&format!("apply --agents {list}"), 1).says(cause);
    }
}

#[test]
fn cursor_is_passed_the_workspace_unless_another_agent_shares_its_file() {
    let arguments =
        |project: &Sandbox| project.json(".cursor/mcp.json")["mcpServers"]["grove"]["args"].clone();
    let project = Sandbox::new();
    for mode in ["mcp", "mcp-llm"] {
        project.ok(&format!("init --as {mode} --agents cursor"));
        assert_eq!(arguments(&project), json!(["serve", "${workspaceFolder}"]));
    }
    let project = Sandbox::new().with(".roo/mcp.json", "{}");
    project.link(".cursor/mcp.json", "../.roo/mcp.json");
    assert_eq!(arguments(&project.in_mode("mcp")), json!(["serve"]));
}
