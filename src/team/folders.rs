//! Where the agents' folders of rules and skills are in one project, once links are followed.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::rule;
use crate::config::agents::{AGENTS, Agent};
use crate::config::folders::RuleFolder;
use crate::config::{self, Name};
use crate::error::{Error, Result};
use crate::project::{RelPath, Tree};
use crate::text::distinct;

/// Each is looked up when it is first asked for.
pub struct AgentFolders<'a> {
    tree: &'a Tree,
    resolved: OnceCell<BTreeMap<&'static str, Result<RelPath>>>,
}

/// Every agent's folders of rules, once each.
pub fn rule_folders() -> Vec<&'static RuleFolder> {
    distinct(AGENTS.iter().flat_map(|agent| agent.rule_folders))
}

/// Every agent's folders of skills, once each, from the one that most agents read.
pub fn skill_folders() -> Vec<&'static str> {
    let all = AGENTS.iter().flat_map(|agent| agent.skill_folders).copied();
    distinct([config::folders::SHARED_SKILLS].into_iter().chain(all))
}

impl<'a> AgentFolders<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, resolved: OnceCell::new() }
    }

    /// Where the folder that agents know as `name` is, or will be.
    pub fn path_of(&self, name: &str) -> Result<&RelPath> {
        match self.all().get(name) {
            Some(resolved) => resolved.as_ref().map_err(Error::clone),
            None => Err(Error::new(format!("{name} is no agent's folder"))),
        }
    }

    /// The same, if grove may write and delete copies there. A link that came with a clone could
    /// lead to `src`, where a forged record would pass source files off as a skill.
    pub fn for_copies(&self, name: &str) -> Result<&RelPath> {
        let path = self.path_of(name)?;
        let has_same_role = name.rsplit('/').next() == Some(path.file_name());
        if has_same_role && path.below(config::FOLDER).is_none() {
            return Ok(path);
        }
        let error =
            Error::new(format!("{name}: this link leads to {path}, where grove writes no copies"));
        Err(error.hint(format!(
            "keep all sources of this kind in {path}, or replace the link with a folder"
        )))
    }

    /// The agent's folder that holds the rule file at `path`, and the rule's name there.
    pub fn rule_at(&self, path: &RelPath) -> Option<(&'static RuleFolder, Name)> {
        rule_folders().into_iter().find_map(|folder| {
            let within = path.below(self.path_of(folder.path).ok()?)?;
            if within.ends_with(folder.ending) {
                Some((folder, rule::name_of(&within)?))
            } else {
                None
            }
        })
    }

    /// Whether the folder at `path` lies directly in an agent's folder of skills.
    pub fn holds_skill(&self, path: &RelPath) -> bool {
        let is_above =
            |name: &&str| self.path_of(name).is_ok_and(|folder| **folder == *path.folder());
        skill_folders().iter().any(is_above)
    }

    /// Whether the file at `path` lies in a folder of rules or skills that `agent` reads.
    pub fn is_read_by(&self, path: &str, agent: &Agent) -> bool {
        let rules = agent.rule_folders.iter().map(|folder| &folder.path);
        let mut folders =
            rules.chain(agent.skill_folders).filter_map(|name| self.path_of(name).ok());
        folders.any(|folder| folder.holds(path))
    }

    /// Whether any agent's folder lies within `path`.
    pub fn lie_within(&self, path: &RelPath) -> bool {
        self.all().values().flatten().any(|folder| path.holds(folder))
    }

    fn all(&self) -> &BTreeMap<&'static str, Result<RelPath>> {
        let resolve = |name: &str| {
            RelPath::exact(&self.tree.resolve_folder(name)?).ok_or_else(|| {
                Error::new(format!(
                    "{name}: this link leads to the project's root, or to an odd name"
                ))
                .hint("replace it with a folder")
            })
        };
        self.resolved.get_or_init(|| {
            let names = rule_folders().into_iter().map(|folder| folder.path).chain(skill_folders());
            names.map(|name| (name, resolve(name))).collect()
        })
    }
}
