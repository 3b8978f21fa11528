//! A plan in the making: each file's changes, its writes and its record, gathered one by one.

mod finish;

use std::collections::BTreeMap;
use std::path::Path;

use super::apply::{self, Journals, Write};
use super::describe::Describer;
use super::differ::{self, Reason, Verdict};
use super::manifest::Declaration;
use super::modules::ModulePlan;
use super::observe::{HostFile, Observation, Observer, SlotState};
use super::prepare::{self, Surroundings};
use super::report::{Action, Change, Summary};
use super::request::Request;
use super::shadow;
use super::slot::Slot;
use crate::config::agents::Agent;
use crate::config::modules::Pin;
use crate::config::record::{FileRecord, ProjectRecord};
use crate::config::{Config, Mode, Name};
use crate::error::{Error, Result};
use crate::git::PathStatus;
use crate::platform;
use crate::project::{MAX_FILE_BYTES, Tree};
use crate::team::{ResourceId, Sources};

pub struct Draft<'a> {
    tree: &'a Tree,
    sources: &'a Sources<'a>,
    request: &'a Request,
    config: &'a Config,
    declaration: &'a Declaration,
    files: &'a [HostFile],
    /// The folders that grove found empty, and that may hold files of its by now.
    found_empty: Vec<&'a str>,
    summary: Summary,
    /// What the digest is taken of.
    facts: String,
    record: ProjectRecord,
    /// The record of the files that change, while they do.
    intent: ProjectRecord,
    writes: Vec<Write>,
    /// The pins that change.
    pins: BTreeMap<Name, Option<Pin>>,
    journals: Journals,
}

/// Whether the file of this name would be there without grove.
pub fn exists_without_grove(tree: &Tree, files: &[HostFile], name: &str) -> bool {
    files
        .iter()
        .find(|file| file.names.contains(&name))
        .map_or_else(|| tree.has(name), prepare::is_users)
}

/// The file's record, if nothing about the file changes. That is so for most files of most plans.
fn unchanged_record<'f>(file: &'f HostFile, verdicts: &[Verdict]) -> Option<&'f FileRecord> {
    let record = file.record.as_ref()?;
    let is_settled = |state: &SlotState| match (&state.recorded, &state.wanted) {
        (Some(written), Some(wanted)) => {
            written.pending.is_empty() && written.fields == wanted.fields
        }
        _ => false,
    };
    let is_unchanged = file.our_side.is_none()
        && record.resources.len() == file.slots.len()
        && verdicts.iter().all(|verdict| *verdict == Verdict::InOrder)
        && file.slots.iter().all(is_settled);
    if is_unchanged { Some(record) } else { None }
}

impl<'a> Draft<'a> {
    pub fn new(
        sources: &'a Sources<'a>,
        request: &'a Request,
        config: &'a Config,
        declaration: &'a Declaration,
        observer: &Observer<'_>,
        seen: &'a Observation,
    ) -> Self {
        let summary = Summary {
            from: config.mode(),
            to: if request.destroy { None } else { Some(declaration.mode) },
            agents: declaration.agents.iter().map(|agent| agent.name).collect(),
            warnings: [&config.warnings[..], &declaration.team.warnings, &seen.strays].concat(),
            notices: declaration.team.notices.clone(),
            left_out: request.additions.left_out.clone(),
            ..Summary::default()
        };
        let facts = format!("{:?}", (summary.from, summary.to, &summary.agents));
        // A file that is ignored or not checked out keeps its record, for the day on which it is back.
        let stays = |path: &String| observer.ignores(path) || seen.not_checked_out.contains(path);
        let kept = sources.record.iter().filter(|(path, _)| stays(path));
        let record: ProjectRecord = kept.map(|(path, file)| (path.clone(), file.clone())).collect();
        let mut found_empty: Vec<_> = seen
            .files
            .iter()
            .filter_map(|file| file.record.as_ref()?.origin.folder.as_deref())
            .collect();
        found_empty.dedup();
        Self {
            tree: sources.files.tree,
            sources,
            request,
            config,
            declaration,
            files: &seen.files,
            found_empty,
            summary,
            facts,
            intent: ProjectRecord::new(),
            record,
            writes: Vec::new(),
            pins: BTreeMap::new(),
            journals: Journals::default(),
        }
    }

