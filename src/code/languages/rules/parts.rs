//! Rules for the parts of a call as it is written. With them a function without a name gets one,
//! and the rules of web frameworks read the same in every language.

use super::{CallPart, NodeAction, NodeRule, rule};

/// A function without a name, by default with the field `body`.
pub const fn lambda(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Part(CallPart::Lambda), "").body("body")
}

/// A string or a symbol.
pub const fn literal(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Part(CallPart::Literal), "")
}

/// The text of its children, one after the other.
pub const fn joined(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Part(CallPart::Joined), "")
}

/// Only carries its children to the call, the list or the variable around it.
pub const fn carrier(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Part(CallPart::Carrier), "")
}

/// An argument or an entry with a key.
pub const fn keyword(nodes: &'static str, key: &'static str, value: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Part(CallPart::Keyword), key).value(value)
}

/// A collection whose children are its items, with or without keys.
pub const fn listing(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Part(CallPart::List), "")
}

/// A [`listing`] that may describe a route by its keys.
pub const fn description(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Part(CallPart::Record), "")
}

/// Gives a value the name that `name` selects.
pub const fn holder(nodes: &'static str, name: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Part(CallPart::Holder), name)
}

/// One annotation of the definition that follows, which is read like a call of `name`.
pub const fn attribute(nodes: &'static str, name: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Part(CallPart::Attribute), name)
}

/// A comment that the parser was shown in place of an annotation such as `@Name(a)`.
pub const fn hidden_attribute(nodes: &'static str) -> NodeRule {
    attribute(nodes, "")
}
