//! Putting a verdict into words and a diff: one row of the plan. It is pure.

mod fragment;
mod review;
mod wording;

use super::differ::Verdict;
use super::manifest::Declaration;
use super::observe::SlotState;
use super::report::{Action, Change};
use crate::config::Mode;
pub use fragment::unified;
pub use wording::LEAVING;

/// What the rows of one plan have in common.
pub struct Describer<'a> {
    pub declaration: &'a Declaration,
    /// The mode that the plan leads to; none when destroying.
    pub to: Option<Mode>,
    pub is_forced: bool,
}

impl Describer<'_> {
    /// `pointers` are the lines that a new file starts with, and `remarks` go with a team's resource.
    pub fn change(
        &self,
        path: &str,
        state: &SlotState,
        verdict: &Verdict,
        pointers: &str,
        remarks: &[String],
    ) -> Option<Change> {
        let (Verdict::Do(action, reason) | Verdict::Conflict(action, reason)) = verdict else {
            return None;
        };
        let words = match state.resource.is_teams() {
            true => wording::explain_teams(reason, state, self.declaration, self.to),
            false => wording::explain(reason, &state.slot, self.to),
        };
        let is_written = !matches!(action, Action::Adopt | Action::Forget);
        let diff = if is_written { fragment::diff(state, pointers) } else { String::new() };
        let mut change = Change::new(path, &state.name, *action, words, diff);
        if state.resource.is_teams() {
            change.team =
                Some(review::of(&change, state, &self.declaration.team, pointers, remarks));
        }
        if verdict.is_conflict() && !self.is_forced {
            change.action = Action::Conflict;
            change.ways_out = wording::ways_out(reason, state, path, &self.declaration.team);
        }
        Some(change)
    }
}
