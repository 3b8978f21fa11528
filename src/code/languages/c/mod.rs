//! C, and C++, whose grammar extends it.

mod code;
mod macros;
pub mod preprocessor;

use super::Language;
use super::rules::*;
use crate::code::Kind::*;
use preprocessor::{Dialect, simplify};

pub static C: Language = Language {
    accessors: &[".", "->"],
    dialect: Some(|path, text| is_cpp_header(path, text).then_some(&CPP)),
    simplify: Some(|text| Some(simplify(text, Dialect::C))),
    excuses: macros::may_be_macro,
    ..Language::new("c", &["c", "h"], || tree_sitter_c::LANGUAGE.into(), &[RULES])
};

pub static CPP: Language = Language {
    accessors: &[".", "->", "::"],
    simplify: Some(|text| Some(simplify(text, Dialect::Cpp))),
    excuses: macros::may_be_macro,
    ..Language::new(
        "cpp",
        &["cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "ipp", "tpp", "inl"],
        || tree_sitter_cpp::LANGUAGE.into(),
        &[CPP_RULES, RULES],
    )
};

fn is_cpp_header(path: &str, text: &str) -> bool {
    let starts =
        ["class ", "namespace ", "template <", "template<", "using ", "public:", "private:"];
    let is_code =
        |line: &str| line.ends_with(['{', '}', ';', '>', ':']) || line.split(' ').count() == 2;
    let is_cpp = |line: &str| {
        starts.iter().any(|start| line.starts_with(start)) && is_code(line)
            || line.starts_with("std::")
    };
    path.ends_with(".h") && text.lines().map(str::trim).any(is_cpp)
}

const BASES: &str = "*:base_class_clause/*";

const RULES: &[Rule] = &[
    // A loop macro with one argument, `for_each(x) {}`, reads as a definition of `x`.
    call("function_definition", "type").when("declarator:parenthesized_declarator/^:identifier"),
    define("function_definition", Function).name("declarator").unless("declarator:identifier"),
    define("struct_specifier union_specifier", Struct).when("body").types(BASES),
    define("enum_specifier", Enum).when("body"),
    define("enumerator", Constant).even_local(),
    define("type_definition", Type).name("declarator*"),
    define("field_declaration", Field).name("declarator*"),
    define("declaration", Constant).name("declarator*").when("*=constexpr").dotted(),
    define("declaration", Variable).name("declarator*").dotted(),
    define("preproc_def preproc_function_def", Macro),
    call("call_expression", "function"),
    text("preproc_arg").when("..:preproc_def,preproc_function_def"),
    closure("compound_statement for_statement"),
    bind("parameter_declaration optional_parameter_declaration", "declarator"),
    comment("comment"),
    statement("declaration type_definition field_declaration").when("type/body"),
    word("identifier field_identifier type_identifier"),
    // `typedef unsigned char uint8_t;`
    word("primitive_type"),
    through("function_declarator", "declarator")
        .unless("declarator:parenthesized_declarator/^:pointer_declarator")
        .callable(),
    through(
        "function_declarator pointer_declarator array_declarator init_declarator",
        "declarator",
    ),
    through("parenthesized_declarator reference_declarator", "$"),
    through("attributed_declarator", "^"),
    through("parenthesized_expression", "^:pointer_expression/argument"),
    through("field_expression", "field"),
];

const CPP_RULES: &[Rule] = &[
    define("class_specifier", Class).when("body").types(BASES),
    define("namespace_definition", Module),
    define("alias_declaration", Type).types("type/type"),
    define("concept_definition", Interface),
    define("field_declaration", Constant).name("declarator*").when("*=constexpr"),
    call("new_expression", "type"),
    // `Lock lock(mutex);` calls a constructor.
    call("init_declarator", "../type:type_identifier,qualified_identifier,template_type")
        .when("value:argument_list,initializer_list")
        .unless("*=="),
    call("compound_literal_expression", "type:type_identifier,qualified_identifier,template_type"),
    call("function_declarator", "../type:type_identifier,qualified_identifier,template_type")
        .when("..:declaration/..:compound_statement"),
    // A friend's declaration defines nothing.
    closure("friend_declaration").unless("*:function_definition"),
    closure("lambda_expression"),
    bind("for_range_loop", "declarator"),
    annotation("attribute_declaration"),
    wrapper("template_declaration"),
    word("namespace_identifier nested_namespace_specifier destructor_name operator_name"),
    path("qualified_identifier", "scope", "name"),
    through("template_function template_method template_type", "name"),
    through("operator_cast", "type").callable(),
    through("dependent_name", "^"),
];
