//! Adding and removing many of grove's members in one file: its blocks, or its entries under a key.
//!
//! Members keep one order whenever they were added, so that a file's bytes do not depend on its
//! history. The file is parsed a few times, however many members there are.

use std::ops::Range;

use serde_json::Value;

use super::{Document, Layout, Parsed, Splice, Syntax, lines, markdown, splice_all};

/// A part of a file that holds members by name.
pub trait Container {
    type Content: ?Sized;

    /// Where each member lies, if it is written in one piece.
    fn spans(&self, bytes: &[u8], names: &[&str]) -> Parsed<Vec<Option<Range<usize>>>>;

    /// For each name and content, the text that goes directly before the member that is named last.
    fn leads(&self, bytes: &[u8], new: &[(&str, &Self::Content, &str)]) -> Parsed<Vec<String>>;

    fn append(&self, bytes: &[u8], name: &str, content: &Self::Content) -> Parsed<Vec<u8>>;

    fn remove(&self, bytes: &[u8], name: &str, layout: &Layout) -> Parsed<Vec<u8>>;
}

/// Adds the `members` that have content, each before the next in the list. The others are there already.
pub fn add<C: Container>(
    container: &C,
    bytes: &[u8],
    members: &[(&str, Option<&C::Content>)],
) -> Parsed<Vec<u8>> {
    let mut members = members.to_vec();
    let mut bytes = bytes.to_vec();
    if let Some((name, last)) = members.last_mut()
        && let Some(content) = last.take()
    {
        bytes = container.append(&bytes, name, content)?;
    }
    if members.iter().all(|(_, content)| content.is_none()) {
        return Ok(bytes);
    }
    let names: Vec<_> = members.iter().map(|(name, _)| *name).collect();
    let (mut waiting, mut placed, mut offsets) = (Vec::new(), Vec::new(), Vec::new());
    for (&(name, content), span) in members.iter().zip(container.spans(&bytes, &names)?) {
        match (content, span) {
            (Some(content), _) => waiting.push((name, content)),
            (None, Some(span)) => {
                offsets.extend(waiting.iter().map(|_| span.start..span.start));
                placed.extend(waiting.drain(..).map(|(new, content)| (new, content, name)));
            }
            (None, None) => {}
        }
    }
    let leads = container.leads(&bytes, &placed)?;
    bytes = splice_all(&bytes, offsets.into_iter().zip(leads).collect());
    for (name, content) in waiting {
        bytes = container.append(&bytes, name, content)?;
    }
    Ok(bytes)
}

/// Removes the `members` that are marked `true`. This is the inverse of [`add`], in any order.
pub fn remove<C: Container>(
    container: &C,
    bytes: &[u8],
    members: &[(&str, bool)],
    layout: &Layout,
) -> Parsed<Vec<u8>> {
    if members.iter().all(|(_, goes)| !goes) {
        return Ok(bytes.to_vec());
    }
    let names: Vec<_> = members.iter().map(|(name, _)| *name).collect();
    let mut members: Vec<_> = container.spans(bytes, &names)?.into_iter().zip(members).collect();
    members.sort_by_key(|(span, _)| span.as_ref().map_or(usize::MAX, |span| span.start));

    let mut cuts: Vec<Splice> = Vec::new();
    let mut rest = Vec::new();
    for (index, (span, member)) in members.iter().enumerate() {
        let next = members.get(index + 1).and_then(|(span, _)| span.as_ref());
        match (span, next, member) {
            (Some(span), Some(next), (_, true))
                if matches!(bytes[span.end..next.start].trim_ascii(), b"" | b",") =>
            {
                cuts.push((span.start..next.start, String::new()));
            }
            _ => rest.push(**member),
        }
    }
    let mut bytes = splice_all(bytes, cuts);
    for (index, (name, goes)) in rest.into_iter().enumerate().rev() {
        if goes {
            // Only the first member can have started the file.
            let layout = Layout { flush: layout.flush && index == 0, ..layout.clone() };
            bytes = container.remove(&bytes, name, &layout)?;
        }
    }
    Ok(bytes)
}

/// The marked blocks of a Markdown file.
pub struct Blocks;

impl Container for Blocks {
    type Content = str;

    fn spans(&self, bytes: &[u8], names: &[&str]) -> Parsed<Vec<Option<Range<usize>>>> {
        let blocks = markdown::blocks(bytes)?;
        Ok(names.iter().map(|name| Some(blocks.get(*name)?.lines.clone())).collect())
    }

    fn leads(&self, bytes: &[u8], new: &[(&str, &str, &str)]) -> Parsed<Vec<String>> {
        let blocks = markdown::blocks(bytes)?;
        let lead = |&(name, text, next): &(&str, &str, &str)| {
            let eol =
                lines::line_end(blocks.get(next).map_or(bytes, |next| &bytes[next.lines.clone()]));
            format!("{}\n\n", markdown::marked(name, text)).replace('\n', eol)
        };
        Ok(new.iter().map(lead).collect())
    }

    fn append(&self, bytes: &[u8], name: &str, text: &str) -> Parsed<Vec<u8>> {
        markdown::append(bytes, name, text)
    }

    fn remove(&self, bytes: &[u8], name: &str, layout: &Layout) -> Parsed<Vec<u8>> {
        markdown::remove(bytes, name, layout)
    }
}

/// The object or table at `key` in a JSON or TOML file.
pub struct Object<'k> {
    pub syntax: Syntax,
    pub key: &'k [&'k str],
}

impl<'k> Object<'k> {
    fn key_of<'n>(&self, name: &'n str) -> Vec<&'n str>
    where
        'k: 'n,
    {
        [self.key, &[name]].concat()
    }
}

impl Container for Object<'_> {
    type Content = Value;

    fn spans(&self, bytes: &[u8], names: &[&str]) -> Parsed<Vec<Option<Range<usize>>>> {
        let document = self.syntax.parse(bytes)?;
        let span = |name: &&str| match &document {
            Document::Json(json) => json.member_span(&self.key_of(name)),
            Document::Toml(toml) => toml.member_span(&self.key_of(name)),
        };
        names.iter().map(span).collect()
    }

    fn leads(&self, bytes: &[u8], new: &[(&str, &Value, &str)]) -> Parsed<Vec<String>> {
        let document = self.syntax.parse(bytes)?;
        let lead = |&(name, value, next): &(&str, &Value, &str)| match &document {
            Document::Json(json) => json.lead(&self.key_of(next), name, value),
            Document::Toml(toml) => toml.lead(&self.key_of(name), value),
        };
        new.iter().map(lead).collect()
    }

    fn append(&self, bytes: &[u8], name: &str, value: &Value) -> Parsed<Vec<u8>> {
        self.syntax.set(bytes, &self.key_of(name), value)
    }

    fn remove(&self, bytes: &[u8], name: &str, layout: &Layout) -> Parsed<Vec<u8>> {
        self.syntax.remove(bytes, &self.key_of(name), layout)
    }
}
