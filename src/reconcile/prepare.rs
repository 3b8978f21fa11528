//! One file's new bytes and its new record, from the verdicts on its slots. It is pure.

use std::collections::BTreeMap;

use super::differ::{self, Reason, Verdict};
use super::observe::{HostFile, SlotState};
use super::report::Action;
use super::shadow;
use super::slot::{self, Slot, SlotEdit, UpdateExtent};
use super::templates::REVISION;
use crate::config::record::{FileOrigin, FileRecord, FileState, LIMIT_TEMPLATE, ResourceRecord};
use crate::host::{Document, Layout, Parsed, Shape, Syntax, json, lines, meaning};

/// How many of its earlier hashes the record keeps for a resource in a file that git ignores.
const EARLIER_HASHES: usize = 4;

pub struct PreparedFile {
    /// `None` if the file should not exist.
    pub bytes: Option<Vec<u8>>,
    /// The record afterwards; it has no resources once grove is done with the file.
    pub record: FileRecord,
    /// The record while the apply is under way, when both old and new content are grove's.
    pub intent: FileRecord,
}

/// What is known about a file's surroundings.
#[derive(Default)]
pub struct Surroundings {
    /// The lines that a new file must start with, so as not to hide a file of the user's.
    pub pointers: String,
    pub empty_folder: Option<String>,
    /// Git ignores the file, so each clone has its own, and the record may describe another's.
    pub is_local: bool,
}

pub fn prepare(
    file: &HostFile,
    verdicts: &[Verdict],
    surroundings: &Surroundings,
) -> Parsed<PreparedFile> {
    let origin = origin(file, surroundings)?;
    let (mut kept, mut intended, mut edits) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for (state, verdict) in file.slots.iter().zip(verdicts) {
        let written = match verdict.action() {
            Some(_) => written(state, surroundings),
            None => state.recorded.clone().unwrap_or_default(),
        };
        edits.extend(edit(state, verdict.action()).map(|edit| (&state.slot, edit)));
        // The run after a kill would not know why the slot was released, and would delete it.
        if *verdict != Verdict::Do(Action::Forget, Reason::Released) {
            intended.insert(state.name.clone(), in_transit(state, &written));
        }
        if let Some(wanted) = &state.wanted {
            let fields = wanted.fields.clone();
            kept.insert(
                state.name.clone(),
                ResourceRecord { pending: Vec::new(), fields, ..written },
            );
        }
    }
    let bytes = slot::rewrite(
        file.bytes().unwrap_or(surroundings.pointers.as_bytes()),
        &edits,
        &origin.layout,
    )?;
    let goes = kept.is_empty()
        && match origin.file {
            _ if file.content.is_none() => true,
            _ if file.format().is_copy() => verdicts[0].action() == Some(Action::Delete),
            FileState::Absent => holds_nothing_of_the_users(file, &origin, &bytes),
            FileState::Bare => false,
            FileState::Filled => file.format().is_bare(&bytes) && is_as_created(file),
        };
    // The record is committed, so one clone's file must not change it.
    let origin = match &file.record {
        Some(shared) if surroundings.is_local => shared.origin.clone(),
        _ => origin,
    };
    let mut lasting = origin.clone();
    if !surroundings.is_local {
        // What lay around a key that has gone is the user's again, and needs no record.
        let wanted = file.slots.iter().filter(|state| state.wanted.is_some());
        let keys: Vec<_> = wanted.map(|state| json::pointer(&state.slot.key()) + "/").collect();
        lasting
            .layout
            .objects
            .retain(|above, _| keys.iter().any(|key| key.starts_with(&format!("{above}/"))));
    }
    Ok(PreparedFile {
        bytes: if goes { None } else { Some(bytes) },
        record: FileRecord { origin: lasting, resources: kept },
        intent: FileRecord { origin, resources: intended },
    })
}

fn edit(state: &SlotState, action: Option<Action>) -> Option<SlotEdit<'_>> {
    match (action, &state.wanted, &state.found) {
        (Some(Action::Create), Some(wanted), _) => Some(SlotEdit::Add(&wanted.content)),
        (Some(Action::Update), Some(wanted), Some(found)) => {
            let is_foreign =
                state.recorded.is_none() && !state.is_replaced && !differ::is_groves(state, found);
            // An entry that has nothing of the user's is written as it would be in a new project.
            let is_only_groves =
                state.resource.is_teams() && !state.is_adopted() && !found.has_users_additions();
            let update = if is_foreign || is_only_groves {
                UpdateExtent::Whole
            } else {
                UpdateExtent::Fields(&state.owned)
            };
            Some(SlotEdit::Update(&wanted.content, update))
        }
        (Some(Action::Delete), ..) => {
            let replaced = state.recorded.as_ref().and_then(|written| written.replaced.as_deref());
            Some(SlotEdit::Remove { replaced })
        }
        (_, Some(_), Some(_)) if !state.is_adopted() => Some(SlotEdit::Keep),
        _ => None,
    }
}

