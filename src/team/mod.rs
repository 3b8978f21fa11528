//! A team's own servers, rules and skills: what they are, and how each agent spells them.
//!
//! Nothing here decides where a resource goes or writes it. That is `reconcile`'s job.

pub mod entry;
mod folders;
pub mod generators;
mod listing;
mod merge;
pub mod module;
mod names;
mod resource;
pub mod rule;
pub mod rule_file;
pub mod skill;
mod sources;

use std::collections::{BTreeMap, BTreeSet};

use crate::config::servers::DeclaredServer;
use crate::config::{Name, modules};
use crate::host::meaning::ContentHash;
use crate::project::RelPath;
pub use folders::{AgentFolders, rule_folders, skill_folders};
pub use listing::{ListedFile, ProjectFiles, not_checked_out};
use module::Module;
pub use resource::{ResourceId, ResourceKind};
pub use rule::Rule;
pub use skill::Skill;
pub use sources::Sources;

/// Everything that a project declares besides grove's own tools, with its sources read.
#[derive(Debug, Default)]
pub struct Team {
    pub servers: BTreeMap<Name, DeclaredServer>,
    pub rules: BTreeMap<Name, Rule>,
    pub skills: BTreeMap<Name, Skill>,
    /// Where the files and folders that are listed under `rules` and `skills` lie.
    pub listed: Vec<RelPath>,
    /// The module of each resource that comes from one.
    pub modules_of: BTreeMap<ResourceId, Name>,
    /// The versions of modules that the plan takes out.
    pub former_modules: Vec<Module>,
    /// The resources of modules that are removed. What was adopted for them is the user's again.
    pub released: BTreeSet<ResourceId>,
    pub notices: Vec<String>,
    pub warnings: Vec<String>,
}

impl Team {
    pub fn declares(&self, ResourceId { kind, name }: &ResourceId) -> bool {
        match kind {
            ResourceKind::Server => self.servers.contains_key(name),
            ResourceKind::Rule => self.rules.contains_key(name),
            ResourceKind::Skill => self.skills.contains_key(name),
            ResourceKind::Setting => false,
        }
    }

    /// Whether a source has the content of a copy with this hash, so that deleting it loses nothing.
    pub fn has_source_of(
        &self,
        ResourceId { kind, name }: &ResourceId,
        hash: &ContentHash,
    ) -> bool {
        let former = self.former_modules.iter().map(|module| (&module.rules, &module.skills));
        [(&self.rules, &self.skills)].into_iter().chain(former).any(|(rules, skills)| match kind {
            ResourceKind::Rule => rules.get(name).is_some_and(|rule| rule.file_hash() == *hash),
            ResourceKind::Skill => skills
                .get(name)
                .is_some_and(|skill| skill.files.values().any(|file| file.hash == *hash)),
            ResourceKind::Server | ResourceKind::Setting => false,
        })
    }

    /// The file that declares a server, if that is a module's.
    pub fn source_of_server(&self, name: &Name) -> Option<RelPath> {
        let module = self.modules_of.get(&ResourceKind::Server.named(name))?;
        Some(modules::copy_path(module).join(&RelPath::exact(module::MANIFEST)?))
    }
}
