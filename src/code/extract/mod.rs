//! From text to facts: one walk over the syntax tree, steered by the language's rules.

mod bind;
mod callbacks;
mod component;
mod define;
mod finish;
mod forms;
mod invocation;
pub(super) mod lexical;
mod lines;
mod locals;
mod lower;
mod macros;
pub(super) mod memory;
mod notes;
mod numbers;
mod overlay;
mod parse;
mod relocate;
mod routes;
mod scanned;
mod select;
mod table;
mod tagged;
mod tags;
mod tokens;
mod walker;
mod words;

use tree_sitter::{Node, Tree};

use super::semantics::{Expr, ExprId, Semantics};
use super::source::Refusal;
use super::{Definition, Facts, Place, Skip, Source, Span};
pub(super) use lines::LineIndex;
#[cfg(test)]
pub(super) use select::names_in_selector;
pub(super) use table::Table;
pub(super) use tags::TagsQuery;
pub(super) use tokens::Token;
use walker::Walker;

/// How much is extracted. Every depth gives the same definitions.
#[derive(Clone, Copy)]
pub(super) enum Depth<'a> {
    /// Definitions and calls.
    Outline,
    /// Those, and every name in the code.
    Words,
    /// Those of an outline, and what the resolver needs.
    Semantics,
    /// That, and the code as tokens that can be compared.
    Tokens,
    /// Those semantics, the local variables, and the meaning of each word that this accepts.
    Uses(&'a dyn Fn(&str, Place) -> bool),
}

/// Facts, with what is too much to cache.
pub(super) struct Details<'a> {
    pub facts: Facts<'a>,
    pub variables: Vec<Definition<'a>>,
    pub words: Vec<Word<'a>>,
    pub tokens: Vec<Token>,
    /// What stands before the body of each definition.
    pub headers: Vec<Span>,
}

pub(super) struct Word<'a> {
    pub name: &'a str,
    pub place: Place,
    pub enclosing: Option<u32>,
    pub expr: ExprId,
}

impl Word<'_> {
    pub fn is_keyword(&self, semantics: &Semantics) -> bool {
        matches!(semantics.expr(self.expr), Expr::Nothing)
    }
}

impl Source {
    /// The definitions and calls, without what the resolver needs.
    pub fn facts(&self) -> Result<Facts<'_>, Skip> {
        Ok(self.extract(Depth::Outline)?.facts)
    }

    pub(super) fn extract<'a>(&'a self, depth: Depth<'a>) -> Result<Details<'a>, Skip> {
        if let Some(embedded) = &self.embedded {
            return relocate::extract(self, embedded, depth);
        }
        let _workspace = memory::Workspace::for_bytes(self.text.len());
        let mut walker = Walker::new(self, depth);
        if let Some(scan) = self.language.scanner {
            walker.take_scanned(scan(&self.text));
            walker.check_room()?;
            return Ok(walker.finish());
        }
        let simplified = self.simplified();
        let tree = self.parse(simplified.as_deref())?;
        match self.language.project_grammar() {
            Some(grammar) => {
                walker.walk_tags(&tree, grammar.tags().map_err(Skip::UnusableGrammar)?)?;
            }
            None => walker.walk(&tree),
        }
        drop(tree);
        simplified.inspect(|simplified| walker.hidden_words(simplified));
        walker.check_room()?;
        // A macro's body whose parse was stopped would be cached as one that does not parse.
        if self.cancellation.is_requested() {
            return Err(Skip::Cancelled);
        }
        walker.facts.is_surely_valid = walker.facts.first_error.is_some() && self.is_surely_valid();
        Ok(walker.finish())
    }

    pub(super) fn tree(&self) -> Result<Tree, Skip> {
        self.parse(self.simplified().as_deref())
    }

    fn simplified(&self) -> Option<Vec<u8>> {
        self.language.simplified(&self.text)
    }

    fn parse(&self, simplified: Option<&[u8]>) -> Result<Tree, Skip> {
        let text = simplified.unwrap_or(self.text.as_bytes());
        let tree = self.parse_within_memory(text)?;
        if tree.root_node().has_error()
            && let Some(repair) = self.language.repair
            && let Some(repaired) = str::from_utf8(text).ok().and_then(repair)
        {
            drop(tree);
            return self.parse_within_memory(&repaired);
        }
        Ok(tree)
    }

    fn parse_within_memory(&self, text: &[u8]) -> Result<Tree, Skip> {
        let parse = |text: &[u8]| {
            parse::parse(&self.language.table().grammar, text, None, &self.cancellation)
        };
        match parse(text) {
            Err(skip @ Skip::Refused(Refusal::TooDense)) => {
                parse(&numbers::without_tables(text).ok_or(skip)?)
            }
            parsed => parsed,
        }
    }
}

pub(super) fn text_of<'a>(node: Node, text: &'a str) -> &'a str {
    text.get(node.byte_range()).unwrap_or_default()
}

pub(super) fn field_text<'a>(node: Node, field: &str, text: &'a str) -> Option<&'a str> {
    Some(text_of(node.child_by_field_name(field)?, text))
}

/// Visits nodes in file order. `visit` tells whether to go into a node.
pub(super) fn visit_nodes<'tree>(tree: &'tree Tree, mut visit: impl FnMut(Node<'tree>) -> bool) {
    let mut cursor = tree.walk();
    loop {
        if visit(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}
