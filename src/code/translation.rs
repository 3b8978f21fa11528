//! The code inside another kind of file, as one program in a language that grove reads.
//!
//! A translation is made of pieces of the file, and of glue that gives them their meaning. From
//!
//! ```text
//! <li v-for="row in rows">{{ label(row) }}</li>
//! ```
//!
//! it makes `for (const row of rows) { (label(row)); }`. Any parser can read that, and [`Origins`]
//! leads from each of its bytes back to the file.

use std::ops::Range;

use super::{Language, Span};

/// Some bytes of a translation, and the bytes of the file that they stand for.
#[derive(Clone, Copy)]
struct Piece {
    code: Span,
    file: Span,
}

/// A fault in what surrounds the code, such as a tag that is never closed.
pub struct MarkupFault {
    pub byte: usize,
    pub cause: String,
}

/// A translation while it is being written.
#[derive(Default)]
pub struct Draft {
    code: String,
    pieces: Vec<Piece>,
    faults: Vec<MarkupFault>,
    comments: Vec<Span>,
}

pub struct Translation {
    /// It is `None` if the code is in a language that grove does not read.
    pub language: Option<&'static Language>,
    pub code: String,
    pub origins: Origins,
}

/// What a file exports by being a component.
pub struct Component {
    pub name: String,
    /// The part of the file that sees the members of a Vue component's options.
    pub template: Span,
}

/// What ties a translation to its file.
#[derive(Default)]
pub struct Origins {
    in_code_order: Vec<Piece>,
    in_file_order: Vec<Piece>,
    pub faults: Vec<MarkupFault>,
    /// The markup's comments, and other prose that calls nothing. They are in file order.
    pub comments: Vec<Span>,
    pub component: Option<Component>,
    /// The files whose definitions the code sees without an import, each with where it is named.
    pub includes: Vec<(Span, String)>,
    /// Where each cell of a notebook starts.
    pub cells: Vec<u32>,
    /// What is never shown, such as a notebook's outputs.
    pub withheld: Vec<Range<usize>>,
    /// For a file that holds its code with escapes, the text to quote in its place. It is the
    /// translation, with what the author wrote instead of the glue.
    pub unescaped: Option<String>,
}

impl Draft {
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

    pub fn finish(mut self, language: &'static Language) -> Translation {
        let mut in_file_order = self.pieces.clone();
        in_file_order.sort_by_key(|piece| (piece.file.start, piece.file.end));
        self.faults.sort_by_key(|fault| fault.byte);
        self.comments.sort_by_key(|comment| comment.start);
        let origins = Origins {
            comments: self.comments,
            in_code_order: self.pieces,
            in_file_order,
            faults: self.faults,
            ..Origins::default()
        };
        Translation { language: Some(language), code: self.code, origins }
    }
}

impl Origins {
    /// The last piece that starts at or before a byte of the translation.
    fn piece_from(&self, byte: u32) -> Option<&Piece> {
        let pieces = &self.in_code_order;
        pieces[..pieces.partition_point(|piece| piece.code.start <= byte)].last()
    }

    pub fn is_glue(&self, byte: u32) -> bool {
        !self.piece_from(byte).is_some_and(|piece| piece.code.contains(byte))
    }

    pub fn is_comment(&self, byte: u32) -> bool {
        let before = self.comments.partition_point(|comment| comment.start <= byte);
        self.comments[..before].last().is_some_and(|comment| comment.contains(byte))
    }

    /// Where a byte of the translation is in the file. Glue is at the end of the piece before it.
    pub fn in_file(&self, byte: u32) -> u32 {
        self.piece_from(byte).map_or(0, |piece| across(byte, piece.code, piece.file))
    }

    pub fn span_in_file(&self, span: Span) -> Span {
        if span == Span::default() {
            return span;
        }
        let last = self.piece_from(span.end.saturating_sub(1));
        let end = last.map_or(0, |piece| across(span.end, piece.code, piece.file));
        let start = self.in_file(span.start);
        Span { start, end: end.max(start) }
    }

    /// Where a byte of the file is in the translation. It is `None` for what is not code.
    pub fn in_code(&self, byte: u32) -> Option<u32> {
        let pieces = &self.in_file_order;
        let piece = pieces[..pieces.partition_point(|piece| piece.file.start <= byte)].last()?;
        if piece.file.contains(byte) { Some(across(byte, piece.file, piece.code)) } else { None }
    }

    /// Where something that ends at a byte of the file ends in the translation.
    pub fn end_in_code(&self, end: u32) -> u32 {
        let pieces = &self.in_file_order;
        let last = pieces[..pieces.partition_point(|piece| piece.file.start < end)].last();
        last.map_or(0, |piece| across(end, piece.file, piece.code))
    }

    /// The file's text with blanks for what is never shown.
    pub fn without_withheld(&self, mut text: String) -> String {
        // Each blank is as long as what it replaces, so nothing is moved.
        for range in &self.withheld {
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            let blanks: String = text[range.clone()].bytes().map(blank).collect();
            text.replace_range(range.clone(), &blanks);
        }
        text
    }
}

/// The byte of one side of a piece that matches a byte of the other.
fn across(byte: u32, from: Span, to: Span) -> u32 {
    if byte >= from.end { to.end } else { (to.start + byte.saturating_sub(from.start)).min(to.end) }
}

/// The number of the cell that holds `byte`, among those that start at `starts`. The first is 1.
pub fn cell_at(starts: &[u32], byte: u32) -> Option<u32> {
    match starts.partition_point(|start| *start <= byte) {
        0 => None,
        number => Some(number as u32),
    }
}
