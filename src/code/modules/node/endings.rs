//! The file behind a path that leaves out its extension or its `index`.

use std::path::Path;

use crate::code::layout::{FileId, FileLayout};
use crate::code::modules::files::normalized;

const EXTENSIONS: [&str; 10] =
    [".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".vue"];

pub fn module_at(layout: &FileLayout, base: &Path) -> Option<FileId> {
    let base = normalized(base);
    file_at(layout, &base).or_else(|| index_in(layout, &base))
}

/// TypeScript imports `a.ts` as `a.js`.
pub fn file_at(layout: &FileLayout, base: &Path) -> Option<FileId> {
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

pub fn index_in(layout: &FileLayout, folder: &Path) -> Option<FileId> {
    layout.source_with_ending(&folder.join("index"), &EXTENSIONS)
}
