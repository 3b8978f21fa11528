//! What a type consists of, and what it inherits from.

use std::rc::Rc;

use super::definitions::{DefinitionNature, nature_of};
use super::resolver::{Lookup, Resolver};
use super::value::{Env, ModuleRef, Typed, Value, definition_of};
use crate::code::Kind;
use crate::code::cache::Probe;
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId, Extension, Mark, Space};
use crate::code::snapshot::DefId;

/// What lies further up in a hierarchy is unknown.
const MAX_ANCESTORS: usize = 96;

impl<'s> Resolver<'s> {
    /// The definitions that together make up a type, in file order.
    pub(super) fn parts(&self, id: DefId) -> Vec<DefId> {
        let (scoping, definition) = (self.scoping(id.file), self.definition(id));
        if !scoping.reopens_types || id.file.is_prelude() || !self.is_reopenable(id) {
            return vec![id];
        }
        let mut parts = if scoping.has_namespaces() {
            let path = self.path_of(id);
            self.at_path(
                id.file,
                &path[..path.len().saturating_sub(1)],
                definition.simple_name(),
                Space::Type,
            )
            .unwrap_or_default()
        } else {
            let namesakes =
                self.facts(id.file).children_named(definition.enclosing, definition.name);
            namesakes.iter().map(|index| DefId { index: *index, ..id }).collect()
        };
        let arity = |id: DefId| self.definition(id).shape.type_parameters.len();
        parts.retain(|part| {
            self.is_reopenable(*part)
                && self.are_compiled_together(part.file, id.file)
                && (!scoping.has_overloads || arity(*part) == arity(id))
        });
        if parts.contains(&id) { parts } else { vec![id] }
    }

    fn is_reopenable(&self, id: DefId) -> bool {
        let definition = self.definition(id);
        let is_type =
            matches!(nature_of(definition), DefinitionNature::Type | DefinitionNature::Module);
        is_type
            && !definition.shape.is(Mark::Local)
            && (self.scoping(id.file).is_dynamic || definition.shape.is(Mark::Partial))
    }

    /// The part that stands for the whole type.
    pub(super) fn first_part(&self, id: DefId) -> DefId {
        self.parts(id)[0]
    }

    /// What the type parameters of a type stand for in one of its values.
    pub(super) fn env_of(&self, typed: &Typed<'s>) -> Env<'s> {
        let mut env = Env::default();
        self.bind_type_parameters(typed.definition, &typed.arguments, &mut env);
        env
    }

    pub(super) fn bases(&mut self, typed: &Typed<'s>) -> Vec<Value<'s>> {
        let (env, mut bases) = (self.env_of(typed), Vec::new());
        for part in self.parts(typed.definition) {
            let definition = self.definition(part);
            self.unfinished_types.push(part);
            // A variable that has members attached to it also has those of what it holds.
            if nature_of(definition) == DefinitionNature::Holder
                && definition.kind != Kind::Constant
                || definition.kind.is_value() && self.scoping(part.file).is_dynamic
            {
                bases.push(self.value(part.file, definition.shape.value, &env));
            }
            // A variant with fields is a type of its own here, and a value of its enum.
            if let (Kind::Constant, Some(outer)) = (definition.kind, self.enclosing(part))
                && self.definition(outer).kind == Kind::Enum
            {
                bases.push(Value::instance(outer, Vec::new()));
            }
            for base in self.semantics(part.file).list(definition.shape.bases) {
                let name = self.semantics(part.file).final_name(*base);
                if !name.is_some_and(|name| self.scoping(part.file).empty_bases.contains(&name)) {
                    bases.push(self.base(typed, part.file, *base, &env));
                }
            }
            self.unfinished_types.pop();
        }
        if self.scoping(typed.definition.file).prefers_later_bases {
            bases.reverse();
        }
        bases
    }

    /// One of the bases that are written for a type. A class that a function builds on its
    /// parameter has what the function was given as one more type argument.
    fn base(&mut self, of: &Typed<'s>, file: FileId, written: ExprId, env: &Env<'s>) -> Value<'s> {
        let semantics = self.semantics(file);
        match semantics.expr(written) {
            Expr::Instance(name)
                if let Expr::Local { value, .. } = semantics.expr(name)
                    && matches!(
                        semantics.expr(value),
                        Expr::Unknown | Expr::Instance(_) | Expr::Passed { .. }
                    )
                    && let Some(given) =
                        of.arguments.get(self.type_parameter_names(of.definition).count()) =>
            {
                given.clone()
            }
            Expr::Call { .. } if let Some(mixed) = self.mixed_class(file, written, env) => mixed,
            _ => self.value(file, written, env),
        }
    }

    /// A value of the class that a call such as `Draggable(Shape)` makes.
    pub(super) fn mixed_class(
        &mut self,
        file: FileId,
        call: ExprId,
        env: &Env<'s>,
    ) -> Option<Value<'s>> {
        let semantics = self.semantics(file);
        let Expr::Call { arguments, .. } = semantics.expr(call) else { return None };
        let [given] = semantics.list(arguments) else { return None };
        let made = self.value(file, call, env);
        let Value::Type(class) = (if let Value::All(all) = &made { &all[0] } else { &made }) else {
            return None;
        };
        if !self.definition(class.definition).shape.is(Mark::Local) {
            return None;
        }
        let base = match self.mixed_class(file, *given, env) {
            Some(inner) => inner,
            None => match self.value(file, *given, env) {
                Value::Type(base) => Value::Instance(base),
                _ => return None,
            },
        };
        let mut arguments =
            vec![Value::Unknown; self.type_parameter_names(class.definition).count()];
        arguments.push(base);
        Some(Value::instance(class.definition, arguments))
    }

