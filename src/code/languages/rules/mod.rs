//! The vocabulary in which a language's rules are written.
//!
//! A rule applies to the node kinds that it lists, separated by spaces, with keywords in quotes.
//! It points at other nodes with selectors, which `extract/select.rs` describes. Each rule answers
//! one question about a node, its [`RuleRole`], and among those for one question the first that
//! applies wins. [`structure`] has the rules for definitions and calls, [`bindings`] those for
//! local names, [`expressions`] those for values and types, and [`parts`] those for arguments.

mod actions;
mod bindings;
mod expressions;
mod parts;
mod structure;

pub use crate::code::semantics::Mark;
pub use actions::*;
pub use bindings::*;
pub use expressions::*;
pub use parts::*;
pub use structure::*;

/// What one kind of syntax node means, under some conditions.
///
/// ```text
/// define("type_spec", Struct).when("type:struct_type").body("type/^")
/// ```
///
/// This rule of Go applies to a `type_spec` node whose field `type` holds a `struct_type`, as in
/// `type Cart struct { … }`. It defines a struct. The name is in the field `name`, which is the
/// default of [`define`], and the signature ends where the first child of `type` starts.
///
/// `S` is the form of the selectors: text here, and compiled in the extractor. Each field has a
/// method of its name, which says what it is for.
pub struct NodeRule<S = &'static str> {
    pub nodes: &'static str,
    pub action: NodeAction,
    pub name: S,
    pub when: S,
    pub also: S,
    pub unless: S,
    pub body: S,
    pub header: S,
    pub doc: S,
    pub owner: S,
    pub types: S,
    pub value: S,
    pub generics: S,
    /// The parameters of a function, or the arguments of a call.
    pub items: S,
    /// The name of a built-in type, of an export, or of the methods that the node implies.
    pub text: &'static str,
    flags: u32,
}

/// The methods of the same names say what each means.
#[derive(Clone, Copy)]
pub enum Flag {
    EvenLocal,
    OfOuterType,
    Dotted,
    ConstantIfUpper,
    Distinct,
    Positional,
    Capitalized,
    Unbound,
    Callable,
    Scoped,
    Constructs,
    OfMacro,
    Implicit,
    Piped,
    Bare,
    InTypes,
    InValues,
    Optional,
    Rest,
    Receiver,
    Extending,
    Assigning,
    Updating,
    Keyed,
}

const fn rule(nodes: &'static str, action: NodeAction, name: &'static str) -> NodeRule {
    NodeRule {
        nodes,
        action,
        name,
        when: "",
        also: "",
        unless: "",
        body: "",
        header: "",
        doc: "",
        owner: "",
        types: "",
        value: "",
        generics: "",
        items: "",
        text: "",
        flags: 0,
    }
}

impl NodeRule {
    pub const fn name(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub const fn when(self, when: &'static str) -> Self {
        Self { when, ..self }
    }

    /// A second condition.
    pub const fn also(self, also: &'static str) -> Self {
        Self { also, ..self }
    }

    pub const fn unless(self, unless: &'static str) -> Self {
        Self { unless, ..self }
    }

    /// What is written as types: a type's bases, a value's type, a function's result.
    pub const fn types(self, types: &'static str) -> Self {
        Self { types, ..self }
    }

    /// The value that is given or returned, which counts where no type is written.
    pub const fn value(self, value: &'static str) -> Self {
        Self { value, ..self }
    }

    /// The type parameters of a definition, or the type arguments of a call.
    pub const fn generics(self, generics: &'static str) -> Self {
        Self { generics, ..self }
    }

    /// Each parameter, which a [`parameter`] rule then reads.
    pub const fn parameters(self, parameters: &'static str) -> Self {
        Self { items: parameters, ..self }
    }

    pub const fn arguments(self, arguments: &'static str) -> Self {
        Self { items: arguments, ..self }
    }

    const fn with(mut self, flag: Flag) -> Self {
        self.flags |= 1 << flag as u32;
        self
    }
}

impl<S> NodeRule<S> {
    pub fn is(&self, flag: Flag) -> bool {
        self.flags & 1 << flag as u32 != 0
    }

    pub fn map<T>(&self, convert: impl Fn(&S) -> T) -> NodeRule<T> {
        NodeRule {
            nodes: self.nodes,
            action: self.action,
            name: convert(&self.name),
            when: convert(&self.when),
            also: convert(&self.also),
            unless: convert(&self.unless),
            body: convert(&self.body),
            header: convert(&self.header),
            doc: convert(&self.doc),
            owner: convert(&self.owner),
            types: convert(&self.types),
            value: convert(&self.value),
            generics: convert(&self.generics),
            items: convert(&self.items),
            text: self.text,
            flags: self.flags,
        }
    }
}
