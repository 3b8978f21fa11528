//! One kind of record: looking one up, and saving what a question has learnt.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tracing::warn;
use xxhash_rust::xxh3::xxh3_64;

use super::index::{self, CurrentEntries, FILES_PER_TASK};
use super::segment::{EntryContent, Segment, SegmentEntry, SegmentWriter};
use super::upkeep;
use super::words::{Precision, Probe, WordFilter};
use crate::code::languages::PRELUDES;
use crate::code::source::{FileContent, Refusal};
use crate::code::{Listing, Project, Skip, SourceFile};
use crate::platform;

/// What a question has learnt is saved whenever it grows to this size. That bounds both its
/// memory and the work that an interruption loses.
const UNSAVED_BYTES: usize = 2 << 20;
const SHORT_TEXT_BYTES: usize = 64 << 10;

/// One kind of record, with its own folder in the cache.
pub struct Store {
    pub name: &'static str,
}

pub const FACTS: Store = Store { name: "facts" };

/// For the files in no language that grove parses, of which only the words are kept.
pub const TEXTS: Store = Store { name: "texts" };

impl Store {
    pub fn open<'a>(&self, project: &'a Project, listing: &Listing) -> OpenStore<'a> {
        let files = &listing.files;
        let mut keys: Vec<_> =
            files.par_iter().with_min_len(FILES_PER_TASK).map(index::key).collect();
        let mut stamps: Vec<_> = files.iter().map(|file| file.stamp).collect();
        // The preludes follow the files. They only change with the build, which has its own folder.
        keys.extend(0..PRELUDES.len() as u64);
        stamps.resize(keys.len(), Some(0));
        let mut store = self.open_entries(project, &listing.root, keys, &stamps);
        store.fresh_words = files.iter().map(|_| OnceLock::new()).collect();
        store.fresh_refusals = files.iter().map(|_| OnceLock::new()).collect();
        store.is_whole = listing.is_whole;
        store
    }

    /// For texts that need not be on the disk. Each key is a hash of all that its record depends on.
    pub fn open_by_content<'a>(
        &self,
        project: &'a Project,
        root: &Path,
        keys: Vec<u64>,
    ) -> OpenStore<'a> {
        let stamps = vec![Some(0); keys.len()];
        self.open_entries(project, root, keys, &stamps)
    }

    fn open_entries<'a>(
        &self,
        project: &'a Project,
        root: &Path,
        keys: Vec<u64>,
        stamps: &[Option<u64>],
    ) -> OpenStore<'a> {
        let folder = self.folder(root);
        let segments = folder.as_deref().map(Segment::open_all).unwrap_or_default();
        OpenStore {
            project,
            folder,
            entries: CurrentEntries::of(segments, &keys, stamps),
            fresh_words: Vec::new(),
            fresh_refusals: Vec::new(),
            keys,
            is_whole: false,
            unsaved: Mutex::default(),
            unsaved_bytes: AtomicUsize::new(0),
            has_written: AtomicBool::new(false),
        }
    }

    fn folder(&self, root: &Path) -> Option<PathBuf> {
        let project = xxh3_64(root.as_os_str().as_encoded_bytes());
        let name = format!("{project:016x}-{}-{}", self.name, env!("GROVE_BUILD"));
        Some(platform::cache_dir()?.join("stores").join(name))
    }
}

/// A store as one question sees it. Threads may share it. Its methods take a file of the listing
/// that it was opened for, with that file's position.
pub struct OpenStore<'a> {
    pub(super) project: &'a Project,
    folder: Option<PathBuf>,
    pub(super) entries: CurrentEntries,
    /// The words of the files that have no entry, once a question has needed them.
    pub(super) fresh_words: Vec<OnceLock<WordFilter>>,
    /// The files that this question has refused, since finding that out again can take seconds.
    pub(super) fresh_refusals: Vec<OnceLock<Refusal>>,
    keys: Vec<u64>,
    is_whole: bool,
    unsaved: Mutex<Vec<UnsavedEntry>>,
    unsaved_bytes: AtomicUsize,
    has_written: AtomicBool,
}

/// An entry that is still to be written.
struct UnsavedEntry {
    key: u64,
    stamp: u64,
    words: WordFilter,
    content: EntryContent<Vec<u8>>,
}

