//! What a search for a name finds.

use serde::Serialize;

use crate::code::layout::FileId;
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::{Facts, Place, SourceFile};

/// One occurrence of a name, and what it is.
///
/// For the question `Cart.add`, the line `cart.add(item)` in the function `checkout` has the role
/// `Call` and the caller `checkout`. It is `Resolved` if `cart` is known to be a `Cart`, `Possible`
/// if its type is unknown, and has the role `Other` if it is known to be something else.
#[derive(Clone)]
pub struct Use {
    pub place: Place,
    pub cell: Option<u32>,
    pub role: Role,
    /// Whether it is a use of what was asked for. It is `None` where that has no meaning.
    pub certainty: Option<Certainty>,
    pub target: Option<DefId>,
    /// The function around it.
    pub caller: Option<DefId>,
    pub in_function: Option<String>,
    /// It names a definition where that no longer is.
    pub is_of_removed: bool,
    /// Its line, unless that is data.
    pub text: Option<String>,
    /// For a possible call in a checklist, the line that gives its receiver a value.
    pub receiver: Option<(u32, String)>,
    /// It lies in a file that is not parsed, or in the markup around some code.
    pub is_unparsed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Call,
    Definition,
    Import,
    Reference,
    /// It binds to something else.
    Other,
    Text,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    Resolved,
    Possible,
    Textual,
}

/// The occurrences that are not listed, by what they are.
#[derive(Default, Clone, Copy)]
pub struct Tally {
    pub other_calls: usize,
    pub overriding_calls: usize,
    pub definitions: usize,
    pub other_uses: usize,
    /// In files that are not parsed, prose aside.
    pub unparsed: usize,
    pub prose: usize,
}

pub struct FileUses<'s> {
    pub file: &'s SourceFile,
    pub uses: Vec<Use>,
    pub(super) tally: Tally,
}

pub struct Uses<'s> {
    /// In path order.
    pub files: Vec<FileUses<'s>>,
    pub tally: Tally,
}

impl Use {
    /// A place that may lead to something without naming it.
    pub fn perhaps_at(snapshot: &Snapshot, file: FileId, place: Place) -> Self {
        let facts = snapshot.facts(file);
        let caller = facts.caller_at(place.byte);
        Self {
            place,
            cell: facts.cell_at(place.byte),
            role: Role::Reference,
            certainty: Some(Certainty::Possible),
            target: None,
            caller: caller.map(|index| DefId { file, index }),
            in_function: caller.map(|index| caller_name(facts, index)),
            is_of_removed: false,
            text: None,
            receiver: None,
            is_unparsed: false,
        }
    }
}

impl Certainty {
    /// What a row of text ends in.
    pub fn mark(certainty: Option<Self>) -> &'static str {
        match certainty {
            Some(Self::Possible) => " (possible)",
            Some(Self::Textual) => " (textual)",
            Some(Self::Resolved) | None => "",
        }
    }
}

impl<'s> FileUses<'s> {
    pub(super) fn none(file: &'s SourceFile) -> Self {
        Self { file, uses: Vec::new(), tally: Tally::default() }
    }
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.other_calls += other.other_calls;
        self.overriding_calls += other.overriding_calls;
        self.definitions += other.definitions;
        self.other_uses += other.other_uses;
        self.unparsed += other.unparsed;
        self.prose += other.prose;
    }
}

pub(super) fn caller_name(facts: &Facts, index: u32) -> String {
    let function = facts.numbered(index);
    match facts.parent(function) {
        Some(parent) => format!("{parent}::{}", function.name),
        None => function.name.to_owned(),
    }
}
