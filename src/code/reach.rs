//! Following calls back, from definitions to the functions that reach them.

use rayon::prelude::*;

use super::layout::FileId;
use super::name::AskedName;
use super::resolve::{Callee, Resolver, Targets};
use super::semantics::Expr;
use super::snapshot::{DefId, Snapshot};
use super::uses::{self, Certainty, Extent, Use};
use super::{Gaps, Place};
use crate::error::Result;

/// A use in a parsed file.
#[derive(Clone)]
pub struct Caller {
    pub file: FileId,
    pub found: Use,
}

impl Caller {
    /// A place that may lead to something without naming it.
    pub fn perhaps_at(snapshot: &Snapshot, file: FileId, place: Place) -> Self {
        Self { file, found: Use::perhaps_at(snapshot, file, place) }
    }

    pub fn position(&self) -> (FileId, u32) {
        (self.file, self.found.place.byte)
    }

    /// What the call here binds to, whatever it was found as a use of.
    pub fn callee(&self, snapshot: &Snapshot) -> Callee {
        match snapshot.facts(self.file).calls.iter().find(|call| call.place == self.found.place) {
            Some(call) => Resolver::new(snapshot, self.file).callee(call),
            None => Callee::Unknown,
        }
    }
}

/// The uses of some targets, the surest first. Their lines are left for [`fill_in_lines`].
pub fn callers(
    snapshot: &Snapshot,
    targets: &Targets,
    extent: Extent,
) -> Result<(Vec<Caller>, Gaps)> {
    let (mut callers, mut gaps) = (Vec::new(), Gaps::default());
    for file in uses::find(snapshot, targets, extent, &mut gaps)?.files {
        let Some(id) = snapshot.layout.source_at(&file.file.absolute) else { continue };
        callers.extend(file.uses.into_iter().map(|found| Caller { file: id, found }));
    }
    callers.sort_by_key(|caller| caller.found.certainty);
    Ok((callers, gaps))
}

/// The uses of each of the definitions.
pub fn callers_of_each(
    snapshot: &Snapshot,
    definitions: &[DefId],
    extent: Extent,
    gaps: &mut Gaps,
) -> Result<Vec<Vec<Caller>>> {
    each_in_parallel(definitions, |id| callers_of(snapshot, *id, extent), gaps)
}

/// The uses of one definition.
pub fn callers_of(snapshot: &Snapshot, id: DefId, extent: Extent) -> Result<(Vec<Caller>, Gaps)> {
    let name = AskedName::plain(snapshot.definition(id).simple_name());
    callers(snapshot, &Targets::new(snapshot, &name, &[id]), extent)
}

/// A single search spreads over the cores by itself, and several each get one.
pub fn each_in_parallel<T: Sync, Found: Send>(
    items: &[T],
    search: impl Fn(&T) -> Result<(Found, Gaps)> + Sync,
    gaps: &mut Gaps,
) -> Result<Vec<Found>> {
    let results: Vec<_> = match items {
        [only] => vec![search(only)?],
        _ => items.par_iter().with_max_len(1).map(&search).collect::<Result<_>>()?,
    };
    let mut all = Vec::new();
    for (found, more_gaps) in results {
        gaps.merge(more_gaps);
        all.push(found);
    }
    Ok(all)
}

/// How many arguments the call at `byte` has. It is `None` if no call stands there.
pub fn arguments_at(snapshot: &Snapshot, file: FileId, byte: u32) -> Option<usize> {
    let facts = snapshot.facts(file);
    let call = facts.calls.iter().find(|call| call.place.byte == byte)?;
    match facts.semantics.expr(call.expr) {
        Expr::Call { arguments, .. } => Some(arguments.len()),
        _ => None,
    }
}

/// Gives each use the text of its line, reading each file once.
pub fn fill_in_lines<'c>(snapshot: &Snapshot, callers: impl Iterator<Item = &'c mut Caller>) {
    let mut callers: Vec<_> = callers.collect();
    callers.sort_by_key(|caller| caller.file);
    for of_file in callers.chunk_by_mut(|a, b| a.file == b.file) {
        let file = snapshot.layout.file(of_file[0].file);
        let Ok(content) = file.content() else { continue };
        let origins = content.translation.as_ref().map(|translation| &translation.origins);
        for caller in of_file {
            caller.found.text =
                uses::shown_line(file, &content.text, origins, caller.found.place.byte);
        }
    }
}

/// How many of some uses, the surest first, are worth a row. Many possible ones are mostly the
/// calls of other methods with the name.
pub fn worth_showing(certainties: impl Iterator<Item = Option<Certainty>>) -> usize {
    const MAX_POSSIBLE: usize = 5;
    let (resolved, others): (Vec<_>, Vec<_>) =
        certainties.partition(|it| *it == Some(Certainty::Resolved));
    if others.len() > MAX_POSSIBLE { resolved.len() } else { resolved.len() + others.len() }
}

/// The line that stands for uses which have no row.
pub fn the_rest(certainties: impl Iterator<Item = Option<Certainty>>) -> Option<String> {
    let (resolved, others): (Vec<_>, Vec<_>) =
        certainties.partition(|it| *it == Some(Certainty::Resolved));
    match (resolved.len(), others.len()) {
        (0, 0) => None,
        (more, 0) => Some(format!(" and {more} more")),
        (0, possible) => Some(format!(" and {possible} possible, which `callers` lists")),
        (more, possible) => Some(format!(" and {more} more, and {possible} possible")),
    }
}
