//! Astro's components: the front matter, and markup and expressions within each other.

use std::path::Path;

use super::brackets::{find, literal_end, skip, skip_blanks, starts};
use super::markup::{Braces, MAX_NESTING, MarkupTag, TOO_DEEP, as_component, pass_over};

use crate::code::Span;
use crate::code::languages::javascript::TYPESCRIPT;
use crate::code::translation::{Translation, TranslationDraft};

const FENCE: &str = "---";

struct AstroReader<'t> {
    text: &'t str,
    draft: TranslationDraft,
    /// How many expressions lie around the place that is read.
    nesting: usize,
}

pub fn translate(path: &Path, text: &str) -> Translation {
    let mut reader = AstroReader { text, draft: TranslationDraft::default(), nesting: 0 };
    let mut at = skip_blanks(text, text.len() - text.trim_start_matches('\u{feff}').len());
    while starts(text, at, "<!--") {
        at = skip_blanks(text, pass_over(&mut reader.draft, text, at));
    }
    if starts(text, at, FENCE) {
        let end = find(text, at, "\n---").unwrap_or_else(|| {
            reader.draft.fault(at, "the front matter is never closed");
            text.len()
        });
        reader.draft.wrap("", text, at + FENCE.len()..end, "\n;\n");
        at = end;
    }
    reader.markup(at);
    as_component(reader.draft.finish(&TYPESCRIPT), path, Span::default())
}

impl AstroReader<'_> {
    /// Within an expression it stops after the last of the elements that follow each other.
    fn markup(&mut self, mut at: usize) -> usize {
        let (text, mut depth) = (self.text, 0usize);
        while at < text.len() {
            at = skip(text, at, |byte| byte != b'<' && byte != b'{');
            if starts(text, at, "{") {
                at = self.expression(at);
            } else if let Some(tag) = MarkupTag::at(text, at, Braces::OutsideQuotes) {
                at = self.element(&tag);
                if tag.is_closing {
                    depth = depth.saturating_sub(1);
                } else if !tag.is_empty {
                    depth += 1;
                }
            } else {
                at = pass_over(&mut self.draft, text, at);
            }
            if self.nesting > 0 && depth == 0 && !starts(text, skip_blanks(text, at), "<") {
                break;
            }
        }
        at.min(text.len())
    }

    fn element(&mut self, tag: &MarkupTag) -> usize {
        let text = self.text;
        if tag.is_component() {
            tag.call(&mut self.draft);
        }
        let mut end = tag.end;
        for attribute in &tag.attributes {
            if !attribute.is_quoted && starts(text, attribute.value.start, "{") {
                end = end.max(self.expression(attribute.value.start));
            }
            if end > tag.end {
                return end;
            }
        }
        let is_raw = tag.attribute("is:raw").is_some() && !tag.is_empty;
        if !is_raw && !tag.opens("script") && !tag.opens("style") {
            return end;
        }
        let content = tag.raw_content(text, &mut self.draft);
        if tag.opens_code(text) && self.nesting == 0 {
            self.draft.wrap("", text, content.clone(), "\n;\n");
        }
        content.end
    }

    /// Reads what starts with the brace at `open`, and returns where it ends.
    fn expression(&mut self, open: usize) -> usize {
        let text = self.text;
        if self.nesting == MAX_NESTING {
            self.draft.fault(open, TOO_DEEP);
            return text.len();
        }
        self.nesting += 1;
        self.draft.glue("[");
        let (mut copied, mut at, mut depth, mut previous) = (open + 1, open + 1, 0usize, b'(');
        while let Some(&byte) = text.as_bytes().get(at) {
            if let Some(end) = literal_end(text, at, previous) {
                at = end;
                previous = if byte == b'/' { previous } else { byte };
                continue;
            }
            match byte {
                b'}' if depth == 0 => break,
                b'}' => depth -= 1,
                b'{' => depth += 1,
                b'<' if self.starts_markup(at, previous) => {
                    self.draft.wrap("", text, copied..at, "(() => {\n");
                    at = self.markup(at);
                    self.draft.glue("})");
                    (copied, previous) = (at, b')');
                    continue;
                }
                _ => {}
            }
            if !byte.is_ascii_whitespace() {
                previous = byte;
            }
            at += 1;
        }
        if at == text.len() {
            self.draft.fault(open, "{ is never closed");
        }
        self.draft.wrap("", text, copied..at, "\n];\n");
        self.nesting -= 1;
        (at + 1).min(text.len())
    }

    /// A `<` opens a tag where a value is expected, and compares anywhere else.
    fn starts_markup(&self, at: usize, previous: u8) -> bool {
        let next = self.text.as_bytes().get(at + 1);
        next.is_some_and(|next| next.is_ascii_alphabetic() || b">!".contains(next))
            && (b"([,?:&|=>".contains(&previous) || self.text[..at].trim_end().ends_with("return"))
    }
}
