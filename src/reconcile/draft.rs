//! A plan in the making: each file's changes, its writes and its record, gathered one by one.

use std::path::Path;

use super::apply::{self, Transaction, Write};
use super::declare::{self, Edits};
use super::differ::{self, Reason, Verdict};
use super::manifest::Declaration;
use super::observe::{HostFile, Observation, Observer, Resource};
use super::prepare::{self, Site};
use super::report::{Action, Change, Summary};
use super::request::Request;
use super::resource::Kind;
use super::{fragment, shadow};
use crate::config::record::Record;
use crate::config::{self, Config};
use crate::error::{Error, Result};
use crate::git::{self, PathStatus};
use crate::host::meaning;
use crate::platform;
use crate::project::{MAX_FILE_BYTES, Tree};

pub struct Draft<'a> {
    tree: &'a Tree,
    request: &'a Request,
    config: &'a Config,
    summary: Summary,
    /// What the digest is taken of.
    facts: String,
    record: Record,
    intent: Record,
    writes: Vec<Write>,
}

/// Whether the file of this name would be there without grove.
pub fn is_users(tree: &Tree, files: &[HostFile], name: &str) -> bool {
    files
        .iter()
        .find(|file| file.names.contains(&name))
        .map_or_else(|| tree.has(name), prepare::is_users)
}

impl<'a> Draft<'a> {
    pub fn new(
        tree: &'a Tree,
        request: &'a Request,
        config: &'a Config,
        declaration: &Declaration,
        observer: &Observer<'_>,
        seen: &Observation,
    ) -> Self {
        let summary = Summary {
            from: config.mode(),
            to: (!request.destroy).then_some(declaration.mode),
            agents: declaration.agents.iter().map(|agent| agent.name).collect(),
            warnings: [&config.warnings[..], &seen.strays].concat(),
            ..Summary::default()
        };
        let facts = format!("{:?}", (summary.from, summary.to, &summary.agents));
        // A file that is ignored or not checked out keeps its record, for the day on which it is back.
        let mut record = config.record.clone().unwrap_or_default();
        record.retain(|path, _| observer.ignores(path) || seen.not_checked_out.contains(path));
        Self {
            tree,
            request,
            config,
            summary,
            facts,
            intent: record.clone(),
            record,
            writes: Vec::new(),
        }
    }

    pub fn add_file(&mut self, file: &HostFile, files: &[HostFile]) -> Result<()> {
        let (path, is_absent) = (&file.path[..], file.content.is_none());
        let mut verdicts: Vec<_> = file.resources.iter().map(differ::decide).collect();
        let mut site = Site::default();
        if is_absent && file.resources[0].wanted.is_some() {
            site = self.site(path, files);
            if let Some(hidden) = shadow::hidden_servers(self.tree, path) {
                verdicts[0] = Verdict::Conflict(Action::Create, Reason::WouldHide(hidden));
            }
        }
        if verdicts.iter().any(|verdict| verdict.action().is_some()) {
            site.is_local = git::status_of(self.tree.root(), path)? == PathStatus::Ignored;
        }
        let outcome = prepare::prepare(file, &verdicts, &site)
            .map_err(|fault| fault.locate(path, file.bytes().unwrap_or_default()))?;
        if outcome.bytes.as_ref().is_some_and(|bytes| bytes.len() as u64 > MAX_FILE_BYTES) {
            let error = Error::new(format!(
                "{path}: with grove's content it would pass the limit of 16 MiB"
            ));
            return Err(error.hint("make it smaller"));
        }
        let has_conflict = verdicts.iter().any(|verdict| matches!(verdict, Verdict::Conflict(..)));
        let backup =
            file.bytes().filter(|_| has_conflict).map(|bytes| apply::backup_path(path, bytes));
        let is_local = is_absent && site.is_local && file.record.as_ref() == Some(&outcome.record);

        for (resource, verdict) in file.resources.iter().zip(&mut verdicts) {
            let is_deleted = verdict.action() == Some(Action::Delete);
            if resource.kind == Kind::Import && is_deleted && outcome.bytes.is_some() {
                *verdict = Verdict::Do(Action::Forget, Reason::Outlived);
            }
            let Some(mut change) = self.describe(path, resource, verdict, &site) else { continue };
            change.is_local = is_local;
            change.backup = backup
                .clone()
                .filter(|_| self.request.force && matches!(verdict, Verdict::Conflict(..)));
            if !is_absent && !has_conflict && outcome.bytes.is_none() {
                change.reason += "; the file holds nothing else, and goes too";
            }
            let hashes = (
                resource.found.as_ref().map(|found| &found.hash),
                resource.wanted.as_ref().map(|wanted| &wanted.hash),
            );
            self.add(change, &format!("{verdict:?} {hashes:?}"));
        }

        if outcome.bytes.is_some() && outcome.bytes != file.content {
            self.warn_of_side_effects(file, &site);
        }
        // Where the file is gone already, the folders that were made for it may still be there.
        if outcome.bytes != file.content || outcome.bytes.is_none() {
            self.writes
                .push(Write { backup, ..Write::plain(path, file.content.clone(), outcome.bytes) });
        }
        self.intent.insert(path.into(), outcome.intent);
        if !outcome.record.resources.is_empty() {
            self.record.insert(path.into(), outcome.record);
        }
        Ok(())
    }

