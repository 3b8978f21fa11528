//! Uses that still name a definition where it no longer is.

use super::resolver::Resolver;
use super::targets::Targets;
use super::value::{Env, ModuleRef, Value, definitions_in};
use crate::code::Call;
use crate::code::name::segments;
use crate::code::semantics::{Expr, ExprId, Space};

impl Resolver<'_> {
    /// Whether a call leads nowhere in the project, by way of the file or the type that a target
    /// was removed from. A module that is gone looks like a package from outside.
    pub fn names_removed(&mut self, targets: &Targets, call: &Call) -> bool {
        if targets.removed_from.is_empty() {
            return false;
        }
        let Some((callee, _)) = self.callee_of(call) else { return false };
        let meaning = self.callee_meaning(callee);
        self.leads_to_old_home(targets, callee, meaning)
    }

    /// The same for a use that is no call.
    pub fn mentions_removed(&mut self, targets: &Targets, word: ExprId) -> bool {
        if targets.removed_from.is_empty()
            || matches!(self.semantics(self.home).expr(word), Expr::Local { .. })
        {
            return false;
        }
        let meaning = self.meaning_of_word(word);
        self.leads_to_old_home(targets, word, meaning)
    }

    /// The same for the import at a position in the file's list.
    pub fn imports_removed(&mut self, targets: &Targets, position: usize) -> bool {
        let module = &self.semantics(self.home).imports[position].module;
        module.split('/').flat_map(segments).any(|name| targets.removed_from.contains(&name))
            && [Space::Value, Space::Type].into_iter().all(|space| {
                let bound = self.import_value(self.home, position, space);
                bound.is_none_or(|bound| definitions_in(&bound).is_empty())
            })
    }

    fn leads_to_old_home(&mut self, targets: &Targets, callee: ExprId, meaning: Value) -> bool {
        let is_old_home = |name: &str| targets.removed_from.contains(&name);
        match meaning {
            Value::Outside(outside) => {
                return !outside.is_standard && outside.path.iter().any(|name| is_old_home(name));
            }
            Value::Module(ModuleRef::Namespace(path, _)) => {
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
