//! Positions in a file's text.

use std::ops::Range;

/// Where a name starts. Lines and columns start at 1, and columns count bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    pub byte: u32,
    pub line: u32,
    pub col: u32,
}

/// A range of bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn of(self, text: &str) -> &str {
        text.get(self.start as usize..self.end as usize).unwrap_or_default()
    }

    pub fn contains(self, byte: u32) -> bool {
        (self.start..self.end).contains(&byte)
    }
}

/// The limit on a file's size keeps offsets within 32 bits.
impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}
