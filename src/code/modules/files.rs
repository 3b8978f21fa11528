//! Spelling paths and reading manifests, without leaving the project's listed files.

use std::path::{Component, Path, PathBuf};

use crate::code::layout::Layout;

/// A path without `.` and `..`.
pub fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(component);
        }
    }
    normal
}

/// The text of a listed file that is in no parsed language.
pub fn manifest_text(layout: &Layout, path: &Path) -> Option<String> {
    let text = layout.other_at(path)?.text().ok()?;
    Some(text.trim_start_matches('\u{feff}').to_owned())
}
