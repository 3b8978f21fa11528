//! Spelling paths and reading manifests, without leaving the project's listed files.

use std::path::{Component, Path, PathBuf};

use tracing::info;

use crate::code::layout::FileLayout;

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
pub fn manifest_text(layout: &FileLayout, path: &Path) -> Option<String> {
    let text = layout.other_at(path)?.text();
    let text = text.inspect_err(|cause| info!(?path, ?cause, "skipped a manifest")).ok()?;
    Some(text.trim_start_matches('\u{feff}').to_owned())
}

/// The parser's own message is left out, since it may quote a token from the file.
pub fn log_invalid_manifest(path: &Path) {
    info!(?path, "skipped a manifest, since it does not parse");
}
