//! Where an import leads.

use std::path::Path;
use std::sync::Arc;

use crate::code::layout::{FileId, FileLayout, nearest};

/// What the text of an import stands for.
///
/// In a TypeScript file, `./cart` is a `File`, `node:fs` is `Standard`, and `react` is a `Package`
/// if a `package.json` depends on it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ImportDestination {
    File(FileId),
    /// A Go package, or a Python package without an `__init__.py`.
    Folder(Arc<Path>),
    /// A file that has the name, though nothing in the project says that it is the one.
    Perhaps(FileId),
    Standard,
    /// A package from outside the project.
    Package,
    Unknown,
}

/// Of several files that an import may mean, the one nearest to the file that has the import.
pub fn perhaps_nearest(layout: &FileLayout, from: FileId, files: Vec<FileId>) -> ImportDestination {
    nearest(layout.path(from), files.into_iter(), |file| layout.path(*file))
        .map_or(ImportDestination::Unknown, ImportDestination::Perhaps)
}
