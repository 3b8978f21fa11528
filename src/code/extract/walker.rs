//! The walk over the tree. It keeps its own stack, so deep nesting costs none of the thread's.

use tree_sitter::{Node, Point, Range, Tree};

use super::select::At;
use super::table::{Rule, Table};
use super::{LineIndex, Local, Word, lexical, parse, text_of};
use crate::code::languages::rules::Action;
use crate::code::{Call, Cancellation, Facts, Language, Place, Source, Span};

/// Each level of macros within macros parses its text once more.
const MAX_MACRO_DEPTH: usize = 6;

pub struct Walker<'a> {
    pub(super) text: &'a str,
    cancellation: &'a Cancellation,
    pub(super) lines: LineIndex,
    pub(super) language: &'static Language,
    pub(super) table: &'static Table,
    pub(super) is_detailed: bool,
    /// Until `finish`, a definition's span lacks its comments and its signature is empty.
    pub(super) facts: Facts<'a>,
    /// The header of each definition.
    pub(super) headers: Vec<Header>,
    pub(super) locals: Vec<Local<'a>>,
    pub(super) words: Vec<Word<'a>>,
    /// Names that are calls unless they are variables.
    pub(super) bare_calls: Vec<Call<'a>>,
    pub(super) trivia: Vec<Trivia>,
    pub(super) scope: Scope<'a>,
    macro_depth: usize,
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
    /// The type that an `impl` or extension adds to, and its header.
    pub extension: Option<(&'a str, Span)>,
    /// The extent of a local variable that is bound here.
    pub block: Span,
    pub certainty: Certainty,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Module,
    Type,
    Function,
}

/// What it means that a word is followed by a bracket.
#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    /// Nothing: the tree tells what is a call.
    Parsed,
    /// A call, among the arguments of a macro.
    Tokens,
    /// Perhaps a call.
    Unparsed,
}

impl<'a> Walker<'a> {
    pub fn new(source: &'a Source, is_detailed: bool) -> Self {
        let block = (0..source.text.len()).into();
        let (context, certainty) = (Context::Module, Certainty::Parsed);
        Self {
            text: &source.text,
            cancellation: &source.cancellation,
            lines: LineIndex::of(&source.text),
            language: source.language,
            table: source.language.table(),
            is_detailed,
            facts: Facts { language: source.language.name, ..Facts::default() },
            headers: Vec::new(),
            locals: Vec::new(),
            words: Vec::new(),
            bare_calls: Vec::new(),
            trivia: Vec::new(),
            scope: Scope { context, enclosing: None, extension: None, block, certainty },
            macro_depth: 0,
        }
    }

