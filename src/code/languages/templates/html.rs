//! HTML: its scripts, and handlers such as `onclick`.

use std::ops::Range;
use std::path::Path;

use super::brackets::{find, line_end, skip, starts};
use super::markup::{Braces, MarkupTag, pass_over};
use crate::code::Span;
use crate::code::languages::javascript::JAVASCRIPT;
use crate::code::translation::{Translation, TranslationDraft};

/// The marks of the languages in which servers fill in a page.
const SERVER_MARKS: [(&str, &str); 5] =
    [("{{", "}}"), ("{%", "%}"), ("{#", "#}"), ("<%", "%>"), ("<?", "?>")];
/// In double braces these steer the template, and give no value.
const CONTROL_WORDS: [&str; 7] = ["if", "else", "end", "range", "with", "define", "block"];
/// How far from its opening mark the closing one is looked for.
const MAX_MARKED_BYTES: usize = 400;

pub fn translate(_: &Path, text: &str) -> Translation {
    let (mut draft, mut at) = (TranslationDraft::default(), 0);
    let mut includes = Vec::new();
    while let Some(start) = find(text, at, "<") {
        let Some(tag) = MarkupTag::at(text, start, Braces::Nowhere) else {
            at = pass_over(&mut draft, text, start);
            continue;
        };
        at = tag.end;
        for handler in &tag.attributes {
            let code = &text[handler.value.clone()];
            // A character reference would have to be decoded first.
            let is_escaped =
                ["&quot;", "&amp;", "&lt;", "&gt;", "&#"].iter().any(|mark| code.contains(mark));
            let is_event = handler.name.get(..2).is_some_and(|on| on.eq_ignore_ascii_case("on"));
            if is_event && code.contains('(') && !is_escaped {
                draft.glue("((event) => {");
                script(&mut draft, text, handler.value.clone());
                draft.glue("\n});\n");
            }
        }
        if ["script", "style", "textarea"].iter().any(|name| tag.opens(name)) {
            let content = tag.raw_content(text, &mut draft);
            at = content.end;
            if tag.opens_code(text) {
                includes.extend(included_by(&tag, text));
                script(&mut draft, text, content);
                draft.glue("\n;\n");
            }
        }
    }
    let mut translation = draft.finish(&JAVASCRIPT);
    translation.origins.includes = includes;
    translation
}

/// The project's file that a script loads, unless that is a module, which keeps its names.
fn included_by(script: &MarkupTag, text: &str) -> Option<(Span, String)> {
    let place = script.attribute("src")?.value.clone();
    let path = &text[place.clone()];
    if path.contains("//")
        || path.contains(['{', '<'])
        || script.value_of(text, "type") == Some("module")
    {
        return None;
    }
    let prefix = if path.starts_with('/') { "" } else { "./" };
    Some((place.into(), format!("{prefix}{path}")))
}

/// Copies a script, with a name in place of each value that a server fills in.
fn script(draft: &mut TranslationDraft, text: &str, range: Range<usize>) {
    let text = &text[..range.end];
    let (mut copied, mut at) = (range.start, range.start);
    while at < text.len() {
        at = skip(text, at, |byte| byte != b'{' && byte != b'<');
        let Some(end) = server_code_end(text, at) else {
            at += 1;
            continue;
        };
        let inner = text[at + 2..end].trim_start_matches(['-', ' ']);
        let word = inner.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next();
        let is_control =
            inner.starts_with(['#', '/']) || word.is_some_and(|word| CONTROL_WORDS.contains(&word));
        let is_value = starts(text, at, "{{") && !is_control || inner.starts_with('=');
        let is_whole_value = text[copied..at].trim_end().ends_with(['=', ':', '(', ','])
            && text[end..].starts_with([';', ',', ')']);
        draft.wrap("", text, copied..at, if is_value || is_whole_value { "_" } else { " " });
        (copied, at) = (end, end);
    }
    draft.copy(text, copied..text.len());
}

fn server_code_end(text: &str, at: usize) -> Option<usize> {
    let (_, closer) = SERVER_MARKS.into_iter().find(|(opener, _)| starts(text, at, opener))?;
    let near = &text[..text.floor_char_boundary(at + MAX_MARKED_BYTES)];
    // In JSX, `style={{ top: 1 }}` is an object.
    let end = find(&near[..line_end(near, at)], at + 2, closer)?;
    let is_object = text[..at].ends_with('=') && text[at..end].contains(": ");
    if is_object { None } else { Some(end + closer.len()) }
}
