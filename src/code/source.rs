//! A source file's text, and the reasons for which a file is left unread.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};

use super::extract::memory::Workspace;
use super::translation::{Origins, Translation};
use super::{Cancellation, Language, Project, SourceFile, Span};
use crate::error::Error;

/// A larger file is not parsed.
const MAX_PARSED_BYTES: u64 = 16 << 20;
/// A larger file is not even searched for a name.
const MAX_SEARCHED_BYTES: u64 = 64 << 20;
/// As in git, only the start tells a binary file: a NUL further on is likelier to be in a string.
const BINARY_SNIFF_BYTES: usize = 8000;
/// A file above this size whose lines are on average above that length is minified.
const MINIFIED_BYTES: usize = 1 << 20;
/// Outside JavaScript, a smaller one more likely holds one long literal.
const MINIFIED_SCRIPT_BYTES: usize = 16 << 10;
const MINIFIED_LINE: usize = 500;
/// The most characters of a signature or a quoted line.
pub const MAX_EXCERPT: usize = 200;

/// A file that is fit to be parsed.
pub struct Source {
    /// As answers spell it.
    pub path: String,
    pub text: String,
    pub language: &'static Language,
    pub cancellation: Cancellation,
    pub composed: ComposedNames,
    pub embedded: Option<Box<Embedded>>,
}

/// Holds the names that are not in a file's text as they are, such as those of routes.
#[derive(Default)]
pub struct ComposedNames(boxcar::Vec<String>);

impl ComposedNames {
    pub fn keep(&self, name: impl Into<String>) -> &str {
        &self.0[self.0.push(name.into())]
    }
}

/// The code within a template, a component or a notebook.
pub struct Embedded {
    /// The translation, which reads like any file of its language.
    pub(super) code: Source,
    pub(super) origins: Origins,
}

/// What can be read of a file, fit to be parsed or not.
pub(super) struct FileContent {
    /// Of a binary file this lacks the NULs, so that a name is found in UTF-16 without a mark too.
    pub text: String,
    pub is_binary: bool,
    pub translation: Option<Translation>,
}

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

impl SourceFile {
    pub fn read(&self, project: &Project) -> Result<Source, Skip> {
        self.language.ok_or_else(|| self.why_unparsed(project))?;
        self.content()?.into_source(self, project)
    }

    /// The text of a file of any type.
    pub fn text(&self) -> Result<String, Skip> {
        match self.content()? {
            FileContent { is_binary: true, .. } => Err(Skip::Refused(Refusal::Binary)),
            FileContent { text, translation: Some(translation), .. } => {
                Ok(translation.origins.without_withheld(text))
            }
            FileContent { text, .. } => Ok(text),
        }
    }

    pub(super) fn content(&self) -> Result<FileContent, Skip> {
        Ok(self.translated(self.untranslated()?))
    }

    pub(super) fn untranslated(&self) -> Result<FileContent, Skip> {
        let mut file = File::open(&self.absolute).map_err(Skip::Unreadable)?;
        let mut bytes = Vec::new();
        let mut read_up_to = |limit: u64, bytes: &mut Vec<u8>| {
            read_start(&mut file, bytes, self.size, limit).map_err(Skip::Unreadable)
        };
        // Most large files are images and archives, which are not worth reading to the end.
        if self.language.is_none() {
            read_up_to(BINARY_SNIFF_BYTES as u64, &mut bytes)?;
            if starts_as_binary(&bytes) && Encoding::for_bom(&bytes).is_none() {
                return Ok(FileContent { text: String::new(), is_binary: true, translation: None });
            }
        }
        if self.size > MAX_SEARCHED_BYTES {
            return Err(Skip::Refused(Refusal::TooLarge));
        }
        read_up_to(MAX_SEARCHED_BYTES, &mut bytes)?;
        Ok(FileContent::of(bytes))
    }

    /// What the file would be with these bytes.
    pub(super) fn content_of(&self, bytes: Vec<u8>) -> FileContent {
        self.translated(FileContent::of(bytes))
    }

    fn translated(&self, mut content: FileContent) -> FileContent {
        if let Some(embedding) = self.language.and_then(|language| language.embedding)
            && !content.is_binary
        {
            let _workspace = Workspace::for_bytes(content.text.len());
            content.translation = Some((embedding.translate)(&self.absolute, &content.text));
        }
        content
    }
}

/// Reads on until `bytes` has the file's first `limit` bytes. A file that is still of the `size`
/// that the walk saw takes one system call.
fn read_start(file: &mut File, bytes: &mut Vec<u8>, size: u64, limit: u64) -> io::Result<()> {
    let known = bytes.len();
    if known > 0 && known as u64 == size {
        return Ok(());
    }
    // Asking for a byte too many tells whether the file has grown.
    bytes.resize(limit.min(size + 1).max(known as u64) as usize, 0);
    let count = match file.read(&mut bytes[known..]) {
        Err(cause) if cause.kind() == io::ErrorKind::Interrupted => 0,
        count => count?,
    };
    bytes.truncate(known + count);
    if bytes.len() as u64 != size || size == 0 {
        file.take(limit - bytes.len() as u64).read_to_end(bytes)?;
    }
    Ok(())
}

