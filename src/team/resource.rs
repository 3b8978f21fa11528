//! What a resource is, apart from where it is written.

use std::fmt;

use serde::Serialize;

use crate::config::Name;

/// What a resource is, wherever it is written. Grove's own have the name `grove`.
///
/// The rule `style` has one id, though it may be a block in `AGENTS.md` and a file in `.cursor/rules`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct ResourceId {
    pub kind: ResourceKind,
    pub name: Name,
}

impl ResourceId {
    pub fn is_teams(&self) -> bool {
        !self.name.is_reserved()
    }
}

impl fmt::Display for ResourceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.name)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ResourceKind {
    Server,
    Rule,
    Skill,
    Setting,
}

impl ResourceKind {
    pub fn named(self, name: &Name) -> ResourceId {
        ResourceId { kind: self, name: name.clone() }
    }

    /// Grove's own resource of this kind.
    pub fn own(self) -> ResourceId {
        ResourceId { kind: self, name: Name::grove() }
    }
}

impl fmt::Display for ResourceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Server => "server",
            Self::Rule => "rule",
            Self::Skill => "skill",
            Self::Setting => "setting",
        })
    }
}
