//! `map`: each file's definitions and what they call, or an overview where that is too much.

mod entry;
mod overview;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use super::filter::Filter;
use super::page::{Page, PageRequest};
use super::{Emit, Group, Question, Remarks};
use crate::code::cache::RecordPart;
use crate::code::resolve::{Callee, Resolver};
use crate::code::snapshot::Snapshot;
use crate::code::{Call, Facts, Project, SourceFile, Wanted};
use crate::error::Result;
use crate::text::count;
use entry::{MapEntry, entries};
use overview::{Summary, overview};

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

impl Question for MapFolder {
    const NAME: &str = "map";
    const DESCRIPTION: &str = "Map a folder: each file's definitions as `line signature -> names \
        it calls`. A large folder gives an overview. Use it to learn how unfamiliar code fits together.";
    const NARROW: &str = "narrow with dir, name or kind";
    const IS_GROUPED: bool = true;
    type Row = MapEntry;

    fn answer(&self, project: &Project, emit: Emit<MapEntry>) -> Result<Remarks> {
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
        Ok(Remarks::of(&project.scan_facts(
            &listing,
            filter.wanted(),
            RecordPart::Whole,
            visit,
            emit,
        )?))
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
            return Ok(page.finish(&self.wording(), &remarks));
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

fn resolved_map(snapshot: &Snapshot, filter: &Filter, emit: Emit<MapEntry>) -> Result<Remarks> {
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
