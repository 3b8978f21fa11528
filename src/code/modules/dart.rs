//! The URIs of Dart's libraries.

use std::path::Path;

use super::destination::{ImportDestination, perhaps_nearest};
use super::files::{manifest_text, normalized};
use crate::code::layout::{FileId, FileLayout};

pub fn find(layout: &FileLayout, from: FileId, uri: &str) -> ImportDestination {
    if uri.starts_with("dart:") {
        return ImportDestination::Standard;
    }
    let Some((package, path)) = uri.strip_prefix("package:").and_then(|rest| rest.split_once('/'))
    else {
        let file = layout.source_at(&normalized(&layout.folder(from).join(uri)));
        return file.map_or(ImportDestination::Unknown, ImportDestination::File);
    };
    let ending = Path::new("lib").join(path);
    let (mut named, mut unnamed) = (Vec::new(), Vec::new());
    for file in layout.sources_ending_in(&ending) {
        let folder = layout.path(file).ancestors().nth(ending.components().count());
        match folder.and_then(|folder| package_name(layout, folder)) {
            Some(name) if name == package => named.push(file),
            Some(_) => {}
            None => unnamed.push(file),
        }
    }
    match (&named[..], &unnamed[..]) {
        ([], []) => ImportDestination::Package,
        ([file], _) => ImportDestination::File(*file),
        ([], _) => perhaps_nearest(layout, from, unnamed),
        _ => perhaps_nearest(layout, from, named),
    }
}

fn package_name(layout: &FileLayout, folder: &Path) -> Option<String> {
    let manifest = manifest_text(layout, &folder.join("pubspec.yaml"))?;
    let value = manifest.lines().find_map(|line| line.strip_prefix("name:"))?;
    Some(value.split_whitespace().next()?.trim_matches(['"', '\'']).to_owned())
}
