//! The YAML between two lines `---` at the top of a Markdown file.

use std::ops::Range;

use yaml_rust2::ScanError;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{Marker, TScalarStyle};

use super::{Fault, Parsed};

/// The top-level keys. A file without front matter has none.
#[derive(Debug, Default)]
pub struct FrontMatter {
    pub keys: Vec<FrontKey>,
    /// Where the text after it starts.
    pub body: usize,
}

#[derive(Debug)]
pub struct FrontKey {
    pub name: String,
    pub value: FrontValue,
    pub offset: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub enum FrontValue {
    Empty,
    Text(String),
    List(Vec<String>),
    /// Anything deeper, which grove never reads. An alias is not expanded either.
    Nested,
}

impl FrontMatter {
    pub fn parse(text: &str) -> Parsed<Self> {
        let Some((yaml, body)) = bounds(text)? else { return Ok(Self::default()) };
        Ok(Self { keys: read_yaml(text, yaml)?, body })
    }

    /// For agents that read lines of `key: value`, and so accept `globs: *.ts`, which is not YAML.
    pub fn parse_leniently(text: &str) -> Parsed<Self> {
        let Some((yaml, body)) = bounds(text)? else { return Ok(Self::default()) };
        let keys = read_yaml(text, yaml.clone()).unwrap_or_else(|_| read_lines(text, yaml));
        Ok(Self { keys, body })
    }

    pub fn get(&self, name: &str) -> Option<&FrontKey> {
        self.keys.iter().find(|key| key.name == name)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        match &self.get(name)?.value {
            FrontValue::Text(text) => Some(text),
            _ => None,
        }
    }
}

/// Where the YAML lies, and where the text after it starts.
pub fn bounds(text: &str) -> Parsed<Option<(Range<usize>, usize)>> {
    let mut lines = text.split_inclusive('\n');
    let Some(first) = lines.next() else { return Ok(None) };
    if first.trim_start_matches('\u{feff}').trim_end() != "---" {
        return Ok(None);
    }
    let mut offset = first.len();
    for line in lines {
        if line.trim_end() == "---" {
            return Ok(Some((first.len()..offset, offset + line.len())));
        }
        offset += line.len();
    }
    Err(Fault::new(0, "the front matter is never closed", "end it with a line `---`"))
}

fn read_yaml(text: &str, range: Range<usize>) -> Parsed<Vec<FrontKey>> {
    let yaml = &text[range.clone()];
    let line_starts: Vec<_> = yaml.match_indices('\n').map(|(at, _)| at + 1).collect();
    let offset_of = |mark: &Marker| {
        let line = match mark.line().checked_sub(2) {
            Some(index) => line_starts.get(index).copied().unwrap_or(yaml.len()),
            None => 0,
        };
        let column = yaml[line..].char_indices().nth(mark.col()).map_or(0, |(at, _)| at);
        range.start + line + column
    };
    let invalid = |error: ScanError| {
        Fault::new(
            offset_of(error.marker()),
            format!("invalid YAML in the front matter: {}", error.info()),
            "put quotes around a value that starts with `*` or has `: ` in it, and indent with spaces",
        )
    };
    let mut parser = Parser::new_from_str(yaml);
    let mut keys: Vec<FrontKey> = Vec::new();
    let (mut depth, mut is_at_key) = (0_usize, true);
    loop {
        let (event, mark) = parser.next_token().map_err(invalid)?;
        let level = depth;
        let value = match event {
            Event::StreamEnd => return Ok(keys),
            Event::MappingStart(..) if depth == 0 => {
                depth = 1;
                continue;
            }
            Event::MappingStart(..) => {
                depth += 1;
                FrontValue::Nested
            }
            Event::SequenceStart(..) => {
                depth += 1;
                FrontValue::List(Vec::new())
            }
            Event::MappingEnd | Event::SequenceEnd => {
                depth = depth.saturating_sub(1);
                continue;
            }
            Event::Scalar(text, TScalarStyle::Plain, ..) if matches!(&*text, "" | "~" | "null") => {
                FrontValue::Empty
            }
            Event::Scalar(text, ..) => FrontValue::Text(text),
            Event::Alias(_) => FrontValue::Nested,
            _ => continue,
        };
        match (level, value, keys.last_mut()) {
            (0, FrontValue::Empty, _) => {}
            (1, FrontValue::Text(name), _) if is_at_key => {
                keys.push(FrontKey { name, value: FrontValue::Empty, offset: offset_of(&mark) });
                is_at_key = false;
            }
            (1, value, Some(key)) if !is_at_key => (key.value, is_at_key) = (value, true),
            (2, FrontValue::Text(item), Some(FrontKey { value: FrontValue::List(items), .. })) => {
                items.push(item);
            }
            (2.., _, Some(key)) => key.value = FrontValue::Nested,
            _ => {
                let cause = "the front matter is not a list of keys and values";
                return Err(Fault::new(offset_of(&mark), cause, "write each line as `key: value`"));
            }
        }
    }
}

fn read_lines(text: &str, range: Range<usize>) -> Vec<FrontKey> {
    let unquoted = |value: &str| value.trim().trim_matches(['"', '\'']).to_owned();
    let mut keys: Vec<FrontKey> = Vec::new();
    let mut offset = range.start;
    for line in text[range].split_inclusive('\n') {
        if let (Some(item), Some(key)) = (line.trim_start().strip_prefix("- "), keys.last_mut()) {
            match &mut key.value {
                FrontValue::List(items) => items.push(unquoted(item)),
                FrontValue::Empty => key.value = FrontValue::List(vec![unquoted(item)]),
                _ => {}
            }
        } else if let Some((name, value)) = line.split_once(':')
            && !name.starts_with([' ', '\t', '#'])
        {
            let value = value.trim();
            let value = match value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                Some(items) => FrontValue::Text(items.replace(['"', '\''], "")),
                None if value.is_empty() => FrontValue::Empty,
                None => FrontValue::Text(unquoted(value)),
            };
            keys.push(FrontKey { name: name.trim().into(), value, offset });
        }
        offset += line.len();
    }
    keys
}
