//! Keeping a file that grove creates from hiding one of the user's. `config::shadowing` has the table.

use bstr::ByteSlice;
use serde_json::Value;

use super::locate;
use crate::config::agents::{CLAUDE_MD, GITHUB_MCP_JSON, MCP_JSON};
use crate::config::shadowing;
use crate::host::{Syntax, lines, markdown, meaning};
use crate::project::Tree;

/// The line in a new file that leads the agent on to the hidden one. Only Claude Code has imports.
pub fn pointer(new: &str, hidden: &str) -> String {
    match new {
        CLAUDE_MD => format!("@{hidden}"),
        _ => format!("Read `{hidden}` too: it has this project's own instructions."),
    }
}

/// Whether the file `new`, with these bytes, leads its agent on to `hidden`.
pub fn points_to(bytes: &[u8], new: &str, hidden: &str) -> bool {
    if new != CLAUDE_MD {
        return bytes.contains_str(pointer(new, hidden));
    }
    markdown::imports(bytes).iter().any(|to| locate::beside(new, to).as_deref() == Some(hidden))
}

/// The user's files that a file at `path` hides, each with the line that points to it.
pub fn hidden_by(
    path: &str,
    is_users: impl Fn(&str) -> bool,
) -> impl Iterator<Item = (&'static str, String)> {
    shadowing::hidden_by_block_files()
        .filter(move |(new, hidden)| *new == path && is_users(hidden))
        .map(|(new, hidden)| (hidden, pointer(new, hidden)))
}

pub fn is_only_pointers(bytes: &[u8]) -> bool {
    let all = shadowing::hidden_by_block_files().map(|(new, hidden)| pointer(new, hidden));
    let known: Vec<_> = all.map(|line| meaning::of_text(&line)).collect();
    let text = lines::body(bytes).to_str_lossy().replace("\r\n", "\n");
    let mut paragraphs = text.split("\n\n").filter(|paragraph| !paragraph.trim().is_empty());
    paragraphs.all(|paragraph| known.contains(&meaning::of_text(paragraph)))
}

/// Whether all of the text is in grove's own words. Anyone might write an import.
pub fn is_only_worded_pointers(bytes: &[u8]) -> bool {
    !bytes.contains(&b'@') && is_only_pointers(bytes)
}

/// The file whose servers a new file at `path` would hide.
pub fn hidden_servers(tree: &Tree, path: &str) -> Option<&'static str> {
    if path != MCP_JSON {
        return None;
    }
    let file = tree.read_through_links(GITHUB_MCP_JSON).ok()??;
    let whole = Syntax::LENIENT_JSON.get(&file, &[]).ok()??.value;
    let servers = whole.get("mcpServers").unwrap_or(&whole).as_object()?;
    let is_server = |entry: &Value| entry.as_object().is_some_and(|fields| !fields.is_empty());
    if servers.values().any(is_server) { Some(GITHUB_MCP_JSON) } else { None }
}
