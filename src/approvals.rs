//! What the user has allowed a project to do. A project is cloned and so cannot vouch for itself:
//! approvals live in the user's state folder, one file each.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::Value;

use crate::error::{Error, Result};
use crate::platform;

/// Each subject is approved and withdrawn apart from the other.
#[derive(Clone, Copy)]
pub enum Subject {
    ModelServers,
    Grammars,
}

/// One project's approvals on one subject.
pub struct Approvals {
    folder: PathBuf,
}

impl Approvals {
    pub fn of(root: &Path, subject: Subject) -> Result<Self> {
        let state = platform::state_dir().ok_or_else(|| {
            Error::new("there is no home folder to keep approvals in").hint("set HOME")
        })?;
        let root =
            platform::real_path(root).map_err(|cause| Error::io("open", root.display(), &cause))?;
        let subject = match subject {
            Subject::ModelServers => "trust",
            Subject::Grammars => "trusted-grammars",
        };
        Ok(Self { folder: state.join(subject).join(digest(root.as_os_str().as_encoded_bytes())) })
    }

    pub fn has(&self, key: &str) -> bool {
        self.file(key).is_file()
    }

    pub fn read(&self, key: &str) -> Option<Value> {
        serde_json::from_slice(&fs::read(self.file(key)).ok()?).ok()
    }

    pub fn write(&self, key: &str, record: &Value) -> Result<()> {
        let file = self.file(key);
        fs::create_dir_all(&self.folder)
            .and_then(|()| fs::write(&file, format!("{record:#}\n")))
            .map_err(|cause| Error::io("write", file.display(), &cause))
    }

    /// Withdraws them all, and says whether there was any.
    pub fn revoke(&self) -> Result<bool> {
        match fs::remove_dir_all(&self.folder) {
            Ok(()) => Ok(true),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(cause) => Err(Error::io("remove", self.folder.display(), &cause)),
        }
    }

    fn file(&self, key: &str) -> PathBuf {
        self.folder.join(format!("{}.json", digest(key.as_bytes())))
    }
}

fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}
