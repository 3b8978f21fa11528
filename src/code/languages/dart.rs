use tree_sitter::Node;

use super::rules::*;
use super::{Language, Modules, Scoping, prelude};
use crate::code::Kind::{self, *};
use crate::code::extract::{field_text, text_of};
use crate::code::semantics::Import;

pub static DART: Language = Language {
    accessors: &["?.", "."],
    scoping: Scoping {
        modules: Modules::Libraries,
        call_method: Some("call"),
        has_overloads: false,
        has_extensions: true,
        prefers_later_bases: true,
        prelude: Some(&prelude::DART),
        empty_bases: &["Object"],
        standard_names: "BigInt DateTime Duration Error Exception RegExp StringBuffer Uri bool double int num print",
        ..Scoping::CLASSES
    },
    ..Language::new(
        "dart",
        &["dart"],
        || tree_sitter_dart::LANGUAGE.into(),
        &[STRUCTURE, LOCALS, EXPRESSIONS],
    )
};

/// A mixin's members hide those of the superclass, and both hide those of an interface.
const BASES: &str = "*:interfaces/*&*:type&superclass/type&superclass/*:mixins/*&*:mixins/*";
const SIGNATURES: &str = "function_signature getter_signature setter_signature operator_signature";
const CONSTRUCTORS: &str = "constructor_signature constant_constructor_signature \
    factory_constructor_signature redirecting_factory_constructor_signature";
const FUNCTIONS: &str = "function_declaration getter_declaration setter_declaration method_declaration \
    local_function_declaration external_function_declaration external_getter_declaration \
    external_setter_declaration declaration";
const VARIABLES: &str = "initialized_identifier static_final_declaration";

/// From a declaration to a part of its signature, which a method has one level further down.
macro_rules! in_signature {
    ($part:literal $(, $more:literal)?) => {
        concat!(
            "signature:method_signature/^/", $part, $("&signature:method_signature/^/", $more,)?
            "|.:declaration,local_function_declaration/*:!type/", $part,
            $("&.:declaration,local_function_declaration/*:!type/", $more,)?
            "|signature/", $part, $("&signature/", $more)?
        )
    };
}

const IS_NAMED_CONSTRUCTOR: &str = in_signature!("name/>=.");

const fn routine(kind: Kind) -> NodeRule {
    define(FUNCTIONS, kind)
        .name("signature:method_signature/^|signature|*:!annotation,type,initializers,redirection,function_body,external,initialized_identifier_list,static_final_declaration_list")
        .body("*:function_body,initializers,redirection")
        .parameters(in_signature!("*:formal_parameter_list/*:formal_parameter", "*:formal_parameter_list/$/*:formal_parameter"))
        .generics(in_signature!("*:type_parameters/*"))
        .types(in_signature!("return_type"))
}

const STRUCTURE: &[NodeRule] = &[
    define("class_declaration", Class).when("name").types(BASES),
    define("class_declaration", Class)
        .name("*:mixin_application_class/^")
        .types("*/*:mixin_application/*:type&*/*:mixin_application/*:mixins,interfaces/*"),
    define("mixin_declaration", Interface).types(BASES),
    define("extension_type_declaration", Class)
        .name("name:identifier|name/^")
        .types("interfaces/*"),
    define("extension_type_representation", Field).types("type"),
    define("enum_declaration", Enum).types(BASES),
    define("enum_entry", Constant).types("../../name"),
    extend("extension_declaration", "class"),
    define("type_alias", Type).name("*:type_identifier").types("*==/>"),
    // `Point.origin()` is a static method that gives a `Point`.
    routine(Method).when(IS_NAMED_CONSTRUCTOR).types(in_signature!("name")),
    routine(Function),
    define(VARIABLES, Constant).when("../../*=const").types("../../*:type").value("value"),
    define(VARIABLES, Variable).types("../../*:type").value("value"),
    mark(FUNCTIONS, Mark::Static).when("signature/*=static|*=static"),
    mark(FUNCTIONS, Mark::Static).when(IS_NAMED_CONSTRUCTOR),
    mark(FUNCTIONS, Mark::Getter).when(in_signature!(".:getter_signature")),
    import("import_specification library_export part_directive part_of_directive", imports),
    closure("function_expression").parameters(
        "*:formal_parameter_list/*:formal_parameter&*:formal_parameter_list/$/*:formal_parameter",
    ),
    block(
        "block for_statement for_element switch_statement_case switch_expression_case if_statement",
    ),
    comment("comment block_comment documentation_comment documentation_block_comment"),
    quoted(
        "template_chars_single_single template_chars_double_single template_chars_single template_chars_double",
    ),
    annotation("annotation"),
    wrapper("member_declaration"),
    wrapper("initialized_identifier_list static_final_declaration_list").unless("^^"),
    wrapper("declaration top_level_variable_declaration"),
    word("identifier type_identifier identifier_dollar_escaped binary_operator 'this' 'super'"),
    through(CONSTRUCTORS, "parameters/<"),
    through(SIGNATURES, "name|operator"),
    path("member_expression null_aware_member_expression", "object|*:this,super", "property"),
    path("assignable_expression", "object|*:this,super", "property").when("property"),
    path("cascade_member_expression cascade_null_aware_member_expression", "object", "property"),
    through("instantiation_expression", "function"),
    path("type", "^", "^^").when("^^:type_identifier"),
    through("type", "^:type_identifier"),
];

