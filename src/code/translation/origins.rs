//! The way from a translation back to its file.

use std::ops::Range;

use crate::code::Span;

/// Some bytes of a translation, and the bytes of the file that they stand for.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub code: Span,
    pub file: Span,
}

/// A fault in what surrounds the code, such as a tag that is never closed.
pub struct MarkupFault {
    pub byte: usize,
    pub cause: String,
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

impl Origins {
    /// The pieces must be in the order of the code. The rest may be in any order.
    pub(super) fn new(
        in_code_order: Vec<Piece>,
        mut faults: Vec<MarkupFault>,
        mut comments: Vec<Span>,
    ) -> Self {
        let mut in_file_order = in_code_order.clone();
        in_file_order.sort_by_key(|piece| (piece.file.start, piece.file.end));
        faults.sort_by_key(|fault| fault.byte);
        comments.sort_by_key(|comment| comment.start);
        Self { in_code_order, in_file_order, faults, comments, ..Self::default() }
    }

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
