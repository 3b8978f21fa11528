//! What an apply is about to do to a module's copy. It lies on the disk meanwhile, so that after a
//! kill the next run can finish the work without the source.

use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files::{MAX_BYTES, ModuleFile, ModuleFiles};
use crate::config::{self, Name, modules};
use crate::host::meaning::ContentHash;
use crate::project::{RelPath, Tree};

const ENDING: &str = ".journal";

/// Only the files that change.
#[derive(Default, Serialize, Deserialize)]
pub struct Journal(Vec<FileChange>);

#[derive(Serialize, Deserialize)]
struct FileChange {
    path: String,
    old_hash: Option<ContentHash>,
    /// The bytes, and the executable bit.
    new: Option<(Vec<u8>, Option<bool>)>,
}

impl Journal {
    pub fn add(&mut self, path: &RelPath, old: Option<&ModuleFile>, new: Option<&ModuleFile>) {
        self.0.push(FileChange {
            path: path.to_string(),
            old_hash: old.map(|file| file.hash.clone()),
            new: new.map(|file| (file.bytes.to_vec(), file.is_executable)),
        });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        // Writing plain data to memory cannot fail.
        postcard::to_stdvec(self).unwrap_or_default()
    }

    /// One that cannot be read is empty, and the copy's hash then tells whether anything is amiss.
    pub fn read(tree: &Tree, path: &str) -> Self {
        let mut bytes = Vec::new();
        if tree.root().join(path).is_file()
            && let Ok(file) = tree.dir().open(path)
        {
            let _ = file.take(2 * MAX_BYTES).read_to_end(&mut bytes);
        }
        postcard::from_bytes(&bytes).unwrap_or_default()
    }

    pub fn paths(&self) -> impl Iterator<Item = RelPath> {
        self.0.iter().filter_map(|change| RelPath::exact(&change.path))
    }

    /// `files` with the changes that have yet to be made. A file that was edited meanwhile stays.
    pub fn finish(&self, mut files: ModuleFiles) -> ModuleFiles {
        for FileChange { path, old_hash, new } in &self.0 {
            let Some(path) = RelPath::exact(path) else { continue };
            if files.get(&path).map(|file| &file.hash) != old_hash.as_ref() {
                continue;
            }
            match new {
                Some((bytes, flag)) => files.insert(path, ModuleFile::new(bytes.clone(), *flag)),
                None => files.remove(&path),
            };
        }
        files
    }
}

/// Named by the `hash` that it leads to, so that a second attempt never replaces one that is still needed.
pub fn path_for(name: &Name, hash: &ContentHash) -> String {
    format!("{}/.{name}.{hash:.12}{ENDING}", config::FOLDER)
}

/// The journals that killed runs have left, each with the name of its module.
pub fn left_behind(tree: &Tree) -> Vec<(Name, String)> {
    let journal = |file: String| {
        let (name, _) = file.strip_prefix('.')?.strip_suffix(ENDING)?.split_once('.')?;
        Some((modules::parse_name(name).ok()?, format!("{}/{file}", config::FOLDER)))
    };
    tree.names_in(Path::new(config::FOLDER)).into_iter().filter_map(journal).collect()
}
