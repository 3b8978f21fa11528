//! What each coding agent reads. A new agent is one more row; `docs/agents.md` has the sources.

use std::slice;

use serde_json::{Value, json};

use super::controls::{self, Controls, OWN_FILE_SYNTAX};
use super::dialects::{self, ServerDialect};
use super::folders::*;
use super::gates::{self, Gate};
use crate::error::{Error, Result};
use crate::host::Syntax;
use crate::host::json::Dialect;
use crate::text::nearest;

/// One coding agent: the files that it reads, and how it wants them spelt.
///
/// Codex has `.codex/config.toml` among its `configs` and `mcp_servers` as `servers`, so grove's entry
/// for it is the table `[mcp_servers.grove]` in that file. Its block goes to `instructions`.
#[derive(Debug, Eq)]
pub struct Agent {
    pub name: &'static str,
    pub title: &'static str,
    /// Its project config. Of several, the first that exists is used, or else the last is created.
    pub configs: &'static [&'static str],
    pub syntax: Syntax,
    /// The key under which the config lists MCP servers.
    pub servers: &'static str,
    /// How it spells grove's own server, and a team's.
    pub entry: EntryForm,
    pub dialect: &'static ServerDialect,
    /// Files other than `configs` whose presence shows that the project uses this agent.
    /// Where there are any, `configs` are shared with another agent and show nothing.
    pub signs: &'static [&'static str],
    /// Its own instruction file, which gets the block unless the agent finds one elsewhere.
    pub instructions: &'static str,
    /// Other instruction files that it has been seen to read along with that one.
    pub also_reads: &'static [&'static str],
    /// Instruction files that it reads too, but that each clone has for itself.
    pub personal_files: &'static [&'static str],
    /// Files that it reads only in some versions or settings, so that no block relies on it.
    pub may_read: &'static [&'static str],
    /// Whether `@path` in an instruction file brings in that file.
    pub follows_imports: bool,
    /// Whether it takes instruction files with the same content as one.
    pub merges_identical_files: bool,
    pub context_files: ContextFiles,
    /// The agent drops whatever lies past this many bytes of `instructions`, unless this key of its
    /// config gives another number.
    pub instruction_limit: Option<(usize, &'static str)>,
    pub gates: &'static [Gate],
    /// How it can keep the project's limits.
    pub controls: &'static Controls,
    /// Whether a byte order mark stops the agent from reading its config.
    pub rejects_bom: bool,
    /// The folders that it reads rules from, its own first.
    pub rule_folders: &'static [RuleFolder],
    /// The folders that it reads skills from. A copy goes to the first.
    pub skill_folders: &'static [&'static str],
    /// Where grove's own skill goes, in that first folder.
    pub skill: &'static str,
    /// What the user must do before the agent starts a project's server.
    pub approval: Option<&'static str>,
}

/// How an agent wants a program and its arguments spelt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryForm {
    Bare,
    Typed,
    CommandList,
    /// With the project as an argument, for an agent that may start its servers in the home folder.
    InWorkspace,
}

/// What `context.fileName`, in the agent's config, does to the instruction files that it reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ContextFiles {
    NoSuchSetting,
    Replaced,
    /// The agent reads its own file as well, which its older versions do not.
    Extended,
}

impl EntryForm {
    pub const ALL: [Self; 4] = [Self::Bare, Self::Typed, Self::CommandList, Self::InWorkspace];

    pub fn entry(self, program: &str) -> Value {
        match self {
            Self::Bare => json!({"command": program, "args": ["serve"]}),
            Self::Typed => json!({"type": "stdio", "command": program, "args": ["serve"]}),
            Self::CommandList => json!({"type": "local", "command": [program, "serve"]}),
            Self::InWorkspace => {
                json!({"type": "stdio", "command": program, "args": ["serve", WORKSPACE]})
            }
        }
    }
}

/// Cursor puts the folder that is open in the place of this.
pub const WORKSPACE: &str = "${workspaceFolder}";
pub const AGENTS_MD: &str = "AGENTS.md";
pub const CLAUDE_MD: &str = "CLAUDE.md";
pub const GEMINI_MD: &str = "GEMINI.md";
/// The files that can get a block, from the one that the fewest agents read.
pub const BLOCK_FILES: [&str; 3] = [GEMINI_MD, CLAUDE_MD, AGENTS_MD];
pub const MCP_JSON: &str = ".mcp.json";
/// Copilot reads this only while there is no `.mcp.json`.
pub const GITHUB_MCP_JSON: &str = ".github/mcp.json";

const USUAL: Agent = Agent {
    name: "",
    title: "",
    configs: &[],
    syntax: Syntax::LENIENT_JSON,
    servers: "mcpServers",
    entry: EntryForm::Bare,
    dialect: &dialects::USUAL,
    signs: &[],
    instructions: AGENTS_MD,
    also_reads: &[],
    personal_files: &[],
    may_read: &[],
    follows_imports: false,
    merges_identical_files: false,
    context_files: ContextFiles::NoSuchSetting,
    instruction_limit: None,
    gates: &[],
    controls: &controls::NONE,
    rejects_bom: false,
    rule_folders: &[],
    skill_folders: &[SHARED_SKILLS],
    skill: ".agents/skills/grove/SKILL.md",
    approval: None,
};

