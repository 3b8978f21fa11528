use super::rules::*;
use super::{Language, Modules, Scoping};
use crate::code::Kind::*;
use crate::code::semantics::Import;

pub static LUA: Language = Language {
    interpreters: &["lua", "luajit"],
    accessors: &[".", ":"],
    scoping: Scoping {
        modules: Modules::Lua,
        selves: &["self"],
        supers: &[],
        standard_names: "coroutine debug io math os string table utf8",
        ..Scoping::SCRIPTS
    },
    ..Language::new(
        "lua",
        &["lua", "rockspec"],
        || tree_sitter_lua::LANGUAGE.into(),
        &[STRUCTURE, LOCALS, VALUES, PARTS],
    )
};

const IS_LOCAL: &str = "..:variable_declaration";
const SETS_METATABLE: &str = "name=setmetatable";

/// Of several values, none is matched with its name.
const ASSIGNMENT: NodeRule = define("assignment_statement", Variable)
    .name("^/name*")
    .value(".")
    .dotted()
    .constant_if_upper();

const PARTS: &[NodeRule] =
    &[lambda("function_definition"), literal("string"), carrier("arguments")];

const STRUCTURE: &[NodeRule] = &[
    define("function_declaration", Function).header("parameters"),
    define("assignment_statement", Function)
        .name("^/^")
        .when("$/^:function_definition")
        .header("$/^/parameters"),
    define("field", Function)
        .name("name:identifier")
        .when("value:function_definition")
        .header("value/parameters")
        .keyed(),
    ASSIGNMENT.when(IS_LOCAL),
    ASSIGNMENT.assigning(),
    define("variable_declaration", Variable)
        .name("*:variable_list/name*")
        .value("*:expression_list"),
    mark("function_declaration", Mark::FilePrivate).when("*=local"),
    mark("assignment_statement", Mark::FilePrivate).when(IS_LOCAL),
    mark("variable_declaration", Mark::FilePrivate),
    export("return_statement", "^/^").called(Import::WHOLE).when("..:chunk"),
    comment("comment"),
    quoted("string_content"),
    statement("variable_declaration"),
    word("identifier"),
    path("dot_index_expression", "table", "field"),
    path("method_index_expression", "table", "method"),
];

const LOCALS: &[NodeRule] = &[
    closure("function_definition").parameters("parameters/name*"),
    closure("for_statement"),
    // The condition of a `repeat` sees the variables of its body.
    block("block").unless("..:repeat_statement,function_declaration,function_definition"),
    bind("for_statement", "clause/^:variable_list/name*|clause/name").body("body"),
    returns("return_statement", "^/^"),
    // A parameter `self` is only known to be the table around if the function is put into that.
    own_self("function_definition")
        .when("parameters/^=self")
        .unless("../..:assignment_statement/^/^:dot_index_expression"),
    own_self("function_declaration").when("parameters/^=self").also("name:identifier"),
    assign("function_call", "arguments/^:identifier", "arguments/^^")
        .when(SETS_METATABLE)
        .also("..:chunk"),
    narrow("function_call", "arguments/^:identifier", "")
        .value(".")
        .when(SETS_METATABLE)
        .also("..:block"),
];

const VALUES: &[NodeRule] = &[
    module("function_call", "arguments/^:string/content").when("name=require"),
    // A metatable is taken to be its own `__index`. If it is not, it lacks the methods anyway.
    all_of("function_call", "arguments/*")
        .when(SETS_METATABLE)
        .also("arguments/^:!table_constructor|arguments/^/^"),
    same("function_call", "arguments/^^").when(SETS_METATABLE),
    call("function_call", "name"),
    same("assignment_statement", "$/^").unless("^/^^:!attribute"),
    same("parenthesized_expression", "^"),
    same("binary_expression", "left+right").when("operator=or"),
    same("table_constructor", "^/value").when("^/name=__index"),
    record("table_constructor", "*"),
    entry("field", "name:identifier").value("value").unless("*=["),
    opaque("field"),
    nothing("nil"),
    builtin("string", "string"),
];
