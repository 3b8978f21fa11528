//! Facts from a scanner, for a language that has no grammar.

use std::cmp::Reverse;

use super::walker::{HeaderSpans, Trivia, Walker};
use super::{Depth, Word};
use crate::code::facts::Spelling;
use crate::code::languages::scanned::{Scanned, ScannedDefinition, ScannedWord};
use crate::code::semantics::{Expr, ExprId, Mark, Shape, Space};
use crate::code::{Call, Definition, Span};

impl<'a> Walker<'a> {
    pub(super) fn take_scanned(&mut self, scanned: Scanned) {
        let Scanned { mut definitions, mut words, mut comments, mut strings, errors } = scanned;
        let first_error = errors.iter().map(|(bytes, _)| bytes.start).min();
        self.facts.first_error = first_error.map(|start| self.lines.place(start));
        comments.sort_by_key(|comment| comment.start);
        for comment in &comments {
            self.trivia.push(Trivia { span: comment.clone().into(), is_comment: true });
        }
        strings.extend(comments);
        strings.sort_by_key(|prose| prose.start);
        for prose in strings {
            self.add_prose(prose.into());
        }
        definitions.sort_by_key(|found| (found.whole.start, Reverse(found.whole.end)));
        let mut open: Vec<(u32, usize)> = Vec::new();
        for found in definitions {
            if !self.has_room(0) {
                return;
            }
            while open.pop_if(|(_, end)| *end < found.whole.end).is_some() {}
            let enclosing = open.last().map(|(index, _)| *index);
            open.push((self.facts.definitions.len() as u32, found.whole.end));
            self.define_scanned(found, enclosing);
        }
        words.sort_by_key(|word| word.name.start);
        for word in words {
            self.use_scanned(word);
        }
    }

    fn define_scanned(&mut self, found: ScannedDefinition, enclosing: Option<u32>) {
        let mut shape = Shape::default();
        if found.is_file_private {
            shape.mark(Mark::FilePrivate);
        }
        let own = (found.whole.start..found.header_end).into();
        self.add_header(HeaderSpans { own, extension: Span::default() });
        self.facts.definitions.push(Definition {
            place: self.lines.place(found.name.start),
            name: Span::from(found.name).of(self.text),
            kind: found.kind,
            end_line: self.lines.place(found.whole.end).line,
            span: found.whole.into(),
            enclosing,
            shape,
            ..Definition::default()
        });
    }

    fn use_scanned(&mut self, word: ScannedWord) {
        if !word.is_call && matches!(self.depth, Depth::Outline | Depth::Semantics)
            || !self.has_room(0)
        {
            return;
        }
        let place = self.lines.place(word.name.start);
        let name = Span::from(word.name).of(self.text);
        let enclosing = self.facts.enclosing_at(place.byte);
        let space = if word.is_call { Space::Callee } else { Space::Value };
        let expr = self.add(if word.is_qualified {
            Expr::Member { of: ExprId::UNKNOWN, name, space }
        } else {
            Expr::Name { name, space, byte: place.byte }
        });
        if self.depth.lists(name, place) {
            self.words.push(Word { name, place, enclosing, expr });
        }
        if word.is_call {
            let (expr, spelling) = (self.call_of(expr), Spelling::Named);
            self.facts.calls.push(Call { name, place, enclosing, spelling, expr });
        }
    }
}
