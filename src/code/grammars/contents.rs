//! The files of a grammar folder, their hash, and a copy that is sure to have that hash.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tracing::warn;
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

use crate::code::stamp;
use crate::error::{Error, Result};
use crate::platform;

const MAX_ENTRIES: usize = 20_000;
const MAX_BYTES: u64 = 512 << 20;

pub struct GrammarContents {
    pub folder: PathBuf,
    /// The folder as messages name it.
    pub shown: String,
    /// Of every file's path and bytes.
    pub hash: String,
    files: Vec<GrammarFile>,
}

struct GrammarFile {
    /// Relative to the folder.
    path: PathBuf,
    size: u64,
    stamp: Option<u64>,
}

impl GrammarContents {
    /// `path` is the grammar folder, relative to the root.
    pub fn of(root: &Path, path: &str) -> Result<Self> {
        let folder = real_folder(root, path)?;
        let files = list(&folder, path)?;
        let mut contents = Self { folder, shown: path.to_owned(), hash: String::new(), files };
        contents.hash = contents.remembered_hash()?;
        Ok(contents)
    }

    /// A parser can have tens of megabytes, so it is only read again when a stamp has changed.
    fn remembered_hash(&self) -> Result<String> {
        let (Some(stamps), Some(cache)) = (self.stamps(), platform::cache_dir()) else {
            return self.read_all(|_, _| Ok(()));
        };
        let folder = cache.join("grammar-hashes");
        let file =
            folder.join(format!("{:016x}", xxh3_64(self.folder.as_os_str().as_encoded_bytes())));
        if let Ok(text) = fs::read_to_string(&file)
            && let Some((hash, check)) = text.split_once(' ')
            && check == seal(hash, &stamps)
        {
            return Ok(hash.to_owned());
        }
        let hash = self.read_all(|_, _| Ok(()))?;
        let text = format!("{hash} {}", seal(&hash, &stamps));
        if let Err(cause) = fs::create_dir_all(&folder).and_then(|()| fs::write(file, text)) {
            warn!(?folder, %cause, "cannot write the cache, so the grammar will be hashed again");
        }
        Ok(hash)
    }

    /// It is `None` while a file is too new to have a stamp.
    fn stamps(&self) -> Option<Vec<u8>> {
        let mut stamps = Vec::new();
        for file in &self.files {
            stamps.extend(file.path.as_os_str().as_encoded_bytes());
            stamps.push(0);
            stamps.extend(file.stamp?.to_le_bytes());
        }
        Some(stamps)
    }

    /// Copies the files. It fails unless the very bytes that it wrote have the folder's hash.
    pub fn copy_to(&self, target: &Path) -> Result<()> {
        let write = |path: &Path, bytes: &[u8]| {
            let copy = target.join(path);
            fs::create_dir_all(copy.parent().unwrap_or(target))
                .and_then(|()| fs::write(&copy, bytes))
                .map_err(|cause| Error::io("write", copy.display(), &cause))
        };
        if self.read_all(write)? != self.hash {
            return Err(Error::new(format!("{} changed while it was read", self.shown))
                .hint("the user can run `grove trust` in a terminal"));
        }
        Ok(())
    }

    /// Hands each file to `visit`, and gives the hash of all that it handed over.
    fn read_all(&self, visit: impl Fn(&Path, &[u8]) -> Result<()>) -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        for GrammarFile { path, size, .. } in &self.files {
            let (name, mut bytes) = (platform::slashed(path), Vec::with_capacity(*size as usize));
            File::open(self.folder.join(path))
                .and_then(|file| file.take(size + 1).read_to_end(&mut bytes))
                .map_err(|cause| Error::io("read", format!("{}/{name}", self.shown), &cause))?;
            for part in [path.as_os_str().as_encoded_bytes(), &bytes] {
                hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
            }
            visit(path, &bytes)?;
        }
        Ok(hasher.finalize().to_hex().to_string())
    }
}

/// Ties a hash to the stamps that it was made for, so that a damaged record is a miss too.
fn seal(hash: &str, stamps: &[u8]) -> String {
    blake3::Hasher::new().update(hash.as_bytes()).update(stamps).finalize().to_hex().to_string()
}

/// Every file but those of a checkout's `.git`, which is never copied and so cannot be included.
fn list(folder: &Path, shown: &str) -> Result<Vec<GrammarFile>> {
    let now = stamp::now();
    let name = |path: &Path| {
        format!("{shown}/{}", platform::slashed(path.strip_prefix(folder).unwrap_or(path)))
    };
    let unreadable = |cause: walkdir::Error| {
        let path = name(cause.path().unwrap_or(folder));
        let cause = cause.into_io_error().unwrap_or(io::Error::other("the link leads in a circle"));
        Error::io("read", path, &cause).hint("correct or remove it")
    };
    let (mut files, mut bytes) = (Vec::new(), 0);
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for (count, entry) in walk.filter_entry(|entry| entry.file_name() != ".git").enumerate() {
        let entry = entry.map_err(unreadable)?;
        if entry.path_is_symlink()
            && !platform::real_path(entry.path()).is_ok_and(|real| real.starts_with(folder))
        {
            return Err(leaves_the_folder(&format!("the link {}", name(entry.path()))));
        }
        let metadata = entry.metadata().map_err(unreadable)?;
        if metadata.is_file() {
            let path = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_owned();
            files.push(GrammarFile {
                path,
                size: metadata.len(),
                stamp: stamp::of(&metadata, now),
            });
            bytes += metadata.len();
        } else if !metadata.is_dir() {
            return Err(Error::new(format!("{} is not a regular file", name(entry.path())))
                .hint("remove it"));
        }
        if count > MAX_ENTRIES || bytes > MAX_BYTES {
            return Err(Error::new(format!("{shown} holds more than 20,000 files or 512 MiB"))
                .hint("remove what the grammar does not need, such as node_modules"));
        }
    }
    Ok(files)
}

/// The real location of a grammar folder, which must be no link and lie in the project.
pub fn real_folder(root: &Path, path: &str) -> Result<PathBuf> {
    let real = |of: &Path| platform::real_path(of).map_err(|cause| Error::io("open", path, &cause));
    let (written, root) = (root.join(path), real(root)?);
    if written.is_symlink() || !real(&written)?.starts_with(root) {
        return Err(Error::new(format!("{path} is a link, or lies behind one"))
            .hint("copy the grammar's folder there"));
    }
    real(&written)
}

/// `path` as seen from `base`, both within a grammar folder. It is `None` if it ever leaves that.
pub fn join_within(base: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return None;
    }
    let mut names = Vec::new();
    for name in base.split('/').chain(path.split(['/', '\\'])) {
        match name {
            "" | "." => {}
            ".." => _ = names.pop()?,
            name => names.push(name),
        }
    }
    Some(names.join("/"))
}

pub fn leaves_the_folder(what: &str) -> Error {
    Error::new(format!("{what} leaves the grammar's folder"))
        .hint("copy what it needs into the folder, since only that can be trusted")
}
