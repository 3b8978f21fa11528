//! The calls of each name, and an account of its other occurrences.

use super::rename::{Checklist, Renamed};
use super::site::{Site, joined_by_file};
use super::{Callers, CallersRow};
use crate::code::name::AskedName;
use crate::code::resolve::{AskedDefinitions, Targets};
use crate::code::semantics::Mark;
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::tools::{Emit, Group, Remarks};
use crate::code::uses::{self, Certainty, Extent, Role, Tally, Use, Uses};
use crate::code::{Anchor, Gaps, Kind};
use crate::error::{Error, Result};
use crate::text::{count, distinct, some_of};

const MAX_NAMED: usize = 3;
const MAX_MEMBERS: usize = 20;

/// With more occurrences in comments, strings and data than this, a checklist has only their lines.
const MAX_TEXT_SHOWN: usize = 8;

/// What the search for one name has found.
pub struct Listed<'s> {
    pub uses: Uses<'s>,
    pub definitions: Vec<DefId>,
    /// What to say of the name itself, such as that the project does not define it.
    pub remark: Option<String>,
}

pub fn search<'s>(
    snapshot: &'s Snapshot<'s>,
    text: &str,
    extent: Extent,
    gaps: &mut Gaps,
) -> Result<Listed<'s>> {
    let name = AskedName::parse(text)?;
    let mut asked = AskedDefinitions::find(snapshot, &name)?;
    if name.id.is_some() {
        asked.require_some(snapshot, text)?;
    }
    gaps.merge(std::mem::take(&mut asked.gaps));
    let targets = Targets::new(snapshot, &name, &asked.definitions);
    let uses = uses::find(snapshot, &targets, extent, gaps)?;
    let mut remark = None;
    if targets.is_empty() && !name.qualifiers.is_empty() && uses.files.is_empty()
        || targets.is_misspelt()
    {
        let nearest = asked
            .nearest_names(snapshot, text)
            .map(|names| format!("; {names}"))
            .unwrap_or_default();
        remark = Some(format!("the project does not define {text}{nearest}"));
    }
    let is_resolved = |found: &Use| found.certainty == Some(Certainty::Resolved);
    if remark.is_none()
        && targets.is_empty()
        && !uses.files.iter().flat_map(|file| &file.uses).any(is_resolved)
        && let Some(missing) = missing_member(snapshot, &name)?
    {
        if extent == Extent::All {
            return Err(missing);
        }
        remark = Some(missing.in_one_line());
    }
    if extent == Extent::All
        && let above @ [_, ..] = &targets.overridden(snapshot)[..]
    {
        let ids =
            some_of(&Vec::from_iter(above.iter().map(|id| snapshot.short_id(*id))), MAX_NAMED);
        remark = Some(format!("{text} overrides {ids}; ask for that to rename all its overrides"));
    }
    let is_special = name.last.starts_with("__") && name.last.ends_with("__")
        || name
            .last
            .strip_prefix("operator")
            .is_some_and(|sign| sign.starts_with(|c: char| c.is_ascii_punctuation() && c != '_'));
    if remark.is_none() && is_special && targets.constructed.is_empty() && !targets.is_empty() {
        remark = Some(format!(
            "the language may also call {text} for an operator or a statement, which is not listed"
        ));
    }
    Ok(Listed { uses, definitions: asked.definitions, remark })
}

/// The id of the outermost method that the named one overrides. Neither can be renamed alone.
fn overridden_by(snapshot: &Snapshot, text: &str) -> Result<Option<String>> {
    let name = AskedName::parse(text)?;
    let above = |ids: &[DefId]| Targets::new(snapshot, &name, ids).overridden(snapshot);
    let mut roots = above(&AskedDefinitions::find(snapshot, &name)?.definitions);
    roots.retain(|id| above(&[*id]).is_empty());
    Ok(match roots[..] {
        [only] if !name.qualifiers.is_empty() || name.id.is_some() => Some(snapshot.short_id(only)),
        _ => None,
    })
}

/// The error for a name whose qualifier is one of the project's types.
fn missing_member(snapshot: &Snapshot, name: &AskedName) -> Result<Option<Error>> {
    let Some(qualifier) = name.qualifiers.last() else { return Ok(None) };
    let (namesakes, _) = snapshot.all_definitions(qualifier)?;
    let Some(class) = namesakes.iter().find(|id| snapshot.definition(**id).kind.is_type()) else {
        return Ok(None);
    };
    let facts = snapshot.facts(class.file);
    let members = facts.definitions.iter().filter(|found| facts.parent(found) == Some(qualifier));
    let members = distinct(members.take(MAX_MEMBERS * 8).map(|found| found.name));
    let hint = match members.is_empty() {
        true => "it has no members of its own".to_owned(),
        false => format!("it has {}", some_of(&members, MAX_MEMBERS)),
    };
    Ok(Some(
        Error::new(format!("{} defines no {}", snapshot.short_id(*class), name.last)).hint(hint),
    ))
}

