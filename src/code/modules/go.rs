//! Go's imports. Every `go.mod` in the project counts, which covers what `go.work` lists.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::destination::ImportDestination;
use super::files::{manifest_text, normalized};
use crate::code::layout::{FileId, FileLayout, shared_folders};

/// The path of each module, with the folder that holds it.
#[derive(Default)]
pub struct GoModules(OnceLock<Vec<(String, PathBuf)>>);

impl GoModules {
    pub fn find(&self, layout: &FileLayout, from: FileId, import: &str) -> ImportDestination {
        let modules = self.0.get_or_init(|| read_all(layout));
        let within = |(module, folder): &(String, PathBuf)| {
            let rest = import.strip_prefix(module)?;
            let mut package = folder.clone();
            if !rest.is_empty() {
                package.extend(rest.strip_prefix('/')?.split('/'));
            }
            Some((
                Reverse(module.len()),
                Reverse(shared_folders(folder, layout.path(from))),
                package,
            ))
        };
        if let Some((.., package)) = modules.iter().filter_map(within).min() {
            return if layout.sources_in(&package).is_empty() {
                ImportDestination::Unknown
            } else {
                ImportDestination::Folder(package.into())
            };
        }
        let is_standard = !import.split('/').next().unwrap_or(import).contains('.');
        if !modules.iter().any(|(_, folder)| layout.path(from).starts_with(folder))
            && let Some(package) = by_folder_names(layout, import, is_standard)
        {
            return ImportDestination::Folder(package.into());
        }
        if is_standard { ImportDestination::Standard } else { ImportDestination::Package }
    }
}

fn read_all(layout: &FileLayout) -> Vec<(String, PathBuf)> {
    let mut modules = Vec::new();
    for file in layout.others_named("go.mod").chain(layout.others_named("go.work")) {
        let (Some(text), Some(folder)) =
            (manifest_text(layout, &file.absolute), file.absolute.parent())
        else {
            continue;
        };
        for line in text.lines() {
            let code = line.split("//").next().unwrap_or(line);
            let words: Vec<_> =
                code.split_whitespace().map(|word| word.trim_matches(['"', '`'])).collect();
            match words.strip_prefix(&["replace"]).unwrap_or(&words) {
                ["module", module] => modules.push((module.to_string(), folder.to_owned())),
                [module, .., "=>", local] if local.starts_with('.') => {
                    modules.push((module.to_string(), normalized(&folder.join(local))));
                }
                _ => {}
            }
        }
    }
    modules
}

/// Without a `go.mod`, an import path ends in the folders below the project's root.
fn by_folder_names(layout: &FileLayout, import: &str, looks_standard: bool) -> Option<PathBuf> {
    let segments: Vec<_> = import.split('/').collect();
    for start in 0..=segments.len() {
        let follows_root =
            segments[..start].last().is_some_and(|name| layout.root().ends_with(name));
        let is_plausible =
            follows_root || start < segments.len() && (!looks_standard || start == 1);
        let package = layout.root().join(PathBuf::from_iter(&segments[start..]));
        let package = normalized(&package);
        if is_plausible && !layout.sources_in(&package).is_empty() {
            return Some(package);
        }
    }
    None
}
