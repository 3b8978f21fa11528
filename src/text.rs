//! Small helpers for text that is shown to people.

use std::borrow::Cow;

/// Makes text from a file safe to print: control characters, which a terminal would obey, and
/// the marks that reorder text are spelt out. Tabs and line feeds stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    Cow::Owned(safe)
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= 3)
        .map(|candidate| (strsim::damerau_levenshtein(&word, &candidate.to_lowercase()), candidate))
        .filter(|(distance, candidate)| *distance <= (candidate.len() / 3).clamp(1, 3))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Whether a reader cannot see `c`, which comes after `previous`, though a model does. The joiners
/// and selectors that emoji and many scripts need are no such thing after a character of theirs.
fn is_invisible(previous: char, c: char) -> bool {
    match c {
        '\t' | '\n' | '\r' => false,
        '\u{200c}' | '\u{200d}' => {
            previous.is_ascii() || matches!(previous, '\u{200b}'..='\u{200f}')
        }
        '\u{fe0e}' | '\u{fe0f}' => {
            previous.is_ascii_alphabetic() || matches!(previous, ' ' | '\u{fe00}'..='\u{fe0f}')
        }
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' => {
            true
        }
        '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' => true,
        '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => true,
        '\u{ffa0}' | '\u{e0000}'..='\u{e0fff}' => true,
        _ => c.is_control(),
    }
}

/// The characters of `text` that a reader cannot see, each with its offset.
pub fn invisible(text: &str) -> impl Iterator<Item = (usize, char)> {
    let pairs = std::iter::once(' ').chain(text.chars()).zip(text.char_indices());
    pairs.filter(|&(previous, (_, c))| is_invisible(previous, c)).map(|(_, found)| found)
}

/// `text` with each invisible character spelt out, as in `\u{200b}`.
pub fn revealed(text: &str) -> String {
    let (mut shown, mut done) = (String::with_capacity(text.len()), 0);
    for (at, c) in invisible(text) {
        shown.push_str(&text[done..at]);
        shown.extend(c.escape_unicode());
        done = at + c.len_utf8();
    }
    shown + &text[done..]
}

/// Each item once, in the order of their first appearance. It is meant for short lists.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// The first few `items` joined by commas, and how many more there are.
pub fn some_of(items: &[impl AsRef<str>], most: usize) -> String {
    let shown: Vec<_> = items.iter().take(most).map(AsRef::as_ref).collect();
    match items.len().saturating_sub(most) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A name from a file must not pass for a line of the output.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

/// Rows in aligned columns. Cells may be coloured.
pub fn table<Row: AsRef<[Cell]>, Cell: AsRef<str>>(rows: &[Row]) -> String {
    let mut widths: Vec<usize> = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.as_ref().len()), 0);
        for (width, cell) in widths.iter_mut().zip(row.as_ref()) {
            *width = console::measure_text_width(cell.as_ref()).max(*width);
        }
    }
    let mut out = String::new();
    for row in rows {
        let cells = row.as_ref().iter().zip(&widths).map(|(cell, &width)| {
            console::pad_str(cell.as_ref(), width, console::Alignment::Left, None)
        });
        out += cells.collect::<Vec<_>>().join("  ").trim_end();
        out.push('\n');
    }
    out
}
