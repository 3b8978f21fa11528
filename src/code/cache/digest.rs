//! Records that are made from a file's text and definitions, so that no file is parsed twice.

use super::packing::{LoadedFacts, RecordPart};
use super::scan::Visited;
use super::store::{FACTS, OpenStore, Store};
use super::words::Wanted;
use crate::code::{Facts, Gaps, Listing, Project, Skip, SourceFile};
use crate::error::Result;

/// A store of such records, open for the files of one listing, which it knows by their positions.
pub struct Digests<'a> {
    project: &'a Project,
    listing: &'a Listing,
    digests: OpenStore<'a>,
    facts: OpenStore<'a>,
}

/// A file's text and its definitions. Its facts have no calls.
pub struct Outlined {
    loaded: LoadedFacts,
    /// The text, if parts of it are never shown.
    shown_text: Option<String>,
}

impl Outlined {
    pub fn facts(&self) -> &Facts<'_> {
        self.loaded.facts()
    }

    /// It has blanks for what is never shown, such as a notebook's outputs.
    pub fn text(&self) -> &str {
        self.shown_text.as_deref().unwrap_or(self.loaded.text())
    }
}

impl<'a> Digests<'a> {
    pub fn open(name: &'static str, project: &'a Project, listing: &'a Listing) -> Self {
        let (digests, facts) =
            (Store { name }.open(project, listing), FACTS.open(project, listing));
        Self { project, listing, digests, facts }
    }

    /// Calls `visit` with each file's position and record, in parallel. The results are in path
    /// order.
    pub fn scan<T: Send>(
        &mut self,
        build: fn(&Outlined) -> Vec<u8>,
        visit: impl Fn(usize, &[u8]) -> T + Sync,
    ) -> Result<(Vec<T>, Gaps)> {
        let step = |position: usize, file: &SourceFile| {
            let build = || Ok(build(&self.outlined(position)?));
            let record = self.digests.record(position, file.stamp, build)?;
            Ok(Visited { result: Some(visit(position, &record)), broken_line: None })
        };
        let mut results = Vec::with_capacity(self.listing.files.len());
        let gaps = self.project.in_batches(self.listing, step, |result| {
            results.push(result);
            Ok(())
        })?;
        // An open store does not see what it has learnt itself.
        if self.facts.flush() {
            self.facts = FACTS.open(self.project, self.listing);
        }
        Ok((results, gaps))
    }

    pub fn outlined(&self, position: usize) -> Result<Outlined, Skip> {
        let file = &self.listing.files[position];
        let loaded = self.facts.facts(position, file, Wanted::All, RecordPart::Outline)?;
        let is_embedding = file.language.is_some_and(|language| language.embedding.is_some());
        Ok(Outlined {
            loaded: loaded.unwrap_or_else(LoadedFacts::empty),
            shown_text: if is_embedding { Some(file.text()?) } else { None },
        })
    }
}
