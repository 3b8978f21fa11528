//! Reading a file, and judging whether it is fit to be parsed.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};

use encoding_rs::Encoding;

use super::decode::{BINARY_SNIFF_BYTES, decode, starts_as_binary, with_line_feeds};
use super::{Embedded, Refusal, Skip, Source, notebook};
use crate::code::extract::memory::Workspace;
use crate::code::translation::Translation;
use crate::code::{Language, Project, SourceFile};

/// A larger file is not parsed.
const MAX_PARSED_BYTES: u64 = 16 << 20;
/// A larger file is not even searched for a name.
const MAX_SEARCHED_BYTES: u64 = 64 << 20;
/// A file above this size whose lines are on average above that length is minified.
const MINIFIED_BYTES: usize = 1 << 20;
/// Outside JavaScript, a smaller one more likely holds one long literal.
const MINIFIED_SCRIPT_BYTES: usize = 16 << 10;
const MINIFIED_LINE: usize = 500;

/// What can be read of a file, fit to be parsed or not.
#[derive(Default)]
pub(in crate::code) struct FileContent {
    /// Of a binary file this lacks the NULs, so that a name is found in UTF-16 without a mark too.
    pub text: String,
    pub is_binary: bool,
    pub translation: Option<Translation>,
    /// Why the code within the file was not translated.
    refusal: Option<Refusal>,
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
            // All of such a notebook is withheld, and blanks would pass for a text without the name.
            FileContent { translation: Some(_), refusal: Some(refusal), .. } => {
                Err(Skip::Refused(refusal))
            }
            FileContent { text, translation: Some(translation), .. } => {
                Ok(translation.origins.without_withheld(text))
            }
            FileContent { text, .. } => Ok(text),
        }
    }

    pub(in crate::code) fn content(&self) -> Result<FileContent, Skip> {
        Ok(self.translated(self.untranslated()?))
    }

    pub(in crate::code) fn untranslated(&self) -> Result<FileContent, Skip> {
        let mut file = File::open(&self.absolute).map_err(Skip::Unreadable)?;
        let mut bytes = Vec::new();
        let mut read_up_to = |limit: u64, bytes: &mut Vec<u8>| {
            read_start(&mut file, bytes, self.size, limit).map_err(Skip::Unreadable)
        };
        // Most large files are images and archives, which are not worth reading to the end.
        if self.language.is_none() {
            read_up_to(BINARY_SNIFF_BYTES as u64, &mut bytes)?;
            if starts_as_binary(&bytes) && Encoding::for_bom(&bytes).is_none() {
                return Ok(FileContent { is_binary: true, ..FileContent::default() });
            }
        }
        if self.size > MAX_SEARCHED_BYTES {
            return Err(Skip::Refused(Refusal::TooLarge));
        }
        read_up_to(MAX_SEARCHED_BYTES, &mut bytes)?;
        Ok(FileContent::of(bytes))
    }

    /// What the file would be with these bytes.
    pub(in crate::code) fn content_of(&self, bytes: Vec<u8>) -> FileContent {
        self.translated(FileContent::of(bytes))
    }

    fn translated(&self, mut content: FileContent) -> FileContent {
        let Some(language) = self.language else { return content };
        let Some(embedding) = language.embedding else { return content };
        if content.is_binary {
            return content;
        }
        let _workspace = Workspace::for_bytes(content.text.len());
        let is_notebook = language.is_notebook();
        if content.text.len() as u64 > MAX_PARSED_BYTES {
            content.refusal = Some(Refusal::TooLarge);
        } else if is_notebook && notebook::is_too_dense(&content.text) {
            content.refusal = Some(Refusal::TooDense);
        }
        if content.refusal.is_none() {
            content.translation = Some((embedding.translate)(&self.absolute, &content.text));
        } else if is_notebook {
            content.translation = Some(notebook::all_withheld(&content.text));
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

impl FileContent {
    fn of(bytes: Vec<u8>) -> Self {
        let text = decode(bytes);
        let is_binary = starts_as_binary(text.as_bytes());
        let text = if is_binary { text.replace('\0', "") } else { with_line_feeds(text) };
        Self { text, is_binary, translation: None, refusal: None }
    }

    /// A text with every name of the file. A translation has some that the file spells otherwise.
    pub fn names(&self) -> Cow<'_, str> {
        match &self.translation {
            Some(translation) => [&self.text, "\n", &translation.code].concat().into(),
            None => self.text.as_str().into(),
        }
    }

    pub fn into_source(self, file: &SourceFile, project: &Project) -> Result<Source, Skip> {
        let Self { text, is_binary, translation, refusal } = self;
        let language = file.language.ok_or(Skip::UnknownLanguage)?;
        let code = translation.as_ref().map_or(&text, |translation| &translation.code);
        if is_binary {
            return Err(Skip::Refused(Refusal::Binary));
        }
        if file.size > MAX_PARSED_BYTES {
            return Err(Skip::Refused(Refusal::TooLarge));
        }
        if let Some(refusal) = refusal {
            return Err(Skip::Refused(refusal));
        }
        if is_minified(code, language) || file.path.ends_with(".min.js") {
            return Err(Skip::Refused(Refusal::Minified));
        }
        if translation.is_some() && code.len() as u64 > MAX_PARSED_BYTES {
            return Err(Skip::Refused(Refusal::TooDense));
        }
        let new_source =
            |path, text, language| Source::new(path, text, language, project.cancellation.clone());
        let mut embedded = None;
        if let Some(Translation { language, code, origins }) = translation {
            let language = language.ok_or(Skip::UnknownLanguage)?;
            let path = format!("{}.{}", file.path, language.extensions[0]);
            embedded = Some(Box::new(Embedded { code: new_source(path, code, language), origins }));
        }
        let language = language.dialect(&file.path, &text);
        Ok(Source { embedded, ..new_source(file.path.clone(), text, language) })
    }
}

fn is_minified(code: &str, language: &Language) -> bool {
    let least =
        if language.family() == "javascript" { MINIFIED_SCRIPT_BYTES } else { MINIFIED_BYTES };
    let lines = || memchr::memchr_iter(b'\n', code.as_bytes()).count() + 1;
    code.len() > least && code.len() / lines() > MINIFIED_LINE
}
