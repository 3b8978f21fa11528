use tree_sitter::Node;

use super::rules::*;
use super::{Language, Scoping, java, prelude};
use crate::code::Kind::*;
use crate::code::extract::{field_text, text_of};
use crate::code::semantics::Import;

pub static SCALA: Language = Language {
    scoping: Scoping {
        constructors: &["this", Scoping::TYPE_NAME],
        call_method: Some("apply"),
        has_relative_imports: true,
        nests_packages: true,
        prefers_later_bases: true,
        conversion_words: &["implicit def", "Conversion"],
        has_conversions: true,
        has_extensions: true,
        hoists_locals: true,
        prelude: Some(&prelude::SCALA),
        standard_names: java::STANDARD_NAMES,
        ..Scoping::CLASSES
    },
    ..Language::new(
        "scala",
        &["scala", "sc", "sbt", "mill"],
        || tree_sitter_scala::LANGUAGE.into(),
        &[STRUCTURE, LOCALS, EXPRESSIONS, PARTS],
    )
};

const BASES: &str = "extend/type*:!with,arguments";
const GENERICS: &str =
    "*:type_parameters/*:identifier,covariant_type_parameter,contravariant_type_parameter";

/// Only the first list of parameters counts for a call.
const fn declare(nodes: &'static str, kind: crate::code::Kind) -> NodeRule {
    define(nodes, kind).generics(GENERICS).parameters(
        "class_parameters/*|parameters:parameters/*|parameters:type_parameters/>:parameters/*",
    )
}

const PARTS: &[NodeRule] = &[
    lambda("lambda_expression").body("$"),
    lambda("block case_block colon_argument").when("..:call_expression"),
    literal("string"),
    carrier("arguments"),
    holder("val_definition", "pattern"),
];

const STRUCTURE: &[NodeRule] = &[
    declare("class_definition object_definition", Class).types(BASES),
    declare("trait_definition", Interface).types(BASES),
    declare("enum_definition", Enum).types(BASES),
    define("simple_enum_case full_enum_case", Constant).parameters("class_parameters/*"),
    define("package_object", Module),
    define("package_clause", Module).when("body"),
    declare("type_definition", Type).types("type"),
    declare("function_definition function_declaration", Function)
        .types("return_type")
        .value("body"),
    define("val_definition", Constant)
        .name("pattern")
        .when("..:compilation_unit")
        .types("type")
        .value("value"),
    define("val_definition var_definition", Variable).name("pattern").types("type").value("value"),
    define("val_declaration var_declaration", Variable).name("name*").types("type"),
    define("given_definition", Variable).types("return_type"),
    define("class_parameter", Field).when("*:val,var|../../*:case").types("type"),
    mark("object_definition", Mark::Static),
    mark("function_definition function_declaration", Mark::Getter).unless("*:parameters"),
    extends("function_definition", "../parameters/^/type").when("..:extension_definition"),
    extends("function_definition", "../../class_parameters/^/type").when(IS_IN_IMPLICIT_CLASS),
    mark("function_definition", Mark::Static).when(IS_IN_IMPLICIT_CLASS),
    mark("function_definition", Mark::Static).when("..:extension_definition"),
    inherit("self_type", "^^"),
    package("package_clause", "name").unless("body"),
    import("import_declaration export_declaration", imports),
    closure("lambda_expression").parameters("parameters:identifier|parameters/*"),
    closure("colon_argument").parameters("lambda_start:identifier|lambda_start/*"),
    closure("block indented_block case_block"),
    block("case_clause for_expression extension_definition"),
    comment("comment block_comment"),
    quoted("string"),
    annotation("annotation").name("name").constructs(),
    word("identifier operator_identifier type_identifier package_identifier"),
    path("field_expression", "value", "field"),
    path("stable_type_identifier stable_identifier", "^", "$"),
    through("generic_function", "function"),
    through("generic_type", "type"),
    through("compound_type", "base"),
    through("tuple_pattern identifiers", "*"),
];

const IS_IN_IMPLICIT_CLASS: &str = "../..:class_definition/*:modifiers/*:implicit";

