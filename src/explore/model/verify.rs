//! Checking a model's answer against the code. Every field of the result is read from a file:
//! the model's words only choose among what exists.

use std::path::Path;

use super::VisibleProject;
use super::mentions::{self, Mention, NearbySymbol};
use crate::code::{Definition, Facts, SourceFile, Wanted};
use crate::explore::{Location, MAX_LOCATIONS};

pub(super) fn locations(
    view: &VisibleProject,
    answer: &str,
    candidates: &[Location],
) -> Vec<Location> {
    let mut locations = Vec::new();
    for mention in mentions::find(answer) {
        let location = match mention.lead.is_empty() {
            true => anywhere(view, &mention, candidates),
            false => {
                file_of(view, &mention).and_then(|file| locate(view, file, &mention, candidates))
            }
        };
        locations.extend(location.filter(|location| !locations.contains(location)));
        if locations.len() == MAX_LOCATIONS {
            break;
        }
    }
    locations
}

/// For a name without a file: the project's one definition of it, or else the best candidate.
fn anywhere(view: &VisibleProject, mention: &Mention, candidates: &[Location]) -> Option<Location> {
    let name = mention.name.as_deref()?;
    let last = name.rsplit(['.', ':']).next().filter(|last| !last.is_empty())?;
    let in_file = |file: &SourceFile, facts: &Facts| {
        Some(Location::of(&file.path, facts, named(facts, name, mention)?))
    };
    let mut found = Vec::new();
    let keep = |location| {
        found.push(location);
        Ok(())
    };
    view.project
        .scan(&view.project.walk(view.project.root()).ok()?, Wanted::Name(last), in_file, keep)
        .ok()?;
    if found.iter().any(|location| Some(location.line) == mention.line) {
        found.retain(|location| Some(location.line) == mention.line);
    }
    match &found[..] {
        [only] => Some(only.clone()),
        several => candidates.iter().find(|candidate| several.contains(candidate)).cloned(),
    }
}

/// The listed file that a mention names: by its path, or by an ending that no other file has.
fn file_of<'v>(view: &'v VisibleProject, mention: &Mention) -> Option<&'v SourceFile> {
    let files = &view.listing.files;
    let exact = mention.paths().find_map(|path| {
        let real = view.project.resolve(Path::new(&path.replace('\\', "/"))).ok()?;
        files.iter().find(|file| file.absolute == real)
    });
    exact.or_else(|| {
        let ending = format!("/{}", mention.paths().last()?);
        let mut namesakes = files.iter().filter(|file| file.path.ends_with(&ending));
        match (namesakes.next(), namesakes.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        }
    })
}

fn locate(
    view: &VisibleProject,
    file: &SourceFile,
    mention: &Mention,
    candidates: &[Location],
) -> Option<Location> {
    let source = file.read(&view.project).ok();
    let facts = source.as_ref().and_then(|source| source.facts().ok()).unwrap_or_default();
    let found = |definition| Location::of(&file.path, &facts, definition);
    if let Some(name) = &mention.name {
        return named(&facts, name, mention).map(found);
    }
    let text = file.text().ok()?;
    if let Some(NearbySymbol { name, is_certain }) = &mention.symbol {
        // The name is likelier to be right than the number, unless the line is a use of it.
        let last = name.rsplit(['.', ':']).next().unwrap_or(name);
        let is_on_line = mention
            .line
            .and_then(|line| nth_line(&text, line))
            .is_some_and(|text| text.contains(last));
        match named(&facts, name, mention) {
            Some(definition) if !is_on_line => return Some(found(definition)),
            None if *is_certain && !text.contains(last) => return None,
            _ => {}
        }
    }
    let Some(line) = mention.line else {
        let candidate = candidates.iter().find(|candidate| candidate.file == file.path);
        return candidate.cloned().or_else(|| Some(Location::line(file, 1, text.lines().next()?)));
    };
    match Location::definition_around(&facts, line) {
        Some(index) => Some(found(&facts.definitions[index])),
        None => nearby(&facts, &text, line)
            .map(found)
            .or_else(|| Some(Location::line(file, line, nth_line(&text, line)?))),
    }
}

/// The definition of that name. The mark, and then the line, choose among namesakes.
fn named<'f, 'a>(
    facts: &'f Facts<'a>,
    name: &str,
    mention: &Mention,
) -> Option<&'f Definition<'a>> {
    let name = name.replace("::", ".");
    let namesakes =
        facts.definitions.iter().filter(|definition| name.ends_with(definition.name)).filter_map(
            |definition| {
                let qualified = facts.qualified(definition).replace("::", ".");
                let outer = qualified
                    .strip_suffix(&name)
                    .filter(|outer| outer.is_empty() || outer.ends_with('.'))?;
                let distance = mention.line.map_or(0, |line| line.abs_diff(definition.place.line));
                let lacks_mark = mention.mark.is_some() && mention.mark != definition.mark;
                Some(((distance != 0 && lacks_mark, distance, outer.len()), definition))
            },
        );
    namesakes.min_by_key(|(order, _)| *order).map(|(_, definition)| definition)
}

/// The definition that a blank line, a decorator or a comment comes just before.
fn nearby<'f, 'a>(facts: &'f Facts<'a>, text: &str, line: u32) -> Option<&'f Definition<'a>> {
    let start: usize =
        text.split_inclusive('\n').take(line.checked_sub(1)? as usize).map(str::len).sum();
    let first_mark = start + text[start..].find(|c: char| !c.is_whitespace())?;
    facts.definitions.iter().find(|definition| definition.span.contains(first_mark as u32))
}

fn nth_line(text: &str, line: u32) -> Option<&str> {
    text.lines().nth(line.checked_sub(1)? as usize)
}
