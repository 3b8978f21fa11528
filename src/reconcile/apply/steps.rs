//! The order of an apply: stage, verify, back up, write journals, record the intent, rename, finalise.

use std::collections::BTreeSet;

use super::files::{Access, Staged};
use super::rollback::Undo;
use super::transaction::{BACKUPS, STAGING, Transaction, Write};
use crate::error::{Error, Result};
use crate::project::{Tree, folders_above};

const IGNORE_ALL: &[u8] = b"*\n";

#[derive(Debug, Clone)]
pub enum Step<'a> {
    /// Fails unless the file is as it was observed.
    Verify {
        path: String,
        bytes: Option<&'a [u8]>,
    },
    MakeFolder {
        path: String,
        undo: Undo<'a>,
    },
    MakePrivate(String),
    Stage(Vec<Staged<'a>>),
    Rename {
        from: String,
        to: String,
        undo: Option<Undo<'a>>,
    },
    Remove {
        path: String,
        undo: Undo<'a>,
    },
    /// Does nothing, but marks the point back to which a partial rollback goes.
    IntentIsOnRecord,
    /// Removes a folder if it is empty.
    Prune(String),
    /// Removes a journal, for good.
    Discard(String),
    Sync(Vec<String>),
}

/// The steps of a transaction; none if it changes nothing. `folder` is where `.grove` leads.
pub fn list<'a>(tree: &Tree, folder: &str, transaction: &'a Transaction) -> Result<Vec<Step<'a>>> {
    let Transaction { writes, intent, config, keep_folders, journals, .. } = transaction;
    if writes.is_empty() && config.after.as_deref() == config.before.as_deref() {
        return Ok(journals.obsolete.iter().cloned().map(Step::Discard).collect());
    }
    let staging = format!("{folder}/{STAGING}");
    let mut list = StepList {
        tree,
        staging: staging.clone(),
        staged: Vec::new(),
        moves: Vec::new(),
        folders: BTreeSet::new(),
    };
    list.make_folders(&staging);
    let mut opening = std::mem::take(&mut list.moves);
    opening.extend([
        Step::MakeFolder { path: staging.clone(), undo: Undo::RemoveStaging(staging.clone()) },
        Step::MakePrivate(staging.clone()),
        Step::Stage(vec![Staged {
            name: format!("{staging}/.gitignore"),
            bytes: IGNORE_ALL,
            target: staging,
            access: Access::default(),
        }]),
    ]);

    let (blocked, free): (Vec<_>, Vec<_>) = writes.iter().partition(|write| write.is_blocked);
    list.moves.extend(free.iter().copied().chain([config]).map(verify));
    list.back_up(&format!("{folder}/{BACKUPS}"), writes.iter().chain([config]))?;
    for (path, bytes) in &journals.new {
        let from = list.stage(path, bytes, Access::default());
        let undo = if tree.has(path) { None } else { Some(Undo::RemoveJournal(path.clone())) };
        list.moves.extend([
            Step::Rename { from, to: path.clone(), undo },
            Step::Sync(vec![folder.into()]),
        ]);
    }
    let mut recorded = config.before.as_deref();
    if let Some(intent) = intent {
        list.replace(config, recorded, Some(intent));
        list.sync([config]);
        list.moves.push(Step::IntentIsOnRecord);
        recorded = Some(intent);
    }
    list.write_all(&free);
    let mut emptied = BTreeSet::new();
    for write in writes.iter().filter(|write| write.after.is_none()) {
        emptied
            .extend(folders_upwards(&write.path).take_while(|above| !keep_folders.contains(above)));
    }
    for folder in blocked.iter().flat_map(|write| folders_upwards(&write.path)) {
        emptied.remove(&folder);
    }
    list.moves.extend(emptied.into_iter().rev().map(Step::Prune));
    if !blocked.is_empty() {
        list.write_all(&blocked);
    }
    list.moves.push(Step::Verify { path: config.path.clone(), bytes: recorded });
    list.replace(config, recorded, config.after.as_deref());
    list.sync([config]);
    let done = journals.new.iter().map(|(path, _)| path).chain(&journals.obsolete);
    list.moves.extend(done.cloned().map(Step::Discard));
    Ok(opening.into_iter().chain([Step::Stage(list.staged)]).chain(list.moves).collect())
}

/// The folders above `path`, nearest first.
fn folders_upwards(path: &str) -> impl Iterator<Item = String> {
    folders_above(path).rev().map(Into::into)
}

