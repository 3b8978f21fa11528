//! The text of one definition, as `source` gives it.

use serde::Serialize;

use super::related::Related;

/// An answer names this many other definitions of the name.
pub const MAX_CANDIDATES: usize = 8;

#[derive(Serialize)]
pub struct DefinitionText {
    pub id: String,
    pub source: String,
    /// The number of the text's first line.
    #[serde(skip)]
    pub(super) first_line: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_candidates: Vec<String>,
    #[serde(flatten)]
    pub(super) related: Option<Related>,
}
