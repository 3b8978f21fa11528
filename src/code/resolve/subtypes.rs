//! The types that inherit from one, or implement it.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::{DefinitionNature, nature_of};
use super::resolver::Resolver;
use super::value::{Env, Typed, Value, definition_of};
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
pub struct WantedBase<'a> {
    pub name: &'a str,
    /// The module that a type from outside the project must lie in.
    pub qualifier: Option<&'a str>,
    /// There are none for a type from outside the project.
    pub definitions: &'a [DefId],
    /// The names of the first type arguments that a subtype must give it.
    pub arguments: Vec<&'a str>,
}

struct Inheritance {
    /// It is `None` for the wanted base, if that is from outside the project.
    base: Option<DefId>,
    subtype: Implementation,
    is_certain: bool,
}

/// The certain subtypes and the possible ones. A base may be written under any name, so every type
/// of the language is looked at.
pub(super) fn subtypes(
    snapshot: &Snapshot,
    wanted: &WantedBase,
    gaps: &mut Gaps,
) -> Result<(Vec<Implementation>, Vec<DefId>)> {
    let homes = match wanted.definitions {
        [] => snapshot.files_holding(&[Wanted::Name(wanted.name).probe()]),
        types => types.iter().map(|id| id.file).collect(),
    };
    let families: FxHashSet<_> = homes.iter().map(|id| snapshot.language(*id).family()).collect();
    let mut files = Vec::from_iter(snapshot.layout.ids());
    files.retain(|id| {
        let language = snapshot.language(*id);
        // Go code implements a library's interface without ever naming it.
        families.contains(&language.family())
            || wanted.definitions.is_empty() && language.scoping.embeds_bases
    });
    let (edges, more_gaps) = snapshot.scan(&files, Wanted::All, |file, facts| {
        Resolver::with_facts(snapshot, file, facts).inheritances(wanted)
    })?;
    gaps.merge(more_gaps);
    let mut children = FxHashMap::<_, Vec<_>>::default();
    for edge in edges.into_iter().flatten() {
        children.entry(edge.base).or_default().push(edge);
    }

    let whole = |id: &DefId| Some(Resolver::new(snapshot, id.file).first_part(*id));
    let mut pending: Vec<_> = wanted.definitions.iter().map(whole).chain([None]).collect();
    let (mut certain, mut possible) = (FxHashSet::default(), Vec::new());
    while let Some(base) = pending.pop() {
        for Inheritance { subtype, is_certain, .. } in children.remove(&base).unwrap_or_default() {
            match subtype {
                Implementation::Defined(id) if !is_certain => possible.push(id),
                Implementation::Defined(id) if certain.insert(subtype) => pending.push(Some(id)),
                _ => _ = certain.insert(subtype),
            }
        }
    }
    possible.retain(|id| !certain.contains(&Implementation::Defined(*id)));
    if !wanted.arguments.is_empty() {
        certain.retain(|subtype| {
            let Implementation::Defined(id) = *subtype else { return true };
            let gives_them = Resolver::new(snapshot, id.file).gives_arguments(id, wanted);
            if gives_them.is_none() && !wanted.definitions.contains(&id) {
                possible.push(id);
            }
            gives_them == Some(true)
        });
    }
    possible.sort_unstable();
    possible.dedup();
    Ok((certain.into_iter().collect(), possible))
}

