//! One file's new bytes and its new record, from the verdicts on its resources. It is pure.

use std::collections::BTreeMap;

use super::differ::{self, Verdict};
use super::observe::{HostFile, Resource};
use super::report::Action;
use super::resource::{Kind, parse_replaced};
use super::shadow;
use super::templates::REVISION;
use crate::config::record::{FileRecord, FileState, Origin, Written};
use crate::host::json::{Document, Shape};
use crate::host::{Layout, Parsed, Syntax, lines, meaning};

pub struct Outcome {
    /// `None` if the file should not exist.
    pub bytes: Option<Vec<u8>>,
    /// The record afterwards; it has no resources once grove is done with the file.
    pub record: FileRecord,
    /// The record while the apply is under way, when both old and new content are grove's.
    pub intent: FileRecord,
}

/// What is known about a file's surroundings.
#[derive(Default)]
pub struct Site {
    /// The lines that a new file must start with, so as not to hide a file of the user's.
    pub pointers: String,
    pub empty_folder: Option<String>,
    /// Git ignores the file, so each clone has its own, and the record may describe another's.
    pub is_local: bool,
}

pub fn prepare(file: &HostFile, verdicts: &[Verdict], site: &Site) -> Parsed<Outcome> {
    let origin = origin(file, site)?;
    let mut bytes = file.bytes().map_or_else(|| site.pointers.clone().into_bytes(), <[u8]>::to_vec);
    let (mut kept, mut intended) = (BTreeMap::new(), BTreeMap::new());
    // The wanted resources come first, so an object that is about to be refilled is never pruned.
    for (resource, verdict) in file.resources.iter().zip(verdicts) {
        let action = verdict.action();
        let written = match action {
            Some(_) => written(resource, &bytes)?,
            None => resource.recorded.clone().unwrap_or_default(),
        };
        match (action, &resource.wanted) {
            (Some(Action::Create | Action::Update), Some(wanted)) => {
                let is_foreign =
                    |found| resource.recorded.is_none() && !differ::is_groves(resource, found);
                bytes = resource.kind.put(
                    &bytes,
                    &wanted.content,
                    !resource.found.as_ref().is_some_and(is_foreign),
                )?;
            }
            (Some(Action::Delete), _) => {
                bytes = resource.kind.remove(&bytes, &origin.layout, written.replaced.as_deref())?
            }
            _ => {}
        }
        intended.insert(resource.kind.name(), in_transit(resource, &written));
        if resource.wanted.is_some() {
            kept.insert(resource.kind.name(), Written { pending: Vec::new(), ..written });
        }
    }
    let goes = kept.is_empty()
        && match origin.file {
            _ if file.content.is_none() => true,
            FileState::Absent => holds_nothing_of_the_users(file, &origin, &bytes),
            FileState::Bare => false,
            FileState::Filled => file.resources[0].kind.is_bare(&bytes) && is_as_created(file),
        };
    // The record is committed, so one clone's file must not change it.
    let origin = match &file.record {
        Some(shared) if site.is_local => shared.origin.clone(),
        _ => origin,
    };
    Ok(Outcome {
        bytes: if goes { None } else { Some(bytes) },
        record: FileRecord { origin: origin.clone(), resources: kept },
        intent: FileRecord { origin, resources: intended },
    })
}

/// Whether grove created the file, and put there all the `rest` that it has besides the resources.
fn holds_nothing_of_the_users(file: &HostFile, origin: &Origin, rest: &[u8]) -> bool {
    let kind = &file.resources[0].kind;
    match kind {
        _ if origin.file != FileState::Absent => false,
        // Grove started this file with no pointer, so any that it has now is the user's.
        Kind::Block | Kind::Import if origin.layout.flush => lines::is_blank(rest),
        _ => kind.is_bare(rest),
    }
}

/// Whether the file would be there without grove.
pub fn is_users(file: &HostFile) -> bool {
    let is_groves = || {
        let origin = origin(file, &Site::default()).ok()?;
        let rest = without_resources(file, &origin.layout).ok()?;
        Some(holds_nothing_of_the_users(file, &origin, &rest))
    };
    file.content.is_some() && is_groves() != Some(true)
}

/// The record of a resource that is about to be written, adopted or removed.
fn written(resource: &Resource, bytes: &[u8]) -> Parsed<Written> {
    let Some(wanted) = &resource.wanted else {
        let hash = resource.found.as_ref().map(|found| found.hash.clone()).unwrap_or_default();
        return Ok(resource.recorded.clone().unwrap_or(Written { hash, ..Written::default() }));
    };
    let replaced = match (&resource.recorded, &resource.kind) {
        (Some(written), _) => written.replaced.clone(),
        (None, Kind::Setting(_)) => resource.kind.find(bytes)?.and_then(|found| found.spelling),
        (None, _) => None,
    };
    Ok(Written {
        hash: wanted.hash.clone(),
        pending: Vec::new(),
        replaced,
        revision: REVISION,
        template: wanted.template.into(),
    })
}

