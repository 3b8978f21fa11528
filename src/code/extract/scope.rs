//! Where in a file's structure the walk is.

use crate::code::Span;
use crate::code::semantics::ExprId;

/// What holds for all nodes within a node.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub kind: ScopeKind,
    pub enclosing: Option<u32>,
    pub extension: Option<OpenExtension<'a>>,
    /// The extent of a local variable that is bound here.
    pub block: Span,
    /// The code that is sure to run after this, within the block.
    pub branch: Span,
    /// The outermost loop in the function around, or an empty span.
    pub repeat: Span,
    pub inferring: Option<Inferring>,
    /// A member that is defined here belongs to the type itself.
    pub is_static: bool,
    pub form: CodeForm,
}

/// The `impl` or extension around a definition.
#[derive(Clone, Copy)]
pub struct OpenExtension<'a> {
    pub name: &'a str,
    pub target: ExprId,
    pub header: Span,
}

/// The function that a `return` belongs to, if it has no written type.
#[derive(Clone, Copy)]
pub struct Inferring {
    pub index: u32,
    pub body_start: u32,
}

/// It tells a function from a method, and a variable from a field or a local.
#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind {
    Module,
    Type,
    Function,
}

/// What it means that a word is followed by a bracket.
#[derive(Clone, Copy, PartialEq)]
pub enum CodeForm {
    /// Nothing: the tree tells what is a call.
    Parsed,
    /// A call, among the arguments of a macro.
    Tokens,
    /// Perhaps a call.
    Unparsed,
}

impl Scope<'_> {
    pub fn of_file(text: &str) -> Self {
        // A name at the very end of the text still lies in the file's block.
        let block = (0..text.len() + 1).into();
        Self {
            kind: ScopeKind::Module,
            enclosing: None,
            extension: None,
            block,
            branch: block,
            repeat: Span::default(),
            inferring: None,
            is_static: false,
            form: CodeForm::Parsed,
        }
    }

    pub fn open_block(&mut self, span: Span) {
        (self.block, self.branch) = (span, span);
    }
}
