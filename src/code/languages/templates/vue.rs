//! Vue's single-file components.

use std::ops::Range;
use std::path::Path;

use super::brackets::{find, find_outside, is_name_byte, skip, starts, trimmed};
use super::markup::{self, Attribute, Braces, MarkupTag, as_component, pascal_case, pass_over};
use crate::code::Span;
use crate::code::languages::javascript::JAVASCRIPT;
use crate::code::translation::{Translation, TranslationDraft};

/// The elements of HTML and SVG, and Vue's own. Any other name in lower case is a component's.
const ELEMENTS: &str = "a abbr address animate area article aside audio b base bdi bdo blockquote body br button \
    canvas caption circle cite clipPath code col colgroup component data datalist dd defs del desc details dfn \
    dialog div dl dt ellipse em embed fieldset figcaption figure filter footer foreignObject form g h1 h2 h3 h4 h5 \
    h6 head header hgroup hr html i iframe image img input ins kbd label legend li line linearGradient link main \
    map mark marker mask math menu meta meter nav noscript object ol optgroup option output p path pattern picture \
    polygon polyline pre progress q radialGradient rect rp rt ruby s samp script search section select slot small \
    source span stop strong style sub summary sup svg symbol table tbody td template text textarea textPath tfoot \
    th thead time title tr track tspan u ul use var video wbr";
/// How many elements that are left open a closing tag may close.
const MAX_UNCLOSED: usize = 64;
const ENTITIES: [(&str, &str); 5] =
    [("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'")];

pub fn translate(path: &Path, text: &str) -> Translation {
    let (mut draft, mut language, mut at) = (TranslationDraft::default(), &JAVASCRIPT, 0);
    let mut template = Span::default();
    while let Some(start) = find(text, at, "<") {
        let Some(tag) = MarkupTag::at(text, start, Braces::Nowhere) else {
            at = pass_over(&mut draft, text, start);
            continue;
        };
        at = tag.end;
        if tag.opens("template") && tag.value_of(text, "lang").is_none_or(|lang| lang == "html") {
            at = Template { text, draft: &mut draft, open: Vec::new() }.read(&tag);
            template = (start..at).into();
        } else if tag.opens(tag.name) {
            let content = tag.raw_content(text, &mut draft);
            at = content.end;
            if tag.opens_code(text) {
                language = tag.widen(text, language);
                draft.wrap("", text, content, "\n;\n");
            }
        }
    }
    as_component(draft.finish(language), path, template)
}

struct Template<'t> {
    text: &'t str,
    draft: &'t mut TranslationDraft,
    /// Each open element, with the glue that ends the scope of its variables.
    open: Vec<(&'t str, String)>,
}

impl<'t> Template<'t> {
    /// Returns where the template ends.
    fn read(mut self, root: &MarkupTag<'t>) -> usize {
        let (text, mut at) = (self.text, root.end);
        self.open.push((root.name, String::new()));
        // Within an element that has `v-pre`, nothing is code.
        let mut literal_depth = usize::MAX;
        while !self.open.is_empty() && at < text.len() {
            at = skip(text, at, |byte| byte != b'<' && byte != b'{');
            if self.open.len() <= literal_depth {
                literal_depth = usize::MAX;
            }
            if starts(text, at, "{{") && literal_depth == usize::MAX {
                let Some(end) = find(text, at, "}}") else {
                    self.draft.fault(at, "{{ is never closed");
                    break;
                };
                self.decoded("[", at + 2..end, "\n];\n");
                at = end + 2;
            } else if let Some(tag) = MarkupTag::at(text, at, Braces::Nowhere) {
                at = tag.end;
                if tag.is_closing {
                    self.close(tag.name);
                    continue;
                }
                if tag.attribute("v-pre").is_some() {
                    literal_depth = literal_depth.min(self.open.len());
                }
                let closer =
                    if literal_depth == usize::MAX { self.element(&tag) } else { String::new() };
                self.open.push((tag.name, closer));
                if tag.is_empty {
                    self.close(tag.name);
                }
            } else {
                at = pass_over(self.draft, text, at);
            }
        }
        if !self.open.is_empty() {
            self.draft.fault(root.start, "<template> is never closed");
            self.close_from(0);
            return text.len();
        }
        at
    }

