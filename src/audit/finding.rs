//! What an audit reports beside its table.

use serde::Serialize;

/// Something that the table cannot show. It names files and fields, and never a value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct AuditFinding {
    pub check: AuditCheck,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AuditCheck {
    Credential,
    MachinePath,
    Invalid,
    Twice,
    Hidden,
    Generated,
    Ignored,
    /// Agents share a file or folder, by a link or an import.
    Shared,
}

impl AuditCheck {
    /// Whether it needs putting right, and is not merely good to know.
    pub fn is_problem(self) -> bool {
        !matches!(self, Self::Generated | Self::Ignored | Self::Shared)
    }

    pub(super) fn found(self, message: impl Into<String>) -> AuditFinding {
        AuditFinding { check: self, message: message.into() }
    }
}
