//! Python's syntax errors, by Ruff's parser.

use std::ops::Range;

use ruff_python_ast::PythonVersion;
use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_python_parser::{Mode, ParseOptions, parse_unchecked};

use super::report::SyntaxError;
use super::stack;
use crate::code::Source;
use crate::code::extract::LineIndex;

/// CPython's limit.
const MAX_OPEN_BRACKETS: usize = 200;
const TOO_DEEP: &str = "too many nested brackets";

pub fn errors(source: &Source) -> Option<Vec<SyntaxError>> {
    let errors_in = |text: &str| stack::with_room_for(source, text, || parse(text));
    // Brackets that nest too deeply show in the start of a text, and the rest would only cost memory.
    if let Some(end) = stack::first_too_deep(&source.text)
        && let Some(errors) = errors_in(&source.text[..end])
        && errors.iter().any(|error| error.text == TOO_DEEP)
    {
        return Some(errors);
    }
    errors_in(&source.text)
}

fn parse(text: &str) -> Vec<SyntaxError> {
    let newest = PythonVersion::latest_preview();
    let parsed =
        parse_unchecked(text, ParseOptions::from(Mode::Module).with_target_version(newest));
    let mut errors = Vec::new();
    for error in parsed.errors() {
        errors.push(SyntaxError::new(error.location.into(), error.error.to_string()));
    }
    for error in parsed.unsupported_syntax_errors() {
        errors.push(SyntaxError::new(error.range.into(), error.to_string()));
    }
    errors.sort_by_key(|error| error.bytes.start);
    let lines = LineIndex::of(text);
    let line = |error: &SyntaxError| lines.place(error.bytes.start).line;
    if let Some(bracket) = bracket_error(parsed.tokens(), text) {
        // What the parser says after an open bracket only follows from it, unless a string that
        // is not closed has swallowed the closer.
        let is_swallowed = errors.first().is_some_and(|first| first.text.contains("quote"));
        if !is_swallowed {
            errors.retain(|error| error.bytes.start < bracket.bytes.start);
            errors.push(bracket);
        }
    }
    errors.dedup_by_key(|error| line(error));
    errors
}

/// The bracket that is left open, or the first that is one too deep.
fn bracket_error(tokens: &Tokens, text: &str) -> Option<SyntaxError> {
    let mut open: Vec<Range<usize>> = Vec::new();
    let mut first_mismatched = None;
    for token in tokens {
        let (kind, range) = token.as_tuple();
        let opener = match kind {
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => {
                if open.len() == MAX_OPEN_BRACKETS && first_mismatched.is_none() {
                    return Some(SyntaxError::new(range.into(), TOO_DEEP));
                }
                open.push(range.into());
                continue;
            }
            TokenKind::Rpar => "(",
            TokenKind::Rsqb => "[",
            TokenKind::Rbrace => "{",
            _ => continue,
        };
        match open.pop() {
            Some(last) if text.get(last.clone()) != Some(opener) => {
                first_mismatched.get_or_insert(last);
            }
            _ => {}
        }
    }
    // With none left over, a closer is wrong or stray, and the parser has pointed at it.
    let innermost = open.pop()?;
    Some(SyntaxError::never_closed(first_mismatched.unwrap_or(innermost), text))
}
