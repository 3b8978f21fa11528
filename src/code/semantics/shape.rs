//! What the resolver knows of one definition.

use super::{ExprId, ExprList};

/// The types around a definition. For `def add(self, item: Item, count=1) -> Line` the value is an
/// instance of `Line`, and there are two parameters, of which one is required.
#[derive(Debug, Clone, Copy, Default)]
pub struct Shape {
    /// What a variable holds, a function returns or an alias stands for.
    pub value: ExprId,
    /// The type that a member belongs to without lying in it.
    pub owner: ExprId,
    pub bases: ExprList,
    pub type_parameters: ExprList,
    /// The type of each parameter, the receiver aside.
    pub parameters: ExprList,
    pub required_parameters: u8,
    /// The definition directly around it, where that or this is overlaid.
    pub container: Option<u32>,
    /// One bit for each [`Mark`].
    pub marks: u32,
}

/// Something that holds for a definition.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// Its value is a written type, and not inferred from what it is given or returns.
    Typed,
    /// It lies in a function's body, and only that sees it.
    Local,
    /// Only its own file sees it.
    FilePrivate,
    Static,
    /// A method that is used like a field.
    Getter,
    Constructor,
    /// Its last parameter takes any number of arguments.
    Variadic,
    /// A method that subtypes can override, in a language where not all can.
    Virtual,
    /// Its receiver is written as its first parameter.
    Receiver,
    /// A function without a body.
    Declaration,
    /// A type that others satisfy by having its members, without naming it.
    Structural,
    /// A type that other definitions of its name add to.
    Partial,
    /// A method that is another name for the one which is its value.
    Alias,
    /// Its name has several segments.
    PathName,
    /// A class whose fields are also its items, in order.
    Tuple,
    /// A type that has no subtypes. In a prelude, all its members are declared.
    Final,
    /// A type whose `clone` the compiler writes.
    DerivesClone,
    /// A type that hands the calls of an interface's methods on to a value which it holds.
    Delegating,
    /// A class with a mixin whose methods come before its own.
    Prepending,
    /// A route, or a function without a name of its own. No name in the code means it.
    Overlaid,
    /// A value with a function in it, whose calls count as its own.
    HoldsFunction,
}

impl Shape {
    pub fn of_value(value: ExprId, is_typed: bool) -> Self {
        let mut shape = Self { value, ..Self::default() };
        if is_typed {
            shape.mark(Mark::Typed);
        }
        shape
    }

    /// Whether a function can be called with this many arguments.
    pub fn takes(&self, arguments: usize) -> bool {
        arguments >= usize::from(self.required_parameters)
            && (arguments <= self.parameters.len() || self.is(Mark::Variadic))
    }

    pub fn is(&self, mark: Mark) -> bool {
        self.marks & 1 << mark as u32 != 0
    }

    pub fn mark(&mut self, mark: Mark) {
        self.marks |= 1 << mark as u32;
    }
}
