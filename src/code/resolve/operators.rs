//! What operators, loops and patterns give.

use super::calls::CallArguments;
use super::resolver::Resolver;
use super::value::{Env, Value, definition_of};
use crate::code::Kind;
use crate::code::languages::Modules;
use crate::code::layout::FileId;
use crate::code::semantics::{ExprList, Mark, Space};

impl<'s> Resolver<'s> {
    /// What the methods give that an operator or a loop calls, as `Expr::Implied` describes.
    pub(super) fn implied_result(
        &mut self,
        operand: &Value<'s>,
        methods: &'s str,
        arguments: CallArguments<'_, 's>,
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
        // So it does for a function.
        if matches!(operand, Value::Named(_))
            && !arguments.list.is_empty()
            && self.scoping(self.home).is_dynamic
        {
            return operand.clone();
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
            (_, Some(methods)) => self.implied_result(
                of,
                methods,
                CallArguments { file, list: ExprList::default(), env: &Env::default() },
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
