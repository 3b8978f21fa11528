//! The reasons for which a file is left unread.

use std::io;

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// Why a file or a folder adds nothing to an answer, which then says so.
#[derive(Debug)]
pub enum Skip {
    UnknownLanguage,
    /// The project has a grammar for it, which is not trusted or does not work.
    UnusableGrammar(Error),
    /// A grammar folder that does not tell which files it is for.
    UnreadableGrammar(Error),
    NotAFile,
    Refused(Refusal),
    Cancelled,
    Unreadable(io::Error),
    Credentials,
    NameNotUtf8,
    NotCheckedOut,
    /// A folder past the walk's limit of depth.
    TooDeep,
    DanglingLink,
    LinkLeavesProject,
    LinkToIgnored,
    /// A link to a folder of the project that is not under the one being searched.
    LinkToOtherFolder,
    /// The index, the configuration or an ignore file that governs a folder cannot be read.
    UnknownToGit(Error),
}

/// A cause that lies in the file's content, and so can be cached.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Refusal {
    TooLarge,
    Binary,
    Minified,
    /// The parser used up its processor time.
    TooHard,
    /// Its tree or its facts would take too much memory.
    TooDense,
}

impl Skip {
    /// The error for a file that the user named.
    pub fn error(&self, path: &str) -> Error {
        let (cause, hint) = match self {
            Self::Unreadable(cause) => return Error::io("read", path, cause),
            Self::UnknownToGit(fault) => return fault.clone(),
            Self::UnusableGrammar(fault) => {
                let fault = fault.in_one_line();
                return Error::new(format!(
                    "{path} is not parsed, and only `callers` searches it as text: {fault}"
                ));
            }
            Self::UnreadableGrammar(fault) => return Error::new(fault.in_one_line()),
            Self::Credentials => ("usually holds credentials", "grove never reads such a file"),
            Self::NameNotUtf8 => ("has a name that is not UTF-8", "rename it"),
            Self::NotCheckedOut => ("is not checked out", "add it with `git sparse-checkout add`"),
            Self::TooDeep => ("lies more than 256 folders deep", "search that folder by itself"),
            Self::DanglingLink => ("is a link whose target does not exist", "correct the link"),
            Self::LinkLeavesProject => ("is a link that leaves the project", "search its target"),
            Self::LinkToIgnored => ("is a link to something that is ignored", "search its target"),
            Self::LinkToOtherFolder => {
                ("is a link to a folder outside the one searched", "search the whole project")
            }
            Self::UnknownLanguage => {
                ("is in no language that grove reads", "`grove languages` lists them")
            }
            Self::NotAFile => ("is not a regular file", "give the path of a source file"),
            Self::Cancelled => ("was not read, since the call was cancelled", "ask again"),
            Self::Refused(Refusal::TooLarge) => {
                ("is over the limit of 16 MiB", "search it as text")
            }
            Self::Refused(Refusal::Binary) => {
                ("is a binary file", "if it is UTF-16 text, save it with a byte order mark")
            }
            Self::Refused(Refusal::Minified) => {
                ("is minified", "use the source that it was built from")
            }
            Self::Refused(Refusal::TooHard) => ("takes too long to parse", "search it as text"),
            Self::Refused(Refusal::TooDense) => {
                ("takes too much memory to parse", "search it as text")
            }
        };
        let path = if path.is_empty() { "." } else { path };
        Error::new(format!("{path} {cause}")).hint(hint)
    }
}
