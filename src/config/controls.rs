//! The settings and hooks with which each agent can enforce a limit. `docs/limits.md` has the table.

use serde_json::{Value, json};

use super::limits::LimitKey;
use crate::host::Syntax;

#[derive(Debug, PartialEq, Eq)]
pub struct Controls {
    /// Where its settings are, if that is not its config. Such a file is strict JSON.
    pub settings_file: Option<&'static str>,
    /// One user's settings for the project, which win over those.
    pub personal_settings_file: Option<&'static str>,
    pub knobs: &'static [Knob],
    pub hooks: Option<Hooks>,
    /// How it falls short of a key that it honours. Each completes a sentence that starts with its name.
    pub caveats: &'static [(LimitKey, &'static str)],
}

/// One setting of an agent's that a limit needs.
#[derive(Debug, PartialEq, Eq)]
pub struct Knob {
    pub limit: LimitKey,
    /// Dotted.
    pub key: &'static str,
    pub form: KnobForm,
}

/// How the agent wants a limit's value spelt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KnobForm {
    AsDeclared,
    /// For a variable of the environment.
    Text,
    WholePercent,
    PercentAsText,
    /// This number, whatever is declared.
    Fixed(u64),
    /// This number if the flag is false, and otherwise nothing.
    IfOff(u64),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Hooks {
    /// Where they are declared, if not with the settings. Such a file is strict JSON.
    pub file: Option<&'static str>,
    pub protocol: Protocol,
    pub before_tool: &'static str,
    pub after_tool: &'static str,
    /// Matches the tools that edit a file.
    pub edit_tools: &'static str,
    /// The flag in its settings, and the value, with which no hook runs.
    pub off_switch: (&'static [&'static str], bool),
    /// What each user must do before a project's hook runs.
    pub approval: Option<&'static str>,
}

/// Whose input, replies and transcripts a hook deals with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    ClaudeCode,
    Codex,
    Gemini,
    Qwen,
}

/// One of grove's hooks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum HookKind {
    /// Before a tool: stop an agent that has passed its token ceiling
    Ceiling,
    /// After a tool: report a passed ceiling, to an agent that shows no message before one
    Report,
    /// After an edit: tell the agent of the syntax errors that it brought in
    Check,
}

/// The key under which every agent lists its hooks by event, and a group of an event's its commands.
pub const HOOKS_KEY: &str = "hooks";
pub const OWN_FILE_SYNTAX: Syntax = Syntax::STRICT_JSON;

impl HookKind {
    pub const ALL: [Self; 3] = [Self::Ceiling, Self::Report, Self::Check];

    pub fn name(self) -> &'static str {
        self.invocation().rsplit(' ').next().unwrap_or_default()
    }

    /// What every command for this hook has in it.
    pub fn invocation(self) -> &'static str {
        match self {
            Self::Ceiling => "grove hook ceiling",
            Self::Report => "grove hook report",
            Self::Check => "grove hook check",
        }
    }

    pub fn limit(self) -> LimitKey {
        match self {
            Self::Ceiling => LimitKey::TokenCeiling,
            Self::Report => LimitKey::AutoRotate,
            Self::Check => LimitKey::CheckAfterEdit,
        }
    }
}

impl Hooks {
    /// Whether the agent needs this hook for the limits that are `requested`.
    pub fn needs(&self, kind: HookKind, requested: &[LimitKey]) -> bool {
        requested.contains(&kind.limit())
            && (kind != HookKind::Report
                || (self.reporter() == kind && requested.contains(&LimitKey::TokenCeiling)))
    }

    /// The hook that reports a passed ceiling. Before a tool, Qwen Code drops all but a refusal.
    pub fn reporter(&self) -> HookKind {
        if self.protocol == Protocol::Qwen { HookKind::Report } else { HookKind::Ceiling }
    }

    pub fn event(&self, kind: HookKind) -> &'static str {
        match kind {
            HookKind::Ceiling => self.before_tool,
            HookKind::Report | HookKind::Check => self.after_tool,
        }
    }

    /// The reply with which a hook gives the model `text` after a tool.
    pub fn context_after_tool(&self, text: &str) -> Value {
        json!({"hookSpecificOutput": {"hookEventName": self.after_tool, "additionalContext": text}})
    }

    /// The item for the event's list.
    ///
    /// The command holds no limit, since Codex drops a hook's approval when its command changes. It
    /// succeeds in silence where grove is missing or older, since Gemini would block the tool.
    pub fn group(&self, kind: HookKind, agent: &str) -> Value {
        let command = format!("{} {agent} 2>/dev/null || true", kind.invocation());
        let commands = json!([{"type": "command", "command": command}]);
        match kind {
            HookKind::Ceiling | HookKind::Report => json!({HOOKS_KEY: commands}),
            HookKind::Check => json!({"matcher": self.edit_tools, HOOKS_KEY: commands}),
        }
    }
}

