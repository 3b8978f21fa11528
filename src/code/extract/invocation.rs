//! Reading a call or an annotation as it is written: its name, its receiver and its arguments.

use tree_sitter::Node;

use super::nodes::{At, text_of};
use super::table::Rule;
use super::walker::Walker;
use crate::code::languages::rules::{CallPart, Flag, NodeAction, RuleRole};

/// How many nodes may carry an argument to its call.
const MAX_CARRIERS: usize = 4;
/// Later arguments and items are not read.
const MAX_ARGUMENTS: usize = 64;

#[derive(Clone, Copy)]
pub struct Invocation<'a, 'tree> {
    pub node: Node<'tree>,
    pub name: &'a str,
    pub name_start: usize,
    pub receiver: Option<Node<'tree>>,
}

#[derive(Default)]
pub struct Arguments<'tree> {
    pub positional: Vec<Node<'tree>>,
    /// Each key with its value.
    pub keyed: Vec<(Node<'tree>, Node<'tree>)>,
}

impl<'a> Walker<'a> {
    pub(super) fn part_rule(&self, at: At) -> Option<(CallPart, &'static Rule)> {
        let rule = self.table.rule(RuleRole::Reading, at)?;
        let NodeAction::Part(part) = rule.action else { return None };
        Some((part, rule))
    }

    pub(super) fn part(&self, node: Node) -> Option<CallPart> {
        Some(self.part_rule(At::alone(node, self.text))?.0)
    }

    pub(super) fn invocation<'tree>(&self, node: Node<'tree>) -> Option<Invocation<'a, 'tree>> {
        let mut at = At::alone(node, self.text);
        // In `test("a")(f)` the name is that of the inner call.
        for _ in 0..2 {
            let rule = self.table.rule(RuleRole::Acting, at)?;
            if !matches!(rule.action, NodeAction::Call)
                || rule.is(Flag::Bare)
                || rule.is(Flag::Unbound)
            {
                return None;
            }
            if let Some(invocation) = self.invocation_by(rule, at) {
                return Some(Invocation { node, ..invocation });
            }
            at.node = rule.name.first(at)?;
        }
        None
    }

    pub(super) fn invocation_by<'tree>(
        &self,
        rule: &Rule,
        at: At<'_, 'tree>,
    ) -> Option<Invocation<'a, 'tree>> {
        let found = self.table.names(&rule.name, at).pop()?;
        let (name, name_start) = self.called_name(found.node);
        let receiver = rule.owner.first(at).or(found.qualifier);
        Some(Invocation { node: at.node, name, name_start, receiver })
    }

    /// The call whose receiver is this node.
    pub(super) fn next_in_chain<'h, 'tree>(
        &self,
        at: At<'h, 'tree>,
    ) -> Option<(At<'h, 'tree>, Invocation<'a, 'tree>)> {
        at.outward().take(2).find_map(|outer| {
            let call = self.invocation(outer.node)?;
            if call.receiver == Some(at.node) { Some((outer, call)) } else { None }
        })
    }

    /// Where a call's own text starts, which in a chain is after the calls before it.
    pub(super) fn own_start(&self, call: &Invocation) -> usize {
        if call.receiver.is_none_or(|receiver| self.invocation(receiver).is_none()) {
            return call.node.start_byte();
        }
        let before = self.text.get(..call.name_start).unwrap_or_default();
        before.trim_end_matches(['.', '-', '>', '?']).len()
    }

    pub(super) fn arguments<'tree>(&self, call: &Invocation<'a, 'tree>) -> Arguments<'tree> {
        let mut arguments = Arguments::default();
        self.gather_after_name(call.node, call.name_start + call.name.len(), &mut arguments);
        arguments
    }

    fn gather_after_name<'tree>(&self, call: Node<'tree>, end: usize, into: &mut Arguments<'tree>) {
        for child in call.named_children(&mut call.walk()).filter(|child| child.end_byte() > end) {
            if child.start_byte() < end && child.kind_id() == call.kind_id() {
                self.gather_after_name(child, end, into);
            } else if matches!(self.part(child), Some(CallPart::Carrier | CallPart::Lambda)) {
                self.gather(child, 0, into);
            }
        }
    }

    /// The items of a collection. Anything else is its own only item.
    pub(super) fn items<'tree>(&self, node: Node<'tree>) -> Arguments<'tree> {
        let mut items = Arguments::default();
        match self.part(node) {
            Some(CallPart::List | CallPart::Record) => self.gather_children(node, 0, &mut items),
            _ => self.gather(node, 0, &mut items),
        }
        items
    }

    fn gather_children<'tree>(&self, node: Node<'tree>, depth: usize, into: &mut Arguments<'tree>) {
        for child in node.named_children(&mut node.walk()).take(MAX_ARGUMENTS) {
            if !child.is_extra() {
                self.gather(child, depth + 1, into);
            }
        }
    }

    fn gather<'tree>(&self, node: Node<'tree>, depth: usize, into: &mut Arguments<'tree>) {
        let at = At::alone(node, self.text);
        match self.part_rule(at) {
            Some((CallPart::Carrier, _)) if depth < MAX_CARRIERS => {
                self.gather_children(node, depth, into)
            }
            Some((CallPart::Keyword, rule)) => {
                into.keyed.extend(rule.name.first(at).zip(rule.value.first(at)))
            }
            _ => into.positional.push(node),
        }
    }

    /// What a string or a symbol says.
    pub(super) fn literal(&self, node: Node) -> Option<&'a str> {
        if self.part(node) == Some(CallPart::Literal) { Some(self.unquoted(node)) } else { None }
    }

    /// A literal or a key without its quotes, its colon, or a prefix such as Python's `r`.
    pub(super) fn unquoted(&self, node: Node) -> &'a str {
        let written = text_of(node, self.text);
        let quoted =
            written.trim_start_matches(|c: char| c.is_ascii_alphabetic() || "@$:".contains(c));
        match quoted.chars().next() {
            Some(quote @ ('"' | '\'' | '`')) => quoted.trim_matches(quote),
            _ => written.trim_matches(':'),
        }
    }

    /// What stands before the body of a function without a name.
    pub(super) fn lambda_header(&self, lambda: Node) -> &'a str {
        let at = At::alone(lambda, self.text);
        let body = self.part_rule(at).and_then(|(_, rule)| rule.body.first(at));
        let end = body.map_or(lambda.start_byte(), |body| body.start_byte());
        self.text.get(lambda.start_byte()..end).unwrap_or_default()
    }
}
