//! Filling and emptying the slots of one file.

use bstr::ByteSlice;
use serde_json::Value;

use super::{Content, GROOVE_SYNTAX, OwnedFields, Slot, hook_query};
use crate::config::Name;
use crate::config::agents::{AGENTS_MD, Agent, CLAUDE_MD, MCP_JSON};
use crate::config::folders::RuleForm;
use crate::host::json::{Dialect, Document, ItemQuery};
use crate::host::members::{self, Blocks, Container, Object};
use crate::host::{Fault, Layout, Parsed, Syntax, lines, markdown, splice, splice_all};
use crate::reconcile::shadow;
use crate::team::{entry, rule_file};

/// What happens to one slot.
#[derive(Clone, Copy)]
pub enum SlotEdit<'a> {
    /// It holds content of grove's that stays, among which new content takes its place in order.
    Keep,
    Add(&'a Content),
    Update(&'a Content, UpdateExtent<'a>),
    /// A setting goes back to the JSON that it replaced, if any.
    Remove {
        replaced: Option<&'a str>,
    },
}

#[derive(Clone, Copy)]
pub enum UpdateExtent<'a> {
    Whole,
    /// Only grove's fields of an entry change, and the user's and any comments stay.
    Fields(&'a OwnedFields),
}

type SlotEdits<'a> = [(&'a Slot, SlotEdit<'a>)];

pub fn rewrite(bytes: &[u8], edits: &SlotEdits<'_>, layout: &Layout) -> Parsed<Vec<u8>> {
    let mut bytes = bytes.to_vec();
    let mut blocks = Vec::new();
    let mut lists: Vec<(&Agent, Vec<_>)> = Vec::new();
    let mut singles = Vec::new();
    for &(slot, edit) in edits {
        match slot {
            Slot::Block(name) => blocks.push((name, edit)),
            Slot::Entry { agent, key } => {
                match lists.iter_mut().find(|(other, _)| other.servers == agent.servers) {
                    Some((_, list)) => list.push((key, edit)),
                    None => lists.push((agent, vec![(key, edit)])),
                }
            }
            Slot::Setting { .. } | Slot::Hook { .. } => singles.push((slot, edit)),
            _ => bytes = rewrite_single(bytes, slot, edit),
        }
    }
    if !blocks.is_empty() {
        bytes = update_blocks(&bytes, &blocks)?;
        bytes = add_and_remove(&Blocks, &bytes, blocks, layout, |content| match content {
            Content::Text(text) => Some(text),
            _ => None,
        })?;
    }
    for (agent, list) in lists {
        if list.iter().any(|(_, edit)| matches!(edit, SlotEdit::Add(_))) {
            refuse_plugin_form(agent, &bytes)?;
        }
        bytes = update_entries(bytes, agent, &list)?;
        let object = Object { syntax: agent.syntax, key: &[agent.servers] };
        bytes = add_and_remove(&object, &bytes, list, layout, |content| match content {
            Content::Entry(entry) => Some(entry),
            _ => None,
        })?;
    }
    // Additions come first here too.
    singles.sort_by_key(|(_, edit)| matches!(edit, SlotEdit::Remove { .. }));
    for (slot, edit) in singles {
        bytes = match (slot, slot.syntax()) {
            (Slot::Hook { kind, .. }, Some(Syntax::Json(dialect))) => {
                rewrite_hook(bytes, dialect, &hook_query(&slot.key(), *kind), edit, layout)?
            }
            _ => rewrite_setting(bytes, slot, edit, layout)?,
        };
    }
    Ok(bytes)
}

fn rewrite_setting(
    bytes: Vec<u8>,
    slot: &Slot,
    edit: SlotEdit<'_>,
    layout: &Layout,
) -> Parsed<Vec<u8>> {
    let (syntax, key) = (slot.syntax().unwrap_or(GROOVE_SYNTAX), &slot.key());
    match edit {
        SlotEdit::Add(Content::Value(value)) | SlotEdit::Update(Content::Value(value), _) => {
            syntax.set(&bytes, key, value)
        }
        SlotEdit::Remove { replaced } => match (replaced, syntax.get(&bytes, key)?) {
            (Some(spelling), Some(member)) if slot.parse_replaced(spelling).is_some() => {
                Ok(splice(&bytes, member.span, spelling))
            }
            _ => syntax.remove(&bytes, key, layout),
        },
        _ => Ok(bytes),
    }
}

