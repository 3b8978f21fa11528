//! The project that questions are about: its root, and how paths get in and out.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::grammars::Grammars;
use super::tools::PageHistory;
use super::{Cancellation, Listing, Source, SourceFile, walk, workers};
use crate::error::{Error, Result};
use crate::{platform, project};

/// Hears how many bytes of a scan are done, and how many there are.
type Progress = Arc<dyn Fn(u64, u64) + Send + Sync>;

#[derive(Clone)]
pub struct Project {
    root: PathBuf,
    /// Paths in questions and answers are relative to this.
    working_folder: PathBuf,
    is_confined: bool,
    /// If set, the only files that exist as far as questions go.
    visible: Option<BTreeSet<PathBuf>>,
    progress: Option<Progress>,
    pub(super) cancellation: Cancellation,
    /// Read once for each question, so that all its steps agree on what is trusted.
    grammars: OnceLock<Arc<Grammars>>,
    /// The only thing that a server remembers between questions.
    pub(super) pages: Arc<PageHistory>,
}

impl Project {
    /// The project around the working folder.
    pub fn current() -> Result<Self> {
        Self::at(Path::new("."))
    }

    /// The project as seen from `folder`.
    pub fn at(folder: &Path) -> Result<Self> {
        let working_folder = platform::real_path(folder)
            .map_err(|cause| Error::io("open", folder.display(), &cause))?;
        let root = project::root_of(&working_folder);
        Ok(Self {
            root,
            working_folder,
            is_confined: false,
            visible: None,
            progress: None,
            cancellation: Cancellation::default(),
            grammars: OnceLock::new(),
            pages: Arc::default(),
        })
    }

    /// Refuses every path outside the root, as a server must.
    pub fn confined(self) -> Self {
        Self { is_confined: true, ..self }
    }

    /// Hides every file that `listing` lacks, however it is named or linked to.
    pub fn restricted_to(self, listing: &Listing) -> Self {
        let files = listing.files.iter().map(|file| file.absolute.clone());
        Self { visible: Some(files.collect()), ..self.confined() }
    }

    pub fn with_progress(self, progress: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(progress)), ..self }
    }

    /// Gives a function that is to be called with each of these files once it is done.
    pub(super) fn progress_through<'f, F: Iterator<Item = &'f SourceFile>>(
        &self,
        files: F,
    ) -> impl Fn(&SourceFile) + Sync + use<'_, F> {
        let (done, total) = (AtomicU64::new(0), files.map(|file| file.size).sum());
        move |file| {
            if let Some(progress) = &self.progress {
                progress(done.fetch_add(file.size, Ordering::Relaxed) + file.size, total);
            }
        }
    }

    /// Stops the work on a question, with an error, soon after `flag` is raised.
    pub fn with_cancellation(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancellation: Cancellation(Some(flag)), grammars: OnceLock::new(), ..self }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder that a question is about. Without `dir`, a server searches the whole project,
    /// since its agent may have been started in any folder, and a command searches the working folder.
    pub(super) fn folder_or_default<'a>(&'a self, dir: Option<&'a Path>) -> &'a Path {
        dir.unwrap_or(if self.is_confined { &self.root } else { Path::new(".") })
    }

    pub(super) fn walk_or_default(&self, dir: Option<&Path>) -> Result<Listing> {
        self.walk(self.folder_or_default(dir))
    }

    /// The source files at or under `path`.
    pub fn walk(&self, path: &Path) -> Result<Listing> {
        self.list(path, walk::Select::Source)
    }

    /// The same walk, for files of every type.
    pub fn walk_all(&self, path: &Path) -> Result<Listing> {
        self.list(path, walk::Select::All)
    }

    fn list(&self, path: &Path, select: walk::Select) -> Result<Listing> {
        workers::prepare();
        let mut listing = walk::list(self, path, select)?;
        listing.files.retain(|file| self.shows(&file.absolute));
        Ok(listing)
    }

    /// Whether `real` is a visible file, or a folder with one in it.
    fn shows(&self, real: &Path) -> bool {
        self.visible.as_ref().is_none_or(|files| {
            files.range(real.to_path_buf()..).next().is_some_and(|file| file.starts_with(real))
        })
    }

    /// Reads one source file that the user named.
    pub fn read(&self, path: &Path) -> Result<Source> {
        let file = self.file_or_document(path)?;
        file.read(self).map_err(|skip| skip.error(&file.path))
    }

    /// A document has a language only for the tools that are about one file.
    pub(super) fn file_or_document(&self, path: &Path) -> Result<SourceFile> {
        let mut file = self.file(path)?;
        file.language = file.language.or_else(|| super::Language::of_document(&file.path));
        Ok(file)
    }

    pub(super) fn file(&self, path: &Path) -> Result<SourceFile> {
        let absolute = self.resolve(path)?;
        SourceFile::named(self, path, self.display(&absolute), absolute)
    }

    /// The real location of a path from a question.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf> {
        let joined = self.working_folder.join(path);
        let resolved = platform::real_path(&joined);
        // A missing path is judged by its nearest folder, so that no error tells what exists outside.
        let is_inside = || match &resolved {
            Ok(real) => real.starts_with(&self.root),
            Err(_) => (joined.ancestors().find_map(|folder| platform::real_path(folder).ok()))
                .is_some_and(|real| real.starts_with(&self.root)),
        };
        if self.is_confined && !is_inside() {
            return Err(Error::new(format!("{} is outside the project", path.display()))
                .hint(format!("give a path under {}", self.root.display())));
        }
        if self.visible.is_some() && !resolved.as_ref().is_ok_and(|real| self.shows(real)) {
            return Err(Error::new(format!("{} is not among the project's files", path.display())));
        }
        resolved.map_err(|cause| Error::io("read", path.display(), &cause))
    }

    /// The root of the project that holds `folder`, which for the CLI may be another one.
    pub(super) fn root_for(&self, folder: &Path) -> PathBuf {
        if folder.starts_with(&self.root) { self.root.clone() } else { project::root_of(folder) }
    }

    /// The grammars of the project at `root`.
    pub(super) fn grammars(&self, root: &Path) -> Arc<Grammars> {
        let read = || Arc::new(Grammars::of(root));
        if root == self.root { self.grammars.get_or_init(read).clone() } else { read() }
    }

    /// The grammars of the project that holds a file.
    pub(super) fn grammars_for(&self, file: &Path) -> Arc<Grammars> {
        self.grammars(&self.root_for(file.parent().unwrap_or(file)))
    }

    /// A real path as answers spell it. The working folder itself is the empty string.
    pub(super) fn display(&self, absolute: &Path) -> String {
        let mut up = PathBuf::new();
        for folder in self.working_folder.ancestors() {
            if let Ok(down) = absolute.strip_prefix(folder) {
                up.extend(down);
                return platform::slashed(&up);
            }
            up.push(Component::ParentDir);
        }
        platform::slashed(absolute)
    }
}
