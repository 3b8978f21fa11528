//! Expressions, and the table that holds those of one file.

/// The position of an expression among those of its file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ExprId(u32);

impl ExprId {
    pub const UNKNOWN: Self = Self(0);
}

/// Several expressions of one file, which [`ExprTable::list`] gives.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ExprList {
    start: u32,
    length: u32,
}

/// What a name is used as. Some languages let a type, a function and a variable share one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    Value,
    Callee,
    /// A type, or the module or type before a `::`.
    Type,
    Macro,
    /// The name of a constructor, which in some languages is that of its type too.
    Constructor,
}

/// A value or a type, with only what decides which definitions its members are.
///
/// Its parts are ids in the file's [`ExprTable`]. `cart.total()` is a `Call` whose callee is the
/// `Member` `total` of the `Name` `cart`. If a parameter `cart: Cart` is in scope, a `Local` stands
/// in place of that name, and its value is an `Instance` of the `Name` `Cart`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Expr<'a> {
    Unknown,
    /// `null`, `None` or `nil`, on which nothing is called.
    Nothing,
    /// A name that is no local variable. Its meaning depends on the byte where it stands.
    Name {
        name: &'a str,
        space: Space,
        byte: u32,
    },
    Local {
        declared_at: u32,
        value: ExprId,
    },
    TypeParameter {
        name: &'a str,
        bounds: ExprList,
    },
    This {
        byte: u32,
    },
    Super {
        byte: u32,
    },
    /// The definition at this position in the file's list.
    Defined(u32),
    /// The result of `require("path")` or `import("path")`.
    Module {
        path: &'a str,
    },
    Member {
        of: ExprId,
        name: &'a str,
        space: Space,
    },
    Call {
        callee: ExprId,
        arguments: ExprList,
    },
    New {
        of: ExprId,
        arguments: ExprList,
    },
    /// An argument that stands for any number of them, or that is passed by name.
    Unplaced,
    /// A value of the type that the inner expression names.
    Instance(ExprId),
    /// The type of a value, as a value: Python's `type(x)` and `type[X]`.
    TypeOf(ExprId),
    /// A generic type or function with its type arguments.
    Applied {
        head: ExprId,
        arguments: ExprList,
    },
    /// A value of a type that the language spells with signs or literals, such as `[]T`.
    Builtin {
        name: &'a str,
        arguments: ExprList,
    },
    Tuple(ExprList),
    Item {
        of: ExprId,
        index: u32,
    },
    /// `of[2]`: that item of a tuple, and for anything else what the methods give.
    Indexed {
        of: ExprId,
        index: u32,
        methods: &'a str,
    },
    /// One of these.
    Either(ExprList),
    /// All of these at once, as for a type parameter with several bounds.
    All(ExprList),
    /// An object literal or an object type. Its items are entries.
    Record(ExprList),
    Entry {
        name: &'a str,
        value: ExprId,
    },
    /// A function without a name, or the type of one.
    Function {
        parameters: ExprList,
        result: ExprId,
    },
    /// What a call passes to a parameter of the function that is one of its arguments.
    Passed {
        call: ExprId,
        argument: u16,
        parameter: u16,
    },
    /// The type that a call wants of its argument at this position.
    Wanted {
        call: ExprId,
        argument: u16,
    },
    /// The result of the methods that an operator or a loop calls. They are joined by dots, and
    /// one that ends in `?` is passed over where the value lacks it. Each gets the arguments.
    Implied {
        of: ExprId,
        methods: &'a str,
        arguments: ExprList,
    },
    /// A collection, with a call of one of its methods whose last arguments show what it holds.
    Filled {
        of: ExprId,
        by: ExprId,
    },
    /// A variable that has passed a test, which may have shown it to be of the type `shown`.
    Tested {
        of: ExprId,
        shown: ExprId,
    },
    /// A field of an enum's variant, as a pattern takes it out.
    Payload {
        of: ExprId,
        variant: ExprId,
        index: u16,
    },
}

impl ExprList {
    pub const fn at(start: u32, length: u32) -> Self {
        Self { start, length }
    }

    pub fn len(self) -> usize {
        self.length as usize
    }

    pub fn is_empty(self) -> bool {
        self.length == 0
    }
}

/// The expressions of one file. An id that it does not have is an unknown expression.
#[derive(Debug, Default)]
pub struct ExprTable<'a> {
    added: Vec<Expr<'a>>,
    lists: Vec<ExprId>,
}

impl<'a> ExprTable<'a> {
    pub fn with_capacity(expressions: usize) -> Self {
        Self { added: Vec::with_capacity(expressions), lists: Vec::with_capacity(expressions / 2) }
    }

    pub fn len(&self) -> usize {
        self.added.len()
    }

    pub fn get(&self, id: ExprId) -> Expr<'a> {
        self.added.get((id.0 as usize).wrapping_sub(1)).copied().unwrap_or(Expr::Unknown)
    }

    pub fn list(&self, list: ExprList) -> &[ExprId] {
        self.lists.get(list.start as usize..(list.start + list.length) as usize).unwrap_or_default()
    }

    pub fn added(&self) -> impl Iterator<Item = (ExprId, Expr<'a>)> {
        (1..).map(ExprId).zip(self.added.iter().copied())
    }

    pub fn add(&mut self, expr: Expr<'a>) -> ExprId {
        if matches!(expr, Expr::Unknown) {
            return ExprId::UNKNOWN;
        }
        self.added.push(expr);
        ExprId(self.added.len() as u32)
    }

    pub fn replace(&mut self, id: ExprId, expr: Expr<'a>) {
        if let Some(old) = self.added.get_mut((id.0 as usize).wrapping_sub(1)) {
            *old = expr;
        }
    }

    pub fn add_list(&mut self, items: &[ExprId]) -> ExprList {
        if items.is_empty() {
            return ExprList::default();
        }
        let start = self.lists.len() as u32;
        self.lists.extend(items);
        ExprList { start, length: items.len() as u32 }
    }
}
