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
use std::sync::OnceLock;

use tree_sitter::{Node, Tree};

use super::extract::Table;
use super::grammars::LoadedGrammar;
use super::semantics::Import;
pub(super) use prelude::{PRELUDES, Prelude};
use rules::Rule;
use scanned::Scanner;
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

/// These have an outline, but are no code: a search of the project takes them for prose.
pub static DOCUMENTS: [&Language; 1] = [&markdown::MARKDOWN];

pub struct Language {
    /// The first part of an id.
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// Files without an extension, by name or by the program in their `#!` line.
    pub(super) file_names: &'static [&'static str],
    pub(super) interpreters: &'static [&'static str],
    grammar: Grammar,
    pub(super) rules: &'static [&'static [Rule]],
    /// What may stand between a receiver and its member.
    pub(super) accessors: &'static [&'static str],
    pub(super) scoping: Scoping,
    /// For a kind of file that holds code in another language.
    pub(super) embedding: Option<templates::Embedding>,
    /// Reads the imports that the parser does not get to see.
    pub(super) imports_in_text: Option<ReadImportsInText>,
    /// Picks another language for a file that has one of this one's extensions.
    pub(super) dialect: Option<fn(path: &str, text: &str) -> Option<&'static Language>>,
    /// Blanks out what is valid but unknown to the grammar. Every offset must stay the same.
    pub(super) simplify: Option<Repair>,
    /// The same, for a text that did not parse. It is cheaper where the need is rare.
    pub(super) repair: Option<Repair>,
    /// Finds the syntax errors that the grammar lets pass.
    pub(super) lint: Option<Lint>,
    /// Reads the text in place of a grammar and rules.
    pub(super) scanner: Option<Scanner>,
    /// What `check` must add, where it checks less than its name suggests.
    pub(super) check_caveat: Option<&'static str>,
    /// Its values may be secrets, so a search quotes none of its lines.
    pub(super) is_data: bool,
    /// Tells the errors that the grammar reports in valid code.
    pub(super) excuses: fn(Node, &str) -> bool,
}

#[derive(Clone, Copy)]
enum Grammar {
    CompiledIn(fn() -> tree_sitter::Language),
    /// One from `.grove/grammars/`, whose tags query stands in for rules.
    Project(&'static LoadedGrammar),
}

type Repair = fn(&str) -> Option<Vec<u8>>;
type Lint = for<'tree> fn(&'tree Tree, &str) -> lint::Faults<'tree>;

type ReadImportsInText = for<'a> fn(&'a str, &mut Vec<Import<'a>>);

impl Language {
    const fn new(
        name: &'static str,
        extensions: &'static [&'static str],
        grammar: fn() -> tree_sitter::Language,
        rules: &'static [&'static [Rule]],
    ) -> Self {
        Self::with_grammar(name, extensions, Grammar::CompiledIn(grammar), rules)
    }

    pub(super) fn of_project(
        name: &'static str,
        extensions: &'static [&'static str],
        grammar: &'static LoadedGrammar,
    ) -> Self {
        let plain = Self::with_grammar(name, extensions, Grammar::Project(grammar), &[]);
        Self { scoping: Scoping::TAGGED, ..plain }
    }

    const fn with_grammar(
        name: &'static str,
        extensions: &'static [&'static str],
        grammar: Grammar,
        rules: &'static [&'static [Rule]],
    ) -> Self {
        Self {
            name,
            extensions,
            file_names: &[],
            interpreters: &[],
            grammar,
            rules,
            accessors: &["."],
            scoping: Scoping::CLASSES,
            embedding: None,
            imports_in_text: None,
            dialect: None,
            simplify: None,
            repair: None,
            lint: None,
            scanner: None,
            check_caveat: None,
            is_data: false,
            excuses: |_, _| false,
        }
    }

    pub(super) fn project_grammar(&self) -> Option<&'static LoadedGrammar> {
        match self.grammar {
            Grammar::CompiledIn(_) => None,
            Grammar::Project(grammar) => Some(grammar),
        }
    }

    /// The compiled-in language of a file. `Grammars` knows the project's own.
    pub fn of_name(path: &str) -> Option<&'static Self> {
        let name = path.rsplit('/').next()?;
        LANGUAGES.into_iter().find(|language| match name.rsplit_once('.') {
            Some((_, extension)) => language.has_extension(extension),
            None => language.file_names.contains(&name),
        })
    }

    /// Like [`Language::of_name`], for the [`DOCUMENTS`].
    pub(super) fn of_document(path: &str) -> Option<&'static Self> {
        let (_, extension) = path.rsplit_once('.')?;
        DOCUMENTS.into_iter().find(|language| language.has_extension(extension))
    }

    fn has_extension(&self, extension: &str) -> bool {
        self.extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
    }

    const fn scanned(
        name: &'static str,
        extensions: &'static [&'static str],
        scanner: Scanner,
    ) -> Self {
        // It parses nothing, but the empty table of rules has to be of some grammar.
        let unused = || tree_sitter_proto::LANGUAGE.into();
        Self { scanner: Some(scanner), ..Self::new(name, extensions, unused, &[]) }
    }

    /// The language that a regular file's `#!` line names.
    pub(super) fn of_script(file: &Path) -> Option<&'static Self> {
        let mut start = [0; 128];
        let length = File::open(file).ok()?.read(&mut start).ok()?;
        let start = String::from_utf8_lossy(&start[..length]);
        let words = start.strip_prefix("#!")?.lines().next()?.split([' ', '/']);
        words.map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')).find_map(
            |program| {
                LANGUAGES.into_iter().find(|language| language.interpreters.contains(&program))
            },
        )
    }

    pub(super) fn dialect(&'static self, path: &str, text: &str) -> &'static Self {
        self.dialect.and_then(|dialect| dialect(path, text)).unwrap_or(self)
    }

    /// The text as the parser gets to see it, if the language rewrites it.
    pub fn simplified(&self, text: &str) -> Option<Vec<u8>> {
        self.simplify.and_then(|simplify| simplify(text))
    }

    /// Whether its files are templates, components or notebooks.
    pub fn holds_other_code(&self) -> bool {
        self.embedding.is_some()
    }

    /// Languages of one family can use each other's definitions.
    pub(super) fn family(&self) -> &'static str {
        match self.embedding.map_or(self.name, |embedding| embedding.guest.name) {
            "typescript" | "tsx" => "javascript",
            "cpp" => "c",
            "kotlin" | "scala" => "java",
            name => self.project_grammar().map_or(name, |grammar| grammar.family),
        }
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
