//! What a walk gives.

use std::path::PathBuf;

use super::file::SourceFile;
use crate::code::Skip;

/// The files under a folder, and an account of what was passed over there.
pub struct Listing {
    /// In path order.
    pub files: Vec<SourceFile>,
    /// The files, links and folders that could hold code and were passed over, in path order.
    pub skipped: Vec<Skipped>,
    /// The files that usually hold credentials, which are never among `files` and must not be read.
    /// Those that are source files are among `skipped` instead, so that an answer names them.
    pub credentials: Vec<SourceFile>,
    pub(in crate::code) root: PathBuf,
    /// Holds every source file under the root.
    pub(in crate::code) is_whole: bool,
}

pub struct Skipped {
    /// As answers spell it.
    pub path: String,
    pub cause: Skip,
}

impl Listing {
    /// Moves some of the files to a listing of their own.
    pub(in crate::code) fn split_off(&mut self, is_moved: impl Fn(&SourceFile) -> bool) -> Self {
        Self {
            files: self.files.extract_if(.., |file| is_moved(file)).collect(),
            skipped: Vec::new(),
            credentials: Vec::new(),
            root: self.root.clone(),
            is_whole: self.is_whole,
        }
    }

    /// The same listing, with only some of its files.
    pub fn only(mut self, keep: impl Fn(&SourceFile) -> bool) -> Self {
        self.files.retain(keep);
        Self { is_whole: false, ..self }
    }
}
