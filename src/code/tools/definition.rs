//! `definition`: where a name is defined, best first.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Emit, Group, Question, Remarks, Row};
use crate::code::name::Name;
use crate::code::{Project, Symbol, resolve};
use crate::error::{Error, Result};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FindDefinition {
    /// A name, such as save, User.save or tokio::spawn
    pub name: Option<String>,
    /// Folder to search (default: the project)
    pub dir: Option<PathBuf>,
    /// A use of a name as FILE:LINE:COL, counted from 1, instead of `name`
    pub at: Option<String>,
}

#[derive(Serialize)]
pub struct Candidate(Symbol);

impl Question for FindDefinition {
    const NAME: &str = "definition";
    const DESCRIPTION: &str = "Find where a name is defined, best first, as `id signature`. With \
        `at` it follows scope, imports and base classes from one use.";
    const UNIT: &str = "definition";
    const NARROW: &str = "narrow with dir, a qualified name or at";
    type Row = Candidate;

    fn answer(&self, project: &Project, emit: Emit<Candidate>) -> Result<Remarks> {
        let resolve::Resolution { symbols, gaps, doubt } =
            match (self.at.as_deref().filter(|at| !at.is_empty()), &self.name) {
                (Some(at), _) => {
                    let (file, line, col) = position(at)?;
                    resolve::at(project, self.dir.as_deref(), file, line, col)?
                }
                (None, Some(name)) => {
                    resolve::by_name(project, self.dir.as_deref(), &Name::parse(name)?)?
                }
                (None, None) => {
                    return Err(
                        Error::new("nothing to look for").hint("give a name, or a position")
                    );
                }
            };
        Group::unless_empty("", symbols.into_iter().map(Candidate)).map(emit).transpose()?;
        Ok(Remarks(doubt.into_iter().chain(gaps.sentences()).collect()))
    }

    fn nothing(&self) -> String {
        match (&self.at, &self.name) {
            (None, Some(name)) => {
                format!("no definition of {name}; `symbols` can match a part of a name")
            }
            _ => "the name is not defined in this project".into(),
        }
    }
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
        format!("{} {}", self.0.id, self.0.signature)
    }
}
