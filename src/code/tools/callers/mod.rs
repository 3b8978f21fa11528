//! `callers`: who calls a definition, who reaches it, what a change touches, and which tests run it.

mod arguments;
mod chain;
mod hand_offs;
mod list;
mod rename;
mod row;
mod since;
mod site;
mod tree;

use super::page::{Page, PageRequest};
use super::routes::meant_by;
use super::{Emit, Group, Question, Remarks};
use crate::code::changes::Changes;
use crate::code::layout::FileId;
use crate::code::snapshot::Snapshot;
use crate::code::{Gaps, Project, likely_tests};
use crate::error::Result;
pub use arguments::Callers;
use row::CallersRow;

/// About what a row of a tree takes in a result.
const BYTES_PER_ROW: usize = 110;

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
        let scope = project.folder_or_default(self.dir.as_deref());
        let (mut snapshot, changes) = match &self.since {
            Some(reference) => {
                let (snapshot, changes) = since::changes(project, scope, reference)?;
                (snapshot, Some(changes))
            }
            None => (Snapshot::take(project, scope, None)?, None),
        };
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
                let unit = if self.all || self.rename { "occurrence" } else { self.unit() };
                format!("no {unit}s of {}", Vec::from_iter(self.names()).join(", "))
            }
        }
    }

    fn page(&self, project: &Project, request: PageRequest) -> Result<String> {
        // With an offset, the pages lead through the whole tree.
        if self.depth.is_none() || self.from.is_some() || request.offset.is_some() {
            return self.page_of_rows(project, request);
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
                return Ok(page.finish(&question.wording(), &remarks));
            }
            max_rows = page.rows_kept().min(max_rows) * 4 / 5;
        }
    }
}

impl Callers {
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
