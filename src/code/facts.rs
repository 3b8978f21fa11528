//! What grove knows about one file. Text is borrowed, from the file or from its cache record.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Kind;

/// Bounds the length of a qualified name, so that deep nesting costs linear time.
const MAX_QUALIFIERS: usize = 8;

/// Each list is in file order.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Facts<'a> {
    pub language: &'a str,
    #[serde(borrow)]
    pub definitions: Vec<Definition<'a>>,
    #[serde(borrow)]
    pub calls: Vec<Call<'a>>,
    #[serde(borrow)]
    pub(super) imports: Vec<Import<'a>>,
    /// Attributes that only an assignment in a method creates, as in `self.x = 1`.
    #[serde(borrow)]
    pub(super) attributes: Vec<Definition<'a>>,
    /// Where the first code starts that could not be parsed.
    pub(super) first_error: Option<Place>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Definition<'a> {
    pub name: &'a str,
    pub kind: Kind,
    pub place: Place,
    pub end_line: u32,
    /// The whole text, with its decorators, attributes and doc comment.
    pub span: Span,
    /// The docstring, else the comments and attributes above. It may be empty.
    pub doc: Span,
    #[serde(borrow)]
    pub signature: Cow<'a, str>,
    /// The index of the definition around this one.
    pub enclosing: Option<u32>,
    /// The type that this belongs to without lying in it: that of an `impl` or a receiver.
    pub owner: Option<&'a str>,
    /// A type's bases, a value's type or a function's result, as dotted paths.
    #[serde(borrow)]
    pub(super) types: Vec<Cow<'a, str>>,
    /// Tells apart the definitions of a file that share a qualified name.
    pub mark: Option<u16>,
    /// A function without a body.
    pub(super) is_declaration: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Call<'a> {
    pub name: &'a str,
    /// The name before the dot. It is empty for an expression that has none.
    pub receiver: Option<&'a str>,
    pub place: Place,
    /// The index of the definition around the call.
    pub enclosing: Option<u32>,
    /// Only looks like a call, in code that could not be parsed.
    pub is_textual: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Import<'a> {
    /// The name that it binds, or [`Import::ALL`].
    pub name: &'a str,
    /// As the language spells it. It is empty for the file itself.
    #[serde(borrow)]
    pub module: Cow<'a, str>,
    /// What is taken from the module. Without it, the name stands for the module.
    pub item: Option<&'a str>,
    pub byte: u32,
}

impl<'a> Import<'a> {
    pub const ALL: &'static str = "*";
    /// The name of what a CommonJS module assigns to `module.exports`.
    pub const WHOLE: &'static str = "exports";

    pub fn new(
        statement: tree_sitter::Node,
        name: &'a str,
        module: impl Into<Cow<'a, str>>,
        item: Option<&'a str>,
    ) -> Self {
        Self { name, module: module.into(), item, byte: statement.start_byte() as u32 }
    }
}

/// Where a name starts. Lines and columns start at 1, and columns count bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub byte: u32,
    pub line: u32,
    pub col: u32,
}

/// A range of bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn of(self, text: &str) -> &str {
        text.get(self.start as usize..self.end as usize).unwrap_or_default()
    }

    pub fn contains(self, byte: u32) -> bool {
        (self.start..self.end).contains(&byte)
    }
}

/// The limit on a file's size keeps offsets within 32 bits.
impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

impl<'a> Facts<'a> {
    /// The definition at `index` and those around it, innermost first.
    pub fn outward(&self, index: Option<u32>) -> impl Iterator<Item = &Definition<'a>> {
        let at = |index: Option<u32>| self.definitions.get(index? as usize);
        std::iter::successors(at(index), move |inner| at(inner.enclosing)).take(MAX_QUALIFIERS)
    }

    pub fn parent(&self, definition: &Definition<'a>) -> Option<&'a str> {
        definition.owner.or_else(|| Some(self.outward(definition.enclosing).next()?.name))
    }

    /// A definition's name, then the names that qualify it, innermost first, each with whether
    /// it is a module's.
    pub(super) fn lineage(
        &self,
        definition: &Definition<'a>,
    ) -> impl Iterator<Item = (&'a str, bool)> {
        let own = |definition: &Definition<'a>| {
            let owner = definition.owner.map(|owner| (owner, false));
            std::iter::once((definition.name, definition.kind == Kind::Module)).chain(owner)
        };
        own(definition).chain(self.outward(definition.enclosing).flat_map(own))
    }

    /// `Outer.Inner.name`. A module is named only where it is the direct parent.
    pub fn qualified(&self, definition: &Definition<'a>) -> String {
        let mut names: Vec<_> = (self.lineage(definition).enumerate())
            .take_while(|(level, (_, is_module))| *level < 2 || !is_module)
            .map(|(_, (name, _))| name)
            .collect();
        names.reverse();
        names.join(".")
    }

    /// The innermost function around a call.
    pub fn caller(&self, call: &Call) -> Option<&Definition<'a>> {
        self.outward(call.enclosing).find(|definition| definition.kind.is_callable())
    }
}
