//! Tags and scripts, as HTML and the component formats share them.

use std::ops::Range;
use std::path::Path;

use super::brackets::{closing, find, is_name_byte, past, skip, skip_blanks, starts, trimmed};
use crate::code::languages::javascript::{JAVASCRIPT, TSX, TYPESCRIPT};
use crate::code::translation::{Component, Translation, TranslationDraft};
use crate::code::{Language, Span};

/// Markup and code may lie within each other this deep, which bounds the use of the stack.
pub const MAX_NESTING: usize = 100;
pub const TOO_DEEP: &str = "code and markup are nested more than 100 deep";

const VOID_ELEMENTS: &str = "area base br col embed hr img input link meta param source track wbr";
const SCRIPT_TYPES: &str = "module text/javascript application/javascript text/babel text/jsx \
    text/typescript application/typescript ts";

/// Where braces in a tag hold code.
#[derive(Clone, Copy, PartialEq)]
pub enum Braces {
    Nowhere,
    OutsideQuotes,
    Everywhere,
}

pub struct MarkupTag<'t> {
    pub name: &'t str,
    pub start: usize,
    pub end: usize,
    pub is_closing: bool,
    /// No closing tag will follow.
    pub is_empty: bool,
    pub attributes: Vec<Attribute<'t>>,
}

pub struct Attribute<'t> {
    /// It is empty for `{name}` and `{...rest}`.
    pub name: &'t str,
    pub start: usize,
    /// Without its quotes, but with its braces.
    pub value: Range<usize>,
    pub is_quoted: bool,
}

pub fn is_void(name: &str) -> bool {
    VOID_ELEMENTS.split(' ').any(|void| void == name)
}

pub fn is_tag_byte(byte: u8) -> bool {
    is_name_byte(byte) || b"-.:".contains(&byte)
}

impl<'t> MarkupTag<'t> {
    /// The tag whose `<` is at `start`. One that is never closed ends with the text.
    pub fn at(text: &'t str, start: usize, braces: Braces) -> Option<Self> {
        let is_closing = starts(text, start, "</");
        let name_start = start + 1 + usize::from(is_closing);
        let first = *text.as_bytes().get(name_start)?;
        if !starts(text, start, "<") || !first.is_ascii_alphabetic() && first != b'>' {
            return None;
        }
        let mut at = skip(text, name_start, is_tag_byte);
        let name = &text[name_start..at];
        let mut attributes = Vec::new();
        loop {
            at = skip(text, at, |byte| byte.is_ascii_whitespace() || byte == b'/');
            if at == text.len() || starts(text, at, ">") {
                break;
            }
            let attribute = Attribute::at(text, at, braces);
            at = text.ceil_char_boundary(
                (attribute.value.end + usize::from(attribute.is_quoted)).max(at + 1),
            );
            attributes.push(attribute);
        }
        let is_empty = text[..at].ends_with('/') || is_void(name);
        Some(Self { name, start, end: (at + 1).min(text.len()), is_closing, is_empty, attributes })
    }

    pub fn opens(&self, name: &str) -> bool {
        !self.is_closing && !self.is_empty && self.name.eq_ignore_ascii_case(name)
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute<'t>> {
        self.attributes.iter().find(|attribute| attribute.name.eq_ignore_ascii_case(name))
    }

