//! One way into JSON and TOML files, for callers that treat both alike.

use serde_json::Value;

use super::{Layout, Member, Parsed, Splice, json, splice_all, toml};

/// The syntax of a file of keys and values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Json(json::Dialect),
    Toml,
}

impl Syntax {
    pub const STRICT_JSON: Self = Self::Json(json::Dialect::Strict);
    pub const LENIENT_JSON: Self = Self::Json(json::Dialect::CommentsAndTrailingCommas);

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
