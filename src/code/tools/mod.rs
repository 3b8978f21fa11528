//! The seven tools. Each is a [`Question`], which the CLI, the server and the locator all ask.

mod call_tree;
mod called;
mod callers;
mod check;
mod definition;
mod filter;
mod implementations;
mod map;
mod outline;
mod page;
mod routes;
mod source;
mod symbols;
mod typed_values;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::{Gaps, Project};
use crate::error::{Error, Result};
pub use callers::Callers;
pub use check::Check;
pub use definition::FindDefinition;
pub use map::MapFolder;
pub use outline::Outline;
pub use page::Lines;
use page::{Page, PageRequest};
pub use routes::routes_mentioned;
pub use source::ShowSource;
pub use symbols::Symbols;

/// A tool's arguments, and how to answer them.
pub trait Question: DeserializeOwned + JsonSchema {
    const NAME: &str;
    /// What an agent reads to choose the tool.
    const DESCRIPTION: &str;
    /// How to ask for fewer rows.
    const NARROW: &str;
    /// In JSON the rows stay in their groups.
    const IS_GROUPED: bool = false;
    type Row: Row;

    /// Hands the rows to `emit` as they are found, so that no answer has to fit in memory.
    fn answer(&self, project: &Project, emit: Emit<Self::Row>) -> Result<Remarks>;

    /// What a row is called.
    fn unit(&self) -> &'static str;

    /// What to say when there are no rows.
    fn nothing(&self) -> String;

    /// The answer as text of a limited size.
    fn page(&self, project: &Project, request: PageRequest) -> Result<String> {
        Page::of(self, project, request)
    }
}

pub type Emit<'a, R> = &'a mut dyn FnMut(Group<R>) -> Result<()>;

pub trait Row: Serialize + Send {
    /// One line of compact text.
    fn text(&self) -> String;
}

/// Rows under one heading, which is usually their file.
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
    fn new(heading: impl Into<String>, rows: Vec<R>) -> Self {
        Self { section: String::new(), heading: heading.into(), rows }
    }

    /// Joins the rows that follow each other under one section and one heading.
    fn runs(rows: impl IntoIterator<Item = (String, String, R)>) -> Vec<Self> {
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

    fn unless_empty(heading: &str, rows: impl IntoIterator<Item = R>) -> Option<Self> {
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
    fn of(gaps: &Gaps) -> Self {
        Self::of_notes(gaps.sentences())
    }

    /// Each of the lines stays a line of its own.
    fn ending_in(self, lines: Vec<String>) -> Self {
        Self { summary: if lines.is_empty() { None } else { Some(lines.join("\n")) }, ..self }
    }

    fn of_notes(notes: Vec<String>) -> Self {
        Self { notes, summary: None }
    }
}

/// A question that takes its arguments as JSON and answers in text.
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: fn() -> Map<String, Value>,
    pub call: fn(&Project, arguments: Value, max_bytes: usize) -> Result<String>,
}

pub static TOOLS: [Tool; 7] = [
    tool::<Outline>(),
    tool::<Symbols>(),
    tool::<ShowSource>(),
    tool::<Check>(),
    tool::<Callers>(),
    tool::<MapFolder>(),
    tool::<FindDefinition>(),
];

const fn tool<Q: Question>() -> Tool {
    Tool { name: Q::NAME, description: Q::DESCRIPTION, schema: schema::<Q>, call: call::<Q> }
}

fn call<Q: Question>(project: &Project, mut arguments: Value, max_bytes: usize) -> Result<String> {
    let invalid = |cause: serde_json::Error| {
        let names = Vec::from_iter(properties::<Q>().into_iter().map(|(name, _)| name));
        Error::new(format!("bad arguments for {}: {cause}", Q::NAME))
            .hint(format!("it takes {}", names.join(", ")))
    };
    let offset = arguments.as_object_mut().and_then(|object| {
        // Some agents send `null` or an empty string for each argument that they leave out.
        object.retain(|_, value| !value.is_null() && value != "");
        object.remove("offset")
    });
    let offset = offset.map(serde_json::from_value).transpose().map_err(invalid)?;
    arguments.sort_all_objects();
    let question = xxh3_64(format!("{} {arguments}", Q::NAME).as_bytes());
    let request = PageRequest { question, offset, max_bytes, history: &project.pages };
    serde_json::from_value::<Q>(arguments).map_err(invalid)?.page(project, request)
}

/// The plainest schema that says it all, since agents differ in what more they accept.
fn schema<Q: Question>() -> Map<String, Value> {
    let mut schema = Map::new();
    schema.insert("type".into(), "object".into());
    schema.insert("properties".into(), properties::<Q>().into());
    schema.extend(
        schemars::schema_for!(Q).remove("required").map(|names| ("required".into(), names)),
    );
    schema
}

fn properties<Q: Question>() -> Map<String, Value> {
    let derived = schemars::schema_for!(Q);
    let mut properties: Map<_, _> =
        (derived.get("properties").and_then(Value::as_object).into_iter().flatten())
            .map(|(name, property)| {
                // An optional argument is derived as `[T, "null"]`.
                let kind = property["type"].get(0).unwrap_or(&property["type"]);
                let mut plain = json!({ "type": kind, "description": property["description"] });
                if kind == "array" {
                    plain["items"] = json!({ "type": "string" });
                }
                (name.clone(), plain)
            })
            .collect();
    let offset =
        json!({ "type": "integer", "description": "Rows to skip, to continue a cut result" });
    properties.insert("offset".into(), offset);
    properties
}

/// What a row of text ends in if it lies in a notebook.
fn cell_note(cell: Option<u32>) -> String {
    cell.map(|cell| format!(" (cell {cell})")).unwrap_or_default()
}
