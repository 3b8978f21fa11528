//! Hiding valid syntax that a grammar does not know.

use regex::bytes::RegexBuilder;

/// A pattern, and the byte that overwrites its first group. A space removes the group, and an
/// underscore in place of its first letter makes a plain name of a keyword.
pub type Patch = (&'static str, u8);

/// One match may hide the next from a search, so the search is repeated.
const ROUNDS: usize = 4;

/// `None` if no pattern matches. Only a file that does not parse pays for compiling them.
pub fn patched(text: &str, patches: &[Patch]) -> Option<Vec<u8>> {
    let mut bytes = text.as_bytes().to_vec();
    for (pattern, fill) in patches {
        let pattern =
            RegexBuilder::new(pattern).unicode(false).build().expect("the patterns are valid");
        for _ in 0..ROUNDS {
            let groups: Vec<_> = pattern
                .captures_iter(&bytes)
                .filter_map(|found| Some(found.get(1)?.range()))
                .collect();
            if groups.is_empty() {
                break;
            }
            for group in groups {
                bytes[group].fill(*fill);
            }
        }
    }
    if bytes == text.as_bytes() { None } else { Some(bytes) }
}
