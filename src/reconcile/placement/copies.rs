//! Which agents' folders get a copy of a rule or a skill.
//!
//! A folder that has the source, or a copy that was there before grove, serves whoever reads it.
//! Every other agent starts with a copy in its own folder, and a copy is then left out wherever all
//! who would read it find another. Claude Code and opencode thus share one in `.claude/skills`.

use std::collections::{HashMap, HashSet};

use crate::config::Name;
use crate::config::agents::Agent;
use crate::config::folders::{RuleFolder, SKILL_MD};
use crate::error::{Error, Result};
use crate::project::RelPath;
use crate::reconcile::manifest::{Declaration, Places};
use crate::team::{self, ListedFile, ResourceId, Rule, Skill, Sources, rule};
use crate::text::distinct;

pub struct CopyPlacer<'a> {
    sources: &'a Sources<'a>,
    declaration: &'a Declaration,
    /// By the name under which agents know the folder.
    contents: HashMap<&'static str, FolderContents>,
}

#[derive(Default)]
struct FolderContents {
    /// Where its entries lead, links included.
    targets: HashSet<RelPath>,
    /// Those that are no links, by the name of the rule or skill.
    by_name: HashMap<Name, RelPath>,
}

impl<'a> CopyPlacer<'a> {
    pub fn for_rules(sources: &'a Sources<'a>, declaration: &'a Declaration) -> Self {
        let mut placer = Self { sources, declaration, contents: HashMap::new() };
        for folder in team::rule_folders() {
            let Ok(path) = sources.folders.path_of(folder.path) else { continue };
            let files = sources.files.files_in(path).into_iter().flatten();
            let rules = files.filter(|file| file.name.ends_with(folder.ending));
            placer.take_in(folder.path, path, rules, rule::name_of);
        }
        placer
    }

    pub fn for_skills(sources: &'a Sources<'a>, declaration: &'a Declaration) -> Self {
        let mut placer = Self { sources, declaration, contents: HashMap::new() };
        for folder in team::skill_folders() {
            let Ok(path) = sources.folders.path_of(folder) else { continue };
            placer.take_in(
                folder,
                path,
                sources.files.entries_in(path).into_iter().flatten(),
                Name::parse,
            );
        }
        placer
    }

    fn take_in(
        &mut self,
        folder: &'static str,
        path: &RelPath,
        entries: impl Iterator<Item = ListedFile>,
        name_of: fn(&str) -> Option<Name>,
    ) {
        let contents = self.contents.entry(folder).or_default();
        for entry in entries {
            if entry.path == path.join(&entry.name) {
                contents
                    .by_name
                    .extend(name_of(&entry.name).map(|name| (name, entry.path.clone())));
            }
            contents.targets.insert(entry.path);
        }
    }

    /// The `readers` that no folder serves are left to a block.
    pub fn place_rule(
        &self,
        resource: &ResourceId,
        rule: &Rule,
        readers: &[&'static Agent],
    ) -> Result<Places> {
        let mut places = Places::default();
        let reaches =
            |agent: &Agent, folder: &RuleFolder| agent.reads_rule(folder, rule.is_scoped());
        let mut waiting = readers.to_vec();
        for folder in team::rule_folders() {
            let Some(contents) = self.contents.get(folder.path) else { continue };
            if !contents.targets.contains(&rule.source) {
                let Some(path) = contents.by_name.get(&resource.name) else { continue };
                let is_alike = || {
                    let copy = Rule::read(self.sources.files, path, folder.form);
                    copy.is_ok_and(|copy| copy.file_hash() == rule.file_hash())
                };
                if !readers.iter().any(|agent| reaches(agent, folder))
                    || !self.was_there_before(resource, folder.path, path, is_alike)?
                {
                    continue;
                }
                places.rule_files.push((path.clone(), folder.form));
            }
            waiting.retain(|agent| !reaches(agent, folder));
        }

        let mut options = Vec::new();
        for agent in waiting {
            let folders: Vec<_> = agent.rule_folders.iter().filter(|f| reaches(agent, f)).collect();
            match rule.is_scoped() && !folders.is_empty() {
                true => options.push(folders),
                false => places.block_readers.push(agent),
            }
        }
        for folder in fewest(&options) {
            let file = format!("{}{}", resource.name, folder.ending);
            let path = self.in_folder(folder.path, &file)?;
            if self.declaration.team.listed.contains(&path) || path == rule.source {
                let error =
                    Error::new(format!("{path} is a source, and {resource} needs a copy there"));
                return Err(error.hint("rename one of the two"));
            }
            places.rule_files.push((path, folder.form));
        }
        Ok(places)
    }

    pub fn place_skill(&self, resource: &ResourceId, skill: &Skill) -> Result<Places> {
        let mut places = Places::default();
        let mut waiting = self.declaration.agents.clone();
        for folder in team::skill_folders() {
            let Some(contents) = self.contents.get(folder) else { continue };
            let reads = |agent: &Agent| agent.skill_folders.contains(&folder);
            if !contents.targets.contains(&skill.source) {
                let Some(path) = contents.by_name.get(&resource.name) else { continue };
                let copy = || Skill::read(self.sources.files, path);
                let is_alike = || copy().is_ok_and(|copy| copy.differences(skill).is_empty());
                let main_file = format!("{path}/{SKILL_MD}");
                if !self.declaration.agents.iter().any(|agent| reads(agent))
                    || !self.was_there_before(resource, folder, &main_file, is_alike)?
                {
                    continue;
                }
                if self.declaration.replaces.contains(resource) {
                    let files = copy()?.files.into_keys();
                    let surplus = files.filter(|file| !skill.files.contains_key(file));
                    places.surplus.extend(surplus.map(|file| path.join(&file)));
                }
                places.skill_folders.push(path.clone());
            }
            waiting.retain(|agent| !reads(agent));
        }
        let options: Vec<_> = waiting.iter().map(|agent| agent.skill_folders.to_vec()).collect();
        for folder in fewest(&options) {
            places.skill_folders.push(self.in_folder(folder, &resource.name)?);
        }
        Ok(places)
    }

    /// Whether `file` belongs to a copy that the user made, and that grove keeps up to date.
    fn was_there_before(
        &self,
        resource: &ResourceId,
        folder: &str,
        file: &str,
        is_alike: impl Fn() -> bool,
    ) -> Result<bool> {
        if self.sources.folders.for_copies(folder).is_err() {
            return Ok(false);
        }
        if let Some(recorded) = self.sources.record.get(file) {
            return Ok(recorded.resources.values().any(|written| written.adopted));
        }
        // Other clones lack a copy that git ignores, so no agent can depend on it.
        Ok(self.declaration.replaces.contains(resource)
            || (!self.sources.files.is_ignored(file, false)? && is_alike()))
    }

    fn in_folder(&self, folder: &str, name: &str) -> Result<RelPath> {
        let folder = self.sources.folders.for_copies(folder)?;
        let name = RelPath::exact(name)
            .ok_or_else(|| Error::new(format!("no file can be named {name}")))?;
        Ok(folder.join(&name))
    }
}

/// Folders of which each list in `options` has one. A list's first is the one that it falls back on.
fn fewest<T: Copy + PartialEq>(options: &[Vec<T>]) -> Vec<T> {
    let mut chosen = distinct(options.iter().filter_map(|folders| folders.first().copied()));
    for folder in chosen.clone() {
        let has_another = |read: &Vec<T>| read.iter().any(|f| *f != folder && chosen.contains(f));
        if options.iter().all(has_another) {
            chosen.retain(|other| *other != folder);
        }
    }
    chosen
}
