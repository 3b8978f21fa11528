//! Choosing among functions of one name by a call's arguments.

use std::cmp::Reverse;

use super::calls::CallArguments;
use super::resolver::Resolver;
use super::value::{BoundDefinition, Env, Named, Value, definition_of};
use crate::code::languages::Modules;
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, Mark};
use crate::code::snapshot::DefId;

/// The functions that a call may mean, best first. There is at least one.
pub(super) struct ChosenOverloads<'s> {
    pub bounds: Vec<BoundDefinition<'s>>,
    /// How many of them suit the arguments best.
    best: usize,
    /// None takes as many arguments as the call has.
    pub is_misfit: bool,
}

/// How well an argument suits a parameter.
#[derive(Clone, Copy, PartialEq)]
enum Suitability {
    No,
    Unknown,
    Perhaps,
    Inherits,
    Exact,
}

impl<'s> ChosenOverloads<'s> {
    pub fn best(&self) -> &[BoundDefinition<'s>] {
        &self.bounds[..self.best]
    }
}

impl<'s> Resolver<'s> {
    pub(super) fn choose(
        &mut self,
        named: &Named<'s>,
        arguments: CallArguments<'_, 's>,
    ) -> ChosenOverloads<'s> {
        let semantics = self.semantics(arguments.file);
        let given = semantics.list(arguments.list);
        let is_countable =
            !given.iter().any(|argument| semantics.expr(*argument) == Expr::Unplaced);
        let takes_them = |bound: &&BoundDefinition| {
            let count =
                given.len().saturating_sub(self.receiver_arguments(named, bound.definition));
            !is_countable || self.definition(bound.definition).shape.takes(count)
        };
        let mut bounds: Vec<_> = named.bounds.iter().filter(takes_them).cloned().collect();
        // In C++ only the declaration has the defaults.
        if self.scoping(arguments.file).modules == Modules::Headers {
            for other in &named.bounds {
                let id = other.definition;
                if bounds.iter().all(|bound| bound.definition != id)
                    && bounds.iter().any(|bound| self.have_same_parameters(bound.definition, id))
                {
                    bounds.push(other.clone());
                }
            }
        }
        let is_misfit = bounds.is_empty();
        if is_misfit {
            bounds.clone_from(&named.bounds);
        }
        // Where a function has signatures of its own, as in TypeScript, its body's is none of them.
        let is_signature =
            |bound: &BoundDefinition| self.definition(bound.definition).shape.is(Mark::Declaration);
        if self.scoping(arguments.file).is_dynamic && bounds.iter().any(is_signature) {
            bounds.retain(is_signature);
        }
        if bounds.len() == 1 || is_misfit || !is_countable {
            return ChosenOverloads { best: bounds.len(), bounds, is_misfit };
        }
        self.by_argument_types(named, bounds, arguments)
    }

    fn by_argument_types(
        &mut self,
        named: &Named<'s>,
        bounds: Vec<BoundDefinition<'s>>,
        arguments: CallArguments<'_, 's>,
    ) -> ChosenOverloads<'s> {
        let values = self.values(arguments.file, arguments.list, arguments.env);
        let mut scored = Vec::new();
        let mut is_in_doubt = false;
        for bound in &bounds {
            let (file, shape) = (bound.definition.file, self.definition(bound.definition).shape);
            let parameters = self.semantics(file).list(shape.parameters);
            let given = values.iter().skip(self.receiver_arguments(named, bound.definition));
            let fixed =
                parameters.len() - usize::from(shape.is(Mark::Variadic) && !parameters.is_empty());
            let suits: Vec<_> = given
                .zip(&parameters[..fixed])
                .map(|(value, written)| self.suitability(file, *written, value))
                .collect();
            if !suits.contains(&Suitability::No) {
                is_in_doubt |= suits.contains(&Suitability::Unknown);
                let points = |suits: &Suitability| match suits {
                    Suitability::Exact => 3,
                    Suitability::Inherits => 2,
                    _ => 0,
                };
                scored.push((
                    (!shape.is(Mark::Variadic), suits.iter().map(points).sum::<u32>()),
                    bound.clone(),
                ));
            }
        }
        scored.sort_by_key(|(score, _)| Reverse(*score));
        let Some((top, _)) = scored.first() else {
            return ChosenOverloads { best: bounds.len(), bounds, is_misfit: false };
        };
        let best = scored.iter().take_while(|(score, _)| score == top).count();
        let kept = if is_in_doubt { scored.len() } else { best };
        ChosenOverloads {
            bounds: scored.into_iter().take(kept).map(|(_, bound)| bound).collect(),
            best,
            is_misfit: false,
        }
    }

    fn suitability(&mut self, file: FileId, written: ExprId, argument: &Value<'s>) -> Suitability {
        let parameter = self.without_type_arguments(file, written);
        let mut best = Suitability::No;
        for parameter in parameter.alternatives() {
            let suits = match (parameter, argument) {
                (_, Value::Unknown | Value::Either(_)) => Suitability::Unknown,
                (Value::Instance(wanted), Value::Instance(given))
                    if wanted.definition == given.definition =>
                {
                    Suitability::Exact
                }
                (Value::Instance(wanted), Value::Instance(_))
                    if self.as_ancestor(argument, wanted.definition).is_some() =>
                {
                    Suitability::Inherits
                }
                (Value::Instance(wanted), Value::Instance(given)) => {
                    let scoping = self.scoping(file);
                    let is_any = scoping.root_type == Some(self.definition(wanted.definition).name)
                        || scoping.is_dynamic;
                    let is_closed = self.lineage(given).iter().all(|ancestor| {
                        definition_of(ancestor).is_some_and(|id| !id.file.is_prelude())
                    });
                    let is_foreign =
                        given.definition.file.is_prelude() && !wanted.definition.file.is_prelude();
                    if !is_any && (is_closed || is_foreign) && !scoping.has_conversions {
                        Suitability::No
                    } else {
                        Suitability::Perhaps
                    }
                }
                (Value::Outside(wanted), Value::Outside(given))
                    if wanted.path.last() == given.path.last() =>
                {
                    Suitability::Exact
                }
                (_, Value::Outside(given)) if given.path.is_empty() => Suitability::Unknown,
                (Value::Written(_), Value::Written(_)) => Suitability::Inherits,
                _ => Suitability::Perhaps,
            };
            best = if suits as u8 > best as u8 { suits } else { best };
        }
        best
    }

    /// How many of a call's arguments stand for the receiver, as in `Base.save(self)`.
    pub(super) fn receiver_arguments(&self, named: &Named<'s>, function: DefId) -> usize {
        let definition = self.definition(function);
        let is_given = if definition.is_extension() {
            // It is called like any function where it is found in the class that holds it.
            let holder = self.facts(function.file).parent(definition);
            named.receiver.is_some_and(|receiver| holder == Some(self.definition(receiver).name))
        } else {
            named.is_through_type && !definition.shape.is(Mark::Static)
        };
        usize::from(is_given && definition.shape.is(Mark::Receiver))
    }

    /// Whether one method takes the place of the other in a type that has both. A type parameter
    /// matches anything, since a subtype may replace it.
    pub(super) fn have_same_parameters(&self, a: DefId, b: DefId) -> bool {
        let names = |id: DefId| {
            let semantics = self.semantics(id.file);
            semantics.list(self.definition(id).shape.parameters).iter().map(|written| {
                match semantics.expr(semantics.seen_through(*written)) {
                    Expr::Builtin { name, .. } => Some(name),
                    _ => semantics.final_name(*written),
                }
            })
        };
        names(a).len() == names(b).len()
            && names(a).zip(names(b)).all(|(a, b)| a.is_none() || b.is_none() || a == b)
    }

    /// Whether two functions may take and give the same types.
    pub(super) fn have_same_signature(&mut self, a: DefId, b: DefId) -> bool {
        let mut types = |id: DefId| {
            let shape = self.definition(id).shape;
            let result = if shape.is(Mark::Typed) {
                self.value(id.file, shape.value, &Env::default())
            } else {
                Value::Tuple([].into())
            };
            Value::Tuple(
                [
                    Value::Tuple(self.values(id.file, shape.parameters, &Env::default()).into()),
                    result,
                ]
                .into(),
            )
        };
        may_be_same_type(&types(a), &types(b))
    }
}

fn may_be_same_type(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Tuple(a), Value::Tuple(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| may_be_same_type(a, b))
        }
        (Value::Tuple(_), _) | (_, Value::Tuple(_)) => false,
        (Value::Instance(a), Value::Instance(b)) => a.definition == b.definition,
        // Outside the project two names may be one type, as `byte` and `uint8` are.
        (Value::Instance(_), Value::Outside(outside))
        | (Value::Outside(outside), Value::Instance(_)) => outside.path.len() > 1,
        _ => true,
    }
}
