//! Parting an entry into what grove wrote and what the user added, and joining the two again.

use serde_json::{Map, Value, json};

use super::keys::{AUTHORIZATION, BEARER_VARIABLE, HEADER_VARIABLES, PASSED_VARIABLES};
use crate::config::agents::Agent;
use crate::config::dialects::{FieldKind, Variables};
use crate::config::servers::ServerField;

/// These say which server it is, so any change to them is an edit and not an addition.
const CORE_KEYS: [&str; 6] = ["type", "transport", "command", "args", "url", "httpUrl"];

/// With `env.LOG` owned, `{"command": "a", "env": {"LOG": "1", "MINE": "2"}, "timeout": 9}` has the
/// user's part `{"env": {"MINE": "2"}, "timeout": 9}`.
#[derive(Default)]
pub struct Parted {
    pub own: Map<String, Value>,
    pub users: Map<String, Value>,
    /// The names of the user's fields, without those that only spell out a default.
    pub users_fields: Vec<String>,
}

/// `owns` is asked about the id of each optional field.
pub fn part(agent: &Agent, entry: &Value, owns: impl Fn(&str) -> bool) -> Parted {
    let dialect = agent.dialect;
    let is_by_name = dialect.variables == Variables::ByName;
    let owns = |kind, name: &str| owns(&ServerField { kind, name }.id());
    let mut parted = Parted::default();
    for (key, value) in entry.as_object().into_iter().flatten() {
        let kind = match &key[..] {
            _ if key == dialect.env_key => Some(FieldKind::Env),
            _ if key == dialect.headers_key => Some(FieldKind::Headers),
            PASSED_VARIABLES if is_by_name => Some(FieldKind::Env),
            HEADER_VARIABLES if is_by_name => Some(FieldKind::Headers),
            _ => None,
        };
        match (kind, value) {
            (Some(kind), Value::Object(members)) => {
                for (name, value) in members {
                    let side = parted.side(owns(kind, name), || format!("{key}.{name}"));
                    side.entry(key).or_insert(json!({}))[name] = value.clone();
                }
            }
            (Some(kind), Value::Array(names)) if key == PASSED_VARIABLES => {
                for name in names {
                    let is_own = name.as_str().is_none_or(|name| owns(kind, name));
                    let side = parted.side(is_own, || key.clone());
                    if let Value::Array(list) = side.entry(key).or_insert(json!([])) {
                        list.push(name.clone());
                    }
                }
            }
            _ if !CORE_KEYS.contains(&&key[..]) && is_default(key, value) => {
                parted.users.insert(key.clone(), value.clone());
            }
            _ => {
                let is_own = CORE_KEYS.contains(&&key[..])
                    || kind.is_some()
                    || (key == "cwd" && owns(FieldKind::Cwd, ""))
                    || (is_by_name
                        && key == BEARER_VARIABLE
                        && owns(FieldKind::Headers, AUTHORIZATION));
                parted.side(is_own, || key.clone()).insert(key.clone(), value.clone());
            }
        }
    }
    parted.users_fields.dedup();
    parted
}

impl Parted {
    fn side(&mut self, is_own: bool, name: impl FnOnce() -> String) -> &mut Map<String, Value> {
        if is_own {
            return &mut self.own;
        }
        self.users_fields.push(name());
        &mut self.users
    }
}

/// The entry that has `own`, and the user's additions to an older one.
pub fn joined(own: &Value, users: Map<String, Value>) -> Value {
    let mut entry = own.clone();
    for (key, value) in users {
        match (&mut entry[&key], value) {
            (Value::Object(members), Value::Object(more)) => members.extend(more),
            (Value::Array(items), Value::Array(more)) => items.extend(more),
            (absent @ Value::Null, value) => *absent = value,
            _ => {}
        }
    }
    entry
}

/// Defaults that agents spell out when they rewrite an entry. They are nobody's.
pub fn is_default(field: &str, value: &Value) -> bool {
    match field {
        "type" => value == "stdio",
        "enabled" => value == true,
        "disabled" => value == false,
        _ => field.starts_with("env") && *value == json!({}),
    }
}
