//! Grove's marked blocks in a Markdown file. The file is bytes, so Latin-1 survives.

use std::collections::BTreeMap;
use std::ops::Range;

use bstr::ByteSlice;
use pulldown_cmark::{Event, Parser, Tag};

use super::{Fault, Layout, Parsed, Splice, lines, merge, refuse_utf16};

/// The name of grove's own block, which its markers leave out.
pub const OWN_BLOCK: &str = "grove";
/// What every marker starts with.
pub const MARKER_START: &str = "<!-- grove:";

/// Where a block lies.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    /// From the start of the first marker's line to the last marker's line end.
    pub lines: Range<usize>,
    /// Between the two markers' lines.
    pub inside: Range<usize>,
}

/// A line that opens or closes a block.
pub struct Marker<'a> {
    opens: bool,
    name: &'a str,
    pub line: Range<usize>,
}

/// The file's blocks, by name.
pub fn blocks(bytes: &[u8]) -> Parsed<BTreeMap<String, Block>> {
    refuse_utf16(bytes)?;
    let fault = |marker: &Marker<'_>, cause: &str| {
        let (start, end) = (spelt("start", marker.name), spelt("end", marker.name));
        let hint = format!("leave one line `{start}` and, below it, one line `{end}`, or neither");
        Err(Fault::new(marker.line.start, cause, hint).or_merge_conflict(bytes))
    };
    let unclosed = "a start marker with no end marker on a line of its own";
    let mut open: Option<Marker<'_>> = None;
    let mut blocks = BTreeMap::new();
    for marker in markers(bytes) {
        match open.take() {
            _ if blocks.contains_key(marker.name) => {
                return fault(&marker, "a repeated grove marker");
            }
            None if marker.opens => open = Some(marker),
            None => return fault(&marker, "an end marker with no start marker before it"),
            Some(start) if start.name != marker.name => return fault(&start, unclosed),
            Some(_) if marker.opens => return fault(&marker, "a repeated start marker"),
            Some(Marker { line: start, .. }) => {
                let (lines, inside) = (start.start..marker.line.end, start.end..marker.line.start);
                blocks.insert(marker.name.to_owned(), Block { lines, inside });
            }
        }
    }
    match open {
        Some(start) => fault(&start, unclosed),
        None => Ok(blocks),
    }
}

fn spelt(edge: &str, name: &str) -> String {
    match name {
        OWN_BLOCK => format!("{MARKER_START}{edge} -->"),
        _ => format!("{MARKER_START}{edge} {name} -->"),
    }
}

/// `text` between the markers. The blank lines are where formatters want them.
pub fn marked(name: &str, text: &str) -> String {
    format!("{}\n\n{}\n\n{}", spelt("start", name), trimmed(text), spelt("end", name))
}

/// Without the blank lines around it. The first line keeps its indentation, which can make it code.
pub fn trimmed(text: &str) -> &str {
    let first = text.len() - text.trim_ascii_start().len();
    text[lines::line_start(text.as_bytes(), first)..].trim_ascii_end()
}

/// The splice that has a block hold `text`.
pub fn replacement(bytes: &[u8], block: &Block, name: &str, text: &str) -> Splice {
    let eol = lines::line_end(&bytes[block.lines.clone()]);
    (block.lines.clone(), marked(name, text).replace('\n', eol))
}

pub fn append(bytes: &[u8], name: &str, text: &str) -> Parsed<Vec<u8>> {
    let appended = lines::append(bytes, &marked(name, text));
    let hint = "close the fence";
    let cause = "this code fence is never closed, so it would swallow grove's block";
    match blocks(&appended) {
        Ok(blocks) if blocks.contains_key(name) => Ok(appended),
        outcome => match unclosed_fence(bytes) {
            Some(fence) => Err(Fault::new(fence, cause, hint)),
            None => outcome.and(Err(Fault::new(bytes.len(), cause, hint))),
        },
    }
}

/// Where a code block starts that would go on through any text after the file's.
pub fn unclosed_fence(bytes: &[u8]) -> Option<usize> {
    if !has_fence(bytes) {
        return None;
    }
    let longer = [bytes, b"\n\nx"].concat();
    let last = code_blocks(&longer).pop()?;
    if last.end == longer.len() { Some(last.start) } else { None }
}

pub fn remove(bytes: &[u8], name: &str, layout: &Layout) -> Parsed<Vec<u8>> {
    Ok(match blocks(bytes)?.remove(name) {
        Some(block) => lines::remove(bytes, block.lines, layout.flush),
        None => bytes.to_vec(),
    })
}

