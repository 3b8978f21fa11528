//! Markdown, whose definitions are its sections. It is read only when a question names the file.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};

use super::Language;
use super::scanned::{Scanned, ScannedDefinition};
use crate::code::Kind;

pub static MARKDOWN: Language = Language {
    check_caveat: Some("any text is valid Markdown, and the code in it was not checked"),
    ..Language::scanned("markdown", &["md", "markdown", "mdx", "mdc"], sections)
};

fn sections(text: &str) -> Scanned {
    let mut definitions: Vec<ScannedDefinition> = Vec::new();
    let mut open: Vec<(HeadingLevel, usize)> = Vec::new();
    for (level, heading) in headings(text) {
        let end = text[..heading.start].trim_end().len();
        while let Some((_, index)) = open.pop_if(|(outer, _)| *outer >= level) {
            definitions[index].whole.end = end;
        }
        let name = title(text, heading.clone());
        if !name.is_empty() {
            open.push((level, definitions.len()));
            definitions.push(ScannedDefinition::new(name, Kind::Section, heading));
        }
    }
    for (_, index) in open {
        definitions[index].whole.end = text.trim_end().len();
    }
    Scanned { definitions, ..Scanned::default() }
}

/// A heading in a quotation or a list starts no section.
fn headings(text: &str) -> Vec<(HeadingLevel, Range<usize>)> {
    let body = text.trim_start_matches('\u{feff}');
    let skipped = text.len() - body.len();
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    // Front matter can only open a file. Further on, `---` is a rule.
    let has_front_matter = body.starts_with("---") || body.starts_with("+++");
    let parser = Parser::new_ext(body, if has_front_matter { options } else { Options::empty() });
    let (mut headings, mut depth) = (Vec::new(), 0);
    for (event, range) in parser.into_offset_iter() {
        match event {
            Event::Start(tag) => {
                if let (Tag::Heading { level, .. }, 0) = (tag, depth) {
                    headings.push((level, range.start + skipped..range.end + skipped));
                }
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    headings
}

/// The first line of a heading, without the `#` signs around it.
fn title(text: &str, heading: Range<usize>) -> Range<usize> {
    let line = text[heading.clone()].lines().next().unwrap_or_default().trim_end();
    let from_title = line.trim_start().trim_start_matches('#').trim_start();
    let title = match from_title.trim_end_matches('#') {
        closed if closed.ends_with([' ', '\t']) => closed.trim_end(),
        _ => from_title,
    };
    let start = heading.start + line.len() - from_title.len();
    start..start + title.len()
}
