//! What the name at one place means.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::calls::CallArguments;
use super::definitions::{DefinitionNature, nature_of};
use super::resolver::Resolver;
use super::value::{Env, ModuleRef, NamespaceOrigin, Value, definitions_in};
use crate::code::extract::{Extracted, Word};
use crate::code::languages::Modules;
use crate::code::semantics::{Expr, ExprId, Mark, Space};
use crate::code::snapshot::DefId;
use crate::code::{Call, Symbol, is_composed};

/// What the word at one place in a file means, as `definition` reports it.
pub enum Meaning {
    /// Best first. Unless it is certain, the name may also mean something that is not known.
    Defined {
        symbols: Vec<Symbol>,
        is_certain: bool,
    },
    /// With its path there, as far as that is known.
    Outside(String),
    Unknown {
        has_receiver: bool,
    },
}

/// What a call binds to.
pub enum Callee {
    Defined(DefId),
    Outside,
    Unknown,
}

impl<'s> Resolver<'s> {
    pub fn callee(&mut self, call: &Call) -> Callee {
        let meaning = self.meaning_of_call(call).unwrap_or(Value::Unknown);
        let mut alternatives =
            meaning.alternatives().iter().filter(|found| !matches!(found, Value::Overridable));
        match (alternatives.next(), alternatives.next()) {
            (Some(named @ Value::Named(_)), None) => {
                self.in_order(named).first().map_or(Callee::Outside, |id| Callee::Defined(*id))
            }
            (
                Some(
                    Value::Outside(_)
                    | Value::Module(ModuleRef::Namespace(_, NamespaceOrigin::Import)),
                ),
                None,
            ) => Callee::Outside,
            _ => Callee::Unknown,
        }
    }

