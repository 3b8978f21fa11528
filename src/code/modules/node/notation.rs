//! What `package.json` and `tsconfig.json` share: loose JSON, patterns and the names of packages.

use std::path::Path;

use serde_json::Value;

use crate::code::layout::FileLayout;
use crate::code::modules::files::{log_invalid_manifest, manifest_text};

/// Comments and trailing commas are allowed.
pub fn read_json(layout: &FileLayout, path: &Path) -> Option<Value> {
    let text = manifest_text(layout, path)?;
    let parsed = jsonc_parser::parse_to_ast(&text, &Default::default(), &Default::default());
    parsed.inspect_err(|_| log_invalid_manifest(path)).ok()?.value.map(Value::from)
}

/// What the `*` in the best of the patterns stands for, with that pattern's value. An exact
/// pattern wins, and else the one with the longest text before its `*`.
pub fn best_match<'v, 's>(patterns: &'v Value, specifier: &'s str) -> Option<(&'s str, &'v Value)> {
    let matched = |(pattern, value): (&String, &'v Value)| match pattern.split_once('*') {
        None if pattern == specifier => Some((usize::MAX, "", value)),
        None => None,
        Some((before, after)) => {
            Some((before.len(), specifier.strip_prefix(before)?.strip_suffix(after)?, value))
        }
    };
    let (_, star, value) =
        patterns.as_object()?.iter().filter_map(matched).max_by_key(|(length, ..)| *length)?;
    Some((star, value))
}

/// `@scope/name/a/b` is the package `@scope/name` and the subpath `a/b`.
pub fn split_package_name(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    slash.map_or((specifier, ""), |(at, _)| (&specifier[..at], &specifier[at + 1..]))
}
