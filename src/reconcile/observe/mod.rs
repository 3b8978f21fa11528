//! Reading the project: for each file, what is wanted in it, what is on record, and what is there.

mod contents;
mod file;
mod gather;
mod recorded;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::manifest::{self, Claim, FileName};
use crate::config::Config;
use crate::config::record::ProjectRecord;
use crate::error::Result;
use crate::git::PathStatus;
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
    record: &'a ProjectRecord,
    ignore: &'a [String],
    replaces: &'a [ResourceId],
    inherited: bool,
}

impl<'a> Observer<'a> {
    pub fn new(
        project: &'a ProjectFiles<'a>,
        config: &'a Config,
        ignore: &'a [String],
        replaces: &'a [ResourceId],
    ) -> Self {
        let inherited = config.takeover.lacks_record;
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
}
