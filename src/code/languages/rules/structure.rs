//! Rules for what a node defines, calls or encloses, and for where the name in it is.

use super::{Flag, NodeAction, NodeRule, ReadImports, rule};
use crate::code::Kind;

/// A definition, by default with the fields `name`, `body`, `parameters` and `type_parameters`.
/// In a type, a function is a method and a variable is a field. In a function, a value is a local
/// variable.
pub const fn define(nodes: &'static str, kind: Kind) -> NodeRule {
    rule(nodes, NodeAction::Define(kind), "name")
        .body("body")
        .parameters("parameters/*")
        .generics("type_parameters/*")
}

/// Adds members to a type that is defined elsewhere, as Rust's `impl` does. `types` selects the
/// bases that it adds.
pub const fn extend(nodes: &'static str, name: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Extend, name).body("body").generics("type_parameters/*")
}

/// Code without a name, in which variables are local. Its `parameters` get their types from the
/// call that it is passed to.
pub const fn closure(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Closure, "")
}

/// Ends the life of the local variables in it.
pub const fn block(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Block, "")
}

/// Names something that is defined elsewhere, so no later rule defines it.
pub const fn pass(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Pass, "")
}

/// A call, by default with the field `arguments`. Its receiver is the qualifier of the name, or
/// what `owner` selects. With `types`, that is called in place of the name.
pub const fn call(nodes: &'static str, name: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Call, name).arguments("arguments/*")
}

pub const fn import(nodes: &'static str, read: ReadImports) -> NodeRule {
    rule(nodes, NodeAction::Import(read), "")
}

pub const fn comment(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Comment, "")
}

/// A decorator or attribute: part of a definition's text, but not of its signature. The name
/// that `name` selects, if any, is called.
pub const fn annotation(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Annotation, "")
}

/// The tokens of a macro call. They are parsed as items if they hold one of the nodes that `name`
/// selects, and else as a list of expressions. Failing that they are searched for calls.
pub const fn tokens(nodes: &'static str, name: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Tokens, name)
}

/// Code that the grammar leaves as text, to be searched for calls.
pub const fn text(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Text, "")
}

/// Tokens that become code only once they are filled in, to be searched for calls. If the rule
/// has a `body` and `parameters`, those tell what the macro around gives.
pub const fn template(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Template, "")
}

/// Holds neither definitions nor calls, whatever it looks like.
pub const fn skip(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Skip, "")
}

/// Belongs to the text of the definition that it holds.
pub const fn wrapper(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Wrapper, "")
}

/// Belongs to the text of a definition that starts on its first line.
pub const fn statement(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Statement, "")
}

/// The node's text is a name.
pub const fn word(nodes: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Word, "")
}

/// The names in this node are those in the nodes that `name` selects. A type that no other rule
/// lowers is also seen through in this way.
pub const fn through(nodes: &'static str, name: &'static str) -> NodeRule {
    rule(nodes, NodeAction::Through, name)
}

/// A name with a qualifier, which as a value or a type is a member of that. With
/// `implying`, the qualifier first passes through those methods.
pub const fn path(nodes: &'static str, qualifier: &'static str, name: &'static str) -> NodeRule {
    through(nodes, name).owner(qualifier)
}

impl NodeRule {
    /// The signature ends where this starts.
    pub const fn body(self, body: &'static str) -> Self {
        Self { body, ..self }
    }

    /// The signature ends where this ends.
    pub const fn header(self, header: &'static str) -> Self {
        Self { header, ..self }
    }

    /// A docstring inside the definition.
    pub const fn doc(self, doc: &'static str) -> Self {
        Self { doc, ..self }
    }

    /// The type that a definition belongs to, or the receiver of a call.
    pub const fn owner(self, owner: &'static str) -> Self {
        Self { owner, ..self }
    }

    /// A value that is a definition even in a function.
    pub const fn even_local(self) -> Self {
        self.with(Flag::EvenLocal)
    }

    /// A constructor's parameter that declares a field.
    pub const fn of_outer_type(self) -> Self {
        self.with(Flag::OfOuterType).even_local()
    }

    /// A value that may be defined under a qualified name.
    pub const fn dotted(self) -> Self {
        self.with(Flag::Dotted)
    }

    /// A variable whose name in capitals makes it a constant.
    pub const fn constant_if_upper(self) -> Self {
        self.with(Flag::ConstantIfUpper)
    }

    /// A type of its own that builds on what `types` selects, and is no alias of that. For a
    /// pattern of positions, even a single part takes only the first item.
    pub const fn distinct(self) -> Self {
        self.with(Flag::Distinct)
    }

    /// The types of the fields that a struct or a variant has by position.
    pub const fn positional(self, types: &'static str) -> Self {
        self.parameters(types).with(Flag::Positional)
    }

    /// A call only if the name starts with a capital.
    pub const fn capitalized(self) -> Self {
        self.with(Flag::Capitalized)
    }

    /// A call only if no local variable has the name.
    pub const fn unbound(self) -> Self {
        self.with(Flag::Unbound)
    }

    /// A name that is reached through this node is a function's.
    pub const fn callable(self) -> Self {
        self.with(Flag::Callable)
    }

    /// The qualifier is a type or a module and never a variable, as before `::`.
    pub const fn scoped(self) -> Self {
        self.with(Flag::Scoped)
    }

    /// The call names a type, and makes a value of it. With `value`, it is the type of that.
    pub const fn constructs(self) -> Self {
        self.with(Flag::Constructs)
    }

    /// The call is of a macro, in a language where a function may have the same name.
    pub const fn of_macro(self) -> Self {
        self.with(Flag::OfMacro)
    }

    /// The call has a keyword in place of a name, as `super(…)` has.
    pub const fn implicit(self) -> Self {
        self.with(Flag::Implicit)
    }

    /// It is only a call if the name turns out to be a function's, or with `constructs` a type's.
    pub const fn bare(self) -> Self {
        self.with(Flag::Bare)
    }

    /// The call is the target of an assignment. For a value, the node assigns to a variable that
    /// is declared elsewhere.
    pub const fn assigning(self) -> Self {
        self.with(Flag::Assigning)
    }

    /// The call is the target of an assignment that reads it first.
    pub const fn updating(self) -> Self {
        self.with(Flag::Updating)
    }

    /// A function that is an entry of a table, so that no bare name means it.
    pub const fn keyed(self) -> Self {
        self.with(Flag::Keyed)
    }

    /// The call gets more arguments than are written in it: what `value` selects, or any number.
    pub const fn piped(self) -> Self {
        self.with(Flag::Piped)
    }
}
