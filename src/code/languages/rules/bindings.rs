//! Rules for local names, and for what else a node says beside defining or calling something.

use super::{Flag, Mark, NodeAction, NodeRule, Note, Pattern, rule};
use crate::code::semantics::Semantics;

const fn note(nodes: &'static str, note: Note, name: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Note(note), name)
}

/// Binds the local names in a pattern to `types` or `value`. They are seen in the block around,
/// or only in what `body` selects.
pub const fn bind(nodes: &'static str, pattern: &'static str) -> NodeRule {
    note(nodes, Note::Bind, pattern)
}

/// Gives another value to a variable that is declared elsewhere.
pub const fn assign(nodes: &'static str, name: &'static str, value: &'static str) -> NodeRule {
    note(nodes, Note::Assign, name).value(value)
}

/// The function around may assign to this variable of the code around it.
pub const fn share(nodes: &'static str, name: &'static str) -> NodeRule {
    note(nodes, Note::Share, name)
}

/// Assigns to the member with this name, of a value other than `this`.
pub const fn overwrite(nodes: &'static str, member: &'static str) -> NodeRule {
    note(nodes, Note::Overwrite, member)
}

/// Puts an item into a collection that is already there.
pub const fn add_item(nodes: &'static str) -> NodeRule {
    overwrite(nodes, "").called(Semantics::ITEMS)
}

/// A variable is known to be of `types` in what `body` selects, or else in the rest of the branch.
pub const fn narrow(nodes: &'static str, name: &'static str, types: &'static str) -> NodeRule {
    note(nodes, Note::Narrow, name).types(types)
}

/// A variable has passed a test in what `body` selects. The methods that the rule implies take the
/// type which that shows, if any, from the test's result.
pub const fn tested(nodes: &'static str, name: &'static str, test: &'static str) -> NodeRule {
    note(nodes, Note::Test, name).value(test)
}

/// The node is a call that puts its last arguments into the collection which a variable holds.
pub const fn fill(nodes: &'static str, name: &'static str) -> NodeRule {
    note(nodes, Note::Fill, name)
}

/// The node is a call whose result must be of `types`, or of the type of `value`. If `unwrapper`
/// selects something, that holds for what the result wraps. Without `types` the call is an
/// argument, whose parameter tells the type.
pub const fn expect(nodes: &'static str, unwrapper: &'static str) -> NodeRule {
    note(nodes, Note::Expect, unwrapper)
}

/// The module hands out `value`, under `name` or the name that `called` gives.
pub const fn export(nodes: &'static str, value: &'static str) -> NodeRule {
    note(nodes, Note::Export, "").value(value)
}

/// The function around returns this, which counts where no type is written.
pub const fn returns(nodes: &'static str, value: &'static str) -> NodeRule {
    note(nodes, Note::Return, "").value(value)
}

/// Adds bases to the type around, as a mixin's inclusion does. Those that `value` selects lend
/// their methods to the type itself.
pub const fn inherit(nodes: &'static str, types: &'static str) -> NodeRule {
    note(nodes, Note::Inherit, "").types(types)
}

/// What the same node defines is an extension, which is used as a member of `types`.
pub const fn extends(nodes: &'static str, types: &'static str) -> NodeRule {
    note(nodes, Note::Extends, "").types(types)
}

/// Adds bounds to a type parameter that is declared elsewhere, as a `where` clause does.
pub const fn bound(nodes: &'static str, name: &'static str, types: &'static str) -> NodeRule {
    note(nodes, Note::Bound, name).types(types)
}

/// Declares a type parameter for the whole block, with `types` as its bounds.
pub const fn type_variable(nodes: &'static str, name: &'static str) -> NodeRule {
    note(nodes, Note::TypeVariable, name)
}

/// Within the node, `this` is of `types` or is `value`, and is not the type around. Without one it is unknown.
pub const fn own_self(nodes: &'static str) -> NodeRule {
    note(nodes, Note::OwnSelf, "")
}

