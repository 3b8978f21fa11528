//! Rules for the value or type that a node stands for. Words, paths and calls need none. Any
//! other node without a rule is unknown, which costs certainty but never loses a call.

use super::{ExprForm, Flag, NodeAction, NodeRule, rule};

const fn form(nodes: &'static str, form: ExprForm, inner: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Lower(form), inner)
}

/// It is what `inner` selects, or any one of those.
pub const fn same(nodes: &'static str, inner: &'static str) -> NodeRule {
    form(nodes, ExprForm::Same, inner)
}

/// It is of all these types at once.
pub const fn all_of(nodes: &'static str, inner: &'static str) -> NodeRule {
    form(nodes, ExprForm::All, inner)
}

/// A tuple, or its type. With a single item it is that item. With `parameters`, its items are the
/// types of those.
pub const fn tuple(nodes: &'static str, items: &'static str) -> NodeRule {
    form(nodes, ExprForm::Tuple, items)
}

/// A value of the type that is written in it.
pub const fn cast(nodes: &'static str, written_type: &'static str) -> NodeRule {
    form(nodes, ExprForm::Cast, written_type)
}

/// A value of exactly the type that is written in it, which is therefore no interface.
pub const fn made(nodes: &'static str, written_type: &'static str) -> NodeRule {
    form(nodes, ExprForm::Made, written_type)
}

/// The class of what `inner` selects, as a value that can be called.
pub const fn class_of(nodes: &'static str, inner: &'static str) -> NodeRule {
    form(nodes, ExprForm::TypeOf, inner)
}

/// A type that is spelt as a value, as in `typeof x`.
pub const fn as_value(nodes: &'static str, inner: &'static str) -> NodeRule {
    form(nodes, ExprForm::AsValue, inner)
}

/// A generic type with its arguments.
pub const fn applied(nodes: &'static str, head: &'static str, arguments: &'static str) -> NodeRule {
    form(nodes, ExprForm::Applied, head).arguments(arguments)
}

/// A generic type whose one argument is left out, and is what the rule's methods give for `value`.
pub const fn collected(nodes: &'static str, head: &'static str) -> NodeRule {
    form(nodes, ExprForm::Collected, head)
}

/// A macro's tokens, read as an array. If they are none, it is the built-in type of this name.
pub const fn listed(nodes: &'static str, tokens: &'static str, name: &'static str) -> NodeRule {
    NodeRule { text: name, ..form(nodes, ExprForm::Listed, tokens) }
}

/// A value of the type that has this name in the language's prelude, or else outside the project.
/// Its type arguments are what `arguments` selects, or else one: any of what `value` selects.
pub const fn builtin(nodes: &'static str, name: &'static str) -> NodeRule {
    NodeRule { text: name, ..form(nodes, ExprForm::Builtin, "") }
}

/// A number whose suffix is its type, as in `1u8`. Without one, its type is some built-in one.
pub const fn suffixed(nodes: &'static str) -> NodeRule {
    form(nodes, ExprForm::Suffixed, "")
}

/// What these methods give for the operand, as `Expr::Implied` describes.
pub const fn implied(
    nodes: &'static str,
    operand: &'static str,
    methods: &'static str,
) -> NodeRule {
    form(nodes, ExprForm::Implied, operand).implying(methods)
}

/// The item of a tuple whose number is written in it. With `implying`, other values have items too.
pub const fn item(nodes: &'static str, tuple: &'static str, number: &'static str) -> NodeRule {
    form(nodes, ExprForm::Item, tuple).value(number)
}

/// A function without a name, or the type of one, with `parameters` and with `types` or `value`
/// as its result.
pub const fn function(nodes: &'static str) -> NodeRule {
    form(nodes, ExprForm::Function, "")
}

/// An object literal or an object type.
pub const fn record(nodes: &'static str, entries: &'static str) -> NodeRule {
    form(nodes, ExprForm::Record, entries)
}

/// A part of a record. It stands for the definition that it makes, or else for `types` or `value`.
pub const fn entry(nodes: &'static str, name: &'static str) -> NodeRule {
    form(nodes, ExprForm::Entry, name)
}

/// It stands for the definition whose name this selects.
pub const fn defined(nodes: &'static str, name: &'static str) -> NodeRule {
    form(nodes, ExprForm::Defined, name)
}

/// The module whose path this selects.
pub const fn module(nodes: &'static str, path: &'static str) -> NodeRule {
    form(nodes, ExprForm::Module, path)
}

/// Its text is a whole path, such as `A.B` or `\A\B`.
pub const fn spelled(nodes: &'static str) -> NodeRule {
    form(nodes, ExprForm::Spelled, "")
}

/// The text that this selects is code, as a Python annotation in quotes is.
pub const fn embedded(nodes: &'static str, code: &'static str) -> NodeRule {
    form(nodes, ExprForm::Embedded, code)
}

/// The bases of the type around.
pub const fn bases(nodes: &'static str) -> NodeRule {
    form(nodes, ExprForm::Super, "")
}

/// An argument that stands for any number of them, or that is passed by name.
pub const fn unplaced(nodes: &'static str) -> NodeRule {
    form(nodes, ExprForm::Unplaced, "")
}

/// `null`, or its type.
pub const fn nothing(nodes: &'static str) -> NodeRule {
    form(nodes, ExprForm::Nothing, "")
}

/// Nothing can be said of it, although it looks like a name or a call.
pub const fn opaque(nodes: &'static str) -> NodeRule {
    form(nodes, ExprForm::Opaque, "")
}

impl NodeRule {
    /// Applies only where a type is written.
    pub const fn in_types(self) -> Self {
        self.with(Flag::InTypes)
    }

    /// Applies only where a value is written.
    pub const fn in_values(self) -> Self {
        self.with(Flag::InValues)
    }
}
