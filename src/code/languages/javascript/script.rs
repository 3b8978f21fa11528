//! The rules of JavaScript, which TypeScript shares.

use super::imports::{imports_and_exports, requires};
use crate::code::Kind::*;
use crate::code::languages::rules::*;
use crate::code::semantics::Import;

const IS_FUNCTION: &str = "value:arrow_function,function_expression,generator_function";
const ASSIGNS_FUNCTION: &str = "right:arrow_function,function_expression,generator_function";
/// As in `getUser: authed(() => …)`.
const WRAPS_FUNCTION: &str = "value:call_expression/arguments/^:arrow_function,function_expression\
    |value:call_expression/arguments/$:arrow_function,function_expression/body:statement_block\
    |value:call_expression/arguments/$:call_expression/arguments/$:arrow_function/body:statement_block";
const COMPUTES: &str = "value/function/property=map,flatMap,filter,find,findIndex,findLast,some,every,\
    reduce,sort,toSorted,from,then,catch,finally,replace,replaceAll,refine,superRefine,transform,default";
const IS_REQUIRE: &str = "value/function=require|value/object/function=require";
const IS_EXPORT: &str = "left/object=exports,module.exports";
/// An `if` whose branch does not come back to the code after it.
const LEAVES: &str = "consequence:return_statement,throw_statement,continue_statement\
    |consequence/$:return_statement,throw_statement,continue_statement";
/// An `if` that the code after it may get past untested, or whose condition is no negation.
const NO_GUARD: &str = "..:!statement_block,program|condition/^/operator=-,+,~,typeof,void,delete";
const NO_GUARD_OF_ONE: &str = "..:!statement_block,program|condition/^/operator=-,+,~,typeof,void,delete\
    |condition/^/argument/arguments/^^";
const BASES: &str = "*:class_heritage/*";

/// A definition whose function is the node in its field `value`.
const fn holding_function(rule: NodeRule) -> NodeRule {
    rule.when(IS_FUNCTION)
        .body("value/body")
        .generics("value/type_parameters/*")
        .parameters("value/parameter|value/parameters/*")
        .types("value/return_type")
        .value("value/body:!statement_block")
}

const fn assigning_function(rule: NodeRule) -> NodeRule {
    rule.when(ASSIGNS_FUNCTION)
        .body("right/body")
        .parameters("right/parameter|right/parameters/*")
        .types("right/return_type")
}