pub fn answer(question: &Callers, snapshot: &Snapshot, emit: Emit<CallersRow>) -> Result<Remarks> {
    let extent = if question.all { Extent::All } else { Extent::Account };
    let has_several_names = question.names().nth(1).is_some();
    let (mut gaps, mut tally, mut summary) = (Gaps::default(), Tally::default(), Vec::new());
    let (mut asked, mut has_unread_text) = (Vec::new(), false);
    for text in question.names() {
        let base = if question.rename { overridden_by(snapshot, text)? } else { None };
        summary.extend(base.iter().map(|id| {
            format!("{text} overrides {id}, so this renames that and all its overrides")
        }));
        let Listed { uses, definitions, remark } =
            search(snapshot, base.as_deref().unwrap_or(text), extent, &mut gaps)?;
        tally.add(uses.tally);
        asked.extend(&definitions);
        if has_several_names && uses.files.is_empty() && remark.is_none() {
            summary.push(format!("no calls of {text}"));
        }
        summary.extend(remark);
        let sections =
            match (question.is_for_json || question.all, are_several(snapshot, &definitions)) {
                (false, true) => Sections::ByDefinition(text),
                _ if has_several_names => Sections::ByName(text),
                _ => Sections::None,
            };
        let groups = if question.rename {
            let renamed =
                Renamed::new(snapshot, AskedName::parse(text)?.last, &definitions, &uses.files)?;
            let checklist = Checklist::of(&renamed, uses.files);
            summary.extend(overloads(snapshot, &definitions));
            let named = |rest| if has_several_names { format!("{rest} ({text})") } else { rest };
            summary.extend(checklist.rest().map(named));
            checklist_groups(question, checklist, sections)
        } else {
            let mut groups = groups(question, snapshot, uses, sections);
            if question.all && !question.is_for_json {
                has_unread_text |= move_aside(&mut groups);
            }
            groups
        };
        groups.into_iter().try_for_each(&mut *emit)?;
    }
    if has_unread_text {
        summary.push("a narrower folder shows the lines of the text".into());
    }
    snapshot.drop_unrelated(&mut gaps, &asked);
    // Settings may name a class or a function, but hardly a method.
    let renames_methods = question.rename
        && !asked.is_empty()
        && asked.iter().all(|id| snapshot.definition(*id).kind == Kind::Method);
    if !question.all {
        summary.extend(also(tally));
    } else if !renames_methods {
        summary.extend(passed_over(snapshot));
    }
    Ok(Remarks::of(&gaps).ending_in(summary))
}

