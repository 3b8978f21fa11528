//! The type that a member belongs to, and the members above it that it overrides.

use std::sync::Arc;

use super::resolver::Resolver;
use super::value::{Env, Value, definition_of};
use crate::code::Kind;
use crate::code::cache::Probe;
use crate::code::languages::Modules;
use crate::code::memo::Memo;
use crate::code::semantics::{ExprId, Mark, Space};
use crate::code::snapshot::DefId;

/// Where a member stands among the types.
///
/// For `total` in `class GiftCart(Cart, Model)`, the owner is `GiftCart`, `Cart` is an ancestor, and
/// `Cart.total` is overridden. If a package supplies `Model`, that name is among the `outside`.
#[derive(Default)]
pub(super) struct Hierarchy {
    /// The project's type that it belongs to.
    pub owner: Option<DefId>,
    pub ancestors: Vec<DefId>,
    pub overridden: Vec<DefId>,
    /// The name of each ancestor from outside the project, with whether it is a standard one.
    pub outside: Vec<(String, bool)>,
    /// Some ancestor is unknown, so it may override anything.
    pub is_open: bool,
    /// The owner's direct subtypes in the files that pass each probe, unless those are too many.
    pub subtypes: Memo<Probe, Option<Arc<[Subtype]>>>,
}

pub(super) struct Subtype {
    pub definition: DefId,
    /// It and its ancestors, in the order in which members are looked up.
    pub lineage: Vec<DefId>,
}

impl<'s> Resolver<'s> {
    /// The project's type that a member belongs to.
    pub fn type_around(&mut self, member: DefId) -> Option<DefId> {
        definition_of(&self.owner_of(member)?)
    }

    /// A value of the type that a member belongs to.
    pub(super) fn owner_of(&mut self, member: DefId) -> Option<Value<'s>> {
        let definition = self.definition(member);
        if definition.shape.owner != ExprId::UNKNOWN && definition.owner.is_some() {
            return Some(self.without_type_arguments(member.file, definition.shape.owner));
        }
        let holder = self.enclosing(member)?;
        let kind = self.definition(holder).kind;
        // An Elixir module that implements a protocol has that as its base.
        let has_bases = !self.definition(holder).shape.bases.is_empty();
        let is_mixin = kind == Kind::Module
            && (matches!(definition.kind, Kind::Method | Kind::Field) || has_bases);
        if definition.shape.is(Mark::Local) || !(kind.is_type() || is_mixin) {
            return None;
        }
        Some(Value::instance(self.first_part(holder), Vec::new()))
    }

    pub(super) fn hierarchy(&mut self, member: DefId) -> Hierarchy {
        let (definition, scoping) = (self.definition(member), self.scoping(member.file));
        let owner = self.owner_of(member);
        let mut hierarchy =
            Hierarchy { owner: owner.as_ref().and_then(definition_of), ..Hierarchy::default() };
        let can_override = !scoping.embeds_bases
            && (scoping.is_dynamic
                || definition.kind == Kind::Method && !definition.shape.is(Mark::Static));
        if !can_override {
            return hierarchy;
        }
        for ancestor in self.ancestors_for(member, owner) {
            match ancestor {
                Value::Instance(typed) => {
                    hierarchy.ancestors.push(typed.definition);
                    let is_static = definition.shape.is(Mark::Static);
                    for other in self.own_members(
                        typed.definition,
                        definition.name,
                        Space::Callee,
                        is_static,
                    ) {
                        if !scoping.has_overloads || self.have_same_parameters(member, other) {
                            hierarchy.overridden.push(other);
                        }
                    }
                }
                Value::Outside(outside) => hierarchy.outside.extend(
                    outside.path.last().map(|name| (name.to_string(), outside.is_standard)),
                ),
                Value::Written(_) | Value::Type(_) => {}
                _ => hierarchy.is_open = true,
            }
        }
        // In C++ a method only hides one that is not virtual.
        let is_virtual = |id: &DefId| self.definition(*id).shape.is(Mark::Virtual);
        if scoping.modules == Modules::Headers
            && !hierarchy.is_open
            && hierarchy.outside.is_empty()
            && !is_virtual(&member)
            && !hierarchy.overridden.iter().any(is_virtual)
        {
            hierarchy.overridden.clear();
        }
        hierarchy
    }

    /// Whether one member's type inherits from another's or implements it, whatever their parameters.
    pub fn lies_below(&mut self, member: DefId, other: DefId) -> bool {
        let Some(base) = self.type_around(other) else { return false };
        let owner = self.owner_of(member);
        if self.scoping(member.file).embeds_bases {
            let class = owner.as_ref().and_then(definition_of);
            return self.definition(base).kind == Kind::Interface
                && class.is_some_and(|class| class != base && self.has_names_of(class, base));
        }
        self.ancestors_for(member, owner).iter().any(|it| definition_of(it) == Some(base))
    }

    /// The types whose members this one may override.
    fn ancestors_for(&mut self, member: DefId, owner: Option<Value<'s>>) -> Vec<Value<'s>> {
        let (file, byte) = (member.file, self.definition(member).place.byte);
        let extension = self.semantics(file).extension_at(byte);
        let added = extension
            .map(|extension| self.values(file, extension.bases, &Env::default()))
            .unwrap_or_default();
        if self.scoping(file).has_only_traits() {
            return added;
        }
        let mut ancestors = match (owner, self.anonymous_class_at(file, byte)) {
            (Some(Value::Instance(typed)), _) => {
                [&self.lineage(&typed)[1..], &self.extended_lineage(&typed)].concat()
            }
            (None, Some(base)) => match self.value(file, base, &Env::default()) {
                Value::Instance(typed) => self.lineage(&typed).to_vec(),
                other => vec![other],
            },
            _ => return added,
        };
        ancestors.extend(self.root_type(file));
        ancestors
    }
}
