//! Razor's components and views. As for the compiler, a file is one partial class: its directives
//! give the header and some members, `@code` the other members, and the markup one method.

mod code;
mod directives;

use std::path::Path;

use super::brackets::{closing, is_name_byte, line_end, past, skip, skip_blanks, starts};
use super::markup::{is_tag_byte, is_void};
use crate::code::languages::csharp::CSHARP;
use crate::code::translation::{Translation, TranslationDraft};

/// After an `@`, these words start a statement and no expression.
const STATEMENTS: [&str; 9] =
    ["if", "for", "foreach", "while", "do", "switch", "try", "lock", "using"];

#[derive(Default)]
struct RazorReader<'t> {
    text: &'t str,
    /// Only in a component does a tag name a class.
    is_component: bool,
    /// The file's `@using` lines hold for its whole folder.
    is_shared: bool,
    usings: TranslationDraft,
    namespace: Option<TranslationDraft>,
    attributes: TranslationDraft,
    type_parameters: Vec<TranslationDraft>,
    bases: Vec<TranslationDraft>,
    members: TranslationDraft,
    /// What is being written: the markup's method, or the members.
    draft: TranslationDraft,
    nesting: usize,
}

/// Where some markup ends.
#[derive(Clone, Copy, PartialEq)]
enum MarkupEnd {
    File,
    Element,
    Line,
    ClosingBrace,
}

pub fn translate(path: &Path, text: &str) -> Translation {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut reader = RazorReader {
        text,
        is_component: path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("razor")),
        is_shared: ["_Imports", "_ViewImports"].contains(&&*stem),
        ..RazorReader::default()
    };
    reader.markup(0, MarkupEnd::File);

    let mut name = stem.replace(|letter: char| !letter.is_alphanumeric(), "_");
    // A view's class has a name that no code uses, and must not hide a model of the file's name.
    if !reader.is_component {
        name += "_cshtml";
    }
    if !name.starts_with(|first: char| first.is_uppercase() || first == '_') {
        name.insert(0, '_');
    }
    let mut whole = reader.usings;
    let closer = if reader.namespace.is_some() { "\n}" } else { "" };
    whole.append(reader.namespace.unwrap_or_default());
    whole.stand_in(&format!("partial class {name}"), 0..0);
    append_list(&mut whole, "<", reader.type_parameters, ">");
    append_list(&mut whole, " : ", reader.bases, "");
    whole.glue(" {\n");
    whole.append(reader.members);
    whole.append(reader.attributes);
    whole.glue("async void _() {\n");
    whole.append(reader.draft);
    whole.glue("\n}\n");
    let end = text.trim_end().len();
    whole.stand_in(&format!("}}{closer}"), end..end);
    whole.finish(&CSHARP)
}

fn append_list(
    whole: &mut TranslationDraft,
    before: &str,
    items: Vec<TranslationDraft>,
    after: &str,
) {
    let count = items.len();
    for (position, item) in items.into_iter().enumerate() {
        whole.glue(if position == 0 { before } else { ", " });
        whole.append(item);
        whole.glue(if position + 1 == count { after } else { "" });
    }
}

