//! One listed file, and what its `stat` tells of it.

use std::fs::Metadata;
use std::path::{Path, PathBuf};

use crate::code::{Language, stamp};
use crate::platform;

/// A file that a question may read. This holds nothing of its content.
#[derive(Clone)]
pub struct SourceFile {
    /// Relative to the working folder, with `/`.
    pub path: String,
    pub absolute: PathBuf,
    pub size: u64,
    pub language: Option<&'static Language>,
    /// Changes whenever the content does. It is absent while the file is so new that another
    /// edit could get the same time.
    pub(in crate::code) stamp: Option<u64>,
}

impl SourceFile {
    /// The name by which the file is imported: its own, or its folder's if it stands for that.
    pub(in crate::code) fn module_name(&self) -> &str {
        let stem = self.absolute.file_stem().into_iter();
        let mut names =
            stem.chain(self.absolute.iter().rev().skip(1)).filter_map(|name| name.to_str());
        names
            .find(|name| !["__init__", "mod", "lib", "index", "src"].contains(name))
            .unwrap_or_default()
    }
}

/// The language of an executable file without an extension, by its `#!` line.
pub fn language_of_script(
    path: &Path,
    name: &str,
    metadata: &Metadata,
) -> Option<&'static Language> {
    if name.contains('.') || !platform::may_be_script(metadata) {
        return None;
    }
    Language::of_script(path)
}

/// Whether `shown` stands for a name that is not UTF-8, so that an id with it would not resolve.
pub fn is_misspelt(shown: &str, absolute: &Path) -> bool {
    !shown.is_ascii() && shown.contains(char::REPLACEMENT_CHARACTER) && absolute.to_str().is_none()
}

/// A file's facts also depend on its grammar, if the project supplies that.
pub fn stamp_in(language: Option<&Language>, metadata: &Metadata, now: i128) -> Option<u64> {
    let grammar = language.and_then(Language::project_grammar);
    Some(stamp::of(metadata, now)? ^ grammar.map_or(0, |grammar| grammar.fingerprint))
}