/// Whether grove created the file, and put there all the `rest` that it has besides the resources.
fn holds_nothing_of_the_users(file: &HostFile, origin: &FileOrigin, rest: &[u8]) -> bool {
    match file.format() {
        _ if origin.file != FileState::Absent => false,
        // Grove started this file with no pointer, so any that it has now is the user's.
        Slot::Block(_) | Slot::Import if origin.layout.flush => lines::is_blank(rest),
        slot => slot.is_bare(rest),
    }
}

/// Whether the file would be there without grove.
pub fn is_users(file: &HostFile) -> bool {
    let is_groves = || {
        let origin = origin(file, &Surroundings::default()).ok()?;
        let rest = without_resources(file, &origin.layout).ok()?;
        Some(holds_nothing_of_the_users(file, &origin, &rest))
    };
    file.content.is_some() && is_groves() != Some(true)
}

/// The record of a slot that is about to be written, adopted or emptied.
fn written(state: &SlotState, surroundings: &Surroundings) -> ResourceRecord {
    let recorded = state.recorded.as_ref();
    let Some(wanted) = &state.wanted else {
        let hash = state.found.as_ref().map(|found| found.hash.clone()).unwrap_or_default();
        let template = if state.resource.is_teams() { String::new() } else { "stray".into() };
        return recorded.cloned().unwrap_or(ResourceRecord {
            hash,
            template,
            ..ResourceRecord::default()
        });
    };
    let replaced = match recorded {
        Some(written) => written.replaced.clone(),
        None => state.found.as_ref().and_then(|found| found.spelling.clone()),
    };
    let mut earlier = Vec::new();
    if let Some(written) = recorded
        && surroundings.is_local
        && (state.resource.is_teams() || wanted.template == LIMIT_TEMPLATE)
    {
        let hashes = [&written.hash].into_iter().chain(&written.earlier);
        earlier.extend(hashes.filter(|hash| **hash != wanted.hash).take(EARLIER_HASHES).cloned());
    }
    ResourceRecord {
        hash: wanted.hash.clone(),
        spelling: state.slot.spelling(&wanted.content),
        pending: Vec::new(),
        replaced,
        revision: if state.resource.is_teams() { 0 } else { REVISION },
        template: wanted.template.into(),
        fields: wanted.fields.clone(),
        adopted: state.is_adopted(),
        earlier,
    }
}

fn in_transit(state: &SlotState, written: &ResourceRecord) -> ResourceRecord {
    let mut both = ResourceRecord { pending: Vec::new(), ..written.clone() };
    both.pending.extend(state.found.as_ref().map(|found| found.hash.clone()));
    if state.wanted.is_none() {
        let restored = differ::replaced_value(state);
        both.pending.extend(restored.as_ref().map(meaning::of_value));
    }
    // A new spelling has the old hash, so only this shows that the write may not have happened.
    if !differ::is_respelt_in_source(state) {
        both.pending.retain(|hash| *hash != written.hash);
    }
    both.own_too(&state.fields_found());
    both
}

