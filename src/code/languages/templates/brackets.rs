//! Finding where a bit of code ends, without parsing it.

use std::ops::Range;

/// The position of the first `needle` from `start` on.
pub fn find(text: &str, start: usize, needle: &str) -> Option<usize> {
    Some(start + memchr::memmem::find(text.as_bytes().get(start..)?, needle.as_bytes())?)
}

/// The position after the first `needle` from `start` on, or the end of the text.
pub fn past(text: &str, start: usize, needle: &str) -> usize {
    find(text, start, needle).map_or(text.len(), |at| at + needle.len())
}

pub fn line_end(text: &str, start: usize) -> usize {
    find(text, start, "\n").unwrap_or(text.len())
}

/// The first position from `start` on whose byte is not accepted.
pub fn skip(text: &str, start: usize, accepts: impl Fn(u8) -> bool) -> usize {
    let rest = text.as_bytes().get(start..).unwrap_or_default();
    rest.iter().position(|byte| !accepts(*byte)).map_or(text.len(), |length| start + length)
}

pub fn skip_blanks(text: &str, start: usize) -> usize {
    skip(text, start, |byte| byte.is_ascii_whitespace())
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

pub fn starts(text: &str, at: usize, prefix: &str) -> bool {
    text.as_bytes().get(at..).is_some_and(|rest| rest.starts_with(prefix.as_bytes()))
}

pub fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let part = text.get(range.clone()).unwrap_or_default().trim_end();
    let end = range.start + part.len();
    end - part.trim_start().len()..end
}

/// The end of the string, comment or regular expression that starts at `at`, if one does.
/// `previous` is the last byte of code before it. It serves JavaScript and C# alike.
pub fn literal_end(text: &str, at: usize, previous: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    match bytes.get(at..)? {
        [b'\\', ..] => Some((at + 2).min(text.len())),
        [b'/', b'/', ..] => Some(line_end(text, at)),
        [b'/', b'*', ..] => Some(past(text, at + 2, "*/")),
        [b'/', next, ..] if b"(,=:[!&|?".contains(&previous) && *next != b'>' => {
            Some(quoted_end(bytes, at).unwrap_or_else(|| line_end(text, at)))
        }
        [b'"', b'"', b'"', ..] => Some(past(text, at + 3, "\"\"\"")),
        [b'@', b'"', ..] => Some(past(text, at + 2, "\"")),
        [b'"' | b'\'', ..] => quoted_end(bytes, at),
        [b'`', ..] => Some(quoted_end(bytes, at).unwrap_or(text.len())),
        _ => None,
    }
}

fn quoted_end(bytes: &[u8], open: usize) -> Option<usize> {
    let (quote, mut at) = (bytes[open], open + 1);
    let is_interpolated = quote == b'"' && bytes[..open].ends_with(b"$");
    let mut holes = 0usize;
    loop {
        match &bytes[at.min(bytes.len())..] {
            [] => return None,
            [b'\\', ..] => at += 1,
            [b'\n', ..] if quote != b'`' && !is_interpolated => return None,
            [b'\n', ..] if is_interpolated => return Some(at),
            [b'$', b'{', ..] if quote == b'`' && holes == 0 => (holes, at) = (1, at + 1),
            [b'{', b'{', ..] if is_interpolated && holes == 0 => at += 1,
            [b'{', ..] if is_interpolated || holes > 0 => holes += 1,
            [b'}', ..] => holes = holes.saturating_sub(1),
            [byte, ..] if *byte == quote && holes == 0 => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
}

/// The position of the bracket that closes the one at `open`.
pub fn closing(text: &str, open: usize) -> Option<usize> {
    let opener = *text.as_bytes().get(open)?;
    let closer = match opener {
        b'(' => b')',
        b'[' => b']',
        _ => b'}',
    };
    let mut depth = 0usize;
    let closes = |(_, byte): &(usize, u8)| {
        depth += usize::from(*byte == opener);
        depth = depth.saturating_sub(usize::from(*byte == closer));
        depth == 0
    };
    code_bytes(text, open).find(closes).map(|(at, _)| at)
}

/// The first `needle` in a range that lies in no bracket, string or comment.
pub fn find_outside(text: &str, range: Range<usize>, needle: &str) -> Option<usize> {
    let text = text.get(..range.end)?;
    let mut depth = 0usize;
    for (at, byte) in code_bytes(text, range.start) {
        match byte {
            _ if depth == 0 && starts(text, at, needle) => return Some(at),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

/// The bytes from `start` on that lie in no string or comment, with their positions.
fn code_bytes(text: &str, start: usize) -> impl Iterator<Item = (usize, u8)> {
    let (mut at, mut previous) = (start, b'(');
    std::iter::from_fn(move || {
        while let Some(end) = literal_end(text, at, previous) {
            (at, previous) = (end, b'"');
        }
        let byte = *text.as_bytes().get(at)?;
        if !byte.is_ascii_whitespace() {
            previous = byte;
        }
        at += 1;
        Some((at - 1, byte))
    })
}
