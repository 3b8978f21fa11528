//! The one module that writes a project's files, and only while it holds the project's lock.
//!
//! `steps` turns a transaction into a list of single file-system operations, ordered so that the
//! project is sound after every one of them. This file runs the list, and `rollback` undoes it on a
//! failure.

mod files;
mod rollback;
mod steps;
#[cfg(test)]
mod tests;
mod transaction;

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Instant;

use tracing::{debug, info};

use crate::config;
use crate::error::{Error, Result};
use crate::platform;
use crate::project::Tree;
use rollback::Undo;
use steps::Step;
use transaction::STAGING;
pub use transaction::{Journals, Transaction, Write, backup_folder, backup_path};

/// Whether the last apply was killed.
pub fn was_interrupted(tree: &Tree) -> bool {
    tree.has(&format!("{}/{STAGING}", config::FOLDER))
}

/// What is in `.grove/`, apart from any staging folder.
pub fn folder_contents(tree: &Tree) -> Vec<String> {
    let names = tree.names_in(Path::new(config::FOLDER)).into_iter().filter(|name| name != STAGING);
    let mut paths: Vec<_> = names.map(|name| format!("{}/{name}", config::FOLDER)).collect();
    paths.sort();
    paths
}

/// A project that no other grove is reading or writing.
pub struct Locked {
    tree: Tree,
    _lock: File,
}

impl Locked {
    pub fn new(tree: Tree) -> Result<Self> {
        let lock = lock(&tree, File::lock)?;
        Ok(Self { tree, _lock: lock })
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Carries out all of a transaction, or none of it.
    pub fn commit(&self, transaction: &Transaction) -> Result<()> {
        let folder = self.tree.resolve(config::FOLDER)?;
        let staging = format!("{folder}/{STAGING}");
        // Only a killed run leaves the staging folder behind, so it goes last.
        if self.tree.has(&staging) {
            info!("sweeping what a killed apply has left");
            for path in &transaction.managed {
                let _ = files::remove(&self.tree, &files::copy_beside(path));
            }
            let swept = files::remove_staging(&self.tree, &staging);
            swept.map_err(|cause| Error::io("remove", &staging, &cause))?;
        }
        let steps = steps::list(&self.tree, &folder, transaction)?;
        let started = Instant::now();
        let outcome = self.run(&steps);
        debug!(steps = steps.len(), took = ?started.elapsed(), "wrote and flushed");
        if !steps.is_empty() {
            // The next run sweeps whatever cannot be swept now.
            let _ = files::remove_staging(&self.tree, &staging);
        }
        if outcome.is_ok() && transaction.config.after.is_none() {
            let _ = self.tree.dir().remove_dir(config::FOLDER);
        }
        outcome
    }

    fn run(&self, steps: &[Step<'_>]) -> Result<()> {
        let mut undo = Vec::new();
        for step in steps {
            if let Err(error) = self.perform(step, &mut undo) {
                return Err(rollback::after(error, &self.tree, &undo));
            }
        }
        Ok(())
    }

    fn perform<'a>(&self, step: &Step<'a>, undo: &mut Vec<Undo<'a>>) -> Result<()> {
        let (dir, root) = (self.tree.dir(), self.tree.root());
        let (verb, path, result) = match step {
            Step::Verify { path, bytes } => {
                if self.tree.read(path)?.as_deref() == *bytes {
                    return Ok(());
                }
                let error = Error::new(format!("{path} changed while grove was applying the plan"));
                return Err(error.hint("nothing was written; run the command again"));
            }
            Step::MakeFolder { path, undo: how } => {
                ("create", &path[..], dir.create_dir(path).map(|()| undo.push(how.clone())))
            }
            Step::MakePrivate(path) => {
                ("protect", &path[..], platform::make_private(&root.join(path)))
            }
            Step::Stage(staged) => {
                return files::at_once(staged, |file| {
                    files::stage(&self.tree, file)
                        .map_err(|cause| Error::io("write", &file.target, &cause))
                });
            }
            Step::Rename { from, to, undo: how } => (
                "write",
                &to[..],
                files::rename(&self.tree, from, to).map(|()| undo.extend(how.clone())),
            ),
            Step::IntentIsOnRecord => {
                undo.push(Undo::StopIfAnyFileStays);
                return Ok(());
            }
            Step::Remove { path, undo: how } => {
                let removed = files::remove(&self.tree, path);
                ("remove", &path[..], removed.map(|()| undo.push(how.clone())))
            }
            Step::Discard(path) => {
                // The work is done, and the next run discards whatever cannot go now.
                let _ = dir.remove_file(path);
                return Ok(());
            }
            Step::Prune(path) => {
                // A folder that holds anything else stays, which is not a failure.
                if dir.remove_dir(path).is_ok() {
                    undo.push(Undo::MakeFolder(path.clone()));
                }
                return Ok(());
            }
            Step::Sync(folders) => {
                return files::at_once(folders, |path| {
                    platform::sync_folder(&root.join(path))
                        .map_err(|cause| Error::io("flush", path, &cause))
                });
            }
        };
        result.map_err(|cause| Error::io(verb, path, &cause))
    }
}

pub fn lock(tree: &Tree, how: fn(&File) -> io::Result<()>) -> Result<File> {
    let started = Instant::now();
    let lock = platform::lock_folder(tree.root(), how);
    debug!(root = ?tree.root(), took = ?started.elapsed(), "waited for the lock");
    lock.map_err(|cause| Error::io("lock", tree.root().display(), &cause))
}
