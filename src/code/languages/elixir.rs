//! In Elixir every construct is a call, so the rules go by the name that is called.

use tree_sitter::Node;

use super::rules::*;
use super::{Language, Scoping};
use crate::code::Kind::{self, *};
use crate::code::extract::{field_text, text_of};
use crate::code::name::segments;
use crate::code::semantics::{Import, Space};

pub static ELIXIR: Language = Language {
    interpreters: &["elixir"],
    scoping: Scoping {
        selves: &[],
        own_types: &[OWN_MODULE],
        supers: &[],
        keeps_functions_apart: true,
        has_overloads: true,
        has_closed_modules: true,
        has_relative_imports: true,
        after_keyword: &[Space::Type],
        standard_names: STANDARD_NAMES,
        ..Scoping::SCRIPTS
    },
    ..Language::new(
        "elixir",
        &["ex", "exs"],
        || tree_sitter_elixir::LANGUAGE.into(),
        &[STRUCTURE, CALLS, PARTS],
    )
};

const OWN_MODULE: &str = "__MODULE__";
const STANDARD_NAMES: &str = "apply elem hd inspect length max min raise round self send spawn throw tl to_string \
    Application Enum File GenServer IO Kernel Keyword List Logger Map Path Process String";

const HEAD: &str = "*:arguments/^";
const SYNTAX: &str = "target=def,defp,defmodule,defimpl,defstruct,defexception,if,unless,case,cond,with,for,try,\
    receive,quote,unquote,import,alias,require,use|..:unary_operator/operator=@";

const IS_PIPED: &str = "@right/..:binary_operator/operator=¦>";
const IS_DELEGATE: &str = "../target=defdelegate";

const fn with_head(kind: Kind) -> NodeRule {
    define("call", kind)
        .name(HEAD)
        .header(HEAD)
        .parameters("*:arguments/^/*:arguments/*|*:arguments/^/left/*:arguments/*")
}

const PARTS: &[NodeRule] =
    &[lambda("anonymous_function do_block").body("."), literal("string"), carrier("arguments")];

const STRUCTURE: &[NodeRule] = &[
    define("call", Module).name(HEAD).header(HEAD).when("target=defmodule").doc("*:do_block/^:unary_operator/operand/*:arguments/^:string,sigil"),
    define("call", Module).name(HEAD).header("*:arguments").when("target=defimpl").types(HEAD),
    define("call", Interface).name(HEAD).header(HEAD).when("target=defprotocol"),
    with_head(Function).when("target=def,defp,defdelegate,defn,defnp"),
    with_head(Macro).when("target=defmacro,defmacrop,defguard,defguardp"),
    define("call", Field)
        .name("*:arguments/^:list/*:atom,keywords|*:arguments/^:keywords")
        .when("target=defstruct,defexception"),
    comment("unary_operator").when("operator=@").also("operand/target=doc,typedoc,spec,impl,deprecated"),
    skip("unary_operator").when("operand/target=moduledoc"),
    define("unary_operator", Type).name("operand/*:arguments/^").when("operand/target=type,typep,opaque"),
    define("unary_operator", Function).name("operand/*:arguments/^").when("operand/target=callback,macrocallback")
        .parameters("operand/*:arguments/^/left/*:arguments/*|operand/*:arguments/^/left/left/*:arguments/*"),
    define("unary_operator", Constant)
        .name("operand:call/target")
        .when("operator=@")
        .unless("operand/target=behaviour,derive,enforce_keys,compile,dialyzer,before_compile,tag,moduletag,optional_callbacks"),
    // An implementation has the name of its protocol, but that name never means it.
    mark("call", Mark::Local).when("target=defimpl"),
    mark("call", Mark::FilePrivate).when("target=defp,defmacrop,defguardp"),
    import("call", imports).when("target=alias,import,require"),
    // A type is written like a call.
    skip("binary_operator").when("..:arguments/..:call/..:unary_operator/operand/target=type,typep,opaque,callback,macrocallback"),
    closure("anonymous_function"),
    comment("comment"),
    text("quoted_content").when("..:sigil/^=H,L,E"),
    quoted("quoted_content"),
    word("identifier alias atom keyword"),
    path("dot", "left", "right").scoped(),
    through("call", "target").unless("target=unquote"),
    through("binary_operator", "left").when("operator=when,::"),
    through("binary_operator", "operator"),
    through("keywords", "*/key"),
    // Parameters are only counted, since a variable says nothing of what is called.
    parameter("binary_operator", "").when("operator=\\\\").optional(),
    parameter("binary_operator unary_operator identifier alias atom quoted_atom nil boolean", ""),
    parameter("integer float char string charlist sigil bitstring list tuple map keywords", ""),
    parameter("call dot block", ""),
];

