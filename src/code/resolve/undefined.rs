//! Whether a use is one of a name that the project does not define.

use super::qualifier::OutsideQualifier;
use super::resolver::Resolver;
use super::site::UseSite;
use super::targets::Targets;
use super::value::{Outside, OutsideRole, Typed, definition_of};
use super::verdict::UseVerdict;
use crate::code::snapshot::DefId;

impl<'s> Resolver<'s> {
    /// For a name that the project does not define, which is then known by its qualifier.
    pub(super) fn judge_undefined(
        &mut self,
        targets: &Targets,
        callee: &Outside<'s>,
        site: UseSite<'s>,
    ) -> UseVerdict {
        // After `const Cron = require("croner")` a package goes by a name that its path lacks.
        let is_spelt_so = targets.outside.is_none() && site.if_unknown == UseVerdict::Possible;
        if callee.path.last() != Some(&targets.name)
            && !(is_spelt_so && targets.removed_from.is_empty())
        {
            return UseVerdict::Elsewhere;
        }
        let Some((qualifier, _)) = targets.outside else { return UseVerdict::Resolved(None) };
        if callee.path[..callee.path.len() - 1].contains(&qualifier)
            || site.qualifier == Some(qualifier)
            || self.has_ancestor_named(callee.inherited_by, qualifier)
        {
            return UseVerdict::Resolved(None);
        }
        if callee.path.len() == 1 && callee.role != OutsideRole::Path {
            site.if_unknown
        } else {
            UseVerdict::Elsewhere
        }
    }

    pub(super) fn judge_prelude(
        &mut self,
        targets: &Targets,
        bound: DefId,
        receiver: Option<DefId>,
    ) -> UseVerdict {
        let Some((qualifier, _)) = targets.outside else { return UseVerdict::Resolved(None) };
        let definition = self.definition(bound);
        let mut names = definition.name.split('_').chain(self.facts(bound.file).parent(definition));
        if names.any(|name| name == qualifier) || self.has_ancestor_named(receiver, qualifier) {
            UseVerdict::Resolved(None)
        } else {
            UseVerdict::Elsewhere
        }
    }

    fn has_ancestor_named(&mut self, class: Option<DefId>, name: &str) -> bool {
        let Some(definition) = class else { return false };
        let lineage = self.lineage(&Typed::bare(definition));
        lineage
            .iter()
            .filter_map(definition_of)
            .any(|ancestor| self.definition(ancestor).name.split('_').any(|part| part == name))
    }
}

impl Targets<'_> {
    /// For a use of unknown meaning, of a name that the project does not define.
    pub(super) fn verdict_on_unknown(&self, site: UseSite) -> UseVerdict {
        match self.outside {
            None => UseVerdict::Possible,
            Some((qualifier, _)) if site.qualifier == Some(qualifier) => UseVerdict::Possible,
            Some((_, OutsideQualifier::Other)) if site.has_receiver => UseVerdict::Possible,
            Some((_, OutsideQualifier::Other | OutsideQualifier::Module)) if !site.has_receiver => {
                UseVerdict::Possible
            }
            Some(_) => UseVerdict::Elsewhere,
        }
    }
}
