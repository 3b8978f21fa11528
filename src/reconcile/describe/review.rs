//! What a reviewer needs of a change to a team's resource: one text for all agents, and what must
//! not be overlooked.

use bstr::ByteSlice;

use super::fragment;
use crate::config::servers::{Connection, tokens};
use crate::host::{json, markdown};
use crate::reconcile::observe::SlotState;
use crate::reconcile::report::{Action, Change, TeamChange};
use crate::reconcile::slot::{Content, Slot};
use crate::team::rule_file::{self, RuleScope};
use crate::team::{ResourceKind, Team, entry};
use crate::text::{count, invisible, revealed, some_of};

pub fn of(
    change: &Change,
    state: &SlotState,
    team: &Team,
    pointers: &str,
    remarks: &[String],
) -> TeamChange {
    let name = &state.resource.name;
    let source = match state.resource.kind {
        ResourceKind::Rule => team.rules.get(name).map(|rule| rule.source.clone()),
        ResourceKind::Skill => team.skills.get(name).map(|skill| skill.source.clone()),
        _ => team.source_of_server(name),
    };
    let mut highlights = Vec::new();
    if matches!(change.action, Action::Create | Action::Update) {
        highlights.extend(new_target(state));
        match (&state.wanted, team.rules.get(name)) {
            (_, Some(rule)) if state.resource.kind == ResourceKind::Rule => {
                highlights.extend(hazards(&rule.source, &rule.body, rule.first_line));
            }
            (Some(wanted), _) => {
                if let (Content::File { bytes, .. }, Some(source)) =
                    (&wanted.content, &wanted.source)
                    && !bytes.contains(&0)
                    && let Ok(text) = bytes.to_str()
                {
                    highlights.extend(hazards(source, text.trim_start_matches('\u{feff}'), 1));
                }
            }
            _ => {}
        }
        if let (Slot::Block(_), Some(line)) = (&state.slot, pointers.lines().next()) {
            highlights.push(format!("{} is new, and starts with: {line}", change.path));
        }
        highlights.extend(remarks.iter().cloned());
    }
    let gist = match gist(state) {
        Some([before, after]) if !change.diff.is_empty() => fragment::teams_diff(&before, &after),
        _ => change.diff.clone(),
    };
    TeamChange { resource: state.resource.clone(), source, highlights, gist }
}

/// What is found and what is wanted, in no agent's spelling.
fn gist(state: &SlotState) -> Option<[String; 2]> {
    let found = state.found.as_ref().map(|found| &found.content);
    let wanted = state.wanted.as_ref().map(|wanted| &wanted.content);
    if let Slot::Entry { .. } = state.slot {
        let after = connection(state, wanted).map(|connection| connection.to_json());
        let before = match (found, connection(state, found)) {
            (None, _) => None,
            (_, connection) => {
                Some(fragment::fit_to_show(state, &connection?.to_json(), after.as_ref()))
            }
        };
        return Some([before, after].map(|entry| {
            entry.map(|entry| fragment::unquote_hidden(&json::pretty(&entry))).unwrap_or_default()
        }));
    }
    let text = |content: Option<&Content>| match (content, &state.slot) {
        (None, _) => Some(String::new()),
        (Some(Content::Text(text)), Slot::RuleFile(form)) => {
            let file = rule_file::decode(text, *form).ok()?;
            let body = markdown::trimmed(&text[file.front.body..]);
            Some(match file.scope {
                RuleScope::Paths(globs) => {
                    format!("paths: {}\n\n{body}", rule_file::without_braces(&globs).join(", "))
                }
                _ => body.into(),
            })
        }
        (Some(Content::Text(text)), _) => Some(text.clone()),
        _ => None,
    };
    Some([text(found)?, text(wanted)?])
}

fn connection(state: &SlotState, content: Option<&Content>) -> Option<Connection> {
    match (&state.slot, content?) {
        (Slot::Entry { agent, .. }, Content::Entry(entry)) => entry::decode(agent, entry).ok(),
        _ => None,
    }
}

/// A server's command or URL, if the agent has not had it so far.
fn new_target(state: &SlotState) -> Option<String> {
    let new = connection(state, state.wanted.as_ref().map(|wanted| &wanted.content))?;
    let old = connection(state, state.found.as_ref().map(|found| &found.content));
    let what = if matches!(new, Connection::Stdio { .. }) { "command" } else { "URL" };
    match old {
        Some(old) if old.target() == new.target() => None,
        _ if state.found.is_some() => Some(format!("changed {what}: {}", revealed(&new.target()))),
        _ => Some(format!("new {what}: {}", revealed(&new.target()))),
    }
}

/// What a text has that a model would read and a person would not see, and any token in it.
fn hazards(path: &str, text: &str, first_line: usize) -> Vec<String> {
    let line_of = |offset: usize| first_line + text[..offset].matches('\n').count();
    let mut hazards = Vec::new();
    let hidden: Vec<_> = invisible(text).collect();
    if let Some((first, _)) = hidden.first() {
        let mut codes: Vec<_> =
            hidden.iter().map(|(_, c)| format!("U+{:04X}", u32::from(*c))).collect();
        codes.sort();
        codes.dedup();
        let (number, codes) = (count(hidden.len(), "invisible character"), some_of(&codes, 4));
        hazards.push(format!("{number} ({codes}), the first at {path}:{}", line_of(*first)));
    }
    if let Some(token) = tokens::in_running_text(text).first() {
        hazards.push(format!(
            "{path}:{} seems to hold a credential, which is copied too",
            line_of(token.start)
        ));
    }
    hazards
}
