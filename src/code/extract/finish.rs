//! What can only be settled once the whole tree is walked: signatures, doc comments, local names, which
//! call-shaped words are calls, and the marks of definitions that share a name.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::walker::{HeaderSpans, Trivia, Walker};
use super::{Extracted, locals};
use crate::code::facts::Spelling;
use crate::code::semantics::{Expr, ExprId, ExprList, Mark, Semantics, Space};
use crate::code::source::{MAX_EXCERPT, excerpt};
use crate::code::{Call, Definition, Facts, Span};

/// How much of a definition's text goes into its mark.
const MAX_MARKED_BYTES: usize = 4096;
/// A function that returns in more places than this has an unknown result.
const MAX_RESULTS: usize = 8;

impl<'a> Walker<'a> {
    pub fn finish(mut self) -> Extracted<'a> {
        let runs = leading_runs(self.text, &self.trivia);
        for (definition, header) in self.facts.definitions.iter_mut().zip(&self.headers) {
            if definition.name.contains(['.', ':', '\\']) {
                definition.shape.mark(Mark::PathName);
            }
            definition.signature =
                signature(self.text, header.own, definition.place.byte, &self.trivia);
            take_in_comments(definition, &runs, self.text);
        }
        self.settle_semantics();
        self.settle_calls();
        self.settle_routes();
        self.settle_held();
        self.add_unnamed(&runs);
        mark_namesakes(&mut self.facts, &self.headers, self.text);
        Extracted {
            facts: self.facts,
            variables: self.variables,
            words: self.words,
            tokens: self.tokens,
            headers: self.headers.iter().map(|header| header.own).collect(),
        }
    }

    fn settle_semantics(&mut self) {
        if !self.wants_semantics() {
            return;
        }
        let Facts { definitions, semantics, .. } = &mut self.facts;
        if let Some(read) = self.language.imports_in_text {
            read(self.text, &mut semantics.imports);
        }
        semantics.overwritten.sort_unstable();
        semantics.overwritten.dedup();
        semantics.type_tests.sort_by_key(|test| test.span.start);
        for (index, results) in &self.results {
            let shape = &mut definitions[*index as usize].shape;
            shape.value = if results.len() > MAX_RESULTS {
                ExprId::UNKNOWN
            } else {
                semantics.add_either(results)
            };
        }
        locals::settle(&mut self.facts, &self.locals, &self.language.scoping);
        let Facts { definitions, semantics, .. } = &mut self.facts;
        for call in &self.bare_names {
            settle_bare_name(*call, semantics);
        }
        if !self.awaited_definitions.is_empty() {
            let defined: FxHashMap<_, _> =
                definitions.iter().map(|found| found.place.byte).zip(0..).collect();
            for (placeholder, byte, otherwise) in &self.awaited_definitions {
                let meaning = defined
                    .get(byte)
                    .map_or(semantics.expr(*otherwise), |index| Expr::Defined(*index));
                semantics.replace(*placeholder, meaning);
            }
        }
        let renames = |(_, expr): &(ExprId, Expr)| match *expr {
            Expr::Entry { name, value } if !matches!(semantics.expr(value), Expr::Instance(_)) => {
                semantics.final_name(value).is_some_and(|held| held != name)
            }
            _ => false,
        };
        semantics.renaming_entries =
            semantics.expressions().filter(renames).map(|(id, _)| id).collect();
        for found in definitions.iter_mut().filter(|found| found.shape.type_parameters.is_empty()) {
            found.shape.type_parameters = type_variables_in(found.shape.bases, semantics);
        }
    }

    /// Leaves one call for each place, and none where a name is being defined.
    fn settle_calls(&mut self) {
        let Facts { definitions, calls, semantics, .. } = &mut self.facts;
        if !self.bare_calls.is_empty() {
            let bound: FxHashSet<_> = self.locals.iter().map(|local| local.declared_at).collect();
            let is_variable = |call: &Call| {
                let name = match semantics.expr(call.expr) {
                    Expr::Call { callee, .. } => semantics.expr(callee),
                    variable => variable,
                };
                matches!(name, Expr::Local { .. }) || bound.contains(&call.place.byte)
            };
            calls.extend(self.bare_calls.drain(..).filter(|call| !is_variable(call)));
        }
        let defined: FxHashSet<_> =
            definitions.iter().map(|definition| definition.place.byte).collect();
        // A definition that only hands its arguments on has the name of what it calls.
        calls.retain(|call| {
            call.spelling == Spelling::Implicit || !defined.contains(&call.place.byte)
        });
        calls.sort_by_key(|call| (call.place.byte, call.spelling));
        calls.dedup_by_key(|call| call.place.byte);
        for call in calls.iter_mut().filter(|call| call.spelling == Spelling::Named) {
            if semantics.may_call(call.expr, |name| name != call.name) {
                call.spelling = Spelling::Renamed;
            }
        }
    }
}

