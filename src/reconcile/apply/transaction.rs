//! What an apply writes, as data, and where in `.grove/` it keeps files of its own.

use crate::config;
use crate::host::meaning;

pub(super) const STAGING: &str = ".staging";

pub(super) const BACKUPS: &str = "backups";

/// Everything that one apply writes, all of it or none.
///
/// To update a block, the config first becomes `intent`, whose record has both the old and the new
/// hash. Then `writes` replaces the file, and `config` drops the old hash. After a kill at any point,
/// the next plan still knows the block for grove's.
#[derive(Debug)]
pub struct Transaction {
    pub writes: Vec<Write>,
    /// The config while `writes` are under way.
    pub intent: Option<Vec<u8>>,
    pub config: Write,
    /// When a file goes, so do the folders that it leaves empty, apart from these.
    pub keep_folders: Vec<String>,
    /// Every file that the plan is about. A killed run may have left a copy beside any of them.
    pub managed: Vec<String>,
    pub journals: Journals,
}

impl Transaction {
    /// One that changes nothing but the config.
    pub fn of_config(config: Write) -> Self {
        Self {
            writes: Vec::new(),
            intent: None,
            config,
            keep_folders: Vec::new(),
            managed: Vec::new(),
            journals: Journals::default(),
        }
    }
}

/// Files that are on the disk from before the intent until after the last write, for the run that
/// follows a kill.
#[derive(Debug, Default)]
pub struct Journals {
    /// Each path with its bytes.
    pub new: Vec<(String, Vec<u8>)>,
    /// Those of earlier runs, whose work this one finishes.
    pub obsolete: Vec<String>,
}

/// One file, from how it was observed to how it should be.
#[derive(Debug)]
pub struct Write {
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// Where to save `before` first.
    pub backup: Option<String>,
    /// For a file of a skill. Any other keeps the permissions that it has.
    pub executable: Option<bool>,
    /// Files that the transaction removes are in its way, so it comes after them.
    pub is_blocked: bool,
}

impl Write {
    pub fn plain(path: &str, before: Option<Vec<u8>>, after: Option<Vec<u8>>) -> Self {
        Self { path: path.into(), before, after, backup: None, executable: None, is_blocked: false }
    }
}

/// Named by content, so that no backup replaces a different one, and with an ending that no agent reads.
pub fn backup_path(path: &str, bytes: &[u8]) -> String {
    /// Leaves room within the 255 bytes that a file's name can have.
    const MOST_BYTES: usize = 200;
    let tail = &path[path.ceil_char_boundary(path.len().saturating_sub(MOST_BYTES))..];
    format!("{}/{}-{}.bak", backup_folder(), &meaning::digest(bytes)[..12], tail.replace('/', "_"))
}

pub fn backup_folder() -> String {
    format!("{}/{BACKUPS}", config::FOLDER)
}
