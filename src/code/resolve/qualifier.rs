//! The qualifier of a name that the project does not define, such as `fs` in `fs.readFile`.

use super::resolver::Resolver;
use crate::code::Wanted;
use crate::code::cache::Probe;
use crate::code::languages::Modules;
use crate::code::layout::FileId;
use crate::code::modules::Destination;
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
        let holds = |id: &FileId| {
            snapshot
                .layout
                .file(*id)
                .text()
                .is_ok_and(|text| Wanted::Name(qualifier).occurs_in(&text))
        };
        let holders = snapshot.files_holding(&[Probe::default().with(qualifier)]);
        let is_builtin = || {
            let mut languages = snapshot
                .files_holding(&[Wanted::Name(name).probe()])
                .into_iter()
                .map(|id| snapshot.language(id));
            languages.any(|language| {
                language.scoping.prelude.is_some_and(|prelude| {
                    !snapshot.facts(FileId::of_prelude(prelude)).named(qualifier).is_empty()
                })
            })
        };
        if !holders.iter().any(holds) && !is_builtin() {
            return Self::Absent;
        }
        let imports_it = |id: &FileId| {
            let mut modules = snapshot
                .facts(*id)
                .semantics
                .imports
                .iter()
                .flat_map(|import| import.module.split(['.', ':', '/', '\\']));
            let is_crate = || {
                let destination = Resolver::new(snapshot, *id).destination(*id, qualifier);
                snapshot.language(*id).scoping.modules == Modules::Rust
                    && matches!(destination, Destination::Package | Destination::Standard)
            };
            modules.any(|module| module == qualifier) || is_crate()
        };
        let probe = Wanted::Name(name).probe();
        if holders.iter().filter(|id| snapshot.may_hold(**id, &probe)).any(imports_it) {
            Self::Module
        } else {
            Self::Other
        }
    }
}
