//! The subtypes of a type, and the methods that override or implement one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lineage::definition_of;
use super::resolver::Resolver;
use super::targets::Targets;
use super::types::{Nature, nature_of};
use super::value::Value;
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, Mark};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::{Gaps, Kind, Span, Wanted};
use crate::error::Result;

/// Something that implements a type or a method.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Implementation {
    Defined(DefId),
    /// An anonymous class, or an `impl` for a type that the project does not define.
    Unnamed(FileId, Span),
}

#[derive(Default)]
pub struct Implementations {
    /// In path order.
    pub certain: Vec<Implementation>,
    /// Namesakes whose types have an unknown base, or fit an interface without saying so.
    pub possible: Vec<DefId>,
}

impl Implementations {
    /// `namesakes` are all definitions with the name of those that were asked for.
    pub fn of(
        snapshot: &Snapshot,
        targets: &Targets,
        asked: &[DefId],
        namesakes: &[DefId],
        gaps: &mut Gaps,
    ) -> Result<Self> {
        let is_type = |id: &DefId| {
            matches!(nature_of(snapshot.definition(*id)), Nature::Type | Nature::Module)
        };
        let (types, members): (Vec<DefId>, Vec<DefId>) = asked.iter().partition(|id| is_type(id));
        let mut found = Self::default();
        if !types.is_empty() {
            found.certain = subtypes(snapshot, &types, gaps)?;
        }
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
                .take_while(|id| id.file == file && !snapshot.facts(file).is_attribute(id.index));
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

/// A base may be written under any name, so every type of the language is looked at.
fn subtypes(snapshot: &Snapshot, types: &[DefId], gaps: &mut Gaps) -> Result<Vec<Implementation>> {
    let families: Vec<_> = types.iter().map(|id| snapshot.language(id.file).family()).collect();
    let files: Vec<_> = snapshot
        .layout
        .ids()
        .filter(|id| families.contains(&snapshot.language(*id).family()))
        .collect();
    let (edges, more_gaps) = snapshot.scan(&files, Wanted::All, |file, facts| {
        Resolver::with_facts(snapshot, file, facts).inheritances(types)
    })?;
    gaps.merge(more_gaps);
    let mut children = FxHashMap::<_, Vec<_>>::default();
    for (base, subtype) in edges.into_iter().flatten() {
        children.entry(base).or_default().push(subtype);
    }
    let mut pending: Vec<_> =
        types.iter().map(|id| Resolver::new(snapshot, id.file).first_part(*id)).collect();
    let mut found = FxHashSet::default();
    while let Some(base) = pending.pop() {
        for subtype in children.remove(&base).unwrap_or_default() {
            if let (true, Implementation::Defined(id)) = (found.insert(subtype), subtype) {
                pending.push(id);
            }
        }
    }
    Ok(found.into_iter().collect())
}

impl<'s> Resolver<'s> {
    /// Each base that the file gives to a type. Go's interfaces count only if they are among `asked`.
    fn inheritances(&mut self, asked: &[DefId]) -> Vec<(DefId, Implementation)> {
        let (file, facts) = (self.home, self.facts(self.home));
        let mut edges = Vec::new();
        for (definition, index) in facts.definitions.iter().zip(0..) {
            let id = DefId { file, index };
            if self.scoping(file).embeds_bases
                && nature_of(definition) == Nature::Type
                && definition.kind != Kind::Interface
            {
                for interface in asked.iter().filter(|interface| {
                    self.snapshot.definition(**interface).kind == Kind::Interface
                }) {
                    if self.conformance(id, *interface) == Some(true) {
                        edges.push((*interface, Implementation::Defined(id)));
                    }
                }
            }
            if !definition.shape.bases.is_empty() {
                let subtype = Implementation::Defined(self.first_part(id));
                self.unfinished_types.push(id);
                self.add_bases(facts.semantics.list(definition.shape.bases), subtype, &mut edges);
                self.unfinished_types.pop();
            }
        }
        for extension in
            facts.semantics.extensions.iter().filter(|extension| !extension.bases.is_empty())
        {
            let subtype = match definition_of(&self.without_type_arguments(file, extension.target))
            {
                Some(id)
                    if !id.file.is_prelude() && self.definition(id).kind != Kind::Interface =>
                {
                    Implementation::Defined(id)
                }
                _ => Implementation::Unnamed(file, extension.span),
            };
            self.add_bases(facts.semantics.list(extension.bases), subtype, &mut edges);
        }
        for receiver in &facts.semantics.receivers {
            if matches!(facts.semantics.expr(receiver.value), Expr::Instance(_)) {
                self.add_bases(
                    &[receiver.value],
                    Implementation::Unnamed(file, receiver.span),
                    &mut edges,
                );
            }
        }
        edges
    }

    fn add_bases(
        &mut self,
        written: &[ExprId],
        subtype: Implementation,
        edges: &mut Vec<(DefId, Implementation)>,
    ) {
        for base in written {
            let base = self.without_type_arguments(self.home, *base);
            let bases = if let Value::All(all) = &base { all } else { base.alternatives() };
            edges.extend(bases.iter().filter_map(definition_of).map(|base| (base, subtype)));
        }
    }

    /// Whether a member surely overrides one of those asked for. It is `None` if it does not.
    fn overrides(&mut self, targets: &Targets, asked: &[DefId], member: DefId) -> Option<bool> {
        let (scoping, hierarchy) = (self.scoping(member.file), self.hierarchy(member));
        if hierarchy.overridden.iter().any(|overridden| targets.contains(*overridden)) {
            return Some(true);
        }
        let Some(owner) = hierarchy.owner else {
            // Its type is not known, as when each platform's file declares its own.
            let is_other_method =
                self.definition(member).owner.is_some() && !asked.contains(&member);
            return if is_other_method { Some(false) } else { None };
        };
        let family = self.snapshot.language(member.file).family();
        let mut is_possible = false;
        for base in asked
            .iter()
            .filter(|base| **base != member && self.snapshot.language(base.file).family() == family)
        {
            let Some(holder) = self.owner_of(*base).as_ref().and_then(definition_of) else {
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
