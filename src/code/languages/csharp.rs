use tree_sitter::Node;

use super::c::{CDialect, preprocessor};
use super::rules::*;
use super::{Language, Scoping, prelude};
use crate::code::Kind::*;
use crate::code::extract::{field_text, text_of};
use crate::code::semantics::Import;

pub static CSHARP: Language = Language {
    scoping: Scoping {
        supers: &["base"],
        opens_outer_namespaces: true,
        has_relative_imports: true,
        global_import: Some("global using"),
        project_file: Some(".csproj"),
        attribute_suffix: Some("Attribute"),
        has_conversions: true,
        reopens_types: true,
        has_extensions: true,
        prelude: Some(&prelude::CSHARP),
        root_type: Some("Object"),
        standard_names: STANDARD_NAMES,
        ..Scoping::CLASSES
    },
    simplify: Some(|text| Some(simplify(text))),
    ..Language::new(
        "csharp",
        &["cs", "csx"],
        || tree_sitter_c_sharp::LANGUAGE.into(),
        &[STRUCTURE, LOCALS, CALLS, EXPRESSIONS, PARTS],
    )
};

const STANDARD_NAMES: &str = "System Console Convert DateTime DateTimeOffset Debug Directory Encoding Enum Environment \
    File GC Guid Interlocked Math Path Regex StringBuilder Thread TimeSpan Uri";

const BASES: &str = "*:base_list/*:primary_constructor_base_type/type&*:base_list/*:!argument_list,primary_constructor_base_type";
const GENERICS: &str = "*:type_parameter_list/*";
/// The grammar has no node for a parameter with `params`.
const PARAMETERS: &str =
    "*:parameter_list,bracketed_parameter_list/*:parameter&*:parameter_list/name";
const VARIABLES: &str = "*:variable_declaration/*:variable_declarator/name";
const THEIR_TYPE: &str = "*:variable_declaration/type";

const fn with_signature(nodes: &'static str, kind: crate::code::Kind) -> NodeRule {
    define(nodes, kind).generics(GENERICS).parameters(PARAMETERS)
}

const PARTS: &[NodeRule] = &[
    lambda("lambda_expression"),
    lambda("anonymous_method_expression").body("*:block"),
    literal("string_literal verbatim_string_literal interpolated_string_expression"),
    joined("binary_expression").when("operator=+"),
    keyword("attribute_argument", "name", "$").when("name"),
    carrier("argument_list argument attribute_argument_list attribute_argument"),
    holder("variable_declarator", "name"),
    attribute("attribute", "name"),
];

const STRUCTURE: &[NodeRule] = &[
    define("namespace_declaration file_scoped_namespace_declaration", Module),
    with_signature("class_declaration record_declaration", Class).types(BASES),
    with_signature("struct_declaration", Struct).types(BASES),
    define("interface_declaration", Interface).types(BASES),
    define("enum_declaration", Enum),
    define("enum_member_declaration", Constant),
    define("delegate_declaration", Type).types("."),
    with_signature("method_declaration constructor_declaration", Method).types("returns"),
    define("destructor_declaration", Method),
    define("operator_declaration", Method).name("operator"),
    define("conversion_operator_declaration", Method).name("type"),
    define("indexer_declaration", Method).name("*:this").body("accessors|value").types("type"),
    with_signature("local_function_statement", Function).types("type"),
    define("property_declaration event_declaration", Field)
        .body("accessors|value:arrow_expression_clause")
        .types("type"),
    define("field_declaration", Constant).name(VARIABLES).when("*=const").types(THEIR_TYPE),
    define("field_declaration event_field_declaration", Field).name(VARIABLES).types(THEIR_TYPE),
    define("parameter", Field).when("../..:record_declaration").types("type"),
    extends("method_declaration property_declaration", "../../*:receiver_parameter/type")
        .when("..:extension_body"),
    // None of these overrides another.
    mark("method_declaration", Mark::Static)
        .when("*:modifier=static,private,new|..:extension_body"),
    mark(
        "class_declaration record_declaration struct_declaration interface_declaration",
        Mark::Partial,
    )
    .when("*:modifier=partial"),
    mark("class_declaration record_declaration struct_declaration", Mark::FilePrivate)
        .when("*:modifier=file"),
    mark("local_function_statement", Mark::FilePrivate),
    import("using_directive", imports),
    closure("lambda_expression anonymous_method_expression")
        .parameters("*:implicit_parameter|*:parameter_list/*:parameter"),
    block(
        "block for_statement foreach_statement using_statement catch_clause switch_expression_arm query_expression extension_declaration",
    ),
    comment("comment documentation_comment"),
    quoted("string_literal verbatim_string_literal raw_string_literal string_content"),
    annotation("attribute_list"),
    word("identifier implicit_parameter predefined_type"),
    word("qualified_name").when("..:namespace_declaration,file_scoped_namespace_declaration"),
    path("member_access_expression", "expression", "name"),
    path("qualified_name", "qualifier", "name"),
    through("member_binding_expression alias_qualified_name", "name"),
    through("generic_name", "^"),
    through("nullable_type", "type"),
    through("parenthesized_variable_designation", "*"),
];

