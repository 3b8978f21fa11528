//! One file's search index, made from its text and its definitions.
//!
//! A file is divided into units: each definition, less the definitions inside it, and the top
//! level. The index says which units each term occurs in.

use rustc_hash::{FxHashMap, FxHashSet};

use super::query::Query;
use super::terms::{Term, WordTerms, term, terms_of, words};
use crate::code::{Definition, Facts, Outlined, is_composed};

/// The unit of the text outside every definition. Definition `i` is unit `i + 1`.
pub const TOP_LEVEL: u32 = 0;

#[derive(Default)]
pub struct FileIndex<'q> {
    pub totals: FileTotals,
    pub units: Vec<Unit>,
    pub entries: FxHashMap<Term, TermEntry>,
    /// The query's terms that stand side by side somewhere.
    pub pairs: FxHashSet<(Term, Term)>,
    /// If there is one, only its terms have entries.
    query: Option<&'q Query<'q>>,
}

/// Counts of terms, but for `units`.
#[derive(Debug, Default, Clone, Copy)]
pub struct FileTotals {
    pub units: u32,
    pub length: u32,
    pub in_comments: u32,
    pub branches: u32,
}

#[derive(Debug, Default, Clone, Copy)]
pub struct Unit {
    pub length: u16,
    pub name_parts: u8,
    /// A constant, variable or field.
    pub is_value: bool,
}

#[derive(Default)]
pub struct TermEntry {
    pub in_comments: u32,
    pub postings: Vec<Posting>,
}

#[derive(Debug, Clone, Copy)]
pub struct Posting {
    pub unit: u32,
    pub count: u8,
    pub role: NameRole,
}

/// What a term is to the unit's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameRole {
    Nothing,
    Part,
    Name,
}

impl TermEntry {
    fn add(&mut self, posting: Posting) {
        if !self.postings.last_mut().is_some_and(|last| last.absorb(&posting)) {
            self.postings.push(posting);
        }
    }

    fn tidy(&mut self) {
        self.postings.sort_unstable_by_key(|posting| posting.unit);
        self.postings.dedup_by(|next, kept| kept.absorb(next));
    }
}

impl Posting {
    /// Adds `other` to this posting if both are of one unit.
    fn absorb(&mut self, other: &Self) -> bool {
        if self.unit == other.unit {
            self.count = self.count.saturating_add(other.count);
            self.role = self.role.max(other.role);
        }
        self.unit == other.unit
    }
}

impl<'q> FileIndex<'q> {
    pub fn of(file: &Outlined, query: Option<&'q Query<'q>>) -> Self {
        let facts = file.facts();
        let mut index = Self { units: vec![Unit::default()], query, ..Self::default() };
        for definition in &facts.definitions {
            index.add_definition(facts, definition);
        }
        index.add_text(file.text(), &facts.definitions);
        index.entries.values_mut().for_each(TermEntry::tidy);
        let ifs = index.entries.get(&term("if")).map_or(&[][..], |entry| &entry.postings);
        index.totals.branches = ifs.iter().map(|posting| u32::from(posting.count)).sum();
        index.totals.units = index.units.len() as u32;
        index
    }

    /// Tells whether the term is one that has an entry.
    #[inline]
    fn add(&mut self, term: Term, posting: Posting, is_comment: bool) -> bool {
        if self.query.is_some_and(|query| query.position(term).is_none()) {
            return false;
        }
        let entry = self.entries.entry(term).or_default();
        entry.add(posting);
        entry.in_comments += u32::from(is_comment);
        true
    }

    fn add_definition<'a>(&mut self, facts: &Facts<'a>, definition: &Definition<'a>) {
        let unit = self.units.len() as u32;
        // The words of `it "rejects an empty cart"` are text, and name nothing.
        let spelt = if is_composed(definition.name) { "" } else { definition.name };
        let name = words(spelt).last().map(|(_, word)| WordTerms::of(word)).unwrap_or_default();
        for term in name.terms() {
            let role = if name.key() == Some(term) { NameRole::Name } else { NameRole::Part };
            self.add(term, Posting { unit, count: 0, role }, false);
        }
        // A method is about its class, though it need never say so.
        for term in terms_of(facts.parent(definition).unwrap_or_default()) {
            self.add(term, Posting { unit, count: 1, role: NameRole::Nothing }, false);
        }
        let name_parts = name.parts.len() as u8;
        self.units.push(Unit { length: 0, name_parts, is_value: definition.kind.is_value() });
    }

    fn add_text(&mut self, text: &str, definitions: &[Definition]) {
        let mut units = UnitFinder::new(definitions);
        let mut word = WordTerms::default();
        let (mut line_start, mut previous) = (0, None);
        for line in text.split_inclusive('\n') {
            let is_comment_line = is_comment(line);
            for (offset, spelt) in words(line) {
                let byte = (line_start + offset) as u32;
                let (unit, owner) = units.at(byte);
                let is_comment =
                    is_comment_line || owner.is_some_and(|owner| owner.doc.contains(byte));
                word.read(spelt);
                self.add_word(&word, unit, is_comment, &mut previous);
            }
            line_start += line.len();
        }
    }

    /// `previous` is the part before, if that has an entry.
    fn add_word(
        &mut self,
        word: &WordTerms,
        unit: u32,
        is_comment: bool,
        previous: &mut Option<Term>,
    ) {
        let posting = Posting { unit, count: 1, role: NameRole::Nothing };
        for &part in &word.parts {
            if !self.add(part, posting, is_comment) {
                *previous = None;
            } else if self.query.is_some() {
                self.pairs.extend(previous.replace(part).map(|first| (first, part)));
            }
        }
        if let Some(whole) = word.whole {
            self.add(whole, posting, is_comment);
        }
        let (parts, length) = (word.parts.len(), &mut self.units[unit as usize].length);
        *length = length.saturating_add(parts as u16);
        self.totals.length += parts as u32;
        self.totals.in_comments += if is_comment { parts as u32 } else { 0 };
    }
}

/// Judged by how the line starts, which is near enough for ranking in every language.
fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches('\u{feff}').trim_start();
    ["//", "/*", "* ", "# ", "-- "].iter().any(|marker| line.starts_with(marker))
}

/// Finds the innermost definition around each of a rising series of offsets.
struct UnitFinder<'d, 'a> {
    /// Those that have not begun, the next one last.
    ahead: Vec<(u32, &'d Definition<'a>)>,
    open: Vec<(u32, &'d Definition<'a>)>,
}

impl<'d, 'a> UnitFinder<'d, 'a> {
    fn new(definitions: &'d [Definition<'a>]) -> Self {
        let mut ahead: Vec<_> = (TOP_LEVEL + 1..).zip(definitions).collect();
        ahead.sort_by_key(|(_, definition)| definition.span.start);
        ahead.reverse();
        Self { ahead, open: Vec::new() }
    }

    fn at(&mut self, byte: u32) -> (u32, Option<&'d Definition<'a>>) {
        while let Some(begun) = self.ahead.pop_if(|(_, next)| next.span.start <= byte) {
            self.open.push(begun);
        }
        while self.open.pop_if(|(_, inner)| inner.span.end <= byte).is_some() {}
        self.open.last().map_or((TOP_LEVEL, None), |&(unit, inner)| (unit, Some(inner)))
    }
}
