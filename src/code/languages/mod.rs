//! The languages. Each is one file of rules, and one row of [`LANGUAGES`].

mod bash;
mod c;
mod comment_runs;
mod csharp;
mod dart;
mod elixir;
pub(super) mod frameworks;
mod go;
mod hcl;
mod java;
mod javascript;
mod julia;
mod kotlin;
mod language;
mod lint;
mod lua;
mod markdown;
mod php;
mod prelude;
mod protobuf;
mod python;
mod repair;
mod ruby;
pub(super) mod rules;
mod rust;
mod scala;
pub(super) mod scanned;
mod scoping;
mod sql;
mod swift;
mod templates;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use super::extract::Table;
use language::Grammar;
pub use language::{Language, Translation};
pub(super) use prelude::{PRELUDES, Prelude};
pub(super) use scoping::{Modules, Scoping};

pub static LANGUAGES: [&Language; 30] = [
    &templates::ASTRO,
    &bash::BASH,
    &c::C,
    &c::CPP,
    &csharp::CSHARP,
    &dart::DART,
    &elixir::ELIXIR,
    &templates::ERB,
    &go::GO,
    &hcl::HCL,
    &templates::HTML,
    &java::JAVA,
    &javascript::JAVASCRIPT,
    &julia::JULIA,
    &templates::JUPYTER,
    &kotlin::KOTLIN,
    &lua::LUA,
    &php::PHP,
    &protobuf::PROTOBUF,
    &python::PYTHON,
    &templates::RAZOR,
    &ruby::RUBY,
    &rust::RUST,
    &scala::SCALA,
    &sql::SQL,
    &templates::SVELTE,
    &swift::SWIFT,
    &javascript::TSX,
    &javascript::TYPESCRIPT,
    &templates::VUE,
];

const MAX_SHEBANG_BYTES: usize = 128;

/// A walk looks up every file's name. Of two languages with one extension, the first has it.
static BY_EXTENSION: LazyLock<FxHashMap<&str, &Language>> = LazyLock::new(|| {
    let with_extensions = |language: &'static Language| {
        language.extensions.iter().map(move |extension| (*extension, language))
    };
    LANGUAGES.into_iter().rev().flat_map(with_extensions).collect()
});

/// These have an outline, but are no code: a search of the project takes them for prose.
pub static DOCUMENTS: [&Language; 1] = [&markdown::MARKDOWN];

/// What needs the list of all languages.
impl Language {
    /// The compiled-in language of a file. `Grammars` knows the project's own.
    pub fn of_name(path: &str) -> Option<&'static Self> {
        let name = path.rsplit('/').next()?;
        match name.rsplit_once('.') {
            Some((_, extension)) if extension.bytes().any(|byte| byte.is_ascii_uppercase()) => {
                BY_EXTENSION.get(&*extension.to_ascii_lowercase()).copied()
            }
            Some((_, extension)) => BY_EXTENSION.get(extension).copied(),
            None => LANGUAGES.into_iter().find(|language| language.file_names.contains(&name)),
        }
    }

    /// Like [`Language::of_name`], for the [`DOCUMENTS`].
    pub(super) fn of_document(path: &str) -> Option<&'static Self> {
        let (_, extension) = path.rsplit_once('.')?;
        let extension = extension.to_ascii_lowercase();
        DOCUMENTS.into_iter().find(|language| language.extensions.contains(&&*extension))
    }

    /// The language that a regular file's `#!` line names.
    pub(super) fn of_script(file: &Path) -> Option<&'static Self> {
        let mut start = [0; MAX_SHEBANG_BYTES];
        let length = File::open(file).ok()?.read(&mut start).ok()?;
        Self::of_script_text(&start[..length])
    }

    pub(super) fn of_script_text(text: &[u8]) -> Option<&'static Self> {
        let start = String::from_utf8_lossy(&text[..text.len().min(MAX_SHEBANG_BYTES)]);
        let words = start.strip_prefix("#!")?.lines().next()?.split([' ', '/']);
        words.map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')).find_map(
            |program| {
                LANGUAGES.into_iter().find(|language| language.interpreters.contains(&program))
            },
        )
    }

    /// The compiled rules. Only the languages that a question meets are compiled.
    pub(super) fn table(&self) -> &'static Table {
        static TABLES: [OnceLock<Table>; LANGUAGES.len() + DOCUMENTS.len()] =
            [const { OnceLock::new() }; LANGUAGES.len() + DOCUMENTS.len()];
        let grammar = match self.grammar {
            Grammar::CompiledIn(grammar) => grammar,
            Grammar::Project(loaded) => return &loaded.table,
        };
        let position =
            LANGUAGES.iter().chain(&DOCUMENTS).position(|language| language.name == self.name);
        TABLES[position.expect("every language is listed")]
            .get_or_init(|| Table::compile(grammar(), self.rules))
    }
}

#[cfg(test)]
mod tests;
