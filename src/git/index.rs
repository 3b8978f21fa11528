//! Git's index: the paths that it tracks.

use std::borrow::Cow;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use bstr::ByteSlice;
use gix_index::entry::{Flags, Mode, Stat};
use gix_index::hash::ObjectId;
use gix_index::{Entry, State, decode};

use super::config::GitSettings;
use super::program;
use crate::error::{Error, Result};

/// Keeps a damaged length field from exhausting the memory. It allows ten million files.
const MAX_ALLOCATION: usize = 1 << 30;

/// Paths are relative to the top of the repository, and a folder's ends with `/`.
pub struct GitIndex {
    /// Sorted by [`Self::key`].
    entries: Vec<Entry>,
    paths: Vec<u8>,
    /// A copy of `paths` in lower case, where git ignores case.
    folded_paths: Option<Vec<u8>>,
    is_sparse: bool,
    written: Option<SystemTime>,
}

impl GitIndex {
    /// A sparse index has one entry for a whole folder that is not checked out. The files of such
    /// a folder are looked up if it exists after all, or if `destination` lies in it.
    pub fn read(
        top: &Path,
        git_dir: &Path,
        settings: &GitSettings,
        destination: &Path,
    ) -> Result<Self> {
        let mut state = decode_file(&git_dir.join("index"), settings)?;
        if state.is_sparse() {
            expand_folders(&mut state, git_dir, |folder| {
                let folder = top.join(folder);
                destination.starts_with(&folder) || folder.exists()
            })?;
        }
        let (mut entries, paths) = state.into_entries();
        let mut folded_paths = None;
        if settings.ignores_case {
            let folded = folded_paths.insert(paths.to_ascii_lowercase());
            entries.sort_by_key(|entry| entry.path_in(folded));
        }
        let is_sparse = entries.iter().any(is_left_off_disk);
        let written = git_dir.join("index").metadata().and_then(|index| index.modified()).ok();
        Ok(Self { entries, paths, folded_paths, is_sparse, written })
    }

    pub fn has(&self, path: &[u8]) -> bool {
        self.file(path).is_some()
    }

    fn file(&self, path: &[u8]) -> Option<&Entry> {
        let path = self.folded(path);
        let at = self.entries.binary_search_by(|entry| self.key(entry).cmp(&path)).ok()?;
        Some(&self.entries[at])
    }

    /// Whether the file at `location` surely holds what is staged for `path`. A file that changed
    /// as late as the index may have changed again within the same tick.
    pub fn is_as_staged(&self, path: &[u8], location: &Path) -> bool {
        let (Some(entry), Ok(metadata)) = (self.file(path), location.metadata()) else {
            return false;
        };
        let Ok(modified) = metadata.modified() else { return false };
        let since_epoch = modified.duration_since(UNIX_EPOCH).unwrap_or_default();
        // Git keeps the low 32 bits of each number.
        let stat =
            (since_epoch.as_secs() as u32, since_epoch.subsec_nanos(), metadata.len() as u32);
        stat == (entry.stat.mtime.secs, entry.stat.mtime.nsecs, entry.stat.size)
            && self.written.is_some_and(|written| modified < written)
    }

    pub fn blob_of(&self, path: &[u8]) -> Option<String> {
        Some(self.file(path)?.id.to_string())
    }

    /// The regular files that git expects on the disk.
    pub fn files_on_disk(&self) -> impl Iterator<Item = &str> {
        let is_expected = |entry: &&Entry| {
            matches!(entry.mode, Mode::FILE | Mode::FILE_EXECUTABLE) && !is_left_off_disk(entry)
        };
        self.entries
            .iter()
            .filter(is_expected)
            .filter_map(|entry| entry.path_in(&self.paths).to_str().ok())
    }

    /// The file's entry, if git does not expect the file on the disk.
    pub fn left_off_disk(&self, path: &[u8]) -> Option<&Entry> {
        if !self.is_sparse {
            return None;
        }
        let entry = self.file(path)?;
        if is_left_off_disk(entry) { Some(entry) } else { None }
    }

