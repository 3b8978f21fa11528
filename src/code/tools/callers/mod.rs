//! `callers`: who calls a definition, who reaches it, what a change touches, and which tests run it.

mod chain;
mod hand_offs;
mod list;
mod rename;
mod since;
mod site;
mod tree;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::page::{Page, PageRequest};
use super::routes::meant_by;
use super::{Emit, Group, Question, Remarks, Row};
use crate::code::changes::Changes;
use crate::code::layout::FileId;
use crate::code::snapshot::Snapshot;
use crate::code::{Gaps, Project, likely_tests};
use crate::error::{Error, Result};
use since::ChangeRow;
use site::Site;

/// About what a row of a tree takes in a result.
const BYTES_PER_ROW: usize = 110;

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

#[derive(Serialize)]
#[serde(untagged)]
pub enum CallersRow {
    Call(Site),
    /// Several uses in one file, in text.
    Lines(String),
    Change(ChangeRow),
    Test {
        file: String,
    },
}

impl Question for Callers {
    const NAME: &str = "callers";
    const DESCRIPTION: &str = "Who calls X? Lists calls as `line:col [caller] code` under each file, with imports, renames and \
        receivers' types resolved. A row that cannot be is marked (possible) or (textual), and the last line counts every other \
        occurrence, so no grep is needed. `depth`: who reaches X. `from`: how Y leads to X. `rename`: a rename's checklist. `since`: what a change touches. \
        `tests`: what to run.";
    const NARROW: &str = "narrow with dir or a qualified name";
    type Row = CallersRow;

    fn answer(&self, project: &Project, emit: Emit<CallersRow>) -> Result<Remarks> {
        if self.rename && !self.all {
            return Self { all: true, ..self.clone() }.answer(project, emit);
        }
        self.check_arguments()?;
        let mut snapshot =
            Snapshot::take(project, project.folder_or_default(self.dir.as_deref()), None)?;
        let changes =
            self.since.as_ref().map(|it| since::changes(&mut snapshot, it)).transpose()?;
        match (changes, &self.from, self.depth) {
            (changes, ..) if self.tests => self.likely_tests(&snapshot, changes, emit),
            (Some(changes), ..) => since::answer(self, &snapshot, changes, emit),
            (None, Some(from), _) => {
                let is_in_scope = |id: &FileId| snapshot.is_in_scope(snapshot.layout.file(*id));
                let ending_files = Vec::from_iter(snapshot.layout.ids().filter(is_in_scope));
                snapshot.widen();
                chain::answer(self, &snapshot, from, &ending_files, emit)
            }
            (None, None, Some(depth)) => tree::answer(self, &snapshot, depth, emit),
            (None, None, None) => list::answer(self, &snapshot, emit),
        }
    }

    fn unit(&self) -> &'static str {
        match self {
            Self { tests: true, .. } => "test file",
            Self { since: Some(_), .. } => "change",
            Self { depth: Some(_), from: None, .. } => "caller",
            _ if (self.all || self.rename) && self.is_for_json => "occurrence",
            _ if self.all || self.rename => "row",
            _ => "call",
        }
    }

    fn nothing(&self) -> String {
        match &self.since {
            _ if self.tests => "no test file is known to reach it".into(),
            _ if let Some(from) = &self.from => format!("no chain of calls from {from} is known"),
            Some(reference) => format!("no definition has changed since {reference}"),
            None => {
                let unit = if self.all { "occurrence" } else { self.unit() };
                format!("no {unit}s of {}", Vec::from_iter(self.names()).join(", "))
            }
        }
    }

    fn page(&self, project: &Project, request: PageRequest) -> Result<String> {
        // With an offset, the pages lead through the whole tree.
        if self.depth.is_none() || self.from.is_some() || request.offset.is_some() {
            return Page::of(self, project, request);
        }
        // The tree must be cut as it grows, so that the nearest and surest rows stay.
        let mut max_rows = request.max_bytes / BYTES_PER_ROW;
        loop {
            let (question, mut page) =
                (Self { max_rows: Some(max_rows), ..self.clone() }, Page::new(request));
            let remarks = question.answer(project, &mut |group| {
                page.add(&group);
                Ok(())
            })?;
            if page.fits_beside(&remarks) || max_rows <= 1 {
                return Ok(page.finish(&question, &remarks));
            }
            max_rows = page.rows_kept().min(max_rows) * 4 / 5;
        }
    }
}

impl Callers {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.name.iter().chain(&self.names).map(String::as_str)
    }

    fn check_arguments(&self) -> Result<()> {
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

    fn likely_tests(
        &self,
        snapshot: &Snapshot,
        changes: Option<(Changes, Gaps)>,
        emit: Emit<CallersRow>,
    ) -> Result<Remarks> {
        let (changes, mut gaps) = changes.unwrap_or_default();
        let mut definitions = since::touched_definitions(snapshot, &changes)?;
        for text in self.names() {
            let (meant, more_gaps) = meant_by(snapshot, text)?;
            definitions.extend(meant);
            gaps.merge(more_gaps);
        }
        let files = likely_tests::ranked(snapshot, &definitions, &mut gaps)?;
        snapshot.drop_unrelated(&mut gaps, &definitions);
        let rows = files
            .into_iter()
            .map(|id| CallersRow::Test { file: snapshot.layout.file(id).path.clone() });
        Group::unless_empty("", rows).map(emit).transpose()?;
        Ok(Remarks::of(&gaps))
    }
}

impl Row for CallersRow {
    fn text(&self) -> String {
        match self {
            Self::Call(site) => site.text(),
            Self::Lines(text) => text.clone(),
            Self::Change(change) => change.text(),
            Self::Test { file } => file.clone(),
        }
    }
}
