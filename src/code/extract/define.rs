//! Turning the nodes that introduce names into definitions.

use tree_sitter::Node;

use super::bind::BoundName;
use super::locals::{Binder, Binding, Local};
use super::lower::ReadAs;
use super::nodes::{At, text_of};
use super::scope::{Inferring, OpenExtension, Scope, ScopeKind};
use super::table::{FoundName, Rule};
use super::walker::{HeaderSpans, Walker};
use crate::code::languages::Scoping;
use crate::code::languages::rules::{Flag, NodeAction, RuleRole};
use crate::code::semantics::{Expr, ExprId, Extension, Mark, Shape};
use crate::code::{Definition, Kind, Span};

/// How many statements and wrappers may lie around one definition.
const MAX_WRAPPERS: usize = 5;

impl<'a> Walker<'a> {
    pub(super) fn define(&mut self, rule: &Rule, kind: Kind, at: At) -> Option<()> {
        let names = self.table.names(&rule.name, at);
        if names.is_empty() {
            return None;
        }
        // A declarator may make a function of what the rule takes for a value.
        let holds_value = kind.is_value() && !names.iter().any(|name| name.is_callable);
        let (mut bound, mut is_typed) = (Vec::new(), false);
        if holds_value {
            let value;
            (value, is_typed) = match self.commented_type(at.node) {
                Some(written) => (written, true),
                None => self.given_value(rule, at),
            };
            bound = self.destructure_all(&rule.name, at, value);
        }
        let value_of = |name: FoundName| {
            let found =
                bound.iter().take(64).find(|bound: &&BoundName| bound.name.node == name.node);
            found.map_or(ExprId::UNKNOWN, |bound| bound.value)
        };
        if kind.is_value() && self.scope.kind == ScopeKind::Function && !rule.is(Flag::EvenLocal) {
            for name in names.into_iter().filter(|name| !name.is_callable || rule.is(Flag::Dotted))
            {
                let binder = if rule.is(Flag::Assigning) {
                    Binder::Assignment
                } else {
                    Binder::variable(is_typed)
                };
                let binding = self.binding_after(at.node, value_of(name), binder);
                self.bind_name(name, at, binding);
            }
            return Some(());
        }
        let outer_scope = self.scope;
        for name in names {
            // In Julia's `@enum A b c`, the rule for the members also comes to `A`.
            let is_defined = (self.facts.definitions.last())
                .is_some_and(|last| last.place.byte as usize == name.node.start_byte());
            if !is_defined
                && self.has_room(0)
                && (!kind.is_value() || name.qualifier.is_none() || rule.is(Flag::Dotted))
            {
                self.scope = outer_scope;
                self.add_definition(
                    rule,
                    kind,
                    name,
                    at,
                    Shape::of_value(value_of(name), is_typed),
                );
            }
        }
        Some(())
    }

