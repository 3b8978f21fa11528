//! What using a definition's name gives: a function, a type, a module, or what a variable holds.

use std::rc::Rc;

use super::resolver::{Lookup, Resolver};
use super::value::{BoundDefinition, Named, Typed, Value};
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
    pub(super) fn aliased(
        &mut self,
        alias: &BoundDefinition<'s>,
        type_arguments: &[Value<'s>],
    ) -> Value<'s> {
        let mut env = alias.env.clone();
        self.bind_type_parameters(alias.definition, type_arguments, &mut env);
        self.value(alias.definition.file, self.definition(alias.definition).shape.value, &env)
    }
}
