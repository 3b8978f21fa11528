//! A file's facts: from its record and its text, or else from the extractor.

use super::packing::{LoadedFacts, RecordPart, pack};
use super::segment::EntryContent;
use super::store::{OpenStore, words_of};
use super::words::{Wanted, WordFilter};
use crate::code::extract::Depth;
use crate::code::extract::memory::Workspace;
use crate::code::languages::PRELUDES;
use crate::code::source::Refusal;
use crate::code::{Skip, Source, SourceFile};

impl OpenStore<'_> {
    /// It may be `None` if the file lacks the wanted name.
    pub fn facts(
        &self,
        position: usize,
        file: &SourceFile,
        wanted: Wanted,
        part: RecordPart,
    ) -> Result<Option<LoadedFacts>, Skip> {
        let entry = self.entries.get(position).map(|(_, entry)| entry);
        if let Some(EntryContent::Refused(refusal)) = entry.map(|entry| entry.content) {
            return refuse(file, wanted, refusal);
        }
        if let Some(loaded) =
            self.cached_facts(position, || Some(file.untranslated().ok()?.text), part)
        {
            return Ok(Some(loaded));
        }
        let _workspace = Workspace::for_bytes(file.size as usize);
        // The thread that had the turn before this one may just have refused the file.
        if let Some(refusal) = self.fresh_refusals[position].get() {
            return refuse(file, wanted, *refusal);
        }
        let content = file.content()?;
        if !wanted.occurs_in(&content.names()) {
            return Ok(None);
        }
        let words = match (entry, self.fresh_words[position].get()) {
            (Some(entry), _) => WordFilter(entry.words.to_vec()),
            (None, Some(words)) => words.clone(),
            (None, None) => words_of(file, &content),
        };
        let source = content.into_source(file, self.project);
        match source.and_then(|source| Ok((record_of(&source)?, source.text))) {
            Ok((record, text)) => {
                self.learn(position, file.stamp, words, EntryContent::Record(record.clone()));
                Ok(LoadedFacts::unpack(record, text, part))
            }
            Err(cause) => {
                if let Skip::Refused(refusal) = cause {
                    let _ = self.fresh_refusals[position].set(refusal);
                    self.learn(position, file.stamp, words, EntryContent::Refused(refusal));
                }
                Err(cause)
            }
        }
    }

    /// `text` gives the file's text, and is only called if there is a record.
    pub fn cached_facts(
        &self,
        position: usize,
        text: impl FnOnce() -> Option<String>,
        part: RecordPart,
    ) -> Option<LoadedFacts> {
        LoadedFacts::unpack(self.cached_record(position)?, text()?, part)
    }

    /// The facts of the prelude with this number.
    pub fn prelude_facts(&self, number: usize) -> LoadedFacts {
        let source = PRELUDES[number].source();
        let record = self.record_of(self.fresh_words.len() + number, || record_of(&source));
        let unpack = |record| LoadedFacts::unpack(record, source.text, RecordPart::Whole);
        record.ok().and_then(unpack).unwrap_or_else(LoadedFacts::empty)
    }
}

fn record_of(source: &Source) -> Result<Vec<u8>, Skip> {
    Ok(pack(source.extract(Depth::Semantics)?.facts, &source.text))
}

/// A refused file matters only to a question about a name that it holds.
fn refuse(
    file: &SourceFile,
    wanted: Wanted,
    refusal: Refusal,
) -> Result<Option<LoadedFacts>, Skip> {
    if matches!(wanted, Wanted::All) || wanted.occurs_in(&file.content()?.names()) {
        return Err(Skip::Refused(refusal));
    }
    Ok(None)
}
