use super::Language;
use super::rules::*;
use crate::code::Kind::*;

pub static LUA: Language = Language {
    interpreters: &["lua", "luajit"],
    accessors: &[".", ":"],
    scoping: super::Scoping { selves: &["self"], ..super::Scoping::CLASSES },
    ..Language::new("lua", &["lua"], || tree_sitter_lua::LANGUAGE.into(), &[RULES])
};

const RULES: &[Rule] = &[
    define("function_declaration", Function).header("parameters"),
    define("assignment_statement", Function)
        .name("^/^")
        .when("$/^:function_definition")
        .header("$/^/parameters"),
    define("field", Function)
        .name("name:identifier")
        .when("value:function_definition")
        .header("value/parameters"),
    define("assignment_statement", Variable).name("^/name*").dotted().constant_if_upper(),
    define("variable_declaration", Variable).name("*:variable_list/name*"),
    call("function_call", "name"),
    closure("function_definition"),
    closure("for_statement").name("clause/name|clause/^/name*"),
    bind("parameters", "name*"),
    comment("comment"),
    statement("variable_declaration"),
    word("identifier"),
    path("dot_index_expression", "table", "field"),
    path("method_index_expression", "table", "method"),
];
