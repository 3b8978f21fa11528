//! Every occurrence of a name: the calls of some definitions, and an account of all the rest.
//!
//! The files that hold the name are searched first. Each may give the definitions another name,
//! by an import, an export or a variable, and then the files that hold that one are searched too.

mod aliases;
mod code;
mod reading;
mod text;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::layout::FileId;
use super::resolve::Targets;
use super::snapshot::{DefId, Snapshot};
use super::{Definition, Gaps, Place, SourceFile, is_composed};
use crate::error::Result;
use aliases::Aliases;
pub use text::{is_parsed_data, shown_line};

/// After this many rounds of new names, all the rest are collected at once.
const MAX_ROUNDS: usize = 8;

pub struct Use {
    pub place: Place,
    pub cell: Option<u32>,
    pub role: Role,
    /// Whether it is a use of what was asked for. It is `None` where that has no meaning.
    pub certainty: Option<Certainty>,
    pub target: Option<DefId>,
    /// The function around it.
    pub caller: Option<DefId>,
    pub in_function: Option<String>,
    /// It names a definition where that no longer is.
    pub is_of_removed: bool,
    /// Its line, unless that is data.
    pub text: Option<String>,
    /// For a possible call in a checklist, the line that gives its receiver a value.
    pub receiver: Option<(u32, String)>,
    /// It lies in a file that is not parsed, or in the markup around some code.
    pub is_unparsed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Call,
    Definition,
    Import,
    Reference,
    /// It binds to something else.
    Other,
    Text,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    Resolved,
    Possible,
    Textual,
}

/// The occurrences that are not listed, by what they are.
#[derive(Default, Clone, Copy)]
pub struct Tally {
    pub other_calls: usize,
    pub overriding_calls: usize,
    pub definitions: usize,
    pub other_uses: usize,
    /// In files that are not parsed, prose aside.
    pub unparsed: usize,
    pub prose: usize,
}

pub struct FileUses<'s> {
    pub file: &'s SourceFile,
    pub uses: Vec<Use>,
    tally: Tally,
}

pub struct Uses<'s> {
    /// In path order.
    pub files: Vec<FileUses<'s>>,
    pub tally: Tally,
}

/// How much is looked for. Each extent costs more than those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Extent {
    /// The calls in parsed files, without their lines.
    Calls,
    /// Every other use of the name in their code too, unresolved.
    Mentions,
    /// The calls in all files, and a count of every other occurrence.
    Account,
    /// Every occurrence, with its role.
    All,
}

impl Use {
    /// A place that may lead to something without naming it.
    pub fn perhaps_at(snapshot: &Snapshot, file: FileId, place: Place) -> Self {
        let facts = snapshot.facts(file);
        let caller = facts.caller_at(place.byte);
        Self {
            place,
            cell: facts.cell_at(place.byte),
            role: Role::Reference,
            certainty: Some(Certainty::Possible),
            target: None,
            caller: caller.map(|index| DefId { file, index }),
            in_function: caller.map(|index| reading::caller_name(facts, index)),
            is_of_removed: false,
            text: None,
            receiver: None,
            is_unparsed: false,
        }
    }
}

impl Certainty {
    /// What a row of text ends in.
    pub fn mark(certainty: Option<Self>) -> &'static str {
        match certainty {
            Some(Self::Possible) => " (possible)",
            Some(Self::Textual) => " (textual)",
            Some(Self::Resolved) | None => "",
        }
    }
}

/// One question's search.
struct Search<'s, 't> {
    snapshot: &'s Snapshot<'s>,
    targets: &'t Targets<'t>,
    extent: Extent,
}

/// `gaps` learns of the files that could not be searched.
pub fn find<'s>(
    snapshot: &'s Snapshot<'s>,
    targets: &Targets,
    extent: Extent,
    gaps: &mut Gaps,
) -> Result<Uses<'s>> {
    let search = Search { snapshot, targets, extent };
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
                    in_function: caller.map(|index| reading::caller_name(facts, index)),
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

impl<'s> FileUses<'s> {
    fn none(file: &'s SourceFile) -> Self {
        Self { file, uses: Vec::new(), tally: Tally::default() }
    }
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.other_calls += other.other_calls;
        self.overriding_calls += other.overriding_calls;
        self.definitions += other.definitions;
        self.other_uses += other.other_uses;
        self.unparsed += other.unparsed;
        self.prose += other.prose;
    }
}

/// Where a name stands as a whole word, as `git grep -w` sees words.
fn occurrences<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = usize> + 't {
    let is_word =
        |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    let (bytes, finder) = (text.as_bytes(), memchr::memmem::Finder::new(name));
    let next_from = move |start: usize| Some(start + finder.find(bytes.get(start..)?)?);
    let first = next_from(0);
    std::iter::successors(first, move |last| next_from(last + 1)).filter(move |start| {
        !is_word(bytes[..*start].last()) && !is_word(bytes.get(start + name.len()))
    })
}

type Names = FxHashSet<String>;