    /// Adds one definition, and makes it the scope of what follows.
    fn add_definition(&mut self, rule: &Rule, kind: Kind, name: FoundName, at: At, shape: Shape) {
        let (outer_scope, outer, body) = (self.scope, self.outermost(at), rule.body.first(at));
        let mut definition = Definition { shape, ..self.definition(kind, name.node, outer) };
        definition.doc =
            rule.doc.first(at).map_or_else(Span::default, |doc| doc.byte_range().into());
        self.place_in_scope(&mut definition, rule, name, at);
        let (index, kind) = (self.facts.definitions.len() as u32, definition.kind);
        if matches!(kind, Kind::Function | Kind::Method) && body.is_none() && rule.header.is_empty()
        {
            definition.shape.mark(Mark::Declaration);
        }
        if outer_scope.is_static {
            definition.shape.mark(Mark::Static);
        }
        if rule.is(Flag::Keyed) {
            definition.shape.mark(Mark::Local);
        } else if outer_scope.kind == ScopeKind::Function && !rule.is(Flag::OfOuterType) {
            definition.shape.mark(Mark::Local);
            self.bind_local_definition(&definition, index, name, at);
        }
        self.scope =
            Scope { enclosing: Some(index), extension: None, is_static: false, ..outer_scope };
        self.scope.open_block(definition.span);
        self.scope.kind = match kind {
            _ if kind.is_callable() => ScopeKind::Function,
            Kind::Module => ScopeKind::Module,
            _ if kind.is_type() => ScopeKind::Type,
            _ => outer_scope.kind,
        };
        let header_end = match (rule.header.first(at), body) {
            (Some(header), _) => header.end_byte(),
            (None, Some(body)) => body.start_byte(),
            (None, None) => at.node.end_byte(),
        };
        let extension = outer_scope.extension.map(|open| open.header).unwrap_or_default();
        self.add_header(HeaderSpans { own: (outer.start_byte()..header_end).into(), extension });
        let mut shape = definition.shape;
        self.facts.definitions.push(definition);
        self.describe(&mut shape, rule, kind, at);
        if kind.is_callable() {
            self.scope.repeat = Span::default();
            self.scope.inferring = None;
            if !shape.is(Mark::Typed) {
                self.scope.inferring = Some(Inferring { index, body_start: header_end as u32 });
            }
        }
        self.facts.definitions[index as usize].shape = shape;
    }

    /// Reads the parameters, the bases and the result.
    fn describe(&mut self, shape: &mut Shape, rule: &Rule, kind: Kind, at: At) {
        shape.type_parameters = self.bind_type_parameters(&rule.generics, at);
        if rule.is(Flag::Positional) {
            shape.parameters = self.lower_list(&rule.items, at, ReadAs::Type);
        } else {
            self.bind_parameters(&rule.items, at, None, shape);
        }
        if kind == Kind::Type && !rule.is(Flag::Distinct) {
            shape.value = self.lower_any(&rule.types, at, ReadAs::Type).unwrap_or_default();
            shape.mark(Mark::Typed);
        } else if kind.is_type() || kind == Kind::Module {
            shape.bases = self.lower_list(&rule.types, at, ReadAs::Type);
        } else if kind.is_callable()
            && let Some((result, is_typed)) = self.type_or_value(rule, at)
        {
            shape.value = result;
            if is_typed {
                shape.mark(Mark::Typed);
            }
        }
    }

    /// A definition in a function is seen only in the block around it, unless it is given to `this`.
    fn bind_local_definition(
        &mut self,
        definition: &Definition<'a>,
        index: u32,
        name: FoundName,
        at: At,
    ) {
        if name.qualifier.is_some_and(|receiver| self.is_own_receiver(text_of(receiver, self.text)))
        {
            let value = self.add(Expr::Defined(index));
            self.add_attribute(name, at, Shape::of_value(value, false));
        } else if self.wants_semantics()
            && !matches!(definition.kind, Kind::Method | Kind::Field | Kind::Macro)
        {
            let (value, scope) = (self.add(Expr::Defined(index)), self.scope.block);
            let binding = Binding {
                value,
                binder: Binder::Definition,
                from: definition.span.start,
                scope,
                branch: self.scope.branch,
            };
            self.locals.push(Local {
                name: definition.name,
                declared_at: definition.place.byte,
                repeat: Span::default(),
                binding,
            });
        }
    }

    pub(super) fn extend(&mut self, rule: &Rule, at: At) -> Option<()> {
        // A type such as `[u8]` has no name but its text.
        let name = (self.table.names(&rule.name, at).first().map(|name| name.node))
            .or_else(|| rule.name.first(at))?;
        let end = rule.body.first(at).map_or(name.end_byte(), |body| body.start_byte());
        let name = text_of(name, self.text).lines().next()?;
        let span = at.node.byte_range().into();
        self.scope.open_block(span);
        self.bind_type_parameters(&rule.generics, at);
        let target = self.lower_any(&rule.name, at, ReadAs::Type).unwrap_or_default();
        let bases = self.lower_list(&rule.types, at, ReadAs::Type);
        self.facts.semantics.extensions.push(Extension { span, target, bases });
        self.scope.extension =
            Some(OpenExtension { name, target, header: (at.node.start_byte()..end).into() });
        self.scope.kind = ScopeKind::Type;
        Some(())
    }