pub static AGENTS: &[Agent] = &[
    Agent {
        name: "claude-code",
        title: "Claude Code",
        configs: &[MCP_JSON],
        syntax: Syntax::STRICT_JSON,
        instructions: CLAUDE_MD,
        skill: ".claude/skills/grove/SKILL.md",
        approval: Some("start `claude` here and approve the grove server when it asks"),
        also_reads: &[".claude/CLAUDE.md"],
        personal_files: &["CLAUDE.local.md"],
        follows_imports: true,
        gates: gates::CLAUDE_CODE,
        controls: &controls::CLAUDE_CODE,
        dialect: &dialects::CLAUDE_CODE,
        rule_folders: &[CLAUDE_RULES],
        skill_folders: &[CLAUDE_SKILLS],
        ..USUAL
    },
    Agent {
        name: "codex",
        title: "Codex",
        configs: &[".codex/config.toml"],
        syntax: Syntax::Toml,
        servers: "mcp_servers",
        instruction_limit: Some((32 << 10, "project_doc_max_bytes")),
        approval: Some("start `codex` here and trust the project when it asks"),
        gates: gates::CODEX,
        controls: &controls::CODEX,
        dialect: &dialects::CODEX,
        skill_folders: &[SHARED_SKILLS, CODEX_SKILLS],
        ..USUAL
    },
    Agent {
        name: "gemini",
        title: "Gemini CLI",
        configs: &[".gemini/settings.json"],
        syntax: Syntax::Json(Dialect::Comments),
        instructions: GEMINI_MD,
        rejects_bom: true,
        approval: Some("start `gemini` here and trust the folder when it asks"),
        follows_imports: true,
        context_files: ContextFiles::Extended,
        gates: gates::GEMINI,
        controls: &controls::GEMINI,
        dialect: &dialects::GEMINI,
        skill_folders: &[SHARED_SKILLS, ".gemini/skills"],
        ..USUAL
    },
    Agent {
        name: "opencode",
        title: "opencode",
        configs: &["opencode.jsonc", "opencode.json"],
        servers: "mcp",
        entry: EntryForm::CommandList,
        gates: gates::OPENCODE,
        controls: &controls::OPENCODE,
        dialect: &dialects::OPENCODE,
        skill_folders: &[SHARED_SKILLS, CLAUDE_SKILLS, ".opencode/skills"],
        ..USUAL
    },
    Agent {
        name: "copilot",
        title: "GitHub Copilot CLI",
        configs: &[MCP_JSON],
        syntax: Syntax::STRICT_JSON,
        signs: &[GITHUB_MCP_JSON],
        approval: Some("start `copilot` here and trust the folder when it asks"),
        also_reads: &[CLAUDE_MD, GEMINI_MD],
        follows_imports: true,
        merges_identical_files: true,
        gates: gates::COPILOT,
        dialect: &dialects::COPILOT,
        rule_folders: &[GITHUB_RULES, CLAUDE_RULES],
        skill_folders: &[SHARED_SKILLS, CLAUDE_SKILLS, GITHUB_SKILLS],
        ..USUAL
    },
    Agent {
        name: "qwen",
        title: "Qwen Code",
        configs: &[".qwen/settings.json"],
        approval: Some("run `qwen mcp approve grove`"),
        also_reads: &["QWEN.md"],
        follows_imports: true,
        context_files: ContextFiles::Replaced,
        gates: gates::QWEN,
        controls: &controls::QWEN,
        dialect: &dialects::QWEN,
        rule_folders: &[QWEN_RULES],
        skill_folders: &[SHARED_SKILLS, ".qwen/skills"],
        ..USUAL
    },
    Agent {
        name: "vscode",
        title: "VS Code",
        configs: &[".vscode/mcp.json"],
        servers: "servers",
        entry: EntryForm::Typed,
        approval: Some("trust the workspace, and the grove server if it asks"),
        may_read: &[CLAUDE_MD],
        gates: gates::VSCODE,
        dialect: &dialects::VSCODE,
        rule_folders: &[GITHUB_RULES, CLAUDE_RULES],
        skill_folders: &[SHARED_SKILLS, CLAUDE_SKILLS, GITHUB_SKILLS],
        ..USUAL
    },
    Agent {
        name: "zed",
        title: "Zed",
        configs: &[".zed/settings.json"],
        servers: "context_servers",
        approval: Some("trust the worktree, from the mark in the title bar"),
        gates: gates::ZED,
        dialect: &dialects::ZED,
        ..USUAL
    },
    Agent {
        name: "cursor",
        title: "Cursor",
        configs: &[".cursor/mcp.json"],
        entry: EntryForm::InWorkspace,
        approval: Some("approve the grove server; for its CLI, run `agent mcp enable grove`"),
        may_read: &[CLAUDE_MD],
        gates: gates::CURSOR,
        dialect: &dialects::CURSOR,
        rule_folders: &[CURSOR_RULES],
        skill_folders: &[SHARED_SKILLS, CLAUDE_SKILLS, CODEX_SKILLS, ".cursor/skills"],
        ..USUAL
    },
    Agent {
        name: "windsurf",
        title: "Windsurf (Devin)",
        configs: &[".devin/mcp_config.json"],
        may_read: &[CLAUDE_MD],
        gates: gates::WINDSURF,
        dialect: &dialects::WINDSURF,
        rule_folders: &[DEVIN_RULES, WINDSURF_RULES, CURSOR_RULES],
        skill_folders: &[SHARED_SKILLS, CLAUDE_SKILLS, ".devin/skills", ".windsurf/skills"],
        ..USUAL
    },
    Agent {
        name: "amp",
        title: "Amp",
        configs: &[".amp/settings.jsonc", ".amp/settings.json"],
        servers: "amp.mcpServers",
        approval: Some("run `amp mcp approve grove`"),
        gates: gates::AMP,
        dialect: &dialects::AMP,
        skill_folders: &[SHARED_SKILLS, CLAUDE_SKILLS],
        ..USUAL
    },
    Agent {
        name: "kiro",
        title: "Kiro",
        configs: &[".kiro/settings/mcp.json"],
        skill: ".kiro/skills/grove/SKILL.md",
        approval: Some("trust the workspace"),
        gates: gates::KIRO,
        dialect: &dialects::KIRO,
        rule_folders: &[KIRO_RULES],
        skill_folders: &[".kiro/skills"],
        ..USUAL
    },
    Agent {
        name: "junie",
        title: "Junie",
        configs: &[".junie/mcp/mcp.json"],
        dialect: &dialects::JUNIE,
        rule_folders: &[JUNIE_RULES],
        skill_folders: &[SHARED_SKILLS, ".junie/skills"],
        ..USUAL
    },
    Agent {
        name: "roo",
        title: "Roo Code",
        configs: &[".roo/mcp.json"],
        syntax: Syntax::STRICT_JSON,
        gates: gates::ROO,
        dialect: &dialects::ROO,
        rule_folders: &[ROO_RULES],
        skill_folders: &[SHARED_SKILLS, ".roo/skills"],
        ..USUAL
    },
];

