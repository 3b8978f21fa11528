//! Each definition that differs from a commit, with its callers.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::site::{Site, joined_by_file};
use super::{Callers, CallersRow};
use crate::code::changes::{Change, ChangeKind, Changes};
use crate::code::extract::lexical;
use crate::code::layout::FileId;
use crate::code::name::Name;
use crate::code::reach::{self, Caller};
use crate::code::resolve::Targets;
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::test_files::holds_tests;
use crate::code::tools::{Emit, Group, Remarks, Row};
use crate::code::uses::{Certainty, Extent, Role};
use crate::code::{Gaps, Id, Kind, Span};
use crate::error::Result;
use crate::text::some_of;

/// Text shows this many callers that are likely bugs, and this many others. JSON has all.
const MAX_SUSPECTS: usize = 12;
const MAX_OTHERS: usize = 10;
const MAX_RESOLVED_MENTIONS: usize = 40;
const MAX_NAMED_FILES: usize = 8;

#[derive(Serialize)]
pub struct ChangeRow {
    id: String,
    change: ChangeKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    old_signature: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new_signature: Option<String>,
    /// Its id at the commit, if it was in another file.
    #[serde(skip_serializing_if = "Option::is_none")]
    moved_from: Option<String>,
    callers: Vec<Site>,
    /// The other uses of something that nothing calls, such as a constant or a callback.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    references: Vec<Site>,
}

pub fn answer(
    question: &Callers,
    snapshot: &Snapshot,
    reference: &str,
    emit: Emit<CallersRow>,
) -> Result<Remarks> {
    let mut gaps = snapshot.gaps();
    let changes = Changes::since(snapshot, reference, &mut gaps)?;
    let mut callers = reach::each_in_parallel(
        &changes.definitions,
        |change| callers_of(snapshot, change),
        &mut gaps,
    )?;
    reach::fill_in_lines(snapshot, callers.iter_mut().flatten());
    let mut old_code =
        OldCode { snapshot, old_texts: &changes.old_texts, squeezed: FxHashMap::default() };
    let present = changes.definitions.iter().map(|change| Some(change.new.as_ref()?.1));
    snapshot.drop_unrelated(&mut gaps, &present.collect::<Option<Vec<_>>>().unwrap_or_default());
    let mut rows: Vec<_> = changes
        .definitions
        .into_iter()
        .zip(callers)
        .filter_map(|(change, callers)| ChangeRow::new(change, callers, &mut old_code))
        .collect();
    rows.sort_by_cached_key(|row| {
        (row.suspects() == 0, row.change, row.file().to_owned(), row.line())
    });
    // A test that has changed affects nothing else, so text only counts those.
    let is_plain_test = |row: &mut ChangeRow| {
        !question.is_for_json
            && holds_tests(row.file())
            && row.callers.iter().all(|it| it.file == row.file())
            && row.suspects() == 0
    };
    let mut tests = BTreeMap::<String, usize>::new();
    for row in rows.extract_if(.., is_plain_test) {
        *tests.entry(row.file().to_owned()).or_default() += 1;
    }
    let mut groups: Vec<Group<CallersRow>> = Vec::new();
    for row in rows {
        match groups.last_mut() {
            Some(last) if last.heading == row.file() => last.rows.push(CallersRow::Change(row)),
            _ => groups.push(Group::new(row.file().to_owned(), vec![CallersRow::Change(row)])),
        }
    }
    let tests =
        tests.iter().map(|(file, changed)| CallersRow::Lines(format!(" {file} ({changed})")));
    groups
        .extend(Group::unless_empty("test files, with how many definitions have changed:", tests));
    groups.into_iter().try_for_each(emit)?;

    let mut summary = Vec::new();
    if !changes.top_level.is_empty() {
        let files = some_of(&changes.top_level, MAX_NAMED_FILES);
        summary.push(format!("also: code outside any definition has changed in {files}"));
    }
    Ok(Remarks::of(&gaps).ending_in(summary))
}