    /// Adds code between two bits of glue. Vue reads `a &lt; b` as `a < b`.
    fn decoded(&mut self, before: &str, range: Range<usize>, after: &str) {
        let (text, mut copied) = (self.text, range.start);
        self.draft.glue(before);
        for (offset, _) in text[range.clone()].match_indices('&') {
            let at = range.start + offset;
            let rest = &text[at..range.end];
            if let Some((entity, sign)) = ENTITIES.iter().find(|(it, _)| rest.starts_with(it)) {
                self.draft.copy(text, copied..at);
                copied = at + entity.len();
                self.draft.stand_in(sign, at..copied);
            }
        }
        self.draft.wrap("", text, copied..range.end, after);
    }

    fn close(&mut self, name: &str) {
        let mut innermost = self.open.iter().enumerate().rev().take(MAX_UNCLOSED);
        if let Some((depth, _)) = innermost.find(|(_, (open, _))| open.eq_ignore_ascii_case(name)) {
            self.close_from(depth);
        }
    }

    fn close_from(&mut self, depth: usize) {
        for (_, closer) in self.open.drain(depth..).rev() {
            self.draft.glue(&closer);
        }
    }

    /// Returns the glue that must follow the element.
    fn element(&mut self, tag: &MarkupTag) -> String {
        let mut closer = String::new();
        // The condition does not see the loop's variables, and only the content sees the slot's.
        let mut attributes = Vec::from_iter(&tag.attributes);
        attributes.sort_by_key(|attribute| match attribute.name {
            "v-if" | "v-else-if" => 0,
            "v-for" => 1,
            name if is_slot(name) => 3,
            _ => 2,
        });
        if tag.is_component() || tag.name.contains('-') {
            tag.call(self.draft);
        } else if !ELEMENTS.split_ascii_whitespace().any(|element| element == tag.name) {
            MarkupTag { name: &pascal_case(tag.name), attributes: Vec::new(), ..*tag }
                .call(self.draft);
        }
        for attribute in attributes {
            closer.insert_str(0, self.directive(attribute));
        }
        closer
    }

    fn directive(&mut self, attribute: &Attribute) -> &'static str {
        let (text, name) = (self.text, attribute.name);
        let value = trimmed(text, attribute.value.clone());
        if value.is_empty() {
            return "";
        }
        if name == "v-for" {
            return self.repeat(value);
        } else if is_slot(name) {
            self.draft.wrap("((", text, value, ") => {\n");
            return "});\n";
        } else if name.starts_with('@') || name.starts_with("v-on:") {
            // A handler that is only named is called with the event.
            let is_path =
                text[value.clone()].bytes().all(|byte| is_name_byte(byte) || b".$".contains(&byte));
            if is_path {
                self.draft.wrap("(($event) => ", text, value, "($event));\n");
            } else if text[value.clone()].starts_with("function") {
                self.decoded("[", value, "\n];\n");
            } else {
                self.decoded("(async ($event) => {", value, "\n});\n");
            }
        } else if name.starts_with([':', '.']) || name.starts_with("v-") {
            self.decoded("[", value, "\n];\n");
        }
        ""
    }

    /// `item in items` or `(item, index) of items`.
    fn repeat(&mut self, value: Range<usize>) -> &'static str {
        let text = self.text;
        let is_keyword = |at: &usize| {
            let bytes = &text.as_bytes()[at - 1..value.end];
            matches!(bytes, [before, b'i', b'n', after, ..] | [before, b'o', b'f', after, ..]
                if !is_name_byte(*before) && after.is_ascii_whitespace())
        };
        let Some(keyword) = (value.start + 1..value.end).find(is_keyword) else {
            self.draft.fault(value.start, "v-for needs the form `item in items`");
            return "";
        };
        let mut names = trimmed(text, value.start..keyword);
        if text[names.clone()].starts_with('(') && text[names.clone()].ends_with(')') {
            names = names.start + 1..names.end - 1;
        }
        let comma = find_outside(text, names.clone(), ",").unwrap_or(names.end);
        markup::open_loop(
            self.draft,
            text,
            names.start..comma,
            comma + 1..names.end,
            keyword + 2..value.end,
        )
    }
}

fn is_slot(name: &str) -> bool {
    name.starts_with('#') || name.starts_with("v-slot") || name == "slot-scope"
}
