//! Text as search terms, made the same way from code, paths and questions.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::code::is_word_byte;

/// The hash of a word's stem.
pub type Term = u32;

/// Longer words are data, such as hashes and encoded images.
const MAX_WORD_BYTES: usize = 100;

/// Each line gives a word, then the spellings that a stemmer would not trace back to it.
static SPELLINGS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("spellings.txt").lines().filter(|line| !line.starts_with('#'));
    let entries = lines.filter_map(|line| line.split_once(' '));
    entries.flat_map(|(word, others)| others.split(' ').map(move |other| (other, word))).collect()
});

// Stemming costs far more than a look-up, and code repeats its words and their parts.
thread_local! {
    static RECENT_WORDS: RefCell<Recent<ShortWordTerms>> = RefCell::new(Recent::new());
    static RECENT_PARTS: RefCell<Recent<Term>> = RefCell::new(Recent::new());
}

/// What was made of some recent spellings. Each slot has the last one that fell into it, by hash.
struct Recent<T>(Vec<(u64, T)>);

impl<T: Copy + Default> Recent<T> {
    const SLOTS: usize = 1 << 12;

    fn new() -> Self {
        Self(vec![Default::default(); Self::SLOTS])
    }

    fn get_or_make(&mut self, spelling: &str, make: impl FnOnce() -> T) -> T {
        let hash = xxh3_64(spelling.as_bytes());
        let slot = &mut self.0[hash as usize % Self::SLOTS];
        if slot.0 != hash {
            *slot = (hash, make());
        }
        slot.1
    }
}

/// A [`WordTerms`] with only its first few parts.
#[derive(Default, Clone, Copy)]
struct ShortWordTerms {
    parts: [Term; 3],
    count: u32,
    whole: Option<Term>,
}

/// The terms of one identifier or word.
#[derive(Debug, Default, PartialEq)]
pub struct WordTerms {
    /// `parseHTTPHeader` has `parse`, `http` and `header`.
    pub parts: Vec<Term>,
    /// All parts as one term, if there are several. It is the same in every naming style.
    pub whole: Option<Term>,
}

impl WordTerms {
    pub fn of(word: &str) -> Self {
        let mut read = Self::default();
        read.read(word);
        read
    }

    /// Makes this the terms of another word.
    pub fn read(&mut self, word: &str) {
        let make = || {
            let whole =
                if self.read_parts(word) > 1 { Some(term(&word.replace('_', ""))) } else { None };
            let mut parts = ShortWordTerms::default().parts;
            for (kept, part) in parts.iter_mut().zip(&self.parts) {
                *kept = *part;
            }
            ShortWordTerms { parts, count: self.parts.len() as u32, whole }
        };
        let known = RECENT_WORDS.with_borrow_mut(|recent| recent.get_or_make(word, make));
        self.whole = known.whole;
        match known.parts.get(..known.count as usize) {
            Some(parts) => {
                self.parts.clear();
                self.parts.extend(parts);
            }
            None => {
                self.read_parts(word);
            }
        }
    }

    /// The count that it gives includes the parts of one letter, which are no terms.
    fn read_parts(&mut self, word: &str) -> usize {
        self.parts.clear();
        let mut count = 0;
        RECENT_PARTS.with_borrow_mut(|recent| {
            for_each_part(word, |part| {
                count += 1;
                if part.len() > 1 {
                    self.parts.push(recent.get_or_make(part, || term(part)));
                }
            })
        });
        count
    }

    pub fn terms(&self) -> impl Iterator<Item = Term> + '_ {
        self.parts.iter().copied().chain(self.whole)
    }

    /// The one term that stands for the word.
    pub fn key(&self) -> Option<Term> {
        self.whole.or(self.parts.first().copied())
    }
}

/// The identifiers and words of a text, each with its offset.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    let all = std::iter::from_fn(move || {
        let start = end_of_run(text, at, false);
        at = end_of_run(text, start, true);
        if start < at { Some((start, &text[start..at])) } else { None }
    });
    all.filter(|(_, word)| word.len() <= MAX_WORD_BYTES)
}

