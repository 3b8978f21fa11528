//! The syntax errors of JavaScript and TypeScript, by Oxc's parser.

use std::ops::Range;

use oxc_allocator::Allocator;
use oxc_diagnostics::OxcDiagnostic;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{LabeledSpan, SourceType};

use super::report::SyntaxError;
use super::{stack, type_members};
use crate::code::Source;
use crate::code::extract::visit_nodes;

/// An arrow's parameters with an error in them are read again as an object, where this is said of
/// each default value, though nothing is wrong there.
const DEFAULT_IN_AN_OBJECT: &str = "Invalid assignment in object literal";

/// So few brackets cost little time, however they nest.
const HARMLESS_OPENERS: usize = 2_000;

pub fn errors(source: &Source) -> Option<Vec<SyntaxError>> {
    // The parser tries a bracket as an arrow's parameters or as type arguments, and goes back if
    // that fails. So its time grows with the square of the depth.
    if stack::first_too_deep(&source.text).is_some() || hides_its_depth(source) {
        return None;
    }
    stack::with_room_for(source, &source.text, || {
        // Whether a file is a module is often settled outside it, so either reading may pass.
        let dialect = dialect_of(source);
        let errors = parse(&source.text, dialect.with_unambiguous(true))?;
        if errors.is_empty() {
            return Some(errors);
        }
        let as_module = parse(&source.text, dialect.with_module(true))?;
        let reach = |errors: &[SyntaxError]| errors.first().map_or(usize::MAX, |e| e.bytes.start);
        Some(if reach(&as_module) > reach(&errors) { as_module } else { errors })
    })?
}

/// A closer in a comment or a string, as in `(a = ")" +`, makes the text look flatter than it is.
/// The grammar tells which signs are code.
fn hides_its_depth(source: &Source) -> bool {
    if memchr::memchr2_iter(b'(', b'<', source.text.as_bytes()).count() <= HARMLESS_OPENERS {
        return false;
    }
    let Ok(tree) = source.tree() else { return true };
    let mut signs = String::new();
    visit_nodes(&tree, |node| {
        if !node.is_named() && !node.is_missing() && node.child_count() == 0 {
            signs += node.kind();
        }
        true
    });
    stack::first_too_deep(&signs).is_some()
}

fn dialect_of(source: &Source) -> SourceType {
    let by_name = SourceType::from_path(source.path.to_ascii_lowercase());
    match source.language.name {
        "javascript" => SourceType::jsx(),
        "tsx" => SourceType::tsx(),
        _ if by_name.is_ok_and(SourceType::is_typescript_definition) => SourceType::d_ts(),
        _ => SourceType::ts(),
    }
}

/// `None` for a file with Flow's types.
fn parse(text: &str, dialect: SourceType) -> Option<Vec<SyntaxError>> {
    // The parser takes `#!` only as the first bytes, and so not after a byte order mark.
    let code = text.trim_start_matches('\u{feff}');
    let allocator = Allocator::default();
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, code, dialect).with_options(options).parse();
    if parsed.is_flow_language {
        return None;
    }
    let skipped = text.len() - code.len();
    let mut errors: Vec<_> =
        parsed.diagnostics.errors().map(|found| located(found, text, skipped)).collect();
    if errors.iter().any(|error| error.text != DEFAULT_IN_AN_OBJECT) {
        errors.retain(|error| error.text != DEFAULT_IN_AN_OBJECT);
    }
    for start in type_members::unseparated(&parsed.program) {
        let start = start + skipped;
        errors.push(SyntaxError::new(start..start, "Expected `:`, `;` or `,` before this"));
    }
    errors.sort_by_key(|error| error.bytes.start);
    errors.dedup_by_key(|error| error.bytes.start);
    Some(errors)
}

fn located(diagnostic: &OxcDiagnostic, text: &str, skipped: usize) -> SyntaxError {
    let bytes = |label: &LabeledSpan| -> Range<usize> {
        label.span().start as usize + skipped..label.span().end as usize + skipped
    };
    let labels = || diagnostic.labels.iter();
    // Other labels tell what came before, such as the first of two definitions.
    let place = labels().max_by_key(|label| (label.primary(), label.offset()));
    let place = place.map_or(0..0, bytes);
    let is_at_end = text.get(place.start..).is_none_or(|rest| rest.trim().is_empty());
    match labels().find(|label| label.label() == Some("Opened here")) {
        Some(opener) if is_at_end => SyntaxError::never_closed(bytes(opener), text),
        _ if is_at_end => {
            let end = text.trim_end().len();
            SyntaxError::new(end..end, diagnostic.message.as_ref())
        }
        _ => SyntaxError::new(place, diagnostic.message.as_ref()),
    }
}
