//! Types that follow from the code around an expression.

use super::resolver::Resolver;
use super::value::{BoundDefinition, Env, Value, definition_of, definitions_in};
use crate::code::Kind;
use crate::code::cache::Probe;
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, Mark, Space};
use crate::code::snapshot::DefId;

impl<'s> Resolver<'s> {
    /// A standard collection whose type arguments are open gets them from the call that fills it.
    pub(super) fn filled_collection(
        &mut self,
        file: FileId,
        collection: ExprId,
        call: ExprId,
        env: &Env<'s>,
    ) -> Value<'s> {
        let (semantics, meaning) = (self.semantics(file), self.meaning(file, collection, env));
        let (Value::Instance(typed), Expr::Call { callee, arguments }) =
            (&meaning, semantics.expr(call))
        else {
            return meaning;
        };
        let Some(method) = semantics.final_name(callee) else { return meaning };
        let class = typed.definition;
        if !class.file.is_prelude()
            || typed.arguments.iter().any(Value::is_known)
            || self.own_members(class, method, Space::Callee, false).is_empty()
        {
            return meaning;
        }
        let first = arguments.len().checked_sub(self.type_parameter_names(class).count());
        let Some(first) = first else { return meaning };
        let mut items = Vec::new();
        for argument in &semantics.list(arguments)[first..] {
            let item = self.value(file, *argument, env);
            // The collection may hold pointers to a trait, which this one is converted to.
            let is_exact =
                item.is_known() && !item.alternatives().iter().any(|item| self.is_pointer(item));
            items.push(if is_exact { item } else { Value::Unknown });
        }
        Value::instance(class, items)
    }

    fn is_pointer(&mut self, value: &Value<'s>) -> bool {
        let Some(class) = definition_of(value) else { return false };
        let Some(deref) = self.scoping(class.file).deref_method else { return false };
        class.file.is_prelude() && !self.own_members(class, deref, Space::Callee, false).is_empty()
    }

    /// Only a class says more than the declaration does, since any value may suit an interface. Any
    /// type says more than `any`.
    pub(super) fn tested_variable(
        &mut self,
        file: FileId,
        variable: ExprId,
        shown: ExprId,
        env: &Env<'s>,
    ) -> Value<'s> {
        let shown = self.value(file, shown, env);
        match definition_of(&shown) {
            Some(class)
                if !class.file.is_prelude() && self.definition(class).kind == Kind::Class =>
            {
                Value::all(vec![shown, self.value(file, variable, env)])
            }
            Some(_) if matches!(self.value(file, variable, env), Value::Unknown) => shown,
            _ => self.meaning(file, variable, env),
        }
    }

    /// What `Trait::function(…)` runs, if the receiver or the place of the result tells the type.
    pub(super) fn implementation_called(
        &mut self,
        call: ExprId,
        callee: &Value<'s>,
    ) -> Option<Value<'s>> {
        let Value::Named(named) = callee else { return self.chosen_by_argument(call, callee) };
        let (interface, function) = (self.definition(named.receiver?), named.bounds[0].definition);
        if !self.scoping(self.home).has_only_traits()
            || !named.is_through_type
            || interface.kind != Kind::Interface
        {
            return None;
        }
        let own = self.own_type_in(call, function)?;
        let own = match self.value(self.home, own, &Env::default()) {
            // The name of a struct without fields is also its value.
            Value::Type(typed) => Value::Instance(typed),
            own => own,
        };
        if function.file.is_prelude()
            && let Some(class) = definition_of(&own)
            && self.is_concrete(class)
        {
            return self.standard_implementation(class, interface.name, function);
        }
        let found = self.find_member(&own, self.definition(function).name, Space::Callee)?;
        // The type's own method, another trait's or that of a pointer's target is not the one.
        let implements = |found: &Value| match found {
            Value::Named(found) => {
                found.receiver.is_none_or(|holder| Some(holder) == definition_of(&own))
                    && found
                        .bounds
                        .iter()
                        .all(|bound| self.is_in_impl_of(bound.definition, interface.name))
            }
            _ => false,
        };
        if found.alternatives().iter().all(implements) {
            return Some(found);
        }
        let is_standard = match &own {
            Value::Instance(typed) => {
                typed.definition.file.is_prelude()
                    && self.definition(typed.definition).kind != Kind::Interface
            }
            _ => false,
        };
        let is_declared = definitions_in(&found).iter().any(|id| !id.file.is_prelude());
        if function.file.is_prelude() && is_standard && !is_declared {
            return Some(self.outside_path(vec![self.definition(function).name], true));
        }
        None
    }

    /// A project can implement a standard trait only for types that it names. Without such an
    /// `impl`, the function is derived.
    fn standard_implementation(
        &mut self,
        class: DefId,
        interface: &str,
        function: DefId,
    ) -> Option<Value<'s>> {
        let name = self.definition(function).name;
        let probe = Probe::default().with_introduced(name).with(self.definition(class).name);
        let family = self.family(class.file);
        let mut found = self.snapshot.definitions(name, family, probe)?;
        found.retain(|id| self.is_attached_to(*id, class));
        // The trait may have been imported under another name.
        let renames_trait = |id: &DefId| {
            let mut imports = self.semantics(id.file).imports.iter();
            imports.any(|import| import.item == Some(interface) && import.name != interface)
        };
        if found.iter().any(renames_trait) {
            return None;
        }
        found.retain(|id| self.is_in_impl_of(*id, interface));
        Some(Value::named(found).unwrap_or_else(|| self.outside_path(vec![name], true)))
    }

    /// Of the implementations that `u64::from(x)` may run, those that take its argument.
    fn chosen_by_argument(&mut self, call: ExprId, callee: &Value<'s>) -> Option<Value<'s>> {
        let Value::Either(candidates) = callee else { return None };
        if !self.scoping(self.home).has_only_traits() {
            return None;
        }
        let semantics = self.semantics(self.home);
        let Expr::Call { arguments, .. } = semantics.expr(call) else { return None };
        let [argument] = semantics.list(arguments) else { return None };
        // It is `None` for a standard type, which none of the project's can be.
        let given = match self.value(self.home, *argument, &Env::default()) {
            Value::Outside(outside) if outside.is_standard && !outside.is_tainted => None,
            Value::Instance(typed) if self.is_concrete(typed.definition) => Some(typed.definition),
            _ => return None,
        };
        let (mut exact, mut open) = (Vec::new(), Vec::new());
        for candidate in candidates.iter() {
            match self.sole_parameter_type(candidate) {
                Some(wanted) if Some(wanted) == given => exact.push(candidate.clone()),
                Some(_) => {}
                None => open.push(candidate.clone()),
            }
        }
        let chosen = if exact.is_empty() { open } else { exact };
        if chosen.is_empty() { None } else { Some(Value::either(chosen)) }
    }

    /// The struct or enum of the project's that a function without a receiver takes.
    fn sole_parameter_type(&mut self, function: &Value<'s>) -> Option<DefId> {
        let Value::Named(named) = function else { return None };
        let [BoundDefinition { definition: id, .. }] = named.bounds[..] else { return None };
        let shape = self.definition(id).shape;
        let [written] = self.semantics(id.file).list(shape.parameters) else { return None };
        let wanted = definition_of(&self.without_type_arguments(id.file, *written))?;
        if self.is_concrete(wanted) && !shape.is(Mark::Receiver) { Some(wanted) } else { None }
    }

    fn is_concrete(&self, class: DefId) -> bool {
        !class.file.is_prelude() && matches!(self.definition(class).kind, Kind::Struct | Kind::Enum)
    }

    /// An expression of the type that `Self` is in a call of a trait's function.
    fn own_type_in(&self, call: ExprId, function: DefId) -> Option<ExprId> {
        let (home, shape) = (self.semantics(self.home), self.definition(function).shape);
        if shape.is(Mark::Receiver) {
            let Expr::Call { arguments, .. } = home.expr(call) else { return None };
            return home.list(arguments).first().copied();
        }
        let expectation = home.expectations.iter().find(|expected| expected.call == call)?;
        let (semantics, mut result) = (self.semantics(function.file), shape.value);
        if expectation.is_unwrapped {
            let Expr::Instance(wrapper) = semantics.expr(result) else { return None };
            let Expr::Applied { arguments, .. } = semantics.expr(wrapper) else { return None };
            if !matches!(semantics.final_name(wrapper), Some("Result" | "Option")) {
                return None;
            }
            result = *semantics.list(arguments).first()?;
        }
        match semantics.expr(semantics.seen_through(result)) {
            Expr::TypeOf(own) if matches!(semantics.expr(own), Expr::This { .. }) => {
                Some(expectation.wanted)
            }
            // The prelude writes a type parameter there, so that the result is unknown.
            Expr::TypeParameter { .. } if function.file.is_prelude() => Some(expectation.wanted),
            _ => None,
        }
    }

    fn is_in_impl_of(&self, method: DefId, interface: &str) -> bool {
        let semantics = self.semantics(method.file);
        let extension = semantics.extension_at(self.definition(method).place.byte);
        extension.is_some_and(|extension| self.adds_base(method.file, extension, interface))
    }
}
