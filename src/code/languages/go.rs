use tree_sitter::Node;

use super::repair::patched;
use super::rules::*;
use super::{Language, Modules, Scoping, prelude};
use crate::code::Kind::*;
use crate::code::extract::field_text;
use crate::code::semantics::Import;

pub static GO: Language = Language {
    scoping: Scoping {
        modules: Modules::Go,
        selves: &[],
        supers: &[],
        embeds_bases: true,
        plain_names: "*",
        prelude: Some(&prelude::GO),
        standard_names: "bool byte complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string \
            uint uint8 uint16 uint32 uint64 uintptr append cap clear close copy delete len make max min new panic print println",
        ..Scoping::PLAIN
    },
    // Since Go 1.26, `new` also takes a value.
    repair: Some(|text| patched(text, &[(r#"\b(n)ew\((?:[-\d"]|[\w.]+\()"#, b'_')])),
    ..Language::new(
        "go",
        &["go"],
        || tree_sitter_go::LANGUAGE.into(),
        &[STRUCTURE, LOCALS, EXPRESSIONS, PARTS],
    )
};

const PARTS: &[NodeRule] = &[
    lambda("func_literal"),
    literal("interpreted_string_literal raw_string_literal"),
    joined("binary_expression").when("operator=+"),
    carrier("argument_list expression_list literal_element"),
    keyword("keyed_element", "key/^", "value"),
    listing("literal_value"),
    holder("short_var_declaration assignment_statement", "left/^"),
    holder("var_spec", "name"),
];

const STRUCTURE: &[NodeRule] = &[
    define("function_declaration", Function).types("result"),
    define("method_declaration", Method).owner("receiver/^/type").types("result"),
    define("method_elem", Method).types("result"),
    // A struct has the members of the fields that it embeds, which are those that start with their type.
    define("type_spec", Struct)
        .when("type:struct_type")
        .body("type/^")
        .types("type/^/*/^:type_identifier,qualified_type,generic_type"),
    define("type_spec", Interface)
        .when("type:interface_type")
        .header("type/*:interface")
        .types("type/*:type_elem/^"),
    define("type_spec", Type).types("type").distinct(),
    define("type_alias", Type).types("type"),
    define("field_declaration", Field).name("name*|type:qualified_type/name|type").types("type"),
    define("const_spec", Constant).name("name*").types("type"),
    // Of several names, none takes the whole value.
    define("var_spec", Variable).name("name*").when("^^:identifier").types("type"),
    define("var_spec", Variable).name("name*").types("type").value("value"),
    mark("type_spec", Mark::Structural).when("type:interface_type"),
    package("package_clause", "^"),
    import("import_spec", imports),
    closure("func_literal").parameters("parameters/*"),
    block("block if_statement for_statement expression_switch_statement type_switch_statement"),
    block("expression_case type_case default_case communication_case function_type"),
    block("struct_type").unless("..:type_spec"),
    comment("comment"),
    quoted("interpreted_string_literal raw_string_literal"),
    statement("type_declaration const_declaration var_declaration"),
    word("identifier field_identifier type_identifier package_identifier").unless(".=_"),
    path("selector_expression", "operand", "field"),
    path("qualified_type", "package", "name"),
    through("pointer_type parenthesized_expression", "^"),
    through("generic_type type_instantiation_expression", "type"),
    // `f[T]()` reads as an index.
    through("unary_expression index_expression", "operand"),
];

const LOCALS: &[NodeRule] = &[
    parameter("parameter_declaration", "name*").types("type"),
    parameter("variadic_parameter_declaration", "name").types("type").rest("slice"),
    type_parameter("type_parameter_declaration", "name*").types("type"),
    type_variable("type_elem", "^").when("../../../../@receiver|../../../../../@receiver"),
    bind("parameter_declaration", "name*").when("../@receiver|../@result").types("type"),
    bind("short_var_declaration", "left").value("right"),
    // No assignment changes a type, but one may change which function a variable calls.
    assign("assignment_statement", "left/^:identifier", "right/^")
        .when("right/^:identifier")
        .unless("left/^^"),
    bind("receive_statement", "left").when("*=:=").value("right"),
    bind("range_clause", "left").value("right").implying("__range"),
    bind("type_switch_statement", "alias/*").value("value"),
    bind("type_case", "../alias/*").types("type*"),
    positions("expression_list", "*").when("..:range_clause").distinct(),
    positions("expression_list", "*"),
];

const EXPRESSIONS: &[NodeRule] = &[
    made("call_expression", "arguments/^").when("function=new"),
    cast("call_expression", "arguments/^").when("function=make"),
    same("call_expression", "arguments/^").when("function=append"),
    call("call_expression", "function").generics("type_arguments/*"),
    // `f[T](x)` reads as a conversion.
    call("type_conversion_expression", "type:generic_type")
        .when("type:generic_type")
        .arguments("operand")
        .generics("type/type_arguments/*"),
    cast("type_conversion_expression type_assertion_expression", "type"),
    made("composite_literal", "type"),
    made("pointer_type", "^").when("^:qualified_type"),
    same("pointer_type parenthesized_type parenthesized_expression type_elem type_constraint", "*"),
    opaque("type_identifier").when(".=any,comparable"),
    applied("generic_type", "type", "type_arguments/*"),
    builtin("slice_type array_type implicit_length_array_type", "slice").arguments("element"),
    builtin("map_type", "mapping").arguments("key+value"),
    builtin("channel_type", "channel").arguments("value"),
    builtin(
        "interpreted_string_literal raw_string_literal int_literal float_literal rune_literal true false",
        "basic",
    ),
    function("function_type func_literal").parameters("parameters/*").types("result"),
    all_of("interface_type", "*:type_elem").unless("*:method_elem"),
    record("struct_type", "^/*"),
    entry("field_declaration", "name").types("type"),
    tuple("parameter_list", "").parameters("*"),
    tuple("expression_list", "*"),
    implied("unary_expression", "operand", "__index").when("operator=<-"),
    same("unary_expression slice_expression", "operand"),
    implied("index_expression", "operand", "__index"),
    unplaced("variadic_argument"),
    nothing("nil"),
];

fn imports<'a>(node: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    let path = field_text(node, "path", text).unwrap_or_default().trim_matches(['"', '`']);
    let is_version = |segment: &str| {
        segment.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let package = path.rsplit('/').find(|segment| !is_version(segment)).unwrap_or(path);
    let name = field_text(node, "name", text).unwrap_or(package);
    imports.push(Import::new(node, if name == "." { Import::ALL } else { name }, path, None));
}
