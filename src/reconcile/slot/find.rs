//! What stands in the slots of one file. The file is parsed once, however many it has.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use serde_json::{Map, Value, json};

use super::{Content, Slot, hook_query, may_hold_secret, own_entry_hash};
use crate::config::agents::{AGENTS_MD, Agent, CLAUDE_MD, EntryForm};
use crate::config::controls::HOOKS_KEY;
use crate::host::json::GroupedItem;
use crate::host::markdown::{self, Block};
use crate::host::meaning::ContentHash;
use crate::host::{Document, Member, Parsed, Syntax, lines, refuse_utf16};
use crate::reconcile::manifest::WantedContent;
use crate::reconcile::server::OwnServer;
use crate::reconcile::{shadow, templates};
use crate::team::{entry, rule_file};

/// What stands in a slot.
#[derive(Debug, Clone)]
pub struct FoundContent {
    pub content: Content,
    pub hash: ContentHash,
    /// The names of the user's own fields in an entry, or keys in a rule's front matter. Their
    /// values may be secrets, so they are not kept.
    pub extra_fields: Vec<String>,
    pub commented: bool,
    /// Whether a comment stands inside one of an entry's lists, which an update replaces whole.
    pub has_commented_list: bool,
    /// A setting's value as it is spelt in the file, unless it may hold a secret.
    pub spelling: Option<String>,
}

/// Which of the variables, headers and `cwd` in a team's entry are grove's.
#[derive(Debug, Clone)]
pub enum OwnedFields {
    These(Vec<String>),
    All,
}

impl OwnedFields {
    pub fn has(&self, id: &str) -> bool {
        match self {
            Self::These(ids) => ids.iter().any(|own| own == id),
            Self::All => true,
        }
    }
}

impl FoundContent {
    /// Whether this could be grove's own server, block or skill, going by the content alone.
    pub fn looks_like_groves(&self) -> bool {
        match &self.content {
            Content::Text(_) => templates::is_known(&self.hash),
            Content::Entry(entry) => OwnServer::started_by(entry).is_some(),
            Content::File { .. } | Content::Value(_) | Content::Hook(_) => false,
        }
    }

    /// Whether this is exactly what some mode writes, for some agent.
    pub fn is_as_a_mode_writes_it(&self) -> bool {
        let Content::Entry(_) = self.content else { return self.looks_like_groves() };
        let is_written_for = |server: &OwnServer| {
            let mut entries = EntryForm::ALL.iter().map(|form| form.entry(server.program()));
            entries.any(|entry| own_entry_hash(&entry) == self.hash)
        };
        OwnServer::ALL.iter().any(is_written_for)
    }

    pub fn has_users_additions(&self) -> bool {
        self.commented || !self.extra_fields.is_empty()
    }
}

pub struct HostDocument<'a> {
    bytes: &'a [u8],
    is_executable: Option<bool>,
    blocks: Option<Parsed<BTreeMap<String, Block>>>,
    /// Agents that share a file through a link may accept different dialects.
    keyed: Vec<(Syntax, Parsed<Document<'a>>)>,
}

impl<'a> HostDocument<'a> {
    pub fn new(bytes: &'a [u8], is_executable: Option<bool>) -> Self {
        Self { bytes, is_executable, blocks: None, keyed: Vec::new() }
    }

