//! Links. A file is listed once, under its own name where the walk comes to it.

use std::io;
use std::path::{Path, PathBuf};

use super::file::language_of_script;
use super::folders::{Walk, WalkFindings, enters};
use crate::code::credentials::holds_credentials;
use crate::code::{Language, Skip};
use crate::git::{self, FolderView};
use crate::platform;

impl Walk<'_> {
    pub fn link(&self, link: PathBuf, is_listed_by_git: bool, found: &mut WalkFindings) {
        if holds_credentials(&link, Language::of_name(&name_of(&link))) {
            found.linked_credentials.extend(platform::real_path(&link));
        }
        if is_listed_by_git && let Err(cause) = self.follow(&link, found) {
            found.skipped.push(self.skipped(&link, cause));
        }
    }

    /// Fails if the link may stand for code that the walk does not read.
    fn follow(&self, link: &Path, found: &mut WalkFindings) -> Result<(), Skip> {
        let name = name_of(link);
        let is_source_name = self.is_source_name(&name);
        let resolved =
            platform::real_path(link).and_then(|target| Ok((target.metadata()?, target)));
        let (metadata, target) = match resolved {
            Ok(resolved) => resolved,
            // A name without an extension may have stood for a folder.
            Err(_) if !is_source_name && name.contains('.') => return Ok(()),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                return Err(Skip::DanglingLink);
            }
            Err(cause) => return Err(Skip::Unreadable(cause)),
        };
        let is_folder = metadata.is_dir();
        let target_name = name_of(&target);
        let mut language = Language::of_name(&target_name);
        if language.is_none() && metadata.is_file() {
            language = self
                .project_language(&target_name, found)
                .or_else(|| language_of_script(&target, &target_name, &metadata));
        }
        let may_be_code = is_folder || is_source_name || language.is_some();
        let pass_over = |cause| if may_be_code { Err(cause) } else { Ok(()) };

        if !target.starts_with(self.root) {
            return pass_over(Skip::LinkLeavesProject);
        }
        if !self.git_lists(&target, is_folder)? {
            return pass_over(Skip::LinkToIgnored);
        }
        let is_walked = target.starts_with(self.start);
        if is_folder {
            return if is_walked { Ok(()) } else { Err(Skip::LinkToOtherFolder) };
        }
        if !metadata.is_file() {
            return pass_over(Skip::NotAFile);
        }
        if holds_credentials(&target, language) {
            return pass_over(Skip::Credentials);
        }
        // An id is resolved by the target's name, so the link's name alone makes no source file.
        if language.is_none() && is_source_name && !self.is_source_name(&target_name) {
            return Err(Skip::UnknownLanguage);
        }
        if !is_walked {
            self.add(self.project.display(link), link.into(), language, &metadata, found);
        }
        Ok(())
    }

    /// Whether a walk from the start, or else from the root, comes to `target`.
    fn git_lists(&self, target: &Path, is_folder: bool) -> Result<bool, Skip> {
        let (top, view) = if target.starts_with(self.start) {
            (self.start, &self.start_view)
        } else {
            let of_root = || Ok(FolderView::of(self.root, self.root)?.worked_in());
            let view = self.root_view.get_or_init(of_root).as_ref();
            (self.root, view.map_err(|fault| Skip::UnknownToGit(fault.clone()))?)
        };
        let (mut reached, mut view) = (top.to_path_buf(), view.clone());
        for name in target.strip_prefix(top).into_iter().flatten() {
            reached.push(name);
            if reached == target && !is_folder {
                return Ok(view.lists(name, false));
            }
            if !enters(&view, name) || git::is_second_checkout(&reached, top) {
                return Ok(false);
            }
            view = view.enter_unread(&reached).map_err(Skip::UnknownToGit)?;
        }
        Ok(true)
    }
}

fn name_of(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}
