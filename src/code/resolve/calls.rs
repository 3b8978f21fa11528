//! What a call gives, and what the operators and patterns give that imply one.

use std::rc::Rc;

use super::resolver::Resolver;
use super::value::{
    BoundDefinition, Env, ModuleRef, Named, Outside, OutsideRole, Typed, Value, definitions_in,
};
use crate::code::Kind;
use crate::code::languages::Scoping;
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, ExprList, Mark, Space};
use crate::code::snapshot::DefId;

/// So many of a file's definitions are searched for the name of a type.
const MAX_SIGNATURES: usize = 1000;

/// The arguments of a call, which are only evaluated when they matter.
#[derive(Clone, Copy)]
pub(super) struct CallArguments<'e, 's> {
    pub file: FileId,
    pub list: ExprList,
    pub env: &'e Env<'s>,
}

impl<'s> Resolver<'s> {
    /// `callee` must be settled.
    pub(super) fn result_of(
        &mut self,
        callee: &Value<'s>,
        arguments: CallArguments<'_, 's>,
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
            Value::Type(typed) => match self.typed_allocator(typed) {
                Some(allocator) => self.result_of(&allocator, arguments),
                None => self.construct(callee, arguments),
            },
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
            Value::Outside(outside) if self.is_written_as_type(arguments.file, outside) => {
                self.construct(callee, arguments)
            }
            Value::Outside(outside) => self.result_of_outside(outside, Some(arguments)),
            // In Kotlin and Swift a type from outside is called like a function, and nothing tells which it is.
            Value::Module(ModuleRef::Namespace(..)) => Value::Unknown,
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

    /// Python calls a class as it does a function. One from a package is told by the file's
    /// signatures, which name it as a type.
    fn is_written_as_type(&self, file: FileId, callee: &Outside<'s>) -> bool {
        let (facts, semantics) = (self.facts(file), self.semantics(file));
        if self.scoping(file).allocator.is_none()
            || callee.role != OutsideRole::Path
            || callee.is_standard
        {
            return false;
        }
        let is_it = |written: &ExprId| {
            matches!(semantics.expr(*written), Expr::Instance(_))
                && semantics.final_name(*written) == callee.path.last().copied()
        };
        facts.definitions.iter().take(MAX_SIGNATURES).any(|found| {
            semantics.list(found.shape.parameters).iter().any(is_it)
                || found.shape.is(Mark::Typed) && is_it(&found.shape.value)
        })
    }

    /// A class's own `__new__`, if that says that it gives something else than a value of the class.
    fn typed_allocator(&mut self, class: &Rc<Typed<'s>>) -> Option<Value<'s>> {
        let (id, semantics) = (class.definition, self.semantics(class.definition.file));
        let allocator = *self
            .children(id.file, Some(id.index), self.scoping(id.file).allocator?, Space::Callee)
            .first()?;
        let shape = self.definition(allocator).shape;
        let is_other = match semantics.expr(semantics.seen_through(shape.value)) {
            Expr::Name { name, .. } => name != self.definition(id).name,
            Expr::Tuple(_) => true,
            _ => false,
        };
        if shape.is(Mark::Typed) && is_other { Value::named([allocator]) } else { None }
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
            CallArguments { file: self.home, list: ExprList::default(), env: &Env::default() };
        let method = self.settle(method);
        self.result_of(&method, arguments)
    }

    fn result_of_function(
        &mut self,
        named: &Named<'s>,
        bound: &BoundDefinition<'s>,
        arguments: CallArguments<'_, 's>,
    ) -> Value<'s> {
        let (id, definition) = (bound.definition, self.definition(bound.definition));
        if let (Kind::Constant, Some(holder)) = (definition.kind, self.enclosing(id)) {
            return self.instance_inferred_from(holder, named, bound, arguments);
        }
        let mut env = bound.env.clone();
        self.bind_type_parameters(id, &named.type_arguments, &mut env);
        if definition.kind == Kind::Macro && !definition.shape.type_parameters.is_empty() {
            let given = self.values(arguments.file, arguments.list, arguments.env);
            self.bind_type_parameters(id, &given, &mut env);
        }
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
        arguments: CallArguments<'_, 's>,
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
        maker: &BoundDefinition<'s>,
        arguments: CallArguments<'_, 's>,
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

    /// The project's constructors that making a value of the class may run, its own or inherited.
    pub fn constructors_of(&mut self, class: DefId) -> Vec<DefId> {
        let found = self.constructors(&Typed::bare(class)).unwrap_or(Value::Unknown);
        definitions_in(&found).into_iter().filter(|id| !id.file.is_prelude()).collect()
    }

    pub(super) fn own_constructors(&mut self, class: DefId) -> Vec<DefId> {
        let (scoping, mut found) = (self.scoping(class.file), Vec::new());
        for name in scoping.constructors {
            let name = if *name == Scoping::TYPE_NAME { self.definition(class).name } else { name };
            found.extend(self.own_members(class, name, Space::Constructor, false));
        }
        found
    }
}
