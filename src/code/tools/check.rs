//! `check`: a file's syntax errors.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Emit, Group, Question, Remarks, Row, cell_note};
use crate::code::Project;
use crate::code::extract::LineIndex;
use crate::code::is_parsed_data;
use crate::code::source::excerpt;
use crate::code::translation::cell_at;
use crate::error::Result;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// Path of a source file
    pub file: PathBuf,
}

#[derive(Serialize)]
pub struct Fault {
    kind: &'static str,
    line: u32,
    col: u32,
    /// In a notebook, the number of the cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<u32>,
    start_byte: usize,
    end_byte: usize,
    text: String,
}

impl Question for Check {
    const NAME: &str = "check";
    const DESCRIPTION: &str = "Report a file's syntax errors as `line:col`. Use it after an edit.";
    const NARROW: &str = "fix the first, which often causes the rest";
    type Row = Fault;

    fn answer(&self, project: &Project, emit: Emit<Fault>) -> Result<Remarks> {
        let source = project.read(&self.file)?;
        let checked = source.check().map_err(|skip| skip.error(&source.path))?;
        let lines = LineIndex::of(&source.text);
        let is_data = is_parsed_data(&source.path, Some(source.language));
        let faults = checked.errors.iter().map(|error| {
            let place = lines.place(error.bytes.start);
            let quotes_data = is_data && !error.is_missing && !error.bytes.is_empty();
            Fault {
                kind: if error.is_missing { "missing" } else { "error" },
                line: place.line,
                col: place.col,
                cell: source
                    .embedded
                    .as_ref()
                    .and_then(|inner| cell_at(&inner.origins.cells, place.byte)),
                start_byte: error.bytes.start,
                end_byte: error.bytes.end,
                text: if quotes_data { "wrong syntax".into() } else { excerpt(&error.text).into() },
            }
        });
        Group::unless_empty(&source.path, faults).map(emit).transpose()?;
        Ok(Remarks::of_notes(Vec::from_iter(checked.caveat.map(String::from))))
    }

    fn unit(&self) -> &'static str {
        "syntax error"
    }

    fn nothing(&self) -> String {
        format!("no syntax errors in {}", self.file.display())
    }
}

impl Row for Fault {
    fn text(&self) -> String {
        format!(" {}:{} {}: {}", self.line, self.col, self.kind, self.text) + &cell_note(self.cell)
    }
}
