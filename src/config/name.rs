//! The name of a server, a rule or a skill.

use std::fmt;
use std::ops::Deref;

use serde::Serialize;

use super::takeover;
use crate::host::markdown::OWN_BLOCK;

const MAX_BYTES: usize = 128;
const MAX_PORTABLE_BYTES: usize = 64;
const RESERVED: [&str; 2] = [OWN_BLOCK, takeover::EXPLORE_ENTRY];

/// Letters, digits, `-` and `_`, starting with a letter or digit. Such a name is safe as a key, in a
/// marker and as a part of a path, so one from a cloned record cannot lead anywhere else.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Name(String);

impl Name {
    pub fn parse(text: &str) -> Option<Self> {
        let is_valid = text.len() <= MAX_BYTES
            && text.starts_with(char::is_alphanumeric)
            && text.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
        if is_valid { Some(Self(text.into())) } else { None }
    }

    /// The name of grove's own server, block and skill.
    pub fn grove() -> Self {
        Self(OWN_BLOCK.into())
    }

    /// The names under which some version of grove has registered its server.
    pub fn reserved() -> [Self; 2] {
        RESERVED.map(|name| Self(name.into()))
    }

    /// Whether every agent and every file system accepts it, as a server or a module needs.
    pub fn is_portable(&self) -> bool {
        self.is_ascii() && self.len() <= MAX_PORTABLE_BYTES
    }

    pub fn is_reserved(&self) -> bool {
        RESERVED.iter().any(|name| self.0.eq_ignore_ascii_case(name))
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
