//! C, and C++, whose grammar extends it.

mod code;
mod cpp;
mod macros;
pub mod preprocessor;

use super::repair::{Patch, patched};
use super::rules::*;
use super::{Language, Modules, Scoping, prelude};
use crate::code::Kind::*;
use crate::code::semantics::Import;
use preprocessor::{Dialect, simplify};

pub static C: Language = Language {
    accessors: &[".", "->"],
    scoping: Scoping { modules: Modules::Headers, selves: &[], supers: &[], ..Scoping::PLAIN },
    imports_in_text: Some(includes),
    dialect: Some(|path, text| is_cpp_header(path, text).then_some(&CPP)),
    simplify: Some(|text| Some(simplify(text, Dialect::C))),
    excuses: macros::may_be_macro,
    ..Language::new("c", &["c", "h"], || tree_sitter_c::LANGUAGE.into(), &[RULES])
};

pub static CPP: Language = Language {
    accessors: &[".", "->", "::"],
    scoping: Scoping {
        modules: Modules::Headers,
        supers: &[],
        opens_outer_namespaces: true,
        has_relative_imports: true,
        has_conversions: true,
        prelude: Some(&prelude::CPP),
        standard_names: "std",
        ..Scoping::CLASSES
    },
    imports_in_text: Some(includes),
    simplify: Some(|text| Some(simplify(text, Dialect::Cpp))),
    repair: Some(|text| patched(text, CPP_PATCHES)),
    excuses: macros::may_be_macro,
    ..Language::new(
        "cpp",
        &[
            "cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "ipp", "tpp", "inl", "tcc",
            "txx", "cppm", "ixx", "ccm", "cxxm", "cu", "cuh", "hip", "ino",
        ],
        || tree_sitter_cpp::LANGUAGE.into(),
        &[cpp::STRUCTURE, cpp::LOCALS, cpp::EXPRESSIONS, cpp::PARTS, RULES],
    )
};

const CPP_PATCHES: &[Patch] = &[
    // Modules.
    (
        r"(?m)^(?:\xEF\xBB\xBF)?[ \t]*((?:export +)?(?:module|import)\b *(?:[\w.: ]*|<[^>\n]*>|\x22[^\x22\n]*\x22);)",
        b' ',
    ),
    (r"(?m)^[ \t]*(export)\s", b' '),
    // Qt.
    (r"\b(?:public|protected|private) +(slots|Q_SLOTS) *:", b' '),
    (r"(?m)^[ \t]*((?:signals|Q_SIGNALS) *:)", b' '),
    (r"(?m)^[ \t]*(emit|Q_EMIT|Q_INVOKABLE|Q_SLOT|Q_SIGNAL) +\w", b' '),
    (r"(?m)^[ \t]*(Q_(?:PROPERTY|ENUM|FLAG|INTERFACES|DISABLE_COPY|DECLARE_\w+)\(.*\))", b' '),
    // CUDA and Arduino.
    (r"\b(__(?:global|device|host|shared|constant|managed|forceinline)__|PROGMEM)\b", b' '),
    (r"\b(__launch_bounds__\([^()]*\))", b' '),
    (r"(<<<[^;]*?>>>)\s*\(", b' '),
];

fn is_cpp_header(path: &str, text: &str) -> bool {
    let starts =
        ["class ", "namespace ", "template <", "template<", "using ", "public:", "private:"];
    let is_code =
        |line: &str| line.ends_with(['{', '}', ';', '>', ':']) || line.split(' ').count() == 2;
    let is_cpp = |line: &str| {
        starts.iter().any(|start| line.starts_with(start)) && is_code(line)
            || line.starts_with("std::")
    };
    path.ends_with(".h") && text.lines().map(str::trim).any(is_cpp)
}

/// The parser does not get to see them.
fn includes<'a>(text: &'a str, imports: &mut Vec<Import<'a>>) {
    for start in memchr::memmem::find_iter(text.as_bytes(), "include") {
        let line = text[start..].lines().next().unwrap_or_default();
        let is_directive = text[..start].trim_end_matches([' ', '\t']).ends_with('#');
        if is_directive && let Some(header) = line.split(['"', '<', '>']).nth(1) {
            imports.push(Import::at(
                (start..start + line.len()).into(),
                Import::INCLUDE,
                header,
                None,
            ));
        }
    }
}

const PROTOTYPE: &str = "declarator:function_declarator/declarator:identifier\
    |declarator:pointer_declarator/declarator:function_declarator/declarator:identifier";
/// Pointers and arrays are not told from what they hold.
const TYPE: &str = "type:!placeholder_type_specifier";

const RULES: &[Rule] = &[
    // A prototype in a function is no variable that could hide the function.
    pass("declaration").when("..:compound_statement").also(PROTOTYPE),
    // A loop macro with one argument, `for_each(x) {}`, reads as a definition of `x`.
    call("function_definition", "type").when("declarator:parenthesized_declarator/^:identifier"),
    define("function_definition", Function)
        .name("declarator")
        .unless("declarator:identifier")
        .types("type")
        .parameters(PARAMETERS),
    define("struct_specifier union_specifier", Struct).when("body"),
    define("enum_specifier", Enum).when("body"),
    define("enumerator", Constant).even_local(),
    // The fields of a struct without a name lie in the type that names it.
    define("type_definition", Type)
        .name("declarator*")
        .when("type/body")
        .unless("type/name")
        .distinct(),
    define("type_definition", Type).name("declarator*").types("type"),
    define("field_declaration", Field).name("declarator*").types("type"),
    define("declaration", Constant).name("declarator*").when("*=constexpr").dotted().types("type"),
    define("declaration", Variable).name("declarator*").dotted().types("type"),
    define("preproc_def preproc_function_def", Macro),
    mark("function_definition declaration", Mark::FilePrivate)
        .when("..:translation_unit,declaration_list")
        .also("*=static"),
    mark("preproc_def preproc_function_def", Mark::FilePrivate),
    call("call_expression", "function"),
    text("preproc_arg").when("..:preproc_def,preproc_function_def"),
    closure("compound_statement for_statement"),
    parameter("parameter_declaration", "declarator").types(TYPE).unless(".=void"),
    comment("comment"),
    quoted("string_literal"),
    statement("declaration type_definition field_declaration").when("type/body"),
    word("identifier field_identifier type_identifier"),
    // `typedef unsigned char uint8_t;`
    word("primitive_type"),
    through("function_declarator", "declarator")
        .unless("declarator:parenthesized_declarator/^:pointer_declarator")
        .callable(),
    through(
        "function_declarator pointer_declarator array_declarator init_declarator",
        "declarator",
    ),
    through("parenthesized_declarator reference_declarator", "$"),
    through("attributed_declarator", "^"),
    through("parenthesized_expression", "^:pointer_expression/argument"),
    path("field_expression", "argument", "field"),
    same("struct_specifier union_specifier", "name"),
    same("type_descriptor", "type"),
    same("parenthesized_expression", "^"),
    same("pointer_expression subscript_expression", "argument"),
    cast("cast_expression", "type"),
    builtin("primitive_type sized_type_specifier", "primitive"),
];

const PARAMETERS: &str = "declarator/parameters/*|declarator/declarator/parameters/*|declarator/declarator/declarator/parameters/*";
