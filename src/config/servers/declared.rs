//! A server in the JSON of the declaration: reading and checking it, and writing it.
//!
//! No message quotes a value, since the fault may be that it is a secret.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::text::is_variable_name;
use super::{Connection, DeclaredServer, Text, TextPart, secrets};
use crate::config::Name;
use crate::config::agents::{self, Agent};
use crate::config::dialects::{FieldKind, Variables};
use crate::text::nearest;

const STDIO_KEYS: [&str; 4] = ["command", "args", "env", "cwd"];
const REMOTE_KEYS: [&str; 2] = ["url", "headers"];
/// `type` is how most agents spell `transport`, so that an entry can be pasted.
const COMMON_KEYS: [&str; 3] = ["transport", "type", "agents"];

#[derive(Debug, PartialEq, Eq)]
pub struct ServerProblem {
    /// The way to the value at fault, from what was parsed.
    pub key: Vec<String>,
    /// Completes a sentence that starts with that key.
    pub cause: String,
    pub hint: String,
}

type Checked<T> = Result<T, ServerProblem>;

fn problem(key: &[&str], cause: impl Into<String>, hint: impl Into<String>) -> ServerProblem {
    let key = key.iter().map(|&part| part.into()).collect();
    ServerProblem { key, cause: cause.into(), hint: hint.into() }
}

/// Reads the value of `servers`.
pub fn parse_all(servers: &Value) -> Checked<BTreeMap<Name, DeclaredServer>> {
    let mut parsed = BTreeMap::new();
    for (name, server) in object(servers, &[])?.into_iter().flatten() {
        if server.is_null() {
            continue;
        }
        let outcome = parse_name(name).and_then(|name| Ok((name, DeclaredServer::parse(server)?)));
        let (name, server) = outcome.map_err(|mut problem| {
            problem.key.insert(0, name.clone());
            problem
        })?;
        parsed.insert(name, server);
    }
    Ok(parsed)
}

pub fn parse_name(text: &str) -> Checked<Name> {
    match Name::parse(text) {
        Some(name) if name.is_reserved() => {
            Err(problem(&[], "has a name that is reserved for grove's own server", "rename it"))
        }
        Some(name) if name.is_portable() => Ok(name),
        _ => Err(problem(
            &[],
            "has a name that not every agent accepts",
            "use up to 64 of the letters A to Z, digits, `-` and `_`",
        )),
    }
}

impl DeclaredServer {
    pub fn parse(server: &Value) -> Checked<Self> {
        let example = r#"write {"command": "…", "args": […]} or {"url": "https://…"}"#;
        let Some(fields) = server.as_object() else {
            return Err(problem(&[], "must be an object", example));
        };
        let (connection, own_keys) = match (server["command"].is_null(), server["url"].is_null()) {
            (false, true) => (stdio(server)?, &STDIO_KEYS[..]),
            (true, false) => (remote(server)?, &REMOTE_KEYS[..]),
            _ => return Err(problem(&[], "must have either `command` or `url`", example)),
        };
        let known = [own_keys, &COMMON_KEYS].concat();
        if let Some(key) = fields.keys().find(|key| !known.contains(&key.as_str())) {
            let hint = match nearest(key, known.iter().copied()) {
                Some(guess) => format!("did you mean `{guess}`?"),
                None => format!(
                    "such a server has {}, transport and agents; put a field of one agent's own into its entry, where grove keeps it",
                    own_keys.join(", ")
                ),
            };
            return Err(problem(&[key], "is not a field of this server", hint));
        }
        if let Some(field) = secrets::credentials(&connection).first() {
            let key = field.to_string();
            return Err(problem(
                &key.splitn(2, '.').collect::<Vec<_>>(),
                "looks like a credential, which would be written into files that are committed",
                r#"write ${NAME}, and set that variable in your environment; if it is no secret, write {"literal": "…"}"#,
            ));
        }
        Ok(Self { connection, agents: limit(&server["agents"])? })
    }

