//! `definition --implementations`: subtypes, and the methods that override or implement one.

use std::path::Path;

use super::Remarks;
use crate::code::extract::LineIndex;
use crate::code::layout::FileId;
use crate::code::name::Name;
use crate::code::resolve::{Asked, Implementation, Implementations, Targets};
use crate::code::snapshot::Snapshot;
use crate::code::{Kind, Project, Span, Symbol, line_at};
use crate::error::Result;

const MAX_NAMED: usize = 8;

pub fn find(project: &Project, dir: Option<&Path>, text: &str) -> Result<(Vec<Symbol>, Remarks)> {
    let name = Name::parse(text)?;
    let snapshot = Snapshot::take(project, project.folder_or_default(dir), None)?;
    let mut asked = Asked::find(&snapshot, &name)?;
    asked.require_some(&snapshot, text)?;
    let targets = Targets::new(&snapshot, &name, &asked.definitions);
    let found = Implementations::of(
        &snapshot,
        &targets,
        &asked.definitions,
        &asked.namesakes,
        &mut asked.gaps,
    )?;

    let is_in_scope = |file: FileId| snapshot.is_in_scope(snapshot.layout.file(file));
    let symbols = found.certain.into_iter().filter_map(|found| match found {
        Implementation::Defined(id) if is_in_scope(id.file) => Some(snapshot.symbol(id)),
        Implementation::Unnamed(file, span) if is_in_scope(file) => {
            Some(unnamed(&snapshot, file, span))
        }
        _ => None,
    });
    let mut possible: Vec<_> = found
        .possible
        .iter()
        .filter(|id| is_in_scope(id.file))
        .map(|id| snapshot.symbol(*id).id)
        .collect();
    if possible.len() > MAX_NAMED {
        let more = possible.split_off(MAX_NAMED).len();
        possible.push(format!("{more} more"));
    }
    let summary = if possible.is_empty() {
        Vec::new()
    } else {
        vec![format!(
            "also possible, by an unknown base or by having the members: {}",
            possible.join(", ")
        )]
    };
    Ok((symbols.collect(), Remarks::of(&asked.gaps).ending_in(summary)))
}

/// It has no id, so its place stands in for one.
fn unnamed(snapshot: &Snapshot, file: FileId, span: Span) -> Symbol {
    let source = snapshot.layout.file(file);
    let text = source.text().unwrap_or_default();
    let place = LineIndex::of(&text).place(text.len().min(span.start as usize));
    Symbol {
        id: format!("{}:{}", source.path, place.line),
        name: String::new(),
        kind: Kind::Type,
        is_definition: true,
        file: source.path.clone(),
        line: place.line,
        col: place.col,
        start_byte: span.start,
        end_byte: span.end,
        signature: line_at(&text, span.start).into_owned(),
        parent: None,
        cell: snapshot.facts(file).cell_at(span.start),
    }
}
