//! Reading an agent's allow and deny lists, as `config::gates` describes them.

use globset::GlobBuilder;
use serde_json::{Value, json};

use super::Obstacle;
use super::ObstacleSubject::{Entry, Instructions};
use super::Severity::{Broken, Warning};
use crate::config::agents::Agent;
use crate::config::gates::{Gate, GateRule};
use crate::config::servers::Connection;
use crate::reconcile::outlook::{Outlook, strings};
use crate::reconcile::server::SERVER_KEY;
use crate::team::Team;

pub fn on_server(
    outlook: &Outlook<'_>,
    agent: &Agent,
    program: &str,
    tools: &[&str],
) -> Vec<Obstacle> {
    let title = agent.title;
    let mut found = Vec::new();
    for gate in agent.gates {
        let values = values(outlook, gate);
        for (setting, fix) in stops(gate, &values, SERVER_KEY, &[program, "serve"]) {
            let message = format!("{setting} stops {title} from starting grove's server");
            found.push(Entry.obstacle(Broken, message, fix));
        }
        for (setting, value) in &values {
            let mut denied = tools.to_vec();
            denied.retain(|tool| denies_tool(&gate.rule, value, tool));
            if !denied.is_empty() {
                let severity = if denied.len() == tools.len() { Broken } else { Warning };
                let message =
                    format!("{setting} keeps {title} from using grove's {}", denied.join(", "));
                found.push(Entry.obstacle(
                    severity,
                    message,
                    "allow each tool there, since the block names it",
                ));
            }
        }
    }
    found
}

pub fn on_teams_servers(outlook: &Outlook<'_>, agent: &Agent, team: &Team) -> Vec<Obstacle> {
    let mut found = Vec::new();
    for gate in agent.gates.iter().filter(|gate| !gate.key.contains(&SERVER_KEY)) {
        let values = values(outlook, gate);
        if values.is_empty() {
            continue;
        }
        for (name, server) in team.servers.iter().filter(|(_, server)| server.is_for(agent)) {
            for (setting, fix) in stops(gate, &values, name, &words(&server.connection)) {
                let message =
                    format!("{setting} stops {} from starting the server {name}", agent.title);
                found.push(Entry.obstacle(Warning, message, fix));
            }
        }
    }
    found
}

/// The setting in the project's own files that keeps a server, or some of its tools, from the agent.
pub fn restriction_on(
    outlook: &Outlook<'_>,
    agent: &Agent,
    name: &str,
    server: &Connection,
) -> Option<String> {
    for gate in agent.gates {
        if gate.key.contains(&SERVER_KEY) {
            let key: Vec<_> =
                gate.key.iter().map(|&part| if part == SERVER_KEY { name } else { part }).collect();
            let is_list = |value: Value| {
                value != json!(["*"]) && (value != json!([]) || gate.rule == GateRule::AllowsTools)
            };
            if let Some(file) =
                gate.files.iter().find(|file| outlook.setting(file, &key).is_some_and(is_list))
            {
                return Some(format!("`{}` in {file}", key.last().unwrap_or(&name)));
            }
            continue;
        }
        let mut values = values(outlook, gate);
        values.retain(|(setting, _)| !setting.contains(" in ~/"));
        let stopping =
            stops(gate, &values, name, &words(server)).into_iter().map(|(setting, _)| setting);
        let limiting = values.iter().filter(|(_, value)| limits_tools(&gate.rule, value, name));
        if let Some(setting) = stopping.chain(limiting.map(|(setting, _)| &setting[..])).next() {
            return Some(setting.into());
        }
    }
    None
}

/// Whether a list of denied tools has any of the server of this name.
fn limits_tools(rule: &GateRule, value: &Value, name: &str) -> bool {
    let is_about = |pattern: &str, spelling: &str| {
        let spelling = spelling.replace(SERVER_KEY, name);
        match spelling.split_once("{}") {
            Some((start, _)) => pattern.starts_with(start) || matches(pattern, &spelling),
            None => pattern == spelling,
        }
    };
    match (rule, value) {
        (GateRule::DeniesTools(spellings), _) => strings(value)
            .any(|pattern| spellings.iter().any(|spelling| is_about(pattern, spelling))),
        (GateRule::RulesOnTools(spelling), Value::Object(rules)) => rules
            .iter()
            .any(|(pattern, permission)| is_denial(permission) && is_about(pattern, spelling)),
        _ => false,
    }
}

/// A stdio server's command line; nothing for a remote one.
fn words(server: &Connection) -> Vec<String> {
    match server {
        Connection::Stdio { command, args, .. } => {
            [command].into_iter().chain(args).map(ToString::to_string).collect()
        }
        Connection::Remote { .. } => Vec::new(),
    }
}

/// The settings among a gate's `values` that keep a server from starting, each with the way out.
fn stops<'v>(
    gate: &Gate,
    values: &'v [(String, Value)],
    name: &str,
    words: &[impl AsRef<str>],
) -> Vec<(&'v str, String)> {
    let words: Vec<_> = words.iter().map(AsRef::as_ref).collect();
    let stopping = values.iter().filter_map(|(setting, value)| {
        Some((&setting[..], stops_server(&gate.rule, value, name, &words)?))
    });
    let stopping: Vec<_> = stopping.collect();
    // An agent joins the allow lists of its files, so one that admits the server is enough.
    let is_allow_list = matches!(
        gate.rule,
        GateRule::AllowsNames | GateRule::AllowsPatterns | GateRule::AllowsDescribed
    );
    if is_allow_list && stopping.len() < values.len() { Vec::new() } else { stopping }
}

