//! One server, rule or skill, and how the agents' versions of it compare.

use crate::config::agents::Agent;
use crate::config::servers::DeclaredServer;
use crate::team::{ResourceKind, Rule, Skill, entry};

/// Like a `ResourceId`, but an agent's file may give any name, and not only a valid one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ResourceKey {
    pub kind: ResourceKind,
    pub name: String,
}

/// One server, rule or skill, with each agent's version of it.
///
/// A server `db` that is in `.mcp.json` and in `.codex/config.toml` has two versions. It is not
/// `declared` until `import` has put it into the config.
#[derive(Default)]
pub struct SurveyedResource {
    pub declared: Option<ResourceDefinition>,
    pub versions: Vec<AgentVersion>,
}

impl SurveyedResource {
    /// The version with which most others agree. Of equals, it is a sound one, and then the first.
    pub fn commonest(&self) -> Option<&AgentVersion> {
        let support = |version: &&AgentVersion| {
            let Ok(definition) = &version.definition else { return (0, false) };
            (
                self.versions.iter().filter(|other| other.agrees_with(definition)).count(),
                version.flaw.is_none(),
            )
        };
        self.versions.iter().rev().max_by_key(support)
    }
}

#[derive(Clone)]
pub enum ResourceDefinition {
    Server(DeclaredServer),
    Rule(Rule),
    Skill(Skill),
}

impl ResourceDefinition {
    pub fn is_for(&self, agent: &Agent) -> bool {
        match self {
            Self::Server(server) => server.is_for(agent),
            Self::Rule(rule) => rule.is_for(agent),
            Self::Skill(_) => true,
        }
    }
}

/// An item as one file or folder has it.
pub struct AgentVersion {
    /// The path by which agents know it.
    pub path: String,
    /// All agents that would read it there, surveyed or not.
    pub readers: Vec<&'static Agent>,
    /// The error says why it cannot be read.
    pub definition: Result<ResourceDefinition, String>,
    /// It is there, but does not apply by itself.
    pub dormancy: Option<Dormancy>,
    /// Why importing the item would widen access or fight another program, whichever version is taken.
    pub restriction: Option<String>,
    /// Why this version cannot be the one that all agents get.
    pub flaw: Option<String>,
}

impl AgentVersion {
    pub(super) fn new(
        path: String,
        readers: Vec<&'static Agent>,
        definition: Result<ResourceDefinition, String>,
    ) -> Self {
        let flaw = definition.as_ref().err().cloned();
        Self { path, readers, definition, dormancy: None, restriction: None, flaw }
    }

    /// The fields or files in which this departs from `reference`; `None` if it cannot be read.
    pub fn differences(&self, reference: &ResourceDefinition) -> Option<Vec<String>> {
        Some(match (self.definition.as_ref().ok()?, reference) {
            (ResourceDefinition::Server(own), ResourceDefinition::Server(reference)) => {
                let expected = self
                    .readers
                    .first()
                    .and_then(|agent| entry::as_read_by(agent, &reference.connection));
                match own.connection.differences(&reference.connection) {
                    fields if fields.is_empty() => fields,
                    fields => {
                        expected.map_or(fields, |expected| own.connection.differences(&expected))
                    }
                }
            }
            (ResourceDefinition::Rule(own), ResourceDefinition::Rule(reference)) => {
                let mut fields = Vec::new();
                if !own.scope.is_like(&reference.scope) {
                    fields.push("paths".into());
                }
                if own.body_hash != reference.body_hash {
                    fields.push("text".into());
                }
                fields
            }
            (ResourceDefinition::Skill(own), ResourceDefinition::Skill(reference)) => {
                own.differences(reference)
            }
            _ => return None,
        })
    }

    pub fn agrees_with(&self, reference: &ResourceDefinition) -> bool {
        self.differences(reference).is_some_and(|fields| fields.is_empty())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dormancy {
    SwitchedOff,
    OnRequest,
}
