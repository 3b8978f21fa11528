//! Python's imports. A source root is any folder that is not itself part of a package.

use std::path::{Path, PathBuf};

use super::destination::{ImportDestination, perhaps_nearest};
use crate::code::languages::Scoping;
use crate::code::layout::{FileId, FileLayout};

const PACKAGE_ENDINGS: [&str; 2] = ["/__init__.py", "/__init__.pyi"];
const ENDINGS: [&str; 4] = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"];

pub fn find(
    layout: &FileLayout,
    scoping: &Scoping,
    from: FileId,
    module: &str,
) -> ImportDestination {
    let name = module.trim_start_matches('.');
    let relative = PathBuf::from_iter(name.split('.'));
    if let Some(levels_up) = (module.len() - name.len()).checked_sub(1) {
        let Some(mut base) = layout.folder(from).ancestors().nth(levels_up).map(Path::to_owned)
        else {
            return ImportDestination::Unknown;
        };
        base.extend(&relative);
        return at(layout, &base).unwrap_or(ImportDestination::Unknown);
    }
    let roots = roots_around(layout, from);
    if let Some(file) =
        roots.iter().find_map(|root| layout.source_with_ending(&root.join(&relative), &ENDINGS))
    {
        return ImportDestination::File(file);
    }
    if scoping.is_standard(name.split('.').next().unwrap_or(name)) {
        return ImportDestination::Standard;
    }
    let around = roots.iter().find_map(|root| at(layout, &root.join(&relative)));
    let elsewhere = find_elsewhere(layout, from, &relative);
    match (elsewhere, around) {
        (file @ ImportDestination::File(_), _) => file,
        (_, Some(folder)) => folder,
        (other, None) => other,
    }
}

/// The module `name` of the package in `folder`.
pub fn submodule(layout: &FileLayout, folder: &Path, name: &str) -> Option<ImportDestination> {
    at(layout, &folder.join(name))
}

fn at(layout: &FileLayout, base: &Path) -> Option<ImportDestination> {
    match layout.source_with_ending(base, &ENDINGS) {
        Some(file) => Some(ImportDestination::File(file)),
        None if layout.has_sources_under(base) => Some(ImportDestination::Folder(base.into())),
        None => None,
    }
}

fn is_package(layout: &FileLayout, folder: &Path) -> bool {
    layout.source_with_ending(folder, &PACKAGE_ENDINGS).is_some()
}

/// Nearest first. The project's root may be a package, whose root then lies above the project.
fn roots_around(layout: &FileLayout, from: FileId) -> Vec<PathBuf> {
    let mut roots = Vec::new();
    for folder in layout.folders_around(from).chain(layout.root().parent()) {
        if folder == layout.root() || !is_package(layout, folder) {
            roots.push(folder.to_owned());
            let sources = folder.join("src");
            if layout.has_sources_under(&sources) && !is_package(layout, &sources) {
                roots.push(sources);
            }
        }
    }
    roots
}

/// A package under another root is one of the project's that gets installed. A lone file is only
/// found if its folder is put on the path at run time.
fn find_elsewhere(layout: &FileLayout, from: FileId, relative: &Path) -> ImportDestination {
    let mut files = layout.sources_ending_in(&relative.join("__init__.py"));
    let packages = files.len();
    files.extend(layout.sources_ending_in(&relative.with_extension("py")));
    let depth = relative.components().count();
    // A file that names its neighbours from a folder above it has that folder on its path.
    let is_own_root = |root: &Path| depth > 1 && layout.path(from).starts_with(root);
    // Airflow puts these folders on the path.
    let is_airflows =
        |root: &Path| depth > 1 && (root.ends_with("plugins") || root.ends_with("dags"));
    let is_installed = |(position, file): &(usize, &FileId)| {
        let levels = depth + usize::from(*position < packages);
        let root = layout.path(**file).ancestors().nth(levels);
        levels > 1
            && root.is_some_and(|root| {
                !is_package(layout, root) || is_own_root(root) || is_airflows(root)
            })
    };
    let installed: Vec<_> =
        files.iter().enumerate().filter(is_installed).map(|(_, file)| *file).collect();
    match installed[..] {
        [only] => ImportDestination::File(only),
        [] if files.is_empty() => ImportDestination::Package,
        [] => perhaps_nearest(layout, from, files),
        _ => perhaps_nearest(layout, from, installed),
    }
}
