//! Making a language of a compiled grammar.

use std::collections::BTreeMap;
use std::fs;
use std::sync::{Mutex, OnceLock, PoisonError};

use tree_sitter::{LANGUAGE_VERSION, MIN_COMPATIBLE_LANGUAGE_VERSION};
use tree_sitter_language::LanguageFn;
use xxhash_rust::xxh3::xxh3_64;

use super::compile::{self, CompiledGrammar};
use super::contents::GrammarContents;
use super::loaded::LoadedGrammar;
use super::manifest::DeclaredGrammar;
use crate::code::extract::Table;
use crate::code::{LANGUAGES, Language};
use crate::error::{Error, Result};
use crate::platform;

/// A library is never unloaded, since a parser may still point into it. So each is loaded once,
/// and kept here under its folder's hash and its name.
static LOADED: Mutex<BTreeMap<String, &'static Language>> = Mutex::new(BTreeMap::new());

/// The contents must be trusted.
pub fn language(
    contents: &GrammarContents,
    declared: &DeclaredGrammar,
) -> Result<&'static Language> {
    let key = format!("{} {}", contents.hash, declared.name);
    let loaded = || LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(language) = loaded().get(&key) {
        return Ok(language);
    }
    let build = compile::build(contents, declared)?;
    let grammar = LoadedGrammar {
        table: Table::compile(open(&build, &contents.shown, &declared.name)?, &[]),
        family: public_name(&declared.family),
        fingerprint: xxh3_64(key.as_bytes()),
        shown: contents.shown.clone(),
        queries: build.queries,
        tags: OnceLock::new(),
    };
    // A broken query must show at once, so it is only put off after this build has seen it work.
    let checked = build.library.with_extension(concat!("checked-", env!("GROVE_BUILD")));
    if !checked.exists() {
        grammar.tags()?;
        let _ = fs::write(checked, "");
    }
    let file_types = declared.file_types.iter().map(|file_type| &*file_type.clone().leak());
    let language = Language::of_project(
        public_name(&declared.name),
        Vec::from_iter(file_types).leak(),
        Box::leak(Box::new(grammar)),
    );
    Ok(loaded().entry(key).or_insert(Box::leak(Box::new(language))))
}

/// Languages are told apart by name, so that of a compiled-in one cannot be used again.
fn public_name(name: &str) -> &'static str {
    let is_taken = LANGUAGES.iter().any(|language| language.name == name);
    format!("{}{name}", if is_taken { "project_" } else { "" }).leak()
}

fn open(build: &CompiledGrammar, shown: &str, name: &str) -> Result<tree_sitter::Language> {
    let unloadable = |cause: libloading::Error| {
        let cause = std::error::Error::source(&cause).map_or(cause.to_string(), |c| c.to_string());
        Error::new(format!("the grammar {name} in {shown} cannot be loaded: {cause}"))
            .hint("check its name in tree-sitter.json, and that src/ is complete")
    };
    // SAFETY: The user has trusted the code that the library was built from. In every grammar the
    // function of this name has this type, and the library stays loaded for good.
    let function = unsafe {
        let library = platform::load_library(&build.library).map_err(unloadable)?;
        let symbol = format!("tree_sitter_{name}");
        let function: unsafe extern "C" fn() -> *const () =
            *library.get(symbol.as_bytes()).map_err(unloadable)?;
        std::mem::forget(library);
        if function().is_null() {
            return Err(Error::new(format!("{symbol} in {shown} returns no grammar"))
                .hint("run `tree-sitter generate` there"));
        }
        LanguageFn::from_raw(function)
    };
    let grammar = tree_sitter::Language::new(function);
    let (version, oldest, newest) =
        (grammar.abi_version(), MIN_COMPATIBLE_LANGUAGE_VERSION, LANGUAGE_VERSION);
    if !(oldest..=newest).contains(&version) {
        return Err(Error::new(format!(
            "the grammar {name} in {shown} has ABI version {version}, and grove reads {oldest} to {newest}"
        ))
        .hint(format!("use another release, or run `tree-sitter generate --abi {newest}` there")));
    }
    // Every later parse counts on this.
    tree_sitter::Parser::new().set_language(&grammar).map_err(|cause| {
        Error::new(format!("the grammar {name} in {shown} cannot parse: {cause}"))
            .hint("run `tree-sitter generate` there")
    })?;
    Ok(grammar)
}
