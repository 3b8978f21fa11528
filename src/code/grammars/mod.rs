//! The project's own grammars: the tree-sitter grammar folders in `.grove/grammars/`.
//!
//! A grammar is native code from a cloned repository. Its `manifest` is only data, and tells which
//! files it is for. When a question meets such a file, the folder's `contents` are hashed. Only if
//! the user has trusted that hash does `compile` build a copy of the hashed bytes, of which `load`
//! makes a [`Language`].

mod compile;
mod contents;
mod includes;
mod load;
mod loaded;
mod manifest;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use serde_json::json;

use super::Language;
use crate::approvals::{Approvals, Subject};
use crate::error::{Error, Result};
use crate::platform;
use contents::GrammarContents;
pub(super) use loaded::LoadedGrammar;
pub use manifest::DeclaredGrammar;

pub const FOLDER: &str = ".grove/grammars";

/// A project's grammars, as one question sees them.
pub struct Grammars {
    /// In the order of their names.
    pub folders: Vec<GrammarFolder>,
}

pub struct GrammarFolder {
    /// Relative to the root, as in `.grove/grammars/elm`.
    pub path: String,
    root: PathBuf,
    /// The grammars of its `tree-sitter.json` that are for some type of file.
    pub declared: Result<Vec<DeclaredGrammar>>,
    trusted: OnceLock<Result<GrammarContents>>,
}

/// A folder as it was when the user was asked about it.
pub struct Review {
    pub hash: String,
    /// The files that the compiler reads.
    pub sources: Vec<String>,
    pub is_trusted: bool,
}

impl Grammars {
    /// A project without grammars pays one system call.
    pub fn of(root: &Path) -> Self {
        use io::ErrorKind::{NotADirectory, NotFound};
        let folder = |path: String, declared| GrammarFolder {
            path,
            root: root.to_owned(),
            declared,
            trusted: OnceLock::new(),
        };
        let mut folders = Vec::new();
        match fs::read_dir(root.join(FOLDER)) {
            Ok(entries) => {
                for entry in entries.flatten() {
                    let name = entry.file_name().to_string_lossy().into_owned();
                    if !name.starts_with('.') && !entry.path().is_file() {
                        let path = format!("{FOLDER}/{name}");
                        folders.push(folder(path.clone(), manifest::read(root, &path)));
                    }
                }
            }
            Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) => {}
            Err(cause) => {
                folders.push(folder(FOLDER.into(), Err(Error::io("read", FOLDER, &cause))));
            }
        }
        folders.sort_by(|a, b| a.path.cmp(&b.path));
        Self { folders }
    }

    /// Whether a grammar is for files of this name. It loads nothing.
    pub(super) fn claims(&self, name: &str) -> bool {
        let mut declared = self.folders.iter().flat_map(|folder| folder.declared.iter().flatten());
        declared.any(|grammar| grammar.file_type_of(name).is_some())
    }

    /// The language of a file that no compiled-in language takes, if a grammar is for it. If that
    /// cannot be used, the error comes with the pattern of the files that it concerns.
    pub(super) fn language_of(
        &self,
        name: &str,
    ) -> Result<Option<&'static Language>, (String, Error)> {
        let mut first_fault = None;
        for folder in &self.folders {
            for grammar in folder.declared.iter().flatten() {
                let Some(file_type) = grammar.file_type_of(name) else { continue };
                match folder.language(grammar) {
                    Ok(language) => return Ok(Some(language)),
                    Err(fault) => {
                        let stem = if file_type.len() == name.len() { "" } else { "*." };
                        first_fault.get_or_insert((format!("{stem}{file_type}"), fault));
                    }
                }
            }
        }
        first_fault.map_or(Ok(None), Err)
    }

    /// The folders of which it is not even known which files they are for.
    pub(super) fn unreadable(&self) -> impl Iterator<Item = (&str, &Error)> {
        (self.folders.iter())
            .filter_map(|folder| Some((folder.path.as_str(), folder.declared.as_ref().err()?)))
    }
}

impl GrammarFolder {
    /// Compiles and loads one of its grammars, if the folder is trusted as it is now.
    pub fn language(&self, grammar: &DeclaredGrammar) -> Result<&'static Language> {
        let make = || {
            let contents = self.trusted.get_or_init(|| self.trusted_contents());
            load::language(contents.as_ref().map_err(Error::clone)?, grammar)
        };
        grammar.language.get_or_init(make).clone()
    }

    fn trusted_contents(&self) -> Result<GrammarContents> {
        let untrusted = |state: &str| {
            Error::new(format!("the grammar in {} {state}", self.path))
                .hint("the user can run `grove trust` in a terminal")
        };
        let trusted_hash = self.trusted_hash().ok_or_else(|| untrusted("is not trusted"))?;
        let contents = GrammarContents::of(&self.root, &self.path)?;
        if contents.hash != trusted_hash {
            return Err(untrusted("has changed since it was trusted"));
        }
        Ok(contents)
    }

    fn trusted_hash(&self) -> Option<String> {
        let record = Approvals::of(&self.root, Subject::Grammars).ok()?.read(&self.path)?;
        Some(record["hash"].as_str()?.to_owned())
    }

    /// Reads the folder without running anything. It fails if the folder can never be trusted.
    pub fn review(&self) -> Result<Review> {
        let declared = self.declared.as_ref().map_err(Error::clone)?;
        let contents = GrammarContents::of(&self.root, &self.path)?;
        let mut sources = Vec::new();
        for grammar in declared {
            sources.extend(includes::files_compiled(&contents.folder, &self.path, grammar)?);
        }
        sources.sort();
        sources.dedup();
        let is_trusted = self.trusted_hash().as_ref() == Some(&contents.hash);
        Ok(Review { hash: contents.hash, sources, is_trusted })
    }

    /// Records the hash that the user was shown, whatever the folder holds by now.
    pub fn trust(&self, review: &Review) -> Result<()> {
        let record = json!({
            "version": 1,
            "project": platform::slashed(&self.root),
            "folder": self.path,
            "hash": review.hash,
        });
        compile::forget_failures(&review.hash);
        Approvals::of(&self.root, Subject::Grammars)?.write(&self.path, &record)
    }
}
