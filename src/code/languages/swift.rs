use super::repair::patched;
use super::rules::*;
use super::{Language, Scoping, prelude};
use crate::code::Kind::*;
use crate::code::extract::text_of;

pub static SWIFT: Language = Language {
    // The grammar rejects the empty tuple in `.success(())`, and `#error` among members.
    is_false_error: |fault, text| {
        (fault.is_missing() && fault.kind() == "!")
            || ["#error", "#warning"].iter().any(|start| text_of(fault, text).starts_with(start))
    },
    repair: Some(|text| patched(text, &[(r"as[?!] [\w.\[\]:<>, ]+ (\?\?)", b'|')])),
    // An import names a whole module, so all of a project's names are global.
    scoping: Scoping {
        selves: &["self"],
        own_types: &["Self"],
        constructors: &["init"],
        has_conversions: true,
        has_extensions: true,
        has_traits: true,
        has_trailing_lambdas: true,
        prelude: Some(&prelude::SWIFT),
        empty_bases: &["AnyObject", "Sendable"],
        standard_names: "Bool Data Date DispatchQueue Double Error FileManager Float Int URL URLRequest UUID Void",
        ..Scoping::CLASSES
    },
    ..Language::new(
        "swift",
        &["swift"],
        || tree_sitter_swift::LANGUAGE.into(),
        &[STRUCTURE, LOCALS, EXPRESSIONS, PARTS],
    )
};

const BASES: &str = "*:inheritance_specifier/inherits_from";
const HAS_SEVERAL_NAMES: &str = "name*/<:!value_binding_pattern";
const ACCESSORS: &str = "computed_value|*:willset_didset_block,protocol_property_requirements";
const WRITTEN_TYPE: &str = "*:type_annotation/name";
/// What follows the colon. The grammar gives it the same field as the name.
const TYPE: &str = "name*:!simple_identifier";

const fn declare(nodes: &'static str, kind: crate::code::Kind) -> NodeRule {
    define(nodes, kind).generics("*:type_parameters/*:type_parameter").parameters("*:parameter")
}

const fn property(kind: crate::code::Kind) -> NodeRule {
    define("property_declaration protocol_property_declaration", kind).name("name*")
}

const PARTS: &[NodeRule] = &[
    lambda("lambda_literal").body("*:statements"),
    literal("line_string_literal"),
    carrier("call_suffix value_arguments value_argument"),
    holder("property_declaration", "name"),
];

