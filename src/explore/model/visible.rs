//! The part of a project that the model gets to see.

use crate::code::{Listing, Project};
use crate::config;
use crate::error::Result;

/// The project as the model sees it: the files that a walk lists, and no others.
pub(super) struct VisibleProject {
    pub project: Project,
    pub listing: Listing,
}

impl VisibleProject {
    pub(super) fn of(project: Project) -> Result<Self> {
        // Traces and backups stay out of sight, whatever git makes of them.
        let own_folder = project.root().join(config::FOLDER);
        let listing =
            project.walk_all(project.root())?.only(|file| !file.absolute.starts_with(&own_folder));
        Ok(Self { project: project.restricted_to(&listing), listing })
    }
}
