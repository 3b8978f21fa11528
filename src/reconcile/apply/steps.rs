//! The order of an apply: stage, verify, back up, record the intent, rename, finalise.

use std::collections::BTreeSet;

use super::rollback::Undo;
use super::{BACKUPS, STAGING, Transaction, Write, folders_above};
use crate::error::{Error, Result};
use crate::project::Tree;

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
    /// Writes `name`, to become `target`, whose permissions it `inherits` if that exists.
    Stage {
        name: String,
        bytes: &'a [u8],
        inherits: bool,
        target: String,
    },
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
    Sync(String),
}

/// The steps of a transaction; none if it changes nothing. `folder` is where `.grove` leads.
pub fn list<'a>(tree: &Tree, folder: &str, transaction: &'a Transaction) -> Result<Vec<Step<'a>>> {
    let Transaction { writes, intent, config, keep_folders, .. } = transaction;
    if writes.is_empty() && config.after.as_deref() == config.before.as_deref() {
        return Ok(Vec::new());
    }
    let staging = format!("{folder}/{STAGING}");
    let mut list = List {
        tree,
        staging: staging.clone(),
        staged: Vec::new(),
        moves: Vec::new(),
        made: BTreeSet::new(),
    };
    list.make_folders(&staging);
    let mut opening = std::mem::take(&mut list.moves);
    opening.extend([
        Step::MakeFolder { path: staging.clone(), undo: Undo::RemoveStaging(staging.clone()) },
        Step::MakePrivate(staging.clone()),
        Step::Stage {
            name: format!("{staging}/.gitignore"),
            bytes: IGNORE_ALL,
            inherits: false,
            target: staging,
        },
    ]);

    list.moves.extend(writes.iter().chain([config]).map(verify));
    list.back_up(&format!("{folder}/{BACKUPS}"), writes.iter().chain([config]))?;
    let mut recorded = config.before.as_deref();
    if let Some(intent) = intent {
        list.replace(config, recorded, Some(intent));
        list.sync([config]);
        list.moves.push(Step::IntentIsOnRecord);
        recorded = Some(intent);
    }
    for write in writes {
        // Looking again leaves an editor the shortest moment in which to be overwritten.
        list.moves.push(verify(write));
        list.replace(write, write.before.as_deref(), write.after.as_deref());
    }
    list.sync(writes);
    for write in writes.iter().filter(|write| write.after.is_none()) {
        let emptied = folders_above(&write.path).take_while(|above| !keep_folders.contains(above));
        list.moves.extend(emptied.map(Step::Prune));
    }
    list.moves.push(Step::Verify { path: config.path.clone(), bytes: recorded });
    list.replace(config, recorded, config.after.as_deref());
    list.sync([config]);
    Ok([opening, list.staged, list.moves].concat())
}

fn verify(write: &Write) -> Step<'_> {
    Step::Verify { path: write.path.clone(), bytes: write.before.as_deref() }
}

/// Everything is staged before anything moves, so a full disk is met while nothing has changed.
struct List<'a, 't> {
    tree: &'t Tree,
    staging: String,
    staged: Vec<Step<'a>>,
    moves: Vec<Step<'a>>,
    made: BTreeSet<String>,
}

impl<'a> List<'a, '_> {
    fn stage(&mut self, target: &str, bytes: &'a [u8], inherits: bool) -> String {
        let name = format!("{}/{}", self.staging, self.staged.len());
        self.staged.push(Step::Stage {
            name: name.clone(),
            bytes,
            inherits,
            target: target.into(),
        });
        name
    }

    /// Takes a file from `old` to `new`, keeping a copy of `old` to go back to.
    fn replace(&mut self, write: &'a Write, old: Option<&'a [u8]>, new: Option<&'a [u8]>) {
        if old == new {
            return;
        }
        let (path, inherits) = (write.path.clone(), write.before.is_some());
        let copy = old.map(|old| self.stage(&path, old, inherits));
        let undo = Undo::Restore { path: path.clone(), left: new, copy };
        let step = match new {
            Some(new) => {
                self.make_folders(&path);
                Step::Rename { from: self.stage(&path, new, inherits), to: path, undo: Some(undo) }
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
            let from = self.stage(&to, bytes, false);
            self.staged.push(Step::MakePrivate(from.clone()));
            let removal = Undo::Restore { path: to.clone(), left: Some(bytes), copy: None };
            let undo = if self.tree.has(&to) { None } else { Some(removal) };
            self.moves.push(Step::Rename { from, to, undo });
        }
        self.moves.push(Step::Sync(folder.into()));
        Ok(())
    }

    fn make_folders(&mut self, path: &str) {
        let missing: Vec<_> = folders_above(path).filter(|folder| !self.tree.has(folder)).collect();
        for path in missing.into_iter().rev() {
            if self.made.insert(path.clone()) {
                self.moves.push(Step::MakeFolder { undo: Undo::RemoveFolder(path.clone()), path });
            }
        }
    }

    /// Flushes the folders in which files or folders came or went.
    fn sync(&mut self, writes: impl IntoIterator<Item = &'a Write>) {
        let folders =
            writes.into_iter().flat_map(|write| folders_above(&write.path).chain([".".into()]));
        let folders: BTreeSet<_> =
            folders.filter(|folder| self.made.contains(folder) || self.tree.has(folder)).collect();
        self.moves.extend(folders.into_iter().map(Step::Sync));
    }
}