/// Extends a definition over the run of comments and annotations directly above it.
pub fn take_in_comments(definition: &mut Definition, runs: &[Span], text: &str) {
    let start = definition.span.start;
    let run = runs[..runs.partition_point(|run| run.start < start)].last();
    if let Some(run) = run
        && are_adjacent(text, run.end, start)
    {
        definition.span.start = run.start;
        if definition.doc == Span::default() {
            definition.doc = Span { start: run.start, end: run.end.min(start) };
        }
    }
}

/// A name without brackets is the variable that has it, and failing that a call.
fn settle_bare_name(call: ExprId, semantics: &mut Semantics) {
    let Expr::Call { callee, .. } = semantics.expr(call) else { return };
    match semantics.expr(callee) {
        variable @ Expr::Local { .. } => semantics.replace(call, variable),
        Expr::Name { name, byte, .. } => {
            semantics.replace(callee, Expr::Name { name, space: Space::Callee, byte })
        }
        _ => {}
    }
}

/// A Python class has as its type parameters those that its bases mention. `Generic[…]`, which
/// sets their order, comes last.
fn type_variables_in(bases: ExprList, semantics: &mut Semantics) -> ExprList {
    let mut variables: Vec<ExprId> = Vec::new();
    for base in semantics.list(bases).iter().rev() {
        let Expr::Instance(applied) = semantics.expr(*base) else { continue };
        let Expr::Applied { arguments, .. } = semantics.expr(applied) else { continue };
        for argument in
            semantics.list(arguments).iter().map(|argument| semantics.seen_through(*argument))
        {
            let parameter = semantics.expr(argument);
            if matches!(parameter, Expr::TypeParameter { .. })
                && !variables.iter().any(|known| semantics.expr(*known) == parameter)
            {
                variables.push(argument);
            }
        }
    }
    semantics.add_list(&variables)
}

/// The runs of comments and annotations that start a line and have no blank line in them.
fn leading_runs(text: &str, trivia: &[Trivia]) -> Vec<Span> {
    let mut runs: Vec<Span> = Vec::new();
    for Trivia { span, .. } in trivia {
        let end = span.start + span.of(text).trim_end().len() as u32;
        let before =
            Span { start: 0, end: span.start }.of(text).trim_end_matches([' ', '\t', '\u{feff}']);
        match runs.last_mut() {
            Some(run) if are_adjacent(text, run.end, span.start) => run.end = run.end.max(end),
            _ if before.is_empty() || before.ends_with('\n') => runs.push(Span { end, ..*span }),
            _ => {}
        }
    }
    runs
}

/// Whether nothing but one line break and spaces lies between two offsets.
fn are_adjacent(text: &str, end: u32, start: u32) -> bool {
    let mut breaks = 0;
    Span { start: end, end: start }.of(text).bytes().all(|byte| {
        breaks += u32::from(byte == b'\n');
        byte.is_ascii_whitespace() && breaks < 2
    })
}

