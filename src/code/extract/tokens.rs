//! The nodes of a file as hashes, without what a formatter or a comment would change.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::nodes::{At, text_of};
use crate::code::Span;

/// Formatters add and remove these. Where one of them matters, the nodes around it differ too.
const LOOSE_SIGNS: [&str; 7] = [",", ";", "(", ")", "\"", "'", "\\"];
const LOOSE_NODES: [&str; 5] =
    ["parenthesized_expression", "formal_parameters", "line_continuation", "block", "statements"];
const MAX_COUNTED_BLOCKS: usize = 64;

pub struct Token {
    pub span: Span,
    pub hash: u64,
}

impl Token {
    /// Each character but the blanks, for a file that has no one tree of known nodes.
    pub fn in_text(text: &str) -> Vec<Self> {
        let token = |(start, sign): (usize, &str)| Self {
            span: (start..start + sign.len()).into(),
            hash: xxh3_64(sign.as_bytes()),
        };
        text.match_indices(|sign: char| !sign.is_whitespace()).map(token).collect()
    }

    /// `is_entered` tells whether the node's children get tokens of their own.
    pub(super) fn of(at: At, is_entered: bool) -> Option<Self> {
        let (kind, text) = (at.node.kind(), text_of(at.node, at.text));
        let parent = at.ancestors.last()?;
        // In C# `async` says how the body works, and callers see nothing of it.
        let is_async_modifier = text == "async" && [kind, parent.kind()].contains(&"modifier");
        if kind.contains("comment")
            || is_async_modifier
            || LOOSE_NODES.contains(&kind)
            || text.trim().is_empty() && !kind.contains("string")
        {
            return None;
        }
        let is_literal =
            ["content", "fragment", "heredoc", "char"].iter().any(|part| kind.contains(part));
        let mut hash = match at.node.child_count() {
            _ if is_literal => xxh3_64(text.replace('\r', "").as_bytes()),
            0 if LOOSE_SIGNS.contains(&text) => return None,
            // A list starts with its first item, and would pass for a part of that.
            1.. if is_entered && (kind.ends_with("_list") || kind.contains("body")) => return None,
            1.. if is_entered => xxh3_64(kind.as_bytes()),
            _ => text
                .replace('\'', "\"")
                .split_ascii_whitespace()
                .fold(0, |hash, word| xxh3_64_with_seed(word.as_bytes(), hash)),
        };
        // In Python only its depth tells whether a last statement is in a block or after it.
        if parent.kind() == "block" {
            let blocks = at
                .ancestors
                .iter()
                .rev()
                .take(MAX_COUNTED_BLOCKS)
                .filter(|outer| outer.kind() == "block");
            hash = hash.wrapping_add(blocks.count() as u64);
        }
        // A comment takes in the CR of its line end, and a definition's span does not.
        let start = at.node.start_byte();
        Some(Self { span: (start..start + text.trim_end().len()).into(), hash })
    }
}