    pub fn walk(&mut self, tree: &Tree) {
        let mut cursor = tree.walk();
        let mut ancestors = Vec::new();
        // The scope around each ancestor.
        let mut scopes = Vec::new();
        loop {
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
        let is_error = kind == u16::MAX;
        // A made-up closer means that what follows may lie in the wrong definition.
        let is_unclosed = || at.node.is_missing() && matches!(at.node.kind(), "}" | "end");
        if self.facts.first_error.is_none()
            && (is_error || is_unclosed())
            && !(self.language.excuses)(at.node, self.text)
        {
            let open = if is_error { None } else { at.ancestors.last() };
            self.facts.first_error = Some(self.lines.place(open.unwrap_or(&at.node).start_byte()));
        }
        if is_error {
            self.scope.certainty = Certainty::Unparsed;
        }
        if (self.is_detailed || self.scope.certainty != Certainty::Parsed)
            && self.table.is_word(kind)
        {
            self.word(text_of(at.node, self.text), at.node.start_byte());
        }
        let table = self.table;
        table.acting(kind).find_map(|rule| self.act(rule, at)).unwrap_or(true)
    }

    /// `None` if the rule does not apply, else whether to visit the children.
    fn act(&mut self, rule: &Rule, at: At) -> Option<bool> {
        let span = at.node.byte_range().into();
        let is_idle = matches!(rule.action, Action::Bind | Action::Block) && !self.wants_locals();
        if is_idle || !rule.applies(at) {
            return None;
        }
        match rule.action {
            Action::Define(kind) => self.define(rule, kind, at)?,
            Action::Extend => self.extend(rule, at)?,
            Action::Bind => self.bind(rule, at),
            Action::Closure => {
                self.scope = Scope {
                    context: Context::Function,
                    extension: None,
                    block: span,
                    ..self.scope
                };
                self.bind(rule, at);
            }
            Action::Block => self.scope.block = span,
            Action::Call => self.call(rule, at)?,
            Action::Import(read) => {
                read(at.node, self.text, &mut self.facts.imports);
                return None;
            }
            Action::Comment => {
                self.trivia.push(Trivia { span, is_comment: true });
                return Some(false);
            }
            Action::Annotation => self.trivia.push(Trivia { span, is_comment: false }),
            Action::Tokens => return Some(!self.macro_body(rule, at)),
            Action::Template => self.scope.certainty = Certainty::Unparsed,
            Action::Skip => return Some(false),
            Action::Text => self.unparsed_text(at.node),
            Action::Pass | Action::Wrapper | Action::Statement | Action::Word | Action::Through => {
            }
        }
        Some(true)
    }

    pub(super) fn wants_locals(&self) -> bool {
        self.is_detailed || self.table.needs_locals
    }

    fn call(&mut self, rule: &Rule, at: At) -> Option<()> {
        let node = self.table.names(&rule.name, at).pop()?.node;
        let name = text_of(node, self.text);
        if rule.flags.capitalized && !name.starts_with(char::is_uppercase) {
            return None;
        }
        let call = self.call_at(name, self.lines.place(node.start_byte()), false);
        if rule.flags.unbound { &mut self.bare_calls } else { &mut self.facts.calls }.push(call);
        Some(())
    }

    fn call_at(&self, name: &'a str, place: Place, is_textual: bool) -> Call<'a> {
        let receiver = lexical::receiver(self.text, place.byte as usize, self.language.accessors);
        Call { name, receiver, place, enclosing: self.scope.enclosing, is_textual }
    }

    fn word(&mut self, name: &'a str, start: usize) {
        let place = self.lines.place(start);
        if self.is_detailed {
            self.words.push(Word { name, place, enclosing: self.scope.enclosing });
        }
        let certainty = self.scope.certainty;
        if certainty != Certainty::Parsed
            && lexical::is_call_shaped(self.text, start, start + name.len())
        {
            self.facts.calls.push(self.call_at(name, place, certainty == Certainty::Unparsed));
        }
    }

    fn unparsed_text(&mut self, node: Node) {
        self.scope.certainty = Certainty::Unparsed;
        for (offset, name) in
            lexical::tokens(text_of(node, self.text)).filter(|(_, token)| is_name(token))
        {
            self.word(name, node.start_byte() + offset);
        }
    }

    /// Notes the words that the parser did not get to see, such as those of a dropped `#else`.
    pub fn hidden_words(&mut self, simplified: &[u8]) {
        self.scope.certainty = Certainty::Unparsed;
        let mut at = 0;
        while let Some(same) = simplified[at..]
            .iter()
            .zip(&self.text.as_bytes()[at..])
            .position(|(seen, real)| seen != real)
        {
            let start = at + same;
            let token = self.text.get(start..).and_then(|rest| lexical::tokens(rest).next());
            let token = token.filter(|(offset, _)| *offset == 0).map_or("", |(_, token)| token);
            if simplified[start] != b'_' && is_name(token) {
                let definitions = &self.facts.definitions;
                let last = definitions
                    .partition_point(|found| found.span.start as usize <= start)
                    .checked_sub(1);
                let mut around = std::iter::successors(last.map(|last| last as u32), |inner| {
                    definitions[*inner as usize].enclosing
                });
                self.scope.enclosing =
                    around.find(|index| definitions[*index as usize].span.contains(start as u32));
                self.word(token, start);
            }
            at = start + token.len().max(1);
        }
    }

    /// Walks the tokens of a macro call as code if they parse as such, and tells whether they are
    /// dealt with.
    fn macro_body(&mut self, rule: &Rule, at: At) -> bool {
        let before = self.text.get(..at.node.start_byte()).unwrap_or_default();
        let is_attribute = before.ends_with('#') || before.ends_with("#!");
        if is_attribute {
            return true;
        }
        if self.scope.certainty == Certainty::Parsed {
            self.scope.certainty = Certainty::Tokens;
        }
        // Deeper groups are only tried as the branches of a `cfg_if!`, or as calls of other macros.
        let is_body =
            before.trim_end().ends_with(['!', ']']) || before.trim_end().ends_with("else");
        let nesting = at.ancestors.iter().rev().take(MAX_MACRO_DEPTH);
        let depth = self.macro_depth
            + nesting.take_while(|outer| outer.kind_id() == at.node.kind_id()).count();
        let may_hold_items = self.scope.certainty == Certainty::Tokens
            && is_body
            && depth < MAX_MACRO_DEPTH
            && rule.name.first(at).is_some();
        let parsed = may_hold_items.then(|| {
            parse::parse(
                &self.table.grammar,
                self.text.as_bytes(),
                Some(within_brackets(at.node)),
                self.cancellation,
            )
        });
        let Some(Ok(tree)) = parsed else { return false };
        if tree.root_node().has_error() {
            return false;
        }
        let outer = std::mem::replace(&mut self.macro_depth, depth + 1);
        self.scope.certainty = Certainty::Parsed;
        self.walk(&tree);
        self.macro_depth = outer;
        true
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

fn within_brackets(node: Node) -> Range {
    let Range { start_byte, end_byte, start_point, end_point } = node.range();
    Range {
        start_byte: start_byte + 1,
        end_byte: end_byte.saturating_sub(1).max(start_byte + 1),
        start_point: Point { column: start_point.column + 1, ..start_point },
        end_point: Point { column: end_point.column.saturating_sub(1), ..end_point },
    }
}
