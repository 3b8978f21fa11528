//! A grammar's tags query, which stands in for the rules of a language that the project supplies.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use tree_sitter::{
    Node, Query, QueryCursor, QueryCursorOptions, QueryCursorState, QueryErrorKind,
    StreamingIterator, Tree,
};

use super::parse::Allowance;
use crate::code::{Cancellation, Kind, Skip, excerpt};
use crate::error::{Error, Result};

/// Parts of the kinds of node that are calls, for queries that tag them like any other reference.
const CALL_NODES: [&str; 6] = ["call", "appl", "invoc", "new_", "creation", "instantiation"];

pub struct TagsQuery {
    query: Query,
    /// What each capture stands for, by its index.
    captures: Vec<Capture>,
}

#[derive(Clone, Copy, PartialEq)]
enum Capture {
    Name,
    Definition(Kind),
    Call,
    Reference,
    Other,
}

#[derive(Clone, Copy)]
pub struct Tag<'tree> {
    pub name: Node<'tree>,
    pub whole: Node<'tree>,
}

/// Each map is keyed by the byte at which the name starts.
#[derive(Default)]
pub struct Tags<'tree> {
    /// With the number of the pattern, since the first one that matches gives the kind.
    pub definitions: BTreeMap<usize, (Tag<'tree>, Kind, usize)>,
    /// With whether it is a call.
    pub references: BTreeMap<usize, (Tag<'tree>, bool)>,
}

impl TagsQuery {
    /// `files` holds the path in the folder `shown`, and the text, of each part of the query.
    pub fn compile(
        grammar: &tree_sitter::Language,
        shown: &str,
        files: &[(String, String)],
    ) -> Result<Self> {
        let hint = "correct it, and then the user can run `grove trust` in a terminal";
        let text: String = files.iter().flat_map(|(_, text)| [text, "\n"]).collect();
        let query = Query::new(grammar, &text).map_err(|fault| {
            let mut lines = files.iter().flat_map(|(path, text)| {
                (1..).zip(text.split('\n')).map(move |(line, _)| format!("{path}:{line}"))
            });
            let place = lines.clone().nth(fault.row).or_else(|| lines.by_ref().last());
            let detail = excerpt(fault.message.lines().next().unwrap_or_default().trim());
            let cause = match fault.kind {
                QueryErrorKind::NodeType => "the grammar has no node",
                QueryErrorKind::Field => "the grammar has no field",
                QueryErrorKind::Capture => "there is no capture",
                QueryErrorKind::Structure => "no tree can match",
                _ => "it cannot be read at",
            };
            let place = place.unwrap_or_default();
            Error::new(format!("the query {shown}/{place} is broken: {cause} {detail}")).hint(hint)
        })?;
        let captures: Vec<_> = query.capture_names().iter().map(|name| Capture::of(name)).collect();
        let defines = captures.iter().any(|capture| matches!(capture, Capture::Definition(_)));
        if !defines || !captures.contains(&Capture::Name) {
            return Err(Error::new(format!(
                "the tags query of {shown} captures no @definition.KIND with a @name"
            ))
            .hint(hint));
        }
        Ok(Self { query, captures })
    }

    pub(super) fn run<'tree>(
        &self,
        tree: &'tree Tree,
        text: &str,
        cancellation: &Cancellation,
    ) -> Result<Tags<'tree>, Skip> {
        let (mut allowance, mut is_stopped) = (Allowance::new(text.len(), cancellation), false);
        let mut watch = |_: &QueryCursorState| {
            is_stopped = allowance.is_over();
            if is_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let (mut tags, mut cursor) = (Tags::default(), QueryCursor::new());
        let options = QueryCursorOptions::new().progress_callback(&mut watch);
        let mut matches =
            cursor.matches_with_options(&self.query, tree.root_node(), text.as_bytes(), options);
        while let Some(found) = matches.next() {
            let captured = || {
                (found.captures().iter()).map(|one| (self.captures[one.index as usize], one.node))
            };
            for (_, name) in captured().filter(|(capture, _)| *capture == Capture::Name) {
                for (capture, whole) in captured() {
                    tags.add(capture, Tag { name, whole }, found.pattern_index);
                }
            }
        }
        drop(matches);
        if is_stopped { Err(allowance.cause()) } else { Ok(tags) }
    }
}

impl<'tree> Tags<'tree> {
    fn add(&mut self, capture: Capture, tag: Tag<'tree>, pattern: usize) {
        let start = tag.name.start_byte();
        match capture {
            _ if tag.name.byte_range().is_empty() => {}
            Capture::Definition(kind) => {
                if self.definitions.get(&start).is_none_or(|(.., first)| pattern < *first) {
                    self.definitions.insert(start, (tag, kind, pattern));
                }
            }
            Capture::Call | Capture::Reference => {
                let (_, is_call) = self.references.entry(start).or_insert((tag, false));
                *is_call |= capture == Capture::Call || tag.is_callee();
            }
            Capture::Name | Capture::Other => {}
        }
    }
}

impl Tag<'_> {
    /// Whether the name lies in the head of a call, and not among its arguments.
    fn is_callee(self) -> bool {
        CALL_NODES.iter().any(|part| self.whole.kind().contains(part))
            && self.whole.named_child(0).is_some_and(|head| self.name.end_byte() <= head.end_byte())
    }
}

impl Capture {
    fn of(name: &str) -> Self {
        let mut parts = name.split('.');
        match (parts.next(), parts.next()) {
            (Some("name"), _) => Self::Name,
            (Some("definition"), Some(kind)) => Self::Definition(kind_of(kind)),
            (Some("reference"), Some("call" | "send")) => Self::Call,
            (Some("reference"), _) => Self::Reference,
            _ => Self::Other,
        }
    }
}

fn kind_of(word: &str) -> Kind {
    match word {
        "function" | "operator" | "procedure" | "subroutine" => Kind::Function,
        "method" | "constructor" => Kind::Method,
        "class" | "object" => Kind::Class,
        "struct" | "record" | "union" => Kind::Struct,
        "enum" => Kind::Enum,
        "interface" | "trait" | "protocol" => Kind::Interface,
        "type" | "alias" => Kind::Type,
        "module" | "namespace" | "package" => Kind::Module,
        "macro" => Kind::Macro,
        "constant" | "enum_variant" | "variant" | "enumerator" => Kind::Constant,
        "field" | "property" => Kind::Field,
        _ => Kind::Variable,
    }
}
