//! Reading an agent's allow and deny lists, as `config::gates` describes them.

use globset::GlobBuilder;
use serde_json::{Value, json};

use super::Obstacle;
use super::Severity::{Broken, Warning};
use super::Subject::{Entry, Instructions};
use crate::config::agents::Agent;
use crate::config::gates::{Gate, Rule};
use crate::reconcile::outlook::{Outlook, strings};
use crate::reconcile::server::SERVER_KEY;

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
        for (setting, value) in &values {
            if let Some(fix) = stops_server(&gate.rule, value, program) {
                // An agent joins the allow lists of its files, so one that admits grove is enough.
                let is_allow_list = matches!(
                    gate.rule,
                    Rule::AllowsNames | Rule::AllowsPatterns | Rule::AllowsDescribed
                );
                if is_allow_list
                    && values
                        .iter()
                        .any(|(_, other)| stops_server(&gate.rule, other, program).is_none())
                {
                    continue;
                }
                let message = format!("{setting} stops {title} from starting grove's server");
                found.push(Entry.obstacle(Broken, message, fix));
            }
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

pub fn on_instructions(outlook: &Outlook<'_>, agent: &Agent, home: &str) -> Vec<Obstacle> {
    let is_excluded_by = |pattern: &str| {
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        glob.is_ok_and(|glob| glob.compile_matcher().is_match(outlook.tree.root().join(home)))
    };
    let mut found = Vec::new();
    for gate in agent.gates {
        if !matches!(gate.rule, Rule::StopsInstructions(_) | Rule::ExcludesInstructions) {
            continue;
        }
        for (setting, value) in values(outlook, gate) {
            let fix = match gate.rule {
                Rule::StopsInstructions(json) if is_spelt(&value, json) => "remove that setting",
                Rule::ExcludesInstructions if strings(&value).any(is_excluded_by) => {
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
fn stops_server(rule: &Rule, value: &Value, program: &str) -> Option<String> {
    let items = value.as_array().map_or(&[][..], Vec::as_slice);
    let is_named = strings(value).any(|name| name == SERVER_KEY);
    let is_matched = strings(value).any(|pattern| matches(pattern, SERVER_KEY));
    let command = json!([program, "serve"]);
    let has = |field: &str, wanted: &Value| items.iter().any(|item| item[field] == *wanted);
    let (has_name, has_command) =
        (has("serverName", &SERVER_KEY.into()), has("serverCommand", &command));
    let lists_commands = items.iter().any(|item| item.get("serverCommand").is_some());
    let add = |item: Value| Some(format!("add {item} to that list"));
    let remove = Some("take grove off that list".into());
    match rule {
        Rule::AllowsNames if !items.is_empty() && !is_named => add(SERVER_KEY.into()),
        Rule::AllowsPatterns if !is_matched => add(SERVER_KEY.into()),
        // Once the list has any command, a name no longer admits a local server.
        Rule::AllowsDescribed if lists_commands && !has_command => {
            add(json!({"serverCommand": command}))
        }
        Rule::AllowsDescribed if !lists_commands && !has_name => {
            add(json!({"serverName": SERVER_KEY}))
        }
        Rule::DeniesNames if is_named => remove,
        Rule::DeniesPatterns if is_matched => remove,
        Rule::DeniesDescribed if has_name || has_command => remove,
        Rule::RulesOnCommands if rejects_command(items, program) => Some(format!(
            "start that list with {}",
            json!({"matches": {"command": program}, "action": "allow"})
        )),
        Rule::StopsServers(json) if is_spelt(value, json) => Some("remove that setting".into()),
        _ => None,
    }
}

fn rejects_command(rules: &[Value], program: &str) -> bool {
    let line = format!("{program} serve");
    let holds = |(field, patterns): (&String, &Value)| {
        strings(patterns).any(|pattern| match field.as_str() {
            "command" => matches(pattern, program) || matches(pattern, &line),
            "args" => matches(pattern, "serve"),
            _ => false,
        })
    };
    let applies =
        |rule: &&Value| rule["matches"].as_object().is_some_and(|all| all.iter().all(holds));
    rules.iter().find(applies).is_some_and(|rule| rule["action"] == "reject")
}

fn denies_tool(rule: &Rule, value: &Value, tool: &str) -> bool {
    let lists = |name: &str| strings(value).any(|pattern| matches(pattern, name));
    let is_denial = |permission: &Value| {
        *permission == false || *permission == "deny" || permission["*"] == "deny"
    };
    match (rule, value) {
        (Rule::AllowsTools, _) => !lists(tool),
        (Rule::DeniesTools(spellings), _) => {
            spellings.iter().any(|spelling| lists(&spelling.replace("{}", tool)))
        }
        (Rule::RulesOnTools(spelling), Value::Object(rules)) => {
            let name = spelling.replace("{}", tool);
            let last = rules.iter().rfind(|(pattern, _)| matches(pattern, &name));
            last.is_some_and(|(_, permission)| is_denial(permission))
        }
        (Rule::RulesOnTools(_), for_all) => is_denial(for_all),
        _ => false,
    }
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
