//! From a type to its instances and back, with its type arguments.

use std::rc::Rc;

use super::definitions::{DefinitionNature, nature_of};
use super::resolver::{Lookup, Resolver};
use super::value::{BoundDefinition, Env, ModuleRef, Named, Outside, OutsideRole, Typed, Value};
use crate::code::Kind;
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, Mark};

impl<'s> Resolver<'s> {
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
}