const LOCALS: &[NodeRule] = &[
    parameter("parameter", "name").when("*:modifier=this").types("type").extending(),
    parameter("parameter", "name").when("*==").types("type").optional(),
    parameter("parameter", "name").types("type"),
    parameter("identifier", ".").types("<").rest(""),
    type_parameter("type_parameter", "name"),
    bound("type_parameter_constraints_clause", "^", "*/type"),
    bind("variable_declarator", "name").when("../type:implicit_type").value("$"),
    bind("variable_declarator", "name").types("../type").unless("../..:field_declaration,event_field_declaration"),
    bind("foreach_statement", "left:identifier").types("type:!implicit_type").value("right").implying("each"),
    bind("declaration_expression", "name")
        .when("../../../function/name=TryGetValue")
        .also("type:implicit_type")
        .value("../../../function/expression")
        .implying("this"),
    bind("declaration_expression", "*:parenthesized_variable_designation")
        .when("@left")
        .also("..:assignment_expression")
        .value("../right"),
    bind("declaration_expression declaration_pattern recursive_pattern catch_declaration receiver_parameter", "name")
        .when("name")
        .types("type:!implicit_type"),
    bind("declaration_expression declaration_pattern recursive_pattern var_pattern list_pattern", "name|*:parenthesized_variable_designation"),
    bind("from_clause", "name").types("type").value("$").implying("each"),
    bind("let_clause", "name").value("$"),
    bind("join_clause join_into_clause query_expression", "name*"),
    positions("parenthesized_variable_designation", "*"),
];

/// Where the type of a `new(…)` is written.
const TARGET_TYPE: &str = "..:variable_declarator/../type|..:property_declaration/type\
    |..:arrow_expression_clause/../type|..:arrow_expression_clause/../returns\
    |..:return_statement/../../returns|..:return_statement/../..:if_statement/../../returns";

const CALLS: &[NodeRule] = &[
    cast("invocation_expression", "function/name/$/^")
        .when("function/name:generic_name/^=GetService,GetRequiredService"),
    same("invocation_expression", "function/expression").when("function/name=ConfigureAwait"),
    call("invocation_expression", "function")
        .unless("function=nameof")
        .generics("function:generic_name/$/*|function/name:generic_name/$/*"),
    call("object_creation_expression", "type").constructs(),
    unnamed_construction()
        .when("..:assignment_expression")
        .unless("../..:initializer_expression")
        .value("../left"),
    // An asynchronous method returns something other than its written type.
    unnamed_construction().types("../../../returns/$/^|../../returns/$/^").when(
        "..:return_statement/../../*:modifier=async|..:arrow_expression_clause/../*:modifier=async",
    ),
    unnamed_construction()
        .types("..:cast_expression/type")
        .when("..:return_statement/../../../../*:modifier=async"),
    unnamed_construction().types(TARGET_TYPE),
    call("constructor_initializer", "*:base,this").arguments("*:argument_list/*").implicit(),
    call("base_list", "^").when("*:argument_list").arguments("*:argument_list/*").constructs(),
    call("primary_constructor_base_type", "type").arguments("*:argument_list/*").constructs(),
    call("attribute", "name").piped().constructs(),
];

const fn unnamed_construction() -> NodeRule {
    call("implicit_object_creation_expression", "*:new")
        .arguments("*:argument_list/*")
        .implicit()
        .constructs()
}

const EXPRESSIONS: &[NodeRule] = &[
    unplaced("argument").when("name"),
    same("argument parenthesized_expression postfix_unary_expression with_expression", "^"),
    same("nullable_type ref_type scoped_type tuple_element", "type"),
    same("assignment_expression", "left"),
    same("binary_expression", "left+right").when("operator=??"),
    same("conditional_expression", "consequence+alternative"),
    same("element_access_expression", "expression").when("subscript/^/^:range_expression"),
    nothing("null_literal throw_expression"),
    cast("cast_expression array_creation_expression default_expression", "type"),
    cast("as_expression", "right"),
    opaque("identifier").when(".=dynamic"),
    opaque("alias_qualified_name"),
    applied("generic_name", "^", "$/*"),
    applied("qualified_name", "name/^", "name/$/*").when("name:generic_name"),
    tuple("tuple_expression tuple_type", "*"),
    implied("await_expression", "^", "awaited"),
    implied("element_access_expression", "expression", "this"),
    function("lambda_expression").value("body:!block"),
    function("delegate_declaration").parameters("parameters/*:parameter").types("type"),
    builtin("array_type", "array").arguments("type"),
    builtin("implicit_array_creation_expression", "array").value("^/*"),
    builtin(
        "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression",
        "String",
    ),
    builtin("predefined_type", "String").when(".=string"),
    builtin("predefined_type", "Object").when(".=object"),
    builtin("predefined_type", "bool").when(".=bool"),
    builtin("predefined_type", "int").when(".=int"),
    builtin("predefined_type", "char").when(".=char"),
    builtin("boolean_literal", "bool"),
    builtin("character_literal", "char"),
    builtin("integer_literal", "int"),
];

fn imports<'a>(node: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    let Some(path) = node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).last()
    else {
        return;
    };
    let path = text_of(path, text).trim_start_matches("global::");
    let path = path.split('<').next().unwrap_or(path);
    let import = match (field_text(node, "name", text), path.rsplit_once('.')) {
        (Some(alias), Some((module, item))) => Import::new(node, alias, module, Some(item)),
        (Some(alias), None) => Import::new(node, alias, "", Some(path)),
        (None, _) => Import::new(node, Import::ALL, path, None),
    };
    let is_export = text_of(node, text).starts_with("global");
    imports.push(Import { is_export, ..import });
}

/// The grammar would pass over every `#else` branch, and part `a?.b()` from its receiver.
fn simplify(text: &str) -> Vec<u8> {
    let mut simple = preprocessor::simplify(text, CDialect::CSharp);
    for (at, _) in text.match_indices('?') {
        let member = text[at + 1..].trim_start().strip_prefix('.');
        if member.is_some_and(|member| !member.starts_with(|c: char| c.is_ascii_digit()))
            && !text[..at].ends_with('\'')
        {
            simple[at] = b' ';
        }
    }
    simple
}
