//! One definition in a map, with the names that it calls.

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::code::facts::Spelling;
use crate::code::tools::Row;
use crate::code::tools::filter::Filter;
use crate::code::{Call, Facts, Kind, SourceFile, Symbol};

/// The most called names that a line of text gives.
const MAX_REFERENCES: usize = 40;

#[derive(Serialize)]
pub struct MapEntry {
    id: String,
    pub(super) name: String,
    pub(super) kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) parent: Option<String>,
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
    pub(super) lines: u32,
    /// The entry around it is listed, so indentation can stand for the parent.
    #[serde(skip)]
    pub(super) depth: usize,
}

/// `target_of` resolves a call, where the map is small enough for that.
pub fn entries(
    file: &SourceFile,
    facts: &Facts,
    filter: &Filter,
    mut target_of: impl FnMut(&Call) -> Option<Symbol>,
) -> Vec<MapEntry> {
    let mut entries: Vec<Option<MapEntry>> = Vec::with_capacity(facts.definitions.len());
    for found in &facts.definitions {
        let outer = match found.container() {
            Some(index) if found.owner.is_none() => {
                entries.get(index as usize).and_then(Option::as_ref)
            }
            _ => None,
        };
        let depth = outer.map_or(0, |outer| (outer.depth + 1).min(8));
        if !filter.admits(file, facts, found) {
            entries.push(None);
            continue;
        }
        entries.push(Some(MapEntry {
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

impl Row for MapEntry {
    fn text(&self) -> String {
        let mut text = format!("{}{} ", " ".repeat(self.depth + 1), self.row);
        if let Some(parent) = &self.parent
            && self.depth == 0
        {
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
