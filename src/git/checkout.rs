//! Finding a repository's own folders from one of its checkouts.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::read_optional;
use crate::error::Error;
use crate::platform;

/// Where git keeps a checkout's data. The two differ only in a linked worktree.
pub struct GitDirs {
    /// Holds the index and `HEAD`.
    pub own: PathBuf,
    /// Holds the configuration and `info/exclude`.
    pub common: PathBuf,
}

impl GitDirs {
    /// Follows `.git`, which in a submodule or a linked worktree is a file that names the folder.
    pub fn of(checkout: &Path) -> Self {
        let follow = |folder: &Path, name: &str, label: &str| {
            let text = read_optional(&folder.join(name)).ok()??;
            let target = folder.join(text.strip_prefix(label.as_bytes())?.trim().to_path_lossy());
            Some(platform::real_path(&target).unwrap_or(target))
        };
        let own = follow(checkout, ".git", "gitdir:").unwrap_or_else(|| checkout.join(".git"));
        let common = follow(&own, "commondir", "").unwrap_or_else(|| own.clone());
        Self { own, common }
    }
}

/// Whether git takes `folder` for the top of a repository. A stray `.git` does not make it one.
pub fn is_checkout(folder: &Path) -> bool {
    GitDirs::of(folder).own.join("HEAD").exists()
}

/// The fault, if `.git` in `folder` is a file that leads nowhere. That is how a worktree or a
/// submodule looks when it is copied or mounted without its repository.
pub fn dangling_link_to_repository(folder: &Path) -> Option<Error> {
    let link = folder.join(".git");
    if !link.is_file() || is_checkout(folder) {
        return None;
    }
    let cause = "leads to no repository, so only .gitignore files say what is ignored";
    Some(Error::new(format!("{} {cause}", link.display())).hint("run `git worktree repair`"))
}

/// Whether `folder` is a linked worktree that repeats the files of a checkout around it, or of
/// another one under `start`.
pub fn is_second_checkout(folder: &Path, start: &Path) -> bool {
    let dirs = GitDirs::of(folder);
    let (Some(parent), Some(name)) = (dirs.own.parent(), dirs.own.file_name()) else {
        return false;
    };
    if !parent.ends_with("worktrees") {
        return false;
    }
    // A bare repository has no checkout of its own to repeat.
    let has_checkout = |git_dir: &Path| git_dir.join("index").exists();
    if dirs.common.starts_with(start) && dirs.own != dirs.common && has_checkout(&dirs.common) {
        return true;
    }
    // The name is compared and not the path, which is stale once a project is moved or copied.
    folder
        .ancestors()
        .skip(1)
        .map(GitDirs::of)
        .any(|outer| has_checkout(&outer.own) && outer.common.join("worktrees").join(name).exists())
}
