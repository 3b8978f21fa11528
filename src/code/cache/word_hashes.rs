//! The words of a text, as hashes that ignore letter case.
//!
//! Every byte of a project comes here at the first question. The lengths of words are what a
//! processor cannot predict, so the common path takes no branch on them.

use std::ops::Range;
use std::sync::LazyLock;

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// An odd number with well-spread bits. Multiplying by it scrambles a hash.
pub const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The keywords that introduce a name. `for` is that of Rust's `impl Trait for Type`.
#[rustfmt::skip]
const KEYWORDS: [&str; 22] = [
    "def", "fn", "for", "class", "struct", "type", "object", "module", "impl", "enum", "interface",
    "protocol", "record", "trait", "typealias", "actor", "extension", "mod", "namespace", "package",
    "defmodule", "defprotocol",
];

/// A word is a run of ASCII letters, digits and underscores. Whatever else a language allows in
/// a name splits both the name and the text in the same way.
pub fn is_word_byte(byte: u8) -> bool {
    // Without short circuits, the compiler tests many bytes at once.
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10) | (byte == b'_')
}

/// The hashes that every text with this name has.
pub fn of_name(name: &str) -> Vec<u64> {
    let mut hashes = Vec::new();
    for_each_word(name.as_bytes(), |word| _ = push_names_in(name.as_bytes(), word, &mut hashes));
    hashes
}

/// The hash of a word that follows a keyword such as `class`.
pub fn as_introduced(word: &[u8]) -> u64 {
    xxh3_64_with_seed(word, 1)
}

/// The hash of the name of a function that stands anywhere below the start of a Rust trait.
pub fn as_after_trait(word: &[u8]) -> u64 {
    xxh3_64_with_seed(word, 2)
}

/// A hash for each word, and another for a word that a keyword introduces. They are not distinct.
pub fn of_text(text: &str) -> Vec<u64> {
    let (text, keywords) = (text.as_bytes(), &*KEYWORD_TABLE);
    let mut hashes = Vec::with_capacity(text.len() / 6);
    let (mut keyword, mut previous_end): (&[u8], _) = (b"", 0);
    let (mut is_introduced, mut is_after_trait) = (false, false);
    for_each_word(text, |range| {
        let hash = push_names_in(text, range.clone(), &mut hashes);
        let word = &text[range.clone()];
        is_introduced = !keyword.is_empty()
            || is_introduced && matches!(&text[previous_end..range.start], b"." | b"::" | b"\\");
        if is_introduced {
            hashes.push(as_introduced(word));
            match keyword {
                b"trait" => is_after_trait |= starts_trait_body(&text[range.end..]),
                b"fn" if is_after_trait => hashes.push(as_after_trait(word)),
                _ => {}
            }
        }
        keyword = if keywords.has(hash, word) { word } else { b"" };
        previous_end = range.end;
    });
    hashes
}

/// Tells what follows the name in `trait Shape {` from prose such as "this trait is".
fn starts_trait_body(after_name: &[u8]) -> bool {
    let rest = after_name.trim_ascii_start();
    rest.starts_with(b"where") || matches!(rest.first(), Some(b'{' | b':' | b'<' | b'/' | 0x80..))
}

/// Tells most words from a keyword by their hash alone.
struct KeywordTable([bool; 1024]);

static KEYWORD_TABLE: LazyLock<KeywordTable> = LazyLock::new(|| {
    let mut slots = [false; _];
    for hash in KEYWORDS.into_iter().flat_map(of_name) {
        slots[hash as usize % slots.len()] = true;
    }
    KeywordTable(slots)
});

impl KeywordTable {
    fn has(&self, hash: u64, word: &[u8]) -> bool {
        self.0[hash as usize % self.0.len()] && KEYWORDS.iter().any(|it| it.as_bytes() == word)
    }
}

/// Goes through the text in blocks, with a bit for each byte at which a word starts or ends.
fn for_each_word(text: &[u8], mut each: impl FnMut(Range<usize>)) {
    let (blocks, rest) = text.as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    let (mut start, mut carry) = (0, 0);
    for (number, block) in blocks.iter().chain([&last]).enumerate() {
        let (offset, inside) = (number * 64, word_bits(block));
        let after_inside = inside << 1 | carry;
        let (mut starts, mut ends) = (inside & !after_inside, !inside & after_inside);
        let take_lowest = |bits: &mut u64| {
            let position = offset + bits.trailing_zeros() as usize;
            *bits &= *bits - 1;
            position
        };
        let mut is_open = carry == 1;
        while ends != 0 {
            if !is_open {
                start = take_lowest(&mut starts);
            }
            is_open = false;
            each(start..take_lowest(&mut ends));
        }
        if starts != 0 {
            start = take_lowest(&mut starts);
        }
        carry = inside >> 63;
    }
}

/// A bit for each byte that belongs to a word, with the first byte lowest.
fn word_bits(block: &[u8; 64]) -> u64 {
    /// Multiplying by it moves the lowest bit of each byte into the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags = block.map(|byte| u8::from(is_word_byte(byte)));
    let gathered = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(GATHER) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gathered(eight))
}

/// Returns the hash of the whole word. Numbers are too many to keep, but a name may follow one:
/// Julia's `2radius` and `1e3radius`.
#[inline(always)]
fn push_names_in(text: &[u8], word: Range<usize>, hashes: &mut Vec<u64>) -> u64 {
    let hash = hash_word(text, word.clone());
    match text[word.clone()] {
        [b'0', b'x' | b'X', ..] => {}
        [b'0'..=b'9', ..] => {
            let starts_name =
                |at: &usize| text[at - 1].is_ascii_digit() && !text[*at].is_ascii_digit();
            let starts = (word.start + 1..word.end).filter(starts_name).take(3);
            hashes.extend(starts.map(|start| hash_word(text, start..word.end)));
        }
        _ => hashes.push(hash),
    }
    hash
}

/// It reads 16 bytes at a time, and masks off those after the word.
#[inline(always)]
fn hash_word(text: &[u8], Range { mut start, end }: Range<usize>) -> u64 {
    const LOWER_CASE: u128 = u128::from_le_bytes([0x20; 16]);
    let mix = |hash: u64, bytes: u64| {
        let product = u128::from(hash ^ bytes) * u128::from(MIXER);
        (product as u64) ^ (product >> 64) as u64
    };
    let mut hash = MIXER;
    loop {
        let chunk = text[start..].first_chunk().copied().unwrap_or_else(|| {
            std::array::from_fn(|index| text.get(start + index).copied().unwrap_or(0))
        });
        let unused_bits = 8 * 16usize.saturating_sub(end - start);
        let bytes = (u128::from_le_bytes(chunk) | LOWER_CASE) & u128::MAX >> unused_bits;
        hash = mix(mix(hash, bytes as u64), (bytes >> 64) as u64);
        start += 16;
        if start >= end {
            return hash;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_word_has_its_hash_wherever_it_stands(text in "([a-zA-Z_][a-zA-Z0-9_]{0,140}|[ é.`@{/:]){0,12}") {
            let words = text.split(|sign: char| !sign.is_ascii_alphanumeric() && sign != '_');
            let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
            let alone = Vec::from_iter(words.iter().flat_map(|word| of_name(&word.to_uppercase())));
            prop_assert_eq!(alone.len(), words.len());
            prop_assert_eq!(of_name(&text), alone);
        }
    }
}
