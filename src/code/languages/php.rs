use tree_sitter::Node;

use super::rules::*;
use super::{Language, Scoping, comment_runs};
use crate::code::Kind::*;
use crate::code::extract::{field_text, text_of};
use crate::code::semantics::{Import, Space};

pub static PHP: Language = Language {
    interpreters: &["php"],
    accessors: &["->", "::"],
    simplify: Some(|text| comment_runs::joined(text, "//")),
    scoping: Scoping {
        // A variable's name is read without its sign, but a receiver's text has it.
        selves: &["this", "$this"],
        own_types: &["self", "static"],
        supers: &[],
        constructors: &["__construct"],
        call_method: Some("__invoke"),
        keeps_functions_apart: true,
        ignores_case: true,
        after_keyword: &[Space::Type],
        ..Scoping::SCRIPTS
    },
    ..Language::new(
        "php",
        &["php", "phtml"],
        || tree_sitter_php::LANGUAGE_PHP.into(),
        &[STRUCTURE, LOCALS, EXPRESSIONS, PARTS],
    )
};

const BASES: &str = "*:base_clause,class_interface_clause/*";

const PARTS: &[NodeRule] = &[
    lambda("anonymous_function arrow_function"),
    literal("string encapsed_string"),
    joined("binary_expression").when("operator=."),
    keyword("array_element_initializer", "^", "$").when("^^"),
    keyword("argument", "name", "$").when("name"),
    carrier("arguments argument array_element_initializer"),
    listing("array_creation_expression"),
    holder("assignment_expression", "left:variable_name"),
];

const STRUCTURE: &[NodeRule] = &[
    define("namespace_definition", Module),
    define("class_declaration", Class).types(BASES),
    define("interface_declaration trait_declaration", Interface).types(BASES),
    define("enum_declaration", Enum).types(BASES),
    define("enum_case", Constant),
    define("function_definition", Function).types("return_type"),
    define("method_declaration", Method).types("return_type"),
    define("const_declaration", Constant).name("*:const_element/^").even_local(),
    define("property_declaration", Field)
        .name("*:property_element/name")
        .types("type")
        .value("*:property_element/default_value")
        .when("type|*:visibility_modifier=private,protected")
        .unless("*:static_modifier")
        .even_local(),
    // Any code may assign to these, so only a written type says what they hold.
    define("property_declaration", Field)
        .name("*:property_element/name")
        .types("type")
        .even_local(),
    define("property_promotion_parameter", Field).types("type").of_outer_type(),
    define("function_call_expression", Constant)
        .name("arguments/^/^/^:string_content")
        .when("function=define")
        .even_local(),
    define("assignment_expression", Variable).name("left:variable_name").value("right"),
    mark("assignment_expression", Mark::FilePrivate),
    mark("method_declaration", Mark::Static).when("*:static_modifier"),
    package("namespace_definition", "name").unless("body"),
    import("namespace_use_clause", imports),
    // Which of several traits lends a method is not followed.
    inherit("use_declaration", ".").when("*:use_list/*:use_instead_of_clause"),
    inherit("use_declaration", "*:name,qualified_name"),
    alias("use_as_clause", "^:name|^/$")
        .owner("^:class_constant_access_expression/^|../../*:name,qualified_name")
        .scoped()
        .value("$:name"),
    closure("anonymous_function arrow_function").parameters("parameters/*"),
    comment("comment"),
    quoted("string_content nowdoc_string text"),
    annotation("attribute_list"),
    statement("expression_statement"),
    word("name namespace_name"),
    word("string_content").when("..:function_call_expression"),
    path("member_access_expression nullsafe_member_access_expression", "object", "name:name"),
    path("scoped_property_access_expression", "scope", "name:variable_name").scoped(),
    path("class_constant_access_expression", "^", "$:name").scoped(),
    through("variable_name qualified_name relative_name by_ref named_type optional_type", "$"),
];

const IS_INSTANCE: &str = "condition/^/operator=instanceof";

const LOCALS: &[NodeRule] = &[
    parameter("simple_parameter property_promotion_parameter", "name").types("type"),
    parameter("variadic_parameter", "name").rest("array"),
    bind("assignment_expression", "left:member_access_expression,list_literal").value("right"),
    bind("augmented_assignment_expression", "left:variable_name,member_access_expression")
        .value("."),
    bind("reference_assignment_expression", "left:variable_name,member_access_expression"),
    bind("foreach_statement", "^^").body("body"),
    // The variable outlives its loop.
    narrow("foreach_statement", "^^", ""),
    share("anonymous_function_use_clause", "*:by_ref"),
    bind("catch_clause", "name").types("type/*").body("body"),
    bind("global_declaration", "*:variable_name"),
    bind("static_variable_declaration", "name"),
    ignored("list_literal pair").name("*"),
    narrow("if_statement else_if_clause", "condition/^/left:variable_name", "condition/^/right")
        .when(IS_INSTANCE)
        .body("body"),
    narrow("if_statement", "condition/^/argument/left:variable_name", "condition/^/argument/right")
        .when("condition/^:unary_op_expression/argument/operator=instanceof")
        .also("body/$:return_statement,continue_statement|body/$/^:throw_expression"),
    branch("compound_statement").unless(
        "..:function_definition,method_declaration,anonymous_function,namespace_definition",
    ),
    branch("colon_block case_statement default_statement conditional_expression binary_expression"),
    branch("expression_statement").when("@body"),
    repeat("for_statement foreach_statement while_statement do_statement"),
    returns("return_statement", "^"),
    returns("yield_expression", "."),
    own_self("declaration_list")
        .when("..:anonymous_class")
        .types("../*:base_clause/^|../*:class_interface_clause/^"),
];

const EXPRESSIONS: &[NodeRule] = &[
    call("function_call_expression", "function").when("function:qualified_name").types("function"),
    call("function_call_expression", "function:name,relative_name"),
    call("member_call_expression nullsafe_member_call_expression", "name:name").owner("object"),
    call("scoped_call_expression", "name:name").owner("scope").scoped(),
    call("object_creation_expression attribute", "^:name,qualified_name").constructs(),
    call("anonymous_class", "*:base_clause/^").constructs(),
    bases("relative_scope").when(".=parent"),
    bases("named_type").when(".=parent"),
    spelled("qualified_name").when("..:function_call_expression").callable(),
    spelled("qualified_name"),
    as_value("variable_name", "$"),
    opaque("class_constant_access_expression").when("$=class"),
    same("argument parenthesized_expression clone_expression", "$"),
    same("assignment_expression", "right"),
    same("binary_expression augmented_assignment_expression", "left+right").when("operator=??,??="),
    same("conditional_expression", "body+alternative").when("body"),
    same("conditional_expression", "condition+alternative"),
    same("union_type disjunctive_normal_form_type", "*"),
    all_of("intersection_type", "*"),
    // Nothing is called on these, so they leave the other types of a union as they are.
    nothing("primitive_type").when(".=null,false,true,bool,int,float,array"),
    nothing("null boolean"),
];

fn imports<'a>(clause: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    let Some(path) = clause.named_child(0).map(|path| text_of(path, text)) else { return };
    let (namespace, item) = path.rsplit_once('\\').unwrap_or(("", path));
    let name = field_text(clause, "alias", text).unwrap_or(item);
    let group = clause.parent().filter(|parent| parent.kind() == "namespace_use_group");
    imports.push(match group.and_then(|group| group.prev_named_sibling()) {
        Some(prefix) => {
            Import::new(clause, name, format!("{}\\{namespace}", text_of(prefix, text)), Some(item))
        }
        None => Import::new(clause, name, namespace, Some(item)),
    });
}
