//! Finding syntax errors.
//!
//! A grammar is built to read broken code, so it passes some wrong forms, and it lags behind its
//! language. Where a strict parser exists, that one judges a file, and the grammar only extracts.

mod embedded;
mod grammar;
mod python;
mod report;
mod script;
mod stack;
mod type_members;

use std::time::Instant;

use tracing::debug;

use super::extract::memory::Workspace;
use super::{Skip, Source};
use report::{SyntaxError, SyntaxReport};

/// It gives `None` for a text that it cannot judge.
type StrictParser = fn(&Source) -> Option<Vec<SyntaxError>>;

const ONLY_THE_GRAMMAR: &str = "the file is too large or too deeply nested for the strict parser, \
    or is in Flow, so a less exact one checked it";

impl Source {
    /// The syntax errors of the text in its language, whatever the path's extension is.
    pub(super) fn check(&self) -> Result<SyntaxReport, Skip> {
        let started = Instant::now();
        let report = self.check_unlogged();
        let (file, bytes, took) = (&self.path, self.text.len(), started.elapsed());
        match &report {
            Ok(_) => debug!(file, bytes, ?took, "checked"),
            Err(cause) => debug!(file, bytes, ?took, ?cause, "gave up checking"),
        }
        report
    }

    fn check_unlogged(&self) -> Result<SyntaxReport, Skip> {
        if let Some(embedded) = &self.embedded {
            return Ok(embedded::to_file(embedded.code.check_unlogged()?, &embedded.origins));
        }
        let _workspace = Workspace::for_bytes(self.text.len());
        let mut report = match self.strict_parser().map(|parse| parse(self)) {
            Some(Some(errors)) => SyntaxReport { errors, caveat: None },
            Some(None) => {
                SyntaxReport { errors: grammar::errors(self)?, caveat: Some(ONLY_THE_GRAMMAR) }
            }
            None => {
                SyntaxReport { errors: grammar::errors(self)?, caveat: self.language.check_caveat }
            }
        };
        report.errors.sort_by_key(|error| error.bytes.start);
        Ok(report)
    }

    /// Whether a strict parser accepts the text.
    pub(super) fn is_surely_valid(&self) -> bool {
        self.strict_parser().and_then(|parse| parse(self)).is_some_and(|errors| errors.is_empty())
    }

    fn strict_parser(&self) -> Option<StrictParser> {
        match self.language.family() {
            "python" => Some(python::errors),
            "javascript" => Some(script::errors),
            _ => None,
        }
    }
}