    pub fn value_of(&self, text: &'t str, name: &str) -> Option<&'t str> {
        text.get(self.attribute(name)?.value.clone())
    }

    /// What lies between this tag and its closing one, for an element that holds no others.
    pub fn raw_content(&self, text: &str, draft: &mut TranslationDraft) -> Range<usize> {
        let closes = |at: &usize| {
            let name = text.as_bytes().get(at + 2..at + 2 + self.name.len());
            name.is_some_and(|name| name.eq_ignore_ascii_case(self.name.as_bytes()))
        };
        let mut closers =
            std::iter::successors(find(text, self.end, "</"), |at| find(text, at + 2, "</"));
        let end = closers.find(closes).unwrap_or_else(|| {
            draft.fault(self.start, format!("<{}> is never closed", self.name));
            text.len()
        });
        self.end..end
    }

    /// Whether it opens a script that holds code, and not data or a template.
    pub fn opens_code(&self, text: &str) -> bool {
        let is_code = |kind: &str| {
            kind.is_empty() || SCRIPT_TYPES.split(' ').any(|known| known.eq_ignore_ascii_case(kind))
        };
        self.opens("script")
            && self.value_of(text, "type").is_none_or(is_code)
            && self.value_of(text, "lang") != Some("coffee")
    }

    /// The language that a file needs, if it needed `so_far` before this script.
    pub fn widen(&self, text: &str, so_far: &'static Language) -> &'static Language {
        match self.value_of(text, "lang").map(str::to_ascii_lowercase).as_deref() {
            Some("tsx") => &TSX,
            Some("ts" | "typescript") if std::ptr::eq(so_far, &JAVASCRIPT) => &TYPESCRIPT,
            _ => so_far,
        }
    }

    /// Writes the tag as a call of the component that it names.
    pub fn call(&self, draft: &mut TranslationDraft) {
        let name =
            if self.name.contains('-') { pascal_case(self.name) } else { self.name.to_owned() };
        if !name.contains(':') && name.split('.').all(|part| part.starts_with(char::is_alphabetic))
        {
            draft.stand_in(&name, self.start + 1..self.start + 1 + self.name.len());
            draft.glue("();\n");
        }
    }

    /// Whether its name is that of a component wherever it is used.
    pub fn is_component(&self) -> bool {
        !self.is_closing && (self.name.starts_with(char::is_uppercase) || self.name.contains('.'))
    }
}

impl<'t> Attribute<'t> {
    fn at(text: &'t str, start: usize, braces: Braces) -> Self {
        let opens_code = |at| braces != Braces::Nowhere && starts(text, at, "{");
        let code_end = |at| closing(text, at).map_or(text.len(), |end| end + 1);
        if opens_code(start) {
            return Self { name: "", start, value: start..code_end(start), is_quoted: false };
        }
        let name_end =
            skip(text, start, |byte| !byte.is_ascii_whitespace() && !b"=>/".contains(&byte));
        let (name, equals) = (&text[start..name_end], skip_blanks(text, name_end));
        if !starts(text, equals, "=") {
            return Self { name, start, value: name_end..name_end, is_quoted: false };
        }
        let from = skip_blanks(text, equals + 1);
        let (value, is_quoted) = match text.as_bytes().get(from) {
            Some(quote @ (b'"' | b'\'' | b'`')) => {
                let is_plain =
                    |byte| byte != *quote && (byte != b'{' || braces != Braces::Everywhere);
                let mut end = skip(text, from + 1, is_plain);
                while starts(text, end, "{") {
                    end = skip(text, code_end(end), is_plain);
                }
                (from + 1..end, true)
            }
            _ if opens_code(from) => (from..code_end(from), false),
            _ => {
                (from..skip(text, from, |byte| !byte.is_ascii_whitespace() && byte != b'>'), false)
            }
        };
        Self { name, start, value, is_quoted }
    }
}

/// Passes over the comment that starts at `at`, or else over one byte.
pub fn pass_over(draft: &mut TranslationDraft, text: &str, at: usize) -> usize {
    if starts(text, at, "<!--") { draft.comment(at..past(text, at + 2, "-->")) } else { at + 1 }
}

/// Writes an expression as a statement. In square brackets, a spread is valid too.
pub fn expression(draft: &mut TranslationDraft, text: &str, range: Range<usize>) {
    if !trimmed(text, range.clone()).is_empty() {
        draft.wrap("[", text, range, "\n];\n");
    }
}

/// Opens the scope of a loop's variables, and returns the glue that closes it.
pub fn open_loop(
    draft: &mut TranslationDraft,
    text: &str,
    item: Range<usize>,
    counters: Range<usize>,
    items: Range<usize>,
) -> &'static str {
    draft.wrap("for (const ", text, item, " of ");
    draft.wrap("(", text, items, "\n)) ");
    draft.wrap("((", text, counters, ") => {\n");
    "});\n"
}

/// `my-button` is `MyButton`.
pub fn pascal_case(name: &str) -> String {
    let mut joined = String::new();
    for word in name.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
        let mut letters = word.chars();
        joined.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
    }
    joined
}

/// Makes the translation that of a component, which is named after its file.
pub fn as_component(mut translation: Translation, path: &Path, template: Span) -> Translation {
    let mut name = pascal_case(&path.file_stem().unwrap_or_default().to_string_lossy());
    if name.is_empty() {
        name.push('_');
    }
    // A search passes over the files whose text and translation both lack a name.
    translation.code += &format!("\n// {name}\n");
    translation.origins.component = Some(Component { name, template });
    translation
}
