//! Whether an agent will run the hooks that it is given.

use super::Obstacle;
use super::Severity::{Broken, Note, Warning};
use super::Subject::Hooks;
use crate::config::agents::Agent;
use crate::reconcile::observe::HostFile;
use crate::reconcile::outlook::Outlook;
use crate::reconcile::slot::Slot;

pub fn obstacles(outlook: &Outlook<'_>, agent: &Agent, files: &[HostFile]) -> Vec<Obstacle> {
    let slots = files.iter().flat_map(|file| &file.slots).filter(|state| state.wanted.is_some());
    let own: Vec<_> = slots
        .filter(|state| matches!(state.slot, Slot::Hook { agent: own, .. } if own == agent))
        .collect();
    let (Some(hooks), false) = (&agent.controls.hooks, own.is_empty()) else { return Vec::new() };
    let (title, (key, off)) = (agent.title, hooks.off_switch);
    let mut found = Vec::new();
    let name = agent.settings_file().0[0];
    for file in [name.to_owned(), name.replace(".json", ".local.json"), format!("~/{name}")] {
        if outlook.setting(&file, key).is_some_and(|value| value == off) {
            let message = format!("{title} runs no hook: `{}` in {file} is {off}", key.join("."));
            found.push(Hooks.obstacle(Broken, message, "remove that setting"));
            break;
        }
    }
    if let Some(step) = hooks.approval {
        // Whether a user has approved an older hook is not for grove to see.
        let severity = if own.iter().any(|state| state.found.is_none()) { Warning } else { Note };
        let message = format!("{title} runs a project's hook only once each user has approved it");
        found.push(Hooks.obstacle(severity, message, step));
    }
    found
}
