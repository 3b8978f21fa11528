//! What an answer is made of: rows in groups, and remarks beside them.

use serde::Serialize;

use crate::code::Gaps;
use crate::error::Result;

/// Takes each group of an answer as soon as it is found.
pub type Emit<'a, R> = &'a mut dyn FnMut(Group<R>) -> Result<()>;

pub trait Row: Serialize + Send {
    /// One line of compact text.
    fn text(&self) -> String;
}

/// Rows under one heading, which is usually their file.
///
/// A group with the heading `cart.py` and two rows of `callers` is written as:
///
/// ```text
/// cart.py
///  3:5 [checkout] save(order)
///  9:5 [retry] save(order)
/// ```
#[derive(Serialize)]
pub struct Group<R> {
    /// A line that stands above a run of groups. It may be empty.
    #[serde(skip)]
    pub section: String,
    #[serde(rename = "file")]
    pub heading: String,
    #[serde(rename = "entries")]
    pub rows: Vec<R>,
}

impl<R> Group<R> {
    pub(super) fn new(heading: impl Into<String>, rows: Vec<R>) -> Self {
        Self { section: String::new(), heading: heading.into(), rows }
    }

    /// Joins the rows that follow each other under one section and one heading.
    pub(super) fn runs(rows: impl IntoIterator<Item = (String, String, R)>) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        for (section, heading, row) in rows {
            match groups.last_mut() {
                Some(last) if last.section == section && last.heading == heading => {
                    last.rows.push(row)
                }
                _ => groups.push(Self { section, heading, rows: vec![row] }),
            }
        }
        groups
    }

    pub(super) fn unless_empty(heading: &str, rows: impl IntoIterator<Item = R>) -> Option<Self> {
        let rows = Vec::from_iter(rows);
        if rows.is_empty() { None } else { Some(Self::new(heading, rows)) }
    }
}

/// What the reader should know beside the rows.
#[derive(Default)]
pub struct Remarks {
    pub notes: Vec<String>,
    /// The last line of the answer itself, which accounts for what is not among the rows.
    pub summary: Option<String>,
}

impl Remarks {
    pub(super) fn of(gaps: &Gaps) -> Self {
        Self::of_notes(gaps.sentences())
    }

    /// Each of the lines stays a line of its own.
    pub(super) fn ending_in(self, lines: Vec<String>) -> Self {
        Self { summary: if lines.is_empty() { None } else { Some(lines.join("\n")) }, ..self }
    }

    pub(super) fn of_notes(notes: Vec<String>) -> Self {
        Self { notes, summary: None }
    }
}

/// What a row of text ends in if it lies in a notebook.
pub(super) fn cell_note(cell: Option<u32>) -> String {
    cell.map(|cell| format!(" (cell {cell})")).unwrap_or_default()
}
