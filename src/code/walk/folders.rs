//! The recursion over folders, in parallel, with one `stat` for each file that is listed.

use std::cell::LazyCell;
use std::ffi::{OsStr, OsString};
use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::file::{SourceFile, is_misspelt, language_of_script, stamp_in};
use super::listing::Skipped;
use crate::code::credentials::holds_credentials;
use crate::code::grammars::{self, Grammars};
use crate::code::{Language, Project, Skip, stamp};
use crate::error::{Error, Result};
use crate::git::{self, FolderView, Markers};

/// Bounds the recursion, and with it the stack.
const MAX_DEPTH: usize = 256;
const VERSION_CONTROL: [&str; 4] = [".git", ".hg", ".jj", ".svn"];

/// Which files a walk lists.
#[derive(Clone, Copy, PartialEq)]
pub enum FileSelection {
    Source,
    All,
}

pub struct Walk<'a> {
    pub project: &'a Project,
    pub root: &'a Path,
    pub start: &'a Path,
    pub start_view: FolderView,
    /// Made only if a link leads from under the start to another part of the project.
    pub root_view: OnceLock<Result<FolderView>>,
    pub select: FileSelection,
    pub grammars: Arc<Grammars>,
    now: i128,
}

#[derive(Default)]
pub struct WalkFindings {
    pub files: Vec<SourceFile>,
    pub skipped: Vec<Skipped>,
    pub credentials: Vec<SourceFile>,
    /// The targets of links that are named like files of credentials.
    pub linked_credentials: Vec<PathBuf>,
}

type FolderEntries = Vec<(OsString, DirEntry)>;

impl<'a> Walk<'a> {
    pub fn new(
        project: &'a Project,
        root: &'a Path,
        start: &'a Path,
        select: FileSelection,
    ) -> Result<Self> {
        let start_view = FolderView::of(start, root)?.worked_in();
        Ok(Self {
            project,
            root,
            start,
            start_view,
            root_view: OnceLock::new(),
            select,
            grammars: project.grammars(root),
            now: stamp::now(),
        })
    }

    /// `shown` is the start as the user spelt it.
    pub fn run(&self, shown: &Path) -> Result<WalkFindings> {
        let entries = sorted_entries(self.start)
            .map_err(|cause| Error::io("read", shown.display(), &cause))?;
        let mut parts = Vec::new();
        self.folder(self.start, entries, &self.start_view, 0, &mut parts);

        let mut all = WalkFindings::default();
        all.files.reserve(parts.iter().map(|part| part.files.len()).sum());
        for part in parts {
            all.files.extend(part.files);
            all.skipped.extend(part.skipped);
            all.credentials.extend(part.credentials);
            all.linked_credentials.extend(part.linked_credentials);
        }
        for (path, fault) in self.grammars.unreadable() {
            all.skipped
                .push(Skipped { path: path.into(), cause: Skip::UnreadableGrammar(fault.clone()) });
        }
        all.skipped.sort_by(|a, b| Path::new(&a.path).cmp(Path::new(&b.path)));
        all.skipped
            .dedup_by(|a, b| a.path == b.path && matches!(a.cause, Skip::UnusableGrammar(_)));
        Ok(all)
    }

    /// Adds what lies under `folder` to `parts`, in path order. A part stands for the files between
    /// two folders, so that no file is moved again on each level above it.
    fn folder(
        &self,
        folder: &Path,
        entries: FolderEntries,
        view: &FolderView,
        depth: usize,
        parts: &mut Vec<WalkFindings>,
    ) {
        let shown = LazyCell::new(|| self.project.display(folder));
        let mut found = WalkFindings::default();
        let mut inner_folders = Vec::new();
        for path in view.not_checked_out(folder, |path| self.is_source_name(path)) {
            found.skipped.push(self.skipped(&path, Skip::NotCheckedOut));
        }
        for (name, entry) in entries {
            if name == ".git" {
                let fault = git::dangling_link_to_repository(folder);
                let skipped = |fault| self.skipped(&entry.path(), Skip::UnknownToGit(fault));
                found.skipped.extend(fault.map(skipped));
                continue;
            }
            match entry.file_type() {
                Ok(kind) if kind.is_dir() => {
                    // A grammar's generated parser is no code of the project's.
                    let holds_grammars =
                        name == "grammars" && entry.path() == self.root.join(grammars::FOLDER);
                    if enters(view, &name) && !holds_grammars {
                        inner_folders.push((std::mem::take(&mut found), entry.path()));
                    }
                }
                Ok(kind) if kind.is_symlink() => {
                    self.link(entry.path(), view.lists(&name, false), &mut found);
                }
                _ => self.file(&entry, &name, &shown, view, &mut found),
            }
        }
        let inner_parts: Vec<_> = (inner_folders.par_iter())
            .map(|(_, path)| {
                self.inner_folder(path, view, depth + 1).unwrap_or_else(|cause| {
                    vec![WalkFindings {
                        skipped: vec![self.skipped(path, cause)],
                        ..WalkFindings::default()
                    }]
                })
            })
            .collect();
        for ((before, _), inner) in inner_folders.into_iter().zip(inner_parts) {
            parts.extend(before.unless_empty());
            parts.extend(inner);
        }
        parts.extend(found.unless_empty());
    }

