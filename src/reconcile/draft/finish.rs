//! The last step of a draft: the config's own changes, and the transaction.

use super::Draft;
use crate::config::{self, takeover};
use crate::error::Result;
use crate::host::meaning;
use crate::reconcile::apply::{self, Transaction, Write};
use crate::reconcile::declare::{self, ConfigEdits, EditBasis};
use crate::reconcile::describe::LEAVING;
use crate::reconcile::report::{Action, Change, Summary};

impl Draft<'_> {
    /// Adds the config's own changes, which come last because it records all the others.
    /// Returns the summary, its digest and the writes.
    pub fn finish(mut self, ignore: &[String]) -> Result<(Summary, String, Transaction)> {
        let (config, declaration) = (self.config, self.declaration);
        let is_busy = self.summary.changes.iter().any(|change| !change.is_local);
        let pins = std::mem::take(&mut self.pins);
        let basis = EditBasis { declaration, ignore, record: &self.record, is_busy };
        let edits = ConfigEdits::new(config, &basis, &self.request.additions, &pins);
        let stays =
            !self.request.destroy || declare::has_users_settings(config) || !ignore.is_empty();
        let after = if stays { Some(edits.apply(config, &self.record)?) } else { None };
        let write = self.config_write(&config.path, &config.file, after);

        let is_only_change = !is_busy && config.record.as_ref() != Some(&self.record);
        if let Some(change) = edits.change(config, stays, is_only_change) {
            let facts = change.diff.clone();
            self.add(change, &facts);
        }
        if config.takeover.explore_file.is_some() {
            let reason = if stays { takeover::SETTINGS_MIGRATE } else { LEAVING };
            let path = takeover::EXPLORE_PATH;
            self.add(Change::new(path, "config", Action::Delete, reason, String::new()), "");
            let removal = self.config_write(path, &config.takeover.explore_file, None);
            self.writes.push(removal);
        }
        if self.request.destroy {
            self.say_what_stays(stays);
        }
        let mut all = self.record;
        all.append(&mut self.intent);
        let mut keep_folders: Vec<_> =
            all.values().filter_map(|file| file.origin.folder.clone()).collect();
        keep_folders.extend(declaration.team.listed.iter().map(ToString::to_string));
        keep_folders.dedup();
        let transaction = Transaction {
            intent: if self.writes.is_empty() { None } else { Some(edits.apply(config, &all)?) },
            managed: all.into_keys().chain([config.path.clone()]).collect(),
            keep_folders,
            writes: self.writes,
            config: write,
            journals: self.journals,
        };
        Ok((self.summary, meaning::digest(self.facts.as_bytes()), transaction))
    }

    fn config_write(
        &mut self,
        path: &str,
        before: &Option<Vec<u8>>,
        after: Option<Vec<u8>>,
    ) -> Write {
        let write = declare::config_write(path, before.clone(), after);
        if let Some(backup) = &write.backup {
            self.summary.notices.push(format!(
                "{path} has a comment that cannot stay, so it is first saved as {backup}"
            ));
        }
        write
    }

    fn say_what_stays(&mut self, config_stays: bool) {
        if config_stays {
            let why = "it has settings or keys of yours";
            self.summary.notices.push(format!("{} stays, in mode grammars: {why}", config::PATH));
        }
        let ignored = self.record.keys().map(|path| {
            format!("grove's content in {path} stays: the file is listed under `ignore`, or not checked out")
        });
        let is_groves = |path: &String| {
            path == config::PATH
                || self.journals.obsolete.contains(path)
                || (path == takeover::EXPLORE_PATH && self.config.takeover.explore_file.is_some())
        };
        let others = apply::folder_contents(self.tree)
            .into_iter()
            .filter(|path| !is_groves(path))
            .map(|path| format!("{path} stays"));
        self.summary.notices.extend(ignored.chain(others));
    }
}
