//! The JSON Schema of `.grove/config.json`.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::{SETTINGS, put};
use crate::config::record::ProjectRecord;

/// Unknown keys are allowed at every level, as they are in the file.
pub fn schema() -> Value {
    let mut root = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": ".grove/config.json",
        "type": "object",
    });
    for setting in SETTINGS {
        let path: Vec<_> =
            setting.path().into_iter().flat_map(|name| ["properties", name]).collect();
        for section in (2..path.len()).step_by(2) {
            put(&mut root, &[&path[..section], &["type"]].concat(), "object".into());
        }
        let mut property = setting.kind.schema();
        property["default"] = setting.default();
        property["description"] = setting.description.into();
        put(&mut root, &path, property);
    }
    let inlined = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut record = inlined.into_generator().subschema_for::<ProjectRecord>().to_value();
    record["description"] = "Grove's record of what it wrote. Commit it; do not edit it.".into();
    put(&mut root, &["properties", "managed"], record);
    root
}
