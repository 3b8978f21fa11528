//! From the syntax of a value or a type to an expression.

use tree_sitter::Node;

use super::lexical;
use super::nodes::{At, key_of, text_of};
use super::select::Selector;
use super::table::{FoundName, Rule};
use super::walker::Walker;
use crate::code::languages::Modules;
use crate::code::languages::rules::{Flag, NodeAction, RuleRole};
use crate::code::semantics::{Expr, ExprId, ExprList, Space};

/// What lies deeper in an expression is unknown. Lowering recurses, so this bounds its stack.
const MAX_DEPTH: u32 = 96;
/// A node that a selector finds further up than this is lowered without the nodes around it.
const MAX_STEPS_UP: usize = 2;

/// What a node is read as. The same `Cart` is a value in `f(Cart)`, a type in `x: Cart`, and a head
/// in `Cart::new()`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ReadAs {
    Value,
    /// A type, which stands for a value of it.
    Type,
    /// A type or a module itself, as before `::` or after `new`.
    Head,
}

impl ReadAs {
    pub(super) fn space(self) -> Space {
        if self == Self::Value { Space::Value } else { Space::Type }
    }
}

impl<'a> Walker<'a> {
    pub(super) fn add(&mut self, expr: Expr<'a>) -> ExprId {
        self.facts.semantics.add(expr)
    }

