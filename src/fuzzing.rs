//! What must hold for any input. Each public function is a target in `fuzz/`, and panics on a finding.

use bstr::ByteSlice;
use serde_json::{Value, json};

use crate::code::Language;
use crate::host::front_matter::FrontMatter;
use crate::host::json::{Dialect, ItemQuery};
use crate::host::{self, Document, Layout, Syntax, lines, meaning, splice_all};

const ENTRY_KEY: [&str; 2] = ["servers", "grove"];

/// A block is refused, or is added after the user's text, replaced, and removed without a trace.
pub fn markdown(before: &[u8]) {
    const NAME: &str = "fuzzed";
    meaning::of_markdown_file(before);
    host::markdown::imports(before);
    host::markdown::conflict_outside_code(before);
    let Ok(after) = host::markdown::append(before, NAME, "text") else { return };
    assert!(after.starts_with(before), "the user's text changed: {:?}", after.as_bstr());

    let mut blocks = host::markdown::blocks(&after).expect("the new file is valid");
    let block = blocks.remove(NAME).expect("the new block is found");
    assert_eq!(after[block.inside.clone()].trim(), b"text");
    let replacement = host::markdown::replacement(&after, &block, NAME, "other\ntext");
    let replaced = splice_all(&after, vec![replacement]);
    let restored = host::markdown::remove(&replaced, NAME, &layout(before, [])).unwrap();
    assert_eq!(restored.as_bstr(), before.as_bstr());
}

/// An entry and a hook each come and go without a trace, in every dialect that accepts the file.
pub fn json(before: &[u8]) {
    for dialect in [Dialect::Strict, Dialect::Comments, Dialect::CommentsAndTrailingCommas] {
        let Ok(document) = host::json::Document::parse(before, dialect) else { continue };
        if let Ok(shapes) = document.shapes_around(&ENTRY_KEY) {
            check_member(
                Syntax::Json(dialect),
                before,
                &ENTRY_KEY,
                &entry(),
                &layout(before, shapes),
            );
        }
        check_hook(&document, dialect, before);
    }
}

/// An entry, a value in a table and a value at the top each come and go without a trace.
pub fn toml(before: &[u8]) {
    let Ok(document) = host::toml::Document::parse(before) else { return };
    let members: [(&[&str], Value); 3] =
        [(&ENTRY_KEY, entry()), (&["limits", "turns"], json!(3)), (&["turns"], json!(3))];
    for (key, value) in members {
        if let Ok(shape) = document.shape_around(key) {
            check_member(Syntax::Toml, before, key, &value, &layout(before, shape));
        }
    }
}

/// Every offset can be used to cut the text, and the lenient reader accepts all that is YAML.
pub fn front_matter(bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let (strict, lenient) = (FrontMatter::parse(text), FrontMatter::parse_leniently(text));
    for outcome in [&strict, &lenient] {
        match outcome {
            Ok(front) => {
                assert!(text.is_char_boundary(front.body));
                for key in &front.keys {
                    assert!(
                        key.offset < front.body && text.is_char_boundary(key.offset),
                        "{key:?}"
                    );
                }
            }
            Err(fault) => assert!(text.is_char_boundary(fault.offset), "{fault:?}"),
        }
    }
    if strict.is_ok() {
        assert_eq!(format!("{strict:?}"), format!("{lenient:?}"));
    }
}

/// The rewriter of C also serves C++ and C#, and never moves a byte.
pub fn c(bytes: &[u8]) {
    for path in ["a.c", "a.cpp", "a.cs"] {
        check_rewrite(path, bytes, b" \n;_-0public");
    }
}

/// The rewriter of Kotlin never moves a byte.
pub fn kotlin(bytes: &[u8]) {
    check_rewrite("a.kt", bytes, b" \n_!/*");
}

fn entry() -> Value {
    json!({"command": "grove", "args": ["serve"]})
}

fn layout(before: &[u8], shapes: impl IntoIterator<Item = (String, host::Shape)>) -> Layout {
    Layout { flush: lines::body(before).is_empty(), objects: shapes.into_iter().collect() }
}

