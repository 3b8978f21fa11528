//! Ranking the test files by how likely they are to run some definitions.
//!
//! A weight spreads backwards from the definitions: to the functions that call or mention them,
//! and to the types and functions around them, which may run them without naming them. A test
//! file scores what reaches it.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::FileId;
use super::reach::{self, Caller};
use super::snapshot::{DefId, Snapshot};
use super::uses::{Certainty, Extent};
use super::{Gaps, Wanted, test_files};
use crate::error::Result;

const MAX_LEVELS: usize = 7;
/// Only the heaviest definitions of each level are followed.
const MAX_PER_LEVEL: usize = 16;

/// The share of a weight that passes along each kind of link.
const RESOLVED_CALL: f32 = 0.7;
const OTHER_USE: f32 = 0.3;
const TO_FUNCTION_AROUND: f32 = 0.8;
const TO_TYPE_AROUND: f32 = 0.3;
/// What a test file gains by being named after a definition's file, and by holding the names of that file.
const NAMED_AFTER: f32 = 0.5;
const SHARES_NAMES: f32 = 0.02;

struct TestRanking<'s> {
    snapshot: &'s Snapshot<'s>,
    scores: FxHashMap<FileId, f32>,
    followed: FxHashSet<DefId>,
    next_level: FxHashMap<DefId, f32>,
}

/// The likeliest first.
pub fn ranked<'s>(
    snapshot: &'s Snapshot<'s>,
    definitions: &[DefId],
    gaps: &mut Gaps,
) -> Result<Vec<FileId>> {
    let next_level = definitions.iter().map(|id| (*id, 1.0)).collect();
    let mut ranking = TestRanking {
        snapshot,
        scores: FxHashMap::default(),
        followed: FxHashSet::default(),
        next_level,
    };
    for depth in 0..MAX_LEVELS {
        let mut level: Vec<_> =
            ranking.next_level.drain().filter(|(id, _)| !ranking.followed.contains(id)).collect();
        level.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        level.truncate(if depth == 0 { usize::MAX } else { MAX_PER_LEVEL });
        let ids: Vec<_> = level.iter().map(|(id, _)| *id).collect();
        ranking.followed.extend(&ids);
        for ((id, weight), callers) in
            level.into_iter().zip(reach::callers_of_each(snapshot, &ids, Extent::Mentions, gaps)?)
        {
            ranking.spread(id, weight, &callers);
        }
    }
    ranking.add_neighbours(definitions);
    let mut files: Vec<_> = ranking.scores.into_iter().collect();
    // A score is positive, so its bits are in its order.
    files.sort_by_key(|(file, score)| (Reverse(score.to_bits()), *file));
    Ok(files.into_iter().map(|(file, _)| file).collect())
}

impl TestRanking<'_> {
    fn spread(&mut self, id: DefId, weight: f32, callers: &[Caller]) {
        let mut by_test_file = FxHashMap::<FileId, f32>::default();
        let mut by_definition = FxHashMap::<DefId, f32>::default();
        if self.is_test(id.file, Some(id.index)) {
            by_test_file.insert(id.file, 1.0);
        }
        for Caller { file, found } in callers {
            let share = if found.certainty == Some(Certainty::Resolved) {
                RESOLVED_CALL
            } else {
                OTHER_USE
            };
            let around = found
                .caller
                .map(|caller| caller.index)
                .or(self.snapshot.facts(*file).enclosing_at(found.place.byte));
            if self.is_test(*file, around) {
                *by_test_file.entry(*file).or_default() += share;
            } else if let Some(index) = around {
                let best = by_definition.entry(DefId { file: *file, index }).or_default();
                *best = best.max(share);
            }
        }
        // What every test file uses tells little about which of them runs the rest of the way.
        let spread = 1.0 + (by_test_file.len().max(1) as f32).ln();
        for (file, uses) in by_test_file {
            *self.scores.entry(file).or_default() += weight * uses.sqrt() / spread;
        }
        if let Some(index) = self.snapshot.definition(id).enclosing {
            let is_function = self.snapshot.facts(id.file).numbered(index).kind.is_callable();
            by_definition.insert(
                DefId { index, ..id },
                if is_function { TO_FUNCTION_AROUND } else { TO_TYPE_AROUND },
            );
        }
        for (caller, share) in by_definition {
            let best = self.next_level.entry(caller).or_default();
            *best = best.max(weight * share);
        }
    }

    fn is_test(&self, file: FileId, around: Option<u32>) -> bool {
        let mut outward = self.snapshot.facts(file).outward(around);
        test_files::holds_tests(&self.snapshot.layout.path_from_root(file))
            || outward.any(test_files::is_test_module)
    }

    /// Tests may run code through a command line, a server or a framework, without any chain of
    /// names. So each that is named after a definition's file, or holds names from it, gains too.
    fn add_neighbours(&mut self, definitions: &[DefId]) {
        let (snapshot, layout) = (self.snapshot, &self.snapshot.layout);
        let tests: Vec<_> = layout
            .ids()
            .filter(|id| test_files::holds_tests(&layout.path_from_root(*id)))
            .collect();
        let mut files: Vec<_> = definitions.iter().map(|id| id.file).collect();
        files.dedup();
        for file in files {
            let module = layout.file(file).module_name();
            let top_level = snapshot
                .facts(file)
                .definitions
                .iter()
                .filter(|found| found.enclosing.is_none() && !found.kind.is_value());
            let probes: Vec<_> = top_level.map(|found| Wanted::Name(found.name).probe()).collect();
            for test in &tests {
                if snapshot.language(*test).family() != snapshot.language(file).family() {
                    continue;
                }
                let shared = probes.iter().filter(|probe| snapshot.may_hold(*test, probe)).count();
                let mut gain = SHARES_NAMES * shared as f32 / probes.len().max(1) as f32;
                if test_files::is_named_after(layout.path(*test), module) {
                    gain += NAMED_AFTER;
                }
                if gain > 0.0 && snapshot.is_in_scope(layout.file(*test)) {
                    *self.scores.entry(*test).or_default() += gain;
                }
            }
        }
    }
}
