//! Writing a translation piece by piece.

use std::ops::Range;

use super::Translation;
use super::origins::{MarkupFault, Origins, Piece};
use crate::code::{Language, Span};

/// A translation while it is being written.
///
/// For `{{ total() }}`, `wrap("[", text, 2..11, "];")` writes `[ total() ];`. It notes that the
/// middle stands for those bytes of the file, and that the brackets are glue.
#[derive(Default)]
pub struct TranslationDraft {
    code: String,
    pieces: Vec<Piece>,
    faults: Vec<MarkupFault>,
    comments: Vec<Span>,
}

impl TranslationDraft {
    /// Adds code that stands for nothing in the file.
    pub fn glue(&mut self, code: &str) {
        self.code += code;
    }

    pub fn copy(&mut self, text: &str, range: Range<usize>) {
        if let Some(code) = text.get(range.clone()) {
            self.stand_in(code, range);
        }
    }

    /// Adds a part of the file between two bits of glue.
    pub fn wrap(&mut self, before: &str, text: &str, range: Range<usize>, after: &str) {
        self.glue(before);
        self.copy(text, range);
        self.glue(after);
    }

    /// Adds code that the file spells in another way, as `MyButton` for `my-button`.
    pub fn stand_in(&mut self, code: &str, file: Range<usize>) {
        if code.is_empty() {
            return;
        }
        let start = self.code.len();
        self.code += code;
        let piece = Piece { code: (start..self.code.len()).into(), file: file.into() };
        let is_verbatim =
            |piece: &Piece| piece.code.end - piece.code.start == piece.file.end - piece.file.start;
        match self.pieces.last_mut() {
            Some(last)
                if (last.code.end, last.file.end) == (piece.code.start, piece.file.start)
                    && is_verbatim(last)
                    && is_verbatim(&piece) =>
            {
                (last.code.end, last.file.end) = (piece.code.end, piece.file.end)
            }
            _ => self.pieces.push(piece),
        }
    }

    pub fn append(&mut self, other: Self) {
        let shift = self.code.len() as u32;
        self.code += &other.code;
        self.faults.extend(other.faults);
        self.comments.extend(other.comments);
        for Piece { code, file } in other.pieces {
            let code = Span { start: code.start + shift, end: code.end + shift };
            self.pieces.push(Piece { code, file });
        }
    }

    /// Returns the comment's end.
    pub fn comment(&mut self, range: Range<usize>) -> usize {
        self.comments.push(range.clone().into());
        range.end
    }

    pub fn fault(&mut self, byte: usize, cause: impl Into<String>) {
        self.faults.push(MarkupFault { byte, cause: cause.into() });
    }

    pub fn finish(self, language: &'static Language) -> Translation {
        let origins = Origins::new(self.pieces, self.faults, self.comments);
        Translation { language: Some(language), code: self.code, origins }
    }
}
