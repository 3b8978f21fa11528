//! What the searches of parsed and of other files share.

use rustc_hash::FxHashSet;

use crate::code::resolve::Targets;
use crate::code::snapshot::Snapshot;

/// How much is looked for. Each extent costs more than those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Extent {
    /// The calls in parsed files, without their lines.
    Calls,
    /// Every other use of the name in their code too, unresolved.
    Mentions,
    /// The calls in all files, and a count of every other occurrence.
    Account,
    /// Every occurrence, with its role.
    All,
}

/// One question's search.
pub(super) struct Search<'s, 't> {
    pub snapshot: &'s Snapshot<'s>,
    pub targets: &'t Targets<'t>,
    pub extent: Extent,
    /// No file is parsed again to tell what a word means, and no prose is read.
    pub is_quick: bool,
}

/// Where a name stands as a whole word, as `git grep -w` sees words.
pub fn occurrences<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = usize> + 't {
    let is_word =
        |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    let (bytes, finder) = (text.as_bytes(), memchr::memmem::Finder::new(name));
    let next_from = move |start: usize| Some(start + finder.find(bytes.get(start..)?)?);
    let first = next_from(0);
    std::iter::successors(first, move |last| next_from(last + 1)).filter(move |start| {
        !is_word(bytes[..*start].last()) && !is_word(bytes.get(start + name.len()))
    })
}

pub(super) type Names = FxHashSet<String>;
