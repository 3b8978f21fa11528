//! From a file's bytes to its text.

use encoding_rs::{Encoding, UTF_8};

/// As in git, only the start tells a binary file: a NUL further on is likelier to be in a string.
pub const BINARY_SNIFF_BYTES: usize = 8000;

pub fn starts_as_binary(bytes: &[u8]) -> bool {
    memchr::memchr(0, &bytes[..bytes.len().min(BINARY_SNIFF_BYTES)]).is_some()
}

/// Without a byte order mark it is UTF-8, and each byte that does not fit that is Latin-1.
pub fn decode(bytes: Vec<u8>) -> String {
    if let Some((encoding, _)) = Encoding::for_bom(&bytes)
        && encoding != UTF_8
    {
        return encoding.decode_without_bom_handling(&bytes).0.into_owned();
    }
    // The standard library's check is ten times slower on text that is not ASCII.
    if simdutf8::basic::from_utf8(&bytes).is_ok() {
        // SAFETY: The bytes have just been checked.
        return unsafe { String::from_utf8_unchecked(bytes) };
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text
}

/// Where most lines end in a lone CR, as on the classic Mac, each becomes a line feed.
pub fn with_line_feeds(text: String) -> String {
    let bytes = text.as_bytes();
    let lone_returns =
        || memchr::memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n'));
    let lone = lone_returns().count();
    if lone == 0 || lone < memchr::memchr_iter(b'\n', bytes).count() {
        return text;
    }
    let mut mended = text.clone();
    for at in lone_returns() {
        mended.replace_range(at..=at, "\n");
    }
    mended
}
