//! Which namespaces a file has in view, and where the paths of its imports start.

use super::resolver::Resolver;
use super::value::{ModuleRef, NamespaceOrigin, Value};
use crate::code::Kind;
use crate::code::cache::Probe;
use crate::code::layout::FileId;
use crate::code::name::segments;
use crate::code::semantics::{ExprId, Import, Mark, Space};
use crate::code::snapshot::DefId;

impl<'s> Resolver<'s> {
    /// A path in an import of a language with namespaces. It may start with a name in scope.
    pub(super) fn imported_path(&mut self, file: FileId, path: &'s str, byte: u32) -> Value<'s> {
        let mut names = segments(path).map(str::trim).peekable();
        let mut value = Value::Module(ModuleRef::Namespace([].into(), NamespaceOrigin::Import));
        if self.scoping(file).has_relative_imports
            && let Some(first) = names.peek()
            && let Some(found) = self.start_of_import(file, first, byte)
        {
            value = found;
            names.next();
        }
        for name in names {
            let settled = self.settle(&value);
            value = self.member(&settled, name, Space::Type);
        }
        value
    }

    /// Only the imports above count, so that none waits for another in a cycle.
    fn start_of_import(&mut self, file: FileId, name: &'s str, byte: u32) -> Option<Value<'s>> {
        let facts = self.facts(file);
        if self.scoping(file).is_dynamic {
            // What is not found is a path of just that name.
            let found = self.look_up(file, name, Space::Type, byte);
            return match &found {
                Value::Module(ModuleRef::Namespace(path, _)) if path.len() > 1 => Some(found),
                Value::Named(_) => Some(found),
                _ => None,
            };
        }
        let mut namespace = None;
        for index in facts.indexes_outward(facts.enclosing_at(byte)) {
            let members = [Space::Type, Space::Value]
                .map(|space| self.children(file, Some(index), name, space));
            if let Some(found) = members.into_iter().find_map(Value::named) {
                return Some(found);
            }
            if facts.numbered(index).kind == Kind::Module && namespace.is_none() {
                namespace = Some(self.path_of(DefId { file, index }));
            }
        }
        if self.scoping(file).nests_packages {
            let mut wildcards = Vec::new();
            for (position, import) in facts.semantics.imports.iter().enumerate() {
                if import.span.end <= byte && import.name == name {
                    return self.import_value(file, position, Space::Type);
                }
                if import.span.end <= byte && import.name == Import::ALL {
                    wildcards.push(position);
                }
            }
            if let Some(found) = self.through_wildcards(file, wildcards, name, Space::Type) {
                return Some(found);
            }
        }
        let namespace = namespace.unwrap_or_else(|| self.package_path(file, byte));
        (1..=namespace.len()).rev().find_map(|length| {
            let path = [&namespace[..length], &[name]].concat();
            if self.has_namespace(file, &path) {
                return Some(Value::Module(ModuleRef::Namespace(
                    path.into(),
                    NamespaceOrigin::Import,
                )));
            }
            self.in_open_namespaces(file, &namespace[..length], length - 1, name, Space::Type)
        })
    }

    /// Whether the project has anything in or below the namespace at `path`.
    fn has_namespace(&self, file: FileId, path: &[&'s str]) -> bool {
        let probe = path.iter().fold(Probe::default(), |probe, name| probe.with_introduced(name));
        let files = self.snapshot.few_files_holding(self.family(file), probe);
        files.is_some_and(|files| {
            files
                .iter()
                .any(|file| self.namespaces_in(*file).iter().any(|own| own.starts_with(path)))
        })
    }

    fn namespaces_in(&self, file: FileId) -> Vec<Vec<&'s str>> {
        let definitions = self.facts(file).definitions.iter().zip(0..);
        let modules = definitions.filter(|(definition, _)| definition.kind == Kind::Module);
        let paths = modules.map(|(_, index)| self.path_of(DefId { file, index }));
        paths.chain([self.package_path(file, u32::MAX)]).collect()
    }

    /// Whether two files belong to one of C#'s projects. In other languages all do.
    pub(super) fn are_compiled_together(&self, a: FileId, b: FileId) -> bool {
        let layout = &self.snapshot.layout;
        self.scoping(a).project_file.is_none_or(|ending| {
            layout.folder_with_manifest(a, ending) == layout.folder_with_manifest(b, ending)
        })
    }

    /// The imports that hold for all files of a file's project, by their files and positions.
    pub(super) fn global_imports(&self, file: FileId) -> Vec<(FileId, usize)> {
        let Some(words) = self.scoping(file).global_import else { return Vec::new() };
        let family = self.family(file);
        let holders = self.snapshot.few_files_holding(family, Probe::default().with(words));
        let mut found = Vec::new();
        for holder in holders.unwrap_or_default().iter() {
            if self.are_compiled_together(*holder, file) {
                for (position, import) in self.semantics(*holder).imports.iter().enumerate() {
                    if import.is_export {
                        found.push((*holder, position));
                    }
                }
            }
        }
        found
    }

    /// Of namesakes, the extensions whose namespaces the file has in view. A build may bring in
    /// others, so all count if it has none.
    pub(super) fn extensions_in_view(&self, mut namesakes: Vec<DefId>, space: Space) -> Vec<DefId> {
        if !self.scoping(self.home).has_namespaces() {
            return namesakes;
        }
        namesakes.retain(|id| {
            let definition = self.definition(*id);
            let is_hidden = id.file != self.home && definition.shape.is(Mark::FilePrivate);
            definition.shape.owner != ExprId::UNKNOWN && !is_hidden
        });
        let namesakes = self.best_for(space, namesakes);
        if namesakes.len() < 2 || self.scoping(self.home).has_traits {
            return namesakes;
        }
        let own = self.namespaces_in(self.home);
        let global = self
            .global_imports(self.home)
            .into_iter()
            .map(|(file, position)| &self.semantics(file).imports[position]);
        let imports: Vec<_> = self.semantics(self.home).imports.iter().chain(global).collect();
        let is_in_view = |id: &DefId| {
            let (path, name) = (self.path_of(*id), self.definition(*id).name);
            let holder = &path[..path.len().saturating_sub(1)];
            let is_static = self.definition(*id).shape.is(Mark::Receiver);
            let namespace = &holder[..holder.len().saturating_sub(usize::from(is_static))];
            let opens = |import: &&Import| {
                let module: Vec<_> = segments(&import.module).collect();
                (import.name == Import::ALL || import.item.unwrap_or(import.name) == name)
                    && (holder.ends_with(&module) || namespace.ends_with(&module))
            };
            // One that lies in an ordinary class is seen in its subclasses.
            let is_inherited = !is_static && self.enclosing(*id).is_some();
            let is_around = |own: &Vec<&str>| {
                own == namespace
                    || self.scoping(self.home).opens_outer_namespaces && own.starts_with(namespace)
            };
            is_inherited || own.iter().any(is_around) || imports.iter().any(opens)
        };
        let mut seen: Vec<_> = namesakes.iter().copied().filter(is_in_view).collect();
        // Each project may have its own class of one name.
        let is_near = |id: &DefId| self.are_compiled_together(id.file, self.home);
        let near: Vec<_> =
            seen.iter().filter(|id| is_near(id)).map(|id| self.path_of(*id)).collect();
        seen.retain(|id| is_near(id) || !near.contains(&self.path_of(*id)));
        if seen.is_empty() { namesakes } else { seen }
    }

    /// Whether the project defines a conversion that may lend the type's methods to other values.
    pub(super) fn is_converted_to(&self, class: DefId) -> bool {
        let (name, family) = (self.definition(class).name, self.family(class.file));
        self.scoping(self.home).conversion_words.iter().any(|words| {
            let files =
                self.snapshot.few_files_holding(family, Probe::default().with(words).with(name));
            files.is_none_or(|files| {
                let mut definitions = files.iter().flat_map(|file| &self.facts(*file).definitions);
                definitions
                    .any(|found| found.signature.contains(words) && found.signature.contains(name))
            })
        })
    }

    /// The class that an attribute means by a name which is no type's.
    pub(super) fn attribute_named(
        &mut self,
        name: &str,
        byte: u32,
        meaning: &Value<'s>,
    ) -> Option<Value<'s>> {
        let suffix = self.scoping(self.home).attribute_suffix?;
        if !matches!(meaning, Value::Module(ModuleRef::Namespace(_, NamespaceOrigin::Unbound))) {
            return None;
        }
        let (name, family) = (format!("{name}{suffix}"), self.family(self.home));
        let classes =
            self.snapshot.definitions(&name, family, Probe::default().with_introduced(&name))?;
        Some(self.look_up(self.home, self.definition(*classes.first()?).name, Space::Type, byte))
    }
}
