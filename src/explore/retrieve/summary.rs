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
    /// The file has a definition of this name that is a function or type; that is a mere value.
    pub names_code: bool,
    pub names_value: bool,
}

pub fn record_of(file: &Outlined) -> Vec<u8> {
    let mut index = FileIndex::of(file, None);
    let mut usages = Vec::with_capacity(index.entries.len());
    for (term, entry) in &index.entries {
        let usage = TermUsage::of(entry, &index);
        // A question asks for such a word only as a name.
        if usage.is_in_name || !is_filler(*term) {
            usages.push((*term, usage));
        }
    }
    usages.sort_unstable_by_key(|(term, _)| *term);
    let mut bits = BitWriter::default();
    totals(&mut bits, &mut index.totals);
    let count = bits.number(usages.len() as u32, 6);
    let (cut, mut previous) = (HashCut::for_terms(count), 0);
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
