//! What the user asks of a project, once flags and prompts are resolved.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::report::LeftOut;
use crate::config::agents::{self, AGENTS, Agent};
use crate::config::servers::DeclaredServer;
use crate::config::{Mode, Name};
use crate::error::Error;
use crate::project::RelPath;
use crate::team::ResourceId;
use crate::team::module::Fetched;

/// What one command asks of a project. The default asks that it match its own config.
///
/// `grove apply --as skill --force` sets `mode` and `force`, and leaves the agents as they are declared.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// Without one, the declared mode.
    pub mode: Option<Mode>,
    /// Without any, the declared agents.
    pub agents: Option<AgentChoice>,
    /// Whether a project that declares nothing gets the default mode, or is an error.
    pub may_start: bool,
    pub destroy: bool,
    /// Resolve every conflict in grove's favour, after a backup.
    pub force: bool,
    /// Files to add to `ignore`.
    pub keep: Vec<String>,
    /// The digest of a plan that the user has seen. Any other plan is refused.
    pub seen: Option<String>,
    pub additions: Additions,
    pub modules: BTreeMap<Name, ModuleEdit>,
}

/// What `grove module` asks for one module.
#[derive(Debug, Clone)]
pub enum ModuleEdit {
    /// Add it, or move it to this version.
    Take(Fetched),
    Remove,
}

/// What `import` adds to the declaration.
#[derive(Debug, Clone, Default)]
pub struct Additions {
    pub servers: BTreeMap<Name, DeclaredServer>,
    pub rules: Vec<RelPath>,
    pub skills: Vec<RelPath>,
    /// The resources whose copies are replaced where they differ.
    pub replaces: Vec<ResourceId>,
    pub left_out: Vec<LeftOut>,
}

impl Additions {
    pub fn is_empty(&self) -> bool {
        self.servers.is_empty() && self.rules.is_empty() && self.skills.is_empty()
    }
}

#[derive(Debug, Clone)]
pub enum AgentChoice {
    /// Claude Code, and each agent whose own config the project has.
    Auto,
    These(Vec<&'static Agent>),
    /// The agents that the project would have anyway, changed as in `+gemini,-zed`.
    Changed {
        added: Vec<&'static Agent>,
        dropped: Vec<&'static Agent>,
    },
}

impl FromStr for AgentChoice {
    type Err = Error;

    fn from_str(list: &str) -> Result<Self, Error> {
        let names: Vec<_> = list.split([',', ' ']).filter(|name| !name.is_empty()).collect();
        match names[..] {
            [] => Err(Error::new("no agent is named").hint("`grove agents` lists them")),
            [word] if word.eq_ignore_ascii_case("auto") => Ok(Self::Auto),
            [word] if word.eq_ignore_ascii_case("all") => Ok(Self::These(AGENTS.iter().collect())),
            _ if names.iter().any(|name| name.starts_with(['+', '-'])) => Self::changed(&names),
            _ => agents::named(&names).map(Self::These),
        }
    }
}

impl AgentChoice {
    fn changed(words: &[&str]) -> Result<Self, Error> {
        let (mut added, mut dropped) = (Vec::new(), Vec::new());
        for word in words {
            match word.split_at_checked(1) {
                Some(("+", name)) if !name.is_empty() => added.push(name),
                Some(("-", name)) if !name.is_empty() => dropped.push(name),
                _ => {
                    let error = Error::new(format!("`{word}` neither adds nor drops an agent"));
                    return Err(error.hint("give every name a sign, as in +gemini,-zed, or none"));
                }
            }
        }
        let (added, dropped) = (agents::named(&added)?, agents::named(&dropped)?);
        if let Some(both) = added.iter().find(|agent| dropped.contains(agent)) {
            let error = Error::new(format!("`{}` is both added and dropped", both.name));
            return Err(error.hint("name it once"));
        }
        Ok(Self::Changed { added, dropped })
    }
}
