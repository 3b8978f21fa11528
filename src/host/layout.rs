//! What must be remembered of a file so that a removal can restore it byte for byte.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a file looked before grove added to it, as far as the result no longer shows that.
///
/// Adding a server to `{}` and to `{"mcpServers": {}}` gives the same file. Only the second has
/// `/mcpServers` among its `objects`, so a removal keeps that key there and drops it from the first.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Layout {
    /// The file had no text, so no blank line was put before grove's.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub flush: bool,
    /// The objects, lists and tables that were there around grove's key, by JSON Pointer. Others are grove's.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub objects: BTreeMap<String, Shape>,
}

impl Layout {
    /// Every object that a removal empties goes with it, but for the document's own.
    pub fn keeping_root() -> Self {
        Self { flush: false, objects: BTreeMap::from([(String::new(), Shape::Filled)]) }
    }
}

/// How an object, a list or a TOML table looked before grove put something into it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// It had other keys.
    Filled,
    /// `{}`, on one line.
    Empty,
    /// Empty, with its braces on separate lines.
    Spread,
    /// The file had no value at all, only blanks or comments.
    Missing,
}
