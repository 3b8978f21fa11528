//! `symbols`: definitions across a folder, and on request the uses of names.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Deserialize;

use super::filter::Filter;
use super::{Emit, Group, Question, Remarks, Row, cell_note};
use crate::code::extract::{Extracted, Word};
use crate::code::facts::Spelling;
use crate::code::id::{Anchor, Id};
use crate::code::{Facts, Kind, Project, Source, SourceFile, Symbol, is_parsed_data};
use crate::error::Result;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Symbols {
    /// Folder to search (default: the project)
    pub dir: Option<PathBuf>,
    /// Only this kind, such as function, class or constant
    pub kind: Option<String>,
    /// Only this name, in any letter case; may be qualified
    pub name: Option<String>,
    /// Match `name` as a part of names
    #[serde(default, rename = "nameContains", alias = "name_contains")]
    pub name_contains: bool,
    /// Also list uses: every use of `name`, or without it every call
    #[serde(default)]
    pub refs: bool,
}

impl Question for Symbols {
    const NAME: &str = "symbols";
    const DESCRIPTION: &str = "Find definitions across a folder by name, part of a name or kind, \
        as `Parent.name@line signature` under each file. `file#Parent.name@line` is an id for `source`.";
    const NARROW: &str = "narrow with dir, name or kind";
    type Row = Symbol;

    fn answer(&self, project: &Project, emit: Emit<Symbol>) -> Result<Remarks> {
        let filter = Filter::new(self.kind.as_deref(), self.name.as_deref(), self.name_contains)?;
        let listing = project.walk_or_default(self.dir.as_deref())?;
        let definitions = |file: &SourceFile, facts: &Facts| -> Vec<_> {
            let admitted =
                facts.definitions.iter().filter(|found| filter.admits(file, facts, found));
            admitted.map(|found| facts.symbol(&file.path, found)).collect()
        };
        let gaps = if self.refs {
            // Uses are too many to cache, so each file that holds the name is parsed.
            let visit = |file: &SourceFile, source: &Source, details: &Extracted| {
                let mut rows = definitions(file, &details.facts);
                rows.extend(uses(source, &details.facts, &details.words, &filter));
                rows.sort_by_key(|row| (row.line, row.col));
                Group::unless_empty(&file.path, rows)
            };
            project.scan_text(&listing, filter.wanted(), visit, emit)?
        } else {
            let visit = |file: &SourceFile, facts: &Facts| {
                Group::unless_empty(&file.path, definitions(file, facts))
            };
            project.scan(&listing, filter.wanted(), visit, emit)?
        };
        Ok(Remarks::of(&gaps))
    }

    fn unit(&self) -> &'static str {
        "symbol"
    }

    fn nothing(&self) -> String {
        match &self.name {
            Some(name) if !self.name_contains => {
                format!("no symbol named {name}; try matching it as a part of names")
            }
            _ => "no such symbols".into(),
        }
    }
}

fn uses(source: &Source, facts: &Facts, words: &[Word], filter: &Filter) -> Vec<Symbol> {
    let defined: FxHashSet<_> = facts.definitions.iter().map(|found| found.place.byte).collect();
    let is_data = is_parsed_data(&source.path, Some(source.language));
    let symbol = |Word { name, place, enclosing, .. }: &Word| {
        let is_call = facts
            .calls
            .binary_search_by_key(&place.byte, |call| call.place.byte)
            .is_ok_and(|index| facts.calls[index].spelling != Spelling::Bare);
        let kind = if is_call { Kind::Call } else { Kind::Reference };
        let is_listed = (is_call || filter.has_name()) && filter.admits_word(kind, name);
        if !is_listed {
            return None;
        }
        let anchor = Anchor { name, mark: None, line: Some(place.line) };
        Some(Symbol {
            id: Id { language: Some(facts.language), path: &source.path, anchor }.to_string(),
            name: name.to_string(),
            kind,
            is_definition: false,
            file: source.path.clone(),
            line: place.line,
            col: place.col,
            cell: facts.cell_at(place.byte),
            start_byte: place.byte,
            end_byte: place.byte + name.len() as u32,
            signature: if is_data {
                (*name).to_owned()
            } else {
                source.line_at(place.byte).into_owned()
            },
            parent: facts.outward(*enclosing).next().map(|outer| outer.name.to_owned()),
        })
    };
    words.iter().filter(|word| !defined.contains(&word.place.byte)).filter_map(symbol).collect()
}

impl Row for Symbol {
    fn text(&self) -> String {
        if !self.is_definition {
            return format!(" {}:{} {}", self.line, self.col, self.signature)
                + &cell_note(self.cell);
        }
        let anchor = self.id.split_once(':').and_then(|(_, rest)| rest.get(self.file.len() + 1..));
        // The header of a Terraform block is its type and then its name again.
        let signature = match self.signature.split_once(' ') {
            Some((block, _)) if self.id.starts_with("hcl:") => block,
            _ => &self.signature,
        };
        format!(" {} {signature}", anchor.unwrap_or(&self.id)) + &cell_note(self.cell)
    }
}
