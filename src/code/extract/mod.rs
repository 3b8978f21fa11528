//! From text to facts: one walk over the syntax tree, steered by the language's rules.

mod bind;
mod callbacks;
mod component;
mod define;
mod finish;
mod forms;
mod invocation;
pub(super) mod lexical;
mod lines;
mod locals;
mod lower;
mod macros;
pub(super) mod memory;
mod nodes;
mod notes;
mod numbers;
mod output;
mod overlay;
mod parse;
mod relocate;
mod routes;
mod scanned;
mod scope;
mod select;
mod table;
mod tagged;
mod tags;
mod tokens;
mod unnamed;
mod walk;
mod walker;
mod words;

use std::time::Instant;

use tracing::{debug, info};
use tree_sitter::Tree;

use super::source::Refusal;
use super::{Facts, Skip, Source};
pub(super) use lines::LineIndex;
pub(super) use nodes::{field_text, text_of, visit_nodes};
pub(super) use output::{Depth, Extracted, Word};
#[cfg(test)]
pub(super) use select::names_in_selector;
pub(super) use table::Table;
pub(super) use tags::TagsQuery;
pub(super) use tokens::Token;
use walker::Walker;

impl Source {
    /// The definitions and calls, without what the resolver needs.
    pub fn facts(&self) -> Result<Facts<'_>, Skip> {
        Ok(self.extract(Depth::Outline)?.facts)
    }

    pub(super) fn extract<'a>(&'a self, depth: Depth<'a>) -> Result<Extracted<'a>, Skip> {
        let started = Instant::now();
        let extracted = self.extract_unlogged(depth);
        let (file, bytes, took) = (&self.path, self.text.len(), started.elapsed());
        match &extracted {
            Ok(_) => debug!(file, bytes, ?took, "parsed"),
            Err(cause) => debug!(file, bytes, ?took, ?cause, "gave up parsing"),
        }
        extracted
    }

    fn extract_unlogged<'a>(&'a self, depth: Depth<'a>) -> Result<Extracted<'a>, Skip> {
        if let Some(embedded) = &self.embedded {
            // Which words are wanted can only be told once they have their true places.
            let translated = match depth {
                Depth::Uses(_) => embedded.code.extract_unlogged(Depth::Uses(&|_, _| true))?,
                _ => embedded.code.extract_unlogged(depth)?,
            };
            return Ok(relocate::to_file(translated, self, &embedded.origins, depth));
        }
        let _workspace = memory::Workspace::for_bytes(self.text.len());
        let mut walker = Walker::new(self, depth);
        if let Some(scan) = self.language.scanner {
            walker.take_scanned(scan(&self.text));
            walker.check_room()?;
            return Ok(walker.finish());
        }
        let simplified = self.simplified();
        let tree = self.parse(simplified.as_deref())?;
        match self.language.project_grammar() {
            Some(grammar) => {
                walker.walk_tags(&tree, grammar.tags().map_err(Skip::UnusableGrammar)?)?;
            }
            None => walker.walk(&tree),
        }
        drop(tree);
        if let Some(simplified) = simplified {
            walker.hidden_words(&simplified);
        }
        walker.check_room()?;
        // A macro's body whose parse was stopped would be cached as one that does not parse.
        if self.cancellation.is_requested() {
            return Err(Skip::Cancelled);
        }
        walker.facts.is_surely_valid = walker.facts.first_error.is_some() && self.is_surely_valid();
        Ok(walker.finish())
    }

    pub(super) fn tree(&self) -> Result<Tree, Skip> {
        self.parse(self.simplified().as_deref())
    }

    fn simplified(&self) -> Option<Vec<u8>> {
        self.language.simplified(&self.text)
    }

    fn parse(&self, simplified: Option<&[u8]>) -> Result<Tree, Skip> {
        let text = simplified.unwrap_or(self.text.as_bytes());
        let tree = self.parse_within_memory(text)?;
        if tree.root_node().has_error()
            && let Some(repair) = self.language.repair
            && let Some(repaired) = str::from_utf8(text).ok().and_then(repair)
        {
            drop(tree);
            return self.parse_within_memory(&repaired);
        }
        Ok(tree)
    }

    fn parse_within_memory(&self, text: &[u8]) -> Result<Tree, Skip> {
        let parse = |text: &[u8]| {
            parse::parse(&self.language.table().grammar, text, None, &self.cancellation)
        };
        match parse(text) {
            Err(skip @ Skip::Refused(Refusal::TooDense)) => {
                let shorter = numbers::without_tables(text).ok_or(skip)?;
                info!(
                    file = self.path,
                    "the tree is too large, so parsing again without tables of numbers"
                );
                parse(&shorter)
            }
            parsed => parsed,
        }
    }
}
