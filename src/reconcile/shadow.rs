//! Creating a file can hide another: several agents read only the first of a list that exists.

use bstr::ByteSlice;

use super::locate;
use crate::config::agents::{AGENTS_MD, CLAUDE_MD, GEMINI_MD, GITHUB_MCP_JSON, MCP_JSON};
use crate::host::json::Dialect;
use crate::host::{Syntax, lines, markdown, meaning};
use crate::project::Tree;

/// A new instruction file, and the files that some agent stops reading once it exists.
const HIDDEN: [(&str, &[&str]); 2] = [
    (CLAUDE_MD, &[AGENTS_MD]),
    (AGENTS_MD, &[CLAUDE_MD, "AGENT.md", GEMINI_MD, ".junie/guidelines.md"]),
];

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
    let hidden = HIDDEN.iter().filter(move |(new, _)| *new == path).flat_map(|(_, hidden)| *hidden);
    hidden.filter(move |file| is_users(file)).map(move |&file| (file, pointer(path, file)))
}

pub fn is_only_pointers(bytes: &[u8]) -> bool {
    let all = HIDDEN.iter().flat_map(|(new, hidden)| hidden.iter().map(|file| pointer(new, file)));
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
    let file = tree.read(&tree.resolve(GITHUB_MCP_JSON).ok()?).ok()??;
    let whole = Syntax::Json(Dialect::CommentsAndTrailingCommas).get(&file, &[]).ok()??.value;
    let servers = whole.get("mcpServers").unwrap_or(&whole).as_object()?;
    servers
        .values()
        .any(|entry| entry.as_object().is_some_and(|fields| !fields.is_empty()))
        .then_some(GITHUB_MCP_JSON)
}
