//! What a bare name means: in the definitions around it, in its file, and beyond.

use std::rc::Rc;

use super::resolver::{Lookup, Resolver};
use super::value::{Env, ModuleRef, NamespaceOrigin, Value};
use crate::code::Kind;
use crate::code::languages::Modules;
use crate::code::layout::FileId;
use crate::code::semantics::{ExprId, ImplicitReceiver, Import, Space};
use crate::code::snapshot::DefId;

impl<'s> Resolver<'s> {
    pub(super) fn look_up(
        &mut self,
        file: FileId,
        name: &'s str,
        space: Space,
        byte: u32,
    ) -> Value<'s> {
        let (facts, scoping) = (self.facts(file), self.scoping(file));
        if scoping.modules == Modules::Rust
            && let Some(module) = self.rust_keyword(file, name, byte)
        {
            return module;
        }
        if scoping.sends_to_self && space == Space::Callee || scoping.is_attribute(name) {
            return self.sent_to_self(file, name, space, byte);
        }
        let innermost = facts.enclosing_at(byte);
        let mut receivers = facts.semantics.receivers_at(byte).peekable();
        // What the name is if a base that cannot be read has it.
        let mut inherited = None;
        let mut is_in_function = false;
        // A lambda may be run on a receiver that has a method of the name.
        let mut may_be_hidden = false;
        for index in facts.indexes_outward(innermost).map(Some).chain([None]) {
            let start = index.map_or(0, |index| facts.numbered(index).place.byte);
            while scoping.has_implicit_self
                && let Some(receiver) = receivers.next_if(|receiver| receiver.span.start >= start)
            {
                if let Some(found) = self.in_receiver(file, receiver, name, space, &mut inherited) {
                    return found.overridable_if(may_be_hidden);
                }
                may_be_hidden |=
                    space == Space::Callee && matches!(inherited, Some(Value::Unknown));
            }
            let Some(index) = index else { break };
            let (id, definition) = (DefId { file, index }, facts.numbered(index));
            let found = if definition.kind == Kind::Module {
                self.in_module_definition(id, name, space, &mut inherited)
            } else if definition.kind.is_type() && scoping.has_class_scope && !is_in_function {
                let is_earlier = |member: &DefId| facts.numbered(member.index).span.end <= byte;
                Value::named(
                    self.children(file, Some(index), name, space).into_iter().filter(is_earlier),
                )
            } else {
                self.in_own_type(id, name, space, &mut inherited)
            };
            if let Some(found) = found.or_else(|| self.imported_in(file, Some(index), name, space))
            {
                return found.overridable_if(may_be_hidden);
            }
            // A Rust module sees nothing of the one around it, and a Julia module only its modules.
            let sees_no_further =
                scoping.modules == Modules::Rust || scoping.includes_files && space != Space::Type;
            if definition.kind == Kind::Module && sees_no_further {
                return self
                    .beyond_the_file(file, name, space)
                    .unwrap_or_else(|| self.unbound(file, name, space));
            }
            is_in_function |= definition.kind.is_callable();
        }
        let at_top_level = |this: &mut Self| {
            this.in_file(file, name, space, byte)
                .or_else(|| this.beyond_the_file(file, name, space))
        };
        let has_one_package = facts.semantics.packages.len() < 2;
        match (
            self.guarded(Lookup::Name(file, None, name, space), has_one_package, at_top_level),
            inherited,
        ) {
            (Some(found), _) => found.overridable_if(may_be_hidden),
            (None, Some(inherited)) if space == Space::Callee => inherited,
            (None, _) if self.may_be_parameter_of_extended(file, name, byte) => Value::Unknown,
            (None, _) => self.unbound(file, name, space),
        }
    }

    /// A Swift extension uses the type parameters of its type without declaring them.
    fn may_be_parameter_of_extended(&self, file: FileId, name: &str, byte: u32) -> bool {
        let semantics = self.semantics(file);
        self.scoping(file).has_implicit_self
            && semantics.extension_at(byte).is_some_and(|extension| {
                let mut header = semantics.list(extension.bases).iter().chain([&extension.target]);
                header.all(|written| semantics.final_name(*written) != Some(name))
            })
    }

    fn unbound(&self, file: FileId, name: &'s str, space: Space) -> Value<'s> {
        let scoping = self.scoping(file);
        // Ruby's variables never come here, so its values are constants.
        let may_be_variable = scoping.is_dynamic && space == Space::Value && !scoping.sends_to_self;
        if scoping.has_namespaces() && !may_be_variable {
            return Value::Module(ModuleRef::Namespace(Rc::new([name]), NamespaceOrigin::Unbound));
        }
        Value::Unknown
    }

    fn in_receiver(
        &mut self,
        file: FileId,
        receiver: &ImplicitReceiver,
        name: &'s str,
        space: Space,
        inherited: &mut Option<Value<'s>>,
    ) -> Option<Value<'s>> {
        let around = self.facts(file).enclosing_at(receiver.span.start);
        let mut own = self.fitting(file, self.facts(file).children_named(around, name), space);
        own.retain(|member| receiver.span.contains(self.definition(*member).place.byte));
        Value::named(own).or_else(|| {
            let value = self.value(file, receiver.value, &Env::default());
            self.implicit_member(&value, name, space, inherited)
        })
    }

    /// A member of the type that a definition is or belongs to, where no receiver has to be named.
    fn in_own_type(
        &mut self,
        id: DefId,
        name: &'s str,
        space: Space,
        inherited: &mut Option<Value<'s>>,
    ) -> Option<Value<'s>> {
        let definition = self.definition(id);
        if !self.scoping(id.file).has_implicit_self {
            return None;
        }
        if self.unfinished_types.contains(&id) {
            return Value::named(self.children(id.file, Some(id.index), name, space));
        }
        let own = match definition.shape.owner {
            _ if definition.kind.is_type() => Value::instance(self.first_part(id), Vec::new()),
            ExprId::UNKNOWN => return None,
            _ if definition.names_its_receiver() => return None,
            owner => self.value(id.file, owner, &Env::default()),
        };
        self.implicit_member(&own, name, space, inherited)
    }

    fn implicit_member(
        &mut self,
        of: &Value<'s>,
        name: &'s str,
        space: Space,
        inherited: &mut Option<Value<'s>>,
    ) -> Option<Value<'s>> {
        let found = self.find_member(of, name, space);
        if found.is_none() && inherited.is_none() && space == Space::Callee {
            *inherited = self.undeclared_member(of, name, space);
        }
        found
    }

    fn in_module_definition(
        &mut self,
        id: DefId,
        name: &'s str,
        space: Space,
        inherited: &mut Option<Value<'s>>,
    ) -> Option<Value<'s>> {
        let scoping = self.scoping(id.file);
        if !scoping.has_namespaces() || scoping.has_closed_modules {
            return self.defined_or_imported(id.file, Some(id.index), name, space);
        }
        let run = |this: &mut Self| {
            let outer = this.enclosing(id).map_or(0, |outer| this.path_of(outer).len());
            let path = this.path_of(id);
            this.in_open_namespaces(id.file, &path, outer, name, space)
        };
        let found = self.guarded(Lookup::Name(id.file, Some(id.index), name, space), true, run);
        // In Ruby a module is also a mixin, and has what it includes.
        if found.is_none() && scoping.is_dynamic && scoping.has_implicit_self {
            let own = Value::instance(self.first_part(id), Vec::new());
            return self.implicit_member(&own, name, space, inherited);
        }
        found
    }

    fn in_file(
        &mut self,
        file: FileId,
        name: &'s str,
        space: Space,
        byte: u32,
    ) -> Option<Value<'s>> {
        match self.scoping(file).modules {
            Modules::Libraries => self.in_library(file, name, space),
            Modules::Shell => self.in_scripts(file, name, space),
            Modules::Namespaces if let Some(found) = self.in_includer(file, name, space) => {
                Some(found)
            }
            Modules::Namespaces | Modules::Headers if !file.is_prelude() => {
                self.in_namespaced_file(file, name, space, byte)
            }
            Modules::Go if !file.is_prelude() => self.in_go_file(file, name, space),
            _ => self.defined_or_imported(file, None, name, space),
        }
    }

    fn beyond_the_file(&mut self, file: FileId, name: &'s str, space: Space) -> Option<Value<'s>> {
        if let Some(found) = self.in_prelude(file, name, space) {
            return Some(found);
        }
        match self.scoping(file).modules {
            Modules::Rust
                if space == Space::Type
                    && let Some(found) = self.extern_crate(file, name) =>
            {
                Some(found)
            }
            Modules::Rust if space == Space::Macro => self.rust_macro(file, name),
            _ if self.scoping(file).is_standard(name) => {
                Some(self.outside(file, vec![name], true, space))
            }
            Modules::Node
                if space == Space::Type
                    && !self.scoping(file).is_unchecked
                    && !file.is_prelude() =>
            {
                self.global_type(file, name)
            }
            Modules::Lua => self.in_namespace(file, &[], name, space),
            _ => None,
        }
    }

    /// What a file, or a module in it, has under a name.
    pub(super) fn defined_or_imported(
        &mut self,
        file: FileId,
        enclosing: Option<u32>,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let defined = Value::named(self.children(file, enclosing, name, space));
        // In Python a definition may be the fallback for an import that fails.
        if defined.is_some() && self.scoping(file).modules != Modules::Python {
            return defined;
        }
        match (defined, self.imported_by_name(file, enclosing, name, space)) {
            (Some(defined), Some(imported)) if imported.is_known() => {
                Some(Value::either([defined, imported]))
            }
            (None, None) => self.imported_by_wildcard(file, enclosing, name, space),
            (defined, imported) => defined.or(imported),
        }
    }

    pub(super) fn imported_in(
        &mut self,
        file: FileId,
        enclosing: Option<u32>,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        self.imported_by_name(file, enclosing, name, space)
            .or_else(|| self.imported_by_wildcard(file, enclosing, name, space))
    }

    /// The positions of the imports that bind a name in one scope.
    pub(super) fn imports_named(
        &self,
        file: FileId,
        enclosing: Option<u32>,
        name: &'s str,
    ) -> impl Iterator<Item = usize> + use<'s> {
        let binds = move |import: &Import| {
            import.name == name && import.enclosing == enclosing && !import.is_export
        };
        self.semantics(file)
            .imports
            .iter()
            .enumerate()
            .filter(move |(_, import)| binds(import))
            .map(|(position, _)| position)
    }
}
