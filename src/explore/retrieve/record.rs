//! One file's search index, as it is kept in the cache.
//!
//! A file is divided into units: each definition, less the definitions inside it, and the top
//! level. The record says which units each term occurs in. Terms are a sorted table of fixed
//! width, so a question decodes only the entries that it asks about.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::terms::{Term, Word, term, terms_of, words};
use crate::code::{Definition, Facts, Skip, Source, Store, is_composed};

pub const RECORDS: Store = Store { name: "terms", build, keeps_words: false };

/// The unit of the text outside every definition. Definition `i` is unit `i + 1`.
pub const TOP_LEVEL: u32 = 0;

#[derive(Serialize, Deserialize)]
pub struct Record<'a> {
    pub totals: Totals,
    /// For each unit, four bytes of [`Unit`].
    units: &'a [u8],
    /// For each term in order, eight bytes: the term, and where its entry starts.
    table: &'a [u8],
    entries: &'a [u8],
}

/// Counts of terms, but for `units`.
#[derive(Debug, Default, Clone, Copy, Serialize, Deserialize)]
pub struct Totals {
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

#[derive(Default, Serialize, Deserialize)]
pub struct Entry {
    pub in_comments: u32,
    pub postings: Vec<Posting>,
    /// The terms that directly follow this one somewhere, by which phrases are recognised.
    followers: Vec<[u8; 2]>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Posting {
    pub unit: u32,
    pub count: u8,
    pub role: Role,
}

/// What a term is to the unit's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    Nothing,
    Part,
    Name,
}

impl<'a> Record<'a> {
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    pub fn entry(&self, term: Term) -> Option<Entry> {
        let rows = self.table.as_chunks::<8>().0;
        let row = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes);
        let at = rows.binary_search_by_key(&term, |bytes| (row(bytes) >> 32) as Term).ok()?;
        postcard::from_bytes(self.entries.get(row(&rows[at]) as u32 as usize..)?).ok()
    }

    pub fn unit(&self, index: u32) -> Unit {
        let Some(&[low, high, name_parts, is_value]) = self.units.as_chunks().0.get(index as usize)
        else {
            return Unit::default();
        };
        Unit { length: u16::from_le_bytes([low, high]), name_parts, is_value: is_value != 0 }
    }
}

impl Unit {
    fn bytes(&self) -> [u8; 4] {
        let [low, high] = self.length.to_le_bytes();
        [low, high, self.name_parts, self.is_value.into()]
    }
}

impl Entry {
    pub fn is_followed_by(&self, term: Term) -> bool {
        self.followers.binary_search(&fingerprint(term)).is_ok()
    }

    fn add(&mut self, unit: u32, count: u8, role: Role) {
        let posting = Posting { unit, count, role };
        if !self.postings.last_mut().is_some_and(|last| last.absorb(&posting)) {
            self.postings.push(posting);
        }
    }