    pub fn add_modules(&mut self, modules: ModulePlan) {
        let ModulePlan { pins, changes, warnings, writes, journals, .. } = modules;
        for change in changes {
            let facts = format!("{:?} {} {pins:?}", change.action, change.reason);
            self.add(change, &facts);
        }
        self.summary.warnings.extend(warnings);
        self.writes.extend(writes);
        (self.pins, self.journals) = (pins, journals);
    }

    pub fn add_file(
        &mut self,
        file: &HostFile,
        remarks: &BTreeMap<ResourceId, Vec<String>>,
    ) -> Result<()> {
        let (path, is_absent) = (&file.path[..], file.content.is_none());
        let decide = |state: &SlotState| {
            let is_leaving = state.wanted.is_none()
                && (self.declaration.mode == Mode::Grammars
                    || self.declaration.team.released.contains(&state.resource)
                    || !self.is_read_by(file, &self.declaration.agents));
            differ::decide(state, is_leaving)
        };
        let mut verdicts: Vec<_> = file.slots.iter().map(decide).collect();
        if let Some(record) = unchanged_record(file, &verdicts) {
            self.record.insert(path.into(), record.clone());
            return Ok(());
        }
        let mut surroundings = Surroundings::default();
        if is_absent && file.is_wanted() {
            surroundings = self.surroundings(path);
            if let Some(hidden) = shadow::hidden_servers(self.tree, path) {
                verdicts[0] = Verdict::Conflict(Action::Create, Reason::WouldHide(hidden));
            }
        }
        if verdicts.iter().any(|verdict| verdict.action().is_some()) {
            surroundings.is_local = self.sources.files.git.status(path)? == PathStatus::Ignored;
        }
        let outcome = prepare::prepare(file, &verdicts, &surroundings)
            .map_err(|fault| fault.locate(path, file.bytes().unwrap_or_default()))?;
        if outcome.bytes.as_ref().is_some_and(|bytes| bytes.len() as u64 > MAX_FILE_BYTES) {
            let error = Error::new(format!(
                "{path}: with grove's content it would pass the limit of 16 MiB"
            ));
            return Err(error.hint("make it smaller"));
        }
        let is_local =
            is_absent && surroundings.is_local && file.record.as_ref() == Some(&outcome.record);
        let has_conflict = verdicts.iter().any(Verdict::is_conflict);
        let goes =
            !is_absent && !has_conflict && outcome.bytes.is_none() && !file.format().is_copy();

        let describer = Describer {
            declaration: self.declaration,
            to: self.summary.to,
            is_forced: self.request.force,
        };
        let (mut backup, mut pointers) = (None, &surroundings.pointers[..]);
        for (state, mut verdict) in file.slots.iter().zip(verdicts) {
            if state.slot == Slot::Import
                && verdict.action() == Some(Action::Delete)
                && outcome.bytes.is_some()
            {
                verdict = Verdict::Do(Action::Forget, Reason::Outlived);
            }
            if verdict == Verdict::Newer {
                let name = &state.name;
                self.summary.notices.push(format!(
                    "{path}: a newer grove wrote this {name}, so it stays; upgrade grove"
                ));
            }
            let remarks = remarks.get(&state.resource).map_or(&[][..], Vec::as_slice);
            let Some(mut change) = describer.change(path, state, &verdict, pointers, remarks)
            else {
                continue;
            };
            pointers = "";
            change.is_local = is_local;
            if let (Some(bytes), true) = (&file.content, self.needs_backup(file, state, &verdict)) {
                let backup = backup.get_or_insert_with(|| apply::backup_path(path, bytes));
                change.backup =
                    if change.action == Action::Conflict { None } else { Some(backup.clone()) };
            }
            if goes && change.team.is_none() {
                change.reason += "; the file holds nothing else, and goes too";
            }
            let hashes = (
                state.found.as_ref().map(|found| &found.hash),
                state.wanted.as_ref().map(|wanted| &wanted.hash),
            );
            self.add(change, &format!("{verdict:?} {hashes:?}"));
        }
        if file.our_side.is_some() {
            let reason = "its conflict markers lie only in what grove wrote, which is written anew";
            self.add(Change::new(path, "merge", Action::Update, reason, String::new()), "");
        }

        if outcome.bytes.is_some() && outcome.bytes != file.content {
            self.warn_of_side_effects(file, &surroundings);
        }
        let executable =
            file.slots[0].wanted.as_ref().and_then(|wanted| wanted.content.is_executable());
        let changes_mode = executable.is_some() && executable != file.is_executable;
        // Where the file is gone already, the folders that were made for it may still be there.
        if outcome.bytes != file.content || outcome.bytes.is_none() || changes_mode {
            self.writes.push(Write {
                backup,
                executable,
                is_blocked: file.is_blocked,
                ..Write::plain(path, file.content.clone(), outcome.bytes)
            });
        }
        if !outcome.intent.resources.is_empty() {
            self.intent.insert(path.into(), outcome.intent);
        }
        if !outcome.record.resources.is_empty() {
            self.record.insert(path.into(), outcome.record);
        }
        Ok(())
    }

