//! Where each text goes, so that every declared agent gets it from the fewest copies.

mod blocks;
mod copies;

use super::manifest::{Declaration, Placement};
use super::observe::Observer;
use super::outlook::Outlook;
use super::templates;
use crate::config::Mode;
use crate::config::agents::AGENTS_MD;
use crate::error::Result;
use crate::team::{ResourceId, ResourceKind, Rule, Sources, Team};
use crate::text::distinct;
use blocks::BlockPlacer;
pub use blocks::home;
use copies::CopyPlacer;

pub fn place(
    sources: &Sources<'_>,
    observer: &Observer<'_>,
    declaration: &Declaration,
) -> Result<Placement> {
    let Declaration { mode, agents, team, .. } = declaration;
    let outlook = Outlook::now(sources.files.tree);
    let mut blocks = BlockPlacer::new(&outlook, observer);
    let mut placement = Placement::default();
    if templates::block(*mode).is_some() {
        let required = if *mode == Mode::McpLlm { Some(AGENTS_MD) } else { None };
        placement.blocks = blocks.place_own(agents, required);
    }
    if !team.rules.is_empty() {
        let copies = CopyPlacer::for_rules(sources, declaration);
        let imported: Vec<_> = agents.iter().map(|agent| outlook.paths_read_by(agent)).collect();
        for (name, rule) in &team.rules {
            let resource = ResourceKind::Rule.named(name);
            let mut readers = Vec::new();
            for (&agent, paths) in agents.iter().zip(&imported) {
                if rule.is_for(agent) && !paths.iter().any(|path| *path == *rule.source) {
                    readers.push(agent);
                }
            }
            let mut places = copies.place_rule(&resource, rule, &readers)?;
            places.blocks = blocks.place_rule(&places.block_readers);
            for (&agent, paths) in agents.iter().zip(&imported) {
                let is_read = |name: &&str| paths.contains(&outlook.file(name).path);
                if !rule.is_scoped()
                    && !places.block_readers.contains(&agent)
                    && let Some(file) = places.blocks.iter().copied().find(is_read)
                {
                    let how = if rule.is_for(agent) { "a second time" } else { "too" };
                    places.remarks.push(format!("{} will read it {how}, in {file}", agent.title));
                }
            }
            placement.team.insert(resource, places);
        }
    }
    if agents.iter().any(|agent| agent.merges_identical_files) {
        keep_files_identical(&mut placement, team, |name| blocks.is_users(name));
    }
    if !team.skills.is_empty() {
        let copies = CopyPlacer::for_skills(sources, declaration);
        for (name, skill) in &team.skills {
            let resource = ResourceKind::Skill.named(name);
            let places = copies.place_skill(&resource, skill)?;
            placement.team.insert(resource, places);
        }
    }
    placement.needs_import = blocks.needs_import;
    Ok(placement)
}

/// Copilot reads every instruction file, and takes identical ones as one. Where grove has written
/// all of them, a pointing line in each costs less than every always-on text a second time.
fn keep_files_identical(
    placement: &mut Placement,
    team: &Team,
    is_users: impl Fn(&'static str) -> bool,
) {
    let is_pointer =
        |resource: &ResourceId| team.rules.get(&resource.name).is_some_and(Rule::is_scoped);
    let texts = placement.team.iter().filter(|(resource, _)| !is_pointer(resource));
    let files =
        distinct(texts.flat_map(|(_, places)| &places.blocks).chain(&placement.blocks).copied());
    let mut pointers: Vec<_> = placement
        .team
        .iter_mut()
        .filter(|(resource, places)| is_pointer(resource) && !places.blocks.is_empty())
        .collect();
    if pointers.is_empty() || files.len() < 2 || files.iter().copied().any(is_users) {
        return;
    }
    for (_, places) in
        pointers.iter_mut().filter(|(resource, _)| team.rules[&resource.name].agents.is_none())
    {
        places.blocks = distinct(places.blocks.iter().chain(&files).copied());
    }
}
