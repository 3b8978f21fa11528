//! The outcome of one check.

use serde::Serialize;

use crate::error::Result;

#[derive(Debug, Serialize)]
pub struct Finding {
    pub check: &'static str,
    pub status: Health,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}

impl Finding {
    pub(super) fn new(check: &'static str, status: Health, message: impl Into<String>) -> Self {
        Self { check, status, message: message.into(), fix: None }
    }

    pub(super) fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }

    /// A check that says what is right, or fails with the cause and the way out.
    pub(super) fn of(check: &'static str, outcome: Result<String>) -> Self {
        match outcome {
            Ok(message) => Self::new(check, Health::Ok, message),
            Err(error) => {
                Self { fix: error.hint, ..Self::new(check, Health::Broken, error.message) }
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// Something that grove cannot check.
    Info,
    Warning,
    Broken,
}
