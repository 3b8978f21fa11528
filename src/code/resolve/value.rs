//! What the resolver knows of a value.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use crate::code::layout::FileId;
use crate::code::semantics::ExprId;
use crate::code::snapshot::DefId;

/// A value that may be more things than this is unknown.
const MAX_ALTERNATIVES: usize = 32;
/// How deep two values are compared before they count as different.
const MAX_COMPARED_DEPTH: u32 = 3;

/// What is known of an expression without running it.
///
/// A name first evaluates to the definitions that it names, which is what a question about its uses
/// needs. *Settling* replaces those by what they hold, which is what looking up a member needs.
///
/// | after `cart = Cart()` | evaluates to | settles to |
/// | --- | --- | --- |
/// | `Cart` | `Named`, with the class | `Type` |
/// | `cart` | `Named`, with the variable | `Instance` |
/// | `cart.total` | `Named`, with the method | the same, since a function holds nothing else |
/// | `cart if paid else Order()` | `Either` | `Either` of two `Instance`s |
#[derive(Debug, Clone)]
pub enum Value<'s> {
    /// It may be anything, so a call on it is possible.
    Unknown,
    /// `null`, or a value that only a cycle defines. It adds nothing to other alternatives.
    Nothing,
    /// One more alternative of a value that a subclass may replace. It keeps the others from
    /// ruling anything out, but not from being what the code says.
    Overridable,
    /// The definitions that a name stands for.
    Named(Rc<Named<'s>>),
    /// A value of a type that the project or a prelude defines.
    Instance(Rc<Typed<'s>>),
    /// Such a type itself, whose static members can be used.
    Type(Rc<Typed<'s>>),
    Module(ModuleRef<'s>),
    Outside(Rc<Outside<'s>>),
    /// A function without a name, an object literal, or the type of either.
    Written(Rc<Written<'s>>),
    Tuple(Rc<[Value<'s>]>),
    /// It is one of these. [`Value::either`] keeps the list flat and short.
    Either(Rc<[Value<'s>]>),
    /// It is all of these at once, as a type parameter with several bounds is.
    All(Rc<[Value<'s>]>),
}

/// The definitions that one name stands for, such as a function's overloads.
#[derive(Debug, Clone)]
pub struct Named<'s> {
    pub bounds: Vec<BoundDefinition<'s>>,
    /// The type in which they were looked up as members.
    pub receiver: Option<DefId>,
    /// They were looked up in the type itself, and not in a value of it.
    pub is_through_type: bool,
    pub type_arguments: Vec<Value<'s>>,
}

/// A definition, with what the type parameters around it stand for.
#[derive(Debug, Clone)]
pub struct BoundDefinition<'s> {
    pub definition: DefId,
    pub env: Env<'s>,
}

/// A type with its type arguments, as `list[Cart]` is the prelude's `list` with a value of `Cart`.
#[derive(Debug, Clone)]
pub struct Typed<'s> {
    pub definition: DefId,
    /// There may be fewer than the type has parameters.
    pub arguments: Vec<Value<'s>>,
}

/// An expression that is kept as it is written, and is read when it is called or asked for a member.
#[derive(Debug)]
pub struct Written<'s> {
    pub file: FileId,
    pub expr: ExprId,
    pub env: Env<'s>,
}

/// What type parameters and `this` stand for, beyond what their declarations say.
#[derive(Debug, Clone, Default)]
pub struct Env<'s> {
    pub receiver: Option<Value<'s>>,
    /// A later one hides an earlier one of the same name.
    pub bindings: Vec<(&'s str, Value<'s>)>,
}

/// Something that an import can name, and in which other names are looked up.
#[derive(Debug, Clone, PartialEq)]
pub enum ModuleRef<'s> {
    File(FileId),
    /// One that is written out in a file.
    Inline(DefId),
    Folder(Arc<Path>),
    /// A path that may be a namespace of the project, or lead out of it.
    Namespace(Rc<[&'s str]>, NamespaceOrigin),
}

/// How a path of namespaces came about.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NamespaceOrigin {
    /// The project defines it.
    Project,
    Import,
    /// It starts with a name that nothing binds, or goes past what the project defines.
    Unbound,
}

/// Something that the project does not define.
#[derive(Debug, Clone)]
pub struct Outside<'s> {
    /// As far as it is known, such as `std`, `fs`, `File`, `read`.
    pub path: Vec<&'s str>,
    pub role: OutsideRole,
    pub is_standard: bool,
    /// It may hold the project's values, as a list of them does.
    pub is_tainted: bool,
    /// What it gives never holds the project's values, whatever it is given.
    pub is_plain: bool,
    /// The project's type that inherits it as a member.
    pub inherited_by: Option<DefId>,
    /// It is the project's own after all, but its definition is a macro's work.
    pub is_made_by_macro: bool,
    /// Its type arguments, as far as they are written.
    pub arguments: Vec<Value<'s>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OutsideRole {
    /// What an import names, or a member of that.
    Path,
    /// A value of the type at the path, or of one that implements it.
    Instance,
    /// A value that was made outside, and so is of no type of the project's, or a member of one.
    Made,
    /// A member of a value.
    Member,
    /// What a call gives. Its path is empty.
    Result,
}

impl Typed<'_> {
    /// The type without any type arguments.
    pub fn bare(definition: DefId) -> Rc<Self> {
        Rc::new(Self { definition, arguments: Vec::new() })
    }
}

impl<'s> Env<'s> {
    pub fn is_empty(&self) -> bool {
        self.receiver.is_none() && self.bindings.is_empty()
    }

    pub fn get(&self, name: &str) -> Option<&Value<'s>> {
        self.bindings.iter().rfind(|(bound, _)| *bound == name).map(|(_, value)| value)
    }
}

impl<'s> Value<'s> {
    /// `None` if there are no definitions.
    pub fn named(definitions: impl IntoIterator<Item = DefId>) -> Option<Self> {
        let bounds: Vec<_> = definitions
            .into_iter()
            .map(|definition| BoundDefinition { definition, env: Env::default() })
            .collect();
        if bounds.is_empty() { None } else { Some(Self::of_bounds(bounds)) }
    }

    pub fn of_bounds(bounds: Vec<BoundDefinition<'s>>) -> Self {
        Self::Named(Rc::new(Named {
            bounds,
            receiver: None,
            is_through_type: false,
            type_arguments: Vec::new(),
        }))
    }

    pub fn instance(definition: DefId, arguments: Vec<Self>) -> Self {
        Self::Instance(Rc::new(Typed { definition, arguments }))
    }

    pub fn either(values: impl IntoIterator<Item = Self>) -> Self {
        Self::either_at_depth(values, 0)
    }

    /// Values of one type become one, whose type arguments are those of either.
    fn either_at_depth(values: impl IntoIterator<Item = Self>, depth: u32) -> Self {
        let mut kept: Vec<Self> = Vec::new();
        for value in values {
            for alternative in value.alternatives() {
                if matches!(alternative, Self::Nothing)
                    || kept.iter().any(|known| known.is_same(alternative, 0))
                {
                    continue;
                }
                let mut merged = kept
                    .iter_mut()
                    .filter_map(|known| Some((known.merged_with(alternative, depth)?, known)));
                match merged.next() {
                    Some((merged, known)) => *known = merged,
                    None => kept.push(alternative.clone()),
                }
            }
            if kept.len() > MAX_ALTERNATIVES {
                return Self::Unknown;
            }
        }
        match kept.len() {
            0 => Self::Nothing,
            1 => kept.remove(0),
            _ => Self::Either(kept.into()),
        }
    }

    fn merged_with(&self, other: &Self, depth: u32) -> Option<Self> {
        let (Self::Instance(a), Self::Instance(b)) = (self, other) else { return None };
        if a.definition != b.definition {
            return None;
        }
        let mut arguments = Vec::new();
        if depth < MAX_COMPARED_DEPTH {
            let pairs = a.arguments.iter().zip(&b.arguments);
            arguments.extend(
                pairs.map(|(a, b)| Self::either_at_depth(vec![a.clone(), b.clone()], depth + 1)),
            );
        }
        Some(Self::instance(a.definition, arguments))
    }

    pub fn all(mut values: Vec<Self>) -> Self {
        match values.len() {
            0 => Self::Unknown,
            1 => values.remove(0),
            _ => Self::All(values.into()),
        }
    }

    /// Those of an [`Value::Either`], or else the value itself.
    pub fn alternatives(&self) -> &[Self] {
        match self {
            Self::Either(alternatives) => alternatives,
            only => std::slice::from_ref(only),
        }
    }

    pub fn map_alternatives(&self, mut convert: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Either(alternatives) => Self::either(alternatives.iter().map(convert)),
            only => convert(only),
        }
    }

    pub fn overridable_if(self, may_be_replaced: bool) -> Self {
        if may_be_replaced { Self::either([self, Self::Overridable]) } else { self }
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown | Self::Nothing | Self::Overridable)
    }

    /// What is left of a value that nothing more can be said of.
    pub fn or_unknown(&self) -> Self {
        if self.is_known() { Self::Unknown } else { self.clone() }
    }

    fn is_same(&self, other: &Self, depth: u32) -> bool {
        let are_same = |a: &[Self], b: &[Self]| {
            a.len() == b.len()
                && a.iter()
                    .zip(b)
                    .all(|(a, b)| depth < MAX_COMPARED_DEPTH && a.is_same(b, depth + 1))
        };
        match (self, other) {
            (Self::Unknown, Self::Unknown)
            | (Self::Nothing, Self::Nothing)
            | (Self::Overridable, Self::Overridable) => true,
            (Self::Instance(a), Self::Instance(b)) | (Self::Type(a), Self::Type(b)) => {
                a.definition == b.definition && are_same(&a.arguments, &b.arguments)
            }
            (Self::Named(a), Self::Named(b)) => Rc::ptr_eq(a, b),
            (Self::Module(a), Self::Module(b)) => a == b,
            (Self::Outside(a), Self::Outside(b)) => {
                let nature = |of: &Outside| {
                    (of.role, of.is_standard, of.is_tainted, of.is_plain, of.inherited_by)
                };
                a.path == b.path && nature(a) == nature(b) && are_same(&a.arguments, &b.arguments)
            }
            (Self::Tuple(a), Self::Tuple(b)) | (Self::Either(a), Self::Either(b)) => are_same(a, b),
            _ => false,
        }
    }
}

/// The definitions that a meaning names, in any of its alternatives.
pub(super) fn definitions_in(meaning: &Value) -> Vec<DefId> {
    let mut definitions = Vec::new();
    for alternative in meaning.alternatives() {
        if let Value::Named(named) = alternative {
            definitions.extend(named.bounds.iter().map(|bound| bound.definition));
        }
    }
    definitions
}

/// The type of an instance.
pub(super) fn definition_of(value: &Value) -> Option<DefId> {
    match value {
        Value::Instance(typed) => Some(typed.definition),
        _ => None,
    }
}
