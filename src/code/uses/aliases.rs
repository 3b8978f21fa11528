//! The other names that a project gives to the definitions which are asked for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Names;
use crate::code::cache::Probe;
use crate::code::languages::Modules;
use crate::code::languages::frameworks::calls_implying;
use crate::code::layout::FileId;
use crate::code::modules::ImportDestination;
use crate::code::resolve::{Resolver, Targets};
use crate::code::semantics::{Expr, ExprId, Import, Mark};
use crate::code::snapshot::Snapshot;
use crate::code::{Facts, Kind, Wanted};
use crate::error::Result;

#[derive(Default)]
pub struct Aliases {
    pub names: Names,
    /// The modules whose default export is wanted, which each importer names as it likes.
    exporters: FxHashSet<FileId>,
}

/// A place where something that is called `from` gets the name `to`.
struct Rename<'a> {
    from: &'a str,
    to: &'a str,
    by: Renamer,
}

#[derive(Clone, Copy)]
enum Renamer {
    /// The import at this position in the file's list.
    Import(usize),
    Value(ExprId),
    /// A type that may inherit a constructor.
    Subtype(ExprId),
}

impl Aliases {
    pub fn at_first(snapshot: &Snapshot, targets: &Targets) -> Self {
        let types = targets.constructed.iter().map(|id| snapshot.definition(*id).simple_name());
        let attributes = targets.constructed.iter().filter_map(|id| {
            let suffix = snapshot.language(id.file).scoping.attribute_suffix?;
            snapshot.definition(*id).name.strip_suffix(suffix).filter(|name| !name.is_empty())
        });
        Self {
            names: types
                .chain(targets.queueing_names().iter().copied())
                .chain(attributes)
                .chain([targets.name])
                .chain(targets.assigned_name())
                .map(str::to_owned)
                .collect(),
            exporters: FxHashSet::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && self.exporters.is_empty()
    }

    pub fn extend(&mut self, other: Self) {
        self.names.extend(other.names);
        self.exporters.extend(other.exporters);
    }

    pub fn beyond(mut self, known: &Self) -> Self {
        self.names.retain(|name| !known.names.contains(name));
        self.exporters.retain(|file| !known.exporters.contains(file));
        self
    }

    /// What a file must hold to be worth parsing.
    pub fn wanted(&self) -> Wanted<'_> {
        match (self.names.iter().next(), self.names.len() + self.exporters.len()) {
            (Some(only), 1) => Wanted::NameInAnyCase(only),
            _ => Wanted::All,
        }
    }

    pub fn has_exporters(&self) -> bool {
        !self.exporters.is_empty()
    }

    pub fn files_to_search(&self, snapshot: &Snapshot) -> Vec<FileId> {
        /// Testing every file for more names than this costs more than it saves.
        const MAX_PROBES: usize = 2000;
        let layout = &snapshot.layout;
        if self.names.len() > MAX_PROBES {
            return layout.ids().collect();
        }
        let mut probes: Vec<_> =
            self.names.iter().map(|name| Probe::default().with(name)).collect();
        for exporter in &self.exporters {
            if snapshot.modules.has_other_names(layout, *exporter) {
                probes.extend(
                    ["import", "require", "export"].map(|word| Probe::default().with(word)),
                );
            } else {
                probes.push(Probe::default().with(
                    &layout.path(*exporter).file_prefix().unwrap_or_default().to_string_lossy(),
                ));
            }
        }
        let mut files = snapshot.files_holding(&probes);
        for (family, call) in self.names.iter().flat_map(|name| calls_implying(name)) {
            if layout.ids().any(|id| snapshot.language(id).family() == family) {
                let holding = snapshot.files_holding(&[Probe::default().with(call)]).into_iter();
                files.extend(holding.filter(|id| snapshot.language(*id).family() == family));
            }
        }
        files.sort_unstable();
        files.dedup();
        files
    }

    /// Adds every name that a chain of renames leads to, without checking what they mean.
    pub fn complete(&mut self, snapshot: &Snapshot) -> Result<()> {
        let files = Vec::from_iter(snapshot.layout.ids());
        let pairs = |_, facts: &Facts| {
            Vec::from_iter(
                renames(facts, true)
                    .iter()
                    .map(|rename| (rename.from.to_owned(), rename.to.to_owned())),
            )
        };
        let mut renamed = FxHashMap::<String, Vec<String>>::default();
        for (from, to) in snapshot.scan(&files, Wanted::All, pairs)?.0.into_iter().flatten() {
            renamed.entry(from).or_default().push(to);
        }
        let mut pending = Vec::from_iter(self.names.iter().cloned());
        while let Some(name) = pending.pop() {
            pending.extend(
                renamed
                    .remove(&name)
                    .into_iter()
                    .flatten()
                    .filter(|to| self.names.insert(to.clone())),
            );
        }
        Ok(())
    }

