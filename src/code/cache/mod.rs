//! Per-file records, kept on disk between questions.
//!
//! A record counts only while its file's stamp is unchanged and its checksum holds. Any failure
//! of the cache is a miss, so it can cost time but never change an answer.

mod segment;
mod upkeep;
mod words;

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fs, io};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use self_cell::self_cell;
use xxhash_rust::xxh3::xxh3_64;

use super::{Facts, Listing, Project, Skip, Source, SourceFile};
use crate::error::Result;
use crate::platform;
use segment::{Content, Entry, Segment, Writer};
use words::Probe;
pub use words::{Wanted, WordFilter};

/// A scan works through this much source at a time, then saves its records and hands on its
/// results. That bounds both its memory and the work that an interruption loses.
const BATCH_BYTES: u64 = 16 << 20;

/// One kind of record, with its own folder in the cache.
pub struct Store {
    pub name: &'static str,
    pub build: fn(&Source) -> Result<Record, Skip>,
}

pub struct Record {
    pub bytes: Vec<u8>,
    /// The names for which a scan must visit this record.
    pub words: WordFilter,
}

pub(super) const FACTS: Store = Store {
    name: "facts",
    build: |source| {
        let facts = source.facts()?;
        let defined = facts.definitions.iter().chain(&facts.attributes).map(|found| found.name);
        let called = facts.calls.iter().map(|call| call.name);
        let renamed = facts.imports.iter().filter_map(|import| import.item);
        let words = WordFilter::of(defined.chain(called).chain(renamed));
        let bytes =
            postcard::to_stdvec(&facts).expect("facts hold only strings, numbers and lists");
        Ok(Record { bytes, words })
    },
};

impl Project {
    /// [`Store::scan`] for the files' facts.
    pub fn scan<T: Send>(
        &self,
        listing: &Listing,
        wanted: Wanted,
        visit: impl Fn(&SourceFile, &Facts) -> Option<T> + Sync,
        sink: impl FnMut(T) -> Result<()>,
    ) -> Result<usize> {
        let decode =
            |file: &SourceFile, bytes: &[u8]| visit(file, &postcard::from_bytes(bytes).ok()?);
        FACTS.scan(self, listing, wanted, decode, sink)
    }

    /// The same for the files' text, which is never cached.
    pub(super) fn scan_text<T: Send>(
        &self,
        listing: &Listing,
        wanted: Wanted,
        visit: impl Fn(&SourceFile, &Source) -> Option<T> + Sync,
        mut sink: impl FnMut(T) -> Result<()>,
    ) -> Result<usize> {
        let (probe, mut skipped) = (wanted.probe(), listing.skipped.len());
        for batch in batches(&listing.files) {
            let read = |file: &SourceFile| {
                let source = file.read().ok()?;
                Some(
                    wanted
                        .rules_out(&probe, &source)
                        .is_none()
                        .then(|| visit(file, &source))
                        .flatten(),
                )
            };
            let results: Vec<_> = batch.par_iter().map(read).collect();
            skipped += results.iter().filter(|result| result.is_none()).count();
            results.into_iter().flatten().flatten().try_for_each(&mut sink)?;
        }
        Ok(skipped)
    }
}

impl Store {
    /// Calls `visit` with each wanted file's record, in parallel, and `sink` with its results, in
    /// path order. Returns the number of source files that were skipped.
    pub fn scan<T: Send>(
        &self,
        project: &Project,
        listing: &Listing,
        wanted: Wanted,
        visit: impl Fn(&SourceFile, &[u8]) -> Option<T> + Sync,
        sink: impl FnMut(T) -> Result<()>,
    ) -> Result<usize> {
        Ok(listing.skipped.len()
            + self.open(project, listing).scan(&listing.files, wanted, visit, sink)?)
    }

    /// For several scans of parts of one listing, which then share the cost of reading the index.
    pub(super) fn open<'a>(&'a self, project: &'a Project, listing: &'a Listing) -> OpenStore<'a> {
        let folder = self.folder(&listing.root);
        let segments = folder.as_deref().map(Segment::open_all).unwrap_or_default();
        let index = OwnedIndex::new(segments, |segments| Index::of(segments));
        OpenStore { store: self, project, listing, folder, index, has_written: Cell::new(false) }
    }

    fn folder(&self, root: &Path) -> Option<PathBuf> {
        let project = xxh3_64(root.as_os_str().as_encoded_bytes());
        let name = format!("{project:016x}-{}-{}", self.name, env!("GROVE_BUILD"));
        Some(platform::cache_dir()?.join("stores").join(name))
    }
}

self_cell!(
    struct OwnedIndex {
        owner: Vec<Segment>,
        #[covariant]
        dependent: Index,
    }
);

pub(super) struct OpenStore<'a> {
    store: &'a Store,
    project: &'a Project,
    listing: &'a Listing,
    folder: Option<PathBuf>,
    index: OwnedIndex,
    has_written: Cell<bool>,
}

