//! The value of each sort of expression.

use std::rc::Rc;

use super::calls::CallArguments;
use super::resolver::{Lookup, Resolver};
use super::value::{BoundDefinition, Env, Value, Written};
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, ExprList, Space};
use crate::code::snapshot::DefId;

/// Type arguments that are nested deeper are unknown. They rarely matter, and could use up the steps.
const MAX_ARGUMENT_NESTING: u32 = 3;

impl<'s> Resolver<'s> {
    /// What an expression refers to. A name stays the definitions that it names.
    pub(super) fn meaning(&mut self, file: FileId, id: ExprId, env: &Env<'s>) -> Value<'s> {
        match self.semantics(file).expr(id) {
            Expr::Unknown | Expr::Unplaced | Expr::Entry { .. } => Value::Unknown,
            Expr::Nothing => Value::Nothing,
            Expr::Name { name, space, byte } => match self.look_up(file, name, space, byte) {
                Value::Unknown if space == Space::Type => {
                    let made = |this: &mut Self| this.made_by_macro(file, name);
                    self.guarded(Lookup::MadeByMacro(file, name), true, made)
                        .unwrap_or(Value::Unknown)
                }
                found => found,
            },
            expr => {
                let evaluate = |this: &mut Self| Some(this.evaluate(file, id, expr, env));
                self.guarded(Lookup::Expr(file, id), env.is_empty(), evaluate)
                    .unwrap_or(Value::Nothing)
            }
        }
    }

    /// What an expression gives.
    pub(super) fn value(&mut self, file: FileId, id: ExprId, env: &Env<'s>) -> Value<'s> {
        let meaning = self.meaning(file, id, env);
        self.settle(&meaning)
    }

    pub(super) fn values(&mut self, file: FileId, list: ExprList, env: &Env<'s>) -> Vec<Value<'s>> {
        self.semantics(file).list(list).iter().map(|id| self.value(file, *id, env)).collect()
    }

    fn type_arguments(&mut self, file: FileId, list: ExprList, env: &Env<'s>) -> Vec<Value<'s>> {
        if self.argument_nesting > MAX_ARGUMENT_NESTING {
            return vec![Value::Unknown; list.len()];
        }
        self.argument_nesting += 1;
        let arguments = self.values(file, list, env);
        self.argument_nesting -= 1;
        arguments
    }

    fn either_of(&mut self, file: FileId, list: ExprList, env: &Env<'s>) -> Value<'s> {
        let items = self.semantics(file).list(list);
        let mut meanings: Vec<_> =
            items.iter().map(|item| self.meaning(file, *item, env)).collect();
        if self.scoping(file).has_uniform_branches && meanings.iter().any(Value::is_known) {
            meanings.retain(Value::is_known);
        }
        Value::either(meanings)
    }

    fn evaluate(&mut self, file: FileId, id: ExprId, expr: Expr<'s>, env: &Env<'s>) -> Value<'s> {
        match expr {
            Expr::Local { value, .. } => self.meaning(file, value, env),
            Expr::TypeParameter { name, bounds } => match env.get(name) {
                Some(value) if value.is_known() => value.clone(),
                _ => Value::all(self.values(file, bounds, env)),
            },
            Expr::This { byte } => Value::all(self.selves(file, byte, env)),
            Expr::Super { byte } => self.own_bases(file, byte, env),
            Expr::Defined(index) => Value::of_bounds(vec![BoundDefinition {
                definition: DefId { file, index },
                env: env.clone(),
            }]),
            Expr::Module { path } => self.module(file, path, 0),
            Expr::Member { of, name, space } => {
                if let Expr::Super { byte } = self.semantics(file).expr(of)
                    && !self.scoping(file).has_dynamic_namespaces()
                    && let Some(inherited) = self.inherited_member(file, byte, name, space, env)
                {
                    return inherited;
                }
                let of = match self.value(file, of, env) {
                    Value::Unknown => self.by_convention(file, of).unwrap_or(Value::Unknown),
                    known => known,
                };
                self.member(&of, name, space)
            }
            Expr::Call { callee, arguments } => {
                if let Some(record) = self.found_record(file, callee, !arguments.is_empty(), env) {
                    return record;
                }
                let callee = self.meaning(file, callee, env);
                self.attribute_read_by(&callee).unwrap_or_else(|| {
                    let callee = self.settle(&callee);
                    self.result_of(&callee, CallArguments { file, list: arguments, env })
                })
            }
            Expr::New { of, arguments } => {
                let of = self.meaning(file, of, env);
                let of = self.settle(&self.with_arity(&of, 0));
                self.construct(&of, CallArguments { file, list: arguments, env })
            }
            Expr::Instance(inner) => self.instance_named_by(file, inner, 0, env),
            Expr::TypeOf(inner) => self.value(file, inner, env).map_alternatives(Self::type_of),
            Expr::Applied { head, arguments } => {
                let (head, arguments) =
                    (self.meaning(file, head, env), self.type_arguments(file, arguments, env));
                head.map_alternatives(|head| self.applied(file, head, &arguments))
            }
            Expr::Builtin { name, arguments } => {
                let arguments = self.type_arguments(file, arguments, env);
                let items = arguments.into_iter().map(|items| self.as_items(file, items)).collect();
                self.builtin(file, name, items)
            }
            Expr::Tuple(items) => Value::Tuple(self.values(file, items, env).into()),
            Expr::Item { of, index } => {
                self.value(file, of, env).map_alternatives(|of| self.item(file, of, index as usize))
            }
            Expr::Indexed { of, index, methods } => {
                self.value(file, of, env).map_alternatives(|of| match of {
                    Value::Tuple(_) => self.item(file, of, index as usize),
                    _ => self.implied_result(
                        of,
                        methods,
                        CallArguments { file, list: ExprList::default(), env },
                    ),
                })
            }
            Expr::Either(items) => self.either_of(file, items, env),
            Expr::All(items) => Value::all(self.values(file, items, env)),
            Expr::Record(_) | Expr::Function { .. } => {
                Value::Written(Rc::new(Written { file, expr: id, env: env.clone() }))
            }
            Expr::Passed { call, argument, parameter } => {
                self.passed_parameter(file, call, argument.into(), parameter.into(), env)
            }
            Expr::Wanted { call, argument } => {
                self.wanted_argument(file, call, argument.into(), env)
            }
            Expr::Implied { of, methods, arguments } => {
                let arguments = CallArguments { file, list: arguments, env };
                self.value(file, of, env)
                    .map_alternatives(|of| self.implied_result(of, methods, arguments))
            }
            Expr::Filled { of, by } => self.filled_collection(file, of, by, env),
            Expr::Tested { of, shown } => self.tested_variable(file, of, shown, env),
            Expr::Payload { of, variant, index } => {
                let (of, variant) = (self.value(file, of, env), self.meaning(file, variant, env));
                of.map_alternatives(|of| self.payload(of, &variant, index.into()))
            }
            Expr::Unknown
            | Expr::Nothing
            | Expr::Unplaced
            | Expr::Entry { .. }
            | Expr::Name { .. } => Value::Unknown,
        }
    }
}