/// An update gives the hook a new group, since the old one's matcher may serve hooks of the user's.
fn rewrite_hook(
    mut bytes: Vec<u8>,
    dialect: Dialect,
    query: &ItemQuery<'_>,
    edit: SlotEdit<'_>,
    layout: &Layout,
) -> Parsed<Vec<u8>> {
    if let SlotEdit::Update(..) | SlotEdit::Remove { .. } = edit {
        bytes = Document::parse(&bytes, dialect)?.remove_item(query, layout)?;
    }
    if let SlotEdit::Add(Content::Hook(group)) | SlotEdit::Update(Content::Hook(group), _) = edit {
        let addition = Document::parse(&bytes, dialect)?.push_group(query.key, group)?;
        bytes = splice_all(&bytes, vec![addition]);
    }
    Ok(bytes)
}

/// Additions come first, so that an object that is about to be refilled is never pruned.
fn add_and_remove<'a, C: Container>(
    container: &C,
    bytes: &[u8],
    mut edits: Vec<(&'a Name, SlotEdit<'a>)>,
    layout: &Layout,
    inner: impl Fn(&'a Content) -> Option<&'a C::Content>,
) -> Parsed<Vec<u8>>
where
    C::Content: 'a,
{
    // Grove's own comes first, and a name of its that is on the way out does not move it.
    edits.sort_by_key(|(name, edit)| {
        let is_leaving = name.is_reserved() && matches!(edit, SlotEdit::Remove { .. });
        (!name.is_reserved(), !is_leaving, *name)
    });
    let (mut new, mut doomed) = (Vec::new(), Vec::new());
    for (name, edit) in edits {
        new.push((&**name, if let SlotEdit::Add(content) = edit { inner(content) } else { None }));
        doomed.push((&**name, matches!(edit, SlotEdit::Remove { .. })));
    }
    members::remove(container, &members::add(container, bytes, &new)?, &doomed, layout)
}

