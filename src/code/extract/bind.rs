//! Binding local names: patterns, parameters and type parameters.

use tree_sitter::Node;

use super::locals::{Binder, Binding, Local};
use super::lower::ReadAs;
use super::nodes::{At, text_of};
use super::select::Selector;
use super::table::{FoundName, Rule};
use super::walker::Walker;
use crate::code::languages::rules::{Flag, NodeAction, Pattern, RuleRole};
use crate::code::semantics::{Expr, ExprId, ExprList, Mark, Shape, Space};
use crate::code::source::line_at;
use crate::code::{Definition, Kind, Span};

const MAX_PATTERN_DEPTH: u32 = 16;
/// How many nodes may lie between a closure and the call that it is passed to.
const MAX_ARGUMENT_WRAPPERS: usize = 3;

/// One name of a pattern, with the part of the value that it takes.
pub struct BoundName<'tree> {
    pub name: FoundName<'tree>,
    pub value: ExprId,
}

impl<'a> Walker<'a> {
    /// A binding that holds in the block around, from the end of the node on.
    pub(super) fn binding_after(&self, node: Node, value: ExprId, binder: Binder) -> Binding {
        let (end, block) = (node.end_byte() as u32, self.scope.block);
        // A loop's variable holds within its loop.
        let from = if end >= block.end { node.start_byte() as u32 } else { end };
        Binding { value, binder, from, scope: block, branch: self.scope.branch }
    }

    pub(super) fn bind(&mut self, rule: &Rule, at: At) {
        let (value, is_typed) = self.given_value(rule, at);
        let mut binding = self.binding_after(at.node, value, Binder::variable(is_typed));
        // What a loop or a pattern takes its values from does not see the names that it binds.
        if let Some(source) = rule.value.first(at) {
            binding.from = source.end_byte() as u32;
        }
        if let Some(body) = rule.body.first(at) {
            let span = body.byte_range().into();
            binding =
                Binding { from: body.start_byte() as u32, scope: span, branch: span, ..binding };
        }
        for BoundName { name, value } in self.destructure_all(&rule.name, at, value) {
            self.bind_name(name, at, Binding { value, ..binding });
        }
    }

    /// What a rule's `types` or `value` says after the methods that it implies, and whether it
    /// was a type.
    pub(super) fn given_value(&mut self, rule: &Rule, at: At) -> (ExprId, bool) {
        match self.type_or_value(rule, at) {
            Some((of, false)) if !rule.text.is_empty() => (
                self.add(Expr::Implied { of, methods: rule.text, arguments: ExprList::default() }),
                false,
            ),
            Some(given) => given,
            // A variable that is declared without a value holds only what it is assigned later.
            None if !rule.value.is_empty() && self.wants_semantics() => {
                (self.add(Expr::Nothing), false)
            }
            None => (ExprId::UNKNOWN, false),
        }
    }

