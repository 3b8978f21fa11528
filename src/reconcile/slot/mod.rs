//! Where a resource is written: a block, a key or a whole file. `find` reads slots and `rewrite`
//! fills them. All of it is pure.

mod find;
mod rewrite;

use std::sync::Arc;

use serde_json::{Value, json};

use super::shadow;
use crate::config::Name;
use crate::config::agents::{AGENTS_MD, Agent, CLAUDE_MD};
use crate::config::controls::{HOOKS_KEY, HookKind, Hooks};
use crate::config::folders::RuleForm;
use crate::config::limits::OTHER_ROLES_MULTIPLIER;
use crate::config::record::{RULE_PREFIX, SKILL_PREFIX};
use crate::config::servers::secrets;
use crate::config::settings::{self, SettingTarget};
use crate::host::json::ItemQuery;
use crate::host::meaning::ContentHash;
use crate::host::{Syntax, front_matter, lines, meaning};
use crate::team::{ResourceId, entry, rule_file, skill};
pub use find::{FoundContent, HostDocument, OwnedFields};
pub use rewrite::{SlotEdit, UpdateExtent, rewrite};

/// groove reads its config with `JSON.parse`.
pub(super) const GROOVE_SYNTAX: Syntax = Syntax::STRICT_JSON;

/// A part of a file that grove can fill, read back and empty without touching the rest.
///
/// The server `db` has a [`Slot::Entry`] for each agent. For Claude Code that is the value at
/// `mcpServers.db` in `.mcp.json`, and the other servers in that file are no concern of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Slot {
    /// The lines between two markers in an instruction file.
    Block(Name),
    /// The line `@AGENTS.md` in a `CLAUDE.md` that grove created. It goes when the file does.
    Import,
    /// The file of grove's own skill.
    Template,
    RuleFile(RuleForm),
    /// One file of a team's skill.
    SkillFile {
        is_markdown: bool,
    },
    /// An entry in an agent's list of MCP servers.
    Entry {
        agent: &'static Agent,
        key: Name,
    },
    /// One value, by dotted key, in an agent's settings or else in groove's config.
    Setting {
        agent: Option<&'static Agent>,
        key: String,
    },
    /// A command in an agent's list for one event, with the matcher of its group.
    Hook {
        agent: &'static Agent,
        hooks: &'static Hooks,
        kind: HookKind,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    Text(String),
    File {
        bytes: Arc<[u8]>,
        is_executable: Option<bool>,
    },
    /// The fields of a server entry that grove owns.
    Entry(Value),
    Value(Value),
    /// A group of hooks, with only grove's command and fields in it.
    Hook(Value),
}

impl Content {
    pub fn import() -> Self {
        Self::Text(shadow::pointer(CLAUDE_MD, AGENTS_MD))
    }

    pub fn is_executable(&self) -> Option<bool> {
        match self {
            Self::File { is_executable, .. } => *is_executable,
            _ => None,
        }
    }
}

impl Slot {
    /// The name, in plans and in the record, of `resource` in this slot.
    pub fn name(&self, resource: &ResourceId) -> String {
        match self {
            Self::Block(name) if name.is_reserved() => "block".into(),
            Self::Import => "import".into(),
            Self::Template => "skill".into(),
            Self::Block(_) | Self::RuleFile(_) => format!("{RULE_PREFIX}{}", resource.name),
            Self::SkillFile { .. } => format!("{SKILL_PREFIX}{}", resource.name),
            Self::Entry { .. } | Self::Setting { .. } => self.key().join("."),
            Self::Hook { kind, .. } => format!("{}.{}", self.key().join("."), kind.name()),
        }
    }

    /// The hash of what `content` means in this slot.
    pub fn hash(&self, content: &Content) -> ContentHash {
        match (self, content) {
            (Self::Block(name), Content::Text(text)) if !name.is_reserved() => {
                meaning::of_markdown(text)
            }
            (Self::RuleFile(form), Content::Text(text)) => rule_file::hash(text, *form),
            (_, Content::Text(text)) => meaning::of_text(text),
            (_, Content::File { bytes, .. }) => {
                skill::file_hash(bytes, *self == Self::SkillFile { is_markdown: true })
            }
            (Self::Entry { agent, key }, Content::Entry(entry)) if !key.is_reserved() => {
                entry::hash(agent, entry)
            }
            (_, Content::Entry(entry)) => own_entry_hash(entry),
            (_, Content::Value(value) | Content::Hook(value)) => meaning::of_value(value),
        }
    }

    /// What [`Self::hash`] leaves to formatters in a team's Markdown, and an author may still mean.
    pub fn spelling(&self, content: &Content) -> String {
        let file = match (self, content) {
            (Self::Block(name), Content::Text(text)) if !name.is_reserved() => {
                return meaning::spelling_of_markdown(text);
            }
            (Self::RuleFile(_), Content::Text(text)) => text,
            (Self::SkillFile { is_markdown: true }, Content::File { bytes, .. }) => {
                str::from_utf8(bytes).unwrap_or_default()
            }
            _ => return String::new(),
        };
        let body = front_matter::bounds(file).ok().flatten().map_or(0, |(_, body)| body);
        meaning::spelling_of_markdown(&file[body..])
    }

    /// Whether it is a whole file that copies a source of the team's.
    pub fn is_copy(&self) -> bool {
        matches!(self, Self::RuleFile(_) | Self::SkillFile { .. })
    }

    /// The path to an entry, a setting or a list of hooks within its file.
    pub(super) fn key(&self) -> Vec<&str> {
        match self {
            Self::Entry { agent, key } => vec![agent.servers, key],
            Self::Setting { key, .. } => key.split('.').collect(),
            Self::Hook { hooks, kind, .. } => vec![HOOKS_KEY, hooks.event(*kind)],
            _ => Vec::new(),
        }
    }

