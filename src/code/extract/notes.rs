//! What a node says beside defining or calling something.

use super::bind::BoundName;
use super::locals::{Binder, Binding, Local};
use super::lower::ReadAs;
use super::nodes::{At, text_of};
use super::table::Rule;
use super::walker::Walker;
use crate::code::languages::rules::{NodeAction, Note, ReadImports, RuleRole};
use crate::code::semantics::{
    Expectation, Export, Expr, ExprId, ImplicitReceiver, Mark, Package, TypeTest,
};
use crate::code::{Definition, Kind, Span};

impl<'a> Walker<'a> {
    /// `first_defined` is the index of the first definition that the node has made, if any.
    pub(super) fn take_notes(&mut self, at: At, first_defined: usize) {
        let mut taken = Vec::new();
        for rule in self.table.rules(RuleRole::Noting, at.node.kind_id()) {
            match rule.action {
                NodeAction::Import(read) if rule.applies(at) => self.read_imports(read, at),
                NodeAction::Note(note) if !taken.contains(&note) && rule.applies(at) => {
                    self.take_note(note, rule, at, first_defined);
                    if !matches!(note, Note::Quoted) {
                        taken.push(note);
                    }
                }
                _ => {}
            }
        }
    }

    fn read_imports(&mut self, read: ReadImports, at: At) {
        let imports = &mut self.facts.semantics.imports;
        let known = imports.len();
        read(at.node, self.text, imports);
        for import in &mut imports[known..] {
            import.enclosing = self.scope.enclosing;
        }
    }

    fn take_note(&mut self, note: Note, rule: &Rule, at: At, first_defined: usize) {
        let span: Span = at.node.byte_range().into();
        match note {
            Note::Bind => self.bind(rule, at),
            Note::Assign => self.amend(rule, at, Binder::Assignment),
            Note::Share => self.amend(rule, at, Binder::Shared),
            Note::Overwrite => {
                let name = rule.name.first(at).map_or(rule.text, |name| text_of(name, self.text));
                self.facts.semantics.overwritten.push(name);
            }
            Note::Narrow | Note::Test => self.amend(rule, at, Binder::Narrowing),
            Note::Fill => self.amend(rule, at, Binder::Filling),
            Note::Expect => self.add_expectation(rule, at),
            Note::Bound => self.amend(rule, at, Binder::Bound),
            Note::TypeVariable => drop(self.bind_type_parameter(rule, at)),
            Note::OwnSelf => self.bind_own_self(rule, at),
            Note::AnySelf => {
                let value = self.add(Expr::Nothing);
                self.facts.semantics.receivers.push(ImplicitReceiver { span, value });
            }
            Note::Statics => self.scope.is_static = true,
            Note::Alias => self.add_alias(rule, at, first_defined),
            Note::Export => {
                let name = rule.name.first(at).map_or(rule.text, |name| text_of(name, self.text));
                let value = self.lower_any(&rule.value, at, ReadAs::Value).unwrap_or_default();
                self.facts.semantics.exports.push(Export { name, value });
            }
            Note::Return => {
                if let Some(function) = self.scope.inferring {
                    let value = self.lower_any(&rule.value, at, ReadAs::Value);
                    self.results.entry(function.index).or_default().extend(value);
                }
            }
            Note::Inherit => self.add_bases(rule, at),
            Note::Extends => {
                let owner = self.lower_any(&rule.types, at, ReadAs::Type).unwrap_or_default();
                for found in &mut self.facts.definitions[first_defined..] {
                    found.shape.owner = owner;
                }
            }
            Note::Branch => self.scope.branch = span,
            Note::Repeat if self.scope.repeat == Span::default() => self.scope.repeat = span,
            Note::Repeat => {}
            Note::Package => {
                let name = rule.name.first(at).map_or("", |name| text_of(name, self.text));
                self.facts.semantics.packages.push(Package { name, byte: span.end });
            }
            Note::Quoted => self.add_prose(span),
            Note::Mark(mark) => {
                for found in &mut self.facts.definitions[first_defined..] {
                    found.shape.mark(mark);
                }
            }
        }
    }

    /// Notes the type that the place of a call asks of its result.
    fn add_expectation(&mut self, rule: &Rule, at: At) {
        let wanted = match self.type_or_value(rule, at) {
            Some((wanted, _)) => wanted,
            None if rule.types.is_empty() => {
                let Some((call, argument)) = self.passed_by(at) else { return };
                self.add(Expr::Wanted { call, argument })
            }
            None => return,
        };
        let call = self.lower_at(at, ReadAs::Value);
        let is_unwrapped = rule.name.first(at).is_some();
        self.facts.semantics.expectations.push(Expectation { call, wanted, is_unwrapped });
    }