    /// What writing to this file does that its diff does not show.
    fn warn_of_side_effects(&mut self, file: &HostFile, site: &Site) {
        let (path, warnings) = (&file.path, &mut self.summary.warnings);
        if platform::is_hard_linked(&self.tree.root().join(path)) {
            warnings.push(format!(
                "{path} is a hard link, and its other names keep the old content; make them symbolic links to keep them alike"
            ));
        }
        if !file.is_wanted() || !matches!(file.resources[0].kind, Kind::Setting(_)) {
            return;
        }
        if file.content.is_none() {
            warnings.push(format!(
                "creating {path} makes groove skip its first-run set-up, which picks a provider that is installed; start groove once before you apply, or declare groove.defaultProvider"
            ));
        }
        if file.content.is_none() || !site.is_local {
            warnings.push(format!("groove keeps a token in {path}, so keep that file out of git"));
        }
    }

    /// For an entry of the record that no agent's file leads to, as after a link was changed.
    pub fn forget(&mut self, path: &str, name: &str) {
        let reason = "no agent's file leads there now, so grove does not touch it; remove what is left by hand";
        self.add(Change::new(path, name, Action::Forget, reason, String::new()), "");
    }

    /// Adds the config's own changes, which come last because it records all the others.
    /// Returns the summary, its digest and the writes.
    pub fn finish(
        mut self,
        declaration: &Declaration,
        ignore: &[String],
    ) -> Result<(Summary, String, Transaction)> {
        let config = self.config;
        let is_busy = self.summary.changes.iter().any(|change| !change.is_local);
        let edits = Edits::new(config, declaration, ignore, is_busy);
        let stays =
            !self.request.destroy || declare::has_users_settings(config) || !ignore.is_empty();
        let after = stays.then(|| edits.apply(config, &self.record)).transpose()?;
        let write = self.config_write(&config.path, &config.file, after);

        let is_only_change = !is_busy && config.record.as_ref() != Some(&self.record);
        if let Some(change) = edits.change(config, stays, is_only_change) {
            let facts = change.diff.clone();
            self.add(change, &facts);
        }
        if config.old_file.is_some() {
            let reason = if stays {
                "its settings migrate to `explore` in .grove/config.json"
            } else {
                fragment::LEAVING
            };
            self.add(
                Change::new(config::OLD_PATH, "config", Action::Delete, reason, String::new()),
                "",
            );
            let removal = self.config_write(config::OLD_PATH, &config.old_file, None);
            self.writes.push(removal);
        }
        if self.request.destroy {
            self.say_what_stays(stays);
        }
        let transaction = Transaction {
            intent: (!self.writes.is_empty())
                .then(|| edits.apply(config, &self.intent))
                .transpose()?,
            managed: self.intent.keys().cloned().chain([config.path.clone()]).collect(),
            keep_folders: self.intent.into_values().filter_map(|file| file.origin.folder).collect(),
            writes: self.writes,
            config: write,
        };
        Ok((self.summary, meaning::digest(self.facts.as_bytes()), transaction))
    }

    fn add(&mut self, change: Change, facts: &str) {
        self.facts += &format!("\n{:?}", (&change.path, &change.resource, facts));
        self.summary.changes.push(change);
    }

    fn site(&self, path: &str, files: &[HostFile]) -> Site {
        let hidden = shadow::hidden_by(path, |name| is_users(self.tree, files, name));
        let pointers = hidden.map(|(_, pointer)| pointer + "\n").collect::<Vec<_>>().join("\n");
        // A folder that grove found empty may hold another of its files by now.
        let mut found_empty =
            files.iter().filter_map(|file| file.record.as_ref()?.origin.folder.clone());
        let inherited = found_empty.find(|folder| Path::new(path).starts_with(folder));
        Site {
            pointers,
            empty_folder: self.tree.empty_folder_above(path).or(inherited),
            is_local: false,
        }
    }

    fn describe(
        &mut self,
        path: &str,
        resource: &Resource,
        verdict: &Verdict,
        site: &Site,
    ) -> Option<Change> {
        let (kind, name) = (&resource.kind, resource.kind.name());
        let (action, reason) = match verdict {
            Verdict::Do(action, reason) | Verdict::Conflict(action, reason) => (*action, reason),
            Verdict::InOrder => return None,
            Verdict::Newer => {
                self.summary.notices.push(format!(
                    "{path}: a newer grove wrote this {name}, so it stays; upgrade grove"
                ));
                return None;
            }
        };
        let diff = match action {
            Action::Adopt | Action::Forget => String::new(),
            _ => fragment::diff(resource, &site.pointers),
        };
        let change = Change::new(
            path,
            &name,
            action,
            fragment::explain(reason, kind, self.summary.to),
            diff,
        );
        Some(match verdict {
            Verdict::Conflict(..) if !self.request.force => Change {
                action: Action::Conflict,
                ways_out: fragment::ways_out(reason, kind, path),
                ..change
            },
            _ => change,
        })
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
        let settings =
            format!("{} stays, in mode grammars: it has settings or keys of yours", config::PATH);
        let ignored = self.record.keys().map(|path| {
            format!("grove's content in {path} stays: the file is listed under `ignore`, or not checked out")
        });
        let is_groves = |path: &String| {
            path == config::PATH || (path == config::OLD_PATH && self.config.old_file.is_some())
        };
        let others = apply::folder_contents(self.tree)
            .into_iter()
            .filter(|path| !is_groves(path))
            .map(|path| format!("{path} stays"));
        self.summary
            .notices
            .extend(config_stays.then_some(settings).into_iter().chain(ignored).chain(others));
    }
}
