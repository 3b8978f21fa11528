//! The syntax errors of a file that holds code among other things.

use super::report::{Checked, SyntaxError};
use crate::code::translation::Origins;

/// Moves the errors of the translation to their places in the file, and adds those of the markup.
pub fn to_file(mut checked: Checked, origins: &Origins) -> Checked {
    for error in &mut checked.errors {
        let span = origins.span_in_file(error.bytes.clone().into());
        error.bytes = span.start as usize..span.end as usize;
    }
    for fault in &origins.faults {
        checked.errors.push(SyntaxError::new(fault.byte..fault.byte, fault.cause.as_str()));
    }
    checked.errors.sort_by_key(|error| error.bytes.start);
    checked.errors.dedup_by_key(|error| error.bytes.start);
    checked
}
