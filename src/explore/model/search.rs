//! The model's text search and file search. Both run in process, over the files of the walk.

use std::fmt::Write;

use globset::GlobBuilder;
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use serde::Deserialize;
use serde_json::{Value, json};

use super::VisibleProject;
use crate::code::{SourceFile, is_parsed_data, line_at};
use crate::error::{Error, Result};
use crate::explore::answer::NOT_QUOTED;

/// One file must not fill the whole result.
const MATCHES_PER_FILE: usize = 5;

/// Files are searched this many at a time, until the result is full.
const BATCH: usize = 256;

#[derive(Deserialize)]
struct Arguments {
    #[serde(alias = "query", alias = "name")]
    pattern: String,
    #[serde(alias = "dir", alias = "file", alias = "glob")]
    path: Option<String>,
}

pub fn text_spec() -> (&'static str, Value) {
    ("Lines that match a regular expression, as path:line: text.", schema("A regular expression"))
}

pub fn files_spec() -> (&'static str, Value) {
    ("Files whose path matches.", schema("Part of a path, or a glob such as *.toml"))
}

fn schema(pattern: &str) -> Value {
    json!({
        "type": "object",
        "properties": {
            "pattern": { "type": "string", "description": pattern },
            "path": { "type": "string", "description": "Only under this folder or file" },
        },
        "required": ["pattern"],
    })
}

pub(super) fn text(view: &VisibleProject, arguments: Value, max_bytes: usize) -> Result<String> {
    let (pattern, files) = scope(view, arguments)?;
    let compile = |pattern: &str| {
        let ignores_case = !pattern.contains(char::is_uppercase);
        RegexBuilder::new(pattern)
            .case_insensitive(ignores_case)
            .multi_line(true)
            .crlf(true)
            .build()
    };
    // A model that looks for `login(` means the text.
    let regex = compile(&pattern)
        .or_else(|_| compile(&regex::escape(&pattern)))
        .map_err(|cause| Error::new(format!("the pattern is not usable: {cause}")))?;
    let search = |batch: &[&SourceFile]| -> Vec<String> {
        batch.par_iter().flat_map_iter(|file| matching_lines(file, &regex)).collect()
    };
    Ok(fit(files.chunks(BATCH).flat_map(search), max_bytes))
}

pub(super) fn files(view: &VisibleProject, arguments: Value, max_bytes: usize) -> Result<String> {
    let (pattern, files) = scope(view, arguments)?;
    let matches = path_matcher(&pattern)?;
    Ok(fit(
        files.into_iter().filter(|file| matches(&file.path)).map(|file| file.path.clone()),
        max_bytes,
    ))
}

/// The pattern, and the files to try it on.
fn scope(view: &VisibleProject, arguments: Value) -> Result<(String, Vec<&SourceFile>)> {
    let Arguments { pattern, path } = serde_json::from_value(arguments)
        .map_err(|cause| Error::new(format!("wrong arguments: {cause}")))?;
    let all = view.listing.files.iter();
    let files = match path.as_deref().unwrap_or_default() {
        "" | "." | "./" => all.collect(),
        glob if glob.contains('*') => {
            let matches = path_matcher(glob)?;
            all.filter(|file| matches(&file.path)).collect()
        }
        path => {
            let start = view.project.resolve(path.as_ref())?;
            all.filter(|file| file.absolute.starts_with(&start)).collect()
        }
    };
    Ok((pattern, files))
}

/// A glob may match from any folder on. Other text may stand anywhere in the path.
fn path_matcher(pattern: &str) -> Result<impl Fn(&str) -> bool + use<>> {
    let pattern = pattern.trim_start_matches("./");
    let glob = if pattern.contains(['*', '?']) {
        format!("**/{pattern}")
    } else {
        format!("*{}*", globset::escape(pattern))
    };
    let glob = GlobBuilder::new(&glob).case_insensitive(true).build();
    let matcher = glob.map_err(|cause| Error::new(cause.to_string()))?.compile_matcher();
    Ok(move |path: &str| matcher.is_match(path))
}

fn matching_lines(file: &SourceFile, regex: &Regex) -> Vec<String> {
    let Ok(text) = file.text() else { return Vec::new() };
    let is_data = is_parsed_data(&file.path, file.language);
    let (mut lines, mut number, mut from) = (Vec::new(), 1, 0);
    while lines.len() < MATCHES_PER_FILE && from < text.len() {
        let Some(start) = regex.find_at(&text, from).map(|found| found.start()) else { break };
        number += memchr::memchr_iter(b'\n', &text.as_bytes()[from..start]).count();
        let line = if is_data { NOT_QUOTED.into() } else { line_at(&text, start as u32) };
        lines.push(format!("{}:{number}: {line}", file.path));
        from = text[start..].find('\n').map_or(text.len(), |end| start + end + 1);
        number += 1;
    }
    lines
}

fn fit(lines: impl Iterator<Item = String>, max_bytes: usize) -> String {
    let mut text = String::new();
    for line in lines {
        if text.len() + line.len() > max_bytes {
            return text + "(more matches: narrow the pattern or the path)";
        }
        let _ = writeln!(text, "{line}");
    }
    if text.is_empty() { "no matches".into() } else { text }
}
