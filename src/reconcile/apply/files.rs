//! Creating and moving single files, on whatever file systems a project spans.

use std::io::{self, Write};

use cap_std::fs::OpenOptions;

use crate::platform;
use crate::project::Tree;

/// Writes a new file to the disk, with the permissions of `original` if there is one.
pub fn create(tree: &Tree, path: &str, bytes: &[u8], original: Option<&str>) -> io::Result<()> {
    let mut file =
        tree.dir().open_with(path, OpenOptions::new().write(true).create_new(true))?.into_std();
    // The permissions come first, since the bytes may hold keys.
    if let Some(original) = original {
        platform::copy_access(&file, &tree.root().join(original))?;
    }
    file.write_all(bytes)?;
    platform::sync_file(&file)
}

/// Puts a staged file in its place in one step. A rename cannot cross mounts, so a file that is
/// bound for another one is first copied to its folder there.
pub fn rename(tree: &Tree, staged: &str, path: &str) -> io::Result<()> {
    let dir = tree.dir();
    match dir.rename(staged, dir, path) {
        Err(cause) if cause.kind() == io::ErrorKind::CrossesDevices => {}
        outcome => return outcome,
    }
    let copy = copy_beside(path);
    let outcome = create(tree, &copy, &dir.read(staged)?, Some(staged))
        .and_then(|()| dir.rename(&copy, dir, path));
    if outcome.is_err() {
        let _ = dir.remove_file(&copy);
    }
    outcome
}

/// The name of the copy that becomes `path`. No agent reads a file with this ending.
pub fn copy_beside(path: &str) -> String {
    format!("{path}.grove-staged")
}
