//! What uses a changed definition, and whether the diff has touched that.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::code::changes::{Change, ChangeKind, Changes, Version};
use crate::code::extract::lexical;
use crate::code::layout::FileId;
use crate::code::name::{AskedName, segments};
use crate::code::reach::{self, Caller};
use crate::code::resolve::Targets;
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::test_files::holds_tests;
use crate::code::tools::callers::site::Site;
use crate::code::uses::{self, Certainty, Extent, Role, Use};
use crate::code::{Gaps, Kind, Span};
use crate::error::Result;

/// Resolving the uses that are no calls means parsing their files again. That is done for up to
/// this many, and for ten times as many where they may name a place that it has left.
const MAX_RESOLVED_MENTIONS: usize = 40;

/// The calls. The other uses are added if the change may break them, or if nothing calls it.
pub fn uses_of(snapshot: &Snapshot, change: &Change) -> Result<(Vec<Caller>, Gaps)> {
    let (fingerprint, present) = match (&change.new, &change.old) {
        (Some((new, id)), _) => (new, vec![*id]),
        (None, Some(old)) if let Some(class) = class_that_lost(snapshot, old) => {
            return reach::callers_of(snapshot, class, Extent::Calls);
        }
        (None, Some(old)) => (&old.fingerprint, Vec::new()),
        (None, None) => return Ok(Default::default()),
    };
    // A key in quotes, as Vue's watcher `"user.name"` has, is no name that code can call.
    let quoted = fingerprint.signature.strip_prefix(['"', '\'']).unwrap_or_default();
    if quoted.split(['"', '\'']).next().is_some_and(|key| key.contains('.')) {
        return Ok(Default::default());
    }
    let name = AskedName::plain(&fingerprint.name);
    let mut targets = Targets::new(snapshot, &name, &present);
    let mut has_left = false;
    if let Some(Version { file, fingerprint }) = &change.old
        && present.iter().all(|id| snapshot.layout.path(id.file) != file.absolute)
    {
        targets.add_removed(
            file,
            &fingerprint.qualified,
            matches!(fingerprint.kind, Kind::Method | Kind::Field),
        );
        has_left = true;
    }
    let is_compatible = !has_left && change.kind != ChangeKind::Signature;
    if is_compatible {
        let (calls, gaps) = reach::callers(snapshot, &targets, Extent::Calls)?;
        if calls.iter().any(|call| call.found.certainty == Some(Certainty::Resolved)) {
            return Ok((calls, gaps));
        }
    }
    let (mentions, gaps) = reach::callers(snapshot, &targets, Extent::Mentions)?;
    let references = mentions.iter().filter(|it| it.found.role == Role::Reference).count();
    // An import of what has left is broken too, and is not among the mentions.
    let is_worth_resolving = has_left && references <= MAX_RESOLVED_MENTIONS * 10
        || is_compatible && (1..=MAX_RESOLVED_MENTIONS).contains(&references);
    if !is_worth_resolving {
        return Ok((mentions, gaps));
    }
    let (mut uses, _) = reach::callers(snapshot, &targets, Extent::All)?;
    uses.retain(|Caller { file, found }| {
        let may_be_use = matches!(found.role, Role::Call | Role::Reference) || found.is_unparsed;
        found.is_of_removed
            || may_be_use
                && found.certainty.is_some()
                && !targets.are_out_of_reach(snapshot.language(*file))
    });
    Ok((uses, gaps))
}

/// A changed method's class, if it has a base and only tests are known to use the method. A framework
/// may then call it, for the code or the configuration that names the class.
pub fn class_run_by_framework(
    snapshot: &Snapshot,
    change: &Change,
    uses: &[Caller],
) -> Option<DefId> {
    let &(_, method) = change.new.as_ref()?;
    let definition = snapshot.definition(method);
    let class = DefId { index: definition.enclosing?, ..method };
    let is_in_tests = |file: FileId| holds_tests(&snapshot.layout.file(file).path);
    let names_class = |line: &str| {
        let (before, _) = line.split_once(&format!(".{}", definition.name)).unwrap_or_default();
        lexical::is_named_after(lexical::trailing_word(before), snapshot.definition(class).name)
    };
    let is_known_use = |Caller { file, found }: &Caller| {
        !is_in_tests(*file)
            && (found.certainty == Some(Certainty::Resolved)
                || found.text.as_deref().is_some_and(names_class))
    };
    let is_called_by_name = definition.kind != Kind::Method
        || snapshot.definition(class).shape.bases.is_empty()
        || uses.iter().any(is_known_use);
    if is_called_by_name || is_in_tests(method.file) { None } else { Some(class) }
}

