//! A path that is known to stay inside the project.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use serde::Serialize;

/// A path from the project's root, spelt with `/`, that neither climbs out nor enters `.git`.
///
/// `.\docs\rules\` is read as `docs/rules`. `../rules`, `/etc` and `C:\rules` are refused.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct RelPath(String);

impl RelPath {
    /// Reads a path as people type it.
    pub fn parse(typed: &str) -> Option<Self> {
        let slashed = typed.trim().replace('\\', "/");
        if slashed.starts_with(['/', '~']) {
            return None;
        }
        let parts: Vec<_> = slashed.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        Self::exact(&parts.join("/"))
    }

    /// Takes a path that is in its standard spelling already.
    pub fn exact(path: &str) -> Option<Self> {
        let is_plain = |part: &str| {
            !matches!(part, "" | "." | "..")
                && !part.eq_ignore_ascii_case(".git")
                && !part.contains(|c: char| c.is_control() || c == '\\' || c == ':')
        };
        if path.split('/').all(is_plain) { Some(Self(path.into())) } else { None }
    }

    /// For one of grove's own folders and a checked name, which cannot lead anywhere else.
    pub fn of_name(folder: &'static str, name: &str) -> Self {
        Self(format!("{folder}/{name}"))
    }

    pub fn join(&self, below: &Self) -> Self {
        Self(format!("{self}/{below}"))
    }

    /// The rest of the path, if it lies inside `folder`.
    pub fn below(&self, folder: &str) -> Option<Self> {
        Some(Self(self.0.strip_prefix(folder)?.strip_prefix('/')?.into()))
    }

    /// Whether `path` is this one, or lies inside it.
    pub fn holds(&self, path: &str) -> bool {
        path.strip_prefix(&self.0).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// The folder that holds this; empty for the root.
    pub fn folder(&self) -> &str {
        folder_and_name(self).0
    }

    pub fn file_name(&self) -> &str {
        folder_and_name(self).1
    }
}

/// "a/b" and "c", for "a/b/c". The folder of a name at the root is empty.
pub fn folder_and_name(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// "a" and "a/b", for "a/b/c".
pub fn folders_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

impl Borrow<str> for RelPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl Deref for RelPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RelPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
