//! Searching back from the end of a chain to its start, by the surest steps.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::code::reach::{self, Caller};
use crate::code::resolve::{Callee, senders_to};
use crate::code::semantics::Mark;
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::test_files::is_beside_the_product;
use crate::code::tools::callers::hand_offs;
use crate::code::uses::{Certainty, Extent, Role, Use};
use crate::code::{Gaps, Kind, is_composed};
use crate::error::Result;
use crate::text::some_of;

/// The search gives up after it has looked for the callers of this many functions.
const MAX_FUNCTIONS: usize = 1500;
/// Finding where a function is handed on takes a second parse, so it is done for this many.
const MAX_CALLBACKS: usize = 40;
const MAX_NAMED: usize = 4;
const VIA_BASE: &str = "its interface or base";

/// The call by which a function leads towards the end of the chain.
pub struct ChainStep {
    pub call: Caller,
    /// It is `None` for an end that the project does not define.
    pub callee: Option<DefId>,
    /// How many calls are left from here on, this one included.
    pub length: u32,
    /// The convention by which a place that is no call leads on.
    pub via: Option<&'static str>,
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

pub struct ChainSearch<'s> {
    snapshot: &'s Snapshot<'s>,
    starts: Vec<DefId>,
    max_length: u32,
    /// Tests lead nowhere, unless the chain starts in one.
    takes_tests: bool,
    /// No step is taken that has more doubt than a hand-off.
    is_strict: bool,
    was_cut_by_length: bool,
    /// The functions that are known to lead to the end. The end's own have no step.
    reached: FxHashMap<DefId, Option<ChainStep>>,
    /// Steps that are only possible. They are taken once no resolved one is left.
    doubtful: BTreeMap<Doubt, Vec<ChainStep>>,
    /// The functions whose hand-offs have not been looked for. That is put off, since it is slow.
    unsent: Vec<DefId>,
    /// The same for the places that mention a function which nothing calls.
    unmentioned: Vec<DefId>,
    /// The functions that resolved calls lead from, but that nothing is known to call.
    sources: Vec<DefId>,
}

impl<'s> ChainSearch<'s> {
    pub fn new(snapshot: &'s Snapshot<'s>, starts: &[DefId], max_length: Option<u32>) -> Self {
        let is_in_tests =
            |start: &DefId| is_beside_the_product(&snapshot.layout.path_from_root(start.file));
        Self {
            snapshot,
            starts: starts.to_vec(),
            max_length: max_length.unwrap_or(u32::MAX),
            takes_tests: starts.iter().any(is_in_tests),
            is_strict: false,
            was_cut_by_length: false,
            reached: FxHashMap::default(),
            doubtful: BTreeMap::new(),
            unsent: Vec::new(),
            unmentioned: Vec::new(),
            sources: Vec::new(),
        }
    }

