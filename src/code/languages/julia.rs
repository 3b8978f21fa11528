use super::Language;
use super::lint::stray_closers;
use super::rules::*;
use crate::code::Kind::*;

pub static JULIA: Language = Language {
    interpreters: &["julia"],
    lint: Some(|tree, text| stray_closers(tree, text, "identifier", &["end"])),
    scoping: super::Scoping { selves: &[], ..super::Scoping::CLASSES },
    ..Language::new("julia", &["jl"], || tree_sitter_julia::LANGUAGE.into(), &[RULES])
};

const IS_SHORT_FUNCTION: &str =
    "^:call_expression|^:where_expression|^:typed_expression/^:call_expression";

const RULES: &[Rule] = &[
    define("module_definition", Module).header("name"),
    define("struct_definition", Struct).name("*:type_head").header("*:type_head"),
    define("abstract_definition primitive_definition", Type).name("*:type_head"),
    define("function_definition", Function).name("*:signature").header("*:signature"),
    define("macro_definition", Macro).name("*:signature").header("*:signature"),
    define("assignment", Function).name("^").header("^").when(IS_SHORT_FUNCTION),
    define("assignment", Constant)
        .name("^")
        .when("..:const_statement")
        .unless("../..:struct_definition"),
    define("assignment", Variable)
        .name("^")
        .unless("..:argument_list,macro_argument_list,tuple_expression|../../../^=@enum"),
    define("identifier typed_expression", Field)
        .name(".")
        .when("..:struct_definition|..:const_statement"),
    define("macrocall_expression", Enum).name("$/^").when("^=@enum"),
    define("identifier assignment", Constant)
        .name(".:identifier|^")
        .when("..:macro_argument_list/../^=@enum|..:compound_statement/../../^=@enum"),
    call("call_expression broadcast_call_expression macrocall_expression", "^"),
    closure(
        "let_statement for_statement while_statement do_clause arrow_function_expression quote_statement",
    ),
    bind("signature", "^/*:argument_list/*"),
    comment("line_comment block_comment"),
    comment("string_literal").when("..:source_file,module_definition,struct_definition"),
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
