use std::cmp::Ordering;

use tree_sitter::{Node, Tree};

use super::lint::Faults;
use super::repair::{Patch, patched};
use super::rules::*;
use super::{Language, Modules, comment_runs};
use crate::code::Kind::*;
use crate::code::extract::{field_text, text_of, visit_nodes};
use crate::code::facts::Import;

pub static PYTHON: Language = Language {
    interpreters: &["python"],
    selves: &["self", "cls"],
    modules: Modules::Python,
    simplify: Some(|text| comment_runs::joined(text, "#")),
    repair: Some(|text| patched(text, &[TYPE_DEFAULT]).or_else(|| join_bracketed_lines(text))),
    lint: Some(lint),
    ..Language::new(
        "python",
        &["py", "pyi", "pyw"],
        || tree_sitter_python::LANGUAGE.into(),
        &[RULES],
    )
};

/// The default of a type parameter reads as a bound.
const TYPE_DEFAULT: Patch = (r"\b(?:def|class|type) \w+\[(?:[^\[\]=\n]|\[[^\]\n]*\])*(=)", b':');

const DOCSTRING: &str = "body/^:expression_statement/^:string";

const RULES: &[Rule] = &[
    define("function_definition", Function).doc(DOCSTRING).types("return_type"),
    define("class_definition", Class).doc(DOCSTRING).types("superclasses/*"),
    define("type_alias_statement", Type).name("left").when("left/^:identifier,generic_type"),
    // `type(a).b = c` reads as an alias.
    call("type_alias_statement", "*=type"),
    define("assignment", Variable)
        .name("left")
        .types("type|right:call/function|right:identifier,attribute")
        .constant_if_upper(),
    call("call", "function"),
    import("import_statement import_from_statement", imports),
    closure(
        "lambda list_comprehension set_comprehension dictionary_comprehension generator_expression",
    ),
    bind("parameters lambda_parameters", "*"),
    bind("typed_parameter", "^").types("type"),
    bind("typed_default_parameter", "name").types("type"),
    bind("default_parameter named_expression", "name"),
    bind("for_statement for_in_clause", "left"),
    bind("as_pattern", "alias/*").types("^:call/function"),
    comment("comment"),
    annotation("decorator"),
    wrapper("decorated_definition"),
    word("identifier"),
    word("string_content").when("..:type"),
    through("type", "^:string/*:string_content").when("^:string"),
    through("type", "^/left").when("^:binary_operator"),
    through("union_type", "*"),
    path("attribute", "object", "attribute"),
    through(
        "pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern",
        "*",
    ),
    through("type generic_type list_splat parenthesized_expression", "^"),
];

fn imports<'a>(node: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    let from = field_text(node, "module_name", text);
    let mut add = |name, module: &'a str, item| imports.push(Import::new(node, name, module, item));
    for imported in node.children_by_field_name("name", &mut node.walk()) {
        let name = field_text(imported, "name", text).unwrap_or(text_of(imported, text));
        let package = name.split('.').next().unwrap_or(name);
        match (from, field_text(imported, "alias", text)) {
            (Some(module), alias) => add(alias.unwrap_or(name), module, Some(name)),
            (None, Some(alias)) => add(alias, name, None),
            (None, None) => add(package, package, None),
        }
    }
    if let Some(module) = from.filter(|_| text_of(node, text).ends_with('*')) {
        add(Import::ALL, module, None);
    }
}

/// Within brackets Python ignores indentation, but the grammar may end the block at a line that
/// has too little. A text whose brackets do not match is left alone.
fn join_bracketed_lines(text: &str) -> Option<Vec<u8>> {
    let mut joined = text.as_bytes().to_vec();
    let (mut at, mut depth) = (0, 0u32);
    while let Some(rest) = text.as_bytes().get(at..).filter(|rest| !rest.is_empty()) {
        let length = match rest[0] {
            b'"' | b'\'' => string_length(rest)?,
            b'#' => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            _ => 1,
        };
        match rest[0] {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            b'#' | b'\n' | b'\\' if depth > 0 => joined[at..at + length].fill(b' '),
            _ => {}
        }
        at += length;
    }
    (depth == 0).then_some(joined)
}

