//! C, and C++, whose grammar extends it.

mod code;
mod common;
mod cpp;
mod macros;
pub mod preprocessor;

use super::repair::{Patch, patched};

use super::{Language, Modules, Scoping, prelude};

use crate::code::semantics::Import;
pub use code::CDialect;
use preprocessor::simplify;

pub static C: Language = Language {
    accessors: &[".", "->"],
    scoping: Scoping { modules: Modules::Headers, selves: &[], supers: &[], ..Scoping::PLAIN },
    imports_in_text: Some(includes),
    dialect: Some(|path, text| if is_cpp_header(path, text) { Some(&CPP) } else { None }),
    simplify: Some(|text| Some(simplify(text, CDialect::C))),
    is_false_error: macros::may_be_macro,
    ..Language::new("c", &["c", "h"], || tree_sitter_c::LANGUAGE.into(), &[common::RULES])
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
    simplify: Some(|text| Some(simplify(text, CDialect::Cpp))),
    repair: Some(|text| patched(text, CPP_PATCHES)),
    is_false_error: macros::may_be_macro,
    ..Language::new(
        "cpp",
        &[
            "cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "ipp", "tpp", "inl", "tcc",
            "txx", "cppm", "ixx", "ccm", "cxxm", "cu", "cuh", "hip", "ino",
        ],
        || tree_sitter_cpp::LANGUAGE.into(),
        &[cpp::STRUCTURE, cpp::LOCALS, cpp::EXPRESSIONS, cpp::PARTS, common::RULES],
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
