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

use std::fs::File;
use std::io;
use std::path::Path;

use crate::config;
use crate::error::{Error, Result};
use crate::host::meaning;
use crate::platform;
use crate::project::Tree;
use rollback::Undo;
use steps::Step;

const STAGING: &str = ".staging";
const BACKUPS: &str = "backups";

/// Everything that one apply writes.
#[derive(Debug)]
pub struct Transaction {
    pub writes: Vec<Write>,
    /// The config while `writes` are under way.
    pub intent: Option<Vec<u8>>,
    pub config: Write,
    /// When a file goes, so do the folders that it leaves empty, apart from these.
    pub keep_folders: Vec<String>,
    /// Every file that the plan is about. A killed run may have left a copy beside any of them.
    pub managed: Vec<String>,
    pub journals: Journals,
}

/// Files that are on the disk from before the intent until after the last write, for the run that
/// follows a kill.
#[derive(Debug, Default)]
pub struct Journals {
    /// Each path with its bytes.
    pub new: Vec<(String, Vec<u8>)>,
    /// Those of earlier runs, whose work this one finishes.
    pub obsolete: Vec<String>,
}

impl Transaction {
    /// One that changes nothing but the config.
    pub fn of_config(config: Write) -> Self {
        Self {
            writes: Vec::new(),
            intent: None,
            config,
            keep_folders: Vec::new(),
            managed: Vec::new(),
            journals: Journals::default(),
        }
    }
}

/// One file, from how it was observed to how it should be.
#[derive(Debug)]
pub struct Write {
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// Where to save `before` first.
    pub backup: Option<String>,
    /// For a file of a skill. Any other keeps the permissions that it has.
    pub executable: Option<bool>,
    /// Files that the transaction removes are in its way, so it comes after them.
    pub is_blocked: bool,
}

impl Write {
    pub fn plain(path: &str, before: Option<Vec<u8>>, after: Option<Vec<u8>>) -> Self {
        Self { path: path.into(), before, after, backup: None, executable: None, is_blocked: false }
    }
}

/// Named by content, so that no backup replaces a different one, and with an ending that no agent reads.
pub fn backup_path(path: &str, bytes: &[u8]) -> String {
    /// Leaves room within the 255 bytes that a file's name can have.
    const MOST_BYTES: usize = 200;
    let tail = &path[path.ceil_char_boundary(path.len().saturating_sub(MOST_BYTES))..];
    format!("{}/{}-{}.bak", backup_folder(), &meaning::digest(bytes)[..12], tail.replace('/', "_"))
}

pub fn backup_folder() -> String {
    format!("{}/{BACKUPS}", config::FOLDER)
}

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
            for path in &transaction.managed {
                let _ = files::remove(&self.tree, &files::copy_beside(path));
            }
            let swept = files::remove_staging(&self.tree, &staging);
            swept.map_err(|cause| Error::io("remove", &staging, &cause))?;
        }
        let steps = steps::list(&self.tree, &folder, transaction)?;
        let outcome = self.run(&steps);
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
    platform::lock_folder(tree.root(), how)
        .map_err(|cause| Error::io("lock", tree.root().display(), &cause))
}

/// The folders above `path`, nearest first.
fn folders_above(path: &str) -> impl Iterator<Item = String> {
    Path::new(path).ancestors().skip(1).map(platform::slashed).filter(|folder| !folder.is_empty())
}