    /// The overloads that suit the arguments come first, and the rest are left out.
    fn meaning_of_call(&mut self, call: &Call) -> Option<Value<'s>> {
        if let Some(job @ Value::Named(_)) = self.queued_job(call) {
            return Some(job);
        }
        let (callee, list) = self.callee_of(call)?;
        let arguments = CallArguments { file: self.home, list, env: &Env::default() };
        Some(self.callee_meaning(callee).map_alternatives(|meaning| match meaning {
            Value::Named(named)
                if named.bounds.iter().all(|bound| {
                    nature_of(self.definition(bound.definition)) == DefinitionNature::Function
                }) =>
            {
                let may_choose = !self.scoping(self.home).is_unchecked;
                if may_choose {
                    Value::of_bounds(self.choose(named, arguments).bounds)
                } else {
                    meaning.clone()
                }
            }
            Value::Type(typed) => Value::named([typed.definition]).unwrap_or(Value::Unknown),
            Value::Module(module) => self.whole_export(module).unwrap_or_else(|| meaning.clone()),
            other => other.clone(),
        }))
    }

    /// The project's definitions in a meaning: bodies before declarations, and of the assignments
    /// to one attribute only the first.
    fn in_order(&self, meaning: &Value<'s>) -> Vec<DefId> {
        let mut definitions = definitions_in(meaning);
        let mut seen = FxHashSet::default();
        definitions.retain(|id| !id.file.is_prelude() && seen.insert(*id));
        definitions.dedup_by(|later, earlier| {
            later.file == earlier.file && self.facts(later.file).is_attribute(later.index)
        });
        if !self.scoping(self.home).has_overloads
            || self.scoping(self.home).modules == Modules::Headers
        {
            definitions.sort_by_key(|id| self.definition(*id).shape.is(Mark::Declaration));
        }
        definitions
    }

    /// `details` must be those that the resolver was made with.
    pub fn meaning_at(&mut self, details: &'s Extracted<'s>, word: &Word<'s>) -> Meaning {
        let (facts, byte) = (&details.facts, word.place.byte);
        let path = &self.snapshot.layout.file(self.home).path;
        let mut own = facts.definitions.iter().chain(&details.variables);
        if let Some(definition) =
            own.find(|found| found.place.byte == byte && !is_composed(found.name))
        {
            return Meaning::Defined {
                symbols: vec![facts.symbol(path, definition)],
                is_certain: true,
            };
        }
        let call = facts.calls.iter().find(|call| call.place.byte == byte);
        let expr =
            call.and_then(|call| self.callee_of(call)).map_or(word.expr, |(callee, _)| callee);
        // A variable that only takes a definition's name from a module stands for that definition.
        let local = self.local_variable(details, expr);
        let meaning = match (self.meaning_in_import(word), call) {
            (Some(imported), _) => imported,
            (None, Some(call)) => self.meaning_of_call(call).unwrap_or(Value::Unknown),
            (None, None) => self.meaning_of_word(expr),
        };
        let is_renamed = facts.semantics.final_name(expr) != Some(word.name)
            || self.in_order(&meaning).is_empty();
        match local {
            Some(variable) if is_renamed => {
                Meaning::Defined { symbols: vec![variable], is_certain: true }
            }
            _ => self.describe(&meaning, matches!(facts.semantics.expr(expr), Expr::Member { .. })),
        }
    }

    fn local_variable(&self, details: &Extracted, expr: ExprId) -> Option<Symbol> {
        let facts = &details.facts;
        let variable = match facts.semantics.expr(expr) {
            Expr::Local { declared_at, .. } => {
                details.variables.iter().find(|variable| variable.place.byte == declared_at)?
            }
            _ => return None,
        };
        Some(facts.symbol(&self.snapshot.layout.file(self.home).path, variable))
    }

    /// The tree does not always tell whether a word is a value or a type, so both are tried.
    pub(super) fn meaning_of_word(&mut self, expr: ExprId) -> Value<'s> {
        let (file, env) = (self.home, Env::default());
        let meaning = self.meaning(file, expr, &env);
        if matches!(meaning, Value::Named(_) | Value::Either(_)) {
            return meaning;
        }
        let as_type = match self.semantics(file).expr(expr) {
            Expr::Name { name, byte, .. } => self.look_up(file, name, Space::Type, byte),
            Expr::Member { of, name, .. } => {
                let of = self.value(file, of, &env);
                self.member(&of, name, Space::Type)
            }
            Expr::TypeOf(_) | Expr::This { .. } => match &meaning {
                Value::Type(typed) | Value::Instance(typed) => {
                    Value::named([typed.definition]).unwrap_or(Value::Unknown)
                }
                _ => Value::Unknown,
            },
            _ => Value::Unknown,
        };
        if as_type.is_known() && (!meaning.is_known() || matches!(as_type, Value::Named(_))) {
            as_type
        } else {
            meaning
        }
    }

    /// A word of an import means what that binds, or the module whose path goes up to it.
    fn meaning_in_import(&mut self, word: &Word<'s>) -> Option<Value<'s>> {
        let imports = &self.semantics(self.home).imports;
        let around = || {
            (0..imports.len()).filter(|position| imports[*position].span.contains(word.place.byte))
        };
        if let Some(position) = around().find(|position| {
            imports[*position].item == Some(word.name) || imports[*position].name == word.name
        }) {
            return [Space::Value, Space::Type, Space::Macro]
                .into_iter()
                .find_map(|space| self.import_value(self.home, position, space));
        }
        around().find_map(|position| {
            let module: &'s Cow<str> = &imports[position].module;
            let start = module
                .match_indices(word.name)
                .map(|(at, _)| at)
                .find(|at| !module[..*at].ends_with(char::is_alphanumeric))?;
            Some(self.module(
                self.home,
                &module[..start + word.name.len()],
                imports[position].span.start,
            ))
        })
    }

    fn describe(&mut self, meaning: &Value<'s>, has_receiver: bool) -> Meaning {
        let layout = &self.snapshot.layout;
        let symbol =
            |id: DefId| self.facts(id.file).symbol(&layout.file(id.file).path, self.definition(id));
        let mut symbols: Vec<_> = self.in_order(meaning).into_iter().map(symbol).collect();
        let mut outside = None;
        for alternative in meaning.alternatives() {
            match alternative {
                Value::Module(ModuleRef::File(file)) => {
                    symbols.push(self.facts(*file).file_symbol(layout.file(*file)))
                }
                Value::Module(ModuleRef::Inline(id)) => symbols.push(symbol(*id)),
                Value::Module(ModuleRef::Folder(folder)) => {
                    symbols.extend(
                        layout
                            .sources_in(folder)
                            .first()
                            .map(|file| self.facts(*file).file_symbol(layout.file(*file))),
                    );
                }
                Value::Module(ModuleRef::Namespace(path, NamespaceOrigin::Import)) => {
                    outside = Some(path.join("."))
                }
                Value::Outside(found) => outside = Some(found.path.join(".")),
                Value::Named(named)
                    if let id = named.bounds[0].definition
                        && id.file.is_prelude() =>
                {
                    outside = Some(self.facts(id.file).qualified(self.definition(id)));
                }
                _ => {}
            }
        }
        let is_open =
            meaning.alternatives().iter().any(|alternative| matches!(alternative, Value::Unknown));
        let is_replaceable = meaning
            .alternatives()
            .iter()
            .any(|alternative| matches!(alternative, Value::Overridable));
        match outside {
            _ if !symbols.is_empty() => {
                Meaning::Defined { symbols, is_certain: !is_open && outside.is_none() }
            }
            Some(path) if !is_open && !is_replaceable => Meaning::Outside(path),
            _ => Meaning::Unknown { has_receiver },
        }
    }
}
