//! What to do about one slot, from its three states. It is pure.

use serde_json::Value;

use super::observe::SlotState;
use super::report::Action;
use super::slot::{Content, FoundContent, Slot};
use super::templates::REVISION;
use crate::host::meaning;
use crate::team::entry;

/// What a plan does about one slot.
///
/// A block that is wanted and absent gets `Do(Create, Wanted)`. One that was edited by hand gets
/// `Conflict(Update, Edited)`, which `--force` carries out after a backup.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    InOrder,
    /// A newer grove wrote it. Updating would undo a teammate's upgrade.
    Newer,
    Do(Action, Reason),
    /// The action would lose something of the user's, so it needs `--force`.
    Conflict(Action, Reason),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reason {
    Wanted,
    Missing,
    AlreadyThere,
    Outdated,
    /// A file of a skill has the source's content, but not its executable bit.
    Permissions,
    /// `import` was told to take another agent's version.
    Preferred,
    Unwanted,
    /// It is not wanted, and not on record either.
    Stray,
    /// An import is no longer needed for the block, but the rest of its file stays.
    Outlived,
    /// It was adopted, and goes back to being the user's.
    Released,
    Gone,
    Edited,
    /// These fields should refer to variables, and hold text instead.
    Expanded(Vec<String>),
    Foreign,
    UsersFields(Vec<String>),
    UsersComment,
    WouldHide(&'static str),
}

impl Verdict {
    /// What happens to the slot if the plan goes ahead.
    pub fn action(&self) -> Option<Action> {
        match self {
            Self::InOrder | Self::Newer => None,
            Self::Do(action, _) | Self::Conflict(action, _) => Some(*action),
        }
    }

    pub fn is_conflict(&self) -> bool {
        matches!(self, Self::Conflict(..))
    }
}

/// `is_leaving` says that grove is done with the slot: no declared agent reads its file, or its module goes.
pub fn decide(state: &SlotState, is_leaving: bool) -> Verdict {
    match (&state.wanted, &state.found) {
        (Some(_), None) if state.recorded.is_some() => Verdict::Do(Action::Create, Reason::Missing),
        (Some(_), None) => Verdict::Do(Action::Create, Reason::Wanted),
        (Some(wanted), Some(found)) if found.hash == wanted.hash => match &state.recorded {
            _ if found.content.is_executable() != wanted.content.is_executable() => {
                Verdict::Do(Action::Update, Reason::Permissions)
            }
            _ if is_respelt_in_source(state) => Verdict::Do(Action::Update, Reason::Outdated),
            Some(written) if written.hash == found.hash => Verdict::InOrder,
            _ => Verdict::Do(Action::Adopt, Reason::AlreadyThere),
        },
        (Some(_), Some(_)) if state.is_replaced => Verdict::Do(Action::Update, Reason::Preferred),
        (Some(_), Some(found)) if !is_groves(state, found) => {
            Verdict::Conflict(Action::Update, not_groves(state))
        }
        (Some(wanted), Some(found)) => match &state.recorded {
            Some(written)
                if written.revision > REVISION
                    && written.template == wanted.template
                    && written.hash == found.hash
                    && !state.resource.is_teams()
                    && !matches!(wanted.content, Content::Value(_)) =>
            {
                Verdict::Newer
            }
            _ => update(found, &wanted.content),
        },
        (None, None) => Verdict::Do(Action::Forget, Reason::Gone),
        (None, Some(found)) => remove(state, found, is_leaving),
    }
}

/// Whether the source has changed in a way that the hash passes over, and the copy has not followed.
pub fn is_respelt_in_source(state: &SlotState) -> bool {
    let (Some(wanted), Some(written), Some(found)) = (&state.wanted, &state.recorded, &state.found)
    else {
        return false;
    };
    if found.hash != wanted.hash || found.content == wanted.content {
        return false;
    }
    let spelling = state.slot.spelling(&wanted.content);
    (spelling != written.spelling || !written.pending.is_empty())
        && spelling != state.slot.spelling(&found.content)
}

/// Whether the copy has such a change of its own. A formatter may have made it, or a person.
pub fn is_respelt_in_copy(state: &SlotState) -> bool {
    let (Some(written), Some(found)) = (&state.recorded, &state.found) else { return false };
    if written.hash != found.hash || !written.pending.is_empty() {
        return false;
    }
    let spelling = state.slot.spelling(&found.content);
    spelling != written.spelling
        && state.wanted.as_ref().is_none_or(|new| spelling != state.slot.spelling(&new.content))
}

/// An update goes field by field, so it can lose only a comment inside a list, or the user's fields
/// for another transport. A hook is replaced whole.
fn update(found: &FoundContent, wanted: &Content) -> Verdict {
    match wanted {
        Content::Hook(_) if found.commented => {
            return Verdict::Conflict(Action::Update, Reason::UsersComment);
        }
        Content::Hook(_) if !found.extra_fields.is_empty() => {
            return Verdict::Conflict(
                Action::Update,
                Reason::UsersFields(found.extra_fields.clone()),
            );
        }
        _ => {}
    }
    if let (Content::Entry(old), Content::Entry(new)) = (&found.content, wanted) {
        let mut fields = old.as_object().into_iter().flatten();
        let replaces_a_list = fields.any(|(field, value)| value.is_array() && new[field] != *value);
        let changes_transport = old["command"].is_null() != new["command"].is_null();
        if changes_transport && !found.extra_fields.is_empty() {
            return Verdict::Conflict(
                Action::Update,
                Reason::UsersFields(found.extra_fields.clone()),
            );
        }
        if found.has_commented_list && replaces_a_list {
            return Verdict::Conflict(Action::Update, Reason::UsersComment);
        }
    }
    Verdict::Do(Action::Update, Reason::Outdated)
}

fn remove(state: &SlotState, found: &FoundContent, is_leaving: bool) -> Verdict {
    let conflict = |reason| Verdict::Conflict(Action::Delete, reason);
    match &state.recorded {
        None if state.is_replaced => Verdict::Do(Action::Delete, Reason::Preferred),
        Some(written) if written.adopted && is_leaving => {
            Verdict::Do(Action::Forget, Reason::Released)
        }
        _ if is_restored(state, found) => Verdict::Do(Action::Forget, Reason::Gone),
        _ if !is_groves(state, found) => conflict(not_groves(state)),
        // The user's own fields were there from the start, and the backup has them.
        Some(written) if written.adopted => Verdict::Do(Action::Delete, Reason::Unwanted),
        _ if !found.extra_fields.is_empty() => {
            conflict(Reason::UsersFields(found.extra_fields.clone()))
        }
        // Giving a setting its former value leaves the comments around it.
        _ if found.commented && replaced_value(state).is_none() => conflict(Reason::UsersComment),
        None => Verdict::Do(Action::Delete, Reason::Stray),
        Some(_) => Verdict::Do(Action::Delete, Reason::Unwanted),
    }
}

fn not_groves(state: &SlotState) -> Reason {
    match expanded_fields(state) {
        fields if !fields.is_empty() => Reason::Expanded(fields),
        _ if state.recorded.is_some() => Reason::Edited,
        _ => Reason::Foreign,
    }
}

/// The fields of an entry that should refer to a variable, and in which someone has put text.
pub fn expanded_fields(state: &SlotState) -> Vec<String> {
    let (Slot::Entry { agent, .. }, Some(wanted), Some(found)) =
        (&state.slot, &state.wanted, &state.found)
    else {
        return Vec::new();
    };
    let (Content::Entry(new), Content::Entry(old)) = (&wanted.content, &found.content) else {
        return Vec::new();
    };
    if found.hash == wanted.hash || is_groves(state, found) {
        return Vec::new();
    }
    match (entry::decode(agent, old), entry::decode(agent, new)) {
        (Ok(old), Ok(new)) => old.text_in_place_of_variables(&new),
        _ => Vec::new(),
    }
}

/// Whether grove may replace what it found.
pub fn is_groves(state: &SlotState, found: &FoundContent) -> bool {
    let recorded = state.recorded.as_ref();
    recorded.is_some_and(|written| written.covers(&found.hash))
        || match found.content {
            _ if state.resource.is_teams() => false,
            // Once an entry is on record, another path to the same program is the user's doing. Another
            // mode's exact entry is not: a teammate switched modes, and git ignores this file.
            Content::Entry(_) if recorded.is_some() => found.is_as_a_mode_writes_it(),
            Content::Value(_) => state
                .slot
                .default_value()
                .is_some_and(|value| meaning::of_value(&value) == found.hash),
            _ => found.looks_like_groves(),
        }
}

/// Whether a setting has the value that it had before grove set it.
fn is_restored(state: &SlotState, found: &FoundContent) -> bool {
    replaced_value(state).is_some_and(|value| meaning::of_value(&value) == found.hash)
}

/// The value that a setting had before grove set it, if that is on record.
pub fn replaced_value(state: &SlotState) -> Option<Value> {
    state.slot.parse_replaced(state.recorded.as_ref()?.replaced.as_ref()?)
}
