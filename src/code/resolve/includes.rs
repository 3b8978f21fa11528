//! Files that are read into each other, as by Julia's `include` and a shell's `source`.

use super::resolver::{Lookup, Resolver};
use super::targets::Targets;
use super::value::Value;
use super::verdict::UseVerdict;
use crate::code::Call;
use crate::code::cache::Probe;
use crate::code::layout::FileId;
use crate::code::modules::ImportDestination;
use crate::code::name::segments;
use crate::code::semantics::{Import, Space};
use crate::code::snapshot::DefId;

/// How many files are followed from one, in either direction.
const MAX_FILES: usize = 64;
/// How many includes may lie between a file and its module. This also ends a cycle.
const MAX_NESTING: usize = 8;

impl<'s> Resolver<'s> {
    /// The files that a file includes, each with the statement.
    pub(super) fn included_by(
        &self,
        file: FileId,
    ) -> impl Iterator<Item = (FileId, &'s Import<'s>)> {
        let imports = self.semantics(file).imports.iter();
        imports.filter(|import| import.name == Import::INCLUDE).filter_map(
            move |include| match self.destination(file, &include.module) {
                ImportDestination::File(included) if included != file => Some((included, include)),
                _ => None,
            },
        )
    }

    /// The files that include a file, each with the statement.
    pub(super) fn includers(&self, file: FileId) -> Vec<(FileId, &'s Import<'s>)> {
        let name = self.snapshot.layout.path(file).file_name().unwrap_or_default();
        let probe = Probe::default().with(&name.to_string_lossy());
        let holders = self.snapshot.few_files_holding(self.family(file), probe);
        let including = |holder: &FileId| {
            let (_, include) = self.included_by(*holder).find(|(included, _)| *included == file)?;
            Some((*holder, include))
        };
        holders.iter().flat_map(|holders| holders.iter()).filter_map(including).collect()
    }

    /// The statements that make a file part of a module, innermost first.
    fn inclusions(&self, file: FileId) -> impl Iterator<Item = (FileId, &'s Import<'s>)> {
        let includer = |file: FileId| {
            if !self.scoping(file).includes_files {
                return None;
            }
            // A test or a script may include a part of a module by itself.
            self.includers(file).into_iter().min_by_key(|(_, include)| include.enclosing.is_none())
        };
        std::iter::successors(includer(file), move |(outer, _)| includer(*outer)).take(MAX_NESTING)
    }

    /// The path of the module that a file is included in.
    pub(super) fn module_around(&self, file: FileId) -> Vec<&'s str> {
        let mut path = Vec::new();
        for (outer, include) in self.inclusions(file) {
            path.extend(self.facts(outer).outward(include.enclosing).map(|module| module.name));
        }
        path.reverse();
        path
    }

    /// What a name at the top level of an included file means. `None` if it is not included in
    /// a module.
    pub(super) fn in_includer(
        &mut self,
        file: FileId,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let (outer, include) =
            self.inclusions(file).find(|(_, include)| include.enclosing.is_some())?;
        self.guarded(Lookup::Export(file, None, name, space), true, |this| {
            let in_module = this.look_up(outer, name, space, include.span.start);
            if matches!(in_module, Value::Named(_)) {
                return Some(in_module);
            }
            this.imported_in(file, None, name, space).or(Some(in_module))
        })
    }

    /// Whether some module lists a name among those that `using` brings in.
    pub(super) fn is_exported(&self, file: FileId, name: &str) -> bool {
        let probe = Probe::default().with("export").with(name);
        let holders = self.snapshot.few_files_holding(self.family(file), probe);
        let exports_it = |holder: &FileId| {
            self.semantics(*holder).exports.iter().any(|export| export.name == name)
        };
        holders.is_some_and(|holders| holders.iter().any(exports_it))
    }

    /// Where a method is added to another module's function, the arguments choose when it runs.
    pub(super) fn among_methods(
        &self,
        targets: &Targets,
        call: &Call,
        verdict: UseVerdict,
    ) -> UseVerdict {
        if !self.scoping(self.home).includes_files || call.name != targets.name {
            return verdict;
        }
        match verdict {
            UseVerdict::Resolved(Some(id)) if !self.adds_a_method(id) => verdict,
            _ if targets.definitions().any(|id| self.adds_a_method(id)) => UseVerdict::Possible,
            _ => verdict,
        }
    }

    fn adds_a_method(&self, id: DefId) -> bool {
        let definition = self.definition(id);
        let imports_it = |file: FileId| {
            self.semantics(file).imports.iter().any(|import| import.item == Some(definition.name))
        };
        self.scoping(id.file).includes_files
            && definition.kind.is_callable()
            && (definition.owner.is_some()
                || imports_it(id.file)
                || self.inclusions(id.file).any(|(outer, _)| imports_it(outer)))
    }

    /// What a name in a shell script means. A function that nothing is seen to bring in may still
    /// be there, since a path to read from is often computed.
    pub(super) fn in_scripts(
        &mut self,
        file: FileId,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let (family, probe) = (self.family(file), Probe::default().with(name));
        let mut found = self.snapshot.definitions(segments(name).next_back()?, family, probe)?;
        found.retain(|id| self.definition(*id).name == name);
        let found = self.best_for(space, found);
        let anywhere = Value::named(found.iter().copied())?;
        let among = |files: &[FileId]| {
            Value::named(found.iter().copied().filter(|id| files.contains(&id.file)))
        };
        let included = |file| self.included_by(file).map(|(included, _)| included).collect();
        let includers = |file| self.includers(file).into_iter().map(|(outer, _)| outer).collect();
        among(&reachable(vec![file], included))
            .or_else(|| among(&reachable(reachable(vec![file], includers), included)))
            .or_else(|| Some(Value::either([anywhere, Value::Unknown])))
    }
}

/// The files, and those that steps lead to from them.
fn reachable(mut files: Vec<FileId>, step: impl Fn(FileId) -> Vec<FileId>) -> Vec<FileId> {
    for position in 0..MAX_FILES {
        let Some(file) = files.get(position) else { break };
        let mut next = step(*file);
        next.retain(|file| !files.contains(file));
        files.extend(next);
    }
    files
}
