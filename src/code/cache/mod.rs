//! Per-file records, kept on disk between questions.
//!
//! A record counts only while its file's stamp is unchanged and its checksum holds. Any failure
//! of the cache is a miss, so it can cost time but never change an answer.

pub mod bits;
mod digest;
mod facts;
mod index;
mod packing;
mod scan;
mod segment;
mod store;
mod upkeep;
mod word_hashes;
mod words;

pub use digest::{Digests, Outlined};
pub use packing::{LoadedFacts, RecordPart};
pub(super) use store::{FACTS, OpenStore, Store, TEXTS};
pub use word_hashes::is_word_byte;
pub(super) use words::Probe;
pub use words::Wanted;
