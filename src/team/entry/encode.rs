//! From a declared server to the entry that one agent needs.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::keys::{AUTHORIZATION, BEARER, BEARER_VARIABLE, HEADER_VARIABLES, PASSED_VARIABLES};
use crate::config::agents::{Agent, WORKSPACE};
use crate::config::dialects::{CommandForm, FieldKind, ServerDialect, Variables};
use crate::config::servers::{Connection, ServerField, Text, TextPart};

/// Why an agent cannot be given a server.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Inexpressible {
    /// Completes a sentence that starts with the agent.
    pub cause: String,
    pub way_out: String,
}

type Encoded<T> = Result<T, Inexpressible>;

fn refuse<T>(cause: impl Into<String>, way_out: impl Into<String>) -> Encoded<T> {
    Err(Inexpressible { cause: cause.into(), way_out: way_out.into() })
}

pub fn encode(agent: &Agent, connection: &Connection) -> Encoded<Value> {
    let dialect = agent.dialect;
    let mut entry = json!({});
    let plain = |kind, text| spell(dialect, ServerField { kind, name: "" }, text);
    match connection {
        Connection::Stdio { command, args, env, cwd } => {
            if let Some(name) = dialect.stdio_type {
                entry["type"] = name.into();
            }
            let program = plain(FieldKind::Command, command)?;
            let args: Vec<_> =
                args.iter().map(|arg| plain(FieldKind::Args, arg)).collect::<Encoded<_>>()?;
            if dialect.command == CommandForm::List {
                entry["command"] = [program].into_iter().chain(args).collect();
            } else {
                entry["command"] = program.into();
                if !args.is_empty() || dialect.command == CommandForm::AlwaysWithArgs {
                    entry["args"] = args.into();
                }
            }
            if let Some(cwd) = cwd {
                check_cwd(dialect, connection)?;
                entry["cwd"] = plain(FieldKind::Cwd, cwd)?.into();
            }
            add_env(&mut entry, dialect, env)?;
        }
        Connection::Remote { url, headers, is_sse } => {
            let Some(form) = (if *is_sse { dialect.sse } else { Some(dialect.http) }) else {
                return refuse("has no SSE transport", "use the server's streamable HTTP address");
            };
            if let Some((key, value)) = form.tag {
                entry[key] = value.into();
            }
            let spelt = plain(FieldKind::Url, url)?;
            if dialect.parses_url_first && url::Url::parse(&spelt).is_err() {
                let way_out = "write the scheme and the host out";
                return refuse("checks `url` before it expands the variable there", way_out);
            }
            entry[form.url_key] = spelt.into();
            add_headers(&mut entry, dialect, headers)?;
        }
    }
    Ok(entry)
}

/// What may still go wrong with an entry that the agent's documentation allows. Each completes a
/// sentence that starts with the agent.
pub fn caveats(agent: &Agent, connection: &Connection) -> Vec<String> {
    let mut caveats = Vec::new();
    for (field, text) in connection.texts() {
        if agent.dialect.doubted_in == Some(field.kind) && text.variables().next().is_some() {
            caveats.push(format!("may not expand the variable in {field} in every version"));
        }
        if !agent.dialect.knows_workspace && text.parts.contains(&TextPart::Workspace) {
            caveats
                .push(format!("must be started at the project's root, as {WORKSPACE} becomes `.`"));
        }
    }
    caveats
}

fn check_cwd(dialect: &ServerDialect, connection: &Connection) -> Encoded<()> {
    if !dialect.has_cwd {
        return refuse("has no `cwd`", "have a script change the folder and start the server");
    }
    let needs_root = |(field, text): &(ServerField<'_>, &Text)| {
        field.kind != FieldKind::Cwd && text.parts.contains(&TextPart::Workspace)
    };
    if !dialect.knows_workspace && connection.texts().iter().any(needs_root) {
        return refuse(
            "cannot name the project's root from another `cwd`",
            "write the path from `cwd`",
        );
    }
    Ok(())
}

fn add_env(
    entry: &mut Value,
    dialect: &ServerDialect,
    env: &BTreeMap<String, Text>,
) -> Encoded<()> {
    let mut passed = Vec::new();
    for (name, text) in env {
        let is_passed_on = matches!(&text.parts[..], [TextPart::Variable(own)] if own == name);
        match dialect.variables {
            Variables::ByName if is_passed_on => passed.push(&name[..]),
            Variables::Inherited if is_passed_on => {}
            _ => {
                let field = ServerField { kind: FieldKind::Env, name };
                entry[dialect.env_key][name] = spell(dialect, field, text)?.into();
            }
        }
    }
    if !passed.is_empty() {
        entry[PASSED_VARIABLES] = passed.into();
    }
    Ok(())
}

