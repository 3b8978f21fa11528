//! Searching one source file, with no more reading or parsing than the question takes.

use super::aliases::Aliases;
use super::reading::{NAME_MARKS, Reading};
use super::{Extent, FileUses, Search, occurrences};
use crate::code::extract::{Depth, Word};
use crate::code::languages::frameworks::calls_implying;
use crate::code::layout::FileId;
use crate::code::name::segments;
use crate::code::resolve::Resolver;
use crate::code::translation::Origins;
use crate::code::{Facts, Skip, Wanted};

pub struct SourceResult<'s> {
    pub uses: FileUses<'s>,
    pub aliases: Aliases,
    /// Why the file was not parsed.
    pub skip: Option<Skip>,
    needs_words: bool,
}

impl<'s> Search<'s, '_> {
    pub(super) fn in_source(&self, id: FileId, aliases: &Aliases) -> SourceResult<'s> {
        let file = self.snapshot.layout.file(id);
        let mut result = SourceResult {
            uses: FileUses::none(file),
            aliases: Aliases::default(),
            skip: None,
            needs_words: false,
        };
        if self.extent <= Extent::Mentions
            && self.targets.are_out_of_reach(self.snapshot.language(id))
        {
            return result;
        }
        if self.extent == Extent::Calls {
            let read = |facts: &Facts| self.read(id, ("", None), facts, &[], aliases);
            return match self.snapshot.pass_through(id, aliases.wanted(), read) {
                Ok(found) => found.unwrap_or(result),
                Err(skip) => SourceResult { skip: Some(skip), ..result },
            };
        }
        let content = match file.content() {
            Ok(content) => content,
            Err(skip) => return SourceResult { skip: Some(skip), ..result },
        };
        let names = content.names();
        let holds = |name: &String| {
            if self.extent == Extent::Mentions && is_only_defined(&names, name) {
                return false;
            }
            Wanted::Name(name).occurs_in(&names)
                || self.snapshot.language(id).scoping.ignores_case
                    && Wanted::NameInAnyCase(name).occurs_in(&names)
        };
        let may_route = || {
            let mut implying = calls_implying(self.targets.name).into_iter();
            implying.any(|(_, call)| content.text.contains(call))
        };
        if !aliases.has_exporters()
            && aliases.names.len() < 16
            && !aliases.names.iter().any(holds)
            && !may_route()
        {
            return result;
        }
        let read = |text: &str, origins: Option<&Origins>, facts: &Facts, words: &[Word]| {
            self.read(id, (text, origins), facts, words, aliases)
        };
        let is_binary = content.is_binary;
        let origins = content.translation.as_ref().map(|translation| &translation.origins);
        let mut outcome = self
            .snapshot
            .pass_through_text(id, &content.text, |facts| read(&content.text, origins, facts, &[]));
        // The cache has the calls, the definitions and the imports. Any other use takes a parse.
        if !self.is_quick && matches!(outcome, Ok(Some(SourceResult { needs_words: true, .. }))) {
            let is_wanted = |word: &str, _| {
                let is_meant = |name: &str| name == self.targets.name;
                segments(word).any(is_meant) || word.strip_suffix(NAME_MARKS).is_some_and(is_meant)
            };
            outcome = content.into_source(file, self.snapshot.project).and_then(|source| {
                let details = source.extract(Depth::Uses(&is_wanted))?;
                let origins = source.embedded.as_ref().map(|embedded| &embedded.origins);
                Ok(Some(read(&source.text, origins, &details.facts, &details.words)))
            });
        }
        match outcome {
            Ok(Some(found)) => result = found,
            Ok(None) => {}
            Err(skip) => {
                let text = file.content().map(|content| content.text).unwrap_or_default();
                if !is_binary {
                    result.uses = self.in_text(file, &text);
                }
                if aliases.names.iter().any(|name| occurrences(&text, name).next().is_some()) {
                    result.skip = Some(skip);
                }
            }
        }
        result
    }

    fn read(
        &self,
        id: FileId,
        (text, origins): (&str, Option<&Origins>),
        facts: &Facts,
        words: &[Word],
        aliases: &Aliases,
    ) -> SourceResult<'s> {
        let (snapshot, file) = (self.snapshot, self.snapshot.layout.file(id));
        let mut resolver = Resolver::with_facts(snapshot, id, facts);
        let (own_names, shared) =
            aliases.given_in(snapshot, id, facts, &mut resolver, self.targets);
        let mut reading = Reading {
            search: self,
            id,
            text,
            origins,
            facts,
            words,
            needs_words: false,
            resolver,
            route: None,
            found: FileUses::none(file),
        };
        if snapshot.is_in_scope(file) {
            let accounted = reading.calls(&aliases.names, &own_names);
            reading.other_occurrences(&accounted);
            reading.found.uses.sort_by_key(|found| found.place.byte);
        }
        SourceResult {
            uses: reading.found,
            aliases: shared,
            skip: None,
            needs_words: reading.needs_words,
        }
    }
}

/// Whether the name stands in the text, but only after `def`. Many files have an `__init__` and call none.
fn is_only_defined(text: &str, name: &str) -> bool {
    let mut starts = memchr::memmem::find_iter(text.as_bytes(), name).peekable();
    starts.peek().is_some() && starts.all(|start| text[..start].ends_with(" def "))
}