/// What the file was before grove wrote to it: from the record while that still applies, else from
/// the file. A missing file changes nothing, since every clone lacks those that git ignores.
fn origin(file: &HostFile, surroundings: &Surroundings) -> Parsed<FileOrigin> {
    let recorded = file.record.as_ref().map(|record| record.origin.clone());
    if file.format().is_copy() {
        let state = if file.content.is_some() { FileState::Filled } else { FileState::Absent };
        let folder = surroundings.empty_folder.clone();
        return Ok(recorded.unwrap_or(FileOrigin {
            file: state,
            layout: Layout::default(),
            folder,
        }));
    }
    let Some(bytes) = file.bytes() else {
        let layout = Layout { flush: surroundings.pointers.is_empty(), ..Layout::default() };
        return Ok(match recorded {
            Some(origin) if origin.file == FileState::Absent => FileOrigin { layout, ..origin },
            Some(origin) => origin,
            None => FileOrigin {
                file: FileState::Absent,
                layout,
                folder: surroundings.empty_folder.clone(),
            },
        });
    };
    let is_intact =
        file.slots.iter().any(|state| state.recorded.is_some() && state.found.is_some());
    if is_intact
        && let Some(mut origin) = recorded.clone()
        // That another clone had to create the file says nothing of the one here.
        && !(surroundings.is_local && origin.file == FileState::Absent)
    {
        // Grove leaves no object empty, so one that a new key is about to fill is the user's.
        let objects = shapes(file, bytes)?.into_iter().filter(|(_, shape)| *shape != Shape::Filled);
        origin.layout.objects.extend(objects);
        return Ok(origin);
    }
    let rest = without_resources(file, &Layout::default())?;
    let (flush, is_bare) = (lines::body(&rest).is_empty(), file.format().is_bare(&rest));
    let is_json = matches!(file.format().syntax(), Some(Syntax::Json(_)));
    // Without a record, the braces around an entry may be the user's, so they stay.
    let keeps_objects = is_json && recorded.is_none() && !file.is_inherited;
    let is_all_groves =
        lines::is_blank(&rest) || (is_bare && shadow::is_only_worded_pointers(&rest));
    match recorded {
        Some(origin) if holds_nothing_of_the_users(file, &origin, &rest) => {
            return Ok(FileOrigin { layout: Layout { flush, ..Layout::default() }, ..origin });
        }
        // A file that holds grove's content and not another character came from some grove.
        None if !keeps_objects && rest != bytes && is_all_groves => {
            let layout = Layout { flush, ..Layout::default() };
            return Ok(FileOrigin { file: FileState::Absent, layout, folder: None });
        }
        _ => {}
    }
    Ok(FileOrigin {
        file: if is_bare { FileState::Bare } else { FileState::Filled },
        layout: Layout { flush, objects: shapes(file, if keeps_objects { bytes } else { &rest })? },
        folder: recorded.and_then(|origin| origin.folder),
    })
}

/// The objects, lists and tables around the keys that grove puts in or takes out.
fn shapes(file: &HostFile, bytes: &[u8]) -> Parsed<BTreeMap<String, Shape>> {
    let slots = file.slots.iter().filter(|state| state.wanted.is_some() || state.found.is_some());
    let mut slots: Vec<_> = slots.map(|state| &state.slot).collect();
    let mut shapes = BTreeMap::new();
    let Some(syntax) = file.format().syntax() else { return Ok(shapes) };
    // In TOML an entry has a header of its own, and nothing around it.
    slots.retain(|slot| syntax != Syntax::Toml || !slot.is_entry());
    if slots.is_empty() {
        return Ok(shapes);
    }
    let document = syntax.parse(bytes)?;
    for slot in slots {
        let key = slot.key();
        match &document {
            Document::Toml(toml) => shapes.extend(toml.shape_around(&key)?),
            Document::Json(json) => {
                shapes.extend(json.shapes_around(&key)?);
                if let Slot::Hook { .. } = slot {
                    shapes.extend(json.shape_of_list(&key)?);
                }
            }
        }
    }
    Ok(shapes)
}

/// The file without what grove wrote. A key of groove's stays, and so does a setting that was there before.
fn without_resources(file: &HostFile, layout: &Layout) -> Parsed<Vec<u8>> {
    let mut removals = Vec::new();
    for state in &file.slots {
        let stays = match state.slot {
            Slot::Setting { agent: None, .. } => true,
            Slot::Setting { .. } => {
                state.recorded.as_ref().is_none_or(|written| written.replaced.is_some())
            }
            _ => state.is_adopted(),
        };
        if state.found.is_some() && !stays {
            removals.push((&state.slot, SlotEdit::Remove { replaced: None }));
        }
    }
    slot::rewrite(file.bytes().unwrap_or_default(), &removals, layout)
}

/// Whether the file is, byte for byte, what grove creates. The record may still say that it was the
/// user's, as it was in the clone where the record was made.
fn is_as_created(file: &HostFile) -> bool {
    let present = file.slots.iter().filter_map(|state| Some((state, state.found.as_ref()?)));
    let additions: Vec<_> =
        present.map(|(state, found)| (&state.slot, SlotEdit::Add(&found.content))).collect();
    slot::rewrite(&[], &additions, &Layout::default()).ok().as_deref() == file.bytes()
}
