//! One use of a name, as a row.

use heck::ToSnakeCase;
use serde::Serialize;

use crate::code::extract::lexical;
use crate::code::reach::Caller;
use crate::code::snapshot::Snapshot;
use crate::code::tools::{Row, cell_note};
use crate::code::uses::{Certainty, Role, Use};
use crate::text::some_of;

#[derive(Clone, Serialize)]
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
    /// Under a change: it is likely a bug.
    #[serde(skip)]
    pub is_suspect: bool,
    /// It is one step of a chain, whose rows are not indented.
    #[serde(skip)]
    pub is_in_chain: bool,
    /// In a chain: the convention by which a possible step leads on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<&'static str>,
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
            via: None,
            is_suspect: false,
            is_in_chain: false,
        }
    }

    pub fn with_role(snapshot: &Snapshot, file: &str, found: Use) -> Self {
        Self { role: Some(found.role), ..Self::new(snapshot, file, found) }
    }

    pub fn position(&self) -> String {
        format!("{}:{}{}", self.line, self.col, cell_note(self.cell))
    }

    pub fn code(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// The name before the dot, as far as its line shows it.
    pub fn receiver(&self, name: &str) -> Option<&str> {
        let (before, _) = self.text.as_deref()?.split_once(&format!(".{name}"))?;
        match lexical::trailing_word(before.trim_end_matches(['?', '!', '&'])) {
            "" => None,
            receiver => Some(receiver),
        }
    }

    pub fn in_tree(snapshot: &Snapshot, Caller { file, found }: Caller, depth: u32) -> Self {
        let caller = found.caller.map(|id| snapshot.symbol(id).id);
        Self {
            depth: Some(depth),
            caller,
            ..Self::new(snapshot, &snapshot.layout.file(file).path, found)
        }
    }

    /// A type that the file is named after goes without saying.
    pub fn function(&self) -> Option<&str> {
        let function = self.in_function.as_deref()?;
        let file = self.file.rsplit('/').next()?.split('.').next()?;
        match function.split_once("::") {
            Some((parent, name)) if parent.to_snake_case() == file.to_snake_case() => Some(name),
            _ => Some(function),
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
        match (self.role, self.function()) {
            (Some(role), _) => text += &format!(" {role:?}").to_lowercase(),
            (None, Some(function)) => text += &format!(" [{function}]"),
            (None, None) => {}
        }
        match &self.text {
            Some(code) if shows_code || self.in_function.is_none() => text.extend([" ", code]),
            _ => {}
        }
        text += &cell_note(self.cell);
        match self.via {
            Some(via) => format!("{text} (possible, via {via})"),
            None => text + Certainty::mark(self.certainty),
        }
    }
}

impl Row for Site {
    fn text(&self) -> String {
        match self.depth {
            Some(steps_left) if self.is_in_chain => {
                let shows_code = steps_left == 1 || self.certainty != Some(Certainty::Resolved);
                format!(" {}", self.text_with_file(shows_code))
            }
            Some(depth) => {
                " ".repeat(depth as usize) + &self.text_with_file(depth == 1) + &self.repeats()
            }
            None => format!(" {}:{}{}", self.line, self.col, self.details(true)),
        }
    }
}

/// The uses in each file as one text, `path:3,8,20`. Those of a file must follow each other.
pub fn joined_by_file<'s>(sites: impl IntoIterator<Item = &'s Site>) -> Vec<String> {
    let sites = Vec::from_iter(sites);
    let of_file = |sites: &[&Site]| {
        let mut lines: Vec<_> = sites.iter().map(|site| site.line.to_string()).collect();
        lines.dedup();
        format!("{}:{}", sites[0].file, lines.join(","))
    };
    // A row must fit a page.
    const MAX_JOINED: usize = 200;
    let by_file = sites.chunk_by(|a, b| a.file == b.file);
    by_file.flat_map(|sites| sites.chunks(MAX_JOINED)).map(of_file).collect()
}
