//! Finding the definition that a name or an id means in one file.

use std::ops::RangeInclusive;
use std::path::Path;

use super::text::{DefinitionText, MAX_CANDIDATES};
use crate::code::extract::Depth;
use crate::code::id::{Anchor, Id};
use crate::code::name::AskedName;
use crate::code::semantics::Mark;
use crate::code::{Definition, Facts, Kind, Project, Source, SourceFile, Span};
use crate::error::{Error, Result};
use crate::text::{count, nearest, some_of};

pub fn find(project: &Project, path: &Path, anchor: Anchor, is_id: bool) -> Result<DefinitionText> {
    let file = project.file_or_document(path)?;
    let source = file.read(project).map_err(|skip| skip.error(&file.path))?;
    let facts = source.facts().map_err(|skip| skip.error(&source.path))?;
    let is_exact = is_id && anchor.line.is_some() || anchor.mark.is_some();
    let mut candidates = titled(&facts, anchor.name);
    if candidates.is_empty() {
        candidates = named(&facts, &AskedName::parse(anchor.name)?, &file);
    }
    let chosen = if is_exact {
        identify(&facts, &candidates, anchor)
    } else {
        prefer(&facts, &candidates, anchor)
    };
    let ids = |except: Option<&Definition>| -> Vec<_> {
        let others = candidates
            .iter()
            .filter(|other| except.is_none_or(|chosen| chosen.place != other.place));
        others.map(|other| facts.id(&source.path, other)).collect()
    };
    if let Some(chosen) = chosen {
        let is_certain = is_exact && chosen.mark == anchor.mark;
        let other_candidates = if is_certain { Vec::new() } else { ids(Some(chosen)) };
        return Ok(DefinitionText { other_candidates, ..described(&source, &facts, chosen) });
    }
    if is_exact && let Some(found) = unlisted(&source, anchor) {
        return Ok(found);
    }
    let names = facts.definitions.iter().map(|found| found.name);
    let hint = match (ids(None), nearest(anchor.name, names)) {
        (ids, _) if !ids.is_empty() => format!("it has {}", anchors(&ids)),
        (_, Some(name)) => format!("did you mean {name}?"),
        _ if facts.is_surely_valid => {
            "grove cannot read all of this file: search it as text".into()
        }
        _ if facts.first_error.is_some() => "a syntax error may hide it: run `check`".into(),
        _ => "`outline` lists its definitions".into(),
    };
    Err(Error::new(format!("{} has no definition {anchor}", source.path)).hint(hint))
}

/// The innermost definition that takes up a line and is more than a variable's value.
pub fn around(project: &Project, path: &Path, line: u32) -> Result<DefinitionText> {
    let source = project.read(path)?;
    let facts = source.facts().map_err(|skip| skip.error(&source.path))?;
    let holding =
        facts.definitions.iter().filter(|it| (it.place.line..=it.end_line).contains(&line));
    match holding.max_by_key(|it| (!it.kind.is_value(), it.place.byte)) {
        Some(definition) => Ok(described(&source, &facts, definition)),
        None => Err(Error::new(format!("line {line} of {} lies in no definition", source.path))
            .hint("`outline` lists its definitions, and FILE:FIRST-LAST gives any lines")),
    }
}

/// Some lines of a source file, whatever they hold. Their place stands in for an id.
pub fn lines(
    project: &Project,
    path: &Path,
    wanted: RangeInclusive<u32>,
) -> Result<DefinitionText> {
    let source = project.read(path)?;
    if source.language.is_notebook() {
        return Err(Error::new(format!(
            "{} is a notebook, whose lines may hold outputs",
            source.path
        ))
        .hint("give a name, or FILE:LINE for the definition around a line"));
    }
    let (first, last) = (*wanted.start(), *wanted.end());
    let numbered = source
        .text
        .trim_start_matches('\u{feff}')
        .lines()
        .zip(1..)
        .filter(|(_, number)| wanted.contains(number));
    let lines = Vec::from_iter(numbered.map(|(line, _)| line));
    if lines.is_empty() {
        return Err(Error::new(format!("{} has no lines {first}-{last}", source.path))
            .hint(format!("it has {}", count(source.text.lines().count(), "line"))));
    }
    let first = first.max(1);
    Ok(DefinitionText {
        id: format!("{}:{first}-{}", source.path, first as usize + lines.len() - 1),
        source: lines.join("\n"),
        first_line: first,
        other_candidates: Vec::new(),
        related: None,
    })
}

