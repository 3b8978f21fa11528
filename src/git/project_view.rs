//! Git's view of many paths in one project, with the index and each ignore file read once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use super::{FolderView, PathStatus};
use crate::error::{Error, Result};
use crate::platform;
use crate::project::folder_and_name;

/// Reads nothing until it is asked. Paths are relative to the root and spelt with `/`.
pub struct ProjectView<'a> {
    root: &'a Path,
    folders: RefCell<HashMap<String, Rc<FolderView>>>,
}

impl<'a> ProjectView<'a> {
    /// `root` must be canonical.
    pub fn new(root: &'a Path) -> Self {
        Self { root, folders: RefCell::default() }
    }

    /// As [`FolderView::worked_in`]: the files count even if `root` is ignored as a whole.
    pub fn worked_in(root: &'a Path) -> Result<Self> {
        let top = Rc::new(FolderView::of(root, root)?.worked_in());
        Ok(Self { root, folders: RefCell::new(HashMap::from([(String::new(), top)])) })
    }

    /// Takes in a `.gitignore` that has yet to be written. Ask nothing about folders below `folder` before.
    pub fn expect_ignore_file(&self, folder: &str, text: &[u8]) -> Result<()> {
        let mut view = FolderView::clone(&*self.folder(folder)?);
        view.add_ignore_file(text.to_vec());
        self.folders.borrow_mut().insert(folder.into(), Rc::new(view));
        Ok(())
    }

    /// What git makes of the file at `path`, which need not exist.
    pub fn status(&self, path: &str) -> Result<PathStatus> {
        let (folder, name) = folder_and_name(path);
        Ok(self.folder(folder)?.status(&self.root.join(folder), name.as_ref()))
    }

    /// Whether git ignores the folder at `path`, and tracks nothing in it.
    pub fn ignores_folder(&self, path: &str) -> Result<bool> {
        let (folder, name) = folder_and_name(path);
        Ok(!self.folder(folder)?.lists(name.as_ref(), true))
    }

    pub fn folder(&self, path: &str) -> Result<Rc<FolderView>> {
        if let Some(view) = self.folders.borrow().get(path) {
            return Ok(Rc::clone(view));
        }
        let absolute = self.root.join(path);
        let view = if path.is_empty() {
            FolderView::of(self.root, self.root)?
        } else {
            let (above, _) = folder_and_name(path);
            let outer = self.folder(above)?;
            // A sparse index names the files of a folder that it leaves out only when asked for them.
            if outer.not_checked_out(&self.root.join(above), |_| false).contains(&absolute) {
                FolderView::of(&absolute, self.root)?
            } else {
                outer.enter_unread(&absolute)?
            }
        };
        let view = Rc::new(view);
        self.folders.borrow_mut().insert(path.into(), Rc::clone(&view));
        Ok(view)
    }
}

/// What git makes of the file at `path`, which is relative to `root`, is spelt with `/` and need
/// not exist. Each call reads the index and the configuration, so ask a [`ProjectView`] about many.
pub fn status_of(root: &Path, path: &str) -> Result<PathStatus> {
    let root =
        platform::real_path(root).map_err(|cause| Error::io("open", root.display(), &cause))?;
    ProjectView::new(&root).status(path)
}
