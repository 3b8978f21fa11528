//! A Bloom filter of a file's words, so that a question about one name passes over most files.
//!
//! The filter is always made from the text, whether or not the file has been parsed. The files
//! that a question looks at are therefore the same whatever the cache holds.

use super::word_hashes::{self, MIXER, is_word_byte};
use crate::code::is_composed;

/// In each layer of a filter, a word sets this many bits, all in one 64-bit block.
const BITS_PER_WORD: u32 = 4;
/// With so many words to a block, about 1 absent word in 17 passes a layer.
const WORDS_PER_BLOCK: usize = 10;
/// Every question reads every filter, so a huge file gets a coarser one.
const MAX_BLOCKS: usize = 1 << 16;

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
        let hashes = word_hashes::of_text(text);
        let layers = precision as usize;
        let size = count_distinct(&hashes).div_ceil(WORDS_PER_BLOCK).min(MAX_BLOCKS);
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
        self.0.extend(word_hashes::of_name(name));
        self
    }

    /// Adds a name that must follow one of the keywords that introduce a definition, directly or
    /// as part of a path. Far fewer files have that than have the word.
    pub fn with_introduced(mut self, name: &str) -> Self {
        if !name.bytes().all(is_word_byte) {
            return self.with(name);
        }
        self.0.push(word_hashes::as_introduced(name.as_bytes()));
        self
    }

    /// Adds the name of a function that may be a trait's.
    pub fn after_trait(mut self, name: &str) -> Self {
        if name.bytes().all(is_word_byte) {
            self.0.push(word_hashes::as_after_trait(name.as_bytes()));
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

/// Each hash marks one of many bits, so the count is a few percent short at most. A hash set would
/// take a tenth of the time of a first question.
fn count_distinct(hashes: &[u64]) -> usize {
    let mut marks = vec![0u64; hashes.len().div_ceil(4).next_power_of_two()];
    let mask = marks.len() - 1;
    for hash in hashes {
        marks[(hash >> 6) as usize & mask] |= 1 << (hash & 63);
    }
    marks.iter().map(|bits| bits.count_ones() as usize).sum()
}

/// A word's block and its bits there, in a filter with `size` blocks to a layer.
fn position(hash: u64, layer: usize, size: usize) -> (usize, u64) {
    let hash = if layer == 0 { hash } else { hash.rotate_left(32).wrapping_mul(MIXER) };
    let bits = (0..BITS_PER_WORD).fold(0, |bits, index| bits | 1 << (hash >> (6 * index) & 63));
    (layer * size + (((hash >> 32) * size as u64) >> 32) as usize, bits)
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