    pub fn is_for(&self, agent: &Agent) -> bool {
        self.agents.as_ref().is_none_or(|agents| agents.contains(&agent))
    }

    pub fn to_json(&self) -> Value {
        let mut server = self.connection.to_json();
        if let Some(agents) = &self.agents {
            server["agents"] = agents.iter().map(|agent| agent.name).collect();
        }
        server
    }
}

impl Connection {
    /// The declaration's spelling.
    pub fn to_json(&self) -> Value {
        let mut server = json!({});
        for (field, text) in self.texts() {
            let is_misread = text.has_bare_name() || text.literals().any(|t| t.contains("${"));
            let value = match &text.parts[..] {
                [TextPart::Literal(text)] if is_misread => json!({"literal": text}),
                _ => text.to_string().into(),
            };
            match field.kind {
                FieldKind::Args => match &mut server["args"] {
                    Value::Array(args) => args.push(value),
                    args => *args = json!([value]),
                },
                FieldKind::Env => server["env"][field.name] = value,
                FieldKind::Headers => server["headers"][field.name] = value,
                _ => server[field.to_string()] = value,
            }
        }
        if let Self::Remote { is_sse: true, .. } = self {
            server["transport"] = "sse".into();
        }
        server
    }
}

fn stdio(server: &Value) -> Checked<Connection> {
    transport(server, &["stdio"])?;
    let command = text(&server["command"], &["command"])?;
    let spelt = command.to_string();
    if spelt.trim().is_empty() {
        return Err(problem(&["command"], "is empty", "name the program"));
    }
    let first_word = spelt.split(' ').next().unwrap_or_default();
    if first_word != spelt && !first_word.contains(['/', '\\']) && !command.is_vouched_for {
        let hint = "agents run it without a shell, so put its arguments under `args`";
        return Err(problem(&["command"], "has a space in it", hint));
    }
    let args = match &server["args"] {
        Value::Null => Vec::new(),
        Value::Array(args) => {
            args.iter().map(|arg| text(arg, &["args"])).collect::<Checked<_>>()?
        }
        _ => return Err(problem(&["args"], "must be a list", r#"write ["--flag", "value"]"#)),
    };
    let mut cwd = None;
    if !server["cwd"].is_null() {
        cwd = Some(text(&server["cwd"], &["cwd"])?);
        cwd.take_if(|cwd| cwd.is_root());
    }
    Ok(Connection::Stdio { command, args, env: named_texts(server, "env", is_variable_name)?, cwd })
}

fn remote(server: &Value) -> Checked<Connection> {
    let is_sse = transport(server, &["http", "sse", "streamable-http"])? == "sse";
    let url = text(&server["url"], &["url"])?;
    let is_valid = match &url.parts[..] {
        [TextPart::Literal(whole)] => {
            url::Url::parse(whole).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
        }
        [TextPart::Literal(start), ..] => {
            start.starts_with("http://") || start.starts_with("https://")
        }
        parts => !parts.is_empty(),
    };
    if !is_valid {
        return Err(problem(&["url"], "is not a URL", "start it with https:// or http://"));
    }
    let is_header = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let headers = named_texts(server, "headers", is_header)?;
    for (name, value) in &headers {
        if headers.keys().any(|other| other != name && other.eq_ignore_ascii_case(name)) {
            return Err(problem(&["headers", name], "is there twice", "keep one spelling of it"));
        }
        if value.literals().any(|text| text.contains(['\r', '\n'])) {
            return Err(problem(&["headers", name], "has a line break", "take it out"));
        }
    }
    if headers.values().chain([&url]).any(|text| text.parts.contains(&TextPart::Workspace)) {
        let hint = "a remote server cannot reach the project's folder, so take it out";
        return Err(problem(&[], "has ${workspaceFolder}", hint));
    }
    Ok(Connection::Remote { url, headers, is_sse })
}

/// The transport that is named, or else the first of those that are `allowed`.
fn transport(server: &Value, allowed: &[&'static str]) -> Checked<&'static str> {
    let key = if server["transport"].is_null() { "type" } else { "transport" };
    if server[key].is_null() {
        return Ok(allowed[0]);
    }
    let named = server[key].as_str().unwrap_or_default();
    allowed.iter().copied().find(|name| name.eq_ignore_ascii_case(named)).ok_or_else(|| {
        let hint = "a `command` goes with stdio, and a `url` with http or sse";
        problem(&[key], "does not fit this server", hint)
    })
}

fn named_texts(
    server: &Value,
    key: &str,
    is_name: impl Fn(&str) -> bool,
) -> Checked<BTreeMap<String, Text>> {
    let mut texts = BTreeMap::new();
    for (name, value) in object(&server[key], &[key])?.into_iter().flatten() {
        if !is_name(name) {
            let hint = r#"write each as "NAME": "value", with letters, digits and `_` in the name"#;
            return Err(problem(&[key], "has a name that is not allowed there", hint));
        }
        texts.insert(name.clone(), text(value, &[key, name])?);
    }
    Ok(texts)
}

fn object<'v>(value: &'v Value, key: &[&str]) -> Checked<Option<&'v Map<String, Value>>> {
    match value {
        Value::Null | Value::Object(_) => Ok(value.as_object()),
        _ => Err(problem(key, "must be an object", r#"write {"name": …}"#)),
    }
}

fn text(value: &Value, key: &[&str]) -> Checked<Text> {
    let as_it_is = r#"to pass the text as it is, write {"literal": "…"}"#;
    let text = match (value, value["literal"].as_str()) {
        (Value::String(text), _) => Text::parse(text, Variables::Dollar, true),
        (Value::Number(_) | Value::Bool(_), _) => Text::literal(&value.to_string()),
        (Value::Object(fields), Some(text)) if fields.len() == 1 => {
            return Ok(Text { is_vouched_for: true, ..Text::literal(text) });
        }
        _ => return Err(problem(key, "must be text", r#"write "…", or {"literal": "…"}"#)),
    };
    let is_unclosed = text.literals().any(|text| text.contains("${") || text.contains("{env:"));
    if text.has_foreign_part() || text.has_bare_name() || is_unclosed {
        let hint =
            format!("write a variable as ${{NAME}}, with no prefix and no default; {as_it_is}");
        return Err(problem(key, "has a reference that only some agents understand", hint));
    }
    Ok(text)
}

fn limit(names: &Value) -> Checked<Option<Vec<&'static Agent>>> {
    let leave_out = "name some agents, or leave the key out to mean all";
    match Option::<Vec<String>>::deserialize(names) {
        Ok(None) => Ok(None),
        Ok(Some(names)) if !names.is_empty() => agents::named(&names).map(Some).map_err(|error| {
            problem(
                &["agents"],
                format!("has an {}", error.message),
                error.hint.unwrap_or_default(),
            )
        }),
        _ => Err(problem(&["agents"], "must be a list of agents' names", leave_out)),
    }
}

/// The JSON Schema of `servers`.
pub fn schema() -> Value {
    let literal = json!({
        "type": "object",
        "properties": {"literal": {"type": "string"}},
        "required": ["literal"],
        "additionalProperties": false,
    });
    let text = json!({"anyOf": [{"type": ["string", "number", "boolean"]}, literal]});
    let named = json!({"type": "object", "additionalProperties": text});
    let transport = json!({"enum": ["stdio", "http", "sse", "streamable-http"]});
    json!({
        "type": "object",
        "propertyNames": {"pattern": "^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$"},
        "additionalProperties": {
            "type": "object",
            "properties": {
                "command": text,
                "args": {"type": "array", "items": text},
                "env": named,
                "cwd": text,
                "url": text,
                "headers": named,
                "transport": transport,
                "type": transport,
                "agents": {"type": "array", "items": {"enum": agents::names()}, "minItems": 1},
            },
            "oneOf": [{"required": ["command"]}, {"required": ["url"]}],
            "additionalProperties": false,
        },
    })
}
