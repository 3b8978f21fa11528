//! Whether a use of a name reaches one of the targets.

use super::calls::CallArguments;
use super::definitions::{DefinitionNature, nature_of};
use super::resolver::Resolver;
use super::site::UseSite;
use super::targets::Targets;
use super::value::{BoundDefinition, Env, ModuleRef, Named, NamespaceOrigin, Value};
use super::verdict::UseVerdict;
use crate::code::facts::Spelling;
use crate::code::semantics::{Expr, ExprId, ExprList, Mark, Space};
use crate::code::snapshot::DefId;
use crate::code::{Call, Kind};

/// What lies behind more aliases than this is possible.
const MAX_ALIASES: u32 = 24;

impl<'s> Resolver<'s> {
    pub fn judge_call(&mut self, targets: &Targets, call: &Call) -> UseVerdict {
        let Some((callee, arguments)) = self.callee_of(call) else { return UseVerdict::Elsewhere };
        let mut site =
            UseSite { arguments: Some(arguments), ..self.site(targets, self.home, callee) };
        // Without a definition, every call that is spelt so counts, even one of a parameter.
        if targets.is_empty() && targets.outside.is_none() && call.name == targets.name {
            site.if_unknown = UseVerdict::Possible;
        }
        // C#'s `new(…)` and Swift's `.init(…)` leave the type to their context.
        let semantics = self.semantics(self.home);
        let lacks_type = match semantics.expr(callee) {
            Expr::Unknown | Expr::TypeOf(_) => call.spelling == Spelling::Implicit,
            Expr::Member { of: ExprId::UNKNOWN, name, .. } => {
                self.scoping(self.home).constructors.contains(&name)
            }
            _ => false,
        };
        if lacks_type && !targets.constructed.is_empty() {
            site.if_unknown = UseVerdict::Possible;
        }
        if let Some(verdict) = self.judge_spelling(targets, call, site) {
            return verdict;
        }
        let meaning = self.callee_meaning(callee);
        let meaning = self.implementation_called(call.expr, &meaning).unwrap_or(meaning);
        let verdict = match self.judge(targets, &meaning, site) {
            UseVerdict::Elsewhere if self.may_reach_after_test(targets, call, site) => {
                UseVerdict::Possible
            }
            verdict => verdict,
        };
        let verdict = self.among_methods(targets, call, verdict);
        if targets.held.is_empty() || call.name != targets.name {
            return verdict;
        }
        self.among_held(targets, callee, verdict)
    }

    /// A receiver that has been tested for a type may hold more than it is declared or given.
    fn may_reach_after_test(&mut self, targets: &Targets, call: &Call, site: UseSite<'s>) -> bool {
        let semantics = self.semantics(self.home);
        let test = site.qualifier.and_then(|name| semantics.type_test_at(call.place.byte, name));
        let name = self.callee_of(call).and_then(|(callee, _)| semantics.final_name(callee));
        let (Some(test), Some(name)) = (test, name) else { return false };
        let receiver = self.value(self.home, test.value, &Env::default());
        let method = self.member(&receiver, name, Space::Callee);
        self.judge(targets, &method, site).may_reach()
    }

    /// For a use that is no call.
    pub fn judge_expression(&mut self, targets: &Targets, expr: ExprId) -> UseVerdict {
        let (site, meaning) = (self.site(targets, self.home, expr), self.meaning_of_word(expr));
        self.judge(targets, &meaning, site)
    }

    /// For what a variable, an export or a type alias is given.
    pub fn judge_alias(&mut self, targets: &Targets, value: ExprId) -> UseVerdict {
        let named = self.semantics(self.home).seen_through(value);
        match self.judge_expression(targets, named) {
            UseVerdict::Elsewhere if !targets.constructed.is_empty() => {
                self.judge_construction(targets, named)
            }
            verdict => verdict,
        }
    }

    /// For making a value of a type that is written somewhere, with any arguments.
    pub fn judge_construction(&mut self, targets: &Targets, class: ExprId) -> UseVerdict {
        let named = self.semantics(self.home).seen_through(class);
        let site = UseSite {
            arguments: Some(ExprList::default()),
            ..self.site(targets, self.home, named)
        };
        let meaning = self.meaning(self.home, named, &Env::default());
        self.judge(targets, &meaning, site)
    }

