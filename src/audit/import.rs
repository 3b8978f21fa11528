//! From a survey to the request that declares what the project has.
//!
//! An import never widens access, and never spreads what works in one place only. Whatever it
//! cannot be sure of is left out, with the reason.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::survey::{AgentVersion, ResourceDefinition, ResourceKey, Survey, SurveyedResource};
use super::table;
use crate::config::agents::{AGENTS, Agent};
use crate::config::servers::DeclaredServer;
use crate::config::{Config, Mode, Name};
use crate::error::Result;
use crate::project::RelPath;
use crate::reconcile::report::LeftOut;
use crate::reconcile::{self, Additions, AgentChoice, Request};
use crate::team::{ResourceKind, entry};
use crate::text::{distinct, some_of};

/// For each dispute that a person has settled, the path of the version to take.
pub type Choices = BTreeMap<ResourceKey, String>;

/// A resource on which agents disagree.
pub struct Dispute {
    pub key: ResourceKey,
    pub fields: Vec<String>,
    /// The paths that have each version which could be taken.
    pub options: Vec<Vec<String>>,
}

pub struct Import {
    survey: Survey,
    /// `None` in a new project.
    declared_agents: Option<Vec<&'static Agent>>,
    mode: Option<Mode>,
    prefer: Option<&'static Agent>,
}

enum Decision<'a> {
    /// With `true`, the other versions differ and are replaced.
    Take(&'a ResourceDefinition, bool),
    Disputed(Dispute),
    Leave(String),
}

impl Import {
    pub fn of(root: &Path, prefer: Option<&'static Agent>) -> Result<Self> {
        let tree = reconcile::open(root)?;
        let config = Config::load(&tree)?;
        let declared_agents = if config.exists() { Some(config.agents()) } else { None };
        let survey = Survey::take(&tree, &config)?;
        // That file may switch off or limit a server that the others have.
        if let Some((_, error)) = survey.unreadable.first() {
            return Err(error.clone());
        }
        Ok(Self { survey, declared_agents, mode: config.mode(), prefer })
    }

    /// Those that a person could settle.
    pub fn disputes(&self) -> Vec<Dispute> {
        let mut disputes = Vec::new();
        for (key, item) in self.undeclared() {
            if let Decision::Disputed(dispute) = self.decide(key, item, None) {
                disputes.push(dispute);
            }
        }
        disputes
    }

    pub fn request(&self, choices: &Choices) -> Request {
        let mut additions = Additions::default();
        let mut taken = Vec::new();
        for (key, item) in self.undeclared() {
            let reason = match (self.decide(key, item, choices.get(key)), Name::parse(&key.name)) {
                (Decision::Take(definition, replaces), Some(name)) => {
                    if replaces {
                        additions.replaces.push(key.kind.named(&name));
                    }
                    taken.push((name, item, definition));
                    continue;
                }
                (Decision::Take(..), None) => "not every agent accepts its name".into(),
                (Decision::Leave(reason), _) => reason,
                (Decision::Disputed(Dispute { fields, .. }), _) => {
                    let paths: Vec<_> =
                        distinct(item.versions.iter().map(|version| &version.path[..]));
                    let way_out = "`--prefer AGENT` takes one agent's version";
                    format!("{} disagree on {}; {way_out}", paths.join(", "), some_of(&fields, 3))
                }
            };
            additions.left_out.push(LeftOut { kind: key.kind, name: key.name.clone(), reason });
        }

        let agents = self.agents(taken.iter().flat_map(|(_, item, ..)| &item.versions));
        let (mut rules, mut skills) = (BTreeSet::new(), BTreeSet::new());
        for (name, _, definition) in taken {
            match definition {
                ResourceDefinition::Server(server) => {
                    add_server(&mut additions, name, server, &agents)
                }
                ResourceDefinition::Rule(rule) => drop(rules.insert(rule.source.clone())),
                ResourceDefinition::Skill(skill) => drop(skills.insert(skill.source.clone())),
            }
        }
        (additions.rules, additions.skills) = (self.to_list(rules), self.to_list(skills));
        let mode = Mode::needed_for_team(self.mode);
        Request { mode, agents: Some(AgentChoice::These(agents)), additions, ..Request::default() }
    }

    fn undeclared(&self) -> impl Iterator<Item = (&ResourceKey, &SurveyedResource)> {
        self.survey.items.iter().filter(|(_, item)| item.declared.is_none())
    }

