//! Calls that spell a name differently: in another letter case, as an assignment, or as the
//! queueing of a job.

use super::position::Callee;
use super::resolver::Resolver;
use super::site::UseSite;
use super::targets::Targets;
use super::value::{Env, Value, definitions_in};
use super::verdict::UseVerdict;
use crate::code::facts::Spelling;
use crate::code::semantics::{Expr, Space};
use crate::code::{Call, Kind, LANGUAGES};

impl<'a> Targets<'a> {
    /// What an assignment spells to call the setter that is asked for: `total` for `total=`.
    pub fn assigned_name(&self) -> Option<&'a str> {
        let ends_in_word = |name: &&str| name.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        self.name.strip_suffix('=').filter(ends_in_word)
    }

    /// The methods that queue a job, if its `perform` is asked for.
    pub fn queueing_names(&self) -> &'static [&'static str] {
        for language in LANGUAGES {
            if let Some((method, queueing)) = language.scoping.deferred_method
                && method == self.name
                && self.has_any(language, true)
            {
                return queueing;
            }
        }
        &[]
    }
}

impl<'s> Resolver<'s> {
    /// `None` if the call means just what it spells.
    pub(super) fn judge_spelling(
        &mut self,
        targets: &Targets,
        call: &Call,
        site: UseSite<'s>,
    ) -> Option<UseVerdict> {
        if targets.queueing_names().contains(&call.name) {
            let job = self.queued_job(call).unwrap_or(Value::Nothing);
            let if_unknown = if matches!(job, Value::Nothing) {
                UseVerdict::Elsewhere
            } else {
                UseVerdict::Possible
            };
            return Some(self.judge(targets, &job, UseSite { if_unknown, ..site }));
        }
        let is_setter = matches!(call.spelling, Spelling::Assigned | Spelling::Updated)
            && targets.assigned_name() == Some(call.name);
        let is_in_other_case = self.scoping(self.home).ignores_case
            && call.name != targets.name
            && call.name.eq_ignore_ascii_case(targets.name);
        if is_setter || is_in_other_case && !matches!(self.callee(call), Callee::Defined(_)) {
            return self.judge_respelt(targets, call, site);
        }
        // Only an attribute has its getter and its setter under one name.
        let is_only_method = |id| self.definition(id).kind != Kind::Field;
        let is_not_read = call.spelling == Spelling::Assigned
            && !targets.is_empty()
            && targets.definitions().all(is_only_method);
        if is_not_read { Some(UseVerdict::Elsewhere) } else { None }
    }

    /// `Job.perform_later` runs the `perform` of a new `Job`, and so does `Job.set(…).perform_later`.
    /// It is `None` for any other call, and where the project defines the method that is called.
    pub(super) fn queued_job(&mut self, call: &Call) -> Option<Value<'s>> {
        let (method, queueing) = self.scoping(self.home).deferred_method?;
        let (callee, _) = self.callee_of(call)?;
        if !queueing.contains(&call.name)
            || !definitions_in(&self.callee_meaning(callee)).is_empty()
        {
            return None;
        }
        let (file, semantics, env) = (self.home, self.semantics(self.home), Env::default());
        let job = match semantics.expr(callee) {
            Expr::Member { mut of, .. } => {
                if let Expr::Call { callee, .. } = semantics.expr(of)
                    && let Expr::Member { of: class, name: "set", .. } = semantics.expr(callee)
                {
                    of = class;
                }
                let class = self.value(file, of, &env);
                self.instance_of(file, &class)
            }
            _ => self.own_instance(file, call.place.byte, &env),
        };
        Some(self.member(&job, method, Space::Callee))
    }

    /// The verdict on a call if it spelt the name as the targets do.
    fn judge_respelt(
        &mut self,
        targets: &Targets,
        call: &Call,
        mut site: UseSite<'s>,
    ) -> Option<UseVerdict> {
        let (file, semantics) = (self.home, self.semantics(self.home));
        let is_construction = matches!(semantics.expr(call.expr), Expr::New { .. });
        let mut definitions = targets.definitions().map(|id| self.definition(id));
        let target = definitions.find(|found| {
            let fits =
                if is_construction { found.kind.is_type() } else { found.kind.is_callable() };
            fits && found.name == targets.name && site.has_receiver == (found.kind == Kind::Method)
        })?;
        let meaning = match semantics.expr(self.callee_of(call)?.0) {
            Expr::Name { space, byte, .. } => self.look_up(file, target.name, space, byte),
            Expr::Member { of, space, .. } => {
                let of = self.value(file, of, &Env::default());
                self.member(&of, target.name, space)
            }
            _ => Value::Unknown,
        };
        site.if_unknown =
            if is_construction { UseVerdict::Elsewhere } else { UseVerdict::Possible };
        Some(self.judge(targets, &meaning, site))
    }
}
