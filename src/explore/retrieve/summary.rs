//! What the cache keeps of a file's index: how often each term occurs, but not where.
//!
//! The terms are in the order of their hashes. Each hash is cut to a few more bits than it takes
//! to tell the file's terms apart, and stored as its distance from the one before.

use super::index::{FileIndex, FileTotals, NameRole, TermEntry};
use super::terms::Term;
use super::wording::is_filler;
use crate::code::Outlined;
use crate::code::bits::{BitReader, BitWriter, Bits};

/// About so many bits of a hash are kept. A term that a file lacks may then seem to be there: one in
/// 4,000 for a file of 128 terms.
const HASH_BITS: u32 = 19;
/// A large file keeps more, so that this is never more than one in 1,024.
const LEAST_SPARE_BITS: u32 = 10;

/// A term in a whole file.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct TermUsage {
    pub count: u32,
    pub in_comments: u32,
    pub units: u32,
    /// It is a definition's name, or a part of one.
    pub is_in_name: bool,
    /// It is the name of a function or a type.
    pub names_code: bool,
    /// It is the name of a constant, a variable or a field.
    pub names_value: bool,
}

pub fn record_of(file: &Outlined) -> Vec<u8> {
    let index = FileIndex::of(file, None);
    let mut usages = Vec::with_capacity(index.entries.len());
    for (term, entry) in &index.entries {
        let usage = TermUsage::of(entry, &index);
        // A question asks for such a word only as a name.
        if usage.is_in_name || !is_filler(*term) {
            usages.push((*term, usage));
        }
    }
    write(index.totals, usages)
}

fn write(mut file_totals: FileTotals, mut usages: Vec<(Term, TermUsage)>) -> Vec<u8> {
    usages.sort_unstable_by_key(|(term, _)| *term);
    let mut bits = BitWriter::default();
    totals(&mut bits, &mut file_totals);
    let count = bits.number(usages.len() as u32, 6);
    let (cut, mut previous) = (HashCut::for_terms(count), 0);
    // A reader finds only the first of the terms that share a slot, so that one speaks for all.
    for later in (1..usages.len()).rev() {
        let (term, usage) = usages[later];
        if cut.slot(term) == cut.slot(usages[later - 1].0) {
            usages[later - 1].1.raise_to(usage);
        }
    }
    for (term, mut usage) in usages {
        previous += bits.number(cut.slot(term) - previous, cut.spare_bits);
        usage.pass_through(&mut bits);
    }
    bits.finish()
}

/// Calls `visit` for each of the terms that a record has. They must be in order, and each comes
/// with the number that `visit` is to be given.
pub fn read(
    record: &[u8],
    terms: &[(Term, usize)],
    mut visit: impl FnMut(usize, TermUsage),
) -> FileTotals {
    let (mut bits, mut file_totals) = (BitReader::new(record), FileTotals::default());
    totals(&mut bits, &mut file_totals);
    let count = bits.number(0, 6);
    let cut = HashCut::for_terms(count);
    let mut wanted = terms.iter().map(|(term, number)| (cut.slot(*term), *number)).peekable();
    let mut current = 0;
    for _ in 0..count {
        current += bits.number(0, cut.spare_bits);
        let mut usage = TermUsage::default();
        usage.pass_through(&mut bits);
        while let Some((slot, number)) = wanted.next_if(|(slot, _)| *slot <= current) {
            if slot == current {
                visit(number, usage);
            }
        }
    }
    file_totals
}

/// How the hashes of one file are cut.
struct HashCut {
    slots: u64,
    /// There are two to the power of this many slots for each term.
    spare_bits: u32,
}

impl HashCut {
    fn for_terms(count: u32) -> Self {
        let spare_bits = HASH_BITS.saturating_sub(count.max(1).ilog2()).max(LEAST_SPARE_BITS);
        Self { slots: (u64::from(count) << spare_bits).min(1 << Term::BITS), spare_bits }
    }

    fn slot(&self, term: Term) -> u32 {
        ((u64::from(term) * self.slots) >> Term::BITS) as u32
    }
}

fn totals<'a>(bits: &mut impl Bits<'a>, totals: &mut FileTotals) {
    let FileTotals { units, length, in_comments, branches } = totals;
    for number in [units, length, in_comments, branches] {
        *number = bits.number(*number, 5);
    }
}

impl TermUsage {
    fn of(entry: &TermEntry, index: &FileIndex) -> Self {
        let mut usage = Self { in_comments: entry.in_comments, ..Self::default() };
        for posting in &entry.postings {
            usage.count += u32::from(posting.count);
            usage.units += 1;
            usage.is_in_name |= posting.role != NameRole::Nothing;
            if posting.role == NameRole::Name {
                let is_value = index.units[posting.unit as usize].is_value;
                usage.names_value |= is_value;
                usage.names_code |= !is_value;
            }
        }
        usage
    }

    fn raise_to(&mut self, other: Self) {
        self.count = self.count.max(other.count);
        self.in_comments = self.in_comments.max(other.in_comments);
        self.units = self.units.max(other.units);
        self.is_in_name |= other.is_in_name;
        self.names_code |= other.names_code;
        self.names_value |= other.names_value;
    }

    /// Writes it or reads it.
    #[inline(always)]
    fn pass_through<'a>(&mut self, bits: &mut impl Bits<'a>) {
        self.units = 1 + bits.number(self.units.saturating_sub(1), 0);
        self.count = self.units + bits.number(self.count.saturating_sub(self.units), 0);
        self.in_comments = bits.number(self.in_comments, 0);
        self.is_in_name = bits.flag(self.is_in_name);
        if self.is_in_name {
            self.names_code = bits.flag(self.names_code);
            self.names_value = bits.flag(self.names_value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_not_hidden_by_a_word_with_nearly_its_hash() {
        let word = TermUsage { count: 1, units: 1, ..TermUsage::default() };
        let name = TermUsage { count: 9, units: 3, is_in_name: true, names_code: true, ..word };
        let record = write(FileTotals::default(), vec![(1, word), (2, name), (Term::MAX, word)]);
        let mut found = Vec::new();
        read(&record, &[(2, 0), (1 << 31, 1), (Term::MAX, 2)], |at, usage| found.push((at, usage)));
        assert_eq!(found, [(0, name), (2, word)]);
    }
}
