//! The definitions whose uses are wanted, with what they override.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::definitions::{DefinitionNature, nature_of};
use super::hierarchy::Hierarchy;
use super::qualifier::OutsideQualifier;
use super::resolver::Resolver;
use crate::code::extract::lexical;
use crate::code::name::{AskedName, segments};
use crate::code::semantics::{ExprId, Mark};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::{Kind, Language, SourceFile};

/// The definitions whose uses a question wants, with all that judging a use needs to know of them.
///
/// For `callers Cart.total` the name is `total`, and the definitions are the methods of that name
/// in each class `Cart`. They are also `members`, since `priced.total()` on an interface of `Cart`
/// may run them. For `callers Cart` the class is among the `constructed`, and its constructors join
/// the definitions. For `callers fs.readFile` there is no definition, and `outside` has `fs`.
///
/// All threads of a question share one, so a member's hierarchy is worked out only once.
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

impl<'a> Targets<'a> {
    pub fn new(snapshot: &Snapshot, name: &AskedName<'a>, asked: &[DefId]) -> Self {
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
        if nature_of(definition) == DefinitionNature::Type
            && !language.scoping.constructors.is_empty()
        {
            self.constructed.push(id);
            self.definitions.extend(Resolver::new(snapshot, id.file).own_constructors(id));
        } else if definition.shape.is(Mark::Constructor) {
            self.constructed.extend(Resolver::new(snapshot, id.file).type_around(id));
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
                if snapshot.definition(holder).shape.is(Mark::Static) {
                    self.constructed.push(holder);
                }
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

    /// Whether code in the language cannot mean any of them, as JavaScript cannot mean Python's.
    /// A name that is hardly there by chance may still do so.
    pub fn are_out_of_reach(&self, language: &Language) -> bool {
        !self.families.is_empty()
            && self.families.iter().all(|(family, _)| *family != language.family())
            && !lexical::is_distinctive(self.name)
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
