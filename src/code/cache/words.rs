//! A Bloom filter of a file's words, so that a question about one name passes over most files.
//!
//! The filter is always made from the text, whether or not the file has been parsed. The files
//! that a question looks at are therefore the same whatever the cache holds.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::code::is_composed;

/// Each word sets this many bits, all in one 64-bit block.
const BITS_PER_WORD: u32 = 5;
/// With this share of its bits set, about 1 absent word in 100 seems present.
const MAX_PERCENT_SET: u32 = 36;
/// Every question reads every filter, so a huge file gets a coarser one.
const MAX_BLOCKS: usize = 1 << 17;

/// Sets apart the hash of a word that follows a keyword such as `class`.
const INTRODUCED: u64 = 1;
/// The same for the name of a function that stands anywhere below the start of a Rust trait.
const AFTER_TRAIT: u64 = 2;

/// The default filter may hold any word.
#[derive(Clone, Default)]
pub struct WordFilter(pub(super) Vec<u8>);

/// Words that a file must all have, hashed once for all filters.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Probe(Vec<u64>);

/// Which files a scan must visit. It may visit a few more.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    All,
    Name(&'a str),
    NameInAnyCase(&'a str),
}

impl Wanted<'_> {
    pub(in crate::code) fn probe(self) -> Probe {
        match self {
            Self::All => Probe::default(),
            Self::Name(name) | Self::NameInAnyCase(name) if is_composed(name) => Probe::default(),
            Self::Name(name) | Self::NameInAnyCase(name) => Probe::default().with(name),
        }
    }

    /// The exact test, for a text whose filter lets the name pass.
    pub fn occurs_in(self, text: &str) -> bool {
        match self {
            Self::All => true,
            Self::Name(name) | Self::NameInAnyCase(name) if is_composed(name) => true,
            Self::Name(name) => memchr::memmem::find(text.as_bytes(), name.as_bytes()).is_some(),
            Self::NameInAnyCase(name) => text.to_lowercase().contains(&name.to_lowercase()),
        }
    }
}

impl WordFilter {
    /// Letter case is ignored.
    pub fn of(text: &str) -> Self {
        // Counting distinct words would cost more than starting too large and folding.
        let mut blocks = vec![0u64; (text.len() / 16).next_power_of_two().min(MAX_BLOCKS)];
        hash_words(text, |hash| {
            let (block, bits) = position(hash, blocks.len());
            blocks[block] |= bits;
        });
        while blocks.len() > 1 {
            let (low, high) = blocks.split_at(blocks.len() / 2);
            let folded: Vec<_> = low.iter().zip(high).map(|(low, high)| low | high).collect();
            let set: u64 = folded.iter().map(|block| u64::from(block.count_ones())).sum();
            if set * 100 > folded.len() as u64 * 64 * u64::from(MAX_PERCENT_SET) {
                break;
            }
            blocks = folded;
        }
        Self(blocks.into_iter().flat_map(u64::to_le_bytes).collect())
    }
}

impl Probe {
    /// Adds the words of a name.
    pub fn with(mut self, name: &str) -> Self {
        for word in name.as_bytes().split(|byte| !is_word_byte(*byte)) {
            hash_names_in(word, &mut |hash| self.0.push(hash));
        }
        self
    }

    /// Adds a name that must follow one of the keywords that introduce a definition, directly or
    /// as part of a path. Far fewer files have that than have the word.
    pub fn with_introduced(mut self, name: &str) -> Self {
        if !name.bytes().all(is_word_byte) {
            return self.with(name);
        }
        self.0.push(xxh3_64_with_seed(name.as_bytes(), INTRODUCED));
        self
    }

    /// Adds the name of a function that may be a trait's.
    pub fn after_trait(mut self, name: &str) -> Self {
        if name.bytes().all(is_word_byte) {
            self.0.push(xxh3_64_with_seed(name.as_bytes(), AFTER_TRAIT));
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn passes(&self, filter: &[u8]) -> bool {
        let (blocks, _) = filter.as_chunks();
        blocks.is_empty()
            || self.0.iter().all(|hash| {
                let (block, bits) = position(*hash, blocks.len());
                u64::from_le_bytes(blocks[block]) & bits == bits
            })
    }
}

/// The number of blocks is a power of two, so a folded filter keeps each word's bits.
fn position(hash: u64, blocks: usize) -> (usize, u64) {
    let bits = (0..BITS_PER_WORD).fold(0, |bits, index| bits | 1 << (hash >> (6 * index) & 63));
    ((hash >> 32) as usize & (blocks - 1), bits)
}

/// A word is a run of ASCII letters, digits and underscores. Whatever else a language allows in
/// a name splits both the name and the text in the same way.
fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn hash_words(text: &str, mut each: impl FnMut(u64)) {
    let mut rest = text.as_bytes();
    let (mut follows_keyword, mut follows_introduced) = (false, false);
    let (mut previous, mut is_after_trait): (&[u8], _) = (b"", false);
    while let Some(start) = rest.iter().position(|byte| is_word_byte(*byte)) {
        let (gap, from_word) = rest.split_at(start);
        let length = from_word.iter().position(|byte| !is_word_byte(*byte));
        let word;
        (word, rest) = from_word.split_at(length.unwrap_or(from_word.len()));
        hash_names_in(word, &mut each);
        follows_introduced =
            follows_keyword || follows_introduced && matches!(gap, b"." | b"::" | b"\\");
        if follows_introduced {
            each(xxh3_64_with_seed(word, INTRODUCED));
        }
        match previous {
            b"trait" => is_after_trait |= starts_trait_body(rest),
            b"fn" if is_after_trait => each(xxh3_64_with_seed(word, AFTER_TRAIT)),
            _ => {}
        }
        (previous, follows_keyword) = (word, introduces_a_name(word));
    }
}

/// Tells what follows the name in `trait Shape {` from prose such as "this trait is".
fn starts_trait_body(after_name: &[u8]) -> bool {
    let rest = after_name.trim_ascii_start();
    rest.starts_with(b"where") || matches!(rest.first(), Some(b'{' | b':' | b'<' | b'/' | 0x80..))
}

/// `for` is that of Rust's `impl Trait for Type`.
#[rustfmt::skip]
fn introduces_a_name(word: &[u8]) -> bool {
    matches!(
        word,
        b"class" | b"enum" | b"interface" | b"object" | b"protocol" | b"record" | b"struct" | b"trait"
            | b"type" | b"typealias" | b"actor" | b"extension" | b"for" | b"fn" | b"def" | b"mod" | b"impl"
            | b"module" | b"namespace" | b"package" | b"defmodule" | b"defprotocol"
    )
}

fn hash_names_in(word: &[u8], each: &mut impl FnMut(u64)) {
    match word {
        [] | [b'0', b'x' | b'X', ..] => {}
        [b'0'..=b'9', ..] => names_after_number(word).for_each(|name| each(hash_word(name))),
        _ => each(hash_word(word)),
    }
}

/// Numbers are too many to keep, but a name may follow one: Julia's `2radius` and `1e3radius`.
fn names_after_number(word: &[u8]) -> impl Iterator<Item = &[u8]> {
    let starts_name = |at: &usize| word[at - 1].is_ascii_digit() && !word[*at].is_ascii_digit();
    (1..word.len()).filter(starts_name).take(3).map(|at| &word[at..])
}

fn hash_word(word: &[u8]) -> u64 {
    let mut lower = [0; 64];
    let word = &word[word.len().saturating_sub(lower.len())..];
    lower.iter_mut().zip(word).for_each(|(lower, byte)| *lower = byte | 0x20);
    xxh3_64(&lower[..word.len()])
}
