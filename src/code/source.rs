//! A source file's text, and the reasons for which a file is left unread.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};

use super::{Language, SourceFile};
use crate::error::Error;

pub const MAX_FILE_BYTES: u64 = 16 << 20;
/// A file above this size whose lines are on average above that length is minified.
const MINIFIED_BYTES: usize = 1 << 20;
/// Outside JavaScript, a smaller one more likely holds one long literal.
const MINIFIED_SCRIPT_BYTES: usize = 16 << 10;
const MINIFIED_LINE: usize = 500;
/// The most characters of a signature or a quoted line.
pub const MAX_EXCERPT: usize = 200;

pub struct Source {
    /// As answers spell it.
    pub path: String,
    pub text: String,
    pub language: &'static Language,
}

#[derive(Debug)]
pub enum Skip {
    UnknownLanguage,
    NotAFile,
    TooLarge,
    Binary,
    Minified,
    /// The parser ran out of time.
    TooHard,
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

impl SourceFile {
    pub fn read(&self) -> Result<Source, Skip> {
        let language = self.language.ok_or(Skip::UnknownLanguage)?;
        let text = self.text()?;
        let lines = || memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
        let least =
            if language.family() == "javascript" { MINIFIED_SCRIPT_BYTES } else { MINIFIED_BYTES };
        let has_long_lines = text.len() > least && text.len() / lines() > MINIFIED_LINE;
        if has_long_lines || self.path.ends_with(".min.js") {
            return Err(Skip::Minified);
        }
        Ok(Source { path: self.path.clone(), language: language.dialect(&self.path, &text), text })
    }

    /// The text of a file of any type.
    pub fn text(&self) -> Result<String, Skip> {
        if self.size > MAX_FILE_BYTES {
            return Err(Skip::TooLarge);
        }
        let mut bytes = Vec::with_capacity(self.size as usize + 1);
        File::open(&self.absolute)
            .and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes))
            .map_err(Skip::Unreadable)?;
        // As in git, only the start counts: a NUL further on is likelier to be in a string.
        if memchr::memchr(0, &bytes[..bytes.len().min(8000)]).is_some() {
            return Err(Skip::Binary);
        }
        let latin_1 = |bytes: &[u8]| {
            let chunks = bytes.utf8_chunks();
            chunks
                .flat_map(|chunk| {
                    chunk.valid().chars().chain(chunk.invalid().iter().copied().map(char::from))
                })
                .collect()
        };
        Ok(String::from_utf8(bytes).unwrap_or_else(|error| latin_1(error.as_bytes())))
    }
}

impl Skip {
    /// Whether the file's content is the cause, so that the verdict can be cached.
    pub(super) fn is_lasting(&self) -> bool {
        !matches!(self, Self::Unreadable(_))
    }

    /// The error for a file that the user named.
    pub fn error(&self, path: &str) -> Error {
        let (cause, hint) = match self {
            Self::Unreadable(cause) => return Error::io("read", path, cause),
            Self::UnknownToGit(fault) => return fault.clone(),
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
            Self::TooLarge => ("is over the limit of 16 MiB", "search it as text"),
            Self::Binary => ("is a binary file", "if it is UTF-16 text, save it as UTF-8"),
            Self::Minified => ("is minified", "use the source that it was built from"),
            Self::TooHard => ("takes too long to parse", "search it as text"),
        };
        let path = if path.is_empty() { "." } else { path };
        Error::new(format!("{path} {cause}")).hint(hint)
    }
}

/// The line around `byte`, trimmed. Of a long line, the part from shortly before `byte`.
pub fn line_at(text: &str, byte: u32) -> Cow<'_, str> {
    let byte = text.floor_char_boundary(byte as usize);
    let reach = &text[text.floor_char_boundary(byte.saturating_sub(MAX_EXCERPT * 3 / 4))..byte];
    let start = byte - reach.rsplit('\n').next().map_or(0, str::len);
    let rest = &text[start..text.floor_char_boundary(start + MAX_EXCERPT * 5)];
    let line = rest.lines().next().unwrap_or_default();
    excerpt(line.trim_start_matches('\u{feff}').trim())
}

/// Cuts text to [`MAX_EXCERPT`] characters, of which the last is then `…`.
pub fn excerpt(text: &str) -> Cow<'_, str> {
    if text.len() <= MAX_EXCERPT {
        return text.into();
    }
    let mut ends = text.char_indices().skip(MAX_EXCERPT - 1);
    match (ends.next(), ends.next()) {
        (Some((end, _)), Some(_)) => format!("{}…", &text[..end]).into(),
        _ => text.into(),
    }
}
