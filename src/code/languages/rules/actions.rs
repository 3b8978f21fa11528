//! What a rule can do with a node. The extractor has the code for each.

use tree_sitter::Node;

use crate::code::Kind;
use crate::code::semantics::{Import, Mark};

/// Reads the imports of one node.
pub type ReadImports = for<'a> fn(Node, &'a str, &mut Vec<Import<'a>>);

/// What a rule does with a node that it applies to.
#[derive(Clone, Copy)]
pub enum NodeAction {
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
    Lower(ExprForm),
    Parameter,
    TypeParameter,
    Destructure(Pattern),
    Part(CallPart),
}

/// The questions that rules answer about a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RuleRole {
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

impl RuleRole {
    pub const COUNT: usize = 8;
}

impl NodeAction {
    pub fn roles(self) -> &'static [RuleRole] {
        match self {
            Self::Call => &[RuleRole::Acting, RuleRole::Lowering],
            Self::Note(_) | Self::Import(_) => &[RuleRole::Noting],
            Self::Word | Self::Through => &[RuleRole::Naming],
            Self::Wrapper | Self::Statement => &[RuleRole::Wrapping],
            Self::Lower(_) => &[RuleRole::Lowering],
            Self::Parameter | Self::TypeParameter => &[RuleRole::Declaring],
            Self::Destructure(_) => &[RuleRole::Destructuring],
            Self::Part(_) => &[RuleRole::Reading],
            _ => &[RuleRole::Acting],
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
pub enum ExprForm {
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
pub enum CallPart {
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

impl CallPart {
    /// Whether the walk stops at it. The other parts are only read from there.
    pub fn is_watched(self) -> bool {
        matches!(self, Self::Lambda | Self::Record | Self::Attribute)
    }
}