fn string_length(text: &[u8]) -> Option<usize> {
    let quote = &text[..if text.starts_with(&[text[0]; 3]) { 3 } else { 1 }];
    let mut at = quote.len();
    while !text.get(at..)?.starts_with(quote) {
        at += if text.get(at) == Some(&b'\\') { 2 } else { 1 };
    }
    Some(at + quote.len())
}

const OPERATORS: [&str; 12] = ["=", "+=", "+", "-", "/", "%", "==", "!=", ".", "and", "or", "not"];

/// What Python rejects and the grammar does not: above all, wrong indentation.
fn lint<'tree>(tree: &'tree Tree, text: &str) -> Faults<'tree> {
    let mut faults = Vec::new();
    let mut levels = vec![(0, 0)];
    let (mut brackets, mut previous) = (0u32, None::<Node>);
    visit_nodes(tree, |node| {
        // The grammar also reads Python 2.
        let is_print = node.kind() == "print_statement" && !text_of(node, text).contains(">>");
        if is_print || node.kind() == "exec_statement" {
            faults.push((node, "missing parentheses in a call"));
        }
        let is_handler = |clause: Node| {
            matches!(clause.kind(), "except_clause" | "except_group_clause" | "finally_clause")
        };
        if node.kind() == "try_statement" && !node.children(&mut node.walk()).any(is_handler) {
            faults.push((node, "expected an except or finally block"));
        }
        let is_token = node.child_count() == 0 || node.kind() == "string";
        if !is_token
            || node.byte_range().is_empty()
            || matches!(node.kind(), "comment" | "line_continuation" | "module")
        {
            return !is_token;
        }
        let gap = &text[previous.map_or(0, |token| token.end_byte())..node.start_byte()];
        let is_continued = gap.trim_start().starts_with('\\');
        if brackets == 0 && (previous.is_none() || (gap.contains('\n') && !is_continued)) {
            let indent = widths(gap.rsplit(['\n', '\x0c', '\u{feff}']).next().unwrap_or(gap));
            let dangling =
                previous.filter(|token| !token.is_named() && OPERATORS.contains(&token.kind()));
            faults.extend(dangling.map(|token| (token, "the line ends in an operator")));
            let opens_block = previous.is_some_and(|token| token.kind() == ":");
            faults.extend(step(&mut levels, indent, opens_block).map(|fault| (node, fault)));
        }
        match node.kind() {
            "(" | "[" | "{" => brackets += 1,
            ")" | "]" | "}" => brackets = brackets.saturating_sub(1),
            _ => {}
        }
        previous = Some(node);
        false
    });
    let unfinished = previous.filter(|token| token.kind() == ":" && brackets == 0);
    faults.extend(unfinished.map(|token| (token, "expected an indented block")));
    faults
}

/// Python measures with tab stops of 8 and of 1, and demands that both give the same blocks.
fn widths(indent: &str) -> (usize, usize) {
    let wide = indent
        .bytes()
        .fold(0, |width, byte| if byte == b'\t' { width / 8 * 8 + 8 } else { width + 1 });
    (wide, indent.len())
}

/// Moves the stack of open indentations to a new line's.
fn step(
    levels: &mut Vec<(usize, usize)>,
    indent: (usize, usize),
    opens_block: bool,
) -> Option<&'static str> {
    let open = levels.len();
    levels.retain(|level| level.0 <= indent.0);
    let level = levels.last().copied().unwrap_or_default();
    let has_closed = levels.len() < open;
    if indent.0 > level.0 {
        levels.push(indent);
    }
    match indent.0.cmp(&level.0) {
        order if order != indent.1.cmp(&level.1) => Some("inconsistent use of tabs and spaces"),
        Ordering::Greater if has_closed => Some("unindent does not match any outer level"),
        Ordering::Greater if !opens_block => Some("unexpected indent"),
        Ordering::Equal if opens_block => Some("expected an indented block"),
        _ => None,
    }
}
