//! The files of a module, wherever they were read: their hash, and the limits that they must keep.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::host::meaning::{self, ContentHash};
use crate::project::{MAX_FILE_BYTES, RelPath, folders_above};

pub const MAX_BYTES: u64 = 64 << 20;
pub const MAX_FILES: usize = 10_000;
const MAX_DEPTH: usize = 24;

/// By their paths within the module.
pub type ModuleFiles = BTreeMap<RelPath, ModuleFile>;

#[derive(Debug, Clone)]
pub struct ModuleFile {
    pub bytes: Arc<[u8]>,
    /// Of the bytes, line ends apart.
    pub hash: ContentHash,
    /// `None` on a system that has no such flag.
    pub is_executable: Option<bool>,
}

impl ModuleFile {
    pub fn new(bytes: Vec<u8>, is_executable: Option<bool>) -> Self {
        Self { hash: meaning::of_file(&bytes), bytes: bytes.into(), is_executable }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.hash == other.hash && self.is_executable == other.is_executable
    }
}

/// The hash in a pin. It leaves executable bits out, since not every checkout has them.
pub fn hash_of(files: &ModuleFiles) -> ContentHash {
    let lines = files.iter().map(|(path, file)| format!("{path}\0{}\n", file.hash));
    ContentHash::of(lines.collect::<String>().as_bytes())
}

/// Admits files one by one before they are read, so that a module past a limit is refused quickly.
#[derive(Default)]
pub struct Admission {
    files: usize,
    bytes: u64,
    /// Each path so far in lower case, with its spelling and whether it is a file.
    taken: HashMap<String, (String, bool)>,
}

impl Admission {
    pub fn admit(&mut self, path: &str, size: u64) -> Result<RelPath> {
        let Some(valid) = RelPath::exact(path) else {
            let cause = format!(
                "{path}: this path climbs out of the module, or not every system allows it"
            );
            return Err(Error::new(cause).hint("rename the file in the module"));
        };
        self.files += 1;
        self.bytes = self.bytes.saturating_add(size);
        if size > MAX_FILE_BYTES {
            return Err(too_large(&format!("{path} passes the limit of 16 MiB for a file")));
        }
        if self.bytes > MAX_BYTES {
            return Err(too_large("the module passes the limit of 64 MiB"));
        }
        if self.files > MAX_FILES || path.split('/').count() > MAX_DEPTH {
            return Err(too_many_files());
        }
        let folders = folders_above(path).map(|folder| (folder, false));
        for (part, is_file) in folders.chain([(path, true)]) {
            match self.taken.insert(part.to_lowercase(), (part.into(), is_file)) {
                Some((other, was_file)) if other != part || was_file || is_file => {
                    let cause =
                        format!("{other} and {part} would be one file on macOS and Windows");
                    return Err(Error::new(cause).hint("rename one of them in the module"));
                }
                _ => {}
            }
        }
        Ok(valid)
    }
}

pub fn too_many_files() -> Error {
    too_large("the module passes the limit of 10,000 files, or of 24 levels")
}

fn too_large(cause: &str) -> Error {
    Error::new(cause).hint("make it smaller, or take a part of it with --path")
}

pub fn is_a_link(path: &str) -> Error {
    Error::new(format!("{path} is a link or a submodule, and a module may have only plain files"))
        .hint("replace it with the files that it stands for")
}
