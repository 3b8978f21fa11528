//! From an entry in one agent's config to the server that it means.

use std::collections::BTreeMap;

use serde_json::Value;

use super::keys::{AUTHORIZATION, BEARER, BEARER_VARIABLE, HEADER_VARIABLES, PASSED_VARIABLES};
use crate::config::agents::Agent;
use crate::config::dialects::{CommandForm, ServerDialect, Variables};
use crate::config::servers::{Connection, Text, TextPart, secrets};

const HTTP_NAMES: [&str; 5] =
    ["http", "streamable-http", "streamable_http", "streamableHttp", "remote"];

/// The error completes a sentence that starts with "the entry", and quotes no value.
pub fn decode(agent: &Agent, entry: &Value) -> Result<Connection, String> {
    let dialect = agent.dialect;
    let is_set = |key: &str| match &entry[key] {
        Value::Null => false,
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => !fields.is_empty(),
        _ => true,
    };
    let of_stdio = ["command", "args", "cwd", dialect.env_key, PASSED_VARIABLES];
    let of_remote = ["url", "httpUrl", dialect.headers_key, BEARER_VARIABLE, HEADER_VARIABLES];
    match (of_stdio.into_iter().any(is_set), of_remote.into_iter().any(is_set)) {
        (true, false) => stdio(dialect, entry),
        (false, true) => remote(agent, entry),
        (true, true) => Err("has fields of both a stdio and a remote server".into()),
        (false, false) => Err("has no command and no URL".into()),
    }
}

fn stdio(dialect: &ServerDialect, entry: &Value) -> Result<Connection, String> {
    if tags(entry).any(|tag| tag != "stdio" && tag != "local") {
        return Err("has a command, but another transport".into());
    }
    let (command, args) = match (dialect.command, &entry["command"], &entry["args"]) {
        (CommandForm::List, Value::Array(words), Value::Null) if !words.is_empty() => {
            (&words[0], &words[1..])
        }
        (CommandForm::List, ..) => return Err("does not have its command as one list".into()),
        (_, command, Value::Null) => (command, &[][..]),
        (_, command, Value::Array(args)) => (command, &args[..]),
        _ => return Err("has `args` that are not a list".into()),
    };
    let mut env = BTreeMap::new();
    if dialect.variables == Variables::ByName {
        for name in entry[PASSED_VARIABLES].as_array().into_iter().flatten() {
            let name = variable_name(name, PASSED_VARIABLES)?;
            env.insert(name.into(), Text::variable(name));
        }
    }
    env.extend(named_texts(dialect, entry, dialect.env_key)?);
    let mut cwd = None;
    if !entry["cwd"].is_null() {
        cwd = Some(text(dialect, &entry["cwd"], "cwd")?);
        cwd.take_if(|cwd| cwd.is_root());
    }
    Ok(Connection::Stdio {
        command: text(dialect, command, "command")?,
        args: args.iter().map(|arg| text(dialect, arg, "args")).collect::<Result<_, _>>()?,
        env,
        cwd,
    })
}

fn remote(agent: &Agent, entry: &Value) -> Result<Connection, String> {
    let dialect = agent.dialect;
    if tags(entry).any(|tag| tag != "sse" && !HTTP_NAMES.iter().any(|name| tag == name)) {
        return Err("has a URL, but another transport".into());
    }
    if dialect.requires_type && entry["type"].is_null() {
        return Err(format!("has no `type`, without which {} skips it", agent.title));
    }
    let key = match (entry["url"].is_null(), entry["httpUrl"].is_null()) {
        (false, true) => "url",
        // Only Gemini CLI and its fork know this key.
        (true, false) if dialect.escapes_dollar || dialect.http.url_key == "httpUrl" => "httpUrl",
        _ => return Err(format!("has no one URL that {} reads", agent.title)),
    };
    let is_sse = dialect.sse.is_some_and(|sse| {
        sse != dialect.http
            && key == sse.url_key
            && sse.tag.is_none_or(|(key, value)| entry[key] == value)
    });

    let mut headers = BTreeMap::new();
    if dialect.variables == Variables::ByName {
        if !entry[BEARER_VARIABLE].is_null() {
            let name = variable_name(&entry[BEARER_VARIABLE], BEARER_VARIABLE)?;
            let parts = vec![TextPart::Literal(BEARER.into()), TextPart::Variable(name.into())];
            headers.insert(AUTHORIZATION.into(), Text { parts, is_vouched_for: false });
        }
        for (header, name) in entry[HEADER_VARIABLES].as_object().into_iter().flatten() {
            headers.insert(header.clone(), Text::variable(variable_name(name, HEADER_VARIABLES)?));
        }
    }
    headers.extend(named_texts(dialect, entry, dialect.headers_key)?);
    Ok(Connection::Remote { url: text(dialect, &entry[key], key)?, headers, is_sse })
}

fn tags(entry: &Value) -> impl Iterator<Item = &Value> {
    [&entry["type"], &entry["transport"]].into_iter().filter(|tag| !tag.is_null())
}

/// People put the token itself where its variable's name belongs, and that must not be shown as one.
fn variable_name<'v>(value: &'v Value, key: &str) -> Result<&'v str, String> {
    match value.as_str() {
        Some(name) if secrets::is_plausible_variable(name) => Ok(name),
        _ => Err(format!("has something in `{key}` that is not the name of a variable")),
    }
}

fn named_texts(
    dialect: &ServerDialect,
    entry: &Value,
    key: &str,
) -> Result<BTreeMap<String, Text>, String> {
    if !entry[key].is_null() && !entry[key].is_object() {
        return Err(format!("has an `{key}` that is not an object"));
    }
    let mut texts = BTreeMap::new();
    for (name, value) in entry[key].as_object().into_iter().flatten() {
        let text = match value.as_str() {
            Some(spelt) if dialect.escapes_dollar => unescaped(dialect, spelt),
            _ => text(dialect, value, key)?,
        };
        texts.insert(name.clone(), text);
    }
    Ok(texts)
}

fn unescaped(dialect: &ServerDialect, spelt: &str) -> Text {
    let mut whole = Text::default();
    for (index, piece) in spelt.split("\\$").enumerate() {
        whole.push_literal(if index == 0 { "" } else { "$" });
        for part in Text::parse(piece, dialect.variables, dialect.knows_workspace).parts {
            match part {
                TextPart::Literal(text) => whole.push_literal(&text),
                reference => whole.parts.push(reference),
            }
        }
    }
    whole
}

fn text(dialect: &ServerDialect, value: &Value, key: &str) -> Result<Text, String> {
    match value {
        Value::String(text) => Ok(Text::parse(text, dialect.variables, dialect.knows_workspace)),
        Value::Number(_) | Value::Bool(_) => Ok(Text::literal(&value.to_string())),
        _ => Err(format!("has something in `{key}` that is not text")),
    }
}
