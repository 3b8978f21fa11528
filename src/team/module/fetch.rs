//! Getting a module from its source. Only `grove module add` and `update` come here.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::contents::Module;
use super::files::{self, Admission, ModuleFile, ModuleFiles};
use super::folder;
use super::layout::SourceLayout;
use crate::config::Name;
use crate::config::modules::{Address, GitRef, ModuleSource, Pin};
use crate::error::{Error, Result};
use crate::git::{Download, ProjectView, Remote, TreeEntryKind};
use crate::platform;
use crate::project::{Tree, folder_and_name};

/// A module as its source has it now, with the pin that a project records for it.
#[derive(Debug, Clone)]
pub struct Fetched {
    pub pin: Pin,
    pub module: Arc<Module>,
}

/// Fetches each address once, however many projects ask for it.
#[derive(Default)]
pub struct Fetcher {
    may_prompt: bool,
    /// The URL that was typed, where it has credentials, and those.
    login: Option<(String, Vec<String>)>,
    downloads: BTreeMap<(String, Option<GitRef>), Result<Download>>,
    modules: BTreeMap<(Name, Address), Result<Fetched>>,
}

impl Fetcher {
    pub fn new(may_prompt: bool) -> Self {
        Self { may_prompt, ..Self::default() }
    }

    /// For one source, whose `typed` URL has these `secrets`.
    pub fn with_login(self, typed: &str, secrets: Vec<String>) -> Self {
        Self { login: Some((typed.trim().into(), secrets)), ..self }
    }

    /// A relative folder starts at `base`.
    pub fn fetch(&mut self, name: &Name, address: &Address, base: &Path) -> Result<Fetched> {
        let mut absolute = address.clone();
        if let ModuleSource::Folder(folder) = &mut absolute.source {
            *folder = platform::real_path(base.join(&folder))
                .map_err(|cause| address.source.unreadable(&cause))?;
        }
        let key = (name.clone(), absolute);
        let fetched = match self.modules.get(&key) {
            Some(known) => known.clone(),
            None => {
                let fetched = self.fetch_anew(name, &key.1);
                self.modules.entry(key).or_insert(fetched).clone()
            }
        };
        fetched.map(|Fetched { pin, module }| Fetched {
            pin: Pin { address: address.clone(), ..pin },
            module,
        })
    }

    fn fetch_anew(&mut self, name: &Name, address: &Address) -> Result<Fetched> {
        let within = address.path.as_deref().unwrap_or_default();
        let (commit, read) = match &address.source {
            ModuleSource::Folder(file) if !file.is_dir() => {
                return Err(Error::new(format!("{} is a file", address.source))
                    .hint("give the folder of the module or skill, or a git URL"));
            }
            ModuleSource::Folder(folder) if address.reference.is_none() && !is_bare(folder) => {
                (None, from_folder(&Tree::open(folder)?, within))
            }
            ModuleSource::Folder(folder) if !is_bare(folder) && !folder.join(".git").exists() => {
                let cause = format!("{} is no git repository, so it has no refs", address.source);
                return Err(Error::new(cause).hint(
                    "leave --ref out, or give the repository's top, and this folder with --path",
                ));
            }
            _ => {
                let download = self.download(address)?;
                (Some(download.commit.clone()), from_commit(download, within))
            }
        };
        let module = read
            .and_then(|(layout, files)| Module::parse(name, layout.arrange(name, &files)))
            .map_err(|error| error.within(&address.source))?;
        let pin = Pin { address: address.clone(), commit, hash: files::hash_of(&module.files) };
        Ok(Fetched { pin, module: Arc::new(module) })
    }

    fn download(&mut self, address: &Address) -> Result<&Download> {
        let shown = address.source.to_string();
        let (url, secrets) = match &self.login {
            Some((url, secrets)) => (&url[..], &secrets[..]),
            None => (&shown[..], &[][..]),
        };
        let remote = Remote { url, shown: &shown, secrets, may_prompt: self.may_prompt };
        let reference = address.reference.as_ref().map(GitRef::as_str);
        let download = self.downloads.entry((shown.clone(), address.reference.clone()));
        download
            .or_insert_with(|| Download::fetch(&remote, reference))
            .as_ref()
            .map_err(Error::clone)
    }
}

/// Such a repository has its files only in commits.
fn is_bare(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && folder.join("objects").is_dir()
}

fn from_commit(download: &Download, within: &str) -> Result<(SourceLayout, ModuleFiles)> {
    let top = download.entries_in(within).ok_or_else(|| no_such_folder(within))?;
    let layout = SourceLayout::of(&top.iter().map(|entry| &entry.path[..]).collect::<Vec<_>>())?;
    let mut entries = download.files_below(within, layout.parts())?;
    if let Some(link) =
        entries.iter().find(|entry| !matches!(entry.kind, TreeEntryKind::File { .. }))
    {
        return Err(files::is_a_link(&link.path));
    }
    layout.select(&mut entries, |entry| &entry.path);
    let mut admission = Admission::default();
    let paths = entries.iter().map(|entry| admission.admit(&entry.path, entry.size));
    let paths = paths.collect::<Result<Vec<_>>>()?;
    let contents = download.contents(&entries.iter().map(|entry| &entry.id).collect::<Vec<_>>())?;
    let files = entries.iter().zip(contents).map(|(entry, bytes)| {
        let is_executable = entry.kind == TreeEntryKind::File { is_executable: true };
        ModuleFile::new(bytes, platform::executable_flag(is_executable))
    });
    Ok((layout, paths.into_iter().zip(files).collect()))
}

/// What git ignores there stays behind, as it would if the folder were cloned. The folder itself may
/// be an ignored one, as in `node_modules`.
fn from_folder(source: &Tree, within: &str) -> Result<(SourceLayout, ModuleFiles)> {
    if !within.is_empty() && source.resolve(within)? != within {
        return Err(files::is_a_link(within));
    }
    if !source.root().join(within).is_dir() {
        return Err(no_such_folder(within));
    }
    let tree = Tree::open(&source.root().join(within))?;
    let names = tree.names_in(Path::new(""));
    let layout = SourceLayout::of(&names.iter().map(String::as_str).collect::<Vec<_>>())?;
    let git = ProjectView::worked_in(tree.root())?;
    let mut listed = folder::list(&tree, "", |path, is_folder| {
        let (above, name) = folder_and_name(path);
        Ok(layout.reads(path) && git.folder(above)?.lists(name.as_ref(), is_folder))
    })?;
    layout.select(&mut listed, |(path, _)| path);
    Ok((layout, folder::read(&tree, ".", &listed)?))
}

fn no_such_folder(within: &str) -> Error {
    Error::new(format!("it has no folder {within}")).hint("check --path; a link does not count")
}
