//! `definition`: where a name is defined, best first.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Emit, Group, Question, Remarks, Row, cell_note, implementations};
use crate::code::extract::Depth;
use crate::code::name::{Name, segments};
use crate::code::request::Request;
use crate::code::resolve::{Asked, Meaning, Origin, Resolver, Serving, ranked, serving};
use crate::code::snapshot::Snapshot;
use crate::code::uses::Certainty;
use crate::code::{Place, Project, Symbol};
use crate::error::{Error, Result};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FindDefinition {
    /// A name such as save, User.save or tokio::spawn, or an id
    pub name: Option<String>,
    /// Folder to search (default: the project)
    pub dir: Option<PathBuf>,
    /// A use of a name as FILE:LINE:COL, counted from 1, instead of `name`
    pub at: Option<String>,
    /// List its subtypes, or the methods that override it, instead
    #[serde(default)]
    pub implementations: bool,
}

#[derive(Serialize)]
pub struct Candidate {
    #[serde(flatten)]
    symbol: Symbol,
    /// Whether the use at a position means it.
    #[serde(skip_serializing_if = "Option::is_none")]
    certainty: Option<Certainty>,
}

impl Question for FindDefinition {
    const NAME: &str = "definition";
    const DESCRIPTION: &str = "Where is X defined? Gives `id signature`, best first. `at` resolves one use; where it cannot, \
        the rows are marked (possible). `implementations`: what implements or extends X, indirectly too. A name such as \
        `POST /orders/7` gives the route and its handler.";
    const NARROW: &str = "narrow with dir, a qualified name or at";
    type Row = Candidate;

    fn answer(&self, project: &Project, emit: Emit<Candidate>) -> Result<Remarks> {
        if self.implementations {
            let name = match (self.at.as_deref().unwrap_or_default(), &self.name) {
                ("", name) => name.clone(),
                (at, _) => self
                    .at_position(project, at)?
                    .0
                    .into_iter()
                    .find(|found| found.certainty == Some(Certainty::Resolved))
                    .map(|found| found.symbol.id),
            };
            let name = name.ok_or_else(|| {
                Error::new("no definition to look for")
                    .hint("give a name, or the position of a use that resolves")
            })?;
            let (symbols, remarks) = implementations::find(project, self.dir.as_deref(), &name)?;
            Group::unless_empty("", candidates(symbols, None)).map(emit).transpose()?;
            return Ok(remarks);
        }
        let (candidates, remarks) = match (self.at.as_deref().unwrap_or_default(), &self.name) {
            ("", Some(name)) => self.by_name(project, name)?,
            ("", None) => {
                return Err(Error::new("nothing to look for").hint("give a name, or a position"));
            }
            (at, _) => self.at_position(project, at)?,
        };
        Group::unless_empty("", candidates).map(emit).transpose()?;
        Ok(remarks)
    }

    fn unit(&self) -> &'static str {
        "definition"
    }

    fn nothing(&self) -> String {
        match (&self.at, &self.name) {
            _ if self.implementations => "nothing in the project is known to implement it".into(),
            (None, Some(name)) => {
                format!("no definition of {name}; `symbols` can match a part of a name")
            }
            _ => "the name is not defined in this project".into(),
        }
    }
}

impl FindDefinition {
    fn by_name(&self, project: &Project, text: &str) -> Result<(Vec<Candidate>, Remarks)> {
        let name = Name::parse(text)?;
        let snapshot =
            Snapshot::take(project, project.folder_or_default(self.dir.as_deref()), None)?;
        if let Some(request) = Request::parse(text) {
            let (found, gaps) = serving(&snapshot, &request)?;
            let rows = found.into_iter().flat_map(|Serving { route, handlers, is_certain }| {
                let certainty = if is_certain { None } else { Some(Certainty::Possible) };
                candidates([vec![route], handlers].concat(), certainty)
            });
            return Ok((rows.collect(), Remarks::of(&gaps)));
        }
        let asked = Asked::find(&snapshot, &name)?;
        let mut remarks = Remarks::of(&asked.gaps);
        if asked.definitions.is_empty() {
            remarks.summary = asked.nearest_names(&snapshot, text);
        }
        Ok((candidates(ranked(&snapshot, &asked.definitions, None), None), remarks))
    }

    fn at_position(&self, project: &Project, at: &str) -> Result<(Vec<Candidate>, Remarks)> {
        let (path, line, col) = position(at)?;
        let file = project.file(path)?;
        let source = file.read(project).map_err(|skip| skip.error(&file.path))?;
        let touches = |word: &str, place: Place| {
            place.line == line && (place.col..=place.col + word.len() as u32).contains(&col)
        };
        let details =
            source.extract(Depth::Uses(&touches)).map_err(|skip| skip.error(&file.path))?;
        let word = details.words.last().ok_or_else(|| {
            Error::new(format!("there is no name at {}:{line}:{col}", file.path))
                .hint("lines and columns start at 1, and columns count bytes")
        })?;

        let root = project.root_for(file.absolute.parent().unwrap_or(&file.absolute));
        let snapshot = Snapshot::take(project, self.dir.as_deref().unwrap_or(&root), Some(&file))?;
        let id = snapshot
            .layout
            .source_at(&file.absolute)
            .ok_or_else(|| Error::new(format!("{} is no source file", file.path)))?;
        let mut remarks = Remarks::of(&snapshot.gaps());
        let found = match Resolver::with_facts(&snapshot, id, &details.facts)
            .meaning_at(&details, word)
        {
            Meaning::Defined { symbols, is_certain: true } => {
                candidates(symbols, Some(Certainty::Resolved))
            }
            Meaning::Defined { symbols, .. } => candidates(symbols, Some(Certainty::Possible)),
            Meaning::Outside(path) => {
                remarks
                    .notes
                    .insert(0, format!("{} comes from outside the project: {path}", word.name));
                Vec::new()
            }
            Meaning::Unknown { has_receiver } => {
                let (namesakes, gaps) = snapshot
                    .all_definitions(segments(word.name).next_back().unwrap_or(word.name))?;
                let symbols = ranked(
                    &snapshot,
                    &namesakes,
                    Some(Origin { file: id, byte: word.place.byte, has_receiver }),
                );
                remarks = Remarks::of(&gaps);
                if !symbols.is_empty() {
                    remarks.notes.insert(0, "the use could not be resolved, so these only share the name, nearest first".into());
                }
                candidates(symbols, Some(Certainty::Possible))
            }
        };
        Ok((found, remarks))
    }
}

fn candidates(symbols: Vec<Symbol>, certainty: Option<Certainty>) -> Vec<Candidate> {
    symbols.into_iter().map(|symbol| Candidate { symbol, certainty }).collect()
}

fn position(text: &str) -> Result<(&Path, u32, u32)> {
    let mut parts = text.trim().rsplitn(3, ':');
    let mut number = || parts.next()?.parse().ok().filter(|number| *number > 0);
    match (number(), number(), parts.next()) {
        (Some(col), Some(line), Some(file)) => Ok((Path::new(file), line, col)),
        _ => Err(Error::new(format!("`{text}` is not a position"))
            .hint("give FILE:LINE:COL, counted from 1")),
    }
}

impl Row for Candidate {
    fn text(&self) -> String {
        let doubt = Certainty::mark(self.certainty);
        let cell = cell_note(self.symbol.cell);
        format!("{} {}{cell}{doubt}", self.symbol.id, self.symbol.signature)
    }
}
