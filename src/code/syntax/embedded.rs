//! The syntax errors of a file that holds code among other things.

use super::{Checked, SyntaxError};
use crate::code::Skip;
use crate::code::source::Embedded;

/// Those of the translation, at their places in the file, and those of the markup.
pub fn check(Embedded { code, origins }: &Embedded) -> Result<Checked, Skip> {
    let mut checked = code.check()?;
    for error in &mut checked.errors {
        let span = origins.span_in_file(error.bytes.clone().into());
        error.bytes = span.start as usize..span.end as usize;
    }
    for fault in &origins.faults {
        checked.errors.push(SyntaxError::new(fault.byte..fault.byte, fault.cause.as_str()));
    }
    checked.errors.sort_by_key(|error| error.bytes.start);
    checked.errors.dedup_by_key(|error| error.bytes.start);
    Ok(checked)
}
