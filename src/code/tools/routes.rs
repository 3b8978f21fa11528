//! What the tools and the locator share about routes.

use crate::code::name::AskedName;
use crate::code::request::HttpRequest;
use crate::code::resolve::{AskedDefinitions, ServingRoute, serving};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::{Gaps, Id, Project, Symbol};
use crate::error::{Error, Result};

/// The routes that serve the request which a sentence mentions, each followed by its handlers.
pub fn routes_mentioned(project: &Project, sentence: &str) -> Result<Vec<Symbol>> {
    let Some(request) = HttpRequest::mentioned_in(sentence) else { return Ok(Vec::new()) };
    let snapshot = Snapshot::take(project, project.root(), None)?;
    let mut symbols = Vec::new();
    // A route whose handler has no name is left to the locator's ranking.
    let (found, _) = serving(&snapshot, &request).unwrap_or_default();
    for ServingRoute { route, handlers, .. } in found {
        symbols.push(route);
        symbols.extend(handlers.into_iter().map(|id| snapshot.symbol(id)));
    }
    Ok(symbols)
}

/// The definitions that a name or an id means, or for a request those that have its routes' code.
/// It fails if there are none.
pub(super) fn meant_by(snapshot: &Snapshot, text: &str) -> Result<(Vec<DefId>, Gaps)> {
    let Some(request) = HttpRequest::parse(text) else {
        let asked = AskedDefinitions::find(snapshot, &AskedName::parse(text)?)?;
        asked.require_some(snapshot, text)?;
        return Ok((asked.definitions, asked.gaps));
    };
    let (found, gaps) = serving(snapshot, &request)?;
    if found.is_empty() {
        return Err(Error::new(format!("no route serves {text}"))
            .hint("`symbols` with the kind route lists them"));
    }
    Ok((found.iter().map(ServingRoute::code).collect(), gaps))
}

/// For a route whose handler lies outside its own text, a sentence that gives the handler's id.
pub(super) fn handler_note(project: &Project, id: &str) -> Result<Option<String>> {
    let Some(request) = HttpRequest::parse(Id::parse(id)?.anchor.name) else { return Ok(None) };
    let snapshot = Snapshot::take(project, Id::parse(id)?.path.as_ref(), None)?;
    let (found, _) = serving(&snapshot, &request)?;
    let note = |ServingRoute { route, handlers, .. }: ServingRoute| {
        let is_elsewhere = |it: &Symbol| (&it.file, it.end_byte) != (&route.file, route.end_byte);
        let mut handlers = handlers.into_iter().map(|id| snapshot.symbol(id));
        Some(format!("its handler is {}", handlers.find(is_elsewhere)?.id))
    };
    Ok(found.into_iter().find(|it| it.route.id == id).and_then(note))
}
