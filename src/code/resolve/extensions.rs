//! The members that belong to a type without lying in it.

use super::definitions::{DefinitionNature, nature_of};
use super::resolver::Resolver;
use super::value::{BoundDefinition, Env, Named, Value, definition_of};
use crate::code::Kind;
use crate::code::languages::Modules;
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, Extension, Mark, Space};
use crate::code::snapshot::DefId;
use std::rc::Rc;

impl<'s> Resolver<'s> {
    /// Whether a definition lies in an `impl` of a trait.
    pub(super) fn is_in_implementation(&self, id: DefId) -> bool {
        let extension = self.semantics(id.file).extension_at(self.definition(id).place.byte);
        self.definition(id).owner.is_some()
            && extension.is_some_and(|extension| !extension.bases.is_empty())
    }

    /// The members that belong to a type without lying in it.
    pub(super) fn attached(&mut self, holder: DefId, name: &'s str, space: Space) -> Vec<DefId> {
        let (language, scoping) = (self.snapshot.language(holder.file), self.scoping(holder.file));
        let here = self.attached_in_file(holder, name, space);
        let is_settled = !here.is_empty() && !scoping.has_overloads;
        let may_be_elsewhere =
            scoping.has_extensions || scoping.embeds_bases || scoping.modules == Modules::Headers;
        if is_settled
            || !may_be_elsewhere
            || holder.file.is_prelude()
            || space == Space::Type && !scoping.has_traits && scoping.modules != Modules::Headers
        {
            return here;
        }
        let layout = &self.snapshot.layout;
        let mut candidates = if scoping.embeds_bases {
            self.snapshot.definitions_among(&layout.sources_in(layout.folder(holder.file)), name)
        } else {
            let probe = self
                .probe_for_definition(holder.file, name, space)
                .with(self.definition(holder).simple_name());
            self.snapshot.definitions(name, language.family(), probe).unwrap_or_default()
        };
        candidates.retain(|candidate| {
            candidate.file != holder.file && self.is_attached_to(*candidate, holder)
        });
        self.best_for(space, [here, candidates].concat())
    }

    pub(super) fn attached_in_file(
        &mut self,
        holder: DefId,
        name: &str,
        space: Space,
    ) -> Vec<DefId> {
        let namesakes = self
            .facts(holder.file)
            .named(name)
            .iter()
            .map(|index| DefId { index: *index, ..holder });
        let attached =
            namesakes.filter(|candidate| self.is_attached_to(*candidate, holder)).collect();
        self.best_for(space, attached)
    }

    /// Only a member that names its owner counts. An extension method is looked up last.
    pub(super) fn is_attached_to(&mut self, member: DefId, holder: DefId) -> bool {
        let definition = self.definition(member);
        let Some(owner) = definition.owner else { return false };
        let is_named_so = owner == self.definition(holder).simple_name();
        // Most namesakes belong to another type of their own file, which needs no resolving.
        let facts = self.facts(member.file);
        let is_other_type =
            |index: &u32| nature_of(facts.numbered(*index)) == DefinitionNature::Type;
        if !is_named_so
            && (member.file.is_prelude() || facts.named(owner).iter().any(is_other_type))
        {
            return false;
        }
        is_named_so && member.file.is_prelude()
            || self.is_instance_of(member.file, definition.shape.owner, holder)
    }

    /// Whether members are attached to a variable, as by Lua's `function M.f()`.
    pub(super) fn has_attached_members(&self, variable: DefId) -> bool {
        let name = self.definition(variable).name;
        let facts = self.facts(variable.file);
        self.scoping(variable.file).is_dynamic
            && self.definition(variable).kind != Kind::Field
            && facts.has_owner_named(name)
    }

