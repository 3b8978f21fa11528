//! The rules that TypeScript adds. They come before those of JavaScript.

use crate::code::Kind::*;
use crate::code::languages::rules::*;

const INLINE_TYPE: &str = "../..:type_annotation,type_arguments,constraint,as_expression";

pub const STRUCTURE: &[NodeRule] = &[
    define("function_signature", Function).types("return_type"),
    define("interface_declaration", Interface).types("*:extends_type_clause/type*"),
    define("type_alias_declaration", Type).types("value"),
    define("import_alias", Constant).name("^").value("$"),
    define("enum_declaration", Enum),
    define("enum_assignment", Constant).even_local(),
    define("property_identifier", Constant).name(".").when("..:enum_body"),
    define("internal_module module", Module),
    define("method_signature abstract_method_signature", Method)
        .unless(INLINE_TYPE)
        .types("return_type"),
    define("property_signature", Field).unless(INLINE_TYPE).types("type"),
    define("required_parameter optional_parameter", Field)
        .name("pattern")
        .when("*:accessibility_modifier,readonly")
        .types("type")
        .value("value")
        .of_outer_type(),
    // A class declares its fields, so an assignment creates none.
    pass("assignment_expression")
        .when("left/object:this")
        .unless("right:arrow_function,function_expression"),
    mark("interface_declaration type_alias_declaration", Mark::Structural),
    // Members of the types in it belong to no definition.
    closure("type_annotation type_arguments type_parameters as_expression satisfies_expression")
        .unless("^:object"),
    // An interface that can be called builds on the type of that function.
    inherit("call_signature", ".").when("..:interface_body"),
    wrapper("ambient_declaration"),
    word("nested_identifier").when("..:internal_module,module"),
    path("nested_identifier", "object", "property"),
    path("nested_type_identifier", "module", "name"),
    parameter("required_parameter", "pattern").when("pattern:this").types("type").receiver(),
    parameter("required_parameter", "pattern/^")
        .when("pattern:rest_pattern")
        .types("type")
        .rest(""),
    parameter("required_parameter", "pattern").types("type").value("value"),
    parameter("optional_parameter", "pattern").types("type").optional(),
    type_variable("infer_type mapped_type_clause", "^"),
    type_parameter("type_parameter", "name").types("constraint/^"),
];

pub const TYPES: &[NodeRule] = &[
    // The grammar hangs a `!` on the whole of `a && !b.c`.
    same(
        "non_null_expression",
        "^:unary_expression/argument|^:binary_expression/right:unary_expression/argument|^:binary_expression/right|^",
    ),
    builtin("template_literal_type index_type_query", "String"),
    implied("lookup_type", "^", "__index").when("$=number"),
    same(
        "type_annotation parenthesized_type readonly_type optional_type literal_type satisfies_expression",
        "^",
    ),
    builtin("type_predicate_annotation", "__Predicate")
        .when("^/name:identifier")
        .arguments("^/type"),
    builtin("type_predicate", "__Predicate").when("name:identifier").arguments("type"),
    same("instantiation_expression", "^"),
    same("union_type", "*"),
    same("conditional_type", "consequence+alternative"),
    all_of("intersection_type implements_clause", "*"),
    applied("extends_clause", "value", "type_arguments/*").when("type_arguments"),
    same("extends_clause", "value"),
    applied("generic_type", "name", "type_arguments/*"),
    same("as_expression", "^").when("*:const"),
    cast("as_expression", "$"),
    cast("type_assertion", "^/^"),
    as_value("type_query", "^"),
    as_value("this_type", ".").in_types(),
    class_of("constructor_type", "type"),
    function("function_type call_signature").parameters("parameters/*").types("return_type"),
    tuple("tuple_type", "*").when("^^").unless("*:rest_type"),
    same("required_parameter optional_parameter", "type"),
    builtin("object_type", "Record").when("^:index_signature").unless("^^").arguments("^/^&^/type"),
    record("object_type", "*"),
    entry("property_signature", "name").types("type"),
    entry("method_signature", "name"),
    builtin("array_type", "Array").arguments("^"),
    builtin("predefined_type", "String").when(".=string"),
    builtin("predefined_type", "Number").when(".=number,boolean,bigint"),
    nothing("predefined_type").when(".=void,never"),
];
