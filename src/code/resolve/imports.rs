//! Following an import to what it binds.

use super::resolver::{Lookup, Resolver};
use super::value::{ModuleRef, NamespaceOrigin, Value};
use crate::code::Kind;
use crate::code::cache::Probe;
use crate::code::languages::Modules;
use crate::code::layout::FileId;
use crate::code::modules::ImportDestination;
use crate::code::semantics::{Import, Space};
use crate::code::snapshot::DefId;

impl<'s> Resolver<'s> {
    /// The module that a file means by `path`, which is written at `byte`.
    pub(super) fn module(&mut self, file: FileId, path: &'s str, byte: u32) -> Value<'s> {
        let scoping = self.scoping(file);
        match scoping.modules {
            Modules::Rust => self.rust_path(file, path, byte),
            Modules::Namespaces | Modules::Headers => self.imported_path(file, path, byte),
            _ => {
                let destination = self.destination(file, path);
                let is_listed = matches!(destination, ImportDestination::File(file) if !self.only_declares(file));
                if scoping.modules == Modules::Node
                    && !is_listed
                    && let Some(ambient) = self.ambient_module(file, path)
                {
                    return ambient;
                }
                let separators: &[char] =
                    if scoping.modules == Modules::Python { &['.'] } else { &['/', ':'] };
                self.module_at(file, destination, path.split(separators).collect())
            }
        }
    }

    /// Whether the file is one of TypeScript's that describe code which lies elsewhere.
    pub(super) fn only_declares(&self, file: FileId) -> bool {
        self.snapshot.layout.file(file).path.ends_with(".d.ts")
    }

    /// The module that TypeScript's `declare module "path"` describes.
    fn ambient_module(&self, file: FileId, path: &str) -> Option<Value<'s>> {
        let first_word = path
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .find(|word| !word.is_empty())?;
        let probe = Probe::default().with("declare").with_introduced(first_word);
        let files = self.snapshot.few_files_holding(self.family(file), probe)?;
        files.iter().find_map(|file| {
            let mut definitions = self.facts(*file).definitions.iter().zip(0..);
            let (_, index) =
                definitions.find(|(found, _)| found.kind == Kind::Module && found.name == path)?;
            // In a file that has imports of its own, it only adds to a module from elsewhere.
            let is_addition =
                self.semantics(*file).imports.iter().any(|import| import.enclosing.is_none());
            if is_addition {
                None
            } else {
                Some(Value::Module(ModuleRef::Inline(DefId { file: *file, index })))
            }
        })
    }

    pub fn destination(&self, file: FileId, path: &str) -> ImportDestination {
        if file.is_prelude() {
            return ImportDestination::Standard;
        }
        self.snapshot.modules.find(&self.snapshot.layout, self.scoping(file), file, path)
    }

