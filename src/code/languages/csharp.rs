use super::Language;
use super::c::preprocessor::{Dialect, simplify};
use super::rules::*;
use crate::code::Kind::*;

pub static CSHARP: Language = Language {
    // The grammar would pass over every `#else` branch.
    simplify: Some(|text| Some(simplify(text, Dialect::CSharp))),
    ..Language::new("csharp", &["cs"], || tree_sitter_c_sharp::LANGUAGE.into(), &[RULES])
};

const BASES: &str = "*:base_list/*";
const VARIABLES: &str = "*:variable_declaration/*:variable_declarator/name";
const THEIR_TYPE: &str = "*:variable_declaration/type";

const RULES: &[Rule] = &[
    define("namespace_declaration file_scoped_namespace_declaration", Module),
    define("class_declaration record_declaration", Class).types(BASES),
    define("struct_declaration", Struct).types(BASES),
    define("interface_declaration", Interface).types(BASES),
    define("enum_declaration", Enum),
    define("enum_member_declaration", Constant),
    define("delegate_declaration", Type),
    define("method_declaration constructor_declaration destructor_declaration", Method).types("returns"),
    define("operator_declaration", Method).name("operator"),
    define("conversion_operator_declaration", Method).name("type"),
    define("indexer_declaration", Method).name("*:this").body("accessors|value"),
    define("local_function_statement", Function).types("type"),
    define("property_declaration event_declaration", Field).body("accessors|value:arrow_expression_clause").types("type"),
    define("field_declaration", Constant).name(VARIABLES).when("*=const").types(THEIR_TYPE),
    define("field_declaration event_field_declaration", Field).name(VARIABLES).types(THEIR_TYPE),
    define("parameter", Field).when("../..:record_declaration").types("type"),
    call("invocation_expression", "function").unless("function=nameof"),
    call("object_creation_expression", "type"),
    closure("lambda_expression").name("parameters"),
    block("block"),
    bind("local_declaration_statement", VARIABLES)
        .types("*:variable_declaration/*:variable_declarator/$:object_creation_expression/type|*:variable_declaration/type"),
    bind("parameter declaration_expression declaration_pattern catch_declaration", "name").types("type"),
    bind("foreach_statement", "left").types("type"),
    comment("comment"),
    annotation("attribute_list"),
    word("identifier implicit_parameter predefined_type"),
    word("qualified_name").when("..:namespace_declaration,file_scoped_namespace_declaration"),
    through("member_access_expression member_binding_expression qualified_name alias_qualified_name", "name"),
    through("generic_name", "^"),
    through("conditional_access_expression", "$"),
    through("nullable_type primary_constructor_base_type", "type"),
];
