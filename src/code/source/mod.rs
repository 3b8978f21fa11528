//! A source file's text, as the extractor takes it.

mod content;
mod decode;
mod excerpt;
mod notebook;
mod skip;

use std::borrow::Cow;

use super::translation::Origins;
use super::{Cancellation, Language, Span};
pub(super) use content::FileContent;
pub use excerpt::{MAX_EXCERPT, excerpt, line_at};
pub use skip::{Refusal, Skip};

/// A file that is fit to be parsed. All that is extracted from it borrows from it.
///
/// Its text is decoded, and every offset counts the bytes of that text. For `Cart.vue` the text is
/// the whole component and the language is Vue. `embedded` then holds the script and the template's
/// expressions as one JavaScript source, with the way back from its offsets to those of the file.
pub struct Source {
    /// As answers spell it.
    pub path: String,
    pub text: String,
    pub language: &'static Language,
    pub cancellation: Cancellation,
    /// It is filled during extraction.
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

impl Source {
    /// A source that holds nothing but code.
    pub(super) fn new(
        path: String,
        text: String,
        language: &'static Language,
        cancellation: Cancellation,
    ) -> Self {
        Self {
            path,
            text,
            language,
            cancellation,
            composed: ComposedNames::default(),
            embedded: None,
        }
    }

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
