use tree_sitter::Node;

use super::repair::{Patch, patched};
use super::rules::*;
use super::{Language, Scoping, prelude};
use crate::code::Kind::*;
use crate::code::extract::text_of;
use crate::code::semantics::{Import, Space};

pub static JAVA: Language = Language {
    accessors: &[".", "::"],
    scoping: Scoping {
        keeps_functions_apart: true,
        // Only types lie in a package, however their names are used.
        after_keyword: &[Space::Type, Space::Value, Space::Callee],
        prelude: Some(&prelude::JAVA),
        root_type: Some("Object"),
        standard_names: STANDARD_NAMES,
        plain_names: "Double Integer Long Math String StringBuilder",
        ..Scoping::CLASSES
    },
    repair: Some(|text| patched(text, PATCHES)),
    ..Language::new(
        "java",
        &["java"],
        || tree_sitter_java::LANGUAGE.into(),
        &[STRUCTURE, LOCALS, EXPRESSIONS, PARTS],
    )
};

pub(super) const STANDARD_NAMES: &str = "java javax Boolean Byte Character ClassLoader Double Float Integer Long Math Number \
    Runtime Short System Thread Void";

const PATCHES: &[Patch] = &[
    (r"(?:instanceof|case) ((?:\w+\.)+)\w+\(", b'_'),
    (r"case (final) ", b' '),
    (r"import (module) ", b' '),
    // Since Java 25, statements may come before the call of another constructor.
    (r"[;}]\s*(?://.*\s*)*(s)uper\(", b'_'),
    (r"[;}]\s*(?://.*\s*)*(t)his\(", b'_'),
];

const BASES: &str = "*:superclass,super_interfaces,extends_interfaces/^";

const PARTS: &[NodeRule] = &[
    lambda("lambda_expression"),
    literal("string_literal"),
    joined("binary_expression").when("operator=+"),
    carrier("argument_list annotation_argument_list"),
    keyword("element_value_pair", "key", "value"),
    listing("element_value_array_initializer"),
    holder("variable_declarator", "name"),
    attribute("annotation marker_annotation", "name"),
];

const STRUCTURE: &[NodeRule] = &[
    define("class_declaration record_declaration", Class).parameters("").types(BASES),
    define("interface_declaration annotation_type_declaration", Interface).types(BASES),
    define("enum_declaration", Enum).types(BASES),
    define("method_declaration annotation_type_element_declaration", Method).types("type"),
    define("constructor_declaration compact_constructor_declaration", Method),
    define("enum_constant", Constant).even_local(),
    define("constant_declaration", Constant).name("declarator*").types("type"),
    define("field_declaration", Constant)
        .name("declarator*")
        .when("^/*:static")
        .also("^/*:final")
        .types("type")
        .even_local(),
    define("field_declaration", Field).name("declarator*").types("type").even_local(),
    define("formal_parameter", Field).when("../..:record_declaration").types("type"),
    define("module_declaration", Module),
    mark("formal_parameter", Mark::Getter).when("../..:record_declaration"),
    // Neither kind of method overrides another.
    mark("method_declaration", Mark::Static).when("^/*:static,private"),
    mark("method_declaration field_declaration", Mark::FilePrivate).when("^/*:private"),
    package("package_declaration", "$"),
    import("import_declaration", imports),
    closure("lambda_expression").parameters("parameters:identifier|parameters/*"),
    block(
        "block constructor_body for_statement enhanced_for_statement catch_clause try_with_resources_statement",
    ),
    block("switch_block switch_rule"),
    comment("line_comment block_comment"),
    quoted("string_literal"),
    annotation("annotation marker_annotation"),
    word("identifier type_identifier this super"),
    word("scoped_identifier").when("..:module_declaration"),
    path("field_access", "object", "field"),
    path("scoped_type_identifier", "^", "$"),
    through("variable_declarator", "name"),
    through("generic_type", "^"),
];

const LOCALS: &[NodeRule] = &[
    parameter("formal_parameter", "name").when("type=var"),
    parameter("formal_parameter", "name").types("type"),
    parameter("spread_parameter", "$").types("*:!modifiers,variable_declarator").rest("array"),
    type_parameter("type_parameter", "*:type_identifier").types("*:type_bound/*"),
    bind("variable_declarator", "name")
        .when("..:local_variable_declaration/type=var")
        .value("value"),
    bind("variable_declarator", "name").when("..:local_variable_declaration").also("dimensions"),
    bind("variable_declarator", "name").when("..:local_variable_declaration").types("../type"),
    bind("enhanced_for_statement", "name")
        .when("type=var")
        .value("value")
        .implying("iterator.next"),
    bind("resource", "name").when("type=var").value("value"),
    bind("enhanced_for_statement resource", "name").types("type").value("value"),
    bind("catch_formal_parameter", "name").types("*:catch_type/*"),
    bind("if_statement", "condition/^/name")
        .when("condition/^:instanceof_expression")
        .types("condition/^/right")
        .body("consequence"),
    bind("instanceof_expression", "name").types("right").unless("../..:if_statement"),
    bind("type_pattern record_pattern_component", "$:identifier").types("^"),
    own_self("class_body").when("..:object_creation_expression").types("../type"),
    own_self("class_body").when("..:enum_constant").types("../../../name"),
];

const EXPRESSIONS: &[NodeRule] = &[
    call("method_invocation", "name").owner("object").generics("type_arguments/*"),
    call("object_creation_expression", "type").constructs(),
    call("explicit_constructor_invocation", "constructor").implicit(),
    cast("field_access", "object").when("field:this"),
    cast("cast_expression", "type"),
    same("parenthesized_expression", "^"),
    same("annotated_type", "$"),
    same("wildcard", "$:!super").unless("*:super"),
    same("assignment_expression", "left"),
    same("ternary_expression", "consequence+alternative"),
    all_of("type_list", "*"),
    applied("generic_type", "^", "$/*"),
    implied("array_access", "array", "item"),
    function("lambda_expression").value("body:!block"),
    builtin("array_type", "array").arguments("element"),
    builtin("array_creation_expression", "array").arguments("type"),
    builtin("class_literal", "Class").arguments("^"),
    builtin("string_literal", "String"),
    builtin("binary_expression", "String").when("left+right:string_literal"),
    builtin("integral_type", "long").when(".=long"),
    builtin("integral_type", "char").when(".=char"),
    builtin("character_literal", "char"),
    builtin("integral_type decimal_integer_literal hex_integer_literal", "int"),
    builtin("floating_point_type decimal_floating_point_literal", "double"),
    builtin("boolean_type true false", "boolean"),
    nothing("null_literal"),
];

fn imports<'a>(node: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    let mut cursor = node.walk();
    let Some(path) =
        node.named_children(&mut cursor).find(|child| child.kind().ends_with("identifier"))
    else {
        return;
    };
    let path = text_of(path, text);
    if text_of(node, text).contains('*') {
        imports.push(Import::new(node, Import::ALL, path, None));
    } else if let Some((module, item)) = path.rsplit_once('.') {
        imports.push(Import::new(node, item.trim(), module, Some(item.trim())));
    }
}
