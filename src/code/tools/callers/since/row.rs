//! One changed definition, as a row.

use serde::Serialize;

use super::impact::Impact;
use super::secrets::{old_id, old_signature};
use super::uses::OldCode;
use crate::code::Id;
use crate::code::changes::{Change, ChangeKind};
use crate::code::extract::lexical;
use crate::code::name::segments;
use crate::code::reach;
use crate::code::snapshot::Snapshot;
use crate::code::test_files::holds_tests;
use crate::code::tools::Row;
use crate::code::tools::callers::site::{Site, joined_by_file};
use crate::code::uses::{Certainty, Role};
use crate::text::{distinct, some_of};

/// Text shows this many uses that are likely bugs, and this many others. JSON has all.
const MAX_SUSPECTS: usize = 12;
const MAX_OTHERS: usize = 10;
const MAX_WITH_CODE: usize = 6;
const MAX_RECEIVERS: usize = 6;
const MAX_FILES: usize = 4;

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
    #[serde(skip)]
    is_only_annotated: bool,
    callers: Vec<Site>,
    /// Its other uses, if the change may break them or if nothing calls it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    references: Vec<Site>,
    /// Where templates, configuration and code that is not parsed have its name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    textual_uses: Vec<Site>,
    /// For a method that only a framework calls, the places that name its class.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    class_uses: Vec<Site>,
    /// The ids of the methods that it overrides or is overridden by, if those have the old parameters.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    relatives: Vec<String>,
}

impl ChangeRow {
    /// `None` for a definition that has only moved, and whose users have all followed it.
    pub fn new(
        snapshot: &Snapshot,
        change: &Change,
        Impact { mut uses, textual_uses, class_uses, relatives }: Impact,
        old_code: &mut OldCode,
    ) -> Option<Self> {
        let old = change.old.as_ref().map(|old| &old.fingerprint);
        let mut new = change.new.as_ref().map(|(new, _)| new);
        if change.has_only_moved {
            uses.retain(|it| it.found.is_of_removed);
            uses.first()?;
            new = None;
        }
        let is_breaking = matches!(change.kind, ChangeKind::Removed | ChangeKind::Signature);
        // If only its result is new, a caller is brought up to date by using that differently.
        let keeps_parameters =
            matches!((old, new), (Some(old), Some(new)) if old.parameters == new.parameters);
        let (mut callers, mut references) = (Vec::new(), Vec::new());
        for used in uses {
            let (is_untouched, is_call) =
                (old_code.has(&used, keeps_parameters), used.found.role == Role::Call);
            let is_suspect = used.found.is_of_removed || is_breaking && is_untouched && is_call;
            let mut site = Site::new(snapshot, &snapshot.layout.file(used.file).path, used.found);
            (site.untouched, site.is_suspect) = (Some(is_untouched), is_suspect);
            if is_call { &mut callers } else { &mut references }.push(site);
        }
        callers
            .sort_by_key(|site| (!site.is_suspect, site.untouched != Some(true), site.certainty));
        let file_of = |id: &str| id.split('#').next().map(str::to_owned);
        let id = new.map(|new| new.id.clone()).or_else(|| old.map(old_id))?;
        Some(Self {
            moved_from: old
                .iter()
                .map(|old| old.id.clone())
                .find(|old| file_of(old) != file_of(&id)),
            id,
            change: change.kind,
            is_only_annotated: change.is_only_annotated,
            old_signature: change.old.as_ref().map(|old| old_signature(old, new)),
            new_signature: new.map(|new| new.signature.clone()),
            callers,
            references,
            textual_uses,
            class_uses,
            relatives: relatives.into_iter().map(|id| snapshot.short_id(id)).collect(),
        })
    }

    /// The likely bugs come first.
    pub fn rank(&self) -> impl Ord + use<> {
        let line = Id::parse(&self.id).ok().and_then(|id| id.anchor.line);
        (
            self.suspects().is_empty() && self.relatives.is_empty(),
            self.change,
            self.file().to_owned(),
            line,
        )
    }

