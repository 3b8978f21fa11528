//! Going through a listing's files in parallel, with the results in path order.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::{FACTS, Store, Wanted};
use crate::code::extract::Details;
use crate::code::{Facts, Gaps, Listing, Project, Skip, Source, SourceFile};
use crate::error::Result;

/// A scan works through this much source at a time and then hands on its results, so that no
/// answer has to fit in memory.
const BATCH_BYTES: u64 = 16 << 20;

/// What a scan made of one file.
struct Visited<T> {
    result: Option<T>,
    /// The line of a syntax error that may hide something wanted.
    broken_line: Option<u32>,
}

impl<T> Visited<T> {
    const NOTHING: Self = Self { result: None, broken_line: None };
}

impl Project {
    /// [`Store::scan`] for the files' facts.
    pub fn scan<T: Send>(
        &self,
        listing: &Listing,
        wanted: Wanted,
        visit: impl Fn(&SourceFile, &Facts) -> Option<T> + Sync,
        sink: impl FnMut(T) -> Result<()>,
    ) -> Result<Gaps> {
        let (store, probe) = (FACTS.open(self, listing), wanted.probe());
        let step = |file: &SourceFile| {
            let Some(bytes) = store.record(file, wanted, &probe)? else {
                return Ok(Visited::NOTHING);
            };
            let facts: Facts = postcard::from_bytes(&bytes).unwrap_or_default();
            Ok(Visited {
                result: visit(file, &facts),
                broken_line: facts.error_that_may_hide(file, wanted),
            })
        };
        self.in_batches(listing, step, sink)
    }

    /// The same for the files' text, which is never cached.
    pub(in crate::code) fn scan_text<T: Send>(
        &self,
        listing: &Listing,
        wanted: Wanted,
        visit: impl Fn(&SourceFile, &Source, &Details) -> Option<T> + Sync,
        sink: impl FnMut(T) -> Result<()>,
    ) -> Result<Gaps> {
        let step = |file: &SourceFile| {
            let content = file.content()?;
            if !wanted.occurs_in(&content.text) {
                return Ok(Visited::NOTHING);
            }
            let source = content.into_source(file, self)?;
            let details = source.details()?;
            let broken_line = details.facts.error_that_may_hide(file, wanted);
            Ok(Visited { result: visit(file, &source, &details), broken_line })
        };
        self.in_batches(listing, step, sink)
    }

    fn in_batches<T: Send>(
        &self,
        listing: &Listing,
        step: impl Fn(&SourceFile) -> Result<Visited<T>, Skip> + Sync,
        mut sink: impl FnMut(T) -> Result<()>,
    ) -> Result<Gaps> {
        let mut gaps = Gaps::of_walk(&listing.skipped);
        let (done, total) = (AtomicU64::new(0), listing.files.iter().map(|file| file.size).sum());
        let reported_step = |file: &SourceFile| {
            if self.cancellation.is_requested() {
                return Err(Skip::Cancelled);
            }
            let visited = step(file);
            if let Some(progress) = &self.progress {
                progress(done.fetch_add(file.size, Ordering::Relaxed) + file.size, total);
            }
            visited
        };
        for batch in batches(&listing.files) {
            let steps: Vec<_> = batch.par_iter().with_max_len(8).map(reported_step).collect();
            self.cancellation.check()?;
            for (file, step) in batch.iter().zip(steps) {
                match step {
                    Ok(Visited { result, broken_line }) => {
                        if let Some(line) = broken_line {
                            gaps.add_broken(&file.path, line);
                        }
                        result.map(&mut sink).transpose()?;
                    }
                    Err(skip) => gaps.add_skipped(&file.path, &skip),
                }
            }
        }
        Ok(gaps)
    }
}

impl Store {
    /// Calls `visit` with each file's record, in parallel, and `sink` with its results, in path
    /// order.
    pub fn scan<T: Send>(
        &self,
        project: &Project,
        listing: &Listing,
        visit: impl Fn(&SourceFile, &[u8]) -> Option<T> + Sync,
        sink: impl FnMut(T) -> Result<()>,
    ) -> Result<Gaps> {
        let (store, probe) = (self.open(project, listing), Wanted::All.probe());
        let step = |file: &SourceFile| {
            let record = store.record(file, Wanted::All, &probe)?;
            Ok(Visited { result: record.and_then(|bytes| visit(file, &bytes)), broken_line: None })
        };
        project.in_batches(listing, step, sink)
    }
}

impl Facts<'_> {
    /// The line of the file's first syntax error, if what is wanted occurs from there on.
    pub(in crate::code) fn error_that_may_hide(
        &self,
        file: &SourceFile,
        wanted: Wanted,
    ) -> Option<u32> {
        let error = self.first_error?;
        if matches!(wanted, Wanted::All) {
            return Some(error.line);
        }
        let text = file.text().ok()?;
        let line_start = (error.byte + 1).saturating_sub(error.col) as usize;
        if wanted.occurs_in(text.get(line_start..)?) { Some(error.line) } else { None }
    }
}

fn batches(files: &[SourceFile]) -> impl Iterator<Item = &[SourceFile]> {
    let mut bytes = 0;
    files.split_inclusive(move |file| {
        bytes = if bytes < BATCH_BYTES { bytes + file.size } else { file.size };
        bytes >= BATCH_BYTES
    })
}