    fn is_read_by(&self, file: &HostFile, agents: &[&Agent]) -> bool {
        agents.iter().any(|agent| match file.format().is_copy() {
            true => self.sources.folders.is_read_by(&file.path, agent),
            false => agent.configs.iter().any(|name| file.names.contains(name)),
        })
    }

    /// Whether the change may cost something that exists nowhere else.
    fn needs_backup(&self, file: &HostFile, state: &SlotState, verdict: &Verdict) -> bool {
        let (Some(found), team) = (&state.found, &self.declaration.team) else {
            return verdict.is_conflict();
        };
        match verdict {
            Verdict::Conflict(..) | Verdict::Do(_, Reason::Preferred) => true,
            _ if !state.resource.is_teams() => false,
            Verdict::Do(Action::Update | Action::Delete, _)
                if differ::is_respelt_in_copy(state) =>
            {
                true
            }
            Verdict::Do(Action::Update, _) if state.slot.is_copy() => found.has_users_additions(),
            Verdict::Do(Action::Update, _) => found.commented,
            Verdict::Do(Action::Delete, _) if state.is_adopted() => true,
            // Only the record says that these are copies: the user may take the first for a source, and
            // the second is no declared agent's.
            Verdict::Do(Action::Delete, _) if state.slot.is_copy() => {
                let is_doubtful = team.listed.iter().any(|folder| folder.holds(&file.path))
                    || !(self.is_read_by(file, &self.config.agents())
                        || self.is_read_by(file, &self.declaration.agents));
                is_doubtful && !team.has_source_of(&state.resource, &found.hash)
            }
            _ => false,
        }
    }

    /// What writing to this file does that its diff does not show.
    fn warn_of_side_effects(&mut self, file: &HostFile, surroundings: &Surroundings) {
        let (path, warnings) = (&file.path, &mut self.summary.warnings);
        if file.content.is_some() && platform::is_hard_linked(&self.tree.root().join(path)) {
            warnings.push(format!(
                "{path} is a hard link, and its other names keep the old content; make them symbolic links to keep them alike"
            ));
        }
        if !file.is_wanted() || !file.format().is_grooves() {
            return;
        }
        if file.content.is_none() {
            warnings.push(format!(
                "creating {path} makes groove skip its first-run set-up, which picks a provider that is installed; start groove once before you apply, or declare groove.defaultProvider"
            ));
        }
        if file.content.is_none() || !surroundings.is_local {
            warnings.push(format!("groove keeps a token in {path}, so keep that file out of git"));
        }
    }

    /// For an entry of the record that no agent's file leads to, as after a link was changed.
    pub fn forget(&mut self, path: &str, name: &str) {
        let reason = "no agent's file leads there now, so grove does not touch it; remove what is left by hand";
        self.add(Change::new(path, name, Action::Forget, reason, String::new()), "");
    }

    fn add(&mut self, change: Change, facts: &str) {
        self.facts += &format!("\n{:?}", (&change.path, &change.resource, facts));
        self.summary.changes.push(change);
    }

    fn surroundings(&self, path: &str) -> Surroundings {
        let hidden =
            shadow::hidden_by(path, |name| exists_without_grove(self.tree, self.files, name));
        let pointers = hidden.map(|(_, pointer)| pointer + "\n").collect::<Vec<_>>().join("\n");
        let inherited = self.found_empty.iter().find(|folder| Path::new(path).starts_with(folder));
        let empty_folder =
            self.tree.empty_folder_above(path).or(inherited.map(ToString::to_string));
        Surroundings { pointers, empty_folder, is_local: false }
    }
}