const STRUCTURE: &[NodeRule] = &[
    extend("class_declaration", "name").when("declaration_kind=extension").types(BASES),
    declare("class_declaration", Struct).when("declaration_kind=struct").types(BASES),
    declare("class_declaration", Enum).when("declaration_kind=enum").types(BASES),
    declare("class_declaration", Class).types(BASES),
    define("protocol_declaration", Interface).types(BASES),
    declare("typealias_declaration", Type).types("$"),
    define("associatedtype_declaration", Type).types("*=:/>"),
    define("enum_entry", Constant).name("name*"),
    declare("function_declaration protocol_function_declaration", Function).types("*=->/>"),
    declare("init_declaration", Method).name("*:init"),
    define("deinit_declaration", Method).name("*:deinit"),
    declare("subscript_declaration", Method)
        .name("*:subscript")
        .body("*:computed_property")
        .types("*=->/>"),
    define("macro_declaration", Macro).name("*:simple_identifier"),
    // With several names, nothing tells which type or value belongs to which.
    property(Variable)
        .body(ACCESSORS)
        .when(HAS_SEVERAL_NAMES)
        .also("*:value_binding_pattern")
        .unless("..:source_file"),
    property(Constant)
        .when("..:source_file")
        .also("*:value_binding_pattern=let")
        .types(WRITTEN_TYPE)
        .value("value"),
    property(Variable).body(ACCESSORS).types(WRITTEN_TYPE).value("value"),
    mark("function_declaration property_declaration class_declaration", Mark::FilePrivate)
        .when("*:modifiers/*=private,fileprivate"),
    closure("lambda_literal").parameters("type/*:lambda_function_type_parameters/*").called("$0"),
    closure("computed_property willset_didset_block statements"),
    block("if_statement while_statement for_statement switch_entry catch_block"),
    comment("comment multiline_comment"),
    quoted("line_str_text multi_line_str_text"),
    annotation("attribute").name("^:user_type").piped().constructs(),
    word("simple_identifier type_identifier custom_operator"),
    path("navigation_expression", "target", "suffix/suffix"),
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

const LOCALS: &[NodeRule] = &[
    parameter("parameter", "name").types(TYPE).when("*=...").rest("Array"),
    parameter("parameter", "name").types(TYPE).when(">==").optional(),
    parameter("parameter lambda_parameter", "name").types(TYPE),
    parameter("tuple_type_item", "").types(TYPE),
    type_parameter("type_parameter", "^").types("name"),
    bound("inheritance_constraint equality_constraint", "constrained_type/^", "name")
        .unless("constrained_type/^^"),
    // A condition is a flat list, in which the name is bound where its value ends.
    bind("value_binding_pattern", ">:simple_identifier")
        .when(">/>:type_annotation")
        .also(IS_CONDITION)
        .types(">/>/name"),
    bind("value_binding_pattern", ">:simple_identifier")
        .when(">/>==")
        .also(IS_CONDITION)
        .value(">/>/>")
        .unless(">=self"),
    bind("pattern", "^/bound_identifier|^^/bound_identifier").when("*:as").types("name"),
    bind("pattern", "*:simple_identifier").when(IS_IN_CASE).unless("*=.|../*:as"),
    bind("for_statement", "item").types(WRITTEN_TYPE).value("collection").implying("each"),
    bind("capture_list_item", "name").when("value").value("value"),
    bind("computed_setter willset_clause didset_clause", "*:simple_identifier").body("."),
    ignored("pattern").name("*:pattern").when("*=.,case"),
    positions("pattern", "*:pattern").when("*:pattern"),
];

const IS_CONDITION: &str = "..:if_statement,guard_statement,while_statement";
const IS_IN_CASE: &str = "*:value_binding_pattern|..:pattern/*:value_binding_pattern|..:pattern/..:pattern/*:value_binding_pattern|..:if_statement,guard_statement/*:case";

const ARGUMENTS: &str = "$/*:value_arguments/*&$/*:lambda_literal";

const EXPRESSIONS: &[NodeRule] = &[
    // A subscript reads as a call.
    implied("call_expression", "^", "subscript").when("*:call_suffix/^/*:["),
    opaque("call_expression").when("^:additive_expression,multiplicative_expression,range_expression,infix_expression,ternary_expression,nil_coalescing_expression"),
    made("call_expression", "^/target:simple_identifier").when("^/suffix/suffix=init"),
    builtin("call_expression", "Array").when("^:array_literal"),
    call("call_expression", "^").unless("*:call_suffix/^/*:[|^=defer").arguments(ARGUMENTS),
    call("constructor_expression", "constructed_type").arguments(ARGUMENTS).constructs(),
    call("macro_invocation", "^").piped(),
    // Labels choose among overloads, so positions and types must not.
    unplaced("value_argument").when("name"),
    same("value_argument", "value"),
    same("try_expression await_expression", "$"),
    same("postfix_expression", "target").when("operation:bang"),
    same("nil_coalescing_expression", "value+if_nil"),
    same("ternary_expression", "if_true+if_false"),
    same("optional_type opaque_type existential_type", "^"),
    same("tuple_type_item", TYPE),
    all_of("protocol_composition_type", "*"),
    cast("as_expression", "name"),
    class_of("metatype", "^"),
    opaque("user_type").when(".=Any,AnyObject"),
    same("user_type", "$/^").when("^=Optional").also("^^"),
    applied("user_type", "^", "$/*").when("^^:type_arguments").unless("*=."),
    same("user_type", "^").unless("^^"),
    opaque("user_type").when("$=Type|*:type_arguments"),
    spelled("user_type"),
    tuple("tuple_expression", "value*"),
    tuple("tuple_type", "*"),
    function("lambda_literal").value("*:statements/^").unless("*:statements/^^"),
    function("lambda_literal"),
    function("function_type").parameters("params/*").types("$"),
    builtin("array_type", "Array").arguments("name"),
    builtin("array_literal", "Array").value("*"),
    builtin("dictionary_type", "Dictionary").arguments("*"),
    builtin("line_string_literal multi_line_string_literal", "String"),
    nothing("nil_literal"),
];