    fn decide<'a>(
        &self,
        key: &ResourceKey,
        item: &'a SurveyedResource,
        choice: Option<&String>,
    ) -> Decision<'a> {
        if let Some(restriction) =
            item.versions.iter().find_map(|version| version.restriction.clone())
        {
            return Decision::Leave(restriction);
        }
        let Some(commonest) = item.commonest() else {
            return Decision::Leave("no agent has it".into());
        };
        let agrees = |version: &AgentVersion| {
            commonest.definition.as_ref().is_ok_and(|own| version.agrees_with(own))
        };
        let is_agreed = item.versions.iter().all(agrees);
        let preferred = match (choice, self.prefer) {
            _ if is_agreed => Some(commonest),
            (Some(path), _) => item.versions.iter().find(|version| version.path == *path),
            // Of the folders that the agent reads, its own has the fewest other readers.
            (None, Some(agent)) => {
                let own = item.versions.iter().filter(|version| version.readers.contains(&agent));
                own.min_by_key(|version| version.readers.len())
            }
            (None, None) => None,
        };
        let Some(version) = preferred else { return dispute(key, item, commonest) };
        match (&version.definition, flaw(item, version)) {
            (Err(reason), _) => Decision::Leave(reason.clone()),
            (_, Some(reason)) => Decision::Leave(reason),
            (Ok(definition), None) => match self.repetition(key, definition) {
                Some(reason) => Decision::Leave(reason),
                None => Decision::Take(definition, !is_agreed),
            },
        }
    }

    /// Why some agent would get this rule's text twice.
    fn repetition(
        &self,
        ResourceKey { name, .. }: &ResourceKey,
        definition: &ResourceDefinition,
    ) -> Option<String> {
        let ResourceDefinition::Rule(rule) = definition else { return None };
        if let Some(path) = table::pasted_into(&self.survey, definition, None) {
            return Some(format!("its text is in {path} too, so agents would get it twice"));
        }
        let mut others = self
            .survey
            .items
            .iter()
            .filter(|(other, _)| other.kind == ResourceKind::Rule && other.name != *name);
        let (twin, _) = others.find(|(other, item)| {
            let mut definitions = item.versions.iter().flat_map(|version| &version.definition).chain(&item.declared);
            other.name.eq_ignore_ascii_case(name)
                || definitions.any(|other| matches!(other, ResourceDefinition::Rule(other) if other.file_hash() == rule.file_hash()))
        })?;
        Some(format!("it is the rule {} under another name; give the files one name", twin.name))
    }

    /// In a project that is set up, an agent joins only if one of the `imported` versions is its own.
    fn agents<'a>(&self, imported: impl Iterator<Item = &'a AgentVersion>) -> Vec<&'static Agent> {
        let mut agents = self
            .declared_agents
            .clone()
            .unwrap_or_else(|| [&[Agent::first()], &self.survey.agents[..]].concat());
        for version in imported {
            if !version.readers.iter().any(|reader| agents.contains(reader)) {
                agents.extend(
                    version.readers.iter().find(|reader| self.survey.agents.contains(reader)),
                );
            }
        }
        AGENTS.iter().filter(|agent| agents.contains(agent)).collect()
    }

    /// A folder stands for its sources if it holds nothing else, so that what is added to it later counts too.
    fn to_list(&self, mut sources: BTreeSet<RelPath>) -> Vec<RelPath> {
        let mut listed = Vec::new();
        for (folder, held) in &self.survey.folders {
            let is_taken = |source: &Option<RelPath>| {
                source.as_ref().is_some_and(|s| sources.contains(s) && folder.holds(s))
            };
            if held.iter().all(is_taken) {
                sources.retain(|source| !held.contains(&Some(source.clone())));
                listed.push(folder.clone());
            }
        }
        listed.extend(sources);
        listed
    }
}

fn dispute<'a>(
    key: &ResourceKey,
    item: &SurveyedResource,
    commonest: &AgentVersion,
) -> Decision<'a> {
    let mut options: Vec<(&ResourceDefinition, Vec<String>)> = Vec::new();
    for version in item.versions.iter().filter(|version| flaw(item, version).is_none()) {
        let Ok(definition) = &version.definition else { continue };
        match options.iter_mut().find(|(first, _)| version.agrees_with(first)) {
            Some((_, paths)) => paths.push(version.path.clone()),
            None => options.push((definition, vec![version.path.clone()])),
        }
    }
    let (Ok(reference), false) = (&commonest.definition, options.is_empty()) else {
        return Decision::Leave(flaw(item, commonest).unwrap_or_default());
    };
    let differences = |version: &AgentVersion| {
        version.differences(reference).unwrap_or_else(|| vec!["its form".into()])
    };
    let fields = distinct(item.versions.iter().flat_map(differences));
    Decision::Disputed(Dispute {
        key: key.clone(),
        fields,
        options: options.into_iter().map(|(_, paths)| distinct(paths)).collect(),
    })
}

/// A version's own flaw, or else text where another agent has a variable, which may be its value.
fn flaw(item: &SurveyedResource, version: &AgentVersion) -> Option<String> {
    let (None, Ok(ResourceDefinition::Server(own))) = (&version.flaw, &version.definition) else {
        return version.flaw.clone();
    };
    item.versions.iter().find_map(|other| {
        let Ok(ResourceDefinition::Server(theirs)) = &other.definition else { return None };
        let field =
            own.connection.text_in_place_of_variables(&theirs.connection).into_iter().next()?;
        Some(format!("{field} in {} has text where {} has a variable", version.path, other.path))
    })
}

fn add_server(
    additions: &mut Additions,
    name: Name,
    server: &DeclaredServer,
    agents: &[&'static Agent],
) {
    let (mut able, mut refusals) = (Vec::new(), Vec::new());
    for &agent in agents {
        match entry::encode(agent, &server.connection) {
            Ok(_) => able.push(agent),
            Err(refusal) => refusals.push(format!("{} {}", agent.title, refusal.cause)),
        }
    }
    let mut server = server.clone();
    if !refusals.is_empty() {
        let scope = if able.is_empty() { "" } else { "for some agents only, as " };
        let reason = format!("{scope}{}", refusals.join("; "));
        additions.left_out.push(LeftOut {
            kind: ResourceKind::Server,
            name: name.to_string(),
            reason,
        });
        server.agents = Some(able.clone());
    }
    if !able.is_empty() {
        additions.servers.insert(name, server);
    }
}
