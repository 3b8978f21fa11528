//! The one mapping from a declaration to the resources that should exist, and their slots. It is pure.

mod claim;
mod declaration;
mod limits;
mod own;
mod team;

use std::collections::BTreeMap;

use crate::error::Result;
pub use claim::{Claim, FileName, Manifest, Sweep, WantedContent};
pub use declaration::{Declaration, Placement, Places};
pub use limits::places_of_limits;
pub use own::{GROOVE_CONFIG, leftover_setting, leftovers};

/// Fails if a declared agent cannot be given a server.
pub fn compile(declaration: &Declaration, placement: &Placement) -> Result<Manifest> {
    let mut manifest = Manifest {
        claims: own::claims(declaration, placement),
        remarks: BTreeMap::new(),
        notices: Vec::new(),
    };
    team::add_servers(&mut manifest, declaration)?;
    team::add_rules_and_skills(&mut manifest, &declaration.team, placement);
    limits::add_limits(&mut manifest, declaration);
    Ok(manifest)
}
