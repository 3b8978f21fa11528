//! `map`: each file's definitions and what they call, or an overview where that is too much.

mod overview;

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::filter::Filter;
use super::page::{Page, PageRequest};
use super::{Emit, Group, Question, Remarks, Row};
use crate::code::{Facts, Kind, Project, SourceFile};
use crate::error::Result;
use crate::text::count;
use overview::{Summary, overview};

/// The most called names that a line of text gives.
const MAX_REFERENCES: usize = 40;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MapFolder {
    /// Folder or file to map (default: the project)
    pub dir: Option<PathBuf>,
    /// Only this kind, such as function or class
    pub kind: Option<String>,
    /// Only this name, in any letter case; may be qualified
    pub name: Option<String>,
    /// Match `name` as a part of names
    #[serde(default, rename = "nameContains", alias = "name_contains")]
    pub name_contains: bool,
}

#[derive(Serialize)]
pub struct Entry {
    id: String,
    name: String,
    kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<String>,
    row: u32,
    signature: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    references: Vec<String>,
    #[serde(skip)]
    lines: u32,
    /// The entry around it is listed, so indentation can stand for the parent.
    #[serde(skip)]
    depth: usize,
}

impl Question for MapFolder {
    const NAME: &str = "map";
    const DESCRIPTION: &str = "Map a folder: each file's definitions as `line signature -> names \
        it calls`. A large folder gives an overview. Use it to learn how unfamiliar code fits together.";
    const UNIT: &str = "definition";
    const NARROW: &str = "narrow with dir, name or kind";
    const IS_GROUPED: bool = true;
    type Row = Entry;

    fn answer(&self, project: &Project, emit: Emit<Entry>) -> Result<Remarks> {
        let filter = Filter::new(self.kind.as_deref(), self.name.as_deref(), self.name_contains)?;
        let listing = project.walk_or_default(self.dir.as_deref())?;
        let visit = |file: &SourceFile, facts: &Facts| {
            Group::unless_empty(&file.path, entries(file, facts, &filter))
        };
        Ok(Remarks::of(&project.scan(&listing, filter.wanted(), visit, emit)?))
    }

    fn nothing(&self) -> String {
        "no such definitions".into()
    }

    fn page(&self, project: &Project, request: PageRequest) -> Result<String> {
        let mut page = Page::new(request);
        let mut files = Vec::new();
        let remarks = self.answer(project, &mut |group| {
            page.add(&group);
            files.push(Summary::of(group));
            Ok(())
        })?;
        if request.offset.is_some() || page.fits_beside(&remarks) || files.len() == 1 {
            return Ok(page.finish(self, &remarks));
        }
        let ending = format!(
            "cut to an overview of {} in {}: `path (definitions) largest`, where a folder stands for its unlisted files. For details {}, or page through all with offset=0.\n",
            count(files.iter().map(|file| file.definitions).sum(), Self::UNIT),
            count(files.len(), "file"),
            Self::NARROW,
        );
        Ok(page.with_footer(overview(&files, page.room_beside(&remarks)) + &ending, &remarks))
    }
}

fn entries(file: &SourceFile, facts: &Facts, filter: &Filter) -> Vec<Entry> {
    let mut entries: Vec<Option<Entry>> = Vec::with_capacity(facts.definitions.len());
    for found in &facts.definitions {
        let outer = found
            .enclosing
            .filter(|_| found.owner.is_none())
            .and_then(|index| entries.get(index as usize)?.as_ref());
        let depth = outer.map_or(0, |outer| (outer.depth + 1).min(8));
        entries.push(filter.admits(file, facts, found).then(|| Entry {
            id: facts.id(&file.path, found),
            name: found.name.to_owned(),
            kind: found.kind,
            parent: facts.parent(found).map(str::to_owned),
            row: found.place.line,
            signature: found.signature.to_string(),
            references: Vec::new(),
            lines: found.end_line - found.place.line,
            depth,
        }));
    }
    let mut seen = FxHashSet::default();
    for call in &facts.calls {
        let entry = call.enclosing.and_then(|index| entries.get_mut(index as usize)?.as_mut());
        if let Some(entry) = entry.filter(|_| seen.insert((call.enclosing, call.name))) {
            entry.references.push(call.name.to_owned());
        }
    }
    entries.into_iter().flatten().collect()
}

impl Row for Entry {
    fn text(&self) -> String {
        let mut text = format!("{}{} ", " ".repeat(self.depth + 1), self.row);
        if let Some(parent) = self.parent.as_ref().filter(|_| self.depth == 0) {
            text.extend(["[", parent, "] "]);
        }
        if !self.signature.contains(&self.name) {
            text.extend([&self.name, ": "]);
        }
        text += &self.signature;
        for (position, name) in self.references.iter().take(MAX_REFERENCES).enumerate() {
            text.extend([if position == 0 { " -> " } else { " " }, name]);
        }
        if self.references.len() > MAX_REFERENCES {
            text += &format!(" (+{})", self.references.len() - MAX_REFERENCES);
        }
        text
    }
}
