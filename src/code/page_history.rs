//! What a server remembers of the results that it has cut.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

const REMEMBERED_PAGES: usize = 64;

/// Where the last cut results ended. An offset continues a result only while the rows before it
/// are the same, and an edit in between can change them.
#[derive(Default)]
pub struct PageHistory(Mutex<VecDeque<PageEnd>>);

pub struct PageEnd {
    pub question: u64,
    pub offset: usize,
    /// A hash of all rows before the offset.
    pub digest: u64,
}

impl PageHistory {
    pub fn remember(&self, end: PageEnd) {
        let mut ends = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        ends.push_front(end);
        ends.truncate(REMEMBERED_PAGES);
    }

    pub fn digest_before(&self, question: u64, offset: usize) -> Option<u64> {
        let ends = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Some(ends.iter().find(|end| end.question == question && end.offset == offset)?.digest)
    }
}
