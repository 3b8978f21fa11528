//! The formats of the files that grove shares with their owners: bytes in, splices out, no I/O.
//!
//! Every edit is a splice into the original bytes, and every insertion has an exact inverse.

mod fault;
pub mod front_matter;
pub mod json;
mod layout;
pub mod lines;
pub mod markdown;
pub mod meaning;
pub mod members;
pub mod merge;
mod splice;
mod syntax;
pub mod toml;

#[cfg(test)]
mod properties;

use std::ops::Range;

use serde_json::Value;

pub use fault::{Fault, Parsed, refuse_utf16, utf8};
pub use layout::{Layout, Shape};
pub use splice::{Splice, splice, splice_all};
pub use syntax::{Document, Syntax};

/// A value found under a key of a JSON or TOML file.
#[derive(Debug, Clone, PartialEq)]
pub struct Member {
    pub value: Value,
    /// Where the value is written. A TOML table has only its header here.
    pub span: Range<usize>,
    /// Whether removing the member would take a comment with it.
    pub commented: bool,
}

/// `value` inside one object for each part of `key`.
pub fn nest(key: &[&str], value: Value) -> Value {
    key.iter().rev().fold(value, |inner, name| Value::from_iter([(*name, inner)]))
}

/// The items of an array, or any other value alone.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
