//! The seven tools as a model calls them, with schemas and arguments in JSON.

use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::page::PageRequest;
use super::{Callers, Check, FindDefinition, MapFolder, Outline, Question, ShowSource, Symbols};
use crate::code::Project;
use crate::error::{Error, Result};

/// A question that takes its arguments as JSON and answers in text.
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: fn() -> Map<String, Value>,
    pub call: fn(&Project, arguments: Value, max_bytes: usize) -> Result<String>,
}

pub static TOOLS: [Tool; 7] = [
    tool::<Outline>(),
    tool::<Symbols>(),
    tool::<ShowSource>(),
    tool::<Check>(),
    tool::<Callers>(),
    tool::<MapFolder>(),
    tool::<FindDefinition>(),
];

const fn tool<Q: Question>() -> Tool {
    Tool { name: Q::NAME, description: Q::DESCRIPTION, schema: schema::<Q>, call: call::<Q> }
}

fn call<Q: Question>(project: &Project, mut arguments: Value, max_bytes: usize) -> Result<String> {
    let invalid = |cause: serde_json::Error| {
        let names = Vec::from_iter(properties::<Q>().into_iter().map(|(name, _)| name));
        Error::new(format!("bad arguments for {}: {cause}", Q::NAME))
            .hint(format!("it takes {}", names.join(", ")))
    };
    let offset = arguments.as_object_mut().and_then(|object| {
        // Some agents send `null` or an empty string for each argument that they leave out.
        object.retain(|_, value| !value.is_null() && value != "");
        object.remove("offset")
    });
    let offset = offset.map(serde_json::from_value).transpose().map_err(invalid)?;
    arguments.sort_all_objects();
    let question = xxh3_64(format!("{} {arguments}", Q::NAME).as_bytes());
    let request = PageRequest { question, offset, max_bytes, history: &project.pages };
    serde_json::from_value::<Q>(arguments).map_err(invalid)?.page(project, request)
}

/// The plainest schema that says it all, since agents differ in what more they accept.
fn schema<Q: Question>() -> Map<String, Value> {
    let mut schema = Map::new();
    schema.insert("type".into(), "object".into());
    schema.insert("properties".into(), properties::<Q>().into());
    schema.extend(
        schemars::schema_for!(Q).remove("required").map(|names| ("required".into(), names)),
    );
    schema
}

fn properties<Q: Question>() -> Map<String, Value> {
    let derived = schemars::schema_for!(Q);
    let mut properties: Map<_, _> =
        (derived.get("properties").and_then(Value::as_object).into_iter().flatten())
            .map(|(name, property)| {
                // An optional argument is derived as `[T, "null"]`.
                let kind = property["type"].get(0).unwrap_or(&property["type"]);
                let mut plain = json!({ "type": kind, "description": property["description"] });
                if kind == "array" {
                    plain["items"] = json!({ "type": "string" });
                }
                (name.clone(), plain)
            })
            .collect();
    let offset =
        json!({ "type": "integer", "description": "Rows to skip, to continue a cut result" });
    properties.insert("offset".into(), offset);
    properties
}
