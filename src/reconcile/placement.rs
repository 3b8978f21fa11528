//! Which instruction files get the block, so that each agent reads it, and reads it once.
//!
//! Every agent starts with a block in its own file. A block is then left out wherever all who would
//! read it find another. With Claude Code, Codex and a `CLAUDE.md` that says `@AGENTS.md`, the one
//! in `AGENTS.md` is left.

use super::manifest::{Declaration, Placement};
use super::observe::Observer;
use super::outlook::{self, Outlook};
use super::{prepare, templates};
use crate::config::Mode;
use crate::config::agents::{AGENTS_MD, Agent, BLOCK_FILES, CLAUDE_MD};
use crate::project::Tree;

/// An agent, by the file that would get its block and the paths of all that it reads.
struct Reader {
    home: &'static str,
    reads: Vec<String>,
}

pub fn place(tree: &Tree, observer: &Observer<'_>, declaration: &Declaration) -> Placement {
    let Declaration { mode, agents, .. } = declaration;
    if templates::block(*mode).is_none() {
        return Placement::default();
    }
    let outlook = Outlook::new(tree, &[]);
    let mut readers: Vec<_> = agents
        .iter()
        .map(|agent| Reader { home: home(&outlook, agent), reads: Vec::new() })
        .collect();
    let is_required = |name: &str| *mode == Mode::McpLlm && name == AGENTS_MD;
    let mut blocks = BLOCK_FILES.to_vec();
    blocks.retain(|&name| is_required(name) || readers.iter().any(|reader| reader.home == name));
    if blocks.len() < 2 {
        return Placement { blocks, needs_import: false };
    }

    for (reader, agent) in readers.iter_mut().zip(agents) {
        let files = outlook.with_imports(agent, outlook.first_files(agent));
        reader.reads = files.iter().map(|file| file.path.clone()).collect();
    }
    let path_of = |name: &str| outlook.file(name).path.clone();
    let mut has_groves_import = observer.created_with_pointers(CLAUDE_MD);
    // A new CLAUDE.md starts by importing the user's AGENTS.md, which it would otherwise hide.
    if let Some(claude) = readers.iter_mut().find(|reader| reader.home == CLAUDE_MD)
        && !tree.has(CLAUDE_MD)
        && !claude.reads.contains(&path_of(AGENTS_MD))
        && observer
            .instruction_file(AGENTS_MD)
            .map_or(tree.has(AGENTS_MD), |file| prepare::is_users(&file))
    {
        claude.reads.push(path_of(AGENTS_MD));
        has_groves_import = true;
    }

    for name in blocks.clone() {
        let mut others = Vec::new();
        for other in blocks.iter().copied().filter(|other| *other != name) {
            let file = outlook.file(other);
            let is_ignored = observer.ignores(other) || observer.ignores(&file.path);
            if !is_ignored || outlook::block_in(&file).is_some() {
                others.push(file.path.clone());
            }
        }
        let path = path_of(name);
        let needs_it = |reader: &Reader| {
            (reader.home == name || reader.reads.contains(&path))
                && !others.iter().any(|other| reader.reads.contains(other))
        };
        if !is_required(name) && !readers.iter().any(needs_it) {
            blocks.retain(|other| *other != name);
        }
    }
    let needs_import = has_groves_import
        && !blocks.contains(&CLAUDE_MD)
        && readers.iter().any(|reader| reader.home == CLAUDE_MD);
    Placement { blocks, needs_import }
}

/// The agent's own instruction file, unless its settings name another that can get a block.
/// A setting never leads grove to write to a file that is not in the agent table.
pub fn home(outlook: &Outlook<'_>, agent: &Agent) -> &'static str {
    let named = outlook.context_files(agent);
    let mut candidates = [agent.instructions].into_iter().chain(BLOCK_FILES.into_iter().rev());
    candidates.find(|file| named.iter().any(|name| name == file)).unwrap_or(agent.instructions)
}
