//! The text that grove writes. It holds no path, time or language list, so it is the same everywhere,
//! and no table or emphasis, which formatters would rewrite.

use std::sync::LazyLock;

use crate::config::Mode;
use crate::host::meaning::{self, ContentHash};

/// Raise this with any change to a template or a server entry. An older grove then leaves the
/// new content alone, so that teammates' versions do not undo each other.
pub const REVISION: u32 = 5;

pub const SKILL: &str = include_str!("templates/SKILL.md");
const MCP: &str = include_str!("templates/block-mcp.md");
const BOTH: &str =
    concat!(include_str!("templates/block-mcp.md"), "\n", include_str!("templates/block-both.md"));

pub fn block(mode: Mode) -> Option<&'static str> {
    match mode {
        Mode::Mcp => Some(MCP),
        Mode::Skill => Some(include_str!("templates/block-skill.md")),
        Mode::Both => Some(BOTH),
        Mode::McpLlm => Some(include_str!("templates/block-mcp-llm.md")),
        Mode::Team | Mode::Grammars => None,
    }
}

/// In a block that goes with a server, the tools' names are in backticks, and nothing else is.
pub fn tools_named_by_block(mode: Mode) -> impl Iterator<Item = &'static str> {
    block(mode).unwrap_or_default().split('`').skip(1).step_by(2)
}

/// Whether some mode writes a block or skill with this hash.
pub fn is_known(hash: &ContentHash) -> bool {
    static HASHES: LazyLock<Vec<ContentHash>> = LazyLock::new(|| {
        Mode::all().filter_map(block).chain([SKILL]).map(meaning::of_text).collect()
    });
    HASHES.contains(hash)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::markdown;

    #[test]
    fn blocks_are_small_enough_to_read_on_every_prompt() {
        for text in Mode::all().filter_map(block) {
            assert!(
                markdown::marked(markdown::OWN_BLOCK, text).replace('\n', "\r\n").len() < 1200,
                "{text}"
            );
        }
    }

    #[test]
    fn a_changed_template_has_a_new_revision() {
        let all: String = Mode::all().filter_map(block).chain([SKILL]).collect();
        assert_eq!((REVISION, &meaning::of_text(&all)[..12]), (5, "639d1eeea3c3"));
    }
}
