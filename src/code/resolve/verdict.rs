//! What can be said of one use of a name.

use crate::code::snapshot::DefId;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// With the definition that it binds to, if that is the project's.
    Resolved(Option<DefId>),
    Possible,
    /// It binds to a method that overrides a target.
    Overriding,
    /// It names a target where that no longer is.
    Removed,
    Elsewhere,
}

impl Verdict {
    /// The verdict on a use that may be either of two things.
    pub(super) fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Resolved(_), Self::Resolved(_) | Self::Overriding) => self,
            (Self::Overriding, Self::Resolved(_)) => other,
            (Self::Resolved(_) | Self::Possible, _) | (_, Self::Resolved(_) | Self::Possible) => {
                Self::Possible
            }
            (Self::Overriding, _) | (_, Self::Overriding) => Self::Overriding,
            _ => Self::Elsewhere,
        }
    }

    pub fn may_reach(self) -> bool {
        matches!(self, Self::Resolved(_) | Self::Possible)
    }
}