    /// An extension takes the calls whose arguments suit no member.
    pub(super) fn with_extensions(
        &mut self,
        members: Value<'s>,
        of: &Value<'s>,
        name: &'s str,
        space: Space,
    ) -> Value<'s> {
        if space == Space::Callee
            && self.scoping(self.home).has_overloads
            && let Value::Named(named) = &members
            && let Some(Value::Named(added)) = self.extension_member(of, name, space)
        {
            let mut all = Named::clone(named);
            all.bounds.retain(|member| self.definition(member.definition).kind.is_callable());
            let known = all.bounds.len();
            for bound in &added.bounds {
                let is_hidden = all.bounds[..known]
                    .iter()
                    .any(|member| self.have_same_parameters(member.definition, bound.definition));
                if !is_hidden {
                    all.bounds.push(bound.clone());
                }
            }
            return Value::Named(Rc::new(all));
        }
        members
    }

    /// A method that the project adds to types which it need not define: an extension method, or
    /// one of a trait that is implemented for a standard type or for all types.
    pub(super) fn extension_member(
        &mut self,
        of: &Value<'s>,
        mut name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let file = self.home;
        let scoping = self.scoping(file);
        let may_be_added =
            space == Space::Callee || space == Space::Value && scoping.has_implicit_self;
        if !scoping.has_extensions || !may_be_added {
            return None;
        }
        // An import may have renamed the extension, but never a trait's method.
        if !scoping.has_traits
            && let Some(import) = self.semantics(file).imports.iter().find(|it| it.name == name)
        {
            name = import.item.unwrap_or(name);
        }
        let (candidates, has_hidden_rivals) = if scoping.has_only_traits() {
            self.trait_methods_for(of, name)?
        } else {
            let probe = self.probe_for_definition(file, name, space);
            (self.snapshot.definitions(name, self.family(file), probe)?, false)
        };
        let (mut bounds, mut doubtful) = (Vec::new(), self.implemented_by_macros(of, &candidates));
        for candidate in self.extensions_in_view(candidates, space) {
            for (file, target) in self.extended_by(candidate) {
                match self.accepts_as_receiver(file, target, of) {
                    Some(true) => {
                        let mut env = Env { receiver: Some(of.clone()), ..Env::default() };
                        self.unify(file, target, of, &mut env, 0);
                        bounds.push(BoundDefinition { definition: candidate, env });
                        break;
                    }
                    Some(false) => {}
                    None => doubtful.push(candidate),
                }
            }
        }
        // An implementation for all types only counts where none for this one does.
        let is_blanket = |bound: &BoundDefinition| {
            let semantics = self.semantics(bound.definition.file);
            matches!(
                semantics
                    .expr(semantics.seen_through(self.definition(bound.definition).shape.owner)),
                Expr::TypeParameter { .. }
            )
        };
        if has_hidden_rivals {
            bounds.retain(|bound| !is_blanket(bound));
            let found = any_one_of(bounds);
            return if found.is_known() {
                Some(Value::either([found, self.outside_path(vec![name], true)]))
            } else {
                None
            };
        }
        if !bounds.iter().all(is_blanket) {
            bounds.retain(|bound| !is_blanket(bound));
            // Type arguments choose among such implementations, and those are not compared.
            if scoping.has_only_traits() {
                return Some(any_one_of(bounds));
            }
            return Some(Value::of_bounds(bounds));
        }
        if doubtful.is_empty() {
            return if bounds.is_empty() { None } else { Some(Value::of_bounds(bounds)) };
        }
        doubtful.extend(bounds.iter().map(|bound| bound.definition));
        Some(self.perhaps_from_traits(of, doubtful, name, space).unwrap_or(Value::Unknown))
    }

    /// Whether an `impl` or an extension lists a base of this name.
    pub(super) fn adds_base(&self, file: FileId, extension: &Extension, name: &str) -> bool {
        let semantics = self.semantics(file);
        semantics.list(extension.bases).iter().any(|base| semantics.final_name(*base) == Some(name))
    }

    /// The written types that a method is added to.
    fn extended_by(&mut self, method: DefId) -> Vec<(FileId, ExprId)> {
        let definition = self.definition(method);
        if definition.shape.owner != ExprId::UNKNOWN {
            return vec![(method.file, definition.shape.owner)];
        }
        let Some(holder) = self.enclosing(method) else { return Vec::new() };
        if !self.scoping(method.file).has_only_traits() || definition.shape.is(Mark::Declaration) {
            return Vec::new();
        }
        // A trait's default method comes with each `impl` of the trait, which mostly stands beside it.
        let mut targets = Vec::new();
        for extension in &self.semantics(method.file).extensions {
            if self.adds_base(method.file, extension, self.definition(holder).name) {
                targets.push((method.file, extension.target));
            }
        }
        targets
    }

    /// Whether a value is of the written type. It is `None` if that cannot be told.
    fn accepts_as_receiver(
        &mut self,
        file: FileId,
        target: ExprId,
        value: &Value<'s>,
    ) -> Option<bool> {
        let semantics = self.semantics(file);
        let is_generic =
            matches!(semantics.expr(semantics.seen_through(target)), Expr::TypeParameter { .. });
        let target = self.without_type_arguments(file, target);
        let is_root = definition_of(&target).is_some()
            && definition_of(&target) == self.root_type(file).as_ref().and_then(definition_of);
        if is_generic && !target.is_known() || is_root {
            return Some(true);
        }
        let is_certain = match (&target, value) {
            (Value::Instance(wanted), Value::Type(given))
                if wanted.definition == given.definition =>
            {
                return Some(true);
            }

            (Value::Instance(wanted), _)
                if self.as_ancestor(value, wanted.definition).is_some() =>
            {
                return Some(true);
            }
            (Value::Tuple(wanted), Value::Tuple(given)) => {
                return Some(wanted.len() == given.len());
            }
            (Value::Outside(wanted), Value::Outside(given))
                if given.path.last() == wanted.path.last() =>
            {
                return Some(true);
            }
            _ if is_generic || !target.is_known() => false,
            (Value::Instance(wanted), _)
                if !wanted.definition.file.is_prelude()
                    && self.definition(wanted.definition).kind != Kind::Interface =>
            {
                true
            }
            // Outside the project, one type may inherit from another.
            (_, Value::Outside(given)) => {
                self.scoping(file).has_only_traits() && !given.path.is_empty()
            }
            (_, Value::Instance(typed) | Value::Type(typed)) => {
                // A prelude leaves out most of the interfaces that its types have.
                let is_class = definition_of(&target)
                    .is_some_and(|id| self.definition(id).kind != Kind::Interface);
                let trusts_prelude = is_class || self.scoping(file).has_only_traits();
                let is_complete = |id: DefId| trusts_prelude || !id.file.is_prelude();
                self.lineage(typed)
                    .iter()
                    .all(|ancestor| definition_of(ancestor).is_some_and(is_complete))
            }
            _ => true,
        };
        if is_certain { Some(false) } else { None }
    }
}

/// The methods as alternatives, and not as overloads among which a call's arguments choose.
fn any_one_of(methods: Vec<BoundDefinition>) -> Value {
    Value::either(methods.into_iter().map(|method| Value::of_bounds(vec![method])))
}
