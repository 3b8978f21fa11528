//! The project that a command is about: finding its root, and reading files inside it.

mod rel_path;
mod tree;

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::platform;
pub use rel_path::{RelPath, folder_and_name, folders_above};
pub use tree::{MAX_FILE_BYTES, RESTORE_LINKS, STAGED_ENDING, Tree};

/// The root of the project around the working folder.
pub fn current_root() -> Result<PathBuf> {
    Ok(root_of(&working_folder()?))
}

pub fn working_folder() -> Result<PathBuf> {
    std::env::current_dir().map_err(|cause| Error::io("open", "the working folder", &cause))
}

/// The nearest folder upward that holds `.grove/` or `.git`, else `folder` itself.
pub fn root_of(folder: &Path) -> PathBuf {
    folders_around(folder)
        .find(|up| up.join(".grove").is_dir() || up.join(".git").exists())
        .unwrap_or(folder)
        .to_path_buf()
}

/// `folder`, and the folders above it. They stop short of the home folder: dotfiles kept in git
/// must not turn all of it into one project.
pub fn folders_around(folder: &Path) -> impl Iterator<Item = &Path> {
    let home = platform::home_dir();
    let holds_home = move |up: &Path| home.as_ref().is_some_and(|home| home.starts_with(up));
    folder.ancestors().take_while(move |up| *up == folder || !holds_home(up))
}
