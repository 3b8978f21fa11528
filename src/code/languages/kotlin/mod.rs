mod simplify;

use tree_sitter::Node;

use super::repair::{Patch, patched};
use super::rules::*;
use super::{Language, Scoping, java, prelude};
use crate::code::Kind::*;
use crate::code::extract::text_of;
use crate::code::semantics::Import;

pub static KOTLIN: Language = Language {
    scoping: Scoping {
        // Only the prelude uses it.
        own_types: &["Self"],
        constructors: &["constructor", Scoping::TYPE_NAME],
        keeps_functions_apart: true,
        has_extensions: true,
        has_trailing_lambdas: true,
        prelude: Some(&prelude::KOTLIN),
        root_type: Some("Any"),
        standard_names: java::STANDARD_NAMES,
        ..Scoping::CLASSES
    },
    simplify: Some(|text| Some(simplify::simplify(text))),
    repair: Some(|text| patched(text, PATCHES)),
    ..Language::new(
        "kotlin",
        &["kt", "kts"],
        || tree_sitter_kotlin_ng::LANGUAGE.into(),
        &[STRUCTURE, LOCALS, EXPRESSIONS, PARTS],
    )
};

/// Context parameters, and a backing field, whose value then reads as the property's.
const PATCHES: &[Patch] = &[
    (r"(?m)^(?:\xEF\xBB\xBF)?[ \t]*(context\(\w+ *:(?:[^()\n]|\([^()\n]*\))*\))", b' '),
    (r"\bva[lr] [^=\n]+?(\s+field(?: *:[^=\n]+)?) *=", b' '),
];

const MEMBERS: &str = "*:class_body,enum_class_body";
/// The members of a companion are reached through its class, as if they were inherited.
const BASES: &str = "*:delegation_specifiers/*/*:constructor_invocation,explicit_delegation/^\
    &*:delegation_specifiers/*/*:user_type,function_type&*:class_body,enum_class_body/*:companion_object/name";
const TYPE: &str = "*:user_type,nullable_type,function_type,parenthesized_type,non_nullable_type";
const VARIABLES: &str = "*:variable_declaration,multi_variable_declaration";
const THEIR_TYPE: &str = "*:variable_declaration/^^";
const THEIR_VALUE: &str =
    "*==/>|*:property_delegate/^/*:annotated_lambda/$/$|*:getter/*:function_body/^";
const PARAMETERS: &str =
    "*:function_value_parameters/*:parameter|*:primary_constructor/*:class_parameters/*";
const RECEIVER: &str = "*=./<";

const fn declare(nodes: &'static str, kind: crate::code::Kind) -> NodeRule {
    define(nodes, kind).generics("*:type_parameters/*").parameters(PARAMETERS)
}

const PARTS: &[NodeRule] = &[
    lambda("lambda_literal").body("*:->"),
    lambda("anonymous_function").body("*:function_body"),
    literal("string_literal"),
    keyword("value_argument", "^", "$").when("^^"),
    carrier("value_arguments value_argument annotated_lambda"),
    listing("collection_literal"),
    holder("property_declaration", "*:variable_declaration"),
    hidden_attribute("block_comment line_comment"),
];

const STRUCTURE: &[NodeRule] = &[
    declare("class_declaration", Interface).when("*:interface").body(MEMBERS).types(BASES),
    declare("class_declaration", Enum).when("*:modifiers/*=enum").body(MEMBERS).types(BASES),
    declare("class_declaration object_declaration companion_object", Class).body(MEMBERS).types(BASES),
    define("enum_entry", Constant).name("*:identifier").body(MEMBERS),
    declare("type_alias", Type).name("type").types("$"),
    declare("function_declaration", Function).body("*:function_body").types("*=:/>").value("*:function_body/^:!block"),
    declare("secondary_constructor", Method).name("*:constructor").body("*:block"),
    define("property_declaration", Constant).name(VARIABLES).when("*:modifiers/*=const").types(THEIR_TYPE).value(THEIR_VALUE),
    declare("property_declaration", Variable).name(VARIABLES).body("*:getter,setter").types(THEIR_TYPE).value(THEIR_VALUE)
        .unless("*:property_delegate/^:!call_expression|*:property_delegate/^/^:!identifier|*:property_delegate/^/*:value_arguments"),
    // Only what `lazy` is given tells the type of a delegated property.
    declare("property_declaration", Variable).name(VARIABLES).body("*:getter,setter").types(THEIR_TYPE),
    define("class_parameter", Field).name("^:identifier|^^:identifier").when("*:val,var").types(TYPE),
    extends("function_declaration property_declaration", RECEIVER).when("*=."),
    mark("function_declaration property_declaration class_declaration object_declaration", Mark::FilePrivate)
        .when("..:source_file")
        .also("*:modifiers/*=private"),
    mark("class_declaration object_declaration", Mark::Delegating).when("*:delegation_specifiers/*/*:explicit_delegation"),
    package("package_header", "^"),
    import("import", imports),
    closure("lambda_literal").parameters("*:lambda_parameters/*").called("it"),
    closure("anonymous_function").parameters(PARAMETERS),
    closure("anonymous_initializer getter setter block"),
    block("for_statement catch_block when_expression object_literal"),
    comment("line_comment block_comment"),
    quoted("string_content"),
    word("identifier"),
    path("navigation_expression", "^", "$"),
    through("unary_expression", "$"),
    through("variable_declaration user_type", "*:identifier"),
    through("multi_variable_declaration", "*"),
    through("nullable_type", "^"),
];

