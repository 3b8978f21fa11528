//! Finding the files that hold a name, and its definitions in them.

use std::sync::Arc;

use rayon::prelude::*;
use tracing::{info, trace};

use super::{DefId, Snapshot};
use crate::code::cache::Probe;
use crate::code::layout::FileId;
use crate::code::{Facts, Gaps, Wanted};
use crate::error::Result;

/// A search on the way to an answer gives up on a name that more files than this hold, so that no
/// single look-up has a large project parsed. The count depends on the files' text alone.
const MAX_SEARCHED_FILES: usize = 500;

impl Snapshot<'_> {
    /// The source files that may have all the words of one of the probes.
    pub fn files_holding(&self, probes: &[Probe]) -> Vec<FileId> {
        let holds = |id: &FileId| probes.iter().any(|probe| self.may_hold(*id, probe));
        // A worker that waits for others may be handed one of their jobs, on top of its own stack.
        if rayon::current_thread_index().is_some() {
            return self.layout.ids().filter(holds).collect();
        }
        let positions = (0..self.layout.sources.files.len() as u32).into_par_iter();
        positions.with_min_len(16).with_max_len(512).map(FileId).filter(holds).collect()
    }

    pub fn may_hold(&self, file: FileId, probe: &Probe) -> bool {
        !self.project.cancellation.is_requested()
            && self.store.may_hold(file.position(), self.layout.file(file), probe)
    }

    /// Visits files in parallel. The results are in the files' order.
    pub fn map_files<T: Send>(
        &self,
        files: &[FileId],
        visit: impl Fn(FileId) -> T + Sync,
    ) -> Result<Vec<T>> {
        let progress = self.project.progress_through(files.iter().map(|id| self.layout.file(*id)));
        let visit = |id: &FileId| {
            if self.project.cancellation.is_requested() {
                return None;
            }
            let result = visit(*id);
            progress(self.layout.file(*id));
            Some(result)
        };
        let results = match rayon::current_thread_index() {
            Some(_) => files.iter().filter_map(visit).collect(),
            None => files.par_iter().with_max_len(4).filter_map(visit).collect(),
        };
        self.project.cancellation.check()?;
        Ok(results)
    }

    /// Visits the facts of files that may hold what is wanted, and notes those in the scope that
    /// may hide more of it.
    pub fn scan<T: Send>(
        &self,
        files: &[FileId],
        wanted: Wanted,
        visit: impl Fn(FileId, &Facts) -> T + Sync,
    ) -> Result<(Vec<T>, Gaps)> {
        self.scan_keeping(files, wanted, |_| false, visit)
    }

    fn scan_keeping<T: Send>(
        &self,
        files: &[FileId],
        wanted: Wanted,
        must_keep: impl Fn(&Facts) -> bool + Sync,
        visit: impl Fn(FileId, &Facts) -> T + Sync,
    ) -> Result<(Vec<T>, Gaps)> {
        let results = self.map_files(files, |id| {
            let visit = |facts: &Facts| {
                (visit(id, facts), facts.error_that_may_hide(self.layout.file(id), wanted))
            };
            self.visit_loaded(id, || self.load(id, wanted), &must_keep, visit)
        })?;
        let (mut visited, mut gaps) = (Vec::new(), self.gaps());
        for (file, result) in files.iter().map(|id| self.layout.file(*id)).zip(results) {
            match result {
                Ok(Some((result, broken_line))) => {
                    visited.push(result);
                    if let Some(line) = broken_line
                        && self.is_in_scope(file)
                    {
                        gaps.add_broken(&file.path, line);
                    }
                }
                Err(skip) if self.is_in_scope(file) => gaps.add_skipped(&file.path, &skip),
                _ => {}
            }
        }
        Ok((visited, gaps))
    }

    /// All definitions and attributes with a name. From now on, [`Snapshot::definitions`] knows
    /// them too, however many files hold the name.
    pub fn all_definitions(&self, name: &str) -> Result<(Arc<[DefId]>, Gaps)> {
        let (found, gaps) = self.search_everywhere(name)?;
        Ok((self.complete_searches.get_or_compute(name.to_owned(), || found.into()), gaps))
    }

    /// The same without an effect on other searches, whose results would otherwise depend on
    /// which thread is first.
    pub fn search_everywhere(&self, name: &str) -> Result<(Vec<DefId>, Gaps)> {
        let wanted = Wanted::Name(name);
        let files = self.files_holding(&[wanted.probe()]);
        // The ids are looked up later, and would not fit a file that has been edited by then.
        let defines_it = |facts: &Facts| {
            facts.definitions.iter().chain(&facts.attributes).any(|it| it.simple_name() == name)
        };
        let (found, gaps) = self
            .scan_keeping(&files, wanted, defines_it, |id, facts| all_named_in(id, facts, name))?;
        Ok((found.concat(), gaps))
    }

    /// The definitions of a name in one family of languages. Files that the probe rules out may be
    /// passed over. It is `None` if too many files are left.
    pub fn definitions(
        &self,
        name: &str,
        family: &'static str,
        probe: Probe,
    ) -> Option<Vec<DefId>> {
        if let Some(all) = self.complete_searches.get(&name.to_owned()) {
            let is_candidate =
                |file| self.language(file).family() == family && self.may_hold(file, &probe);
            let is_meant =
                |id: &DefId| is_candidate(id.file) && !self.definition(*id).is_overlaid();
            return Some(all.iter().copied().filter(is_meant).collect());
        }
        let Some(files) = self.few_files_holding(family, probe) else {
            info!(name, "too many files hold the name to search them for its definition");
            return None;
        };
        trace!(name, files = files.len(), "searching for a definition");
        Some(files.iter().flat_map(|id| named_in(*id, self.facts(*id), name)).collect())
    }

    /// `None` if they are too many.
    pub fn few_files_holding(&self, family: &'static str, probe: Probe) -> Option<Arc<[FileId]>> {
        self.searches.get_or_compute((family, probe.clone()), || {
            let mut files = self.files_holding(&[probe]);
            files.retain(|id| self.language(*id).family() == family);
            if files.len() > MAX_SEARCHED_FILES { None } else { Some(files.into()) }
        })
    }

    /// Whether something holds for the project, which is only looked into once under each key.
    pub fn finding(&self, key: String, look: impl FnOnce() -> bool) -> bool {
        self.findings.get_or_compute(key, look)
    }

    /// The definitions of a name in some files.
    pub fn definitions_among(&self, files: &[FileId], name: &str) -> Vec<DefId> {
        let probe = Wanted::Name(name).probe();
        let holding = files.iter().filter(|id| self.may_hold(**id, &probe));
        holding.flat_map(|id| named_in(*id, self.facts(*id), name)).collect()
    }
}

/// Those that a name in the code can mean.
fn named_in(file: FileId, facts: &Facts, name: &str) -> Vec<DefId> {
    let mut named = all_named_in(file, facts, name);
    named.retain(|id| !facts.numbered(id.index).is_overlaid());
    named
}

/// In file order.
fn all_named_in(file: FileId, facts: &Facts, name: &str) -> Vec<DefId> {
    let all = facts.definitions.iter().chain(&facts.attributes).zip(0..);
    all.filter(|(found, _)| found.simple_name() == name)
        .map(|(_, index)| DefId { file, index })
        .collect()
}
