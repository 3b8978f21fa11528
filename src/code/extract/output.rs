//! How much is asked of the extractor, and what it gives.

use super::tokens::Token;
use crate::code::semantics::{Expr, ExprId, Semantics};
use crate::code::{Definition, Facts, Place, Span};

/// How much is extracted. Every depth gives the same definitions.
#[derive(Clone, Copy)]
pub enum Depth<'a> {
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

impl Depth<'_> {
    /// Whether this word is among those that are asked for.
    pub fn lists(self, name: &str, place: Place) -> bool {
        match self {
            Self::Words => true,
            Self::Uses(is_wanted) => is_wanted(name, place),
            Self::Outline | Self::Semantics | Self::Tokens => false,
        }
    }
}

/// Facts, with what is too much to cache.
pub struct Extracted<'a> {
    pub facts: Facts<'a>,
    pub variables: Vec<Definition<'a>>,
    pub words: Vec<Word<'a>>,
    pub tokens: Vec<Token>,
    /// What stands before the body of each definition.
    pub headers: Vec<Span>,
}

pub struct Word<'a> {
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
