//! The diff of one slot. Host files hold API keys, so only grove's own fragment is shown, and of
//! the user's fields in it only the names.

use std::time::Duration;

use bstr::ByteSlice;
use serde_json::Value;

use crate::config::agents::WORKSPACE;
use crate::config::servers::secrets;
use crate::config::servers::tokens::{self, HIDDEN};
use crate::host::{Syntax, json, markdown, toml};
use crate::line_diff;
use crate::reconcile::differ;
use crate::reconcile::observe::SlotState;
use crate::reconcile::slot::{Content, Slot, may_hold_secret};
use crate::text::revealed;

/// Bounds the time that a diff takes, whatever has been pasted between the markers.
const MAX_LINES: usize = 400;
const PATIENCE: Duration = Duration::from_millis(200);

/// The diff from what is found to what is wanted. `pointers` are the lines that a new file starts with.
pub fn diff(state: &SlotState, pointers: &str) -> String {
    let SlotState { slot, wanted, recorded, found, .. } = state;
    let pointers = if *slot == Slot::Import { "" } else { pointers };
    let users_fields = found.as_ref().map_or(&[][..], |found| &found.extra_fields);
    let is_groves = found.as_ref().is_some_and(|found| differ::is_groves(state, found));
    let is_foreign = found.is_some() && recorded.is_none() && !is_groves;
    // The plan names a skill's new and deleted files. Of an edited script it shows nothing, since
    // that is where people put their keys.
    if let Slot::SkillFile { is_markdown } = slot
        && (wanted.is_none() || found.is_none() || !(is_groves || *is_markdown))
    {
        return String::new();
    }
    let before = found.as_ref().map(|found| {
        let content = match (&found.content, wanted.as_ref().map(|wanted| &wanted.content)) {
            (Content::Entry(entry), Some(Content::Entry(new))) if state.resource.is_teams() => {
                &Content::Entry(fit_to_show(state, entry, Some(new)))
            }
            (Content::Entry(entry), _) if state.resource.is_teams() => {
                &Content::Entry(fit_to_show(state, entry, None))
            }
            (Content::Entry(entry), _) if !found.looks_like_groves() => {
                &Content::Entry(masked(entry, is_foreign))
            }
            // Someone's own version of a hook's command may have a key in it.
            (Content::Hook(group), _) if !is_groves => {
                let wanted = wanted.as_ref().and_then(|wanted| match &wanted.content {
                    Content::Hook(group) => Some(group),
                    _ => None,
                });
                &Content::Hook(only_as_in(group, wanted.unwrap_or(&Value::Null)))
            }
            (content, _) => content,
        };
        show(slot, content, users_fields)
    });
    let after = match wanted {
        Some(wanted) => {
            let keeps_fields = !is_foreign || state.is_replaced;
            Some(show(slot, &wanted.content, if keeps_fields { users_fields } else { &[] }))
        }
        None => differ::replaced_value(state).map(|value| show(slot, &Content::Value(value), &[])),
    };
    let gap = if pointers.is_empty() { "" } else { "\n" };
    let (before, after) =
        (before.unwrap_or_default(), format!("{pointers}{gap}{}", after.unwrap_or_default()));
    if state.resource.is_teams() { teams_diff(&before, &after) } else { unified(&before, &after) }
}

pub fn unified(before: &str, after: &str) -> String {
    line_diff::unified(&bounded(before), &bounded(after), PATIENCE)
}

/// A team's text may be long, so all of it is compared, and the result is cut.
pub fn teams_diff(before: &str, after: &str) -> String {
    // A hunk may show a private key without the line that tells what it is, so this comes first.
    let diff = line_diff::unified(&tokens::redacted(before), &tokens::redacted(after), PATIENCE);
    let mut shown = String::new();
    for line in bounded(&diff).lines() {
        // A line that goes may be one that someone typed into a copy.
        match line.strip_prefix('-') {
            Some(old) if secrets::may_be_in_line(&old.replace(HIDDEN, "")) => {
                shown += &format!("-{HIDDEN}")
            }
            _ => shown += line,
        }
        shown.push('\n');
    }
    revealed(&shown)
}

fn bounded(text: &str) -> String {
    let mut lines = text.lines();
    let shown: String = lines.by_ref().take(MAX_LINES).flat_map(|line| [line, "\n"]).collect();
    match lines.count() {
        0 => shown,
        more => format!("{shown}({more} more lines)\n"),
    }
}

fn show(slot: &Slot, content: &Content, users_fields: &[String]) -> String {
    let key = slot.key();
    let name = Value::from(key.last().copied().unwrap_or_default());
    match (content, slot) {
        (Content::Text(text), Slot::Block(name)) => markdown::marked(name, text),
        (Content::Text(text), _) => text.clone(),
        (Content::File { bytes, .. }, _) if bytes.contains(&0) => String::new(),
        (Content::File { bytes, .. }, _) => bytes.to_str().unwrap_or_default().into(),
        (Content::Value(value), _) if may_hold_secret(value) => format!("{name}: {HIDDEN}"),
        (Content::Value(value), _) if slot.syntax() == Some(Syntax::Toml) => {
            toml::assignment(name.as_str().unwrap_or_default(), value)
        }
        (Content::Hook(group), _) => unquote_hidden(&json::pretty(group)),
        (Content::Value(value), _) => format!("{name}: {value}"),
        (Content::Entry(entry), _) => {
            // One order, so that a file's order of keys adds nothing to the diff.
            const FIRST: [&str; 6] = ["type", "transport", "command", "args", "url", "httpUrl"];
            let mut fields: Vec<_> = entry.as_object().cloned().into_iter().flatten().collect();
            fields.sort_by_key(|(name, _)| {
                (FIRST.iter().position(|own| own == name).unwrap_or(FIRST.len()), name.clone())
            });
            fields.extend(users_fields.iter().map(|field| (field.clone(), HIDDEN.into())));
            let fields = fields.into_iter().collect();
            unquote_hidden(&match slot.syntax() {
                Some(Syntax::Toml) => toml::table(&key, &fields),
                _ => format!("{name}: {}", json::pretty(&Value::Object(fields))),
            })
        }
    }
}

pub fn unquote_hidden(text: &str) -> String {
    text.replace(&format!("\"{HIDDEN}\""), HIDDEN)
}

/// A team's entry as it was found: all of it if it is what is on record, and otherwise only those
/// values that are `wanted` too.
pub fn fit_to_show(state: &SlotState, found: &Value, wanted: Option<&Value>) -> Value {
    match (&state.recorded, &state.found) {
        (Some(written), Some(there)) if written.hash == there.hash => found.clone(),
        _ => only_as_in(found, wanted.unwrap_or(&Value::Null)),
    }
}

fn only_as_in(found: &Value, wanted: &Value) -> Value {
    match found {
        _ if found == wanted => found.clone(),
        Value::Object(fields) => {
            fields.iter().map(|(name, value)| (name, only_as_in(value, &wanted[name]))).collect()
        }
        Value::Array(items) => {
            let is_wanted = |item| wanted.as_array().is_some_and(|wanted| wanted.contains(item));
            items
                .iter()
                .map(|item| if is_wanted(item) { item.clone() } else { HIDDEN.into() })
                .collect()
        }
        _ => HIDDEN.into(),
    }
}

/// Grove's own entry, as the user wrote or changed it. Arguments can hold keys, so only grove's own words and,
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
