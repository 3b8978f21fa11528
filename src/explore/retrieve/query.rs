//! A question as weighted terms, phrases and the files that it names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::mentions::FileMention;
use super::terms::{Term, WordTerms, stem, term, words};
use super::wording::{self, is_filler, is_framing};

/// Ranking reads a question until it has this many different terms.
const MAX_TERMS: usize = 2000;

// Factors on a term's weight, which is 1 in a report's prose.
const IN_TITLE: f32 = 2.0;
const IN_PASTED_CODE: f32 = 0.6;
const FRAMING: f32 = 0.3;
const SYNONYM: f32 = 0.3;
const JOINED: f32 = 0.5;

/// The most that repeating a term can add to its weight, as a share of it.
const REPEATS: f32 = 0.7;

/// A question as ranking sees it.
///
/// "where is `parseHeader` defined?" has the terms `parse`, `header` and the whole name, which is
/// also its subject. `where` and `is` are dropped, and `defined` counts for little.
pub struct Query<'q> {
    pub terms: Vec<QueryTerm>,
    /// Each term with its position, in the order of their hashes.
    pub by_hash: Vec<(Term, usize)>,
    /// In the order of their terms.
    pub phrases: Vec<Phrase>,
    pub files: Vec<FileMention>,
    pub wants_tests: bool,
    /// The position of the one name that the question asks for, if it asks for nothing else.
    pub subject: Option<usize>,
    positions: FxHashMap<Term, usize>,
    spellings: FxHashSet<&'q str>,
}

pub struct QueryTerm {
    pub term: Term,
    pub weight: f32,
    /// The first line of a report sums it up.
    pub in_title: bool,
    /// Written as code is, so perhaps the name of a definition.
    pub is_identifier: bool,
    count: f32,
}

/// Two terms side by side, by their positions in [`Query::terms`].
pub struct Phrase {
    pub first: usize,
    pub second: usize,
    pub weight: f32,
}

/// What holds for every word of a line.
#[derive(Clone, Copy)]
struct Emphasis {
    weight: f32,
    is_title: bool,
}

impl Emphasis {
    fn times(self, share: f32) -> Self {
        Self { weight: self.weight * share, ..self }
    }
}

impl<'q> Query<'q> {
    pub fn parse(question: &'q str) -> Self {
        let title = question.lines().next().unwrap_or_default();
        let mut query = Self {
            terms: Vec::new(),
            by_hash: Vec::new(),
            phrases: Vec::new(),
            files: FileMention::all_in(question),
            wants_tests: wording::wants_tests(title),
            subject: None,
            positions: FxHashMap::default(),
            spellings: words(question).map(|(_, word)| word).collect(),
        };
        let in_title = Emphasis { weight: IN_TITLE, is_title: true };
        query.add_line(title, in_title);
        for line in question.lines().skip(1) {
            let weight = if wording::is_prose(line) { 1.0 } else { IN_PASTED_CODE };
            query.add_line(line, Emphasis { weight, is_title: false });
        }
        if let Some(name) = wording::subject(question).and_then(|name| WordTerms::of(name).key()) {
            let position = query.add(name, in_title);
            query.terms[position].is_identifier = true;
            query.subject = Some(position);
        }
        query.by_hash = query.terms.iter().map(|term| term.term).zip(0..).collect();
        query.by_hash.sort_unstable();
        query.phrases.sort_by_key(|phrase| (phrase.first, phrase.second));
        query.phrases.dedup_by_key(|phrase| (phrase.first, phrase.second));
        for term in query.terms.iter_mut().filter(|term| term.count > 1.0) {
            term.weight *= term.count * (REPEATS + 1.0) / (term.count + REPEATS);
        }
        query
    }

    pub fn position(&self, term: Term) -> Option<usize> {
        self.positions.get(&term).copied()
    }

    /// Whether the question has this very word, letter for letter.
    pub fn spells(&self, word: &str) -> bool {
        self.spellings.contains(word)
    }

    fn add_line(&mut self, line: &str, emphasis: Emphasis) {
        let (mut previous_word, mut previous_part) = (None, None);
        for (offset, text) in words(line) {
            if self.terms.len() >= MAX_TERMS {
                return;
            }
            let word = WordTerms::of(text);
            let is_identifier =
                word.whole.is_some() || wording::is_marked_as_code(line, offset, text);
            for term in word.terms() {
                let is_name = is_identifier && word.key() == Some(term);
                if is_filler(term) && !is_name {
                    previous_part = None;
                    continue;
                }
                let is_plain = emphasis.is_title && !is_identifier;
                let share = if is_plain && is_framing(term) { FRAMING } else { 1.0 };
                let position = self.add(term, emphasis.times(share));
                self.terms[position].count += 1.0;
                self.terms[position].is_identifier |= is_name;
                if word.whole != Some(term)
                    && let Some(first) = previous_part.replace(position)
                {
                    self.phrases.push(Phrase { first, second: position, weight: emphasis.weight });
                }
                if is_plain {
                    for synonym in wording::synonyms(term) {
                        self.add(synonym, emphasis.times(share * SYNONYM));
                    }
                }
            }
            if let Some(previous) = previous_word.replace(text) {
                self.add_joined(previous, text, emphasis.times(JOINED));
            }
        }
    }

    /// People write "health check" and "logged in" where code has `healthCheck` and `login`.
    fn add_joined(&mut self, first: &str, second: &str, emphasis: Emphasis) {
        if is_filler(term(first)) && is_filler(term(second)) {
            return;
        }
        for first in [first, &stem(&first.to_lowercase())] {
            let joined = [first, second].concat().replace('_', "");
            if joined.len() > 3 && !is_filler(term(&joined)) {
                self.add(term(&joined), emphasis);
            }
        }
    }

    fn add(&mut self, term: Term, Emphasis { weight, is_title }: Emphasis) -> usize {
        let position = *self.positions.entry(term).or_insert(self.terms.len());
        if position == self.terms.len() {
            self.terms.push(QueryTerm {
                term,
                weight,
                in_title: is_title,
                is_identifier: false,
                count: 0.0,
            });
        }
        self.terms[position].weight = self.terms[position].weight.max(weight);
        position
    }
}
