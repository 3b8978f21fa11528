//! Reading the project: for each file, what is wanted in it, what is on record, and what is there.

use std::collections::BTreeMap;
use std::path::Path;

use bstr::ByteSlice;

use super::locate::{self, Located};
use super::manifest::{self, Claim, Sweep, Wanted};
use super::resource::{Found, Kind};
use crate::config::Config;
use crate::config::record::{FileRecord, FileState, Record, Written};
use crate::error::{Error, Result};
use crate::git::{self, PathStatus};
use crate::host::markdown;
use crate::project::Tree;

#[derive(Default)]
pub struct Observation {
    pub files: Vec<HostFile>,
    /// The files in which something is wanted or on record, but that a sparse checkout leaves out.
    pub not_checked_out: Vec<String>,
    /// A sentence on each thing that may be grove's and that the plan leaves where it is.
    pub strays: Vec<String>,
}

/// A file that grove has, or had, or should have something in.
#[derive(Debug)]
pub struct HostFile {
    /// Where it is once links are followed.
    pub path: String,
    /// The names by which agents read it.
    pub names: Vec<&'static str>,
    pub content: Option<Vec<u8>>,
    pub record: Option<FileRecord>,
    /// Grove 0.5 set the project up, and kept no record.
    pub is_inherited: bool,
    pub resources: Vec<Resource>,
}

/// The three states of one resource.
#[derive(Debug)]
pub struct Resource {
    pub kind: Kind,
    pub wanted: Option<Wanted>,
    pub recorded: Option<Written>,
    pub found: Option<Found>,
    sweep: Sweep,
}

impl HostFile {
    pub fn bytes(&self) -> Option<&[u8]> {
        self.content.as_deref()
    }

    /// Whether grove has something in the file once the plan is carried out.
    pub fn is_wanted(&self) -> bool {
        self.resources.iter().any(|resource| resource.wanted.is_some())
    }
}

pub struct Observer<'a> {
    tree: &'a Tree,
    record: &'a Record,
    ignore: &'a [String],
    inherited: bool,
}

impl<'a> Observer<'a> {
    pub fn new(tree: &'a Tree, config: &'a Config, ignore: &'a [String]) -> Self {
        static NO_RECORD: Record = Record::new();
        let inherited = config.exists() && config.record.is_none();
        Self { tree, record: config.record.as_ref().unwrap_or(&NO_RECORD), ignore, inherited }
    }

