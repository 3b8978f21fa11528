//! The subtypes of a type, and the methods that override or implement one.

use super::definitions::{DefinitionNature, nature_of};
use super::resolver::Resolver;
use super::subtypes::{Implementation, WantedBase, subtypes};
use super::targets::Targets;
use crate::code::layout::FileId;
use crate::code::semantics::Mark;
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::{Gaps, Kind};
use crate::error::Result;

/// The subtypes of a type, or the methods that override one.
#[derive(Default)]
pub struct Implementations {
    /// A type may implement it without naming it.
    pub may_be_implicit: bool,
    /// In path order.
    pub certain: Vec<Implementation>,
    /// Those whose types have an unknown base or type argument, or fit an interface without saying so.
    pub possible: Vec<DefId>,
}

impl Implementations {
    /// `namesakes` are all definitions with the name of those that were asked for.
    pub fn of(
        snapshot: &Snapshot,
        targets: &Targets,
        base: &WantedBase,
        namesakes: &[DefId],
        gaps: &mut Gaps,
    ) -> Result<Self> {
        let is_type = |id: &DefId| {
            matches!(
                nature_of(snapshot.definition(*id)),
                DefinitionNature::Type | DefinitionNature::Module
            )
        };
        let (types, members): (Vec<DefId>, Vec<DefId>) =
            base.definitions.iter().partition(|id| is_type(id));
        let may_be_implicit =
            types.iter().any(|id| snapshot.language(id.file).scoping.embeds_bases);
        let mut found = Self { may_be_implicit, ..Self::default() };
        if !types.is_empty() || members.is_empty() {
            let base =
                WantedBase { definitions: &types, arguments: base.arguments.clone(), ..*base };
            (found.certain, found.possible) = subtypes(snapshot, &base, gaps)?;
        }
        found.may_be_implicit |= found.certain.iter().any(|found| {
            matches!(found, Implementation::Defined(id) if snapshot.language(id.file).scoping.embeds_bases)
        });
        if !members.is_empty() {
            found.add_overrides(snapshot, targets, &members, namesakes)?;
        }
        found.certain.sort_by_key(|found| match *found {
            Implementation::Defined(id) => (id.file, snapshot.definition(id).place.byte),
            Implementation::Unnamed(file, span) => (file, span.start),
        });
        Ok(found)
    }

    fn add_overrides(
        &mut self,
        snapshot: &Snapshot,
        targets: &Targets,
        asked: &[DefId],
        namesakes: &[DefId],
    ) -> Result<()> {
        let mut files: Vec<_> = namesakes.iter().map(|id| id.file).collect();
        files.dedup();
        let in_file = |file: FileId| {
            let mut resolver = Resolver::new(snapshot, file);
            let start = namesakes.partition_point(|id| id.file < file);
            let own = namesakes[start..]
                .iter()
                .take_while(|id| id.file == file)
                .filter(|id| !snapshot.facts(file).is_attribute(id.index));
            Vec::from_iter(
                own.filter_map(|id| Some((*id, resolver.overrides(targets, asked, *id)?))),
            )
        };
        for (id, is_certain) in snapshot.map_files(&files, in_file)?.into_iter().flatten() {
            if is_certain {
                self.certain.push(Implementation::Defined(id))
            } else {
                self.possible.push(id)
            }
        }
        Ok(())
    }
}

impl Resolver<'_> {
    /// Whether a member surely overrides one of those asked for. It is `None` if it does not.
    pub(super) fn overrides(
        &mut self,
        targets: &Targets,
        asked: &[DefId],
        member: DefId,
    ) -> Option<bool> {
        let (scoping, hierarchy) = (self.scoping(member.file), self.hierarchy(member));
        if hierarchy.overridden.iter().any(|overridden| targets.contains(*overridden)) {
            return Some(true);
        }
        let Some(owner) = hierarchy.owner else {
            // Its type is not known, as when each platform's file declares its own.
            let definition = self.definition(member);
            // An object literal implements an interface by having its members.
            let is_structural = |base: &DefId| {
                self.enclosing(*base)
                    .is_some_and(|it| self.definition(it).shape.is(Mark::Structural))
            };
            let may_implement = definition.owner.is_some()
                || definition.kind == Kind::Method
                    && scoping.is_dynamic
                    && asked.iter().any(is_structural);
            return if may_implement && !asked.contains(&member) { Some(false) } else { None };
        };
        let family = self.family(member.file);
        let mut is_possible = false;
        for base in asked {
            if *base == member || self.family(base.file) != family {
                continue;
            }
            let Some(holder) = self.type_around(*base) else {
                continue;
            };
            let is_structural = self.definition(holder).shape.is(Mark::Structural)
                && !self.definition(owner).shape.is(Mark::Structural);
            let fit = if is_structural { self.conformance(owner, holder) } else { None };
            if fit == Some(true) && scoping.embeds_bases {
                return Some(true);
            }
            is_possible |= fit.is_some() || hierarchy.is_open && holder != owner;
        }
        if is_possible { Some(false) } else { None }
    }
}
