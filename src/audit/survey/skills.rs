//! The folders in each agent's folder of skills.

use bstr::ByteSlice;

use super::{AgentVersion, ResourceDefinition, Surveyor};
use crate::audit::AuditCheck;
use crate::config::Name;
use crate::config::agents::AGENTS;
use crate::config::folders::SKILL_MD;
use crate::config::servers::tokens;
use crate::error::Result;
use crate::team::{self, ListedFile, ResourceKind, Skill, generators};

impl Surveyor<'_> {
    pub(super) fn skills(&mut self) -> Result<()> {
        for folder in team::skill_folders() {
            let Some(path) = self.open_folder(folder)?.cloned() else { continue };
            for entry in self.sources.files.entries_in(&path) {
                let entry = match entry {
                    Ok(entry) if !entry.is_folder || *entry.name == *Name::grove() => continue,
                    Ok(entry) => entry,
                    Err(error) => {
                        self.survey.folders.entry(path.clone()).or_default().insert(None);
                        self.report(AuditCheck::Invalid, error.message);
                        continue;
                    }
                };
                if !entry.is_ignored && !self.sources.is_copy_of_skill(&entry.path) {
                    self.survey
                        .folders
                        .entry(path.clone())
                        .or_default()
                        .insert(Some(entry.path.clone()));
                }
                if self.sources.is_skill(&entry.path) {
                    let version = self.skill_version(folder, &entry)?;
                    self.item(ResourceKind::Skill, &entry.name).versions.push(version);
                }
            }
        }
        Ok(())
    }

    fn skill_version(&mut self, folder: &'static str, entry: &ListedFile) -> Result<AgentVersion> {
        let files = self.sources.files;
        let path = format!("{folder}/{}", entry.name);
        let readers = AGENTS.iter().filter(|agent| agent.skill_folders.contains(&folder)).collect();
        let read = Skill::read(files, &entry.path);
        let definition = read.clone().map(ResourceDefinition::Skill).map_err(|error| error.message);
        let mut version = AgentVersion::new(path.clone(), readers, definition);
        // The source is listed by where it lies, so its folder there must have the name too.
        let checked = read.and_then(|skill| {
            skill.validate(&entry.name)?;
            skill.validate(entry.path.file_name()).map(|()| skill)
        });
        let skill = match checked {
            Ok(skill) => skill,
            Err(error) => {
                self.report(AuditCheck::Invalid, &error.message);
                version.flaw = Some(error.message);
                return Ok(version);
            }
        };
        for (name, file) in &skill.files {
            if file.bytes.to_str().is_ok_and(|text| !tokens::in_running_text(text).is_empty()) {
                let message = format!("{} seems to hold a credential", file.source);
                self.report(AuditCheck::Credential, &message);
                version.flaw = Some(message);
            }
            if **name == *SKILL_MD {
                version.restriction =
                    generators::of_file(files.tree, ResourceKind::Skill, &path, &file.bytes);
            }
        }
        if let Some(generated) = &version.restriction {
            self.report(AuditCheck::Generated, generated);
        }
        if entry.is_ignored || files.is_ignored(&entry.path, true)? {
            version.flaw = Some(format!("git ignores {}", entry.path));
        }
        Ok(version)
    }
}
