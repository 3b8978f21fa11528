//! The files that differ from an earlier commit, with what they held there.
//!
//! `git diff` would run the filters that a repository's configuration names. So git only compares
//! the commit with the index, and the index is compared with the disk here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};

use super::checkout::is_checkout;
use super::program;
use super::repository::Repository;
use crate::error::{Error, Result};
use crate::platform;

/// A file that may differ. One that was only touched is among them.
pub struct ChangedFile {
    pub absolute: PathBuf,
    /// `None` if the commit lacks it.
    pub old: Option<Vec<u8>>,
}

/// A comparison of a commit with the files under a folder. Most of it needs only the index, and
/// so can be done while the files are still being listed.
pub struct Comparison {
    folder: PathBuf,
    top: PathBuf,
    repository: Repository,
    /// Tells which files count, among those that may no longer be on the disk.
    is_wanted: fn(&Path) -> bool,
    /// Each path that may differ, with its blob in the commit.
    blobs: BTreeMap<String, Option<String>>,
    /// The files that were found to hold what the index has.
    as_staged: FxHashSet<PathBuf>,
    /// The contents of the blobs that have been read.
    contents: FxHashMap<String, Vec<u8>>,
}

impl Comparison {
    /// The commit is the merge base of `reference` and `HEAD`.
    pub fn start(folder: &Path, reference: &str, is_wanted: fn(&Path) -> bool) -> Result<Self> {
        let Some(top) = folder.ancestors().find(|outer| is_checkout(outer)) else {
            return Err(Error::new(format!(
                "{} is in no git repository, so it has no {reference}",
                folder.display()
            ))
            .hint("ask about a name instead"));
        };
        let repository = Repository::open(top, folder)?;
        let mut blobs = staged_changes(&repository.git_dir, &merge_base(&repository, reference)?)?;
        let mut as_staged = FxHashSet::default();
        let is_compared = |file: &Path| is_wanted(file) && file.starts_with(folder);
        for path in repository.index.files_on_disk() {
            let file = top.join(path);
            if !is_compared(&file) {
                continue;
            }
            if repository.index.is_as_staged(path.as_bytes(), &file) {
                as_staged.insert(file);
            } else {
                blobs.entry(path.to_owned()).or_insert(repository.index.blob_of(path.as_bytes()));
            }
        }
        let mut comparison = Self {
            folder: folder.to_owned(),
            top: top.to_owned(),
            repository,
            is_wanted,
            blobs,
            as_staged,
            contents: FxHashMap::default(),
        };
        comparison.read_blobs(is_compared)?;
        Ok(comparison)
    }

    /// The files that may differ. `present` are those on the disk that count, in path order.
    pub fn finish(mut self, present: &[&Path]) -> Result<Vec<ChangedFile>> {
        for file in present {
            if let Some(path) = self.path_if_edited(file) {
                let staged = self.repository.index.blob_of(path.as_bytes());
                self.blobs.entry(path).or_insert(staged);
            }
        }
        self.blobs.retain(|path, _| {
            let file = self.top.join(path);
            let is_gone = || (self.is_wanted)(&file) && file.symlink_metadata().is_err();
            file.starts_with(&self.folder) && (present.binary_search(&&*file).is_ok() || is_gone())
        });
        self.read_blobs(|_| true)?;
        let changed = |(path, blob): (&String, &Option<String>)| ChangedFile {
            absolute: self.top.join(path),
            old: blob.as_ref().map(|id| self.contents[id].clone()),
        };
        Ok(self.blobs.iter().map(changed).collect())
    }

    /// The path from the top, for a file that is not as the index has it.
    fn path_if_edited(&self, file: &Path) -> Option<String> {
        if self.as_staged.contains(file) {
            return None;
        }
        let path = platform::slashed(file.strip_prefix(&self.top).ok()?);
        // The start has passed over the files whose names did not mark them as source.
        let mut folders = file.ancestors().skip(1).take_while(|outer| *outer != self.top);
        if self.repository.index.is_as_staged(path.as_bytes(), file) || folders.any(is_checkout) {
            return None;
        }
        Some(path)
    }

    /// Reads what some of the differing files held at the commit, unless that has been read.
    fn read_blobs(&mut self, is_chosen: impl Fn(&Path) -> bool) -> Result<()> {
        let mut ids = Vec::new();
        for (path, blob) in &self.blobs {
            if let Some(id) = blob
                && !self.contents.contains_key(id)
                && is_chosen(&self.top.join(path))
            {
                ids.push(id);
            }
        }
        let contents = program::blobs(&self.repository.git_dir, &ids)?;
        self.contents.extend(ids.into_iter().cloned().zip(contents));
        Ok(())
    }
}

fn merge_base(repository: &Repository, reference: &str) -> Result<String> {
    let git = |arguments: &[&str]| {
        program::output(&repository.git_dir, arguments)
            .map(|output| output.trim().to_str_lossy().into_owned())
    };
    let commit = format!("{reference}^{{commit}}");
    if !reference.starts_with('-')
        && let Ok(base) = git(&["merge-base", "--end-of-options", &commit, "HEAD"])
    {
        return Ok(base);
    }
    let is_shallow = git(&["rev-parse", "--is-shallow-repository"])? == "true";
    let is_known = !reference.starts_with('-')
        && git(&["rev-parse", "--verify", "--end-of-options", &commit]).is_ok();
    let (cause, hint) = match (is_known, is_shallow) {
        (false, false) => (
            "is no commit, branch or tag of this repository",
            "`git branch --all` lists the branches",
        ),
        (false, true) => {
            ("is not in this shallow clone", "run `git fetch --unshallow`, and fetch that branch")
        }
        (true, true) => {
            ("shares no commit with HEAD in this shallow clone", "run `git fetch --unshallow`")
        }
        (true, false) => ("shares no commit with HEAD", "give a branch that this one started from"),
    };
    Err(Error::new(format!("`{reference}` {cause}")).hint(hint))
}

/// Each path that differs between the commit and the index, with its blob in the commit.
fn staged_changes(git_dir: &Path, commit: &str) -> Result<BTreeMap<String, Option<String>>> {
    let output = program::output(
        git_dir,
        &[
            "diff-index",
            "--cached",
            "--raw",
            "-z",
            "--no-renames",
            "--no-abbrev",
            "--ignore-submodules",
            commit,
        ],
    )?;
    let mut fields = output.split_str("\0");
    let mut changes = BTreeMap::new();
    // Each change is ":MODE MODE ID ID STATUS", and then its path.
    while let (Some(header), Some(path)) = (fields.next(), fields.next()) {
        let was_a_file = header.starts_with(b":100");
        let blob = header.fields().nth(2).map(|id| id.to_str_lossy().into_owned());
        changes.insert(path.to_str_lossy().into_owned(), if was_a_file { blob } else { None });
    }
    Ok(changes)
}
