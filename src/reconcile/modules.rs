//! The part of a plan that concerns modules: which version of each applies, and what that does to its copy.
//!
//! A copy has one hash, in its pin, and no slots. So it is decided here as a whole, before the
//! declaration that it feeds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::apply::{self, Journals, Write};
use super::observe::Observer;
use super::report::{Action, Change};
use super::request::{ModuleEdit, Request};
use crate::config::modules::{self, ModuleSource, Pin};
use crate::config::{Config, Name};
use crate::error::{Error, Result};
use crate::git::PathStatus;
use crate::project::{RelPath, folders_above};
use crate::team::module::journal::{self, Journal};
use crate::team::module::{self, Fetched, Module, ModuleCopy, ModuleFiles};
use crate::team::{self, ProjectFiles, ResourceId};
use crate::text::{count, some_of};

#[derive(Default)]
pub struct ModulePlan {
    /// Those whose resources the project gets.
    pub modules: Vec<Arc<Module>>,
    /// The versions that go, of a project that has sources among which their copies may lie.
    pub former: Vec<Module>,
    /// The resources of the modules that are removed.
    pub released: BTreeSet<ResourceId>,
    /// The pins that change; `None` takes one out.
    pub pins: BTreeMap<Name, Option<Pin>>,
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
    pub writes: Vec<Write>,
    pub journals: Journals,
    /// A copy is missing or unreadable, so nothing can be said about the files that come from it.
    pub is_incomplete: bool,
}

pub struct ModulePlanner<'a> {
    pub project: &'a ProjectFiles<'a>,
    pub config: &'a Config,
    pub observer: &'a Observer<'a>,
    pub request: &'a Request,
    /// False in mode `grammars`, where a module is only kept.
    pub is_in_use: bool,
}

/// One module, with all that is known about it.
struct ModuleState<'a> {
    name: &'a Name,
    pin: Option<&'a Pin>,
    copy: ModuleCopy,
}

