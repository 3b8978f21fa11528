//! A grammar folder's `tree-sitter.json`.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use serde::Deserialize;

use super::contents::{join_within, leaves_the_folder, real_folder};
use crate::code::Language;
use crate::error::{Error, Result};
use crate::platform;

pub const FILE: &str = "tree-sitter.json";
const MAX_BYTES: u64 = 1 << 20;

pub struct DeclaredGrammar {
    pub name: String,
    /// Extensions or whole names, without those that a compiled-in language takes.
    pub file_types: Vec<String>,
    /// The name of the folder's first grammar, since those of one folder share their definitions.
    pub(super) family: String,
    /// The folder of `parser.c`. Like the queries, it is relative to the grammar folder.
    pub(super) source_folder: String,
    pub(super) queries: Vec<String>,
    pub(super) language: OnceLock<Result<&'static Language>>,
}

#[derive(Deserialize)]
struct GrammarManifest {
    grammars: Vec<WrittenGrammar>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct WrittenGrammar {
    name: String,
    path: Option<String>,
    file_types: Option<Vec<String>>,
    tags: Option<Paths>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Paths {
    One(String),
    Several(Vec<String>),
}

/// `path` is the grammar folder, relative to the root.
pub fn read(root: &Path, path: &str) -> Result<Vec<DeclaredGrammar>> {
    read_in(&real_folder(root, path)?, path)
}

/// `folder` is the grammar folder or a copy of it, and `shown` its name in messages.
pub fn read_in(folder: &Path, shown: &str) -> Result<Vec<DeclaredGrammar>> {
    let file = format!("{shown}/{FILE}");
    let invalid = |cause: String| {
        Error::new(format!("{file} {cause}")).hint("correct it, or remove the grammar's folder")
    };
    let real = platform::real_path(folder.join(FILE)).map_err(|cause| {
        Error::io("read", &file, &cause).hint("copy the grammar's whole folder, with that file")
    })?;
    if !real.starts_with(folder) {
        return Err(leaves_the_folder(&format!("the link {file}")));
    }
    if !real.metadata().is_ok_and(|found| found.is_file() && found.len() <= MAX_BYTES) {
        return Err(invalid("is not a regular file of at most 1 MiB".into()));
    }
    let text = fs::read_to_string(real).map_err(|cause| Error::io("read", &file, &cause))?;
    let manifest: GrammarManifest = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|cause| invalid(format!("is not valid: {cause}")))?;

    let within = |base: &str, path: &str| {
        join_within(base, path).ok_or_else(|| leaves_the_folder(&format!("`{path}` in {file}")))
    };
    let mut declared: Vec<DeclaredGrammar> = Vec::new();
    for written in manifest.grammars {
        let name = written.name.replace('-', "_");
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return Err(invalid(format!("has the name {name:?}, which is no name in C")));
        }
        let mut file_types = Vec::new();
        for written in written.file_types.iter().flatten() {
            let file_type = written.trim_start_matches('.');
            if !file_type.is_empty() && Language::of_name(&format!("a.{file_type}")).is_none() {
                file_types.push(file_type.to_owned());
            }
        }
        if file_types.is_empty() {
            continue;
        }
        let base = within("", written.path.as_deref().unwrap_or("."))?;
        let own_query = within(&base, "queries/tags.scm")?;
        let queries = match written.tags {
            Some(Paths::One(path)) => vec![path],
            Some(Paths::Several(paths)) => paths,
            None if folder.join(&own_query).exists() => vec![own_query],
            None => vec!["queries/tags.scm".into()],
        };
        declared.push(DeclaredGrammar {
            family: declared.first().map_or(&name, |first| &first.name).clone(),
            name,
            file_types,
            source_folder: within(&base, "src")?,
            queries: queries.iter().map(|path| within("", path)).collect::<Result<_>>()?,
            language: OnceLock::new(),
        });
    }
    if declared.is_empty() {
        return Err(invalid("has no `file-types` that grove does not read by itself".into()));
    }
    Ok(declared)
}

impl DeclaredGrammar {
    /// The file type that a file's name is, or ends in.
    pub(super) fn file_type_of(&self, name: &str) -> Option<&str> {
        self.file_types.iter().map(String::as_str).find(|file_type| {
            let split = name.len().checked_sub(file_type.len());
            match split.and_then(|at| name.split_at_checked(at)) {
                Some(("", whole)) => whole == *file_type,
                Some((stem, end)) => stem.ends_with('.') && end.eq_ignore_ascii_case(file_type),
                None => false,
            }
        })
    }
}
