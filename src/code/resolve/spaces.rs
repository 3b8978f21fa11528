//! Which of the definitions of a name suit its use: as a type, a value, a callee or a macro.

use super::resolver::Resolver;
use crate::code::languages::Modules;
use crate::code::layout::FileId;
use crate::code::semantics::{Mark, Space};
use crate::code::snapshot::DefId;
use crate::code::{Definition, Kind};

/// How well a definition suits the way in which its name is used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SpaceFit {
    None,
    Poor,
    Partial,
    Full,
}

impl<'s> Resolver<'s> {
    /// The definitions that lie directly in a file or in one of its definitions, and belong there.
    pub(super) fn children(
        &self,
        file: FileId,
        enclosing: Option<u32>,
        name: &str,
        space: Space,
    ) -> Vec<DefId> {
        let facts = self.facts(file);
        let belongs = |index: &u32| {
            let definition = facts.numbered(*index);
            // A method at the top level is one of an object literal.
            let is_stray = enclosing.is_none() && definition.kind == Kind::Method;
            // The module `A.B` lies in `A`, wherever it is written.
            let is_deeper = definition.kind == Kind::Module
                && definition.name != name
                && self.scoping(file).has_namespaces();
            definition.owner.is_none()
                && !definition.shape.is(Mark::Local)
                && !is_stray
                && !is_deeper
        };
        let indexes: Vec<_> =
            facts.children_named(enclosing, name).iter().copied().filter(belongs).collect();
        self.fitting(file, &indexes, space)
    }

    pub(super) fn fitting(&self, file: FileId, indexes: &[u32], space: Space) -> Vec<DefId> {
        self.best_for(space, indexes.iter().map(|index| DefId { file, index: *index }).collect())
    }

    /// Of definitions that share a name, those that it means when it is used in this way.
    pub(super) fn best_for(&self, space: Space, mut definitions: Vec<DefId>) -> Vec<DefId> {
        let fit = |id: &DefId| self.fit(id.file, self.definition(*id), space);
        let best = definitions.iter().map(fit).max().unwrap_or(SpaceFit::None);
        definitions.retain(|id| best != SpaceFit::None && fit(id) == best);
        definitions
    }

    fn fit(&self, file: FileId, definition: &Definition, space: Space) -> SpaceFit {
        let scoping = self.scoping(file);
        let (kind, apart) = (definition.kind, scoping.keeps_functions_apart);
        match space {
            Space::Macro if kind == Kind::Macro => SpaceFit::Full,
            Space::Constructor if definition.shape.is(Mark::Constructor) => SpaceFit::Full,
            Space::Macro | Space::Constructor => SpaceFit::None,
            // In Java the constructors have their type's name, but only `new` reaches them.
            _ if definition.shape.is(Mark::Constructor)
                && !scoping.constructors.contains(&definition.name) =>
            {
                SpaceFit::None
            }
            Space::Type if kind.is_type() => SpaceFit::Full,
            Space::Type if kind == Kind::Module => SpaceFit::Partial,
            Space::Type if scoping.is_dynamic || kind == Kind::Constant => SpaceFit::Poor,
            Space::Type => SpaceFit::None,
            // C's `struct stat` has nothing to do with the function `stat`.
            _ if kind.is_type()
                && scoping.modules == Modules::Headers
                && scoping.constructors.is_empty() =>
            {
                SpaceFit::Poor
            }
            _ if apart && scoping.is_dynamic => {
                let is_called = kind.is_callable() || definition.shape.is(Mark::Getter);
                if is_called == (space == Space::Callee) { SpaceFit::Full } else { SpaceFit::None }
            }
            _ if kind == Kind::Macro && apart => SpaceFit::None,
            _ if kind == Kind::Module && apart => SpaceFit::None,
            _ if matches!(kind, Kind::Interface | Kind::Type | Kind::Module) => SpaceFit::Poor,
            Space::Callee if apart && kind == Kind::Field && !definition.shape.is(Mark::Getter) => {
                SpaceFit::None
            }
            Space::Callee if !scoping.is_dynamic && kind.is_value() => SpaceFit::Partial,
            Space::Value if !scoping.is_dynamic && kind.is_callable() => SpaceFit::Partial,
            Space::Callee | Space::Value => SpaceFit::Full,
        }
    }
}
