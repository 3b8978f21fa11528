//! The project as one question sees it: every file under an id, with its facts loaded on demand.
//!
//! A snapshot never changes, and threads share it. It always spans the whole project, since a
//! name in one folder may mean something in any other. The folder that the question names only
//! limits the answer.

mod razor;
mod search;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use globset::{GlobBuilder, GlobMatcher};

use super::cache::{FACTS, LoadedFacts, OpenStore, Probe, RecordPart, TEXTS};
use super::credentials::holds_credentials;
use super::languages::PRELUDES;
use super::layout::{FileId, FileLayout};
use super::memo::Memo;
use super::modules::ModuleFinder;
use super::{Definition, Facts, Gaps, Kind, Language, Project, Skip, SourceFile, Symbol, Wanted};
use crate::error::{Error, Result};
use razor::{RazorFiles, is_razor};

/// Files that are only passed through are kept up to this much text, since they are likely to be
/// needed again. Their facts take about twice as much.
const KEPT_BYTES: usize = 8 << 20;

/// A definition, by its position among those of its file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefId {
    pub file: FileId,
    pub index: u32,
}

/// The files of one walk, and what a question has found out about them so far.
///
/// For `callers total`, `files_holding` picks the files whose word filters pass `total`. `scan`
/// visits their facts in parallel and may forget them again, which keeps the memory flat. When the
/// resolver follows an import from one of them, `facts` loads that file and keeps it.
pub struct Snapshot<'p> {
    pub project: &'p Project,
    pub layout: FileLayout,
    pub modules: ModuleFinder,
    /// The file or folder that the question is about.
    pub scope: PathBuf,
    /// What the paths under the scope must match, if that was given as `jobs/*_cache.rb`.
    pattern: Option<GlobMatcher>,
    store: OpenStore<'p>,
    loaded: KeptFacts,
    preludes: [OnceLock<LoadedFacts>; PRELUDES.len()],
    loaded_bytes: AtomicUsize,
    razor_files: OnceLock<RazorFiles>,
    /// The definitions of each name that was searched for in all files.
    complete_searches: Memo<String, Arc<[DefId]>>,
    /// The files of a family that pass a probe, unless they are too many.
    searches: Memo<(&'static str, Probe), Option<Arc<[FileId]>>>,
    findings: Memo<String, bool>,
}

/// The facts of each file, once they are loaded.
struct KeptFacts(Vec<OnceLock<LoadedFacts>>);

impl Drop for KeptFacts {
    /// Freeing them takes milliseconds, for which neither an answer nor an exit should wait.
    fn drop(&mut self) {
        let facts = std::mem::take(&mut self.0);
        rayon::spawn(move || drop(facts));
    }
}

impl<'p> Snapshot<'p> {
    /// The root of the snapshot that `given` would be the scope of.
    pub fn root_for(project: &Project, given: &Path) -> Result<PathBuf> {
        Ok(root_around(project, &project.resolve(split_pattern(project, given)?.0)?))
    }

    /// The scope is `given` as a file, a folder or a pattern. Its files are included even if the
    /// project's walk passes over them, and so is `extra`.
    pub fn take(project: &'p Project, given: &Path, extra: Option<&SourceFile>) -> Result<Self> {
        let (scope, pattern) = split_pattern(project, given)?;
        let real_scope = project.resolve(scope)?;
        let root = root_around(project, &real_scope);
        let mut listing = project.walk_all(scope)?;
        if real_scope != root {
            let whole = project.walk_all(&root)?;
            listing.files.extend(whole.files);
            listing.is_whole = whole.is_whole;
        }
        listing.files.extend(extra.cloned());
        let layout = FileLayout::of(listing);
        let snapshot = Self {
            project,
            scope: real_scope,
            pattern,
            store: FACTS.open(project, &layout.sources),
            loaded: KeptFacts(layout.ids().map(|_| OnceLock::new()).collect()),
            layout,
            modules: ModuleFinder::default(),
            preludes: Default::default(),
            loaded_bytes: AtomicUsize::new(0),
            razor_files: OnceLock::new(),
            complete_searches: Memo::default(),
            searches: Memo::default(),
            findings: Memo::default(),
        };
        if snapshot.pattern.is_some()
            && !snapshot.layout.sources.files.iter().any(|it| snapshot.is_in_scope(it))
        {
            return Err(Error::new(format!("no source file matches {}", given.display()))
                .hint("`*` stays within one folder, and `**` crosses folders"));
        }
        Ok(snapshot)
    }

