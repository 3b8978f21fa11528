//! From claims to the files that they lead to, each read once however many names it has.

use std::collections::{HashMap, HashSet};

use tracing::info;

use super::{HostFile, Observer, recorded};
use crate::error::{Error, Result};
use crate::platform;
use crate::project::RelPath;
use crate::reconcile::locate::{self, LocatedFile};
use crate::reconcile::manifest::{Claim, FileName};

/// The files that claims have led to so far.
#[derive(Default)]
struct Gathered {
    files: Vec<HostFile>,
    index_by_path: HashMap<String, usize>,
    located: HashMap<&'static str, Result<LocatedFile>>,
    chosen: HashMap<&'static str, &'static str>,
    ignored: HashSet<String>,
    /// Where the folders of copies lead.
    folders: HashMap<String, Result<String>>,
}

impl Observer<'_> {
    /// Groups claims by the file that they resolve to. The wanted ones must come first.
    pub(super) fn gather(&self, claims: Vec<Claim>) -> Result<Vec<HostFile>> {
        let mut copies = HashSet::new();
        for claim in claims.iter().filter(|claim| claim.wanted.is_some()) {
            if let FileName::Copy(path) = &claim.file {
                copies.insert(path.to_string());
            }
        }
        let mut gathered = Gathered::default();
        let mut expanded = HashSet::new();
        for claim in claims {
            let opened = match &claim.file {
                FileName::Known(names) => self.open_known(&mut gathered, names, &claim)?,
                FileName::Copy(path) => self.open_copy(&mut gathered, path, &claim, &copies)?,
            };
            let Some(index) = opened else { continue };
            let file = &mut gathered.files[index];
            // Each place of grove's own that may have leftovers may have a team's beside it.
            let mut neighbours = Vec::new();
            if claim.wanted.is_none()
                && expanded.insert((index, claim.slot.key().first().map(|k| k.to_string())))
            {
                neighbours = recorded::beside(&claim, file.record.as_ref());
            }
            for claim in [claim].into_iter().chain(neighbours) {
                let is_replaced = self.replaces.contains(&claim.resource);
                file.add(claim, is_replaced)?;
            }
        }
        gathered.files.retain(|file| !gathered.ignored.contains(&file.path));
        Ok(gathered.files)
    }

    fn open_known(
        &self,
        gathered: &mut Gathered,
        names: &'static [&'static str],
        claim: &Claim,
    ) -> Result<Option<usize>> {
        let name = match (names, gathered.chosen.get(names[0])) {
            ([only], _) | (_, Some(only)) => *only,
            _ => *gathered.chosen.entry(names[0]).or_insert(self.choose(names)?),
        };
        let located = gathered.located.entry(name).or_insert_with(|| {
            let located = locate::locate(self.project.tree, name);
            located.inspect_err(|error| info!(cause = error.message, "cannot read an agent's file"))
        });
        let LocatedFile { path, content, .. } = match located {
            Ok(file) if self.ignores(name) || self.ignores(&file.path) => {
                if gathered.ignored.insert(file.path.clone()) {
                    info!(file = file.path, "skipped, since it is listed under `ignore`");
                }
                return Ok(None);
            }
            Ok(file) => file,
            Err(_) if self.ignores(name) => return Ok(None),
            Err(_) if claim.wanted.is_none() && !self.record.contains_key(name) => return Ok(None),
            Err(error) => return Err(error.clone()),
        };
        let index = match gathered.index_by_path.get(path) {
            Some(&index) => index,
            // Most agents' files are not there, and this runs on every plan.
            None if content.is_none()
                && claim.wanted.is_none()
                && !self.record.contains_key(path) =>
            {
                return Ok(None);
            }
            None => {
                let file = self.new_file(path, content.take());
                gathered.push(file)
            }
        };
        let file = &mut gathered.files[index];
        if !file.can_have(&claim.slot) {
            if claim.wanted.is_none() {
                return Ok(None);
            }
            let other = file.names.first().copied().unwrap_or(&file.path);
            let cause = format!("{name} and {other} are one file, but have different formats");
            return Err(Error::new(cause).hint("replace the link with a file"));
        }
        if !file.names.contains(&name) {
            file.names.push(name);
        }
        Ok(Some(index))
    }

    /// `copies` are the paths of all that are wanted.
    fn open_copy(
        &self,
        gathered: &mut Gathered,
        path: &RelPath,
        claim: &Claim,
        copies: &HashSet<String>,
    ) -> Result<Option<usize>> {
        if self.ignores(path) {
            return Ok(None);
        }
        if let Some(&index) = gathered.index_by_path.get(&**path) {
            return match (gathered.files[index].can_have(&claim.slot), &claim.wanted) {
                (true, _) => Ok(Some(index)),
                (false, None) => Ok(None),
                (false, Some(_)) => Err(Error::new(format!(
                    "{path} is a copy, and a link leads another file there"
                ))
                .hint("replace the link with a file")),
            };
        }
        let tree = self.project.tree;
        let folder = gathered.folders.entry(path.folder().into());
        let folder = folder.or_insert_with(|| tree.resolve_folder(path.folder())).as_ref();
        let target = match folder {
            Ok(folder) if folder == path.folder() && !tree.is_link(path) => Ok(path.to_string()),
            _ => tree.resolve(path),
        };
        if target.is_err() && self.gives_way(path, copies, claim) {
            return Ok(gathered.push_blocked(self.new_file(path, None), claim));
        }
        match (target, &claim.wanted) {
            (Ok(target), _) if target == **path => {}
            (_, None) => return Ok(None),
            (Ok(target), Some(wanted))
                if wanted.source.as_deref() == Some(&target) || copies.contains(&target) =>
            {
                return Ok(None);
            }
            (Ok(target), _) => {
                let cause = format!(
                    "{path}: a link leads from here to {target}, and grove writes no copy through it"
                );
                return Err(Error::new(cause).hint("point the link at the source, or remove it"));
            }
            (Err(error), _) => return Err(error),
        }
        let (content, metadata) = match tree.read_with_metadata(path) {
            Err(_) if self.gives_way(path, copies, claim) => {
                return Ok(gathered.push_blocked(self.new_file(path, None), claim));
            }
            read => read?.unzip(),
        };
        let is_executable = metadata.as_ref().and_then(platform::is_executable);
        Ok(Some(gathered.push(HostFile { is_executable, ..self.new_file(path, content) })))
    }

    /// Whether what is in the way of `path` is only another copy, as when a skill's file has become
    /// a folder or a folder a file. Of the two, the one that is not wanted goes.
    fn gives_way(&self, path: &RelPath, copies: &HashSet<String>, claim: &Claim) -> bool {
        let tree = self.project.tree;
        let is_plain = |path: &str, is_folder: bool| {
            tree.resolve(path).is_ok_and(|resolved| resolved == path)
                && tree.root().join(path).metadata().is_ok_and(|kind| kind.is_dir() == is_folder)
        };
        let is_in_the_way = |other: &&String| {
            (path.below(other).is_some() && is_plain(other, false))
                || (path.holds(other) && ***other != **path && is_plain(path, true))
        };
        let mut others = self.record.keys().filter(is_in_the_way).peekable();
        match claim.wanted {
            Some(_) => others.peek().is_some() && others.all(|other| !copies.contains(other)),
            None => others.peek().is_some(),
        }
    }

    fn new_file(&self, path: &str, content: Option<Vec<u8>>) -> HostFile {
        let record = self.record.get(path).cloned();
        HostFile {
            path: path.into(),
            content,
            record,
            is_inherited: self.inherited,
            ..HostFile::default()
        }
    }

    /// The first of an agent's `names` that the project has, here or in git, or else the last.
    fn choose(&self, names: &[&'static str]) -> Result<&'static str> {
        if let Some(name) = names.iter().find(|name| self.project.tree.has(name)) {
            return Ok(name);
        }
        let mut chosen = "";
        for name in names {
            chosen = name;
            if self.is_not_checked_out(name)? {
                break;
            }
        }
        Ok(chosen)
    }
}

impl Gathered {
    fn push_blocked(&mut self, file: HostFile, claim: &Claim) -> Option<usize> {
        claim.wanted.as_ref().map(|_| self.push(HostFile { is_blocked: true, ..file }))
    }

    fn push(&mut self, file: HostFile) -> usize {
        self.index_by_path.insert(file.path.clone(), self.files.len());
        self.files.push(file);
        self.files.len() - 1
    }
}
