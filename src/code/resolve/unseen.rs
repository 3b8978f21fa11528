//! Types and members that are declared where no path of names leads.

use std::rc::Rc;

use super::resolver::Resolver;
use super::value::{Outside, Value};
use crate::code::Kind;
use crate::code::cache::Probe;
use crate::code::languages::Modules;
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, Import, Space};
use crate::code::snapshot::DefId;

/// The prelude's type whose members mean the same wherever the project does not define them.
const CONVENTIONS: &str = "__Conventional";

impl<'s> Resolver<'s> {
    /// A Rust type that the project uses but nowhere defines comes from a macro. It is known by its
    /// name, like one from a package, and may hold anything.
    pub(super) fn made_by_macro(&self, file: FileId, name: &'s str) -> Option<Value<'s>> {
        let is_keyword = ["_", "super", "Self"].contains(&name);
        if self.scoping(file).modules != Modules::Rust || file.is_prelude() || is_keyword {
            return None;
        }
        let layout = &self.snapshot.layout;
        let renames = |import: &Import| import.name == name && import.item != Some(name);
        if self.semantics(file).imports.iter().any(renames)
            || self.has_rust_file(name)
            || !self.snapshot.modules.crates_named(layout, name).is_empty()
            || self.may_define_type(file, &[name])
            || self.is_in_some_macro(file, "type", "type $")
        {
            return None;
        }
        let Value::Outside(made) = self.outside_path(vec![name], false) else { return None };
        // Unless it may have a `Deref`, it wraps nothing whose members it could have.
        let may_deref = self.may_have_deref(file, name);
        let arguments = vec![if may_deref { Value::Unknown } else { Value::Nothing }];
        Some(Value::Outside(Rc::new(Outside {
            is_tainted: true,
            is_made_by_macro: true,
            arguments,
            ..Outside::clone(&made)
        })))
    }

    fn may_have_deref(&self, file: FileId, name: &str) -> bool {
        let family = self.family(file);
        let probe = Probe::default().with("Deref").with_introduced(name);
        let is_in = |file: &FileId| {
            let semantics = self.semantics(*file);
            semantics.extensions.iter().any(|block| {
                semantics.final_name(block.target) == Some(name)
                    && self.adds_base(*file, block, "Deref")
            })
        };
        self.snapshot.few_files_holding(family, probe).is_none_or(|files| files.iter().any(is_in))
            || self.is_in_some_macro(file, "Deref", "Deref")
    }

    /// Whether the definition of one of the project's macros has a text, of which `word` is a part.
    pub(super) fn is_in_some_macro(&self, file: FileId, word: &str, wanted: &str) -> bool {
        let family = self.family(file);
        let probe = Probe::default().with("macro_rules").with(word);
        let is_in =
            |file: &FileId| {
                let text = self.snapshot.layout.file(*file).text().unwrap_or_default();
                text.contains(wanted)
                    && self.facts(*file).definitions.iter().any(|found| {
                        found.kind == Kind::Macro && found.span.of(&text).contains(wanted)
                    })
            };
        self.snapshot.finding(format!("in a macro: {wanted}"), || {
            self.snapshot
                .few_files_holding(family, probe)
                .is_none_or(|files| files.iter().any(is_in))
        })
    }

    /// A field that TypeScript's `declare global` adds to one of the platform's types.
    pub(super) fn added_to_standard_type(
        &self,
        of: &Outside<'s>,
        name: &str,
        space: Space,
    ) -> Option<Value<'s>> {
        let language = self.snapshot.language(self.home);
        if language.scoping.modules != Modules::Node || !of.is_standard || space != Space::Value {
            return None;
        }
        let probe = Probe::default().with("interface").with(name);
        let declares_globals = Probe::default().with("declare").with("global");
        let mut fields = Vec::new();
        for &file in self.snapshot.few_files_holding(language.family(), probe)?.iter() {
            if !self.only_declares(file) && !self.snapshot.may_hold(file, &declares_globals) {
                continue;
            }
            for &index in self.facts(file).named(name) {
                let field = DefId { file, index };
                let Some(holder) = self.enclosing(field) else { continue };
                let holder = self.definition(holder);
                if holder.kind == Kind::Interface
                    && (language.scoping.is_standard(holder.name) || of.path.contains(&holder.name))
                {
                    fields.push(field);
                }
            }
        }
        Value::named(fields)
    }

    /// What a member such as `classList` or `lower()` gives, whatever it is taken from. That only
    /// holds while the project defines nothing of its name.
    pub(super) fn by_convention(&mut self, file: FileId, expr: ExprId) -> Option<Value<'s>> {
        let semantics = self.semantics(file);
        let (member, is_called) = match semantics.expr(semantics.seen_through(expr)) {
            Expr::Call { callee, .. } => (semantics.expr(callee), true),
            member => (member, false),
        };
        let Expr::Member { name, space, .. } = member else { return None };
        let conventions = self.prelude_type(file, CONVENTIONS)?;
        let member = Value::named(self.own_members(conventions, name, space, false))?;
        let probe = if is_called {
            Probe::default().with_introduced(name)
        } else {
            Probe::default().with(name)
        };
        let family = self.family(file);
        if !self.snapshot.definitions(name, family, probe)?.is_empty() {
            return None;
        }
        Some(if is_called { self.result_without_arguments(&member) } else { self.settle(&member) })
    }
}
