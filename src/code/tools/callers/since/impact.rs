//! All that one change may affect.

use rustc_hash::FxHashSet;

use super::relatives::left_behind;
use super::uses::{class_run_by_framework, uses_of, uses_of_class};
use crate::code::changes::{Change, ChangeKind, Version};
use crate::code::memo::Memo;
use crate::code::reach::{self, Caller};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::tools::callers::site::Site;
use crate::code::uses::{Certainty, FileUses, Templates};
use crate::code::{Gaps, is_composed};
use crate::error::Result;

pub struct Impact {
    pub uses: Vec<Caller>,
    /// Where templates, configuration and code that is not parsed have its name.
    pub textual_uses: Vec<Site>,
    /// For a method that only a framework calls, the places that name its class.
    pub class_uses: Vec<Site>,
    /// The methods that it overrides or is overridden by, if those have the old parameters.
    pub relatives: Vec<DefId>,
}

/// What the searches for the changes of one question share.
pub struct ImpactSearch<'s> {
    snapshot: &'s Snapshot<'s>,
    templates: Templates<'s>,
    class_uses: Memo<DefId, Result<(Vec<Site>, Gaps)>>,
}

impl<'s> ImpactSearch<'s> {
    pub fn new(snapshot: &'s Snapshot<'s>) -> Self {
        Self { snapshot, templates: Templates::of(snapshot), class_uses: Memo::default() }
    }

    pub fn of(&self, change: &Change) -> Result<(Impact, Gaps)> {
        let snapshot = self.snapshot;
        let (mut uses, mut gaps) = uses_of(snapshot, change)?;
        reach::fill_in_lines(snapshot, uses.iter_mut());
        let (relatives, more_gaps) = left_behind(snapshot, change)?;
        gaps.merge(more_gaps);
        let (class_uses, more_gaps) = match class_run_by_framework(snapshot, change, &uses) {
            Some(class) => {
                self.class_uses.get_or_compute(class, || uses_of_class(snapshot, class))?
            }
            None => Default::default(),
        };
        gaps.merge(more_gaps);
        let (textual_uses, more_gaps) = self.textual_uses(change, &uses);
        gaps.merge(more_gaps);
        Ok((Impact { uses, textual_uses, class_uses, relatives }, gaps))
    }

    /// They are looked for if the change may break them, or if none of its `uses` is resolved.
    fn textual_uses(&self, change: &Change, uses: &[Caller]) -> (Vec<Site>, Gaps) {
        let Some(Version { fingerprint, file }) = &change.old else { return Default::default() };
        let is_used = uses.iter().any(|it| it.found.certainty == Some(Certainty::Resolved));
        let is_harmless = change.has_only_moved || change.kind == ChangeKind::Body && is_used;
        if is_harmless || is_composed(&fingerprint.name) {
            return Default::default();
        }
        let known = FxHashSet::from_iter(uses.iter().map(Caller::position));
        let mut sites = Vec::new();
        let (files, gaps) = self.templates.uses_of(&fingerprint.name, file);
        for FileUses { file, uses, .. } in files {
            let id = self.snapshot.layout.source_at(&file.absolute);
            for found in uses {
                if id.is_none_or(|id| !known.contains(&(id, found.place.byte))) {
                    sites.push(Site::new(self.snapshot, &file.path, found));
                }
            }
        }
        (sites, gaps)
    }
}
