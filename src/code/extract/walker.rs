//! The walk over the tree. It keeps its own stack, so deep nesting costs none of the thread's.

use rustc_hash::FxHashMap;
use tree_sitter::{Node, Tree};

use super::callbacks::Held;
use super::locals::Local;
use super::lower::Mode;
use super::overlay::Unnamed;
use super::routes::Routing;
use super::select::At;
use super::table::{Rule, Table};
use super::{Depth, LineIndex, Token, Word, memory, text_of};
use crate::code::facts::Spelling;
use crate::code::languages::rules::{CallPart, Flag, NodeAction, RuleRole};
use crate::code::semantics::{Expr, ExprId, Shape};
use crate::code::source::{ComposedNames, MAX_EXCERPT, Refusal};
use crate::code::{Call, Cancellation, Definition, Facts, Language, Skip, Source, Span};

/// What is found in one file may take this much memory, and that much together with the tree.
const MAX_FOUND_BYTES: usize = 360 << 20;
const MAX_FILE_BYTES: usize = 720 << 20;

/// A node's start, end and kind. Unlike its address, this is its own among several trees.
type NodeKey = (u32, u32, u16);

pub(super) fn key_of(node: Node) -> NodeKey {
    (node.start_byte() as u32, node.end_byte() as u32, node.kind_id())
}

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
    pub(super) headers: Vec<Header>,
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
    pub(super) unnamed: Vec<Unnamed<'a>>,
    pub(super) held: Vec<Held<'a>>,
    pub(super) routing: Routing<'a>,
    signature_bytes: usize,
    is_full: bool,
}

pub struct Header {
    pub own: Span,
    /// That of the `impl` or extension around the definition.
    pub extension: Span,
}

pub struct Trivia {
    pub span: Span,
    pub is_comment: bool,
}

/// What holds for all nodes within a node.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub context: Context,
    pub enclosing: Option<u32>,
    pub extension: Option<OpenExtension<'a>>,
    /// The extent of a local variable that is bound here.
    pub block: Span,
    /// The code that is sure to run after this, within the block.
    pub branch: Span,
    /// The outermost loop in the function around, or an empty span.
    pub repeat: Span,
    pub inferring: Option<Inferring>,
    /// A member that is defined here belongs to the type itself.
    pub is_static: bool,
    pub syntax: Syntax,
}

/// The `impl` or extension around a definition.
#[derive(Clone, Copy)]
pub struct OpenExtension<'a> {
    pub name: &'a str,
    pub target: ExprId,
    pub header: Span,
}

/// The function that a `return` belongs to, if it has no written type.
#[derive(Clone, Copy)]
pub struct Inferring {
    pub index: u32,
    pub body_start: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Module,
    Type,
    Function,
}

/// What it means that a word is followed by a bracket.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    /// Nothing: the tree tells what is a call.
    Parsed,
    /// A call, among the arguments of a macro.
    Tokens,
    /// Perhaps a call.
    Unparsed,
}

impl Scope<'_> {
    pub fn open_block(&mut self, span: Span) {
        (self.block, self.branch) = (span, span);
    }
}

