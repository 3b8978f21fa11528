use super::Language;
use super::repair::patched;
use super::rules::*;
use crate::code::Kind::*;
use crate::code::extract::text_of;

pub static SWIFT: Language = Language {
    // The grammar stumbles over the empty tuple in `.success(())`, and over `#error` among members.
    excuses: |fault, text| {
        (fault.is_missing() && fault.kind() == "!")
            || ["#error", "#warning"].iter().any(|start| text_of(fault, text).starts_with(start))
    },
    repair: Some(|text| patched(text, &[(r"as[?!] [\w.\[\]:<>, ]+ (\?\?)", b'|')])),
    scoping: super::Scoping { selves: &["self", "Self"], ..super::Scoping::CLASSES },
    ..Language::new("swift", &["swift"], || tree_sitter_swift::LANGUAGE.into(), &[RULES])
};

const BASES: &str = "*:inheritance_specifier/inherits_from";
const ACCESSORS: &str = "computed_value|*:willset_didset_block,protocol_property_requirements";
const VALUE_TYPE: &str = "*:type_annotation/^|value:call_expression/^";

const RULES: &[Rule] = &[
    extend("class_declaration", "name").when("declaration_kind=extension"),
    define("class_declaration", Struct).when("declaration_kind=struct").types(BASES),
    define("class_declaration", Enum).when("declaration_kind=enum").types(BASES),
    define("class_declaration", Class).types(BASES),
    define("protocol_declaration", Interface).types(BASES),
    define("typealias_declaration associatedtype_declaration", Type),
    define("enum_entry", Constant).name("name*"),
    define("function_declaration protocol_function_declaration", Function).types("return_type"),
    define("init_declaration", Method).name("*:init"),
    define("deinit_declaration", Method).name("*:deinit"),
    define("subscript_declaration", Method).name("*:subscript").body("*:computed_property"),
    define("macro_declaration", Macro).name("*:simple_identifier"),
    define("property_declaration", Constant)
        .name("name*")
        .when("..:source_file")
        .also("*:value_binding_pattern=let")
        .types(VALUE_TYPE),
    define("property_declaration protocol_property_declaration", Variable)
        .name("name*")
        .body(ACCESSORS)
        .types(VALUE_TYPE),
    // A subscript reads as a call.
    call("call_expression", "^").unless("*:call_suffix/^/*:[|^=defer"),
    call("constructor_expression", "constructed_type"),
    call("macro_invocation", "^"),
    closure("lambda_literal computed_property willset_didset_block statements"),
    bind("parameter lambda_parameter", "name").types("*:user_type,optional_type"),
    comment("comment multiline_comment"),
    annotation("attribute"),
    word("simple_identifier type_identifier custom_operator"),
    through("navigation_expression", "suffix/suffix"),
    through("pattern", "*:simple_identifier,pattern"),
    through("user_type", "*:type_identifier"),
    through("optional_type", "^"),
    // The grammar hangs a call on the whole of `a + f` or `!f`.
    through(
        "prefix_expression additive_expression multiplicative_expression try_expression await_expression",
        "$",
    ),
    through(
        "comparison_expression equality_expression conjunction_expression disjunction_expression",
        "$",
    ),
    through(
        "nil_coalescing_expression range_expression infix_expression ternary_expression bitwise_operation",
        "$",
    ),
];
