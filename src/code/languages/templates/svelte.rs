//! Svelte's components.

use std::ops::Range;
use std::path::Path;

use super::brackets::{
    closing, find, find_outside, is_name_byte, skip, skip_blanks, starts, trimmed,
};
use super::markup::{self, Attribute, Braces, MarkupTag, as_component, pass_over};
use crate::code::Span;
use crate::code::languages::javascript::JAVASCRIPT;
use crate::code::translation::{Translation, TranslationDraft};

/// The directives that call the function which they name.
const CALLING: [&str; 5] = ["use", "transition", "in", "out", "animate"];
/// Ends the function that stands for a branch.
const END_OF_BRANCH: &str = "});\n";

struct SvelteReader<'t> {
    text: &'t str,
    draft: TranslationDraft,
    open: Vec<OpenScope<'t>>,
}

/// A block such as `{#if}`, or an element that has variables from `let:`.
struct OpenScope<'t> {
    name: &'t str,
    start: usize,
    is_block: bool,
    closer: &'static str,
}

pub fn translate(path: &Path, text: &str) -> Translation {
    let mut reader = SvelteReader { text, draft: TranslationDraft::default(), open: Vec::new() };
    let (mut language, mut at) = (&JAVASCRIPT, 0);
    while at < text.len() {
        at = skip(text, at, |byte| byte != b'<' && byte != b'{');
        if starts(text, at, "{") {
            at = reader.braces(at);
        } else if let Some(tag) = MarkupTag::at(text, at, Braces::Everywhere) {
            at = tag.end;
            if tag.opens("script") || tag.opens("style") {
                let content = tag.raw_content(text, &mut reader.draft);
                at = content.end;
                if tag.opens_code(text) && reader.open.is_empty() {
                    language = tag.widen(text, language);
                    reader.draft.wrap("", text, content, "\n;\n");
                }
            } else {
                reader.element(&tag);
            }
        } else {
            at = pass_over(&mut reader.draft, text, at);
        }
    }
    while let Some(open) = reader.close() {
        reader.draft.fault(open.start, format!("{} is never closed", open.name));
    }
    as_component(reader.draft.finish(language), path, Span::default())
}