impl<'a> Walker<'a> {
    pub fn new(source: &'a Source, depth: Depth<'a>) -> Self {
        // A name at the very end of the text still lies in the file's block.
        let block = (0..source.text.len() + 1).into();
        let scope = Scope {
            context: Context::Module,
            enclosing: None,
            extension: None,
            block,
            branch: block,
            repeat: Span::default(),
            inferring: None,
            is_static: false,
            syntax: Syntax::Parsed,
        };
        Self {
            text: &source.text,
            cancellation: &source.cancellation,
            lines: LineIndex::of(&source.text),
            language: source.language,
            table: source.language.table(),
            depth,
            scope,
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

    pub(super) fn add_header(&mut self, header: Header) {
        let length = header.own.end.saturating_sub(header.own.start) as usize;
        self.signature_bytes += length.min(MAX_EXCERPT);
        self.headers.push(header);
    }

    pub fn check_room(&mut self) -> Result<(), Skip> {
        if self.has_room(0) { Ok(()) } else { Err(Skip::Refused(Refusal::TooDense)) }
    }

    pub fn walk(&mut self, tree: &Tree) {
        let mut cursor = tree.walk();
        let mut ancestors = Vec::new();
        // The scope around each ancestor.
        let mut scopes = Vec::new();
        while self.has_room(ancestors.len()) {
            let (node, outer) = (cursor.node(), self.scope);
            let should_enter = self.visit(At { node, ancestors: &ancestors, text: self.text });
            if should_enter && cursor.goto_first_child() {
                ancestors.push(node);
                scopes.push(outer);
                continue;
            }
            self.scope = outer;
            while !cursor.goto_next_sibling() {
                let Some(outer) = scopes.pop() else { return };
                self.scope = outer;
                ancestors.pop();
                cursor.goto_parent();
            }
        }
    }

    /// Notes what a node says, sets the scope for its children, and tells whether to visit them.
    fn visit(&mut self, at: At) -> bool {
        let kind = at.node.kind_id();
        self.note_error(at, kind == u16::MAX);
        let lists_words = matches!(self.depth, Depth::Words | Depth::Uses(_));
        if (lists_words || self.scope.syntax != Syntax::Parsed) && self.table.is_word(kind) {
            self.word(text_of(at.node, self.text), at.node.start_byte(), Some(at));
        } else if self.is_detailed() {
            self.keyword(at);
        }
        let (table, first_defined) = (self.table, self.facts.definitions.len());
        let (block, first_call) = (self.scope.block, self.facts.calls.len());
        let should_enter = table.rules(RuleRole::Acting, kind).find_map(|rule| self.act(rule, at));
        if let Some(call) = self.facts.calls.get(first_call) {
            self.route_call(call.name, at);
        }
        if table.is_watched(kind) {
            match self.part_rule(at) {
                Some((CallPart::Lambda, _)) => self.name_lambda(at, block),
                Some((CallPart::Record, _)) => self.route_record(at),
                Some((CallPart::Attribute, rule)) => self.route_attribute(rule, at),
                _ => {}
            }
        }
        if table.has_notes(kind) && self.wants_semantics() {
            self.take_notes(at, first_defined);
        }
        let should_enter = should_enter.unwrap_or(true);
        if matches!(self.depth, Depth::Tokens) {
            self.tokens.extend(Token::of(at, should_enter));
        }
        should_enter
    }

    fn note_error(&mut self, at: At, is_error: bool) {
        // A made-up closer means that what follows may lie in the wrong definition.
        let is_unclosed = || at.node.is_missing() && matches!(at.node.kind(), "}" | "end");
        if self.facts.first_error.is_none()
            && (is_error || is_unclosed())
            && !(self.language.is_false_error)(at.node, self.text)
        {
            let open = if is_error { None } else { at.ancestors.last() };
            self.facts.first_error = Some(self.lines.place(open.unwrap_or(&at.node).start_byte()));
        }
        if is_error {
            self.scope.syntax = Syntax::Unparsed;
        }
    }

    /// `None` if the rule does not apply, else whether to visit the children.
    fn act(&mut self, rule: &Rule, at: At) -> Option<bool> {
        if !rule.applies(at) {
            return None;
        }
        let span = at.node.byte_range().into();
        match rule.action {
            NodeAction::Define(kind) => self.define(rule, kind, at)?,
            NodeAction::Extend => self.extend(rule, at)?,
            NodeAction::Closure => self.enter_closure(rule, at),
            NodeAction::Block => self.scope.open_block(span),
            NodeAction::Call => self.call(rule, at)?,
            NodeAction::Comment => {
                self.trivia.push(Trivia { span, is_comment: true });
                self.add_prose(span);
                return Some(false);
            }
            NodeAction::Annotation => {
                self.trivia.push(Trivia { span, is_comment: false });
                self.call(rule, at);
            }
            NodeAction::Tokens => return Some(!self.macro_body(rule, at)),
            NodeAction::Template => {
                self.describe_macro(rule, at);
                self.scope.syntax = Syntax::Unparsed;
            }
            NodeAction::Skip => return Some(false),
            NodeAction::Text => self.unparsed_text(at.node),
            _ => {}
        }
        Some(true)
    }

    fn enter_closure(&mut self, rule: &Rule, at: At) {
        let span: Span = at.node.byte_range().into();
        // In `const f = () => {}` the closure is the defined function itself.
        let is_the_function = |function: Inferring| span.start < function.body_start;
        if !rule.items.is_empty() && !self.scope.inferring.is_some_and(is_the_function) {
            self.scope.inferring = None;
        }
        (self.scope.context, self.scope.extension) = (Context::Function, None);
        self.scope.open_block(span);
        if self.wants_semantics() && rule.items.first(at).is_some() {
            let passed_by = self.passed_by(at);
            self.bind_parameters(&rule.items, at, passed_by, &mut Shape::default());
        } else if self.wants_semantics() && !rule.text.is_empty() {
            self.bind_unwritten_parameter(rule.text, at);
        }
        self.bind_type_parameters(&rule.generics, at);
    }

    fn call(&mut self, rule: &Rule, at: At) -> Option<()> {
        if rule.is(Flag::Bare) && !self.wants_semantics() {
            return None;
        }
        let node = self.table.names(&rule.name, at).pop()?.node;
        let (name, start) = self.called_name(node);
        if rule.is(Flag::Capitalized) && !name.starts_with(char::is_uppercase) {
            return None;
        }
        // Another rule may know the call's result better, as that for a cast does.
        let is_own_rule =
            || self.lowering_rule(at, Mode::Value).is_some_and(|first| std::ptr::eq(first, rule));
        let expr = match self.wants_semantics() {
            false => ExprId::UNKNOWN,
            true if is_own_rule() => self.lower_at(at, Mode::Value),
            true => self.lower_call(rule, at),
        };
        let spellings = [
            (Flag::Implicit, Spelling::Implicit),
            (Flag::Bare, Spelling::Bare),
            (Flag::Assigning, Spelling::Assigned),
            (Flag::Updating, Spelling::Updated),
        ];
        let flagged = spellings.into_iter().find(|(flag, _)| rule.is(*flag));
        let spelling = flagged.map_or(Spelling::Named, |(_, spelling)| spelling);
        let place = self.lines.place(start);
        let call = Call { name, place, enclosing: self.scope.enclosing, spelling, expr };
        let may_be_variable = rule.is(Flag::Unbound) || rule.is(Flag::Bare);
        if may_be_variable { &mut self.bare_calls } else { &mut self.facts.calls }.push(call);
        Some(())
    }
}