    pub(super) fn destructure_all<'tree>(
        &mut self,
        patterns: &Selector,
        at: At<'_, 'tree>,
        value: ExprId,
    ) -> Vec<BoundName<'tree>> {
        let mut bound = Vec::new();
        patterns.for_each(at, |node| self.destructure(node, at, value, 0, &mut bound));
        bound
    }

    fn destructure<'tree>(
        &mut self,
        node: Node<'tree>,
        from: At<'_, 'tree>,
        value: ExprId,
        depth: u32,
        bound: &mut Vec<BoundName<'tree>>,
    ) {
        let parent = [from.node];
        let at = At { node, ancestors: &parent, text: from.text };
        let rule = if depth < MAX_PATTERN_DEPTH {
            self.table.rule(RuleRole::Destructuring, at)
        } else {
            None
        };
        let Some((rule, NodeAction::Destructure(pattern))) = rule.map(|rule| (rule, rule.action))
        else {
            // Without a rule for it, only a pattern with one name is known to take the whole value.
            let names = self.table.names_from(node, from);
            let value = if names.len() == 1 { value } else { ExprId::UNKNOWN };
            return bound.extend(names.into_iter().map(|name| BoundName { name, value }));
        };
        let mut parts = rule.name.all(at);
        if matches!(pattern, Pattern::Variant) {
            parts.retain(|part| Some(*part) != rule.owner.first(at));
        }
        let whole = match pattern {
            Pattern::Whole => self.lower_any(&rule.types, at, ReadAs::Type).unwrap_or(value),
            Pattern::Variant => self.lower_any(&rule.owner, at, ReadAs::Value).unwrap_or_default(),
            _ => value,
        };
        // Commas tell the positions, since JavaScript's `[, second]` leaves one empty.
        let commas: Vec<_> = node
            .children(&mut node.walk())
            .filter(|child| child.kind() == ",")
            .map(|comma| comma.start_byte())
            .collect();
        for (position, part) in parts.iter().enumerate() {
            let index = position.max(commas.partition_point(|comma| *comma < part.start_byte()));
            let taken = match pattern {
                _ if !self.wants_semantics() => value,
                Pattern::Positions if parts.len() > 1 || rule.is(Flag::Distinct) => {
                    self.add(Expr::Item { of: value, index: index as u32 })
                }
                Pattern::Whole | Pattern::Positions => whole,
                Pattern::Field => match rule.owner.first(at) {
                    Some(key) => {
                        let name = text_of(key, self.text);
                        self.add(Expr::Member { of: value, name, space: Space::Value })
                    }
                    None => ExprId::UNKNOWN,
                },
                Pattern::Variant => {
                    self.add(Expr::Payload { of: value, variant: whole, index: index as u16 })
                }
                Pattern::Ignored => ExprId::UNKNOWN,
            };
            if *part == node {
                for name in self.table.names_from(node, from) {
                    bound.push(BoundName { name, value: taken });
                }
            } else {
                self.destructure(*part, at, taken, depth + 1, bound);
            }
        }
    }

    /// Notes a local variable, or an attribute of `self`.
    pub(super) fn bind_name(&mut self, name: FoundName, at: At, binding: Binding) {
        let scoping = &self.language.scoping;
        match name.qualifier {
            None if scoping.is_attribute(text_of(name.node, self.text)) => {
                self.add_attribute(name, at, Shape::of_value(binding.value, false));
            }
            None if self.wants_semantics() => {
                let (text, declared_at) =
                    (text_of(name.node, self.text), name.node.start_byte() as u32);
                self.locals.push(Local {
                    name: text,
                    declared_at,
                    repeat: self.scope.repeat,
                    binding,
                });
                let may_declare = match binding.binder {
                    Binder::Typed | Binder::Inferred | Binder::TypeParameter => true,
                    binder => binder == Binder::Assignment && scoping.declares_by_assignment,
                };
                if self.is_detailed() && may_declare {
                    self.variables.push(self.unlisted(Kind::Variable, name, at));
                }
            }
            Some(receiver) if self.is_own_receiver(text_of(receiver, self.text)) => {
                self.add_attribute(
                    name,
                    at,
                    Shape::of_value(binding.value, binding.binder == Binder::Typed),
                );
            }
            _ => {}
        }
    }

    /// Notes an attribute of the type whose method lies around the node.
    pub(super) fn add_attribute(&mut self, name: FoundName, at: At, mut shape: Shape) {
        let method =
            self.facts.outward(self.scope.enclosing).find(|outer| outer.kind == Kind::Method);
        if let Some(&Definition { enclosing, owner, shape: of_method, .. }) = method {
            shape.owner = of_method.owner;
            if self.language.scoping.sends_to_self && of_method.is(Mark::Static) {
                shape.mark(Mark::Static);
            }
            self.facts.attributes.push(Definition {
                enclosing,
                owner,
                shape,
                ..self.unlisted(Kind::Field, name, at)
            });
        }
    }

    /// A definition that no outline shows.
    pub(super) fn unlisted(&self, kind: Kind, name: FoundName, at: At) -> Definition<'a> {
        let definition = self.definition(kind, name.node, at.node);
        Definition { signature: line_at(self.text, definition.place.byte), ..definition }
    }

    pub(super) fn is_own_receiver(&self, name: &str) -> bool {
        let scoping = &self.language.scoping;
        scoping.selves.contains(&name) || scoping.own_types.contains(&name)
    }

    /// Binds the type parameters of a definition or an extension.
    pub(super) fn bind_type_parameters(&mut self, generics: &Selector, at: At) -> ExprList {
        let mut parameters = Vec::new();
        if self.wants_semantics() {
            for node in generics.all(at) {
                let parent = [at.node];
                let at = At { node, ancestors: &parent, text: at.text };
                if let Some(rule) = self.table.rule(RuleRole::Declaring, at) {
                    parameters.extend(self.bind_type_parameter(rule, at));
                }
            }
        }
        self.facts.semantics.add_list(&parameters)
    }

    pub(super) fn bind_type_parameter(&mut self, rule: &Rule, at: At) -> Vec<ExprId> {
        let bounds = self.lower_list(&rule.types, at, ReadAs::Type);
        let mut parameters = Vec::new();
        for name in self.table.names(&rule.name, at) {
            let value =
                self.add(Expr::TypeParameter { name: text_of(name.node, self.text), bounds });
            let binding =
                Binding { from: 0, ..self.binding_after(at.node, value, Binder::TypeParameter) };
            self.bind_name(name, at, binding);
            parameters.push(value);
        }
        parameters
    }

    /// Binds a function's parameters, and notes them in its shape. Those without a type get what
    /// `passed_by` passes them: a call, and the function's position among its arguments.
    pub(super) fn bind_parameters(
        &mut self,
        parameters: &Selector,
        at: At,
        passed_by: Option<(ExprId, u16)>,
        shape: &mut Shape,
    ) {
        if !self.wants_semantics() {
            return;
        }
        let mut types = Vec::new();
        for (position, node) in parameters.all(at).into_iter().enumerate() {
            let parent = [at.node];
            let inner = At { node, ancestors: &parent, text: at.text };
            let rule = self.table.rule(RuleRole::Declaring, inner);
            let is = |flag| rule.is_some_and(|rule| rule.is(flag));
            let written = rule.and_then(|rule| self.lower_any(&rule.types, inner, ReadAs::Type));
            let value = match (written, passed_by, rule) {
                (_, _, Some(rule)) if is(Flag::Rest) => self.collection_of(rule.text, written),
                (Some(written), ..) => written,
                (None, Some((call, argument)), _) => {
                    self.add(Expr::Passed { call, argument, parameter: types.len() as u16 })
                }
                (None, None, _) => ExprId::UNKNOWN,
            };
            let mut bound = Vec::new();
            let patterns = rule.map_or_else(|| vec![node], |rule| rule.name.all(inner));
            for pattern in &patterns {
                self.destructure(*pattern, inner, value, 0, &mut bound);
            }
            if rule.is_none()
                && bound.is_empty()
                && self.table.rule(RuleRole::Destructuring, inner).is_none()
            {
                continue;
            }
            for BoundName { name, value } in bound {
                let binding = self.binding_after(node, value, Binder::variable(written.is_some()));
                self.bind_name(name, inner, binding);
            }
            if is(Flag::Receiver) && position == 0 {
                shape.mark(Mark::Receiver);
                if is(Flag::Extending) {
                    shape.owner = value;
                }
                continue;
            }
            // In Go's `a, b int` one node declares two parameters.
            types.extend(std::iter::repeat_n(written.unwrap_or_default(), patterns.len().max(1)));
            if is(Flag::Rest) {
                shape.mark(Mark::Variadic);
            } else if !is(Flag::Optional)
                && rule.is_none_or(|rule| rule.value.first(inner).is_none())
            {
                let count = u8::try_from(patterns.len().max(1)).unwrap_or(u8::MAX);
                shape.required_parameters = shape.required_parameters.saturating_add(count);
            }
        }
        shape.parameters = self.facts.semantics.add_list(&types);
    }

    /// Binds the parameter that a closure has without listing it, as Kotlin's `it`.
    pub(super) fn bind_unwritten_parameter(&mut self, name: &'static str, closure: At) {
        let value = match self.passed_by(closure) {
            Some((call, argument)) => self.add(Expr::Passed { call, argument, parameter: 0 }),
            None => ExprId::UNKNOWN,
        };
        let binding = self.binding_after(closure.node, value, Binder::Inferred);
        self.locals.push(Local {
            name,
            declared_at: binding.from,
            repeat: Span::default(),
            binding,
        });
    }

    /// Without a collection's name, the written type is that of all the arguments together.
    fn collection_of(&mut self, name: &'static str, item: Option<ExprId>) -> ExprId {
        if name.is_empty() {
            return item.unwrap_or_default();
        }
        let arguments = self.facts.semantics.add_list(&[item.unwrap_or_default()]);
        self.add(Expr::Builtin { name, arguments })
    }

    /// The types of the parameters in a function's type.
    pub(super) fn parameter_types(&mut self, parameters: &Selector, at: At) -> ExprList {
        let mut types = Vec::new();
        for node in parameters.all(at) {
            let parent = [at.node];
            let inner = At { node, ancestors: &parent, text: at.text };
            match self.table.rule(RuleRole::Declaring, inner) {
                Some(rule) if rule.is(Flag::Receiver) => {}
                Some(rule) => {
                    let written =
                        self.lower_any(&rule.types, inner, ReadAs::Type).unwrap_or_default();
                    types.extend(std::iter::repeat_n(written, rule.name.all(inner).len().max(1)));
                }
                None => types.push(self.lower_at(inner, ReadAs::Type)),
            }
        }
        self.facts.semantics.add_list(&types)
    }

    /// The call that has this closure as an argument, and which argument it is.
    pub(super) fn passed_by(&mut self, closure: At) -> Option<(ExprId, u16)> {
        for at in closure.outward().take(MAX_ARGUMENT_WRAPPERS) {
            let Some(rule) = self.lowering_rule(at, ReadAs::Value) else { continue };
            if matches!(rule.action, NodeAction::Call) {
                // An argument's own node may wrap the closure, but then it ends where that does.
                let is_it = |argument: &Node| argument.end_byte() == closure.node.end_byte();
                let position = rule.items.at_most(u8::MAX.into(), at)?.iter().position(is_it)?;
                return Some((self.lower_at(at, ReadAs::Value), position as u16));
            }
        }
        None
    }
}
