//! Keeping the cache small: merging a store's segments, and dropping whole stores.

use std::cmp::Reverse;
use std::path::Path;
use std::{fs, io};

use super::index::NewestEntries;
use super::segment::{EntryContent, Segment, SegmentEntry, SegmentWriter};

/// What all stores together may hold. The store in use is never dropped.
const MAX_BYTES: u64 = 2 << 30;
const MAX_STORES: usize = 200;

/// Segments below this size are merged once there are more than [`MAX_SMALL`] of them.
const SMALL_BYTES: u64 = 2 << 20;
const MAX_SMALL: usize = 12;
const MERGED_BYTES: u64 = 8 << 20;

/// A segment is rewritten once more than one part in so many is out of date.
const MAX_STALE_SHARE: u64 = 8;

/// Rewrites the segments that are small or out of date. `is_live` tells by its key whether
/// a file still exists.
pub fn merge(folder: &Path, is_live: impl Fn(u64) -> bool) -> io::Result<()> {
    let segments = Segment::open_all(folder);
    let index = NewestEntries::of(&segments);
    let mut kept = vec![Vec::new(); segments.len()];
    for (segment, entry) in index.entries.values().filter(|(_, entry)| is_live(entry.key)) {
        kept[*segment].push(entry);
    }
    let is_small = |segment: &Segment| segment.size < SMALL_BYTES;
    let is_crowded = segments.iter().filter(|segment| is_small(segment)).count() > MAX_SMALL;
    let old: Vec<_> = (segments.iter().zip(kept))
        .filter(|(segment, kept)| {
            let live: u64 = kept.iter().map(|entry| stored_size(entry)).sum();
            (is_crowded && is_small(segment))
                || live < segment.size - segment.size / MAX_STALE_SHARE
        })
        .collect();

    let mut entries = (old.iter())
        .flat_map(|(segment, kept)| kept.iter().map(move |entry| (segment, entry)))
        .peekable();
    while entries.peek().is_some() {
        let mut writer = SegmentWriter::create(folder)?;
        while writer.written < MERGED_BYTES
            && let Some((segment, entry)) = entries.next()
        {
            let SegmentEntry { key, stamp, words, content } = **entry;
            let read = content.map(|location| segment.record(*location));
            // A damaged record is dropped.
            if !matches!(read, EntryContent::Record(None)) {
                let content = read.map(|bytes| bytes.as_deref().unwrap_or_default());
                writer.add(SegmentEntry { key, stamp, words, content })?;
            }
        }
        writer.finish()?;
    }
    old.iter().try_for_each(|(segment, _)| fs::remove_file(&segment.path))
}

fn stored_size(entry: &SegmentEntry) -> u64 {
    // These are the most that the index takes for an entry, and for the place of its record.
    let (in_index, for_record) = (24, 12);
    let record = match entry.content {
        EntryContent::Record(location) => for_record + u64::from(location.length),
        _ => 0,
    };
    in_index + entry.words.len() as u64 + record
}

/// Drops the stores that were written longest ago, until the rest fit the limits.
pub fn evict(in_use: &Path) -> io::Result<()> {
    let mut stores: Vec<_> = (fs::read_dir(in_use.parent().unwrap_or(in_use))?.flatten())
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
        .collect();
    stores.sort_by_key(|(written, store)| (store != in_use, Reverse(*written)));
    let mut total = 0;
    for (rank, (_, store)) in stores.iter().enumerate() {
        let files = fs::read_dir(store).into_iter().flatten().flatten();
        total += files.filter_map(|file| Some(file.metadata().ok()?.len())).sum::<u64>();
        if rank > 0 && (total > MAX_BYTES || rank >= MAX_STORES) {
            fs::remove_dir_all(store)?;
        }
    }
    Ok(())
}