const LOCALS: &[NodeRule] = &[
    parameter("parameter class_parameter", "name").types("type/type").when("type:repeated_parameter_type").rest("Seq"),
    parameter("parameter class_parameter binding", "name").types("type").value("default_value"),
    type_parameter("identifier", ".").when("..:class_definition,trait_definition,enum_definition,type_definition,function_definition,function_declaration").types(">:upper_bound/type"),
    type_parameter("covariant_type_parameter contravariant_type_parameter", "name").types("*:upper_bound/type"),
    type_variable("extension_definition", "type_parameters/name*"),
    // These are in the lists after the first.
    bind("parameter class_parameter", "name").types("type").when("../<:parameters,class_parameters|../..:extension_definition,given_definition").unless("*:val,var"),
    bind("val_definition var_definition", "pattern:case_class_pattern,infix_pattern,capture_pattern").unless("..:template_body,compilation_unit"),
    bind("case_clause catch_clause", "pattern").body("."),
    bind("enumerator", "^").when("*==").value("$"),
    bind("enumerator", "^:!guard").value("$").implying("each"),
    whole("typed_pattern", "pattern").types("type"),
    positions("tuple_pattern", "*"),
    ignored("case_class_pattern").name("*:!type_identifier,stable_type_identifier"),
    ignored("infix_pattern").name("left+right"),
    ignored("capture_pattern").name("name+pattern"),
    ignored("repeat_pattern named_pattern").name("$"),
    ignored("stable_identifier alternative_pattern"),
    own_self("template_body").when("..:instance_expression").types("../^"),
];

const EXPRESSIONS: &[NodeRule] = &[
    cast("generic_function", "type_arguments/^").when("function/field=asInstanceOf"),
    call("call_expression", "function")
        .arguments("arguments:arguments/*|arguments:block/^:lambda_expression|arguments:!arguments")
        .generics("function/type_arguments/*"),
    call("instance_expression", "^").constructs(),
    call("extends_clause", "type").constructs().when("*:arguments"),
    call("infix_expression", "operator:identifier")
        .owner("left")
        .piped()
        .when("right:tuple_expression,unit"),
    call("infix_expression", "operator:identifier").owner("left").arguments("right"),
    call("postfix_expression", "$:identifier").owner("^"),
    // A method without parameters is called without brackets.
    call("field_expression", ".").piped().bare(),
    call("identifier", ".").piped().bare().unless(IS_NO_VALUE),
    cast("field_expression", "value").when("field=this"),
    unplaced("assignment_expression vararg"),
    same("parenthesized_expression block indented_block", "$"),
    same("generic_function", "function"),
    same("if_expression", "consequence+alternative"),
    same("lazy_parameter_type", "type"),
    same("annotated_type", "^"),
    all_of("compound_type", "*:!refinement"),
    cast("ascription_expression", "type"),
    applied("generic_type", "type", "type_arguments/*"),
    tuple("tuple_expression tuple_type", "*"),
    function("lambda_expression").value("$"),
    function("function_type").parameters("parameter_types/*").types("return_type"),
    builtin("string", "String"),
    nothing("null_literal throw_expression"),
];

const IS_NO_VALUE: &str = "@field|@name|@alias|@pattern|@left/..:assignment_expression\
    |..:import_declaration,export_declaration,namespace_selectors,package_identifier,stable_identifier,stable_type_identifier";

fn imports<'a>(node: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    let mut path: Vec<&str> = Vec::new();
    let mut cursor = node.walk();
    let mut parts = node.children(&mut cursor).filter(|part| !part.is_extra()).peekable();
    while let Some(part) = parts.next() {
        if !part.is_named() {
            continue;
        }
        if parts.peek().is_some_and(|next| next.kind() == ".") {
            let name = text_of(part, text);
            if name != "_root_" {
                path.push(name);
            }
            continue;
        }
        let selectors = match part.kind() {
            "namespace_selectors" => part.named_children(&mut part.walk()).collect(),
            _ => vec![part],
        };
        let module = std::mem::take(&mut path).join(".");
        for selector in selectors {
            let item = field_text(selector, "name", text).unwrap_or(text_of(selector, text));
            match field_text(selector, "alias", text).unwrap_or(item) {
                "_" | "*" if item == "_" || item == "*" => {
                    imports.push(Import::new(node, Import::ALL, module.clone(), None))
                }
                "_" | "given" => {}
                name => imports.push(Import::new(node, name, module.clone(), Some(item))),
            }
        }
    }
}
