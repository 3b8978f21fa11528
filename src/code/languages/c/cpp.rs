//! The rules that C++ puts before those of C.

use tree_sitter::Node;

use super::common::{PROTOTYPE, TYPE};
use crate::code::Kind::{self, *};
use crate::code::extract::{field_text, text_of};
use crate::code::languages::rules::*;
use crate::code::semantics::Import;

const BASES: &str = "*:base_class_clause/*:!access_specifier,attribute_declaration";
const PARAMETERS: &str = "declarator/parameters/*&declarator/parameters/*:...\
    |declarator/$/parameters/*&declarator/$/parameters/*:...|declarator/$/$/parameters/*";
const RESULT: &str = "type:!placeholder_type_specifier|declarator/*:trailing_return_type/^";

const fn declare(nodes: &'static str, kind: Kind) -> NodeRule {
    define(nodes, kind).generics("..:template_declaration/parameters/*").parameters(PARAMETERS)
}

pub const STRUCTURE: &[NodeRule] = &[
    pass("declaration").when("..:compound_statement").also(PROTOTYPE),
    declare("class_specifier", Class).when("body").types(BASES),
    declare("struct_specifier union_specifier", Struct).when("body").types(BASES),
    define("namespace_definition", Module),
    declare("alias_declaration", Type).types("type"),
    define("concept_definition", Interface),
    declare("function_definition", Function)
        .name("declarator")
        .unless("declarator:identifier|declarator:parenthesized_declarator/^:identifier")
        .types(RESULT),
    declare("field_declaration", Constant).name("declarator*").when("*=constexpr").types(RESULT),
    declare("field_declaration", Field).name("declarator*").types(RESULT),
    declare("declaration", Constant).name("declarator*").when("*=constexpr").dotted().types(RESULT),
    declare("declaration", Variable)
        .name("declarator*")
        .dotted()
        .types(RESULT)
        .value("declarator*/value|value"),
    mark("function_definition declaration", Mark::FilePrivate)
        .when("../..:namespace_definition")
        .unless("../../name"),
    mark("function_definition field_declaration", Mark::Static)
        .when("..:field_declaration_list")
        .also("*=static"),
    mark("function_definition field_declaration declaration", Mark::Virtual)
        .when("..:field_declaration_list")
        .also("*:virtual|declarator/*:virtual_specifier|declarator/$/*:virtual_specifier"),
    import("using_declaration namespace_alias_definition", imports)
        .unless("..:field_declaration_list"),
    // A friend's declaration defines nothing.
    closure("friend_declaration").unless("*:function_definition"),
    closure("lambda_expression")
        .parameters("declarator/parameters/*")
        .generics("template_parameters/*"),
    closure("catch_clause").parameters("parameters/*"),
    block("for_range_loop if_statement while_statement switch_statement"),
    quoted("raw_string_literal"),
    annotation("attribute_declaration"),
    wrapper("template_declaration"),
    word("namespace_identifier nested_namespace_specifier destructor_name operator_name"),
    path("qualified_identifier", "scope", "name").scoped(),
    path("field_expression", "argument:!this", "field")
        .when("operator=->")
        .also("argument:!this")
        .implying("operator->?"),
    through("template_function template_method template_type", "name"),
    through("operator_cast", "type").callable(),
    through("dependent_name", "^"),
];

/// The type of the declaration around, if that may be a class.
const CLASS: &str = "../type:type_identifier,qualified_identifier,template_type";

pub const LOCALS: &[NodeRule] = &[
    parameter("optional_parameter_declaration", "declarator").types(TYPE).optional(),
    parameter("variadic_parameter_declaration '...'", "declarator").rest(""),
    type_parameter("type_parameter_declaration variadic_type_parameter_declaration", "^"),
    type_parameter("optional_type_parameter_declaration", "name"),
    type_parameter("template_template_parameter_declaration", "$/^"),
    bind("for_range_loop", "declarator").types(TYPE).value("right").implying("each"),
    bind("structured_binding_declarator", "*"),
    bind("lambda_capture_initializer", "left").value("right"),
    // `Lock lock(mutex);` reads as the declaration of a function.
    bind("function_declarator", "declarator")
        .when("..:declaration/..:compound_statement")
        .also(CLASS)
        .types(CLASS),
];

pub const EXPRESSIONS: &[NodeRule] = &[
    cast("call_expression", "function/arguments/^").when("function/name=static_cast,dynamic_cast,reinterpret_cast,const_cast"),
    same("call_expression", "arguments/^").when("function=std::move"),
    call("call_expression", "function").generics("function/arguments/*|function/name/arguments/*|function/field/arguments/*")
        .when("function:template_function|function/name:template_function|function/field:template_method"),
    call("template_function", "arguments/^/type").when("name=make_unique,make_shared").piped().constructs(),
    call("new_expression", "type").constructs(),
    call("init_declarator", CLASS)
        .when("value:argument_list,initializer_list")
        .also("declarator:identifier")
        .arguments("value/*")
        .constructs(),
    call("compound_literal_expression", "type:type_identifier,qualified_identifier,template_type").arguments("value/*").constructs(),
    call("function_declarator", CLASS).when("..:declaration/..:compound_statement").piped().constructs(),
    call("identifier", CLASS).when("..:declaration").also("@declarator").unless("../*=extern|../value").constructs(),
    // It may as well name a field.
call("field_initializer", "^").arguments("$/*").constructs().bare(),
    same("qualified_identifier", "name").in_types(),
    applied("template_type", "name", "arguments/*"),
    same("class_specifier", "name"),
    implied("pointer_expression", "argument", "operator->?").when("operator=*").unless("argument:this"),
    implied("subscript_expression", "argument", "operator[]?"),
    same("conditional_expression", "consequence+alternative"),
    unplaced("parameter_pack_expansion"),
    function("lambda_expression").types("declarator/*:trailing_return_type/^"),
    nothing("null"),
];

fn imports<'a>(node: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    let Some(path) = node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).last()
    else {
        return;
    };
    let path = text_of(path, text);
    let opens_all =
        node.children(&mut node.walk()).any(|child| matches!(child.kind(), "namespace" | "enum"));
    imports.push(match (field_text(node, "name", text), path.rsplit_once("::")) {
        (Some(alias), _) => Import::new(node, alias, path, None),
        (None, Some((module, item))) if !opens_all => Import::new(node, item, module, Some(item)),
        (None, _) => Import::new(node, Import::ALL, path, None),
    });
}

pub const PARTS: &[NodeRule] = &[
    lambda("lambda_expression"),
    literal("string_literal"),
    carrier("argument_list"),
    holder("init_declarator", "declarator"),
];
