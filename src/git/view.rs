//! Git's view of one folder, built up folder by folder from the top of the repository.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use gix_ignore::glob::pattern::Case;

use super::checkout::is_checkout;
use super::mercurial::MercurialCheckout;
use super::patterns::{self, Patterns};
use super::read_optional;
use super::repository::Repository;
use crate::error::Result;
use crate::project;

/// Says which entries of one folder git lists. Outside a repository nothing is tracked, and the
/// `.gitignore` files still count.
///
/// With `build/` in `.gitignore` and `build/keep.py` in the index, the top's view lists the folder
/// `build`, and the view that [`Self::enter`] gives for it lists `keep.py` and nothing else.
#[derive(Clone, Default)]
pub struct FolderView {
    repository: Option<Arc<Repository>>,
    /// The folder's path from the top, with a `/` after each name.
    prefix: Vec<u8>,
    /// Weakest first, each with the length of the prefix of the folder that it is relative to.
    ignore_files: Vec<(usize, Arc<Patterns>)>,
    mercurial: Option<(usize, Arc<MercurialCheckout>)>,
    /// A rule matches this folder or one above it, and then no rule can let anything back in.
    is_ignored: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PathStatus {
    /// In the index, whether or not a rule matches it. The user may have deleted the file.
    Tracked,
    /// In the index, and left off the disk by a sparse checkout.
    NotCheckedOut,
    /// Not in the index, and matched by an ignore rule. An exported archive has such paths too.
    Ignored,
    Untracked,
}

/// Which of the entries that change the view a folder has. A walk knows without asking the disk.
#[derive(Clone, Copy)]
pub struct Markers {
    pub git: bool,
    gitignore: bool,
    mercurial: bool,
}

impl Markers {
    pub fn new(has: impl Fn(&str) -> bool) -> Self {
        Self { git: has(".git"), gitignore: has(".gitignore"), mercurial: has(".hg") }
    }

    fn on_disk(folder: &Path) -> Self {
        Self::new(|name| folder.join(name).symlink_metadata().is_ok())
    }
}

impl FolderView {
    /// The view of `folder`, which lies in the project at `root` and need not exist.
    pub fn of(folder: &Path, root: &Path) -> Result<Self> {
        let (top, is_repository) = top_of(root);
        // A repository at the home folder or above it counts only for a folder that it tracks.
        // One of dotfiles ignores nearly everything, and says nothing about other work under it.
        if !is_repository
            && let Some(far_top) = root.ancestors().find(|up| is_checkout(up))
            && Self::from_top(far_top, true, root)?.has_tracked_files()
        {
            return Self::from_top(far_top, true, folder);
        }
        Self::from_top(top, is_repository, folder)
    }

    fn from_top(top: &Path, is_repository: bool, folder: &Path) -> Result<Self> {
        let mut view = Self::default();
        if is_repository {
            view = Self::of_repository(top, folder)?;
        }
        view.read_ignore_files(top, Markers::on_disk(top))?;
        let mut reached = top.to_path_buf();
        for name in folder.strip_prefix(top).into_iter().flatten() {
            reached.push(name);
            view = view.enter_towards(&reached, Markers::on_disk(&reached), folder)?;
        }
        Ok(view)
    }

    /// The view of `folder`, which is an entry of this one.
    pub fn enter(&self, folder: &Path, markers: Markers) -> Result<Self> {
        self.enter_towards(folder, markers, folder)
    }

    /// The view of `folder` as the disk has it, for a caller that has not read the folder.
    pub fn enter_unread(&self, folder: &Path) -> Result<Self> {
        self.enter(folder, Markers::on_disk(folder))
    }

    /// The view for someone who works in this folder, and so wants it read even if it is ignored as
    /// a whole. The rules that tell its files apart stay in force.
    pub fn worked_in(mut self) -> Self {
        let is_top = self.is_in_repository() && self.prefix.is_empty();
        if !self.is_ignored && (is_top || self.has_tracked_files()) {
            return self;
        }
        // In an ignored folder, an exception for one path elsewhere must not keep all of it hidden.
        let is_exception =
            if self.is_ignored { patterns::allows_file_type } else { patterns::allows_content };
        let case = self.case();
        for (base, patterns) in self.ignore_files.iter_mut().rev() {
            Arc::make_mut(patterns).drop_catch_alls(&self.prefix[*base..], case, is_exception);
            // An exception also makes an allow-list of a catch-all in a file further up.
            if !self.is_ignored && patterns.has(is_exception) {
                break;
            }
        }
        Self { is_ignored: false, ..self }
    }

    pub fn is_in_repository(&self) -> bool {
        self.repository.is_some()
    }

    /// Whether git lists the entry `name`, or for a folder, whether it may list anything in it.
    pub fn lists(&self, name: &OsStr, is_folder: bool) -> bool {
        let mut path = self.path_of(name);
        if !self.ignores(&path, is_folder) {
            return true;
        }
        if let Some((base, checkout)) = &self.mercurial {
            return checkout.tracks(&path[*base..]);
        }
        let Some(repository) = &self.repository else { return false };
        // A submodule is a folder with an entry of its own.
        if repository.index.has(&path) {
            return true;
        }
        path.push(b'/');
        is_folder && repository.index.has_files_in(&path)
    }

