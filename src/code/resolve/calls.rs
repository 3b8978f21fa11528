//! What a call gives, and what the operators and patterns give that imply one.

use std::rc::Rc;

use super::lineage::definition_of;
use super::resolver::Resolver;
use super::value::{Bound, Env, Module, Named, Outside, OutsideRole, Typed, Value};
use crate::code::Kind;
use crate::code::languages::{Modules, Scoping};
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, ExprList, Mark, Space};
use crate::code::snapshot::DefId;

/// The arguments of a call, which are only evaluated when they matter.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'e, 's> {
    pub file: FileId,
    pub list: ExprList,
    pub env: &'e Env<'s>,
}

impl<'s> Resolver<'s> {
    /// `callee` must be settled.
    pub(super) fn result_of(
        &mut self,
        callee: &Value<'s>,
        arguments: Arguments<'_, 's>,
    ) -> Value<'s> {
        callee.map_alternatives(|callee| match callee {
            Value::Named(named) => {
                let chosen = self.choose(named, arguments);
                let results: Vec<_> = chosen
                    .best()
                    .iter()
                    .map(|bound| self.result_of_function(named, bound, arguments))
                    .collect();
                Value::either(results)
            }
            Value::Type(typed) if self.definition(typed.definition).shape.is(Mark::Static) => self
                .method_that_calls(typed)
                .map_or(Value::Nothing, |method| self.result_of(&method, arguments)),
            Value::Type(_) => self.construct(callee, arguments),
            Value::Instance(typed) => {
                let method = self.scoping(typed.definition.file).call_method;
                match method.and_then(|method| self.find_member(callee, method, Space::Callee)) {
                    Some(method @ Value::Named(_)) => self.result_of(&method, arguments),
                    _ => self
                        .function_behind(typed)
                        .map_or(Value::Unknown, |function| self.result_of(&function, arguments)),
                }
            }
            Value::Written(written) => match self.semantics(written.file).expr(written.expr) {
                Expr::Function { result, .. } => self.value(written.file, result, &written.env),
                _ => Value::Unknown,
            },
            Value::Outside(outside) => self.result_of_outside(outside, Some(arguments)),
            // In Kotlin and Swift a type from outside is called like a function, and nothing tells which it is.
            Value::Module(Module::Namespace(..)) => Value::Unknown,
            Value::Module(module) => self.whole_export(module).map_or(Value::Unknown, |whole| {
                match self.settle(&whole) {
                    Value::Module(_) => Value::Unknown,
                    whole => self.result_of(&whole, arguments),
                }
            }),
            Value::All(items) => items
                .iter()
                .map(|item| self.result_of(item, arguments))
                .find(Value::is_known)
                .unwrap_or(Value::Unknown),
            other => other.or_unknown(),
        })
    }

    /// What runs when one of Scala's objects is called.
    pub(super) fn method_that_calls(&mut self, object: &Rc<Typed<'s>>) -> Option<Value<'s>> {
        let name = self.scoping(object.definition.file).call_method?;
        self.find_member(&Value::Type(object.clone()), name, Space::Callee)
    }

    /// The function type that a named type builds on, as in Go's `type Handler func()`.
    fn function_behind(&mut self, typed: &Rc<Typed<'s>>) -> Option<Value<'s>> {
        self.lineage(typed).iter().find(|ancestor| matches!(ancestor, Value::Written(_))).cloned()
    }

    pub(super) fn result_without_arguments(&mut self, method: &Value<'s>) -> Value<'s> {
        let arguments =
            Arguments { file: self.home, list: ExprList::default(), env: &Env::default() };
        let method = self.settle(method);
        self.result_of(&method, arguments)
    }

    fn result_of_function(
        &mut self,
        named: &Named<'s>,
        bound: &Bound<'s>,
        arguments: Arguments<'_, 's>,
    ) -> Value<'s> {
        let (id, definition) = (bound.definition, self.definition(bound.definition));
        if let (Kind::Constant, Some(holder)) = (definition.kind, self.enclosing(id)) {
            return self.instance_inferred_from(holder, named, bound, arguments);
        }
        let mut env = bound.env.clone();
        self.bind_type_parameters(id, &named.type_arguments, &mut env);
        if definition.shape.is(Mark::Typed)
            && self.has_unbound_parameters(id.file, definition.shape.value, &env, 0)
        {
            self.infer(named, id, arguments, true, &mut env);
        }
        let result = self.value(id.file, definition.shape.value, &env);
        self.as_inherited(id, result)
    }

    /// What `new` gives. `class` must be settled.
    pub(super) fn construct(
        &mut self,
        class: &Value<'s>,
        arguments: Arguments<'_, 's>,
    ) -> Value<'s> {
        class.map_alternatives(|class| match class {
            Value::Type(typed)
                if typed.arguments.is_empty()
                    && !arguments.list.is_empty()
                    && self.type_parameter_names(typed.definition).next().is_some() =>
            {
                let own = Value::named([typed.definition]);
                let Some(Value::Named(constructors)) = self.constructors(typed).or(own) else {
                    return Value::Instance(typed.clone());
                };
                let chosen = self.choose(&constructors, arguments);
                self.instance_inferred_from(
                    typed.definition,
                    &constructors,
                    &chosen.best()[0],
                    arguments,
                )
            }
            _ => match self.instance_of(arguments.file, class) {
                Value::Outside(outside) => {
                    let is_tainted = outside.is_tainted
                        || !outside.is_plain && self.pass_project_values(arguments);
                    Value::Outside(Rc::new(Outside {
                        role: OutsideRole::Made,
                        is_tainted,
                        ..Outside::clone(&outside)
                    }))
                }
                instance => instance,
            },
        })
    }

    /// A value of a generic type, whose arguments follow from a call of `maker`.
    fn instance_inferred_from(
        &mut self,
        class: DefId,
        named: &Named<'s>,
        maker: &Bound<'s>,
        arguments: Arguments<'_, 's>,
    ) -> Value<'s> {
        let names: Vec<_> = self.type_parameter_names(class).collect();
        let mut env = Env::default();
        if !names.is_empty() {
            self.infer(
                &Named { is_through_type: false, ..named.clone() },
                maker.definition,
                arguments,
                true,
                &mut env,
            );
        }
        Value::instance(
            class,
            names.iter().map(|name| env.get(name).cloned().unwrap_or(Value::Unknown)).collect(),
        )
    }

    /// The constructors that making a value of the type may run first.
    pub(super) fn constructors(&mut self, typed: &Rc<Typed<'s>>) -> Option<Value<'s>> {
        let scoping = self.scoping(typed.definition.file);
        for ancestor in self.lineage(typed).iter() {
            let Value::Instance(holder) = ancestor else { continue };
            let found = Value::named(self.own_constructors(holder.definition));
            // Where a constructor has its type's name, no other type inherits it.
            if found.is_some() || scoping.constructors.contains(&Scoping::TYPE_NAME) {
                return found;
            }
        }
        None
    }

    pub(super) fn own_constructors(&mut self, class: DefId) -> Vec<DefId> {
        let (scoping, mut found) = (self.scoping(class.file), Vec::new());
        for name in scoping.constructors {
            let name = if *name == Scoping::TYPE_NAME { self.definition(class).name } else { name };
            found.extend(self.own_members(class, name, Space::Constructor, false));
        }
        found
    }

    /// What a call passes to a parameter of the function that is one of its arguments.
    pub(super) fn passed(
        &mut self,
        file: FileId,
        call: ExprId,
        argument: usize,
        parameter: usize,
        env: &Env<'s>,
    ) -> Value<'s> {
        let (Expr::Call { callee, arguments } | Expr::New { of: callee, arguments }) =
            self.semantics(file).expr(call)
        else {
            return Value::Unknown;
        };
        let semantics = self.semantics(file);
        if semantics
            .list(arguments)
            .get(argument)
            .is_some_and(|given| semantics.expr(*given) == Expr::Unplaced)
        {
            return Value::Unknown;
        }
        let arguments = Arguments { file, list: arguments, env };
        self.value(file, callee, env).map_alternatives(|callee| {
            let functions = if let Value::Type(typed) = callee {
                self.constructors(typed)
            } else {
                Some(callee.clone())
            };
            match functions {
                Some(Value::Named(named)) => {
                    let chosen = self.choose(&named, arguments);
                    let expected =
                        self.expected_argument(&named, &chosen.best()[0], arguments, argument);
                    expected.map_alternatives(|function| self.parameter_of(function, parameter))
                }
                Some(Value::Outside(outside))
                    if outside.is_standard
                        && !outside.is_tainted
                        && outside.role != OutsideRole::Path =>
                {
                    self.result_of_outside(&outside, None)
                }
                _ => callee.or_unknown(),
            }
        })
    }

    /// The type of the parameter that takes the argument at a position.
    fn expected_argument(
        &mut self,
        named: &Named<'s>,
        function: &Bound<'s>,
        arguments: Arguments<'_, 's>,
        position: usize,
    ) -> Value<'s> {
        let id = function.definition;
        let position = position.wrapping_sub(self.receiver_arguments(named, id));
        let semantics = self.semantics(id.file);
        let parameters = semantics.list(self.definition(id).shape.parameters);
        let mut candidates = parameters.get(position..).unwrap_or_default().to_vec();
        if self.scoping(arguments.file).has_trailing_lambdas && candidates.len() > 1 {
            candidates.retain(|written| matches!(semantics.expr(*written), Expr::Function { .. }));
        } else {
            candidates.truncate(1);
        }
        let [written] = &candidates[..] else { return Value::Unknown };
        let mut env = function.env.clone();
        self.bind_type_parameters(id, &named.type_arguments, &mut env);
        self.infer(named, id, arguments, false, &mut env);
        self.value(id.file, *written, &env)
    }

    fn parameter_of(&mut self, function: &Value<'s>, position: usize) -> Value<'s> {
        let (file, parameters, env) = match function {
            Value::Written(written) => match self.semantics(written.file).expr(written.expr) {
                Expr::Function { parameters, .. } => {
                    (written.file, parameters, written.env.clone())
                }
                _ => return Value::Unknown,
            },
            Value::Instance(typed) => match self.sole_abstract_method(typed.definition) {
                Some(method) => {
                    (method.file, self.definition(method).shape.parameters, self.env_of(typed))
                }
                None => return Value::Unknown,
            },
            Value::All(items) => {
                return items
                    .iter()
                    .map(|item| self.parameter_of(item, position))
                    .find(Value::is_known)
                    .unwrap_or(Value::Unknown);
            }
            other => return other.or_unknown(),
        };
        self.semantics(file)
            .list(parameters)
            .get(position)
            .map_or(Value::Unknown, |written| self.value(file, *written, &env))
    }

    /// The method that a lambda implements when it is given for an interface.
    pub(super) fn sole_abstract_method(&self, interface: DefId) -> Option<DefId> {
        let mut methods = self
            .members_in(interface)
            .filter(|method| self.definition(*method).shape.is(Mark::Declaration));
        match (methods.next(), methods.next()) {
            (Some(method), None) => Some(method),
            _ => None,
        }
    }

    /// What the methods give that an operator or a loop calls, as `Expr::Implied` describes.
    pub(super) fn implied(
        &mut self,
        operand: &Value<'s>,
        methods: &'s str,
        arguments: Arguments<'_, 's>,
    ) -> Value<'s> {
        // In Python, indexing a class gives it type arguments.
        if let Value::Type(typed) = operand
            && !arguments.list.is_empty()
            && self.type_parameter_names(typed.definition).next().is_some()
        {
            let meanings: Vec<_> = self.values(arguments.file, arguments.list, arguments.env);
            let types: Vec<_> =
                meanings.iter().map(|meaning| self.instance_of(arguments.file, meaning)).collect();
            return self.applied(arguments.file, operand, &types);
        }
        let mut value = operand.clone();
        let has_pointers = self.scoping(self.home).modules == Modules::Headers;
        for method in methods.split('.') {
            let (name, is_optional) =
                method.strip_suffix('?').map_or((method, false), |name| (name, true));
            value = value.map_alternatives(|value| {
                let value = match value {
                    Value::Tuple(items) if !is_optional => &self.builtin(
                        self.home,
                        "tuple",
                        vec![Value::either(items.iter().cloned())],
                    ),
                    other => other,
                };
                match self.find_member(value, name, Space::Callee) {
                    // A pointer to a class looks like the class, but has the built-in operators.
                    Some(method)
                        if has_pointers
                            && definition_of(value).is_some_and(|id| !id.file.is_prelude()) =>
                    {
                        Value::either([value.clone(), self.result_without_arguments(&method)])
                    }
                    Some(method) => {
                        let method = self.settle(&method);
                        self.result_of(&method, arguments)
                    }
                    None if has_pointers
                        && matches!(value, Value::Outside(outside) if outside.is_tainted) =>
                    {
                        Value::Unknown
                    }
                    None if is_optional => value.clone(),
                    None => {
                        let method = self.undeclared_member(value, name, Space::Callee);
                        self.result_without_arguments(&method.unwrap_or(Value::Unknown))
                    }
                }
            });
        }
        value
    }

    /// The item of a value that a pattern or a numbered field takes.
    pub(super) fn item(&mut self, file: FileId, of: &Value<'s>, index: usize) -> Value<'s> {
        let scoping = self.scoping(file);
        match (of, scoping.item_methods) {
            (Value::Tuple(items), _) => items.get(index).cloned().unwrap_or(Value::Unknown),
            (Value::Instance(typed), _)
                if self.definition(typed.definition).shape.is(Mark::Tuple) =>
            {
                let mut fields = self
                    .members_in(typed.definition)
                    .filter(|member| self.definition(*member).kind == Kind::Field);
                let field = Value::named(fields.nth(index));
                field.map_or(Value::Unknown, |field| self.settle(&field))
            }
            (_, Some(methods)) => self.implied(
                of,
                methods,
                Arguments { file, list: ExprList::default(), env: &Env::default() },
            ),
            (Value::Outside(outside), None) if outside.is_tainted => Value::Unknown,
            (Value::Outside(_), None) => of.clone(),
            (Value::Instance(typed), None) if !scoping.embeds_bases => {
                let fields = self
                    .semantics(typed.definition.file)
                    .list(self.definition(typed.definition).shape.parameters);
                fields.get(index).map_or(Value::Unknown, |field| {
                    self.value(typed.definition.file, *field, &self.env_of(typed))
                })
            }
            (_, None) if index == 0 => of.clone(),
            (_, None) => of.or_unknown(),
        }
    }

    /// The field of a variant or a tuple struct that a pattern takes out of a value.
    pub(super) fn payload(
        &mut self,
        of: &Value<'s>,
        variant: &Value<'s>,
        index: usize,
    ) -> Value<'s> {
        let variant = match (variant, of) {
            (_, Value::Outside(outside)) if !matches!(variant, Value::Named(named) if !named.bounds[0].definition.file.is_prelude()) =>
            {
                return self.result_of_outside(outside, None);
            }
            (Value::Named(named), _) => named.bounds[0].definition,
            (Value::Type(typed), _) => typed.definition,
            _ => return of.or_unknown(),
        };
        let env = match of {
            Value::Instance(typed)
                if typed.definition == variant
                    || Some(typed.definition) == self.enclosing(variant) =>
            {
                self.env_of(typed)
            }
            Value::Nothing => return Value::Nothing,
            _ => Env::default(),
        };
        let fields = self.semantics(variant.file).list(self.definition(variant).shape.parameters);
        fields.get(index).map_or(Value::Unknown, |field| self.value(variant.file, *field, &env))
    }
}
