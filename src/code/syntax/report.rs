//! What a check of one file finds.

use std::ops::Range;

pub struct SyntaxError {
    pub bytes: Range<usize>,
    /// Whether `text` names a token that is missing. Otherwise it is the cause or the wrong code.
    pub is_missing: bool,
    pub text: String,
}

pub struct SyntaxReport {
    /// In file order.
    pub errors: Vec<SyntaxError>,
    /// What the reader must know if the check was weaker than a clean result suggests.
    pub caveat: Option<&'static str>,
}

impl SyntaxError {
    pub fn new(bytes: Range<usize>, cause: impl Into<String>) -> Self {
        Self { bytes, is_missing: false, text: cause.into() }
    }

    pub fn never_closed(opener: Range<usize>, text: &str) -> Self {
        let bracket = text.get(opener.clone()).unwrap_or_default();
        Self::new(opener, format!("`{bracket}` is never closed"))
    }
}
