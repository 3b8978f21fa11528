//! The facts of a file whose code was translated: extracted there, and moved to their true places.

use super::overlay::change_indexes;
use super::{Depth, Extracted, LineIndex, component};
use crate::code::semantics::{Expr, Import};
use crate::code::translation::Origins;
use crate::code::{Definition, Place, Source, Span};

/// Takes what was extracted from the translation of `file`.
pub fn to_file<'a>(
    mut extracted: Extracted<'a>,
    file: &'a Source,
    origins: &'a Origins,
    depth: Depth,
) -> Extracted<'a> {
    let lines = LineIndex::of(&file.text);
    let mut is_kept: Vec<_> = extracted
        .facts
        .definitions
        .iter()
        .map(|found| !origins.is_glue(found.place.byte))
        .collect();
    extracted.facts.calls.retain(|call| !origins.is_glue(call.place.byte));
    extracted.words.retain(|word| !origins.is_glue(word.place.byte));
    extracted.variables.retain(|variable| !origins.is_glue(variable.place.byte));
    move_places(&mut extracted, origins, &lines);
    if let Some(whole) = &origins.component {
        component::define(&mut extracted.facts, whole, &file.text, &lines);
        is_kept.push(true);
    }
    renumber(&mut extracted, &is_kept);
    if let Depth::Uses(is_wanted) = depth {
        extracted.words.retain(|word| is_wanted(word.name, word.place));
    }
    let facts = &mut extracted.facts;
    for (span, path) in &origins.includes {
        facts.semantics.imports.push(Import::at(*span, Import::ALL, path.as_str(), None));
    }
    let fault = origins.faults.first().map(|fault| lines.place(fault.byte));
    facts.first_error = facts.first_error.into_iter().chain(fault).min_by_key(|place| place.byte);
    facts.is_surely_valid &= fault.is_none();
    facts.language = file.language.name;
    facts.cells.clone_from(&origins.cells);
    extracted
}

fn move_places(extracted: &mut Extracted, origins: &Origins, lines: &LineIndex) {
    let Extracted { facts, variables, words, .. } = extracted;
    let place = |place: &mut Place| *place = lines.place(origins.in_file(place.byte) as usize);
    let span = |span: &mut Span| *span = origins.span_in_file(*span);
    for found in facts.definitions.iter_mut().chain(&mut facts.attributes).chain(variables) {
        place(&mut found.place);
        span(&mut found.span);
        span(&mut found.doc);
        found.end_line = lines.place(found.span.end as usize).line.max(found.place.line);
    }
    facts.first_error.iter_mut().for_each(place);
    facts.calls.iter_mut().for_each(|call| place(&mut call.place));
    facts.calls.sort_by_key(|call| call.place.byte);
    words.iter_mut().for_each(|word| place(&mut word.place));
    words.sort_by_key(|word| word.place.byte);

    let semantics = &mut facts.semantics;
    semantics.imports.iter_mut().for_each(|import| span(&mut import.span));
    semantics.extensions.iter_mut().for_each(|extension| span(&mut extension.span));
    semantics.receivers.iter_mut().for_each(|receiver| span(&mut receiver.span));
    semantics.receivers.sort_by_key(|receiver| receiver.span.start);
    semantics.type_tests.iter_mut().for_each(|test| span(&mut test.span));
    semantics.packages.iter_mut().for_each(|package| package.byte = origins.in_file(package.byte));
    let routes = semantics.routes.iter_mut().map(|route| &mut route.origin);
    for origin in routes.chain(semantics.mounts.iter_mut().map(|mount| &mut mount.origin)) {
        *origin = origins.in_file(*origin);
    }
    semantics.prose.iter_mut().for_each(span);
    semantics.prose.extend(&origins.comments);
    semantics.prose.sort_by_key(|span| span.start);
    for (id, mut expr) in Vec::from_iter(semantics.expressions()) {
        if let Expr::Name { byte, .. }
        | Expr::This { byte }
        | Expr::Super { byte }
        | Expr::Local { declared_at: byte, .. } = &mut expr
        {
            *byte = origins.in_file(*byte);
            semantics.replace(id, expr);
        }
    }
}

/// Puts the definitions in file order, without those that only the glue has.
fn renumber(extracted: &mut Extracted, is_kept: &[bool]) {
    let Extracted { facts, variables, words, .. } = extracted;
    let old = std::mem::take(&mut facts.definitions);
    let mut order: Vec<_> = (0..old.len()).filter(|index| is_kept[*index]).collect();
    order.sort_by_key(|index| (old[*index].span.start, std::cmp::Reverse(old[*index].span.end)));
    let mut numbers = vec![None; old.len()];
    for (index, number) in order.iter().zip(0..) {
        numbers[*index] = Some(number);
    }
    // What lay in a dropped definition now lies in the one around that.
    for (index, Definition { enclosing, .. }) in old.iter().enumerate() {
        if !is_kept[index] {
            numbers[index] = enclosing.and_then(|outer| numbers[outer as usize]);
        }
    }
    facts.definitions = order.into_iter().map(|index| old[index].clone()).collect();

    let renumbered = |index: u32| numbers.get(index as usize).copied().flatten();
    change_indexes(facts, variables, words, renumbered);
}