    /// The files behind `claims` and the settings on record. Only resources that concern grove are kept.
    pub fn observe(&self, mut claims: Vec<Claim>) -> Result<Observation> {
        let recorded = self.record.values().flat_map(|file| file.resources.keys());
        let settings = recorded.map(|name| manifest::leftover_setting(name));
        claims.extend(settings.filter(|claim| claim.kind.default_value().is_some()));
        let mut seen = Observation::default();
        for mut file in self.merge(claims)? {
            find_resources(&mut file, &mut seen.strays)?;
            if file.resources.is_empty() {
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
        claims.retain(|claim| claim.paths == [name]);
        let files = self.observe(claims).ok()?.files;
        files.into_iter().find(|file| file.names.contains(&name))
    }

    /// Whether the record says that grove created the file, and started it with pointers.
    pub fn created_with_pointers(&self, path: &str) -> bool {
        let origin = self.record.get(path).map(|file| &file.origin);
        origin.is_some_and(|origin| origin.file == FileState::Absent && !origin.layout.flush)
    }

    fn is_not_checked_out(&self, path: &str) -> Result<bool> {
        Ok(git::status_of(self.tree.root(), path)? == PathStatus::NotCheckedOut)
    }

    /// The paths and names on record that lead to no resource that was `seen`.
    pub fn unexplained(&self, seen: &Observation) -> impl Iterator<Item = (&'a str, &'a str)> {
        let recorded = self
            .record
            .iter()
            .filter(|(path, _)| !self.ignores(path) && !seen.not_checked_out.contains(path));
        recorded.flat_map(move |(path, record)| {
            let resources = seen
                .files
                .iter()
                .filter(move |file| file.path == *path)
                .flat_map(|file| &file.resources);
            let names: Vec<_> = resources.map(|resource| resource.kind.name()).collect();
            record
                .resources
                .keys()
                .filter(move |name| !names.contains(name))
                .map(move |name| (&path[..], &name[..]))
        })
    }

    pub fn ignores(&self, path: &str) -> bool {
        self.ignore.iter().any(|entry| {
            let entry = entry.replace('\\', "/").to_lowercase();
            let entry = entry.trim().trim_start_matches("./").trim_start_matches('/');
            !entry.is_empty() && Path::new(&path.to_lowercase()).starts_with(entry)
        })
    }

    /// Groups claims by the file that they resolve to. The first claim on a place wins, and the
    /// wanted ones come first.
    fn merge(&self, claims: Vec<Claim>) -> Result<Vec<HostFile>> {
        let mut files: Vec<HostFile> = Vec::new();
        let mut located: BTreeMap<&str, Result<Located>> = BTreeMap::new();
        let mut ignored = Vec::new();
        for claim in claims {
            let name = self.choose(claim.paths)?;
            let Located { path, content, .. } =
                match located.entry(name).or_insert_with(|| locate::locate(self.tree, name)) {
                    Ok(file) if self.ignores(name) || self.ignores(&file.path) => {
                        ignored.push(file.path.clone());
                        continue;
                    }
                    Ok(file) => file,
                    Err(_) if self.ignores(name) => continue,
                    Err(_) if claim.wanted.is_none() && !self.record.contains_key(name) => continue,
                    Err(error) => return Err(error.clone()),
                };
            let record = self.record.get(path);
            let index = match files.iter().position(|file| file.path == *path) {
                Some(index) => index,
                // Most agents' files are not there, and this runs on every plan.
                None if content.is_none() && record.is_none() && claim.wanted.is_none() => continue,
                None => {
                    files.push(HostFile {
                        path: path.clone(),
                        names: Vec::new(),
                        content: content.take(),
                        record: record.cloned(),
                        is_inherited: self.inherited,
                        resources: Vec::new(),
                    });
                    files.len() - 1
                }
            };
            files[index].add(name, claim)?;
        }
        files.retain(|file| !ignored.contains(&file.path));
        Ok(files)
    }

    /// The first of an agent's `names` that the project has, here or in git, or else the last.
    fn choose(&self, names: &[&'static str]) -> Result<&'static str> {
        if let [only] = names {
            return Ok(only);
        }
        if let Some(name) = names.iter().find(|name| self.tree.has(name)) {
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

/// Fills in what is found, and drops the resources that are no concern of the plan.
fn find_resources(file: &mut HostFile, strays: &mut Vec<String>) -> Result<()> {
    let Some(bytes) = &file.content else {
        file.resources.retain(Resource::is_expected);
        return Ok(());
    };
    let path = &file.path;
    for mut resource in std::mem::take(&mut file.resources) {
        let name = resource.kind.name();
        if resource.is_expected() {
            resource.found =
                resource.kind.find(bytes).map_err(|fault| fault.locate(path, bytes))?;
            file.resources.push(resource);
            continue;
        }
        if !may_hold(bytes, &resource.kind) {
            continue;
        }
        let found = match resource.kind.find(bytes) {
            Ok(Some(found)) => found,
            Ok(None) => continue,
            // A broken file in which nothing is wanted or on record never blocks a plan.
            Err(fault) => {
                let cause = fault.locate(path, bytes).message;
                strays.push(format!("{cause}, so grove cannot tell whether its {name} is there"));
                continue;
            }
        };
        let is_block = resource.kind == Kind::Block;
        let is_untouched =
            found.is_some_modes() && found.extra_fields.is_empty() && !found.commented;
        let is_taken = match resource.sweep {
            Sweep::Recognisable => found.looks_like_groves() || (is_block && file.is_inherited),
            Sweep::Exact => is_untouched,
            Sweep::Nothing => false,
        };
        if is_taken {
            file.resources.push(Resource { found: Some(found), ..resource });
        } else if is_untouched {
            strays.push(format!(
                "{path} has grove's {name}, which mode grammars leaves alone; `grove destroy` removes it"
            ));
        } else if found.looks_like_groves() || !matches!(resource.kind, Kind::Server { .. }) {
            strays.push(format!(
                "{path} has a {name} of grove's that is not wanted there, and stays since someone has changed it; remove it by hand, or list the file under `ignore`"
            ));
        }
    }
    Ok(())
}

/// Parsing is the whole cost of a large file, so stray content is first looked for by a word in it.
fn may_hold(bytes: &[u8], kind: &Kind) -> bool {
    match kind {
        Kind::Block => bytes.contains_str(markdown::START),
        Kind::Server { key, .. } => bytes.contains_str(key),
        Kind::Skill => true,
        // Only the record tells these from the user's own.
        Kind::Import | Kind::Setting(_) => false,
    }
}

impl HostFile {
    fn add(&mut self, name: &'static str, Claim { kind, wanted, sweep, .. }: Claim) -> Result<()> {
        if self.resources.first().is_some_and(|first| !first.kind.fits_with(&kind)) {
            let cause =
                format!("{name} and {} are one file, but have different formats", self.names[0]);
            return wanted
                .map_or(Ok(()), |_| Err(Error::new(cause).hint("replace the link with a file")));
        }
        if !self.names.contains(&name) {
            self.names.push(name);
        }
        let resource = kind.name();
        if self.resources.iter().all(|other| other.kind.name() != resource) {
            let recorded =
                self.record.as_ref().and_then(|record| record.resources.get(&resource)).cloned();
            self.resources.push(Resource { kind, wanted, recorded, found: None, sweep });
        }
        Ok(())
    }
}

impl Resource {
    fn is_expected(&self) -> bool {
        self.wanted.is_some() || self.recorded.is_some()
    }
}
