//! The five kinds of resource: how each is found in a file's bytes, put there and taken out.

use bstr::ByteSlice;
use serde_json::{Map, Value, json};

use super::server::Server;
use super::shadow;
use super::templates;
use crate::config::agents::{AGENTS_MD, Agent, CLAUDE_MD, EntryForm, MCP_JSON};
use crate::config::settings::{self, ROLE_MULTIPLIERS, Target};
use crate::host::json::{Dialect, Document};
use crate::host::{Fault, Layout, Parsed, Syntax, lines, markdown, meaning, refuse_utf16, splice};

/// groove reads its config with `JSON.parse`.
pub(super) const GROOVE_SYNTAX: Syntax = Syntax::Json(Dialect::Strict);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    /// The marked block in an instruction file.
    Block,
    /// The line `@AGENTS.md` in a `CLAUDE.md` that grove created. It goes when the file does.
    Import,
    /// A whole file.
    Skill,
    /// An entry in an agent's list of MCP servers.
    Server { agent: &'static Agent, key: &'static str },
    /// One value in groove's config, by dotted key.
    Setting(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    Text(String),
    /// The fields of a server entry that grove owns.
    Entry(Value),
    Value(Value),
}

impl Content {
    pub fn import() -> Self {
        Self::Text(shadow::pointer(CLAUDE_MD, AGENTS_MD))
    }

    pub fn hash(&self) -> String {
        match self {
            Self::Text(text) => meaning::of_text(text),
            Self::Entry(Value::Object(fields)) => {
                let telling = fields.iter().filter(|(name, value)| !says_nothing(name, value));
                meaning::of_value(&telling.map(|(name, value)| (name, value.clone())).collect())
            }
            Self::Entry(value) | Self::Value(value) => meaning::of_value(value),
        }
    }
}

/// What stands in a resource's place.
#[derive(Debug, Clone)]
pub struct Found {
    pub content: Content,
    pub hash: String,
    /// The names of an entry's other fields. Their values may be secrets, so they are not kept.
    pub extra_fields: Vec<String>,
    pub commented: bool,
    /// Whether a comment stands inside one of an entry's lists, which an update replaces whole.
    pub has_commented_list: bool,
    /// A setting's JSON as it is spelt in the file.
    pub spelling: Option<String>,
}

impl Found {
    fn of(content: Content) -> Self {
        Self {
            hash: content.hash(),
            content,
            extra_fields: Vec::new(),
            commented: false,
            has_commented_list: false,
            spelling: None,
        }
    }

    /// Whether grove could have written this, going by the content alone.
    pub fn looks_like_groves(&self) -> bool {
        match &self.content {
            Content::Text(_) => templates::is_known(&self.hash),
            Content::Entry(entry) => Server::started_by(entry).is_some(),
            Content::Value(_) => false,
        }
    }

    /// Whether this is exactly what some mode writes, for some agent.
    pub fn is_some_modes(&self) -> bool {
        let Content::Entry(_) = self.content else { return self.looks_like_groves() };
        let is_written_for = |server: &Server| {
            let mut entries = EntryForm::ALL.iter().map(|form| form.entry(server.program()));
            entries.any(|entry| Content::Entry(entry).hash() == self.hash)
        };
        Server::ALL.iter().any(is_written_for)
    }
}

impl Kind {
    /// The name in plans and in the record.
    pub fn name(&self) -> String {
        match self {
            Self::Block => "block".into(),
            Self::Import => "import".into(),
            Self::Skill => "skill".into(),
            Self::Server { .. } | Self::Setting(_) => self.key().join("."),
        }
    }

    /// The path to an entry or a setting within its file.
    pub(super) fn key(&self) -> Vec<&str> {
        match self {
            Self::Block | Self::Import | Self::Skill => Vec::new(),
            Self::Server { agent, key } => vec![agent.servers, key],
            Self::Setting(key) => key.split('.').collect(),
        }
    }

    pub(super) fn syntax(&self) -> Option<Syntax> {
        match self {
            Self::Block | Self::Import | Self::Skill => None,
            Self::Server { agent, .. } => Some(agent.syntax),
            Self::Setting(_) => Some(GROOVE_SYNTAX),
        }
    }

