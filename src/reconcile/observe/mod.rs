//! Reading the project: for each file, what is wanted in it, what is on record, and what is there.

mod contents;
mod file;
mod recorded;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::locate::{self, Located};
use super::manifest::{self, Claim, FileName};
use crate::config::Config;
use crate::config::record::Record;
use crate::error::{Error, Result};
use crate::git::PathStatus;
use crate::platform;
use crate::project::RelPath;
use crate::team::{ProjectFiles, ResourceId};
pub use file::{HostFile, SlotState};
pub use recorded::copies_on_record;

#[derive(Default)]
pub struct Observation {
    pub files: Vec<HostFile>,
    /// The files in which something is wanted or on record, but that a sparse checkout leaves out.
    pub not_checked_out: Vec<String>,
    /// A sentence on each thing that may be grove's and that the plan leaves where it is.
    pub strays: Vec<String>,
}

pub struct Observer<'a> {
    project: &'a ProjectFiles<'a>,
    record: &'a Record,
    ignore: &'a [String],
    replaces: &'a [ResourceId],
    inherited: bool,
}

/// The files that claims have led to so far.
#[derive(Default)]
struct Gathered {
    files: Vec<HostFile>,
    index_by_path: HashMap<String, usize>,
    located: HashMap<&'static str, Result<Located>>,
    chosen: HashMap<&'static str, &'static str>,
    ignored: HashSet<String>,
    /// Where the folders of copies lead.
    folders: HashMap<String, Result<String>>,
}

impl<'a> Observer<'a> {
    pub fn new(
        project: &'a ProjectFiles<'a>,
        config: &'a Config,
        ignore: &'a [String],
        replaces: &'a [ResourceId],
    ) -> Self {
        let inherited = config.exists() && config.record.is_none();
        Self { project, record: config.record_or_empty(), ignore, replaces, inherited }
    }

    /// The files behind `claims` and whatever is on record in them. Only slots that concern grove are kept.
    pub fn observe(&self, mut claims: Vec<Claim>) -> Result<Observation> {
        claims.extend(recorded::settings(self.record));
        let mut seen = Observation::default();
        for mut file in self.gather(claims)? {
            contents::find(&mut file, &mut seen.strays)?;
            if file.slots.is_empty() {
                continue;
            }
            if file.content.is_none() && self.is_not_checked_out(&file.path)? {
                seen.not_checked_out.push(file.path);
            } else {
                seen.files.push(file);
            }
        }
        Ok(seen)
    }

    /// The instruction file of this name, if grove has something in it.
    pub fn instruction_file(&self, name: &'static str) -> Option<HostFile> {
        let mut claims = manifest::leftovers(&[], true);
        claims.retain(|claim| matches!(claim.file, FileName::Known(names) if names == [name]));
        let files = self.observe(claims).ok()?.files;
        files.into_iter().find(|file| file.names.contains(&name))
    }

    /// Whether the record says that grove created the file, and started it with pointers.
    pub fn created_with_pointers(&self, path: &str) -> bool {
        self.record.get(path).is_some_and(|file| file.origin.has_groves_pointers())
    }

    fn is_not_checked_out(&self, path: &str) -> Result<bool> {
        Ok(self.project.git.status(path)? == PathStatus::NotCheckedOut)
    }

    /// The paths and names on record that lead to no slot that was `seen`.
    pub fn unexplained(&self, seen: &Observation) -> Vec<(&'a str, &'a str)> {
        let files: HashMap<_, _> = seen.files.iter().map(|file| (&file.path, file)).collect();
        let left_out: HashSet<_> = seen.not_checked_out.iter().collect();
        let mut unexplained = Vec::new();
        for (path, record) in self.record {
            if self.ignores(path) || left_out.contains(path) {
                continue;
            }
            let slots = files.get(path).into_iter().flat_map(|file| &file.slots);
            let names: HashSet<_> = slots.map(|state| &state.name).collect();
            let others = record.resources.keys().filter(|name| !names.contains(name));
            unexplained.extend(others.map(|name| (&path[..], &name[..])));
        }
        unexplained
    }

    pub fn ignores(&self, path: &str) -> bool {
        self.ignore.iter().any(|entry| {
            let entry = entry.replace('\\', "/").to_lowercase();
            let entry = entry.trim().trim_start_matches("./").trim_start_matches('/');
            !entry.is_empty() && Path::new(&path.to_lowercase()).starts_with(entry)
        })
    }

    /// Groups claims by the file that they resolve to. The wanted ones must come first.
    fn gather(&self, claims: Vec<Claim>) -> Result<Vec<HostFile>> {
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
        let located =
            gathered.located.entry(name).or_insert_with(|| locate::locate(self.project.tree, name));
        let Located { path, content, .. } = match located {
            Ok(file) if self.ignores(name) || self.ignores(&file.path) => {
                gathered.ignored.insert(file.path.clone());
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
