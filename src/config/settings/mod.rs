//! The one definition of each setting. Validation, `grove config`, the JSON Schema, the settings
//! screen and the reference in the docs all read this table.

mod kind;
mod lookup;
mod schema;
mod tree;

use serde_json::Value;

use super::{Mode, agents, limits};
pub use kind::SettingKind;
pub use lookup::{
    SettingTarget, check, leaves, limit_in_place_of, parse, removed_reason, settable, single,
    single_edits, target,
};
pub use schema::schema;
pub use tree::{put, value_at};

/// One key of the config, with its type and its default.
///
/// `explore.tap` is a [`SettingKind::Flag`] that defaults to `false`. From that row alone,
/// `grove config set explore.tap yes` stores `true`, and the settings screen draws a box to tick.
#[derive(Debug)]
pub struct Setting {
    /// A dotted path into `.grove/config.json`.
    pub key: &'static str,
    pub kind: SettingKind,
    /// As JSON.
    default: &'static str,
    pub description: &'static str,
    /// Why `grove config set` refuses this key, if it does, as the way to change it instead.
    pub locked: Option<&'static str>,
}

impl Setting {
    const fn new(
        key: &'static str,
        kind: SettingKind,
        default: &'static str,
        description: &'static str,
    ) -> Self {
        Self { key, kind, default, description, locked: None }
    }

    const fn locked(mut self, way_out: &'static str) -> Self {
        self.locked = Some(way_out);
        self
    }

    pub fn default(&self) -> Value {
        // A test checks every default against its own kind.
        serde_json::from_str(self.default).unwrap_or_default()
    }

    /// Whether it has a value for each role.
    pub fn is_by_role(&self) -> bool {
        matches!(self.kind, SettingKind::Factors)
    }

    pub fn path(&self) -> Vec<&'static str> {
        self.key.split('.').collect()
    }
}

/// The sections that have the keys of a limit. The agents enforce the first.
pub const LIMITED_SECTIONS: [&str; 2] = [limits::KEY, "groove"];
/// These three are keys within each of those.
pub const ROLE_MULTIPLIERS: &str = "safety.roleMultipliers";
pub const TOKEN_CEILING: &str = "safety.tokenCeilingPerAgent";
/// Computed from the two above, for each role.
pub const EFFECTIVE_CEILING: &str = "safety.effectiveCeiling";

/// Keys that groove 0.27.2 removed.
pub const REMOVED: [&str; 2] =
    ["groove.safety.velocityWindowSeconds", "groove.safety.velocityTokenThreshold"];

const POSITIVE: SettingKind = SettingKind::Count { min: 1, max: None };

pub static SETTINGS: &[Setting] = &[
    Setting::new("version", POSITIVE, "1", "The version of this file's format.")
        .locked("grove sets it when the format changes"),
    Setting::new(
        "mode",
        SettingKind::Choice(mode_names),
        r#""mcp""#,
        "How grove is wired into the project.",
    )
    .locked("run `grove plan --as MODE`, then `grove apply`"),
    Setting::new(
        "harnesses",
        SettingKind::Choices(agents::names),
        r#"["claude-code"]"#,
        "The coding agents whose files grove manages.",
    )
    .locked("run `grove plan --agents LIST`, then `grove apply`"),
    Setting::new("ignore", SettingKind::Paths, "[]", "Files that grove leaves alone."),
    Setting::new("servers", SettingKind::Servers, "{}", "The team's MCP servers."),
    Setting::new(
        "rules",
        SettingKind::Sources,
        "[]",
        "The team's rules: Markdown files, and folders of them.",
    ),
    Setting::new(
        "skills",
        SettingKind::Sources,
        "[]",
        "The team's skills: folders with a SKILL.md, and folders of them.",
    ),
    Setting::new(
        "modules",
        SettingKind::Modules,
        "{}",
        "The modules that the project takes, each pinned.",
    )
    .locked("run `grove module add`, `update` or `remove`"),
    Setting::new(
        limits::CHECK_AFTER_EDIT,
        SettingKind::Flag,
        "false",
        "Tell an agent of the syntax errors that its edit brought in.",
    ),
    rotation_threshold("limits.rotationThreshold"),
    auto_rotation("limits.autoRotation"),
    max_agents("limits.maxAgents"),
    auto_rotate("limits.safety.autoRotate"),
    token_ceiling("limits.safety.tokenCeilingPerAgent"),
    role_multipliers("limits.safety.roleMultipliers"),
    Setting::new(
        "explore.provider",
        SettingKind::Choice(|| vec!["ollama", "llamacpp"]),
        r#""ollama""#,
        "The model server. llamacpp also serves for any OpenAI-compatible one.",
    ),
    Setting::new(
        "explore.base_url",
        SettingKind::Url,
        r#""http://localhost:11434/v1""#,
        "Where the model server listens.",
    ),
    Setting::new(
        "explore.model",
        SettingKind::Text,
        r#""qwen2.5-coder:7b""#,
        "The model's name on that server.",
    ),
    Setting::new(
        "explore.steering",
        SettingKind::Choice(|| vec!["standard", "balanced", "strict"]),
        r#""standard""#,
        "balanced has the model state a plan first; strict withholds text search until it has tried a structural tool.",
    ),
    Setting::new(
        "explore.allowed_tools",
        SettingKind::Choices(|| vec!["grove", "rg", "grep", "find"]),
        r#"["grove", "rg", "grep", "find"]"#,
        "What the model may use: the structural tools, text search (rg or grep), file names. All run in process.",
    ),
    Setting::new("explore.tap", SettingKind::Flag, "false", "Record each call in .grove/traces/."),
    Setting::new(
        "explore.trace_retain",
        SettingKind::Count { min: 0, max: None },
        "50",
        "How many traces are kept; 0 keeps all.",
    ),
    Setting::new(
        "groove.version",
        SettingKind::Text,
        r#""0.3.0""#,
        "The version of groove's own format.",
    )
    .locked("groove sets it when its format changes"),
    Setting::new(
        "groove.port",
        SettingKind::Count { min: 1, max: Some(65535) },
        "31415",
        "The port of the daemon's API and interface.",
    ),
    Setting::new(
        "groove.journalistInterval",
        POSITIVE,
        "120",
        "Seconds between two syntheses of the context documents.",
    ),
    rotation_threshold("groove.rotationThreshold"),
    auto_rotation("groove.autoRotation"),
    Setting::new("groove.qcThreshold", POSITIVE, "4", "How many active agents start a supervisor."),
    max_agents("groove.maxAgents"),
    Setting::new(
        "groove.defaultProvider",
        SettingKind::Choice(|| vec!["claude-code", "codex", "gemini", "ollama"]),
        r#""claude-code""#,
        "The provider of new agents.",
    ),
    auto_rotate("groove.safety.autoRotate"),
    token_ceiling("groove.safety.tokenCeilingPerAgent"),
    role_multipliers("groove.safety.roleMultipliers"),
];