impl RazorReader<'_> {
    /// Returns where the markup ends.
    fn markup(&mut self, mut at: usize, until: MarkupEnd) -> usize {
        let text = self.text;
        let outermost = tag_name(text, at);
        let mut depth = 0usize;
        while let Some(byte) = text.as_bytes().get(at) {
            match (byte, until) {
                (b'@', _) => at = self.transition(at),
                (b'\n', MarkupEnd::Line) => break,
                (b'}', MarkupEnd::ClosingBrace) if depth == 0 => return at + 1,
                (b'{', MarkupEnd::ClosingBrace) => (at, depth) = (at + 1, depth + 1),
                (b'}', MarkupEnd::ClosingBrace) => (at, depth) = (at + 1, depth - 1),
                (b'<', _) if let Some(name) = tag_name(text, at) => {
                    let is_closing = starts(text, at, "</");
                    at = self.tag(at, name, is_closing);
                    if until != MarkupEnd::Element || Some(name) != outermost {
                        continue;
                    }
                    if is_closing {
                        depth = depth.saturating_sub(1);
                    } else if !text[..at].ends_with("/>") && !is_void(name) {
                        depth += 1;
                    }
                    if depth == 0 {
                        break;
                    }
                }
                _ => at += 1,
            }
        }
        at.min(text.len())
    }

    fn tag(&mut self, start: usize, name: &str, is_closing: bool) -> usize {
        let text = self.text;
        let mut at = start + 1 + usize::from(is_closing) + name.len();
        let is_class = self.is_component
            && name.starts_with(char::is_uppercase)
            && name.split('.').all(|part| !part.is_empty() && part.bytes().all(is_name_byte));
        if is_class && !is_closing {
            self.draft.wrap("new ", text, start + 1..at, "();\n");
        }
        let mut quote = None;
        while let Some(&byte) = text.as_bytes().get(at) {
            match byte {
                b'@' if quote.is_none()
                    && self.is_component
                    && text[..at].ends_with(char::is_whitespace) =>
                {
                    at = self.directive_attribute(at)
                }
                b'@' => at = self.transition(at),
                b'"' if quote.is_none()
                    && is_class
                    && let Some(end) = self.lambda(at) =>
                {
                    at = end
                }
                b'"' | b'\'' if quote.is_none() && text[..at].trim_end().ends_with('=') => {
                    (quote, at) = (Some(byte), at + 1)
                }
                _ if quote == Some(byte) => (quote, at) = (None, at + 1),
                b'>' if quote.is_none() => return at + 1,
                b'<' if quote.is_none() => return at,
                _ => at += 1,
            }
        }
        text.len()
    }

    /// `@onclick="…"` or `@bind="…"`, whose value is code even without an `@`.
    fn directive_attribute(&mut self, start: usize) -> usize {
        let text = self.text;
        let name_end = skip(text, start + 1, is_tag_byte);
        let name = &text[start + 1..name_end];
        let takes_text =
            name.ends_with(":event") || name.ends_with(":format") || name == "formname";
        if !starts(text, name_end, "=\"") || starts(text, name_end, "=\"@") || takes_text {
            return name_end;
        }
        self.quoted_code(name_end + 1)
    }

    /// A component's parameter may be text or code, and only a lambda shows which.
    fn lambda(&mut self, quote: usize) -> Option<usize> {
        let text = self.text;
        let arrow = skip(text, quote + 1, |byte| is_name_byte(byte) || b"(), ".contains(&byte));
        if starts(text, arrow, "=>") { Some(self.quoted_code(quote)) } else { None }
    }

    /// The code may have quotes of its own within brackets.
    fn quoted_code(&mut self, quote: usize) -> usize {
        let (text, mut at) = (self.text, quote + 1);
        loop {
            at = skip(text, at, |byte| !b"\"([{".contains(&byte));
            if at == text.len() || starts(text, at, "\"") {
                break;
            }
            at = closing(text, at).map_or(text.len(), |end| end + 1);
        }
        self.expression(quote + 1..at);
        (at + 1).min(text.len())
    }

    /// Reads what starts with the `@` at `start`, and returns where it ends.
    fn transition(&mut self, start: usize) -> usize {
        let (text, at) = (self.text, start + 1);
        let word = &text[at..skip(text, at, is_name_byte)];
        let is_in_address = text.as_bytes()[..start].last().is_some_and(u8::is_ascii_alphanumeric);
        match text.as_bytes().get(at) {
            Some(b'@') => at + 1,
            Some(b'*') => self.draft.comment(at..past(text, at + 1, "*@")),
            Some(b'(') => {
                let end = self.after_brackets(at);
                self.expression(at..end);
                end
            }
            Some(b'{') => self.block(at, false),
            _ if is_in_address
                || !word.starts_with(|first: char| first.is_alphabetic() || first == '_') =>
            {
                at
            }
            _ if let Some(end) = self.directive(start, word) => end,
            _ if STATEMENTS.contains(&word) => self.statement(at),
            _ if word == "await" => {
                self.implicit_expression(at, skip_blanks(text, at + word.len()))
            }
            _ => self.implicit_expression(at, at),
        }
    }

    /// The markup after `@:`, which stands in code.
    fn line_of_markup(&mut self, at: usize) -> usize {
        self.markup(at, MarkupEnd::Line).max(line_end(self.text, at))
    }
}

/// The name of the opening or closing tag that starts at `at`.
fn tag_name(text: &str, at: usize) -> Option<&str> {
    let rest = text.get(at..)?.strip_prefix('<')?;
    let rest = rest.strip_prefix('/').unwrap_or(rest);
    if rest.starts_with(|first: char| first.is_ascii_alphabetic()) {
        Some(&rest[..skip(rest, 0, is_tag_byte)])
    } else {
        None
    }
}
