//! The agents' own allow and deny lists. Plan, apply and the doctor all report them.

use rstest::rstest;

use crate::common::Sandbox;

const CLAUDE: &str = ".claude/settings.json";
const GEMINI: &str = ".gemini/settings.json";
const QWEN: &str = ".qwen/settings.json";
const AMP: &str = ".amp/settings.json";
const VSCODE: &str = ".vscode/settings.json";

#[rstest]
#[case("claude-code", CLAUDE, r#"{"disabledMcpjsonServers": ["s3cret", "grove"]}"#)]
#[case(
    "claude-code",
    ".claude/settings.local.json",
    r#"{"deniedMcpServers": [{"serverName": "grove"}]}"#
)]
#[case("claude-code", CLAUDE, r#"{"deniedMcpServers": [{"serverCommand": ["grove", "serve"]}]}"#)]
#[case("claude-code", CLAUDE, r#"{"allowedMcpServers": []}"#)]
#[case(
    "claude-code",
    CLAUDE,
    r#"{"allowedMcpServers": [{"serverName": "grove"}, {"serverCommand": ["s3cret"]}]}"#
)]
#[case("claude-code", CLAUDE, r#"{"permissions": {"deny": ["mcp__grove"]}}"#)]
#[case("claude-code", CLAUDE, r#"{"permissions": {"deny": ["mcp__*"]}}"#)]
#[case("claude-code", CLAUDE, r#"{"claudeMdExcludes": ["**/CLAUDE.md"]}"#)]
#[case("gemini", GEMINI, r#"{"mcp": {"allowed": ["s3cret"]}}"#)]
#[case("gemini", GEMINI, r#"{"mcp": {"allowed": ["grove"], "excluded": ["grove"]}}"#)]
#[case(
    "gemini",
    GEMINI,
    r#"{"mcpServers": {"grove": {"command": "grove", "args": ["serve"], "includeTools": []}}}"#
)]
#[case("qwen", QWEN, r#"{"mcp": {"allowed": []}}"#)]
#[case("qwen", QWEN, r#"{"mcp": {"excluded": ["*r?ve"]}}"#)]
#[case(
    "codex",
    ".codex/config.toml",
    "[mcp_servers.grove]\ncommand = \"grove\"\nargs = [\"serve\"]\nenabled_tools = [\"x\"]\n"
)]
#[case("codex", ".codex/config.toml", "project_doc_max_bytes = 0\n")]
#[case("opencode", "opencode.json", r#"{"tools": {"grove*": false}}"#)]
#[case("opencode", "opencode.json", r#"{"permission": {"grove_*": "allow", "*": "deny"}}"#)]
#[case("copilot", ".github/copilot/settings.json", r#"{"disabledMcpServers": ["grove"]}"#)]
#[case("vscode", VSCODE, r#"{"chat.mcp.access": "none", /* why */ }"#)]
#[case("vscode", VSCODE, r#"{"chat.useAgentsMdFile": false}"#)]
#[case("zed", ".zed/settings.json", r#"{"disable_ai": true}"#)]
#[case("cursor", ".cursor/cli.json", r#"{"permissions": {"deny": ["Mcp(grove:*)"]}}"#)]
#[case("windsurf", ".devin/config.json", r#"{"permissions": {"deny": ["mcp__grove__*"]}}"#)]
#[case(
    "amp",
    AMP,
    r#"{"amp.mcpPermissions": [{"matches": {"command": "*"}, "action": "reject"}]}"#
)]
#[case("amp", AMP, r#"{"amp.tools.disable": ["mcp__*"]}"#)]
#[case("roo", VSCODE, r#"{"roo-cline.useAgentRules": false}"#)]
fn a_setting_that_shuts_grove_out_is_reported(
    #[case] agent: &str,
    #[case] path: &str,
    #[case] content: &str,
) {
    let project = Sandbox::new().with(path, content);
    for command in ["plan", "apply"] {
        let run = project.ok(&format!("{command} --agents {agent}")).never_says("s3cret");
        let is_the_warning = |line: &str| line.starts_with("warning:") && line.contains(path);
        assert!(run.stderr.lines().any(is_the_warning), "{}", run.stderr);
    }
    project.grove("doctor").exits(1).says(path).says("1 thing to fix").never_says("s3cret");
}

#[rstest]
#[case(
    "claude-code",
    CLAUDE,
    r#"{"disabledMcpjsonServers": ["groves"], "enabledMcpjsonServers": ["a"]}"#
)]
#[case("claude-code", CLAUDE, r#"{"allowedMcpServers": [{"serverName": "grove"}]}"#)]
#[case("claude-code", CLAUDE, r#"{"allowedMcpServers": [{"serverCommand": ["grove", "serve"]}]}"#)]
#[case("claude-code", CLAUDE, r#"{"permissions": {"deny": ["Bash(*)", "mcp__grove2__*"]}, "claudeMdExcludes": ["**/old/CLAUDE.md"]}"#)]
#[case("gemini", GEMINI, r#"{"mcp": {"allowed": []}}"#)]
#[case("qwen", QWEN, r#"{"mcp": {"allowed": ["gr*"], "excluded": ["gr?"]}}"#)]
#[case("opencode", "opencode.json", r#"{"permission": {"*": "deny", "grove_*": "ask"}}"#)]
#[case("amp", AMP, r#"{"amp.mcpPermissions": [{"matches": {"url": "*"}, "action": "reject"}]}"#)]
#[case("vscode", VSCODE, r#"{"chat.mcp.access": "all", "chat.useAgentsMdFile": true}"#)]
#[case("codex", CLAUDE, r#"{"disabledMcpjsonServers": ["grove"]}"#)]
fn a_setting_that_lets_grove_in_is_not(
    #[case] agent: &str,
    #[case] path: &str,
    #[case] content: &str,
) {
    let project = Sandbox::new().with(path, content);
    project.ok(&format!("init --agents {agent}")).never_says("warning");
    project.ok("doctor").never_says("warning");
}

#[rstest]
#[case("kiro", ".kiro/settings/mcp.json", "disabledTools")]
#[case("roo", ".roo/mcp.json", "disabledTools")]
#[case("qwen", QWEN, "excludeTools")]
fn one_denied_tool_only_warns(#[case] agent: &str, #[case] path: &str, #[case] field: &str) {
    let project = Sandbox::new();
    project.ok(&format!("init --agents {agent}"));
    project.edit_json(path, |file| file["mcpServers"]["grove"][field] = serde_json::json!(["map"]));
    project.ok("doctor").says("warning").says("from using grove's map\n");
}

#[test]
fn the_home_folders_lists_count_and_allow_lists_are_joined() {
    let project = Sandbox::new().in_mode("mcp");
    project
        .write("../home/.claude/settings.json", r#"{"allowedMcpServers": [{"serverName": "a"}]}"#);
    project.grove("doctor").exits(1).says("~/.claude/settings.json");
    project.write(CLAUDE, r#"{"allowedMcpServers": [{"serverName": "grove"}]}"#);
    project.ok("doctor");
}

#[test]
fn a_mode_without_a_server_does_not_mind() {
    let project = Sandbox::new().with(CLAUDE, r#"{"disabledMcpjsonServers": ["grove"]}"#);
    project.ok("init --as skill").never_says("warning");
}
