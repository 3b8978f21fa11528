//! What the tools and the locator share about routes.

use crate::code::request::Request;
use crate::code::resolve::{Serving, serving};
use crate::code::snapshot::Snapshot;
use crate::code::{Id, Project, Symbol};
use crate::error::Result;

/// The routes that serve the request which a sentence mentions, each followed by its handlers.
pub fn routes_mentioned(project: &Project, sentence: &str) -> Result<Vec<Symbol>> {
    let Some(request) = Request::mentioned_in(sentence) else { return Ok(Vec::new()) };
    let (found, _) = serving(&Snapshot::take(project, project.root(), None)?, &request)?;
    let symbols = found.into_iter().flat_map(|it| std::iter::once(it.route).chain(it.handlers));
    Ok(symbols.collect())
}

/// For a route whose handler lies outside its own text, a sentence that gives the handler's id.
pub(super) fn handler_note(project: &Project, id: &str) -> Result<Option<String>> {
    let Some(request) = Request::parse(Id::parse(id)?.anchor.name) else { return Ok(None) };
    let snapshot = Snapshot::take(project, Id::parse(id)?.path.as_ref(), None)?;
    let (found, _) = serving(&snapshot, &request)?;
    let note = |Serving { route, handlers, .. }: Serving| {
        let is_elsewhere = |it: &Symbol| (&it.file, it.end_byte) != (&route.file, route.end_byte);
        Some(format!("its handler is {}", handlers.into_iter().find(is_elsewhere)?.id))
    };
    Ok(found.into_iter().find(|it| it.route.id == id).and_then(note))
}