/// Code that whoever is handed it may run with another `this`.
pub const fn any_self(nodes: &'static str) -> NodeRule {
    note(nodes, Note::AnySelf, "")
}

/// The members that are defined within the node belong to the type itself.
pub const fn statics(nodes: &'static str) -> NodeRule {
    note(nodes, Note::Statics, "")
}

/// What the node defines is another name for a method, which may have an `owner`. Where the node
/// defines nothing, `value` selects the new name.
pub const fn alias(nodes: &'static str, method: &'static str) -> NodeRule {
    note(nodes, Note::Alias, method)
}

/// Code that may not run, though the variables that it binds outlive it.
pub const fn branch(nodes: &'static str) -> NodeRule {
    note(nodes, Note::Branch, "")
}

/// A loop, in which a variable may hold a value that a later line gives it.
pub const fn repeat(nodes: &'static str) -> NodeRule {
    note(nodes, Note::Repeat, "")
}

/// Puts the rest of the file into a package or namespace.
pub const fn package(nodes: &'static str, name: &'static str) -> NodeRule {
    note(nodes, Note::Package, name)
}

/// The text in a string, where no name is code.
pub const fn quoted(nodes: &'static str) -> NodeRule {
    note(nodes, Note::Quoted, "")
}

/// Marks what the same node defines.
pub const fn mark(nodes: &'static str, mark: Mark) -> NodeRule {
    note(nodes, Note::Mark(mark), "")
}

/// A parameter, with `types` or a default `value`. One that no rule reads is a bare pattern.
pub const fn parameter(nodes: &'static str, pattern: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Parameter, pattern)
}

/// A type parameter, with `types` as its bounds.
pub const fn type_parameter(nodes: &'static str, name: &'static str) -> NodeRule {
    rule(nodes, NodeAction::TypeParameter, name)
}

/// A pattern that hands the whole value to the patterns in it. With `types`, it is of that type.
pub const fn whole(nodes: &'static str, patterns: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Destructure(Pattern::Whole), patterns)
}

/// A pattern whose parts each take one item of the value. A single part takes all of it.
pub const fn positions(nodes: &'static str, patterns: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Destructure(Pattern::Positions), patterns)
}

/// A pattern that takes the member which `key` names.
pub const fn field(nodes: &'static str, key: &'static str, pattern: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Destructure(Pattern::Field), pattern).owner(key)
}

/// A pattern whose parts each take one field of the enum's variant that `variant` names.
pub const fn variant(
    nodes: &'static str,
    variant: &'static str,
    patterns: &'static str,
) -> NodeRule {
    rule(nodes, NodeAction::Destructure(Pattern::Variant), patterns).owner(variant)
}

/// A pattern that binds nothing, such as a constant. What `name` selects is bound to unknown values.
pub const fn ignored(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Destructure(Pattern::Ignored), "")
}

impl NodeRule {
    /// The value passes through these methods, as `Expr::Implied` describes.
    pub const fn implying(self, methods: &'static str) -> Self {
        Self { text: methods, ..self }
    }

    /// The name of an export that spells none, or of the parameter of a closure that lists none.
    pub const fn called(self, name: &'static str) -> Self {
        Self { text: name, ..self }
    }

    /// A call may leave the parameter out.
    pub const fn optional(self) -> Self {
        self.with(Flag::Optional)
    }

    /// The parameter takes any number of arguments, and holds them in this built-in type.
    pub const fn rest(self, collection: &'static str) -> Self {
        Self { text: collection, ..self }.with(Flag::Rest)
    }

    /// The parameter is the method's receiver, if it is the first.
    pub const fn receiver(self) -> Self {
        self.with(Flag::Receiver)
    }

    /// The parameter is the receiver, and makes the function a member of its type.
    pub const fn extending(self) -> Self {
        self.with(Flag::Extending).receiver()
    }
}