/// The places outside a class that name it, those of tests last.
pub fn uses_of_class(snapshot: &Snapshot, class: DefId) -> Result<(Vec<Site>, Gaps)> {
    let name = AskedName::plain(snapshot.definition(class).simple_name());
    let targets = Targets::new(snapshot, &name, &[class]);
    // A string names a job or a task, and a plain word may be anything.
    let may_be_in_text = lexical::is_distinctive(name.last);
    let is_use = |found: &Use| match found.role {
        // C#'s `new()` may make anything, and names nothing.
        Role::Call => found.text.as_ref().is_none_or(|line| line.contains(name.last)),
        Role::Reference => true,
        Role::Text => may_be_in_text || found.is_unparsed && found.certainty.is_some(),
        _ => false,
    };
    let is_qualified = |line: &str| {
        uses::occurrences(line, name.last).any(|start| line[..start].ends_with(['.', ':', '\\']))
    };
    let (mut sites, mut gaps) = (Vec::new(), Gaps::default());
    for mut file in uses::find_all_quickly(snapshot, &targets, &mut gaps)?.files {
        // In a file that defines, imports or calls only a namesake, the bare name means that one.
        let is_sure = |found: &Use| {
            found.certainty == Some(Certainty::Resolved) || found.role == Role::Definition
        };
        if file.uses.iter().any(|found| found.role == Role::Other) && !file.uses.iter().any(is_sure)
        {
            file.uses.retain(|found| found.text.as_deref().is_some_and(is_qualified));
        }
        let is_home = file.file.path == snapshot.layout.file(class.file).path;
        let own = if is_home { snapshot.definition(class).span } else { Span::default() };
        let uses =
            file.uses.into_iter().filter(|found| is_use(found) && !own.contains(found.place.byte));
        sites.extend(uses.map(|found| Site::new(snapshot, &file.file.path, found)));
    }
    sites.sort_by_key(|site| holds_tests(&site.file));
    Ok((sites, gaps))
}

/// The class whose constructor is gone. What makes one does not spell the constructor's name.
fn class_that_lost(snapshot: &Snapshot, old: &Version) -> Option<DefId> {
    let file = snapshot.layout.source_at(&old.file.absolute)?;
    let class = segments(&old.fingerprint.qualified).rev().nth(1)?;
    let name = old.fingerprint.name.as_str();
    if name != class && !snapshot.language(file).scoping.constructors.contains(&name) {
        return None;
    }
    let mut namesakes =
        snapshot.facts(file).named(class).iter().map(|index| DefId { file, index: *index });
    namesakes.find(|id| snapshot.definition(*id).kind.is_type())
}

/// Tells whether a use stood in its file at the commit, or in a file that code has moved from.
pub struct OldCode<'c> {
    snapshot: &'c Snapshot<'c>,
    changes: &'c Changes,
    /// For each changed file, those old texts without layout, and its new text.
    squeezed: FxHashMap<FileId, (String, String)>,
}

impl<'c> OldCode<'c> {
    pub fn of(snapshot: &'c Snapshot<'c>, changes: &'c Changes) -> Self {
        Self { snapshot, changes, squeezed: FxHashMap::default() }
    }

    /// `with_result` also compares what stands before a call on its line.
    pub fn has(&mut self, caller: &Caller, with_result: bool) -> bool {
        let (file, changes) = (self.snapshot.layout.file(caller.file), self.changes);
        if !changes.old_texts.contains_key(&file.absolute) {
            return true;
        }
        let read = || {
            let moved_here = changes
                .definitions
                .iter()
                .filter(|change| change.new.as_ref().is_some_and(|(_, id)| id.file == caller.file));
            let origins = moved_here.filter_map(|change| Some(&change.old.as_ref()?.file.absolute));
            let origins: BTreeSet<_> = origins.chain([&file.absolute]).collect();
            let texts = origins.into_iter().filter_map(|path| changes.old_texts.get(path));
            (texts.map(|text| squeezed(text)).collect(), file.text().unwrap_or_default())
        };
        let (old, new) = self.squeezed.entry(caller.file).or_insert_with(read);
        let from_name = Span { start: caller.found.place.byte, end: new.len() as u32 }.of(new);
        let after_name = from_name.trim_start_matches(lexical::is_word_char);
        let length = match lexical::arguments_length(after_name) {
            0 => from_name.find('\n').unwrap_or(from_name.len()),
            arguments => from_name.len() - after_name.len() + arguments,
        };
        let before = Span { start: 0, end: caller.found.place.byte }.of(new);
        let before = if with_result { before.rsplit('\n').next().unwrap_or_default() } else { "" };
        old.contains(&squeezed(&[before, &from_name[..length]].concat()))
    }
}

/// Code without what a formatter changes.
fn squeezed(code: &str) -> String {
    let code: String = code.split_whitespace().collect();
    code.replace(",)", ")").replace('\'', "\"")
}
