//! Splices that add, replace and remove one key. Each removal is the inverse of an insertion.

use std::ops::Range;

use jsonc_parser::ast::{Array, Object, ObjectProp};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use serde_json::Value;

use super::style::Style;
use super::{Document, Level, Shape, has_line_break, is_comment, pointer, span};
use crate::host::{Layout, Parsed, Splice, lines, nest, splice};

/// An object or a list: where it lies, with its brackets, and where each of its members does.
pub(super) struct Bracketed {
    whole: Range<usize>,
    members: Vec<Range<usize>>,
    /// Where the value of an object's last member starts.
    last_value: Option<usize>,
}

impl Bracketed {
    fn of_object(object: &Object<'_>) -> Self {
        let members = object.properties.iter().map(span).collect();
        let last_value = object.properties.last().map(|property| property.value.start());
        Self { whole: span(object), members, last_value }
    }

    pub fn of_list(list: &Array<'_>) -> Self {
        Self {
            whole: span(list),
            members: list.elements.iter().map(span).collect(),
            last_value: None,
        }
    }

    /// The blanks, comma and comments before the member at `index`, or before the closing bracket.
    fn gap_before(&self, index: usize) -> Range<usize> {
        let start = index
            .checked_sub(1)
            .map_or(self.whole.start + 1, |previous| self.members[previous].end);
        start..self.members.get(index).map_or(self.whole.end - 1, |member| member.start)
    }
}

