//! Adding whole lines to the end of a file, and taking them out again.

use std::ops::Range;

use bstr::ByteSlice;

use super::{Splice, splice_all};

/// The file without its byte order mark.
pub fn body(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// The length of the byte order mark, if the file has one.
pub fn body_start(bytes: &[u8]) -> usize {
    bytes.len() - body(bytes).len()
}

pub fn is_blank(bytes: &[u8]) -> bool {
    body(bytes).trim_ascii().is_empty()
}

/// The line end that the file uses, going by its first line.
pub fn line_end(bytes: &[u8]) -> &'static str {
    match bytes.find_byte(b'\n') {
        Some(at) if bytes[..at].ends_with(b"\r") => "\r\n",
        _ => "\n",
    }
}

/// The line end of the line that holds `offset`, or the file's if that line has none.
pub fn line_end_at(bytes: &[u8], offset: usize) -> &'static str {
    let rest = &bytes[offset..];
    line_end(if rest.contains(&b'\n') { rest } else { bytes })
}

/// Where the line that holds `offset` starts, after any byte order mark.
pub fn line_start(bytes: &[u8], offset: usize) -> usize {
    let first = body_start(bytes).min(offset);
    bytes[..offset].rfind_byte(b'\n').map_or(first, |at| at + 1)
}

/// Where the line that holds `offset` stops, before its line end.
pub fn line_stop(bytes: &[u8], offset: usize) -> usize {
    offset + bytes[offset..].lines().next().map_or(0, <[u8]>::len)
}

/// Appends `section` after a blank line. A file without a final line end stays without one.
pub fn append(bytes: &[u8], section: &str) -> Vec<u8> {
    splice_all(bytes, vec![appendix(bytes, section)])
}

/// The splice that [`append`] makes.
pub fn appendix(bytes: &[u8], section: &str) -> Splice {
    let text = match body(bytes) {
        [] => format!("{section}\n"),
        [.., b'\n'] => format!("\n{section}\n"),
        _ => format!("\n\n{section}"),
    };
    (bytes.len()..bytes.len(), text.replace('\n', line_end(bytes)))
}

/// Takes out the lines in `section`, with the blank line before them unless `flush`.
/// This is the inverse of [`append`], wherever the lines are by now.
pub fn remove(bytes: &[u8], section: Range<usize>, flush: bool) -> Vec<u8> {
    let (mut before, mut after) = (&bytes[..section.start], &bytes[section.end..]);
    let eol = line_end_at(bytes, section.start).as_bytes();
    if let Some(shorter) = before.strip_suffix(eol).filter(|rest| !flush && rest.ends_with(b"\n")) {
        before = shorter;
    }
    match after.strip_prefix(b"\r\n").or_else(|| after.strip_prefix(b"\n")) {
        Some(rest) => after = rest,
        None if after.is_empty() && !flush => before = before.strip_suffix(eol).unwrap_or(before),
        None => {}
    }
    [before, after].concat()
}
