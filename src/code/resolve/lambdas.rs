//! The parameters of a lambda, which get their types from the call that takes it.

use super::calls::CallArguments;
use super::resolver::Resolver;
use super::value::{BoundDefinition, Env, Named, OutsideRole, Value};
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, Mark};
use crate::code::snapshot::DefId;

impl<'s> Resolver<'s> {
    /// What a call passes to a parameter of the function that is one of its arguments.
    pub(super) fn passed_parameter(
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
        let arguments = CallArguments { file, list: arguments, env };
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

    /// The type that a call wants of one of its arguments.
    pub(super) fn wanted_argument(
        &mut self,
        file: FileId,
        call: ExprId,
        argument: usize,
        env: &Env<'s>,
    ) -> Value<'s> {
        let Expr::Call { callee, arguments: list } = self.semantics(file).expr(call) else {
            return Value::Unknown;
        };
        match self.value(file, callee, env) {
            Value::Named(named) if named.bounds.len() == 1 => {
                let function = &named.bounds[0];
                self.expected_argument(
                    &named,
                    function,
                    CallArguments { file, list, env },
                    argument,
                )
            }
            _ => Value::Unknown,
        }
    }

    /// The type of the parameter that takes the argument at a position.
    fn expected_argument(
        &mut self,
        named: &Named<'s>,
        function: &BoundDefinition<'s>,
        arguments: CallArguments<'_, 's>,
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
}
