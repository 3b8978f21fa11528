//! What the extractor holds while it works on one file, and how much that may be.

use rustc_hash::FxHashMap;

use super::lines::LineIndex;
use super::locals::Local;
use super::memory;
use super::nodes::NodeKey;
use super::output::{Depth, Word};
use super::routes::Routing;
use super::scope::Scope;
use super::table::Table;
use super::tokens::Token;
use super::unnamed::{HeldFunction, UnnamedDefinition};
use crate::code::semantics::{Expr, ExprId};
use crate::code::source::{ComposedNames, MAX_EXCERPT, Refusal};
use crate::code::{Call, Cancellation, Definition, Facts, Language, Skip, Source, Span};

/// What is found in one file may take this much memory, and that much together with the tree.
const MAX_FOUND_BYTES: usize = 360 << 20;
const MAX_FILE_BYTES: usize = 720 << 20;

/// The extractor's state for one file. Most files of this folder add the methods for one job to it.
///
/// In `def pay(cart): cart.total()` the walk first comes to the function. Its rule adds a definition
/// to `facts`, puts `cart` into `locals` and makes the function the `scope`. The call's rule then
/// adds a call of the member `total` of the name `cart`. Only `finish` replaces that name by the
/// parameter, since a name may be used above the line that binds it.
pub struct Walker<'a> {
    pub(super) text: &'a str,
    pub(super) cancellation: &'a Cancellation,
    pub(super) lines: LineIndex,
    pub(super) language: &'static Language,
    pub(super) table: &'static Table,
    pub(super) depth: Depth<'a>,
    pub(super) scope: Scope<'a>,
    /// Until `finish`, a definition's span lacks its comments and its signature is empty.
    pub(super) facts: Facts<'a>,
    /// The header of each definition.
    pub(super) headers: Vec<HeaderSpans>,
    pub(super) trivia: Vec<Trivia>,
    pub(super) locals: Vec<Local<'a>>,
    pub(super) variables: Vec<Definition<'a>>,
    pub(super) words: Vec<Word<'a>>,
    pub(super) tokens: Vec<Token>,
    /// Names that are calls unless they are variables.
    pub(super) bare_calls: Vec<Call<'a>>,
    /// The expressions of such names, each a call until it turns out to be a variable.
    pub(super) bare_names: Vec<ExprId>,
    /// What each function without a written type returns, by its index.
    pub(super) results: FxHashMap<u32, Vec<ExprId>>,
    /// Placeholders for the definitions at these bytes, each with what it is if there is none.
    pub(super) awaited_definitions: Vec<(ExprId, u32, ExprId)>,
    pub(super) lowered_calls: FxHashMap<NodeKey, ExprId>,
    pub(super) lowered_records: FxHashMap<NodeKey, Expr<'a>>,
    pub(super) plain_builtins: FxHashMap<&'static str, ExprId>,
    pub(super) lowering_depth: u32,
    pub(super) macro_depth: usize,
    pub(super) composed: &'a ComposedNames,
    pub(super) unnamed: Vec<UnnamedDefinition<'a>>,
    pub(super) held: Vec<HeldFunction<'a>>,
    pub(super) routing: Routing<'a>,
    signature_bytes: usize,
    is_full: bool,
}

/// The text that stands before a body.
pub struct HeaderSpans {
    pub own: Span,
    /// That of the `impl` or extension around the definition.
    pub extension: Span,
}

/// A comment or an annotation. It may lead a definition, and is left out of a signature.
pub struct Trivia {
    pub span: Span,
    pub is_comment: bool,
}

impl<'a> Walker<'a> {
    pub fn new(source: &'a Source, depth: Depth<'a>) -> Self {
        Self {
            text: &source.text,
            cancellation: &source.cancellation,
            lines: LineIndex::of(&source.text),
            language: source.language,
            table: source.language.table(),
            depth,
            scope: Scope::of_file(&source.text),
            facts: Facts::of_language(source.language.name),
            headers: Vec::new(),
            trivia: Vec::new(),
            locals: Vec::new(),
            variables: Vec::new(),
            words: Vec::new(),
            tokens: Vec::new(),
            bare_calls: Vec::new(),
            bare_names: Vec::new(),
            results: FxHashMap::default(),
            awaited_definitions: Vec::new(),
            lowered_calls: FxHashMap::default(),
            lowered_records: FxHashMap::default(),
            plain_builtins: FxHashMap::default(),
            lowering_depth: 0,
            macro_depth: 0,
            composed: &source.composed,
            unnamed: Vec::new(),
            held: Vec::new(),
            routing: Routing::of(source.language, &source.text),
            signature_bytes: 0,
            is_full: false,
        }
    }

    pub(super) fn wants_semantics(&self) -> bool {
        !matches!(self.depth, Depth::Outline | Depth::Words) || self.table.needs_locals
    }

    pub(super) fn is_detailed(&self) -> bool {
        matches!(self.depth, Depth::Uses(_))
    }

    /// Whether more can be noted. Once that is not so, the file is given up.
    pub(super) fn has_room(&mut self, depth: usize) -> bool {
        // Each weight covers what is made of such a thing later on, up to the rows of an answer.
        let found_bytes = 400 * (self.facts.definitions.len() + 2 * self.unnamed.len())
            + 3 * self.signature_bytes
            + 400
                * (self.facts.attributes.len()
                    + self.variables.len()
                    + self.facts.semantics.imports.len())
            + 400 * (self.facts.calls.len() + self.bare_calls.len())
            + 200 * (self.locals.len() + depth)
            + 100 * (self.facts.semantics.table.len() + self.words.len())
            + 40 * (self.tokens.len() + self.trivia.len());
        if found_bytes > memory::LARGE_BYTES {
            memory::take_turn();
        }
        self.is_full |=
            found_bytes > MAX_FOUND_BYTES || found_bytes + memory::tree_bytes() > MAX_FILE_BYTES;
        !self.is_full
    }

    pub(super) fn add_header(&mut self, header: HeaderSpans) {
        let length = header.own.end.saturating_sub(header.own.start) as usize;
        self.signature_bytes += length.min(MAX_EXCERPT);
        self.headers.push(header);
    }

    pub fn check_room(&mut self) -> Result<(), Skip> {
        if self.has_room(0) { Ok(()) } else { Err(Skip::Refused(Refusal::TooDense)) }
    }
}
