//! Finding what type parameters stand for.

use super::calls::CallArguments;
use super::resolver::Resolver;
use super::value::{Env, Named, Value, definition_of};
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, ExprList, Mark};
use crate::code::snapshot::DefId;

/// How deep a written type is matched against a value.
const MAX_TYPE_DEPTH: u32 = 8;

impl<'s> Resolver<'s> {
    pub(super) fn type_parameter_names(
        &self,
        id: DefId,
    ) -> impl Iterator<Item = &'s str> + use<'s> {
        let semantics = self.semantics(id.file);
        semantics.list(self.definition(id).shape.type_parameters).iter().map(|parameter| {
            match semantics.expr(*parameter) {
                Expr::TypeParameter { name, .. } => name,
                _ => "",
            }
        })
    }

    pub(super) fn bind_type_parameters(
        &self,
        id: DefId,
        arguments: &[Value<'s>],
        env: &mut Env<'s>,
    ) {
        if !arguments.is_empty() {
            env.bindings.extend(self.type_parameter_names(id).zip(arguments.iter().cloned()));
        }
    }

    /// Whether a written type depends on what a call is given.
    pub(super) fn has_unbound_parameters(
        &self,
        file: FileId,
        written: ExprId,
        env: &Env<'s>,
        depth: u32,
    ) -> bool {
        let semantics = self.semantics(file);
        let within = |inner: ExprId| {
            depth < MAX_TYPE_DEPTH && self.has_unbound_parameters(file, inner, env, depth + 1)
        };
        let within_any = |list: ExprList| semantics.list(list).iter().any(|inner| within(*inner));
        match semantics.expr(written) {
            Expr::TypeParameter { name, .. } => !env.get(name).is_some_and(Value::is_known),
            Expr::This { byte } => {
                env.receiver.is_none()
                    && semantics
                        .extension_at(byte)
                        .is_some_and(|extension| within(extension.target))
            }
            Expr::Instance(inner)
            | Expr::TypeOf(inner)
            | Expr::Member { of: inner, .. }
            | Expr::Function { result: inner, .. } => within(inner),
            Expr::Applied { arguments: list, .. }
            | Expr::Builtin { arguments: list, .. }
            | Expr::Tuple(list)
            | Expr::Either(list)
            | Expr::All(list) => within_any(list),
            _ => false,
        }
    }

    /// Binds a function's type parameters to what a call's arguments show. A lambda among them may
    /// be waiting for this to learn its own parameters, so it only counts `with_lambdas`.
    pub(super) fn infer(
        &mut self,
        named: &Named<'s>,
        function: DefId,
        arguments: CallArguments<'_, 's>,
        with_lambdas: bool,
        env: &mut Env<'s>,
    ) {
        let (semantics, shape) = (self.semantics(arguments.file), self.definition(function).shape);
        let parameters = self.semantics(function.file).list(shape.parameters);
        let rest = if shape.is(Mark::Variadic) { parameters.last() } else { None };
        let given =
            semantics.list(arguments.list).iter().skip(self.receiver_arguments(named, function));
        for (argument, written) in given.zip(parameters.iter().chain(rest)) {
            let is_awaited =
                !with_lambdas && matches!(semantics.expr(*argument), Expr::Function { .. });
            if !is_awaited && self.has_unbound_parameters(function.file, *written, env, 0) {
                let value = self.value(arguments.file, *argument, arguments.env);
                self.unify(function.file, *written, &value, env, 0);
            }
        }
    }

    /// Binds the type parameters in a written type so that it describes the value.
    pub(super) fn unify(
        &mut self,
        file: FileId,
        written: ExprId,
        value: &Value<'s>,
        env: &mut Env<'s>,
        depth: u32,
    ) {
        let semantics = self.semantics(file);
        if depth > MAX_TYPE_DEPTH || !value.is_known() {
            return;
        }
        match (semantics.expr(written), value) {
            (Expr::TypeParameter { name, bounds }, _)
                if !env.get(name).is_some_and(Value::is_known) =>
            {
                env.bindings.push((name, value.clone()));
                self.unify_each(file, bounds, std::iter::repeat(value), env, depth);
            }
            (Expr::Instance(inner), _) => self.unify(file, inner, value, env, depth + 1),
            (Expr::TypeOf(inner), Value::Type(typed)) => {
                self.unify(file, inner, &Value::Instance(typed.clone()), env, depth + 1)
            }
            (Expr::Tuple(items), Value::Tuple(values)) => {
                self.unify_each(file, items, values.iter(), env, depth)
            }
            (Expr::Either(items) | Expr::All(items), _) => {
                self.unify_each(file, items, std::iter::repeat(value), env, depth)
            }
            (Expr::Function { result, .. }, _)
                if self.has_unbound_parameters(file, result, env, 0) =>
            {
                let given = self.result_without_arguments(value);
                self.unify(file, result, &given, env, depth + 1);
            }
            (Expr::Applied { head, arguments }, _)
                if let Some(position) =
                    self.result_among_arguments(file, head, arguments.len()) =>
            {
                let given = self.result_without_arguments(value);
                self.unify(file, semantics.list(arguments)[position], &given, env, depth + 1);
            }
            (Expr::Applied { head, arguments }, _) => {
                let generic = self.instance_named_by(file, head, arguments.len(), &Env::default());
                self.unify_arguments(file, &generic, arguments, value, env, depth);
            }
            (Expr::Builtin { name, arguments }, _) => {
                let generic = self.builtin(file, name, Vec::new());
                self.unify_arguments(file, &generic, arguments, value, env, depth);
            }
            _ => {}
        }
    }

    /// Which type argument is the result, for a named function type such as C#'s `Func<A, R>`.
    fn result_among_arguments(
        &mut self,
        file: FileId,
        head: ExprId,
        arity: usize,
    ) -> Option<usize> {
        let meaning = self.meaning(file, head, &Env::default());
        let Value::Named(named) = self.with_arity(&meaning, arity) else { return None };
        let alias = named.bounds.first()?.definition;
        let semantics = self.semantics(alias.file);
        let Expr::Function { result, .. } = semantics.expr(self.definition(alias).shape.value)
        else {
            return None;
        };
        let Expr::TypeParameter { name, .. } = semantics.expr(semantics.seen_through(result))
        else {
            return None;
        };
        self.type_parameter_names(alias).take(arity).position(|parameter| parameter == name)
    }

    fn unify_each<'v>(
        &mut self,
        file: FileId,
        written: ExprList,
        values: impl Iterator<Item = &'v Value<'s>>,
        env: &mut Env<'s>,
        depth: u32,
    ) where
        's: 'v,
    {
        for (written, value) in self.semantics(file).list(written).iter().zip(values) {
            self.unify(file, *written, value, env, depth + 1);
        }
    }

    fn unify_arguments(
        &mut self,
        file: FileId,
        generic: &Value<'s>,
        written: ExprList,
        value: &Value<'s>,
        env: &mut Env<'s>,
        depth: u32,
    ) {
        let Some(generic) = definition_of(generic) else { return };
        if let Some(typed) = self.as_ancestor(value, generic) {
            return self.unify_each(file, written, typed.arguments.iter(), env, depth);
        }
        // A lambda stands for an interface with one method, whose result it then shows.
        if let (Value::Written(_) | Value::Named(_), Some(method)) =
            (value, self.sole_abstract_method(generic))
        {
            let (result, mut inner) = (self.result_without_arguments(value), Env::default());
            self.unify(
                method.file,
                self.definition(method).shape.value,
                &result,
                &mut inner,
                depth + 1,
            );
            let arguments: Vec<_> = self
                .type_parameter_names(generic)
                .map(|name| inner.get(name).cloned().unwrap_or(Value::Unknown))
                .collect();
            self.unify_each(file, written, arguments.iter(), env, depth);
        }
    }
}