impl Document<'_> {
    /// Gives `key` this value, adding the key and the objects around it where they are missing.
    pub fn set(&self, key: &[&str], value: &Value) -> Parsed<Splice> {
        let levels = self.descend(key)?;
        let Some(level) = levels.last() else {
            let whole = Style::new_file(self.is_one_line).value(&nest(key, value.clone()));
            return Ok(lines::appendix(self.text.as_bytes(), &whole));
        };
        if let Some(property) = level.property() {
            return Ok((span(&property.value), self.style_of(property).value(value)));
        }
        let (name, value) = (key[levels.len() - 1], nest(&key[levels.len()..], value.clone()));
        Ok(self.insertion(&Bracketed::of_object(level.object), |style| style.member(name, &value)))
    }

    /// Adds the member that `spell` writes, in the style of those around it.
    pub(super) fn insertion(
        &self,
        container: &Bracketed,
        spell: impl Fn(Style<'_>) -> String,
    ) -> Splice {
        let (at, text) = match container.members.len() {
            0 => self.first_member(container, spell),
            _ => self.further_member(container, spell),
        };
        (at..at, text)
    }

    /// The text of a new member that goes directly before the one at `next`.
    pub fn lead(&self, next: &[&str], name: &str, value: &Value) -> Parsed<String> {
        let style = self.property(next)?.map_or(Style::Inline { gap: " " }, |p| self.style_of(p));
        Ok(format!("{},{}", style.member(name, value), style.separator()))
    }

    /// Removes `key`, and with it each object that held nothing else and is not in `layout`.
    pub fn remove(&self, key: &[&str], layout: &Layout) -> Parsed<Vec<u8>> {
        let bytes = self.text.as_bytes();
        let levels = self.descend(key)?;
        let Some(member) = levels.last().and_then(Level::property) else {
            return Ok(bytes.to_vec());
        };
        let mut doomed = span(member);
        for (depth, level) in levels.iter().enumerate().rev() {
            let shape = layout.objects.get(&pointer(&key[..depth])).copied();
            let whole = match depth.checked_sub(1).and_then(|above| levels[above].property()) {
                Some(property) => span(property),
                None if shape == Some(Shape::Missing) => span(level.object),
                None => 0..bytes.len(),
            };
            let holds_more = level.object.properties.len() > 1
                || self.has_comment(whole.start..doomed.start)
                || self.has_comment(doomed.end..whole.end);
            if holds_more || shape.is_some_and(|shape| shape != Shape::Missing) {
                let index = level.index.unwrap_or_default();
                return Ok(self.without_member(&Bracketed::of_object(level.object), index, shape));
            }
            doomed = if depth == 0 { span(level.object) } else { whole };
        }
        Ok(lines::remove(bytes, doomed, layout.flush))
    }

    fn first_member(
        &self,
        container: &Bracketed,
        spell: impl Fn(Style<'_>) -> String,
    ) -> (usize, String) {
        let inside = container.gap_before(0);
        let sibling = self.root.as_ref().and_then(|root| root.properties.first());
        let spread = has_line_break(&self.text[inside.clone()]);
        if !spread && let Some(style @ Style::Inline { .. }) = sibling.map(|p| self.style_of(p)) {
            return (inside.start, spell(style));
        }
        let is_one_line = self.is_one_line;
        let (eol, step, outer) = (self.eol(), self.step(), self.margin(container.whole.start));
        let style = Style::Lines { eol, margin: &format!("{outer}{step}"), step, is_one_line };
        let text = style.separator() + &spell(style);
        if spread {
            (self.after_remarks(inside), text)
        } else {
            (inside.end, format!("{text}{eol}{outer}"))
        }
    }

    fn further_member(
        &self,
        container: &Bracketed,
        spell: impl Fn(Style<'_>) -> String,
    ) -> (usize, String) {
        let last = container.members.len() - 1;
        // A list has no colon of its own to go by, so the one before it counts.
        let value = container.last_value.unwrap_or(container.whole.start);
        let style = self.style_at(container.members[last].start, value);
        let text = style.separator() + &spell(style);
        let tail = container.gap_before(last + 1);
        let has_trailing_comma = self.comma_in(tail.clone()).is_some();
        if !has_trailing_comma && self.after_remarks(tail.clone()) == tail.start {
            return (tail.start, format!(",{text}"));
        }
        // Without a trailing comma, the last key has a comment beside it. A comma before that comment
        // and a key after it would be two splices, so the new key goes above the last one.
        let gap = if has_trailing_comma { tail } else { container.gap_before(last) };
        let start = self.comma_in(gap.clone()).map_or(gap.start, |comma| comma + 1);
        match style {
            Style::Lines { .. } => (self.after_remarks(start..gap.end), format!("{text},")),
            Style::Inline { .. } if start == container.whole.start + 1 => {
                (start, format!("{},", text.trim_start()))
            }
            Style::Inline { .. } => (start, format!("{text},")),
        }
    }

    pub(super) fn without_member(
        &self,
        container: &Bracketed,
        index: usize,
        shape: Option<Shape>,
    ) -> Vec<u8> {
        let bytes = self.text.as_bytes();
        let (before, after) = (container.gap_before(index), container.gap_before(index + 1));
        let own_comma = self.comma_in(after.clone());
        let comma = own_comma.or_else(|| self.comma_in(before.clone()));

        let mut cut = self.separator_start(before.clone())..after.start;
        let rest = &self.text[after.clone()];
        let next = if own_comma.is_some() { rest.strip_prefix(',').unwrap_or(rest) } else { rest };
        let follows_line_comment =
            matches!(self.tokens(before).last(), Some((Token::CommentLine(_), _)));
        let alone = container.members.len() == 1;
        if follows_line_comment && !next.trim_start_matches([' ', '\t']).starts_with(['\r', '\n']) {
            // The line end stays, or the comment would swallow what comes next.
            cut.start = container.members[index].start;
        } else if alone && !follows_line_comment && shape != Some(Shape::Spread) {
            let had_own_line = self.text[cut.start..].starts_with(['\r', '\n']);
            if had_own_line && next.trim().is_empty() {
                return splice(bytes, cut.start..after.end, "");
            }
        }
        match comma {
            Some(at) if at >= cut.end => {
                [&bytes[..cut.start], &bytes[cut.end..at], &bytes[at + 1..]].concat()
            }
            Some(at) => [&bytes[..at], &bytes[at + 1..cut.start], &bytes[cut.end..]].concat(),
            None => splice(bytes, cut, ""),
        }
    }

    /// Where the blanks at the end of `gap` start, counting at most one line end.
    fn separator_start(&self, gap: Range<usize>) -> usize {
        let text = self.text[gap.clone()].trim_end_matches([' ', '\t']);
        gap.start
            + text
                .strip_suffix(self.eol())
                .or_else(|| text.strip_suffix('\n'))
                .unwrap_or(text)
                .len()
    }

    /// The end of the comments that share a line with the start of `gap`.
    fn after_remarks(&self, gap: Range<usize>) -> usize {
        let mut end = gap.start;
        for (token, range) in self.tokens(gap) {
            if !is_comment(&token) || has_line_break(&self.text[end..range.start]) {
                break;
            }
            end = range.end;
        }
        end
    }

    fn comma_in(&self, gap: Range<usize>) -> Option<usize> {
        self.tokens(gap).find(|(token, _)| *token == Token::Comma).map(|(_, range)| range.start)
    }

    fn style_of(&self, property: &ObjectProp<'_>) -> Style<'_> {
        self.style_at(property.start(), property.value.start())
    }

    /// The style of the member at `start`, whose `value` follows a colon.
    fn style_at(&self, start: usize, value: usize) -> Style<'_> {
        let margin = self.margin(start);
        let line = lines::line_start(self.text.as_bytes(), start);
        if line + margin.len() == start {
            return Style::Lines {
                eol: self.eol(),
                margin,
                step: self.step(),
                is_one_line: self.is_one_line,
            };
        }
        let spaced = self.text[..value].ends_with(' ');
        Style::Inline { gap: if spaced { " " } else { "" } }
    }

    /// The indentation of the line that holds `offset`.
    fn margin(&self, offset: usize) -> &str {
        let line = &self.text[lines::line_start(self.text.as_bytes(), offset)..offset];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// One level of indentation.
    fn step(&self) -> &str {
        let step = self.root.as_ref().and_then(|root| {
            let inner = self.margin(root.properties.first()?.start());
            Some(inner.strip_prefix(self.margin(root.start())).unwrap_or(inner))
        });
        match step {
            None | Some("") => "  ",
            Some(step) => step,
        }
    }

    fn eol(&self) -> &'static str {
        lines::line_end(self.text.as_bytes())
    }
}
