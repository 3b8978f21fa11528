//! The other calls by which the start of a chain reaches its later steps.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::search::ChainStep;
use crate::code::layout::FileId;
use crate::code::resolve::{Callee, Resolver};
use crate::code::snapshot::{DefId, Snapshot};
use crate::text::some_of;

/// Resolved calls are followed from the chain through this many functions.
const MAX_FUNCTIONS: usize = 150;
const MAX_NAMED: usize = 6;

/// A line that names them. `last_calls` are the positions of the calls of an end in a library.
pub fn other_ways(
    snapshot: &Snapshot,
    steps: &[ChainStep],
    last_calls: &FxHashSet<(FileId, u32)>,
) -> Option<String> {
    let joined = FxHashSet::from_iter(steps.iter().filter_map(|step| step.callee));
    let taken = FxHashSet::from_iter(steps.iter().map(|step| step.call.position()));
    let mut pending = VecDeque::from_iter(steps.iter().filter_map(|step| step.call.found.caller));
    let mut seen = FxHashSet::from_iter(pending.iter().chain(&joined).copied());
    let mut ways = Vec::new();
    while let Some(function) = pending.pop_front() {
        let (definition, file) = (snapshot.definition(function), function.file);
        let mut resolver = Resolver::new(snapshot, file);
        for call in
            snapshot.facts(file).calls.iter().filter(|it| definition.span.contains(it.place.byte))
        {
            let position = (file, call.place.byte);
            let callee = match resolver.callee(call) {
                Callee::Defined(callee) => Some(callee),
                Callee::Outside | Callee::Unknown => None,
            };
            let joins =
                last_calls.contains(&position) || callee.is_some_and(|it| joined.contains(&it));
            if joins && !taken.contains(&position) {
                let path = &snapshot.layout.file(file).path;
                ways.push((
                    position,
                    format!("{path}:{} [{} > {}]", call.place.line, definition.name, call.name),
                ));
            }
            if let Some(callee) = callee
                && has_code(snapshot, callee)
                && seen.len() < MAX_FUNCTIONS
                && seen.insert(callee)
            {
                pending.push_back(callee);
            }
        }
    }
    let mut listed = FxHashSet::default();
    ways.retain(|(position, _)| listed.insert(*position));
    let ways = Vec::from_iter(ways.into_iter().map(|(_, text)| text));
    ways.first()?;
    Some(format!("other ways join at {}", some_of(&ways, MAX_NAMED)))
}

fn has_code(snapshot: &Snapshot, id: DefId) -> bool {
    !snapshot.definition(id).kind.is_type()
}