// Each limit is defined once, for both sections.

const fn rotation_threshold(key: &'static str) -> Setting {
    Setting::new(
        key,
        SettingKind::Share,
        "0.75",
        "The share of its context at which an agent compacts it.",
    )
}

const fn auto_rotation(key: &'static str) -> Setting {
    Setting::new(
        key,
        SettingKind::Flag,
        "true",
        "Whether agents compact their context by themselves.",
    )
}

const fn max_agents(key: &'static str) -> Setting {
    Setting::new(key, POSITIVE, "10", "The most sub-agents at once.")
}

const fn auto_rotate(key: &'static str) -> Setting {
    Setting::new(
        key,
        SettingKind::Flag,
        "true",
        "Stop an agent at its token ceiling; if false, only report it.",
    )
}

const fn token_ceiling(key: &'static str) -> Setting {
    Setting::new(key, POSITIVE, "5000000", "The base token ceiling of one agent.")
}

const fn role_multipliers(key: &'static str) -> Setting {
    Setting::new(
        key,
        SettingKind::Factors,
        limits::DEFAULT_MULTIPLIERS,
        "Each role's factor on that ceiling; 1 for any other role.",
    )
}

/// The section and the rest of a key that lies in one of [`LIMITED_SECTIONS`].
pub fn split_limit(key: &str) -> Option<(&str, &str)> {
    let (section, rest) = key.split_once('.')?;
    if LIMITED_SECTIONS.contains(&section) { Some((section, rest)) } else { None }
}

/// Whether this is one of groove's keys that its daemon stores without acting on it.
pub fn is_unread_by_groove(key: &str) -> bool {
    key.starts_with("groove.") && key != "groove.defaultProvider"
}

fn mode_names() -> Vec<&'static str> {
    Mode::all().map(Mode::name).collect()
}

/// The settings below a section such as `explore`, each with its path from there.
pub fn within(section: &str) -> impl Iterator<Item = (Vec<&'static str>, &'static Setting)> {
    SETTINGS.iter().filter_map(move |setting| {
        let rest = setting.key.strip_prefix(section)?.strip_prefix('.')?;
        Some((rest.split('.').collect(), setting))
    })
}

/// Every setting of a section, at its declared value or else its default.
pub fn with_defaults(section: &str, declared: &Value) -> Value {
    let mut filled = Value::Null;
    for (path, setting) in within(section) {
        put(
            &mut filled,
            &path,
            value_at(declared, &path).cloned().unwrap_or_else(|| setting.default()),
        );
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_is_a_valid_value() {
        for setting in SETTINGS {
            assert_eq!(
                setting.kind.check(&setting.default()),
                Ok(setting.default()),
                "{}",
                setting.key
            );
        }
    }
}
