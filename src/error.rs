//! The one error type: what went wrong, and the way out.

use std::fmt::{self, Display};
use std::io;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure as the user sees it: what went wrong, and the way out.
///
/// `Error::new("a.md: the rule has no text").hint("write it")` prints as one line that starts with
/// `error:`, and one that starts with `hint:`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Error {
    pub kind: ErrorKind,
    /// Names the file, where there is one, and the cause.
    pub message: String,
    /// What the user can do about it.
    pub hint: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    Failure,
    /// The reader of our output went away, as `head` does. Not worth a message.
    ClosedPipe,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Failure, message: message.into(), hint: None }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// The same error, as one in this project, file or source.
    pub fn within(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// The cause and the way out, for a place that has room for one line.
    pub fn in_one_line(&self) -> String {
        match &self.hint {
            Some(hint) => format!("{}; {hint}", self.message),
            None => self.message.clone(),
        }
    }

    /// A failed file operation, as in "cannot read a.txt: Permission denied".
    pub fn io(verb: &str, path: impl Display, cause: &io::Error) -> Self {
        let error = Self::new(format!("cannot {verb} {path}: {cause}"));
        match cause.kind() {
            io::ErrorKind::NotFound => error.hint("check the path"),
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                error.hint("check the permissions of the file and its folder")
            }
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                error.hint("free some disk space and run the command again")
            }
            io::ErrorKind::ResourceBusy => {
                error.hint("if the file is mounted on its own, mount its folder instead")
            }
            _ => error,
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, "\nhint: {hint}"))
    }
}

impl std::error::Error for Error {}

/// For writes to the terminal. File operations go through [`Error::io`], which names the file.
impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        let kind = match cause.kind() {
            io::ErrorKind::BrokenPipe => ErrorKind::ClosedPipe,
            _ => ErrorKind::Failure,
        };
        Self { kind, ..Self::new(cause.to_string()) }
    }
}