    /// Whether it lies in a test file, and only that uses it.
    pub fn is_plain_test(&self) -> bool {
        holds_tests(self.file())
            && self
                .callers
                .iter()
                .chain(&self.references)
                .all(|it| it.file == self.file() && !it.is_suspect)
    }

    pub fn file(&self) -> &str {
        Id::parse(&self.id).map_or("", |id| id.path)
    }

    /// A line for each file, and one for the uses that are left out.
    fn uses_text(&self, label: &str, mut sites: Vec<&Site>) -> String {
        sites.sort_by_key(|site| (site.certainty, holds_tests(&site.file), &site.file, site.line));
        let mut names = segments(Id::parse(&self.id).map_or("", |id| id.anchor.name)).rev();
        let (name, class) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
        let in_product = Vec::from_iter(sites.iter().filter(|site| !holds_tests(&site.file)));
        let are_few =
            reach::worth_showing(in_product.iter().map(|site| site.certainty)) == in_product.len();
        let is_worth_a_row = |site: &&Site| {
            site.certainty == Some(Certainty::Resolved)
                || are_few && !holds_tests(&site.file)
                || site.file == self.file() && lexical::is_distinctive(name)
                || site.receiver(name).is_some_and(|it| lexical::is_named_after(it, class))
        };
        let (mut shown, mut rest): (Vec<_>, Vec<_>) = sites.into_iter().partition(is_worth_a_row);
        rest.extend(shown.drain(shown.len().min(MAX_OTHERS)..));
        let by_file = shown.chunk_by(|a, b| (&a.file, a.certainty) == (&b.file, b.certainty));
        let mut text = String::from_iter(
            by_file.map(|sites| format!("\n  {label}{}", self.callers_text(sites))),
        );
        let (resolved, possible): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|site| site.certainty == Some(Certainty::Resolved));
        let label = if label.is_empty() { "" } else { "other uses: " };
        if !resolved.is_empty() {
            let files = some_of(&joined_by_file(resolved.iter().copied()), MAX_OTHERS);
            text += &format!("\n  {label}{} more, at {files}", resolved.len());
        }
        if !possible.is_empty() {
            text += &format!("\n  {label}{} possible", possible.len());
            if possible.iter().all(|site| holds_tests(&site.file)) {
                text += " in tests";
            }
            let receivers = distinct(
                possible.iter().take(MAX_OTHERS * 10).filter_map(|site| site.receiver(name)),
            );
            if !receivers.is_empty() {
                text += &format!(", on {}", some_of(&receivers, MAX_RECEIVERS));
            }
        }
        text
    }

    /// The callers in one file, as `path:3 [save], 8 [load]`. The change's own file is `here`.
    fn callers_text(&self, sites: &[&Site]) -> String {
        let place = |sites: &[&Site]| {
            let lines = distinct(sites.iter().map(|site| site.line.to_string())).join(",");
            let function = sites[0].function().map(|name| format!(" [{name}]")).unwrap_or_default();
            format!("{lines}{function}{}", Certainty::mark(sites[0].certainty))
        };
        let file = &sites[0].file;
        if file != self.file() && holds_tests(file) {
            return joined_by_file(sites.iter().copied()).concat()
                + Certainty::mark(sites[0].certainty);
        }
        let places =
            Vec::from_iter(sites.chunk_by(|a, b| a.in_function == b.in_function).map(place));
        format!("{}:{}", if file == self.file() { "here" } else { file }, places.join(", "))
    }

    /// The uses that name its old place, and the calls that the diff left alone although it is
    /// gone or takes something else.
    fn suspects(&self) -> Vec<&Site> {
        self.callers.iter().chain(&self.references).filter(|site| site.is_suspect).collect()
    }
}

