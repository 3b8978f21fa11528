//! The imports that no manifest explains, which are found by the end of a file's path.

use std::path::Path;

use super::destination::{ImportDestination, perhaps_nearest};
use super::files::normalized;
use crate::code::layout::{FileId, FileLayout};

/// Lua's search path is set at run time, so any folder may be on it.
pub fn find_required(layout: &FileLayout, from: FileId, module: &str) -> ImportDestination {
    let base = module.replace('.', "/");
    let endings = [format!("{base}.lua"), format!("{base}/init.lua")];
    let files: Vec<_> =
        endings.iter().flat_map(|ending| layout.sources_ending_in(Path::new(ending))).collect();
    let is_below =
        |folder: &Path| endings.iter().find_map(|ending| layout.source_at(&folder.join(ending)));
    match (&files[..], layout.folders_around(from).find_map(is_below)) {
        ([], _) => ImportDestination::Package,
        (_, Some(file)) | (&[file], None) => ImportDestination::File(file),
        _ => perhaps_nearest(layout, from, files),
    }
}

/// The include path is set by the build, so any folder may be on it.
pub fn find_included(layout: &FileLayout, from: FileId, header: &str) -> ImportDestination {
    if let Some(file) = layout.source_at(&normalized(&layout.folder(from).join(header))) {
        return ImportDestination::File(file);
    }
    match layout.sources_ending_in(Path::new(header)) {
        files if files.is_empty() => ImportDestination::Package,
        files if files.len() == 1 => ImportDestination::File(files[0]),
        files => perhaps_nearest(layout, from, files),
    }
}

/// `Page.Home` is the one file whose path ends in `Page/Home` or `page/home`, with the extension
/// of the file that names it.
pub fn find_by_file_name(layout: &FileLayout, from: FileId, module: &str) -> ImportDestination {
    let extension = layout.path(from).extension().unwrap_or_default();
    for spelling in [module.to_owned(), module.to_lowercase()] {
        let ending = Path::new(&spelling.replace('.', "/")).with_extension(extension);
        if let [only] = layout.sources_ending_in(&ending)[..] {
            return ImportDestination::File(only);
        }
    }
    ImportDestination::Unknown
}
