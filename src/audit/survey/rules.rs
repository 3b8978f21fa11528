//! The files in each agent's folder of rules, and the blocks of the rules that are declared.

use bstr::ByteSlice;

use super::{AgentVersion, Dormancy, ResourceDefinition, ResourceKey, Surveyor};
use crate::audit::AuditCheck;
use crate::config::agents::{AGENTS, Agent};
use crate::config::folders::RuleFolder;
use crate::config::servers::tokens;
use crate::error::Result;
use crate::host::meaning;
use crate::team::rule_file::RuleScope;
use crate::team::{self, ListedFile, ResourceKind, Rule, generators, rule};

impl Surveyor<'_> {
    pub(super) fn rules(&mut self) -> Result<()> {
        for folder in team::rule_folders() {
            let Some(path) = self.open_folder(folder.path)?.cloned() else { continue };
            for file in self.sources.files.files_and_ignored_in(&path) {
                match file {
                    Ok(file) if !rule::is_markdown(&file.name) => {}
                    Ok(file) => {
                        if !file.is_ignored && !self.sources.is_copy_of_rule(&file.path) {
                            let is_plain = file.path == path.join(&file.name);
                            let source = if is_plain { Some(file.path.clone()) } else { None };
                            self.survey.folders.entry(path.clone()).or_default().insert(source);
                        }
                        self.take_rule(folder, &file)?;
                    }
                    Err(error) => {
                        self.survey.folders.entry(path.clone()).or_default().insert(None);
                        self.report(AuditCheck::Invalid, error.message);
                    }
                }
            }
        }
        self.blocks();
        Ok(())
    }

    fn take_rule(&mut self, folder: &'static RuleFolder, file: &ListedFile) -> Result<()> {
        let files = self.sources.files;
        let (Some(name), true) = (rule::name_of(&file.name), file.name.ends_with(folder.ending))
        else {
            return Ok(());
        };
        let path = format!("{}/{}", folder.path, file.name);
        let read = Rule::read(files, &file.path, folder.form);
        let is_scoped = read.as_ref().is_ok_and(Rule::is_scoped);
        let readers = AGENTS.iter().filter(|agent| agent.reads_rule(folder, is_scoped)).collect();
        let definition = read.clone().map(ResourceDefinition::Rule).map_err(|error| error.message);
        let mut version = AgentVersion::new(path.clone(), readers, definition);
        match &read {
            Err(error) => self.report(AuditCheck::Invalid, &error.message),
            Ok(rule) if rule.scope == RuleScope::OnRequest => {
                version.dormancy = Some(Dormancy::OnRequest);
                version.restriction = Some(format!("{path} applies only on request"));
            }
            Ok(_) => {}
        }
        let bytes = files.tree.read(&file.path).ok().flatten().unwrap_or_default();
        if !tokens::in_running_text(&bytes.to_str_lossy()).is_empty() {
            self.report(AuditCheck::Credential, format!("{path} seems to hold a credential"));
            version.flaw = Some(format!("{path} seems to hold a credential"));
        }
        if let Some(generated) = generators::of_file(files.tree, ResourceKind::Rule, &path, &bytes)
        {
            self.report(AuditCheck::Generated, &generated);
            version.restriction = Some(generated);
        }
        // Listed by its target, a linked rule would take that file's name and form.
        let as_listed = match self.sources.folders.rule_at(&file.path) {
            Some((other, name)) => (other.form, Some(name)),
            None => (rule::form_by_ending(&file.path), rule::name_of(file.path.file_name())),
        };
        if name.is_reserved() || as_listed != (folder.form, Some(name.clone())) {
            version.flaw = Some(format!(
                "{path} has a reserved name, or links to a file of another name or form"
            ));
        }
        if file.is_ignored || files.is_ignored(&file.path, false)? {
            version.flaw = Some(format!("git ignores {}", file.path));
        }
        self.item(ResourceKind::Rule, &name).versions.push(version);
        Ok(())
    }

    /// Adds the versions of the declared rules that lie in, or are imported by, instruction files.
    fn blocks(&mut self) {
        let mut readers_by_path: Vec<(String, Vec<&'static Agent>)> = Vec::new();
        for (agent, files) in &self.survey.instructions {
            for file in files {
                match readers_by_path.iter_mut().find(|(path, _)| *path == file.path) {
                    Some((_, readers)) => readers.push(agent),
                    None => readers_by_path.push((file.path.clone(), vec![agent])),
                }
            }
        }
        for (ResourceKey { name, .. }, item) in &mut self.survey.items {
            let Some(ResourceDefinition::Rule(rule)) = &item.declared else { continue };
            for (path, readers) in &readers_by_path {
                let file = self.outlook.file(path);
                let mut found = rule.clone();
                if let Some(block) = file.block(name) {
                    let hash =
                        meaning::of_markdown(&file.bytes()[block.inside.clone()].to_str_lossy());
                    if hash != meaning::of_markdown(&rule.block()) {
                        found.body_hash = hash;
                    }
                } else if *path != *rule.source {
                    continue;
                }
                item.versions.push(AgentVersion::new(
                    path.clone(),
                    readers.clone(),
                    Ok(ResourceDefinition::Rule(found)),
                ));
            }
        }
    }
}
