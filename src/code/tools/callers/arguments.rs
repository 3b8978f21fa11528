//! The arguments of `callers`, and which of them go together.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::{Error, Result};

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Callers {
    /// A name such as save, User.save or tokio::spawn, or an id
    pub name: Option<String>,
    /// Several names or ids, instead of `name`
    #[serde(default)]
    pub names: Vec<String>,
    /// Folder, file or glob to search (default: the project)
    pub dir: Option<PathBuf>,
    /// List every occurrence of the name with its role
    #[serde(default)]
    pub all: bool,
    /// List what a rename must or may change, and count the rest
    #[serde(default)]
    pub rename: bool,
    /// Also list the callers' callers, to this depth, as a tree
    pub depth: Option<u32>,
    /// A name, id or request such as "POST /orders/7": give only a chain of calls from there
    pub from: Option<String>,
    /// A git ref, instead of a name: each definition changed since then, with its callers
    pub since: Option<String>,
    /// List only the test files that likely run it, best first
    #[serde(default)]
    pub tests: bool,
    /// Every row stands by itself and in path order. Text puts the surest first, and joins those
    /// that matter least.
    #[serde(skip)]
    pub is_for_json: bool,
    /// A tree stops growing at this size, so that the rows which are kept are the nearest and surest.
    #[serde(skip)]
    pub max_rows: Option<usize>,
}

impl Callers {
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.name.iter().chain(&self.names).map(String::as_str)
    }

    pub(super) fn check_arguments(&self) -> Result<()> {
        let (cause, hint) = match (self.names().next(), &self.since) {
            (None, None) => ("nothing to look for", "give a name, or a git ref as since"),
            (Some(_), Some(_)) => {
                ("since takes no name", "ask about the change and the name apart")
            }
            _ if self.depth == Some(0) => {
                ("a depth starts at 1", "give 2 for the callers' callers")
            }
            _ if self.from.is_some() && (self.all || self.tests || self.since.is_some()) => {
                ("from takes neither all, tests nor since", "ask for those apart")
            }
            (_, Some(_)) if self.all || self.depth.is_some() => {
                ("since takes neither all nor depth", "ask for those with the ids that it lists")
            }
            _ if usize::from(self.all)
                + usize::from(self.tests)
                + usize::from(self.depth.is_some())
                > 1 =>
            {
                ("all or rename, depth and tests are different questions", "give one of them")
            }
            _ => return Ok(()),
        };
        Err(Error::new(cause).hint(hint))
    }
}
