//! What can be said of one use of a name.

use crate::code::snapshot::DefId;

/// Whether one use of a name reaches the definitions that a question is about.
///
/// When the question is about `Cart.total`:
///
/// | use | verdict |
/// | --- | --- |
/// | `Cart().total()` | `Resolved` |
/// | `item.total()`, where nothing tells what `item` is | `Possible` |
/// | `GiftCart().total()`, where that subclass has its own `total` | `Overriding` |
/// | `Invoice().total()` | `Elsewhere` |
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UseVerdict {
    /// It reaches a target. This has the definition that it binds to, if that is the project's.
    Resolved(Option<DefId>),
    /// It may reach a target, since something on the way is unknown or is chosen at run time.
    Possible,
    /// It binds to a method that overrides a target.
    Overriding,
    /// It names a target where that no longer is.
    Removed,
    /// It surely means something else.
    Elsewhere,
}

impl UseVerdict {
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
