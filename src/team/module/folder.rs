//! Listing and reading a module's files on the disk, in a source or in a project's copy.

use walkdir::WalkDir;

use super::files::{self, Admission, ModuleFile, ModuleFiles};
use crate::error::{Error, Result};
use crate::platform;
use crate::project::Tree;
use crate::team::listing::is_litter;

/// The paths within `folder` of the files that `keeps` accepts, with their sizes. It is asked about
/// folders too, and the flag says which it is. No link is followed.
pub fn list(
    tree: &Tree,
    folder: &str,
    keeps: impl Fn(&str, bool) -> Result<bool>,
) -> Result<Vec<(String, u64)>> {
    let top = tree.root().join(folder);
    let failed = |cause: walkdir::Error| {
        let path = cause.path().unwrap_or(&top).display().to_string();
        Error::io("read", path, &cause.into())
    };
    let mut listed = Vec::new();
    let mut walk = WalkDir::new(&top).min_depth(1).into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(failed)?;
        let path = platform::slashed(entry.path().strip_prefix(&top).unwrap_or(entry.path()));
        let is_folder = entry.file_type().is_dir();
        if is_litter(&entry.file_name().to_string_lossy()) || !keeps(&path, is_folder)? {
            if is_folder {
                walk.skip_current_dir();
            }
        } else if entry.path_is_symlink() {
            return Err(files::is_a_link(&path));
        } else if !is_folder {
            listed.push((path, entry.metadata().map_err(failed)?.len()));
        }
        if listed.len() > files::MAX_FILES {
            return Err(files::too_many_files());
        }
    }
    listed.sort();
    Ok(listed)
}

pub fn read(tree: &Tree, folder: &str, listed: &[(String, u64)]) -> Result<ModuleFiles> {
    let mut admission = Admission::default();
    let admitted = listed.iter().map(|(path, size)| admission.admit(path, *size));
    let mut files = ModuleFiles::new();
    for path in admitted.collect::<Result<Vec<_>>>()? {
        let Some((bytes, metadata)) = tree.read_with_metadata(&format!("{folder}/{path}"))? else {
            let error = Error::new(format!("{path} has gone, or its name is not UTF-8"));
            return Err(error.hint("rename it, or run the command again"));
        };
        files.insert(path, ModuleFile::new(bytes, platform::is_executable(&metadata)));
    }
    Ok(files)
}
