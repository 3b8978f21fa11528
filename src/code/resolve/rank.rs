//! The order of definitions that share a name.

use std::cmp::Reverse;

use crate::code::layout::{FileId, shared_folders};
use crate::code::semantics::Mark;
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::{Kind, Symbol, test_files};

/// A use that could not be resolved.
#[derive(Clone, Copy)]
pub struct UnresolvedUse {
    pub file: FileId,
    pub byte: u32,
    pub has_receiver: bool,
}

/// Lower is better. The fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_test: bool,
    is_declaration: bool,
    tier: u8,
    is_private: bool,
    is_unlike_file: bool,
    folders: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Nearness {
    is_wrong_shape: bool,
    /// `other.save()` in `save` hands the work on, and is no recursion.
    is_the_caller: bool,
    is_in_other_file: bool,
    shared_folders: Reverse<usize>,
}

/// The definitions that lie in the snapshot's scope, best first.
pub fn ranked(
    snapshot: &Snapshot,
    definitions: &[DefId],
    origin: Option<UnresolvedUse>,
) -> Vec<Symbol> {
    in_order_of_rank(snapshot, definitions, origin)
        .into_iter()
        .map(|id| snapshot.symbol(id))
        .collect()
}

pub fn in_order_of_rank(
    snapshot: &Snapshot,
    definitions: &[DefId],
    origin: Option<UnresolvedUse>,
) -> Vec<DefId> {
    let is_attribute = |id: &DefId| snapshot.facts(id.file).is_attribute(id.index);
    let mut kept = definitions.to_vec();
    kept.retain(|id| snapshot.is_in_scope(snapshot.layout.file(id.file)));
    if let Some(origin) = origin {
        kept.retain(|id| {
            snapshot.language(id.file).family() == snapshot.language(origin.file).family()
        });
    }
    // An assignment to `self.x` is only worth showing where nothing declares the name, and then once.
    if kept.iter().all(is_attribute) {
        kept.dedup_by_key(|id| {
            (id.file, snapshot.definition(*id).enclosing, snapshot.definition(*id).owner)
        });
    } else {
        kept.retain(|id| !is_attribute(id));
    }
    kept.sort_by_cached_key(|id| {
        let rank = Rank::of(snapshot, *id);
        (origin.map(|origin| Nearness::of(snapshot, *id, origin)), rank)
    });
    kept
}

impl Rank {
    fn of(snapshot: &Snapshot, id: DefId) -> Self {
        let (facts, found) = (snapshot.facts(id.file), snapshot.definition(id));
        let (file, path) = (snapshot.layout.file(id.file), snapshot.layout.path_from_root(id.file));
        let is_local = facts.outward(found.enclosing).any(|outer| outer.kind.is_callable());
        let is_in_test_module = facts
            .lineage(found)
            .any(|(name, is_module)| is_module && test_files::is_module_beside_the_product(name));
        let stem = file.absolute.file_stem().unwrap_or_default();
        Self {
            is_test: is_in_test_module
                || test_files::is_beside_the_product(&path)
                || path.split('/').any(|folder| folder == "vendor"),
            is_declaration: found.shape.is(Mark::Declaration) && found.kind == Kind::Function,
            tier: match found.kind {
                _ if is_local => 5,
                Kind::Class | Kind::Struct | Kind::Enum | Kind::Interface | Kind::Function => 0,
                Kind::Type | Kind::Macro => 1,
                Kind::Constant | Kind::Variable if found.enclosing.is_none() => 1,
                Kind::Method => 2,
                Kind::Module => 3,
                _ => 4,
            },
            is_private: !["pub ", "public ", "export "]
                .iter()
                .any(|word| found.signature.starts_with(word)),
            is_unlike_file: !stem.eq_ignore_ascii_case(found.name),
            folders: path.matches('/').count(),
        }
    }
}

impl Nearness {
    fn of(snapshot: &Snapshot, id: DefId, origin: UnresolvedUse) -> Self {
        let found = snapshot.definition(id);
        Self {
            is_wrong_shape: origin.has_receiver != matches!(found.kind, Kind::Method | Kind::Field),
            is_the_caller: id.file == origin.file && found.span.contains(origin.byte),
            is_in_other_file: id.file != origin.file,
            shared_folders: Reverse(shared_folders(
                snapshot.layout.path(id.file),
                snapshot.layout.path(origin.file),
            )),
        }
    }
}
