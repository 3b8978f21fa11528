//! The reason for a change, and the ways out of a conflict, in words.

use crate::config::{Mode, takeover};
use crate::reconcile::differ::Reason;
use crate::reconcile::manifest::Declaration;
use crate::reconcile::observe::SlotState;
use crate::reconcile::slot::Slot;
use crate::team::{ResourceKind, Team};

pub const LEAVING: &str = "grove is leaving the project";

fn noun(slot: &Slot) -> &'static str {
    match slot {
        Slot::Block(_) => "block",
        Slot::Import => "import",
        Slot::Template => "skill",
        Slot::RuleFile(_) | Slot::SkillFile { .. } => "copy",
        Slot::Entry { .. } => "server entry",
        Slot::Setting { .. } => "value",
        Slot::Hook { .. } => "hook",
    }
}

/// A team's resource is there because it is declared, whatever the mode.
pub fn explain_teams(
    reason: &Reason,
    state: &SlotState,
    declaration: &Declaration,
    to: Option<Mode>,
) -> String {
    let (kind, team) = (state.resource.kind, &declaration.team);
    let source = state.wanted.as_ref().and_then(|wanted| wanted.source.as_ref());
    match (reason, to) {
        (Reason::Wanted, _) => format!("the {kind} is declared"),
        (Reason::Outdated, _) if kind == ResourceKind::Server => {
            "the declaration has changed".into()
        }
        (Reason::Outdated, _) => "the source has changed".into(),
        (Reason::Unwanted, Some(Mode::Grammars)) => {
            "mode grammars has nothing outside .grove/".into()
        }
        (Reason::Unwanted, Some(_)) if !team.declares(&state.resource) => {
            format!("the {kind} is no longer declared")
        }
        (Reason::Unwanted, Some(_)) if kind == ResourceKind::Skill => {
            "the source has no such file, or no declared agent needs it here".into()
        }
        (Reason::Unwanted, Some(_)) => "no declared agent needs it here".into(),
        (Reason::Edited, _) if let Some(module) = team.modules_of.get(&state.resource) => {
            format!("this was edited, but it comes from the module {module}")
        }
        (Reason::Edited, _) if let Some(source) = source => {
            format!("this copy was edited; edit its source, {source}, instead")
        }
        (Reason::Foreign, _) if let Some(source) = source => {
            format!("grove did not write what is there, and it differs from {source}")
        }
        _ => explain(reason, &state.slot, to),
    }
}

/// `to` is the mode that the plan leads to; none when destroying.
pub fn explain(reason: &Reason, slot: &Slot, to: Option<Mode>) -> String {
    let noun = noun(slot);
    match (reason, slot, to) {
        (Reason::Wanted | Reason::Outdated, ..) if let Some(key) = slot.declared_as() => {
            format!("{key} is declared")
        }
        (Reason::Unwanted, _, Some(mode))
            if mode != Mode::Grammars
                && let Some(key) = slot.declared_as() =>
        {
            match slot.is_grooves() {
                true => format!("{key} is no longer declared"),
                false => format!("{key} no longer asks for it, or its agent is not declared"),
            }
        }
        (Reason::Wanted, Slot::Import, Some(_)) => {
            "it leads Claude Code to your AGENTS.md, and to the block there".into()
        }
        (Reason::Unwanted, Slot::Block(_), Some(mode)) if mode != Mode::Grammars => {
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
        (Reason::Foreign, Slot::Block(name), _) if name.is_reserved() => {
            takeover::UNKNOWN_BLOCK.into()
        }
        (Reason::Foreign, ..) => format!("grove did not write the {noun} that is there"),
        (Reason::UsersFields(names), ..) => {
            let what = if slot.is_copy() { "file" } else { "entry" };
            format!("the {what} must go, but has fields of yours: {}", names.join(", "))
        }
        (Reason::UsersComment, Slot::RuleFile(_), _) => {
            "the change would lose a comment of yours in the front matter".into()
        }
        (Reason::UsersComment, ..) => {
            "the change would lose a comment of yours in the entry".into()
        }
        (Reason::Permissions, ..) => "its executable bit is not that of the source".into(),
        (Reason::Preferred, ..) => "another agent's version is preferred".into(),
        (Reason::Released, ..) => {
            "it was there before grove, so it stays and is yours again".into()
        }
        (Reason::Expanded(fields), ..) => format!(
            "{} should refer to a variable, and may hold its value instead, which would be a leak",
            fields.join(", ")
        ),
        (Reason::WouldHide(file), ..) => {
            format!("creating this file would hide the servers in {file} from Copilot")
        }
    }
}

/// The ways out of a conflict.
pub fn ways_out(reason: &Reason, state: &SlotState, path: &str, team: &Team) -> Vec<String> {
    let source = state.wanted.as_ref().and_then(|wanted| wanted.source.as_ref());
    let by_hand = match (reason, &state.slot) {
        (Reason::Edited | Reason::Foreign, _) if team.modules_of.contains_key(&state.resource) => {
            let kind = state.resource.kind;
            format!(
                "make the change in the module, or declare a {kind} of this name in the project, which wins"
            )
        }
        _ if let Some(source) = source => {
            format!(
                "make the change in its source, {source}; if the two then differ, --force writes the copy anew"
            )
        }
        (Reason::Expanded(_), _) => {
            "put the reference back, and replace the secret if the file was shared".into()
        }
        (Reason::Edited | Reason::Foreign, Slot::Entry { key, .. })
            if state.wanted.is_some() && !key.is_reserved() =>
        {
            format!("declare what the entry has, with `grove config set servers.{key} JSON`")
        }
        (Reason::WouldHide(file), _) => format!("move those servers from {file} into {path}"),
        (Reason::UsersFields(_) | Reason::UsersComment, Slot::RuleFile(_)) => {
            "take your additions out of the front matter".into()
        }
        (Reason::UsersComment, Slot::Setting { .. }) => {
            "move your comment to a line of its own".into()
        }
        (Reason::UsersFields(_) | Reason::UsersComment, _) => {
            "take your additions out of the entry".into()
        }
        (_, Slot::Setting { agent: Some(_), .. }) if state.recorded.is_none() => {
            "take the key out of the file, or declare the same under `limits`".into()
        }
        (_, Slot::Setting { agent: None, key }) => {
            format!("declare the file's value, with `grove config set groove.{key} VALUE`")
        }
        (Reason::Foreign, Slot::Hook { .. }) => "take your hook out of the file".into(),
        (Reason::Foreign, Slot::Entry { .. }) => "give your server another name".into(),
        (_, Slot::Block(_)) => {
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
