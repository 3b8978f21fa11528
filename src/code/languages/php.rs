use super::rules::*;
use super::{Language, comment_runs};
use crate::code::Kind::*;

pub static PHP: Language = Language {
    interpreters: &["php"],
    accessors: &["->", "::"],
    simplify: Some(|text| comment_runs::joined(text, "//")),
    scoping: super::Scoping { selves: &["$this", "self", "static"], ..super::Scoping::CLASSES },
    ..Language::new("php", &["php", "phtml"], || tree_sitter_php::LANGUAGE_PHP.into(), &[RULES])
};

const BASES: &str = "*:base_clause,class_interface_clause/*";

const RULES: &[Rule] = &[
    define("namespace_definition", Module),
    define("class_declaration", Class).types(BASES),
    define("interface_declaration trait_declaration", Interface).types(BASES),
    define("enum_declaration", Enum).types(BASES),
    define("enum_case", Constant),
    define("function_definition", Function).types("return_type"),
    define("method_declaration", Method).types("return_type"),
    define("const_declaration", Constant).name("*:const_element/^").even_local(),
    define("property_declaration", Field)
        .name("*:property_element/name")
        .types("type")
        .even_local(),
    define("property_promotion_parameter", Field).types("type").of_outer_type(),
    define("function_call_expression", Constant)
        .name("arguments/^/^/^:string_content")
        .when("function=define")
        .even_local(),
    define("assignment_expression", Variable)
        .name("left:variable_name")
        .types("right:object_creation_expression/^"),
    call("function_call_expression", "function:name,qualified_name"),
    call(
        "member_call_expression nullsafe_member_call_expression scoped_call_expression",
        "name:name",
    ),
    call("object_creation_expression", "^:name,qualified_name"),
    closure("anonymous_function arrow_function"),
    bind("simple_parameter variadic_parameter", "name").types("type"),
    comment("comment"),
    annotation("attribute_list"),
    statement("expression_statement"),
    word("name namespace_name"),
    word("string_content").when("..:function_call_expression"),
    through("variable_name qualified_name by_ref named_type optional_type", "$"),
];
