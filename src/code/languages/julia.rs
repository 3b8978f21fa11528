use tree_sitter::Node;

use super::lint::stray_closers;
use super::rules::*;
use super::{Language, Scoping};
use crate::code::Kind::*;
use crate::code::extract::text_of;
use crate::code::semantics::Import;

pub static JULIA: Language = Language {
    interpreters: &["julia"],
    lint: Some(|tree, text| stray_closers(tree, text, "identifier", &["end"])),
    scoping: Scoping {
        selves: &[],
        supers: &[],
        constructors: &[Scoping::TYPE_NAME],
        has_overloads: true,
        has_relative_imports: true,
        includes_files: true,
        standard_names: "Base Core",
        ..Scoping::SCRIPTS
    },
    ..Language::new(
        "julia",
        &["jl"],
        || tree_sitter_julia::LANGUAGE.into(),
        &[STRUCTURE, LOCALS, VALUES],
    )
};

/// A signature may lie in a result's type and in `where` clauses.
const PARAMETERS: &str = "^/*:argument_list/*|^/^/*:argument_list/*|^/^/^/*:argument_list/*|\
    ^/^/^/^/*:argument_list/*";
const IS_SHORT_FUNCTION: &str =
    "^:call_expression|^:where_expression|^:typed_expression/^:call_expression";

const STRUCTURE: &[NodeRule] = &[
    define("module_definition", Module).header("name"),
    define("struct_definition", Struct).name("*:type_head").header("*:type_head"),
    define("abstract_definition primitive_definition", Type).name("*:type_head"),
    define("function_definition", Function).name("*:signature").header("*:signature"),
    define("macro_definition", Macro).name("*:signature").header("*:signature"),
    define("assignment", Function)
        .name("^")
        .header("^")
        .when(IS_SHORT_FUNCTION)
        .parameters(PARAMETERS),
    define("assignment", Constant)
        .name("^")
        .value("$")
        .when("..:const_statement")
        .unless("../..:struct_definition"),
    define("assignment", Variable)
        .name("^")
        .value("$")
        .unless("..:argument_list,macro_argument_list,tuple_expression|../../../^=@enum"),
    define("identifier typed_expression", Field)
        .name(".")
        .when("..:struct_definition|..:const_statement"),
    define("macrocall_expression", Enum).name("$/^").when("^=@enum"),
    define("identifier assignment", Constant)
        .name(".:identifier|^")
        .when("..:macro_argument_list/../^=@enum|..:compound_statement/../../^=@enum"),
    import("using_statement import_statement", imports),
    import("call_expression", includes).when("^=include"),
    export("identifier", ".").name(".").when("..:export_statement"),
    export("macro_identifier", ".").name("$").when("..:export_statement"),
    closure(
        "let_statement for_statement while_statement do_clause arrow_function_expression quote_statement",
    ),
    comment("line_comment block_comment"),
    comment("string_literal").when("..:source_file,module_definition,struct_definition"),
    quoted("content"),
    statement("const_statement macro_argument_list macrocall_expression"),
    word("identifier operator"),
    path("field_expression", "value", "$"),
    through(
        "signature type_head call_expression typed_expression where_expression binary_expression",
        "^",
    ),
    through(
        "parametrized_type_expression parenthesized_expression quote_expression named_argument",
        "^",
    ),
    through("macro_identifier unary_typed_expression", "$"),
    through("open_tuple tuple_expression", "*"),
];

const LOCALS: &[NodeRule] = &[
    block("function_definition catch_clause comprehension_expression"),
    block("argument_list parenthesized_expression tuple_expression").when("*:for_clause"),
    bind("signature", "^:argument_list/*").when("^:argument_list"),
    bind("signature", PARAMETERS),
    bind("arrow_function_expression do_clause", "^:argument_list/*").when("^:argument_list"),
    bind("arrow_function_expression catch_clause", "^:identifier,typed_expression"),
    bind("for_binding", "^").when("..:for_statement"),
    bind(
        "comprehension_expression argument_list parenthesized_expression tuple_expression",
        "*:for_clause/*/^",
    ),
    bind("let_binding", "^").value("^^"),
    bind("local_statement", "^:!assignment"),
    ignored("unary_typed_expression"),
    ignored("open_tuple tuple_expression splat_expression").name("*"),
    branch("if_statement elseif_clause else_clause try_statement binary_expression"),
];

/// The types of the arguments choose among a function's methods, so their number is left open.
const VALUES: &[NodeRule] = &[
    call("call_expression broadcast_call_expression", "^").arguments("").piped(),
    call("macrocall_expression", "^").arguments("").piped().of_macro(),
    call("binary_expression", "$:identifier,field_expression")
        .when("^^=¦>,.¦>")
        .arguments("")
        .piped(),
    opaque("operator"),
];

fn imports<'a>(statement: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    let name_and_alias = |node: Node| match (node.kind(), node.named_child(0), node.named_child(1))
    {
        ("import_alias", Some(name), Some(alias)) => {
            (text_of(name, text), Some(text_of(alias, text)))
        }
        _ => (text_of(node, text), None),
    };
    let mut add = |name: &'a str, module: &'a str, item: Option<&'a str>| {
        let bare = |name: &'a str| name.trim_start_matches('@');
        imports.push(Import::new(statement, bare(name), module, item.map(bare)));
    };
    for clause in statement.named_children(&mut statement.walk()) {
        if let ("selected_import", Some(module)) = (clause.kind(), clause.named_child(0)) {
            for (item, alias) in
                clause.named_children(&mut clause.walk()).skip(1).map(name_and_alias)
            {
                add(alias.unwrap_or(item), text_of(module, text), Some(item));
            }
            continue;
        }
        let (path, alias) = name_and_alias(clause);
        match path.trim_start_matches('.').rsplit_once('.') {
            Some((module, item)) => add(alias.unwrap_or(item), module, Some(item)),
            None => add(alias.unwrap_or(path.trim_start_matches('.')), path, None),
        }
        if statement.kind() == "using_statement" {
            add(Import::ALL, path, None);
        }
    }
}

fn includes<'a>(call: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    // With `joinpath`, each string is a part of the path.
    let strings: Vec<_> = text_of(call, text).split('"').skip(1).step_by(2).collect();
    if !strings.is_empty() {
        imports.push(Import::new(call, Import::INCLUDE, strings.join("/"), None));
    }
}
