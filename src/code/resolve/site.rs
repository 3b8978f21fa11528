//! What the text of a use tells, whatever its names turn out to mean.

use super::definitions::{DefinitionNature, nature_of};
use super::resolver::Resolver;
use super::targets::Targets;
use super::value::{Env, Value};
use super::verdict::UseVerdict;
use crate::code::languages::Modules;
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, ExprList, Mark, Space};
use crate::code::{Call, Definition, Kind};

/// How a use is written. This decides its verdict where its meaning is unknown.
///
/// `cart.total(1)` has arguments, a receiver and the qualifier `cart`. If nothing is known of
/// `cart`, the call is possible for a method `total`, and elsewhere for a method `save`.
#[derive(Clone, Copy)]
pub(super) struct UseSite<'s> {
    /// It is `None` unless the use is a call.
    pub arguments: Option<ExprList>,
    /// The verdict if nothing is known of what it means.
    pub if_unknown: UseVerdict,
    /// It names the type to look in, as `super.f()` does, so no override can take the call.
    pub is_direct: bool,
    /// The name before the last dot.
    pub qualifier: Option<&'s str>,
    pub has_receiver: bool,
    /// How many aliases have been followed to get here.
    pub aliases: u32,
}

impl<'s> Resolver<'s> {
    pub(super) fn callee_of(&self, call: &Call) -> Option<(ExprId, ExprList)> {
        match self.semantics(self.home).expr(call.expr) {
            Expr::Call { callee, arguments } | Expr::New { of: callee, arguments } => {
                Some((callee, arguments))
            }
            _ => None,
        }
    }

    /// In a method that is no constructor, a bare `super` calls the method that it overrides.
    pub(super) fn callee_meaning(&mut self, callee: ExprId) -> Value<'s> {
        let (facts, meaning) =
            (self.facts(self.home), self.meaning(self.home, callee, &Env::default()));
        let byte = match facts.semantics.expr(callee) {
            Expr::Super { byte } => byte,
            Expr::This { .. } if !self.scoping(self.home).is_dynamic => {
                return Self::type_of(&meaning);
            }
            Expr::Name { name, space: Space::Type, byte } => {
                let class = self.attribute_named(name, byte, &meaning).unwrap_or(meaning);
                return self.with_arity(&class, 0);
            }
            Expr::Applied { .. } if self.scoping(self.home).call_method.is_none() => {
                return self.with_arity(&meaning, 0);
            }
            _ => return meaning,
        };
        match (facts.function_around(facts.enclosing_at(byte)), &meaning) {
            (Some(method), _) if self.is_overriding_by_name(method) => {
                self.member(&meaning, method.name, Space::Callee)
            }
            (_, Value::All(bases)) => {
                let is_class = |base: &&Value| !matches!(base, Value::Instance(typed) if self.definition(typed.definition).kind == Kind::Interface);
                bases.iter().find(is_class).map_or(Value::Unknown, Self::type_of)
            }
            _ => Self::type_of(&meaning),
        }
    }

    /// Ruby's constructor is a method like any other.
    fn is_overriding_by_name(&self, method: &Definition) -> bool {
        !method.shape.is(Mark::Constructor) || self.scoping(self.home).sends_to_self
    }

    pub(super) fn site(&mut self, targets: &Targets, file: FileId, expr: ExprId) -> UseSite<'s> {
        let (semantics, language) = (self.semantics(file), self.snapshot.language(self.home));
        let scoping = &language.scoping;
        let mut site = UseSite {
            arguments: None,
            if_unknown: UseVerdict::Elsewhere,
            is_direct: false,
            qualifier: None,
            has_receiver: false,
            aliases: 0,
        };
        let (has_members, has_others) =
            (targets.has_any(language, true), targets.has_any(language, false));
        let may_be_meant = match semantics.expr(semantics.seen_through(expr)) {
            Expr::Name { name, .. } => {
                let is_imported = || semantics.imports.iter().any(|import| import.name == name);
                (name == targets.name || is_imported())
                    && (has_others || has_members && scoping.has_implicit_self)
            }
            Expr::Member { of, name, .. } => {
                (site.qualifier, site.has_receiver) = (semantics.final_name(of), true);
                site.is_direct = self.names_a_type(file, of);
                // Unless it is plainly a value, the receiver may be a module.
                let is_value = matches!(
                    semantics.expr(of),
                    Expr::Local { .. } | Expr::This { .. } | Expr::Call { .. } | Expr::New { .. }
                );
                let may_be_module = match semantics.expr(of) {
                    Expr::Name { space, .. } | Expr::Member { space, .. }
                        if scoping.modules == Modules::Headers =>
                    {
                        space == Space::Type
                    }
                    _ => scoping.is_dynamic || !is_value && scoping.modules != Modules::Headers,
                };
                name == targets.name && (has_members || has_others && may_be_module)
            }
            Expr::Super { byte } => {
                site.is_direct = true;
                let facts = self.facts(file);
                has_members
                    && facts.function_around(facts.enclosing_at(byte)).is_some_and(|method| {
                        method.name == targets.name && self.is_overriding_by_name(method)
                    })
            }
            _ => false,
        };
        if may_be_meant {
            site.if_unknown = UseVerdict::Possible;
        }
        if targets.is_empty() && semantics.final_name(expr) == Some(targets.name) {
            site.if_unknown = targets.verdict_on_unknown(site);
        }
        site
    }

    /// Whether a receiver is `super`, or the name of a type.
    fn names_a_type(&mut self, file: FileId, receiver: ExprId) -> bool {
        match self.semantics(file).expr(receiver) {
            Expr::Super { .. } => true,
            Expr::Name { .. } | Expr::Member { .. } | Expr::Applied { .. } => {
                match self.meaning(file, receiver, &Env::default()) {
                    // The argument chooses among the implementations of an Elixir protocol.
                    _ if self.scoping(file).has_closed_modules => false,
                    meaning if self.scoping(file).modules == Modules::Lua => {
                        self.is_table(&meaning)
                    }
                    Value::Named(named) => named.bounds.iter().all(|bound| {
                        nature_of(self.definition(bound.definition)) == DefinitionNature::Type
                    }),
                    _ => false,
                }
            }
            _ => false,
        }
    }
}
