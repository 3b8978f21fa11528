//! The files that could have changed an answer, had they been read in full.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tracing::info;

use super::{Facts, Skip, Skipped};
use crate::text::count;

/// An answer names this many files of each sort, and counts the rest.
const MAX_NAMED: usize = 10;

/// What an answer must admit to. A minified `app.js` that holds the wanted name becomes the sentence
/// "skipped: app.js is minified".
#[derive(Clone, Default)]
pub struct Gaps {
    /// Why each file was skipped.
    skipped: BTreeMap<String, String>,
    broken: BTreeMap<String, Unparsed>,
}

/// Where the first code of a file starts that could not be parsed.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Unparsed {
    line: u32,
    is_surely_valid: bool,
}

impl Facts<'_> {
    pub(super) fn unparsed(&self) -> Option<Unparsed> {
        Some(Unparsed { line: self.first_error?.line, is_surely_valid: self.is_surely_valid })
    }
}

impl Gaps {
    /// What the walk passed over. Nothing is known of its content, so any question could need it.
    pub fn of_walk(skipped: &[Skipped]) -> Self {
        let mut gaps = Self::default();
        for Skipped { path, cause } in skipped {
            gaps.add_skipped(path, cause);
        }
        gaps
    }

    pub fn add_skipped(&mut self, path: &str, cause: &Skip) {
        let message = cause.error(path).message;
        if !self.skipped.contains_key(path) {
            info!(file = path, cause = message, "skipped");
        }
        self.skipped.insert(path.to_owned(), message);
    }

    pub fn add_broken(&mut self, path: &str, unparsed: Unparsed) {
        self.broken.insert(path.to_owned(), unparsed);
    }

    pub fn merge(&mut self, mut other: Self) {
        self.skipped.append(&mut other.skipped);
        self.broken.append(&mut other.broken);
    }

    pub fn retain(&mut self, matters: impl Fn(&str) -> bool) {
        self.skipped.retain(|path, _| matters(path));
        self.broken.retain(|path, _| matters(path));
    }

    /// A sentence for each file, and one for those that are too many to name.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        for cause in self.skipped.values().take(MAX_NAMED) {
            sentences.push(format!("skipped: {cause}"));
        }
        if let Some(more) = beyond_the_named(self.skipped.len()) {
            sentences.push(format!("skipped {more}; a narrower folder names them"));
        }
        for (path, Unparsed { line, is_surely_valid }) in self.broken.iter().take(MAX_NAMED) {
            let cause = if *is_surely_valid {
                "is valid, but has syntax that grove cannot read"
            } else {
                "has a syntax error"
            };
            sentences.push(format!(
                "{path} {cause} from line {line} on, so something there may be missing"
            ));
        }
        if let Some(more) = beyond_the_named(self.broken.len()) {
            sentences.push(format!(
                "syntax errors or unread syntax in {more}; a narrower folder names them"
            ));
        }
        sentences
    }
}

fn beyond_the_named(files: usize) -> Option<String> {
    if files > MAX_NAMED { Some(count(files - MAX_NAMED, "more file")) } else { None }
}
