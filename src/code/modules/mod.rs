//! From the text of an import to a file, by each language's own rules.
//!
//! Only the project's listed files are consulted, so nothing has to be built or installed, and no
//! manifest can lead grove to read outside the project.

mod by_path;
mod cargo;
mod dart;
mod destination;
mod files;
mod go;
mod node;
mod python;

use std::path::PathBuf;

use super::languages::{Modules, Scoping};
use super::layout::{FileId, FileLayout};
use super::memo::Memo;
use by_path::{find_by_file_name, find_included, find_required};
pub use destination::ImportDestination;
pub use python::submodule as python_submodule;

/// The manifests that one question has read, and the imports that it has followed.
#[derive(Default)]
pub struct ModuleFinder {
    followed: Memo<(PathBuf, Modules, String), ImportDestination>,
    crates: cargo::Crates,
    go_modules: go::GoModules,
    node: node::NodeProjects,
}

impl ModuleFinder {
    /// For Rust, `module` is the name of a crate.
    pub fn find(
        &self,
        layout: &FileLayout,
        scoping: &Scoping,
        from: FileId,
        module: &str,
    ) -> ImportDestination {
        // The answer depends on the file's extension, so the files of a folder cannot share it.
        if scoping.modules == Modules::FileNames {
            return find_by_file_name(layout, from, module);
        }
        let key = (layout.folder(from).to_owned(), scoping.modules, module.to_owned());
        self.followed.get_or_compute(key, || match scoping.modules {
            Modules::Python => python::find(layout, scoping, from, module),
            Modules::Node => self.node.find(layout, scoping, from, module),
            Modules::Go => self.go_modules.find(layout, from, module),
            Modules::Rust if scoping.is_standard(module) => ImportDestination::Standard,
            Modules::Rust => self.crates.find(layout, from, module),
            Modules::Libraries => dart::find(layout, from, module),
            Modules::Lua => find_required(layout, from, module),
            Modules::Headers | Modules::Shell => find_included(layout, from, module),
            Modules::Namespaces if scoping.includes_files => find_included(layout, from, module),
            Modules::Namespaces | Modules::FileNames => ImportDestination::Unknown,
        })
    }

    /// Whether a JavaScript file can be imported by a path that lacks the file's own name.
    pub fn has_other_names(&self, layout: &FileLayout, file: FileId) -> bool {
        node::has_other_names(layout, file)
    }

    /// The root files of the library crates with this name.
    pub fn crates_named(&self, layout: &FileLayout, name: &str) -> Vec<FileId> {
        self.crates.named(layout, name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::{LANGUAGES, Listing, SourceFile};

    #[test]
    fn a_qualifier_leads_to_a_file_with_the_extension_of_the_one_that_has_it() {
        let root = PathBuf::from("shop");
        let file = |name: &str| SourceFile {
            path: name.into(),
            absolute: root.join(name),
            size: 0,
            language: Some(LANGUAGES[0]),
            stamp: None,
        };
        let files = ["cart.ml", "cart.mli", "main.ml", "main.mli"].map(file).into();
        let layout = FileLayout::of(Listing {
            files,
            skipped: Vec::new(),
            credentials: Vec::new(),
            root: root.clone(),
            is_whole: true,
        });
        let id = |name: &str| layout.source_at(&root.join(name)).unwrap();

        let finder = ModuleFinder::default();
        for (from, expected) in [("main.ml", "cart.ml"), ("main.mli", "cart.mli")] {
            let found = finder.find(&layout, &Scoping::TAGGED, id(from), "Cart");
            assert_eq!(found, ImportDestination::File(id(expected)));
        }
    }
}
