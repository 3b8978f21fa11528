//! A `package.json`: what it depends on, and which files its names stand for.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::endings::module_at;
use super::notation::{best_match, read_json};
use crate::code::layout::{FileId, FileLayout};

const DEPENDENCY_FIELDS: [&str; 4] =
    ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
const ENTRY_FIELDS: [&str; 5] = ["source", "module", "main", "types", "typings"];
/// A manifest points at what the build makes, which lies in such folders and is rarely committed.
const OUTPUT_FOLDERS: [&str; 9] = [".", "dist", "build", "lib", "out", "esm", "cjs", "es", "types"];

pub struct NodePackage {
    pub folder: PathBuf,
    manifest: Value,
    has_workspaces: bool,
}

impl NodePackage {
    pub fn read(layout: &FileLayout, folder: &Path) -> Option<Self> {
        let manifest = read_json(layout, &folder.join("package.json"))?;
        let is_beside = |name: &&str| layout.other_at(&folder.join(name)).is_some();
        let has_workspaces = manifest.get("workspaces").is_some()
            || ["pnpm-workspace.yaml", "lerna.json"].iter().any(is_beside);
        Some(Self { folder: folder.to_owned(), manifest, has_workspaces })
    }

    pub fn name(&self) -> Option<&str> {
        self.manifest["name"].as_str()
    }

    pub fn depends_on(&self, name: &str) -> bool {
        self.version_of(name).is_some() || self.version_of(&format!("@types/{name}")).is_some()
    }

    /// Whether a package of the project stands in for the one with this name.
    pub fn links(&self, name: &str) -> bool {
        let is_local = |version: &str| {
            ["workspace:", "file:", "link:"].iter().any(|start| version.starts_with(start))
        };
        self.has_workspaces || self.version_of(name).is_some_and(is_local)
    }

    fn version_of(&self, name: &str) -> Option<&str> {
        DEPENDENCY_FIELDS.iter().find_map(|field| self.manifest[field][name].as_str())
    }

    /// The file behind `name/subpath`, or behind `name` if the subpath is empty.
    pub fn entry(&self, layout: &FileLayout, subpath: &str) -> Option<FileId> {
        let exports = &self.manifest["exports"];
        let key = if subpath.is_empty() { ".".to_owned() } else { format!("./{subpath}") };
        let exported = match best_match(exports, &key) {
            Some((star, targets)) => self.first_target(layout, targets, star),
            None if subpath.is_empty() => self.first_target(layout, exports, ""),
            None => None,
        };
        if subpath.is_empty() {
            let by_field = || {
                ENTRY_FIELDS
                    .iter()
                    .find_map(|field| self.first_target(layout, &self.manifest[field], ""))
            };
            return exported.or_else(by_field).or_else(|| self.source_of(layout, "index"));
        }
        exported.or_else(|| self.source_of(layout, subpath))
    }

    /// The file behind a specifier such as `#internal/x`.
    pub fn imported(&self, layout: &FileLayout, specifier: &str) -> Option<FileId> {
        let (star, targets) = best_match(&self.manifest["imports"], specifier)?;
        self.first_target(layout, targets, star)
    }

    /// Any condition will do, since they all lead to forms of the same code.
    fn first_target(&self, layout: &FileLayout, targets: &Value, star: &str) -> Option<FileId> {
        match targets {
            Value::String(path) => self.source_of(layout, &path.replace('*', star)),
            Value::Array(targets) => {
                targets.iter().find_map(|target| self.first_target(layout, target, star))
            }
            Value::Object(conditions) => {
                let mut conditions = conditions.iter().filter(|(name, _)| !name.starts_with('.'));
                conditions.find_map(|(_, target)| self.first_target(layout, target, star))
            }
            _ => None,
        }
    }

    /// The file at `path`, or else the one that it is built from.
    fn source_of(&self, layout: &FileLayout, path: &str) -> Option<FileId> {
        let within_output =
            PathBuf::from_iter(path.split('/').skip_while(|name| OUTPUT_FOLDERS.contains(name)));
        let places = [
            self.folder.join(path),
            self.folder.join("src").join(&within_output),
            self.folder.join(&within_output),
        ];
        places.iter().find_map(|place| module_at(layout, place))
    }
}