    /// A value of the type, then its ancestors in the order in which members are looked up. One
    /// that cannot be followed is there as [`Value::Unknown`].
    pub(super) fn lineage(&mut self, typed: &Rc<Typed<'s>>) -> Rc<[Value<'s>]> {
        let own = Value::Instance(typed.clone());
        let run = |this: &mut Self| {
            let mut ancestors = Vec::new();
            this.add_lineage(&own, &mut Vec::new(), &mut ancestors);
            // An ancestor that several bases share comes after all of them.
            let mut lineage: Vec<(usize, Value)> = Vec::new();
            for (level, ancestor) in ancestors.into_iter().rev() {
                if lineage.iter().all(|(_, later)| {
                    definition_of(later).is_none()
                        || definition_of(later) != definition_of(&ancestor)
                }) {
                    lineage.push((level, ancestor));
                }
            }
            lineage.reverse();
            if this.scoping(typed.definition.file).embeds_bases {
                lineage.sort_by_key(|(level, _)| *level);
            }
            Some(Value::All(lineage.into_iter().map(|(_, ancestor)| ancestor).collect()))
        };
        match self.guarded(Lookup::Lineage(typed.definition), typed.arguments.is_empty(), run) {
            Some(Value::All(lineage)) => lineage,
            _ => Rc::new([own, Value::Unknown]),
        }
    }

