//! Running a recursive parser on a stack that its input cannot overflow.
//!
//! How deep a text nests is known only once it is parsed. But each level takes a word or a sign,
//! so their number is a bound. Only the part of a stack that is used takes memory.

use std::thread;

use crate::code::Source;
use crate::code::extract::{memory, visit_nodes};

/// About 5 MB of ordinary code.
const MAX_TOKENS: usize = 1_000_000;
/// Each of the signs that cannot nest may still be an error or a node.
const MAX_FLAT_SIGNS: usize = 1_500_000;
/// More levels than this could fill a stack of over half a gigabyte.
const MAX_LEVELS: usize = 250_000;
/// A text with more tokens than this may take as much memory as a large tree does.
const LARGE_TOKENS: usize = 50_000;
/// At least twice what the costliest form of nesting takes.
const STACK_PER_TOKEN: usize = if cfg!(debug_assertions) { 8 << 10 } else { 4 << 10 };
const MAX_DEPTH: usize = 500;
const LEAST_STACK: usize = 2 << 20;

/// `text` is that of the source, or its start. It is `None` if that is past the limits, or the
/// system has no such stack to give. What `parse` builds must be dropped within it, since that
/// recurses too.
pub fn with_room_for<T: Send>(
    source: &Source,
    text: &str,
    parse: impl FnOnce() -> T + Send,
) -> Option<T> {
    let (tokens, flat_signs) = count_tokens(text);
    if tokens > MAX_TOKENS
        || flat_signs > MAX_FLAT_SIGNS
        || tokens > MAX_LEVELS && may_nest_deeply(source)
    {
        return None;
    }
    if tokens + flat_signs > LARGE_TOKENS {
        memory::take_turn();
    }
    let size = tokens.checked_mul(STACK_PER_TOKEN)?.checked_add(LEAST_STACK)?;
    thread::scope(|scope| {
        thread::Builder::new().stack_size(size).spawn_scoped(scope, parse).ok()?.join().ok()
    })
}

/// The tokens that may open a level, and the other signs. Strings and comments count too, since
/// only a parser can tell where they are.
fn count_tokens(text: &str) -> (usize, usize) {
    let (mut tokens, mut flat_signs, mut is_in_word) = (0, 0, false);
    for c in text.chars() {
        let is_word = c.is_alphanumeric() || c == '_';
        let is_flat = matches!(c, ')' | ']' | '}' | ',' | ';');
        let is_sign = !is_word && !c.is_whitespace() && !is_flat;
        tokens += usize::from(is_sign || is_word && !is_in_word);
        flat_signs += usize::from(is_flat);
        is_in_word = is_word;
    }
    (tokens, flat_signs)
}

/// By the grammar's tree. Each token that it could not place may be a level too.
fn may_nest_deeply(source: &Source) -> bool {
    let Ok(tree) = source.tree() else { return true };
    let (mut open_ends, mut deepest, mut unplaced) = (Vec::new(), 0, 0);
    visit_nodes(&tree, |node| {
        while open_ends.pop_if(|end| *end <= node.start_byte()).is_some() {}
        open_ends.push(node.end_byte());
        deepest = deepest.max(open_ends.len());
        unplaced += if node.is_error() { node.child_count() as usize } else { 0 };
        true
    });
    deepest + unplaced > MAX_LEVELS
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
