//! What grove knows about one file. Text is borrowed, from the file or from its cache record.

use std::borrow::Cow;
use std::sync::LazyLock;
use std::sync::OnceLock;

use xxhash_rust::xxh3::xxh3_64;

use super::semantics::{ExprId, Mark, Semantics, Shape};
use super::{Kind, Place, Span};

/// Bounds the length of a qualified name, so that deep nesting costs linear time.
const MAX_QUALIFIERS: usize = 8;
/// Bounds the search for the definition around a byte, for the same reason.
const MAX_NESTING: usize = 64;

/// The definitions and calls of one file, which depend on no other file. Each list is in file order.
///
/// ```python
/// class Cart:
///     def pay(self):
///         self.paid = charge()
/// ```
///
/// Here definition 0 is `Cart`, and definition 1 is `pay`, whose `enclosing` is 0. The one call,
/// `charge`, has 1 as its `enclosing`. `paid` is an attribute, which no outline lists. Attributes
/// are numbered after the definitions, so its index is 2.
#[derive(Debug, Default)]
pub struct Facts<'a> {
    pub language: &'a str,
    pub definitions: Vec<Definition<'a>>,
    pub calls: Vec<Call<'a>>,
    /// Attributes that only an assignment in a method creates, as in `self.x = 1`.
    pub(super) attributes: Vec<Definition<'a>>,
    /// Where the first code starts that could not be parsed.
    pub(super) first_error: Option<Place>,
    /// A strict parser accepts the file, so that error is the grammar's own.
    pub(super) is_surely_valid: bool,
    /// Where each cell of a notebook starts.
    pub(super) cells: Vec<u32>,
    pub(super) semantics: Semantics<'a>,
    by_name: OnceLock<NameIndex>,
    /// The indexes of the definitions that have an owner, by its name.
    by_owner: OnceLock<Vec<u32>>,
}

/// The definitions and attributes, by the hash of their names and then by what encloses them.
#[derive(Debug)]
struct NameIndex {
    hashes: Vec<u64>,
    indexes: Vec<u32>,
}

/// One name that a file defines.
///
/// In Rust's `impl Cart { fn pay(&self) {} }` the method has the name `pay`, the signature
/// `fn pay(&self)` and the owner `Cart`. Nothing encloses it, since an `impl` is no definition.
#[derive(Debug, Clone, Default)]
pub struct Definition<'a> {
    pub name: &'a str,
    pub kind: Kind,
    pub place: Place,
    pub end_line: u32,
    /// The whole text, with its decorators, attributes and doc comment.
    pub span: Span,
    /// The docstring, else the comments and attributes above. It may be empty.
    pub doc: Span,
    pub signature: Cow<'a, str>,
    /// The index of the definition around this one.
    pub enclosing: Option<u32>,
    /// The type that this belongs to without lying in it: that of an `impl` or a receiver.
    pub owner: Option<&'a str>,
    /// Tells apart the definitions of a file that share a qualified name.
    pub mark: Option<u16>,
    pub(super) shape: Shape,
}

/// One place that calls a name. Which definition that means is left to the resolver.
#[derive(Debug, Clone, Default)]
pub struct Call<'a> {
    pub name: &'a str,
    pub place: Place,
    /// The index of the definition around the call.
    pub enclosing: Option<u32>,
    pub spelling: Spelling,
    pub(super) expr: ExprId,
}

/// How a call shows in the text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spelling {
    #[default]
    Named,
    /// The name is that of a local variable, which holds something of another name.
    Renamed,
    /// A keyword stands in place of the name, as in `super(…)`.
    Implicit,
    /// It may as well name a variable, as a call without brackets may.
    Bare,
    /// It is assigned to, which calls the setter: `a.b = 1` calls `b=`.
    Assigned,
    /// It is read and assigned to, as in `a.b += 1`.
    Updated,
    /// A route has it as its handler.
    Routed,
    /// It only looks like a call, in code that could not be parsed.
    Textual,
}

impl<'a> Facts<'a> {
    pub(super) fn of_language(language: &'a str) -> Self {
        Self { language, ..Self::default() }
    }

    /// To be called when the definitions have been given other numbers.
    pub(super) fn forget_indexes(&mut self) {
        (self.by_name, self.by_owner) = Default::default();
    }

    pub(super) fn cell_at(&self, byte: u32) -> Option<u32> {
        super::translation::cell_at(&self.cells, byte)
    }

