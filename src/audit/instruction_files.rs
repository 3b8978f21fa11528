//! The files that an agent reads at its start, reduced to the lines that instruct.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use crate::config::agents::{Agent, BLOCK_FILES};
use crate::config::folders::GITHUB_RULES;
use crate::config::shadowing;
use crate::host::lines;
use crate::reconcile::{self, Outlook};
use crate::text::distinct;

/// Shorter lines are alike by chance.
const SHORTEST_LINE: usize = 12;

const COPILOT_INSTRUCTIONS: &str = ".github/copilot-instructions.md";

pub struct InstructionFile {
    pub path: String,
    /// Its lines of substance, in a plain form.
    pub lines: BTreeSet<String>,
    /// Those of them that are outside grove's blocks.
    pub users_lines: BTreeSet<String>,
}

pub fn read_by(outlook: &Outlook<'_>, agent: &Agent) -> Vec<InstructionFile> {
    let mut names = outlook.first_files(agent);
    if agent.rule_folders.contains(&GITHUB_RULES) {
        names.push(COPILOT_INSTRUCTIONS.into());
    }
    let own = outlook.file(agent.instructions);
    match own.content {
        None => names.extend(shadowing::fallback(agent).map(Into::into)),
        Some(_) => {
            let is_pointed_to =
                |file: &&str| reconcile::points_to(own.bytes(), agent.instructions, file);
            names.extend(BLOCK_FILES.into_iter().filter(is_pointed_to).map(Into::into));
        }
    }
    let mut files = outlook.with_imports(agent, names);
    files.retain(|file| file.content.is_some());
    if agent.merges_identical_files {
        let contents = distinct(files.iter().map(|file| file.content.clone()));
        files = contents
            .iter()
            .filter_map(|content| files.iter().find(|file| file.content == *content).cloned())
            .collect();
    }
    let describe = |file: &reconcile::LocatedFile| {
        let mut users = file.bytes().to_vec();
        for block in file.blocks().values() {
            users[block.lines.clone()].fill(b'\n');
        }
        let [lines, users_lines] =
            [file.bytes(), &users].map(|bytes| telling_lines(&lines::body(bytes).to_str_lossy()));
        InstructionFile { path: file.path.clone(), lines, users_lines }
    };
    files.iter().map(|file| describe(file)).collect()
}

/// The lines that instruct, without their indentation and bullets.
pub fn telling_lines(text: &str) -> BTreeSet<String> {
    let plain = |line: &str| {
        line.trim_start_matches([' ', '\t', '-', '*', '+'])
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let is_telling = |line: &String| {
        line.len() >= SHORTEST_LINE
            && !["#", "<!--", "@", "```", "|"].iter().any(|start| line.starts_with(start))
            && !reconcile::is_only_pointers(line.as_bytes())
    };
    text.lines().map(plain).filter(is_telling).collect()
}
