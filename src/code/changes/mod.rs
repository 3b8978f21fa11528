//! The definitions that differ from an earlier commit.

mod fingerprint;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::credentials::holds_credentials;
use super::layout::FileId;
use super::snapshot::{DefId, Snapshot};
use super::source::FileContent;
use super::{Gaps, Language, Skip, Source, SourceFile};
use crate::error::Result;
use crate::git::{ChangedFile, Comparison};
use fingerprint::{FINGERPRINTS, Fingerprints};
pub use fingerprint::{Fingerprint, parameters_of};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Removed,
    Signature,
    Body,
    Added,
}

pub struct Change {
    pub kind: ChangeKind,
    pub old: Option<Version>,
    pub new: Option<NewVersion>,
    /// It stands unchanged in another file now, which only matters to callers that were not told.
    pub has_only_moved: bool,
    /// Nothing but its attributes or annotations has changed.
    pub is_only_annotated: bool,
}

/// A definition as the commit has it.
pub struct Version {
    pub fingerprint: Fingerprint,
    pub file: SourceFile,
}

/// A definition as the working tree has it.
type NewVersion = (Fingerprint, DefId);

#[derive(Default)]
pub struct Changes {
    pub definitions: Vec<Change>,
    /// What each source file that differs held at the commit. It is empty for a new file.
    pub old_texts: FxHashMap<PathBuf, String>,
    /// The files in which code outside every definition has changed.
    pub top_level: Vec<String>,
    /// The other files that have lost an import. It may have been there for its effect or for others.
    pub with_fewer_imports: Vec<String>,
}

/// One file, then and now.
struct FileVersions {
    file: SourceFile,
    id: Option<FileId>,
    old: Option<Source>,
    new: Option<Source>,
}

/// Compares the files under `root` with the commit of `reference`, as far as that needs no snapshot.
pub fn start_comparison(root: &Path, reference: &str) -> Result<Comparison> {
    Comparison::start(root, reference, |path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let language = Language::of_name(&name);
        // A file without an extension may be a script.
        (language.is_some() || !name.contains('.')) && !holds_credentials(path, language)
    })
}

impl Changes {
    pub fn since(snapshot: &Snapshot, comparison: Comparison, gaps: &mut Gaps) -> Result<Self> {
        let layout = &snapshot.layout;
        let present: Vec<_> = layout.ids().map(|id| layout.path(id)).collect();
        let mut changes = Self::default();
        let mut files = Vec::new();
        for changed in comparison.finish(&present)? {
            let Some(file) = described(snapshot, &changed) else { continue };
            match FileVersions::read(snapshot, file.clone(), changed.old) {
                Ok(versions) => files.extend(versions),
                Err(skip) if snapshot.is_in_scope(&file) => gaps.add_skipped(&file.path, &skip),
                Err(_) => {}
            }
        }
        // A change outside the folder is not listed, but a definition may have moved from there.
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for (versions, fingerprints) in files.iter().zip(fingerprints_of(snapshot, &files)) {
            match fingerprints {
                Ok([old, new]) => {
                    if snapshot.is_in_scope(&versions.file) {
                        changes.note_top_level(versions, &old, &new, gaps);
                    }
                    changes.compare(versions, old, new, (&mut removed, &mut added))
                }
                Err(skip) if snapshot.is_in_scope(&versions.file) => {
                    gaps.add_skipped(&versions.file.path, &skip)
                }
                Err(_) => {}
            }
        }
        snapshot.project.cancellation.check()?;
        changes.add_moves(removed, added);
        changes.definitions.retain(|change| {
            change.old.as_ref().is_some_and(|old| snapshot.is_in_scope(&old.file))
                || change
                    .new
                    .as_ref()
                    .is_some_and(|(_, id)| snapshot.is_in_scope(layout.file(id.file)))
        });
        for FileVersions { file, old, .. } in files {
            changes.old_texts.insert(file.absolute, old.map(|old| old.text).unwrap_or_default());
        }
        Ok(changes)
    }

    fn note_top_level(
        &mut self,
        versions: &FileVersions,
        old: &Fingerprints,
        new: &Fingerprints,
        gaps: &mut Gaps,
    ) {
        if let Some(unparsed) = new.unparsed {
            gaps.add_broken(&versions.file.path, unparsed);
        }
        let has_changed = match (&versions.old, &versions.new) {
            (Some(_), Some(source)) => {
                old.rest != new.rest
                    || old.imports_otherwise(new)
                    || old.lost_in(new).any(|import| import.seems_needed(&source.text))
            }
            _ => old.has_only_statements() || new.has_only_statements(),
        };
        if has_changed {
            self.top_level.push(versions.file.path.clone());
        } else if versions.new.is_some() && old.lost_in(new).next().is_some() {
            self.with_fewer_imports.push(versions.file.path.clone());
        }
    }

    /// Definitions without a partner in their own file are left for [`Changes::add_moves`].
    fn compare(
        &mut self,
        versions: &FileVersions,
        old: Fingerprints,
        new: Fingerprints,
        (removed, added): (&mut Vec<Version>, &mut Vec<NewVersion>),
    ) {
        let old = old
            .definitions
            .into_iter()
            .map(|fingerprint| Version { fingerprint, file: versions.file.clone() })
            .collect();
        let mut numbered = Vec::new();
        if let Some(file) = versions.id {
            for (fingerprint, index) in new.definitions.into_iter().zip(0..) {
                numbered.push((fingerprint, DefId { file, index }));
            }
        }
        let (pairs, old, new) = pair_up(old, numbered);
        for (old, new) in pairs {
            self.add_pair(old, new, false);
        }
        removed.extend(old);
        added.extend(new);
    }