/// The definitions that have changed, and the functions that still call those which are gone.
pub fn touched_definitions(snapshot: &Snapshot, changes: Changes) -> Result<Vec<DefId>> {
    let mut definitions = Vec::new();
    for change in &changes.definitions {
        match &change.new {
            Some((_, id)) => definitions.push(*id),
            None => definitions.extend(
                callers_of(snapshot, change)?.0.iter().filter_map(|caller| caller.found.caller),
            ),
        }
    }
    definitions.sort();
    definitions.dedup();
    Ok(definitions)
}

fn callers_of(snapshot: &Snapshot, change: &Change) -> Result<(Vec<Caller>, Gaps)> {
    let Some(fingerprint) =
        change.new.as_ref().map(|(new, _)| new).or(change.old.as_ref().map(|old| &old.fingerprint))
    else {
        return Ok(Default::default());
    };
    let name = Name { last: &fingerprint.name, qualifiers: Vec::new(), id: None };
    let present: Vec<_> = change.new.iter().map(|(_, id)| *id).collect();
    let mut targets = Targets::new(snapshot, &name, &present);
    if let Some(old) = &change.old
        && change
            .new
            .as_ref()
            .is_none_or(|(_, id)| snapshot.layout.path(id.file) != old.file.absolute)
    {
        targets.add_removed(
            &old.file,
            &old.fingerprint.qualified,
            matches!(old.fingerprint.kind, Kind::Method | Kind::Field),
        );
    }
    let (callers, gaps) = reach::callers(snapshot, &targets, Extent::Calls)?;
    if present.is_empty()
        || callers.iter().any(|it| it.found.certainty == Some(Certainty::Resolved))
    {
        return Ok((callers, gaps));
    }
    // Resolving its other uses means parsing their files again, which is only worth it for a few.
    let (mentions, _) = reach::callers(snapshot, &targets, Extent::Mentions)?;
    let is_reference = |caller: &&Caller| caller.found.role == Role::Reference;
    if !(1..=MAX_RESOLVED_MENTIONS).contains(&mentions.iter().filter(is_reference).count()) {
        return Ok((mentions, gaps));
    }
    let (mut uses, _) = reach::callers(snapshot, &targets, Extent::All)?;
    uses.retain(|it| {
        matches!(it.found.role, Role::Call | Role::Reference) && it.found.certainty.is_some()
    });
    Ok((uses, gaps))
}

/// Tells whether a call stood in its file at the commit.
struct OldCode<'c> {
    snapshot: &'c Snapshot<'c>,
    old_texts: &'c FxHashMap<FileId, String>,
    /// For each changed file, its old text without layout, and its new text.
    squeezed: FxHashMap<FileId, (String, String)>,
}

impl OldCode<'_> {
    fn has(&mut self, caller: &Caller) -> bool {
        let Some(old) = self.old_texts.get(&caller.file) else { return true };
        let read =
            || (squeezed(old), self.snapshot.layout.file(caller.file).text().unwrap_or_default());
        let (old, new) = self.squeezed.entry(caller.file).or_insert_with(read);
        let from_name = Span { start: caller.found.place.byte, end: new.len() as u32 }.of(new);
        let after_name = from_name.trim_start_matches(lexical::is_word_char);
        let length = match lexical::arguments_length(after_name) {
            0 => from_name.find('\n').unwrap_or(from_name.len()),
            arguments => from_name.len() - after_name.len() + arguments,
        };
        old.contains(&squeezed(&from_name[..length]))
    }
}

/// Code without what a formatter changes.
fn squeezed(code: &str) -> String {
    let code: String = code.split_whitespace().collect();
    code.replace(",)", ")").replace('\'', "\"")
}

