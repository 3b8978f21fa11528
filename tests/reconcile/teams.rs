//! Projects in real git repositories: sparse checkouts, and files that each clone has its own of.

use std::fs;

use rstest::rstest;

use crate::common::{CONFIG, Run, Sandbox};

fn git(project: &Sandbox, arguments: &str) -> String {
    let mut git = project.command("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.test"]);
    Run::of(git.args(arguments.split(' '))).exits(0).stdout
}

fn committed(project: Sandbox) -> Sandbox {
    for command in ["init -q", "add -A", "commit -qm start"] {
        git(&project, command);
    }
    project
}

const TEAMS: &str = r#"{"team": {"command": "t"}}"#;

#[rstest]
#[case(".codex/config.toml", "[mcp_servers.team]\n", "codex")]
#[case(".cursor/mcp.json", TEAMS, "cursor")]
#[case(".amp/settings.jsonc", TEAMS, "amp")]
fn a_file_that_is_not_checked_out_is_left_alone_and_named(
    #[case] path: &str,
    #[case] content: &str,
    #[case] agent: &str,
    #[values(true, false)] is_declared: bool,
) {
    let project = Sandbox::new().with(path, content).with("src/a", "");
    project.ok(&format!("init --agents {}", if is_declared { agent } else { "claude-code" }));
    let project = committed(project);
    let record = project.json(CONFIG)["managed"][path].clone();
    git(&project, "sparse-checkout set src .grove");

    project.ok(&format!("apply --as mcp-llm --agents +{agent}")).says(path).says("not checked out");
    assert!(!project.has(path.split('/').next().unwrap()));
    assert_eq!(project.json(CONFIG)["managed"][path], record);
    project.use_dead_model_server();
    project.grove("doctor").exits(1).says("git sparse-checkout add");

    git(&project, "sparse-checkout disable");
    project.ok("apply");
    assert!(project.read(path).contains("team") && project.read(path).contains("grove-explore"));
}

#[test]
fn a_config_that_is_not_checked_out_is_never_replaced() {
    let project = committed(Sandbox::new().with("src/a", "").in_mode("both"));
    git(&project, "sparse-checkout set src");
    for command in ["init", "plan", "destroy --yes", "doctor", "config set explore.tap on"] {
        project.refuses(command, 1).says("git sparse-checkout add .grove");
    }
    git(&project, "sparse-checkout add .grove");
    project.ok("plan");
}

#[rstest]
#[case(".mcp.json", r#"{"mcpServers": {"mine": {"command": "x"}}}"#)]
#[case("CLAUDE.md", "Mine.\n")]
fn a_teammates_own_ignored_file_leaves_the_config_clean(#[case] path: &str, #[case] own: &str) {
    let project = committed(Sandbox::new().with(".gitignore", path).in_mode("mcp"));
    project.write(path, own);
    project.ok("apply");
    assert!(project.read(path).contains("grove"));
    assert_eq!(git(&project, "status --short"), "");
    project.assert_converged();
    project.ok("destroy --yes");
    assert_eq!(project.read(path), own);
}

#[test]
fn an_agent_that_a_teammate_drops_leaves_this_clones_ignored_file() {
    let project = Sandbox::new()
        .with(".gitignore", ".cursor/\n")
        .with(".cursor/mcp.json", "{\"mcpServers\": {}}");
    let project = project.in_mode("mcp");
    let here = project.read(".cursor/mcp.json");
    fs::remove_dir_all(project.path(".cursor")).unwrap();
    project.ok("apply --agents -cursor");
    let project = committed(project).with(".cursor/mcp.json", here);

    assert_eq!(project.changes(""), ["delete .cursor/mcp.json mcpServers.grove"]);
    project.ok("apply");
    assert_eq!(project.read(".cursor/mcp.json"), "{\"mcpServers\": {}}");
    assert_eq!(git(&project, "status --short"), "");
}
