//! One use of a name, as a row.

use serde::Serialize;

use crate::code::snapshot::Snapshot;
use crate::code::tools::{Row, cell_note};
use crate::code::uses::{Certainty, Role, Use};
use crate::text::some_of;

#[derive(Serialize)]
pub struct Site {
    pub file: String,
    pub line: u32,
    pub col: u32,
    /// In a notebook, the number of the cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_function: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    source: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certainty: Option<Certainty>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// In a tree: how many calls lie between it and what was asked for, this one included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// In a tree: the id of the function around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caller: Option<String>,
    /// In a tree: the other lines on which that function makes the same call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub more_lines: Vec<u32>,
    /// In a tree: the callers of that function whose rows stand elsewhere.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also_called_by: Vec<String>,
    /// Under a change: the call stands as it did at the commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub untouched: Option<bool>,
}

impl Site {
    pub fn new(snapshot: &Snapshot, file: &str, found: Use) -> Self {
        let is_text = found.certainty == Some(Certainty::Textual) || found.role == Role::Text;
        Self {
            file: file.to_owned(),
            line: found.place.line,
            col: found.place.col,
            cell: found.cell,
            in_function: found.in_function,
            text: found.text,
            source: if is_text { "textual" } else { "structural" },
            certainty: found.certainty,
            target: found.target.map(|target| {
                snapshot
                    .facts(target.file)
                    .id(&snapshot.layout.file(target.file).path, snapshot.definition(target))
            }),
            role: None,
            depth: None,
            caller: None,
            more_lines: Vec::new(),
            also_called_by: Vec::new(),
            untouched: None,
        }
    }

    /// For a row that has no heading above it.
    pub fn text_with_file(&self, shows_code: bool) -> String {
        let more: String = self.more_lines.iter().map(|line| format!(",{line}")).collect();
        format!("{}:{}{more}{}", self.file, self.line, self.details(shows_code))
    }

    fn repeats(&self) -> String {
        const MAX_NAMED: usize = 5;
        if self.also_called_by.is_empty() {
            return String::new();
        }
        format!(" <- {}", some_of(&self.also_called_by, MAX_NAMED))
    }

    fn details(&self, shows_code: bool) -> String {
        let mut text = String::new();
        if let Some(role) = self.role {
            text += &format!(" {role:?}").to_lowercase();
        }
        if let Some(function) = &self.in_function {
            text += &format!(" [{function}]");
        }
        match &self.text {
            Some(code) if shows_code || self.in_function.is_none() => text.extend([" ", code]),
            _ => {}
        }
        text + &cell_note(self.cell) + Certainty::mark(self.certainty)
    }
}

impl Row for Site {
    fn text(&self) -> String {
        match self.depth {
            Some(depth) => {
                " ".repeat(depth as usize) + &self.text_with_file(depth == 1) + &self.repeats()
            }
            None => format!(" {}:{}{}", self.line, self.col, self.details(true)),
        }
    }
}
