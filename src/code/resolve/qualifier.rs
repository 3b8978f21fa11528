//! The qualifier of a name that the project does not define, such as `fs` in `fs.readFile`.

use super::resolver::Resolver;
use crate::code::Wanted;
use crate::code::cache::Probe;
use crate::code::languages::Modules;
use crate::code::layout::FileId;
use crate::code::modules::ImportDestination;
use crate::code::snapshot::Snapshot;

/// What a qualifier is that leads to no definition.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OutsideQualifier {
    /// The code imports it as a module, so no value is of it.
    Module,
    /// Any value may be of it.
    Other,
    /// It occurs nowhere in the code.
    Absent,
}

impl OutsideQualifier {
    pub fn of(snapshot: &Snapshot, qualifier: &str, name: &str) -> Self {
        let holders = snapshot.files_holding(&[Probe::default().with(qualifier)]);
        let is_spelt = holders.iter().any(|file| spells(snapshot, *file, qualifier));
        if !is_spelt && !is_in_a_prelude(snapshot, qualifier, name) {
            return Self::Absent;
        }
        let probe = Wanted::Name(name).probe();
        for file in holders {
            if snapshot.may_hold(file, &probe) && is_module_in(snapshot, file, qualifier) {
                return Self::Module;
            }
        }
        Self::Other
    }
}

fn spells(snapshot: &Snapshot, file: FileId, word: &str) -> bool {
    snapshot.layout.file(file).text().is_ok_and(|text| Wanted::Name(word).occurs_in(&text))
}

/// Whether the qualifier is a built-in of some language in which the name is used.
fn is_in_a_prelude(snapshot: &Snapshot, qualifier: &str, name: &str) -> bool {
    for file in snapshot.files_holding(&[Wanted::Name(name).probe()]) {
        if let Some(prelude) = snapshot.language(file).scoping.prelude
            && !snapshot.facts(FileId::of_prelude(prelude)).named(qualifier).is_empty()
        {
            return true;
        }
    }
    false
}

/// Whether the file imports a module of this name. A Rust crate needs no import.
fn is_module_in(snapshot: &Snapshot, file: FileId, qualifier: &str) -> bool {
    for import in &snapshot.facts(file).semantics.imports {
        if import.module.split(['.', ':', '/', '\\']).any(|module| module == qualifier) {
            return true;
        }
    }
    snapshot.language(file).scoping.modules == Modules::Rust
        && matches!(
            Resolver::new(snapshot, file).destination(file, qualifier),
            ImportDestination::Package | ImportDestination::Standard
        )
}