/// Of a long signature, the words that the new one lacks and one more on each side.
fn what_differs(old: &str, new: &str) -> String {
    const MAX_WHOLE_BYTES: usize = 60;
    if old.len() <= MAX_WHOLE_BYTES {
        return old.to_owned();
    }
    let (old, new) = (Vec::from_iter(old.split(' ')), Vec::from_iter(new.split(' ')));
    let same_before = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let pairs_from_end = old[same_before..].iter().rev().zip(new[same_before..].iter().rev());
    let same_after = pairs_from_end.take_while(|(a, b)| a == b).count();
    let (start, end) = (same_before.saturating_sub(1), old.len() - same_after.saturating_sub(1));
    let gap = |is_cut: bool| if is_cut { "…" } else { "" };
    format!("{}{}{}", gap(start > 0), old[start..end].join(" "), gap(end < old.len()))
}

impl Row for ChangeRow {
    fn text(&self) -> String {
        let anchor = Id::parse(&self.id).map(|id| id.anchor.to_string()).unwrap_or_default();
        let old = self.old_signature.as_deref().unwrap_or_default();
        let new = self.new_signature.as_deref().unwrap_or_default();
        let mut text = match self.change {
            ChangeKind::Removed => format!(" removed {anchor} {old}"),
            ChangeKind::Signature => {
                format!(" signature {anchor} {new}\n  was {}", what_differs(old, new))
            }
            ChangeKind::Body if self.is_only_annotated => {
                format!(" body {anchor}, only in its annotations")
            }
            ChangeKind::Body => format!(" body {anchor}"),
            ChangeKind::Added => format!(" added {anchor}"),
        };
        if let Some(Ok(old_id)) = self.moved_from.as_deref().map(Id::parse) {
            text += &format!("\n  moved from {}", Id { language: None, ..old_id });
        }
        let suspects = self.suspects();
        for site in suspects.iter().take(MAX_SUSPECTS) {
            let doubt = if site.untouched == Some(true) { "untouched" } else { "its old place" };
            text += &format!("\n  {} ({doubt})", site.text_with_file(true));
        }
        if suspects.len() > MAX_SUSPECTS {
            text += &format!("\n  and {} more untouched", suspects.len() - MAX_SUSPECTS);
        }
        let uses = [&self.callers, &self.references, &self.textual_uses, &self.class_uses];
        if uses.iter().all(|sites| sites.is_empty()) {
            text += if self.change == ChangeKind::Removed {
                " (no use is left)"
            } else {
                " (no known use)"
            };
        }
        if !self.relatives.is_empty() {
            text += &format!(
                "\n  still with the old parameters: {}",
                some_of(&self.relatives, MAX_OTHERS)
            );
        }
        // A call that the diff has touched may still be wrong, which its code tells.
        let mut others = Vec::from_iter(self.callers.iter().filter(|site| !site.is_suspect));
        if self.change == ChangeKind::Signature {
            let is_shown = |site: &mut &Site| !holds_tests(&site.file);
            for site in others.extract_if(.., is_shown).take(MAX_WITH_CODE) {
                text += &format!("\n  {}", site.text_with_file(true));
            }
        }
        text += &self.uses_text("", others);
        text += &self.uses_text(
            "used at ",
            self.references.iter().filter(|site| !site.is_suspect).collect(),
        );
        if !self.textual_uses.is_empty() {
            let files = some_of(&joined_by_file(&self.textual_uses), MAX_FILES);
            text += &format!("\n  its name is in the text of {files}");
        }
        match &joined_by_file(&self.class_uses)[..] {
            [] => {}
            files if files.len() > MAX_FILES * 3 && !self.callers.is_empty() => {}
            files if files.len() > MAX_FILES * 3 => {
                text += &format!("\n  its class is named in {} files", files.len())
            }
            files => text += &format!("\n  its class is named at {}", some_of(files, MAX_FILES)),
        }
        text
    }
}