fn verify(write: &Write) -> Step<'_> {
    Step::Verify { path: write.path.clone(), bytes: write.before.as_deref() }
}

/// Everything is staged before anything moves, so a full disk is met while nothing has changed.
struct StepList<'a, 't> {
    tree: &'t Tree,
    staging: String,
    staged: Vec<Staged<'a>>,
    moves: Vec<Step<'a>>,
    /// Those that are known to be there by the time of the last move.
    folders: BTreeSet<String>,
}

impl<'a> StepList<'a, '_> {
    fn stage(&mut self, target: &str, bytes: &'a [u8], access: Access) -> String {
        let name = format!("{}/{}", self.staging, self.staged.len());
        self.staged.push(Staged { name: name.clone(), bytes, target: target.into(), access });
        name
    }

    fn write_all(&mut self, writes: &[&'a Write]) {
        // A file that is gone already only has its folders pruned, and a new folder may take its name.
        for write in writes.iter().filter(|write| write.before.is_some() || write.after.is_some()) {
            // Looking again leaves an editor the shortest moment in which to be overwritten.
            self.moves.push(verify(write));
            self.replace(write, write.before.as_deref(), write.after.as_deref());
        }
        self.sync(writes.iter().copied());
    }

    /// Takes a file from `old` to `new`, keeping a copy of `old` to go back to.
    fn replace(&mut self, write: &'a Write, old: Option<&'a [u8]>, new: Option<&'a [u8]>) {
        if old == new && write.executable.is_none() {
            return;
        }
        let path = write.path.clone();
        let access = Access { inherits: write.before.is_some(), ..Access::default() };
        let copy = old.map(|old| self.stage(&path, old, access));
        let undo = Undo::Restore { path: path.clone(), left: new, copy };
        let step = match new {
            Some(new) => {
                self.make_folders(&path);
                let from =
                    self.stage(&path, new, Access { executable: write.executable, ..access });
                Step::Rename { from, to: path, undo: Some(undo) }
            }
            None => Step::Remove { path, undo },
        };
        self.moves.push(step);
    }

    fn back_up(&mut self, folder: &str, writes: impl Iterator<Item = &'a Write>) -> Result<()> {
        let copies = writes.filter_map(|write| {
            Some((write.backup.as_ref()?.rsplit('/').next()?, write.before.as_deref()?))
        });
        let copies: Vec<_> = copies.collect();
        if copies.is_empty() {
            return Ok(());
        }
        // Through a link that came with a clone, backups with keys in them could land where git sees them.
        if self.tree.resolve(&format!("{folder}/.gitignore"))? != format!("{folder}/.gitignore") {
            return Err(Error::new(format!("{folder}: backups are not written through a link"))
                .hint("remove the link"));
        }
        self.make_folders(&format!("{folder}/.gitignore"));
        self.moves.push(Step::MakePrivate(folder.into()));
        for (name, bytes) in [(".gitignore", IGNORE_ALL)].into_iter().chain(copies) {
            let to = format!("{folder}/{name}");
            let from = self.stage(&to, bytes, Access { is_private: true, ..Access::default() });
            let removal = Undo::Restore { path: to.clone(), left: Some(bytes), copy: None };
            let undo = if self.tree.has(&to) { None } else { Some(removal) };
            self.moves.push(Step::Rename { from, to, undo });
        }
        self.moves.push(Step::Sync(vec![folder.into()]));
        Ok(())
    }

    fn make_folders(&mut self, path: &str) {
        let unknown: Vec<_> =
            folders_upwards(path).take_while(|folder| !self.folders.contains(folder)).collect();
        for path in unknown.into_iter().rev() {
            self.folders.insert(path.clone());
            if !self.tree.root().join(&path).is_dir() {
                self.moves.push(Step::MakeFolder { undo: Undo::RemoveFolder(path.clone()), path });
            }
        }
    }

    /// Flushes the folders in which files or folders came or went.
    fn sync(&mut self, writes: impl IntoIterator<Item = &'a Write>) {
        let folders =
            writes.into_iter().flat_map(|write| folders_upwards(&write.path).chain([".".into()]));
        let mut folders: BTreeSet<_> = folders.collect();
        folders.retain(|folder| self.folders.contains(folder) || self.tree.has(folder));
        self.moves.push(Step::Sync(folders.into_iter().collect()));
    }
}
