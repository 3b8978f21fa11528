//! Listing a folder's files: those that git lists, and what had to be passed over.
//!
//! The walk is most of the cost of a repeated question. The libraries' walkers probe every folder
//! for ignore files and stat by full path, so the recursion is in `folders`.

mod folders;
mod links;

use std::fs::Metadata;
use std::path::{Path, PathBuf};

use super::credentials::holds_credentials;
use super::{Language, Project, Skip, stamp};
use crate::error::{Error, Result};
use crate::platform;
use folders::{Findings, Walk};

pub struct Listing {
    /// In path order.
    pub files: Vec<SourceFile>,
    /// The files, links and folders that could hold code and were passed over, in path order.
    pub skipped: Vec<Skipped>,
    /// The files that usually hold credentials, which are never among `files` and must not be read.
    /// Those that are source files are among `skipped` instead, so that an answer names them.
    pub credentials: Vec<SourceFile>,
    pub(super) root: PathBuf,
    /// Holds every source file under the root.
    pub(super) is_whole: bool,
}

pub struct Skipped {
    /// As answers spell it.
    pub path: String,
    pub cause: Skip,
}

#[derive(Clone)]
pub struct SourceFile {
    /// Relative to the working folder, with `/`.
    pub path: String,
    pub absolute: PathBuf,
    pub size: u64,
    pub language: Option<&'static Language>,
    /// Changes whenever the content does. It is absent while the file is so new that another
    /// edit could get the same time.
    pub(super) stamp: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Select {
    Source,
    All,
}

pub fn list(project: &Project, path: &Path, select: Select) -> Result<Listing> {
    let start = project.resolve(path)?;
    if !start.is_dir() {
        let root = project.root_for(start.parent().unwrap_or(&start));
        let file = project.file(path)?;
        if select == Select::Source && file.language.is_none() {
            return Err(file.why_unparsed(project).error(&file.path));
        }
        let (mut skipped, credentials) = (Vec::new(), Vec::new());
        if file.language.is_none()
            && let cause @ Skip::UnusableGrammar(_) = file.why_unparsed(project)
        {
            skipped.push(Skipped { path: file.path.clone(), cause });
        }
        return Ok(Listing { files: vec![file], skipped, credentials, root, is_whole: false });
    }
    let shown = project.display(&start);
    if is_misspelt(&shown, &start) {
        return Err(Skip::NameNotUtf8.error(&shown));
    }
    let root = project.root_for(&start);
    let Findings { mut files, skipped, mut credentials, linked_credentials } =
        Walk::new(project, &root, &start, select)?.run(path)?;
    // What `.env` links to holds credentials, whatever its own name is.
    credentials.extend(files.extract_if(.., |file| {
        file.language.is_none_or(Language::holds_other_code)
            && linked_credentials.contains(&file.absolute)
    }));
    Ok(Listing { files, skipped, credentials, is_whole: start == root, root })
}

impl Listing {
    /// Moves some of the files to a listing of their own.
    pub(super) fn split_off(&mut self, is_moved: impl Fn(&SourceFile) -> bool) -> Self {
        Self {
            files: self.files.extract_if(.., |file| is_moved(file)).collect(),
            skipped: Vec::new(),
            credentials: Vec::new(),
            root: self.root.clone(),
            is_whole: self.is_whole,
        }
    }

    /// The same listing, with only some of its files.
    pub fn only(mut self, keep: impl Fn(&SourceFile) -> bool) -> Self {
        self.files.retain(keep);
        Self { is_whole: false, ..self }
    }
}

impl SourceFile {
    /// The name by which the file is imported: its own, or its folder's if it stands for that.
    pub(super) fn module_name(&self) -> &str {
        let stem = self.absolute.file_stem().into_iter();
        let mut names =
            stem.chain(self.absolute.iter().rev().skip(1)).filter_map(|name| name.to_str());
        names
            .find(|name| !["__init__", "mod", "lib", "index", "src"].contains(name))
            .unwrap_or_default()
    }

    /// A file that the user named as `given`, which may be a link to it.
    pub(super) fn named(
        project: &Project,
        given: &Path,
        path: String,
        absolute: PathBuf,
    ) -> Result<Self> {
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
    pub(super) fn why_unparsed(&self, project: &Project) -> Skip {
        let grammars = project.grammars_for(&self.absolute);
        let name = self.path.rsplit('/').next().unwrap_or(&self.path);
        match (grammars.language_of(name), grammars.unreadable().next()) {
            (Err((_, fault)), _) => Skip::UnusableGrammar(fault),
            (_, Some((_, fault))) => Skip::UnusableGrammar(fault.clone()),
            _ => Skip::UnknownLanguage,
        }
    }
}

/// The language of an executable file without an extension, by its `#!` line.
fn language_of_script(path: &Path, name: &str, metadata: &Metadata) -> Option<&'static Language> {
    if name.contains('.') || !platform::may_be_script(metadata) {
        return None;
    }
    Language::of_script(path)
}

/// Whether `shown` stands for a name that is not UTF-8, so that an id with it would not resolve.
fn is_misspelt(shown: &str, absolute: &Path) -> bool {
    !shown.is_ascii() && shown.contains(char::REPLACEMENT_CHARACTER) && absolute.to_str().is_none()
}

/// A file's facts also depend on its grammar, if the project supplies that.
fn stamp_in(language: Option<&Language>, metadata: &Metadata, now: i128) -> Option<u64> {
    let grammar = language.and_then(Language::project_grammar);
    Some(stamp::of(metadata, now)? ^ grammar.map_or(0, |grammar| grammar.fingerprint))
}