    /// Lets answers reach past the folder that was named.
    pub fn widen(&mut self) {
        (self.scope, self.pattern) = (self.layout.root().to_owned(), None);
    }

    pub fn is_in_scope(&self, file: &SourceFile) -> bool {
        match &self.pattern {
            Some(pattern) => file.absolute.strip_prefix(&self.scope).is_ok_and(|rest| {
                rest.ancestors().any(|path| !path.as_os_str().is_empty() && pattern.is_match(path))
            }),
            None => {
                self.scope == self.layout.sources.root || file.absolute.starts_with(&self.scope)
            }
        }
    }

    /// What the walk of the scope had to pass over.
    pub fn gaps(&self) -> Gaps {
        Gaps::of_walk(&self.layout.sources.skipped)
    }

    /// The store that has the words of the files in [`FileLayout::others`].
    pub(in crate::code) fn open_texts(&self) -> OpenStore<'p> {
        TEXTS.open(self.project, &self.layout.others)
    }

    pub fn language(&self, file: FileId) -> &'static Language {
        match file.prelude() {
            Some(number) => PRELUDES[number].language(),
            None => self.layout.language(file),
        }
    }

    /// The facts of a file, which are kept until the question is answered. Those of a file that
    /// cannot be read are empty.
    pub fn facts(&self, file: FileId) -> &Facts<'_> {
        self.kept(file).facts()
    }

    /// The text that [`Self::facts`] were made from.
    pub fn text(&self, file: FileId) -> &str {
        self.kept(file).text()
    }

    fn kept(&self, file: FileId) -> &LoadedFacts {
        if let Some(number) = file.prelude() {
            return self.preludes[number].get_or_init(|| self.store.prelude_facts(number));
        }
        let load =
            || self.load(file, Wanted::All).ok().flatten().unwrap_or_else(LoadedFacts::empty);
        self.loaded.0[file.position()].get_or_init(|| self.count(load()))
    }

    /// Visits the facts of a file that may hold a name, without the promise to keep them.
    pub fn pass_through<T>(
        &self,
        file: FileId,
        wanted: Wanted,
        visit: impl FnOnce(&Facts) -> T,
    ) -> Result<Option<T>, Skip> {
        self.visit_loaded(file, || self.load(file, wanted), |_| false, visit)
    }

    /// The same for a file whose text has been read already.
    pub fn pass_through_text<T>(
        &self,
        file: FileId,
        text: &str,
        visit: impl FnOnce(&Facts) -> T,
    ) -> Result<Option<T>, Skip> {
        let cached = || {
            self.store.cached_facts(file.position(), || Some(text.to_owned()), RecordPart::Whole)
        };
        let load = || match cached() {
            Some(loaded) => Ok(Some(loaded)),
            None => self.load(file, Wanted::All),
        };
        self.visit_loaded(file, load, |_| false, visit)
    }

    /// Facts that `must_keep` accepts are kept however much has been loaded.
    fn visit_loaded<T>(
        &self,
        file: FileId,
        load: impl FnOnce() -> Result<Option<LoadedFacts>, Skip>,
        must_keep: impl FnOnce(&Facts) -> bool,
        visit: impl FnOnce(&Facts) -> T,
    ) -> Result<Option<T>, Skip> {
        let slot = &self.loaded.0[file.position()];
        if let Some(kept) = slot.get()
            && !kept.is_empty()
        {
            return Ok(Some(visit(kept.facts())));
        }
        let Some(loaded) = load()? else { return Ok(None) };
        if self.loaded_bytes.load(Ordering::Relaxed) >= KEPT_BYTES && !must_keep(loaded.facts()) {
            return Ok(Some(visit(loaded.facts())));
        }
        Ok(Some(visit(slot.get_or_init(|| self.count(loaded)).facts())))
    }

    fn load(&self, file: FileId, wanted: Wanted) -> Result<Option<LoadedFacts>, Skip> {
        if self.project.cancellation.is_requested() {
            return Err(Skip::Cancelled);
        }
        self.store.facts(file.position(), self.layout.file(file), wanted, RecordPart::Whole)
    }

    fn count(&self, loaded: LoadedFacts) -> LoadedFacts {
        self.loaded_bytes.fetch_add(loaded.text().len(), Ordering::Relaxed);
        loaded
    }

    pub fn definition(&self, id: DefId) -> &Definition<'_> {
        self.facts(id.file).numbered(id.index)
    }

    pub fn short_id(&self, id: DefId) -> String {
        self.facts(id.file).short_id(&self.layout.file(id.file).path, self.definition(id))
    }

    /// Drops the notes on files of credentials in other languages than those of the definitions.
    /// Such a file is never read, but it cannot use or extend them either.
    pub fn drop_unrelated(&self, gaps: &mut Gaps, definitions: &[DefId]) {
        let is_in_family = |language: &Language| {
            definitions.iter().any(|id| self.language(id.file).family() == language.family())
        };
        gaps.retain(|path| {
            let language = Language::of_name(path);
            definitions.is_empty()
                || !holds_credentials(Path::new(path), language)
                || language.is_none_or(is_in_family)
        });
    }

    /// For a question that has looked at every file, although only one that has some of these
    /// words could add to its answer.
    pub fn drop_gaps_without(&self, gaps: &mut Gaps, words: &[&str]) {
        gaps.retain(|path| {
            let file = self.layout.sources.files.iter().find(|file| file.path == path);
            let Some(Ok(text)) = file.map(SourceFile::text) else { return true };
            words.iter().any(|word| text.contains(word))
        });
    }

    /// The namespace of a Razor file that has no `@namespace`.
    pub fn implied_namespace(&self, file: FileId) -> Option<&str> {
        if !is_razor(&self.layout, file)
            || self.facts(file).definitions.first()?.kind == Kind::Module
        {
            return None;
        }
        self.razor_files().namespace(file)
    }

    /// The Razor files whose class may have a name.
    pub fn razor_files_named(&self, name: &str) -> &[FileId] {
        self.razor_files().with_stem(name)
    }

    fn razor_files(&self) -> &RazorFiles {
        self.razor_files.get_or_init(|| RazorFiles::of(&self.layout))
    }

    /// The definition must be one of the project's.
    pub fn symbol(&self, id: DefId) -> Symbol {
        self.facts(id.file).symbol(&self.layout.file(id.file).path, self.definition(id))
    }
}

