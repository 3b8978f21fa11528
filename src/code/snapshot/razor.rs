//! The namespaces of Razor files, which follow from where they lie unless they name one.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::Snapshot;
use crate::code::layout::FileId;
use crate::code::{Kind, SourceFile};

#[derive(Default)]
pub struct RazorFiles {
    namespaces: FxHashMap<FileId, String>,
    by_stem: FxHashMap<String, Vec<FileId>>,
}

impl Snapshot<'_> {
    /// The namespace of a Razor file that has no `@namespace`.
    pub fn implied_namespace(&self, file: FileId) -> Option<&str> {
        if !self.is_razor(file) || self.facts(file).definitions.first()?.kind == Kind::Module {
            return None;
        }
        self.razor_files().namespaces.get(&file).map(String::as_str)
    }

    /// The Razor files whose class may have a name.
    pub fn razor_files_named(&self, name: &str) -> &[FileId] {
        self.razor_files().by_stem.get(name).map_or(&[], Vec::as_slice)
    }

    fn is_razor(&self, file: FileId) -> bool {
        !file.is_prelude() && self.language(file).name == "razor"
    }

    fn razor_files(&self) -> &RazorFiles {
        self.razor_files.get_or_init(|| {
            let (layout, mut found) = (&self.layout, RazorFiles::default());
            let roots = self.root_namespaces();
            for id in layout.ids().filter(|id| self.is_razor(*id)) {
                let stem = layout.path(id).file_stem().unwrap_or_default().to_string_lossy();
                found.by_stem.entry(stem.into_owned()).or_default().push(id);
                let (folder, root) = (layout.folders_around(id))
                    .find_map(|folder| Some((folder, roots.get(folder)?.as_str())))
                    .unwrap_or((layout.root(), ""));
                let below = layout.folder(id).strip_prefix(folder).unwrap_or(Path::new(""));
                let names = below.iter().map(|name| name.to_string_lossy());
                let path = names.fold(root.to_owned(), |path, name| format!("{path}.{name}"));
                let namespace = path.trim_start_matches('.').replace([' ', '-'], "_");
                found.namespaces.insert(id, namespace);
            }
            found
        })
    }

    /// The folders whose project file or `_Imports.razor` gives them a namespace.
    fn root_namespaces(&self) -> FxHashMap<&Path, String> {
        let (layout, mut roots) = (&self.layout, FxHashMap::default());
        let razor = Vec::from_iter(layout.ids().filter(|id| self.is_razor(*id)));
        if razor.is_empty() {
            return roots;
        }
        for project in layout.others.files.iter().filter(|file| file.path.ends_with(".csproj")) {
            let stem = || project.absolute.file_stem().unwrap_or_default().to_string_lossy().into();
            let root = name_after(project, "<RootNamespace>").unwrap_or_else(stem);
            roots.extend(project.absolute.parent().map(|folder| (folder, root)));
        }
        for file in
            razor.iter().map(|id| layout.file(*id)).filter(|file| file.path.contains("Imports."))
        {
            roots.extend(file.absolute.parent().zip(name_after(file, "@namespace")));
        }
        roots
    }
}

/// The dotted name that follows a mark in a file.
fn name_after(file: &SourceFile, mark: &str) -> Option<String> {
    let text = file.text().ok()?;
    let rest = text.split_once(mark)?.1.trim_start();
    let name =
        rest.split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter)).next()?;
    if name.is_empty() { None } else { Some(name.to_owned()) }
}