fn update_blocks(bytes: &[u8], edits: &[(&Name, SlotEdit<'_>)]) -> Parsed<Vec<u8>> {
    let blocks = markdown::blocks(bytes)?;
    let mut splices = Vec::new();
    for (name, edit) in edits {
        if let (SlotEdit::Update(Content::Text(text), _), Some(block)) =
            (edit, blocks.get(&***name))
        {
            splices.push(markdown::replacement(bytes, block, name, text));
        }
    }
    Ok(splice_all(bytes, splices))
}

fn update_entries(
    bytes: Vec<u8>,
    agent: &Agent,
    edits: &[(&Name, SlotEdit<'_>)],
) -> Parsed<Vec<u8>> {
    if !edits.iter().any(|(_, edit)| matches!(edit, SlotEdit::Update(..))) {
        return Ok(bytes);
    }
    let syntax = agent.syntax;
    let document = syntax.parse(&bytes)?;
    let (mut splices, mut by_field, mut spread) = (Vec::new(), Vec::new(), Vec::new());
    for (name, edit) in edits {
        let SlotEdit::Update(Content::Entry(entry), update) = edit else { continue };
        let key = [agent.servers, name];
        let old = document.get(&key)?.map(|member| member.value).unwrap_or_default();
        match update {
            // Adding a command to a remote server's fields would leave an entry that is neither.
            UpdateExtent::Fields(owned) if is_same_transport(&old, entry) => {
                let new = match name.is_reserved() {
                    true => overlaid(&old, entry),
                    false => {
                        entry::joined(entry, entry::part(agent, &old, |id| owned.has(id)).users)
                    }
                };
                by_field.push((key, old, new));
            }
            _ => match document.set(&key, entry) {
                Ok(splice) => splices.push(splice),
                // A TOML table can be spread over several places, so there is no one value to replace.
                Err(_) => spread.push((key, entry)),
            },
        }
    }
    let mut bytes = splice_all(&bytes, splices);
    for (key, old, new) in by_field {
        bytes = change_fields(syntax, bytes, &key, &old, &new)?;
    }
    for (key, entry) in spread {
        bytes = syntax.set(&syntax.remove(&bytes, &key, &Layout::default())?, &key, entry)?;
    }
    Ok(bytes)
}

fn is_same_transport(old: &Value, new: &Value) -> bool {
    let has_url = |entry: &Value| !entry["url"].is_null() || !entry["httpUrl"].is_null();
    old["command"].is_null() == new["command"].is_null() && has_url(old) == has_url(new)
}

fn overlaid(old: &Value, new: &Value) -> Value {
    let fields = [old, new].into_iter().filter_map(Value::as_object).flatten();
    fields.map(|(name, value)| (name, value.clone())).collect()
}

/// Takes the object at `key` from `old` to `new`, with a splice for each field that differs.
fn change_fields(
    syntax: Syntax,
    mut bytes: Vec<u8>,
    key: &[&str],
    old: &Value,
    new: &Value,
) -> Parsed<Vec<u8>> {
    for (name, value) in new.as_object().into_iter().flatten() {
        let key = [key, &[name]].concat();
        if old[name].is_object() && value.is_object() {
            bytes = change_fields(syntax, bytes, &key, &old[name], value)?;
        } else if old[name] != *value {
            bytes = syntax.set(&bytes, &key, value)?;
        }
    }
    for (name, _) in old.as_object().into_iter().flatten() {
        if new.get(name).is_none() {
            bytes = syntax.remove(&bytes, &[key, &[name]].concat(), &Layout::keeping_root())?;
        }
    }
    Ok(bytes)
}

/// For the slots that are a whole file, or its first line.
fn rewrite_single(bytes: Vec<u8>, slot: &Slot, edit: SlotEdit<'_>) -> Vec<u8> {
    let content = match (edit, slot) {
        (SlotEdit::Add(content) | SlotEdit::Update(content, _), _) => content,
        (SlotEdit::Keep, _) | (SlotEdit::Remove { .. }, Slot::Import) => return bytes,
        (SlotEdit::Remove { .. }, _) => {
            return bytes[..lines::body_start(&bytes)].to_vec();
        }
    };
    match (slot, content) {
        (Slot::Import, _) if shadow::points_to(&bytes, CLAUDE_MD, AGENTS_MD) => bytes,
        (Slot::Import, Content::Text(line)) => lines::append(&bytes, line),
        (Slot::RuleFile(form), Content::Text(text)) => {
            with_text(&bytes, &under_same_front_matter(&bytes, text, *form).unwrap_or(text.clone()))
        }
        (_, Content::Text(text)) => with_text(&bytes, text),
        (_, Content::File { bytes, .. }) => bytes.to_vec(),
        (_, Content::Entry(_) | Content::Value(_) | Content::Hook(_)) => bytes,
    }
}

/// The file with all of its text replaced, and its byte order mark and line ends kept.
fn with_text(bytes: &[u8], text: &str) -> Vec<u8> {
    let whole = lines::body_start(bytes)..bytes.len();
    splice(bytes, whole, &text.replace("\r\n", "\n").replace('\n', lines::line_end(bytes)))
}

/// The `new` rule under the old file's front matter, if that has additions of the user's and the same scope.
fn under_same_front_matter(old: &[u8], new: &str, form: RuleForm) -> Option<String> {
    let old = lines::body(old).to_str().ok()?;
    let (before, after) = (rule_file::decode(old, form).ok()?, rule_file::decode(new, form).ok()?);
    let has_additions = before.has_comment || !before.other_keys().is_empty();
    if !has_additions || !before.scope.is_like(&after.scope) {
        return None;
    }
    Some(format!(
        "{}\n{}\n",
        &old[..before.front.body],
        markdown::trimmed(&new[after.front.body..])
    ))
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