    pub(super) fn definition(&self, kind: Kind, name: Node, whole: Node) -> Definition<'a> {
        // In Ruby and Elixir a name may be a symbol, `:name`, or a keyword, `name: `.
        let written = text_of(name, self.text);
        let start = name.start_byte() + usize::from(written.starts_with(':'));
        let name = match written.trim_end().trim_matches(':') {
            "" => written,
            name => name,
        };
        let end = whole.start_byte() + text_of(whole, self.text).trim_end().len();
        let place = self.lines.place(start);
        Definition {
            name,
            kind,
            place,
            end_line: self.lines.place(end).line.max(place.line),
            span: (whole.start_byte()..end).into(),
            enclosing: self.scope.enclosing,
            ..Definition::default()
        }
    }

    /// Settles what a definition belongs to, and the kind that follows from it.
    fn place_in_scope(
        &mut self,
        definition: &mut Definition<'a>,
        rule: &Rule,
        name: FoundName,
        at: At,
    ) {
        definition.enclosing = self.true_enclosing(definition, rule);
        if let Some(owner) = rule.owner.first(at).or(name.qualifier)
            && let Some(last) = self.table.names_in(at.inner(owner)).pop()
        {
            let written = text_of(last.node, self.text);
            if !self.is_own_receiver(written) {
                definition.owner = Some(written);
                definition.shape.owner = self.lower(owner, at, ReadAs::Type);
            }
        }
        if let (None, Some(extension)) = (definition.owner, self.scope.extension) {
            (definition.owner, definition.shape.owner) = (Some(extension.name), extension.target);
        }
        let is_member = self.scope.kind == ScopeKind::Type;
        let is_upper = || {
            !definition.name.contains(char::is_lowercase)
                && definition.name.contains(char::is_uppercase)
        };
        let written = if name.is_callable && definition.kind.is_value() {
            Kind::Function
        } else {
            definition.kind
        };
        definition.kind = match written {
            Kind::Function if is_member || definition.owner.is_some() => Kind::Method,
            Kind::Variable if is_member => Kind::Field,
            Kind::Variable if rule.is(Flag::ConstantIfUpper) && is_upper() => Kind::Constant,
            kind => kind,
        };
        let constructors = self.language.scoping.constructors;
        let has_type_name = || {
            constructors.contains(&Scoping::TYPE_NAME)
                && self.facts.parent(definition) == Some(definition.name)
        };
        if definition.kind == Kind::Method
            && (constructors.contains(&definition.name) || has_type_name())
        {
            definition.shape.mark(Mark::Constructor);
        }
    }

    fn true_enclosing(&self, definition: &Definition, rule: &Rule) -> Option<u32> {
        let outer = self.facts.outward(self.scope.enclosing).next()?;
        // In `typedef struct a {} b;` the struct is not a member of `b`, nor is `b` one of `a` in `a = b = 1`.
        let is_beside = definition.kind.is_type()
            && (outer.kind.is_value() || outer.kind == Kind::Type)
            || definition.kind == Kind::Variable
                && outer.kind.is_value()
                && outer.span.end == definition.span.end;
        if is_beside || rule.is(Flag::OfOuterType) { outer.enclosing } else { self.scope.enclosing }
    }

    /// The node that holds all of a definition's text: with `export`, decorators and the like.
    fn outermost<'tree>(&self, at: At<'_, 'tree>) -> Node<'tree> {
        let mut outer = at.node;
        let line = |node: Node| self.lines.place(node.start_byte()).line;
        for around in at.outward().take(MAX_WRAPPERS) {
            let node = around.node;
            match self.table.rule(RuleRole::Wrapping, around).map(|rule| rule.action) {
                Some(NodeAction::Wrapper) => outer = node,
                Some(_) if line(node) == line(outer) => outer = node,
                _ => break,
            }
        }
        outer
    }
}