fn described<'a>(
    source: &Source,
    facts: &Facts<'a>,
    definition: &Definition<'a>,
) -> DefinitionText {
    let above_name = Span { end: definition.place.byte, ..definition.span }.of(&source.text);
    DefinitionText {
        id: facts.id(&source.path, definition),
        source: text(source, definition),
        first_line: definition.place.line.saturating_sub(above_name.matches('\n').count() as u32),
        other_candidates: Vec::new(),
        related: None,
    }
}

/// A heading may hold any sign, so it is not split like a name.
fn titled<'f, 'a>(facts: &'f Facts<'a>, title: &str) -> Vec<&'f Definition<'a>> {
    let has_title = |found: &&Definition<'a>| {
        found.kind == Kind::Section
            && (found.name.eq_ignore_ascii_case(title.trim_start_matches(['#', ' ']))
                || facts.qualified(found) == title)
    };
    facts.definitions.iter().filter(has_title).collect()
}

fn named<'f, 'a>(
    facts: &'f Facts<'a>,
    name: &AskedName,
    file: &SourceFile,
) -> Vec<&'f Definition<'a>> {
    facts.definitions.iter().filter(|found| name.means(file, facts, found)).collect()
}

/// The definition that an id stands for. It is none if an edit has left any doubt.
fn identify<'f, 'a>(
    facts: &Facts<'a>,
    candidates: &[&'f Definition<'a>],
    anchor: Anchor,
) -> Option<&'f Definition<'a>> {
    let same: Vec<_> =
        candidates.iter().copied().filter(|found| anchor.names(facts, found)).collect();
    let on_line = |found: &&Definition| Some(found.place.line) == anchor.line;
    match same[..] {
        [only] => Some(only),
        // A short id lacks the namespace or the parent.
        [] if anchor.mark.is_none() => candidates.iter().copied().find(on_line),
        _ => same.into_iter().find(on_line),
    }
}

/// The definition that someone who types a name most likely means.
fn prefer<'f, 'a>(
    facts: &Facts<'a>,
    candidates: &[&'f Definition<'a>],
    anchor: Anchor,
) -> Option<&'f Definition<'a>> {
    candidates.iter().copied().min_by_key(|found| {
        let distance = anchor.line.map(|line| line.abs_diff(found.place.line));
        (distance, facts.qualified(found) != anchor.name, found.shape.is(Mark::Declaration))
    })
}

/// `definition --at` also gives ids of local variables and attributes.
fn unlisted(source: &Source, anchor: Anchor) -> Option<DefinitionText> {
    let details = source.extract(Depth::Uses(&|_, _| false)).ok()?;
    let facts = &details.facts;
    let found = (facts.attributes.iter().chain(&details.variables)).find(|found| {
        Some(found.place.line) == anchor.line && facts.qualified(found) == anchor.name
    })?;
    Some(described(source, facts, found))
}

/// With the first line's indentation, so that the lines stay aligned.
fn text(source: &Source, definition: &Definition) -> String {
    let (text, span) = source.as_written(definition.span);
    let before = Span { start: 0, end: span.start }.of(text);
    let line = before.trim_end_matches([' ', '\t']);
    let start = if line.is_empty() || line.ends_with('\n') { line.len() } else { before.len() };
    Span { start: start as u32, ..span }.of(text).to_owned()
}

/// The first few ids of one file, without its path.
pub fn anchors(ids: &[String]) -> String {
    let anchors = ids.iter().filter_map(|id| Some(Id::parse(id).ok()?.anchor.to_string()));
    some_of(&Vec::from_iter(anchors), MAX_CANDIDATES)
}