/// A header on one line, without its comments or the annotations before the name.
fn signature<'a>(text: &'a str, header: Span, name: u32, trivia: &[Trivia]) -> Cow<'a, str> {
    let inner = &trivia[trivia.partition_point(|trivia| trivia.span.start < header.start)..];
    let mut cuts = (inner.iter().take_while(|trivia| trivia.span.start < header.end))
        .filter(|trivia| trivia.is_comment || trivia.span.end <= name)
        .map(|trivia| trivia.span)
        .peekable();
    let tidy =
        |line: &str| line.trim_end_matches([' ', '\t', '\r', '\n', ';', ',', '{', '=']).len();
    let whole = header.of(text).trim_end();
    if cuts.peek().is_none()
        && whole.len() <= MAX_EXCERPT
        && !whole.contains(['\n', '\t'])
        && !whole.contains("  ")
    {
        return whole[..tidy(whole)].into();
    }

    // Enough for `MAX_EXCERPT` characters of any width.
    let limit = MAX_EXCERPT * 4 + 4;
    let mut line = String::new();
    let mut start = header.start;
    for cut in cuts.chain([Span { start: header.end, end: header.end }]) {
        let piece = Span { start, end: cut.start }.of(text);
        let piece = &piece[..piece.floor_char_boundary(limit * 8)];
        for word in piece.split_ascii_whitespace().filter(|word| *word != "\\") {
            if word.starts_with([')', ']']) {
                line.truncate(line.trim_end_matches(',').len());
            } else if !line.is_empty() && !line.ends_with(['(', '[']) {
                line.push(' ');
            }
            line.push_str(word);
            if line.len() > limit {
                return excerpt(&line).into_owned().into();
            }
        }
        start = start.max(cut.end);
    }
    excerpt(&line[..tidy(&line)]).into_owned().into()
}

/// Gives each definition that shares its qualified name a mark that outlasts edits elsewhere. It
/// is made from the header if that differs from the others', and else from the whole text.
fn mark_namesakes(facts: &mut Facts, headers: &[HeaderSpans], text: &str) {
    let mut by_name = FxHashMap::<_, Vec<usize>>::default();
    let mut seen = FxHashMap::default();
    for (index, definition) in facts.definitions.iter().enumerate() {
        let first = *seen.entry((definition.name, facts.parent(definition))).or_insert(index);
        if first != index {
            by_name.entry(first).or_insert_with(|| vec![first]).push(index);
        }
    }
    let mut marks = Vec::new();
    for namesakes in by_name.values() {
        let mut keys = Vec::with_capacity(namesakes.len());
        let mut counts = FxHashMap::<u64, u32>::default();
        for &index in namesakes {
            let definition = &facts.definitions[index];
            let name = xxh3_64(facts.qualified(definition).as_bytes());
            let around = facts.lineage(definition).fold(name, |hash, (name, _)| digest(name, hash));
            let around = digest(headers[index].extension.of(text), around);
            let header = digest(&definition.signature, around);
            *counts.entry(name).or_default() += 1;
            *counts.entry(header).or_default() += 1;
            keys.push((name, header));
        }
        for (index, (name, header)) in namesakes.iter().zip(keys) {
            if counts[&name] > 1 {
                let whole = || digest(facts.definitions[*index].span.of(text), header);
                marks.push((*index, if counts[&header] == 1 { header } else { whole() } as u16));
            }
        }
    }
    for (index, mark) in marks {
        facts.definitions[index].mark = Some(mark);
    }
}

/// A hash that indentation and line ends do not change.
fn digest(text: &str, seed: u64) -> u64 {
    let words = text[..text.floor_char_boundary(MAX_MARKED_BYTES)].split_ascii_whitespace();
    words.fold(seed, |hash, word| xxh3_64_with_seed(word.as_bytes(), hash))
}
