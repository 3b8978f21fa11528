//! Putting routes and functions without names among a file's definitions.
//!
//! They come in once local names are settled, and no definition's `enclosing` leads to one. The
//! resolver and the ids of other definitions are therefore the same with and without them.

use super::Word;
use super::finish::take_in_comments;
use super::unnamed::UnnamedDefinition;
use super::walker::{HeaderSpans, Walker};
use crate::code::semantics::{Expr, Mark, RouteSite, Shape};
use crate::code::{Call, Definition, Facts, Kind, Span};

impl<'a> Walker<'a> {
    /// `comments` are the runs of comments and annotations that may lead a definition.
    pub(super) fn add_unnamed(&mut self, comments: &[Span]) {
        let mut unnamed = std::mem::take(&mut self.unnamed);
        if unnamed.is_empty() {
            return;
        }
        // A call that takes several functions gives one name, and a route's stands for them all.
        unnamed.sort_by_key(|it| (it.span.start, it.kind != Kind::Route));
        unnamed.dedup_by(|later, kept| {
            later.span.start == kept.span.start && later.kind != Kind::Route
        });

        let named = std::mem::take(&mut self.facts.definitions);
        let mut named = named.into_iter().zip(std::mem::take(&mut self.headers)).peekable();
        let (mut moved, mut links, mut routes) = (Vec::new(), Vec::new(), Vec::new());
        for next in unnamed.into_iter().map(Some).chain([None]) {
            let next = next.map(|it| (self.definition_of(&it, comments), it));
            let start = next.as_ref().map_or(u32::MAX, |(definition, _)| definition.span.start);
            while let Some((definition, header)) = named.next_if(|(it, _)| it.span.start < start) {
                moved.push(self.facts.definitions.len() as u32);
                self.facts.definitions.push(definition);
                self.headers.push(header);
            }
            let Some((definition, UnnamedDefinition { kind, link, origin, key, .. })) = next else {
                break;
            };
            let index = self.facts.definitions.len() as u32;
            links.extend(link.map(|call| Call { enclosing: Some(index), ..call }));
            if kind == Kind::Route {
                routes.push(RouteSite { index, origin, key });
            }
            self.facts.definitions.push(definition);
            self.headers.push(HeaderSpans { own: Span::default(), extension: Span::default() });
        }
        let renumbered = |index: u32| moved.get(index as usize).copied();
        change_indexes(&mut self.facts, &mut self.variables, &mut self.words, renumbered);
        self.facts.semantics.routes = routes;
        self.nest();
        self.hand_over_calls();
        self.facts.calls.extend(links);
        self.facts.calls.sort_by_key(|call| call.place.byte);
    }

    fn definition_of(&self, unnamed: &UnnamedDefinition<'a>, comments: &[Span]) -> Definition<'a> {
        let mut shape = Shape::default();
        shape.mark(Mark::Overlaid);
        shape.mark(Mark::Local);
        let place = self.lines.place(unnamed.byte as usize);
        let mut definition = Definition {
            name: unnamed.name,
            kind: unnamed.kind,
            place,
            end_line: self.lines.place(unnamed.span.end as usize).line.max(place.line),
            span: unnamed.span,
            signature: unnamed.signature().into(),
            shape,
            ..Definition::default()
        };
        take_in_comments(&mut definition, comments, self.text);
        definition
    }

    /// Settles what each new definition lies in, and what lies in it.
    fn nest(&mut self) {
        // Each open definition, with the innermost one from there outward that has its own name.
        let mut open: Vec<(u32, Option<u32>)> = Vec::new();
        let definitions = &mut self.facts.definitions;
        for index in 0..definitions.len() {
            let Definition { span, kind, shape, .. } = definitions[index];
            let is_outside = |(outer, _): &mut (u32, Option<u32>)| {
                let outer = &definitions[*outer as usize];
                // A route with the text of its handler stands beside that.
                outer.span.end < span.end || outer.is_overlaid() && outer.span.start == span.start
            };
            while open.pop_if(is_outside).is_some() {}
            let (outer, named) =
                open.last().map_or((None, None), |(it, named)| (Some(*it), *named));
            let is_overlaid = shape.is(Mark::Overlaid);
            if is_overlaid || outer != named {
                definitions[index].shape.container = outer;
            }
            if is_overlaid && kind != Kind::Route {
                definitions[index].enclosing = named;
            }
            open.push((index as u32, if is_overlaid { named } else { Some(index as u32) }));
        }
    }

    fn hand_over_calls(&mut self) {
        let mut calls = std::mem::take(&mut self.facts.calls);
        for call in &mut calls {
            let innermost = self.facts.around(call.place.byte).next();
            if innermost.is_some_and(|index| self.facts.numbered(index).is_overlaid()) {
                call.enclosing = innermost;
            }
        }
        self.facts.calls = calls;
    }
}

/// Mends everything that points at a definition, after the definitions have moved.
pub fn change_indexes<'a>(
    facts: &mut Facts<'a>,
    variables: &mut [Definition<'a>],
    words: &mut [Word],
    renumbered: impl Fn(u32) -> Option<u32> + Copy,
) {
    let update = |enclosing: &mut Option<u32>| *enclosing = enclosing.and_then(renumbered);
    for found in facts.definitions.iter_mut().chain(&mut facts.attributes).chain(variables) {
        update(&mut found.enclosing);
        update(&mut found.shape.container);
    }
    facts.calls.iter_mut().for_each(|call| update(&mut call.enclosing));
    words.iter_mut().for_each(|word| update(&mut word.enclosing));
    facts.semantics.imports.iter_mut().for_each(|import| update(&mut import.enclosing));
    for (id, expr) in Vec::from_iter(facts.semantics.expressions()) {
        if let Expr::Defined(index) = expr {
            facts.semantics.replace(id, renumbered(index).map_or(Expr::Unknown, Expr::Defined));
        }
    }
    facts.semantics.routes.retain_mut(|route| {
        let Some(index) = renumbered(route.index) else { return false };
        route.index = index;
        true
    });
    facts.forget_indexes();
}
