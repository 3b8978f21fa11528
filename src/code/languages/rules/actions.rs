//! What a rule can do with a node. The extractor has the code for each.

use tree_sitter::Node;

use crate::code::Kind;
use crate::code::semantics::{Import, Mark};

/// Reads the imports of one node.
pub type ReadImports = for<'a> fn(Node, &'a str, &mut Vec<Import<'a>>);

/// What a rule does with a node that it applies to.
#[derive(Clone, Copy)]
pub enum Action {
    Define(Kind),
    Extend,
    Closure,
    Block,
    Pass,
    Call,
    Comment,
    Annotation,
    Tokens,
    Text,
    Template,
    Skip,
    Note(Note),
    Import(ReadImports),
    Wrapper,
    Statement,
    Word,
    Through,
    Lower(Form),
    Parameter,
    TypeParameter,
    Destructure(Pattern),
    Part(Part),
}

/// The questions that rules answer about a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// What it defines, calls or encloses.
    Acting,
    /// What else it says. The first rule of each sort applies.
    Noting,
    /// Where the name in it is.
    Naming,
    /// Whether it belongs to the text of a definition within.
    Wrapping,
    /// Which value or type it stands for.
    Lowering,
    /// Which parameter it declares.
    Declaring,
    /// Which parts of a value it takes, as a pattern.
    Destructuring,
    /// Which part of a written call it is.
    Reading,
}

impl Role {
    pub const COUNT: usize = 8;
}

impl Action {
    pub fn roles(self) -> &'static [Role] {
        match self {
            Self::Call => &[Role::Acting, Role::Lowering],
            Self::Note(_) | Self::Import(_) => &[Role::Noting],
            Self::Word | Self::Through => &[Role::Naming],
            Self::Wrapper | Self::Statement => &[Role::Wrapping],
            Self::Lower(_) => &[Role::Lowering],
            Self::Parameter | Self::TypeParameter => &[Role::Declaring],
            Self::Destructure(_) => &[Role::Destructuring],
            Self::Part(_) => &[Role::Reading],
            _ => &[Role::Acting],
        }
    }
}

/// What a node says beside defining or calling something.
/// The functions in `bindings` say what each means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Note {
    Bind,
    Assign,
    Share,
    Overwrite,
    Narrow,
    Test,
    Fill,
    Expect,
    Export,
    Return,
    Inherit,
    Extends,
    Bound,
    TypeVariable,
    OwnSelf,
    AnySelf,
    Statics,
    Alias,
    Branch,
    Repeat,
    Package,
    Quoted,
    Mark(Mark),
}

/// How a pattern takes a value apart.
/// The functions in `bindings` say what each means.
#[derive(Clone, Copy)]
pub enum Pattern {
    Whole,
    Positions,
    Field,
    Variant,
    Ignored,
}

/// Which sort of value or type a node stands for.
/// The functions in `expressions` say what each means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Same,
    All,
    Tuple,
    Cast,
    Made,
    TypeOf,
    AsValue,
    Applied,
    Collected,
    Listed,
    Builtin,
    Suffixed,
    Implied,
    Item,
    Function,
    Record,
    Entry,
    Defined,
    Module,
    Spelled,
    Embedded,
    Super,
    Unplaced,
    Nothing,
    Opaque,
}

/// Which part of a written call a node is.
/// The functions in `parts` say what each means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Lambda,
    Literal,
    Joined,
    Carrier,
    Keyword,
    List,
    Record,
    Holder,
    Attribute,
}

impl Part {
    /// Whether the walk stops at it. The other parts are only read from there.
    pub fn is_watched(self) -> bool {
        matches!(self, Self::Lambda | Self::Record | Self::Attribute)
    }
}
