//! The `paths` and `baseUrl` of a `tsconfig.json`, with those of the files that it extends.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::endings::module_at;
use super::notation::{best_match, read_json, split_package_name};
use crate::code::layout::{FileId, FileLayout};
use crate::code::modules::files::normalized;

/// Bounds a chain of `extends`, which may be a cycle.
const MAX_FILES: usize = 16;
/// It stands for the folder of the file that is in use, even in one that this extends.
const CONFIG_DIR: &str = "${configDir}";

pub struct PathAliases {
    folder: PathBuf,
    base_url: Option<PathBuf>,
    /// With the folder of the file that declares them.
    paths: Option<(Value, PathBuf)>,
}

impl PathAliases {
    /// `package_folder` finds a package of the project by its name.
    pub fn read(
        layout: &FileLayout,
        path: &Path,
        package_folder: &dyn Fn(&str) -> Option<PathBuf>,
    ) -> Option<Self> {
        layout.other_at(path)?;
        let mut aliases = Self { folder: path.parent()?.to_owned(), base_url: None, paths: None };
        // What a file says wins over what it extends, and a later base wins over an earlier one.
        let mut pending = vec![path.to_owned()];
        for _ in 0..MAX_FILES {
            let Some(path) = pending.pop() else { break };
            let (Some(config), Some(folder)) = (read_json(layout, &path), path.parent()) else {
                continue;
            };
            let options = &config["compilerOptions"];
            if let (None, Some(base_url)) = (&aliases.base_url, options["baseUrl"].as_str()) {
                aliases.base_url = Some(aliases.join(folder, base_url));
            }
            if aliases.paths.is_none() && options["paths"].is_object() {
                aliases.paths = Some((options["paths"].clone(), folder.to_owned()));
            }
            let bases = config["extends"]
                .as_array()
                .map_or(std::slice::from_ref(&config["extends"]), Vec::as_slice);
            pending.extend(
                bases
                    .iter()
                    .filter_map(|base| extended(layout, folder, base.as_str()?, package_folder)),
            );
        }
        Some(aliases)
    }

    pub fn find(&self, layout: &FileLayout, specifier: &str) -> Option<FileId> {
        let by_paths = || {
            let (paths, declared_in) = self.paths.as_ref()?;
            let (star, targets) = best_match(paths, specifier)?;
            let base = self.base_url.as_ref().unwrap_or(declared_in);
            let mut targets = targets.as_array()?.iter().filter_map(Value::as_str);
            targets
                .find_map(|target| module_at(layout, &self.join(base, &target.replace('*', star))))
        };
        by_paths().or_else(|| module_at(layout, &self.base_url.as_ref()?.join(specifier)))
    }

    fn join(&self, base: &Path, path: &str) -> PathBuf {
        match path.strip_prefix(CONFIG_DIR) {
            Some(rest) => self.folder.join(rest.trim_start_matches('/')),
            None => base.join(path),
        }
    }
}

fn extended(
    layout: &FileLayout,
    folder: &Path,
    base: &str,
    package_folder: &dyn Fn(&str) -> Option<PathBuf>,
) -> Option<PathBuf> {
    let path = if base.starts_with('.') {
        folder.join(base)
    } else {
        let (name, subpath) = split_package_name(base);
        package_folder(name)?.join(subpath)
    };
    let path = normalized(&path);
    let forms = [path.with_added_extension("json"), path.join("tsconfig.json"), path];
    forms.into_iter().find(|form| layout.other_at(form).is_some())
}