const CALLS: &[NodeRule] = &[
    call("call", "target")
        .when(IS_PIPED)
        .unless(SYNTAX)
        .arguments("*:arguments/*")
        .value("target")
        .piped(),
    call("call", "target").when("*:do_block").unless(SYNTAX).arguments("").piped(),
    // Without arguments, `user.name` reads a field.
    call("call", "target")
        .when("*:arguments|target/left:alias,atom|target/left=__MODULE__")
        .unless(SYNTAX)
        .arguments("*:arguments/*"),
    call("binary_operator", "right:identifier").when("operator=¦>").arguments("right"),
    call("binary_operator", "left:identifier,call")
        .when("operator=∕")
        .also("..:unary_operator/operator=&")
        .piped(),
    call("arguments", "^^:atom").owner("^").scoped().when("../target=apply").piped(),
    call("pair", "value:atom")
        .owner("../*/value:alias,identifier,dot|../^/value")
        .scoped()
        .when("key=as: ")
        .also("../../../target=defdelegate")
        .piped(),
    call("arguments", "^")
        .owner("$/^/value")
        .scoped()
        .when(IS_DELEGATE)
        .unless("$/*/key=as: ")
        .implicit()
        .piped(),
    opaque("identifier").unless(".=__MODULE__"),
    spelled("alias"),
    builtin("atom", "atom"),
];

fn imports<'a>(call: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    let Some(arguments) = call.named_child(1) else { return };
    let Some(first) = arguments.named_child(0) else { return };
    let keyword = field_text(call, "target", text);
    let (prefix, modules) = match first.child_by_field_name("right") {
        Some(group) if group.kind() == "tuple" => (field_text(first, "left", text), parts(group)),
        _ => (None, vec![first]),
    };
    for module in modules {
        let written = text_of(module, text);
        let mut path = prefix.map_or(written.to_owned(), |prefix| format!("{prefix}.{written}"));
        let mut last = segments(written).next_back();
        if let Some(rest) = path.strip_prefix(OWN_MODULE) {
            let own = modules_around(call, text);
            last = if rest.is_empty() {
                own.last().and_then(|own| segments(own).next_back())
            } else {
                last
            };
            path = own.join(".") + rest;
        }
        let mut add = |name, item| imports.push(Import::new(call, name, path.clone(), item));
        match (keyword, option(arguments, "as:", text), option(arguments, "only:", text)) {
            (Some("import"), _, Some(only)) if only.kind() == "list" => {
                for pair in parts(only).into_iter().flat_map(parts) {
                    let name = field_text(pair, "key", text).unwrap_or_default();
                    let name = name.trim_end().trim_end_matches(':');
                    add(name, Some(name));
                }
            }
            (Some("import"), ..) => add(Import::ALL, None),
            (_, Some(name), _) => add(text_of(name, text), None),
            (Some("alias"), ..) => add(last.unwrap_or(written), None),
            _ => {}
        }
    }
}

fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|part| !part.is_extra()).collect()
}

/// The value of a keyword among a call's arguments.
fn option<'tree>(arguments: Node<'tree>, key: &str, text: &str) -> Option<Node<'tree>> {
    let has_key = |pair: &Node| field_text(*pair, "key", text).map(str::trim_end) == Some(key);
    parts(arguments.named_child(1)?).into_iter().find(has_key)?.child_by_field_name("value")
}

/// The names of the modules that a node lies in, outermost first.
fn modules_around<'a>(node: Node, text: &'a str) -> Vec<&'a str> {
    let mut names: Vec<_> = std::iter::successors(node.parent(), Node::parent)
        .filter(|outer| field_text(*outer, "target", text) == Some("defmodule"))
        .filter_map(|module| Some(text_of(module.named_child(1)?.named_child(0)?, text)))
        .collect();
    names.reverse();
    names
}