/// The lines outside code that hold a marker and nothing else.
pub fn markers(bytes: &[u8]) -> Vec<Marker<'_>> {
    let mut found = Vec::new();
    let mut start = lines::line_start(bytes, lines::line_stop(bytes, 0));
    for line in bytes[start..].lines_with_terminator() {
        if let Some((opens, name)) = read_marker(line.trim_ascii()) {
            found.push(Marker { opens, name, line: start..lines::line_stop(bytes, start) });
        }
        start += line.len();
    }
    let is_indented = |marker: &Marker<'_>| bytes[marker.line.start].is_ascii_whitespace();
    if !found.is_empty() && (found.iter().any(is_indented) || has_fence(bytes)) {
        let code = code_blocks(bytes);
        found.retain(|marker| is_outside(&code, &marker.line));
    }
    found
}

/// Where the first conflict of a merge starts. One in a code block is an example.
pub fn conflict_outside_code(bytes: &[u8]) -> Option<usize> {
    merge::sides(bytes)?;
    let code = code_blocks(bytes);
    merge::markers(bytes).into_iter().find(|&at| is_outside(&code, &(at..at + 1)))
}

fn read_marker(line: &[u8]) -> Option<(bool, &str)> {
    let (start, rest) = line.split_at_checked(MARKER_START.len())?;
    if !start.eq_ignore_ascii_case(MARKER_START.as_bytes()) {
        return None;
    }
    let words = str::from_utf8(rest).ok()?.strip_suffix(" -->")?;
    let (edge, name) = words.split_once(' ').unwrap_or((words, OWN_BLOCK));
    let opens = edge.eq_ignore_ascii_case("start");
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    if is_name && (opens || edge.eq_ignore_ascii_case("end")) { Some((opens, name)) } else { None }
}

fn has_fence(bytes: &[u8]) -> bool {
    bytes.contains_str("```") || bytes.contains_str("~~~")
}

/// The Markdown files that an agent with `@path` imports would read along with this one.
/// Those in grove's blocks do not count, or where a block goes would depend on where it is.
pub fn imports(bytes: &[u8]) -> Vec<&str> {
    let mut found = Vec::new();
    for at in bytes.find_iter("@") {
        if lines::body(&bytes[..at]).last().is_some_and(|before| !before.is_ascii_whitespace()) {
            continue;
        }
        let word = bytes[at + 1..].split(|byte| byte.is_ascii_whitespace() || *byte == b'#').next();
        if let Ok(path) = str::from_utf8(word.unwrap_or_default())
            && path.ends_with(".md")
        {
            found.push((at, path));
        }
    }
    if !found.is_empty() {
        let quoted = stretches(bytes, |event| {
            matches!(
                event,
                Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock)
                    | Event::Code(_)
                    | Event::InlineHtml(_)
            )
        });
        let blocks = blocks(bytes).unwrap_or_default();
        found.retain(|(at, _)| {
            is_outside(&quoted, &(*at..at + 1))
                && !blocks.values().any(|block| block.lines.contains(at))
        });
    }
    found.into_iter().map(|(_, path)| path).collect()
}

fn is_outside(sorted: &[Range<usize>], range: &Range<usize>) -> bool {
    let next = sorted.partition_point(|stretch| stretch.end <= range.start);
    sorted.get(next).is_none_or(|stretch| stretch.start >= range.end)
}

/// The fenced and the indented code blocks, in order.
fn code_blocks(bytes: &[u8]) -> Vec<Range<usize>> {
    stretches(bytes, |event| matches!(event, Event::Start(Tag::CodeBlock(_))))
}

/// Where the parts of the document lie that are `wanted`, in order.
fn stretches(bytes: &[u8], wanted: fn(&Event<'_>) -> bool) -> Vec<Range<usize>> {
    let body = lines::body(bytes);
    let skipped = lines::body_start(bytes);
    // Only ASCII decides where a block starts, and one letter for each other byte keeps the offsets.
    let plain = |(at, &byte): (usize, &u8)| match byte {
        b'\r' if body.get(at + 1) != Some(&b'\n') => '\n',
        _ if byte.is_ascii() => char::from(byte),
        _ => 'x',
    };
    let ascii: String = body.iter().enumerate().map(plain).collect();
    Parser::new(&ascii)
        .into_offset_iter()
        .filter(|(event, _)| wanted(event))
        .map(|(_, range)| range.start + skipped..range.end + skipped)
        .collect()
}
