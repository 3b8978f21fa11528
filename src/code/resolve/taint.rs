//! Whether a value may hold one of the project's, which a package could then hand back.

use super::calls::CallArguments;
use super::resolver::Resolver;
use super::value::{ModuleRef, NamespaceOrigin, Value};
use crate::code::semantics::Expr;

/// How deep a value is searched for the project's own.
const MAX_TAINT_DEPTH: u32 = 4;

impl<'s> Resolver<'s> {
    pub(super) fn pass_project_values(&mut self, arguments: CallArguments<'_, 's>) -> bool {
        let semantics = self.semantics(arguments.file);
        semantics.list(arguments.list).iter().any(|argument| {
            // Most arguments are literals, and need no look-up.
            if matches!(semantics.expr(*argument), Expr::Builtin { arguments, .. } if arguments.is_empty()) {
                return false;
            }
            let value = self.value(arguments.file, *argument, arguments.env);
            self.may_hold_project_values(&value)
        })
    }

    pub(super) fn may_hold_project_values(&self, value: &Value<'s>) -> bool {
        self.is_tainted(value, 0)
    }

    fn is_tainted(&self, value: &Value<'s>, depth: u32) -> bool {
        let any = |values: &[Value<'s>]| {
            values.iter().any(|inner| depth >= MAX_TAINT_DEPTH || self.is_tainted(inner, depth + 1))
        };
        match value {
            Value::Nothing | Value::Overridable => false,
            Value::Outside(outside) => outside.is_tainted,
            Value::Instance(typed) | Value::Type(typed) if typed.definition.file.is_prelude() => {
                let definition = self.definition(typed.definition);
                let is_root =
                    self.scoping(typed.definition.file).root_type == Some(definition.name);
                is_root
                    || typed.arguments.len() < definition.shape.type_parameters.len()
                    || any(&typed.arguments)
            }
            Value::Tuple(items) | Value::Either(items) | Value::All(items) => any(items),
            Value::Module(ModuleRef::Namespace(_, origin)) => *origin != NamespaceOrigin::Import,
            _ => true,
        }
    }
}
