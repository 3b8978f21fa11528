//! Stamps, which tell without reading a file that its content is unchanged.

use std::fs::Metadata;
use std::time::{SystemTime, UNIX_EPOCH};

use xxhash_rust::xxh3::xxh3_64;

use crate::platform;

pub fn now() -> i128 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i128)
}

/// `now` must be taken before the file is read. If the last change lies more than a tick of the
/// file system's clock before that, any edit that the read misses gets a later time.
pub fn of(metadata: &Metadata, now: i128) -> Option<u64> {
    const MILLISECOND: i128 = 1_000_000;
    let (changed, identity) = platform::last_change(metadata);
    let tick = if changed % (1000 * MILLISECOND) == 0 { 2100 } else { 50 } * MILLISECOND;
    let fields = [changed as u64, identity, metadata.len()].map(u64::to_le_bytes);
    if changed < now - tick { Some(xxh3_64(fields.as_flattened())) } else { None }
}
