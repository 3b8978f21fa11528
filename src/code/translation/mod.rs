//! The code inside another kind of file, as one program in a language that grove reads.
//!
//! A translation is made of pieces of the file, and of glue that gives them their meaning. From
//!
//! ```text
//! <li v-for="row in rows">{{ label(row) }}</li>
//! ```
//!
//! it makes `for (const row of rows) { (label(row)); }`. Any parser can read that, and [`Origins`]
//! leads from each of its bytes back to the file.

mod draft;
mod origins;

pub use super::languages::Translation;
pub use draft::TranslationDraft;
pub use origins::{Component, Origins};

/// The number of the cell that holds `byte`, among those that start at `starts`. The first is 1.
pub fn cell_at(starts: &[u32], byte: u32) -> Option<u32> {
    match starts.partition_point(|start| *start <= byte) {
        0 => None,
        number => Some(number as u32),
    }
}
