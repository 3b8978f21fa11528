//! Creating and moving single files, on whatever file systems a project spans.

use std::io::{self, Write};
use std::thread;

use cap_std::fs::OpenOptions;

use crate::error::Result;
use crate::platform;
use crate::project::{STAGED_ENDING, Tree};

/// A file that is written in the staging folder, to become `target`.
#[derive(Debug, Clone)]
pub struct Staged<'a> {
    pub name: String,
    pub bytes: &'a [u8],
    pub target: String,
    pub access: Access,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Access {
    /// It gets the permissions of the file that it replaces.
    pub inherits: bool,
    pub executable: Option<bool>,
    pub is_private: bool,
}

/// Writes the file to the disk.
pub fn stage(tree: &Tree, Staged { name, bytes, target, access }: &Staged<'_>) -> io::Result<()> {
    let mut file =
        tree.dir().open_with(name, OpenOptions::new().write(true).create_new(true))?.into_std();
    // The permissions come first, since the bytes may hold keys.
    if access.inherits {
        platform::copy_access(&file, &tree.root().join(target))?;
    }
    if let Some(is_executable) = access.executable {
        platform::set_executable(&file, is_executable)?;
    }
    if access.is_private {
        platform::make_private(&tree.root().join(name))?;
    }
    file.write_all(bytes)?;
    platform::sync_file(&file)
}

/// Does `work` for each item, and for many at once. A flush mostly waits, and a disk completes a
/// crowd of them in the time of one.
pub fn at_once<T: Sync>(items: &[T], work: impl Fn(&T) -> Result<()> + Sync) -> Result<()> {
    const FEW: usize = 32;
    const THREADS: usize = 16;
    let each = |items: &[T]| items.iter().try_for_each(&work);
    if items.len() <= FEW {
        return each(items);
    }
    thread::scope(|scope| {
        let start =
            |chunk| (chunk, thread::Builder::new().spawn_scoped(scope, move || each(chunk)));
        let started: Vec<_> = items.chunks(items.len().div_ceil(THREADS)).map(start).collect();
        started.into_iter().try_for_each(|(chunk, thread)| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            // The system has no thread to spare.
            Err(_) => each(chunk),
        })
    })
}

/// Puts a staged file in its place in one step. A rename cannot cross mounts, so a file that is
/// bound for another one is first copied to its folder there.
pub fn rename(tree: &Tree, staged: &str, path: &str) -> io::Result<()> {
    let dir = tree.dir();
    let replace_with = |new: &str| {
        platform::despite_read_only(&tree.root().join(path), || dir.rename(new, dir, path))
    };
    match replace_with(staged) {
        Err(cause) if cause.kind() == io::ErrorKind::CrossesDevices => {}
        outcome => return outcome,
    }
    let copy = copy_beside(path);
    let access = Access { inherits: true, ..Access::default() };
    let outcome = stage(
        tree,
        &Staged { name: copy.clone(), bytes: &dir.read(staged)?, target: staged.into(), access },
    )
    .and_then(|()| replace_with(&copy));
    if outcome.is_err() {
        let _ = remove(tree, &copy);
    }
    outcome
}

pub fn remove(tree: &Tree, path: &str) -> io::Result<()> {
    platform::despite_read_only(&tree.root().join(path), || tree.dir().remove_file(path))
}

/// Removes the staging folder, where the copy of a read-only file is read-only too.
pub fn remove_staging(tree: &Tree, folder: &str) -> io::Result<()> {
    tree.dir().remove_dir_all(folder).or_else(|_| {
        for name in tree.names_in(folder.as_ref()) {
            remove(tree, &format!("{folder}/{name}"))?;
        }
        tree.dir().remove_dir_all(folder)
    })
}

/// The name of the copy that becomes `path`.
pub fn copy_beside(path: &str) -> String {
    format!("{path}{STAGED_ENDING}")
}
