//! What holds for all files of a repository: its index, its settings and its excludes.

use std::path::{Path, PathBuf};
use std::time::Instant;

use tracing::debug;

use super::checkout::GitDirs;
use super::config::GitSettings;
use super::index::GitIndex;
use super::patterns::Patterns;
use super::{program, read_optional};
use crate::error::Result;

pub struct Repository {
    pub git_dir: PathBuf,
    pub index: GitIndex,
    pub ignores_case: bool,
    /// The patterns of the user's ignore file, followed by those of `info/exclude`.
    pub excludes: Patterns,
}

impl Repository {
    /// `destination` is a folder of which the caller will ask, though it may not exist.
    pub fn open(top: &Path, destination: &Path) -> Result<Self> {
        let started = Instant::now();
        let dirs = GitDirs::of(top);
        let settings = GitSettings::read(&dirs)?;
        let index = GitIndex::read(top, &dirs.own, &settings, destination)?;
        let mut excludes = Patterns::default();
        let users = settings.excludes_file.map(|path| top.join(path));
        for path in users.into_iter().chain([dirs.common.join("info/exclude")]) {
            excludes.add(read_optional(&path)?.unwrap_or_default());
        }
        debug!(?top, took = ?started.elapsed(), "read git's index and settings");
        Ok(Self { git_dir: dirs.own, index, ignores_case: settings.ignores_case, excludes })
    }

    /// The content of a file that a sparse checkout left off the disk.
    pub fn read_left_off_disk(&self, path: &[u8]) -> Result<Option<Vec<u8>>> {
        let Some(entry) = self.index.left_off_disk(path) else { return Ok(None) };
        program::output(&self.git_dir, &["cat-file", "blob", &entry.id.to_string()]).map(Some)
    }
}