pub fn on_instructions(outlook: &Outlook<'_>, agent: &Agent, home: &str) -> Vec<Obstacle> {
    let is_excluded_by = |pattern: &str| {
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        glob.is_ok_and(|glob| glob.compile_matcher().is_match(outlook.tree.root().join(home)))
    };
    let mut found = Vec::new();
    for gate in agent.gates {
        if !matches!(gate.rule, GateRule::StopsInstructions(_) | GateRule::ExcludesInstructions) {
            continue;
        }
        for (setting, value) in values(outlook, gate) {
            let fix = match gate.rule {
                GateRule::StopsInstructions(json) if is_spelt(&value, json) => {
                    "remove that setting"
                }
                GateRule::ExcludesInstructions if strings(&value).any(is_excluded_by) => {
                    "narrow the pattern that matches it"
                }
                _ => continue,
            };
            let message = format!("{setting} stops {} from reading {home}", agent.title);
            found.push(Instructions.obstacle(Broken, message, fix));
        }
    }
    found
}

/// The gate's value in each file that has one, after the words that name it there.
fn values(outlook: &Outlook<'_>, gate: &Gate) -> Vec<(String, Value)> {
    let mut values = Vec::new();
    for file in gate.files {
        match outlook.setting(file, gate.key) {
            None | Some(Value::Null) => {}
            Some(value) => values.push((format!("`{}` in {file}", gate.key.join(".")), value)),
        }
    }
    values
}

/// The way out, if this value keeps the server from starting.
fn stops_server(rule: &GateRule, value: &Value, server: &str, words: &[&str]) -> Option<String> {
    let items = value.as_array().map_or(&[][..], Vec::as_slice);
    let is_named = strings(value).any(|name| name == server);
    let is_matched = strings(value).any(|pattern| matches(pattern, server));
    let command = json!(words);
    let has = |field: &str, wanted: &Value| items.iter().any(|item| item[field] == *wanted);
    let (has_name, has_command) =
        (has("serverName", &server.into()), has("serverCommand", &command));
    let lists = |field: &str| items.iter().any(|item| item.get(field).is_some());
    let lists_commands = !words.is_empty() && lists("serverCommand");
    let add = |item: Value| Some(format!("add {item} to that list"));
    let remove = Some(format!("take {server} off that list"));
    match rule {
        GateRule::AllowsNames if !items.is_empty() && !is_named => add(server.into()),
        GateRule::AllowsPatterns if !is_matched => add(server.into()),
        // Patterns of URLs are the agent's to match.
        GateRule::AllowsDescribed if words.is_empty() && lists("serverUrl") => None,
        // Once the list has any command, a name no longer admits a local server.
        GateRule::AllowsDescribed if lists_commands && !has_command => {
            add(json!({"serverCommand": command}))
        }
        GateRule::AllowsDescribed if !lists_commands && !has_name => {
            add(json!({"serverName": server}))
        }
        GateRule::DeniesNames if is_named => remove,
        GateRule::DeniesPatterns if is_matched => remove,
        GateRule::DeniesDescribed if has_name || has_command => remove,
        GateRule::RulesOnCommands if rejects_command(items, words) => Some(format!(
            "start that list with {}",
            json!({"matches": {"command": words.first()}, "action": "allow"})
        )),
        GateRule::StopsServers(json) if is_spelt(value, json) => Some("remove that setting".into()),
        _ => None,
    }
}

fn rejects_command(rules: &[Value], words: &[&str]) -> bool {
    let [program, args @ ..] = words else { return false };
    let holds = |(field, patterns): (&String, &Value)| {
        strings(patterns).any(|pattern| match field.as_str() {
            "command" => matches(pattern, program) || matches(pattern, &words.join(" ")),
            "args" => matches(pattern, &args.join(" ")),
            _ => false,
        })
    };
    let applies =
        |rule: &&Value| rule["matches"].as_object().is_some_and(|all| all.iter().all(holds));
    rules.iter().find(applies).is_some_and(|rule| rule["action"] == "reject")
}

fn denies_tool(rule: &GateRule, value: &Value, tool: &str) -> bool {
    let lists = |name: &str| strings(value).any(|pattern| matches(pattern, name));
    match (rule, value) {
        (GateRule::AllowsTools, _) => !lists(tool),
        (GateRule::DeniesTools(spellings), _) => {
            spellings.iter().any(|spelling| lists(&spelling.replace("{}", tool)))
        }
        (GateRule::RulesOnTools(spelling), Value::Object(rules)) => {
            let name = spelling.replace("{}", tool);
            let last = rules.iter().rfind(|(pattern, _)| matches(pattern, &name));
            last.is_some_and(|(_, permission)| is_denial(permission))
        }
        (GateRule::RulesOnTools(_), for_all) => is_denial(for_all),
        _ => false,
    }
}

fn is_denial(permission: &Value) -> bool {
    *permission == false || *permission == "deny" || permission["*"] == "deny"
}

fn is_spelt(value: &Value, json: &str) -> bool {
    serde_json::from_str::<Value>(json).is_ok_and(|spelt| spelt == *value)
}

/// Whether `pattern`, with its `*` and `?`, matches all of `name`. A deny list can have hundreds of
/// patterns, and compiling each as a glob would take longer than the rest of a plan.
fn matches(pattern: &str, name: &str) -> bool {
    // For each length, whether the pattern so far matches that much of the name.
    let mut reached = vec![false; name.len() + 1];
    reached[0] = true;
    for symbol in pattern.bytes() {
        let Some(shortest) = reached.iter().position(|is_reached| *is_reached) else {
            return false;
        };
        if symbol == b'*' {
            reached[shortest..].fill(true);
            continue;
        }
        for (at, byte) in name.bytes().enumerate().rev() {
            reached[at + 1] = reached[at] && (symbol == b'?' || symbol == byte);
        }
        reached[0] = false;
    }
    reached[name.len()]
}