    /// Whether one file can hold both kinds, as it must when links join their files.
    pub(super) fn fits_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Block | Self::Import, Self::Block | Self::Import) => true,
            (Self::Server { agent: one, .. }, Self::Server { agent: other, .. }) => {
                (one.syntax == Syntax::Toml) == (other.syntax == Syntax::Toml)
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    pub fn find(&self, bytes: &[u8]) -> Parsed<Option<Found>> {
        let text = |bytes: &[u8]| Found::of(Content::Text(bytes.to_str_lossy().into()));
        Ok(match self {
            Self::Block => markdown::find(bytes)?.map(|block| text(&bytes[block.inside])),
            Self::Import if shadow::points_to(bytes, CLAUDE_MD, AGENTS_MD) => {
                Some(Found::of(Content::import()))
            }
            Self::Import => None,
            Self::Skill => refuse_utf16(bytes)
                .map(|()| Some(lines::body(bytes)).filter(|b| !b.is_empty()).map(text))?,
            Self::Server { agent, .. } => agent.syntax.get(bytes, &self.key())?.map(|member| {
                let ours = agent.entry.entry("");
                let fields = member
                    .value
                    .as_object()
                    .into_iter()
                    .flatten()
                    .map(|(k, v)| (k.clone(), v.clone()));
                let (owned, mut extra): (Map<_, _>, Map<_, _>) =
                    fields.partition(|(name, _)| ours.get(name).is_some());
                extra.retain(|name, value| !says_nothing(name, value));
                let extra_fields = extra.into_iter().map(|(name, _)| name).collect();
                let is_commented_list = |(name, value): (&String, &Value)| {
                    let list = agent.syntax.get(bytes, &[&self.key()[..], &[name]].concat());
                    value.is_array()
                        && list.is_ok_and(|list| list.is_some_and(|list| list.commented))
                };
                Found {
                    has_commented_list: member.commented && owned.iter().any(is_commented_list),
                    extra_fields,
                    commented: member.commented,
                    ..Found::of(Content::Entry(owned.into()))
                }
            }),
            Self::Setting(_) => GROOVE_SYNTAX.get(bytes, &self.key())?.map(|member| Found {
                spelling: Some(bytes[member.span].to_str_lossy().into()),
                ..Found::of(Content::Value(member.value))
            }),
        })
    }

    /// Writes `content` in this place. Of an entry that `merges`, only the fields that differ.
    pub(super) fn put(&self, bytes: &[u8], content: &Content, merges: bool) -> Parsed<Vec<u8>> {
        let key = self.key();
        match (self, content) {
            (Self::Block, Content::Text(text)) => markdown::set(bytes, text),
            (Self::Import, _) if self.find(bytes)?.is_some() => Ok(bytes.to_vec()),
            (Self::Import, Content::Text(line)) => Ok(lines::append(bytes, line)),
            (_, Content::Text(text)) => {
                let whole = lines::line_start(bytes, lines::line_stop(bytes, 0))..bytes.len();
                Ok(splice(
                    bytes,
                    whole,
                    &text.replace("\r\n", "\n").replace('\n', lines::line_end(bytes)),
                ))
            }
            (Self::Server { agent, .. }, Content::Entry(entry)) => match agent
                .syntax
                .get(bytes, &key)?
            {
                None => refuse_plugin_form(agent, bytes)
                    .and_then(|()| agent.syntax.set(bytes, &key, entry)),
                // Adding a command to a remote server's fields would leave an entry that is neither.
                Some(old)
                    if merges
                        && old.value.get("command").is_some()
                        && old.value.get("url").is_none() =>
                {
                    let mut changed = entry
                        .as_object()
                        .into_iter()
                        .flatten()
                        .filter(|(k, v)| old.value[*k] != **v);
                    changed.try_fold(bytes.to_vec(), |bytes, (field, value)| {
                        agent.syntax.set(&bytes, &[&key[..], &[field]].concat(), value)
                    })
                }
                // A TOML table can be spread over several places, so there is no one value to replace.
                Some(_) if agent.syntax == Syntax::Toml => {
                    agent.syntax.set(&self.remove(bytes, &Layout::default(), None)?, &key, entry)
                }
                Some(_) => agent.syntax.set(bytes, &key, entry),
            },
            (_, Content::Entry(value) | Content::Value(value)) => {
                GROOVE_SYNTAX.set(bytes, &key, value)
            }
        }
    }

    /// Takes the resource out. A setting goes back to the JSON that it `replaced`, if any.
    pub(super) fn remove(
        &self,
        bytes: &[u8],
        layout: &Layout,
        replaced: Option<&str>,
    ) -> Parsed<Vec<u8>> {
        let key = self.key();
        match (self, replaced.filter(|json| parse_replaced(json).is_some())) {
            (Self::Block, _) => markdown::remove(bytes, layout),
            (Self::Import, _) => Ok(bytes.to_vec()),
            (Self::Skill, _) => Ok(bytes[..bytes.len() - lines::body(bytes).len()].to_vec()),
            (Self::Server { agent, .. }, _) => agent.syntax.remove(bytes, &key, layout),
            (Self::Setting(_), None) => GROOVE_SYNTAX.remove(bytes, &key, layout),
            (Self::Setting(_), Some(json)) => Ok(GROOVE_SYNTAX
                .get(bytes, &key)?
                .map_or(bytes.to_vec(), |member| splice(bytes, member.span, json))),
        }
    }

    /// Whether a file holds no more than grove would start one with.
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
                Self::Block | Self::Import => shadow::is_only_pointers(bytes),
                Self::Server { agent, .. } if agent.syntax != Syntax::Toml => {
                    holds_only(agent.syntax, &[json!({}), json!({agent.servers: {}})])
                }
                Self::Setting(_) => holds_only(GROOVE_SYNTAX, &[json!({}), groove_defaults()]),
                _ => false,
            }
    }

    /// groove's own default for a setting.
    pub(super) fn default_value(&self) -> Option<Value> {
        let Self::Setting(key) = self else { return None };
        match settings::target(&format!("groove.{key}")).ok()? {
            Target::Setting(setting)
                if setting.locked.is_none() && setting.key != ROLE_MULTIPLIERS =>
            {
                Some(setting.default())
            }
            Target::Role => {
                let defaults = settings::with_defaults("groove", &Value::Null);
                Some(
                    settings::value_at(&defaults, &self.key())
                        .cloned()
                        .unwrap_or(settings::OTHER_ROLES_MULTIPLIER.into()),
                )
            }
            _ => None,
        }
    }
}

