//! The other calls by which the start of a chain reaches its later steps.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::search::ChainStep;
use crate::code::layout::FileId;
use crate::code::resolve::{Callee, Resolver};
use crate::code::snapshot::Snapshot;
use crate::text::some_of;

/// Resolved calls are followed from the chain through this many functions.
const MAX_FUNCTIONS: usize = 150;
const MAX_NAMED: usize = 6;

/// A line for each function that makes such calls. `last_calls` are the positions of the calls of an
/// end in a library.
pub fn other_ways(
    snapshot: &Snapshot,
    steps: &[ChainStep],
    last_calls: &FxHashSet<(FileId, u32)>,
) -> Vec<String> {
    let joined = FxHashSet::from_iter(steps.iter().filter_map(|step| step.callee));
    let mut listed = FxHashSet::from_iter(steps.iter().map(|step| step.call.position()));
    let on_chain = Vec::from_iter(steps.iter().filter_map(|step| step.call.found.caller));
    let mut seen = FxHashSet::from_iter(on_chain.iter().chain(&joined).copied());
    // Each function has the calls that lead to it from the chain, as in `load:6 > `.
    let mut pending =
        VecDeque::from_iter(on_chain.into_iter().map(|function| (function, String::new())));
    let mut ways = Vec::new();
    while let Some((function, way)) = pending.pop_front() {
        let (definition, file) = (snapshot.definition(function), function.file);
        let mut resolver = Resolver::new(snapshot, file);
        let mut joining = Vec::new();
        let calls = snapshot.facts(file).calls.iter();
        for call in calls.filter(|call| definition.span.contains(call.place.byte)) {
            let position = (file, call.place.byte);
            let callee = match resolver.callee(call) {
                Callee::Defined(callee) if !snapshot.definition(callee).kind.is_type() => {
                    Some(callee)
                }
                _ => None,
            };
            let joins =
                last_calls.contains(&position) || callee.is_some_and(|it| joined.contains(&it));
            if joins && listed.insert(position) {
                joining.push(format!("{}:{}", call.name, call.place.line));
            }
            if let Some(callee) = callee
                && seen.len() < MAX_FUNCTIONS
                && seen.insert(callee)
            {
                pending.push_back((
                    callee,
                    format!("{way}{}:{} > ", definition.name, call.place.line),
                ));
            }
        }
        if !joining.is_empty() {
            let (id, calls) = (snapshot.short_id(function), some_of(&joining, MAX_NAMED));
            ways.push(format!("also: {way}{id} calls {calls}"));
        }
    }
    if ways.len() > MAX_NAMED {
        let more = ways.split_off(MAX_NAMED).len();
        ways.push(format!("also: {more} more ways; `callers` of a step lists its calls"));
    }
    ways
}