fn add_headers(
    entry: &mut Value,
    dialect: &ServerDialect,
    headers: &BTreeMap<String, Text>,
) -> Encoded<()> {
    for (name, text) in headers {
        match (dialect.variables, &text.parts[..]) {
            (Variables::ByName, [TextPart::Variable(variable)]) => {
                entry[HEADER_VARIABLES][name] = variable.as_str().into();
            }
            (Variables::ByName, [TextPart::Literal(scheme), TextPart::Variable(variable)])
                if scheme.eq_ignore_ascii_case(BEARER)
                    && name.eq_ignore_ascii_case(AUTHORIZATION) =>
            {
                entry[BEARER_VARIABLE] = variable.as_str().into();
            }
            _ => {
                let field = ServerField { kind: FieldKind::Headers, name };
                entry[dialect.headers_key][name] = spell(dialect, field, text)?.into();
            }
        }
    }
    Ok(())
}

fn spell(dialect: &ServerDialect, field: ServerField<'_>, text: &Text) -> Encoded<String> {
    let mut spelt = String::new();
    for part in &text.parts {
        match part {
            TextPart::Literal(text) => spelt += &literal(dialect, field, text)?,
            TextPart::Variable(name) => spelt += &reference(dialect, field, name)?,
            TextPart::Workspace if dialect.knows_workspace => spelt += WORKSPACE,
            TextPart::Workspace => spelt += ".",
            TextPart::Foreign(_) => {
                return refuse(format!("does not know the reference in {field}"), "write ${NAME}");
            }
        }
    }
    Ok(spelt)
}

fn literal(dialect: &ServerDialect, field: ServerField<'_>, text: &str) -> Encoded<String> {
    let openings: &[&str] = match dialect.variables {
        Variables::Dollar | Variables::DollarOrBare | Variables::DollarEnv => &["${"],
        Variables::Braces => &["{env:", "{file:"],
        Variables::ByName | Variables::Inherited | Variables::None => &[],
    };
    if let Some(opening) = openings.iter().find(|opening| text.contains(*opening)) {
        let cause =
            format!("would expand the `{opening}` in {field}, and has no way to protect it");
        return refuse(cause, "pass that text in a file, or in a variable");
    }
    if !dialect.escapes_dollar || !matches!(field.kind, FieldKind::Env | FieldKind::Headers) {
        return Ok(text.into());
    }
    let mut pieces = text.split('$');
    let mut escaped = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let starts_word = piece.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
        escaped += if starts_word { "\\$" } else { "$" };
        escaped += piece;
    }
    Ok(escaped)
}

fn reference(dialect: &ServerDialect, field: ServerField<'_>, name: &str) -> Encoded<String> {
    let is_remote = matches!(field.kind, FieldKind::Url | FieldKind::Headers);
    if dialect.withheld.contains(&name)
        || (is_remote && dialect.withheld_from_remote.contains(&name))
    {
        return refuse(format!("keeps {name} from servers"), "use a variable of another name");
    }
    let unexpanded = format!("expands no variable in {field}");
    let by_env =
        format!(r#"have the server read its environment, with "env": {{"{name}": "${{{name}}}"}}"#);
    let by_script = "have a script that reads the variable start the server";
    let is_expanded = dialect.expands_only_in.is_none_or(|kinds| kinds.contains(&field.kind));
    match (dialect.variables, field.kind) {
        (Variables::Dollar | Variables::DollarOrBare, _) if is_expanded => {
            Ok(format!("${{{name}}}"))
        }
        (Variables::DollarEnv, _) if is_expanded => Ok(format!("${{env:{name}}}")),
        (Variables::Braces, _) => Ok(format!("{{env:{name}}}")),
        (Variables::ByName | Variables::Inherited, FieldKind::Env) => refuse(
            format!(
                "can pass a variable on only whole and under its own name, which {field} does not"
            ),
            format!(r#"set {0} in your environment, and write "{0}": "${{{0}}}""#, field.name),
        ),
        (Variables::ByName, FieldKind::Headers) => refuse(
            format!(
                "takes a variable only as a whole header or a bearer token, which {field} is not"
            ),
            "put the header's whole value into the variable",
        ),
        (Variables::None | Variables::Inherited, _) if is_remote => {
            refuse(unexpanded, "start a stdio proxy for it from a script that reads the variable")
        }
        (Variables::None, _) => refuse(unexpanded, by_script),
        _ if is_remote => refuse(unexpanded, "write the URL out, and send any secret in a header"),
        _ => refuse(unexpanded, by_env),
    }
}