    fn tidy(&mut self) {
        self.postings.sort_unstable_by_key(|posting| posting.unit);
        self.postings.dedup_by(|next, kept| kept.absorb(next));
        self.followers.sort_unstable();
        self.followers.dedup();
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

/// A term has few followers, so half its bits tell them apart.
fn fingerprint(term: Term) -> [u8; 2] {
    (term as u16).to_le_bytes()
}

fn build(source: &Source) -> Result<Vec<u8>, Skip> {
    let facts = source.facts()?;
    let mut builder = Builder { units: vec![Unit::default()], ..Builder::default() };
    for definition in &facts.definitions {
        builder.add_definition(&facts, definition);
    }
    builder.add_text(&source.shown_text(), &facts.definitions);
    Ok(builder.finish())
}

#[derive(Default)]
struct Builder {
    totals: Totals,
    units: Vec<Unit>,
    entries: FxHashMap<Term, Entry>,
}

impl Builder {
    fn add_definition<'a>(&mut self, facts: &Facts<'a>, definition: &Definition<'a>) {
        let unit = self.units.len() as u32;
        // The words of `it "rejects an empty cart"` are text, and name nothing.
        let spelt = if is_composed(definition.name) { "" } else { definition.name };
        let name = words(spelt).last().map(|(_, word)| Word::of(word)).unwrap_or_default();
        for term in name.terms() {
            let role = if name.key() == Some(term) { Role::Name } else { Role::Part };
            self.entries.entry(term).or_default().add(unit, 0, role);
        }
        // A method is about its class, though it need never say so.
        for term in terms_of(facts.parent(definition).unwrap_or_default()) {
            self.entries.entry(term).or_default().add(unit, 1, Role::Nothing);
        }
        let name_parts = name.parts.len() as u8;
        self.units.push(Unit { length: 0, name_parts, is_value: definition.kind.is_value() });
    }

    fn add_text(&mut self, text: &str, definitions: &[Definition]) {
        let mut owners = Owners::new(definitions);
        let mut known: FxHashMap<&str, Word> = FxHashMap::default();
        let (mut line_start, mut previous) = (0, None);
        for line in text.split_inclusive('\n') {
            let is_comment_line = is_comment(line);
            for (offset, word) in words(line) {
                let byte = (line_start + offset) as u32;
                let (unit, owner) = owners.at(byte);
                let is_comment =
                    is_comment_line || owner.is_some_and(|owner| owner.doc.contains(byte));
                let word = known.entry(word).or_insert_with(|| Word::of(word));
                self.add_word(word, unit, is_comment);
                for &part in &word.parts {
                    if let Some(previous) = previous.replace(part) {
                        self.entries.entry(previous).or_default().followers.push(fingerprint(part));
                    }
                }
            }
            line_start += line.len();
        }
    }

    fn add_word(&mut self, word: &Word, unit: u32, is_comment: bool) {
        for term in word.terms() {
            let entry = self.entries.entry(term).or_default();
            entry.add(unit, 1, Role::Nothing);
            entry.in_comments += u32::from(is_comment);
        }
        let (parts, length) = (word.parts.len(), &mut self.units[unit as usize].length);
        *length = length.saturating_add(parts as u16);
        self.totals.length += parts as u32;
        self.totals.in_comments += if is_comment { parts as u32 } else { 0 };
    }

    fn finish(mut self) -> Vec<u8> {
        let ifs = self.entries.get(&term("if")).map_or(&[][..], |entry| &entry.postings);
        self.totals.branches = ifs.iter().map(|posting| u32::from(posting.count)).sum();
        self.totals.units = self.units.len() as u32;
        let mut sorted: Vec<(Term, Entry)> = self.entries.into_iter().collect();
        sorted.sort_unstable_by_key(|(term, _)| *term);
        let (mut table, mut entries) = (Vec::new(), Vec::new());
        for (term, mut entry) in sorted {
            entry.tidy();
            table.extend((u64::from(term) << 32 | entries.len() as u64).to_le_bytes());
            entries = postcard::to_extend(&entry, entries).expect("an entry holds only numbers");
        }
        let units: Vec<u8> = self.units.iter().flat_map(Unit::bytes).collect();
        let record =
            Record { totals: self.totals, units: &units, table: &table, entries: &entries };
        postcard::to_stdvec(&record).expect("a record holds only numbers")
    }
}

/// Judged by how the line starts, which is near enough for ranking in every language.
fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches('\u{feff}').trim_start();
    ["//", "/*", "* ", "# ", "-- "].iter().any(|marker| line.starts_with(marker))
}

/// Finds the innermost definition around each of a rising series of offsets.
struct Owners<'d, 'a> {
    /// Those that have not begun, the next one last.
    ahead: Vec<(u32, &'d Definition<'a>)>,
    open: Vec<(u32, &'d Definition<'a>)>,
}

impl<'d, 'a> Owners<'d, 'a> {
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
