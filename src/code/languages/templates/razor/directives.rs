//! Razor's directives, which say something about the file's class.

use super::super::brackets::{is_name_byte, line_end, skip, skip_blanks, starts, trimmed};
use super::{MarkupEnd, RazorReader};
use crate::code::translation::TranslationDraft;

/// These take the rest of their line, which is no code.
const WITHOUT_CODE: [&str; 5] =
    ["page", "addTagHelper", "removeTagHelper", "tagHelperPrefix", "preservewhitespace"];

impl RazorReader<'_> {
    /// Reads the directive whose `@` is at `start`, if `word` names one.
    pub(super) fn directive(&mut self, start: usize, word: &str) -> Option<usize> {
        let (text, word_end) = (self.text, start + 1 + word.len());
        let next = skip_blanks(text, word_end);
        if matches!(word, "code" | "functions") && starts(text, next, "{") {
            let markup = std::mem::take(&mut self.draft);
            let end = self.block(next, false);
            self.members.append(std::mem::replace(&mut self.draft, markup));
            return Some(end);
        }
        if word == "section" {
            let open = skip_blanks(text, skip(text, next, is_name_byte));
            if starts(text, open, "{") {
                return Some(
                    self.nested(open, |this| this.markup(open + 1, MarkupEnd::ClosingBrace)),
                );
            }
        }
        let before = text[..start].trim_end_matches([' ', '\t', '\u{feff}']);
        if !before.is_empty() && !before.ends_with('\n')
            || !text[word_end..].starts_with(char::is_whitespace)
        {
            return None;
        }
        let end = line_end(text, start);
        let length = text[word_end..end].split("@*").next()?.trim_end().trim_end_matches(';').len();
        let value = trimmed(text, word_end..word_end + length);
        let mut part = TranslationDraft::default();
        match word {
            _ if WITHOUT_CODE.contains(&word) => return Some(end),
            _ if value.is_empty() => return None,
            "using" if !starts(text, next, "(") => {
                self.usings.stand_in(
                    if self.is_shared { "global using " } else { "using " },
                    start..word_end,
                );
                self.usings.wrap("", text, value.clone(), ";\n");
            }
            "namespace" => {
                part.stand_in("namespace ", 0..0);
                part.wrap("", text, value.clone(), " {\n");
                self.namespace = Some(part);
            }
            "inject" => {
                self.members.stand_in("public ", start..word_end);
                self.members.wrap("", text, value.clone(), ";\n");
            }
            "model" => {
                self.members.stand_in("public ", start..start + 1);
                self.members.wrap("", text, value.clone(), " ");
                self.members.stand_in("Model", start + 1..word_end);
                self.members.stand_in(";", value.end..value.end);
                self.members.glue("\n");
            }
            "inherits" | "implements" => {
                part.copy(text, value.clone());
                self.bases.insert(if word == "inherits" { 0 } else { self.bases.len() }, part);
            }
            "typeparam" => {
                part.copy(text, value.start..skip(text, value.start, is_name_byte));
                self.type_parameters.push(part);
            }
            "attribute" => self.attributes.wrap("", text, value.clone(), "\n"),
            "layout" => self.draft.wrap("new ", text, value.clone(), "();\n"),
            "rendermode" if starts(text, value.start, "@") => return Some(value.start),
            "rendermode" => self.expression(value.clone()),
            _ => return None,
        }
        Some(value.end)
    }
}
