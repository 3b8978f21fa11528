//! What the ceiling's hook keeps between two calls, in one small file for each transcript.
//!
//! It lies in the cache, and losing it costs only time. It is written in place, since replacing a
//! file makes some file systems flush it, so a checksum tells when two calls have met.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tracing::warn;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::platform;

/// Raise it when what is kept changes its form or meaning.
const FORMAT: u64 = 1;
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

pub struct CeilingMemory {
    path: Option<PathBuf>,
    stored: Vec<u8>,
}

impl CeilingMemory {
    pub fn of(transcript: &Path) -> Self {
        let name = format!("{:016x}", xxh3_64(transcript.as_os_str().as_encoded_bytes()));
        let path = platform::cache_dir().map(|cache| cache.join("hooks").join(name));
        let stored = path.as_ref().and_then(|path| fs::read(path).ok()).unwrap_or_default();
        Self { path, stored }
    }

    pub fn recall<T: DeserializeOwned>(&self) -> Option<T> {
        let (checksum, body): (u64, &[u8]) = postcard::from_bytes(&self.stored).ok()?;
        if checksum != xxh3_64_with_seed(body, FORMAT) {
            return None;
        }
        postcard::from_bytes(body).ok()
    }

    pub fn keep(&self, value: &impl Serialize) {
        let (Some(path), Ok(body)) = (&self.path, postcard::to_stdvec(value)) else { return };
        let Ok(mut bytes) = postcard::to_stdvec(&(xxh3_64_with_seed(&body, FORMAT), body.len()))
        else {
            return;
        };
        bytes.extend(body);
        if !self.stored.starts_with(&bytes)
            && let Err(cause) = self.write(path, &bytes)
        {
            warn!(?path, %cause, "cannot keep the count, so each call reads the whole transcript");
        }
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if let (Some(folder), true) = (path.parent(), self.stored.is_empty()) {
            fs::create_dir_all(folder)?;
            forget_old(folder)?;
        }
        OpenOptions::new().write(true).create(true).truncate(false).open(path)?.write_all(bytes)
    }
}

fn forget_old(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        let changed = entry.metadata().and_then(|file| file.modified());
        if changed.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
            let _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}
