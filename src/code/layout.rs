//! Where the files are. This knows their paths, and nothing of their content.

use std::cmp::{Ordering, Reverse};
use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::languages::{PRELUDES, Prelude};
use crate::code::memo::Memo;
use crate::code::{Language, Listing, SourceFile};
use crate::platform;

/// A source file. Ids are in path order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub(super) u32);

impl FileId {
    pub(super) fn position(self) -> usize {
        self.0 as usize
    }

    /// The preludes have the highest ids, so that their definitions are handled like any others.
    pub fn of_prelude(prelude: &Prelude) -> Self {
        let position = PRELUDES.iter().position(|listed| std::ptr::eq(*listed, prelude));
        Self(u32::MAX - position.expect("every prelude is listed") as u32)
    }

    /// Its position among the preludes.
    pub(super) fn prelude(self) -> Option<usize> {
        let number = (u32::MAX - self.0) as usize;
        if number < PRELUDES.len() { Some(number) } else { None }
    }

    pub fn is_prelude(self) -> bool {
        self.prelude().is_some()
    }
}

/// The project's files in path order, for finding one by its path without asking the file system.
///
/// To follow `import "./cart"` in `src/shop.ts`, `folder` gives `src`, and `source_with_ending`
/// tries `src/cart` with `.ts`, `.js` and so on. Each try is a binary search. A file that the walk
/// did not list is never found, so no import leads to one that is ignored or outside the project.
pub struct FileLayout {
    /// The files in a language that grove parses. A [`FileId`] is a position among them.
    pub sources: Listing,
    /// The files in no language that grove parses: manifests, templates, prose and data.
    pub others: Listing,
    by_file_name: OnceLock<FxHashMap<OsString, Vec<FileId>>>,
    endings: Memo<PathBuf, Vec<FileId>>,
    folders: Memo<PathBuf, Arc<[FileId]>>,
    manifest_folders: Memo<&'static str, Arc<FxHashSet<PathBuf>>>,
}

impl FileLayout {
    /// The listing may have files twice, and out of order.
    pub(super) fn of(mut listing: Listing) -> Self {
        // The sort is stable, and takes one pass over a listing that is in order.
        listing.files.sort_by(|a, b| in_path_order(&a.absolute, &b.absolute));
        listing.files.dedup_by(|a, b| a.absolute.as_os_str() == b.absolute.as_os_str());
        let others = listing.split_off(|file| file.language.is_none());
        Self {
            sources: listing,
            others,
            by_file_name: OnceLock::new(),
            endings: Memo::default(),
            folders: Memo::default(),
            manifest_folders: Memo::default(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.sources.root
    }

    pub fn ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.sources.files.len() as u32).map(FileId)
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.sources.files[id.position()]
    }

    pub fn path(&self, id: FileId) -> &Path {
        &self.file(id).absolute
    }

    /// Spelt with `/`.
    pub fn path_from_root(&self, id: FileId) -> String {
        platform::slashed(self.path(id).strip_prefix(self.root()).unwrap_or(self.path(id)))
    }

    pub fn folder(&self, id: FileId) -> &Path {
        self.path(id).parent().unwrap_or(self.root())
    }

    /// The folder of a file, and those above it within the project.
    pub fn folders_around(&self, id: FileId) -> impl Iterator<Item = &Path> {
        self.folder(id).ancestors().take_while(|folder| folder.starts_with(self.root()))
    }

