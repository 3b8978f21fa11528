//! The URIs of Dart's libraries.

use std::path::Path;

use super::destination::{Destination, perhaps_nearest};
use super::files::{manifest_text, normalized};
use crate::code::layout::{FileId, Layout};

pub fn find(layout: &Layout, from: FileId, uri: &str) -> Destination {
    if uri.starts_with("dart:") {
        return Destination::Standard;
    }
    let Some((package, path)) = uri.strip_prefix("package:").and_then(|rest| rest.split_once('/'))
    else {
        let file = layout.source_at(&normalized(&layout.folder(from).join(uri)));
        return file.map_or(Destination::Unknown, Destination::File);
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
        ([], []) => Destination::Package,
        ([file], _) => Destination::File(*file),
        ([], _) => perhaps_nearest(layout, from, unnamed),
        _ => perhaps_nearest(layout, from, named),
    }
}

fn package_name(layout: &Layout, folder: &Path) -> Option<String> {
    let manifest = manifest_text(layout, &folder.join("pubspec.yaml"))?;
    let value = manifest.lines().find_map(|line| line.strip_prefix("name:"))?;
    Some(value.split_whitespace().next()?.trim_matches(['"', '\'']).to_owned())
}
