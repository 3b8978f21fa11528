//! The rows of each question that `callers` answers.

use serde::Serialize;

use super::since::ChangeRow;
use super::site::Site;
use crate::code::tools::Row;

#[derive(Serialize)]
#[serde(untagged)]
pub enum CallersRow {
    Call(Site),
    /// Several uses in one file, in text.
    Lines(String),
    Change(ChangeRow),
    Test {
        file: String,
    },
}

impl Row for CallersRow {
    fn text(&self) -> String {
        match self {
            Self::Call(site) => site.text(),
            Self::Lines(text) => text.clone(),
            Self::Change(change) => change.text(),
            Self::Test { file } => file.clone(),
        }
    }
}
