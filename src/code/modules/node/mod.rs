//! The imports of JavaScript and TypeScript: paths, `tsconfig.json` aliases and workspaces.

mod package;
mod tsconfig;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::{Destination, manifest_text, normalized};
use crate::code::languages::Scoping;
use crate::code::layout::{FileId, Layout, nearest};
use crate::code::memo::Memo;
use package::Package;
use tsconfig::Aliases;

const EXTENSIONS: [&str; 10] =
    [".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".vue"];
/// Vite and Angular keep the aliases beside a `tsconfig.json` that only refers to other files.
const CONFIG_NAMES: [&str; 4] =
    ["tsconfig.json", "jsconfig.json", "tsconfig.app.json", "tsconfig.base.json"];

#[derive(Default)]
pub struct NodeProjects {
    packages: Memo<PathBuf, Option<Arc<Package>>>,
    all_packages: OnceLock<Vec<Arc<Package>>>,
    aliases: Memo<PathBuf, Arc<[Aliases]>>,
}

impl NodeProjects {
    pub fn find(
        &self,
        layout: &Layout,
        scoping: &Scoping,
        from: FileId,
        specifier: &str,
    ) -> Destination {
        let specifier = specifier.split('?').next().unwrap_or(specifier);
        if matches!(specifier.split('/').next(), Some("." | "..")) {
            let base = normalized(&layout.folder(from).join(specifier));
            let is_folder = specifier.ends_with(['/', '.']);
            let file = if is_folder { None } else { file_at(layout, &base) };
            let entry = || self.package(layout, &base)?.entry(layout, "");
            return file
                .or_else(entry)
                .or_else(|| index_in(layout, &base))
                .map_or(Destination::Unknown, Destination::File);
        }
        for folder in layout.folders_around(from) {
            let aliases = self.aliases_in(layout, folder);
            if let Some(file) = aliases.iter().find_map(|aliases| aliases.find(layout, specifier)) {
                return Destination::File(file);
            }
        }
        let around: Vec<_> =
            layout.folders_around(from).filter_map(|folder| self.package(layout, folder)).collect();
        if let Some(file) = around.first().and_then(|own| own.imported(layout, specifier)) {
            return Destination::File(file);
        }
        let (name, subpath) = split_package_name(specifier);
        if specifier.starts_with("node:") || scoping.is_standard(name) {
            return Destination::Standard;
        }
        if let Some(package) = self.package_named(layout, layout.path(from), name) {
            let is_linked = layout.path(from).starts_with(&package.folder)
                || around.iter().any(|outer| outer.links(name));
            return match package.entry(layout, subpath) {
                Some(file) if is_linked => Destination::File(file),
                Some(file) => Destination::Perhaps(file),
                None => Destination::Unknown,
            };
        }
        if around.iter().any(|package| package.depends_on(name)) {
            return Destination::Package;
        }
        match by_bundler_alias(layout, from, specifier) {
            Some(file) if specifier.contains('/') => Destination::File(file),
            Some(file) => Destination::Perhaps(file),
            // Without a manifest, nothing declares any package.
            None if around.is_empty() && !is_alias(specifier) => Destination::Package,
            None => Destination::Unknown,
        }
    }

    fn package(&self, layout: &Layout, folder: &Path) -> Option<Arc<Package>> {
        self.packages
            .get_or_compute(folder.to_owned(), || Package::read(layout, folder).map(Arc::new))
    }

    fn package_named(&self, layout: &Layout, origin: &Path, name: &str) -> Option<&Package> {
        let all = self.all_packages.get_or_init(|| {
            let folders =
                layout.others_named("package.json").filter_map(|file| file.absolute.parent());
            folders.filter_map(|folder| self.package(layout, folder)).collect()
        });
        let named = all.iter().map(Arc::as_ref).filter(|package| package.name() == Some(name));
        nearest(origin, named, |package| &package.folder)
    }

    fn aliases_in(&self, layout: &Layout, folder: &Path) -> Arc<[Aliases]> {
        let package_folder =
            |name: &str| Some(self.package_named(layout, folder, name)?.folder.clone());
        self.aliases.get_or_compute(folder.to_owned(), || {
            CONFIG_NAMES
                .iter()
                .filter_map(|name| Aliases::read(layout, &folder.join(name), &package_folder))
                .collect()
        })
    }
}

/// An index file is imported by its folder's name, and a manifest can give any file a name.
pub fn has_other_names(layout: &Layout, file: FileId) -> bool {
    let stem = layout.path(file).file_prefix().unwrap_or_default().to_string_lossy();
    let manifests =
        CONFIG_NAMES.iter().chain(&["package.json"]).flat_map(|name| layout.others_named(name));
    stem == "index"
        || manifests
            .filter_map(|manifest| manifest.text().ok())
            .any(|text| text.contains(&format!("/{stem}")) || text.contains(&format!("\"{stem}.")))
}

/// `@scope/name/a/b` is the package `@scope/name` and the subpath `a/b`.
fn split_package_name(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    slash.map_or((specifier, ""), |(at, _)| (&specifier[..at], &specifier[at + 1..]))
}

/// No package can have such a name.
fn is_alias(specifier: &str) -> bool {
    specifier.starts_with("@/") || specifier.starts_with(['~', '#', '$', '/'])
}

/// A bundler's configuration is a program, so its aliases cannot be read. A specifier that names
/// no declared package is looked for below the folders around the file, outermost first.
fn by_bundler_alias(layout: &Layout, from: FileId, specifier: &str) -> Option<FileId> {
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

fn module_at(layout: &Layout, base: &Path) -> Option<FileId> {
    let base = normalized(base);
    file_at(layout, &base).or_else(|| index_in(layout, &base))
}

/// TypeScript imports `a.ts` as `a.js`.
fn file_at(layout: &Layout, base: &Path) -> Option<FileId> {
    let compiled_from = || {
        let name = base.file_name()?.to_str()?;
        let endings = [".d.ts", ".d.mts", ".d.cts", ".js", ".jsx", ".mjs", ".cjs"];
        let stem = endings.iter().find_map(|ending| name.strip_suffix(ending))?;
        layout.source_with_ending(&base.with_file_name(stem), &EXTENSIONS)
    };
    layout
        .source_at(base)
        .or_else(|| layout.source_with_ending(base, &EXTENSIONS))
        .or_else(compiled_from)
}

fn index_in(layout: &Layout, folder: &Path) -> Option<FileId> {
    layout.source_with_ending(&folder.join("index"), &EXTENSIONS)
}

/// What the `*` in the best of the patterns stands for, with that pattern's value. An exact
/// pattern wins, and else the one with the longest text before its `*`.
fn best_match<'v, 's>(patterns: &'v Value, specifier: &'s str) -> Option<(&'s str, &'v Value)> {
    let matched = |(pattern, value): (&String, &'v Value)| match pattern.split_once('*') {
        None if pattern == specifier => Some((usize::MAX, "", value)),
        None => None,
        Some((before, after)) => {
            Some((before.len(), specifier.strip_prefix(before)?.strip_suffix(after)?, value))
        }
    };
    let (_, star, value) =
        patterns.as_object()?.iter().filter_map(matched).max_by_key(|(length, ..)| *length)?;
    Some((star, value))
}

/// Comments and trailing commas are allowed.
fn read_json(layout: &Layout, path: &Path) -> Option<Value> {
    let text = manifest_text(layout, path)?;
    let parsed = jsonc_parser::parse_to_ast(&text, &Default::default(), &Default::default());
    parsed.ok()?.value.map(Value::from)
}