    /// The attributes are numbered after the definitions. A file that is edited during a question
    /// may be read twice, so a number from the first reading may stand for nothing in the second.
    pub(super) fn numbered(&self, index: u32) -> &Definition<'a> {
        let index = index as usize;
        static GONE: LazyLock<Definition> = LazyLock::new(Definition::default);
        match self.definitions.get(index) {
            Some(definition) => definition,
            None => self.attributes.get(index - self.definitions.len()).unwrap_or_else(|| &GONE),
        }
    }

    pub(super) fn is_attribute(&self, index: u32) -> bool {
        index as usize >= self.definitions.len()
    }

    /// The indexes of the definitions and attributes with a name. Module `A.B` is named `B`.
    pub(super) fn named(&self, name: &str) -> &[u32] {
        let NameIndex { hashes, indexes } = self.by_name.get_or_init(|| {
            let all = self.definitions.iter().chain(&self.attributes);
            let mut keys: Vec<_> = all
                .zip(0..)
                .filter(|(found, _)| !found.is_overlaid())
                .map(|(found, index)| {
                    (xxh3_64(found.simple_name().as_bytes()), found.enclosing, index)
                })
                .collect();
            keys.sort_unstable();
            let (hashes, indexes) = keys.into_iter().map(|(hash, _, index)| (hash, index)).unzip();
            NameIndex { hashes, indexes }
        });
        let wanted = xxh3_64(name.as_bytes());
        let start = hashes.partition_point(|hash| *hash < wanted);
        &indexes[start..][..hashes[start..].partition_point(|hash| *hash == wanted)]
    }

    /// Those of [`Facts::named`] that lie directly in the definition at `enclosing`.
    pub(super) fn children_named(&self, enclosing: Option<u32>, name: &str) -> &[u32] {
        let named = self.named(name);
        let start = named.partition_point(|index| self.numbered(*index).enclosing < enclosing);
        let length =
            named[start..].partition_point(|index| self.numbered(*index).enclosing == enclosing);
        &named[start..][..length]
    }

    /// Whether a definition belongs to something of this name without lying in it.
    pub(super) fn has_owner_named(&self, name: &str) -> bool {
        let owner = |index: &u32| self.numbered(*index).owner;
        let by_owner = self.by_owner.get_or_init(|| {
            let mut owned: Vec<_> =
                (0..self.definitions.len() as u32).filter(|index| owner(index).is_some()).collect();
            owned.sort_by_key(owner);
            owned
        });
        by_owner.binary_search_by_key(&Some(name), owner).is_ok()
    }

    /// The indexes of the definitions whose text holds `byte`, innermost first. An overlaid one
    /// does not hold what gives it its name, such as the call that takes it.
    pub(super) fn around(&self, byte: u32) -> impl Iterator<Item = u32> {
        let started = self.definitions.partition_point(|found| found.span.start <= byte);
        let last = (started as u32).checked_sub(1);
        let outward = std::iter::successors(last, |inner| self.numbered(*inner).container());
        outward.take(MAX_NESTING).filter(move |index| {
            let found = self.numbered(*index);
            found.span.contains(byte) && (!found.is_overlaid() || found.place.byte < byte)
        })
    }

    /// The index of the innermost definition whose text holds `byte`, overlaid ones aside.
    pub(super) fn enclosing_at(&self, byte: u32) -> Option<u32> {
        self.around(byte).find(|index| !self.numbered(*index).is_overlaid())
    }

    /// The index of the definition that makes a call at `byte`.
    pub(super) fn caller_at(&self, byte: u32) -> Option<u32> {
        self.around(byte).find(|index| {
            let found = self.numbered(*index);
            found.kind.is_callable() || found.is_overlaid() || found.shape.is(Mark::HoldsFunction)
        })
    }

    /// The definitions that one lies in, overlaid ones too, innermost first.
    pub fn containers(&self, inner: &Definition) -> impl Iterator<Item = &Definition<'a>> {
        let at = |inner: &Definition| self.definitions.get(inner.container()? as usize);
        std::iter::successors(at(inner), move |inner| at(inner)).take(MAX_QUALIFIERS)
    }

    /// `index`, and then the indexes of the definitions around that one.
    pub(super) fn indexes_outward(&self, index: Option<u32>) -> impl Iterator<Item = u32> {
        std::iter::successors(index, |inner| self.numbered(*inner).enclosing).take(MAX_NESTING)
    }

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
            let is_module = matches!(definition.kind, Kind::Module | Kind::Section);
            std::iter::once((definition.name, is_module)).chain(owner)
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

    /// The innermost function among the definition at `enclosing` and those around it.
    pub fn function_around(&self, enclosing: Option<u32>) -> Option<&Definition<'a>> {
        self.outward(enclosing).find(|definition| definition.kind.is_callable())
    }
}

impl<'a> Definition<'a> {
    /// Whether it is a route, or a function that has no name of its own.
    pub fn is_overlaid(&self) -> bool {
        self.shape.is(Mark::Overlaid)
    }

    /// The index of the definition that it lies in, which unlike `enclosing` may be overlaid.
    pub fn container(&self) -> Option<u32> {
        self.shape.container.or(self.enclosing)
    }

    /// Whether it is used as a member of a type that it does not belong to.
    pub(super) fn is_extension(&self) -> bool {
        self.shape.owner != ExprId::UNKNOWN && self.owner.is_none()
    }

    /// Whether it is an extension in whose body the receiver is a variable, and not `this`.
    pub(super) fn names_its_receiver(&self) -> bool {
        self.is_extension() && self.shape.is(Mark::Static)
    }

    /// The last segment of a name that is a path, such as a module's or a shell function's.
    pub(super) fn simple_name(&self) -> &'a str {
        if self.shape.is(Mark::PathName) {
            return super::name::segments(self.name).next_back().unwrap_or(self.name);
        }
        self.name
    }
}