    /// The further names that one file gives: those that only it sees, and those that others may.
    pub fn given_in<'s>(
        &self,
        snapshot: &'s Snapshot<'s>,
        file: FileId,
        facts: &'s Facts<'s>,
        resolver: &mut Resolver<'s>,
        targets: &Targets,
    ) -> (Names, Self) {
        let (mut own, mut shared) = (Names::default(), Self::default());
        let mut by_origin = FxHashMap::<_, Vec<_>>::default();
        let mut pending = Vec::new();
        for rename in renames(facts, targets.counts_subtypes) {
            if self.names.contains(rename.from) {
                pending.push(rename);
            } else {
                by_origin.entry(rename.from).or_default().push(rename);
            }
        }
        pending.extend(self.default_imports(file, facts, resolver));
        let modules = snapshot.language(file).scoping.modules;
        while let Some(Rename { to, by, .. }) = pending.pop() {
            let (may_reach, is_shared) = match by {
                Renamer::Import(position) => {
                    let is_handed_on = facts.semantics.imports[position].is_export
                        || matches!(modules, Modules::Python | Modules::Rust);
                    (resolver.judge_import(targets, position).may_reach(), is_handed_on)
                }
                Renamer::Value(expr) => (resolver.judge_alias(targets, expr).may_reach(), true),
                Renamer::Subtype(base) => {
                    (resolver.judge_construction(targets, base).may_reach(), true)
                }
            };
            if !may_reach {
                continue;
            }
            if is_shared
                && modules == Modules::Node
                && [Import::DEFAULT, Import::WHOLE].contains(&to)
            {
                shared.exporters.insert(file);
                continue;
            }
            if is_shared {
                shared.names.insert(to.to_owned());
            }
            own.insert(to.to_owned());
            pending.extend(by_origin.remove(to).unwrap_or_default());
        }
        (own, shared)
    }

    fn default_imports<'s>(
        &self,
        file: FileId,
        facts: &'s Facts<'s>,
        resolver: &Resolver<'s>,
    ) -> Vec<Rename<'s>> {
        let mut found = Vec::new();
        for (position, import) in facts.semantics.imports.iter().enumerate() {
            if self.has_exporters()
                && import.item.is_none_or(|item| item == Import::DEFAULT)
                && let ImportDestination::File(module) | ImportDestination::Perhaps(module) =
                    resolver.destination(file, &import.module)
                && self.exporters.contains(&module)
            {
                found.push(Rename {
                    from: Import::DEFAULT,
                    to: import.name,
                    by: Renamer::Import(position),
                });
            }
        }
        // `module.exports = require("./other")` hands the export on.
        for export in &facts.semantics.exports {
            if self.has_exporters()
                && matches!(facts.semantics.expr(export.value), Expr::Module { .. })
            {
                found.push(Rename {
                    from: Import::DEFAULT,
                    to: export.name,
                    by: Renamer::Value(export.value),
                });
            }
        }
        found
    }
}

fn renames<'a>(facts: &Facts<'a>, with_subtypes: bool) -> Vec<Rename<'a>> {
    let semantics = &facts.semantics;
    let mut found = Vec::new();
    let mut add = |to, expr, by| {
        let mut add_from = |from| {
            // An anonymous default export is itself named `default`.
            if from != to || to == Import::DEFAULT {
                found.push(Rename { from, to, by });
            }
        };
        match semantics.expr(expr) {
            Expr::Defined(index) => add_from(facts.numbered(index).name),
            _ => semantics.for_each_final_name(expr, &mut add_from),
        }
    };
    for export in &semantics.exports {
        add(export.name, export.value, Renamer::Value(export.value));
    }
    for definition in facts.definitions.iter().chain(&facts.attributes) {
        let value = definition.shape.value;
        if definition.kind == Kind::Type
            || definition.shape.is(Mark::Alias)
            || definition.kind.is_value()
                && !definition.shape.is(Mark::Typed)
                && !matches!(semantics.expr(value), Expr::Instance(_))
        {
            add(definition.name, value, Renamer::Value(value));
        }
        if with_subtypes {
            for base in semantics.list(definition.shape.bases) {
                add(definition.name, *base, Renamer::Subtype(*base));
            }
        }
    }
    for entry in &semantics.renaming_entries {
        if let Expr::Entry { name, value } = semantics.expr(*entry) {
            add(name, value, Renamer::Value(value));
        }
    }
    for (position, import) in semantics.imports.iter().enumerate() {
        if let Some(from) = import.item.filter(|item| *item != import.name) {
            found.push(Rename { from, to: import.name, by: Renamer::Import(position) });
        }
    }
    found
}
