//! Grove's marked block in a Markdown file. The file is bytes, so Latin-1 survives.

use std::ops::Range;

use bstr::ByteSlice;
use pulldown_cmark::{Event, Parser, Tag};

use super::{Fault, Layout, Parsed, lines, refuse_utf16, splice};

pub const START: &str = "<!-- grove:start -->";
pub const END: &str = "<!-- grove:end -->";

/// Where a block lies.
#[derive(Debug, PartialEq, Eq)]
pub struct Block {
    /// From the start of the first marker's line to the last marker's line end.
    pub lines: Range<usize>,
    /// Between the two markers' lines.
    pub inside: Range<usize>,
}

pub fn find(bytes: &[u8]) -> Parsed<Option<Block>> {
    refuse_utf16(bytes)?;
    let fault = |line: &Range<usize>, cause: &str| {
        let hint = format!("leave one line `{START}` and, below it, one line `{END}`, or neither");
        Err(Fault::new(line.start, cause, hint).or_merge_conflict(bytes))
    };
    let mut open = None;
    let mut block = None;
    for (marker, line) in markers(bytes) {
        match (marker, open.take()) {
            _ if block.is_some() => return fault(&line, "a repeated grove marker"),
            (START, None) => open = Some(line),
            (START, Some(_)) => return fault(&line, "a repeated start marker"),
            (_, None) => return fault(&line, "an end marker with no start marker before it"),
            (_, Some(start)) => {
                block = Some(Block { lines: start.start..line.end, inside: start.end..line.start });
            }
        }
    }
    match open {
        Some(line) => fault(&line, "a start marker with no end marker on a line of its own"),
        None => Ok(block),
    }
}

/// `text` between the markers. The blank lines are where formatters want them.
pub fn marked(text: &str) -> String {
    format!("{START}\n\n{}\n\n{END}", text.trim())
}

/// Replaces the block with one that holds `text`, or appends such a block.
pub fn set(bytes: &[u8], text: &str) -> Parsed<Vec<u8>> {
    if let Some(block) = find(bytes)? {
        let eol = lines::line_end(&bytes[block.lines.clone()]);
        return Ok(splice(bytes, block.lines, &marked(text).replace('\n', eol)));
    }
    let appended = lines::append(bytes, &marked(text));
    if find(&appended)?.is_some() {
        return Ok(appended);
    }
    let fence = code_blocks(&appended).pop().map_or(0, |code| code.start);
    Err(Fault::new(
        fence,
        "this code fence is never closed, so it would swallow grove's block",
        "close the fence",
    ))
}

pub fn remove(bytes: &[u8], layout: &Layout) -> Parsed<Vec<u8>> {
    Ok(match find(bytes)? {
        Some(block) => lines::remove(bytes, block.lines, layout.flush),
        None => bytes.to_vec(),
    })
}

/// The lines outside code that hold a marker and nothing else.
fn markers(bytes: &[u8]) -> Vec<(&'static str, Range<usize>)> {
    let mut found = Vec::new();
    let mut start = lines::line_start(bytes, lines::line_stop(bytes, 0));
    for line in bytes[start..].lines_with_terminator() {
        let text = line.trim_ascii();
        if let Some(marker) =
            [START, END].into_iter().find(|m| text.eq_ignore_ascii_case(m.as_bytes()))
        {
            found.push((marker, start..lines::line_stop(bytes, start)));
        }
        start += line.len();
    }
    let is_indented = |(_, line): &(_, Range<usize>)| bytes[line.start].is_ascii_whitespace();
    let has_fence = || bytes.contains_str("```") || bytes.contains_str("~~~");
    if !found.is_empty() && (found.iter().any(is_indented) || has_fence()) {
        let code = code_blocks(bytes);
        found.retain(|(_, line)| is_outside(&code, line));
    }
    found
}

/// The Markdown files that an agent with `@path` imports would read along with this one.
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
        found.retain(|(at, _)| is_outside(&quoted, &(*at..at + 1)));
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
    let skipped = bytes.len() - body.len();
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
