//! Which instruction files get a block, so that each agent reads it, and reads it once.
//!
//! Every agent starts with a block in its own file. A block is then left out wherever all who would
//! read it find another. With Claude Code, Codex and a `CLAUDE.md` that says `@AGENTS.md`, the one
//! in `AGENTS.md` is left.

use std::collections::HashMap;

use crate::config::agents::{AGENTS_MD, Agent, BLOCK_FILES, CLAUDE_MD};
use crate::host::markdown::OWN_BLOCK;
use crate::reconcile::observe::Observer;
use crate::reconcile::outlook::Outlook;
use crate::reconcile::prepare;

/// An agent, by the file that would get its block and the paths of all that it reads.
struct Reader {
    home: &'static str,
    reads: Vec<String>,
}

pub struct BlockPlacer<'a> {
    outlook: &'a Outlook<'a>,
    observer: &'a Observer<'a>,
    /// Most rules are for the same agents, and so go to the same files.
    by_readers: HashMap<Vec<&'static str>, Vec<&'static str>>,
    /// Whether some block relies on the import with which grove starts a new `CLAUDE.md`.
    pub needs_import: bool,
}

impl<'a> BlockPlacer<'a> {
    pub fn new(outlook: &'a Outlook<'a>, observer: &'a Observer<'a>) -> Self {
        Self { outlook, observer, by_readers: HashMap::new(), needs_import: false }
    }

    /// The `required` file gets grove's own block whoever reads it.
    pub fn place_own(&mut self, agents: &[&Agent], required: Option<&str>) -> Vec<&'static str> {
        self.place(agents, Some(OWN_BLOCK), required)
    }

    pub fn place_rule(&mut self, agents: &[&'static Agent]) -> Vec<&'static str> {
        let names: Vec<_> = agents.iter().map(|agent| agent.name).collect();
        if let Some(files) = self.by_readers.get(&names) {
            return files.clone();
        }
        let files = self.place(agents, None, None);
        self.by_readers.insert(names, files.clone());
        files
    }

    /// Whether the instruction file of this name would be there without grove.
    pub fn is_users(&self, name: &'static str) -> bool {
        let file = self.observer.instruction_file(name);
        file.map_or(self.outlook.tree.has(name), |file| prepare::is_users(&file))
    }

    /// A file under `ignore` serves its readers only if it has the `block` of this name already.
    fn place(
        &mut self,
        agents: &[&Agent],
        block: Option<&str>,
        required: Option<&str>,
    ) -> Vec<&'static str> {
        let (outlook, observer, tree) = (self.outlook, self.observer, self.outlook.tree);
        let mut readers: Vec<_> = agents
            .iter()
            .map(|agent| Reader { home: home(outlook, agent), reads: Vec::new() })
            .collect();
        let is_required = |name: &str| required == Some(name);
        let mut blocks = BLOCK_FILES.to_vec();
        blocks
            .retain(|&name| is_required(name) || readers.iter().any(|reader| reader.home == name));
        if blocks.len() < 2 {
            return blocks;
        }

        for (reader, agent) in readers.iter_mut().zip(agents) {
            reader.reads = outlook.paths_read_by(agent);
        }
        let path_of = |name: &str| outlook.file(name).path.clone();
        let mut has_groves_import = observer.created_with_pointers(CLAUDE_MD);
        // A new CLAUDE.md starts by importing the user's AGENTS.md, which it would otherwise hide.
        if let Some(claude) = readers.iter_mut().find(|reader| reader.home == CLAUDE_MD)
            && !tree.has(CLAUDE_MD)
            && !claude.reads.contains(&path_of(AGENTS_MD))
            && self.is_users(AGENTS_MD)
        {
            claude.reads.push(path_of(AGENTS_MD));
            has_groves_import = true;
        }

        for name in blocks.clone() {
            let mut others = Vec::new();
            for other in blocks.iter().copied().filter(|other| *other != name) {
                let file = outlook.file(other);
                let is_ignored = observer.ignores(other) || observer.ignores(&file.path);
                if !is_ignored || block.is_some_and(|name| file.block(name).is_some()) {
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
        self.needs_import |= has_groves_import
            && !blocks.contains(&CLAUDE_MD)
            && readers.iter().any(|reader| reader.home == CLAUDE_MD);
        blocks
    }
}

/// The agent's own instruction file, unless its settings name another that can get a block.
/// A setting never leads grove to write to a file that is not in the agent table.
pub fn home(outlook: &Outlook<'_>, agent: &Agent) -> &'static str {
    let named = outlook.context_files(agent);
    let mut candidates = [agent.instructions].into_iter().chain(BLOCK_FILES.into_iter().rev());
    candidates.find(|file| named.iter().any(|name| name == file)).unwrap_or(agent.instructions)
}
