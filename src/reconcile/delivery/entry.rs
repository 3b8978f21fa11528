//! Whether one agent can read its config, and finds each server there switched on, and once.

use bstr::ByteSlice;
use serde_json::Value;

use super::Obstacle;
use super::ObstacleSubject::{Entry, Leak};
use super::Severity::{Broken, Warning};
use crate::config::agents::Agent;
use crate::host::lines;
use crate::reconcile::differ;
use crate::reconcile::observe::HostFile;
use crate::reconcile::outlook::Outlook;
use crate::reconcile::server::{OwnServer, SERVER_KEY};
use crate::team::entry;

pub fn obstacles(outlook: &Outlook<'_>, agent: &Agent, config: &HostFile) -> Vec<Obstacle> {
    let (path, title) = (&config.path, agent.title);
    let bytes = config.bytes().unwrap_or_default();
    let mut found = Vec::new();
    if agent.rejects_bom && lines::body(bytes) != bytes {
        let message = format!("{path} starts with a byte order mark, which {title} cannot read");
        found.push(Entry.obstacle(Broken, message, "save the file as UTF-8 without a BOM"));
    }
    let mut has_groves_server = false;
    for state in config.slots.iter().filter(|state| state.slot.is_entry() && state.wanted.is_some())
    {
        has_groves_server |= !state.resource.is_teams();
        // These two count as the user's fields only where they differ from the default.
        let mut fields = state.found.iter().flat_map(|found| &found.extra_fields);
        if let Some(switch) = fields.find(|field| *field == "enabled" || *field == "disabled") {
            let (severity, server) = match state.resource.is_teams() {
                true => (Warning, format!("the {}", state.resource)),
                false => (Broken, "grove's server".into()),
            };
            let message = format!("{server} is switched off in {path}, for {title}");
            found.push(Entry.obstacle(
                severity,
                message,
                format!("remove the field `{switch}` from its entry"),
            ));
        }
        let expanded = differ::expanded_fields(state).join(", ");
        if !expanded.is_empty() {
            let message = format!(
                "a secret may have leaked into {path}: {expanded} of the {} holds text in the place of its variable",
                state.resource
            );
            let fix = "`grove apply --force` puts the reference back; if the file was committed or shared, replace the secret";
            found.push(Leak.obstacle(Broken, message, fix));
        }
    }
    if !has_groves_server {
        return found;
    }
    for name in second_entries(outlook, agent, path) {
        let message =
            format!("{title} gets grove's tools twice: `{name}` in {path} starts grove too");
        found.push(Entry.obstacle(Warning, message, "remove that entry"));
    }
    found
}

/// The names of the user's own entries that start grove.
fn second_entries(outlook: &Outlook<'_>, agent: &Agent, path: &str) -> Vec<String> {
    // Each such entry has this word, so most files need not be parsed again.
    let file = outlook.file(path);
    if file.content.as_deref().unwrap_or_default().find_iter("\"serve\"").count() < 2 {
        return Vec::new();
    }
    let Some(Value::Object(mut servers)) = outlook.setting(path, &[agent.servers]) else {
        return Vec::new();
    };
    servers.retain(|name, entry| {
        name != SERVER_KEY
            && !entry::is_switched_off(entry)
            && OwnServer::started_by(entry).is_some()
    });
    servers.into_iter().map(|(name, _)| name).collect()
}
