//! Whether an agent will run the hooks that it is given.

use super::Obstacle;
use super::ObstacleSubject::Hooks;
use super::Severity::{Broken, Note, Warning};
use crate::config::agents::Agent;
use crate::reconcile::observe::HostFile;
use crate::reconcile::outlook::Outlook;
use crate::reconcile::slot::Slot;

pub fn obstacles(outlook: &Outlook<'_>, agent: &Agent, files: &[HostFile]) -> Vec<Obstacle> {
    let (title, name) = (agent.title, agent.hooks_file().0[0]);
    let Some(hooks) = &agent.controls.hooks else { return Vec::new() };
    let Some(file) = files.iter().find(|file| file.names.contains(&name)) else {
        return Vec::new();
    };
    let (mut own, mut found) = (Vec::new(), Vec::new());
    for state in file.slots.iter().filter(|state| state.wanted.is_some()) {
        let Slot::Hook { agent: owner, hooks: owners_hooks, kind } = state.slot else { continue };
        if owner == agent {
            own.push(state);
        } else if found.is_empty() && owners_hooks.event(kind) == hooks.event(kind) {
            // A list has room for one such hook, and that reads only its own agent's input.
            let message = format!(
                "{title} gets the hooks of {}, since {name} is the same file as theirs",
                owner.title
            );
            found.push(Hooks.obstacle(Broken, message, "replace the link with a file"));
        }
    }
    if own.is_empty() {
        return found;
    }
    found.extend(switched_off(outlook, agent, hooks.off_switch));
    if let Some(step) = hooks.approval {
        // Whether a user has approved an older hook is not for grove to see.
        let severity = if own.iter().any(|state| state.found.is_none()) { Warning } else { Note };
        let message = format!("{title} runs a project's hook only once each user has approved it");
        found.push(Hooks.obstacle(severity, message, step));
    }
    found
}

/// The nearest file that has the flag at `key` decides.
fn switched_off(
    outlook: &Outlook<'_>,
    agent: &Agent,
    (key, off): (&[&str], bool),
) -> Option<Obstacle> {
    let name = agent.settings_file().0[0];
    let mut files = Vec::from_iter(agent.controls.personal_settings_file.map(str::to_owned));
    files.extend([name.to_owned(), format!("~/{name}")]);
    let (file, value) = files.iter().find_map(|file| Some((file, outlook.setting(file, key)?)))?;
    if value != off {
        return None;
    }
    let message = format!("{} runs no hook: `{}` in {file} is {off}", agent.title, key.join("."));
    Some(Hooks.obstacle(Broken, message, "remove that setting"))
}