    fn inner_folder(
        &self,
        folder: &Path,
        outer: &FolderView,
        depth: usize,
    ) -> Result<Vec<WalkFindings>, Skip> {
        if depth > MAX_DEPTH {
            return Err(Skip::TooDeep);
        }
        if folder.file_name().and_then(OsStr::to_str).is_none() {
            return Err(Skip::NameNotUtf8);
        }
        let entries = sorted_entries(folder).map_err(Skip::Unreadable)?;
        let markers = Markers::new(|wanted| {
            entries.binary_search_by(|(name, _)| name.as_os_str().cmp(wanted.as_ref())).is_ok()
        });
        let mut parts = Vec::new();
        if !(markers.git && git::is_second_checkout(folder, self.start)) {
            let view = outer.enter(folder, markers).map_err(Skip::UnknownToGit)?;
            with_stack_for(depth, || self.folder(folder, entries, &view, depth, &mut parts));
        }
        Ok(parts)
    }

    /// An entry that is neither a folder nor a link. `shown` is its folder as answers spell it.
    fn file(
        &self,
        entry: &DirEntry,
        name: &OsStr,
        shown: &LazyCell<String, impl FnOnce() -> String>,
        view: &FolderView,
        found: &mut WalkFindings,
    ) {
        let text = name.to_string_lossy();
        let compiled_in = Language::of_name(&text);
        let is_source_name = compiled_in.is_some() || self.grammars.claims(&text);
        let may_be_source = is_source_name || !text.contains('.');
        if (self.select == FileSelection::Source && !may_be_source) || !view.lists(name, false) {
            return;
        }
        let absolute = entry.path();
        let cause = match entry.metadata() {
            Ok(metadata) if metadata.is_file() => {
                let language = compiled_in
                    .or_else(|| self.project_language(&text, found))
                    .or_else(|| language_of_script(&absolute, &text, &metadata));
                let path = if shown.is_empty() {
                    text.into()
                } else {
                    [shown.as_str(), "/", &text].concat()
                };
                return self.add(path, absolute, language, &metadata, found);
            }
            Ok(_) => Skip::NotAFile,
            // It was deleted since the folder was read.
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return,
            Err(cause) => Skip::Unreadable(cause),
        };
        if is_source_name {
            found.skipped.push(self.skipped(&absolute, cause));
        }
    }

    /// Whether a language is meant for the file, even one that cannot be used.
    pub fn is_source_name(&self, path: &str) -> bool {
        Language::of_name(path).is_some()
            || self.grammars.claims(path.rsplit('/').next().unwrap_or(path))
    }

    /// A grammar that cannot be used is noted once, for all of its files.
    pub fn project_language(
        &self,
        name: &str,
        found: &mut WalkFindings,
    ) -> Option<&'static Language> {
        self.grammars.language_of(name).unwrap_or_else(|(pattern, fault)| {
            found.skipped.push(Skipped { path: pattern, cause: Skip::UnusableGrammar(fault) });
            None
        })
    }

    /// Lists a regular file, if it is of the kind that is asked for.
    pub fn add(
        &self,
        path: String,
        absolute: PathBuf,
        language: Option<&'static Language>,
        metadata: &Metadata,
        found: &mut WalkFindings,
    ) {
        if language.is_none() && self.select == FileSelection::Source {
            return;
        }
        let stamp = stamp_in(language, metadata, self.now);
        let file = SourceFile { path, absolute, size: metadata.len(), language, stamp };
        let is_secret = holds_credentials(&file.absolute, language);
        if is_secret && language.is_some() {
            found.skipped.push(Skipped { path: file.path, cause: Skip::Credentials });
        } else if is_secret {
            found.credentials.push(file);
        } else if is_misspelt(&file.path, &file.absolute) {
            found.skipped.push(Skipped { path: file.path, cause: Skip::NameNotUtf8 });
        } else {
            found.files.push(file);
        }
    }

    pub fn skipped(&self, absolute: &Path, cause: Skip) -> Skipped {
        Skipped { path: self.project.display(absolute), cause }
    }
}

impl WalkFindings {
    fn unless_empty(self) -> Option<Self> {
        let is_empty = self.files.is_empty()
            && self.skipped.is_empty()
            && self.credentials.is_empty()
            && self.linked_credentials.is_empty();
        if is_empty { None } else { Some(self) }
    }
}

/// A thread that waits for a deep folder takes on other folders meanwhile, so no fixed stack is sure
/// to be enough. Asking how much is left costs time, which ordinary projects are spared.
fn with_stack_for(depth: usize, walk: impl FnOnce()) {
    const ORDINARY_DEPTH: usize = 16;
    const LEAST_LEFT: usize = 512 << 10;
    const MORE: usize = 4 << 20;
    if depth <= ORDINARY_DEPTH { walk() } else { stacker::maybe_grow(LEAST_LEFT, MORE, walk) }
}

/// Whether the walk goes into the folder `name`.
pub fn enters(view: &FolderView, name: &OsStr) -> bool {
    // Outside a repository, no ignore file says which hidden folders are tools' own.
    let is_hidden = name.as_encoded_bytes().starts_with(b".")
        && (!view.is_in_repository() || VERSION_CONTROL.iter().any(|own| name == *own));
    !is_hidden && view.lists(name, true)
}

fn sorted_entries(folder: &Path) -> io::Result<FolderEntries> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        entries.push((entry.file_name(), entry));
    }
    entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    Ok(entries)
}
