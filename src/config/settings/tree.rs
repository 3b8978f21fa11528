//! Reading and writing one value in a tree of settings.

use serde_json::Value;

/// The value at `path`. A `null` counts as not set.
pub fn value_at<'v>(tree: &'v Value, path: &[&str]) -> Option<&'v Value> {
    path.iter().try_fold(tree, |node, name| node.get(name)).filter(|value| !value.is_null())
}

/// Puts `value` at `path`, making objects on the way.
pub fn put(tree: &mut Value, path: &[&str], value: Value) {
    let slot = path.iter().fold(tree, |node, name| {
        if !node.is_object() {
            *node = Value::Null;
        }
        &mut node[*name]
    });
    *slot = value;
}
