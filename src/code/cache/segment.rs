//! One file of the cache: records, then an index of them, then the index's length and checksum.
//!
//! A segment is written once, under a new name, and never changed. That is all the coordination
//! that processes need to share a cache.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use tracing::warn;
use xxhash_rust::xxh3::xxh3_64;

use crate::code::source::Refusal;
use crate::platform;

const EXTENSION: &str = "segment";

/// What is known of one version of one source file.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SegmentEntry<'a, R = RecordLocation> {
    /// The hash of the file's path.
    #[serde(with = "postcard::fixint::le")]
    pub key: u64,
    #[serde(with = "postcard::fixint::le")]
    pub stamp: u64,
    pub words: &'a [u8],
    pub content: EntryContent<R>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum EntryContent<R> {
    Refused(Refusal),
    /// No question has needed more than the file's words yet.
    Unparsed,
    Record(R),
}

impl<R> EntryContent<R> {
    /// The same content with its record in another form.
    pub fn map<'s, T>(&'s self, convert: impl FnOnce(&'s R) -> T) -> EntryContent<T> {
        match self {
            Self::Refused(refusal) => EntryContent::Refused(*refusal),
            Self::Unparsed => EntryContent::Unparsed,
            Self::Record(record) => EntryContent::Record(convert(record)),
        }
    }
}

/// Where a record lies in its segment.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct RecordLocation {
    offset: u64,
    pub length: u32,
    #[serde(with = "postcard::fixint::le")]
    checksum: u32,
}

/// Nothing is mapped into memory, since another program may truncate the file at any time.
pub struct Segment {
    pub path: PathBuf,
    pub size: u64,
    file: File,
    /// Empty if it is damaged.
    index: Vec<u8>,
}

impl Segment {
    /// The segments in `folder`, oldest first.
    pub fn open_all(folder: &Path) -> Vec<Self> {
        let mut paths: Vec<_> = (fs::read_dir(folder).into_iter().flatten().flatten())
            .filter(|entry| entry.file_type().is_ok_and(|file_type| file_type.is_file()))
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION))
            .collect();
        paths.sort();
        paths.into_par_iter().filter_map(|path| Self::open(path).ok()).collect()
    }

    fn open(path: PathBuf) -> io::Result<Self> {
        let file = File::open(&path)?;
        let size = file.metadata()?.len();
        let index = read_index(&file, size).unwrap_or_default();
        Ok(Self { path, size, file, index })
    }

    /// `None` if the index is damaged.
    pub fn entries(&self) -> Option<Vec<SegmentEntry<'_>>> {
        postcard::from_bytes(&self.index).ok()
    }

    /// `None` if the record is damaged.
    pub fn record(&self, location: RecordLocation) -> Option<Vec<u8>> {
        let record = read_checked(&self.file, location);
        if record.is_none() {
            warn!(path = ?self.path, "a record in the cache is damaged, so it will be made again");
        }
        record
    }
}

fn read_index(file: &File, size: u64) -> Option<Vec<u8>> {
    let mut trailer = [0; 8];
    let end = size.checked_sub(trailer.len() as u64)?;
    platform::read_at(file, &mut trailer, end).ok()?;
    let length = u32::from_le_bytes(*trailer.first_chunk()?);
    let checksum = u32::from_le_bytes(*trailer.last_chunk()?);
    read_checked(file, RecordLocation { offset: end.checked_sub(length.into())?, length, checksum })
}

fn read_checked(file: &File, location: RecordLocation) -> Option<Vec<u8>> {
    let mut bytes = vec![0; location.length as usize];
    platform::read_at(file, &mut bytes, location.offset).ok()?;
    if checksum(&bytes) == location.checksum { Some(bytes) } else { None }
}

pub fn checksum(bytes: &[u8]) -> u32 {
    xxh3_64(bytes) as u32
}

pub struct SegmentWriter<'a> {
    folder: &'a Path,
    file: BufWriter<NamedTempFile>,
    entries: Vec<SegmentEntry<'a>>,
    pub written: u64,
}

impl<'a> SegmentWriter<'a> {
    pub fn create(folder: &'a Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let file = BufWriter::with_capacity(1 << 16, NamedTempFile::new_in(folder)?);
        Ok(Self { folder, file, entries: Vec::new(), written: 0 })
    }

    pub fn add(&mut self, entry: SegmentEntry<'a, &[u8]>) -> io::Result<()> {
        let SegmentEntry { key, stamp, words, content } = entry;
        let offset = self.written;
        if let EntryContent::Record(bytes) = content {
            self.file.write_all(bytes)?;
            self.written += bytes.len() as u64;
        }
        let locate = |bytes: &&[u8]| RecordLocation {
            offset,
            length: bytes.len() as u32,
            checksum: checksum(bytes),
        };
        self.entries.push(SegmentEntry { key, stamp, words, content: content.map(locate) });
        Ok(())
    }

    /// There is no `fsync`: a segment that a crash damages fails its checksums.
    pub fn finish(mut self) -> io::Result<()> {
        let index = postcard::to_stdvec(&self.entries).map_err(io::Error::other)?;
        self.file.write_all(&index)?;
        self.file.write_all(&(index.len() as u32).to_le_bytes())?;
        self.file.write_all(&checksum(&index).to_le_bytes())?;
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        let name = format!("{now:020}-{}.{EXTENSION}", std::process::id());
        self.file.into_inner()?.persist(self.folder.join(name))?;
        Ok(())
    }
}