impl<'t> SvelteReader<'t> {
    fn close(&mut self) -> Option<OpenScope<'t>> {
        let open = self.open.pop()?;
        self.draft.glue(open.closer);
        Some(open)
    }

    fn element(&mut self, tag: &MarkupTag<'t>) {
        let is_in_namesake =
            self.open.last().is_some_and(|open| !open.is_block && open.name == tag.name);
        if tag.is_closing {
            if is_in_namesake {
                self.close();
            }
            return;
        }
        if tag.is_component() {
            tag.call(&mut self.draft);
        }
        let (variables, others): (Vec<_>, Vec<_>) =
            tag.attributes.iter().partition(|attribute| attribute.name.starts_with("let:"));
        for attribute in others {
            self.attribute(attribute);
        }
        // A component's content may have constants, which need a scope too.
        if tag.is_empty || variables.is_empty() && !is_in_namesake && !tag.is_component() {
            return;
        }
        self.draft.glue("((");
        for Attribute { name, start, value, .. } in variables {
            let pattern = match value.len() {
                0 | 1 => start + "let:".len()..start + name.len(),
                _ => value.start + 1..value.end - 1,
            };
            self.draft.wrap("", self.text, pattern, ",");
        }
        self.draft.glue(") => {\n");
        self.open.push(OpenScope {
            name: tag.name,
            start: tag.start,
            is_block: false,
            closer: END_OF_BRANCH,
        });
    }

    fn attribute(&mut self, attribute: &Attribute) {
        let text = self.text;
        if let Some((directive, rest)) = attribute.name.split_once(':')
            && CALLING.contains(&directive)
        {
            let start = attribute.start + directive.len() + 1;
            let length = rest.find('|').unwrap_or(rest.len());
            self.draft.wrap("", text, start..start + length, "();\n");
        }
        let mut at = attribute.value.start;
        while let Some(open) = find(&text[..attribute.value.end], at, "{") {
            at = self.braces(open);
        }
    }

    /// Reads what starts with the brace at `open`, and returns where it ends.
    fn braces(&mut self, open: usize) -> usize {
        let text = self.text;
        let start = skip_blanks(text, open + 1);
        let word_end = skip(text, start + 1, is_name_byte);
        let is_end = starts(text, start, "/") && word_end > start + 1;
        let Some(end) = (if is_end { find(text, start, "}") } else { closing(text, open) }) else {
            self.draft.fault(open, "{ is never closed");
            return text.len();
        };
        let (word, rest) = (text.get(start..word_end).unwrap_or_default(), word_end..end);
        match word {
            _ if is_end => self.end_block(&word[1..], open, end),
            _ if word.starts_with('#') => {
                let closer = self.start_block(word, rest);
                self.open.push(OpenScope { name: word, start: open, is_block: true, closer });
            }
            ":else" | ":then" | ":catch" => self.next_branch(word, open, rest),
            "@const" => self.draft.wrap("const ", text, rest, "\n;\n"),
            _ if word.starts_with('@') => markup::expression(&mut self.draft, text, rest),
            _ => markup::expression(&mut self.draft, text, open + 1..end),
        }
        end + 1
    }

    fn start_block(&mut self, word: &str, rest: Range<usize>) -> &'static str {
        let text = self.text;
        match word {
            "#snippet" => {
                self.draft.stand_in("function ", rest.start - "{#snippet".len()..rest.start);
                self.draft.wrap("", text, trimmed(text, rest), " {\n");
                return "}\n";
            }
            "#each" if let Some(keyword) = self.keyword(rest.clone(), "as") => {
                let key = find_outside(text, keyword.end..rest.end, "(").unwrap_or(rest.end);
                let comma = find_outside(text, keyword.end..key, ",").unwrap_or(key);
                let items = rest.start..keyword.start;
                let closer = markup::open_loop(
                    &mut self.draft,
                    text,
                    keyword.end..comma,
                    comma + 1..key,
                    items,
                );
                markup::expression(&mut self.draft, text, key..rest.end);
                return closer;
            }
            "#await"
                if let Some(keyword) = self
                    .keyword(rest.clone(), "then")
                    .or_else(|| self.keyword(rest.clone(), "catch")) =>
            {
                markup::expression(&mut self.draft, text, rest.start..keyword.start);
                self.draft.wrap("((", text, keyword.end..rest.end, ") => {\n");
            }
            _ => {
                markup::expression(&mut self.draft, text, rest);
                self.draft.glue("(() => {\n");
            }
        }
        END_OF_BRANCH
    }

    /// The last place where a word stands by itself, outside any bracket.
    fn keyword(&self, range: Range<usize>, word: &str) -> Option<Range<usize>> {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let next = |from: usize| find_outside(text, from..range.end, word);
        let places = std::iter::successors(next(range.start), |at| next(at + word.len()));
        let stands_alone = |at: &usize| {
            bytes[at - 1].is_ascii_whitespace() && !is_name_byte(bytes[at + word.len()])
        };
        places.filter(stands_alone).last().map(|at| at..at + word.len())
    }

    fn next_branch(&mut self, word: &str, open: usize, rest: Range<usize>) {
        let (text, rest) = (self.text, trimmed(self.text, rest));
        let Some(block) = self.close() else {
            return self.draft.fault(open, format!("{word} is outside any block"));
        };
        if word == ":else" {
            markup::expression(&mut self.draft, text, rest.start + "if".len()..rest.end);
            self.draft.glue("(() => {\n");
        } else {
            self.draft.wrap("((", text, rest, ") => {\n");
        }
        self.open.push(OpenScope { closer: END_OF_BRANCH, ..block });
    }

    fn end_block(&mut self, name: &str, open: usize, end: usize) {
        // A snippet's text ends with its closing mark.
        self.draft.stand_in(" ", end..end + 1);
        if self.close().is_none_or(|block| block.name.strip_prefix('#') != Some(name)) {
            self.draft.fault(open, format!("/{name} does not close the innermost block"));
        }
    }
}
