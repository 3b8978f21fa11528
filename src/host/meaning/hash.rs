//! The type of the hashes that are compared and recorded.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

/// Stands for what some content says, in hexadecimal digits. The record and a module's pin store it.
///
/// `{"a": 1, "b": 2.0}` and `{"b": 2, "a": 1}` have the same one, so a formatter causes no drift.
/// One that was read from a file may be any text, and then matches no content.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ContentHash(String);

impl ContentHash {
    /// For content that is in its one standard form already.
    pub fn of(bytes: &[u8]) -> Self {
        Self(digest(bytes))
    }

    pub fn from_stored(text: &str) -> Self {
        Self(text.into())
    }
}

impl Deref for ContentHash {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The digest of a saved plan is taken of this spelling, so it is a stored format too.
impl fmt::Debug for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// BLAKE3, in hexadecimal digits.
pub fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}
