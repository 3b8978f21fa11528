//! A single file that the user names, which needs no walk.

use std::path::{Path, PathBuf};

use super::file::{SourceFile, is_misspelt, language_of_script, stamp_in};
use crate::code::credentials::holds_credentials;
use crate::code::{Language, Project, Skip, Source, stamp};
use crate::error::{Error, Result};

impl Project {
    /// Reads one source file that the user named.
    pub fn read(&self, path: &Path) -> Result<Source> {
        let file = self.file_or_document(path)?;
        file.read(self).map_err(|skip| skip.error(&file.path))
    }

    /// A document has a language only for the tools that are about one file.
    pub(in crate::code) fn file_or_document(&self, path: &Path) -> Result<SourceFile> {
        let mut file = self.file(path)?;
        file.language = file.language.or_else(|| Language::of_document(&file.path));
        Ok(file)
    }

    pub(in crate::code) fn file(&self, path: &Path) -> Result<SourceFile> {
        let absolute = self.resolve(path)?;
        SourceFile::named(self, path, self.display(&absolute), absolute)
    }
}

impl SourceFile {
    /// A file that the user named as `given`, which may be a link to it.
    fn named(project: &Project, given: &Path, path: String, absolute: PathBuf) -> Result<Self> {
        let now = stamp::now();
        let metadata = absolute.metadata().map_err(|cause| Error::io("read", &path, &cause))?;
        if !metadata.is_file() {
            return Err(Skip::NotAFile.error(&path));
        }
        if is_misspelt(&path, &absolute) {
            return Err(Skip::NameNotUtf8.error(&path));
        }
        let name = path.rsplit('/').next().unwrap_or(&path);
        let language = Language::of_name(name)
            .or_else(|| project.grammars_for(&absolute).language_of(name).unwrap_or_default())
            .or_else(|| language_of_script(&absolute, name, &metadata));
        if holds_credentials(&absolute, language) || holds_credentials(given, language) {
            return Err(Skip::Credentials.error(&path));
        }
        // Whoever names a file with a `#!` line means a script, even one that a walk would not see.
        let language = language.or_else(|| Language::of_script(&absolute));
        Ok(Self {
            path,
            absolute,
            size: metadata.len(),
            language,
            stamp: stamp_in(language, &metadata, now),
        })
    }

    /// Why a file that the user named has no language.
    pub(in crate::code) fn why_unparsed(&self, project: &Project) -> Skip {
        let grammars = project.grammars_for(&self.absolute);
        let name = self.path.rsplit('/').next().unwrap_or(&self.path);
        match (grammars.language_of(name), grammars.unreadable().next()) {
            (Err((_, fault)), _) => Skip::UnusableGrammar(fault),
            (_, Some((_, fault))) => Skip::UnusableGrammar(fault.clone()),
            _ => Skip::UnknownLanguage,
        }
    }
}
