//! Finding a file's newest entry among a store's segments.

use std::fs;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use self_cell::self_cell;
use xxhash_rust::xxh3::xxh3_64;

use super::segment::{Entry, Segment};
use crate::code::SourceFile;

self_cell!(
    pub struct OwnedIndex {
        owner: Vec<Segment>,
        #[covariant]
        dependent: Index,
    }
);

pub fn of(segments: Vec<Segment>) -> OwnedIndex {
    OwnedIndex::new(segments, |segments| Index::of(segments))
}

pub fn key(file: &SourceFile) -> u64 {
    xxh3_64(file.absolute.as_os_str().as_encoded_bytes())
}

pub struct Index<'a> {
    segments: &'a [Segment],
    /// The newest entry for each key, with the position of its segment.
    pub entries: FxHashMap<u64, (usize, Entry<'a>)>,
}

impl<'a> Index<'a> {
    pub fn of(segments: &'a [Segment]) -> Self {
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

    /// The entry for the file as it is now.
    pub fn get(&self, file: &SourceFile) -> Option<(&'a Segment, &Entry<'a>)> {
        let (segment, entry) = self.entries.get(&key(file))?;
        if Some(entry.stamp) == file.stamp { Some((&self.segments[*segment], entry)) } else { None }
    }
}