    /// Goes back from the ends to the nearest functions that lie in the starts. It returns the calls from
    /// each in the order in which they run, as far as no chain before has them.
    /// A doubtful step is only taken when no surer one is left.
    pub fn run(
        &mut self,
        ends: Vec<DefId>,
        outside_calls: Vec<Caller>,
        gaps: &mut Gaps,
    ) -> Result<Vec<Vec<ChainStep>>> {
        self.reached.extend(ends.iter().map(|id| (*id, None)));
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
                self.unsent.push(callee);
                if is_composed(self.snapshot.definition(callee).name) {
                    self.add_mentions(callee, hand_offs::by_event(self.snapshot, callee));
                } else if steps.len() == known && callbacks < MAX_CALLBACKS {
                    callbacks += 1;
                    self.unmentioned.push(callee);
                }
            }
            level = self.take(std::mem::take(&mut steps));
            while level.is_empty()
                && let Some(doubtful) = self.least_doubtful()?
            {
                (level, is_sure) = (self.take(doubtful), false);
            }
            let firsts = Vec::from_iter(level.iter().copied().filter(|it| self.is_in_a_start(*it)));
            if !firsts.is_empty() || level.is_empty() || self.reached.len() > MAX_FUNCTIONS {
                return firsts
                    .into_iter()
                    .take(MAX_NAMED)
                    .map(|first| self.steps_from(first))
                    .collect();
            }
        }
    }

    /// A chain to another of a library's calls than those that the `known` chains end in. The
    /// nearest call is often the one by which a queue sends a job on, and not the job's own.
    pub fn across_a_hand_off(
        mut self,
        mut library_calls: Vec<Caller>,
        known: &[Vec<ChainStep>],
        gaps: &mut Gaps,
    ) -> Result<Option<Vec<ChainStep>>> {
        let lasts = Vec::from_iter(known.iter().filter_map(|steps| steps.last()));
        if lasts.iter().any(|last| last.callee.is_some()) {
            return Ok(None);
        }
        library_calls
            .retain(|call| lasts.iter().all(|last| last.call.position() != call.position()));
        self.is_strict = true;
        let mut chains = self.run(Vec::new(), library_calls, gaps)?.into_iter();
        Ok(chains
            .find(|steps| steps.iter().any(|step| step.via.is_some_and(|via| via != VIA_BASE))))
    }

    /// Takes out the steps with the least doubt. It only looks for a kind of step once none is surer.
    fn least_doubtful(&mut self) -> Result<Option<Vec<ChainStep>>> {
        if self.doubtful.range(..Doubt::HandsOff).next().is_none() {
            for handler in std::mem::take(&mut self.unsent) {
                self.add_senders(handler)?;
            }
        }
        if !self.is_strict && self.doubtful.range(..Doubt::Mentioned).next().is_none() {
            for function in std::mem::take(&mut self.unmentioned) {
                self.add_references(function)?;
            }
        }
        Ok(self.doubtful.pop_first().map(|(_, steps)| steps))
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
        resolved: &mut Vec<ChainStep>,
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
            let mut step = ChainStep { call, callee, length, via };
            if step.call.found.certainty == Some(Certainty::Resolved) {
                resolved.push(step);
                continue;
            }
            let doubt = self.doubt(&step);
            if doubt == Doubt::CallsItsBase {
                step.via = Some(VIA_BASE);
            }
            if !self.is_strict || doubt <= Doubt::HandsOff || callee.is_none() {
                self.doubtful.entry(doubt).or_default().push(step);
            }
        }
    }

    fn doubt(&self, ChainStep { call, callee, via, .. }: &ChainStep) -> Doubt {
        let Some(callee) = *callee else { return Doubt::TakesItsArguments };
        let shape = self.snapshot.definition(callee).shape;
        let calls_a_method = || match call.callee(self.snapshot) {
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
    fn take(&mut self, steps: Vec<ChainStep>) -> Vec<DefId> {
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

    fn steps_from(&mut self, first: DefId) -> Result<Vec<ChainStep>> {
        let (mut steps, mut next) = (Vec::new(), Some(first));
        while let Some(Some(step)) = next.and_then(|function| self.reached.remove(&function)) {
            next = step.callee;
            steps.push(step);
        }
        // A chain from a class starts where the class is entered, as far as only one way leads there.
        while let Some(&ChainStep {
            call: Caller { found: Use { caller: Some(function), .. }, .. },
            length,
            ..
        }) = steps.first()
            && !self.starts.contains(&function)
            && length < self.max_length
        {
            let (mut calls, _) = reach::callers_of(self.snapshot, function, Extent::Calls)?;
            calls.retain(|call| {
                call.found.certainty == Some(Certainty::Resolved)
                    && call.found.caller.is_some_and(|it| self.is_in_a_start(it))
                    && steps.iter().all(|step| step.call.found.caller != call.found.caller)
            });
            let Ok([call]) = <[Caller; 1]>::try_from(calls) else { break };
            steps.insert(
                0,
                ChainStep { call, callee: Some(function), length: length + 1, via: None },
            );
        }
        Ok(steps)
    }

    /// Says why there is no chain, and what does lead to the end.
    pub fn failure(&self, end: &str) -> String {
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
