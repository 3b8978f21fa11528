//! A team's resources: each server in each agent's spelling, and each rule and skill in its places.

use std::collections::BTreeMap;
use std::slice;
use std::sync::Arc;

use super::{Claim, Declaration, FileName, Manifest, Placement, Places, WantedContent};
use crate::config::agents::{AGENTS_MD, Agent, CLAUDE_MD, GEMINI_MD, MCP_JSON};
use crate::config::servers::DeclaredServer;
use crate::config::{self, Name};
use crate::error::{Error, Result};
use crate::host::meaning::ContentHash;
use crate::reconcile::slot::{Content, Slot};
use crate::team::entry::{self, Inexpressible};
use crate::team::{ResourceId, ResourceKind, Rule, Skill, Team, rule, rule_file};

/// The agents that read `.mcp.json`, whether or not it is their own config.
const READERS_OF_MCP_JSON: [&str; 5] = ["claude-code", "copilot", "qwen", "vscode", "windsurf"];

pub fn add_servers(manifest: &mut Manifest, declaration: &Declaration) -> Result<()> {
    for (name, server) in &declaration.team.servers {
        let resource = ResourceKind::Server.named(name);
        let (mut served, mut refusals) = (Vec::new(), Vec::new());
        for &agent in declaration.agents.iter().filter(|agent| server.is_for(agent)) {
            let entry = match entry::encode(agent, &server.connection) {
                Ok(entry) => entry,
                Err(refusal) => {
                    refusals.push((agent, refusal));
                    continue;
                }
            };
            let read_back = entry::decode(agent, &entry).ok();
            let (slot, content) = (Slot::Entry { agent, key: name.clone() }, Content::Entry(entry));
            let hash = read_back.as_ref().map_or_else(|| slot.hash(&content), |read| read.hash());
            let fields = read_back.as_ref().unwrap_or(&server.connection).optional_fields();
            let wanted = WantedContent { fields, ..WantedContent::new(content, hash) };
            manifest.claims.push(Claim::wanting(
                resource.clone(),
                FileName::Known(agent.configs),
                slot,
                wanted,
            ));
            served.push(agent);
        }
        if !refusals.is_empty() {
            return Err(inexpressible(&declaration.team, name, &served, &refusals));
        }
        manifest.remarks.insert(resource, server_remarks(server, &served, &declaration.agents));
    }
    Ok(())
}

fn inexpressible(
    team: &Team,
    name: &Name,
    able: &[&Agent],
    refusals: &[(&Agent, Inexpressible)],
) -> Error {
    let source = team.source_of_server(name);
    let causes = refusals.iter().map(|(agent, Inexpressible { cause, .. })| {
        format!(
            "{}: servers.{name} cannot be written for {}: {} {cause}",
            source.as_deref().unwrap_or(config::PATH),
            agent.name,
            agent.title
        )
    });
    let mut ways_out: Vec<String> = Vec::new();
    for (_, Inexpressible { way_out, .. }) in refusals {
        if !ways_out.contains(way_out) {
            ways_out.push(way_out.clone());
        }
    }
    if !able.is_empty() {
        let names: serde_json::Value = able.iter().map(|agent| agent.name).collect();
        ways_out.push(format!("limit the server with \"agents\": {names}"));
    }
    if source.is_some() {
        ways_out
            .push(format!("declare servers.{name} in the project, which wins over the module's"));
    }
    Error::new(causes.collect::<Vec<_>>().join("\n")).hint(ways_out.join("; or "))
}

fn server_remarks(
    server: &DeclaredServer,
    served: &[&Agent],
    declared: &[&'static Agent],
) -> Vec<String> {
    let mut titles_by_caveat: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for agent in served {
        for caveat in entry::caveats(agent, &server.connection) {
            let titles = titles_by_caveat.entry(caveat).or_default();
            if !titles.contains(&agent.title) {
                titles.push(agent.title);
            }
        }
    }
    if served.iter().any(|agent| agent.configs == [MCP_JSON]) {
        for agent in declared {
            if !server.is_for(agent) && READERS_OF_MCP_JSON.contains(&agent.name) {
                let caveat = format!("will find it too, in {MCP_JSON}");
                titles_by_caveat.entry(caveat).or_default().push(agent.title);
            }
        }
    }
    titles_by_caveat
        .into_iter()
        .map(|(caveat, titles)| format!("{} {caveat}", titles.join(", ")))
        .collect()
}

pub fn add_rules_and_skills(manifest: &mut Manifest, team: &Team, placement: &Placement) {
    for (resource, places) in &placement.team {
        match (resource.kind, team.rules.get(&resource.name), team.skills.get(&resource.name)) {
            (ResourceKind::Rule, Some(rule), _) => {
                add_rule(&mut manifest.claims, resource, rule, places)
            }
            (ResourceKind::Skill, _, Some(skill)) => {
                add_skill(&mut manifest.claims, resource, skill, places)
            }
            _ => {}
        }
        manifest.remarks.insert(resource.clone(), places.remarks.clone());
    }
}

fn add_rule(claims: &mut Vec<Claim>, resource: &ResourceId, rule: &Rule, places: &Places) {
    let mut want = |file, slot, text: String, hash: ContentHash| {
        let wanted = WantedContent {
            source: Some(rule.source.clone()),
            ..WantedContent::new(Content::Text(text), hash)
        };
        claims.push(Claim::wanting(resource.clone(), file, slot, wanted));
    };
    let (slot, text) = (Slot::Block(resource.name.clone()), rule.block());
    let hash = match rule.is_scoped() {
        true => slot.hash(&Content::Text(text.clone())),
        false => rule.body_hash.clone(),
    };
    for name in [&CLAUDE_MD, &AGENTS_MD, &GEMINI_MD] {
        if places.blocks.contains(name) {
            want(FileName::Known(slice::from_ref(name)), slot.clone(), text.clone(), hash.clone());
        }
    }
    for (path, form) in &places.rule_files {
        let text = rule_file::encode(&rule.scope, &rule.body, *form);
        want(FileName::Copy(path.clone()), Slot::RuleFile(*form), text, rule.file_hash());
    }
}

fn add_skill(claims: &mut Vec<Claim>, resource: &ResourceId, skill: &Skill, places: &Places) {
    let slot = |path: &str| Slot::SkillFile { is_markdown: rule::is_markdown(path) };
    for folder in &places.skill_folders {
        for (path, file) in &skill.files {
            let content =
                Content::File { bytes: Arc::clone(&file.bytes), is_executable: file.is_executable };
            let wanted = WantedContent {
                source: Some(file.source.clone()),
                ..WantedContent::new(content, file.hash.clone())
            };
            claims.push(Claim::wanting(
                resource.clone(),
                FileName::Copy(folder.join(path)),
                slot(path),
                wanted,
            ));
        }
    }
    for path in &places.surplus {
        claims.push(Claim::vacant(resource.clone(), FileName::Copy(path.clone()), slot(path)));
    }
}