    /// A definition that leaves one file and turns up in another has moved, or its file was renamed.
    fn add_moves(&mut self, removed: Vec<Version>, added: Vec<NewVersion>) {
        let (pairs, removed, added) = pair_up(removed, added);
        for (old, new) in pairs {
            self.add_pair(old, new, true);
        }
        let change = |kind, old, new| Change {
            kind,
            old,
            new,
            has_only_moved: false,
            is_only_annotated: false,
        };
        for old in removed {
            self.definitions.push(change(ChangeKind::Removed, Some(old), None));
        }
        for new in added {
            self.definitions.push(change(ChangeKind::Added, None, Some(new)));
        }
    }

    fn add_pair(&mut self, old: Version, new: NewVersion, has_moved: bool) {
        // An attribute or an annotation is in the header too, but only a decorator changes calls.
        let keeps_signature = old.fingerprint.signature == new.0.signature
            && !new.0.signature.ends_with('…')
            && old.file.language.is_some_and(|language| !language.scoping.is_dynamic);
        // All of a constant counts as its body.
        let has_other_modifiers =
            new.0.kind.is_value() && !old.fingerprint.modifiers().eq(new.0.modifiers());
        let (kind, has_only_moved) =
            match (old.fingerprint.header == new.0.header, old.fingerprint.body == new.0.body) {
                (false, _) if keeps_signature => (ChangeKind::Body, false),
                (false, _) => (ChangeKind::Signature, false),
                (true, false) if has_other_modifiers => (ChangeKind::Signature, false),
                (true, false) => (ChangeKind::Body, false),
                (true, true) if has_moved => (ChangeKind::Removed, true),
                (true, true) => return,
            };
        let is_only_annotated = kind == ChangeKind::Body && old.fingerprint.body == new.0.body;
        self.definitions.push(Change {
            kind,
            old: Some(old),
            new: Some(new),
            has_only_moved,
            is_only_annotated,
        });
    }
}

/// Pairs the definitions of one qualified name: first those that are the same, then those with
/// the same header, and then the rest in order. It also returns those that are left on each side.
fn pair_up(
    mut old: Vec<Version>,
    mut new: Vec<NewVersion>,
) -> (Vec<(Version, NewVersion)>, Vec<Version>, Vec<NewVersion>) {
    type Likeness = fn(&Fingerprint) -> (u64, u64);
    let likenesses: [Likeness; 3] = [|it| (it.header, it.body), |it| (it.header, 0), |_| (0, 0)];
    let mut pairs = Vec::new();
    for likeness in likenesses {
        let key = |it: &Fingerprint| (xxh3_64(it.qualified.as_bytes()), likeness(it));
        let mut waiting = FxHashMap::<_, Vec<Version>>::default();
        for version in old.into_iter().rev() {
            waiting.entry(key(&version.fingerprint)).or_default().push(version);
        }
        let mut unpaired = Vec::new();
        for candidate in new {
            match waiting.get_mut(&key(&candidate.0)).and_then(Vec::pop) {
                Some(version) => pairs.push((version, candidate)),
                None => unpaired.push(candidate),
            }
        }
        (old, new) = (
            waiting.into_values().flat_map(|versions| versions.into_iter().rev()).collect(),
            unpaired,
        );
    }
    (pairs, old, new)
}

/// The file as it is listed, or else as it was. It is `None` if that was no source file.
fn described(snapshot: &Snapshot, changed: &ChangedFile) -> Option<SourceFile> {
    if let Some(id) = snapshot.layout.source_at(&changed.absolute) {
        return Some(snapshot.layout.file(id).clone());
    }
    let (path, old) = (snapshot.project.display(&changed.absolute), changed.old.as_deref()?);
    let language = Language::of_name(&path).or_else(|| Language::of_script_text(old))?;
    Some(SourceFile {
        language: Some(language),
        path,
        absolute: changed.absolute.clone(),
        size: old.len() as u64,
        stamp: None,
    })
}

impl FileVersions {
    /// `None` if the file is the same.
    fn read(
        snapshot: &Snapshot,
        file: SourceFile,
        old: Option<Vec<u8>>,
    ) -> Result<Option<Self>, Skip> {
        let id = snapshot.layout.source_at(&file.absolute);
        let (old, new) =
            (old.map(|bytes| file.content_of(bytes)), id.map(|_| file.content()).transpose()?);
        if old.as_ref().map(|old| &old.text) == new.as_ref().map(|new| &new.text) {
            return Ok(None);
        }
        let source = |content: Option<FileContent>| {
            content.map(|content| content.into_source(&file, snapshot.project)).transpose()
        };
        let (old, new) = (source(old)?, source(new)?);
        Ok(Some(Self { file, id, old, new }))
    }
}

/// The old and the new fingerprints of each file. A version that does not exist has none.
fn fingerprints_of(
    snapshot: &Snapshot,
    files: &[FileVersions],
) -> Vec<Result<[Fingerprints; 2], Skip>> {
    let key = |source: &Option<Source>| source.as_ref().map_or(0, fingerprint::key_of);
    let keys = files.iter().flat_map(|file| [key(&file.old), key(&file.new)]).collect();
    let store = FINGERPRINTS.open_by_content(snapshot.project, snapshot.layout.root(), keys);
    let read = |position: usize, source: &Option<Source>| {
        let Some(source) = source else { return Ok(Fingerprints::default()) };
        let record = store.record_of(position, || fingerprint::record_of(source))?;
        Ok(postcard::from_bytes(&record).unwrap_or_default())
    };
    files
        .par_iter()
        .enumerate()
        .map(|(number, file)| Ok([read(2 * number, &file.old)?, read(2 * number + 1, &file.new)?]))
        .collect()
}
