//! What a Markdown document says: its structure and its words, and not how they are spelt.

use std::fmt::Write;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::snippet;
use crate::host::front_matter;

/// Markdown in a code block is formatted too. Deeper than this, it is compared as it is.
const MAX_NESTING: usize = 2;
/// Starts a note on the structure. No text has it, since Markdown replaces it.
const MARK: char = '\0';
const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);

/// Adds to `out` a form of `text` that a formatter does not change.
pub fn describe(out: &mut String, text: &str, nesting: usize) {
    let mut body = text;
    if let Ok(Some((yaml, start))) = front_matter::bounds(text) {
        snippet::describe(out, "yaml", &text[yaml]);
        body = &text[start..];
    }
    describe_body(out, body, nesting);
}

pub fn describe_body(out: &mut String, body: &str, nesting: usize) {
    // The parser drops text that a model reads, such as a second `[//]: # (note)`.
    out.extend(body.chars().filter(|c| c.is_alphabetic()).map(|c| c.to_ascii_lowercase()));
    let parser = Parser::new_ext(body, OPTIONS);
    let mut targets: Vec<_> =
        parser.reference_definitions().iter().map(|(_, link)| link.dest.to_string()).collect();
    targets.sort();
    let _ = write!(out, "{MARK}{targets:?}");

    let mut words = Words { out, has_gap: false, is_at_start: true };
    let mut code: Option<(String, String)> = None;
    let mut follows_paragraph = false;
    let mut end_of_cells = 0;
    for (event, range) in parser.into_offset_iter() {
        match event {
            Event::End(TagEnd::TableCell) => end_of_cells = range.end,
            // It also drops the cells that the header lacks, which a `|` in a code span makes.
            Event::End(TagEnd::TableRow) => {
                let surplus = body.get(end_of_cells..range.end).unwrap_or_default();
                words.text(&surplus.replace(['|', '\\', ' ', '\t', '\n'], ""));
            }
            _ => {}
        }
        let ends_paragraph = event == Event::End(TagEnd::Paragraph);
        match (event, &mut code) {
            (Event::Text(text), Some((_, lines))) => lines.push_str(&text),
            (_, Some((label, lines))) => {
                words.mark(format_args!("code {label}"));
                match label.split([' ', '{', ':']).next().unwrap_or_default() {
                    "md" | "markdown" | "mdx" if nesting < MAX_NESTING => {
                        describe(words.out, lines, nesting + 1);
                    }
                    language => snippet::describe(words.out, language, lines),
                }
                words.mark(format_args!("end"));
                code = None;
            }
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))), _) => {
                code = Some((label.to_lowercase(), String::new()));
            }
            (Event::Start(Tag::CodeBlock(_)), _) => code = Some(Default::default()),
            // A list item has a paragraph only if blank lines part the items, which formatters decide.
            (Event::Start(Tag::Paragraph), _) if !follows_paragraph => {}
            (Event::End(TagEnd::Paragraph), _) => {}
            (event, _) => words.event(event),
        }
        follows_paragraph = ends_paragraph;
    }
}

/// What [`describe_body`] passes over although it may carry meaning: the punctuation of code, and
/// whether a mark in the prose is `_` or `*`.
pub fn spelling(body: &str) -> String {
    let (mut spelling, mut is_in_code) = (String::new(), false);
    for event in Parser::new_ext(body, OPTIONS) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_code = true,
            Event::End(TagEnd::CodeBlock) => is_in_code = false,
            Event::Text(text) if is_in_code => spelling.push_str(&text),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                spelling.extend(text.matches(['_', '*']));
            }
            _ => {}
        }
    }
    spelling
}

struct Words<'o> {
    out: &'o mut String,
    has_gap: bool,
    is_at_start: bool,
}

impl Words<'_> {
    fn event(&mut self, event: Event<'_>) {
        match event {
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.text(&text),
            Event::SoftBreak => self.has_gap = true,
            Event::Code(code) => {
                self.text("`");
                self.out.push_str(&code);
                self.text("`");
            }
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => self.text("*"),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => self.text("**"),
            Event::Start(Tag::Link { dest_url, title, .. }) => {
                self.mark(format_args!("link {dest_url} {title}"));
            }
            Event::Start(Tag::Image { dest_url, title, .. }) => {
                self.mark(format_args!("image {dest_url} {title}"));
            }
            Event::Start(Tag::Heading { level, .. }) => self.mark(format_args!("{level}")),
            Event::Start(Tag::List(first)) => self.mark(format_args!("list {first:?}")),
            Event::Start(Tag::Item) => self.mark(format_args!("item")),
            Event::Start(Tag::BlockQuote(_)) => self.mark(format_args!("quote")),
            Event::Start(Tag::TableRow) => self.mark(format_args!("row")),
            Event::Start(Tag::FootnoteDefinition(name)) | Event::FootnoteReference(name) => {
                self.mark(format_args!("note {name}"));
            }
            Event::Start(Tag::Strikethrough) => self.mark(format_args!("struck")),
            Event::TaskListMarker(is_done) => self.mark(format_args!("task {is_done}")),
            Event::Rule => self.mark(format_args!("rule")),
            Event::End(_) => self.mark(format_args!("end")),
            _ => self.mark(format_args!("part")),
        }
    }

    fn mark(&mut self, note: std::fmt::Arguments<'_>) {
        let _ = write!(self.out, "{MARK}{note}{MARK}");
        self.is_at_start = true;
    }

    fn text(&mut self, text: &str) {
        for piece in text.split_inclusive(|c: char| c.is_ascii_whitespace()) {
            let word = piece.trim_ascii_end();
            if !word.is_empty() {
                if self.has_gap && !self.is_at_start && !self.joins_wide_text(word) {
                    self.out.push(' ');
                }
                // Formatters trade one mark of emphasis for the other, also where a glob was meant.
                self.out.extend(word.chars().map(|c| if c == '_' { '*' } else { c }));
                (self.has_gap, self.is_at_start) = (false, false);
            }
            self.has_gap |= word.len() < piece.len();
        }
    }

    /// Chinese and Japanese have no spaces, and a line of them may be broken anywhere.
    fn joins_wide_text(&self, word: &str) -> bool {
        let is_wide = |c: char| matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
        word.starts_with(is_wide) && self.out.ends_with(is_wide)
    }
}
