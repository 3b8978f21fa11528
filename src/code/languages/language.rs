//! What grove knows of one language.

use std::path::Path;

use tree_sitter::{Node, Tree};

use super::lint::Faults;
use super::rules::NodeRule;
use super::scanned::Scanner;
use super::scoping::Scoping;
use crate::code::grammars::LoadedGrammar;
use crate::code::semantics::Import;
use crate::code::translation::Origins;

/// All that grove knows of a language: which files are in it, how to parse them, and what their
/// nodes and names mean.
///
/// A language is a static value, in which most fields keep their defaults:
///
/// ```text
/// pub static LUA: Language = Language {
///     interpreters: &["lua", "luajit"],
///     scoping: Scoping { modules: Modules::Lua, ..Scoping::SCRIPTS },
///     ..Language::new("lua", &["lua"], || tree_sitter_lua::LANGUAGE.into(), &[STRUCTURE, LOCALS])
/// };
/// ```
///
/// With this, `cart.lua` and any script that starts with `#!/usr/bin/lua` are parsed by that
/// grammar. The extractor applies the two lists of rules to the tree, and the resolver follows the
/// [`Scoping`].
pub struct Language {
    /// The first part of an id.
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// Files without an extension, by name or by the program in their `#!` line.
    pub(crate) file_names: &'static [&'static str],
    pub(crate) interpreters: &'static [&'static str],
    pub(super) grammar: Grammar,
    pub(crate) rules: &'static [&'static [NodeRule]],
    /// What may stand between a receiver and its member.
    pub(crate) accessors: &'static [&'static str],
    pub(crate) scoping: Scoping,
    /// For a kind of file that holds code in another language.
    pub(crate) embedding: Option<Embedding>,
    /// Reads the imports that the parser does not get to see.
    pub(crate) imports_in_text: Option<ReadImportsInText>,
    /// Picks another language for a file that has one of this one's extensions.
    pub(crate) dialect: Option<fn(path: &str, text: &str) -> Option<&'static Language>>,
    /// Blanks out what is valid but unknown to the grammar. Every offset must stay the same.
    pub(crate) simplify: Option<Repair>,
    /// The same, for a text that did not parse. It is cheaper where the need is rare.
    pub(crate) repair: Option<Repair>,
    /// Finds the syntax errors that the grammar lets pass.
    pub(crate) lint: Option<Lint>,
    /// Reads the text in place of a grammar and rules.
    pub(crate) scanner: Option<Scanner>,
    /// What `check` must add, where it checks less than its name suggests.
    pub(crate) check_caveat: Option<&'static str>,
    /// Its values may be secrets, so a search quotes none of its lines.
    pub(crate) is_data: bool,
    /// Tells the errors that the grammar reports in valid code.
    pub(crate) is_false_error: fn(Node, &str) -> bool,
}

#[derive(Clone, Copy)]
pub(super) enum Grammar {
    CompiledIn(fn() -> tree_sitter::Language),
    /// One from `.grove/grammars/`, whose tags query stands in for rules.
    Project(&'static LoadedGrammar),
}

type Repair = fn(&str) -> Option<Vec<u8>>;

type Lint = for<'tree> fn(&'tree Tree, &str) -> Faults<'tree>;

type ReadImportsInText = for<'a> fn(&'a str, &mut Vec<Import<'a>>);

/// How the code in a template, a component or a notebook is read.
#[derive(Clone, Copy)]
pub struct Embedding {
    /// The language whose definitions it can use.
    pub guest: &'static Language,
    pub translate: fn(&Path, &str) -> Translation,
}

/// The code of such a file, as one program. `code::translation` describes how it is made.
pub struct Translation {
    /// It is `None` if the code is in a language that grove does not read.
    pub language: Option<&'static Language>,
    pub code: String,
    pub origins: Origins,
}

impl Language {
    pub(super) const fn new(
        name: &'static str,
        extensions: &'static [&'static str],
        grammar: fn() -> tree_sitter::Language,
        rules: &'static [&'static [NodeRule]],
    ) -> Self {
        Self::with_grammar(name, extensions, Grammar::CompiledIn(grammar), rules)
    }

    pub(crate) fn of_project(
        name: &'static str,
        extensions: &'static [&'static str],
        grammar: &'static LoadedGrammar,
    ) -> Self {
        let plain = Self::with_grammar(name, extensions, Grammar::Project(grammar), &[]);
        Self { scoping: Scoping::TAGGED, ..plain }
    }

    pub(super) const fn with_grammar(
        name: &'static str,
        extensions: &'static [&'static str],
        grammar: Grammar,
        rules: &'static [&'static [NodeRule]],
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
            is_false_error: |_, _| false,
        }
    }

    pub(super) const fn scanned(
        name: &'static str,
        extensions: &'static [&'static str],
        scanner: Scanner,
    ) -> Self {
        // It parses nothing, but the empty table of rules has to be of some grammar.
        let unused = || tree_sitter_proto::LANGUAGE.into();
        Self { scanner: Some(scanner), ..Self::new(name, extensions, unused, &[]) }
    }

    pub(crate) fn project_grammar(&self) -> Option<&'static LoadedGrammar> {
        match self.grammar {
            Grammar::CompiledIn(_) => None,
            Grammar::Project(grammar) => Some(grammar),
        }
    }

    /// Whether an apostrophe may stand alone, and so need not open a literal.
    pub(crate) fn has_lifetimes(&self) -> bool {
        self.name == "rust"
    }

    pub(crate) fn dialect(&'static self, path: &str, text: &str) -> &'static Self {
        self.dialect.and_then(|dialect| dialect(path, text)).unwrap_or(self)
    }

    /// The text as the parser gets to see it, if the language rewrites it.
    pub fn simplified(&self, text: &str) -> Option<Vec<u8>> {
        self.simplify.and_then(|simplify| simplify(text))
    }

    pub fn is_notebook(&self) -> bool {
        self.name == "jupyter"
    }

    /// Whether its files are templates, components or notebooks.
    pub fn holds_other_code(&self) -> bool {
        self.embedding.is_some()
    }

    /// Languages of one family can use each other's definitions.
    pub(crate) fn family(&self) -> &'static str {
        match self.embedding.map_or(self.name, |embedding| embedding.guest.name) {
            "typescript" | "tsx" => "javascript",
            "cpp" => "c",
            "kotlin" | "scala" => "java",
            name => self.project_grammar().map_or(name, |grammar| grammar.family),
        }
    }
}