impl ChangeRow {
    /// `None` for a definition that has only moved, and whose callers have all followed it.
    fn new(change: Change, mut callers: Vec<Caller>, old_code: &mut OldCode) -> Option<Self> {
        let snapshot = old_code.snapshot;
        let (old, mut new) =
            (change.old.map(|old| old.fingerprint), change.new.map(|(new, _)| new));
        if change.has_only_moved {
            callers.retain(|caller| caller.found.is_of_removed);
            callers.first()?;
            new = None;
        }
        let references = callers.extract_if(.., |caller| caller.found.role == Role::Reference);
        let references = references
            .map(|it| Site::new(snapshot, &snapshot.layout.file(it.file).path, it.found))
            .collect();
        let site = |caller: Caller| {
            let untouched = Some(old_code.has(&caller));
            let mut site =
                Site::new(snapshot, &snapshot.layout.file(caller.file).path, caller.found);
            site.untouched = untouched;
            site
        };
        let mut callers: Vec<_> = callers.into_iter().map(site).collect();
        callers.sort_by_key(|site| (site.untouched != Some(true), site.certainty));
        let file_of = |id: &str| id.split('#').next().map(str::to_owned);
        let id = new.as_ref().or(old.as_ref())?.id.clone();
        Some(Self {
            moved_from: old
                .iter()
                .map(|old| old.id.clone())
                .find(|old| file_of(old) != file_of(&id)),
            id,
            change: change.kind,
            old_signature: old.map(|old| old.signature),
            new_signature: new.map(|new| new.signature),
            callers,
            references,
        })
    }

    fn file(&self) -> &str {
        Id::parse(&self.id).map_or("", |id| id.path)
    }

    fn line(&self) -> Option<u32> {
        Id::parse(&self.id).ok()?.anchor.line
    }

    /// A line for each file, and one for the uses that are left out.
    fn uses_text(&self, label: &str, sites: &[Site]) -> String {
        let mut sites = Vec::from_iter(sites);
        sites.sort_by_key(|site| (site.certainty, holds_tests(&site.file), &site.file, site.line));
        let shown = reach::worth_showing(sites.iter().map(|site| site.certainty)).min(MAX_OTHERS);
        let (shown, rest) = sites.split_at(shown);
        let by_file = shown.chunk_by(|a, b| (&a.file, a.certainty) == (&b.file, b.certainty));
        let lines = by_file.map(|sites| format!(" {label}{}", self.callers_text(sites)));
        let rest = reach::the_rest(rest.iter().map(|site| site.certainty));
        lines.chain(rest).map(|line| format!("\n {line}")).collect()
    }

    /// The callers in one file, as `path:3 [save], 8 [load]`. The path of the change's own is left out.
    fn callers_text(&self, sites: &[&Site]) -> String {
        let place = |site: &&Site| {
            let function = site.function().map(|name| format!(" [{name}]")).unwrap_or_default();
            format!("{}{function}{}", site.line, Certainty::mark(site.certainty))
        };
        let file = &sites[0].file;
        if file != self.file() && holds_tests(file) {
            return joined_by_file(sites.iter().copied()).concat()
                + Certainty::mark(sites[0].certainty);
        }
        let mut places: Vec<_> = sites.iter().map(place).collect();
        places.dedup();
        format!("{}:{}", if file == self.file() { "" } else { file }, places.join(", "))
    }

    /// How many of the first callers the diff left alone, although what they call is gone or takes
    /// something else.
    fn suspects(&self) -> usize {
        let is_breaking = matches!(self.change, ChangeKind::Removed | ChangeKind::Signature);
        self.callers.iter().take_while(|site| is_breaking && site.untouched == Some(true)).count()
    }
}

impl Row for ChangeRow {
    fn text(&self) -> String {
        let anchor = Id::parse(&self.id).map(|id| id.anchor.to_string()).unwrap_or_default();
        let old = self.old_signature.as_deref().unwrap_or_default();
        let new = self.new_signature.as_deref().unwrap_or_default();
        let mut text = match self.change {
            ChangeKind::Removed => format!(" removed {anchor} {old}"),
            ChangeKind::Signature => format!(" signature {anchor} {new}\n  was {old}"),
            ChangeKind::Body => format!(" body {anchor}"),
            ChangeKind::Added => format!(" added {anchor}"),
        };
        if let Some(Ok(old_id)) = self.moved_from.as_deref().map(Id::parse) {
            text += &format!("\n  moved from {}", Id { language: None, ..old_id });
        }
        let (suspects, others) = self.callers.split_at(self.suspects());
        for site in suspects.iter().take(MAX_SUSPECTS) {
            text += &format!("\n  {} (untouched)", site.text_with_file(true));
        }
        if suspects.len() > MAX_SUSPECTS {
            text += &format!("\n  and {} more untouched", suspects.len() - MAX_SUSPECTS);
        }
        text + &self.uses_text("", others) + &self.uses_text("used at ", &self.references)
    }
}
