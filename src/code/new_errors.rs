//! The syntax errors that a file has, and that its committed version has not.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use similar::DiffTag;

use super::extract::LineIndex;
use super::source::excerpt;
use super::{Project, Source, is_parsed_data};
use crate::{git, line_diff};

const MAX_DIFF_TIME: Duration = Duration::from_millis(500);

pub struct NewError {
    /// As answers spell it.
    pub path: String,
    pub line: u32,
    pub col: u32,
    pub cause: String,
}

/// An error, with what tells it from others when the lines around it have moved.
struct LocatedError<'a> {
    error: NewError,
    /// The lines that it covers, from 0.
    lines: Range<usize>,
    line_text: &'a str,
    is_at_end: bool,
}

/// `None` if the file cannot be checked, or git cannot tell which errors are older.
pub fn new_errors(project: &Project, path: &Path) -> Option<Vec<NewError>> {
    let file = project.file_or_document(path).ok()?;
    let source = file.read(project).ok()?;
    let mut errors = errors_in(&source)?;
    if !errors.is_empty()
        && let Some(bytes) = git::committed_bytes(&file.absolute, &source.text).ok()?
    {
        let committed = file.content_of(bytes).into_source(&file, project).ok()?;
        drop_older(&mut errors, &source, &committed)?;
    }
    Some(errors.into_iter().map(|located| located.error).collect())
}

fn errors_in(source: &Source) -> Option<Vec<LocatedError<'_>>> {
    let (text, lines) = (&source.text, LineIndex::of(&source.text));
    let is_data = is_parsed_data(&source.path, Some(source.language));
    let texts: Vec<_> = text.lines().map(str::trim).collect();
    let mut errors = Vec::new();
    for error in source.check().ok()?.errors {
        let (place, words) = (lines.place(error.bytes.start), excerpt(&error.text));
        let cause = if error.is_missing {
            format!("missing {words}")
        } else if is_data && !error.bytes.is_empty() {
            // A data file may hold secrets, so no answer quotes it.
            "wrong syntax".into()
        } else {
            words.into()
        };
        errors.push(LocatedError {
            error: NewError { path: source.path.clone(), line: place.line, col: place.col, cause },
            lines: place.line as usize - 1..lines.place(error.bytes.end).line as usize,
            line_text: texts.get(place.line as usize - 1).copied().unwrap_or_default(),
            is_at_end: error.bytes.start >= text.trim_end().len(),
        });
    }
    Some(errors)
}

/// Each error of the `committed` text accounts for one of `errors`: the one where its line is now.
fn drop_older(
    errors: &mut Vec<LocatedError<'_>>,
    source: &Source,
    committed: &Source,
) -> Option<()> {
    let [old_lines, new_lines] =
        [committed, source].map(|source| source.text.lines().map(str::trim).collect::<Vec<_>>());
    let steps = line_diff::steps(&old_lines, &new_lines, MAX_DIFF_TIME);
    // The lines that a line has become, and whether it is unchanged.
    let now_at = |line: usize| -> Option<(Range<usize>, bool)> {
        let (tag, old, new) =
            steps.get(steps.partition_point(|step| step.old_range().end <= line))?.as_tag_tuple();
        let same = new.start + line.saturating_sub(old.start);
        Some(if tag == DiffTag::Equal { (same..same + 1, true) } else { (new, false) })
    };
    for old in errors_in(committed)? {
        let (lines, is_unchanged) = now_at(old.lines.start).unwrap_or((0..0, false));
        let is_there = |new: &LocatedError<'_>| lines.contains(&new.lines.start);
        let is_same = |new: &LocatedError<'_>| {
            new.error.cause == old.error.cause
                && (is_there(new)
                    || (!is_unchanged && new.line_text == old.line_text)
                    || (new.is_at_end && old.is_at_end))
        };
        // A grammar's error is the stretch that it skipped, which a sound edit nearby can widen.
        let covers_it = |new: &LocatedError<'_>| is_unchanged && new.lines.contains(&lines.start);
        let twin = errors.iter().position(is_same).or_else(|| errors.iter().position(covers_it));
        if let Some(twin) = twin {
            errors.remove(twin);
        }
    }
    Some(())
}
