//! What can be read off the text around a name. It works in every language, and also in macros
//! and broken code, where there is no tree to ask.

use heck::ToSnakeCase;

/// How far a bracket is followed to its partner.
const MAX_REACH: usize = 4096;
const MAX_SEGMENTS: usize = 12;

/// Words that are followed by a bracket without being called.
const KEYWORDS: &str = "if else elif for foreach while switch match catch return sizeof typeof \
    defined do in and or not await yield function fn func def void int char long short unsigned \
    asm volatile __attribute__ __typeof__ __asm__ __volatile__ _Generic pub let mut impl dyn as \
    Fn FnMut FnOnce __declspec";

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

pub fn leading_word(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_word_char).len()]
}

pub fn trailing_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_word_char).len()..]
}

/// Whether a name has several words or a mark, so that it is unlikely to stand anywhere by chance.
pub fn is_distinctive(name: &str) -> bool {
    let inner = name.trim_matches('_');
    let has_hump =
        inner.chars().zip(inner.chars().skip(1)).any(|(a, b)| a.is_lowercase() && b.is_uppercase());
    has_hump || inner.contains('_') || inner.ends_with(['!', '?'])
}

/// Whether `user`, `old_user` or `page` seems to hold a `User` or a `StatusPage`.
pub fn is_named_after(variable: &str, class: &str) -> bool {
    let [variable, class] = [variable, class].map(|name| format!("_{}", name.to_snake_case()));
    variable.len() > 1 && (variable.ends_with(&class) || class.ends_with(&variable))
}

/// The text that ends with the receiver, if the name at `byte` follows one of the `accessors`.
fn before_accessor<'a>(text: &'a str, byte: usize, accessors: &[&str]) -> Option<&'a str> {
    let before = text.get(..byte)?;
    let rest = accessors.iter().find_map(|accessor| before.strip_suffix(accessor))?;
    // `..` is a range, a spread or a concatenation.
    if rest.ends_with('.') {
        return None;
    }
    // A chain may continue on a new line, but `return .none` has no receiver.
    let trimmed = rest.trim_end();
    let rest = if rest[trimmed.len()..].contains('\n') { trimmed } else { rest };
    Some(rest.trim_end_matches(['?', '!', '&']))
}

pub fn follows_accessor(text: &str, byte: usize, accessors: &[&str]) -> bool {
    before_accessor(text, byte, accessors).is_some()
}

/// One of the names before a dot.
pub struct Qualifier<'a> {
    /// It is empty for an expression that has none.
    pub name: &'a str,
    pub is_called: bool,
    /// It is followed by `::`.
    pub is_scope: bool,
}

/// All that qualifies the name at `byte`, outermost first: `a` and `b` for `a.b(1).name`.
pub fn qualifiers<'a>(text: &'a str, mut byte: usize, accessors: &[&str]) -> Vec<Qualifier<'a>> {
    let mut found = Vec::new();
    while let Some(before) = before_accessor(text, byte, accessors) {
        let callee = before_brackets(before, b'(', b')');
        let named = before_brackets(callee, b'<', b'>').trim_end_matches("::");
        // What an operator such as `?` gives is not what stands before it.
        let is_plain = found.len() < MAX_SEGMENTS && !text[before.len()..].starts_with(['?', '!']);
        let name = if is_plain { trailing_word(named) } else { "" };
        found.push(Qualifier {
            name,
            is_called: callee.len() < before.len(),
            is_scope: text[..byte].ends_with("::"),
        });
        if name.is_empty() {
            break;
        }
        byte = named.len() - name.len();
    }
    found.reverse();
    found
}

/// `text` without the bracketed group that it ends in.
pub fn before_brackets(text: &str, open: u8, close: u8) -> &str {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate().rev().take(MAX_REACH) {
        depth += i32::from(byte == close) - i32::from(byte == open);
        if depth <= 0 {
            return if byte == open && depth == 0 { &text[..at] } else { text };
        }
    }
    text
}

/// The length of the bracketed arguments that C-like text starts with, or 0.
pub fn arguments_length(text: &str) -> usize {
    if !text.trim_start_matches(' ').starts_with('(') {
        return 0;
    }
    let mut depth = 0;
    let close = tokens(&text[..text.floor_char_boundary(MAX_REACH)]).find(|(_, token)| {
        depth += i32::from(*token == "(") - i32::from(*token == ")");
        depth == 0
    });
    close.map_or(0, |(close, _)| close + 1)
}

/// Whether the word at `start..end` is followed by arguments, and not being defined.
pub fn is_call_shaped(text: &str, start: usize, end: usize) -> bool {
    let (Some(before), Some(word), Some(after)) =
        (text.get(..start), text.get(start..end), text.get(end..))
    else {
        return false;
    };
    let has_arguments = match after.as_bytes() {
        [b'(', ..] | [b'!', b'(' | b'[' | b'{', ..] | [b'!', b' ', b'{', ..] => true,
        [b':', b':', b'<', rest @ ..] => {
            let mut depth = 1;
            let close = rest.iter().take(MAX_REACH).position(|byte| {
                depth += i32::from(*byte == b'<') - i32::from(*byte == b'>');
                depth == 0
            });
            close.is_some_and(|close| rest.get(close + 1) == Some(&b'('))
        }
        _ => false,
    };
    let is_defined = || {
        let keyword = trailing_word(before.trim_end_matches(' '));
        matches!(keyword, "fn" | "def" | "func" | "fun" | "function" | "struct" | "class")
    };
    has_arguments && !is_defined() && !KEYWORDS.split(' ').any(|keyword| keyword == word)
}

/// The words, strings, comments and signs of C-like text, each with its offset.
pub fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let length = match rest.as_bytes() {
            [] => return None,
            [b'/', b'*', ..] => rest[2..].find("*/").map(|end| end + 4),
            [b'/', b'/', ..] => rest.find('\n'),
            [quote @ (b'"' | b'\''), tail @ ..] => {
                let mut is_escaped = false;
                let end = tail.iter().position(|byte| {
                    let is_end = !is_escaped && (byte == quote || *byte == b'\n');
                    is_escaped = (!is_escaped && *byte == b'\\') || (is_escaped && *byte == b'\r');
                    is_end
                });
                end.map(|end| end + 1 + usize::from(tail[end] == *quote))
            }
            // A quote in a number separates its digits.
            bytes @ [b'0'..=b'9', ..] => {
                bytes.iter().position(|byte| !is_word(byte) && *byte != b'\'')
            }
            bytes @ [first, ..] if is_word(first) => bytes.iter().position(|byte| !is_word(byte)),
            _ => Some(1),
        };
        let offset = text.len() - rest.len();
        let token;
        (token, rest) = rest.split_at(length.unwrap_or(rest.len()));
        Some((offset, token))
    })
}
