//! Facts from tags, for a language that has no rules.
//!
//! Tags tell nothing of parameters, imports or types. So a name is only handed to the resolver
//! where nothing in sight could give it another meaning. Any other use becomes a member of an
//! unknown value, which the resolver calls possible.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::{Node, Tree};

use super::tags::{Tag, Tags, TagsQuery};
use super::walker::{HeaderSpans, Trivia, Walker};
use super::{Word, text_of, visit_nodes};
use crate::code::facts::Spelling;
use crate::code::semantics::{Expr, ExprId, Mark, Space};
use crate::code::{Call, Kind, Skip, Span};

/// How far the text before a name is searched for its qualifier, or for keywords such as `let rec`.
const MAX_LOOKBACK: usize = 120;

/// What could give the names of a file another meaning.
#[derive(Default)]
struct Rivals<'a> {
    /// How many definitions have each name.
    definitions: FxHashMap<&'a str, usize>,
    /// The file's own modules, which hide a file of the same name.
    modules: FxHashSet<&'a str>,
    /// The names that occur without a tag, as parameters do, or are defined locally. Each is
    /// paired with the outermost function around it.
    locals: FxHashSet<(Option<u32>, &'a str)>,
}

impl<'a> Walker<'a> {
    pub(super) fn walk_tags(&mut self, tree: &Tree, query: &TagsQuery) -> Result<(), Skip> {
        let tags = query.run(tree, self.text, self.cancellation)?;
        if tree.root_node().has_error() {
            // Without rules, the walk only finds the first error.
            self.walk(tree);
        }
        self.define_tags(&tags);
        let mut rivals = Rivals::default();
        for definition in &self.facts.definitions {
            *rivals.definitions.entry(definition.name).or_default() += 1;
            if definition.kind == Kind::Module {
                rivals.modules.insert(definition.name);
            }
            if definition.shape.is(Mark::Local) {
                let function = self.outermost_function(definition.enclosing);
                rivals.locals.insert((function, definition.name));
            }
        }
        for node in self.names_and_prose(tree, &tags) {
            let (whole, start) = (text_of(node, self.text), node.start_byte());
            let name = last_segment(whole);
            let place = self.lines.place(start + whole.len() - name.len());
            let enclosing = self.facts.enclosing_at(place.byte);
            let function = self.outermost_function(enclosing);
            let reference = tags.references.get(&start);
            let is_call = reference.is_some_and(|(_, is_call)| *is_call);
            let is_listed = self.depth.lists(name, place);
            let qualifier = qualifier_before(self.text, place.byte as usize);
            if is_call || is_listed {
                let is_contested = rivals.locals.contains(&(function, name))
                    || rivals.definitions.get(name).is_some_and(|count| *count > 1);
                let space = if is_call { Space::Callee } else { Space::Value };
                let expr = match qualifier {
                    None if !is_contested => self.add(Expr::Name { name, space, byte: place.byte }),
                    _ => {
                        let of =
                            self.module_named(qualifier.unwrap_or_default(), place.byte, &rivals);
                        self.add(Expr::Member { of, name, space })
                    }
                };
                if is_listed {
                    self.words.push(Word { name, place, enclosing, expr });
                }
                if is_call {
                    let (expr, spelling) = (self.call_of(expr), Spelling::Named);
                    self.facts.calls.push(Call { name, place, enclosing, spelling, expr });
                }
            }
            let is_tagged = reference.is_some() || tags.definitions.contains_key(&start);
            if !is_tagged && qualifier.is_none() && function.is_some() {
                rivals.locals.insert((function, name));
            }
        }
        Ok(())
    }

