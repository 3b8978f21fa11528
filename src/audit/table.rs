//! Servers, rules and skills against agents: who has what, and in which field it differs.

use std::collections::BTreeMap;

use serde::Serialize;

use super::instruction_files::telling_lines;
use super::survey::{
    AgentVersion, Dormancy, ResourceDefinition, ResourceKey, Survey, SurveyedResource,
};
use crate::config::agents::Agent;
use crate::project::folder_and_name;
use crate::team::ResourceKind;
use crate::text::distinct;

#[derive(Debug, Serialize)]
pub struct AuditRow {
    pub kind: ResourceKind,
    pub name: String,
    /// Then agents are compared with the declaration, and otherwise with the commonest version.
    pub declared: bool,
    pub agents: Vec<AuditCell>,
    /// Drift between copies that no agent's cell shows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct AuditCell {
    pub agent: &'static str,
    pub state: CellState,
    /// The fields of a server, `text` or `paths` of a rule, or the files of a skill that differ.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CellState {
    Same,
    Missing,
    Different,
    Off,
    OnRequest,
    Unreadable,
    /// The declaration limits it to other agents.
    NotWanted,
}

impl AuditRow {
    pub fn has_drift(&self) -> bool {
        let states = distinct(
            self.agents
                .iter()
                .map(|cell| cell.state)
                .filter(|state| *state != CellState::NotWanted),
        );
        !self.notes.is_empty()
            || !matches!(states[..], [] | [CellState::Same | CellState::Off | CellState::OnRequest])
    }
}

pub fn rows(survey: &Survey) -> Vec<AuditRow> {
    let mirrors = mirrors(survey);
    let mut rows = Vec::new();
    for (ResourceKey { kind, name }, item) in &survey.items {
        let commonest = item.commonest().and_then(|version| version.definition.as_ref().ok());
        let reference = item.declared.as_ref().or(commonest);
        let agents =
            survey.agents.iter().map(|agent| cell(survey, *kind, item, reference, agent)).collect();
        let mut notes = Vec::new();
        if *kind == ResourceKind::Skill && item.declared.is_none() {
            let own: Vec<_> = item.versions.iter().map(folder_of).collect();
            let others = own.iter().flat_map(|folder| mirrors.get(folder)).flatten();
            let lacking = distinct(others.copied().filter(|folder| !own.contains(folder)));
            if !lacking.is_empty() {
                notes.push(format!("not in {}", lacking.join(", ")));
            }
        }
        for version in &item.versions {
            let is_unseen = !survey.agents.iter().any(|agent| version.readers.contains(agent));
            if is_unseen && reference.is_some_and(|reference| !version.agrees_with(reference)) {
                notes.push(format!("{} differs", version.path));
            }
        }
        rows.push(AuditRow {
            kind: *kind,
            name: name.clone(),
            declared: item.declared.is_some(),
            agents,
            notes,
        });
    }
    rows
}

fn cell(
    survey: &Survey,
    kind: ResourceKind,
    item: &SurveyedResource,
    reference: Option<&ResourceDefinition>,
    agent: &Agent,
) -> AuditCell {
    let versions: Vec<_> =
        item.versions.iter().filter(|version| version.readers.contains(&agent)).collect();
    let mut paths: Vec<_> = versions.iter().map(|version| version.path.clone()).collect();
    let differences: Option<Vec<_>> =
        versions.iter().map(|version| version.differences(reference?)).collect();
    let fields = distinct(differences.iter().flatten().flatten().cloned());
    let state = match versions.iter().find_map(|version| version.dormancy) {
        _ if item.declared.as_ref().is_some_and(|declared| !declared.is_for(agent)) => {
            CellState::NotWanted
        }
        _ if kind == ResourceKind::Server
            && survey.unreadable.iter().any(|(other, _)| *other == agent) =>
        {
            CellState::Unreadable
        }
        _ if versions.is_empty() => {
            paths.extend(
                reference.and_then(|reference| pasted_into(survey, reference, Some(agent))),
            );
            if paths.is_empty() { CellState::Missing } else { CellState::Same }
        }
        _ if differences.is_none() => CellState::Unreadable,
        Some(Dormancy::SwitchedOff) => CellState::Off,
        Some(Dormancy::OnRequest) => CellState::OnRequest,
        None if fields.is_empty() => CellState::Same,
        None => CellState::Different,
    };
    AuditCell { agent: agent.name, state, fields, paths }
}

/// The instruction file, of this agent or of any, into which someone has copied a rule's text by hand.
pub fn pasted_into(
    survey: &Survey,
    definition: &ResourceDefinition,
    agent: Option<&Agent>,
) -> Option<String> {
    let ResourceDefinition::Rule(rule) = definition else { return None };
    let lines = telling_lines(&rule.body);
    let read =
        survey.instructions.iter().filter(|(reader, _)| agent.is_none_or(|agent| agent == *reader));
    let mut files = read.flat_map(|(_, files)| files).filter(|file| *file.path != *rule.source);
    let file = files.find(|file| !lines.is_empty() && lines.is_subset(&file.users_lines))?;
    Some(file.path.clone())
}

/// For each folder of skills, those with which it shares a skill that is kept by hand. People keep
/// such folders alike.
fn mirrors(survey: &Survey) -> BTreeMap<&str, Vec<&str>> {
    let mut mirrors: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (ResourceKey { kind, .. }, item) in &survey.items {
        if *kind == ResourceKind::Skill && item.declared.is_none() {
            for version in &item.versions {
                let others = mirrors.entry(folder_of(version)).or_default();
                *others =
                    distinct(others.iter().copied().chain(item.versions.iter().map(folder_of)));
            }
        }
    }
    mirrors
}

fn folder_of(version: &AgentVersion) -> &str {
    folder_and_name(&version.path).0
}
