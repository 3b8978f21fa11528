//! One chain of calls from a definition to another.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::site::Site;
use super::{Callers, CallersRow, hand_offs};
use crate::code::layout::FileId;
use crate::code::name::AskedName;
use crate::code::reach::{self, Caller};
use crate::code::resolve::{Callee, Resolver, Targets, senders_to};
use crate::code::semantics::Mark;
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::test_files::is_beside_the_product;
use crate::code::tools::{Emit, Group, Remarks, routes};
use crate::code::uses::{Certainty, Extent, Role};
use crate::code::{Gaps, Kind, is_composed};
use crate::error::Result;
use crate::text::some_of;

/// The search gives up after it has looked for the callers of this many functions.
const MAX_FUNCTIONS: usize = 1500;
/// Finding where a function is handed on takes a second parse, so it is done for this many.
const MAX_CALLBACKS: usize = 40;
const MAX_NAMED: usize = 4;

/// The call by which a function leads towards the end of the chain.
struct Step {
    call: Caller,
    /// It is `None` for an end that the project does not define.
    callee: Option<DefId>,
    /// How many calls are left from here on, this one included.
    length: u32,
    /// The convention by which a place that is no call leads on.
    via: Option<&'static str>,
}

/// How little speaks for a step that is only possible.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    /// It calls what the function implements or overrides.
    CallsItsBase,
    /// It sends the message, the rpc or the item that the function takes.
    HandsOff,
    TakesItsArguments,
    /// The function is handed to something, which may call it.
    Mentioned,
    TakesOtherArguments,
    /// The function lies in another one, in another file.
    OutOfItsScope,
}

struct Search<'s> {
    snapshot: &'s Snapshot<'s>,
    starts: Vec<DefId>,
    max_length: u32,
    /// Tests lead nowhere, unless the chain starts in one.
    takes_tests: bool,
    was_cut_by_length: bool,
    /// The functions that are known to lead to the end. The end's own have no step.
    reached: FxHashMap<DefId, Option<Step>>,
    /// Steps that are only possible. They are taken once no resolved one is left.
    doubtful: BTreeMap<Doubt, Vec<Step>>,
    /// The functions that resolved calls lead from, but that nothing is known to call.
    sources: Vec<DefId>,
}

/// The chain may run through any file, but ends at a definition or a library's call in one of
/// `ending_files`, which are in order.
pub fn answer(
    question: &Callers,
    snapshot: &Snapshot,
    from: &str,
    ending_files: &[FileId],
    emit: Emit<CallersRow>,
) -> Result<Remarks> {
    let (starts, mut gaps) = routes::meant_by(snapshot, from)?;
    let mut summary = Vec::new();
    for text in question.names() {
        let (mut ends, undefined) = match routes::meant_by(snapshot, text) {
            Ok((ends, more_gaps)) => {
                gaps.merge(more_gaps);
                (ends, None)
            }
            Err(undefined) => (Vec::new(), Some(undefined)),
        };
        let mut calls = library_calls(snapshot, text, !ends.is_empty())?;
        match undefined {
            Some(undefined) if calls.is_empty() && question.names().count() == 1 => {
                return Err(undefined);
            }
            Some(_) if calls.is_empty() => {
                summary.push(format!("nothing defines or calls {text}"));
                continue;
            }
            _ => {}
        }
        ends.retain(|id| ending_files.binary_search(&id.file).is_ok());
        calls.retain(|call| ending_files.binary_search(&call.file).is_ok());
        let mut search = Search {
            snapshot,
            starts: starts.clone(),
            takes_tests: starts
                .iter()
                .any(|start| is_beside_the_product(&snapshot.layout.path_from_root(start.file))),
            was_cut_by_length: false,
            max_length: question.depth.unwrap_or(u32::MAX),
            reached: ends.iter().map(|id| (*id, None)).collect(),
            doubtful: BTreeMap::new(),
            sources: Vec::new(),
        };
        match search.run(ends, calls, &mut gaps)? {
            Some(first) => emit(search.rows(first, text))?,
            None => summary.push(search.failure(text)),
        }
    }
    snapshot.drop_unrelated(&mut gaps, &starts);
    Ok(Remarks::of(&gaps).ending_in(summary))
}

