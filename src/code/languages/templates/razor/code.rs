//! The C# in a Razor file: expressions, statements, and blocks that hold markup again.

use std::ops::Range;

use super::super::brackets::{
    closing, is_name_byte, literal_end, past, skip, skip_blanks, starts, trimmed,
};
use super::super::markup::{MAX_NESTING, TOO_DEEP};
use super::{MarkupEnd, RazorReader, tag_name};

impl RazorReader<'_> {
    pub(super) fn expression(&mut self, range: Range<usize>) {
        if !trimmed(self.text, range.clone()).is_empty() {
            self.draft.wrap("_ = ", self.text, range, ";\n");
        }
    }

    pub(super) fn after_brackets(&mut self, open: usize) -> usize {
        let Some(close) = closing(self.text, open) else {
            self.draft.fault(open, "this bracket is never closed");
            return self.text.len();
        };
        close + 1
    }

    /// A path with calls and indexes, such as `cart.Items[0].Price()`. Its first name is at `at`.
    pub(super) fn implicit_expression(&mut self, start: usize, at: usize) -> usize {
        let text = self.text;
        let mut at = skip(text, at, is_name_byte);
        loop {
            let next = at + usize::from(starts(text, at, "?") || starts(text, at, "!"));
            at = match &text.as_bytes()[next..] {
                [b'(', ..] if next == at => self.after_brackets(next),
                [b'[', ..] => self.after_brackets(next),
                [b'.', first, ..] if first.is_ascii_alphabetic() || *first == b'_' => {
                    skip(text, next + 1, is_name_byte)
                }
                _ => break,
            };
        }
        self.expression(start..at);
        at
    }

    /// A statement with all of its clauses, such as `if (…) {…} else {…}`.
    pub(super) fn statement(&mut self, mut start: usize) -> usize {
        let text = self.text;
        let is_do = starts(text, start, "do");
        loop {
            let mut at = skip(text, start, |byte| is_name_byte(byte) || byte.is_ascii_whitespace());
            // A `catch` may have a second condition, after `when`.
            while starts(text, at, "(") {
                let end = self.after_brackets(at);
                if is_do && starts(text, start, "while") {
                    self.draft.wrap("", text, start..end, ";\n");
                    return end;
                }
                at = skip(text, end, |byte| is_name_byte(byte) || byte.is_ascii_whitespace());
            }
            if !starts(text, at, "{") {
                self.draft.fault(start, "this statement needs a block in braces");
                return at;
            }
            self.draft.copy(text, start..at);
            let end = self.block(at, true);
            start = skip_blanks(text, end);
            while starts(text, start, "@*") {
                start = skip_blanks(text, past(text, start + 2, "*@"));
            }
            let word_end = skip(text, start, is_name_byte);
            let (word, next) = (&text[start..word_end], skip_blanks(text, word_end));
            let is_clause =
                ["else", "catch", "finally"].contains(&word) || is_do && word == "while";
            if !is_clause || !["{", "(", "if"].iter().any(|opener| starts(text, next, opener)) {
                return end;
            }
        }
    }

    /// Reads the code in the braces at `open`. Without them, its variables last beyond it.
    pub(super) fn block(&mut self, open: usize, keeps_braces: bool) -> usize {
        self.nested(open, |this| this.code_in_braces(open, keeps_braces))
    }

    pub(super) fn nested(&mut self, at: usize, read: impl FnOnce(&mut Self) -> usize) -> usize {
        if self.nesting == MAX_NESTING {
            self.draft.fault(at, TOO_DEEP);
            return self.text.len();
        }
        self.nesting += 1;
        let end = read(self);
        self.nesting -= 1;
        end
    }

    fn code_in_braces(&mut self, open: usize, keeps_braces: bool) -> usize {
        let text = self.text;
        let mut copied = open + usize::from(!keeps_braces);
        let (mut at, mut depth, mut previous) = (open + 1, 0usize, b'{');
        while let Some(&byte) = text.as_bytes().get(at) {
            if let Some(end) = literal_end(text, at, b' ') {
                at = end;
                previous = if byte == b'/' { previous } else { byte };
                continue;
            }
            let starts_statement = b"{};:".contains(&previous);
            let leaves_code = match byte {
                b'<' => {
                    starts_statement && (tag_name(text, at).is_some() || starts(text, at, "<!--"))
                }
                b'@' => {
                    starts_statement && !starts(text, at, "@$")
                        || starts(text, at, "@*")
                        || starts(text, at, "@<")
                }
                _ => false,
            };
            if leaves_code {
                self.draft.copy(text, copied..at);
                at = self.nested(at, |this| this.markup_in_code(at));
                copied = at;
                continue;
            }
            match byte {
                b'}' if depth == 0 => {
                    self.draft.wrap("", text, copied..at + usize::from(keeps_braces), "\n");
                    return at + 1;
                }
                b'}' => depth -= 1,
                b'{' => depth += 1,
                _ => {}
            }
            if !byte.is_ascii_whitespace() {
                previous = byte;
            }
            at += 1;
        }
        self.draft.fault(open, "{ is never closed");
        self.draft.wrap("", text, copied..text.len(), if keeps_braces { "\n}" } else { "\n" });
        text.len()
    }

    fn markup_in_code(&mut self, at: usize) -> usize {
        match &self.text.as_bytes()[at..] {
            [b'<', b'!', ..] => past(self.text, at, "-->"),
            [b'<', ..] => self.markup(at, MarkupEnd::Element),
            [_, b':', ..] => self.line_of_markup(at + 2),
            // Markup as a value is a lambda.
            [_, b'<', ..] => {
                self.draft.glue("item => {\n");
                let end = self.markup(at + 1, MarkupEnd::Element);
                self.draft.glue("}");
                end
            }
            _ => self.transition(at),
        }
    }
}