impl OpenStore<'_> {
    /// Whether a file may have the probe's words. One that cannot be read may have any.
    pub fn may_hold(&self, position: usize, file: &SourceFile, probe: &Probe) -> bool {
        if let Some((_, entry)) = self.entries.get(position) {
            return probe.passes(entry.words);
        }
        let read = || {
            let Ok(content) = file.content() else { return WordFilter::default() };
            let words = words_of(file, &content);
            self.learn(position, file.stamp, words.clone(), EntryContent::Unparsed);
            words
        };
        probe.is_empty() || probe.passes(&self.fresh_words[position].get_or_init(read).0)
    }

    /// The record that `build` gives, from the cache if it is there under this stamp.
    pub(super) fn record(
        &self,
        position: usize,
        stamp: Option<u64>,
        build: impl FnOnce() -> Result<Vec<u8>, Skip>,
    ) -> Result<Vec<u8>, Skip> {
        if let Some(bytes) = self.cached_record(position) {
            return Ok(bytes);
        }
        let bytes = build()?;
        self.learn(position, stamp, WordFilter::default(), EntryContent::Record(bytes.clone()));
        Ok(bytes)
    }

    /// The record of a text that never changes under its key.
    pub fn record_of(
        &self,
        position: usize,
        build: impl FnOnce() -> Result<Vec<u8>, Skip>,
    ) -> Result<Vec<u8>, Skip> {
        self.record(position, Some(0), build)
    }

    pub(super) fn cached_record(&self, position: usize) -> Option<Vec<u8>> {
        let (segment, entry) = self.entries.get(position)?;
        let EntryContent::Record(location) = entry.content else { return None };
        segment.record(location)
    }

    pub(super) fn learn(
        &self,
        position: usize,
        stamp: Option<u64>,
        words: WordFilter,
        content: EntryContent<Vec<u8>>,
    ) {
        let (Some(stamp), Some(_)) = (stamp, &self.folder) else { return };
        let bytes = words.0.len()
            + if let EntryContent::Record(bytes) = &content { bytes.len() } else { 0 };
        let learnt = UnsavedEntry { key: self.keys[position], stamp, words, content };
        self.unsaved.lock().unwrap_or_else(PoisonError::into_inner).push(learnt);
        if self.unsaved_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes > UNSAVED_BYTES {
            self.save();
        }
    }

    /// Saves what is left and tidies the cache. It tells whether anything had been written.
    pub(super) fn flush(&mut self) -> bool {
        self.save();
        let has_written = std::mem::take(self.has_written.get_mut());
        let Some(folder) = &self.folder else { return false };
        if !has_written {
            return false;
        }
        let merged = if self.is_whole {
            let live: FxHashSet<_> = self.keys.iter().copied().collect();
            upkeep::merge(folder, |key| live.contains(&key))
        } else {
            upkeep::merge(folder, |_| true)
        };
        if let Err(cause) = merged.and(upkeep::evict(folder)) {
            warn!(?folder, %cause, "cannot tidy the cache");
        }
        true
    }

    /// Writes what has been learnt as one segment.
    fn save(&self) {
        self.unsaved_bytes.store(0, Ordering::Relaxed);
        let learnt =
            std::mem::take(&mut *self.unsaved.lock().unwrap_or_else(PoisonError::into_inner));
        let Some(folder) = &self.folder else { return };
        if learnt.is_empty() {
            return;
        }
        match write(folder, &learnt) {
            Ok(()) => self.has_written.store(true, Ordering::Relaxed),
            Err(cause) => {
                warn!(?folder, %cause, "cannot write the cache, so this work will be done again")
            }
        }
    }
}

/// A word that passes in error costs little where it only has a short text searched.
pub(super) fn words_of(file: &SourceFile, content: &FileContent) -> WordFilter {
    let is_cheap = file.language.is_none() && content.text.len() <= SHORT_TEXT_BYTES;
    WordFilter::of(&content.names(), if is_cheap { Precision::Coarse } else { Precision::Fine })
}

fn write(folder: &Path, learnt: &[UnsavedEntry]) -> io::Result<()> {
    let mut writer = SegmentWriter::create(folder)?;
    for UnsavedEntry { key, stamp, words, content } in learnt {
        let content = content.map(Vec::as_slice);
        writer.add(SegmentEntry { key: *key, stamp: *stamp, words: &words.0, content })?;
    }
    writer.finish()
}

impl Drop for OpenStore<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}
