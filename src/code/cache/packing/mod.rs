//! A file's facts as a record, which holds only what the file's text does not.
//!
//! Names and signatures are places in the text, and each position is a distance from the one
//! before. So a record takes about an eighth of the text's size, and can only be read beside it.
//! One function lays out each part for writing and for reading, as [`Bits`] explains.

mod coder;
mod exprs;
mod outline;
mod semantics;
mod signature;
#[cfg(test)]
mod tests;

use self_cell::self_cell;

use super::bits::{BitReader, BitWriter, Bits};
use super::segment::checksum;
use crate::code::Facts;
use coder::Coder;

/// How much of a record is read.
#[derive(Clone, Copy, PartialEq)]
pub enum RecordPart {
    /// The definitions without their types. There are no calls.
    Outline,
    Whole,
}

/// A record with the text that it was made from.
pub struct Packed {
    record: Vec<u8>,
    text: String,
}

self_cell!(
    /// Facts together with what they borrow from.
    pub struct LoadedFacts {
        owner: Packed,
        #[covariant]
        dependent: Facts,
    }
);

pub fn pack<'a>(mut facts: Facts<'a>, text: &'a str) -> Vec<u8> {
    let mut coder = Coder::new(BitWriter::default(), text);
    coder.bits.fixed(checksum(text.as_bytes()), u32::BITS);
    outline::outline(&mut coder, &mut facts);
    semantics::semantics(coder, &mut facts).finish()
}

impl LoadedFacts {
    /// `None` if the record is of another text, as when the file has changed since the walk.
    pub fn unpack(record: Vec<u8>, text: String, part: RecordPart) -> Option<Self> {
        let loaded = Self::try_new(Packed { record, text }, |Packed { record, text }| {
            let mut coder = Coder::new(BitReader::new(record), text);
            if coder.bits.fixed(0, u32::BITS) != checksum(text.as_bytes()) {
                return Err(());
            }
            let mut facts = Facts::default();
            outline::outline(&mut coder, &mut facts);
            if part == RecordPart::Whole {
                semantics::semantics(coder, &mut facts);
            }
            Ok(facts)
        });
        loaded.ok()
    }

    /// Stands for a file that cannot be read.
    pub fn empty() -> Self {
        Self::new(Packed { record: Vec::new(), text: String::new() }, |_| Facts::default())
    }

    pub fn is_empty(&self) -> bool {
        self.borrow_owner().record.is_empty()
    }

    pub fn facts(&self) -> &Facts<'_> {
        self.borrow_dependent()
    }

    pub fn text(&self) -> &str {
        &self.borrow_owner().text
    }
}