fn starts_as_binary(bytes: &[u8]) -> bool {
    memchr::memchr(0, &bytes[..bytes.len().min(BINARY_SNIFF_BYTES)]).is_some()
}

fn decode(bytes: Vec<u8>) -> String {
    if let Some((encoding, _)) = Encoding::for_bom(&bytes)
        && encoding != UTF_8
    {
        return encoding.decode_without_bom_handling(&bytes).0.into_owned();
    }
    // The standard library's check is ten times slower on text that is not ASCII.
    if simdutf8::basic::from_utf8(&bytes).is_ok() {
        // SAFETY: The bytes have just been checked.
        return unsafe { String::from_utf8_unchecked(bytes) };
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text
}

/// Where most lines end in a lone CR, as on the classic Mac, each becomes a line feed.
fn with_line_feeds(text: String) -> String {
    let bytes = text.as_bytes();
    let lone_returns =
        || memchr::memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n'));
    let lone = lone_returns().count();
    if lone == 0 || lone < memchr::memchr_iter(b'\n', bytes).count() {
        return text;
    }
    let mut mended = text.clone();
    lone_returns().for_each(|at| mended.replace_range(at..=at, "\n"));
    mended
}

impl FileContent {
    fn of(bytes: Vec<u8>) -> Self {
        let text = decode(bytes);
        let is_binary = starts_as_binary(text.as_bytes());
        let text = if is_binary { text.replace('\0', "") } else { with_line_feeds(text) };
        Self { text, is_binary, translation: None }
    }

    /// A text with every name of the file. A translation has some that the file spells otherwise.
    pub fn names(&self) -> Cow<'_, str> {
        match &self.translation {
            Some(translation) => [&self.text, "\n", &translation.code].concat().into(),
            None => self.text.as_str().into(),
        }
    }

    pub fn into_source(self, file: &SourceFile, project: &Project) -> Result<Source, Skip> {
        let Self { text, is_binary, translation } = self;
        let language = file.language.ok_or(Skip::UnknownLanguage)?;
        let code = translation.as_ref().map_or(&text, |translation| &translation.code);
        let lines = || memchr::memchr_iter(b'\n', code.as_bytes()).count() + 1;
        let least =
            if language.family() == "javascript" { MINIFIED_SCRIPT_BYTES } else { MINIFIED_BYTES };
        if is_binary {
            return Err(Skip::Refused(Refusal::Binary));
        }
        if file.size > MAX_PARSED_BYTES {
            return Err(Skip::Refused(Refusal::TooLarge));
        }
        if code.len() > least && code.len() / lines() > MINIFIED_LINE
            || file.path.ends_with(".min.js")
        {
            return Err(Skip::Refused(Refusal::Minified));
        }
        if translation.is_some() && code.len() as u64 > MAX_PARSED_BYTES {
            return Err(Skip::Refused(Refusal::TooDense));
        }
        let mut embedded = None;
        if let Some(Translation { language, code, origins }) = translation {
            let language = language.ok_or(Skip::UnknownLanguage)?;
            let code = Source {
                composed: Default::default(),
                path: format!("{}.{}", file.path, language.extensions[0]),
                text: code,
                language,
                cancellation: project.cancellation.clone(),
                embedded: None,
            };
            embedded = Some(Box::new(Embedded { code, origins }));
        }
        Ok(Source {
            embedded,
            path: file.path.clone(),
            language: language.dialect(&file.path, &text),
            text,
            cancellation: project.cancellation.clone(),
            composed: Default::default(),
        })
    }
}

impl Source {
    /// A span as its author sees it, with the text that it then lies in. That is the file's own,
    /// unless the file holds its code with escapes.
    pub(super) fn as_written(&self, span: Span) -> (&str, Span) {
        let Some(origins @ Origins { unescaped: Some(text), .. }) =
            self.embedded.as_ref().map(|embedded| &embedded.origins)
        else {
            return (&self.text, span);
        };
        let start = origins.in_code(span.start).unwrap_or(0);
        (text, Span { start, end: origins.end_in_code(span.end) })
    }

    /// The text with blanks for what is never shown, such as a notebook's outputs.
    pub fn shown_text(&self) -> Cow<'_, str> {
        match &self.embedded {
            Some(embedded) => embedded.origins.without_withheld(self.text.clone()).into(),
            None => self.text.as_str().into(),
        }
    }

    /// The line around a byte of the code.
    pub(super) fn line_at(&self, byte: u32) -> Cow<'_, str> {
        let (text, span) = self.as_written(Span { start: byte, end: byte });
        line_at(text, span.start)
    }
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
