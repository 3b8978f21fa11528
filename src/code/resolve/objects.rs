//! Classes and modules as objects of their own, which scripts add to and mix into each other.

use std::rc::Rc;

use super::hierarchy::Hierarchy;
use super::resolver::Resolver;
use super::value::{Env, Outside, OutsideRole, Typed, Value, definitions_in};
use crate::code::Kind;
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, Mark, Space};
use crate::code::snapshot::DefId;

/// These narrow or order a search among the records of one class.
const QUERY_METHODS: [&str; 8] =
    ["where", "not", "order", "includes", "joins", "preload", "limit", "lock"];

impl<'s> Resolver<'s> {
    /// What `self` may be. Outside any method it is the class, but a block there is mostly run
    /// for one of its values.
    pub(super) fn selves(&mut self, file: FileId, byte: u32, env: &Env<'s>) -> Vec<Value<'s>> {
        let instance = env.receiver.clone().unwrap_or_else(|| self.own_instance(file, byte, env));
        if !self.scoping(file).sends_to_self || !instance.is_known() {
            return vec![instance];
        }
        match self.is_in_static_method(file, byte) {
            Some(true) => vec![Self::type_of(&instance)],
            Some(false) => vec![instance],
            None => vec![Self::type_of(&instance), instance],
        }
    }

    /// `None` outside any method.
    fn is_in_static_method(&self, file: FileId, byte: u32) -> Option<bool> {
        let facts = self.facts(file);
        Some(facts.function_around(facts.enclosing_at(byte))?.shape.is(Mark::Static))
    }

    /// What a bare call or an attribute means where it can only be one of `self`, or global.
    pub(super) fn sent_to_self(
        &mut self,
        file: FileId,
        name: &'s str,
        space: Space,
        byte: u32,
    ) -> Value<'s> {
        let semantics = self.semantics(file);
        let mut blocks = semantics.receivers_at(byte);
        let is_in_block = semantics.receivers_at(byte).next().is_some();
        if blocks.any(|block| semantics.expr(block.value) != Expr::Nothing) {
            return Value::Unknown;
        }
        let selves = self.selves(file, byte, &Env::default());
        let found: Vec<_> =
            selves.iter().filter_map(|own| self.find_member(own, name, space)).collect();
        if !found.is_empty() {
            return Value::either(found);
        }
        if let Some(helper) = self.view_helper(file, name, space) {
            return helper;
        }
        let inherited = self.undeclared_member(&selves[0], name, space);
        match (self.in_namespaced_file(file, name, space, byte), inherited) {
            // A function that another file defines at its top level may not even be loaded.
            (Some(global), Some(inherited)) if inherited.is_known() => {
                Value::either([global, inherited])
            }
            (Some(global), _) => global,
            (None, Some(inherited)) if !is_in_block => inherited,
            (None, _) => Value::Unknown,
        }
    }