pub const STRUCTURE: &[NodeRule] = &[
    import("import_statement export_statement", imports_and_exports),
    import("variable_declarator", requires).when(IS_REQUIRE),
    export("export_statement", ".")
        .called(Import::DEFAULT)
        .when("value:arrow_function,function_expression,generator_function,class")
        .unless("value/name"),
    export("export_statement", "value").called(Import::DEFAULT).when("value"),
    export("export_statement", "^").called(Import::WHOLE).when("*=="),
    export("assignment_expression", "right").called(Import::WHOLE).when("left=module.exports"),
    export("assignment_expression", "right")
        .name("left/property")
        .when(IS_EXPORT)
        .also("right:identifier,assignment_expression,class"),
    define("function_declaration generator_function_declaration", Function).types("return_type"),
    define("class_declaration abstract_class_declaration", Class).types(BASES),
    define("method_definition", Method).types("return_type"),
    holding_function(
        define("field_definition public_field_definition", Method).name("property|name"),
    ),
    define("field_definition public_field_definition", Field)
        .name("property|name")
        .types("type")
        .value("value"),
    holding_function(define("pair", Method).name("key")),
    define("pair", Field)
        .name("key")
        .when(WRAPS_FUNCTION)
        .unless(COMPUTES)
        .value("value")
        .even_local()
        .keyed(),
    pass("variable_declarator").when(IS_REQUIRE),
    holding_function(define("variable_declarator", Function)),
    // A React component in a wrapper.
    define("variable_declarator", Function)
        .when("value/function=memo,forwardRef,React.memo,React.forwardRef")
        .also("value/arguments/^:arrow_function")
        .body("value/arguments/^/body"),
    define("variable_declarator", Class)
        .when("value:class")
        .body("value/body")
        .types("value/*:class_heritage/*"),
    define("variable_declarator", Constant).when("../kind=const").types("type").value("value"),
    define("variable_declarator", Variable).types("type").value("value"),
    assigning_function(
        define("assignment_expression", Method)
            .name("left")
            .owner("left/object/object")
            .also("left/object/property=prototype"),
    ),
    assigning_function(
        define("assignment_expression", Function).name("left/property").also(IS_EXPORT),
    ),
    assigning_function(
        define("assignment_expression", Function).name("left").unless("left=module.exports"),
    ),
    define("assignment_expression", Variable)
        .name("left/property")
        .when(IS_EXPORT)
        .unless("right:identifier,assignment_expression,unary_expression")
        .value("right"),
    define("assignment_expression", Field).name("left").when("left/object:this").value("right"),
    define("function_expression generator_function", Function)
        .unless("..:variable_declarator,pair|..:assignment_expression/left/object=exports")
        .types("return_type"),
    define("class", Class).unless("..:variable_declarator").types(BASES),
    holding_function(define("export_statement", Function).name("*:default").unless("value/name")),
    define("export_statement", Class)
        .name("*:default")
        .when("value:class")
        .unless("value/name")
        .body("value/body")
        .types("value/*:class_heritage/*"),
    mark("method_definition method_signature abstract_method_signature", Mark::Getter)
        .when("*:get,set"),
    mark("method_definition field_definition public_field_definition", Mark::Static)
        .when("*:static"),
    closure("arrow_function function_expression generator_function")
        .parameters("parameter|parameters/*")
        .generics("type_parameters/*"),
    closure("class_static_block catch_clause for_in_statement"),
    block("statement_block for_statement switch_body"),
    comment("comment html_comment"),
    quoted("string_fragment jsx_text regex"),
    annotation("decorator").name("^:identifier,member_expression"),
    wrapper("export_statement").when("declaration|value"),
    statement("lexical_declaration variable_declaration expression_statement"),
    word("identifier property_identifier private_property_identifier type_identifier this super"),
    word("shorthand_property_identifier shorthand_property_identifier_pattern"),
    word("string_fragment").when("..:string"),
    path("member_expression", "object", "property"),
    through("string parenthesized_expression non_null_expression rest_pattern", "^"),
    through("object_pattern array_pattern", "*"),
    // Compilers write `(0, lib.f)(x)`.
    through("sequence_expression", "$"),
    // The grammar hangs a call with type arguments on the whole of `await f` or `!f`.
    through("await_expression unary_expression", "$"),
    through("computed_property_name", "^:member_expression/property"),
    through("pair_pattern", "value"),
    through("assignment_pattern object_assignment_pattern", "left"),
];

