//! The settings with which each agent can keep a server, its tools or its instructions from the model.

/// One such setting. Grove only reads it: an allow list is a decision of the user's.
#[derive(Debug, PartialEq, Eq)]
pub struct Gate {
    /// The files that may hold it. `~/` is the home folder.
    pub files: &'static [&'static str],
    pub key: &'static [&'static str],
    pub rule: GateRule,
}

/// What a gate's value means. In a pattern, `*` is any text and `?` any one character.
#[derive(Debug, PartialEq, Eq)]
pub enum GateRule {
    /// Only servers of these names start. An empty list counts as no list.
    AllowsNames,
    DeniesNames,
    /// Only servers whose names match one of these patterns start.
    AllowsPatterns,
    DeniesPatterns,
    /// Only servers start that an object describes by `serverName` or `serverCommand`.
    AllowsDescribed,
    DeniesDescribed,
    /// Objects with `matches` and `action`, of which the first that matches the command decides.
    RulesOnCommands,
    /// Only tools that match one of these patterns are offered.
    AllowsTools,
    /// Patterns, which are matched against each of these spellings; `{}` is a tool's name.
    DeniesTools(&'static [&'static str]),
    /// An object from patterns to permissions, of which the last that matches this spelling decides.
    RulesOnTools(&'static str),
    /// With this JSON as the value, no server starts.
    StopsServers(&'static str),
    /// With this JSON as the value, the instruction file is not read.
    StopsInstructions(&'static str),
    /// Globs, which are matched against the absolute path of an instruction file.
    ExcludesInstructions,
}

use GateRule::*;

const fn gate(
    files: &'static [&'static str],
    key: &'static [&'static str],
    rule: GateRule,
) -> Gate {
    Gate { files, key, rule }
}

const BARE_NAME: GateRule = DeniesTools(&["{}"]);
const PREFIXED_NAME: GateRule = DeniesTools(&["mcp__grove", "mcp__grove__{}"]);

const CLAUDE_FILES: &[&str] =
    &[".claude/settings.json", ".claude/settings.local.json", "~/.claude/settings.json"];
pub const CLAUDE_CODE: &[Gate] = &[
    gate(CLAUDE_FILES, &["disabledMcpjsonServers"], DeniesNames),
    gate(CLAUDE_FILES, &["deniedMcpServers"], DeniesDescribed),
    gate(CLAUDE_FILES, &["allowedMcpServers"], AllowsDescribed),
    gate(CLAUDE_FILES, &["permissions", "deny"], PREFIXED_NAME),
    gate(CLAUDE_FILES, &["claudeMdExcludes"], ExcludesInstructions),
];

pub const CODEX: &[Gate] = &[
    gate(&[".codex/config.toml"], &["mcp_servers", "grove", "enabled_tools"], AllowsTools),
    gate(&[".codex/config.toml"], &["mcp_servers", "grove", "disabled_tools"], BARE_NAME),
];

const GEMINI_FILES: &[&str] = &[".gemini/settings.json", "~/.gemini/settings.json"];
pub const GEMINI: &[Gate] = &[
    gate(GEMINI_FILES, &["mcp", "allowed"], AllowsNames),
    gate(GEMINI_FILES, &["mcp", "excluded"], DeniesNames),
    gate(GEMINI_FILES, &["tools", "exclude"], DeniesTools(&["mcp_grove_{}"])),
    gate(&[".gemini/settings.json"], &["mcpServers", "grove", "includeTools"], AllowsTools),
    gate(&[".gemini/settings.json"], &["mcpServers", "grove", "excludeTools"], BARE_NAME),
];

const OPENCODE_FILES: &[&str] = &["opencode.jsonc", "opencode.json"];
pub const OPENCODE: &[Gate] = &[
    gate(OPENCODE_FILES, &["tools"], RulesOnTools("grove_{}")),
    gate(OPENCODE_FILES, &["permission"], RulesOnTools("grove_{}")),
];

const COPILOT_FILES: &[&str] = &[
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
    "~/.copilot/settings.json",
];
pub const COPILOT: &[Gate] = &[
    gate(COPILOT_FILES, &["disabledMcpServers"], DeniesNames),
    gate(&[".mcp.json"], &["mcpServers", "grove", "tools"], AllowsTools),
];

const QWEN_FILES: &[&str] = &[".qwen/settings.json", "~/.qwen/settings.json"];
pub const QWEN: &[Gate] = &[
    gate(QWEN_FILES, &["mcp", "allowed"], AllowsPatterns),
    gate(QWEN_FILES, &["mcp", "excluded"], DeniesPatterns),
    gate(QWEN_FILES, &["permissions", "deny"], PREFIXED_NAME),
    gate(QWEN_FILES, &["tools", "exclude"], PREFIXED_NAME),
    gate(QWEN_FILES, &["tools", "disabled"], DeniesTools(&["mcp__grove__{}"])),
    gate(&[".qwen/settings.json"], &["mcpServers", "grove", "includeTools"], AllowsTools),
    gate(&[".qwen/settings.json"], &["mcpServers", "grove", "excludeTools"], BARE_NAME),
];

const VSCODE_FILES: &[&str] = &[".vscode/settings.json"];
pub const VSCODE: &[Gate] = &[
    gate(VSCODE_FILES, &["chat.mcp.access"], StopsServers(r#""none""#)),
    gate(VSCODE_FILES, &["chat.mcp.enabled"], StopsServers("false")),
    gate(VSCODE_FILES, &["chat.useAgentsMdFile"], StopsInstructions("false")),
];

pub const ZED: &[Gate] = &[gate(&[".zed/settings.json"], &["disable_ai"], StopsServers("true"))];

pub const CURSOR: &[Gate] =
    &[gate(&[".cursor/cli.json"], &["permissions", "deny"], DeniesTools(&["Mcp(grove:{})"]))];

pub const WINDSURF: &[Gate] = &[
    gate(
        &[".devin/config.json", ".devin/config.local.json"],
        &["permissions", "deny"],
        PREFIXED_NAME,
    ),
    gate(&[".devin/mcp_config.json"], &["mcpServers", "grove", "disabledTools"], BARE_NAME),
];

const AMP_FILES: &[&str] = &[".amp/settings.jsonc", ".amp/settings.json"];
pub const AMP: &[Gate] = &[
    gate(AMP_FILES, &["amp.mcpPermissions"], RulesOnCommands),
    gate(AMP_FILES, &["amp.tools.disable"], DeniesTools(&["mcp__grove__{}"])),
    gate(AMP_FILES, &["amp.mcpServers", "grove", "includeTools"], AllowsTools),
];

pub const KIRO: &[Gate] =
    &[gate(&[".kiro/settings/mcp.json"], &["mcpServers", "grove", "disabledTools"], BARE_NAME)];

pub const ROO: &[Gate] = &[
    gate(&[".roo/mcp.json"], &["mcpServers", "grove", "disabledTools"], BARE_NAME),
    gate(VSCODE_FILES, &["roo-cline.useAgentRules"], StopsInstructions("false")),
];
