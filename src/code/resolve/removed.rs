//! Calls that still name a definition where it no longer is.

use super::resolver::Resolver;
use super::targets::Targets;
use super::value::{Env, Module, Value};
use crate::code::Call;
use crate::code::name::segments;
use crate::code::semantics::Expr;

impl Resolver<'_> {
    /// Whether a call leads nowhere in the project, by way of the file or the type that a target
    /// was removed from. A module that is gone looks like a package from outside.
    pub fn names_removed(&mut self, targets: &Targets, call: &Call) -> bool {
        let (Some((callee, _)), false) = (self.callee_of(call), targets.removed_from.is_empty())
        else {
            return false;
        };
        let is_old_home = |name: &str| targets.removed_from.contains(&name);
        match self.callee_meaning(callee) {
            Value::Outside(outside) => {
                return !outside.is_standard && outside.path.iter().any(|name| is_old_home(name));
            }
            Value::Module(Module::Namespace(path, _)) => {
                return path.iter().any(|name| is_old_home(name));
            }
            meaning if meaning.is_known() => return false,
            _ => {}
        }
        let semantics = self.semantics(self.home);
        let root = semantics.spelled_path(callee).first().copied();
        let mut imports = semantics.imports.iter().filter(|import| Some(import.name) == root);
        if imports.any(|import| {
            import.module.split('/').flat_map(segments).chain(import.item).any(is_old_home)
        }) {
            return true;
        }
        match semantics.expr(callee) {
            Expr::Member { of, .. } => match self.value(self.home, of, &Env::default()) {
                Value::Instance(typed) | Value::Type(typed) => {
                    is_old_home(self.definition(typed.definition).name)
                }
                _ => false,
            },
            _ => is_old_home(self.snapshot.layout.file(self.home).module_name()),
        }
    }
}
