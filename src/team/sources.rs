//! From the paths under `rules` and `skills` to the rules and skills that lie there.

use std::collections::BTreeMap;

use super::listing::{self, ListedFile, ProjectFiles};
use super::names::{is_reserved, same_name};
use super::{AgentFolders, Rule, Skill, Team, rule};
use crate::config::agents::BLOCK_FILES;
use crate::config::folders::SKILL_MD;
use crate::config::record::{ProjectRecord, SKILL_PREFIX};
use crate::config::{self, Name};
use crate::error::{Error, Result};
use crate::git::PathStatus;
use crate::project::RelPath;

/// How many folders may lie between a listed folder and a skill.
const MAX_SKILL_DEPTH: usize = 3;

pub struct Sources<'a> {
    pub files: &'a ProjectFiles<'a>,
    pub folders: &'a AgentFolders<'a>,
    /// What is on record as a copy is never a source.
    pub record: &'a ProjectRecord,
}

impl Sources<'_> {
    /// A team with these rules and skills, and no servers yet.
    pub fn read(&self, rules: &[RelPath], skills: &[RelPath]) -> Result<Team> {
        let mut team = Team::default();
        if !rules.is_empty() {
            self.read_rules(&mut team, rules)?;
        }
        for listed in skills {
            let (path, is_folder) = self.open(&mut team, config::SKILLS_KEY, listed)?;
            if !is_folder {
                let error =
                    Error::new(format!("{listed}: a skill is a folder, and this is a file"));
                return Err(error.hint(format!("list the folder that holds the {SKILL_MD}")));
            }
            if self.is_skill(&path) && self.is_copy_of_skill(&path) {
                return Err(is_a_copy(listed));
            }
            self.read_skills(&mut team, listed.file_name(), &path, 0)?;
        }
        Ok(team)
    }

    /// Whether the folder has a `SKILL.md`, in any letter case, so that a wrong one is reported.
    pub fn is_skill(&self, folder: &RelPath) -> bool {
        let has = |name: &str| self.files.tree.has(&format!("{folder}/{name}"));
        has(SKILL_MD) || has("skill.md") || has("Skill.md") || has("SKILL.MD")
    }

    pub fn is_copy_of_skill(&self, folder: &RelPath) -> bool {
        self.record.contains_key(&format!("{folder}/{SKILL_MD}"))
            && self.folders.holds_skill(folder)
    }

    pub fn is_copy_of_rule(&self, file: &RelPath) -> bool {
        self.record.contains_key(&**file) && self.folders.rule_at(file).is_some()
    }

    fn open(&self, team: &mut Team, key: &str, listed: &RelPath) -> Result<(RelPath, bool)> {
        if !self.files.tree.has(&self.files.tree.resolve(listed)?) {
            let absent = self.files.tree.root().join(&**listed);
            let left_out = self.files.git.folder(listed)?.not_checked_out(&absent, |_| true);
            if !left_out.is_empty() || self.files.git.status(listed)? == PathStatus::NotCheckedOut {
                return Err(listing::not_checked_out(listed));
            }
            let cause =
                format!("{listed} is listed under `{key}` in {}, but is not there", config::PATH);
            return Err(Error::new(cause).hint("create it, or take it off that list"));
        }
        let (path, is_folder) = self.files.follow(listed)?;
        if self.files.is_ignored(&path, is_folder)? {
            team.warnings.push(format!(
                "git ignores {path}, so other clones lack this source, and its copies may be committed; have git track it"
            ));
        }
        team.listed.push(path.clone());
        Ok((path, is_folder))
    }

    fn read_rules(&self, team: &mut Team, rules: &[RelPath]) -> Result<()> {
        let edited: Vec<_> =
            BLOCK_FILES.iter().filter_map(|name| self.files.tree.resolve(name).ok()).collect();
        let mut by_folded_name = BTreeMap::new();
        for listed in rules {
            let (path, is_folder) = self.open(team, config::RULES_KEY, listed)?;
            let mut files = Vec::new();
            if is_folder {
                let folder = path;
                for file in self.files.files_in(&folder) {
                    let ListedFile { name, path, .. } = file?;
                    let place = folder.join(&name);
                    if place != path
                        && self.is_copy_of_rule(&path)
                        && self.folders.rule_at(&place).is_none()
                    {
                        return Err(is_a_copy(&place));
                    }
                    if rule::is_markdown(&name) && !self.is_copy_of_rule(&path) {
                        files.push((name.to_string(), path));
                    }
                }
            } else if self.is_copy_of_rule(&path) {
                return Err(is_a_copy(listed));
            } else {
                files.push((listed.file_name().to_owned(), path));
            }
            for (name, path) in files {
                if edited.iter().any(|file| *file == *path) {
                    let error =
                        Error::new(format!("{path} gets grove's blocks, so it cannot be a rule"));
                    return Err(
                        error.hint("move the text to share into a file of its own, and list that")
                    );
                }
                let (name, rule) = self.read_rule(&name, &path)?;
                // Two names that differ only in case would be one file on macOS and Windows.
                let name = by_folded_name.entry(name.to_lowercase()).or_insert(name);
                match team.rules.get(name) {
                    Some(first) if first.file_hash() != rule.file_hash() => {
                        return Err(same_name("rules", name, &first.source, &path));
                    }
                    // Of two that are alike, one that lies where an agent looks can pass for a copy.
                    Some(first) if self.folders.rule_at(&first.source).is_none() => {}
                    Some(_) if self.folders.rule_at(&path).is_some() => {}
                    _ => drop(team.rules.insert(name.clone(), rule)),
                }
            }
        }
        Ok(())
    }

    fn read_rule(&self, name: &str, path: &RelPath) -> Result<(Name, Rule)> {
        let (form, name) = match self.folders.rule_at(path) {
            Some((folder, name)) => (folder.form, Some(name)),
            None => (rule::form_by_ending(path), rule::name_of(name)),
        };
        let name = rule::checked_name(name, path)?;
        let rule = Rule::read(self.files, path, form)?;
        rule.refuse_on_request()?;
        Ok((name, rule))
    }

    fn read_skills(&self, team: &mut Team, name: &str, path: &RelPath, depth: usize) -> Result<()> {
        if self.is_skill(path) {
            return self.read_skill(team, name, path);
        }
        for entry in self.files.entries_in(path) {
            let entry = entry?;
            // Passing over such a link would delete the copy, which may be all that is left of the skill.
            let place = path.join(&entry.name);
            if place != entry.path
                && self.is_copy_of_skill(&entry.path)
                && !self.folders.holds_skill(&place)
            {
                return Err(is_a_copy(&place));
            }
            let is_groves = *entry.name == *Name::grove() && self.folders.holds_skill(&entry.path);
            if entry.is_folder
                && !entry.is_ignored
                && !is_groves
                && !self.is_copy_of_skill(&entry.path)
                && depth <= MAX_SKILL_DEPTH
            {
                self.read_skills(team, &entry.name, &entry.path, depth + 1)?;
            }
        }
        Ok(())
    }

    fn read_skill(&self, team: &mut Team, name: &str, path: &RelPath) -> Result<()> {
        if self.folders.lie_within(path) || &**path == config::FOLDER {
            let error =
                Error::new(format!("{path}: this skill would hold files that grove writes"));
            return Err(error.hint("give it a folder of its own"));
        }
        let skill = Skill::read(self.files, path)?;
        skill.validate(name)?;
        for (file_name, file) in &skill.files {
            let place = path.join(file_name);
            let is_copied = self.record.get(&*file.source).is_some_and(|recorded| {
                recorded.resources.keys().any(|name| name.starts_with(SKILL_PREFIX))
            });
            if place != file.source && is_copied && !self.folders.holds_skill(path) {
                return Err(is_a_copy(&place));
            }
        }
        let name = match Name::parse(name) {
            Some(name) if !name.is_reserved() => name,
            _ => return Err(is_reserved(path)),
        };
        match team.skills.get(&name) {
            Some(first) if !first.differences(&skill).is_empty() => {
                return Err(same_name("skills", &name, &first.source, path));
            }
            Some(first) if !self.folders.holds_skill(&first.source) => {}
            Some(_) if self.folders.holds_skill(path) => {}
            _ => drop(team.skills.insert(name, skill)),
        }
        Ok(())
    }
}

fn is_a_copy(listed: &RelPath) -> Error {
    Error::new(format!("{listed} is on record as a copy, so it cannot be a source"))
        .hint("list its source instead, or copy it to a folder that no agent reads and list that")
}