    pub(super) fn add_lineage(
        &mut self,
        value: &Value<'s>,
        below: &mut Vec<DefId>,
        ancestors: &mut Vec<(usize, Value<'s>)>,
    ) {
        let level = below.len();
        match value {
            Value::Either(items) | Value::All(items) => {
                for item in items.iter() {
                    self.add_lineage(item, below, ancestors);
                }
            }
            Value::Instance(typed)
                if ancestors.len() < MAX_ANCESTORS && !below.contains(&typed.definition) =>
            {
                ancestors.push((level, value.clone()));
                below.push(typed.definition);
                for base in self.bases(typed) {
                    self.add_lineage(&base, below, ancestors);
                }
                below.pop();
            }
            Value::Type(mixin) if self.scoping(mixin.definition.file).sends_to_self => {
                ancestors.push((level, value.clone()))
            }
            Value::Module(module) if let Some(table) = self.table_behind(module) => {
                self.add_lineage(&table, below, ancestors)
            }
            Value::Outside(_) | Value::Written(_) | Value::Module(_) => {
                ancestors.push((level, value.clone()))
            }
            _ => ancestors.push((level, Value::Unknown)),
        }
    }

    /// The table that a Lua module returns, if it has methods.
    pub(super) fn table_behind(&mut self, module: &ModuleRef<'s>) -> Option<Value<'s>> {
        let whole = self.whole_export(module)?;
        let table = self.settle(&whole);
        if self.has_attached_members(definition_of(&table)?) { Some(table) } else { None }
    }

    /// The lineages of the interfaces that code elsewhere implements for a type.
    pub(super) fn extended_lineage(&mut self, typed: &Rc<Typed<'s>>) -> Vec<Value<'s>> {
        let id = typed.definition;
        if !self.scoping(id.file).has_traits || self.definition(id).kind == Kind::Interface {
            return Vec::new();
        }
        let mut files = vec![id.file];
        if !id.file.is_prelude() {
            let probe = Probe::default().with_introduced(self.definition(id).name);
            let holders = self.snapshot.few_files_holding(self.family(id.file), probe);
            let Some(holders) = holders else { return vec![Value::Unknown] };
            files.extend(holders.iter().filter(|file| **file != id.file));
        }
        let (own, mut ancestors) = (Value::Instance(typed.clone()), Vec::new());
        for file in files {
            for extension in &self.semantics(file).extensions {
                let is_named_so = self.semantics(file).final_name(extension.target)
                    == Some(self.definition(id).name);
                if is_named_so
                    && !extension.bases.is_empty()
                    && self.is_instance_of(file, extension.target, id)
                {
                    for base in self.bases_added_by(file, extension, &own) {
                        self.add_lineage(&base, &mut Vec::new(), &mut ancestors);
                    }
                }
            }
        }
        ancestors.into_iter().map(|(_, ancestor)| ancestor).collect()
    }

    /// An interface's parameter that is not given is the associated type of its name.
    fn bases_added_by(
        &mut self,
        file: FileId,
        extension: &Extension,
        own: &Value<'s>,
    ) -> Vec<Value<'s>> {
        let (facts, mut env) = (self.facts(file), Env::default());
        self.unify(file, extension.target, own, &mut env, 0);
        let mut bases = self.values(file, extension.bases, &env);
        for base in &mut bases {
            let Value::Instance(typed) = base else { continue };
            let mut arguments = typed.arguments.clone();
            for name in self.type_parameter_names(typed.definition).skip(arguments.len()) {
                let mut namesakes = facts.named(name).iter().map(|index| facts.numbered(*index));
                let associated = namesakes.find(|found| {
                    found.kind == Kind::Type && extension.span.contains(found.place.byte)
                });
                arguments.push(
                    associated
                        .map_or(Value::Unknown, |found| self.value(file, found.shape.value, &env)),
                );
            }
            *base = Value::instance(typed.definition, arguments);
        }
        bases
    }

    /// Whether a written type is the one that `definition` defines.
    pub(super) fn is_instance_of(
        &mut self,
        file: FileId,
        written: ExprId,
        definition: DefId,
    ) -> bool {
        let head = self.without_type_arguments(file, written);
        head.alternatives().iter().any(|head| definition_of(head) == Some(definition))
    }

    /// The value of a written type. Its arguments are left out, which spares resolving them.
    pub(super) fn without_type_arguments(&mut self, file: FileId, written: ExprId) -> Value<'s> {
        let semantics = self.semantics(file);
        if let Expr::Instance(inner) = semantics.expr(written)
            && let Expr::Applied { head, arguments } = semantics.expr(inner)
        {
            return self.instance_named_by(file, head, arguments.len(), &Env::default());
        }
        self.value(file, written, &Env::default())
    }

    /// The value as one of the type `ancestor`, with the arguments that it has there.
    pub(super) fn as_ancestor(
        &mut self,
        value: &Value<'s>,
        ancestor: DefId,
    ) -> Option<Rc<Typed<'s>>> {
        let find = |lineage: &[Value<'s>]| {
            lineage.iter().find_map(|found| match found {
                Value::Instance(found) if found.definition == ancestor => Some(found.clone()),
                _ => None,
            })
        };
        match value {
            Value::Instance(typed) if typed.definition == ancestor => Some(typed.clone()),
            Value::Instance(typed) => find(&self.lineage(typed)).or_else(|| {
                let is_interface = self.definition(ancestor).kind == Kind::Interface;
                if is_interface { find(&self.extended_lineage(typed)) } else { None }
            }),
            Value::Either(items) | Value::All(items) => {
                items.iter().find_map(|item| self.as_ancestor(item, ancestor))
            }
            _ => None,
        }
    }

    /// The types that name `base` among their own bases, in the files that also pass the probe.
    pub(super) fn direct_subtypes(&mut self, base: DefId, probe: Probe) -> Option<Vec<DefId>> {
        let name = self.definition(base).simple_name();
        let files = self.snapshot.few_files_holding(self.family(base.file), probe.with(name))?;
        let mut subtypes = Vec::new();
        for file in files.iter().copied() {
            let facts = self.facts(file);
            for (definition, index) in facts.definitions.iter().zip(0..) {
                let mut bases = facts.semantics.list(definition.shape.bases).iter();
                if bases.any(|written| {
                    facts.semantics.final_name(*written) == Some(name)
                        && self.is_instance_of(file, *written, base)
                }) {
                    subtypes.push(DefId { file, index });
                }
            }
        }
        Some(subtypes)
    }
}
