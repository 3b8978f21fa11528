//! How much is asked of the extractor, and what it gives.

use super::tokens::Token;
use crate::code::semantics::{Expr, ExprId, Semantics};
use crate::code::{Definition, Facts, Place, Span};

/// How much is extracted. Every depth gives the same definitions.
#[derive(Clone, Copy)]
pub enum Depth<'a> {
    /// The definitions and the calls.
    Outline,
    /// An outline, and every name in the code.
    Words,
    /// An outline, and what the resolver needs.
    Semantics,
    /// The semantics, and the code as tokens that can be compared.
    Tokens,
    /// The semantics, the local variables, and the meaning of each word that the function accepts.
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

/// The facts of a file, with what is too much to cache. The [`Depth`] decides which lists are filled.
pub struct Extracted<'a> {
    pub facts: Facts<'a>,
    pub variables: Vec<Definition<'a>>,
    pub words: Vec<Word<'a>>,
    pub tokens: Vec<Token>,
    /// What stands before the body of each definition.
    pub headers: Vec<Span>,
}

/// One occurrence of a name in the code, with what it means there.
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
