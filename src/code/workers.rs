//! The threads that read files for a question.

use std::sync::Once;

use crate::platform;

/// Readies their heaps, once for the process. Growing a heap page by page would take a sixth of
/// the time of a question that loads many files' facts.
pub fn prepare() {
    static PREPARED: Once = Once::new();
    PREPARED.call_once(|| {
        platform::grow_heaps_in_large_steps();
        rayon::spawn_broadcast(|_| platform::prefer_huge_pages_in_heap());
    });
}