/// The end of the characters from `at` on that are all in a word, or all outside one.
#[inline(always)]
fn end_of_run(text: &str, mut at: usize, is_word: bool) -> usize {
    while let Some(&byte) = text.as_bytes().get(at) {
        let (is_in_word, length) = match byte {
            ..0x80 => (is_word_byte(byte), 1),
            _ => text[at..]
                .chars()
                .next()
                .map_or((false, 1), |c| (c.is_alphanumeric(), c.len_utf8())),
        };
        if is_in_word != is_word {
            break;
        }
        at += length;
    }
    at
}

/// Every term of a text.
pub fn terms_of(text: &str) -> Vec<Term> {
    words(text).flat_map(|(_, word)| WordTerms::of(word).terms().collect::<Vec<_>>()).collect()
}

pub fn term(word: &str) -> Term {
    xxh3_64(stem(&word.to_lowercase()).as_bytes()) as Term
}

pub fn stem(word: &str) -> Cow<'_, str> {
    let usual = |word: &str| SPELLINGS.get(word).copied();
    let word = usual(word).or_else(|| usual(word.strip_suffix('s')?)).unwrap_or(word);
    // No ending that a stemmer knows has a digit last.
    if word.ends_with(|c: char| c.is_ascii_digit()) {
        return word.into();
    }
    let stem = Stemmer::create(Algorithm::English).stem(word);
    // Code names a thing after what it does: a question about parsing is about the parser,
    // and one about slugs is about `slugify`.
    let doer = ["er", "or", "ifi"].iter().find_map(|ending| stem.strip_suffix(ending));
    let Some(action) = doer else { return stem };
    match action.as_bytes() {
        _ if action.len() <= 3 => stem,
        [.., a, b] if a == b && b"bdgmnprt".contains(b) => {
            action[..action.len() - 1].to_owned().into()
        }
        _ => action.to_owned().into(),
    }
}

/// Splits at underscores, at changes of case, and between letters and digits.
fn for_each_part<'w>(word: &'w str, mut visit: impl FnMut(&'w str)) {
    // Most words are plain, and are spared the rest.
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return visit(word);
    }
    for chunk in word.split(['_']).filter(|chunk| !chunk.is_empty()) {
        let mut start = 0;
        for (before, (at, this)) in chunk.chars().zip(chunk.char_indices().skip(1)) {
            let rest = &chunk[at + this.len_utf8()..];
            // `HTTPServer` is `HTTP` and `Server`, but `URLs` is one word.
            let ends_acronym =
                || rest.strip_prefix('s').unwrap_or(rest).starts_with(char::is_lowercase);
            let starts_part = before.is_numeric() != this.is_numeric()
                || (this.is_uppercase() && (!before.is_uppercase() || ends_acronym()));
            if starts_part {
                visit(&chunk[start..at]);
                start = at;
            }
        }
        visit(&chunk[start..]);
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("parseHTTPHeader", &["parse", "HTTP", "Header"])]
    #[case("__get_URLs__", &["get", "URLs"])]
    #[case("sha256Sum", &["sha", "256", "Sum"])]
    #[case("größeÄndern", &["größe", "Ändern"])]
    fn identifiers_split_into_parts(#[case] word: &str, #[case] expected: &[&str]) {
        let mut parts = Vec::new();
        for_each_part(word, |part| parts.push(part));
        assert_eq!(parts, expected);
    }

    #[rstest]
    #[case("hashed", "Hashers")]
    #[case("parsing", "parser")]
    #[case("logged", "logger")]
    #[case("sent", "sends")]
    #[case("directories", "dirs")]
    #[case("read_line", "ReadLine")]
    #[case("healthchecks", "health_check")]
    fn forms_of_a_word_share_a_term(#[case] one: &str, #[case] other: &str) {
        assert_eq!(WordTerms::of(one).key(), WordTerms::of(other).key());
    }

    #[test]
    fn short_words_keep_their_endings() {
        assert_ne!(term("user"), term("us"));
        assert_ne!(term("order"), term("ord"));
    }
}
