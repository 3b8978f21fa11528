//! `callers --from`: one chain of calls from a definition to another.

mod other_ways;
mod search;

use rustc_hash::FxHashSet;

use super::site::Site;
use super::{Callers, CallersRow};
use crate::code::extract::lexical;
use crate::code::layout::FileId;
use crate::code::name::AskedName;
use crate::code::reach::{self, Caller};
use crate::code::resolve::{Callee, Targets};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::tools::{Emit, Group, Remarks, routes};
use crate::code::uses::{Certainty, Extent};
use crate::code::{Gaps, is_composed};
use crate::error::{Error, Result};
use other_ways::other_ways;
use search::{ChainSearch, ChainStep};

/// Text gives this many chains to one end.
const MAX_WAYS: usize = 4;

/// What a chain may end in.
struct Ends {
    definitions: Vec<DefId>,
    /// The calls of a library's function with the name.
    library_calls: Vec<Caller>,
    /// The error to give if there is neither.
    undefined: Option<Error>,
}

/// The chain may run through any file. `ending_files`, which are in order, choose among its ends.
pub fn answer(
    question: &Callers,
    snapshot: &Snapshot,
    from: &str,
    ending_files: &[FileId],
    emit: Emit<CallersRow>,
) -> Result<Remarks> {
    let (starts, mut gaps) = routes::meant_by(snapshot, from)?;
    let (mut summary, mut failures, mut shown) = (Vec::new(), Vec::new(), FxHashSet::default());
    let mut has_chain = false;
    for text in question.names() {
        let mut ends = Ends::of(snapshot, text, &mut gaps)?;
        match ends.undefined.take() {
            Some(undefined) if question.names().count() == 1 => return Err(undefined),
            Some(_) => {
                summary.push(format!("nothing defines or calls {text}"));
                continue;
            }
            None if ends.prefer(ending_files) => {}
            None => summary.push(format!(
                "that folder neither defines nor calls {text}, so the chain may end anywhere"
            )),
        }
        let library_calls = ends.library_calls.clone();
        let mut search = ChainSearch::new(snapshot, &starts, question.depth);
        let mut chains = search.run(ends.definitions, ends.library_calls, &mut gaps)?;
        let Some(first) = chains.first() else {
            failures.push((text, search.failure(text)));
            continue;
        };
        has_chain = true;
        let last_calls = FxHashSet::from_iter(library_calls.iter().map(Caller::position));
        summary.extend(other_ways(snapshot, first, &last_calls));
        let mut heading = format!("to {}", name_of_end(snapshot, first, text));
        if question.is_for_json {
            chains.truncate(1);
        } else {
            while chains.len() <= MAX_WAYS {
                let search = ChainSearch::new(snapshot, &starts, question.depth);
                match search.across_a_hand_off(library_calls.clone(), &chains, &mut gaps)? {
                    Some(steps) => chains.push(steps),
                    None => break,
                }
            }
            if chains.len() > MAX_WAYS {
                chains.truncate(MAX_WAYS);
                summary.push(format!("more ways lead to {text}; dir chooses where one ends"));
            }
        }
        for (mut steps, number) in chains.into_iter().zip(1..) {
            if number > 1 {
                heading = format!("way {number} to {text}");
            }
            let shared = steps.iter().take_while(|it| shown.contains(&it.call.position())).count();
            if !question.is_for_json && (1..steps.len()).contains(&shared) {
                steps.drain(..shared);
                heading += ", at first as above";
            }
            shown.extend(steps.iter().map(|step| step.call.position()));
            emit(Group::new(format!("{heading}:"), rows(snapshot, steps)))?;
        }
    }
    // Several names are often guesses at one end, and then one chain is the answer.
    for (text, cause) in failures {
        summary.push(if has_chain { format!("no chain to {text} is known") } else { cause });
    }
    snapshot.drop_unrelated(&mut gaps, &starts);
    Ok(Remarks::of(&gaps).ending_in(summary))
}

impl Ends {
    fn of(snapshot: &Snapshot, text: &str, gaps: &mut Gaps) -> Result<Self> {
        let (definitions, undefined) = match routes::meant_by(snapshot, text) {
            Ok((definitions, unread)) => {
                gaps.merge(unread);
                (definitions, None)
            }
            Err(undefined) => (Vec::new(), Some(undefined)),
        };
        let (name, is_defined) = (AskedName::parse(text)?, undefined.is_none());
        // A name may mean a library's function beside the project's.
        let mut library_calls = Vec::new();
        if name.id.is_none() && !is_composed(text) || !is_defined {
            let targets = Targets::new(snapshot, &AskedName::plain(name.last), &[]);
            (library_calls, _) = reach::callers(snapshot, &targets, Extent::Calls)?;
            library_calls
                .retain(|call| !is_defined || matches!(call.callee(snapshot), Callee::Outside));
        }
        if let Some(qualifier) = name.qualifiers.last() {
            let spelt_so = calls_on(snapshot, &library_calls, qualifier);
            // The qualifier may be the name of a type, which no call spells.
            if is_defined || !spelt_so.is_empty() || !qualifier.starts_with(char::is_uppercase) {
                library_calls.retain(|call| spelt_so.contains(&call.position()));
            } else {
                library_calls
                    .iter_mut()
                    .for_each(|call| call.found.certainty = Some(Certainty::Possible));
            }
        }
        let undefined = if library_calls.is_empty() { undefined } else { None };
        Ok(Self { definitions, library_calls, undefined })
    }

    /// Keeps the ends in some files if those have any, and tells whether they do.
    fn prefer(&mut self, files: &[FileId]) -> bool {
        let is_among = |file: FileId| files.binary_search(&file).is_ok();
        let has_any = self.definitions.iter().any(|id| is_among(id.file))
            || self.library_calls.iter().any(|call| is_among(call.file));
        if has_any {
            self.definitions.retain(|id| is_among(id.file));
            self.library_calls.retain(|call| is_among(call.file));
        }
        has_any
    }
}

/// The positions of the calls that stand after a name, as `db.session.create()` does after `session`.
fn calls_on(snapshot: &Snapshot, calls: &[Caller], receiver: &str) -> FxHashSet<(FileId, u32)> {
    let mut positions = FxHashSet::default();
    for in_file in calls.chunk_by(|a, b| a.file == b.file) {
        let file = in_file[0].file;
        let text = snapshot.layout.file(file).text().unwrap_or_default();
        for call in in_file {
            let (byte, accessors) = (call.found.place.byte, snapshot.language(file).accessors);
            let qualifiers = lexical::qualifiers(&text, byte as usize, accessors);
            if qualifiers.last().is_some_and(|last| last.name == receiver) {
                positions.insert(call.position());
            }
        }
    }
    positions
}

/// A possible call may be one of any definition with the name, so only a resolved one has an id.
fn name_of_end(snapshot: &Snapshot, steps: &[ChainStep], asked: &str) -> String {
    match steps.last() {
        Some(ChainStep { call, callee: Some(end), .. })
            if call.found.certainty == Some(Certainty::Resolved) =>
        {
            snapshot.short_id(*end)
        }
        _ => asked.to_owned(),
    }
}

fn rows(snapshot: &Snapshot, mut steps: Vec<ChainStep>) -> Vec<CallersRow> {
    reach::fill_in_lines(snapshot, steps.iter_mut().map(|step| &mut step.call));
    let row = |ChainStep { call, length, via, .. }| {
        let mut site = Site::in_tree(snapshot, call, length);
        (site.is_in_chain, site.via) = (true, via);
        CallersRow::Call(site)
    };
    steps.into_iter().map(row).collect()
}
