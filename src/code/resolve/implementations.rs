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

/// What is to be implemented.
pub struct Base<'a> {
    pub name: &'a str,
    /// There are none for a type from outside the project.
    pub definitions: &'a [DefId],
    /// The names of the first type arguments that a subtype must give it.
    pub arguments: Vec<&'a str>,
}

/// A base with one of its subtypes. The base is `None` if it is the wanted one from outside.
type Inheritance = (Option<DefId>, Implementation);

#[derive(Default)]
pub struct Implementations {
    /// A type may implement it without naming it.
    pub may_be_implicit: bool,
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
        base: &Base,
        namesakes: &[DefId],
        gaps: &mut Gaps,
    ) -> Result<Self> {
        let is_type = |id: &DefId| {
            matches!(nature_of(snapshot.definition(*id)), Nature::Type | Nature::Module)
        };
        let (types, members): (Vec<DefId>, Vec<DefId>) =
            base.definitions.iter().partition(|id| is_type(id));
        let may_be_implicit =
            types.iter().any(|id| snapshot.language(id.file).scoping.embeds_bases);
        let mut found = Self { may_be_implicit, ..Self::default() };
        if !types.is_empty() || members.is_empty() {
            let base = Base { definitions: &types, arguments: base.arguments.clone(), ..*base };
            found.certain = subtypes(snapshot, &base, gaps)?;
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
fn subtypes(snapshot: &Snapshot, base: &Base, gaps: &mut Gaps) -> Result<Vec<Implementation>> {
    let homes = match base.definitions {
        [] => snapshot.files_holding(&[Wanted::Name(base.name).probe()]),
        types => types.iter().map(|id| id.file).collect(),
    };
    let families: FxHashSet<_> = homes.iter().map(|id| snapshot.language(*id).family()).collect();
    let files: Vec<_> = snapshot
        .layout
        .ids()
        .filter(|id| families.contains(&snapshot.language(*id).family()))
        .collect();
    let (edges, more_gaps) = snapshot.scan(&files, Wanted::All, |file, facts| {
        Resolver::with_facts(snapshot, file, facts).inheritances(base)
    })?;
    gaps.merge(more_gaps);
    let mut children = FxHashMap::<_, Vec<_>>::default();
    for (base, subtype) in edges.into_iter().flatten() {
        children.entry(base).or_default().push(subtype);
    }
    let whole = |id: &DefId| Some(Resolver::new(snapshot, id.file).first_part(*id));
    let mut pending: Vec<_> = base.definitions.iter().map(whole).chain([None]).collect();
    // `Handler<T>` may extend a plain `Handler`, and is then one of those asked for.
    let is_asked = |id: &DefId| base.definitions.contains(id);
    let mut found = FxHashSet::default();
    while let Some(parent) = pending.pop() {
        for subtype in children.remove(&parent).unwrap_or_default() {
            match subtype {
                Implementation::Defined(id) if is_asked(&id) && !base.arguments.is_empty() => {}
                Implementation::Defined(id) if found.insert(subtype) => pending.push(Some(id)),
                _ => _ = found.insert(subtype),
            }
        }
    }
    Ok(found.into_iter().collect())
}

impl<'s> Resolver<'s> {
    /// Each base that the file gives to a type. Go's interfaces count only if they are wanted.
    fn inheritances(&mut self, wanted: &Base) -> Vec<Inheritance> {
        let (file, facts) = (self.home, self.facts(self.home));
        let mut edges = Vec::new();
        for (definition, index) in facts.definitions.iter().zip(0..) {
            let id = DefId { file, index };
            if self.scoping(file).embeds_bases
                && nature_of(definition) == Nature::Type
                && definition.kind != Kind::Interface
            {
                for interface in wanted.definitions.iter().filter(|interface| {
                    self.snapshot.definition(**interface).kind == Kind::Interface
                }) {
                    if self.conformance(id, *interface) == Some(true) {
                        edges.push((Some(*interface), Implementation::Defined(id)));
                    }
                }
            }
            if !definition.shape.bases.is_empty() {
                let subtype = Implementation::Defined(self.first_part(id));
                self.unfinished_types.push(id);
                self.add_bases(
                    wanted,
                    facts.semantics.list(definition.shape.bases),
                    subtype,
                    &mut edges,
                );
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
            self.add_bases(wanted, facts.semantics.list(extension.bases), subtype, &mut edges);
        }
        for receiver in &facts.semantics.receivers {
            if matches!(facts.semantics.expr(receiver.value), Expr::Instance(_)) {
                self.add_bases(
                    wanted,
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
        wanted: &Base,
        written: &[ExprId],
        subtype: Implementation,
        edges: &mut Vec<Inheritance>,
    ) {
        let semantics = self.semantics(self.home);
        for &written in written {
            if let Expr::All(several) | Expr::Either(several) = semantics.expr(written) {
                self.add_bases(wanted, semantics.list(several), subtype, edges);
                continue;
            }
            let base = self.without_type_arguments(self.home, written);
            for base in if let Value::All(all) = &base { all } else { base.alternatives() } {
                let own = match definition_of(base) {
                    Some(id) if !id.file.is_prelude() => Some(id),
                    _ => None,
                };
                let is_wanted = match (own, base) {
                    (Some(id), _) => wanted.definitions.contains(&id),
                    _ if !wanted.definitions.is_empty() => false,
                    (_, Value::Outside(outside)) => outside.path.last() == Some(&wanted.name),
                    _ => semantics.final_name(written) == Some(wanted.name),
                };
                let counts = match is_wanted {
                    true => self.has_type_arguments(written, &wanted.arguments),
                    false => own.is_some(),
                };
                if counts {
                    edges.push((own, subtype));
                }
            }
        }
    }

    fn has_type_arguments(&self, written: ExprId, names: &[&str]) -> bool {
        let semantics = self.semantics(self.home);
        let given = match semantics.expr(written) {
            Expr::Instance(inner)
                if let Expr::Applied { arguments, .. } = semantics.expr(inner) =>
            {
                semantics.list(arguments)
            }
            _ => &[],
        };
        // An argument that is a type parameter may be any type.
        let may_be = |(given, name): (&ExprId, &&str)| {
            semantics.final_name(*given).is_none_or(|spelt| spelt == *name)
        };
        given.len() >= names.len() && given.iter().zip(names).all(may_be)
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
