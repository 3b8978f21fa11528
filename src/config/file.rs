//! The config as a file: its keys, edits to it, and errors that point into it.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use bstr::ByteSlice;
use serde_json::{Value, json};

use super::servers::{self, ServerProblem};
use super::settings::{self, SETTINGS, Setting};
use super::{limits, modules, record};
use crate::error::{Error, Result};
use crate::host::json::{Dialect, Document};
use crate::host::{Fault, Member, Parsed, Syntax, lines, nest, splice_all};

pub const FOLDER: &str = ".grove";

pub const PATH: &str = ".grove/config.json";

pub const RECORD_KEY: &str = "managed";

pub const RULES_KEY: &str = "rules";

pub const SKILLS_KEY: &str = "skills";

/// The keys that declare a team's resources and limits.
pub const TEAM_KEYS: [&str; 6] =
    [servers::KEY, RULES_KEY, SKILLS_KEY, modules::KEY, limits::KEY, limits::CHECK_AFTER_EDIT];

/// People edit this file by hand.
const DIALECT: Dialect = Dialect::CommentsAndTrailingCommas;

pub const SYNTAX: Syntax = Syntax::Json(DIALECT);

pub fn document(bytes: &[u8]) -> Parsed<Document<'_>> {
    Document::parse(bytes, DIALECT)
}

/// A file's value, and whether it has comments.
pub(super) fn read(path: &str, bytes: &[u8]) -> Result<(Value, bool)> {
    let whole = document(bytes).and_then(|document| {
        // Asking for a section finds any key that is in it twice.
        for section in
            [&["explore"][..], &["groove"], &[limits::KEY], &[servers::KEY], &[modules::KEY]]
        {
            document.get(section)?;
        }
        document.get(&[])
    });
    match whole.map_err(|fault| excerpt(path, bytes, fault))? {
        Some(Member { value, commented, .. }) => Ok((value, commented)),
        None => Ok((json!({}), !lines::is_blank(bytes))),
    }
}

/// Fails on the first wrong value, and returns a warning for each unknown key.
pub(super) fn validate(
    path: &str,
    bytes: &[u8],
    values: &mut Value,
    section: &[&str],
) -> Result<Vec<String>> {
    let problems = settings::check(values, section);
    if let Some(wrong) = problems.iter().find(|problem| !problem.is_unknown_key) {
        let key: Vec<_> = wrong.path[section.len()..].iter().map(String::as_str).collect();
        let hint = "correct the value; `grove config schema` describes every key";
        return Err(at_key(path, bytes, &key, wrong.message.clone(), hint));
    }
    Ok(problems.into_iter().map(|problem| format!("{path}: {}", problem.message)).collect())
}

/// The position alone, since the line may hold the credential that is refused.
pub fn locate_server_problem(path: &str, bytes: &[u8], problem: &ServerProblem) -> Error {
    let key: Vec<_> =
        [servers::KEY].into_iter().chain(problem.key.iter().map(|k| &k[..])).collect();
    let cause = format!("{} {}", key.join("."), problem.cause);
    Fault::new(offset_of(bytes, &key), cause, &problem.hint).locate(path, bytes)
}

pub(super) fn offset_of(bytes: &[u8], key: &[&str]) -> usize {
    SYNTAX.get(bytes, key).ok().flatten().map_or(0, |member| member.span.start)
}

/// Gives a key of the config this value. A new key that declares a team's resources goes above the
/// record, which is long, and below which nobody would look.
pub fn set(bytes: &[u8], key: &[&str], value: &Value) -> Parsed<Vec<u8>> {
    let document = document(bytes)?.with_one_line_for(record::is_one_line);
    let splice = match (key, document.member_span(&[RECORD_KEY])?) {
        ([first, rest @ ..], Some(record))
            if TEAM_KEYS.contains(first) && !document.has(&[first])? =>
        {
            let lead = document.lead(&[RECORD_KEY], first, &nest(rest, value.clone()))?;
            (record.start..record.start, lead)
        }
        _ => document.set(key, value)?,
    };
    Ok(splice_all(bytes, vec![splice]))
}

pub(super) fn at_key(path: &str, bytes: &[u8], key: &[&str], cause: String, hint: &str) -> Error {
    excerpt(path, bytes, Fault::new(offset_of(bytes, key), cause, hint))
}

/// A fault with the line that it is on, unless that line has a key of the user's, which may be a secret.
fn excerpt(path: &str, bytes: &[u8], fault: Fault) -> Error {
    let offset = fault.offset.min(bytes.len());
    let mut error = fault.locate(path, bytes);
    let line =
        bytes[lines::line_start(bytes, offset)..lines::line_stop(bytes, offset)].to_str_lossy();
    let is_ours = |key: &str| {
        let mut names = SETTINGS
            .iter()
            .flat_map(Setting::path)
            .filter(|name| ![servers::KEY, modules::KEY].contains(name));
        names.any(|name| key.ends_with(&format!("\"{name}")))
    };
    if let Ok(text) = str::from_utf8(bytes)
        && text.is_char_boundary(offset)
        && line.contains("\":")
        && line.rsplit("\":").skip(1).all(is_ours)
    {
        let snippet =
            Snippet::source(text).annotation(AnnotationKind::Primary.span(offset..offset));
        let quoted = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
        error.message = format!("{}\n{quoted}", error.message);
    }
    error
}
