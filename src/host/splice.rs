//! Changing some stretches of a file, and keeping every other byte.

use std::ops::Range;

/// A stretch of a file, and the text that takes its place. An empty stretch is an insertion.
///
/// `(1..1, "\"a\": 1".into())` turns `{}` into `{"a": 1}`.
pub type Splice = (Range<usize>, String);

pub fn splice(bytes: &[u8], range: Range<usize>, text: &str) -> Vec<u8> {
    [&bytes[..range.start], text.as_bytes(), &bytes[range.end..]].concat()
}

/// Makes splices that do not overlap. Insertions at one offset keep their order.
pub fn splice_all(bytes: &[u8], mut splices: Vec<Splice>) -> Vec<u8> {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut spliced, mut done) = (Vec::with_capacity(bytes.len()), 0);
    for (range, text) in splices {
        spliced.extend(&bytes[done..range.start]);
        spliced.extend(text.as_bytes());
        done = range.end;
    }
    spliced.extend(&bytes[done..]);
    spliced
}
