//! What a manifest is made of: claims on slots.

use std::collections::BTreeMap;

use crate::host::meaning::ContentHash;
use crate::project::RelPath;
use crate::reconcile::slot::{Content, Slot};
use crate::team::ResourceId;

pub struct Manifest {
    pub claims: Vec<Claim>,
    /// What a reviewer should know when a resource is written.
    pub remarks: BTreeMap<ResourceId, Vec<String>>,
    /// A sentence on each limit that some declared agent cannot keep.
    pub notices: Vec<String>,
}

/// A slot in which a resource may be, and what should be there.
///
/// Mode `mcp` claims the block in `CLAUDE.md` with its text as `wanted`. Mode `team` claims the same
/// slot with nothing wanted, so that a block which an earlier mode left there is found and removed.
pub struct Claim {
    pub resource: ResourceId,
    pub file: FileName,
    pub slot: Slot,
    pub wanted: Option<WantedContent>,
    pub sweep: Sweep,
}

impl Claim {
    /// A slot that is emptied if the record says that grove filled it.
    pub fn vacant(resource: ResourceId, file: FileName, slot: Slot) -> Self {
        Self { resource, file, slot, wanted: None, sweep: Sweep::Nothing }
    }

    pub(super) fn wanting(
        resource: ResourceId,
        file: FileName,
        slot: Slot,
        wanted: WantedContent,
    ) -> Self {
        Self { resource, file, slot, wanted: Some(wanted), sweep: Sweep::Recognisable }
    }
}

pub enum FileName {
    /// From the agent table: the first of these that exists, or else the last. Links are followed.
    Known(&'static [&'static str]),
    /// A copy in an agent's folder. It is never written through a link of its own.
    Copy(RelPath),
}

/// Which content grove takes as its own in a place where nothing is wanted or on record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sweep {
    /// Whatever some version of grove may have written.
    Recognisable,
    /// Only what some mode writes, with nothing added. The place is an undeclared agent's.
    Exact,
    /// Nothing: the project has asked grove to leave its files alone.
    Nothing,
}

#[derive(Debug, Clone)]
pub struct WantedContent {
    pub content: Content,
    pub hash: ContentHash,
    /// Tells a change of mode from a change of revision. Empty for a team's resource.
    pub template: &'static str,
    /// The variables, headers and `cwd` of a team's entry.
    pub fields: Vec<String>,
    /// The file that a team's rule or skill is copied from.
    pub source: Option<RelPath>,
}

impl WantedContent {
    pub(super) fn new(content: Content, hash: ContentHash) -> Self {
        Self { content, hash, template: "", fields: Vec::new(), source: None }
    }
}
