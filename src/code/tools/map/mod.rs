//! `map`: each file's definitions and what they call, or an overview where that is too much.

mod overview;

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::filter::Filter;
use super::page::{Page, PageRequest};
use super::{Emit, Group, Question, Remarks, Row};
use crate::code::cache::Part;
use crate::code::facts::Spelling;
use crate::code::resolve::{Callee, Resolver};
use crate::code::snapshot::Snapshot;
use crate::code::{Call, Facts, Kind, Project, SourceFile, Symbol, Wanted};
use crate::error::Result;
use crate::text::count;
use overview::{Summary, overview};

/// The most called names that a line of text gives.
const MAX_REFERENCES: usize = 40;
/// In a map of more files than this, calls are named but not resolved. It would be an overview anyway.
const MAX_RESOLVED_FILES: usize = 100;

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
    /// The ids of the project's definitions that its calls are resolved to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    targets: Vec<String>,
    /// The references as text gives them, with the type of each resolved method.
    #[serde(skip)]
    labels: Vec<String>,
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
    const NARROW: &str = "narrow with dir, name or kind";
    const IS_GROUPED: bool = true;
    type Row = Entry;

    fn answer(&self, project: &Project, emit: Emit<Entry>) -> Result<Remarks> {
        let filter = Filter::new(self.kind.as_deref(), self.name.as_deref(), self.name_contains)?;
        let listing = project.walk_or_default(self.dir.as_deref())?;
        let is_small =
            listing.files.len() <= MAX_RESOLVED_FILES || !matches!(filter.wanted(), Wanted::All);
        if is_small {
            return resolved_map(
                &Snapshot::take(project, project.folder_or_default(self.dir.as_deref()), None)?,
                &filter,
                emit,
            );
        }
        let visit = |file: &SourceFile, facts: &Facts| {
            Group::unless_empty(&file.path, entries(file, facts, &filter, |_| None))
        };
        Ok(Remarks::of(&project.scan_facts(&listing, filter.wanted(), Part::Whole, visit, emit)?))
    }

    fn unit(&self) -> &'static str {
        "definition"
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
            count(files.iter().map(|file| file.definitions).sum(), self.unit()),
            count(files.len(), "file"),
            Self::NARROW,
        );
        Ok(page.with_footer(overview(&files, page.room_beside(&remarks)) + &ending, &remarks))
    }
}

fn resolved_map(snapshot: &Snapshot, filter: &Filter, emit: Emit<Entry>) -> Result<Remarks> {
    let mut files = snapshot.files_holding(&[filter.wanted().probe()]);
    files.retain(|file| snapshot.is_in_scope(snapshot.layout.file(*file)));
    let (groups, gaps) = snapshot.scan(&files, filter.wanted(), |id, facts| {
        let (file, mut resolver) =
            (snapshot.layout.file(id), Resolver::with_facts(snapshot, id, facts));
        let target = |call: &Call| match resolver.callee(call) {
            Callee::Defined(target) => Some(snapshot.symbol(target)),
            Callee::Outside | Callee::Unknown => None,
        };
        Group::unless_empty(&file.path, entries(file, facts, filter, target))
    })?;
    groups.into_iter().flatten().try_for_each(emit)?;
    Ok(Remarks::of(&gaps))
}

fn entries(
    file: &SourceFile,
    facts: &Facts,
    filter: &Filter,
    mut target_of: impl FnMut(&Call) -> Option<Symbol>,
) -> Vec<Entry> {
    let mut entries: Vec<Option<Entry>> = Vec::with_capacity(facts.definitions.len());
    for found in &facts.definitions {
        let outer = found
            .container()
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
            targets: Vec::new(),
            labels: Vec::new(),
            lines: found.end_line - found.place.line,
            depth,
        }));
    }
    let (mut names, mut targets) = (FxHashSet::default(), FxHashSet::default());
    for call in facts.calls.iter().filter(|call| call.spelling != Spelling::Bare) {
        let Some(Some(entry)) = call.enclosing.and_then(|index| entries.get_mut(index as usize))
        else {
            continue;
        };
        let is_new_name = names.insert((call.enclosing, call.name));
        if is_new_name {
            entry.references.push(call.name.to_owned());
        }
        match target_of(call) {
            Some(target) if targets.insert((call.enclosing, target.id.clone())) => {
                let owner = target.parent.filter(|parent| {
                    target.kind == Kind::Method && entry.parent.as_ref() != Some(parent)
                });
                entry.labels.push(owner.map_or_else(
                    || call.name.to_owned(),
                    |owner| format!("{owner}.{}", target.name),
                ));
                entry.targets.push(target.id);
            }
            None if is_new_name => entry.labels.push(call.name.to_owned()),
            _ => {}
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
        for (position, name) in self.labels.iter().take(MAX_REFERENCES).enumerate() {
            text.extend([if position == 0 { " -> " } else { " " }, name]);
        }
        if self.labels.len() > MAX_REFERENCES {
            text += &format!(" (+{})", self.labels.len() - MAX_REFERENCES);
        }
        text
    }
}
