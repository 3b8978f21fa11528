//! From the text of an import to a file, by each language's own rules.
//!
//! Only the project's listed files are consulted, so nothing has to be built or installed, and no
//! manifest can lead grove to read outside the project.

mod cargo;
mod dart;
mod go;
mod node;
mod python;

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::languages::{Modules, Scoping};
use super::layout::{FileId, Layout, nearest};
use super::memo::Memo;

/// Where an import leads.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Destination {
    File(FileId),
    /// A Go package, or a Python package without an `__init__.py`.
    Folder(Arc<Path>),
    /// A file that has the name, though nothing in the project says that it is the one.
    Perhaps(FileId),
    Standard,
    /// A package from outside the project.
    Package,
    Unknown,
}

/// The manifests that one question has read, and the imports that it has followed.
#[derive(Default)]
pub struct ModuleFinder {
    followed: Memo<(PathBuf, Modules, String), Destination>,
    crates: cargo::Crates,
    go_modules: go::GoModules,
    node: node::NodeProjects,
}

impl ModuleFinder {
    /// For Rust, `module` is the name of a crate.
    pub fn find(
        &self,
        layout: &Layout,
        scoping: &Scoping,
        from: FileId,
        module: &str,
    ) -> Destination {
        let key = (layout.folder(from).to_owned(), scoping.modules, module.to_owned());
        self.followed.get_or_compute(key, || match scoping.modules {
            Modules::Python => python::find(layout, scoping, from, module),
            Modules::Node => self.node.find(layout, scoping, from, module),
            Modules::Go => self.go_modules.find(layout, from, module),
            Modules::Rust if scoping.is_standard(module) => Destination::Standard,
            Modules::Rust => self.crates.find(layout, from, module),
            Modules::Libraries => dart::find(layout, from, module),
            Modules::Lua => find_required(layout, from, module),
            Modules::Headers | Modules::Shell => find_included(layout, from, module),
            Modules::Namespaces if scoping.includes_files => find_included(layout, from, module),
            Modules::FileNames => find_by_file_name(layout, from, module),
            Modules::Namespaces => Destination::Unknown,
        })
    }

    /// Whether a JavaScript file can be imported by a path that lacks the file's own name.
    pub fn has_other_names(&self, layout: &Layout, file: FileId) -> bool {
        node::has_other_names(layout, file)
    }

    /// The root files of the library crates with this name.
    pub fn crates_named(&self, layout: &Layout, name: &str) -> Vec<FileId> {
        self.crates.named(layout, name)
    }
}

/// The file that is the Python module `name` of the package in `folder`.
pub use python::submodule as python_submodule;

/// Lua's search path is set at run time, so any folder may be on it.
fn find_required(layout: &Layout, from: FileId, module: &str) -> Destination {
    let base = module.replace('.', "/");
    let endings = [format!("{base}.lua"), format!("{base}/init.lua")];
    let files: Vec<_> =
        endings.iter().flat_map(|ending| layout.sources_ending_in(Path::new(ending))).collect();
    let is_below =
        |folder: &Path| endings.iter().find_map(|ending| layout.source_at(&folder.join(ending)));
    match (&files[..], layout.folders_around(from).find_map(is_below)) {
        ([], _) => Destination::Package,
        (_, Some(file)) | (&[file], None) => Destination::File(file),
        _ => perhaps_nearest(layout, from, files),
    }
}

/// The include path is set by the build, so any folder may be on it.
fn find_included(layout: &Layout, from: FileId, header: &str) -> Destination {
    if let Some(file) = layout.source_at(&normalized(&layout.folder(from).join(header))) {
        return Destination::File(file);
    }
    match layout.sources_ending_in(Path::new(header)) {
        files if files.is_empty() => Destination::Package,
        files if files.len() == 1 => Destination::File(files[0]),
        files => perhaps_nearest(layout, from, files),
    }
}

fn perhaps_nearest(layout: &Layout, from: FileId, files: Vec<FileId>) -> Destination {
    nearest(layout.path(from), files.into_iter(), |file| layout.path(*file))
        .map_or(Destination::Unknown, Destination::Perhaps)
}

/// A path without `.` and `..`.
fn normalized(path: &Path) -> PathBuf {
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
fn manifest_text(layout: &Layout, path: &Path) -> Option<String> {
    let text = layout.other_at(path)?.text().ok()?;
    Some(text.trim_start_matches('\u{feff}').to_owned())
}

/// `Page.Home` is the one file whose path ends in `Page/Home` or `page/home`, with the extension
/// of the file that names it.
fn find_by_file_name(layout: &Layout, from: FileId, module: &str) -> Destination {
    let extension = layout.path(from).extension().unwrap_or_default();
    for spelling in [module.to_owned(), module.to_lowercase()] {
        let ending = std::path::Path::new(&spelling.replace('.', "/")).with_extension(extension);
        if let [only] = layout.sources_ending_in(&ending)[..] {
            return Destination::File(only);
        }
    }
    Destination::Unknown
}
