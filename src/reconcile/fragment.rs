//! Putting a verdict into words and a diff. Host files hold API keys, so only grove's own fragment
//! is shown, and of the user's fields in it only the names.

use serde_json::Value;
use similar::TextDiff;

use super::differ::{self, Reason};
use super::observe::Resource;
use super::resource::{Content, Kind, parse_replaced};
use crate::config::Mode;
use crate::config::agents::WORKSPACE;
use crate::host::{Syntax, markdown, toml};

/// Bounds the time that a diff takes, whatever has been pasted between the markers.
const MAX_LINES: usize = 400;
pub const LEAVING: &str = "grove is leaving the project";
const HIDDEN: &str = "(not shown)";

/// `to` is the mode that the plan leads to; none when destroying.
pub fn explain(reason: &Reason, kind: &Kind, to: Option<Mode>) -> String {
    let noun = match kind {
        Kind::Block => "block",
        Kind::Import => "import",
        Kind::Skill => "skill",
        Kind::Server { .. } => "server entry",
        Kind::Setting(_) => "value",
    };
    match (reason, kind, to) {
        (Reason::Wanted | Reason::Outdated, Kind::Setting(key), _) => {
            format!("groove.{key} is declared")
        }
        (Reason::Unwanted, Kind::Setting(key), Some(mode)) if mode != Mode::Grammars => {
            format!("groove.{key} is no longer declared")
        }
        (Reason::Wanted, Kind::Import, Some(_)) => {
            "it leads Claude Code to your AGENTS.md, and to the block there".into()
        }
        (Reason::Unwanted, Kind::Block, Some(mode)) if mode != Mode::Grammars => {
            "no declared agent needs a block in this file".into()
        }
        (Reason::Stray, _, Some(mode)) => format!(
            "the {noun} is grove's, though not on record, and mode {mode} has none there for the declared agents; `--agents +NAME` declares one"
        ),
        (Reason::Outlived, ..) => "the line stays with its file, and comes off the record".into(),
        (Reason::Wanted, _, Some(mode)) => format!("mode {mode} has this {noun}"),
        (Reason::Outdated, _, Some(mode)) => format!("mode {mode} has a different {noun}"),
        (Reason::Unwanted, _, Some(mode)) => {
            format!("mode {mode} has no such {noun} for the declared agents")
        }
        (Reason::Wanted | Reason::Outdated | Reason::Unwanted | Reason::Stray, _, None) => {
            LEAVING.into()
        }
        (Reason::Missing, ..) => format!("the {noun} is on record, but missing"),
        (Reason::AlreadyThere, ..) => {
            format!("the {noun} is already as wanted, and goes on record")
        }
        (Reason::Gone, ..) => format!("grove's {noun} is already gone, and comes off the record"),
        (Reason::Edited, ..) => format!("the {noun} was changed after grove wrote it"),
        (Reason::Foreign, Kind::Block, _) => {
            "this version of grove did not write the block; grove 0.5 may have".into()
        }
        (Reason::Foreign, ..) => format!("grove did not write the {noun} that is there"),
        (Reason::UsersFields(names), ..) => {
            format!("the entry must go, but has fields of yours: {}", names.join(", "))
        }
        (Reason::UsersComment, ..) => {
            "the change would lose a comment of yours in the entry".into()
        }
        (Reason::WouldHide(file), ..) => {
            format!("creating this file would hide the servers in {file} from Copilot")
        }
    }
}

/// The ways out of a conflict.
pub fn ways_out(reason: &Reason, kind: &Kind, path: &str) -> Vec<String> {
    let by_hand = match (reason, kind) {
        (Reason::WouldHide(file), _) => format!("move those servers from {file} into {path}"),
        (Reason::UsersFields(_) | Reason::UsersComment, _) => {
            "take your additions out of the entry".into()
        }
        (_, Kind::Setting(key)) => {
            format!("declare the file's value, with `grove config set groove.{key} VALUE`")
        }
        (Reason::Foreign, Kind::Server { .. }) => "give your server another name".into(),
        (_, Kind::Block) => {
            "move any text of yours outside the markers, and delete the block".into()
        }
        _ => "undo the change".into(),
    };
    vec![
        "run again with --force, which first saves what it replaces under .grove/backups/".into(),
        format!(
            "keep the file as it is for good: add \"{path}\" to `ignore` in .grove/config.json"
        ),
        by_hand,
    ]
}

