//! Running a recursive parser on a stack that its input cannot overflow.
//!
//! How deep a text nests is known only once it is parsed. But each level takes a word or a sign,
//! so their number is a bound. Only the part of a stack that is used takes memory.

use std::thread;

/// About 5 MB of ordinary code.
const MAX_TOKENS: usize = 1_000_000;
/// At least twice what the costliest form of nesting takes.
const STACK_PER_TOKEN: usize = if cfg!(debug_assertions) { 8 << 10 } else { 4 << 10 };
const MAX_DEPTH: usize = 500;
const LEAST_STACK: usize = 2 << 20;

/// `None` if the text is past the limit, or the system has no such stack to give. What `parse`
/// builds must be dropped within it, since that recurses too.
pub fn with_room_for<T: Send>(text: &str, parse: impl FnOnce() -> T + Send) -> Option<T> {
    let tokens = nesting_tokens(text);
    if tokens > MAX_TOKENS {
        return None;
    }
    let size = tokens.checked_mul(STACK_PER_TOKEN)?.checked_add(LEAST_STACK)?;
    thread::scope(|scope| {
        thread::Builder::new().stack_size(size).spawn_scoped(scope, parse).ok()?.join().ok()
    })
}

/// Strings and comments count too, since only a parser can tell where they are.
fn nesting_tokens(text: &str) -> usize {
    let (mut tokens, mut is_in_word) = (0, false);
    for c in text.chars() {
        let is_word = c.is_alphanumeric() || c == '_';
        let is_sign = !is_word && !c.is_whitespace() && !matches!(c, ')' | ']' | '}' | ',' | ';');
        tokens += usize::from(is_sign || is_word && !is_in_word);
        is_in_word = is_word;
    }
    tokens
}

/// The offset of the first bracket that is too deep. Those in strings and comments count too.
pub fn first_too_deep(text: &str) -> Option<usize> {
    let (mut brackets, mut angles) = (0usize, 0usize);
    text.bytes().position(|byte| {
        match byte {
            b'(' | b'[' | b'{' => brackets += 1,
            b')' | b']' | b'}' => brackets = brackets.saturating_sub(1),
            b'<' => angles += 1,
            b'>' => angles = angles.saturating_sub(1),
            b';' => angles = 0,
            _ => {}
        }
        brackets.max(angles) > MAX_DEPTH
    })
}
