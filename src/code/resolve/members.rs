//! What a value has under a name.

use std::rc::Rc;

use super::lineage::definition_of;
use super::resolver::{Lookup, Resolver};
use super::types::{Nature, nature_of};
use super::value::{Bound, Env, Named, OutsideRole, Typed, Value, Written};
use crate::code::Kind;
use crate::code::cache::Probe;
use crate::code::languages::Modules;
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, Extension, Mark, Space};
use crate::code::snapshot::DefId;

impl<'s> Resolver<'s> {
    pub(super) fn member(&mut self, of: &Value<'s>, name: &'s str, space: Space) -> Value<'s> {
        let found = self.find_member(of, name, space);
        found.or_else(|| self.undeclared_member(of, name, space)).unwrap_or(Value::Unknown)
    }

    /// A member that the project or a prelude declares. `of` must be settled.
    pub(super) fn find_member(
        &mut self,
        of: &Value<'s>,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        match of {
            Value::Instance(typed) | Value::Type(typed) => {
                self.member_of_type(of, typed, name, space)
            }
            Value::Module(module) => self.export(module, name, space),
            Value::Outside(outside) => self.declared_member_of_outside(outside, name, space),
            Value::Written(written) => self.entry(written, name),
            Value::All(items) => items.iter().find_map(|item| self.find_member(item, name, space)),
            // JavaScript's functions are objects, and members may be attached to them.
            Value::Named(named) => named.bounds.iter().find_map(|bound| {
                Value::named(self.attached_in_file(bound.definition, name, space))
            }),
            Value::Tuple(_) => self.extension_member(of, name, space),
            Value::Either(items) => {
                let found: Vec<_> =
                    items.iter().map(|item| self.find_member(item, name, space)).collect();
                found.iter().flatten().next()?;
                // An alternative that surely lacks the member cannot be the one at hand.
                let members = items.iter().zip(found).filter_map(|(item, found)| {
                    found.or_else(|| self.undeclared_member(item, name, space))
                });
                Some(Value::either(Vec::from_iter(members)))
            }
            Value::Unknown | Value::Nothing | Value::Overridable => None,
        }
    }

    /// What `super.name` means at a byte. With several bases, their order together decides.
    pub(super) fn inherited_member(
        &mut self,
        file: FileId,
        byte: u32,
        name: &'s str,
        space: Space,
        env: &Env<'s>,
    ) -> Option<Value<'s>> {
        let own = self.own_instance(file, byte, env);
        let (Value::Instance(typed), None) = (&own, self.anonymous_class_at(file, byte)) else {
            return None;
        };
        let lineage = self.lineage(typed);
        self.member_in_lineage(&own, typed, &lineage[1..], name, space)
    }

    fn entry(&mut self, record: &Written<'s>, name: &str) -> Option<Value<'s>> {
        let semantics = self.semantics(record.file);
        let Expr::Record(entries) = semantics.expr(record.expr) else { return None };
        for entry in semantics.list(entries).iter().rev() {
            match semantics.expr(*entry) {
                Expr::Entry { name: key, value } if key == name => {
                    return Some(self.meaning(record.file, value, &record.env));
                }
                _ => {}
            }
        }
        None
    }

    fn member_of_type(
        &mut self,
        of: &Value<'s>,
        typed: &Rc<Typed<'s>>,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let (file, scoping) = (typed.definition.file, self.scoping(typed.definition.file));
        let lineage = self.lineage(typed);
        let found = self.member_in_lineage(of, typed, &lineage, name, space);
        let found = found.map(|found| self.with_extensions(found, of, name, space));
        if matches!(of, Value::Type(_)) && scoping.constructing_method == Some(name) {
            // A class that has a method of that name most likely goes on to construct itself.
            return Some(Value::either(found.into_iter().chain([of.clone()])));
        }
        if let Some(found) = found.or_else(|| self.beside_the_members(of, typed, name, space)) {
            return Some(found);
        }
        // A trait adds no fields, so looking for its implementations would be in vain.
        if space != Space::Value || matches!(of, Value::Type(_)) {
            let extended = self.extended_lineage(typed);
            if let Some(found) = self.member_in_lineage(of, typed, &extended, name, space) {
                return Some(found);
            }
        }
        if let Some(found) = self.through_deref(of, name, space, Self::find_member_or_unknown) {
            return Some(found);
        }
        if let Some(found) = self.extension_member(of, name, space) {
            return Some(found);
        }
        // What a value of a trait has, its bounds say.
        // In a script, the root only says that a value of it may be anything.
        if scoping.is_dynamic
            || scoping.has_only_traits()
                && self.definition(typed.definition).kind == Kind::Interface
        {
            return None;
        }
        let root = self.root_type(file)?;
        self.member_in_lineage(of, typed, &[root], name, space)
    }

    /// An extension takes the calls whose arguments suit no member.
    fn with_extensions(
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

    fn find_member_or_unknown(
        &mut self,
        of: &Value<'s>,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        if of.is_known() { self.find_member(of, name, space) } else { Some(Value::Unknown) }
    }

    /// Looks a member up in what a smart pointer points to.
    pub(super) fn through_deref(
        &mut self,
        pointer: &Value<'s>,
        name: &'s str,
        space: Space,
        find: fn(&mut Self, &Value<'s>, &'s str, Space) -> Option<Value<'s>>,
    ) -> Option<Value<'s>> {
        let Value::Instance(typed) = pointer else { return None };
        let deref =
            self.scoping(typed.definition.file).deref_method.filter(|deref| *deref != name)?;
        // `Box<Box<T>>` comes here twice with one type, so only the depth can end a cycle.
        self.guarded(Lookup::Deref(typed.definition, self.depth()), false, |this| {
            let method = this.member_in_lineage(
                pointer,
                typed,
                std::slice::from_ref(pointer),
                deref,
                Space::Callee,
            )?;
            let target = this.result_without_arguments(&method);
            find(this, &target, name, space)
        })
    }

    fn member_in_lineage(
        &mut self,
        of: &Value<'s>,
        typed: &Rc<Typed<'s>>,
        lineage: &[Value<'s>],
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let collects_overloads =
            self.scoping(typed.definition.file).has_overloads && space == Space::Callee;
        let mut bounds: Vec<Bound> = Vec::new();
        for ancestor in lineage {
            let (holder, is_through_type) = match (ancestor, of) {
                (Value::Instance(holder), _) => (Some(holder), matches!(of, Value::Type(_))),
                // A mixin of the type itself lends it the methods that a value would get.
                (Value::Type(mixin), Value::Type(_)) => (Some(mixin), false),
                _ => (None, false),
            };
            let Some(holder) = holder else {
                let is_own_value = matches!(ancestor, Value::Written(_) | Value::Module(_));
                if is_own_value
                    && bounds.is_empty()
                    && let Some(found) = self.find_member(ancestor, name, space)
                {
                    return Some(found);
                }
                continue;
            };
            let known = bounds.len();
            for member in self.own_members(holder.definition, name, space, is_through_type) {
                let is_hidden = member.file != typed.definition.file
                    && self.definition(member).shape.is(Mark::FilePrivate);
                if !is_hidden
                    && !bounds[..known]
                        .iter()
                        .any(|nearer| self.have_same_parameters(nearer.definition, member))
                {
                    bounds.push(Bound {
                        definition: member,
                        env: self.env_for_member(member, holder, typed),
                    });
                }
            }
            if !bounds.is_empty() && !collects_overloads {
                break;
            }
        }
        if bounds.is_empty() {
            return None;
        }
        let is_through_type = matches!(of, Value::Type(_));
        Some(Value::Named(Rc::new(Named {
            bounds,
            receiver: Some(typed.definition),
            is_through_type,
            type_arguments: Vec::new(),
        })))
    }

    /// `holder` is the ancestor of `receiver` that has the member.
    fn env_for_member(
        &mut self,
        member: DefId,
        holder: &Rc<Typed<'s>>,
        receiver: &Rc<Typed<'s>>,
    ) -> Env<'s> {
        let mut env = match self.definition(member).shape.owner {
            ExprId::UNKNOWN => self.env_of(holder),
            _ if holder.arguments.is_empty() => Env::default(),
            owner => {
                let mut env = Env::default();
                self.unify(member.file, owner, &Value::Instance(holder.clone()), &mut env, 0);
                env
            }
        };
        // Without more to say than the declaration does, results can be remembered.
        if holder.definition != receiver.definition || !receiver.arguments.is_empty() {
            env.receiver = Some(Value::Instance(receiver.clone()));
        }
        env
    }

    /// The members that a type has without inheriting them.
    pub(super) fn own_members(
        &mut self,
        holder: DefId,
        name: &'s str,
        space: Space,
        is_through_type: bool,
    ) -> Vec<DefId> {
        let scoping = self.scoping(holder.file);
        let mut members = Vec::new();
        for part in self.parts(holder) {
            members.extend(self.children(part.file, Some(part.index), name, space));
        }
        let is_declaration = |member: &DefId| self.definition(*member).shape.is(Mark::Declaration);
        // In C++ the body of a method may stand elsewhere.
        let has_bodies_elsewhere =
            scoping.modules == Modules::Headers && members.iter().any(is_declaration);
        let has_overloads_elsewhere = scoping.has_traits && scoping.has_overloads;
        let is_poor_fit = space == Space::Value
            && members.iter().all(|member| self.definition(*member).kind.is_callable());
        if members.is_empty()
            || has_bodies_elsewhere
            || has_overloads_elsewhere
            || is_poor_fit && scoping.is_dynamic
        {
            members.extend(self.attached(holder, name, space));
        }
        let mut members = self.best_for(space, members);
        let is_static = |member: &DefId| self.definition(*member).shape.is(Mark::Static);
        let are_apart =
            scoping.sends_to_self && (space == Space::Callee || scoping.is_attribute(name));
        if are_apart
            || scoping.is_dynamic
                && members.iter().any(|member| is_static(member) == is_through_type)
        {
            members.retain(|member| is_static(member) == is_through_type);
        }
        // A type's own method comes before one that it has for a trait's sake.
        if scoping.has_only_traits()
            && members.iter().any(|member| !self.is_in_implementation(*member))
        {
            members.retain(|member| !self.is_in_implementation(*member));
        }
        members
    }

    /// Whether a definition lies in an `impl` of a trait.
    pub(super) fn is_in_implementation(&self, id: DefId) -> bool {
        let extension = self.semantics(id.file).extension_at(self.definition(id).place.byte);
        self.definition(id).owner.is_some()
            && extension.is_some_and(|extension| !extension.bases.is_empty())
    }

    /// The members that belong to a type without lying in it.
    fn attached(&mut self, holder: DefId, name: &'s str, space: Space) -> Vec<DefId> {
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

    fn attached_in_file(&mut self, holder: DefId, name: &str, space: Space) -> Vec<DefId> {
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
    fn is_attached_to(&mut self, member: DefId, holder: DefId) -> bool {
        let definition = self.definition(member);
        let Some(owner) = definition.owner else { return false };
        let is_named_so = owner == self.definition(holder).simple_name();
        // Most namesakes belong to another type of their own file, which needs no resolving.
        let facts = self.facts(member.file);
        let is_other_type = |index: &u32| nature_of(facts.numbered(*index)) == Nature::Type;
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

    /// A method that the project adds to types which it need not define: an extension method, or
    /// one of a trait that is implemented for a standard type or for all types.
    pub(super) fn extension_member(
        &mut self,
        of: &Value<'s>,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let file = self.home;
        let scoping = self.scoping(file);
        let may_be_added =
            space == Space::Callee || space == Space::Value && scoping.has_implicit_self;
        if !scoping.has_extensions || !may_be_added {
            return None;
        }
        let probe = self.probe_for_definition(file, name, space);
        // The last name of a path is a type only if an implementation somewhere spells it.
        if let Value::Outside(outside) = of
            && outside.role == OutsideRole::Path
            && let Some(last) = outside.path.last()
            && self.scoping(file).has_only_traits()
        {
            let holders = self.snapshot.few_files_holding(
                self.snapshot.language(file).family(),
                probe.clone().with_introduced(last),
            );
            if holders.is_some_and(|holders| holders.is_empty()) {
                return None;
            }
        }
        // Only a trait of the project's can add a method to a type that is not.
        if self.scoping(file).has_only_traits() && !self.is_in_some_trait(name, probe.clone()) {
            return None;
        }
        let candidates =
            self.snapshot.definitions(name, self.snapshot.language(file).family(), probe)?;
        let (mut bounds, mut is_in_doubt) = (Vec::new(), false);
        for candidate in self.extensions_in_view(candidates, space) {
            for (file, target) in self.extended_by(candidate) {
                match self.accepts_as_receiver(file, target, of) {
                    Some(true) => {
                        let mut env = Env { receiver: Some(of.clone()), ..Env::default() };
                        self.unify(file, target, of, &mut env, 0);
                        bounds.push(Bound { definition: candidate, env });
                        break;
                    }
                    Some(false) => {}
                    None => is_in_doubt = true,
                }
            }
        }
        // An implementation for all types only counts where none for this one does.
        let is_blanket = |bound: &Bound| {
            let semantics = self.semantics(bound.definition.file);
            matches!(
                semantics
                    .expr(semantics.seen_through(self.definition(bound.definition).shape.owner)),
                Expr::TypeParameter { .. }
            )
        };
        if !bounds.iter().all(is_blanket) {
            bounds.retain(|bound| !is_blanket(bound));
            return Some(Value::of_bounds(bounds));
        }
        match (bounds.is_empty(), is_in_doubt) {
            (_, true) => Some(Value::Unknown),
            (false, false) => Some(Value::of_bounds(bounds)),
            (true, false) => None,
        }
    }

    fn is_in_some_trait(&self, name: &str, probe: Probe) -> bool {
        let namesakes = self.snapshot.definitions(
            name,
            self.snapshot.language(self.home).family(),
            probe.with("trait"),
        );
        let is_in_trait = |id: &DefId| {
            self.enclosing(*id)
                .is_some_and(|holder| self.definition(holder).kind == Kind::Interface)
        };
        namesakes.is_none_or(|namesakes| namesakes.iter().any(is_in_trait))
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
        let semantics = self.semantics(method.file);
        let name = Some(self.definition(holder).name);
        let implements = |extension: &&Extension| {
            semantics.list(extension.bases).iter().any(|base| semantics.final_name(*base) == name)
        };
        semantics
            .extensions
            .iter()
            .filter(implements)
            .map(|extension| (method.file, extension.target))
            .collect()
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
            (Value::Instance(wanted), _)
                if self.as_ancestor(value, wanted.definition).is_some() =>
            {
                return Some(true);
            }
            (Value::Tuple(_), Value::Tuple(_)) => return Some(true),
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
