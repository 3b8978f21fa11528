//! Hashes of what content says, whatever a formatter has done to how it is written.

mod document;
mod hash;
mod snippet;

use bstr::ByteSlice;
use serde_json::Value;

pub use hash::{ContentHash, digest};

/// Larger texts are not parsed, and so are compared exactly.
pub const MAX_MARKDOWN_BYTES: usize = 1 << 20;

/// For a Markdown file, with any front matter. Ignores whatever a formatter may change, and keeps
/// the nesting of lists and the indentation of code.
pub fn of_markdown_file(bytes: &[u8]) -> ContentHash {
    of_parsed(bytes, |out, text| document::describe(out, text, 0))
}

/// The same for Markdown that is part of a file.
pub fn of_markdown(text: &str) -> ContentHash {
    of_parsed(text.as_bytes(), |out, text| document::describe_body(out, text, 0))
}

fn of_parsed(bytes: &[u8], describe: impl Fn(&mut String, &str)) -> ContentHash {
    match str::from_utf8(super::lines::body(bytes)) {
        Ok(text) if text.len() <= MAX_MARKDOWN_BYTES => {
            let mut described = String::with_capacity(text.len() * 2);
            describe(&mut described, &with_line_feeds(text));
            ContentHash::of(described.as_bytes())
        }
        _ => of_file(bytes),
    }
}

/// A short hash of what [`of_markdown`] allows a formatter to change and an author may mean, as in
/// `(a + b) * c` for `a + b * c`. It is empty for a text that has nothing of the kind.
pub fn spelling_of_markdown(text: &str) -> String {
    const DIGITS: usize = 16;
    if text.len() > MAX_MARKDOWN_BYTES {
        return String::new();
    }
    match document::spelling(&with_line_feeds(text)) {
        spelling if spelling.is_empty() => spelling,
        spelling => digest(spelling.as_bytes())[..DIGITS].into(),
    }
}

/// `text` with `\n` for each kind of line end.
pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Ignores only the line ends, which git may convert, and of a binary file nothing.
pub fn of_file(bytes: &[u8]) -> ContentHash {
    if bytes.contains_str("\r\n") && !bytes.contains(&0) {
        ContentHash::of(&bytes.replace("\r\n", "\n"))
    } else {
        ContentHash::of(bytes)
    }
}

/// For grove's own texts, which have no nesting and no code. Ignores the amount of whitespace,
/// line ends, bullet style and quote style.
pub fn of_text(text: &str) -> ContentHash {
    let mut plain = String::with_capacity(text.len());
    for line in text.trim_start_matches('\u{feff}').lines() {
        for (position, word) in line.split_whitespace().enumerate() {
            let word = if position == 0 && matches!(word, "*" | "+") { "-" } else { word };
            plain.extend(word.chars().map(|c| if "'‘’“”".contains(c) { '"' } else { c }));
            plain.push(' ');
        }
    }
    ContentHash::of(plain.as_bytes())
}

/// Ignores the order of keys and the spelling of numbers.
pub fn of_value(value: &Value) -> ContentHash {
    let mut value = with_plain_numbers(value.clone());
    value.sort_all_objects();
    ContentHash::of(value.to_string().as_bytes())
}

/// Spells `2.0` as `2`, as a JavaScript program does when it rewrites a file.
pub fn with_plain_numbers(value: Value) -> Value {
    const LARGEST_EXACT: f64 = (1u64 << 53) as f64;
    match value {
        Value::Array(items) => items.into_iter().map(with_plain_numbers).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(k, v)| (k, with_plain_numbers(v))).collect()
        }
        _ => match value.as_f64() {
            Some(n) if n.fract() == 0.0 && n.abs() <= LARGEST_EXACT => Value::from(n as i64),
            _ => value,
        },
    }
}
