//! From definitions to what they hold, and between types and their instances.

use std::rc::Rc;

use super::resolver::{Lookup, Resolver};
use super::value::{BoundDefinition, Env, ModuleRef, Named, Outside, OutsideRole, Typed, Value};
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, Mark};
use crate::code::snapshot::DefId;
use crate::code::{Definition, Kind};

/// A variable without a type that is assigned in more places than this is unknown.
const MAX_ASSIGNMENTS: usize = 64;

/// What using a definition's name gives.
#[derive(PartialEq)]
pub(super) enum DefinitionNature {
    /// Something to call. This includes an enum's variant that has fields.
    Function,
    Type,
    Alias,
    Module,
    /// Whatever it holds, as for a variable or a getter.
    Holder,
}

pub(super) fn nature_of(definition: &Definition) -> DefinitionNature {
    match definition.kind {
        _ if definition.shape.is(Mark::Alias) => DefinitionNature::Holder,
        Kind::Module => DefinitionNature::Module,
        Kind::Type if definition.shape.is(Mark::Typed) => DefinitionNature::Alias,
        kind if kind.is_type() => DefinitionNature::Type,
        kind if kind.is_callable() && !definition.shape.is(Mark::Getter) => {
            DefinitionNature::Function
        }
        Kind::Constant if !definition.shape.parameters.is_empty() => DefinitionNature::Function,
        _ => DefinitionNature::Holder,
    }
}

impl<'s> Resolver<'s> {
    /// Replaces named definitions by what they hold. Functions stay as they are.
    pub(super) fn settle(&mut self, meaning: &Value<'s>) -> Value<'s> {
        meaning.map_alternatives(|meaning| match meaning {
            Value::Named(named) => self.settle_named(named),
            settled => settled.clone(),
        })
    }

    fn settle_named(&mut self, named: &Rc<Named<'s>>) -> Value<'s> {
        let is_function = |bound: &&BoundDefinition| {
            nature_of(self.definition(bound.definition)) == DefinitionNature::Function
        };
        let (functions, others): (Vec<_>, Vec<_>) = named.bounds.iter().partition(is_function);
        if others.is_empty() {
            return Value::Named(named.clone());
        }
        let mut values = Vec::new();
        if !functions.is_empty() {
            let bounds = functions.into_iter().cloned().collect();
            values.push(Value::Named(Rc::new(Named { bounds, ..Named::clone(named) })));
        }
        values.push(self.held_by_any(&others, &named.type_arguments));
        Value::either(values)
    }

    /// What a variable holds that has all these definitions.
    fn held_by_any(
        &mut self,
        bounds: &[&BoundDefinition<'s>],
        type_arguments: &[Value<'s>],
    ) -> Value<'s> {
        let is_typed = |bound: &&&BoundDefinition| {
            let definition = self.definition(bound.definition);
            nature_of(definition) == DefinitionNature::Holder
                && (definition.shape.is(Mark::Typed) || definition.shape.is(Mark::Getter))
        };
        let typed = bounds.iter().find(is_typed).map(|bound| bound.definition);
        if typed.is_none() && bounds.len() > MAX_ASSIGNMENTS {
            return Value::Unknown;
        }
        let given_type =
            || bounds.iter().map(|bound| bound.definition).find(|id| self.is_given_a_type(*id));
        let declaration = typed.or_else(given_type);
        let mut values = Vec::new();
        for bound in bounds.iter().take(MAX_ASSIGNMENTS) {
            let id = bound.definition;
            match declaration {
                None => values.push(self.held_by(bound, type_arguments)),
                Some(declaration) if declaration == id => {}
                // Beside a written type, only a subclass may have more to say.
                Some(declaration)
                    if typed.is_some() && !self.is_in_other_class(id, declaration) => {}
                // What is assigned is of that type, so an unknown value adds nothing.
                Some(_) => {
                    let held = self.held_by(bound, type_arguments);
                    values.extend(held.alternatives().iter().filter(|it| it.is_known()).cloned());
                }
            }
        }
        if let Some(bound) = bounds.iter().find(|bound| Some(bound.definition) == declaration) {
            values.push(self.held_by(bound, type_arguments));
        }
        Value::either(values)
    }

    fn is_in_other_class(&self, attribute: DefId, declaration: DefId) -> bool {
        self.facts(attribute.file).is_attribute(attribute.index)
            && self.enclosing(attribute) != self.enclosing(declaration)
    }

    /// Whether an attribute is given a variable with a written type, as in `self.cart = cart`.
    pub(super) fn is_given_a_type(&self, attribute: DefId) -> bool {
        let semantics = self.semantics(attribute.file);
        let alternatives = |id: &'s ExprId| match semantics.expr(*id) {
            Expr::Either(items) => semantics.list(items),
            _ => std::slice::from_ref(id),
        };
        let is_type = |id: &ExprId| matches!(semantics.expr(*id), Expr::Instance(_));
        let is_typed_variable = |id: &ExprId| match semantics.expr(*id) {
            Expr::Local { value, .. } => match semantics.expr(value) {
                Expr::Either(items) => semantics.list(items).iter().any(is_type),
                _ => is_type(&value),
            },
            _ => false,
        };
        self.facts(attribute.file).is_attribute(attribute.index)
            && alternatives(&self.definition(attribute).shape.value).iter().any(is_typed_variable)
    }

    fn held_by(&mut self, bound: &BoundDefinition<'s>, type_arguments: &[Value<'s>]) -> Value<'s> {
        let id = bound.definition;
        match nature_of(self.definition(id)) {
            DefinitionNature::Type => Value::Type(Rc::new(Typed {
                definition: self.first_part(id),
                arguments: type_arguments.to_vec(),
            })),
            DefinitionNature::Alias => {
                self.aliased(bound, type_arguments).map_alternatives(Self::type_of)
            }
            DefinitionNature::Module => self.module_defined_by(id),
            DefinitionNature::Function | DefinitionNature::Holder => {
                let run = |this: &mut Self| Some(this.held_by_variable(bound));
                self.guarded(Lookup::Definition(id), bound.env.is_empty(), run)
                    .unwrap_or(Value::Nothing)
            }
        }
    }

