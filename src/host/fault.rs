//! Why a file cannot be read or edited, and the checks of its encoding.

use bstr::ByteSlice;

use super::{lines, merge};
use crate::error::Error;

pub type Parsed<T> = Result<T, Fault>;

/// Why a file cannot be read or edited. It never quotes the file, which may hold API keys.
///
/// The code that finds a fault has only bytes. Its caller knows the path, and [`Fault::locate`] makes
/// an error such as ``.mcp.json:3:5: duplicate key `db` `` of the two.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub offset: usize,
    pub cause: String,
    pub hint: String,
}

impl Fault {
    pub fn new(offset: usize, cause: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { offset, cause: cause.into(), hint: hint.into() }
    }

    /// For a file that does not parse: the true cause, if that is an unfinished merge.
    pub fn or_merge_conflict(self, bytes: &[u8]) -> Self {
        merge::markers(bytes).first().map_or(self, |&offset| Self::merge_conflict(offset))
    }

    pub fn merge_conflict(offset: usize) -> Self {
        Self::new(
            offset,
            "the file has conflict markers from a merge",
            "resolve the merge conflict, and run `grove plan`; for grove's own lines, either side will do",
        )
    }

    /// The error `path:line:column: cause`.
    pub fn locate(self, path: &str, bytes: &[u8]) -> Error {
        let before = lines::body(&bytes[..self.offset.min(bytes.len())]);
        let line = before.find_iter("\n").count() + 1;
        let column = before[lines::line_start(before, before.len())..].chars().count() + 1;
        Error::new(format!("{path}:{line}:{column}: {}", self.cause)).hint(self.hint)
    }
}

/// Refuses UTF-16, which Windows PowerShell writes by default: a splice of UTF-8 would wreck it.
pub fn refuse_utf16(bytes: &[u8]) -> Parsed<()> {
    match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, _, ..] | [_, 0, ..] => {
            Err(Fault::new(0, "the file is in UTF-16", "save it as UTF-8"))
        }
        _ => Ok(()),
    }
}

pub fn utf8(bytes: &[u8]) -> Parsed<&str> {
    refuse_utf16(bytes)?;
    str::from_utf8(bytes).map_err(|cause| {
        Fault::new(cause.valid_up_to(), "the text is not UTF-8", "save the file as UTF-8")
    })
}
