//! One file as the last commit has it.

use std::path::Path;

use super::program;
use super::repository::{GitDirs, is_checkout};
use crate::platform;

/// `None` if the file is in no repository or not in that commit, or git cannot tell.
pub fn committed_bytes(file: &Path) -> Option<Vec<u8>> {
    let top = file.ancestors().skip(1).find(|outer| is_checkout(outer))?;
    let object = format!("HEAD:{}", platform::slashed(file.strip_prefix(top).ok()?));
    program::output(&GitDirs::of(top).own, &["cat-file", "blob", &object]).ok()
}
