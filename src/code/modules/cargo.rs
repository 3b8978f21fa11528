//! The crates that a Rust file can name, as the project's `Cargo.toml` files declare them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml_edit::{DocumentMut, Item, TableLike};

use super::destination::{ImportDestination, perhaps_nearest};
use super::files::{log_invalid_manifest, manifest_text, normalized};
use crate::code::layout::{FileId, FileLayout};
use crate::code::memo::Memo;

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

/// The manifest in each folder.
#[derive(Default)]
pub struct Crates(Memo<PathBuf, Option<Arc<CargoManifest>>>);

/// Names are spelt as in code, with underscores.
#[derive(Default)]
struct CargoManifest {
    library: Option<(String, PathBuf)>,
    dependencies: Vec<Dependency>,
    /// Those of `[workspace.dependencies]` and of `[patch]`, which hold for the crates below too.
    shared: Vec<Dependency>,
}

struct Dependency {
    name: String,
    folder: Option<PathBuf>,
}

impl Crates {
    pub fn find(&self, layout: &FileLayout, from: FileId, name: &str) -> ImportDestination {
        let manifests: Vec<_> = layout
            .folders_around(from)
            .filter_map(|folder| self.manifest(layout, folder))
            .collect();
        let Some(own) = manifests.first() else { return self.find_by_name(layout, from, name) };
        if let Some((_, root)) = own.library.as_ref().filter(|(own_name, _)| own_name == name) {
            return layout
                .source_at(root)
                .map_or(ImportDestination::Unknown, ImportDestination::File);
        }
        let Some(dependency) = own.dependencies.iter().find(|dependency| dependency.name == name)
        else {
            return self.find_by_name(layout, from, name);
        };
        let shared = manifests
            .iter()
            .flat_map(|manifest| &manifest.shared)
            .filter(|shared| shared.name == name);
        let Some(folder) =
            std::iter::once(dependency).chain(shared).find_map(|found| found.folder.as_ref())
        else {
            return ImportDestination::Package;
        };
        self.library_root(layout, folder)
            .map_or(ImportDestination::Package, ImportDestination::File)
    }

    /// A library may have another name than the package that is depended on.
    fn find_by_name(&self, layout: &FileLayout, from: FileId, name: &str) -> ImportDestination {
        match self.named(layout, name) {
            roots if roots.len() == 1 => ImportDestination::File(roots[0]),
            roots => perhaps_nearest(layout, from, roots),
        }
    }

    pub fn named(&self, layout: &FileLayout, name: &str) -> Vec<FileId> {
        let mut roots = Vec::new();
        for root in layout.sources_ending_in(Path::new("src/lib.rs")) {
            let Some(folder) = layout.folder(root).parent() else { continue };
            let declared = self
                .manifest(layout, folder)
                .and_then(|manifest| Some(manifest.library.as_ref()?.0.clone()));
            let by_folder = || folder.file_name().map(|name| in_code(&name.to_string_lossy()));
            if declared.or_else(by_folder).is_some_and(|known| known == name) {
                roots.push(root);
            }
        }
        roots
    }

    fn library_root(&self, layout: &FileLayout, folder: &Path) -> Option<FileId> {
        layout.source_at(&self.manifest(layout, folder)?.library.as_ref()?.1)
    }

    fn manifest(&self, layout: &FileLayout, folder: &Path) -> Option<Arc<CargoManifest>> {
        self.0.get_or_compute(folder.to_owned(), || {
            let path = folder.join("Cargo.toml");
            let Ok(document) = manifest_text(layout, &path)?.parse() else {
                log_invalid_manifest(&path);
                return None;
            };
            Some(Arc::new(CargoManifest::read(&document, folder)))
        })
    }
}

impl CargoManifest {
    fn read(document: &DocumentMut, folder: &Path) -> Self {
        let text = |table: &str, key: &str| document.get(table)?.get(key)?.as_str();
        let root = normalized(&folder.join(text("lib", "path").unwrap_or("src/lib.rs")));
        let name = text("lib", "name").or(text("package", "name"));
        let mut manifest =
            Self { library: name.map(|name| (in_code(name), root)), ..Self::default() };
        for holder in std::iter::once(document.as_item()).chain(values(document.get("target"))) {
            for table in DEPENDENCY_TABLES {
                manifest.dependencies.extend(dependencies(holder.get(table), folder));
            }
        }
        let workspace =
            document.get("workspace").and_then(|workspace| workspace.get("dependencies"));
        for table in workspace.into_iter().chain(values(document.get("patch"))) {
            manifest.shared.extend(dependencies(Some(table), folder));
        }
        manifest
    }
}

fn entries(table: Option<&Item>) -> impl Iterator<Item = (&str, &Item)> {
    table.and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter)
}

fn values(table: Option<&Item>) -> impl Iterator<Item = &Item> {
    entries(table).map(|(_, value)| value)
}

fn dependencies(table: Option<&Item>, folder: &Path) -> Vec<Dependency> {
    let dependency = |(name, source): (&str, &Item)| Dependency {
        name: in_code(name),
        folder: source
            .get("path")
            .and_then(Item::as_str)
            .map(|path| normalized(&folder.join(path))),
    };
    entries(table).map(dependency).collect()
}

fn in_code(name: &str) -> String {
    name.replace('-', "_")
}
