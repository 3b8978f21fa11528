//! Every occurrence of a name: the calls of some definitions, and an account of all the rest.
//!
//! The files that hold the name are searched first. Each may give the definitions another name,
//! by an import, an export or a variable, and then the files that hold that one are searched too.

mod aliases;
mod code;
mod found;
mod reading;
mod search;
mod templates;
mod text;

use std::collections::BTreeMap;

use super::resolve::Targets;
use super::snapshot::{DefId, Snapshot};
use super::{Definition, Gaps, is_composed};
use crate::error::Result;
use aliases::Aliases;
use found::caller_name;
pub use found::{Certainty, FileUses, Role, Tally, Use, Uses};
pub use search::Extent;
pub use search::occurrences;
use search::{Names, Search};
pub use templates::Templates;
pub use text::{is_parsed_data, is_style_sheet, shown_line};

/// After this many rounds of new names, all the rest are collected at once.
const MAX_ROUNDS: usize = 8;

/// `gaps` learns of the files that could not be searched.
pub fn find<'s>(
    snapshot: &'s Snapshot<'s>,
    targets: &Targets,
    extent: Extent,
    gaps: &mut Gaps,
) -> Result<Uses<'s>> {
    run(Search { snapshot, targets, extent, is_quick: false }, gaps)
}

/// Every occurrence outside prose files, as far as the cache can judge it. That spares parsing the
/// files again, but any use that is no call and no import is only a possible reference.
pub fn find_all_quickly<'s>(
    snapshot: &'s Snapshot<'s>,
    targets: &Targets,
    gaps: &mut Gaps,
) -> Result<Uses<'s>> {
    run(Search { snapshot, targets, extent: Extent::All, is_quick: true }, gaps)
}

fn run<'s>(search: Search<'s, '_>, gaps: &mut Gaps) -> Result<Uses<'s>> {
    let Search { targets, extent, .. } = search;
    if is_composed(targets.name) {
        return Ok(Uses { files: search.registrations(), tally: Tally::default() });
    }
    if extent < Extent::Account {
        let mut files = search.in_sources(gaps)?;
        files.retain(|file| !file.uses.is_empty());
        return Ok(Uses { files, tally: Tally::default() });
    }
    // Neither search keeps every core busy, so they run side by side. A worker must not wait for
    // another thread, which would in turn wait for a free worker.
    let (in_sources, in_others) = match rayon::current_thread_index() {
        Some(_) => (search.in_sources(gaps), search.in_other_files()),
        None => std::thread::scope(|scope| {
            let in_others = scope.spawn(|| search.in_other_files());
            let in_sources = search.in_sources(gaps);
            (in_sources, in_others.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        }),
    };
    let (others, other_gaps) = in_others?;
    let mut files = in_sources?;
    files.extend(others);
    gaps.merge(other_gaps);
    files.sort_by(|a, b| a.file.absolute.cmp(&b.file.absolute));
    if extent != Extent::All {
        text::keep_a_few(&mut files);
    }
    let mut tally = Tally::default();
    files.iter().for_each(|file| tally.add(file.tally));
    files.retain(|file| !file.uses.is_empty());
    Ok(Uses { files, tally })
}

impl<'s> Search<'s, '_> {
    /// No code can name a route or a callback, so its only use is the call that takes it.
    fn registrations(&self) -> Vec<FileUses<'s>> {
        let mut ids = Vec::from_iter(self.targets.definitions());
        ids.retain(|id| self.snapshot.is_in_scope(self.snapshot.layout.file(id.file)));
        ids.sort_unstable();
        let in_file = |ids: &[DefId]| {
            let (file, facts) =
                (self.snapshot.layout.file(ids[0].file), self.snapshot.facts(ids[0].file));
            let source = file.read(self.snapshot.project);
            let registration = |id: &DefId| {
                let Definition { place, span, .. } = *facts.numbered(id.index);
                let caller = span.start.checked_sub(1).and_then(|byte| facts.caller_at(byte));
                Use {
                    place,
                    cell: facts.cell_at(place.byte),
                    is_unparsed: false,
                    role: Role::Call,
                    certainty: Some(Certainty::Resolved),
                    target: Some(*id),
                    caller: caller.map(|index| DefId { file: id.file, index }),
                    is_of_removed: false,
                    receiver: None,
                    in_function: caller.map(|index| caller_name(facts, index)),
                    text: source.as_ref().ok().map(|it| it.line_at(place.byte).into_owned()),
                }
            };
            FileUses { uses: ids.iter().map(registration).collect(), ..FileUses::none(file) }
        };
        ids.chunk_by(|a, b| a.file == b.file).map(in_file).collect()
    }

    fn in_sources(&self, gaps: &mut Gaps) -> Result<Vec<FileUses<'s>>> {
        let mut aliases = Aliases::default();
        let mut news = Aliases::at_first(self.snapshot, self.targets);
        let mut found = BTreeMap::new();
        for round in 0..=MAX_ROUNDS {
            if round == MAX_ROUNDS {
                news.complete(self.snapshot)?;
            }
            let files = news.files_to_search(self.snapshot);
            aliases.extend(std::mem::take(&mut news));
            let results = self.snapshot.map_files(&files, |file| self.in_source(file, &aliases))?;
            for (id, result) in files.into_iter().zip(results) {
                let file = self.snapshot.layout.file(id);
                news.extend(result.aliases.beyond(&aliases));
                if self.snapshot.is_in_scope(file) {
                    result.skip.inspect(|skip| gaps.add_skipped(&file.path, skip));
                    found.insert(id, result.uses);
                }
            }
            if news.is_empty() {
                break;
            }
        }
        Ok(found.into_values().collect())
    }
}