impl ModulePlanner<'_> {
    pub fn plan(&self) -> Result<ModulePlan> {
        let (tree, pins, edits) = (self.project.tree, &self.config.modules, &self.request.modules);
        let mut plan = ModulePlan::default();
        let left_behind = journal::left_behind(tree);
        let mut names: BTreeSet<_> = left_behind.iter().map(|(name, _)| name).collect();
        names.extend(edits.keys());
        if self.is_in_use {
            names.extend(pins.keys());
        }
        for &name in &names {
            let own = left_behind.iter().filter(|(module, _)| module == name);
            let journals: Vec<_> = own.map(|(_, path)| Journal::read(tree, path)).collect();
            let pin = pins.get(name);
            let state =
                ModuleState { name, pin, copy: ModuleCopy::read(tree, name, pin, &journals)? };
            match edits.get(name) {
                None => self.keep(&mut plan, state)?,
                Some(ModuleEdit::Take(fetched)) => self.take(&mut plan, &state, fetched)?,
                Some(ModuleEdit::Remove) => self.remove(&mut plan, &state)?,
            }
        }
        for folder in tree.names_in(Path::new(modules::FOLDER)) {
            if let Ok(name) = modules::parse_name(&folder)
                && !names.contains(&name)
                && !pins.contains_key(&name)
            {
                plan.warnings.push(format!(
                    "{} is no declared module's copy, and is not read; delete it, or run `grove module add`",
                    modules::copy_path(&name)
                ));
            }
        }
        plan.journals.obsolete = left_behind.iter().map(|(_, path)| path.clone()).collect();
        Ok(plan)
    }

    fn keep(&self, plan: &mut ModulePlan, state: ModuleState<'_>) -> Result<()> {
        let ModuleState { name, pin, copy } = &state;
        let is_in_use = self.is_in_use && pin.is_some();
        let files = match &copy.pinned {
            Some(pinned) => {
                if self.rewrite(plan, &state, pinned, false)? > 0 {
                    let action = if pin.is_some() { Action::Update } else { Action::Delete };
                    plan.changes.push(change(
                        name,
                        action,
                        "an apply was cut short, and is finished",
                    ));
                }
                pinned
            }
            None if !is_in_use => return Ok(()),
            None if self.is_ignored(name) && !copy.found.is_empty() => &copy.found,
            None => {
                plan.changes.push(self.conflict(&state)?);
                match Module::parse(name, state.copy.found) {
                    Ok(edited) => plan.modules.push(Arc::new(edited)),
                    Err(_) => plan.is_incomplete = true,
                }
                return Ok(());
            }
        };
        if is_in_use {
            plan.modules.push(Arc::new(Module::parse(name, files.clone())?));
        }
        Ok(())
    }

    fn take(
        &self,
        plan: &mut ModulePlan,
        state: &ModuleState<'_>,
        fetched: &Fetched,
    ) -> Result<()> {
        let (ModuleState { name, pin: old, .. }, Fetched { pin, module }) = (state, fetched);
        if self.is_ignored(name) {
            let cause = format!(
                "{} is listed under `ignore`, so it stays as it is",
                modules::copy_path(name)
            );
            return Err(Error::new(cause).hint("take it off that list"));
        }
        if let Some(twin) = self
            .config
            .modules
            .keys()
            .find(|other| other != name && other.eq_ignore_ascii_case(name))
        {
            return Err(modules::differs_only_in_case(twin));
        }
        let from = match &pin.address.source {
            // Each project spells the way to a folder differently, which must not make its change a distinct one.
            ModuleSource::Folder(path) if path.is_relative() => "its folder".into(),
            source => source.to_string(),
        };
        let (action, reason) = match old {
            None => (Action::Create, format!("it is taken from {from}, at {}", pin.version())),
            Some(old) if *old == pin => (Action::Update, format!("it is restored from {from}")),
            Some(old) => (
                Action::Update,
                format!("it goes from {} to {} of {from}", old.version(), pin.version()),
            ),
        };
        if *old != Some(pin) {
            plan.pins.insert(Name::clone(name), Some(pin.clone()));
            plan.warnings.extend(module.remarks.iter().cloned());
        }
        if self.is_in_use {
            plan.modules.push(Arc::clone(module));
        }
        self.warn_of_ignored_files(plan, &state.copy.path, &module.files)?;
        self.replace(plan, state, &module.files, change(name, action, reason))
    }

    fn remove(&self, plan: &mut ModulePlan, state: &ModuleState<'_>) -> Result<()> {
        let name = state.name;
        match state.pin {
            Some(_) => drop(plan.pins.insert(name.clone(), None)),
            // The run that was killed may have been this very removal.
            None if apply::was_interrupted(self.project.tree) => {}
            None => return Err(modules::not_declared(name, &self.config.modules)),
        }
        if let Ok(module) = Module::parse(name, state.copy.found.clone()) {
            plan.released.extend(module.resources());
        }
        if self.is_ignored(name) {
            let reason =
                "the module is removed, and its copy stays, since it is listed under `ignore`";
            plan.changes.push(change(name, Action::Forget, reason));
            return Ok(());
        }
        self.replace(
            plan,
            state,
            &ModuleFiles::new(),
            change(name, Action::Delete, "the module is removed"),
        )
    }

    /// Plans to make the copy hold `target`, with `change` as the row for that.
    fn replace(
        &self,
        plan: &mut ModulePlan,
        state: &ModuleState<'_>,
        target: &ModuleFiles,
        mut change: Change,
    ) -> Result<()> {
        let ModuleState { name, copy, .. } = state;
        let is_kept = |(path, file): (&RelPath, &module::ModuleFile)| {
            target.get(path).is_some_and(|new| new.hash == file.hash)
        };
        let loses_edits = copy.pinned.is_none() && !copy.found.iter().all(is_kept);
        let changed = self.rewrite(plan, state, target, loses_edits)?;
        if loses_edits && !self.request.force {
            change = self.conflict(state)?;
        } else if loses_edits {
            change.backup = Some(format!("{}/", apply::backup_folder()));
        }
        if changed > 0 || plan.pins.contains_key(*name) {
            plan.changes.push(change);
        }
        if let Some(pinned) = &copy.pinned
            && self.config.lists_sources()
        {
            plan.former.extend(Module::parse(name, pinned.clone()));
        }
        Ok(())
    }

    /// Adds the writes that make the copy hold `target`, and returns how many files change.
    fn rewrite(
        &self,
        plan: &mut ModulePlan,
        state: &ModuleState<'_>,
        target: &ModuleFiles,
        backs_up: bool,
    ) -> Result<usize> {
        let ModuleCopy { path: home, found, unsettled, .. } = &state.copy;
        let (root, mut journal) = (self.project.tree.root(), Journal::default());
        let mut changed = 0;
        let paths: BTreeSet<_> = found.keys().chain(target.keys()).chain(unsettled).collect();
        for within in paths {
            let (old, new) = (found.get(within), target.get(within));
            if old.zip(new).is_some_and(|(old, new)| old.is_like(new)) {
                continue;
            }
            let path = format!("{home}/{within}");
            // A file may have become a folder, or a folder a file. On macOS and Windows, a name
            // in other letter case is in the way too.
            let is_blocked = folders_above(within).any(|folder| found.contains_key(folder))
                || (old.is_none() && root.join(&path).exists());
            if old.is_some() || new.is_some() {
                changed += 1;
            } else if is_blocked {
                continue;
            }
            journal.add(within, old, new);
            let [before, after] = [old, new].map(|file| file.map(|file| file.bytes.to_vec()));
            let mut backup = None;
            if backs_up && let Some(bytes) = &before {
                backup = Some(apply::backup_path(&path, bytes));
            }
            let executable = new.and_then(|file| file.is_executable);
            plan.writes.push(Write {
                backup,
                executable,
                is_blocked,
                ..Write::plain(&path, before, after)
            });
        }
        if !journal.is_empty() {
            let path = journal::path_for(state.name, &module::hash_of(target));
            plan.journals.new.push((path, journal.to_bytes()));
        }
        Ok(changed)
    }

    /// Warns of the files that `git add` will pass over, since a clone needs them all.
    fn warn_of_ignored_files(
        &self,
        plan: &mut ModulePlan,
        home: &str,
        files: &ModuleFiles,
    ) -> Result<()> {
        let git = &self.project.git;
        let mut ignore_files = Vec::new();
        for (path, file) in files {
            if let Some(folder) = path.strip_suffix("/.gitignore") {
                ignore_files.push((folder, &file.bytes));
            }
        }
        // A folder must come before those in it.
        ignore_files.sort();
        for (folder, text) in ignore_files {
            git.expect_ignore_file(&format!("{home}/{folder}"), text)?;
        }
        let mut ignored = Vec::new();
        for path in files.keys() {
            if git.status(&format!("{home}/{path}"))? == PathStatus::Ignored {
                ignored.push(path.to_string());
            }
        }
        if !ignored.is_empty() {
            plan.warnings.push(format!(
                "git ignores {} in {home} ({}), and a clone that lacks any has a conflict; commit the copy with `git add --force {home}`",
                count(ignored.len(), "file"),
                some_of(&ignored, 3)
            ));
        }
        Ok(())
    }

    fn conflict(&self, ModuleState { name, pin, copy }: &ModuleState<'_>) -> Result<Change> {
        let path = modules::copy_path(name);
        let above = self.project.git.folder(modules::FOLDER)?;
        let absolute = self.project.tree.root().join(modules::FOLDER);
        if above.not_checked_out(&absolute, |_| true).contains(&absolute.join(&***name)) {
            return Err(team::not_checked_out(&path));
        }
        let again = match self.request.modules.get(*name) {
            Some(_) => "run again with --force".into(),
            None => format!("fetch it anew with `grove module update {name} --force`"),
        };
        let forced = format!("{again}, which first saves what it replaces under .grove/backups/");
        let restore = format!("put the committed copy back, as with `git restore {path}`");
        let (reason, ways_out) = match pin {
            None => ("grove did not write this folder", vec![forced, "move it away".into()]),
            Some(_) if copy.found.is_empty() => {
                let fetch = format!("fetch it with `grove module update {name}`, and commit it");
                ("the module is declared, but its copy is missing", vec![restore, fetch])
            }
            Some(_) => (
                "the copy no longer has the hash in its pin: a file was edited, added or left out of a commit",
                vec![
                    forced,
                    format!(
                        "{restore}, and move out any file that was added; make the change in the module, or in a resource of the project's own with the same name"
                    ),
                    format!(
                        "keep the copy as it is for good: add \"{path}\" to `ignore` in .grove/config.json"
                    ),
                ],
            ),
        };
        Ok(Change { ways_out, ..change(name, Action::Conflict, reason) })
    }

    fn is_ignored(&self, name: &Name) -> bool {
        self.observer.ignores(&modules::copy_path(name))
    }
}

fn change(name: &Name, action: Action, reason: impl Into<String>) -> Change {
    Change::new(&modules::copy_path(name), &format!("module.{name}"), action, reason, String::new())
}