impl PartialEq for Agent {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Agent {
    /// The names that the file of its settings may have, and that file's syntax.
    pub fn settings_file(&self) -> (&'static [&'static str], Syntax) {
        match &self.controls.settings_file {
            Some(file) => (slice::from_ref(file), OWN_FILE_SYNTAX),
            None => (self.configs, self.syntax),
        }
    }

    /// The same for its hooks.
    pub fn hooks_file(&self) -> (&'static [&'static str], Syntax) {
        match self.controls.hooks.as_ref().and_then(|hooks| hooks.file.as_ref()) {
            Some(file) => (slice::from_ref(file), OWN_FILE_SYNTAX),
            None => self.settings_file(),
        }
    }

    /// Whether a rule in `folder` reaches the agent. Those that borrow Claude Code's folder take only
    /// the scoped rules from it.
    pub fn reads_rule(&self, folder: &RuleFolder, is_scoped: bool) -> bool {
        match self.rule_folders.iter().position(|own| own == folder) {
            None => false,
            Some(_) if is_scoped => folder.form != RuleForm::Plain,
            Some(index) => index == 0 || folder.form != RuleForm::Paths,
        }
    }

    /// The agent that every project starts with.
    pub fn first() -> &'static Self {
        &AGENTS[0]
    }

    /// The files whose presence shows that a project uses this agent.
    pub fn own_files(&self) -> &'static [&'static str] {
        if self.signs.is_empty() { self.configs } else { self.signs }
    }
}

pub fn names() -> Vec<&'static str> {
    AGENTS.iter().map(|agent| agent.name).collect()
}

/// The agents with these names, once each and in the table's order, however they were listed.
pub fn named<S: AsRef<str>>(wanted: &[S]) -> Result<Vec<&'static Agent>> {
    let is = |agent: &Agent, name: &S| agent.name.eq_ignore_ascii_case(name.as_ref());
    if let Some(unknown) = wanted.iter().find(|name| !AGENTS.iter().any(|agent| is(agent, name))) {
        let unknown = unknown.as_ref();
        let guess = nearest(unknown, names())
            .or_else(|| names().into_iter().find(|n| n.starts_with(unknown)));
        let guess = guess.map(|name| format!("did you mean `{name}`? ")).unwrap_or_default();
        let hint = format!("{guess}The agents are {}", names().join(", "));
        return Err(Error::new(format!("unknown agent `{unknown}`")).hint(hint));
    }
    Ok(AGENTS.iter().filter(|agent| wanted.iter().any(|name| is(agent, name))).collect())
}
