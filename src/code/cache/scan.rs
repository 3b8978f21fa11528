//! Going through a listing's files in parallel, with the results in path order.

use rayon::prelude::*;

use super::packing::RecordPart;
use super::store::FACTS;
use super::words::Wanted;
use crate::code::extract::{Depth, Extracted};
use crate::code::gaps::Unparsed;
use crate::code::{Facts, Gaps, Listing, Project, Skip, Source, SourceFile};
use crate::error::Result;

/// A scan works through this much source at a time and then hands on its results, so that no
/// answer has to fit in memory.
const BATCH_BYTES: u64 = 16 << 20;

/// What a scan made of one file.
pub(super) struct Visited<T> {
    pub result: Option<T>,
    /// The line of a syntax error that may hide something wanted.
    pub broken_line: Option<Unparsed>,
}

impl<T> Visited<T> {
    const NOTHING: Self = Self { result: None, broken_line: None };
}

impl Project {
    /// Calls `visit` with each file's definitions, in parallel, and `sink` with its results, in
    /// path order.
    pub fn scan<T: Send>(
        &self,
        listing: &Listing,
        wanted: Wanted,
        visit: impl Fn(&SourceFile, &Facts) -> Option<T> + Sync,
        sink: impl FnMut(T) -> Result<()>,
    ) -> Result<Gaps> {
        self.scan_facts(listing, wanted, RecordPart::Outline, visit, sink)
    }

    /// The same for any part of the files' facts.
    pub(in crate::code) fn scan_facts<T: Send>(
        &self,
        listing: &Listing,
        wanted: Wanted,
        part: RecordPart,
        visit: impl Fn(&SourceFile, &Facts) -> Option<T> + Sync,
        sink: impl FnMut(T) -> Result<()>,
    ) -> Result<Gaps> {
        let (store, probe) = (FACTS.open(self, listing), wanted.probe());
        let step = |position: usize, file: &SourceFile| {
            if !store.may_hold(position, file, &probe) {
                return Ok(Visited::NOTHING);
            }
            let Some(loaded) = store.facts(position, file, wanted, part)? else {
                return Ok(Visited::NOTHING);
            };
            let facts = loaded.facts();
            Ok(Visited {
                result: visit(file, facts),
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
        visit: impl Fn(&SourceFile, &Source, &Extracted) -> Option<T> + Sync,
        sink: impl FnMut(T) -> Result<()>,
    ) -> Result<Gaps> {
        let step = |_, file: &SourceFile| {
            let content = file.content()?;
            if !wanted.occurs_in(&content.names()) {
                return Ok(Visited::NOTHING);
            }
            let source = content.into_source(file, self)?;
            let details = source.extract(Depth::Words)?;
            let broken_line = details.facts.error_that_may_hide(file, wanted);
            Ok(Visited { result: visit(file, &source, &details), broken_line })
        };
        self.in_batches(listing, step, sink)
    }

    pub(super) fn in_batches<T: Send>(
        &self,
        listing: &Listing,
        step: impl Fn(usize, &SourceFile) -> Result<Visited<T>, Skip> + Sync,
        mut sink: impl FnMut(T) -> Result<()>,
    ) -> Result<Gaps> {
        let mut gaps = Gaps::of_walk(&listing.skipped);
        let progress = self.progress_through(listing.files.iter());
        let reported_step = |(position, file): (usize, &SourceFile)| {
            if self.cancellation.is_requested() {
                return Err(Skip::Cancelled);
            }
            let visited = step(position, file);
            progress(file);
            visited
        };
        let mut start = 0;
        for batch in batches(&listing.files) {
            let numbered = (start..start + batch.len()).into_par_iter().zip(batch);
            let steps: Vec<_> = numbered.with_max_len(8).map(reported_step).collect();
            start += batch.len();
            self.cancellation.check()?;
            for (file, step) in batch.iter().zip(steps) {
                match step {
                    Ok(Visited { result, broken_line }) => {
                        if let Some(line) = broken_line {
                            gaps.add_broken(&file.path, line);
                        }
                        if let Some(result) = result {
                            sink(result)?;
                        }
                    }
                    Err(skip) => gaps.add_skipped(&file.path, &skip),
                }
            }
        }
        Ok(gaps)
    }
}

impl Facts<'_> {
    /// The line of the file's first syntax error, if what is wanted occurs from there on.
    pub(in crate::code) fn error_that_may_hide(
        &self,
        file: &SourceFile,
        wanted: Wanted,
    ) -> Option<Unparsed> {
        let error = self.first_error?;
        if matches!(wanted, Wanted::All) {
            return self.unparsed();
        }
        let text = file.text().ok()?;
        let line_start = (error.byte + 1).saturating_sub(error.col) as usize;
        if wanted.occurs_in(text.get(line_start..)?) { self.unparsed() } else { None }
    }
}

fn batches(files: &[SourceFile]) -> impl Iterator<Item = &[SourceFile]> {
    let mut bytes = 0;
    files.split_inclusive(move |file| {
        bytes = if bytes < BATCH_BYTES { bytes + file.size } else { file.size };
        bytes >= BATCH_BYTES
    })
}
