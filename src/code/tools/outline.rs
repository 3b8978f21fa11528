//! `outline`: a file's definitions, nested.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::filter::Filter;
use super::{Emit, Group, Question, Remarks, Row, cell_note};
use crate::code::{Gaps, Kind, Project, Symbol};
use crate::error::{Error, Result};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outline {
    /// Path of a source file
    pub file: PathBuf,
    /// Only this kind: function, method, class, struct, enum, interface, type, module, macro, constant, variable, field or route
    pub kind: Option<String>,
    /// 0 for names, 1 for signatures (default), 2 for ids too
    pub detail: Option<u8>,
}

pub struct OutlineEntry {
    symbol: Symbol,
    /// How many of the listed definitions lie around it.
    depth: usize,
    /// The listing does not show the parent.
    is_orphan: bool,
    detail: u8,
}

impl Question for Outline {
    const NAME: &str = "outline";
    const DESCRIPTION: &str = "List a file's definitions, nested, as `line signature`. Use it \
        instead of reading the file, then `source` for the one you need.";
    const NARROW: &str = "narrow with kind or detail=0";
    type Row = OutlineEntry;

    fn answer(&self, project: &Project, emit: Emit<OutlineEntry>) -> Result<Remarks> {
        let filter = Filter::new(self.kind.as_deref(), None, false)?;
        let detail = self.detail.unwrap_or(1);
        if detail > 2 {
            return Err(Error::new(format!("there is no detail {detail}")).hint("give 0, 1 or 2"));
        }
        let source = project.read(&self.file)?;
        let facts = source.facts().map_err(|skip| skip.error(&source.path))?;
        let is_listed = |kind| filter.admits_word(kind, "");
        let rows = facts.definitions.iter().filter(|found| is_listed(found.kind)).map(|found| {
            let around = || facts.containers(found);
            OutlineEntry {
                symbol: facts.symbol(&source.path, found),
                depth: around().filter(|outer| is_listed(outer.kind)).count(),
                is_orphan: found.owner.is_some()
                    || around().next().is_some_and(|outer| !is_listed(outer.kind)),
                detail,
            }
        });
        Group::unless_empty(&source.path, rows).map(emit).transpose()?;
        let mut gaps = Gaps::default();
        if let Some(unparsed) = facts.unparsed() {
            gaps.add_broken(&source.path, unparsed);
        }
        Ok(Remarks::of(&gaps))
    }

    fn unit(&self) -> &'static str {
        "definition"
    }

    fn nothing(&self) -> String {
        format!("no such definitions in {}", self.file.display())
    }
}

impl Row for OutlineEntry {
    fn text(&self) -> String {
        let Symbol { id, name, kind, line, signature, parent, .. } = &self.symbol;
        let indent = " ".repeat(self.depth + 1);
        let parent = match parent {
            Some(parent) if self.is_orphan => format!("[{parent}] "),
            _ => String::new(),
        };
        let row = match self.detail {
            0 => format!("{indent}{line} {parent}{} {name}", kind.name()),
            1 if signature.contains(name) => format!("{indent}{line} {parent}{signature}"),
            1 => format!("{indent}{line} {parent}{name}: {signature}"),
            _ => format!("{indent}{id} {} {signature}", kind.name()),
        };
        row + &cell_note(self.symbol.cell)
    }
}

#[derive(Serialize)]
struct Brief<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    name: &'a str,
    kind: Kind,
    line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    col: Option<u32>,
    /// In a notebook, the number of the cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    signature: Option<&'a str>,
}

impl Serialize for OutlineEntry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Symbol { id, name, kind, line, col, signature, parent, .. } = &self.symbol;
        if self.detail == 2 {
            return self.symbol.serialize(serializer);
        }
        let mut brief = Brief {
            id: None,
            name,
            kind: *kind,
            line: *line,
            col: None,
            cell: self.symbol.cell,
            parent: parent.as_deref(),
            signature: None,
        };
        if self.detail == 1 {
            (brief.id, brief.col, brief.signature) =
                (Some(id.as_str()), Some(*col), Some(signature.as_str()));
        }
        brief.serialize(serializer)
    }
}
