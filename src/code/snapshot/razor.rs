//! The namespaces of Razor files, which follow from where they lie unless they name one.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::code::SourceFile;
use crate::code::layout::{FileId, FileLayout};

#[derive(Default)]
pub struct RazorFiles {
    namespaces: FxHashMap<FileId, String>,
    by_stem: FxHashMap<String, Vec<FileId>>,
}

impl RazorFiles {
    pub fn of(layout: &FileLayout) -> Self {
        let mut found = Self::default();
        let files = Vec::from_iter(layout.ids().filter(|id| is_razor(layout, *id)));
        if files.is_empty() {
            return found;
        }
        let roots = root_namespaces(layout, &files);
        for id in files {
            let stem = layout.path(id).file_stem().unwrap_or_default().to_string_lossy();
            found.by_stem.entry(stem.into_owned()).or_default().push(id);
            let (folder, root) = (layout.folders_around(id))
                .find_map(|folder| Some((folder, roots.get(folder)?.as_str())))
                .unwrap_or((layout.root(), ""));
            let mut path = root.to_owned();
            for name in layout.folder(id).strip_prefix(folder).unwrap_or(Path::new("")) {
                path.extend([".", &name.to_string_lossy()]);
            }
            found.namespaces.insert(id, path.trim_start_matches('.').replace([' ', '-'], "_"));
        }
        found
    }

    /// The namespace that follows from where a file lies.
    pub fn namespace(&self, file: FileId) -> Option<&str> {
        self.namespaces.get(&file).map(String::as_str)
    }

    pub fn with_stem(&self, stem: &str) -> &[FileId] {
        self.by_stem.get(stem).map_or(&[], Vec::as_slice)
    }
}

pub fn is_razor(layout: &FileLayout, file: FileId) -> bool {
    !file.is_prelude() && layout.language(file).name == "razor"
}

/// The folders whose project file or `_Imports.razor` gives them a namespace.
fn root_namespaces<'l>(layout: &'l FileLayout, files: &[FileId]) -> FxHashMap<&'l Path, String> {
    let mut roots = FxHashMap::default();
    for project in layout.others.files.iter().filter(|file| file.path.ends_with(".csproj")) {
        let Some(folder) = project.absolute.parent() else { continue };
        let stem = || project.absolute.file_stem().unwrap_or_default().to_string_lossy().into();
        roots.insert(folder, name_after(project, "<RootNamespace>").unwrap_or_else(stem));
    }
    for &id in files {
        if layout.file(id).path.contains("Imports.")
            && let Some(namespace) = name_after(layout.file(id), "@namespace")
        {
            roots.insert(layout.folder(id), namespace);
        }
    }
    roots
}

/// The dotted name that follows a mark in a file.
fn name_after(file: &SourceFile, mark: &str) -> Option<String> {
    let text = file.text().ok()?;
    let rest = text.split_once(mark)?.1.trim_start();
    let name =
        rest.split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter)).next()?;
    if name.is_empty() { None } else { Some(name.to_owned()) }
}
