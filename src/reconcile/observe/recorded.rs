//! From the record to the slots that it says grove has filled.
//!
//! Anyone may have written the record. A name from it must be valid, and a path counts only if it
//! is the one that such a name has in an agent's folder.

use crate::config::Name;
use crate::config::record::{FileRecord, LIMIT_TEMPLATE, ProjectRecord, RULE_PREFIX, SKILL_PREFIX};
use crate::project::RelPath;
use crate::reconcile::manifest::{self, Claim, FileName};
use crate::reconcile::slot::Slot;
use crate::team::{self, AgentFolders, ResourceKind, rule};

/// groove's settings, and the agents' settings and hooks. Only the record tells these from the user's own.
pub fn settings(record: &ProjectRecord) -> Vec<Claim> {
    let resources = record.values().flat_map(|file| &file.resources);
    let own = resources.filter(|(_, written)| !written.template.is_empty());
    let mut claims: Vec<_> =
        own.clone().map(|(name, _)| manifest::leftover_setting(name)).collect();
    claims.retain(|claim| claim.slot.default_value().is_some());
    if own.into_iter().any(|(_, written)| written.template == LIMIT_TEMPLATE) {
        claims.extend(manifest::places_of_limits());
    }
    claims
}

/// The team's blocks or entries that are on record in the file of grove's `own`.
pub fn beside(own: &Claim, record: Option<&FileRecord>) -> Vec<Claim> {
    let FileName::Known(files) = own.file else { return Vec::new() };
    let claim = |recorded: &String| {
        let (kind, name, slot) = match own.slot {
            Slot::Block(_) => {
                let name = teams_name(recorded, RULE_PREFIX)?;
                (ResourceKind::Rule, name.clone(), Slot::Block(name))
            }
            Slot::Entry { agent, .. } => {
                let key = teams_name(recorded.strip_prefix(agent.servers)?, ".")?;
                (ResourceKind::Server, key.clone(), Slot::Entry { agent, key })
            }
            _ => return None,
        };
        Some(Claim::vacant(kind.named(&name), FileName::Known(files), slot))
    };
    record.into_iter().flat_map(|record| record.resources.keys()).filter_map(claim).collect()
}

/// The rule files and the files of skills that are on record.
pub fn copies_on_record(folders: &AgentFolders<'_>, record: &ProjectRecord) -> Vec<Claim> {
    let may_be_copy =
        |name: &String| name.starts_with(RULE_PREFIX) || name.starts_with(SKILL_PREFIX);
    if !record.values().any(|file| file.resources.keys().any(may_be_copy)) {
        return Vec::new();
    }
    let skill_folders: Vec<_> = team::skill_folders()
        .into_iter()
        .filter_map(|name| folders.for_copies(name).ok())
        .collect();
    let claim = |path: &str, recorded: &str| {
        let path = RelPath::exact(path)?;
        let (resource, slot) = match teams_name(recorded, SKILL_PREFIX) {
            Some(name) => {
                skill_folders.iter().find_map(|folder| path.below(folder)?.below(&name))?;
                (
                    ResourceKind::Skill.named(&name),
                    Slot::SkillFile { is_markdown: rule::is_markdown(&path) },
                )
            }
            None => {
                let (folder, name) = folders.rule_at(&path)?;
                folders.for_copies(folder.path).ok()?;
                if teams_name(recorded, RULE_PREFIX)? != name {
                    return None;
                }
                (ResourceKind::Rule.named(&name), Slot::RuleFile(folder.form))
            }
        };
        Some(Claim::vacant(resource, FileName::Copy(path), slot))
    };
    let mut claims = Vec::new();
    for (path, file) in record {
        claims.extend(
            file.resources
                .keys()
                .filter(|name| may_be_copy(name))
                .find_map(|name| claim(path, name)),
        );
    }
    claims
}

fn teams_name(recorded: &str, prefix: &str) -> Option<Name> {
    let name = Name::parse(recorded.strip_prefix(prefix)?)?;
    if name.is_reserved() { None } else { Some(name) }
}
