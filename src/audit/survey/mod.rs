//! Every agent's version of each server, rule and skill in a project.

mod resource;
mod rules;
mod servers;
mod skills;
mod unmanaged;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::instruction_files::{self, InstructionFile};
use super::{AuditCheck, AuditFinding};
use crate::config::agents::{AGENTS, AGENTS_MD, Agent};
use crate::config::folders::SHARED_SKILLS;
use crate::config::{self, Config};
use crate::error::{Error, Result};
use crate::project::{RelPath, Tree};
use crate::reconcile::Outlook;
use crate::team::module::{Module, ModuleCopy};
use crate::team::{self, AgentFolders, ProjectFiles, ResourceKind, Sources};
pub use resource::{AgentVersion, Dormancy, ResourceDefinition, ResourceKey, SurveyedResource};
use unmanaged::unmanaged;

#[derive(Default)]
pub struct Survey {
    /// Those that are declared, and those whose own files the project has.
    pub agents: Vec<&'static Agent>,
    pub items: BTreeMap<ResourceKey, SurveyedResource>,
    /// What each of those agents reads at its start, always-on rules aside.
    pub instructions: Vec<(&'static Agent, Vec<InstructionFile>)>,
    /// The agents whose config cannot be read.
    pub unreadable: Vec<(&'static Agent, Error)>,
    /// For each agent's folder, all that would be a source if the folder were listed. `None` stands
    /// for something that could not be.
    pub folders: BTreeMap<RelPath, BTreeSet<Option<RelPath>>>,
    pub findings: Vec<AuditFinding>,
    pub unmanaged: Vec<String>,
}

/// What the three parts of a survey read from.
struct Surveyor<'a> {
    sources: &'a Sources<'a>,
    outlook: &'a Outlook<'a>,
    survey: Survey,
}

impl Survey {
    pub fn take(tree: &Tree, config: &Config) -> Result<Self> {
        let (files, folders, outlook) =
            (ProjectFiles::new(tree), AgentFolders::new(tree), Outlook::now(tree));
        let sources =
            Sources { files: &files, folders: &folders, record: config.record_or_empty() };
        let agents = agents_in_use(tree, &config.agents());
        let instructions = agents
            .iter()
            .map(|&agent| (agent, instruction_files::read_by(&outlook, agent)))
            .collect();
        let survey = Self { agents, instructions, unmanaged: unmanaged(tree), ..Self::default() };
        let mut surveyor = Surveyor { sources: &sources, outlook: &outlook, survey };
        surveyor.declarations(config);
        surveyor.servers()?;
        surveyor.rules()?;
        surveyor.skills()?;
        Ok(surveyor.survey)
    }
}

impl Surveyor<'_> {
    fn declarations(&mut self, config: &Config) {
        let read = self
            .sources
            .read(&config.sources(config::RULES_KEY), &config.sources(config::SKILLS_KEY));
        let mut team = read.unwrap_or_else(|error| {
            self.report(AuditCheck::Invalid, error.message);
            team::Team::default()
        });
        team.servers = config.servers.clone();
        if let Err(error) = self.modules(config).and_then(|modules| team.take_in(&modules)) {
            self.report(AuditCheck::Invalid, error.message);
        }
        for (name, server) in team.servers {
            self.item(ResourceKind::Server, &name).declared =
                Some(ResourceDefinition::Server(server));
        }
        for (name, rule) in team.rules {
            self.item(ResourceKind::Rule, &name).declared = Some(ResourceDefinition::Rule(rule));
        }
        for (name, skill) in team.skills {
            self.item(ResourceKind::Skill, &name).declared = Some(ResourceDefinition::Skill(skill));
        }
    }

    fn modules(&mut self, config: &Config) -> Result<Vec<Arc<Module>>> {
        let mut modules = Vec::new();
        for (name, pin) in &config.modules {
            let copy = ModuleCopy::read(self.sources.files.tree, name, Some(pin), &[])?;
            if let Some(fault) = copy.fault() {
                self.report(
                    AuditCheck::Invalid,
                    format!("{}, the module's copy, is {fault}", copy.path),
                );
            }
            if !copy.found.is_empty() {
                modules.push(Arc::new(Module::parse(name, copy.found)?));
            }
        }
        Ok(modules)
    }

    fn item(&mut self, kind: ResourceKind, name: &str) -> &mut SurveyedResource {
        self.survey.items.entry(ResourceKey { kind, name: name.into() }).or_default()
    }

    fn report(&mut self, check: AuditCheck, message: impl Into<String>) {
        let finding = check.found(message);
        if !self.survey.findings.contains(&finding) {
            self.survey.findings.push(finding);
        }
    }

    /// Where the agent's folder of this name leads, with a finding if other clones will not have it.
    fn open_folder(&mut self, name: &'static str) -> Result<Option<&'_ RelPath>> {
        let Sources { files, folders, .. } = *self.sources;
        let path = match folders.path_of(name) {
            Ok(path) => path,
            Err(error) => {
                self.report(AuditCheck::Invalid, error.message);
                return Ok(None);
            }
        };
        let (is_link, is_there) = (**path != *name, files.tree.has(path));
        if (is_link || is_there) && files.is_ignored(path, true)? {
            let here = if is_there { "" } else { ", and which is not here" };
            self.report(AuditCheck::Ignored, match is_link {
                true => format!("{name} links to {path}, which git ignores{here}, so a new clone has nothing in it"),
                false => format!("git ignores {name}, so a new clone has nothing in it"),
            });
        } else if files.tree.is_link(name) && !is_there {
            self.report(AuditCheck::Invalid, format!("{name} links to {path}, which is not there"));
        } else if is_link {
            self.report(AuditCheck::Shared, format!("{name} links to {path}"));
        }
        Ok(if is_there { Some(path) } else { None })
    }
}

/// A file or folder is a sign of the first agent that reads it, unless a `declared` one does.
fn agents_in_use(tree: &Tree, declared: &[&'static Agent]) -> Vec<&'static Agent> {
    let paths_of = |agent: &'static Agent| {
        let rules = agent.rule_folders.iter().map(|folder| &folder.path);
        let files = agent.configs.iter().chain(agent.signs).chain([&agent.instructions]);
        files.chain(rules).chain(agent.skill_folders).copied().collect::<Vec<_>>()
    };
    let mut explained: Vec<_> = declared.iter().flat_map(|agent| paths_of(agent)).collect();
    explained.extend([AGENTS_MD, SHARED_SKILLS]);
    let mut agents = Vec::new();
    for agent in AGENTS {
        let paths = paths_of(agent);
        if declared.contains(&agent)
            || paths.iter().any(|path| !explained.contains(path) && tree.has(path))
        {
            agents.push(agent);
        }
        explained.extend(paths);
    }
    if agents.is_empty() {
        agents.push(Agent::first());
    }
    agents
}
