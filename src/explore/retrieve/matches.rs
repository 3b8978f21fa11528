//! What one file says about a question. Nothing is weighed yet: that takes all files.

use super::index::{FileIndex, FileTotals, Posting, Unit};
use super::paths::PathMatch;
use super::query::Query;
use super::summary::{self, TermUsage};
use crate::code::Outlined;

/// What the file's summary tells.
pub struct SummaryMatches {
    /// The file's position in the listing.
    pub position: usize,
    /// From the project's root.
    pub path: String,
    pub in_path: PathMatch,
    pub totals: FileTotals,
    /// In the order of the query's terms.
    pub terms: Vec<TermMatch>,
}

/// A term of the query in the whole file.
pub struct TermMatch {
    /// Its position in [`Query::terms`], here and below.
    pub term: usize,
    pub usage: TermUsage,
}

/// What only the file's text tells.
#[derive(Default)]
pub struct TextMatches {
    /// In the order of their units.
    pub hits: Vec<Hit>,
    /// Positions in [`Query::phrases`].
    pub phrases: Vec<usize>,
}

/// A term of the query in one unit.
pub struct Hit {
    pub term: u32,
    pub posting: Posting,
    pub unit: Unit,
}

impl SummaryMatches {
    pub fn of(position: usize, path: String, record: &[u8], query: &Query) -> Self {
        let mut terms = Vec::new();
        let totals = summary::read(record, &query.by_hash, |term, usage| {
            terms.push(TermMatch { term, usage })
        });
        terms.sort_unstable_by_key(|found| found.term);
        Self { position, in_path: PathMatch::of(&path, query), path, totals, terms }
    }

    pub fn has(&self, term: usize) -> bool {
        self.terms.binary_search_by_key(&term, |found| found.term).is_ok()
    }
}

impl TextMatches {
    pub fn of(file: &Outlined, query: &Query) -> Self {
        let index = FileIndex::of(file, Some(query));
        let mut hits = Vec::new();
        for (wanted, term) in query.terms.iter().zip(0..) {
            let Some(entry) = index.entries.get(&wanted.term) else { continue };
            hits.extend(entry.postings.iter().map(|&posting| Hit {
                term,
                posting,
                unit: index.units[posting.unit as usize],
            }));
        }
        hits.sort_by_key(|hit| hit.posting.unit);
        let is_there = |position: &usize| {
            let phrase = &query.phrases[*position];
            index.pairs.contains(&(query.terms[phrase.first].term, query.terms[phrase.second].term))
        };
        Self { hits, phrases: (0..query.phrases.len()).filter(is_there).collect() }
    }
}
