//! The syntax errors of a file that holds code among other things.

use super::report::{SyntaxError, SyntaxReport};
use crate::code::translation::Origins;

/// Moves the errors of the translation to their places in the file, and adds those of the markup.
pub fn to_file(mut report: SyntaxReport, origins: &Origins) -> SyntaxReport {
    for error in &mut report.errors {
        let span = origins.span_in_file(error.bytes.clone().into());
        error.bytes = span.start as usize..span.end as usize;
    }
    for fault in &origins.faults {
        report.errors.push(SyntaxError::new(fault.byte..fault.byte, fault.cause.as_str()));
    }
    report.errors.sort_by_key(|error| error.bytes.start);
    report.errors.dedup_by_key(|error| error.bytes.start);
    report
}