/// What the lines above the rows tell apart.
enum Sections<'a> {
    None,
    ByName(&'a str),
    ByDefinition(&'a str),
}

fn groups(
    question: &Callers,
    snapshot: &Snapshot,
    uses: Uses,
    sections: Sections,
) -> Vec<Group<CallersRow>> {
    let mut rows = Vec::new();
    for file in uses.files {
        for found in file.uses {
            let section = match (&sections, found.target) {
                (Sections::None, _) => String::new(),
                (Sections::ByName(name), _) => format!("{name}:"),
                (Sections::ByDefinition(_), Some(target)) => section_of(snapshot, target),
                (Sections::ByDefinition(name), None) => format!("calls of any {name}:"),
            };
            let site = match question.all {
                true => Site::with_role(snapshot, &file.file.path, found),
                false => Site::new(snapshot, &file.file.path, found),
            };
            rows.push((section, site));
        }
    }
    if !question.is_for_json && !question.all {
        rows.sort_by(|(a, a_site), (b, b_site)| (a_site.certainty, a).cmp(&(b_site.certainty, b)));
    }
    Group::runs(
        rows.into_iter()
            .map(|(section, site)| (section, site.file.clone(), CallersRow::Call(site))),
    )
}

fn checklist_groups(
    question: &Callers,
    checklist: Checklist,
    sections: Sections,
) -> Vec<Group<CallersRow>> {
    let section =
        if let Sections::ByName(name) = sections { format!("{name}:") } else { String::new() };
    if question.is_for_json {
        let row = |site: Site| (section.clone(), site.file.clone(), CallersRow::Call(site));
        return Group::runs(checklist.into_sites().into_iter().map(row));
    }
    let row = |(heading, line)| (section.clone(), heading, CallersRow::Lines(line));
    Group::runs(checklist.into_lines().into_iter().map(row))
}

/// A line that tells how to rename only one of several overloads.
fn overloads(snapshot: &Snapshot, definitions: &[DefId]) -> Option<String> {
    let [first, _, ..] = definitions else { return None };
    let is_overload = |id: &DefId| id.file == first.file && snapshot.definition(*id).mark.is_some();
    let describe = |id: &DefId| {
        let definition = snapshot.definition(*id);
        let name = &snapshot.facts(id.file).qualified(definition);
        let anchor = Anchor { name, mark: definition.mark, line: None };
        let parameters = definition.signature.split_once(definition.name).unwrap_or_default().1;
        format!("\n {anchor} {parameters}")
    };
    if !definitions.iter().all(is_overload) {
        return None;
    }
    let lines = String::from_iter(definitions.iter().take(MAX_MEMBERS).map(describe));
    Some(format!("these are the places of all overloads; for one, ask for:{lines}"))
}

fn role_of(row: &CallersRow) -> Option<Role> {
    if let CallersRow::Call(site) = row { site.role } else { None }
}

/// Leaves what a rename must change, and gives the rest by lines alone. It tells whether that hides
/// any text.
fn move_aside(groups: &mut Vec<Group<CallersRow>>) -> bool {
    let rows = groups.iter().flat_map(|group| &group.rows);
    let texts = Vec::from_iter(rows.filter(|row| role_of(row) == Some(Role::Text)));
    let has_much_text = texts.len() > MAX_TEXT_SHOWN;
    // The lines of data are never shown.
    let has_lines =
        texts.iter().any(|row| matches!(row, CallersRow::Call(site) if site.code().is_some()));
    let heading = "other, since they bind to something else:";
    give_by_lines(groups, heading, |site| site.role == Some(Role::Other));
    if has_much_text {
        let heading = "text, in comments, strings, prose or data:";
        give_by_lines(groups, heading, |site| site.role == Some(Role::Text));
    }
    has_much_text && has_lines
}

/// Moves some rows under a last heading, with a line for each file.
fn give_by_lines(
    groups: &mut Vec<Group<CallersRow>>,
    heading: &str,
    is_meant: impl Fn(&Site) -> bool,
) {
    let mut sites = Vec::new();
    for group in groups.iter_mut() {
        let is_moved =
            |row: &mut CallersRow| matches!(row, CallersRow::Call(site) if is_meant(site));
        for row in group.rows.extract_if(.., is_moved) {
            if let CallersRow::Call(site) = row {
                sites.push(site);
            }
        }
    }
    let lines =
        joined_by_file(&sites).into_iter().map(|text| CallersRow::Lines(format!(" {text}")));
    let section = groups.last().map(|group| group.section.clone()).unwrap_or_default();
    groups.retain(|group| !group.rows.is_empty());
    groups.extend(Group::unless_empty(heading, lines).map(|group| Group { section, ..group }));
}

/// Overloads share a section, and so do a type and its constructors.
fn section_of(snapshot: &Snapshot, mut id: DefId) -> String {
    let definition = snapshot.definition(id);
    if let (true, Some(index)) =
        (definition.shape.is(Mark::Constructor) && definition.owner.is_none(), definition.enclosing)
    {
        id.index = index;
    }
    let qualified = snapshot.facts(id.file).qualified(snapshot.definition(id));
    format!("calls of {}#{qualified}:", snapshot.layout.file(id.file).path)
}

fn are_several(snapshot: &Snapshot, definitions: &[DefId]) -> bool {
    let has_body = |id: &&DefId| {
        !snapshot.definition(**id).shape.is(Mark::Declaration)
            || snapshot.definition(**id).enclosing.is_some()
    };
    let mut sections = definitions.iter().filter(has_body).map(|id| section_of(snapshot, *id));
    let first = sections.next();
    sections.any(|section| Some(section) != first)
}

pub fn also(tally: Tally) -> Option<String> {
    let parts = [
        (tally.other_calls, format!("{} of other definitions", count(tally.other_calls, "call"))),
        (
            tally.overriding_calls,
            format!("{} of overriding methods", count(tally.overriding_calls, "call")),
        ),
        (tally.definitions, count(tally.definitions, "definition")),
        (tally.other_uses, count(tally.other_uses, "other use")),
        (tally.unparsed, format!("{} in files that are not parsed", tally.unparsed)),
        (tally.prose, format!("{} in comments, strings or prose", tally.prose)),
    ];
    let parts: Vec<_> =
        parts.into_iter().filter(|(number, _)| *number > 0).map(|(_, part)| part).collect();
    if parts.is_empty() {
        None
    } else {
        Some(format!("also: {}; --all lists them", parts.join(", ")))
    }
}

fn passed_over(snapshot: &Snapshot) -> Option<String> {
    match snapshot.layout.sources.credentials.len() {
        0 => None,
        files => Some(format!("passed over {}", count(files, "credentials file"))),
    }
}
