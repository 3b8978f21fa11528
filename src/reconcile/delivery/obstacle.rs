//! One thing that keeps an agent from what a plan gives it.

use std::fmt;

/// A reason why an agent will miss something that is written for it, or get it twice.
///
/// Where a project has a `.rules`, Zed does not read the block in `AGENTS.md`. That is
/// [`Severity::Broken`], and the `fix` is a command that merges the two files.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Obstacle {
    pub subject: ObstacleSubject,
    pub severity: Severity,
    pub message: String,
    pub fix: String,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.message, self.fix)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ObstacleSubject {
    Instructions,
    Entry,
    Hooks,
    /// A variable's value in an agent's config.
    Leak,
    /// A file that grove writes to, whatever for.
    File,
}

impl ObstacleSubject {
    pub(super) fn obstacle(
        self,
        severity: Severity,
        message: String,
        fix: impl Into<String>,
    ) -> Obstacle {
        Obstacle { subject: self, severity, message, fix: fix.into() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// It depends on something that grove cannot see.
    Note,
    /// The agent gets what it should, but twice, in part, or not for long.
    Warning,
    /// The agent goes without.
    Broken,
}