/// The calls of what the project does not define. A bare name may mean that and a definition too.
fn library_calls(snapshot: &Snapshot, text: &str, is_defined: bool) -> Result<Vec<Caller>> {
    let name = AskedName::parse(text)?;
    if is_defined && (!name.qualifiers.is_empty() || name.id.is_some() || is_composed(text)) {
        return Ok(Vec::new());
    }
    let (mut calls, _) =
        reach::callers(snapshot, &Targets::new(snapshot, &name, &[]), Extent::Calls)?;
    if is_defined {
        calls.retain(|call| matches!(callee_of(snapshot, call), Callee::Outside));
    }
    Ok(calls)
}

fn callee_of(snapshot: &Snapshot, Caller { file, found }: &Caller) -> Callee {
    match snapshot.facts(*file).calls.iter().find(|call| call.place == found.place) {
        Some(call) => Resolver::new(snapshot, *file).callee(call),
        None => Callee::Unknown,
    }
}

impl Search<'_> {
    /// Goes back from the ends, and returns the first function that lies in one of the starts. A
    /// doubtful step is only taken when no surer one is left.
    fn run(
        &mut self,
        ends: Vec<DefId>,
        outside_calls: Vec<Caller>,
        gaps: &mut Gaps,
    ) -> Result<Option<DefId>> {
        let (mut level, mut is_sure, mut callbacks) = (ends, true, 0);
        let mut steps = Vec::new();
        self.sort_out(None, outside_calls, None, &mut steps);
        loop {
            let found = reach::callers_of_each(self.snapshot, &level, Extent::Calls, gaps)?;
            for (callee, callers) in level.into_iter().zip(found) {
                let known = steps.len();
                self.sort_out(Some(callee), callers, None, &mut steps);
                if steps.len() == known && is_sure && self.reached[&callee].is_some() {
                    self.sources.push(callee);
                }
                self.add_senders(callee)?;
                if is_composed(self.snapshot.definition(callee).name) {
                    self.add_mentions(callee, hand_offs::by_event(self.snapshot, callee));
                } else if steps.len() == known && callbacks < MAX_CALLBACKS {
                    callbacks += 1;
                    self.add_references(callee)?;
                }
            }
            level = self.take(std::mem::take(&mut steps));
            while level.is_empty()
                && let Some((_, doubtful)) = self.doubtful.pop_first()
            {
                (level, is_sure) = (self.take(doubtful), false);
            }
            let first = level.iter().copied().find(|function| self.is_in_a_start(*function));
            if first.is_some() || level.is_empty() || self.reached.len() > MAX_FUNCTIONS {
                return Ok(first);
            }
        }
    }

    fn add_senders(&mut self, handler: DefId) -> Result<()> {
        let snapshot = self.snapshot;
        let sender = |(file, place)| Caller::perhaps_at(snapshot, file, place);
        let ways = [
            ("a message", senders_to(snapshot, handler).into_iter().map(sender).collect()),
            ("gRPC", hand_offs::by_rpc(snapshot, handler)),
            ("tRPC", hand_offs::by_procedure(snapshot, handler)?),
            ("a channel", hand_offs::by_channel(snapshot, handler)),
            ("a job's name", hand_offs::by_job_name(snapshot, handler)),
        ];
        for (via, senders) in ways {
            self.sort_out(Some(handler), senders, Some(via), &mut Vec::new());
        }
        Ok(())
    }

    fn add_mentions(&mut self, function: DefId, mentions: Vec<Caller>) {
        self.sort_out(Some(function), mentions, None, &mut Vec::new());
    }

    /// What nothing calls may be a callback, and whatever is handed it may call it.
    fn add_references(&mut self, function: DefId) -> Result<()> {
        let (mentions, _) = reach::callers_of(self.snapshot, function, Extent::Mentions)?;
        let mentions = mentions.iter().filter(|it| it.found.role == Role::Reference).count();
        let mut uses = Vec::new();
        if (1..=MAX_CALLBACKS).contains(&mentions) {
            (uses, _) = reach::callers_of(self.snapshot, function, Extent::All)?;
            uses.retain(|it| {
                it.found.role == Role::Reference && it.found.certainty == Some(Certainty::Resolved)
            });
            uses.iter_mut().for_each(|it| it.found.certainty = Some(Certainty::Possible));
        }
        self.add_mentions(function, uses);
        Ok(())
    }

    fn sort_out(
        &mut self,
        callee: Option<DefId>,
        callers: Vec<Caller>,
        via: Option<&'static str>,
        resolved: &mut Vec<Step>,
    ) {
        let length =
            callee.and_then(|id| self.reached[&id].as_ref()).map_or(0, |step| step.length) + 1;
        for call in callers {
            let is_aside = is_beside_the_product(&self.snapshot.layout.path_from_root(call.file));
            if call.found.caller.is_none() || is_aside && !self.takes_tests {
                continue;
            }
            if length > self.max_length {
                self.was_cut_by_length = true;
                continue;
            }
            let mut step = Step { call, callee, length, via };
            if step.call.found.certainty == Some(Certainty::Resolved) {
                resolved.push(step);
                continue;
            }
            let doubt = self.doubt(&step);
            if doubt == Doubt::CallsItsBase {
                step.via = Some("its interface or base");
            }
            self.doubtful.entry(doubt).or_default().push(step);
        }
    }

    fn doubt(&self, Step { call, callee, via, .. }: &Step) -> Doubt {
        let Some(callee) = *callee else { return Doubt::TakesItsArguments };
        let shape = self.snapshot.definition(callee).shape;
        let calls_a_method = || match callee_of(self.snapshot, call) {
            Callee::Defined(base) => self.snapshot.definition(base).kind == Kind::Method,
            _ => false,
        };
        match reach::arguments_at(self.snapshot, call.file, call.found.place.byte) {
            _ if via.is_some() => Doubt::HandsOff,
            None => Doubt::Mentioned,
            Some(_) if shape.is(Mark::Local) && call.file != callee.file => Doubt::OutOfItsScope,
            Some(_) if calls_a_method() => Doubt::CallsItsBase,
            Some(arguments) if shape.takes(arguments) => Doubt::TakesItsArguments,
            Some(_) => Doubt::TakesOtherArguments,
        }
    }

    /// Returns the functions that are reached for the first time.
    fn take(&mut self, steps: Vec<Step>) -> Vec<DefId> {
        let mut functions = Vec::new();
        for step in steps {
            if let Some(function) = step.call.found.caller
                && !self.reached.contains_key(&function)
            {
                self.reached.insert(function, Some(step));
                functions.push(function);
            }
        }
        functions
    }

    fn is_in_a_start(&self, function: DefId) -> bool {
        let byte = self.snapshot.definition(function).place.byte;
        self.starts.iter().any(|start| {
            *start == function
                || start.file == function.file
                    && self.snapshot.definition(*start).span.contains(byte)
        })
    }

    /// The calls in the order in which they run.
    fn rows(mut self, first: DefId, end: &str) -> Group<CallersRow> {
        let (mut steps, mut next) = (Vec::new(), Some(first));
        while let Some(Some(step)) = next.and_then(|function| self.reached.remove(&function)) {
            next = step.callee;
            steps.push(step);
        }
        // A possible call may be one of any definition with the name.
        let is_resolved = |step: &Step| step.call.found.certainty == Some(Certainty::Resolved);
        let reached = next.filter(|_| steps.last().is_some_and(is_resolved));
        reach::fill_in_lines(self.snapshot, steps.iter_mut().map(|step| &mut step.call));
        let row = |Step { call, length, via, .. }| {
            let mut site = Site::in_tree(self.snapshot, call, length);
            (site.is_in_chain, site.via) = (true, via);
            CallersRow::Call(site)
        };
        let heading =
            format!("to {}:", reached.map_or(end.to_owned(), |id| self.snapshot.short_id(id)));
        Group::new(heading, steps.into_iter().map(row).collect())
    }

    fn failure(&self, end: &str) -> String {
        let way_from = |source: &DefId| {
            let next = |function: &DefId| self.reached.get(function)?.as_ref()?.callee;
            let names = std::iter::successors(next(source), next)
                .map(|id| self.snapshot.definition(id).name);
            names.fold(self.snapshot.short_id(*source), |way, name| format!("{way} > {name}"))
        };
        let ids: Vec<_> = self.sources.iter().map(way_from).collect();
        let cause = match self.reached.len() {
            _ if self.was_cut_by_length => {
                format!("the search stopped at depth {}", self.max_length)
            }
            ..=MAX_FUNCTIONS => "a queue, an event or reflection may lie between".to_owned(),
            _ => format!("the search stopped after {MAX_FUNCTIONS} functions"),
        };
        match ids.is_empty() {
            true => cause,
            false => {
                format!("{cause}. Resolved calls reach {end} from {}", some_of(&ids, MAX_NAMED))
            }
        }
    }
}
