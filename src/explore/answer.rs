//! What a call returns: locations that exist, and where they came from.

use std::fmt::{self, Display, Write};

use serde::Serialize;

use crate::code::{Definition, Facts, SourceFile, Symbol, excerpt, is_parsed_data};
use crate::error::Error;
use crate::text::one_line;

/// The most lines of an answer, whatever they hold.
pub const MAX_LOCATIONS: usize = 10;

/// Stands for a line that may hold a password.
pub(super) const NOT_QUOTED: &str = "(a setting, not quoted)";

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Location {
    /// An id that the `source` tool accepts, or `path:line` outside any definition.
    pub id: String,
    pub file: String,
    pub line: u32,
    pub signature: String,
}

impl Location {
    pub(super) fn of<'a>(path: &str, facts: &Facts<'a>, definition: &Definition<'a>) -> Self {
        Self {
            id: facts.id(path, definition),
            file: path.to_owned(),
            line: definition.place.line,
            signature: definition.signature.to_string(),
        }
    }

    pub(super) fn of_symbol(Symbol { id, file, line, signature, .. }: Symbol) -> Self {
        Self { id, file, line, signature }
    }

    /// A line outside any definition, which stands as its own signature.
    pub(super) fn line(file: &SourceFile, line: u32, text: &str) -> Self {
        let path = &file.path;
        let text = if is_parsed_data(path, file.language) { NOT_QUOTED } else { text };
        let signature = excerpt(text.trim_start_matches('\u{feff}').trim()).into_owned();
        Self { id: format!("{path}:{line}"), file: path.to_owned(), line, signature }
    }

    /// The index of the innermost definition that spans `line`.
    pub(super) fn definition_around(facts: &Facts, line: u32) -> Option<usize> {
        facts
            .definitions
            .iter()
            .rposition(|found| (found.place.line..=found.end_line).contains(&line))
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A file's name may hold a line feed, which would pass for another location.
        f.write_str(&one_line(&format!("{}  {}", self.id, self.signature)))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AnswerSource {
    Model,
    Index,
}

impl Display for AnswerSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Serialize)]
pub struct Answer {
    /// Best first.
    pub locations: Vec<Location>,
    #[serde(rename = "source")]
    pub origin: AnswerSource,
    /// A sentence on each file that the index could not read.
    #[serde(skip)]
    pub skipped: Vec<String>,
    /// Why a model that was asked did not give the locations.
    #[serde(skip)]
    pub setback: Option<Setback>,
    /// What went wrong beside the answer, such as a misspelt setting or the trace.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub enum Setback {
    /// The model answered, with nothing that exists.
    NothingValid,
    /// The model could not be asked, or did not answer. The call counts as failed.
    Failed(Error),
}

impl Answer {
    pub(super) fn from_index(locations: Vec<Location>, skipped: Vec<String>) -> Self {
        Self {
            locations,
            origin: AnswerSource::Index,
            skipped,
            setback: None,
            warnings: Vec::new(),
        }
    }

    pub fn failure(&self) -> Option<&Error> {
        match &self.setback {
            Some(Setback::Failed(error)) => Some(error),
            _ => None,
        }
    }

    /// The locations as text, in what `lines_used` for other things leave of the ten.
    pub fn text(&self, lines_used: usize) -> String {
        let label = match (&self.setback, self.locations.is_empty()) {
            (None, false) => "",
            (None, true) => {
                "No definition, comment or path matches the question. Try other words.\n"
            }
            (Some(Setback::Failed(_)), false) => {
                "Candidates from the index, which no model has checked:\n"
            }
            (Some(Setback::Failed(_)), true) => "The index has no candidates either.\n",
            (Some(Setback::NothingValid), false) => {
                "The model named no valid location. Candidates from the index:\n"
            }
            (Some(Setback::NothingValid), true) => {
                "The model named no valid location, and the index has no candidates.\n"
            }
        };
        let room = MAX_LOCATIONS.saturating_sub(lines_used + label.lines().count());
        self.locations.iter().take(room).fold(label.to_owned(), |mut text, location| {
            let _ = writeln!(text, "{location}");
            text
        })
    }
}
