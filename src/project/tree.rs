//! Reading a project's files without ever leaving the project.

use std::fs::Metadata;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;

use crate::error::{Error, Result};
use crate::platform;

pub const MAX_FILE_BYTES: u64 = 16 << 20;
/// What the name of a file ends with while an apply has it beside its place. No agent reads it.
pub const STAGED_ENDING: &str = ".grove-staged";

/// The way out where git wrote a file with a link's target in the place of the link.
pub const RESTORE_LINKS: &str = "run `git config core.symlinks true` and check it out again";

/// An open project, from which no path leads out. Paths are relative to its root and spelt with `/`.
///
/// Where `CLAUDE.md` is a link to `docs/ai.md`, [`Tree::resolve`] gives `docs/ai.md` for it, and
/// [`Tree::read`] takes that path. A link to a file outside the project is an error.
pub struct Tree {
    root: PathBuf,
    dir: Dir,
}

impl Tree {
    pub fn open(root: &Path) -> Result<Self> {
        let failed = |cause| Error::io("open the folder", root.display(), &cause);
        let root = platform::real_path(root).map_err(failed)?;
        let dir = Dir::open_ambient_dir(&root, cap_std::ambient_authority()).map_err(failed)?;
        Ok(Self { root, dir })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The handle through which nothing outside the project can be reached.
    pub(crate) fn dir(&self) -> &Dir {
        &self.dir
    }

    /// Whether anything has this name, a dangling link included.
    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    pub fn is_link(&self, path: &str) -> bool {
        self.root.join(path).is_symlink()
    }

    /// Where `path` leads once every link on the way is followed. The file need not exist,
    /// and neither need a folder that a link on the way points to.
    pub fn resolve(&self, path: &str) -> Result<String> {
        self.resolve_as(path, false)
    }

    /// The same for a folder, which need not exist even if `path` is a link to it.
    pub fn resolve_folder(&self, path: &str) -> Result<String> {
        self.resolve_as(path, true)
    }

    fn resolve_as(&self, path: &str, is_folder: bool) -> Result<String> {
        let mut resolved = PathBuf::new();
        let mut parts = path.split('/').peekable();
        while let Some(part) = parts.next() {
            resolved.push(part);
            let absolute = self.root.join(&resolved);
            match absolute.symlink_metadata() {
                Ok(metadata) if metadata.is_symlink() => {
                    let is_folder = is_folder || parts.peek().is_some();
                    resolved = self.follow(&resolved, is_folder)?;
                }
                Ok(_) => {}
                Err(cause) if platform::is_under_a_file(&absolute, &cause) => {
                    let file = platform::slashed(resolved.parent().unwrap_or(&resolved));
                    let error =
                        Error::new(format!("{path}: {file} is a file where a folder is needed"));
                    return Err(error.hint(format!("move {file} away; or, if it is a link that was checked out as text, {RESTORE_LINKS}")));
                }
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                    resolved.extend(&mut parts)
                }
                Err(cause) => return Err(Error::io("read", path, &cause)),
            }
        }
        Ok(platform::slashed(&resolved))
    }

    /// Where a link at `path` points, even if there is no such file yet.
    pub fn link_target(&self, path: &str) -> Option<String> {
        self.follow(Path::new(path), true).ok().map(|target| platform::slashed(&target))
    }

    fn follow(&self, link: &Path, may_dangle: bool) -> Result<PathBuf> {
        let refuse = |cause: &str| {
            Error::new(format!("{}: this link {cause}", platform::slashed(link)))
                .hint("point it at a file inside the project, or replace it with one")
        };
        let path = self.root.join(link);
        let target = if may_dangle { destination(&path) } else { platform::real_path(path) };
        let target = target.map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => refuse("is dangling: its target does not exist"),
            _ => refuse(&format!("cannot be followed: {cause}")),
        })?;
        let inside =
            target.strip_prefix(&self.root).map_err(|_| refuse("leads outside the project"))?;
        if inside.iter().any(|part| part.eq_ignore_ascii_case(".git")) {
            return Err(refuse("leads into .git"));
        }
        Ok(if inside.as_os_str().is_empty() { ".".into() } else { inside.to_path_buf() })
    }

    /// Reads a regular file at a resolved path, or finds that there is none.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.read_with_metadata(path)?.map(|(bytes, _)| bytes))
    }

    /// The same for a path that may have links in it.
    pub fn read_through_links(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.read(&self.resolve(path)?)
    }

    pub fn read_with_metadata(&self, path: &str) -> Result<Option<(Vec<u8>, Metadata)>> {
        let failed = |cause| Error::io("read", path, &cause);
        // Look before opening: opening a FIFO would wait for a writer.
        let metadata = match self.root.join(path).metadata() {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(failed)?,
        };
        if !metadata.is_file() {
            let what = if metadata.is_dir() { "a folder" } else { "a FIFO, socket or device" };
            return Err(Error::new(format!("{path}: this is {what}, not a regular file"))
                .hint("move it away"));
        }
        if metadata.len() > MAX_FILE_BYTES {
            let error = Error::new(format!("{path}: the file is larger than the limit of 16 MiB"));
            return Err(error.hint("make it smaller"));
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        let file = self.dir.open(path).map_err(failed)?;
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
        Ok(Some((bytes, metadata)))
    }

    /// The nearest folder above `path` that exists, if it is empty.
    pub fn empty_folder_above(&self, path: &str) -> Option<String> {
        let folders = Path::new(path).ancestors().skip(1).filter(|folder| *folder != Path::new(""));
        let (folder, mut entries) =
            folders.filter_map(|f| Some((f, self.dir.read_dir(f).ok()?))).next()?;
        if entries.next().is_none() { Some(platform::slashed(folder)) } else { None }
    }

    /// The names in a folder; none if it cannot be read.
    pub fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries =
            self.dir.read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }
}

/// The canonical path that `path` will have once whatever is missing on the way has been created.
/// The system reports a loop of links as such, and not as a missing file, so this ends.
fn destination(path: &Path) -> io::Result<PathBuf> {
    let missing = match platform::real_path(path) {
        Err(cause) if platform::is_under_a_file(path, &cause) => return Err(cause),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => cause,
        outcome => return outcome,
    };
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return Err(missing) };
    let parent = destination(parent)?;
    match parent.join(name).read_link() {
        Ok(target) => destination(&parent.join(target)),
        Err(_) => Ok(parent.join(name)),
    }
}
