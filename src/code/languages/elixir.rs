//! In Elixir every construct is a call, so the rules go by the name that is called.

use super::Language;
use super::rules::*;
use crate::code::Kind::*;

pub static ELIXIR: Language = Language {
    interpreters: &["elixir"],
    scoping: super::Scoping { selves: &["__MODULE__"], ..super::Scoping::CLASSES },
    ..Language::new("elixir", &["ex", "exs"], || tree_sitter_elixir::LANGUAGE.into(), &[RULES])
};

const HEAD: &str = "*:arguments/^";
const SYNTAX: &str = "target=def,defp,defmodule,defimpl,defstruct,defexception,if,unless,case,cond,with,for,try,\
    receive,quote,unquote,import,alias,require,use|..:unary_operator/operator=@";

const RULES: &[Rule] = &[
    define("call", Module).name(HEAD).header(HEAD).when("target=defmodule").doc("*:do_block/^:unary_operator/operand/*:arguments/^:string,sigil"),
    define("call", Module).name(HEAD).header("*:arguments").when("target=defimpl"),
    define("call", Interface).name(HEAD).header(HEAD).when("target=defprotocol"),
    define("call", Function).name(HEAD).header(HEAD).when("target=def,defp,defdelegate,defn,defnp"),
    define("call", Macro).name(HEAD).header(HEAD).when("target=defmacro,defmacrop,defguard,defguardp"),
    define("call", Field)
        .name("*:arguments/^:list/*:atom,keywords|*:arguments/^:keywords")
        .when("target=defstruct,defexception"),
    comment("unary_operator").when("operator=@").also("operand/target=doc,typedoc,spec,impl,deprecated"),
    skip("unary_operator").when("operand/target=moduledoc"),
    define("unary_operator", Type).name("operand/*:arguments/^").when("operand/target=type,typep,opaque"),
    define("unary_operator", Function).name("operand/*:arguments/^").when("operand/target=callback,macrocallback"),
    define("unary_operator", Constant)
        .name("operand:call/target")
        .when("operator=@")
        .unless("operand/target=behaviour,derive,enforce_keys,compile,dialyzer,before_compile,tag,moduletag,optional_callbacks"),
    // Without arguments, `user.name` reads a field.
    call("call", "target").when("*:arguments,do_block|target/left:alias,atom").unless(SYNTAX),
    call("binary_operator", "right:identifier").when("operator=¦>"),
    closure("anonymous_function"),
    comment("comment"),
    word("identifier alias atom keyword"),
    through("dot", "right"),
    through("call", "target").unless("target=unquote"),
    through("binary_operator", "left").when("operator=when,::"),
    through("binary_operator", "operator"),
    through("keywords", "*/key"),
];
