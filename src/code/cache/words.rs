//! A Bloom filter of a file's words, so that a question about one name passes over most files.
//!
//! The filter is always made from the text, whether or not the file has been parsed. The files
//! that a question looks at are therefore the same whatever the cache holds.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::code::is_composed;

/// In each layer of a filter, a word sets this many bits, all in one 64-bit block.
const BITS_PER_WORD: u32 = 4;
/// With so many words to a block, about 1 absent word in 17 passes a layer.
const WORDS_PER_BLOCK: usize = 10;
/// Every question reads every filter, so a huge file gets a coarser one.
const MAX_BLOCKS: usize = 1 << 16;

/// An odd number with well-spread bits. Multiplying by it scrambles a hash.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Sets apart the hash of a word that follows a keyword such as `class`.
const INTRODUCED: u64 = 1;
/// The same for the name of a function that stands anywhere below the start of a Rust trait.
const AFTER_TRAIT: u64 = 2;

/// How seldom a filter lets an absent word pass. The number is that of its layers.
#[derive(Clone, Copy)]
pub enum Precision {
    /// About 1 in 17.
    Coarse = 1,
    /// About 1 in 300.
    Fine = 2,
}

/// The number of layers, and then the blocks of each. The default filter may hold any word.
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
    pub fn of(text: &str, precision: Precision) -> Self {
        let mut hashes = FxHashSet::with_capacity_and_hasher(text.len() / 48, Default::default());
        hash_words(text, |hash| {
            hashes.insert(hash);
        });
        let (layers, size) = (precision as usize, hashes.len().div_ceil(WORDS_PER_BLOCK));
        let size = size.min(MAX_BLOCKS);
        let mut blocks = vec![0u64; layers * size];
        for hash in hashes {
            for layer in 0..layers {
                let (block, bits) = position(hash, layer, size);
                blocks[block] |= bits;
            }
        }
        let bytes = blocks.into_iter().flat_map(u64::to_le_bytes);
        Self([layers as u8].into_iter().chain(bytes).collect())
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
        let Some((&layers, blocks)) = filter.split_first() else { return true };
        let (layers, (blocks, _)) = (usize::from(layers), blocks.as_chunks());
        let size = blocks.len() >> layers.ilog2();
        let is_in_layer = |hash: u64, layer: usize| {
            let (block, bits) = position(hash, layer, size);
            blocks.get(block).is_some_and(|block| u64::from_le_bytes(*block) & bits == bits)
        };
        self.0.iter().all(|hash| (0..layers).all(|layer| is_in_layer(*hash, layer)))
    }
}

/// A word's block and its bits there, in a filter with `size` blocks to a layer.
fn position(hash: u64, layer: usize, size: usize) -> (usize, u64) {
    let hash = if layer == 0 { hash } else { hash.rotate_left(32).wrapping_mul(MIXER) };
    let bits = (0..BITS_PER_WORD).fold(0, |bits, index| bits | 1 << (hash >> (6 * index) & 63));
    (layer * size + (((hash >> 32) * size as u64) >> 32) as usize, bits)
}

/// A word is a run of ASCII letters, digits and underscores. Whatever else a language allows in
/// a name splits both the name and the text in the same way.
pub fn is_word_byte(byte: u8) -> bool {
    // A table is faster than the comparisons, and every byte of a project comes here.
    static IS_WORD_BYTE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    IS_WORD_BYTE[usize::from(byte)]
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

/// Letter case is ignored.
fn hash_word(word: &[u8]) -> u64 {
    const LOWER_CASE: u64 = u64::from_le_bytes([0x20; 8]);
    let mix = |hash: u64, bytes: u64| {
        let product = u128::from(hash ^ (bytes | LOWER_CASE)) * u128::from(MIXER);
        (product as u64) ^ (product >> 64) as u64
    };
    let (chunks, _) = word.as_chunks();
    let hash = chunks.iter().map(|chunk| u64::from_le_bytes(*chunk)).fold(word.len() as u64, mix);
    let last = match (word.last_chunk::<8>(), word.first_chunk::<4>(), word.last_chunk::<4>()) {
        (Some(last), ..) => u64::from_le_bytes(*last),
        (_, Some(first), Some(last)) => {
            u64::from(u32::from_le_bytes(*first)) << 32 | u64::from(u32::from_le_bytes(*last))
        }
        _ => word.iter().fold(0, |bytes, byte| bytes << 8 | u64::from(*byte)),
    };
    mix(mix(hash.wrapping_mul(MIXER), last), 0)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(Precision::Coarse, 14)]
    #[case(Precision::Fine, 200)]
    fn a_filter_passes_its_words_and_few_others(#[case] precision: Precision, #[case] odds: usize) {
        for stem in ["w", "word_", "a_rather_long_word_"] {
            let word = |number: usize| format!("{stem}{number}");
            let text = (0..2000).map(word).collect::<Vec<_>>().join(" ").to_uppercase();
            let filter = WordFilter::of(&text, precision);
            let passes = |number: &usize| Probe::default().with(&word(*number)).passes(&filter.0);
            assert_eq!((0..2000).filter(passes).count(), 2000);
            assert!((2000..52_000).filter(passes).count() < 50_000 / odds);
        }
    }
}