    /// Gives the type around more bases. A mixin comes before those that the header names.
    fn add_bases(&mut self, rule: &Rule, at: At) {
        let Some(index) = self.scope.enclosing else { return };
        let mut bases = self.lower_all(&rule.types, at, ReadAs::Type);
        for mixin in self.lower_all(&rule.value, at, ReadAs::Type) {
            bases.push(self.add(Expr::TypeOf(mixin)));
        }
        let shape = &mut self.facts.definitions[index as usize].shape;
        bases.extend(self.facts.semantics.list(shape.bases));
        shape.bases = self.facts.semantics.add_list(&bases);
    }

    /// Notes something about a name that is declared elsewhere.
    fn amend(&mut self, rule: &Rule, at: At, binder: Binder) {
        let value = match rule.action {
            NodeAction::Note(Note::Bound) => {
                let bounds = self.lower_list(&rule.types, at, ReadAs::Type);
                self.add(Expr::All(bounds))
            }
            NodeAction::Note(Note::Fill) => self.lower_at(at, ReadAs::Value),
            NodeAction::Note(Note::Test) => {
                let of = self.lower_any(&rule.name, at, ReadAs::Value).unwrap_or_default();
                let (shown, _) = self.given_value(rule, at);
                self.add(Expr::Tested { of, shown })
            }
            _ => self.given_value(rule, at).0,
        };
        let mut binding = self.binding_after(at.node, value, binder);
        if let Some(body) = rule.body.first(at) {
            (binding.from, binding.branch) = (body.start_byte() as u32, body.byte_range().into());
        }
        for BoundName { name, value } in self.destructure_all(&rule.name, at, value) {
            if name.qualifier.is_none() {
                self.bind_name(name, at, Binding { value, ..binding });
            } else if binder == Binder::Narrowing {
                let (member, span) =
                    (text_of(name.node, self.text), Span { start: binding.from, ..binding.branch });
                self.facts.semantics.type_tests.push(TypeTest { member, span, value });
            }
        }
    }

    fn add_alias(&mut self, rule: &Rule, at: At, first_defined: usize) {
        let defined = self.facts.definitions.get(first_defined).map(|found| found.shape);
        let mut shape = defined.unwrap_or_default();
        shape.value = self.lower_callee(rule, at);
        shape.mark(Mark::Alias);
        if let Some(definition) = self.facts.definitions.get_mut(first_defined) {
            definition.shape = shape;
        }
        for name in self.table.names(&rule.value, at) {
            let alias = Definition { shape, ..self.unlisted(Kind::Method, name, at) };
            self.facts.attributes.push(alias);
        }
    }

    fn bind_own_self(&mut self, rule: &Rule, at: At) {
        let Some(name) = self.language.scoping.selves.first() else { return };
        let (value, _) = self.type_or_value(rule, at).unwrap_or((ExprId::UNKNOWN, false));
        let scope: Span = at.node.byte_range().into();
        if self.language.scoping.has_implicit_self || self.language.scoping.has_namespaces() {
            self.facts.semantics.receivers.push(ImplicitReceiver { span: scope, value });
        }
        let mut names = vec![(*name, value)];
        if self.language.scoping.is_dynamic {
            for name in self.language.scoping.own_types {
                names.push((name, self.add(Expr::TypeOf(value))));
            }
        }
        for (name, value) in names {
            let (binder, from) = (Binder::OwnSelf, scope.start);
            let binding = Binding { value, binder, from, scope, branch: scope };
            self.locals.push(Local { name, declared_at: from, repeat: Span::default(), binding });
        }
    }

    /// Spans with nothing but blanks between them are joined, which keeps the list short.
    pub(super) fn add_prose(&mut self, span: Span) {
        if !self.wants_semantics() {
            return;
        }
        let prose = &mut self.facts.semantics.prose;
        let is_blank = |start, end| Span { start, end }.of(self.text).trim_ascii_start().is_empty();
        match prose.last_mut() {
            Some(last) if span.start < last.start => {}
            Some(last) if is_blank(last.end, span.start) => last.end = last.end.max(span.end),
            _ => prose.push(span),
        }
    }
}
