//! Agents' files of kinds that grove does not manage.

use crate::project::Tree;

/// Where agents keep what grove does not manage.
const UNMANAGED: &[(&str, &[&str])] = &[
    (
        "commands",
        &[
            ".agents/commands",
            ".claude/commands",
            ".codex/prompts",
            ".cursor/commands",
            ".gemini/commands",
            ".github/prompts",
            ".junie/commands",
            ".opencode/command",
            ".opencode/commands",
            ".qwen/commands",
            ".roo/commands",
            ".windsurf/workflows",
        ],
    ),
    (
        "sub-agents",
        &[
            ".claude/agents",
            ".codex/agents",
            ".cursor/agents",
            ".devin/agents",
            ".gemini/agents",
            ".github/agents",
            ".junie/agents",
            ".kiro/agents",
            ".opencode/agent",
            ".opencode/agents",
            ".qwen/agents",
            ".roomodes",
        ],
    ),
    (
        "hooks",
        &[
            ".claude/hooks",
            ".codex/hooks.json",
            ".cursor/hooks.json",
            ".devin/hooks.v1.json",
            ".github/hooks",
            ".kiro/hooks",
            ".opencode/plugins",
        ],
    ),
    ("settings", &[".claude/settings.json", ".cursor/cli.json", ".devin/config.json"]),
    ("older rule files", &[".clinerules", ".cursorrules", ".rules", ".windsurfrules"]),
];

pub(super) fn unmanaged(tree: &Tree) -> Vec<String> {
    let mut found = Vec::new();
    for (what, paths) in UNMANAGED {
        let present: Vec<_> = paths.iter().copied().filter(|path| tree.has(path)).collect();
        if !present.is_empty() {
            found.push(format!("{what} in {}", present.join(", ")));
        }
    }
    found
}
