//! The definitions whose uses are wanted, with what they override.

use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::asked::OutsideQualifier;
use super::lineage::definition_of;
use super::resolver::Resolver;
use super::types::{Nature, nature_of};
use super::value::{Env, Typed, Value};
use crate::code::cache::Probe;
use crate::code::languages::Modules;
use crate::code::memo::Memo;
use crate::code::name::{Name, segments};
use crate::code::semantics::{ExprId, Mark, Space};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::{Kind, Language, SourceFile};

/// Threads share it.
pub struct Targets<'a> {
    pub name: &'a str,
    definitions: FxHashSet<DefId>,
    /// Those that a call on a base or an interface may reach.
    pub(super) members: Vec<(DefId, OnceLock<Hierarchy>)>,
    /// Each family of languages that has any, with whether one of them belongs to a type.
    families: FxHashSet<(&'static str, bool)>,
    /// The types whose constructions count.
    pub constructed: Vec<DefId>,
    /// A constructor is asked for by its own name, so making a subtype that inherits it counts.
    pub counts_subtypes: bool,
    pub has_function: bool,
    /// For a definition that is gone, the names by which code reached its file and its type.
    pub(super) removed_from: Vec<&'a str>,
    /// The functions that only have the name of what holds them.
    pub(super) held: Vec<DefId>,
    /// No other definition has the name, and it is an entry's, which any member access may mean.
    pub(super) has_held_entry: bool,
    /// The last qualifier of a name that the project does not define.
    pub(super) outside: Option<(&'a str, OutsideQualifier)>,
}

/// Where a member stands among the types.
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

impl<'a> Targets<'a> {
    pub fn new(snapshot: &Snapshot, name: &Name<'a>, asked: &[DefId]) -> Self {
        let mut targets = Self {
            name: name.last,
            definitions: asked.iter().copied().collect(),
            members: Vec::new(),
            families: FxHashSet::default(),
            constructed: Vec::new(),
            counts_subtypes: false,
            has_function: asked.iter().any(|id| snapshot.definition(*id).kind.is_callable()),
            removed_from: Vec::new(),
            held: Vec::new(),
            has_held_entry: !asked.is_empty()
                && asked.iter().all(|id| snapshot.definition(*id).is_overlaid())
                && asked.iter().any(|id| snapshot.definition(*id).kind == Kind::Method),
            outside: None,
        };
        for id in asked {
            targets.add(snapshot, *id);
        }
        if let (Some(qualifier), []) = (name.qualifiers.last(), asked) {
            targets.outside =
                Some((qualifier, OutsideQualifier::of(snapshot, qualifier, name.last)));
        }
        targets
    }

    fn add(&mut self, snapshot: &Snapshot, id: DefId) {
        let (definition, language) = (snapshot.definition(id), snapshot.language(id.file));
        if definition.is_overlaid() {
            return self.held.push(id);
        }
        let is_member = matches!(definition.kind, Kind::Method | Kind::Field)
            || definition.shape.owner != ExprId::UNKNOWN;
        self.families.insert((language.family(), is_member));
        if nature_of(definition) == Nature::Type && !language.scoping.constructors.is_empty() {
            self.constructed.push(id);
            self.definitions.extend(Resolver::new(snapshot, id.file).own_constructors(id));
        } else if definition.shape.is(Mark::Constructor) {
            let owner = Resolver::new(snapshot, id.file).owner_of(id);
            self.constructed.extend(owner.as_ref().and_then(definition_of));
            self.counts_subtypes |= language.scoping.constructors.contains(&definition.name);
            // A construction names no receiver.
            self.families.insert((language.family(), false));
        } else if is_member || language.scoping.is_dynamic && definition.kind == Kind::Function {
            self.members.push((id, OnceLock::new()));
            // Scala calls an object's `apply` by the object's name.
            if language.scoping.call_method == Some(definition.name)
                && let Some(index) = definition.enclosing
            {
                let holder = DefId { index, ..id };
                self.constructed.extend(
                    Some(holder).filter(|id| snapshot.definition(*id).shape.is(Mark::Static)),
                );
            }
        }
    }

    /// Also counts the calls that may mean a definition which is no longer in its file.
    pub fn add_removed(&mut self, file: &'a SourceFile, qualified: &'a str, is_member: bool) {
        self.families.extend(file.language.map(|language| (language.family(), is_member)));
        self.removed_from = segments(qualified).rev().skip(1).chain([file.module_name()]).collect();
        self.has_function = true;
    }

    pub fn contains(&self, id: DefId) -> bool {
        self.definitions.contains(&id)
    }

    pub fn definitions(&self) -> impl Iterator<Item = DefId> {
        self.definitions.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.definitions.is_empty() && self.removed_from.is_empty()
    }

    /// The project's methods that one of these overrides.
    pub fn overridden(&self, snapshot: &Snapshot) -> Vec<DefId> {
        let mut above = Vec::new();
        for (id, hierarchy) in &self.members {
            let find = || Resolver::new(snapshot, id.file).hierarchy(*id);
            above.extend(&hierarchy.get_or_init(find).overridden);
        }
        above.retain(|id: &DefId| !id.file.is_prelude() && !self.contains(*id));
        above.sort_unstable();
        above.dedup();
        above
    }

    /// Whether each belongs to a type.
    pub fn are_members(&self) -> bool {
        !self.families.is_empty() && self.families.iter().all(|(_, is_member)| *is_member)
    }

    /// The name has a qualifier that occurs nowhere, so nothing can be a use of it.
    pub fn is_misspelt(&self) -> bool {
        matches!(self.outside, Some((_, OutsideQualifier::Absent)))
    }

    /// Whether one is in reach of the language, and belongs to a type or does not.
    pub(super) fn has_any(&self, language: &Language, is_member: bool) -> bool {
        self.families.contains(&(language.family(), is_member))
    }

    /// Each member with its hierarchy, which is worked out when a use first needs it.
    pub(super) fn hierarchies<'t>(
        &'t self,
        snapshot: &'t Snapshot,
        language: &'t Language,
    ) -> impl Iterator<Item = (DefId, &'t Hierarchy)> {
        let in_family = self
            .members
            .iter()
            .filter(|(id, _)| snapshot.language(id.file).family() == language.family());
        in_family.map(|(id, hierarchy)| {
            (*id, hierarchy.get_or_init(|| Resolver::new(snapshot, id.file).hierarchy(*id)))
        })
    }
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

    /// Whether a type may have every member of an interface that needs no declaring.
    pub(super) fn has_methods_of(&mut self, class: DefId, interface: DefId) -> bool {
        self.conformance(class, interface).is_some()
    }

    /// `None` if it lacks a member, and `Some(false)` if one could only come from a base that is not known.
    pub(super) fn conformance(&mut self, class: DefId, interface: DefId) -> Option<bool> {
        let mut is_certain = true;
        let is_strict = self.scoping(class.file).embeds_bases;
        let instance = Value::instance(class, Vec::new());
        for part in self
            .lineage(&Rc::new(Typed { definition: interface, arguments: Vec::new() }))
            .iter()
            .filter_map(definition_of)
        {
            for required in self.members_in(part) {
                let definition = self.definition(required);
                let is_optional = definition.signature.contains(&format!("{}?", definition.name));
                let is_there = match self.find_member(&instance, definition.name, Space::Callee) {
                    Some(Value::Named(named)) if is_strict => named
                        .bounds
                        .iter()
                        .any(|bound| self.have_same_signature(bound.definition, required)),
                    Some(_) => true,
                    None if is_optional => true,
                    None => {
                        is_certain = false;
                        self.undeclared_member(&instance, definition.name, Space::Callee).is_some()
                    }
                };
                if !is_there {
                    return None;
                }
            }
        }
        Some(is_certain)
    }

    /// The definitions that lie directly in a type.
    pub(super) fn members_in(&self, holder: DefId) -> impl Iterator<Item = DefId> + use<'s> {
        let (facts, end) = (self.facts(holder.file), self.definition(holder).span.end);
        let inside = (holder.index + 1..facts.definitions.len() as u32)
            .take_while(move |index| facts.numbered(*index).span.start < end);
        let is_member = move |index: &u32| facts.numbered(*index).enclosing == Some(holder.index);
        inside.filter(is_member).map(move |index| DefId { index, ..holder })
    }
}
