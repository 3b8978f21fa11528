//! The Jinja in a dbt project's SQL: its macros, its calls, and the models that `ref` names.

use std::ops::Range;

use super::tokens::{is_word_char, word_length};
use crate::code::Kind;
use crate::code::languages::scanned::{Scanned, ScannedDefinition, ScannedWord};

/// The tags that define a name, up to their `end…` tag.
const DEFINING_TAGS: [&str; 4] = ["macro", "materialization", "snapshot", "test"];
const KEYWORDS: [&str; 8] = ["and", "elif", "else", "if", "in", "is", "not", "or"];

/// Gives the text with each tag blanked out, and a `?` for each value that is filled in.
pub fn take_out(text: &str, scanned: &mut Scanned) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut open: Option<ScannedDefinition> = None;
    while let Some(tag) = next_tag(text, plain.len()) {
        plain += &text[plain.len()..tag.start];
        let sign = text.as_bytes()[tag.start + 1];
        plain.push(if sign == b'{' { '?' } else { ' ' });
        plain.extend(
            text[tag.start + 1..tag.end].bytes().map(|b| if b == b'\n' { '\n' } else { ' ' }),
        );
        if sign == b'#' {
            scanned.comments.push(tag);
            continue;
        }
        let first = scanned.words.len();
        add_words(&text[..tag.end], tag.start, scanned);
        let (b'%', [keyword, rest @ ..]) = (sign, &scanned.words[first..]) else { continue };
        let keyword = &text[keyword.name.clone()];
        if DEFINING_TAGS.contains(&keyword)
            && let Some(word) = rest.first()
        {
            let defined = ScannedDefinition::new(word.name.clone(), Kind::Function, tag.clone());
            let unended = open.replace(ScannedDefinition { header_end: tag.end, ..defined });
            scanned.definitions.extend(unended);
        } else if keyword.strip_prefix("end").is_some_and(|tag| DEFINING_TAGS.contains(&tag))
            && let Some(mut ended) = open.take()
        {
            ended.whole.end = tag.end;
            scanned.definitions.push(ended);
        }
    }
    scanned.definitions.extend(open);
    plain += &text[plain.len()..];
    plain
}

/// A tag that is never closed is taken for SQL, with all that follows it.
fn next_tag(text: &str, from: usize) -> Option<Range<usize>> {
    let (start, closer) = text[from..].match_indices('{').find_map(|(at, _)| {
        let closer = match text.as_bytes()[from + at + 1..] {
            // PostgreSQL writes an array of arrays as `'{{1, 2}}'`.
            [b'{', next, ..] if !next.is_ascii_digit() && next != b'"' => "}}",
            [b'%', ..] => "%}",
            [b'#', ..] => "#}",
            _ => return None,
        };
        Some((from + at, closer))
    })?;
    let inner = &text[start + 2..];
    let length = if closer == "#}" { inner.find(closer)? } else { code_length(inner, closer)? };
    Some(start..start + length + 4)
}

/// A string or a dictionary in a tag may hold what looks like the tag's closer.
fn code_length(code: &str, closer: &str) -> Option<usize> {
    let (mut quote, mut braces) = (None, 0);
    let mut bytes = code.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match (quote, byte) {
            (Some(_), b'\\') => _ = bytes.next(),
            (Some(open), _) if open == byte => quote = None,
            (Some(_), _) => {}
            _ if braces <= 0 && code.as_bytes()[at..].starts_with(closer.as_bytes()) => {
                return Some(at);
            }
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'{') => braces += 1,
            (None, b'}') => braces -= 1,
            _ => {}
        }
    }
    None
}

/// The words from `at` to the end of `text`, which is that of a tag.
fn add_words(text: &str, mut at: usize, scanned: &mut Scanned) {
    while let Some(first) = text[at..].chars().next() {
        let (before, rest) = (&text[..at], &text[at..]);
        if is_word_char(first) {
            let (word, after) = rest.split_at(word_length(rest));
            let is_call = after.trim_start().starts_with('(') && !KEYWORDS.contains(&word);
            let is_qualified = before.ends_with('.');
            scanned.words.push(ScannedWord { name: at..at + word.len(), is_call, is_qualified });
            at += word.len();
        } else if matches!(first, '\'' | '"')
            && let Some(length) = rest[1..].find(first)
        {
            let name = at + 1..at + 1 + length;
            let callee = before.trim_end().strip_suffix('(').unwrap_or_default().trim_end();
            let is_model =
                callee.strip_suffix("ref").is_some_and(|head| !head.ends_with(is_word_char));
            if is_model && length > 0 {
                // A model is a file, so nothing in sight defines the name.
                scanned.words.push(ScannedWord { name, is_call: true, is_qualified: true });
            } else {
                scanned.strings.push(name);
            }
            at += length + 2;
        } else {
            at += first.len_utf8();
        }
    }
}