/// The whole file's value, without `key` and the objects that this leaves empty.
fn users_values(syntax: Syntax, bytes: &[u8], key: &[&str]) -> Option<Value> {
    let mut root = syntax.get(bytes, &[]).ok()?.map_or(json!({}), |member| member.value);
    for depth in (0..key.len()).rev() {
        let parent = root.pointer_mut(&host::json::pointer(&key[..depth]));
        if let Some(Value::Object(fields)) = parent
            && (depth + 1 == key.len() || fields.get(key[depth]) == Some(&json!({})))
        {
            fields.shift_remove(key[depth]);
        }
    }
    Some(root)
}

fn check_member(syntax: Syntax, before: &[u8], key: &[&str], value: &Value, layout: &Layout) {
    let document: Document<'_> = syntax.parse(before).expect("the caller has parsed it");
    let Ok(old) = document.get(key) else { return };
    let Ok(splice) = document.set(key, value) else { return };
    assert!(old.is_some() || splice.0.is_empty(), "a new key overwrote the user's text");
    let after = splice_all(before, vec![splice]);
    let shown = after.as_bstr();

    let found = syntax.get(&after, key).map(|member| member.map(|member| member.value));
    assert_eq!(found, Ok(Some(value.clone())), "in {shown:?}");
    let users = users_values(syntax, before, key);
    assert_eq!(users_values(syntax, &after, key), users, "in {shown:?}");

    let removed = match syntax.remove(&after, key, layout) {
        Ok(removed) => removed,
        Err(_) if old.is_some() => return,
        Err(fault) => panic!("what was added cannot be removed from {shown:?}: {fault:?}"),
    };
    if old.is_none() {
        assert_eq!(removed.as_bstr(), before.as_bstr(), "through {shown:?}");
    }
    assert_eq!(syntax.get(&removed, key), Ok(None), "in {:?}", removed.as_bstr());
    assert_eq!(users_values(syntax, &removed, key), users, "in {:?}", removed.as_bstr());
}

fn check_hook(document: &host::json::Document<'_>, dialect: Dialect, before: &[u8]) {
    let key = ["hooks", "Stop"];
    let query = ItemQuery { key: &key, items: "items", field: "run", words: "grove hook" };
    let Ok(None) = document.find_item(&query) else { return };
    let mut layout = layout(before, document.shapes_around(&key).unwrap());
    layout.objects.extend(document.shape_of_list(&key).unwrap());

    let splice = document.push_group(&key, &json!({"items": [{"run": "grove hook"}]})).unwrap();
    let after = splice_all(before, vec![splice]);
    let document = host::json::Document::parse(&after, dialect).expect("the new file is valid");
    assert!(document.find_item(&query).unwrap().is_some());
    let restored = document.remove_item(&query, &layout).unwrap();
    assert_eq!(restored.as_bstr(), before.as_bstr(), "through {:?}", after.as_bstr());
}

/// Each byte stays where it is, or is overwritten with one of the `fillers`.
fn check_rewrite(path: &str, bytes: &[u8], fillers: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let language = Language::of_name(path).expect("the language is compiled in");
    let rewritten = language.simplified(text).expect("the language has a rewriter");
    let shown = rewritten.as_bstr();
    assert_eq!(rewritten.len(), bytes.len(), "{path}: {shown:?}");
    assert!(rewritten.is_utf8(), "{path}: a character was cut in {shown:?}");
    for (at, (new, old)) in rewritten.iter().zip(bytes).enumerate() {
        assert!(new == old || fillers.contains(new), "{path}: byte {at} of {shown:?}");
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("markdown", markdown)]
    #[case("json", json)]
    #[case("toml", toml)]
    #[case("front_matter", front_matter)]
    #[case("c", c)]
    #[case("kotlin", kotlin)]
    fn every_seed_passes(#[case] target: &str, #[case] check: fn(&[u8])) {
        let seeds = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds").join(target);
        for seed in fs::read_dir(seeds).unwrap() {
            check(&fs::read(seed.unwrap().path()).unwrap());
        }
    }
}