    /// For the import at a position in the file's list.
    pub fn judge_import(&mut self, targets: &Targets, position: usize) -> UseVerdict {
        let arguments = if targets.counts_subtypes { Some(ExprList::default()) } else { None };
        let site = UseSite {
            arguments,
            if_unknown: UseVerdict::Possible,
            ..self.site(targets, self.home, ExprId::UNKNOWN)
        };
        let mut verdict = UseVerdict::Elsewhere;
        for space in [Space::Callee, Space::Type, Space::Macro] {
            match self
                .import_value(self.home, position, space)
                .map(|meaning| self.judge(targets, &meaning, site))
            {
                Some(resolved @ UseVerdict::Resolved(_)) => return resolved,
                Some(other) if space != Space::Macro => verdict = verdict.or(other),
                _ => {}
            }
        }
        verdict
    }

    /// For another definition of the name: whether it surely overrides a target, or a target
    /// overrides it. It is `None` if it surely does not.
    pub fn relation(&mut self, targets: &Targets, id: DefId) -> Option<bool> {
        let site = self.site(targets, self.home, ExprId::UNKNOWN);
        match self.judge_dispatch(targets, id, None, site) {
            _ if targets.contains(id) => Some(true),
            UseVerdict::Possible => Some(false),
            UseVerdict::Elsewhere
                if targets.members.is_empty() || self.definition(id).kind != Kind::Method =>
            {
                None
            }
            UseVerdict::Elsewhere => {
                self.overrides(targets, &Vec::from_iter(targets.definitions()), id)
            }
            _ => Some(true),
        }
    }

    pub(super) fn judge(
        &mut self,
        targets: &Targets,
        meaning: &Value<'s>,
        site: UseSite<'s>,
    ) -> UseVerdict {
        if site.aliases > MAX_ALIASES {
            return UseVerdict::Possible;
        }
        let behind = UseSite { aliases: site.aliases + 1, ..site };
        match meaning {
            Value::Either(alternatives) => {
                let is_overridable = alternatives
                    .iter()
                    .any(|alternative| matches!(alternative, Value::Overridable));
                let others = alternatives
                    .iter()
                    .filter(|alternative| !matches!(alternative, Value::Overridable));
                let verdicts: Vec<_> =
                    others.map(|alternative| self.judge(targets, alternative, behind)).collect();
                match verdicts.into_iter().reduce(UseVerdict::or).unwrap_or(site.if_unknown) {
                    UseVerdict::Elsewhere if is_overridable => site.if_unknown,
                    verdict => verdict,
                }
            }
            Value::Named(named) => self.judge_named(targets, named, site),
            Value::Type(typed)
                if targets.contains(typed.definition) && site.arguments.is_none() =>
            {
                UseVerdict::Resolved(Some(typed.definition))
            }
            Value::Type(typed) if site.arguments.is_some() => {
                let is_object = self.definition(typed.definition).shape.is(Mark::Static);
                let makers = if is_object {
                    self.method_that_calls(typed)
                } else {
                    self.constructors(typed)
                };
                let by_constructor = match makers {
                    Some(constructors) if !targets.constructed.is_empty() => {
                        self.judge(targets, &constructors, UseSite { is_direct: true, ..behind })
                    }
                    _ => UseVerdict::Elsewhere,
                };
                let is_wanted =
                    self.parts(typed.definition).into_iter().any(|part| targets.contains(part));
                match by_constructor {
                    UseVerdict::Resolved(_) => by_constructor,
                    _ if is_wanted => UseVerdict::Resolved(Some(typed.definition)),
                    _ => by_constructor,
                }
            }
            Value::Outside(outside) => self.judge_outside(targets, outside, site),
            Value::Module(ModuleRef::Namespace(path, NamespaceOrigin::Import)) => {
                self.judge(targets, &self.outside_path(path.to_vec(), false), behind)
            }
            Value::Module(ModuleRef::Namespace(..)) => site.if_unknown,
            Value::Module(module) => self
                .whole_export(module)
                .map_or(UseVerdict::Elsewhere, |whole| self.judge(targets, &whole, behind)),
            // A member of an object type may be any function.
            Value::Written(_) if site.has_receiver => site.if_unknown,
            Value::Unknown | Value::Nothing | Value::Overridable => site.if_unknown,
            _ if targets.is_empty() => site.if_unknown,
            _ => UseVerdict::Elsewhere,
        }
    }

