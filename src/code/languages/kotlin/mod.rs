mod simplify;

use super::Language;
use super::rules::*;
use crate::code::Kind::*;

pub static KOTLIN: Language = Language {
    simplify: Some(|text| Some(simplify::simplify(text))),
    ..Language::new("kotlin", &["kt", "kts"], || tree_sitter_kotlin_ng::LANGUAGE.into(), &[RULES])
};

const MEMBERS: &str = "*:class_body,enum_class_body";
const BASES: &str = "*:delegation_specifiers/*/^";
const VARIABLES: &str = "*:variable_declaration,multi_variable_declaration";
const THEIR_TYPE: &str = "*:variable_declaration/*:user_type,nullable_type|*:call_expression/^";

const RULES: &[Rule] = &[
    define("class_declaration", Interface).when("*:interface").body(MEMBERS).types(BASES),
    define("class_declaration", Enum).when("*:modifiers/*=enum").body(MEMBERS).types(BASES),
    define("class_declaration object_declaration companion_object", Class)
        .body(MEMBERS)
        .types(BASES),
    define("enum_entry", Constant).name("*:identifier").body(MEMBERS),
    define("type_alias", Type).name("type"),
    define("function_declaration", Function).body("*:function_body"),
    define("secondary_constructor", Method).name("*:constructor").body("*:block"),
    define("property_declaration", Constant).name(VARIABLES).when("*:modifiers/*=const"),
    define("property_declaration", Variable)
        .name(VARIABLES)
        .body("*:getter,setter")
        .types(THEIR_TYPE),
    define("class_parameter", Field)
        .name("^:identifier|^^:identifier")
        .when("*:val,var")
        .types("*:user_type,nullable_type"),
    call("call_expression", "^"),
    call("constructor_invocation", "^"),
    call("infix_expression", "^^"),
    closure("lambda_literal anonymous_function anonymous_initializer getter setter block"),
    bind("parameter class_parameter", "*:identifier").types("*:user_type,nullable_type"),
    bind("lambda_parameters for_statement", VARIABLES),
    comment("line_comment block_comment"),
    word("identifier"),
    through("navigation_expression unary_expression", "$"),
    through("variable_declaration user_type", "*:identifier"),
    through("multi_variable_declaration", "*"),
    through("nullable_type constructor_invocation explicit_delegation", "^"),
];
