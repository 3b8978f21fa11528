//! The walk over the tree. It keeps its own stack, so deep nesting costs none of the thread's.

use tree_sitter::Tree;

use super::lower::ReadAs;
use super::nodes::{At, text_of};
use super::output::Depth;
use super::scope::{CodeForm, Inferring, ScopeKind};
use super::table::Rule;
use super::tokens::Token;
use super::walker::{Trivia, Walker};
use crate::code::facts::Spelling;
use crate::code::languages::rules::{CallPart, Flag, NodeAction, RuleRole};
use crate::code::semantics::{ExprId, Shape};
use crate::code::{Call, Span};

impl Walker<'_> {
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
        if (lists_words || self.scope.form != CodeForm::Parsed) && self.table.is_word(kind) {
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
            self.scope.form = CodeForm::Unparsed;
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
                self.scope.form = CodeForm::Unparsed;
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
        (self.scope.kind, self.scope.extension) = (ScopeKind::Function, None);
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
            || self.lowering_rule(at, ReadAs::Value).is_some_and(|first| std::ptr::eq(first, rule));
        let expr = if !self.wants_semantics() {
            ExprId::UNKNOWN
        } else if is_own_rule() {
            self.lower_at(at, ReadAs::Value)
        } else {
            self.lower_call(rule, at)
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
        if rule.is(Flag::Unbound) || rule.is(Flag::Bare) {
            self.bare_calls.push(call);
        } else {
            self.facts.calls.push(call);
        }
        Some(())
    }
}