impl OpenStore<'_> {
    /// [`Store::scan`] for `files`, which are some of the listing's.
    pub fn scan<T: Send>(
        &self,
        files: &[SourceFile],
        wanted: Wanted,
        visit: impl Fn(&SourceFile, &[u8]) -> Option<T> + Sync,
        mut sink: impl FnMut(T) -> Result<()>,
    ) -> Result<usize> {
        let scan = Scan {
            store: self.store,
            index: self.index.borrow_dependent(),
            wanted,
            probe: wanted.probe(),
        };
        let (progress, done) = (&self.project.progress, AtomicU64::new(0));
        let total = files.iter().map(|file| file.size).sum();
        let mut skipped = 0;
        for batch in batches(files) {
            let steps: Vec<_> = (batch.par_iter().with_max_len(8))
                .map(|file| {
                    let step = scan.step(file, &visit);
                    if let Some(progress) = progress {
                        progress(done.fetch_add(file.size, Ordering::Relaxed) + file.size, total);
                    }
                    step
                })
                .collect();
            if self
                .folder
                .as_ref()
                .is_some_and(|folder| save(folder, batch, &steps).unwrap_or(false))
            {
                self.has_written.set(true);
            }
            skipped += steps.iter().filter(|step| step.is_skipped).count();
            steps.into_iter().filter_map(|step| step.result).try_for_each(&mut sink)?;
        }
        Ok(skipped)
    }
}

impl Drop for OpenStore<'_> {
    fn drop(&mut self) {
        let Some(folder) = self.folder.as_ref().filter(|_| self.has_written.get()) else { return };
        let live: Option<FxHashSet<_>> =
            self.listing.is_whole.then(|| self.listing.files.iter().map(key).collect());
        let _ = upkeep::merge(folder, |key| live.as_ref().is_none_or(|live| live.contains(&key)));
        let _ = upkeep::evict(folder);
    }
}

fn key(file: &SourceFile) -> u64 {
    xxh3_64(file.absolute.as_os_str().as_encoded_bytes())
}

fn batches(files: &[SourceFile]) -> impl Iterator<Item = &[SourceFile]> {
    let mut bytes = 0;
    files.split_inclusive(move |file| {
        bytes = if bytes < BATCH_BYTES { bytes + file.size } else { file.size };
        bytes >= BATCH_BYTES
    })
}

/// Writes what a batch has learnt as one segment, and tells whether there was anything.
fn save<T>(folder: &Path, batch: &[SourceFile], steps: &[Step<T>]) -> io::Result<bool> {
    let mut entries = (batch.iter().zip(steps))
        .filter_map(|(file, step)| {
            let (words, content) = step.learnt.as_ref()?;
            let content = match content {
                Content::Skipped => Content::Skipped,
                Content::Unparsed => Content::Unparsed,
                Content::Record(bytes) => Content::Record(bytes.as_slice()),
            };
            Some(Entry { key: key(file), stamp: file.stamp?, words: &words.0, content })
        })
        .peekable();
    if entries.peek().is_none() {
        return Ok(false);
    }
    let mut writer = Writer::create(folder)?;
    entries.try_for_each(|entry| writer.add(entry))?;
    writer.finish().map(|()| true)
}

/// The newest entry for each file, with the position of its segment.
struct Index<'a> {
    segments: &'a [Segment],
    entries: FxHashMap<u64, (usize, Entry<'a>)>,
}

impl<'a> Index<'a> {
    fn of(segments: &'a [Segment]) -> Self {
        let lists: Vec<_> = segments.par_iter().map(Segment::entries).collect();
        let mut entries = FxHashMap::default();
        entries.reserve(lists.iter().flatten().map(Vec::len).sum());
        for (position, list) in lists.into_iter().enumerate() {
            match list {
                Some(list) => {
                    entries.extend(list.into_iter().map(|entry| (entry.key, (position, entry))))
                }
                None => drop(fs::remove_file(&segments[position].path)),
            }
        }
        Self { segments, entries }
    }

    fn get(&self, file: &SourceFile) -> Option<(&'a Segment, &Entry<'a>)> {
        let (segment, entry) = self.entries.get(&key(file))?;
        (Some(entry.stamp) == file.stamp).then(|| (&self.segments[*segment], entry))
    }
}

struct Scan<'a> {
    store: &'a Store,
    index: &'a Index<'a>,
    wanted: Wanted<'a>,
    probe: Probe,
}

/// What a scan made of one file.
struct Step<T> {
    result: Option<T>,
    is_skipped: bool,
    learnt: Option<(WordFilter, Content<Vec<u8>>)>,
}

impl<T> Step<T> {
    const NOTHING: Self = Self { result: None, is_skipped: false, learnt: None };
}

impl Scan<'_> {
    fn step<T>(
        &self,
        file: &SourceFile,
        visit: impl Fn(&SourceFile, &[u8]) -> Option<T>,
    ) -> Step<T> {
        let cached = self.index.get(file);
        match cached
            .map(|(segment, entry)| (segment, entry.content, self.probe.passes(entry.words)))
        {
            Some((_, Content::Skipped, _)) => return Step { is_skipped: true, ..Step::NOTHING },
            Some((_, _, false)) => return Step::NOTHING,
            Some((segment, Content::Record(location), _)) => {
                if let Some(bytes) = segment.record(location) {
                    return Step { result: visit(file, &bytes), ..Step::NOTHING };
                }
            }
            Some((_, Content::Unparsed, _)) | None => {}
        }
        let step = file.read().and_then(|source| {
            if let Some(words) = self.wanted.rules_out(&self.probe, &source) {
                let learnt = cached.is_none().then_some((words, Content::Unparsed));
                return Ok(Step { learnt, ..Step::NOTHING });
            }
            let Record { bytes, words } = (self.store.build)(&source)?;
            let result = visit(file, &bytes);
            Ok(Step { result, is_skipped: false, learnt: Some((words, Content::Record(bytes))) })
        });
        step.unwrap_or_else(|skip| {
            let learnt = skip.is_lasting().then(|| (WordFilter::default(), Content::Skipped));
            Step { result: None, is_skipped: true, learnt }
        })
    }
}
