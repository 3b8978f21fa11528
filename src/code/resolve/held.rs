//! The calls of a function that only has the name of the variable or the entry which holds it.
//! Names are resolved without such functions, so they are told by the variable.

use super::resolver::Resolver;
use super::targets::Targets;
use super::verdict::UseVerdict;
use crate::code::semantics::{Expr, ExprId};

impl Resolver<'_> {
    /// `verdict` is the one for the other targets.
    pub(super) fn among_held(
        &self,
        targets: &Targets,
        callee: ExprId,
        verdict: UseVerdict,
    ) -> UseVerdict {
        match self.semantics(self.home).expr(callee) {
            _ if matches!(verdict, UseVerdict::Resolved(_)) => verdict,
            Expr::Local { declared_at, value } => {
                // The variable may be declared first and given the function later, so that it can recur.
                let facts = self.facts(self.home);
                let around = facts.enclosing_at(declared_at);
                let held = targets.held.iter().filter(|id| id.file == self.home);
                let mut held = held.filter(|id| self.definition(**id).enclosing == around);
                match held.clone().find(|id| self.definition(**id).place.byte == declared_at) {
                    Some(id) if !matches!(facts.semantics.expr(value), Expr::Either(_)) => {
                        UseVerdict::Resolved(Some(*id))
                    }
                    _ if held.any(|id| self.definition(*id).place.byte >= declared_at) => {
                        UseVerdict::Possible
                    }
                    _ => verdict,
                }
            }
            Expr::Member { .. } if targets.has_held_entry => UseVerdict::Possible,
            _ => verdict,
        }
    }
}