    /// What is `wanted` there only spares hashing it a second time.
    pub fn find(
        &mut self,
        slot: &Slot,
        wanted: Option<&WantedContent>,
        owned: &OwnedFields,
    ) -> Parsed<Option<FoundContent>> {
        let bytes = self.bytes;
        let found = |content: Content| FoundContent {
            hash: match wanted {
                Some(wanted) if wanted.content == content => wanted.hash.clone(),
                _ => slot.hash(&content),
            },
            content,
            extra_fields: Vec::new(),
            commented: false,
            has_commented_list: false,
            spelling: None,
        };
        let text = |text: &str| found(Content::Text(text.into()));
        Ok(match slot {
            Slot::Block(name) => self
                .blocks()?
                .get(&**name)
                .map(|block| text(markdown::trimmed(&bytes[block.inside.clone()].to_str_lossy()))),
            Slot::Import if shadow::points_to(bytes, CLAUDE_MD, AGENTS_MD) => {
                Some(found(Content::import()))
            }
            Slot::Import => None,
            Slot::Template if lines::body(bytes).is_empty() => None,
            Slot::Template => {
                refuse_utf16(bytes)?;
                Some(text(&lines::body(bytes).to_str_lossy()))
            }
            Slot::RuleFile(form) => {
                let whole = lines::body(bytes).to_str_lossy();
                let mut found = text(&whole);
                if wanted.is_none_or(|wanted| wanted.content != found.content)
                    && let Ok(file) = rule_file::decode(&whole, *form)
                {
                    found.extra_fields = file.other_keys();
                    found.commented = file.has_comment;
                }
                Some(found)
            }
            Slot::SkillFile { .. } => Some(found(Content::File {
                bytes: bytes.into(),
                is_executable: self.is_executable,
            })),
            Slot::Entry { agent, key } => {
                let Some(member) = self.member(agent.syntax, &slot.key())? else { return Ok(None) };
                let (own, extra_fields) = match key.is_reserved() {
                    true => part_own_entry(agent, &member.value),
                    false => {
                        let parted = entry::part(agent, &member.value, |id| owned.has(id));
                        (parted.own, parted.users_fields)
                    }
                };
                let mut has_commented_list = false;
                for (name, _) in
                    own.iter().filter(|(_, value)| member.commented && value.is_array())
                {
                    let list = self.member(agent.syntax, &[agent.servers, key, name])?;
                    has_commented_list |= list.is_some_and(|list| list.commented);
                }
                let commented = member.commented;
                Some(FoundContent {
                    extra_fields,
                    commented,
                    has_commented_list,
                    ..found(Content::Entry(own.into()))
                })
            }
            Slot::Setting { .. } => {
                let syntax = slot.syntax().unwrap_or(super::GROOVE_SYNTAX);
                self.member(syntax, &slot.key())?.map(|member| FoundContent {
                    spelling: match may_hold_secret(&member.value) {
                        true => None,
                        false => Some(bytes[member.span].to_str_lossy().into()),
                    },
                    commented: member.commented,
                    ..found(Content::Value(member.value))
                })
            }
            Slot::Hook { agent, kind, .. } => {
                let Document::Json(document) = self.document(agent.hooks_file().1)? else {
                    return Ok(None);
                };
                document.find_item(&hook_query(&slot.key(), *kind))?.map(|hook| {
                    let commented = hook.commented;
                    let (own, extra_fields) = part_hook(hook);
                    FoundContent { extra_fields, commented, ..found(Content::Hook(own)) }
                })
            }
        })
    }

    pub fn blocks(&mut self) -> Parsed<&BTreeMap<String, Block>> {
        let blocks = self.blocks.get_or_insert_with(|| markdown::blocks(self.bytes));
        blocks.as_ref().map_err(Clone::clone)
    }

    fn member(&mut self, syntax: Syntax, key: &[&str]) -> Parsed<Option<Member>> {
        self.document(syntax)?.get(key)
    }

    fn document(&mut self, syntax: Syntax) -> Parsed<&Document<'a>> {
        let index = self.keyed.iter().position(|(own, _)| *own == syntax).unwrap_or_else(|| {
            self.keyed.push((syntax, syntax.parse(self.bytes)));
            self.keyed.len() - 1
        });
        self.keyed[index].1.as_ref().map_err(Clone::clone)
    }
}

/// The fields that grove writes for its own server, and the names of the others.
fn part_own_entry(agent: &Agent, entry: &Value) -> (Map<String, Value>, Vec<String>) {
    let ours = agent.entry.entry("");
    let (mut own, mut others) = (Map::new(), Vec::new());
    for (name, value) in entry.as_object().into_iter().flatten() {
        if ours.get(name).is_some() {
            own.insert(name.clone(), value.clone());
        } else if !entry::is_default(name, value) {
            others.push(name.clone());
        }
    }
    (own, others)
}

/// A hook's group with only the fields that grove writes, and the names of the others that would go with it.
fn part_hook(
    GroupedItem { mut item, mut group, is_alone, .. }: GroupedItem,
) -> (Value, Vec<String>) {
    let mut own = json!({});
    // Agents spell "every tool" in these ways too.
    if let Some(matcher) = group.shift_remove("matcher")
        && !matches!(matcher.as_str(), Some("" | "*"))
    {
        own["matcher"] = matcher;
    }
    let fields = ["type", "command"].into_iter().filter_map(|name| item.shift_remove_entry(name));
    own[HOOKS_KEY] = json!([fields.collect::<Value>()]);
    if is_alone {
        item.extend(group);
    }
    (own, item.into_iter().map(|(name, _)| name).collect())
}
