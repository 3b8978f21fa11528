//! What to do about one resource, from its three states. It is pure.

use super::observe::Resource;
use super::report::Action;
use super::resource::{Content, Found, parse_replaced};
use super::templates::REVISION;
use crate::host::meaning;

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
    Unwanted,
    /// It is not wanted, and not on record either.
    Stray,
    /// An import is no longer needed for the block, but the rest of its file stays.
    Outlived,
    Gone,
    Edited,
    Foreign,
    UsersFields(Vec<String>),
    UsersComment,
    WouldHide(&'static str),
}

impl Verdict {
    /// What happens to the resource if the plan goes ahead.
    pub fn action(&self) -> Option<Action> {
        match self {
            Self::InOrder | Self::Newer => None,
            Self::Do(action, _) | Self::Conflict(action, _) => Some(*action),
        }
    }
}

pub fn decide(resource: &Resource) -> Verdict {
    let Resource { wanted, recorded, found, .. } = resource;
    let not_groves = if recorded.is_some() { Reason::Edited } else { Reason::Foreign };
    match (wanted, found) {
        (Some(_), None) if recorded.is_some() => Verdict::Do(Action::Create, Reason::Missing),
        (Some(_), None) => Verdict::Do(Action::Create, Reason::Wanted),
        (Some(wanted), Some(found)) if found.hash == wanted.hash => match recorded {
            Some(written) if written.hash == found.hash => Verdict::InOrder,
            _ => Verdict::Do(Action::Adopt, Reason::AlreadyThere),
        },
        (Some(_), Some(found)) if !is_groves(resource, found) => {
            Verdict::Conflict(Action::Update, not_groves)
        }
        (Some(wanted), Some(found)) => match recorded {
            Some(written)
                if written.revision > REVISION
                    && written.template == wanted.template
                    && written.hash == found.hash
                    && !matches!(wanted.content, Content::Value(_)) =>
            {
                Verdict::Newer
            }
            _ if found.has_commented_list && replaces_a_list(found, &wanted.content) => {
                Verdict::Conflict(Action::Update, Reason::UsersComment)
            }
            _ => Verdict::Do(Action::Update, Reason::Outdated),
        },
        (None, None) => Verdict::Do(Action::Forget, Reason::Gone),
        (None, Some(found)) if is_restored(resource, found) => {
            Verdict::Do(Action::Forget, Reason::Gone)
        }
        (None, Some(found)) if !is_groves(resource, found) => {
            Verdict::Conflict(Action::Delete, not_groves)
        }
        (None, Some(found)) if !found.extra_fields.is_empty() => {
            Verdict::Conflict(Action::Delete, Reason::UsersFields(found.extra_fields.clone()))
        }
        (None, Some(found)) if found.commented => {
            Verdict::Conflict(Action::Delete, Reason::UsersComment)
        }
        (None, Some(_)) if recorded.is_none() => Verdict::Do(Action::Delete, Reason::Stray),
        (None, Some(_)) => Verdict::Do(Action::Delete, Reason::Unwanted),
    }
}

/// Whether grove may replace what it found.
pub fn is_groves(resource: &Resource, found: &Found) -> bool {
    let recorded = resource.recorded.as_ref();
    recorded.is_some_and(|written| written.covers(&found.hash))
        || match found.content {
            Content::Text(_) => found.looks_like_groves(),
            // Once an entry is on record, another path to the same program is the user's doing. Another
            // mode's exact entry is not: a teammate switched modes, and git ignores this file.
            Content::Entry(_) if recorded.is_some() => found.is_some_modes(),
            Content::Entry(_) => found.looks_like_groves(),
            Content::Value(_) => resource
                .kind
                .default_value()
                .is_some_and(|value| meaning::of_value(&value) == found.hash),
        }
}

/// Whether a setting has the value that it had before grove set it.
fn is_restored(resource: &Resource, found: &Found) -> bool {
    let replaced =
        resource.recorded.as_ref().and_then(|written| parse_replaced(written.replaced.as_ref()?));
    replaced.is_some_and(|value| meaning::of_value(&value) == found.hash)
}

/// An update goes field by field, so the only comment that it can lose is one inside a list.
fn replaces_a_list(found: &Found, wanted: &Content) -> bool {
    let (Content::Entry(old), Content::Entry(new)) = (&found.content, wanted) else { return false };
    old.as_object()
        .into_iter()
        .flatten()
        .any(|(field, value)| value.is_array() && new[field] != *value)
}
