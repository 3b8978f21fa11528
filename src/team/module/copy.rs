//! A project's copy of a module, and whether it is what the pin says.

use super::files::{ModuleFiles, hash_of};
use super::folder;
use super::journal::Journal;
use crate::config::modules::{self, Pin};
use crate::config::{self, Name};
use crate::error::{Error, Result};
use crate::project::{RelPath, Tree};

const NOT_FROM_A_MODULE: &str = "move what was added out of the copy, or check that it can be read; `git status --ignored` lists it";

pub struct ModuleCopy {
    /// Where the folder is, once a link at `.grove` is followed.
    pub path: String,
    pub found: ModuleFiles,
    /// What the pin stands for, if the copy has that, or will once a killed apply is finished.
    /// Without a pin, that is no file at all.
    pub pinned: Option<ModuleFiles>,
    /// The paths that killed applies were changing.
    pub unsettled: Vec<RelPath>,
}

impl ModuleCopy {
    pub fn read(tree: &Tree, name: &Name, pin: Option<&Pin>, journals: &[Journal]) -> Result<Self> {
        let usual = modules::copy_path(name);
        let path = usual.replacen(config::FOLDER, &tree.resolve_folder(config::FOLDER)?, 1);
        if tree.resolve_folder(&usual)? != path {
            let error =
                Error::new(format!("{usual}: a module's copy is never reached through a link"));
            return Err(error.hint("remove the link, and run `grove module update`"));
        }
        let mut found = ModuleFiles::new();
        if tree.has(&path) {
            found = folder::list(tree, &path, |_, _| Ok(true))
                .and_then(|listed| folder::read(tree, &path, &listed))
                .map_err(|error| error.within(&usual).hint(NOT_FROM_A_MODULE))?;
        }
        let is_pinned = |files: &ModuleFiles| match pin {
            Some(pin) => pin.hash == hash_of(files),
            None => files.is_empty(),
        };
        let finished = journals.iter().map(|journal| journal.finish(found.clone()));
        let pinned = finished.chain([found.clone()]).find(is_pinned);
        let unsettled = journals.iter().flat_map(Journal::paths).collect();
        Ok(Self { path, found, pinned, unsettled })
    }

    /// Why the copy is not what the pin says, if it is not.
    pub fn fault(&self) -> Option<&'static str> {
        match self.pinned {
            Some(_) => None,
            None if self.found.is_empty() => Some("missing"),
            None => Some("changed"),
        }
    }
}
