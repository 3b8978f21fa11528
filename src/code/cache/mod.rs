//! Per-file records, kept on disk between questions.
//!
//! A record counts only while its file's stamp is unchanged and its checksum holds. Any failure
//! of the cache is a miss, so it can cost time but never change an answer.

mod index;
mod scan;
mod segment;
mod upkeep;
mod words;

use std::borrow::Borrow;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tracing::{debug, info, warn};
use xxhash_rust::xxh3::xxh3_64;

use super::extract::Depth;
use super::languages::PRELUDES;
use super::source::Refusal;
use super::{Listing, Project, Skip, Source, SourceFile};
use crate::platform;
use index::CurrentEntries;
use segment::{Content, Entry, Segment, Writer};
pub(super) use words::Probe;
pub use words::Wanted;
use words::WordFilter;

/// What a question has learnt is saved whenever it grows to this size. That bounds both its
/// memory and the work that an interruption loses.
const UNSAVED_BYTES: usize = 12 << 20;
/// For a step that takes nanoseconds a file, fewer files than this are not worth another thread.
const FILES_PER_TASK: usize = 2048;

/// One kind of record, with its own folder in the cache.
pub struct Store {
    pub name: &'static str,
    pub build: fn(&Source) -> Result<Vec<u8>, Skip>,
    /// Whether questions ask it for the files that hold a name.
    pub keeps_words: bool,
}

pub(super) const FACTS: Store = Store {
    name: "facts",
    build: |source| Ok(source.extract(Depth::Semantics)?.facts.to_record()),
    keeps_words: true,
};

/// For the files in no language that grove parses, of which only the words are kept.
pub(super) const TEXTS: Store =
    Store { name: "texts", build: |_| Err(Skip::UnknownLanguage), keeps_words: true };

impl Store {
    pub(super) fn open<'a>(&'a self, project: &'a Project, listing: &Listing) -> OpenStore<'a> {
        let files = &listing.files;
        let mut keys: Vec<_> =
            files.par_iter().with_min_len(FILES_PER_TASK).map(index::key).collect();
        let mut stamps: Vec<_> = files.iter().map(|file| file.stamp).collect();
        // The preludes follow the files. They only change with the build, which has its own folder.
        keys.extend(0..PRELUDES.len() as u64);
        stamps.resize(keys.len(), Some(0));
        let mut store = self.open_entries(project, &listing.root, keys, &stamps);
        store.fresh_words = files.iter().map(|_| OnceLock::new()).collect();
        store.is_whole = listing.is_whole;
        store
    }

    /// For texts that need not be on the disk. Each key is a hash of all that its record depends on.
    pub(super) fn open_by_content<'a>(
        &'a self,
        project: &'a Project,
        root: &Path,
        keys: Vec<u64>,
    ) -> OpenStore<'a> {
        let stamps = vec![Some(0); keys.len()];
        self.open_entries(project, root, keys, &stamps)
    }

    fn open_entries<'a>(
        &'a self,
        project: &'a Project,
        root: &Path,
        keys: Vec<u64>,
        stamps: &[Option<u64>],
    ) -> OpenStore<'a> {
        let folder = self.folder(root);
        let segments = folder.as_deref().map(Segment::open_all).unwrap_or_default();
        OpenStore {
            store: self,
            project,
            folder,
            entries: CurrentEntries::of(segments, &keys, stamps),
            fresh_words: Vec::new(),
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
pub(super) struct OpenStore<'a> {
    store: &'a Store,
    project: &'a Project,
    folder: Option<PathBuf>,
    entries: CurrentEntries,
    /// The words of the files that have no entry, once a question has needed them.
    fresh_words: Vec<OnceLock<WordFilter>>,
    keys: Vec<u64>,
    is_whole: bool,
    unsaved: Mutex<Vec<Learnt>>,
    unsaved_bytes: AtomicUsize,
    has_written: AtomicBool,
}

/// An entry that is still to be written.
struct Learnt {
    key: u64,
    stamp: u64,
    words: WordFilter,
    content: Content<Vec<u8>>,
}

