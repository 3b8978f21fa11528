//! The files that differ from an earlier commit, with what they held there.
//!
//! `git diff` would run the filters that a repository's configuration names. So git only compares
//! the commit with the index, and the index is compared with the disk here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use rayon::prelude::*;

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

/// Git's half of a comparison: what differs between a commit and the index.
pub struct StagedChanges {
    folder: PathBuf,
    top: PathBuf,
    repository: Repository,
    /// Each path that differs, with its blob in the commit.
    blobs: BTreeMap<String, Option<String>>,
}

impl StagedChanges {
    /// The commit is the merge base of `reference` and `HEAD`.
    pub fn since(folder: &Path, reference: &str) -> Result<Self> {
        let Some(top) = folder.ancestors().find(|outer| is_checkout(outer)) else {
            return Err(Error::new(format!(
                "{} is in no git repository, so it has no {reference}",
                folder.display()
            ))
            .hint("ask about a name instead"));
        };
        let repository = Repository::open(top, folder)?;
        let blobs = staged_changes(&repository.git_dir, &merge_base(&repository, reference)?)?;
        Ok(Self { folder: folder.to_owned(), top: top.to_owned(), repository, blobs })
    }
}

/// The files under the folder that may differ from the commit. `present` are the files on the disk
/// that count. Of those that are gone, `is_wanted` says which do.
pub fn changed_files(
    StagedChanges { folder, top, repository, mut blobs }: StagedChanges,
    present: &[&Path],
    is_wanted: impl Fn(&Path) -> bool + Sync,
) -> Result<Vec<ChangedFile>> {
    let is_present = |file: &Path| present.binary_search(&file).is_ok();
    let is_gone = |path: &str| {
        let file = top.join(path);
        is_wanted(&file) && !is_present(&file) && file.symlink_metadata().is_err()
    };
    let (mut unstaged, gone) = rayon::join(
        || edited_files(&repository, &top, present),
        || {
            Vec::from_iter(
                repository.index.files_on_disk().filter(|path| is_gone(path)).map(str::to_owned),
            )
        },
    );
    unstaged.extend(gone);
    for path in unstaged {
        let staged = repository.index.blob_of(path.as_bytes());
        blobs.entry(path).or_insert(staged);
    }
    blobs.retain(|path, _| {
        top.join(path).starts_with(&folder) && (is_present(&top.join(path)) || is_gone(path))
    });

    let mut contents =
        program::blobs(&repository.git_dir, &Vec::from_iter(blobs.values().flatten()))?.into_iter();
    let changed = |(path, blob): (&String, &Option<String>)| ChangedFile {
        absolute: top.join(path),
        old: blob.as_ref().and_then(|_| contents.next()),
    };
    Ok(blobs.iter().map(changed).collect())
}

/// Those of the files that are not as the index has them, by their paths from `top`.
fn edited_files(repository: &Repository, top: &Path, files: &[&Path]) -> Vec<String> {
    let edited = |file: &&Path| {
        let path = platform::slashed(file.strip_prefix(top).ok()?);
        let mut folders = file.ancestors().skip(1).take_while(|outer| *outer != top);
        if repository.index.is_as_staged(path.as_bytes(), file) || folders.any(is_checkout) {
            return None;
        }
        Some(path)
    };
    files.par_iter().with_min_len(256).filter_map(edited).collect()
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