fn root_around(project: &Project, real_scope: &Path) -> PathBuf {
    let folder = if real_scope.is_dir() { Some(real_scope) } else { real_scope.parent() };
    project.root_for(folder.unwrap_or(real_scope))
}

/// The folder before the first `*` or `{`, and a matcher for the rest. A path that exists is no pattern.
fn split_pattern<'a>(
    project: &Project,
    scope: &'a Path,
) -> Result<(&'a Path, Option<GlobMatcher>)> {
    let is_plain = |path: &&Path| !path.to_string_lossy().contains(['*', '{']);
    if is_plain(&scope) || project.resolve(scope).is_ok() {
        return Ok((scope, None));
    }
    let folder = scope.ancestors().find(is_plain).unwrap_or(Path::new(""));
    let rest = scope.strip_prefix(folder).unwrap_or(scope).to_string_lossy();
    let glob = GlobBuilder::new(&rest).literal_separator(true).build().map_err(|cause| {
        Error::new(format!("{} is no valid pattern: {}", scope.display(), cause.kind()))
            .hint("give a folder, a file, or a pattern such as 'src/{api,ui}/*.py'")
    })?;
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    Ok((folder, Some(glob.compile_matcher())))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_definition_that_was_found_outlasts_an_edit_of_its_file() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("cart.py");
        fs::write(&file, "def add(): pass\ndef total(): pass\n").unwrap();
        let project = Project::at(folder.path()).unwrap();
        let snapshot = Snapshot::take(&project, project.root(), None).unwrap();
        snapshot.loaded_bytes.store(KEPT_BYTES, Ordering::Relaxed);
        let (found, _) = snapshot.all_definitions("total").unwrap();
        fs::write(&file, "").unwrap();
        assert_eq!(snapshot.definition(found[0]).name, "total");
    }
}