    fn judge_named(
        &mut self,
        targets: &Targets,
        named: &Named<'s>,
        site: UseSite<'s>,
    ) -> UseVerdict {
        let has_overloads = self.scoping(self.home).has_overloads;
        let is_function = |bound: &BoundDefinition| {
            nature_of(self.definition(bound.definition)) == DefinitionNature::Function
        };
        let are_functions = named.bounds.iter().all(is_function);
        let (mut bounds, mut is_misfit) = (named.bounds.clone(), false);
        if let Some(list) = site.arguments
            && are_functions
            && has_overloads
        {
            let chosen =
                self.choose(named, CallArguments { file: self.home, list, env: &Env::default() });
            // A prelude declares only some of a method's overloads.
            is_misfit = chosen.is_misfit && !chosen.bounds[0].definition.file.is_prelude();
            bounds = chosen.bounds;
        }
        let verdicts: Vec<_> = bounds
            .iter()
            .map(|bound| (bound.definition, self.judge_definition(targets, named, bound, site)))
            .collect();
        let is_body = |id: DefId| !self.definition(id).shape.is(Mark::Declaration);
        let hits =
            verdicts.iter().filter(|(_, verdict)| matches!(verdict, UseVerdict::Resolved(_)));
        let Some(&(hit, resolved)) = hits.min_by_key(|(id, _)| !is_body(*id)) else {
            let verdict = verdicts
                .iter()
                .map(|(_, verdict)| *verdict)
                .reduce(UseVerdict::or)
                .unwrap_or(UseVerdict::Elsewhere);
            // The call must be of something that was not found.
            return if is_misfit { verdict.or(site.if_unknown) } else { verdict };
        };
        // A declaration is no rival of its body, and neither is a later assignment to the name.
        let is_rival = |id: DefId| {
            let is_same_function = is_body(id) != is_body(hit)
                && self.facts(id.file).parent(self.definition(id))
                    == self.facts(hit.file).parent(self.definition(hit));
            !is_same_function && (has_overloads && are_functions || id.file != hit.file)
        };
        let has_rival = verdicts
            .iter()
            .any(|(id, verdict)| !matches!(verdict, UseVerdict::Resolved(_)) && is_rival(*id));
        if has_rival || is_misfit { UseVerdict::Possible } else { resolved }
    }

    fn judge_definition(
        &mut self,
        targets: &Targets,
        named: &Named<'s>,
        bound: &BoundDefinition<'s>,
        site: UseSite<'s>,
    ) -> UseVerdict {
        let (id, definition) = (bound.definition, self.definition(bound.definition));
        let nature = nature_of(definition);
        if matches!(nature, DefinitionNature::Type | DefinitionNature::Alias)
            && site.arguments.is_some()
        {
            let class = self.settle(&Value::of_bounds(vec![bound.clone()]));
            let verdict =
                self.judge(targets, &class, UseSite { aliases: site.aliases + 1, ..site });
            return if targets.contains(id) && !verdict.may_reach() {
                UseVerdict::Resolved(Some(id))
            } else {
                verdict
            };
        }
        if targets.contains(id) {
            // In `Trait::method(…)` the types around the call choose an implementation.
            let names_trait = site.is_direct
                && self.scoping(self.home).has_only_traits()
                && named
                    .receiver
                    .is_some_and(|holder| self.definition(holder).kind == Kind::Interface);
            return if names_trait && site.arguments.is_some() {
                UseVerdict::Possible
            } else {
                UseVerdict::Resolved(Some(id))
            };
        }
        if targets.is_empty() && id.file.is_prelude() {
            return self.judge_prelude(targets, id, named.receiver);
        }
        let mut verdict = UseVerdict::Elsewhere;
        if definition.name == targets.name {
            verdict = self.judge_dispatch(targets, id, named.receiver, site);
        }
        let is_alias = nature == DefinitionNature::Alias
            || definition.shape.is(Mark::Alias)
            || nature == DefinitionNature::Holder
                && !definition.shape.is(Mark::Typed)
                && !definition.kind.is_callable();
        if verdict == UseVerdict::Elsewhere && is_alias {
            let written = definition.shape.value;
            let held =
                self.meaning(id.file, self.semantics(id.file).seen_through(written), &bound.env);
            let inner = UseSite {
                arguments: site.arguments,
                aliases: site.aliases + 1,
                ..self.site(targets, id.file, written)
            };
            return self.judge(targets, &held, inner);
        }
        verdict
    }
}
