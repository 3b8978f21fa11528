//! What a value has under a name.

use std::rc::Rc;

use super::resolver::{Lookup, Resolver};
use super::value::{BoundDefinition, Env, Named, Typed, Value, Written, definitions_in};
use crate::code::Kind;
use crate::code::languages::Modules;
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, Mark, Space};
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
            Value::All(items) => {
                match items.iter().find_map(|item| self.find_member(item, name, space))? {
                    // `Self` in one of a value's traits stands for the value with all of them.
                    Value::Named(named) if self.scoping(self.home).has_only_traits() => {
                        let mut named = Named::clone(&named);
                        for bound in &mut named.bounds {
                            bound.env.receiver = Some(of.clone());
                        }
                        Some(Value::Named(Rc::new(named)))
                    }
                    found => Some(found),
                }
            }
            // JavaScript's functions are objects, and members may be attached to them.
            Value::Named(named) => named.bounds.iter().find_map(|bound| {
                Value::named(self.attached_in_file(bound.definition, name, space))
            }),
            Value::Tuple(_) => self.extension_member(of, name, space),
            Value::Either(items) => {
                let found: Vec<_> =
                    items.iter().map(|item| self.find_member(item, name, space)).collect();
                if found.iter().all(Option::is_none) {
                    return None;
                }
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
        let found = self.member_in_lineage(&own, typed, &lineage[1..], name, space)?;
        // What an interface only declares cannot run, so a base from outside has the method.
        let is_only_declared = definitions_in(&found).iter().all(|id| {
            self.definition(*id).shape.is(Mark::Declaration)
                && self.enclosing(*id).is_some_and(|it| self.definition(it).kind == Kind::Interface)
        });
        if is_only_declared {
            self.undeclared_member(&own, name, space).or(Some(found))
        } else {
            Some(found)
        }
    }

    fn entry(&mut self, record: &Written<'s>, name: &str) -> Option<Value<'s>> {
        let semantics = self.semantics(record.file);
        let Expr::Record(entries) = semantics.expr(record.expr) else { return None };
        let mut may_be_replaced = self.scoping(record.file).is_unchecked
            && (semantics.overwrites(name) || self.semantics(self.home).overwrites(name));
        for entry in semantics.list(entries).iter().rev() {
            match semantics.expr(*entry) {
                Expr::Entry { name: key, value } if key == name => {
                    return Some(
                        self.meaning(record.file, value, &record.env)
                            .overridable_if(may_be_replaced),
                    );
                }
                // What is spread into the literal further down may have the name too.
                Expr::Unplaced => may_be_replaced = true,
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
        if !self.is_never_forwarded(typed.definition, name)
            && let Some(found) = self.through_deref(of, name, space, Self::find_member_or_unknown)
        {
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

    /// A pointer hands on neither what it derives nor the root's functions that take no receiver.
    fn is_never_forwarded(&mut self, pointer: DefId, name: &'s str) -> bool {
        let scoping = self.scoping(pointer.file);
        if scoping.clone_method == Some(name) {
            return self.definition(pointer).shape.is(Mark::DerivesClone);
        }
        let (Some(_), Some(Value::Instance(root))) =
            (scoping.deref_method, self.root_type(pointer.file))
        else {
            return false;
        };
        let functions = self.own_members(root.definition, name, Space::Callee, false);
        functions.iter().any(|function| !self.definition(*function).shape.is(Mark::Receiver))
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
        let mut bounds: Vec<BoundDefinition> = Vec::new();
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
            if known > 0 && !collects_overloads {
                bounds.extend(self.declarations_above(holder, typed, name));
                continue;
            }
            for member in self.own_members(holder.definition, name, space, is_through_type) {
                let is_hidden = member.file != typed.definition.file
                    && self.definition(member).shape.is(Mark::FilePrivate);
                if !is_hidden
                    && !bounds[..known]
                        .iter()
                        .any(|nearer| self.have_same_parameters(nearer.definition, member))
                {
                    bounds.push(BoundDefinition {
                        definition: member,
                        env: self.env_for_member(member, holder, typed),
                    });
                }
            }
            // An assignment to `self` hides nothing: a base's methods fill the same attribute.
            let is_assignment = |bound: &BoundDefinition| {
                space == Space::Value
                    && self.facts(bound.definition.file).is_attribute(bound.definition.index)
            };
            if !collects_overloads && !bounds.iter().all(is_assignment) {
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

    /// What an ancestor says of an attribute that a nearer class assigns to.
    fn declarations_above(
        &mut self,
        holder: &Rc<Typed<'s>>,
        receiver: &Rc<Typed<'s>>,
        name: &'s str,
    ) -> Vec<BoundDefinition<'s>> {
        let mut bounds = Vec::new();
        for member in self.own_members(holder.definition, name, Space::Value, false) {
            if self.facts(member.file).is_attribute(member.index)
                || self.definition(member).kind == Kind::Field
                    && self.definition(member).shape.is(Mark::Typed)
            {
                let env = self.env_for_member(member, holder, receiver);
                bounds.push(BoundDefinition { definition: member, env });
            }
        }
        bounds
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

    /// The definitions that lie directly in a type.
    pub(super) fn members_in(&self, holder: DefId) -> impl Iterator<Item = DefId> + use<'s> {
        let (facts, end) = (self.facts(holder.file), self.definition(holder).span.end);
        let inside = (holder.index + 1..facts.definitions.len() as u32)
            .take_while(move |index| facts.numbered(*index).span.start < end);
        let is_member = move |index: &u32| facts.numbered(*index).enclosing == Some(holder.index);
        inside.filter(is_member).map(move |index| DefId { index, ..holder })
    }
}