pub const LOCALS: &[NodeRule] = &[
    parameter("assignment_pattern", "left").optional(),
    parameter("rest_pattern", "^").rest("Array"),
    bind("for_in_statement", "left").when("operator=of").value("right").implying("__item"),
    bind("for_in_statement", "left"),
    bind("catch_clause", "parameter"),
    assign("assignment_expression augmented_assignment_expression", "left:identifier,object_pattern,array_pattern", "right"),
    overwrite("assignment_expression", "left/property").unless("left/object:this|right:null,undefined"),
    add_item("assignment_expression").when("left:subscript_expression"),
    add_item("call_expression").when("function/property=push,unshift,splice"),
    narrow("if_statement", "condition/^/left", "condition/^/right").when("condition/^/operator=instanceof").body("consequence"),
    narrow("if_statement", "condition/^/left/left", "condition/^/left/right").when("condition/^/left/operator=instanceof").also("condition/^/operator=⅋⅋").body("consequence"),
    narrow("if_statement", "condition/^/right/left", "condition/^/right/right").when("condition/^/right/operator=instanceof").also("condition/^/operator=⅋⅋").body("consequence"),
    narrow("if_statement", "condition/^/argument/^/left", "condition/^/argument/^/right").when("condition/^:unary_expression/argument/^/operator=instanceof").also(LEAVES).unless(NO_GUARD),
    narrow("ternary_expression", "condition/left", "condition/right").when("condition/operator=instanceof").body("consequence"),
    narrow("binary_expression", "left/left", "left/right").when("operator=⅋⅋").also("left/operator=instanceof").body("right"),
    tested("if_statement", "condition/^/argument/arguments/^:identifier", "condition/^/argument")
        .when("condition/^:unary_expression/argument:call_expression/arguments/^:identifier")
        .also(LEAVES)
        .unless(NO_GUARD_OF_ONE)
        .implying("__shown"),
    tested("if_statement", "condition/^/left/arguments/^:identifier", "condition/^/left")
        .when("condition/^/left:call_expression/arguments/^:identifier")
        .also("condition/^/operator=⅋⅋")
        .unless("condition/^/left/arguments/^^")
        .implying("__shown")
        .body("consequence"),
    tested("ternary_expression", "condition/arguments/^:identifier", "condition")
        .when("condition:call_expression/arguments/^:identifier")
        .unless("condition/arguments/^^")
        .implying("__shown")
        .body("consequence"),
    tested("binary_expression", "left/arguments/^:identifier", "left")
        .when("operator=⅋⅋")
        .also("left:call_expression/arguments/^:identifier")
        .unless("left/arguments/^^")
        .implying("__shown")
        .body("right"),
    tested("if_statement", "condition/^/arguments/^:identifier", "condition/^")
        .when("condition/^:call_expression/arguments/^:identifier")
        .unless("condition/^/arguments/^^")
        .implying("__shown")
        .body("consequence"),
    returns("return_statement", "^"),
    own_self("method_definition").when("..:object").value(".."),
    own_self("function_expression").when("..:pair").value("../.."),
    own_self("function_declaration generator_function_declaration function_expression generator_function")
        .unless("..:assignment_expression/left/object/property=prototype|..:field_definition,public_field_definition"),
    whole("object_pattern", "*"),
    whole("assignment_pattern object_assignment_pattern", "left"),
    field("pair_pattern", "key", "value"),
    field("shorthand_property_identifier_pattern", ".", "."),
    positions("array_pattern", "*").distinct(),
    ignored("rest_pattern").name("^"),
];

pub const VALUES: &[NodeRule] = &[
    module("call_expression", "arguments/^:string/^").when("function=require,import"),
    same("call_expression", "function/object").when("function/property=bind"),
    call("member_expression", "object").when("@function/property=call,apply").bare(),
    call("call_expression", "function/index")
        .owner("function/object")
        .when("function/index:string"),
    call("call_expression", "function").when("function:super").implicit(),
    call("call_expression", "function").generics("type_arguments/*"),
    call("new_expression", "constructor").generics("type_arguments/*").constructs(),
    call("jsx_opening_element jsx_self_closing_element", "name").capitalized(),
    defined("function_expression generator_function class", "name").when("name"),
    defined("export_statement", "*:default"),
    function("arrow_function function_expression")
        .types("return_type")
        .value("body:!statement_block"),
    record("object", "*"),
    entry("pair", "key").value("value"),
    entry("method_definition", "name"),
    entry("shorthand_property_identifier", ".").when("..:object").value("."),
    same("parenthesized_expression non_null_expression", "^"),
    same("sequence_expression", "$"),
    same("assignment_expression", "right"),
    same("ternary_expression", "consequence+alternative"),
    same("binary_expression", "right").when("operator=⅋⅋"),
    same("binary_expression", "left+right").when("operator=¦¦,??"),
    builtin("binary_expression unary_expression update_expression", "Number"),
    implied("await_expression", "^", "__awaited?"),
    item("subscript_expression", "object", "index").when("index=0,1,2,3").implying("__index"),
    implied("subscript_expression", "object", "__index"),
    unplaced("spread_element"),
    nothing("null undefined"),
    builtin("string template_string", "String"),
    builtin("number true false", "Number"),
    builtin("regex", "RegExp"),
    builtin("array", "Array").value("*"),
];

pub const PARTS: &[NodeRule] = &[
    lambda("arrow_function function_expression generator_function"),
    literal("string template_string"),
    joined("binary_expression").when("operator=+"),
    carrier("arguments parenthesized_expression"),
    keyword("pair", "key", "value"),
    keyword("shorthand_property_identifier", ".", "."),
    keyword("method_definition", "name", "name"),
    listing("array"),
    description("object"),
    holder("variable_declarator", "name:identifier"),
    holder("assignment_expression", "left"),
    attribute("call_expression", "function").when("..:decorator"),
];