    /// The entries that a sparse checkout leaves out of `folder`, which is this view's. Only those
    /// count that are or hold a file whose name `matters`, or whose files the index does not name.
    pub fn not_checked_out(&self, folder: &Path, matters: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        let Some(repository) = &self.repository else { return Vec::new() };
        let mut names: Vec<&[u8]> = Vec::new();
        for path in repository.index.left_off_disk_in(&self.prefix) {
            let name = path.split_str("/").next().unwrap_or(path);
            if names.last() != Some(&name)
                && (path.ends_with(b"/") || matters(&path.to_str_lossy()))
            {
                names.push(name);
            }
        }
        let paths = names.into_iter().map(|name| folder.join(name.to_path_lossy()));
        paths.filter(|path| path.symlink_metadata().is_err()).collect()
    }

    pub(super) fn status(&self, folder: &Path, name: &OsStr) -> PathStatus {
        let path = self.path_of(name);
        match &self.repository {
            Some(repository) if repository.index.has(&path) => {
                let is_left_out = repository.index.left_off_disk(&path).is_some()
                    && folder.join(name).symlink_metadata().is_err();
                if is_left_out { PathStatus::NotCheckedOut } else { PathStatus::Tracked }
            }
            _ if self.ignores(&path, false) => PathStatus::Ignored,
            _ => PathStatus::Untracked,
        }
    }

    fn of_repository(top: &Path, destination: &Path) -> Result<Self> {
        let mut repository = Repository::open(top, destination)?;
        let ignore_files = vec![(0, Arc::new(std::mem::take(&mut repository.excludes)))];
        Ok(Self { repository: Some(Arc::new(repository)), ignore_files, ..Self::default() })
    }

    fn enter_towards(&self, folder: &Path, markers: Markers, destination: &Path) -> Result<Self> {
        let path = self.path_of(folder.file_name().unwrap_or_default());
        let prefix = [&path[..], b"/"].concat();
        // Git takes a folder in which it tracks files for its own, whatever else the folder holds.
        let is_own = || self.repository.as_ref().is_some_and(|own| own.index.has_files_in(&prefix));
        let mut view = if markers.git && !is_own() && is_checkout(folder) {
            Self::of_repository(folder, destination)?
        } else {
            Self {
                repository: self.repository.clone(),
                prefix,
                ignore_files: self.ignore_files.clone(),
                mercurial: self.mercurial.clone(),
                is_ignored: self.ignores(&path, true),
            }
        };
        view.read_ignore_files(folder, markers)?;
        Ok(view)
    }

    fn read_ignore_files(&mut self, folder: &Path, markers: Markers) -> Result<()> {
        if markers.mercurial && !self.is_in_repository() {
            self.mercurial = Some((self.prefix.len(), Arc::new(MercurialCheckout::open(folder)?)));
        }
        let text = if markers.gitignore {
            let path = folder.join(".gitignore");
            // Git does not follow a `.gitignore` that is a link.
            if path.is_symlink() { None } else { read_optional(&path)? }
        } else if let Some(repository) = &self.repository {
            repository.read_left_off_disk(&self.path_of(".gitignore".as_ref()))?
        } else {
            None
        };
        if let Some(text) = text {
            self.add_ignore_file(text);
        }
        Ok(())
    }

    pub(super) fn add_ignore_file(&mut self, text: Vec<u8>) {
        let mut patterns = Patterns::default();
        patterns.add(text);
        if !self.is_in_repository() {
            patterns.drop_debian_packaging();
        }
        self.ignore_files.push((self.prefix.len(), Arc::new(patterns)));
    }

    fn ignores(&self, path: &[u8], is_folder: bool) -> bool {
        if self.is_ignored {
            return true;
        }
        if let Some((base, checkout)) = &self.mercurial
            && checkout.ignores(&path[*base..])
        {
            return true;
        }
        let mut strongest_first = self.ignore_files.iter().rev();
        strongest_first
            .find_map(|(base, patterns)| patterns.verdict(&path[*base..], is_folder, self.case()))
            .unwrap_or(false)
    }

    fn has_tracked_files(&self) -> bool {
        self.repository.as_ref().is_some_and(|own| own.index.has_files_in(&self.prefix))
    }

    fn case(&self) -> Case {
        match &self.repository {
            Some(repository) if repository.ignores_case => Case::Fold,
            _ => Case::Sensitive,
        }
    }

    fn path_of(&self, name: &OsStr) -> Vec<u8> {
        [&self.prefix, name.as_encoded_bytes()].concat()
    }
}

/// The outermost folder whose rules hold in the project at `root`, and whether it is the top of a
/// git repository. A project may be one folder of a repository, or of an exported archive.
fn top_of(root: &Path) -> (&Path, bool) {
    let folders: Vec<&Path> = project::folders_around(root).collect();
    // A `.git` folder that has lost its `HEAD` may still have its index and its rules.
    let checkout = (folders.iter().find(|folder| is_checkout(folder)))
        .or_else(|| folders.iter().find(|folder| folder.join(".git").is_dir()));
    if let Some(top) = checkout {
        return (top, true);
    }
    let has_rules = |folder: &Path| {
        let markers = Markers::on_disk(folder);
        markers.gitignore || markers.mercurial
    };
    (folders.into_iter().rfind(|folder| has_rules(folder)).unwrap_or(root), false)
}
