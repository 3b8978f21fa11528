//! Listing the folders that hold rules and skills: as git sees them, and never beyond the project.

use std::path::Path;

use crate::error::{Error, Result};
use crate::git::{FolderView, PathStatus, ProjectView};
use crate::project::{RelPath, STAGED_ENDING, Tree};

/// Both also bound the work that a loop of links makes.
const MAX_ENTRIES: usize = 10_000;
const MAX_DEPTH: usize = 24;
/// What programs leave behind, in repositories that do not ignore it too.
const LITTER: [&str; 4] = [".git", ".DS_Store", "Thumbs.db", "__pycache__"];

/// A project's files, with what git makes of them.
pub struct ProjectFiles<'a> {
    pub tree: &'a Tree,
    pub git: ProjectView<'a>,
}

pub struct ListedFile {
    /// Its path within the folder that was listed.
    pub name: RelPath,
    /// Where it is, once links are followed.
    pub path: RelPath,
    pub is_folder: bool,
    pub is_ignored: bool,
}

impl<'a> ProjectFiles<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, git: ProjectView::new(tree.root()) }
    }

    /// Where a file or folder that must exist is, once links are followed, and whether it is a folder.
    pub fn follow(&self, path: &str) -> Result<(RelPath, bool)> {
        let resolved = self.tree.resolve(path)?;
        let metadata = self.tree.root().join(&resolved).metadata();
        let is_folder = metadata.map_err(|cause| Error::io("read", path, &cause))?.is_dir();
        match RelPath::exact(&resolved) {
            Some(resolved) => Ok((resolved, is_folder)),
            None => Err(Error::new(format!(
                "{path}: this leads to the project's root, or to an odd name"
            ))
            .hint("point it at a folder of its own")),
        }
    }

    pub fn is_ignored(&self, path: &str, is_folder: bool) -> Result<bool> {
        match is_folder {
            true => self.git.ignores_folder(path),
            false => Ok(self.git.status(path)? == PathStatus::Ignored),
        }
    }

    /// What `folder` holds directly, by name. If git ignores all of the folder, that alone does not
    /// make an entry count as ignored. A folder that is not there is empty.
    pub fn entries_in(&self, folder: &RelPath) -> Vec<Result<ListedFile>> {
        if !self.tree.root().join(&**folder).is_dir() {
            return Vec::new();
        }
        match self.view_for_listing(folder) {
            Ok(view) => self.entries(folder, &view),
            Err(error) => vec![Err(error)],
        }
    }

    /// The files at any depth of `folder`, without those that git ignores.
    pub fn files_in(&self, folder: &RelPath) -> Vec<Result<ListedFile>> {
        let mut files = self.files_and_ignored_in(folder);
        files.retain(|file| !file.as_ref().is_ok_and(|file| file.is_ignored));
        files
    }

    /// The same with the files that git ignores one by one. An ignored folder is not entered.
    pub fn files_and_ignored_in(&self, folder: &RelPath) -> Vec<Result<ListedFile>> {
        let mut files = Vec::new();
        let mut waiting = vec![(None, self.entries_in(folder))];
        let mut seen = 0;
        while let Some((above, entries)) = waiting.pop() {
            seen += entries.len();
            let depth = above.as_deref().map_or(0, |above: &str| above.split('/').count());
            if seen > MAX_ENTRIES || depth > MAX_DEPTH {
                let cause =
                    format!("{folder}: it passes the limit of 10,000 files, or of 24 levels");
                return vec![Err(
                    Error::new(cause).hint("list a smaller folder, or remove a link that loops")
                )];
            }
            for entry in entries {
                match entry {
                    Ok(entry) if entry.is_ignored && entry.is_folder => {}
                    Ok(mut entry) => {
                        if let Some(above) = &above {
                            entry.name = RelPath::join(above, &entry.name);
                        }
                        match entry.is_folder {
                            true => waiting.push((Some(entry.name), self.entries_in(&entry.path))),
                            false => files.push(Ok(entry)),
                        }
                    }
                    Err(error) => files.push(Err(error)),
                }
            }
        }
        files
    }

    fn view_for_listing(&self, folder: &RelPath) -> Result<FolderView> {
        let view = FolderView::clone(&*self.git.folder(folder)?);
        Ok(if self.git.ignores_folder(folder)? { view.worked_in() } else { view })
    }

    fn entries(&self, folder: &RelPath, view: &FolderView) -> Vec<Result<ListedFile>> {
        let absolute = self.tree.root().join(&**folder);
        if !view.not_checked_out(&absolute, |_| true).is_empty() {
            return vec![Err(not_checked_out(folder))];
        }
        let read = self.tree.dir().read_dir(Path::new(&**folder)).and_then(|entries| {
            let named = entries.take(MAX_ENTRIES + 1).map(|entry| {
                let entry = entry?;
                Ok((entry.file_name(), entry.file_type()?))
            });
            named.collect::<std::io::Result<Vec<_>>>()
        });
        let mut named = match read {
            Ok(named) if named.len() <= MAX_ENTRIES => named,
            Ok(_) => {
                let error = Error::new(format!("{folder}: it passes the limit of 10,000 files"));
                return vec![Err(error.hint("list a smaller folder"))];
            }
            Err(cause) => return vec![Err(Error::io("read", folder, &cause))],
        };
        named.sort_by(|one, other| one.0.cmp(&other.0));
        let mut entries = Vec::new();
        for (name, kind) in named {
            let is_ignored = !view.lists(&name, kind.is_dir());
            let shown = name.to_string_lossy();
            if is_litter(&shown) {
                continue;
            }
            let entry = match name.to_str().and_then(RelPath::exact) {
                Some(name) if kind.is_symlink() => self.linked(folder, name, is_ignored),
                Some(name) => {
                    let path = folder.join(&name);
                    Ok(ListedFile { name, path, is_folder: kind.is_dir(), is_ignored })
                }
                None => {
                    Err(Error::new(format!("{folder}/{shown}: not every system allows this name"))
                        .hint("rename it"))
                }
            };
            if entry.is_ok() || !is_ignored {
                entries.push(entry);
            }
        }
        entries
    }

    fn linked(&self, folder: &RelPath, name: RelPath, is_ignored: bool) -> Result<ListedFile> {
        let link = folder.join(&name);
        let (path, is_folder) = self.follow(&link)?;
        // A link that came with a clone must not bring a private file into a copy that is committed.
        if !is_ignored && self.is_ignored(&path, is_folder)? && !self.git.ignores_folder(folder)? {
            let error = Error::new(format!("{link}: this link leads to {path}, which git ignores"));
            return Err(error.hint("remove the link, or have git ignore it too"));
        }
        Ok(ListedFile { name, path, is_folder, is_ignored })
    }
}

pub(super) fn is_litter(name: &str) -> bool {
    LITTER.contains(&name) || name.ends_with(STAGED_ENDING)
}

pub fn not_checked_out(path: &str) -> Error {
    Error::new(format!("{path} is in git, but not all of it is checked out"))
        .hint(format!("run `git sparse-checkout add {path}`"))
}