/// The value that a setting replaced. The record is not trusted to hold valid JSON.
pub(super) fn parse_replaced(json: &str) -> Option<Value> {
    serde_json::from_str(json).ok()
}

/// What grove 0.6.0 started groove's config with. Its record says that such a file goes again.
fn groove_defaults() -> Value {
    let mut defaults = Value::Null;
    for (path, setting) in
        settings::within("groove").filter(|(_, setting)| setting.key != ROLE_MULTIPLIERS)
    {
        settings::put(&mut defaults, &path, setting.default());
    }
    defaults
}

/// Defaults that agents spell out when they rewrite an entry. They are not the user's.
fn says_nothing(field: &str, value: &Value) -> bool {
    match field {
        "type" => value == "stdio",
        "enabled" => value == true,
        "disabled" => value == false,
        _ => *value == json!({}) && field.starts_with("env"),
    }
}

/// A plugin's `.mcp.json` lists its servers at the top level, where `mcpServers` would hide them.
fn refuse_plugin_form(agent: &Agent, bytes: &[u8]) -> Parsed<()> {
    let (Syntax::Json(dialect), [MCP_JSON]) = (agent.syntax, agent.configs) else { return Ok(()) };
    let document = Document::parse(bytes, dialect)?;
    if document.has(&[agent.servers])? {
        return Ok(());
    }
    match document.first_object_with(&["command", "url"]) {
        None => Ok(()),
        Some(offset) => Err(Fault::new(
            offset,
            "the servers are at the top level, as in a plugin, and adding `mcpServers` could hide them",
            "move them under a key \"mcpServers\", or list the file under `ignore` in .grove/config.json",
        )),
    }
}