impl<'s> Resolver<'s> {
    /// Each base that the file gives to a type. One that needs no naming counts only if it is wanted.
    fn inheritances(&mut self, wanted: &WantedBase) -> Vec<Inheritance> {
        let (file, facts) = (self.home, self.facts(self.home));
        let mut edges = Vec::new();
        for (definition, index) in facts.definitions.iter().zip(0..) {
            let id = DefId { file, index };
            if nature_of(definition) == DefinitionNature::Type && definition.kind != Kind::Interface
            {
                self.add_conformances(wanted, id, &mut edges);
            }
            if !definition.shape.bases.is_empty() && self.underlying_in_go(id).is_none() {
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
        for extension in facts.semantics.extensions.iter().filter(|it| !it.bases.is_empty()) {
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
                let subtype = Implementation::Unnamed(file, receiver.span);
                self.add_bases(wanted, &[receiver.value], subtype, &mut edges);
            }
        }
        edges
    }

    /// In Go a type implements an interface by having its methods. In other languages it then may.
    fn add_conformances(
        &mut self,
        wanted: &WantedBase,
        class: DefId,
        edges: &mut Vec<Inheritance>,
    ) {
        let is_certain = self.scoping(class.file).embeds_bases;
        let standard = self.standard_interface(wanted);
        for &interface in wanted.definitions.iter().chain(&standard) {
            let definition = self.definition(interface);
            let is_structural = if is_certain {
                definition.kind == Kind::Interface
            } else {
                definition.shape.is(Mark::Structural) && self.members_in(interface).next().is_some()
            };
            if is_structural
                && interface != class
                && self.conformance(class, interface) == Some(true)
            {
                let subtype = Implementation::Defined(class);
                let base = if interface.file.is_prelude() { None } else { Some(interface) };
                let may_be_borrowed = self
                    .underlying_in_go(class)
                    .is_some_and(|it| self.has_methods_of(it, interface));
                edges.push(Inheritance {
                    base,
                    subtype,
                    is_certain: is_certain && !may_be_borrowed,
                });
            }
        }
    }

    /// The `B` of `type A B`, unless it is an interface. `A` has its fields, but not its methods.
    fn underlying_in_go(&mut self, id: DefId) -> Option<DefId> {
        if !self.scoping(id.file).embeds_bases || self.definition(id).kind != Kind::Type {
            return None;
        }
        let underlying = definition_of(self.bases(&Typed::bare(id)).first()?)?;
        if self.definition(underlying).kind == Kind::Interface { None } else { Some(underlying) }
    }

    /// Go's `fmt.Stringer` or `error`, if that is what is wanted.
    fn standard_interface(&self, wanted: &WantedBase) -> Option<DefId> {
        let scoping = self.scoping(self.home);
        if !scoping.embeds_bases || !wanted.definitions.is_empty() {
            return None;
        }
        let file = FileId::of_prelude(scoping.prelude?);
        let is_wanted = |name: &str| match name.split_once('_') {
            Some((package, name)) => {
                name == wanted.name && wanted.qualifier.is_none_or(|it| it == package)
            }
            None => name == wanted.name,
        };
        let index = self.facts(file).definitions.iter().position(|it| is_wanted(it.name))?;
        Some(DefId { file, index: index as u32 })
    }

    fn add_bases(
        &mut self,
        wanted: &WantedBase,
        written: &[ExprId],
        subtype: Implementation,
        edges: &mut Vec<Inheritance>,
    ) {
        let (file, semantics, env) = (self.home, self.semantics(self.home), Env::default());
        for &written in written {
            let (mut bases, mut is_certain) = (Vec::new(), true);
            match semantics.expr(written) {
                Expr::All(several) | Expr::Either(several) => {
                    self.add_bases(wanted, semantics.list(several), subtype, edges);
                }
                Expr::Call { .. } if let Some(mixed) = self.mixed_class(file, written, &env) => {
                    self.add_lineage(&mixed, &mut Vec::new(), &mut bases);
                }
                // A function that makes the base most likely builds on the classes that it is given.
                Expr::Call { arguments, .. } => {
                    let given = semantics.list(arguments).iter();
                    bases.extend(given.map(|it| (0, self.instance_named_by(file, *it, 0, &env))));
                    is_certain = false;
                }
                _ => match self.without_type_arguments(file, written) {
                    Value::All(all) | Value::Either(all) => {
                        bases.extend(all.iter().map(|it| (0, it.clone())))
                    }
                    only => bases.push((0, only)),
                },
            }
            for (_, value) in bases {
                let is_unresolved =
                    !value.is_known() && semantics.final_name(written) == Some(wanted.name);
                let base = match definition_of(&value) {
                    Some(id) if !id.file.is_prelude() => Some(id),
                    _ if wanted.definitions.is_empty()
                        && (is_unresolved || self.is_wanted(&value, wanted)) =>
                    {
                        None
                    }
                    // The build may bring in a namespace that no import names.
                    _ if is_unresolved => {
                        let base = wanted.definitions.first().copied();
                        edges.push(Inheritance { base, subtype, is_certain: false });
                        continue;
                    }
                    _ => continue,
                };
                edges.push(Inheritance { base, subtype, is_certain });
            }
        }
    }

    fn is_wanted(&self, value: &Value<'s>, wanted: &WantedBase) -> bool {
        match value {
            Value::Instance(typed) if typed.definition.file.is_prelude() => {
                wanted.definitions.is_empty() && self.type_name(value) == Some(wanted.name)
            }
            Value::Instance(typed) => wanted.definitions.contains(&typed.definition),
            Value::Outside(outside) => {
                wanted.definitions.is_empty()
                    && outside.path.last() == Some(&wanted.name)
                    && wanted
                        .qualifier
                        .is_none_or(|it| outside.path.len() == 1 || outside.path.contains(&it))
            }
            _ => false,
        }
    }

    fn type_name(&self, value: &Value<'s>) -> Option<&'s str> {
        match value {
            Value::Instance(typed) if typed.definition.file.is_prelude() => {
                self.definition(typed.definition).name.rsplit('_').next()
            }
            Value::Instance(typed) => Some(self.definition(typed.definition).name),
            Value::Outside(outside) => outside.path.last().copied(),
            _ => None,
        }
    }

    /// Whether a subtype gives the base its wanted type arguments. It is `None` if that cannot be told.
    fn gives_arguments(&mut self, subtype: DefId, wanted: &WantedBase) -> Option<bool> {
        let typed = Typed::bare(subtype);
        let mut ancestors = Vec::new();
        self.add_lineage(&Value::Instance(Rc::clone(&typed)), &mut Vec::new(), &mut ancestors);
        let ancestors = ancestors.into_iter().skip(1).map(|(_, ancestor)| ancestor);
        let (mut is_seen, mut is_open) = (false, false);
        for ancestor in Vec::from_iter(ancestors.chain(self.extended_lineage(&typed))) {
            let given = match &ancestor {
                _ if !self.is_wanted(&ancestor, wanted) => continue,
                Value::Instance(typed) => &typed.arguments,
                Value::Outside(outside) => &outside.arguments,
                _ => continue,
            };
            // `Handler<T>` may extend a plain `Handler`, which has no arguments to compare.
            if given.len() < wanted.arguments.len() {
                continue;
            }
            let names: Vec<_> = given.iter().map(|argument| self.type_name(argument)).collect();
            let mut pairs = names.iter().zip(&wanted.arguments);
            if pairs
                .clone()
                .all(|(name, wanted)| name.is_some_and(|it| it.eq_ignore_ascii_case(wanted)))
            {
                return Some(true);
            }
            is_seen = true;
            is_open |= pairs.all(|(name, wanted)| name.is_none_or(|it| it == *wanted));
        }
        if is_seen && !is_open { Some(false) } else { None }
    }
}
