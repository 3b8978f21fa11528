//! What a scanner finds in a language that is read without a grammar.

use std::ops::Range;

use crate::code::Kind;

pub type Scanner = fn(&str) -> Scanned;

/// The lists may be in any order.
#[derive(Default)]
pub struct Scanned {
    pub definitions: Vec<ScannedDefinition>,
    pub words: Vec<ScannedWord>,
    pub comments: Vec<Range<usize>>,
    pub strings: Vec<Range<usize>>,
    pub errors: Vec<(Range<usize>, &'static str)>,
}

/// It is a member of the definition whose text holds it.
pub struct ScannedDefinition {
    pub name: Range<usize>,
    pub kind: Kind,
    pub whole: Range<usize>,
    pub header_end: usize,
    pub is_file_private: bool,
}

pub struct ScannedWord {
    pub name: Range<usize>,
    pub is_call: bool,
    pub is_qualified: bool,
}

impl ScannedDefinition {
    pub fn new(name: Range<usize>, kind: Kind, whole: Range<usize>) -> Self {
        Self { header_end: name.end, name, kind, whole, is_file_private: false }
    }
}