impl OpenStore<'_> {
    /// Whether a file may have the probe's words. One that cannot be read may have any.
    pub fn may_hold(&self, position: usize, file: &SourceFile, probe: &Probe) -> bool {
        if let Some((_, entry)) = self.entries.get(position) {
            return probe.passes(entry.words);
        }
        let read = || {
            let Ok(content) = file.content() else { return WordFilter::default() };
            let words = WordFilter::of(&content.names());
            self.learn(position, file.stamp, words.clone(), Content::Unparsed);
            words
        };
        probe.is_empty() || probe.passes(&self.fresh_words[position].get_or_init(read).0)
    }

    /// The record of a file, from the cache or else built now. It may be `None` if the file lacks
    /// the wanted name.
    pub fn record(
        &self,
        position: usize,
        file: &SourceFile,
        wanted: Wanted,
    ) -> Result<Option<Vec<u8>>, Skip> {
        let cached = self.entries.get(position);
        if let Some((segment, entry)) = cached {
            match entry.content {
                Content::Refused(refusal) => return refuse(file, wanted, refusal),
                Content::Record(location) => {
                    if let Some(bytes) = segment.record(location) {
                        return Ok(Some(bytes));
                    }
                }
                Content::Unparsed => {}
            }
        }
        let content = file.content()?;
        if !wanted.occurs_in(&content.names()) {
            return Ok(None);
        }
        let words = match (cached, self.fresh_words[position].get()) {
            (Some((_, entry)), _) => WordFilter(entry.words.to_vec()),
            (None, Some(words)) => words.clone(),
            (None, None) if self.store.keeps_words => WordFilter::of(&content.names()),
            (None, None) => WordFilter::default(),
        };
        let started = Instant::now();
        let built =
            content.into_source(file, self.project).and_then(|source| (self.store.build)(&source));
        match &built {
            Ok(_) => {
                debug!(file = file.path, bytes = file.size, took = ?started.elapsed(), "parsed")
            }
            Err(cause) => info!(file = file.path, ?cause, "skipped"),
        }
        match &built {
            Ok(bytes) => self.learn(position, file.stamp, words, Content::Record(bytes.clone())),
            Err(Skip::Refused(refusal)) => {
                self.learn(position, file.stamp, words, Content::Refused(*refusal))
            }
            Err(_) => {}
        }
        built.map(Some)
    }

    /// The record of the prelude with this number.
    pub fn prelude_record(&self, number: usize) -> Vec<u8> {
        self.record_of(self.fresh_words.len() + number, || PRELUDES[number].source())
            .unwrap_or_default()
    }

    /// The record of a text that never changes under its key.
    pub fn record_of<S: Borrow<Source>>(
        &self,
        position: usize,
        source: impl FnOnce() -> S,
    ) -> Result<Vec<u8>, Skip> {
        if let Some((segment, Entry { content: Content::Record(location), .. })) =
            self.entries.get(position)
            && let Some(bytes) = segment.record(*location)
        {
            return Ok(bytes);
        }
        let bytes = (self.store.build)(source().borrow())?;
        self.learn(position, Some(0), WordFilter::default(), Content::Record(bytes.clone()));
        Ok(bytes)
    }

    fn learn(
        &self,
        position: usize,
        stamp: Option<u64>,
        words: WordFilter,
        content: Content<Vec<u8>>,
    ) {
        let (Some(stamp), Some(_)) = (stamp, &self.folder) else { return };
        let bytes =
            words.0.len() + if let Content::Record(bytes) = &content { bytes.len() } else { 0 };
        let learnt = Learnt { key: self.keys[position], stamp, words, content };
        self.unsaved.lock().unwrap_or_else(PoisonError::into_inner).push(learnt);
        if self.unsaved_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes > UNSAVED_BYTES {
            self.save();
        }
    }

    /// Writes what has been learnt as one segment.
    fn save(&self) {
        self.unsaved_bytes.store(0, Ordering::Relaxed);
        let learnt =
            std::mem::take(&mut *self.unsaved.lock().unwrap_or_else(PoisonError::into_inner));
        let (Some(folder), false) = (&self.folder, learnt.is_empty()) else { return };
        match write(folder, &learnt) {
            Ok(()) => self.has_written.store(true, Ordering::Relaxed),
            Err(cause) => {
                warn!(?folder, %cause, "cannot write the cache, so this work will be done again")
            }
        }
    }
}

/// A refused file matters only to a question about a name that it holds.
fn refuse(file: &SourceFile, wanted: Wanted, refusal: Refusal) -> Result<Option<Vec<u8>>, Skip> {
    if matches!(wanted, Wanted::All) || wanted.occurs_in(&file.content()?.text) {
        return Err(Skip::Refused(refusal));
    }
    Ok(None)
}

fn write(folder: &Path, learnt: &[Learnt]) -> io::Result<()> {
    let mut writer = Writer::create(folder)?;
    for Learnt { key, stamp, words, content } in learnt {
        let content = match content {
            Content::Refused(refusal) => Content::Refused(*refusal),
            Content::Unparsed => Content::Unparsed,
            Content::Record(bytes) => Content::Record(bytes.as_slice()),
        };
        writer.add(Entry { key: *key, stamp: *stamp, words: &words.0, content })?;
    }
    writer.finish()
}

impl Drop for OpenStore<'_> {
    fn drop(&mut self) {
        self.save();
        let (Some(folder), true) = (&self.folder, *self.has_written.get_mut()) else { return };
        let merged = if self.is_whole {
            let live: FxHashSet<_> = self.keys.iter().copied().collect();
            upkeep::merge(folder, |key| live.contains(&key))
        } else {
            upkeep::merge(folder, |_| true)
        };
        if let Err(cause) = merged.and(upkeep::evict(folder)) {
            warn!(?folder, %cause, "cannot tidy the cache");
        }
    }
}
