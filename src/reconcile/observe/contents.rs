//! What a file holds: the content of each slot, strays of grove's, and merges that grove can finish.

use bstr::ByteSlice;

use super::{HostFile, SlotState};
use crate::config::record::RULE_PREFIX;
use crate::error::Result;
use crate::host::{Fault, Layout, markdown, merge};
use crate::reconcile::manifest::Sweep;
use crate::reconcile::slot::{self, HostDocument, Slot, SlotEdit};

/// Fills in what is found, and drops the slots that are no concern of the plan.
pub fn find(file: &mut HostFile, strays: &mut Vec<String>) -> Result<()> {
    if file.content.is_none() {
        file.slots.retain(SlotState::is_expected);
        return Ok(());
    }
    file.our_side = our_side(file);
    refuse_open_merge(file)?;
    let claimed = std::mem::take(&mut file.slots);
    let has_blocks = claimed.iter().any(|state| matches!(state.slot, Slot::Block(_)));
    let (path, bytes) = (&file.path, file.bytes().unwrap_or_default());
    let mut document = HostDocument::new(bytes, file.is_executable);
    let mut kept = Vec::new();
    for mut state in claimed {
        if state.is_expected() {
            let found = document.find(&state.slot, state.wanted.as_ref(), &state.owned);
            state.found = found.map_err(|fault| fault.locate(path, bytes))?;
            kept.push(state);
        } else if may_hold(bytes, &state.slot) {
            let name = &state.name;
            match document.find(&state.slot, None, &state.owned) {
                Ok(found) => kept.extend(sweep(file, SlotState { found, ..state }, strays)),
                // A broken file in which nothing is wanted or on record never blocks a plan.
                Err(fault) => {
                    let cause = fault.locate(path, bytes).message;
                    strays
                        .push(format!("{cause}, so grove cannot tell whether its {name} is there"));
                }
            }
        }
    }
    if has_blocks && bytes.contains_str(markdown::MARKER_START) {
        for name in document.blocks().into_iter().flatten().map(|(name, _)| name) {
            if name != markdown::OWN_BLOCK
                && !file.index_by_name.contains_key(&format!("{RULE_PREFIX}{name}"))
            {
                strays.push(format!(
                    "{path} has a block of the rule {name}, which is neither wanted there nor on record; declare the rule, or remove the block by hand"
                ));
            }
        }
    }
    file.slots = kept;
    Ok(())
}

/// Takes what was found in a slot of grove's own where nothing is wanted or on record, or names it.
fn sweep(file: &HostFile, state: SlotState, strays: &mut Vec<String>) -> Option<SlotState> {
    let (path, name, found) = (&file.path, &state.name, state.found.as_ref()?);
    let is_block = matches!(state.slot, Slot::Block(_));
    let is_untouched = found.is_as_a_mode_writes_it() && !found.has_users_additions();
    let is_taken = match state.sweep {
        Sweep::Recognisable => found.looks_like_groves() || (is_block && file.is_inherited),
        Sweep::Exact => is_untouched,
        Sweep::Nothing => false,
    };
    if is_taken {
        return Some(state);
    }
    if is_untouched {
        strays.push(format!(
            "{path} has grove's {name}, which mode grammars leaves alone; `grove destroy` removes it"
        ));
    } else if found.looks_like_groves() || !matches!(state.slot, Slot::Entry { .. }) {
        strays.push(format!(
            "{path} has a {name} of grove's that is not wanted there, and stays since someone has changed it; remove it by hand, or list the file under `ignore`"
        ));
    }
    None
}

/// Parsing is the whole cost of a large file, so stray content is first looked for by a word in it.
fn may_hold(bytes: &[u8], slot: &Slot) -> bool {
    match slot {
        Slot::Block(_) => bytes.contains_str("<!-- grove:start -->"),
        Slot::Entry { key, .. } => bytes.contains_str(&**key),
        Slot::Template => true,
        // Only the record tells these from the user's own.
        Slot::Import
        | Slot::Setting { .. }
        | Slot::Hook { .. }
        | Slot::RuleFile(_)
        | Slot::SkillFile { .. } => false,
    }
}

/// Our side of a file with conflict markers, if the two sides differ only in a team's blocks or
/// entries as grove wrote them. Two branches that each add a rule leave such a file.
fn our_side(file: &HostFile) -> Option<Vec<u8>> {
    let is_teams = |state: &SlotState| state.resource.is_teams() && !state.slot.is_copy();
    if !file.slots.iter().any(is_teams) {
        return None;
    }
    let [ours, theirs] = merge::sides(file.content.as_ref()?)?;
    let users_lines = |side: &[u8]| {
        let mut document = HostDocument::new(side, None);
        let mut removals = Vec::new();
        for state in file.slots.iter().filter(|state| is_teams(state)) {
            let Some(found) = document.find(&state.slot, None, &state.owned).ok()? else {
                continue;
            };
            let is_recorded =
                state.recorded.as_ref().is_some_and(|written| written.covers(&found.hash));
            let is_wanted = state.wanted.as_ref().is_some_and(|wanted| wanted.hash == found.hash);
            if (is_recorded || is_wanted) && !found.has_users_additions() {
                removals.push((&state.slot, SlotEdit::Remove { replaced: None }));
            }
        }
        let rest = slot::rewrite(side, &removals, &Layout::default()).ok()?;
        let lines = rest.lines().filter(|line| !line.trim_ascii().is_empty());
        Some(lines.map(<[u8]>::to_vec).collect::<Vec<_>>())
    };
    // Sides that are alike are no conflict of git's, but a text about one.
    if ours != theirs && users_lines(&ours)? == users_lines(&theirs)? { Some(ours) } else { None }
}

/// Blocks may lie on either side of a conflict that someone has yet to resolve, so none can be put in order.
fn refuse_open_merge(file: &HostFile) -> Result<()> {
    let has_rules = file
        .slots
        .iter()
        .any(|state| state.resource.is_teams() && matches!(state.slot, Slot::Block(_)));
    let bytes = file.bytes().unwrap_or_default();
    if has_rules && let Some(offset) = markdown::conflict_outside_code(bytes) {
        return Err(Fault::merge_conflict(offset).locate(&file.path, bytes));
    }
    Ok(())
}
