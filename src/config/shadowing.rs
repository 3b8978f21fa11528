//! Which instruction files hide others. Several agents read only the first of a list that exists.

use super::agents::{AGENTS_MD, Agent, BLOCK_FILES, CLAUDE_MD, GEMINI_MD};

/// While `file` exists, some agents do not read `hidden`.
///
/// Claude Code reads `AGENTS.md` in a project that has no `CLAUDE.md`. Creating a `CLAUDE.md` for
/// the block would take the team's instructions from it, so that file starts with a pointer.
struct Shadow {
    file: &'static str,
    hidden: &'static str,
    /// The agents for which `doctor` and `audit` take this as a fact. A new file points to the
    /// hidden one even if none is named.
    agents: &'static [&'static str],
}

const fn hides(
    file: &'static str,
    hidden: &'static str,
    agents: &'static [&'static str],
) -> Shadow {
    Shadow { file, hidden, agents }
}

/// Of several files that hide the same one from an agent, it reads the first.
const SHADOWS: &[Shadow] = &[
    hides(CLAUDE_MD, AGENTS_MD, &["claude-code"]),
    hides(AGENTS_MD, CLAUDE_MD, &["opencode", "amp"]),
    hides(AGENTS_MD, "AGENT.md", &[]),
    hides(AGENTS_MD, GEMINI_MD, &[]),
    hides(AGENTS_MD, ".junie/guidelines.md", &[]),
    hides("AGENTS.override.md", AGENTS_MD, &["codex"]),
    hides(".rules", AGENTS_MD, &["zed"]),
    hides(".cursorrules", AGENTS_MD, &["zed"]),
    hides(".windsurfrules", AGENTS_MD, &["zed"]),
    hides(".clinerules", AGENTS_MD, &["zed"]),
    hides(".github/copilot-instructions.md", AGENTS_MD, &["zed"]),
    hides("AGENT.md", AGENTS_MD, &["zed"]),
    hides(".junie/AGENTS.md", AGENTS_MD, &["junie"]),
];

fn shadows_for(agent: &Agent) -> impl Iterator<Item = &'static Shadow> {
    SHADOWS.iter().filter(|shadow| shadow.agents.contains(&agent.name))
}

/// The files that the agent reads in place of its own, from the one that it prefers.
pub fn rivals(agent: &Agent) -> impl Iterator<Item = &'static str> {
    shadows_for(agent)
        .filter(|shadow| shadow.hidden == agent.instructions)
        .map(|shadow| shadow.file)
}

/// The file that the agent reads while its own is missing.
pub fn fallback(agent: &Agent) -> Option<&'static str> {
    Some(shadows_for(agent).find(|shadow| shadow.file == agent.instructions)?.hidden)
}

/// Each file that grove may create for a block, with a file that it would hide.
pub fn hidden_by_block_files() -> impl Iterator<Item = (&'static str, &'static str)> {
    let created = SHADOWS.iter().filter(|shadow| BLOCK_FILES.contains(&shadow.file));
    created.map(|shadow| (shadow.file, shadow.hidden))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::agents;

    #[test]
    fn each_row_is_about_the_own_file_of_the_agents_that_it_names() {
        for Shadow { file, hidden, agents } in SHADOWS {
            for agent in agents::named(agents).unwrap() {
                assert!([file, hidden].contains(&&agent.instructions), "{}: {file}", agent.name);
            }
        }
    }
}
