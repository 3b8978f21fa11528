//! The rules of C, which C++ shares.

use crate::code::Kind::*;
use crate::code::languages::rules::*;

pub const PROTOTYPE: &str = "declarator:function_declarator/declarator:identifier\
    |declarator:pointer_declarator/declarator:function_declarator/declarator:identifier";

/// Pointers and arrays are not told from what they hold.
pub const TYPE: &str = "type:!placeholder_type_specifier";

const PARAMETERS: &str = "declarator/parameters/*|declarator/declarator/parameters/*|declarator/declarator/declarator/parameters/*";

pub const RULES: &[NodeRule] = &[
    // A prototype in a function is no variable that could hide the function.
    pass("declaration").when("..:compound_statement").also(PROTOTYPE),
    // A loop macro with one argument, `for_each(x) {}`, reads as a definition of `x`.
    call("function_definition", "type").when("declarator:parenthesized_declarator/^:identifier"),
    define("function_definition", Function)
        .name("declarator")
        .unless("declarator:identifier")
        .types("type")
        .parameters(PARAMETERS),
    define("struct_specifier union_specifier", Struct).when("body"),
    define("enum_specifier", Enum).when("body"),
    define("enumerator", Constant).even_local(),
    // The fields of a struct without a name lie in the type that names it.
    define("type_definition", Type)
        .name("declarator*")
        .when("type/body")
        .unless("type/name")
        .distinct(),
    define("type_definition", Type).name("declarator*").types("type"),
    define("field_declaration", Field).name("declarator*").types("type"),
    define("declaration", Constant).name("declarator*").when("*=constexpr").dotted().types("type"),
    define("declaration", Variable).name("declarator*").dotted().types("type"),
    define("preproc_def preproc_function_def", Macro),
    mark("function_definition declaration", Mark::FilePrivate)
        .when("..:translation_unit,declaration_list")
        .also("*=static"),
    mark("preproc_def preproc_function_def", Mark::FilePrivate),
    call("call_expression", "function"),
    text("preproc_arg").when("..:preproc_def,preproc_function_def"),
    closure("compound_statement for_statement"),
    parameter("parameter_declaration", "declarator").types(TYPE).unless(".=void"),
    comment("comment"),
    quoted("string_literal"),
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
    path("field_expression", "argument", "field"),
    same("struct_specifier union_specifier", "name"),
    same("type_descriptor", "type"),
    same("parenthesized_expression", "^"),
    same("pointer_expression subscript_expression", "argument"),
    cast("cast_expression", "type"),
    builtin("primitive_type sized_type_specifier", "primitive"),
];
