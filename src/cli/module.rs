//! `grove module`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand};
use serde_json::{Value, json};

use super::apply::{self, Consent, Job};
use super::projects::{self, Root};
use super::{prompts, shell};
use crate::config::modules::{self, Address, GitRef, ModuleSource, Pin};
use crate::config::{Config, Mode, Name};
use crate::error::{Error, Result};
use crate::reconcile::{self, ModuleEdit, Request};
use crate::team::module::{Fetcher, ModuleCopy};
use crate::text::{one_line, table};
use crate::{platform, project};

#[derive(Args)]
#[command(after_help = "Examples:
  grove module add platform https://git.example/platform/agents.git --ref v1.0.0
  grove module update platform ~/src/*/ --ref v1.1.0 --dry-run
  grove module update --all
  grove module remove platform")]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Copy a module into projects, and apply its servers, rules and skills
    Add(Add),
    /// Fetch a module again, once for all the projects, and apply what has changed
    Update(Update),
    /// Take a module out, with all that it brought
    Remove(Remove),
    /// Print each module with its source and version
    List(List),
}

#[derive(Args)]
struct Add {
    /// What the projects call the module
    name: String,
    /// A git URL, or a folder
    source: String,
    /// Project folders [default: the project around the working folder]
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// A branch, tag or commit [default: the default branch, or the folder as it is]
    #[arg(long = "ref", value_name = "REF")]
    reference: Option<String>,
    /// The module's folder within the source
    #[arg(long, value_name = "FOLDER")]
    path: Option<String>,
    #[command(flatten)]
    manner: Manner,
}

#[derive(Args)]
struct Update {
    /// The module's name, unless --all is given, and then project folders
    #[arg(value_name = "NAME] [DIR", required_unless_present = "all")]
    words: Vec<PathBuf>,
    /// Update every module of each project
    #[arg(long)]
    all: bool,
    /// A branch, tag or commit [default: the one that each project has recorded]
    #[arg(long = "ref", value_name = "REF", conflicts_with = "all")]
    reference: Option<String>,
    #[command(flatten)]
    manner: Manner,
}

#[derive(Args)]
struct Remove {
    name: String,
    /// Project folders [default: the project around the working folder]
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    manner: Manner,
}

#[derive(Args)]
struct List {
    /// Project folders [default: the project around the working folder]
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
}

#[derive(Args)]
struct Manner {
    /// Show the plan and stop
    #[arg(long)]
    dry_run: bool,
    /// How to print the plan of --dry-run
    #[arg(long, default_value = "text", ignore_case = true, requires = "dry_run")]
    format: projects::Format,
    #[command(flatten)]
    consent: Consent,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<ExitCode> {
        match self.command {
            Command::Add(add) => add.run(json),
            Command::Update(update) => update.run(json),
            Command::Remove(Remove { name, folders, manner }) => {
                let edits = BTreeMap::from([(modules::parse_name(&name)?, ModuleEdit::Remove)]);
                manner.run(folders, json, |_, _| {
                    Ok(Request { modules: edits.clone(), ..Request::default() })
                })
            }
            Command::List(list) => list.run(json),
        }
    }
}

impl Add {
    fn run(self, json: bool) -> Result<ExitCode> {
        let name = modules::parse_name(&self.name)?;
        let (source, secrets) = ModuleSource::parse(&self.source)?;
        let reference = self.reference.as_deref().map(GitRef::parse).transpose()?;
        let path = modules::parse_path(self.path.as_deref().unwrap_or_default())?;
        let address = Address { source, reference, path };
        let mut fetcher = Fetcher::new(prompts::is_terminal());
        if !secrets.is_empty() {
            shell::note(
                "the credentials in the URL serve this fetch only, and are not stored; updates need git's credential helper",
            );
            fetcher = fetcher.with_login(&self.source, secrets);
        }
        let here = project::working_folder()?;
        let fetched = fetcher.fetch(&name, &address, &here)?;
        // Ctrl-C at a question would leave its scratch repository behind.
        drop(fetcher);
        let force = self.manner.consent.force;
        self.manner.run(self.folders, json, |root, config| {
            let mut fetched = fetched.clone();
            let address = &mut fetched.pin.address;
            refuse_own_copy(&name, address, &here, root)?;
            // The projects and the module may all lie elsewhere on a teammate's machine.
            if let ModuleSource::Folder(folder) = &mut address.source
                && folder.is_relative()
            {
                *folder = platform::way_between(root, &here.join(&folder))
                    .map_err(|cause| Error::io("open", folder.display(), &cause))?;
            }
            if let Some(Pin { address: old, .. }) = config.modules.get(&name)
                && (&old.source, &old.path) != (&address.source, &address.path)
                && !force
            {
                let error =
                    Error::new(format!("the module {name} is there already, from {}", old.source));
                return Err(error.hint("choose another name, or change its source with --force"));
            }
            let mode = Mode::needed_for_team(config.mode());
            let modules = BTreeMap::from([(name.clone(), ModuleEdit::Take(fetched))]);
            Ok(Request { mode, modules, ..Request::default() })
        })
    }
}

/// `remove` deletes a copy without a backup, which is safe only while its source is another folder.
fn refuse_own_copy(name: &Name, address: &Address, here: &Path, root: &Path) -> Result<()> {
    let ModuleSource::Folder(folder) = &address.source else { return Ok(()) };
    let source = here.join(folder).join(address.path.as_deref().unwrap_or_default());
    let copy = modules::copy_path(name);
    match (platform::real_path(source), platform::real_path(root.join(&*copy))) {
        (Ok(source), Ok(real_copy)) if source.starts_with(&real_copy) => {
            Err(Error::new(format!("{copy} is for grove's copy, so it cannot be the source"))
                .hint("move the module to another folder, and give that"))
        }
        _ => Ok(()),
    }
}

impl Update {
    fn run(mut self, json: bool) -> Result<ExitCode> {
        let mut only = None;
        if !self.all {
            only = Some(modules::parse_name(&self.words.remove(0).to_string_lossy())?);
        }
        let reference = self.reference.as_deref().map(GitRef::parse).transpose()?;
        let mut fetcher = Fetcher::new(prompts::is_terminal());
        self.manner.run(self.words, json, move |root, config| {
            let mut request = Request::default();
            if let Some(name) = &only
                && !config.modules.contains_key(name)
            {
                return Err(modules::not_declared(name, &config.modules));
            }
            for (name, Pin { address, .. }) in &config.modules {
                if only.as_ref().is_none_or(|only| only == name) {
                    let reference = reference.clone().or(address.reference.clone());
                    let fetched =
                        fetcher.fetch(name, &Address { reference, ..address.clone() }, root)?;
                    request.modules.insert(name.clone(), ModuleEdit::Take(fetched));
                }
            }
            Ok(request)
        })
    }
}

impl Manner {
    /// Makes each project's request, from its folder and its config, and shows or carries out the plans.
    fn run(
        &self,
        folders: Vec<PathBuf>,
        json: bool,
        mut request: impl FnMut(&Path, &Config) -> Result<Request>,
    ) -> Result<ExitCode> {
        // The output names each project as it was typed, and a URL may have a password.
        if folders.iter().any(|folder| folder.to_string_lossy().contains("://")) {
            return Err(Error::new("a URL stands where a project's folder should").hint(
                "only `grove module add NAME SOURCE` takes one; with --force it changes the source",
            ));
        }
        let mut jobs = Vec::new();
        for root in Root::all(folders)? {
            let request = reconcile::open(&root.path).and_then(|tree| {
                Ok(Request {
                    force: self.consent.force,
                    ..request(tree.root(), &Config::load(&tree)?)?
                })
            });
            jobs.push(Job { root, request });
        }
        // It may own scratch repositories, which Ctrl-C at a question would leave behind.
        drop(request);
        match self.dry_run {
            true => apply::dry_run(jobs, self.format.or_json(json)),
            false => apply::carry_out(jobs, &self.consent, json),
        }
    }
}

impl List {
    fn run(self, json: bool) -> Result<ExitCode> {
        let roots = Root::all(self.folders)?;
        let listings = projects::each(&roots, "Reading", |root| modules_of(&root.path));
        if json {
            let describe = |listing: &Vec<_>| json!({"modules": listing.iter().map(to_json).collect::<Value>()});
            projects::print_json_of(&roots, &listings, describe)?;
        } else {
            let mut rows = Vec::new();
            for (root, listing) in roots.iter().zip(&listings) {
                for (name, pin, state) in listing.iter().flatten() {
                    let mut row =
                        vec![name.to_string(), pin.version(), pin.address.source.to_string()];
                    row.extend(pin.address.path.iter().map(|path| format!("in {path}")));
                    row.extend(state.map(|fault| format!("(the copy is {fault})")));
                    if roots.len() > 1 {
                        row.insert(0, root.name.clone());
                    }
                    rows.push(row.iter().map(|cell| one_line(cell)).collect::<Vec<_>>());
                }
            }
            shell::print(&table(&rows))?;
            if !projects::report_failures(&roots, &listings) && rows.is_empty() {
                shell::note("there are no modules; `grove module add` takes one");
            }
        }
        Ok(ExitCode::from(u8::from(listings.iter().any(Result::is_err))))
    }
}

/// A module, and what is wrong with its copy.
type Listed = (Name, Pin, Option<&'static str>);

fn modules_of(root: &Path) -> Result<Vec<Listed>> {
    let tree = reconcile::open(root)?;
    let listed = |(name, pin): (Name, Pin)| {
        let fault = ModuleCopy::read(&tree, &name, Some(&pin), &[])?.fault();
        Ok((name, pin, fault))
    };
    Config::load(&tree)?.modules.into_iter().map(listed).collect()
}

fn to_json((name, pin, fault): &Listed) -> Value {
    let mut module = pin.to_json();
    module["copy"] = fault.unwrap_or("intact").into();
    if let Some(fields) = module.as_object_mut() {
        fields.shift_insert(0, "name".into(), json!(name));
    }
    module
}
