//! Finding a file's newest entry among a store's segments.

use std::fs;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use self_cell::self_cell;
use tracing::warn;
use xxhash_rust::xxh3::xxh3_64;

use super::segment::{Segment, SegmentEntry};
use crate::code::SourceFile;

/// For a step that takes nanoseconds a file, fewer files than this are not worth another thread.
pub const FILES_PER_TASK: usize = 2048;

/// For each file of a listing, its entry and the position of that entry's segment.
type Entries<'a> = Vec<Option<(usize, SegmentEntry<'a>)>>;

self_cell!(
    /// The entries for the files of a listing as they are now.
    pub struct CurrentEntries {
        owner: Vec<Segment>,
        #[covariant]
        dependent: Entries,
    }
);

impl CurrentEntries {
    /// `stamps` holds the stamp for each of the keys.
    pub fn of(segments: Vec<Segment>, keys: &[u64], stamps: &[Option<u64>]) -> Self {
        Self::new(segments, |segments| {
            let index = NewestEntries::of(segments);
            let current = |(key, stamp): (&u64, &Option<u64>)| {
                let (segment, entry) = index.entries.get(key)?;
                if Some(entry.stamp) == *stamp { Some((*segment, *entry)) } else { None }
            };
            keys.par_iter().zip(stamps).with_min_len(FILES_PER_TASK).map(current).collect()
        })
    }

    pub fn get(&self, position: usize) -> Option<(&Segment, &SegmentEntry<'_>)> {
        let (segment, entry) = self.borrow_dependent()[position].as_ref()?;
        Some((&self.borrow_owner()[*segment], entry))
    }
}

pub fn key(file: &SourceFile) -> u64 {
    xxh3_64(file.absolute.as_os_str().as_encoded_bytes())
}

pub struct NewestEntries<'a> {
    /// For each key, the entry and the position of its segment.
    pub entries: FxHashMap<u64, (usize, SegmentEntry<'a>)>,
}

impl<'a> NewestEntries<'a> {
    pub fn of(segments: &'a [Segment]) -> Self {
        let lists: Vec<_> = segments.par_iter().map(Segment::entries).collect();
        let mut entries = FxHashMap::default();
        entries.reserve(lists.iter().flatten().map(Vec::len).sum());
        for (position, list) in lists.into_iter().enumerate() {
            match list {
                Some(list) => {
                    entries.extend(list.into_iter().map(|entry| (entry.key, (position, entry))))
                }
                None => {
                    let path = &segments[position].path;
                    warn!(
                        ?path,
                        "deleting a damaged part of the cache, so its work will be done again"
                    );
                    let _ = fs::remove_file(path);
                }
            }
        }
        Self { entries }
    }
}
