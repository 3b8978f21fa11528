//! Listing a folder's files: those that git lists, and what had to be passed over.
//!
//! The walk is most of the cost of a repeated question. The libraries' walkers probe every folder
//! for ignore files and stat by full path, so the recursion is in `folders`.

mod file;
mod folders;
mod links;
mod listing;
mod named;

use std::path::Path;
use std::time::Instant;

use super::{Language, Project, Skip, workers};
use crate::error::Result;
pub use file::SourceFile;
use file::is_misspelt;
use folders::{FileSelection, Walk, WalkFindings};
pub use listing::{Listing, Skipped};
use tracing::debug;

impl Project {
    /// The source files at or under `path`.
    pub fn walk(&self, path: &Path) -> Result<Listing> {
        self.list(path, FileSelection::Source)
    }

    /// The same walk, for files of every type.
    pub fn walk_all(&self, path: &Path) -> Result<Listing> {
        self.list(path, FileSelection::All)
    }

    pub(in crate::code) fn walk_or_default(&self, dir: Option<&Path>) -> Result<Listing> {
        self.walk(self.folder_or_default(dir))
    }

    fn list(&self, path: &Path, select: FileSelection) -> Result<Listing> {
        workers::prepare();
        let mut listing = list(self, path, select)?;
        listing.files.retain(|file| self.shows(&file.absolute));
        Ok(listing)
    }
}

fn list(project: &Project, path: &Path, select: FileSelection) -> Result<Listing> {
    let start = project.resolve(path)?;
    if !start.is_dir() {
        let root = project.root_for(start.parent().unwrap_or(&start));
        let file = project.file(path)?;
        if select == FileSelection::Source && file.language.is_none() {
            return Err(file.why_unparsed(project).error(&file.path));
        }
        let (mut skipped, credentials) = (Vec::new(), Vec::new());
        if file.language.is_none()
            && let cause @ Skip::UnusableGrammar(_) = file.why_unparsed(project)
        {
            skipped.push(Skipped { path: file.path.clone(), cause });
        }
        return Ok(Listing { files: vec![file], skipped, credentials, root, is_whole: false });
    }
    let shown = project.display(&start);
    if is_misspelt(&shown, &start) {
        return Err(Skip::NameNotUtf8.error(&shown));
    }
    let (root, started) = (project.root_for(&start), Instant::now());
    let WalkFindings { mut files, skipped, mut credentials, linked_credentials } =
        Walk::new(project, &root, &start, select)?.run(path)?;
    // What `.env` links to holds credentials, whatever its own name is.
    credentials.extend(files.extract_if(.., |file| {
        file.language.is_none_or(Language::holds_other_code)
            && linked_credentials.contains(&file.absolute)
    }));
    debug!(folder = ?start, files = files.len(), took = ?started.elapsed(), "listed");
    Ok(Listing { files, skipped, credentials, is_whole: start == root, root })
}