/// The standard functions whose lambdas have no receiver, and the call that a lambda follows.
const HAS_NO_RECEIVER: &str = "../../^/$=let,also,use,takeIf,takeUnless,forEach,forEachIndexed,onEach,map,mapNotNull,flatMap,\
    filter,filterNot,any,all,none,first,firstOrNull,find,count,sumOf,sortedBy,groupBy,associateBy\
    |../../^=run,lazy,runCatching|../../^/^=repeat,synchronized,require,check";

const LOCALS: &[NodeRule] = &[
    parameter("parameter", "^").types(TYPE).when("<:parameter_modifiers=vararg").rest("Array"),
    parameter("class_parameter", "*:identifier")
        .types(TYPE)
        .when("*:modifiers/*=vararg")
        .rest("Array"),
    parameter("parameter", "^").types(TYPE).when(">==").optional(),
    parameter("class_parameter", "^:identifier|^^:identifier").types(TYPE).value("*==/>"),
    parameter("parameter variable_declaration", "^").types(TYPE),
    type_parameter("type_parameter", "*:identifier").types(TYPE),
    bound("type_constraint", "^", TYPE),
    bind("for_statement", VARIABLES).types(THEIR_TYPE).value("*:in/>").implying("iterator.next"),
    bind("when_subject", VARIABLES).types(THEIR_TYPE).value("$"),
    bind("catch_block setter", "*:identifier").types(TYPE).body("$"),
    positions("multi_variable_declaration", "*").distinct(),
    narrow("if_expression", "condition/left:identifier", "condition/right")
        .when("condition:is_expression/*:is")
        .body("^^"),
    narrow("when_entry", "../*:when_subject/^", "condition/^")
        .when("condition:type_test/*:is")
        .unless("^^:type_test")
        .body("$"),
    // After any other test or cast, the variable may have been given another type.
    narrow("is_expression as_expression", "left:identifier", ""),
    narrow("type_test", "../../*:when_subject/^", ""),
    own_self("class_body").when("..:object_literal").types(".."),
    own_self("lambda_literal").when("../../^:navigation_expression/$=apply,run").value("../../^/^"),
    own_self("lambda_literal").when("../../^/^=with").value("../../^/*:value_arguments/^"),
    own_self("lambda_literal").unless(HAS_NO_RECEIVER),
];

const EXPRESSIONS: &[NodeRule] = &[
    opaque("call_expression").when("^:unary_expression|^:call_expression/^:unary_expression"),
    same("call_expression", "^/^").when("^:navigation_expression/$=apply,also,takeIf,takeUnless"),
    // The grammar reads `f(a) { b }` as a call of what `f(a)` gives.
    call("call_expression", "^/^")
        .when("^:call_expression")
        .unless("*:value_arguments")
        .arguments("^/*:value_arguments/*&*:annotated_lambda")
        .generics("^/*:type_arguments/*"),
    call("call_expression", "^")
        .arguments("*:value_arguments/*&*:annotated_lambda")
        .generics("*:type_arguments/*"),
    call("constructor_invocation", "^").arguments("*:value_arguments/*").constructs(),
    call("constructor_delegation_call", "*:this,super").arguments("*:value_arguments/*").implicit(),
    call("infix_expression", "^^").owner("^").arguments("$"),
    unplaced("value_argument").when("*==|^:spread_expression"),
    same("value_argument annotated_lambda type_projection callable_reference", "$"),
    same("parenthesized_expression parenthesized_type", "^"),
    same("nullable_type", "*:!type_modifiers"),
    same("unary_expression", "argument"),
    same("binary_expression", "left+right").when("operator=?:"),
    same("if_expression", "^^&$").when("*:else"),
    all_of("object_literal", BASES),
    nothing("return_expression throw_expression"),
    nothing("identifier").when(".=null"),
    cast("as_expression", "right"),
    bases("super_expression").unless("*"),
    applied("user_type", "^", "$/*").when("^^:type_arguments"),
    same("user_type", "^").unless("^^"),
    spelled("user_type").unless("*:type_arguments,type_modifiers"),
    opaque("user_type"),
    implied("index_expression", "^", "get"),
    function("lambda_literal").value("$:!lambda_parameters"),
    function("function_type").parameters("*:function_type_parameters/*").types("$"),
    builtin("string_literal multiline_string_literal", "String"),
];

fn imports<'a>(node: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    let mut cursor = node.walk();
    let mut parts = node
        .named_children(&mut cursor)
        .filter(|part| !part.is_extra())
        .map(|part| text_of(part, text));
    let Some(path) = parts.next() else { return };
    let (module, item) = path.rsplit_once('.').unwrap_or(("", path));
    imports.push(if text_of(node, text).contains(".*") {
        Import::new(node, Import::ALL, path.trim_end_matches(".Companion"), None)
    } else {
        Import::new(
            node,
            parts.next().unwrap_or(item),
            module.trim_end_matches(".Companion"),
            Some(item),
        )
    });
}
