//! `managed`: what grove wrote, as hashes, and what removal needs to restore each file.
//!
//! The record is committed, so anyone may have written it. Its paths and names are only ever
//! compared with those that the agent table leads to, or taken apart into an agent's folder and a
//! valid name in it. Nothing else is opened because it says so.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::host::Layout;
use crate::host::meaning::ContentHash;

/// What grove has written into each file, by the path that the file resolves to.
///
/// After `grove init`, `.mcp.json` has the resource `mcpServers.grove` here, with the hash of that
/// entry. A later plan that finds another hash there knows that someone has edited it.
pub type ProjectRecord = BTreeMap<String, FileRecord>;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FileRecord {
    pub origin: FileOrigin,
    pub resources: BTreeMap<String, ResourceRecord>,
}

/// What grove found when it first wrote to a file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FileOrigin {
    pub file: FileState,
    #[serde(flatten)]
    pub layout: Layout,
    /// A folder above the file that was there, empty, and so stays when the file goes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
}

impl FileOrigin {
    /// Whether grove created the file, and started it with lines that point to files of the user's.
    pub fn has_groves_pointers(&self) -> bool {
        self.file == FileState::Absent && !self.layout.flush
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FileState {
    /// Grove created the file.
    Absent,
    /// The file was there, with no more in it than grove would start one with.
    Bare,
    /// The file was there, with content of its own.
    #[default]
    Filled,
}

/// One resource as grove last wrote it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ResourceRecord {
    /// BLAKE3, of the content's meaning.
    #[schemars(with = "String")]
    pub hash: ContentHash,
    /// A hash of the source's code blocks and marks, exactly. It tells an edit to the source, which
    /// must reach the copy, from a formatter's work on the copy.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub spelling: String,
    /// Hashes that are grove's too while an apply is under way.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub pending: Vec<ContentHash>,
    /// The JSON that a setting had before grove set it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaced: Option<String>,
    /// Which of grove's own texts this is. A team's resource has neither.
    #[serde(skip_serializing_if = "is_zero")]
    pub revision: u32,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub template: String,
    /// The variables, headers and `cwd` that grove wrote into a server's entry. Others are the user's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
    /// It was there before grove managed it, so it stays when grove leaves.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub adopted: bool,
    /// The last few hashes before this one, in a file that git ignores and other clones still have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub earlier: Vec<ContentHash>,
}

impl ResourceRecord {
    pub fn covers(&self, hash: &ContentHash) -> bool {
        self.hash == *hash || self.pending.iter().chain(&self.earlier).any(|other| other == hash)
    }

    pub fn own_too(&mut self, fields: &[String]) {
        for field in fields {
            if !self.fields.contains(field) {
                self.fields.push(field.clone());
            }
        }
    }
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

/// What the name of a team's rule or skill on record starts with.
pub const RULE_PREFIX: &str = "rule.";
pub const SKILL_PREFIX: &str = "skill.";

/// The template of each setting and hook that a limit needs.
pub const LIMIT_TEMPLATE: &str = "limit";

/// Whether the record has anything that only a config of version 2 can.
pub fn has_teams_resources(record: &ProjectRecord) -> bool {
    let mut resources = record.values().flat_map(|file| file.resources.values());
    resources.any(|written| matches!(&written.template[..], "" | LIMIT_TEMPLATE))
}

/// Each of a team's resources takes one line of the config, and so does each file of a skill. Two
/// branches then differ in whole lines, and either side of a merge is valid.
pub fn is_one_line(value: &Value) -> bool {
    let mut names = value["resources"].as_object().into_iter().flat_map(|names| names.keys());
    (value["hash"].is_string() && value["template"].is_null())
        || names.any(|name| name.starts_with(SKILL_PREFIX))
}