    fn held_by_variable(&mut self, bound: &BoundDefinition<'s>) -> Value<'s> {
        let (id, definition) = (bound.definition, self.definition(bound.definition));
        if let Some(outer) = self.enclosing(id)
            && definition.kind == Kind::Constant
            && self.definition(outer).kind == Kind::Enum
            && !definition.shape.is(Mark::Typed)
        {
            return Value::instance(outer, Vec::new());
        }
        if self.has_attached_members(id) {
            return Value::instance(id, Vec::new());
        }
        let value = self.value(id.file, definition.shape.value, &bound.env);
        self.as_inherited(id, value)
    }

    /// A value of the type that an alias stands for.
    fn aliased(&mut self, alias: &BoundDefinition<'s>, type_arguments: &[Value<'s>]) -> Value<'s> {
        let mut env = alias.env.clone();
        self.bind_type_parameters(alias.definition, type_arguments, &mut env);
        self.value(alias.definition.file, self.definition(alias.definition).shape.value, &env)
    }

    pub(super) fn type_of(instance: &Value<'s>) -> Value<'s> {
        match instance {
            Value::Instance(typed) | Value::Type(typed) => Value::Type(typed.clone()),
            Value::Outside(outside) if outside.role == OutsideRole::Instance => {
                Value::Outside(Rc::new(Outside {
                    role: OutsideRole::Path,
                    ..Outside::clone(outside)
                }))
            }
            // These have no separate form as types, and members are looked up in them all the same.
            Value::All(_) | Value::Tuple(_) | Value::Written(_) => instance.clone(),
            other => other.or_unknown(),
        }
    }

    /// A value of the type that an expression names.
    pub(super) fn instance_named_by(
        &mut self,
        file: FileId,
        name: ExprId,
        arity: usize,
        env: &Env<'s>,
    ) -> Value<'s> {
        let meaning = self.meaning(file, name, env);
        if matches!(self.semantics(file).expr(name), Expr::TypeParameter { .. }) {
            return meaning;
        }
        self.instance_of(file, &self.with_arity(&meaning, arity))
    }

    /// Of types that share a name, those with this many type parameters. Scala's objects, which
    /// are static, come last.
    pub(super) fn with_arity(&self, meaning: &Value<'s>, arity: usize) -> Value<'s> {
        let Value::Named(named) = meaning else { return meaning.clone() };
        let is_type = |bound: &BoundDefinition| self.definition(bound.definition).kind.is_type();
        if named.bounds.len() < 2
            || !named.bounds.iter().all(is_type)
            || !self.scoping(named.bounds[0].definition.file).has_overloads
        {
            return meaning.clone();
        }
        let rank = |bound: &BoundDefinition| {
            let shape = self.definition(bound.definition).shape;
            (
                !shape.is(Mark::Static),
                shape.type_parameters.len() == arity.max(named.type_arguments.len()),
            )
        };
        let mut named = Named::clone(named);
        let best = named.bounds.iter().map(rank).max();
        named.bounds.retain(|bound| Some(rank(bound)) == best);
        Value::Named(Rc::new(named))
    }

    pub(super) fn instance_of(&mut self, file: FileId, meaning: &Value<'s>) -> Value<'s> {
        meaning.map_alternatives(|meaning| match meaning {
            Value::Named(named) => {
                let instances: Vec<_> = named
                    .bounds
                    .iter()
                    .map(|bound| self.instance_of_definition(bound, &named.type_arguments))
                    .collect();
                Value::either(instances)
            }
            Value::Type(typed) => Value::Instance(typed.clone()),
            Value::Module(ModuleRef::Namespace(path, origin)) => {
                self.instance_at_path(file, path, *origin)
            }
            Value::Module(module) => match self.whole_export(module) {
                Some(whole) => self.instance_of(file, &whole),
                None => Value::Unknown,
            },
            Value::Outside(outside)
                if outside
                    .path
                    .first()
                    .is_some_and(|module| self.scoping(file).vague_modules.contains(module)) =>
            {
                Value::Unknown
            }
            Value::Outside(outside) if outside.role == OutsideRole::Path => {
                Value::Outside(Rc::new(Outside {
                    role: OutsideRole::Instance,
                    ..Outside::clone(outside)
                }))
            }
            // A type that a call computes may be any, unless the standard library made it alone.
            Value::Outside(outside) if outside.is_standard && !outside.is_tainted => {
                Value::Outside(Rc::new(Outside {
                    role: OutsideRole::Instance,
                    ..Outside::clone(outside)
                }))
            }
            Value::Outside(_) => Value::Unknown,
            other => other.clone(),
        })
    }

    fn instance_of_definition(
        &mut self,
        bound: &BoundDefinition<'s>,
        type_arguments: &[Value<'s>],
    ) -> Value<'s> {
        let (id, definition) = (bound.definition, self.definition(bound.definition));
        match nature_of(definition) {
            DefinitionNature::Alias => self.aliased(bound, type_arguments),
            // A pattern names an enum's variant as it would a struct.
            DefinitionNature::Holder
                if definition.kind == Kind::Constant && !self.scoping(id.file).is_dynamic =>
            {
                Value::instance(id, Vec::new())
            }
            DefinitionNature::Holder if !self.has_attached_members(id) => {
                let run = |this: &mut Self| {
                    let held = this.as_type(id.file, definition.shape.value, &bound.env);
                    let is_type = |held: &Value| {
                        !matches!(held, Value::Instance(_) | Value::Written(_) | Value::Tuple(_))
                    };
                    // An alias such as Python's `Ids = list[int]` is read as a variable of that type.
                    Some(
                        if definition.shape.is(Mark::Typed)
                            || held.alternatives().iter().all(is_type)
                        {
                            this.instance_of(id.file, &held)
                        } else {
                            Value::Unknown
                        },
                    )
                };
                self.guarded(Lookup::Definition(id), false, run).unwrap_or(Value::Nothing)
            }
            _ => Value::instance(self.first_part(id), type_arguments.to_vec()),
        }
    }

    /// What a variable that is used as a type holds. In `Hooks = Signal[Hook]` the brackets then
    /// give type arguments.
    fn as_type(&mut self, file: FileId, held: ExprId, env: &Env<'s>) -> Value<'s> {
        if let Expr::Implied { of, arguments, .. } = self.semantics(file).expr(held)
            && let head @ Value::Outside(_) = self.value(file, of, env)
        {
            let given = self.semantics(file).list(arguments).iter();
            let types: Vec<_> = given.map(|it| self.instance_named_by(file, *it, 0, env)).collect();
            return self.applied(file, &head, &types);
        }
        self.meaning(file, held, env)
    }

    pub(super) fn applied(
        &mut self,
        file: FileId,
        head: &Value<'s>,
        arguments: &[Value<'s>],
    ) -> Value<'s> {
        // An alias that is used without its arguments passes on unknown ones, which a call may yet tell.
        let is_outside = |head: &Value| matches!(head, Value::Outside(_) | Value::Module(_));
        if !is_outside(head) && arguments.iter().all(|argument| matches!(argument, Value::Unknown))
        {
            return head.clone();
        }
        match head {
            Value::Named(named) => Value::Named(Rc::new(Named {
                type_arguments: arguments.to_vec(),
                ..Named::clone(named)
            })),
            Value::Module(ModuleRef::Namespace(path, origin)) => {
                let head = Self::type_of(&self.instance_at_path(file, path, *origin));
                self.applied(file, &head, arguments)
            }
            Value::Type(typed) => Value::Type(Rc::new(Typed {
                definition: typed.definition,
                arguments: arguments.to_vec(),
            })),
            Value::Outside(outside) => {
                let is_tainted = outside.is_tainted
                    || arguments.iter().any(|argument| self.may_hold_project_values(argument));
                let arguments = arguments.to_vec();
                Value::Outside(Rc::new(Outside {
                    is_tainted,
                    arguments,
                    ..Outside::clone(outside)
                }))
            }
            other => other.clone(),
        }
    }

    /// What `this` is at a byte.
    pub(super) fn own_instance(&mut self, file: FileId, byte: u32, env: &Env<'s>) -> Value<'s> {
        let facts = self.facts(file);
        let extension = facts.semantics.extension_at(byte);
        for index in facts.indexes_outward(facts.enclosing_at(byte)) {
            let definition = facts.numbered(index);
            if extension.is_some_and(|extension| !extension.span.contains(definition.place.byte)) {
                break;
            }
            let is_mixin = definition.kind == Kind::Module && self.scoping(file).has_namespaces();
            if nature_of(definition) == DefinitionNature::Type || is_mixin {
                return Value::instance(self.first_part(DefId { file, index }), Vec::new());
            }
            if definition.shape.owner != ExprId::UNKNOWN && !definition.names_its_receiver() {
                return self.value(file, definition.shape.owner, env);
            }
        }
        extension.map_or(Value::Unknown, |extension| self.value(file, extension.target, env))
    }

    /// What `super` is at a byte.
    pub(super) fn own_bases(&mut self, file: FileId, byte: u32, env: &Env<'s>) -> Value<'s> {
        if let Some(receiver) = self.anonymous_class_at(file, byte) {
            return self.value(file, receiver, env);
        }
        let Value::Instance(own) = self.own_instance(file, byte, env) else {
            return Value::Unknown;
        };
        let mut bases = self.bases(&own);
        if self.scoping(file).has_dynamic_namespaces() {
            bases = self.bases_for_super(file, byte, bases);
        }
        if bases.is_empty() {
            bases.extend(self.root_type(file));
        }
        Value::all(bases)
    }

    /// The base of the anonymous class around a byte, unless a named type lies in between.
    pub(super) fn anonymous_class_at(&self, file: FileId, byte: u32) -> Option<ExprId> {
        let facts = self.facts(file);
        let receiver = facts.semantics.receivers_at(byte).next()?;
        let is_inner_type =
            |outer: &Definition| outer.kind.is_type() && receiver.span.contains(outer.place.byte);
        if facts.outward(facts.enclosing_at(byte)).any(is_inner_type) {
            None
        } else {
            Some(receiver.value)
        }
    }
}