fn in_transit(resource: &Resource, written: &Written) -> Written {
    let found = resource.found.as_ref().map(|found| found.hash.clone());
    let restored =
        written.replaced.as_deref().filter(|_| resource.wanted.is_none()).and_then(parse_replaced);
    let others = found.into_iter().chain(restored.as_ref().map(meaning::of_value));
    Written { pending: others.filter(|hash| *hash != written.hash).collect(), ..written.clone() }
}

/// What the file was before grove wrote to it: from the record while that still applies, else from
/// the file. A missing file changes nothing, since every clone lacks those that git ignores.
fn origin(file: &HostFile, site: &Site) -> Parsed<Origin> {
    let recorded = file.record.as_ref().map(|record| record.origin.clone());
    let Some(bytes) = file.bytes() else {
        let layout = Layout { flush: site.pointers.is_empty(), ..Layout::default() };
        return Ok(match recorded {
            Some(origin) if origin.file == FileState::Absent => Origin { layout, ..origin },
            Some(origin) => origin,
            None => Origin { file: FileState::Absent, layout, folder: site.empty_folder.clone() },
        });
    };
    let is_intact = file
        .resources
        .iter()
        .any(|resource| resource.recorded.is_some() && resource.found.is_some());
    if is_intact
        && let Some(mut origin) = recorded.clone()
        // That another clone had to create the file says nothing of the one here.
        && !(site.is_local && origin.file == FileState::Absent)
    {
        // Grove leaves no object empty, so one that a new key is about to fill is the user's.
        let objects = shapes(file, bytes)?.into_iter().filter(|(_, shape)| *shape != Shape::Filled);
        origin.layout.objects.extend(objects);
        return Ok(origin);
    }
    let rest = without_resources(file, &Layout::default())?;
    let (flush, is_bare) = (lines::body(&rest).is_empty(), file.resources[0].kind.is_bare(&rest));
    let is_json = matches!(file.resources[0].kind.syntax(), Some(Syntax::Json(_)));
    // Without a record, the braces around an entry may be the user's, so they stay.
    let keeps_objects = is_json && recorded.is_none() && !file.is_inherited;
    let is_all_groves =
        lines::is_blank(&rest) || (is_bare && shadow::is_only_worded_pointers(&rest));
    match recorded {
        Some(origin) if holds_nothing_of_the_users(file, &origin, &rest) => {
            return Ok(Origin { layout: Layout { flush, ..Layout::default() }, ..origin });
        }
        // A file that holds grove's content and not another character came from some grove.
        None if !keeps_objects && rest != bytes && is_all_groves => {
            let layout = Layout { flush, ..Layout::default() };
            return Ok(Origin { file: FileState::Absent, layout, folder: None });
        }
        _ => {}
    }
    Ok(Origin {
        file: if is_bare { FileState::Bare } else { FileState::Filled },
        layout: Layout { flush, objects: shapes(file, if keeps_objects { bytes } else { &rest })? },
        folder: recorded.and_then(|origin| origin.folder),
    })
}

/// The JSON objects around the keys that grove puts in or takes out.
fn shapes(file: &HostFile, bytes: &[u8]) -> Parsed<BTreeMap<String, Shape>> {
    let Some(Syntax::Json(dialect)) = file.resources[0].kind.syntax() else {
        return Ok(BTreeMap::new());
    };
    let document = Document::parse(bytes, dialect)?;
    let mut shapes = BTreeMap::new();
    for resource in &file.resources {
        if resource.wanted.is_none() && resource.found.is_none() {
            continue;
        }
        shapes.extend(document.shapes_around(&resource.kind.key())?);
    }
    Ok(shapes)
}

/// The file without grove's blocks and entries. A setting's key is groove's, so it stays.
fn without_resources(file: &HostFile, layout: &Layout) -> Parsed<Vec<u8>> {
    let mut present =
        file.resources.iter().filter(|r| r.found.is_some() && !matches!(r.kind, Kind::Setting(_)));
    present.try_fold(file.bytes().unwrap_or_default().to_vec(), |bytes, resource| {
        resource.kind.remove(&bytes, layout, None)
    })
}

/// Whether the file is, byte for byte, what grove creates. The record may still say that it was the
/// user's, as it was in the clone where the record was made.
fn is_as_created(file: &HostFile) -> bool {
    let mut present = file
        .resources
        .iter()
        .filter_map(|resource| Some((&resource.kind, resource.found.as_ref()?)));
    let created = present
        .try_fold(Vec::new(), |bytes, (kind, found)| kind.put(&bytes, &found.content, true).ok());
    created.as_deref() == file.bytes()
}
