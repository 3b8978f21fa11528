//! The imports of JavaScript and TypeScript: paths, `tsconfig.json` aliases and workspaces.

mod endings;
mod notation;
mod package;
mod tsconfig;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::destination::ImportDestination;
use super::files::normalized;
use crate::code::languages::Scoping;
use crate::code::layout::{FileId, FileLayout, nearest};
use crate::code::memo::Memo;
use endings::{file_at, index_in, module_at};
use notation::split_package_name;
use package::NodePackage;
use tsconfig::PathAliases;

/// Vite and Angular keep the aliases beside a `tsconfig.json` that only refers to other files.
const CONFIG_NAMES: [&str; 4] =
    ["tsconfig.json", "jsconfig.json", "tsconfig.app.json", "tsconfig.base.json"];

#[derive(Default)]
pub struct NodeProjects {
    packages: Memo<PathBuf, Option<Arc<NodePackage>>>,
    all_packages: OnceLock<Vec<Arc<NodePackage>>>,
    aliases: Memo<PathBuf, Arc<[PathAliases]>>,
}

impl NodeProjects {
    pub fn find(
        &self,
        layout: &FileLayout,
        scoping: &Scoping,
        from: FileId,
        specifier: &str,
    ) -> ImportDestination {
        let specifier = specifier.split('?').next().unwrap_or(specifier);
        if matches!(specifier.split('/').next(), Some("." | "..")) {
            let base = normalized(&layout.folder(from).join(specifier));
            let is_folder = specifier.ends_with(['/', '.']);
            let file = if is_folder { None } else { file_at(layout, &base) };
            let entry = || self.package(layout, &base)?.entry(layout, "");
            return file
                .or_else(entry)
                .or_else(|| index_in(layout, &base))
                .map_or(ImportDestination::Unknown, ImportDestination::File);
        }
        for folder in layout.folders_around(from) {
            let aliases = self.aliases_in(layout, folder);
            if let Some(file) = aliases.iter().find_map(|aliases| aliases.find(layout, specifier)) {
                return ImportDestination::File(file);
            }
        }
        let around: Vec<_> =
            layout.folders_around(from).filter_map(|folder| self.package(layout, folder)).collect();
        if let Some(file) = around.first().and_then(|own| own.imported(layout, specifier)) {
            return ImportDestination::File(file);
        }
        let (name, subpath) = split_package_name(specifier);
        if specifier.starts_with("node:") || scoping.is_standard(name) {
            return ImportDestination::Standard;
        }
        if let Some(package) = self.package_named(layout, layout.path(from), name) {
            let is_linked = layout.path(from).starts_with(&package.folder)
                || around.iter().any(|outer| outer.links(name));
            return match package.entry(layout, subpath) {
                Some(file) if is_linked => ImportDestination::File(file),
                Some(file) => ImportDestination::Perhaps(file),
                None => ImportDestination::Unknown,
            };
        }
        if around.iter().any(|package| package.depends_on(name)) {
            return ImportDestination::Package;
        }
        match by_bundler_alias(layout, from, specifier) {
            Some(file) if specifier.contains('/') => ImportDestination::File(file),
            Some(file) => ImportDestination::Perhaps(file),
            // Without a manifest, nothing declares any package.
            None if around.is_empty() && !is_alias(specifier) => ImportDestination::Package,
            None => ImportDestination::Unknown,
        }
    }

    fn package(&self, layout: &FileLayout, folder: &Path) -> Option<Arc<NodePackage>> {
        self.packages
            .get_or_compute(folder.to_owned(), || NodePackage::read(layout, folder).map(Arc::new))
    }

    fn package_named(
        &self,
        layout: &FileLayout,
        origin: &Path,
        name: &str,
    ) -> Option<&NodePackage> {
        let all = self.all_packages.get_or_init(|| {
            let folders =
                layout.others_named("package.json").filter_map(|file| file.absolute.parent());
            folders.filter_map(|folder| self.package(layout, folder)).collect()
        });
        let named = all.iter().map(Arc::as_ref).filter(|package| package.name() == Some(name));
        nearest(origin, named, |package| &package.folder)
    }

    fn aliases_in(&self, layout: &FileLayout, folder: &Path) -> Arc<[PathAliases]> {
        let package_folder =
            |name: &str| Some(self.package_named(layout, folder, name)?.folder.clone());
        self.aliases.get_or_compute(folder.to_owned(), || {
            CONFIG_NAMES
                .iter()
                .filter_map(|name| PathAliases::read(layout, &folder.join(name), &package_folder))
                .collect()
        })
    }
}

/// An index file is imported by its folder's name, and a manifest can give any file a name.
pub fn has_other_names(layout: &FileLayout, file: FileId) -> bool {
    let stem = layout.path(file).file_prefix().unwrap_or_default().to_string_lossy();
    let manifests =
        CONFIG_NAMES.iter().chain(&["package.json"]).flat_map(|name| layout.others_named(name));
    stem == "index"
        || manifests
            .filter_map(|manifest| manifest.text().ok())
            .any(|text| text.contains(&format!("/{stem}")) || text.contains(&format!("\"{stem}.")))
}

/// No package can have such a name.
fn is_alias(specifier: &str) -> bool {
    specifier.starts_with("@/") || specifier.starts_with(['~', '#', '$', '/'])
}

/// A bundler's configuration is a program, so its aliases cannot be read. A specifier that names
/// no declared package is looked for below the folders around the file, outermost first.
fn by_bundler_alias(layout: &FileLayout, from: FileId, specifier: &str) -> Option<FileId> {
    let path = specifier.trim_start_matches(['@', '~', '#', '$', '/']);
    let mut folders = Vec::new();
    for folder in layout.folders_around(from) {
        folders.push(folder);
        if layout.other_at(&folder.join("package.json")).is_some() {
            break;
        }
    }
    let mut bases =
        folders.into_iter().rev().flat_map(|folder| [folder.join("src"), folder.to_owned()]);
    bases.find_map(|base| module_at(layout, &base.join(path)))
}