impl Controls {
    pub fn honours(&self, limit: LimitKey) -> bool {
        match (limit, &self.hooks) {
            // Gemini does not tell a hook which agent is calling.
            (RoleMultipliers, Some(hooks)) => hooks.protocol != Protocol::Gemini,
            (TokenCeiling | AutoRotate | CheckAfterEdit, Some(_)) => true,
            _ => self.knobs.iter().any(|knob| knob.limit == limit),
        }
    }
}

use KnobForm::*;
use LimitKey::*;

const fn knob(limit: LimitKey, key: &'static str, form: KnobForm) -> Knob {
    Knob { limit, key, form }
}

const USUAL_HOOKS: Hooks = Hooks {
    file: None,
    protocol: Protocol::ClaudeCode,
    before_tool: "PreToolUse",
    after_tool: "PostToolUse",
    edit_tools: "Edit|Write",
    off_switch: (&["disableAllHooks"], true),
    approval: None,
};

pub const NONE: Controls = Controls {
    settings_file: None,
    personal_settings_file: None,
    knobs: &[],
    hooks: None,
    caveats: &[],
};

pub const CLAUDE_CODE: Controls = Controls {
    settings_file: Some(".claude/settings.json"),
    personal_settings_file: Some(".claude/settings.local.json"),
    knobs: &[
        knob(RotationThreshold, "env.CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", PercentAsText),
        // Without a window it ignores the share. A model's own window caps this one.
        knob(RotationThreshold, "autoCompactWindow", Fixed(1_000_000)),
        knob(AutoRotation, "autoCompactEnabled", AsDeclared),
        knob(MaxAgents, "env.CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS", Text),
    ],
    hooks: Some(Hooks { edit_tools: "Edit|Write|NotebookEdit", ..USUAL_HOOKS }),
    caveats: &[],
};

pub const CODEX: Controls = Controls {
    knobs: &[
        knob(RotationThreshold, "model_post_turn_compact_threshold_percent", WholePercent),
        // It wins over the older `agents.max_threads`.
        knob(MaxAgents, "agents.max_concurrent_threads_per_session", AsDeclared),
    ],
    hooks: Some(Hooks {
        file: Some(".codex/hooks.json"),
        protocol: Protocol::Codex,
        off_switch: (&["features", "hooks"], false),
        approval: Some("start `codex` here and approve it under /hooks; until then it is skipped"),
        ..USUAL_HOOKS
    }),
    caveats: &[
        (RotationThreshold, "applies it only when a turn ends"),
        (AutoRotate, "shows the report only in its interactive screen"),
    ],
    ..NONE
};

pub const GEMINI: Controls = Controls {
    knobs: &[
        knob(RotationThreshold, "model.compressionThreshold", AsDeclared),
        // No context gets twice as long as its window.
        knob(AutoRotation, "model.compressionThreshold", IfOff(2)),
    ],
    hooks: Some(Hooks {
        protocol: Protocol::Gemini,
        before_tool: "BeforeTool",
        after_tool: "AfterTool",
        edit_tools: "^(write_file|replace)$",
        off_switch: (&["hooksConfig", "enabled"], false),
        ..USUAL_HOOKS
    }),
    caveats: &[
        (RotationThreshold, "applies it only from the second prompt on"),
        (TokenCeiling, "applies it only to the main agent"),
    ],
    ..NONE
};

pub const QWEN: Controls = Controls {
    knobs: &[
        knob(RotationThreshold, "context.autoCompactThreshold", AsDeclared),
        // The first is for sub-agents in the background, and the second for all others.
        knob(MaxAgents, "agents.maxParallelAgents", AsDeclared),
        knob(MaxAgents, "env.QWEN_CODE_MAX_TOOL_CONCURRENCY", Text),
    ],
    hooks: Some(Hooks {
        protocol: Protocol::Qwen,
        edit_tools: "^(write_file|edit)$",
        ..USUAL_HOOKS
    }),
    caveats: &[(
        MaxAgents,
        "applies it to all tools that run at once, and counts background agents apart",
    )],
    ..NONE
};

pub const OPENCODE: Controls =
    Controls { knobs: &[knob(AutoRotation, "compaction.auto", AsDeclared)], ..NONE };
