//! Cutting text to the length that an answer quotes.

use std::borrow::Cow;

/// The most characters of a signature or a quoted line.
pub const MAX_EXCERPT: usize = 200;

/// The line around `byte`, trimmed. Of a long line, the part from shortly before `byte`.
pub fn line_at(text: &str, byte: u32) -> Cow<'_, str> {
    let byte = text.floor_char_boundary(byte as usize);
    let reach = &text[text.floor_char_boundary(byte.saturating_sub(MAX_EXCERPT * 3 / 4))..byte];
    let start = byte - reach.rsplit('\n').next().map_or(0, str::len);
    let rest = &text[start..text.floor_char_boundary(start + MAX_EXCERPT * 5)];
    let line = rest.lines().next().unwrap_or_default();
    excerpt(line.trim_start_matches('\u{feff}').trim())
}

/// Cuts text to [`MAX_EXCERPT`] characters, of which the last is then `…`.
pub fn excerpt(text: &str) -> Cow<'_, str> {
    if text.len() <= MAX_EXCERPT {
        return text.into();
    }
    let mut ends = text.char_indices().skip(MAX_EXCERPT - 1);
    match (ends.next(), ends.next()) {
        (Some((end, _)), Some(_)) => format!("{}…", &text[..end]).into(),
        _ => text.into(),
    }
}