const LOCALS: &[NodeRule] = &[
    parameter("formal_parameter", "name|*:identifier")
        .types("*:type")
        .when("..:optional_formal_parameters")
        .optional(),
    parameter("formal_parameter", "name|*:identifier").types("*:type"),
    type_parameter("type_parameter", "name").types("bound"),
    bind("initialized_variable_declaration", "name").types("*:type").value("value"),
    bind("for_statement for_element", "name").types("*:type").value("value").implying("each"),
    bind("variable_pattern", "name").types("*:type"),
    bind("catch_clause", "exception+stack_trace").body(">"),
    narrow("if_statement", "condition:type_test_expression/^:identifier", "condition/$/$")
        .when("condition/$/^=is")
        .body("consequence"),
];

const EXPRESSIONS: &[NodeRule] = &[
    call("call_expression", "function").generics("function/type_arguments/*"),
    call("cascade_call_expression", "property")
        .owner("..:cascade_section/../^|../..:cascade_section/../^|../../..:cascade_section/../^")
        .when("property"),
    call("cascade_call_expression", "function"),
    call("new_expression const_object_expression constructor_invocation", "constructor")
        .owner("type")
        .when("constructor"),
    // In `const a.B()` and `const A.b()` only the resolver can tell which name is the class.
    call("new_expression const_object_expression", "type").when("type/^^:type_identifier"),
    call("new_expression const_object_expression constructor_invocation", "type").constructs(),
    call("initializer_list_entry", "*:identifier")
        .owner("*:super")
        .when("*:identifier")
        .arguments("*:arguments/*"),
    call("initializer_list_entry", "*:super").implicit().arguments("*:arguments/*"),
    call("redirection", "*:identifier")
        .owner("*:this")
        .when("*:identifier")
        .arguments("*:arguments/*"),
    call("redirection", "*:this").implicit().arguments("*:arguments/*"),
    call("static_member_shorthand", "*:identifier")
        .owner("*=.")
        .when("*:arguments")
        .arguments("*:arguments/*"),
    unplaced("named_argument"),
    same("parenthesized_expression cascade", "^"),
    same("null_assertion_expression", "value"),
    same("unary_expression", "^:await_expression"),
    same("if_null_expression", "^+$"),
    same("conditional_expression", "consequence+alternative"),
    implied("await_expression", "^", "awaited?"),
    implied("index_expression null_aware_index_expression", "object", "[]"),
    cast("type_cast_expression", "$/^"),
    opaque("type").when(".=dynamic"),
    applied("type", "^", "$/*").when("^^:type_arguments"),
    function("function_expression").value("body/^:!block"),
    function("function_type").parameters("*:parameter_type_list/*").types("^:type"),
    same("type", "^:function_type").when("^:function_type"),
    same("normal_parameter_type", "*:type|*:typed_identifier/type"),
    builtin("list_literal", "List").when("^:type_arguments").arguments("^/*"),
    builtin("list_literal", "List").value("*"),
    builtin("string_literal", "String"),
    nothing("null_literal"),
];

fn imports<'a>(node: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    // Of the alternatives for several platforms, the first is the default.
    let Some(uri) = text_of(node, text).split(['\'', '"']).nth(1) else {
        if node.kind() == "part_of_directive" {
            imports.push(Import::new(node, Import::PART_OF, "", None));
        }
        return;
    };
    let is_export = node.kind() == "library_export";
    let mut add =
        |name, item| imports.push(Import { is_export, ..Import::new(node, name, uri, item) });
    match (node.kind(), field_text(node, "alias", text)) {
        ("part_directive", _) => return add(Import::INCLUDE, None),
        ("part_of_directive", _) => return add(Import::PART_OF, None),
        (_, Some(prefix)) => return add(prefix, None),
        _ => {}
    }
    let mut shows_all = true;
    for list in node.children(&mut node.walk()).filter(|child| child.kind() == "combinator") {
        let is_shown = text_of(list, text).starts_with("show");
        shows_all &= !is_shown;
        for name in list.named_children(&mut list.walk()).map(|name| text_of(name, text)) {
            add(if is_shown { name } else { Import::HIDDEN }, Some(name));
        }
    }
    if shows_all {
        add(Import::ALL, None);
    }
}
