//! Imports and exports, of ES modules and of CommonJS.

use tree_sitter::Node;

use crate::code::extract::{field_text, text_of};
use crate::code::semantics::Import;

fn unquoted(text: &str) -> &str {
    text.trim_matches(['"', '\'', '`'])
}

/// An export by name is kept as an import: from the file itself, if it names no other.
pub fn imports_and_exports<'a>(node: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    let module = field_text(node, "source", text).map_or("", unquoted);
    let mut pending: Vec<_> = node.children(&mut node.walk()).collect();
    // The body of an exported definition is no part of the export.
    let end = node
        .child_by_field_name("declaration")
        .map_or(node.end_byte(), |declaration| declaration.start_byte());
    let span = (node.start_byte()..end).into();
    let is_default = pending.iter().any(|child| child.kind() == "default");
    let is_export = node.kind() == "export_statement";
    while let Some(part) = pending.pop() {
        let last = || part.named_child(0).map(|name| text_of(name, text));
        let (name, module, item) = match part.kind() {
            "import_clause" | "named_imports" | "export_clause" => {
                pending.extend(part.named_children(&mut part.walk()));
                continue;
            }
            "import_specifier" | "export_specifier" => {
                let item = field_text(part, "name", text);
                (field_text(part, "alias", text).or(item), module, item)
            }
            "namespace_import" | "namespace_export" => (last(), module, None),
            "import_require_clause" => {
                (last(), field_text(part, "source", text).map_or("", unquoted), None)
            }
            "*" => (Some(Import::ALL), module, None),
            "identifier" if !is_export => {
                (Some(text_of(part, text)), module, Some(Import::DEFAULT))
            }
            kind if is_default && kind.ends_with("declaration") => (
                field_text(part, "name", text).map(|_| Import::DEFAULT),
                "",
                field_text(part, "name", text),
            ),
            _ => continue,
        };
        imports
            .extend(name.map(|name| Import { is_export, ..Import::at(span, name, module, item) }));
    }
}

/// `const a = require("m")`, `const a = require("m").b` and `const { a, b: c } = require("m")`.
pub fn requires<'a>(node: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    let (Some(pattern), Some(value)) =
        (node.child_by_field_name("name"), node.child_by_field_name("value"))
    else {
        return;
    };
    let call = value.child_by_field_name("object").unwrap_or(value);
    let module =
        unquoted(field_text(call, "arguments", text).unwrap_or_default().trim_matches(['(', ')']));
    if pattern.kind() == "identifier" {
        imports.push(Import::new(
            node,
            text_of(pattern, text),
            module,
            field_text(value, "property", text),
        ));
    }
    for (key, value) in entries(pattern, text) {
        imports.push(Import::new(node, value, module, Some(key)));
    }
}

/// The entries of a pattern whose values are plain names.
fn entries<'a>(object: Node, text: &'a str) -> Vec<(&'a str, &'a str)> {
    let mut entries = Vec::new();
    for entry in object.named_children(&mut object.walk()) {
        if let Some(value) = entry.child_by_field_name("value") {
            if value.kind() == "identifier"
                && let Some(key) = field_text(entry, "key", text)
            {
                entries.push((key, text_of(value, text)));
            }
        } else if entry.kind().starts_with("shorthand") {
            entries.push((text_of(entry, text), text_of(entry, text)));
        }
    }
    entries
}