    /// Notes the comments and strings, and gives the nodes that are names, in file order.
    fn names_and_prose<'tree>(&mut self, tree: &'tree Tree, tags: &Tags) -> Vec<Node<'tree>> {
        let mut names = Vec::new();
        visit_nodes(tree, |node| {
            let (kind, span) = (node.kind(), Span::from(node.byte_range()));
            let is_text = || ["string", "text", "heredoc"].iter().any(|part| kind.contains(part));
            let tagged = tags.references.get(&node.start_byte());
            if tagged.is_some_and(|(tag, _)| tag.name == node) {
                names.push(node);
                return false;
            } else if node.is_named() && kind.contains("comment") {
                self.trivia.push(Trivia { span, is_comment: true });
                self.add_prose(span);
                return false;
            } else if node.is_named() && node.named_child_count() == 0 {
                if is_text() {
                    self.add_prose(span);
                } else if is_name(last_segment(text_of(node, self.text))) {
                    names.push(node);
                }
            }
            true
        });
        names
    }

    fn define_tags(&mut self, tags: &Tags) {
        let mut found = Vec::new();
        let mut first_kinds = FxHashMap::default();
        for (Tag { name, whole }, kind, _) in tags.definitions.values().copied() {
            // A query may give each variant of a type the node of the whole type.
            let is_part = *first_kinds.entry(whole.id()).or_insert(kind) != kind;
            let part = if is_part { whole.child_with_descendant(name) } else { None };
            let kind = if is_part && kind.is_type() { Kind::Constant } else { kind };
            let holds_name = whole.byte_range().contains(&name.start_byte());
            found.push((name, if holds_name { part.unwrap_or(whole) } else { name }, kind));
        }
        found.sort_by_key(|(_, whole, _)| (whole.start_byte(), Reverse(whole.end_byte())));
        let announcements: FxHashMap<_, _> = (tags.references.values())
            .filter(|(tag, is_call)| !is_call && tag.name.start_byte() == tag.whole.start_byte())
            .filter(|(tag, _)| tag.name.end_byte() < tag.whole.end_byte())
            .map(|(tag, _)| (tag.whole.end_byte(), *tag))
            .collect();

        let mut open: Vec<(u32, Range<usize>)> = Vec::new();
        for (name, whole, kind) in found {
            let range = whole.byte_range();
            while open.pop_if(|(_, outer)| outer.end < range.end || *outer == range).is_some() {}
            self.scope.enclosing = open.last().map(|(index, _)| *index);
            let mut definition = self.definition(kind, name, whole);
            let outer = self.facts.outward(definition.enclosing).next();
            if outer.is_some_and(|outer| outer.kind.is_callable()) {
                definition.shape.mark(Mark::Local);
            } else if kind == Kind::Function && outer.is_some_and(|outer| outer.kind.is_type()) {
                definition.kind = Kind::Method;
            }
            let previous_name = self.facts.definitions.last().map(|last| last.place.byte as usize);
            let mut start = with_keywords(self.text, range.start);
            if previous_name.is_some_and(|previous| previous >= start) {
                start = range.start;
            }
            let own = (start..header_end(self.text, name, whole)).into();
            // A line of types above a function, as in `f : Int -> Int`, is part of it.
            let above = self.text.get(..start).unwrap_or_default().trim_end().len();
            if let Some(tag) = announcements.get(&above)
                && text_of(tag.name, self.text) == definition.name
                && previous_name.is_none_or(|previous| previous < tag.whole.start_byte())
            {
                start = tag.whole.start_byte();
            }
            definition.span.start = start as u32;
            open.push((self.facts.definitions.len() as u32, range));
            self.headers.push(HeaderSpans { own, extension: Span::default() });
            self.facts.definitions.push(definition);
        }
    }

    fn outermost_function(&self, enclosing: Option<u32>) -> Option<u32> {
        let is_function = |index: &u32| self.facts.numbered(*index).kind.is_callable();
        self.facts.indexes_outward(enclosing).filter(is_function).last()
    }

    /// A qualifier with a capital is taken for a module: one of this file, or else a file.
    fn module_named(&mut self, path: &'a str, byte: u32, rivals: &Rivals) -> ExprId {
        if !path.starts_with(char::is_uppercase) {
            return ExprId::UNKNOWN;
        }
        self.add(if rivals.modules.contains(path) {
            Expr::Name { name: path, space: Space::Type, byte }
        } else {
            Expr::Module { path }
        })
    }
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && !text.contains(char::is_whitespace)
}

/// `map` of `List.map`. An operator such as `+.` stays whole.
fn last_segment(path: &str) -> &str {
    match path.rsplit(['.', ':']).next() {
        Some(last) if is_name(last) => last,
        _ => path,
    }
}

fn lookback(text: &str, end: usize) -> &str {
    text.get(text.ceil_char_boundary(end.saturating_sub(MAX_LOOKBACK))..end).unwrap_or_default()
}

/// The dotted path before a name. It is empty after any other sign that may reach for a member.
fn qualifier_before(text: &str, start: usize) -> Option<&str> {
    let before = lookback(text, start);
    match before.strip_suffix('.') {
        Some(path) => path.rsplit(|c| !is_name_part(c) && c != '.').next(),
        None if before.ends_with([':', '#']) || before.ends_with("->") => Some(""),
        None => None,
    }
}

/// Where a definition starts if nothing but words, such as `let rec`, precede it on its line.
fn with_keywords(text: &str, start: usize) -> usize {
    let before = lookback(text, start);
    let line = before.rsplit(['\n', '\u{feff}']).next().unwrap_or_default();
    if line.len() < MAX_LOOKBACK && line.chars().all(|c| c.is_alphabetic() || c == ' ' || c == '\t')
    {
        return start - line.trim_start().len();
    }
    start
}

/// A header reaches to the body, or failing that to the end of the name's line.
fn header_end(text: &str, name: Node, whole: Node) -> usize {
    match whole.child_by_field_name("body") {
        Some(body) if body.start_byte() >= name.end_byte() => body.start_byte(),
        _ => {
            let rest = text.as_bytes().get(name.end_byte()..whole.end_byte()).unwrap_or_default();
            name.end_byte() + memchr::memchr(b'\n', rest).unwrap_or(rest.len())
        }
    }
}