    pub fn has_files_in(&self, folder: &[u8]) -> bool {
        !self.entries_in(folder).is_empty()
    }

    /// The paths below `folder`, relative to it, that git does not expect on the disk.
    pub fn left_off_disk_in(&self, folder: &[u8]) -> impl Iterator<Item = &[u8]> {
        let entries = if self.is_sparse { self.entries_in(folder) } else { &[] };
        let depth = folder.len();
        let entries = entries.iter().filter(|entry| is_left_off_disk(entry));
        entries.map(move |entry| &entry.path_in(&self.paths).as_bytes()[depth..])
    }

    fn entries_in(&self, folder: &[u8]) -> &[Entry] {
        let folder = self.folded(folder);
        let start = self.entries.partition_point(|entry| self.key(entry) < &folder[..]);
        let rest = &self.entries[start..];
        let length = rest.partition_point(|entry| self.key(entry).starts_with(&folder));
        &rest[..length]
    }

    fn key(&self, entry: &Entry) -> &[u8] {
        entry.path_in(self.folded_paths.as_ref().unwrap_or(&self.paths))
    }

    fn folded<'a>(&self, path: &'a [u8]) -> Cow<'a, [u8]> {
        if self.folded_paths.is_some() { path.to_ascii_lowercase().into() } else { path.into() }
    }
}

fn is_left_off_disk(entry: &Entry) -> bool {
    entry.flags.contains(Flags::SKIP_WORKTREE)
}

fn decode_file(path: &Path, settings: &GitSettings) -> Result<State> {
    let damaged = |cause: &str| {
        Error::new(format!("{}: git's index cannot be read: {cause}", path.display()))
            .hint("if `git status` fails too, delete the file and run `git reset`")
    };
    if path.exists() && !path.is_file() {
        return Err(damaged("it is not a regular file"));
    }
    let options = decode::Options {
        thread_limit: Some(1),
        alloc_limit_bytes: Some(MAX_ALLOCATION),
        ..Default::default()
    };
    // Like git, check the structure and leave the checksum, which is slow, to `git fsck`.
    let skips_checksum = true;
    let file = gix_index::File::at_or_default(path, settings.object_hash, skips_checksum, options);
    let state = State::from(file.map_err(|cause| damaged(&cause.to_string()))?);
    if !state.entries().is_sorted_by_key(|entry| entry.path(&state)) {
        return Err(damaged("its entries are out of order"));
    }
    // A split index that is cut short has lost the link to the file that holds its paths.
    if state.entries().first().is_some_and(|entry| entry.path(&state).is_empty()) {
        return Err(damaged("an entry has no path"));
    }
    Ok(state)
}

/// Replaces each wanted folder's entry with an entry for each of its files.
fn expand_folders(
    state: &mut State,
    git_dir: &Path,
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<()> {
    let mut folders = Vec::new();
    state.remove_entries(|_, path, entry| {
        let expands = entry.mode.is_sparse() && is_wanted(&path.to_path_lossy());
        if expands {
            folders.push((path.to_owned(), entry.id.to_string()));
        }
        expands
    });
    for (folder, tree) in folders {
        let arguments = ["ls-tree", "-r", "-z", "--full-tree", &tree];
        // Each row is "MODE TYPE ID\tPATH".
        for row in program::output(git_dir, &arguments)?.split_str("\0") {
            let Some((fields, path)) = row.split_once_str("\t") else { continue };
            let Some(Ok(id)) = fields.fields().last().map(ObjectId::from_hex) else { continue };
            let path = [folder.as_slice(), path].concat();
            let flags = Flags::SKIP_WORKTREE;
            state.dangerously_push_entry(Stat::default(), id, flags, Mode::FILE, path.as_bstr());
        }
    }
    state.sort_entries();
    Ok(())
}
