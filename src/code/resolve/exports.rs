//! What a module hands out under a name.

use super::resolver::{Lookup, Resolver};
use super::value::{Env, ModuleRef, Value};
use crate::code::languages::Modules;
use crate::code::layout::FileId;
use crate::code::modules::{ImportDestination, python_submodule};
use crate::code::semantics::{Import, Space};
use std::path::Path;

impl<'s> Resolver<'s> {
    /// What a module hands out under a name.
    pub(super) fn export(
        &mut self,
        module: &ModuleRef<'s>,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let from = self.home;
        let (file, enclosing) = match module {
            ModuleRef::File(file) => (*file, None),
            ModuleRef::Inline(id) => (id.file, Some(id.index)),
            ModuleRef::Folder(folder) if self.scoping(from).modules == Modules::Go => {
                return self.in_go_package(folder, None, name, space);
            }
            ModuleRef::Folder(folder) => return self.submodule(from, folder, name),
            ModuleRef::Namespace(path, _) => return self.in_namespace(from, path, name, space),
        };
        self.guarded(Lookup::Export(file, enclosing, name, space), true, |this| {
            match this.scoping(file).modules {
                Modules::Node if enclosing.is_none() => this.node_export(file, name, space),
                Modules::Libraries => this.library_export(file, name, space),
                Modules::Lua => this.member_of_whole(file, name, space),
                Modules::Python => this.python_export(file, name, space),
                Modules::Rust if name == "super" => Some(this.rust_parent(module)),
                _ => this.defined_or_imported(file, enclosing, name, space),
            }
        })
    }

    fn python_export(&mut self, file: FileId, name: &'s str, space: Space) -> Option<Value<'s>> {
        let layout = &self.snapshot.layout;
        let found = self.defined_or_imported(file, None, name, space);
        // A package's own `from . import name` finds nothing until the submodule is tried.
        if found.as_ref().is_some_and(Value::is_known)
            || layout.path(file).file_prefix()? != "__init__"
        {
            return found;
        }
        self.submodule(file, layout.folder(file), name).or(found)
    }

    fn submodule(&mut self, from: FileId, folder: &Path, name: &str) -> Option<Value<'s>> {
        let destination = python_submodule(&self.snapshot.layout, folder, name)?;
        Some(self.module_at(from, destination, Vec::new()))
    }

    fn node_export(&mut self, file: FileId, name: &'s str, space: Space) -> Option<Value<'s>> {
        let imports = &self.semantics(file).imports;
        let exported = |name| {
            (0..imports.len()).filter(move |position| {
                imports[*position].is_export && imports[*position].name == name
            })
        };
        if let Some(position) = exported(name).next() {
            return self.import_value(file, position, space);
        }
        // `export` before a definition needs no record: nothing else could be meant by its name.
        let found = (self.assigned_export(file, name))
            .or_else(|| self.member_of_whole(file, name, space))
            .or_else(|| Value::named(self.children(file, None, name, space)));
        match found {
            None if name == Import::DEFAULT => Some(Value::Module(ModuleRef::File(file))),
            None => self.through_wildcards(file, exported(Import::ALL).collect(), name, space),
            found => found,
        }
    }

    fn assigned_export(&mut self, file: FileId, name: &str) -> Option<Value<'s>> {
        let exports = self.semantics(file).exports.iter().filter(|export| export.name == name);
        let values: Vec<_> =
            exports.map(|export| self.meaning(file, export.value, &Env::default())).collect();
        // Compilers write `exports.a = void 0` before the real assignment.
        let known = Value::either(values.into_iter().filter(Value::is_known));
        if known.is_known() { Some(known) } else { None }
    }

    /// The one value that stands for a module, as `module.exports` does.
    pub(super) fn whole_export(&mut self, module: &ModuleRef<'s>) -> Option<Value<'s>> {
        let ModuleRef::File(file) = *module else { return None };
        let whole =
            self.guarded(Lookup::Export(file, None, Import::WHOLE, Space::Macro), true, |this| {
                let mut whole = this.assigned_export(file, Import::WHOLE)?;
                // A module may hand on another as a whole.
                if let Value::Module(inner) = &whole {
                    whole = this.whole_export(&inner.clone()).unwrap_or(whole);
                }
                Some(whole)
            });
        whole.filter(|whole| !matches!(whole, Value::Module(inner) if inner == module))
    }

    fn member_of_whole(&mut self, file: FileId, name: &'s str, space: Space) -> Option<Value<'s>> {
        let whole = self.whole_export(&ModuleRef::File(file))?;
        let whole = self.settle(&whole);
        self.find_member(&whole, name, space)
    }

    pub(super) fn in_go_file(
        &mut self,
        file: FileId,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let layout = &self.snapshot.layout;
        if let Some(imported) = self.imported_by_name(file, None, name, space) {
            return Some(imported);
        }
        // Looking for `string` in every file of the package would parse them all.
        if space == Space::Type && self.scoping(file).is_standard(name) {
            return Value::named(self.children(file, None, name, space));
        }
        let package = self.semantics(file).package_at(u32::MAX);
        (self.in_go_package(layout.folder(file), Some(package), name, space))
            .or_else(|| self.imported_by_wildcard(file, None, name, space))
            .or_else(|| self.go_package_named(file, name))
    }

    /// `package` is the name that the files must give their package. An import never means `_test`.
    fn in_go_package(
        &mut self,
        folder: &Path,
        package: Option<&str>,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let mut found =
            self.snapshot.definitions_among(&self.snapshot.layout.sources_in(folder), name);
        found.retain(|id| {
            let (definition, declared) =
                (self.definition(*id), self.semantics(id.file).package_at(u32::MAX));
            let is_in_package =
                package.map_or(!declared.ends_with("_test"), |package| package == declared);
            self.scoping(id.file).modules == Modules::Go
                && is_in_package
                && definition.enclosing.is_none()
                && definition.owner.is_none()
        });
        Value::named(self.best_for(space, found))
    }

    /// A package's name need not be the end of its path.
    fn go_package_named(&mut self, file: FileId, name: &str) -> Option<Value<'s>> {
        self.semantics(file).imports.iter().find_map(|import| {
            let ImportDestination::Folder(folder) = self.destination(file, &import.module) else {
                return None;
            };
            let files = self.snapshot.layout.sources_in(&folder);
            let mut in_go = files.iter().filter(|file| self.scoping(**file).modules == Modules::Go);
            let is_named = in_go
                .next()
                .is_some_and(|first| self.semantics(*first).package_at(u32::MAX) == name);
            if is_named { Some(Value::Module(ModuleRef::Folder(folder))) } else { None }
        })
    }
}