/// The diff from what is found to what is wanted. `pointers` are the lines that a new file starts with.
pub fn diff(resource: &Resource, pointers: &str) -> String {
    let Resource { kind, wanted, recorded, found, .. } = resource;
    let pointers = if *kind == Kind::Import { "" } else { pointers };
    let users_fields = found.as_ref().map_or(&[][..], |found| &found.extra_fields);
    let is_foreign = found
        .as_ref()
        .is_some_and(|found| recorded.is_none() && !differ::is_groves(resource, found));
    let before = found.as_ref().map(|found| {
        let content = match &found.content {
            Content::Entry(entry) if !found.looks_like_groves() => {
                &Content::Entry(masked(entry, is_foreign))
            }
            content => content,
        };
        show(kind, content, users_fields)
    });
    let after = match wanted {
        Some(wanted) => {
            Some(show(kind, &wanted.content, if is_foreign { &[] } else { users_fields }))
        }
        None => {
            let restored =
                recorded.as_ref().and_then(|written| parse_replaced(written.replaced.as_ref()?));
            restored.map(|value| show(kind, &Content::Value(value), &[]))
        }
    };
    let gap = if pointers.is_empty() { "" } else { "\n" };
    unified(&before.unwrap_or_default(), &format!("{pointers}{gap}{}", after.unwrap_or_default()))
}

pub fn unified(before: &str, after: &str) -> String {
    let bounded = |text: &str| -> String {
        let mut lines = text.lines().map(|line| format!("{line}\n"));
        let shown: String = lines.by_ref().take(MAX_LINES).collect();
        match lines.count() {
            0 => shown,
            more => format!("{shown}({more} more lines)\n"),
        }
    };
    TextDiff::from_lines(bounded(before), bounded(after)).unified_diff().to_string()
}

fn show(kind: &Kind, content: &Content, users_fields: &[String]) -> String {
    let key = kind.key();
    let name = Value::from(key.last().copied().unwrap_or_default());
    match content {
        Content::Text(text) if *kind == Kind::Block => markdown::marked(text),
        Content::Text(text) => text.clone(),
        Content::Value(Value::Object(_) | Value::Array(_)) => format!("{name}: {HIDDEN}"),
        Content::Value(value) => format!("{name}: {value}"),
        Content::Entry(entry) => {
            // Grove's own order, so that a file's order of keys adds nothing to the diff.
            let own = ["type", "command", "args"]
                .into_iter()
                .filter_map(|field| Some((field, entry.get(field)?.clone())));
            let fields =
                own.chain(users_fields.iter().map(|field| (field.as_str(), HIDDEN.into())));
            let text = if kind.syntax() == Some(Syntax::Toml) {
                let lines: String = fields
                    .map(|(field, value)| format!("\n{}", toml::assignment(field, &value)))
                    .collect();
                format!("[{}]{lines}", key.join("."))
            } else {
                format!("{name}: {}", crate::host::json::pretty(&fields.collect()))
            };
            text.replace(&format!("\"{HIDDEN}\""), HIDDEN)
        }
    }
}

/// An entry that the user wrote or changed. Arguments can hold keys, so only grove's own words and,
/// in an entry that was grove's, the name of a program are shown.
fn masked(entry: &Value, is_foreign: bool) -> Value {
    let word = |value: &Value, is_program: bool| match value.as_str() {
        Some("serve" | WORKSPACE | "stdio" | "local") => value.clone(),
        Some(text)
            if is_program && !text.contains([' ', '=', '@', '?']) && !text.contains("://") =>
        {
            value.clone()
        }
        _ => HIDDEN.into(),
    };
    let field = |name: &str, value: &Value| match value {
        _ if is_foreign => HIDDEN.into(),
        Value::Array(words) => {
            words.iter().enumerate().map(|(at, w)| word(w, name == "command" && at == 0)).collect()
        }
        _ => word(value, name == "command"),
    };
    entry
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, value)| (name, field(name, value)))
        .collect()
}