    pub(super) fn syntax(&self) -> Option<Syntax> {
        match self {
            Self::Entry { agent, .. } => Some(agent.syntax),
            Self::Setting { agent: None, .. } => Some(GROOVE_SYNTAX),
            Self::Setting { agent: Some(agent), .. } => Some(agent.settings_file().1),
            Self::Hook { agent, .. } => Some(agent.hooks_file().1),
            _ => None,
        }
    }

    /// The agent under one of whose keys the slot lies.
    fn agent(&self) -> Option<&'static Agent> {
        match self {
            Self::Entry { agent, .. } | Self::Hook { agent, .. } => Some(agent),
            Self::Setting { agent, .. } => *agent,
            _ => None,
        }
    }

    pub fn is_entry(&self) -> bool {
        matches!(self, Self::Entry { .. })
    }

    pub fn is_grooves(&self) -> bool {
        matches!(self, Self::Setting { agent: None, .. })
    }

    /// The key of the declaration for which a setting or a hook is there.
    pub fn declared_as(&self) -> Option<String> {
        match self {
            Self::Setting { agent: None, key } => Some(format!("groove.{key}")),
            Self::Setting { agent: Some(agent), key } => {
                let knobs = agent.controls.knobs.iter().filter(|knob| knob.key == key);
                Some(knobs.map(|knob| knob.limit.name()).collect::<Vec<_>>().join(" or "))
            }
            Self::Hook { kind, .. } => Some(kind.limit().name().into()),
            _ => None,
        }
    }

    /// Whether one file can have both slots, as it must when links join their files.
    pub(super) fn fits_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Block(_) | Self::Import, Self::Block(_) | Self::Import) => true,
            _ if self.agent().is_some() || other.agent().is_some() => {
                let is_toml =
                    |slot: &Self| slot.agent().map(|_| slot.syntax() == Some(Syntax::Toml));
                is_toml(self) == is_toml(other)
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// Whether a file with such slots holds no more than grove would start one with.
    pub(super) fn is_bare(&self, bytes: &[u8]) -> bool {
        const MOST_BYTES: usize = 4096;
        let holds_only = |syntax: Syntax, values: &[Value]| {
            let hashes: Vec<_> = values.iter().map(meaning::of_value).collect();
            let whole = syntax.get(bytes, &[]).ok().flatten();
            whole.is_some_and(|whole| {
                !whole.commented && hashes.contains(&meaning::of_value(&whole.value))
            })
        };
        lines::is_blank(bytes)
            || match self {
                _ if bytes.len() > MOST_BYTES => false,
                Self::Block(_) | Self::Import => shadow::is_only_pointers(bytes),
                _ if let (Some(agent), Some(syntax @ Syntax::Json(_))) =
                    (self.agent(), self.syntax()) =>
                {
                    holds_only(syntax, &[json!({}), json!({agent.servers: {}})])
                }
                Self::Setting { agent: None, .. } => {
                    holds_only(GROOVE_SYNTAX, &[json!({}), groove_defaults()])
                }
                _ => false,
            }
    }

    /// The value that a setting replaced, from its `spelling`. The record is not trusted to hold one value.
    pub(super) fn parse_replaced(&self, spelling: &str) -> Option<Value> {
        if self.syntax() != Some(Syntax::Toml) {
            return serde_json::from_str(spelling).ok();
        }
        let line = format!("key = {spelling}");
        let member = Syntax::Toml.get(line.as_bytes(), &["key"]).ok()??;
        if member.span.len() == spelling.len() { Some(member.value) } else { None }
    }

    /// groove's own default for a setting.
    pub(super) fn default_value(&self) -> Option<Value> {
        let Self::Setting { agent: None, key } = self else { return None };
        match settings::single(&format!("groove.{key}"))? {
            SettingTarget::Setting(setting)
                if setting.locked.is_none() && !setting.is_by_role() =>
            {
                Some(setting.default())
            }
            SettingTarget::Role => {
                let defaults = settings::with_defaults("groove", &Value::Null);
                Some(
                    settings::value_at(&defaults, &self.key())
                        .cloned()
                        .unwrap_or(OTHER_ROLES_MULTIPLIER.into()),
                )
            }
            _ => None,
        }
    }
}

/// How grove's hook of this kind is told from the user's, in the list at `key`.
fn hook_query<'q>(key: &'q [&'q str], kind: HookKind) -> ItemQuery<'q> {
    ItemQuery { key, items: HOOKS_KEY, field: "command", words: kind.invocation() }
}

/// Grove's own entry is hashed by its fields, as every record since the first release has it.
fn own_entry_hash(entry: &Value) -> ContentHash {
    let fields = entry.as_object().into_iter().flatten();
    let telling = fields.filter(|(name, value)| !entry::is_default(name, value));
    meaning::of_value(&telling.map(|(name, value)| (name, value.clone())).collect())
}

/// Whether what someone has put in a setting's place must stay out of plans and of the record.
pub(super) fn may_hold_secret(value: &Value) -> bool {
    match value {
        Value::Object(_) | Value::Array(_) => true,
        Value::String(text) => secrets::may_be_in_line(text),
        _ => false,
    }
}

/// What grove 0.6.0 started groove's config with. Its record says that such a file goes again.
fn groove_defaults() -> Value {
    let mut defaults = Value::Null;
    for (path, setting) in settings::within("groove").filter(|(_, setting)| !setting.is_by_role()) {
        settings::put(&mut defaults, &path, setting.default());
    }
    defaults
}
