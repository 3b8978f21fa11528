//! Definitions that are found by their paths, whichever files hold them.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::resolver::Resolver;
use super::value::Value;
use crate::code::Kind;
use crate::code::cache::Probe;
use crate::code::languages::Modules;
use crate::code::layout::FileId;
use crate::code::modules::ImportDestination;
use crate::code::name::segments;
use crate::code::semantics::{Import, Mark, Space};
use crate::code::snapshot::DefId;

/// How many headers are searched, nearest first, for the one that supplies a name.
const MAX_HEADERS: usize = 48;

impl<'s> Resolver<'s> {
    /// The names from the root of all namespaces to a definition, its own included.
    pub(super) fn path_of(&self, id: DefId) -> Vec<&'s str> {
        let (facts, semantics) = (self.facts(id.file), self.semantics(id.file));
        let mut path = Vec::new();
        for definition in facts.indexes_outward(Some(id.index)).map(|index| facts.numbered(index)) {
            path.extend(segments(definition.name).rev());
            if definition.owner.is_some() {
                path.extend(semantics.spelled_path(definition.shape.owner).into_iter().rev());
            }
        }
        path.extend(self.package_path(id.file, self.definition(id).span.start).into_iter().rev());
        path.reverse();
        [self.module_around(id.file), path].concat()
    }

    /// The names of the package that a byte lies in.
    pub(super) fn package_path(&self, file: FileId, byte: u32) -> Vec<&'s str> {
        let semantics = self.semantics(file);
        if let Some(namespace) = self.snapshot.implied_namespace(file) {
            return segments(namespace).collect();
        }
        if !self.scoping(file).nests_packages {
            return segments(semantics.package_at(byte)).collect();
        }
        let before = semantics.packages.iter().filter(|package| package.byte <= byte);
        before.flat_map(|package| segments(package.name)).collect()
    }

    /// What a name at the top level of a file means.
    pub(super) fn in_namespaced_file(
        &mut self,
        file: FileId,
        name: &'s str,
        space: Space,
        byte: u32,
    ) -> Option<Value<'s>> {
        let package = self.package_path(file, byte);
        let own = self.children(file, None, name, space);
        // What a C file defines itself needs no search, but what it only declares does.
        let is_defined = own.iter().any(|id| !self.definition(*id).shape.is(Mark::Declaration));
        let may_have_more = self.scoping(file).has_overloads
            && space == Space::Callee
            && own.iter().all(|id| !self.definition(*id).shape.is(Mark::FilePrivate));
        if is_defined && !may_have_more && self.semantics(file).packages.len() < 2 {
            return Value::named(own);
        }
        if let Some(imported) = self.imported_by_name(file, None, name, space) {
            return Some(imported);
        }
        // In Scala even a wildcard hides what other files put into the package.
        if self.scoping(file).nests_packages
            && own.is_empty()
            && let Some(imported) = self.imported_by_wildcard(file, None, name, space)
        {
            return Some(imported);
        }
        self.in_open_namespaces(file, &package, 0, name, space)
            .or_else(|| self.imported_by_wildcard(file, None, name, space))
            .or_else(|| self.in_namespace(file, &[], name, space))
            .or_else(|| self.imported_everywhere(file, name, space))
            .or_else(|| Value::named(own))
    }

    /// A name in the namespace at `path`, and in those around it that are longer than `outer`.
    pub(super) fn in_open_namespaces(
        &mut self,
        file: FileId,
        path: &[&'s str],
        outer: usize,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let scoping = self.scoping(file);
        let is_nested = scoping.nests_packages && self.semantics(file).packages.len() > 1;
        let shortest =
            if scoping.opens_outer_namespaces || is_nested { outer + 1 } else { path.len().max(1) };
        (shortest..=path.len())
            .rev()
            .find_map(|length| self.in_namespace(file, &path[..length], name, space))
    }

    /// The definitions of a name directly in the namespace at `path`, as `file` sees them.
    pub(super) fn in_namespace(
        &mut self,
        file: FileId,
        path: &[&'s str],
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        if file.is_prelude() {
            return None;
        }
        let Some(mut found) = self.at_path(file, path, name, space) else {
            return Some(Value::Unknown);
        };
        let is_header = |other: FileId| {
            self.snapshot
                .layout
                .path(other)
                .extension()
                .is_some_and(|ending| !ending.as_encoded_bytes().starts_with(b"c"))
        };
        let has_headers = self.scoping(file).modules == Modules::Headers;
        let is_private = |id: &DefId| {
            let definition = self.definition(*id);
            definition.shape.is(Mark::FilePrivate)
                || has_headers && !definition.kind.is_callable() && !definition.kind.is_value()
        };
        found.retain(|id| id.file == file || !is_private(id) || has_headers && is_header(id.file));
        let mut found = self.best_for(space, found);
        if found.iter().any(|id| self.are_compiled_together(id.file, file))
            && space != Space::Callee
        {
            found.retain(|id| self.are_compiled_together(id.file, file));
        }
        let bodies =
            found.iter().filter(|id| !self.definition(**id).shape.is(Mark::Declaration)).count();
        if bodies > 1 && found.iter().any(|id| id.file != found[0].file) {
            let is_type = |id: &DefId| self.definition(*id).kind.is_type();
            if has_headers && found.iter().any(is_private) {
                found = self.nearest_included(file, &found).unwrap_or(found);
            } else if found.iter().any(|id| id.file == file && is_type(id))
                && !self.scoping(file).reopens_types
            {
                found.retain(|id| id.file == file);
            }
        }
        Value::named(found)
    }

    /// `None` if too many files would have to be searched.
    pub(super) fn at_path(
        &self,
        file: FileId,
        path: &[&'s str],
        name: &str,
        space: Space,
    ) -> Option<Vec<DefId>> {
        let (language, scoping) = (self.snapshot.language(file), self.scoping(file));
        let mut probe = self.probe_for_definition(file, name, space);
        match path.last() {
            // In C++, `void a::f() {}` lies in no `namespace a`.
            Some(namespace) if scoping.modules == Modules::Headers => probe = probe.with(namespace),
            Some(_) if scoping.includes_files => {}
            Some(namespace) => probe = probe.with_introduced(namespace),
            None => {}
        }
        let mut found = self.snapshot.definitions(name, language.family(), probe)?;
        if language.family() == "csharp" {
            // The text of a Razor file need not name its namespace.
            found.retain(|id| !self.snapshot.razor_files_named(name).contains(&id.file));
            found.extend(
                self.snapshot.definitions_among(self.snapshot.razor_files_named(name), name),
            );
        }
        found.retain(|id| {
            let definition = self.definition(*id);
            let is_in_namespace =
                self.enclosing(*id).is_none_or(|outer| !self.definition(outer).kind.is_callable());
            // Ruby's `def cart.total` belongs to one value, which has no path.
            let is_of_a_value = definition.owner.is_some()
                && scoping.is_dynamic
                && self.semantics(id.file).spelled_path(definition.shape.owner).is_empty();
            if !is_in_namespace || is_of_a_value || definition.shape.is(Mark::Local) {
                return false;
            }
            let full_path = self.path_of(*id);
            // The members of a C enum lie beside it.
            let is_enumerator = scoping.modules == Modules::Headers
                && self
                    .enclosing(*id)
                    .is_some_and(|outer| self.definition(outer).kind == Kind::Enum);
            full_path.len() == path.len() + 1 + usize::from(is_enumerator)
                && full_path.starts_with(path)
        });
        Some(found)
    }

    pub(super) fn probe_for_definition(&self, file: FileId, name: &str, space: Space) -> Probe {
        if self.scoping(file).after_keyword.contains(&space) {
            return Probe::default().with_introduced(name);
        }
        Probe::default().with(name)
    }

    /// Those of the definitions that lie in the file, or else in the nearest header that has any.
    fn nearest_included(&self, file: FileId, definitions: &[DefId]) -> Option<Vec<DefId>> {
        let (mut pending, mut seen) = (VecDeque::from([file]), FxHashSet::from_iter([file]));
        for _ in 0..MAX_HEADERS {
            let next = pending.pop_front()?;
            let is_body_here =
                |id: &&DefId| id.file == next && !self.definition(**id).shape.is(Mark::Declaration);
            let here: Vec<_> = definitions.iter().filter(is_body_here).copied().collect();
            if !here.is_empty() {
                return Some(here);
            }
            for include in
                self.semantics(next).imports.iter().filter(|import| import.name == Import::INCLUDE)
            {
                if let ImportDestination::File(header) = self.destination(next, &include.module)
                    && seen.insert(header)
                {
                    pending.push_back(header);
                }
            }
        }
        None
    }

    /// A name that one of C#'s `global using` directives brings into every file of its project.
    fn imported_everywhere(
        &mut self,
        file: FileId,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let mut values = Vec::new();
        for (holder, position) in self.global_imports(file) {
            let import = &self.semantics(holder).imports[position];
            if import.name == name {
                return self.import_value(holder, position, Space::Type);
            }
            if import.name == Import::ALL {
                values.extend(self.through_wildcards(holder, vec![position], name, space));
            }
        }
        self.merged(file, values)
    }
}
