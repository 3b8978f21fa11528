//! A file as it was observed, with the three states of each of its slots.

use std::collections::HashMap;

use crate::config::record::{FileRecord, ResourceRecord};
use crate::error::{Error, Result};
use crate::reconcile::manifest::{Claim, Sweep, WantedContent};
use crate::reconcile::slot::{Content, FoundContent, OwnedFields, Slot};
use crate::team::{ResourceId, entry};

/// A file that grove has, or had, or should have something in.
#[derive(Debug, Default)]
pub struct HostFile {
    /// Where it is once links are followed.
    pub path: String,
    /// The names from the agent table by which agents read it. A copy has none.
    pub names: Vec<&'static str>,
    pub content: Option<Vec<u8>>,
    /// Our side of the file, if it has conflict markers that lie only in grove's content.
    pub our_side: Option<Vec<u8>>,
    pub is_executable: Option<bool>,
    /// Another copy, which the plan deletes, is in its way.
    pub is_blocked: bool,
    pub record: Option<FileRecord>,
    /// The project is being taken over, so any block between the markers counts as grove's.
    pub is_inherited: bool,
    pub slots: Vec<SlotState>,
    /// Where each slot is in `slots`, while claims are added.
    pub(super) index_by_name: HashMap<String, usize>,
}

/// What is wanted in one slot, what is on record for it, and what is there.
///
/// If `found` has the hash of `recorded` and not that of `wanted`, the content is outdated and a plan
/// updates it. If it has neither, someone has edited it, and the plan has a conflict.
#[derive(Debug)]
pub struct SlotState {
    pub resource: ResourceId,
    pub slot: Slot,
    /// Its name in plans and in the record.
    pub name: String,
    pub wanted: Option<WantedContent>,
    pub recorded: Option<ResourceRecord>,
    pub found: Option<FoundContent>,
    pub owned: OwnedFields,
    /// `import --prefer` has given leave to replace what is there.
    pub is_replaced: bool,
    pub(super) sweep: Sweep,
}

impl HostFile {
    /// The bytes that edits start from.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.our_side.as_deref().or(self.content.as_deref())
    }

    /// Whether grove has something in the file once the plan is carried out.
    pub fn is_wanted(&self) -> bool {
        self.slots.iter().any(|state| state.wanted.is_some())
    }

    /// A slot that stands for the file's format, which all of its slots share. An observed file
    /// has at least one.
    pub fn format(&self) -> &Slot {
        &self.slots[0].slot
    }

    pub(super) fn can_have(&self, slot: &Slot) -> bool {
        self.slots.is_empty() || self.format().fits_with(slot)
    }

    pub(super) fn add(&mut self, claim: Claim, is_replaced: bool) -> Result<()> {
        let Claim { resource, slot, wanted, sweep, .. } = claim;
        let name = slot.name(&resource);
        let recorded = self.record.as_ref().and_then(|record| record.resources.get(&name));
        let is_replaced = is_replaced && recorded.is_none();
        let mut fields = recorded.map(|written| written.fields.clone()).unwrap_or_default();
        fields.extend(wanted.iter().flat_map(|wanted| wanted.fields.iter().cloned()));
        let owned = if is_replaced { OwnedFields::All } else { OwnedFields::These(fields) };
        let (recorded, found) = (recorded.cloned(), None);
        let new =
            SlotState { resource, slot, name, wanted, recorded, found, owned, is_replaced, sweep };

        let Some(&index) = self.index_by_name.get(&new.name) else {
            if new.slot.is_copy() && !self.slots.is_empty() && new.wanted.is_some() {
                return Err(self.clash(&self.slots[0], &new));
            }
            if !new.slot.is_copy() || self.slots.is_empty() {
                self.index_by_name.insert(new.name.clone(), self.slots.len());
                self.slots.push(new);
            }
            return Ok(());
        };
        // Every agent starts grove's own server from the spelling that comes first.
        let first = &self.slots[index];
        if !new.resource.is_teams() || new.is_served_by(first) {
            return Ok(());
        }
        if !first.is_served_by(&new) {
            return Err(self.clash(first, &new));
        }
        self.slots[index] = new;
        Ok(())
    }

    fn clash(&self, first: &SlotState, second: &SlotState) -> Error {
        let cause = match (&first.slot, &second.slot) {
            (Slot::Entry { agent: one, .. }, Slot::Entry { agent: other, .. }) => format!(
                "{} and {} both read this file, but spell {} differently",
                one.title, other.title, first.resource
            ),
            _ => format!(
                "two agents read this file, but need different copies of {}",
                second.resource
            ),
        };
        let way_out = match self.names.len() {
            1 => "limit it to one of them with `agents`",
            _ => "replace the link with a file or folder, or limit it to one of them with `agents`",
        };
        Error::new(format!("{}: {cause}", self.path)).hint(way_out)
    }
}

impl SlotState {
    /// Whether the slot concerns the plan even if nothing recognisable is in it.
    pub(super) fn is_expected(&self) -> bool {
        self.wanted.is_some() || self.recorded.is_some() || self.is_replaced
    }

    /// Whether the user wrote what is there, so that it stays when grove leaves.
    pub fn is_adopted(&self) -> bool {
        match (&self.recorded, &self.found, &self.wanted) {
            (Some(written), ..) => written.adopted,
            // Only grove writes its markers.
            _ if !self.resource.is_teams() || matches!(self.slot, Slot::Block(_)) => false,
            (None, Some(found), Some(wanted)) => self.is_replaced || found.hash == wanted.hash,
            _ => false,
        }
    }

    /// The optional fields of a team's entry that are there now, and that count as grove's.
    pub fn fields_found(&self) -> Vec<String> {
        match (&self.slot, self.found.as_ref().map(|found| &found.content)) {
            (Slot::Entry { agent, key }, Some(Content::Entry(own))) if !key.is_reserved() => {
                entry::decode(agent, own).map(|found| found.optional_fields()).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    /// Whether this slot's agent gets what it needs from the content that `other` wants.
    fn is_served_by(&self, other: &Self) -> bool {
        match (&self.wanted, &other.wanted) {
            (Some(own), Some(theirs)) => {
                own.content == theirs.content || self.slot.hash(&theirs.content) == own.hash
            }
            (own, _) => own.is_none(),
        }
    }
}