    /// Of a type's bases, those that `super` or `parent` reaches from a byte.
    pub(super) fn bases_for_super(
        &self,
        file: FileId,
        byte: u32,
        bases: Vec<Value<'s>>,
    ) -> Vec<Value<'s>> {
        let is_static =
            self.scoping(file).sends_to_self && self.is_in_static_method(file, byte) == Some(true);
        let reached = |base: Value<'s>| match base {
            Value::Type(mixin) if is_static => Some(Value::Instance(mixin)),
            Value::Type(_) => None,
            Value::Instance(typed) => match self.definition(typed.definition).kind {
                Kind::Interface => None,
                Kind::Module if is_static => None,
                _ if is_static => Some(Value::Type(typed)),
                _ => Some(Value::Instance(typed)),
            },
            other => Some(other),
        };
        bases.into_iter().filter_map(reached).collect()
    }

    /// Whether a name after that of a type may be one of a type or module below its path.
    pub(super) fn is_nested_name(&self, file: FileId, name: &str, space: Space) -> bool {
        let scoping = self.scoping(file);
        let is_constant =
            scoping.sends_to_self && space == Space::Value && !scoping.is_attribute(name);
        scoping.has_dynamic_namespaces() && (space == Space::Type || is_constant)
    }

    /// What a type has under a name that is none of its members.
    pub(super) fn beside_the_members(
        &mut self,
        of: &Value<'s>,
        typed: &Rc<Typed<'s>>,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let id = typed.definition;
        if self.is_nested_name(id.file, name, space) {
            return self.in_namespace(id.file, &self.path_of(id), name, space);
        }
        // After `module_function` or `extend self`, a module answers to its own methods. So does
        // a mailer of Rails.
        let definition = self.definition(id);
        let is_mailer = self
            .scoping(id.file)
            .delegating_suffix
            .is_some_and(|end| definition.name.ends_with(end));
        if matches!(of, Value::Type(_)) && (definition.kind == Kind::Module || is_mailer) {
            return self.find_member(&Value::Instance(typed.clone()), name, space);
        }
        None
    }

    /// What `Order.find(…)` or `Order.where(…).first` gives, where the class has that method from outside the project.
    pub(super) fn found_record(
        &mut self,
        file: FileId,
        callee: ExprId,
        has_arguments: bool,
        env: &Env<'s>,
    ) -> Option<Value<'s>> {
        let (semantics, finders) = (self.semantics(file), self.scoping(file).finders);
        let Expr::Member { mut of, name, .. } = semantics.expr(callee) else { return None };
        // With a number, `first` and `last` give a list.
        if !finders.contains(&name) || has_arguments && ["first", "last"].contains(&name) {
            return None;
        }
        while let Expr::Call { callee: query, .. } = semantics.expr(of)
            && let Expr::Member { of: queried, name, .. } = semantics.expr(query)
            && QUERY_METHODS.contains(&name)
        {
            of = queried;
        }
        let Value::Type(class) = self.value(file, of, env) else { return None };
        let is_record = |ancestor: &Value| matches!(ancestor, Value::Outside(base) if base.path.first() == Some(&"ActiveRecord"));
        if self.lineage(&class).iter().any(is_record)
            && definitions_in(&self.meaning(file, callee, env)).is_empty()
        {
            return Some(Value::Instance(class));
        }
        None
    }

    /// The attribute that a call of a generated reader gives.
    pub(super) fn attribute_read_by(&mut self, callee: &Value<'s>) -> Option<Value<'s>> {
        let Value::Named(named) = callee else { return None };
        let reader = named.bounds.first()?.definition;
        let (facts, definition) = (self.facts(reader.file), self.definition(reader));
        if !self.scoping(reader.file).sends_to_self || definition.kind != Kind::Field {
            return None;
        }
        // With a writer beside it, any code may put something else there.
        if !definition.signature.starts_with("attr_reader") {
            return Some(Value::Unknown);
        }
        let first = facts.named(&format!("@{}", definition.name)).first();
        let name = facts.numbered(*first?).name;
        let mut holder = Value::instance(named.receiver?, Vec::new());
        if named.is_through_type {
            holder = Self::type_of(&holder);
        }
        let attribute = self.find_member(&holder, name, Space::Value)?;
        let held = self.settle(&attribute);
        Some(self.as_inherited(reader, held))
    }

    /// The part that the project adds to a standard class.
    pub(super) fn reopened(&self, file: FileId, name: &str) -> Option<DefId> {
        if !self.scoping(file).sends_to_self {
            return None;
        }
        let parts = self.at_path(file, &[], name, Space::Type)?;
        parts.into_iter().find(|part| self.definition(*part).kind == Kind::Class)
    }

    /// What the constructing method of a class from outside the project gives.
    pub(super) fn made_outside(&self, class: &[&'s str], method: &Outside<'s>) -> Value<'s> {
        let (path, role) = (class.to_vec(), OutsideRole::Made);
        Value::Outside(Rc::new(Outside { path, role, is_tainted: true, ..method.clone() }))
    }

    /// Whether a script may have put a method into something from outside the project, or into a
    /// class that seems to inherit it from there.
    pub(super) fn may_be_added_to(
        &self,
        callee: &Outside<'s>,
        method: DefId,
        hierarchy: &Hierarchy,
    ) -> bool {
        let (scoping, definition) = (self.scoping(method.file), self.definition(method));
        if !scoping.sends_to_self {
            let is_standard_table = |owner| {
                scoping.is_dynamic
                    && (scoping.is_standard(owner)
                        || self.prelude_type(method.file, owner).is_some())
            };
            return definition.owner.is_some_and(is_standard_table);
        }
        let Some(owner) = hierarchy.owner else { return callee.role != OutsideRole::Path };
        let is_mixin =
            self.definition(owner).kind == Kind::Module && !definition.shape.is(Mark::Static);
        is_mixin && callee.inherited_by.is_some()
            || matches!(self.path_of(owner)[..], [name] if scoping.is_standard(name))
    }

    /// Whether a name means a Lua table with methods itself, and not a value that has them from it.
    pub(super) fn is_table(&mut self, meaning: &Value<'s>) -> bool {
        let is_own = |value: &Value| matches!(value, Value::Module(_));
        let Value::Named(named) = meaning else { return is_own(meaning) };
        named.bounds.iter().all(|bound| self.has_attached_members(bound.definition))
            || is_own(&self.settle(meaning))
    }
}
