//! Each definition that differs from a commit, with its callers.

mod impact;
mod relatives;
mod row;
mod secrets;
mod uses;

use std::collections::BTreeMap;
use std::path::Path;
use std::{panic, thread};

use super::{Callers, CallersRow};
use crate::code::changes::{Changes, start_comparison};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::tools::{Emit, Group, Remarks};
use crate::code::{Gaps, Project, reach};
use crate::error::Result;
use crate::text::some_of;
use impact::ImpactSearch;
pub use row::ChangeRow;
use uses::{OldCode, uses_of};

const MAX_NAMED_FILES: usize = 8;

/// The folder that is named selects the changes. Their callers may lie anywhere.
pub fn changes<'p>(
    project: &'p Project,
    scope: &Path,
    reference: &str,
) -> Result<(Snapshot<'p>, (Changes, Gaps))> {
    let root = Snapshot::root_for(project, scope)?;
    // Git's processes run while the files are listed.
    let (snapshot, comparison) = thread::scope(|threads| {
        let comparison = threads.spawn(|| start_comparison(&root, reference));
        let snapshot = Snapshot::take(project, scope, None);
        (snapshot, comparison.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    });
    let mut snapshot = snapshot?;
    let mut gaps = snapshot.gaps();
    let changes = Changes::since(&snapshot, comparison?, &mut gaps)?;
    snapshot.widen();
    Ok((snapshot, (changes, gaps)))
}

pub fn answer(
    question: &Callers,
    snapshot: &Snapshot,
    (changes, mut gaps): (Changes, Gaps),
    emit: Emit<CallersRow>,
) -> Result<Remarks> {
    let search = ImpactSearch::new(snapshot);
    let impacts =
        reach::each_in_parallel(&changes.definitions, |change| search.of(change), &mut gaps)?;
    let mut old_code = OldCode::of(snapshot, &changes);
    let mut rows = Vec::new();
    for (change, impact) in changes.definitions.iter().zip(impacts) {
        rows.extend(ChangeRow::new(snapshot, change, impact, &mut old_code));
    }
    let present = changes.definitions.iter().map(|change| Some(change.new.as_ref()?.1));
    snapshot.drop_unrelated(&mut gaps, &present.collect::<Option<Vec<_>>>().unwrap_or_default());
    rows.sort_by_cached_key(ChangeRow::rank);

    // A test that has changed affects nothing else, so text only counts those.
    let mut tests = BTreeMap::<String, usize>::new();
    for row in rows.extract_if(.., |row| !question.is_for_json && row.is_plain_test()) {
        *tests.entry(row.file().to_owned()).or_default() += 1;
    }
    let placed =
        rows.into_iter().map(|row| (String::new(), row.file().to_owned(), CallersRow::Change(row)));
    let mut groups = Group::runs(placed);
    let tests =
        tests.iter().map(|(file, changed)| CallersRow::Lines(format!(" {file} ({changed})")));
    groups
        .extend(Group::unless_empty("test files, with how many definitions have changed:", tests));
    groups.into_iter().try_for_each(emit)?;

    let mut summary = Vec::new();
    if !changes.top_level.is_empty() {
        let files = some_of(&changes.top_level, MAX_NAMED_FILES);
        summary.push(format!("also: statements that lie in no definition have changed in {files}"));
    }
    if !changes.with_fewer_imports.is_empty() {
        let files = some_of(&changes.with_fewer_imports, MAX_NAMED_FILES);
        summary.push(format!("also: imports were taken out of {files}"));
    }
    Ok(Remarks::of(&gaps).ending_in(summary))
}

/// The definitions that have changed, and the functions that still use those which are gone.
pub fn touched_definitions(snapshot: &Snapshot, changes: &Changes) -> Result<Vec<DefId>> {
    let mut definitions = Vec::new();
    for change in &changes.definitions {
        match &change.new {
            Some((_, id)) => definitions.push(*id),
            None => definitions.extend(
                uses_of(snapshot, change)?.0.iter().filter_map(|caller| caller.found.caller),
            ),
        }
    }
    definitions.sort();
    definitions.dedup();
    Ok(definitions)
}