    pub(super) fn language(&self, id: FileId) -> &'static Language {
        self.file(id).language.expect("only files with a language have ids")
    }

    pub fn source_at(&self, path: &Path) -> Option<FileId> {
        position_of(&self.sources.files, path).map(|position| FileId(position as u32))
    }

    /// The first source file whose path is `base` followed by one of the endings.
    pub fn source_with_ending(&self, base: &Path, endings: &[&str]) -> Option<FileId> {
        endings.iter().find_map(|ending| {
            let mut path = base.as_os_str().to_owned();
            path.push(ending);
            self.source_at(Path::new(&path))
        })
    }

    pub fn other_at(&self, path: &Path) -> Option<&SourceFile> {
        position_of(&self.others.files, path).map(|position| &self.others.files[position])
    }

    /// The files in no parsed language that have this name, such as `go.mod`.
    pub fn others_named<'l>(&'l self, name: &'l str) -> impl Iterator<Item = &'l SourceFile> {
        self.others
            .files
            .iter()
            .filter(move |file| file.path.ends_with(name) && file.absolute.ends_with(name))
    }

    /// The nearest folder around a file that holds a manifest whose name ends in this way.
    pub fn folder_with_manifest(&self, id: FileId, ending: &'static str) -> Option<&Path> {
        let folders = self.manifest_folders.get_or_compute(ending, || {
            let manifests = self.others.files.iter().filter(|file| file.path.ends_with(ending));
            Arc::new(
                manifests.filter_map(|file| Some(file.absolute.parent()?.to_owned())).collect(),
            )
        });
        self.folders_around(id).find(|folder| folders.contains(*folder))
    }

    pub fn has_sources_under(&self, folder: &Path) -> bool {
        !range_under(&self.sources.files, folder).is_empty()
    }

    /// The source files directly in a folder.
    pub fn sources_in(&self, folder: &Path) -> Arc<[FileId]> {
        self.folders.get_or_compute(folder.to_owned(), || {
            let under =
                range_under(&self.sources.files, folder).map(|position| FileId(position as u32));
            under
                .filter(|id| self.folder(*id).as_os_str().len() == folder.as_os_str().len())
                .collect()
        })
    }

    /// The source files whose paths end in these whole names.
    pub fn sources_ending_in(&self, ending: &Path) -> Vec<FileId> {
        let named = self.sources_named(ending.file_name().unwrap_or_default());
        self.endings.get_or_compute(ending.to_owned(), || {
            named.iter().copied().filter(|id| self.path(*id).ends_with(ending)).collect()
        })
    }

    fn sources_named(&self, name: &OsStr) -> &[FileId] {
        let by_file_name = self.by_file_name.get_or_init(|| {
            let mut by_file_name = FxHashMap::<_, Vec<_>>::default();
            for id in self.ids() {
                let name = self.path(id).file_name().unwrap_or_default();
                by_file_name.entry(name.to_owned()).or_default().push(id);
            }
            by_file_name
        });
        by_file_name.get(name).map_or(&[], Vec::as_slice)
    }
}

/// The order of [`Path::cmp`] for paths that are normalised, at a fraction of its cost.
fn in_path_order(a: &Path, b: &Path) -> Ordering {
    let (a, b) = (a.as_os_str().as_encoded_bytes(), b.as_os_str().as_encoded_bytes());
    let rank = |byte: &u8| if path::is_separator(char::from(*byte)) { 0 } else { *byte };
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    a[same..].iter().map(rank).cmp(b[same..].iter().map(rank))
}

fn position_of(files: &[SourceFile], path: &Path) -> Option<usize> {
    files.binary_search_by(|file| file.absolute.as_path().cmp(path)).ok()
}

fn range_under(files: &[SourceFile], folder: &Path) -> Range<usize> {
    let start = files.partition_point(|file| file.absolute.as_path() <= folder);
    start..start + files[start..].partition_point(|file| file.absolute.starts_with(folder))
}

/// How many names two paths have in common at their start.
pub fn shared_folders(a: &Path, b: &Path) -> usize {
    a.components().zip(b.components()).take_while(|(a, b)| a == b).count()
}

/// The first of the items whose path shares the most folders with `origin`.
pub fn nearest<'p, T>(
    origin: &Path,
    items: impl Iterator<Item = T>,
    path: impl Fn(&T) -> &'p Path,
) -> Option<T> {
    items.min_by_key(|item| Reverse(shared_folders(origin, path(item))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_order_is_that_of_paths() {
        let paths = ["/a", "/a/b", "/a-b", "/a.b/c", "/a b", "/a/b/c", "/a/b.c", "/ab", "/é", "/A"];
        for (a, b) in paths.iter().flat_map(|a| paths.map(|b| (Path::new(a), Path::new(b)))) {
            assert_eq!(in_path_order(a, b), a.cmp(b), "{a:?} and {b:?}");
        }
    }
}
