//! Which files of a source make up the module. A repository has much else, which is never read.

use std::collections::HashSet;

use super::files::ModuleFiles;
use crate::config::folders::SKILL_MD;
use crate::config::{Name, RULES_KEY, SKILLS_KEY};
use crate::error::{Error, Result};
use crate::project::{RelPath, folders_above};
use crate::team::listing::is_litter;
use crate::team::{rule, skill};

pub const MANIFEST: &str = "module.json";
const PARTS: [&str; 3] = [MANIFEST, RULES_KEY, SKILLS_KEY];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SourceLayout {
    Module,
    /// The source is one skill, whose own folder may be called `rules`.
    Skill,
}

impl SourceLayout {
    /// The layout of a source with these names at its top.
    pub fn of(names: &[&str]) -> Result<Self> {
        if names.contains(&SKILL_MD) && !names.contains(&MANIFEST) && !names.contains(&SKILLS_KEY) {
            return Ok(Self::Skill);
        }
        for part in PARTS.into_iter().filter(|part| !names.contains(part)) {
            if let Some(name) = names.iter().find(|name| name.eq_ignore_ascii_case(part)) {
                let error = Error::new(format!("{name} counts only in lower case"));
                return Err(error.hint(format!("rename it to {part}")));
            }
        }
        if names.iter().any(|name| PARTS.contains(name)) {
            Ok(Self::Module)
        } else {
            Err(no_module())
        }
    }

    /// The names at the source's top that are read; none stands for all.
    pub fn parts(self) -> &'static [&'static str] {
        match self {
            Self::Module => &PARTS,
            Self::Skill => &[],
        }
    }

    pub fn reads(self, path: &str) -> bool {
        self == Self::Skill || path.split('/').next().is_some_and(|top| PARTS.contains(&top))
    }

    /// Keeps the manifest, the rules and the files of skills, without litter and files of secrets.
    pub fn select<T>(self, listed: &mut Vec<T>, path_of: impl Fn(&T) -> &str) {
        let skills: HashSet<String> =
            listed.iter().filter_map(|item| skill_folder(path_of(item))).map(Into::into).collect();
        listed.retain(|item| {
            let path = path_of(item);
            let is_part = match path.split_once('/') {
                _ if self == Self::Skill => true,
                Some((RULES_KEY, _)) => rule::is_markdown(path),
                Some(_) => folders_above(path).any(|folder| skills.contains(folder)),
                None => path == MANIFEST,
            };
            is_part && skill::belongs_in_a_copy(path) && !path.split('/').any(is_litter)
        });
    }

    /// The files where a copy has them. A single skill gets a folder of the module's `name`.
    pub fn arrange(self, name: &Name, files: &ModuleFiles) -> ModuleFiles {
        let folder = RelPath::of_name(SKILLS_KEY, name);
        let place = |path: &RelPath| match self {
            Self::Module => path.clone(),
            Self::Skill => folder.join(path),
        };
        files.iter().map(|(path, file)| (place(path), file.clone())).collect()
    }
}

/// The folder of the skill whose main file this is, in any letter case, so that a wrong one is reported.
pub fn skill_folder(path: &str) -> Option<&str> {
    let (folder, name) = path.rsplit_once('/')?;
    let is_in_skills = folder.split('/').next() == Some(SKILLS_KEY);
    if is_in_skills && name.eq_ignore_ascii_case(SKILL_MD) { Some(folder) } else { None }
}

pub fn no_module() -> Error {
    Error::new(
        "this is no module: it has no rules/NAME.md, no skills/NAME/SKILL.md and no module.json with `servers`",
    )
    .hint("check the source, or name the module's folder in it with --path")
}
