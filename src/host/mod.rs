//! The formats of the files that grove shares with their owners: bytes in, splices out, no I/O.
//!
//! Every edit is a splice into the original bytes, and every insertion has an exact inverse.

pub mod front_matter;
pub mod json;
pub mod lines;
pub mod markdown;
pub mod meaning;
pub mod members;
pub mod merge;
pub mod toml;

#[cfg(test)]
mod properties;

use std::collections::BTreeMap;
use std::ops::Range;

use bstr::ByteSlice;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::Error;

pub type Parsed<T> = Result<T, Fault>;

/// Why a file cannot be read or edited. It never quotes the file, which may hold API keys.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub offset: usize,
    pub cause: String,
    pub hint: String,
}

impl Fault {
    pub fn new(offset: usize, cause: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { offset, cause: cause.into(), hint: hint.into() }
    }

    /// For a file that does not parse: the true cause, if that is an unfinished merge.
    pub fn or_merge_conflict(self, bytes: &[u8]) -> Self {
        merge::markers(bytes).first().map_or(self, |&offset| Self::merge_conflict(offset))
    }

    pub fn merge_conflict(offset: usize) -> Self {
        Self::new(
            offset,
            "the file has conflict markers from a merge",
            "resolve the merge conflict, and run `grove plan`; for grove's own lines, either side will do",
        )
    }

    /// The error `path:line:column: cause`.
    pub fn locate(self, path: &str, bytes: &[u8]) -> Error {
        let before = lines::body(&bytes[..self.offset.min(bytes.len())]);
        let line = before.find_iter("\n").count() + 1;
        let column = before[lines::line_start(before, before.len())..].chars().count() + 1;
        Error::new(format!("{path}:{line}:{column}: {}", self.cause)).hint(self.hint)
    }
}

/// A value found under a key of a JSON or TOML file.
#[derive(Debug, Clone, PartialEq)]
pub struct Member {
    pub value: Value,
    /// Where the value is written. A TOML table has only its header here.
    pub span: Range<usize>,
    /// Whether removing the member would take a comment with it.
    pub commented: bool,
}

/// The syntax of a file of keys and values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Json(json::Dialect),
    Toml,
}

impl Syntax {
    pub fn parse(self, bytes: &[u8]) -> Parsed<Document<'_>> {
        match self {
            Self::Json(dialect) => json::Document::parse(bytes, dialect).map(Document::Json),
            Self::Toml => toml::Document::parse(bytes).map(Document::Toml),
        }
    }

    pub fn get(self, bytes: &[u8], key: &[&str]) -> Parsed<Option<Member>> {
        self.parse(bytes)?.get(key)
    }

    pub fn set(self, bytes: &[u8], key: &[&str], value: &Value) -> Parsed<Vec<u8>> {
        Ok(splice_all(bytes, vec![self.parse(bytes)?.set(key, value)?]))
    }

    pub fn remove(self, bytes: &[u8], key: &[&str], layout: &Layout) -> Parsed<Vec<u8>> {
        match self.parse(bytes)? {
            Document::Json(json) => json.remove(key, layout),
            Document::Toml(toml) => toml.remove(key, layout),
        }
    }
}

/// A parsed file of keys and values.
pub enum Document<'a> {
    Json(json::Document<'a>),
    Toml(toml::Document<'a>),
}

impl Document<'_> {
    pub fn get(&self, key: &[&str]) -> Parsed<Option<Member>> {
        match self {
            Self::Json(json) => json.get(key),
            Self::Toml(toml) => toml.get(key),
        }
    }

    /// The splice that gives `key` this value.
    pub fn set(&self, key: &[&str], value: &Value) -> Parsed<Splice> {
        match self {
            Self::Json(json) => json.set(key, value),
            Self::Toml(toml) => toml.set(key, value),
        }
    }
}

/// What an insertion hides about the file as it was, and its removal needs to know.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Layout {
    /// The file had no text, so no blank line was put before grove's.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub flush: bool,
    /// The objects, lists and tables that were there around grove's key, by JSON Pointer. Others are grove's.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub objects: BTreeMap<String, json::Shape>,
}

impl Layout {
    /// Every object that a removal empties goes with it, but for the document's own.
    pub fn keeping_root() -> Self {
        Self { flush: false, objects: BTreeMap::from([(String::new(), json::Shape::Filled)]) }
    }
}

/// Refuses UTF-16, which Windows PowerShell writes by default: a splice of UTF-8 would wreck it.
pub fn refuse_utf16(bytes: &[u8]) -> Parsed<()> {
    match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, _, ..] | [_, 0, ..] => {
            Err(Fault::new(0, "the file is in UTF-16", "save it as UTF-8"))
        }
        _ => Ok(()),
    }
}

pub fn utf8(bytes: &[u8]) -> Parsed<&str> {
    refuse_utf16(bytes)?;
    str::from_utf8(bytes).map_err(|cause| {
        Fault::new(cause.valid_up_to(), "the text is not UTF-8", "save the file as UTF-8")
    })
}

pub fn splice(bytes: &[u8], range: Range<usize>, text: &str) -> Vec<u8> {
    [&bytes[..range.start], text.as_bytes(), &bytes[range.end..]].concat()
}

/// A stretch of a file, and the text that takes its place.
pub type Splice = (Range<usize>, String);

/// Makes splices that do not overlap. Insertions at one offset keep their order.
pub fn splice_all(bytes: &[u8], mut splices: Vec<Splice>) -> Vec<u8> {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut spliced, mut done) = (Vec::with_capacity(bytes.len()), 0);
    for (range, text) in splices {
        spliced.extend(&bytes[done..range.start]);
        spliced.extend(text.as_bytes());
        done = range.end;
    }
    spliced.extend(&bytes[done..]);
    spliced
}

/// `value` inside one object for each part of `key`.
pub fn nest(key: &[&str], value: Value) -> Value {
    key.iter().rev().fold(value, |inner, name| Value::from_iter([(*name, inner)]))
}