    /// Lowers a node that a selector has found from `from`.
    pub(super) fn lower<'tree>(
        &mut self,
        node: Node<'tree>,
        from: At<'_, 'tree>,
        read_as: ReadAs,
    ) -> ExprId {
        for outer in from.outward().take(MAX_STEPS_UP) {
            if outer.node == node {
                return self.lower_at(outer, read_as);
            }
        }
        self.lower_at(At { node, ancestors: &[from.node], text: from.text }, read_as)
    }

    pub(super) fn lower_at(&mut self, at: At, read_as: ReadAs) -> ExprId {
        if !self.wants_semantics() || self.lowering_depth >= MAX_DEPTH {
            return ExprId::UNKNOWN;
        }
        let rule = self.lowering_rule(at, read_as);
        // Each call of a chain is lowered with the one around it, and again when the walk gets there.
        let key = key_of(at.node);
        let is_call = rule
            .is_some_and(|rule| matches!(rule.action, NodeAction::Call) && !rule.is(Flag::Unbound));
        if is_call && let Some(known) = self.lowered_calls.get(&key) {
            return *known;
        }
        self.lowering_depth += 1;
        let id = match rule {
            Some(rule) => match rule.action {
                NodeAction::Lower(form) => self.lower_form(form, rule, at, read_as),
                _ if rule.is(Flag::Unbound) => self.lower_bare_name(at.node),
                _ => self.lower_call(rule, at),
            },
            None => self.lower_name(at, read_as),
        };
        self.lowering_depth -= 1;
        if is_call {
            self.lowered_calls.insert(key, id);
        }
        id
    }

    pub(super) fn lowering_rule(&self, at: At, read_as: ReadAs) -> Option<&'static Rule> {
        self.table.rules(RuleRole::Lowering, at.node.kind_id()).find(|rule| {
            let is_for_values = rule.is(Flag::InValues) || rule.is(Flag::Unbound);
            let fits =
                if read_as == ReadAs::Value { !rule.is(Flag::InTypes) } else { !is_for_values };
            fits && !rule.is(Flag::Bare) && rule.applies(at)
        })
    }

    pub(super) fn lower_all(
        &mut self,
        selector: &Selector,
        at: At,
        read_as: ReadAs,
    ) -> Vec<ExprId> {
        let mut items = Vec::new();
        if self.wants_semantics() {
            selector.for_each(at, |node| items.push(self.lower(node, at, read_as)));
        }
        items
    }

    pub(super) fn lower_list(&mut self, selector: &Selector, at: At, read_as: ReadAs) -> ExprList {
        let items = self.lower_all(selector, at, read_as);
        self.facts.semantics.add_list(&items)
    }

    /// Any one of what `selector` finds, or `None` if it finds nothing.
    pub(super) fn lower_any(
        &mut self,
        selector: &Selector,
        at: At,
        read_as: ReadAs,
    ) -> Option<ExprId> {
        let items = self.lower_all(selector, at, read_as);
        if items.is_empty() { None } else { Some(self.facts.semantics.add_either(&items)) }
    }

    /// What a rule's `types` says, or else its `value`, and whether it was the former.
    pub(super) fn type_or_value(&mut self, rule: &Rule, at: At) -> Option<(ExprId, bool)> {
        if let Some(written) = self.lower_any(&rule.types, at, ReadAs::Type) {
            return Some((written, true));
        }
        Some((self.lower_any(&rule.value, at, ReadAs::Value)?, false))
    }

    /// A word or a path, or a type that the rules for names see through.
    fn lower_name(&mut self, at: At, read_as: ReadAs) -> ExprId {
        let named = match self.table.rule(RuleRole::Naming, at) {
            Some(rule) if matches!(rule.action, NodeAction::Through) => {
                if rule.owner.first(at).is_none() {
                    let is_seen_through = read_as != ReadAs::Value || !rule.owner.is_empty();
                    let inner = if is_seen_through {
                        self.lower_any(&rule.name, at, read_as)
                    } else {
                        None
                    };
                    return inner.unwrap_or_default();
                }
                let Some(mut name) = self.table.names_in(at).pop() else { return ExprId::UNKNOWN };
                // The search for names does not see a qualifier that lies around the node.
                name.qualifier = name.qualifier.or_else(|| rule.owner.first(at));
                self.qualified_name(name, at, read_as.space())
            }
            // C++ nests `a::b::c` to the right, so no node holds the qualifier `a::b`.
            Some(_) if read_as != ReadAs::Value && self.follows_scope(at.node) => {
                self.spelt_path(text_of(at.node, self.text), at.node.start_byte(), Space::Type)
            }
            Some(_) => {
                self.word_expr(text_of(at.node, self.text), at.node.start_byte(), read_as.space())
            }
            None => {
                let word = text_of(at.node, self.text);
                let scoping = &self.language.scoping;
                if at.node.child_count() > 1
                    || ![scoping.selves, scoping.own_types, scoping.supers]
                        .iter()
                        .any(|names| names.contains(&word))
                {
                    return ExprId::UNKNOWN;
                }
                self.word_expr(word, at.node.start_byte(), read_as.space())
            }
        };
        self.named_as(named, read_as)
    }

    fn follows_scope(&self, name: Node) -> bool {
        self.language.scoping.modules == Modules::Headers
            && self.text.get(..name.start_byte()).is_some_and(|before| before.ends_with("::"))
    }

    /// Where a type is written, its name stands for a value of it.
    pub(super) fn named_as(&mut self, named: ExprId, read_as: ReadAs) -> ExprId {
        if read_as == ReadAs::Type { self.add(Expr::Instance(named)) } else { named }
    }

    /// Whether it is a local variable or `this` is settled once the walk has seen all of them.
    pub(super) fn word_expr(&mut self, name: &'a str, byte: usize, space: Space) -> ExprId {
        self.add(Expr::Name { name, space, byte: byte as u32 })
    }

    /// A name and where it starts. In Ruby and Elixir it may be written as a symbol, `:name`.
    pub(super) fn called_name(&self, node: Node) -> (&'a str, usize) {
        let written = text_of(node, self.text);
        match written.strip_prefix(':') {
            Some(name) if name.starts_with(lexical::is_word_char) => (name, node.start_byte() + 1),
            _ => (written, node.start_byte()),
        }
    }

    pub(super) fn qualified_name<'tree>(
        &mut self,
        found: FoundName<'tree>,
        at: At<'_, 'tree>,
        space: Space,
    ) -> ExprId {
        let (name, start) = self.called_name(found.node);
        let of = match found.qualifier {
            Some(qualifier) if found.is_scoped || space == Space::Type => {
                self.lower(qualifier, at, ReadAs::Head)
            }
            Some(qualifier) if !found.implied.is_empty() => {
                let of = self.lower(qualifier, at, ReadAs::Value);
                self.add(Expr::Implied {
                    of,
                    methods: found.implied,
                    arguments: ExprList::default(),
                })
            }
            Some(qualifier) => self.lower(qualifier, at, ReadAs::Value),
            None if self.follows_scope(found.node) => self.add(Expr::Module { path: "" }),
            // No rule says what the receiver is, but the name must not pass for one that has none.
            None if lexical::follows_accessor(self.text, start, self.language.accessors) => {
                ExprId::UNKNOWN
            }
            None => return self.word_expr(name, start, space),
        };
        self.add(Expr::Member { of, name, space })
    }

    pub(super) fn lower_call(&mut self, rule: &Rule, at: At) -> ExprId {
        let callee = self.lower_callee(rule, at);
        let mut arguments = self.lower_all(&rule.items, at, ReadAs::Value);
        if rule.is(Flag::Piped) {
            let piped = self.lower_any(&rule.value, at, ReadAs::Value);
            arguments.insert(0, piped.unwrap_or_else(|| self.add(Expr::Unplaced)));
        }
        let arguments = self.facts.semantics.add_list(&arguments);
        if rule.is(Flag::Constructs) {
            self.add(Expr::New { of: callee, arguments })
        } else {
            self.add(Expr::Call { callee, arguments })
        }
    }

    /// The name is a value's for now, so that a variable can take it.
    fn lower_bare_name(&mut self, node: Node) -> ExprId {
        let callee = self.word_expr(text_of(node, self.text), node.start_byte(), Space::Value);
        let call = self.add(Expr::Call { callee, arguments: ExprList::default() });
        self.bare_names.push(call);
        call
    }

    pub(super) fn lower_callee(&mut self, rule: &Rule, at: At) -> ExprId {
        if matches!(rule.action, NodeAction::Call)
            && !rule.is(Flag::Piped)
            && let Some(value) = self.lower_any(&rule.value, at, ReadAs::Value)
        {
            return self.add(Expr::TypeOf(value));
        }
        if !rule.types.is_empty() {
            return self.lower_any(&rule.types, at, ReadAs::Head).unwrap_or_default();
        }
        let name =
            if rule.is(Flag::Constructs) { None } else { self.table.names(&rule.name, at).pop() };
        let head = match name {
            Some(mut name) => {
                if let Some(receiver) = rule.owner.first(at) {
                    (name.qualifier, name.is_scoped) = (Some(receiver), rule.is(Flag::Scoped));
                }
                self.qualified_name(
                    name,
                    at,
                    if rule.is(Flag::OfMacro) { Space::Macro } else { Space::Callee },
                )
            }
            None => {
                let read_as = if rule.is(Flag::Constructs) { ReadAs::Head } else { ReadAs::Value };
                self.lower_any(&rule.name, at, read_as).unwrap_or_default()
            }
        };
        let arguments = self.lower_list(&rule.generics, at, ReadAs::Type);
        if arguments.is_empty() { head } else { self.add(Expr::Applied { head, arguments }) }
    }
}