    /// `path` is what the module is called if it lies outside the project.
    pub(super) fn module_at(
        &mut self,
        from: FileId,
        destination: ImportDestination,
        path: Vec<&'s str>,
    ) -> Value<'s> {
        match destination {
            ImportDestination::File(file) => Value::Module(ModuleRef::File(file)),
            ImportDestination::Folder(folder) => Value::Module(ModuleRef::Folder(folder)),
            ImportDestination::Perhaps(file) => {
                Value::either([Value::Module(ModuleRef::File(file)), Value::Unknown])
            }
            ImportDestination::Standard => self.outside_path(path, true),
            // A package that others take for the standard library's is treated as such.
            ImportDestination::Package
                if path.first().is_some_and(|name| self.scoping(from).is_standard(name)) =>
            {
                self.outside_path(path, true)
            }
            ImportDestination::Package => self.outside_path(path, false),
            ImportDestination::Unknown => Value::Unknown,
        }
    }

    pub(super) fn module_defined_by(&mut self, id: DefId) -> Value<'s> {
        match self.scoping(id.file).modules {
            Modules::Rust => self.rust_module(id),
            _ if self.scoping(id.file).sends_to_self => {
                Self::type_of(&Value::instance(self.first_part(id), Vec::new()))
            }
            Modules::Namespaces | Modules::Headers => Value::Module(ModuleRef::Namespace(
                self.path_of(id).into(),
                NamespaceOrigin::Project,
            )),
            _ => Value::Module(ModuleRef::Inline(id)),
        }
    }

    /// What the import at a position in the file's list binds. It is `None` if the module is the
    /// project's and has no such item.
    pub(super) fn import_value(
        &mut self,
        file: FileId,
        position: usize,
        space: Space,
    ) -> Option<Value<'s>> {
        let import = &self.semantics(file).imports[position];
        self.guarded(Lookup::Import(file, position, space), true, |this| {
            let Some(item) = import.item else {
                return Some(this.module(file, &import.module, import.span.start));
            };
            if import.is_export && import.module.is_empty() {
                return Some(this.look_up(file, item, space, import.span.start));
            }
            let module = this.module(file, &import.module, import.span.start);
            let module = this.settle(&module);
            this.find_member(&module, item, space)
                .or_else(|| this.undeclared_import(file, &module, item, space))
        })
    }

    fn undeclared_import(
        &mut self,
        file: FileId,
        module: &Value<'s>,
        item: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        // A default import stands for the whole package, as far as a path can tell.
        if item == Import::DEFAULT && matches!(module, Value::Outside(_)) {
            return Some(module.clone());
        }
        // In Rust the item may be one of another kind, and the name may be found elsewhere.
        let member = self.undeclared_member(module, item, space);
        if self.scoping(file).modules == Modules::Rust {
            member
        } else {
            member.or(Some(Value::Unknown))
        }
    }

    pub(super) fn imported_by_name(
        &mut self,
        file: FileId,
        enclosing: Option<u32>,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let positions = self.imports_named(file, enclosing, name);
        let values: Vec<_> =
            positions.filter_map(|position| self.import_value(file, position, space)).collect();
        self.merged(file, values)
    }

    pub(super) fn imported_by_wildcard(
        &mut self,
        file: FileId,
        enclosing: Option<u32>,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let positions = self.imports_named(file, enclosing, Import::ALL).collect();
        self.through_wildcards(file, positions, name, space)
    }

    pub(super) fn through_wildcards(
        &mut self,
        file: FileId,
        positions: Vec<usize>,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let scoping = self.scoping(file);
        let mut values = Vec::new();
        // In Python the last import wins, and elsewhere the order does not matter.
        for position in positions.into_iter().rev() {
            let Some(module) = self.import_value(file, position, Space::Type) else { continue };
            let module = self.settle(&module);
            values.extend(match &module {
                // In Rust this takes an enum's variants, and none of its methods.
                Value::Type(typed) if scoping.modules == Modules::Rust => Value::named(
                    self.children(typed.definition.file, Some(typed.definition.index), name, space),
                ),
                _ if scoping.includes_files && !self.is_exported(file, name) => None,
                _ => self.find_member(&module, name, space),
            });
            let collects_overloads = scoping.has_overloads && space == Space::Callee;
            if !values.is_empty() && !collects_overloads {
                break;
            }
        }
        self.merged(file, values)
    }

    /// Several imports of one name bring overloads together, or else any of them may hold.
    pub(super) fn merged(&self, file: FileId, values: Vec<Value<'s>>) -> Option<Value<'s>> {
        if values.len() < 2 || !self.scoping(file).has_overloads {
            return if values.is_empty() { None } else { Some(Value::either(values)) };
        }
        let (mut bounds, mut others) = (Vec::new(), Vec::new());
        for value in values {
            match value {
                Value::Named(named) => bounds.extend(named.bounds.iter().cloned()),
                other => others.push(other),
            }
        }
        bounds.sort_by_key(|bound| bound.definition);
        bounds.dedup_by_key(|bound| bound.definition);
        if !bounds.is_empty() {
            others.push(Value::of_bounds(bounds));
        }
        Some(Value::either(others))
    }
}
