//! What git tracks, ignores and has not checked out. No other module reads git's files.
//!
//! A [`FolderView`] answers for the entries of one folder, and gives the views of the folders in
//! it. The walk and [`status_of`] both ask it, so they cannot disagree. The index, the
//! configuration and the patterns are read in process, since starting git would take longer than
//! most questions. Only `program` starts git, for history and the rare facts that no plain file
//! holds, and for `download`, which fetches a module.

mod checkout;
mod committed;
mod config;
mod download;
mod history;
mod index;
mod mercurial;
mod patterns;
mod program;
mod project_view;
mod repository;
mod view;

use std::fs;
use std::path::Path;

use crate::error::{Error, Result};
pub use checkout::{dangling_link_to_repository, is_second_checkout};
pub use committed::committed_bytes;
pub use download::{Download, Remote, TreeEntryKind};
pub use history::{ChangedFile, Comparison};
pub use project_view::{ProjectView, status_of};
pub use view::{FolderView, Markers, PathStatus};

/// Reads a file that git can do without. Anything but a regular file counts as absent, since
/// opening a FIFO would wait for a writer.
fn read_optional(path: &Path) -> Result<Option<Vec<u8>>> {
    if !path.is_file() {
        return Ok(None);
    }
    fs::read(path).map(Some).map_err(|cause| Error::io("read", path.display(), &cause))
}
