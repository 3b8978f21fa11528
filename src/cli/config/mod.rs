//! `grove config`.

mod show;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand};
use serde_json::{Value, json};

use super::projects::{self, Root};
use super::shell;
use crate::config::settings::{self};
use crate::config::{self};
use crate::error::Result;
use crate::reconcile::report::Status;
use crate::reconcile::{self, EffectiveSettings, Request, SettingSource};
use crate::text::{count, distinct, one_line, printable, table};
use show::{bare, listing};

#[derive(Args)]
#[command(after_help = "Examples:
  grove config show
  grove config set servers.db '{\"command\": \"db-mcp\", \"env\": {\"DB_TOKEN\": \"${DB_TOKEN}\"}}'
  grove config set rules .grove/rules
  grove config set explore.model qwen3:8b ~/src/*/
  grove config set limits.safety.tokenCeilingPerAgent 8M
  grove config get limits.safety.effectiveCeiling.planner")]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print every setting with its effective value
    Show,
    /// Print one value
    Get {
        /// A dotted key, such as explore.model
        key: String,
    },
    /// Change one value, and nothing else in the file
    Set {
        /// A dotted key, such as explore.model
        key: String,
        /// As you would type it: yes, 5M, 75%, a,b or JSON
        #[arg(allow_hyphen_values = true)]
        value: String,
        /// Project folders [default: the project around the working folder]
        #[arg(value_name = "DIR")]
        folders: Vec<PathBuf>,
    },
    /// Go back to a setting's default
    Unset {
        /// A dotted key, such as explore.model
        key: String,
        /// Project folders [default: the project around the working folder]
        #[arg(value_name = "DIR")]
        folders: Vec<PathBuf>,
    },
    /// Print the JSON Schema of .grove/config.json
    Schema,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<ExitCode> {
        match self.command {
            Command::Schema => shell::print_json(&settings::schema()),
            Command::Show if json => shell::print_json(&load()?.values),
            Command::Show => shell::print(&listing(&load()?)?),
            Command::Get { key } if json => shell::print_json(&load()?.get(&key)?),
            Command::Get { key } => shell::print(&format!("{}\n", bare(&load()?.get(&key)?))),
            Command::Set { key, value, folders } => {
                return change_all(folders, &key, Some(settings::parse(&key, &value)?), json);
            }
            Command::Unset { key, folders } => return change_all(folders, &key, None, json),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

fn name_the_project(root: &Root) {
    if let Some(place) = &root.place {
        shell::note(&format!("the project is {place}"));
    }
}

fn load() -> Result<EffectiveSettings> {
    let root = Root::around_working_folder()?;
    name_the_project(&root);
    let effective = EffectiveSettings::load(&root.path)?;
    effective.config.warnings.iter().for_each(|warning| shell::warn(warning));
    Ok(effective)
}

/// What an edit has led to in one project.
struct Edited {
    backup: Option<String>,
    is_pending: bool,
    warnings: Vec<String>,
}

fn change_all(
    folders: Vec<PathBuf>,
    key: &str,
    value: Option<Value>,
    json: bool,
) -> Result<ExitCode> {
    let roots = Root::all(folders)?;
    let outcomes =
        projects::each(&roots, "Editing", |root| change(&root.path, key, value.as_ref()));
    let describe =
        |edited: &Edited| json!({"key": key, "value": value, "plan_pending": edited.is_pending});
    if let ([root], [outcome]) = (&roots[..], &outcomes[..]) {
        name_the_project(root);
        outcome.as_ref().map_err(Clone::clone)?;
    }
    let done: Vec<_> = outcomes.iter().flatten().collect();
    for backup in done.iter().filter_map(|edited| edited.backup.as_ref()) {
        shell::note(&format!("a comment could not stay, so the file was first saved as {backup}"));
    }
    distinct(done.iter().flat_map(|edited| &edited.warnings))
        .into_iter()
        .for_each(|text| shell::warn(text));
    let has_failed = projects::report_failures(&roots, &outcomes);
    match (&done[..], json) {
        ([only], true) if roots.len() == 1 => shell::print_json(&describe(only))?,
        (_, true) => projects::print_json_of(&roots, &outcomes, describe)?,
        (_, false) => shell::print(&summary(&roots, &outcomes, key, value.as_ref()))?,
    }
    Ok(ExitCode::from(u8::from(has_failed)))
}

fn change(root: &Path, key: &str, value: Option<&Value>) -> Result<Edited> {
    // A key that is not a setting can still be taken out of the file, which is how a typo is undone.
    let is_stray = || {
        settings::target(key).is_err()
            && key.split('.').next() != Some(config::modules::KEY)
            && EffectiveSettings::load(root)
                .is_ok_and(|settings| settings.source(key) == SettingSource::Declared)
    };
    if !is_stray() {
        settings::settable(key)?;
    }
    let backup = reconcile::set_settings(root, &[(key, value.cloned())])?;
    let mut warnings = Vec::new();
    for (key, value) in settings::single_edits(key, value) {
        if value.is_some() && settings::is_unread_by_groove(&key) {
            let instead = settings::limit_in_place_of(&key)
                .map(|twin| format!("; set {twin} instead, which the agents enforce"));
            warnings.push(format!(
                "{key} has no effect: groove's daemon stores it, but reads only defaultProvider{}",
                instead.unwrap_or_default()
            ));
        }
    }
    let plan = reconcile::preview(root, &Request::default());
    if let Err(error) = &plan
        && config::TEAM_KEYS.iter().any(|team| key.split('.').next() == Some(team))
    {
        warnings.push(format!("no plan can be made yet: {error}"));
    }
    let is_pending =
        plan.is_ok_and(|plan| plan.summary.without_local_changes().status() != Status::UpToDate);
    Ok(Edited { backup, is_pending, warnings })
}

fn summary(
    roots: &[Root],
    outcomes: &[Result<Edited>],
    key: &str,
    value: Option<&Value>,
) -> String {
    let done = value.map_or(format!("{key} is unset"), |value| format!("{key} = {}", bare(value)));
    let mut out = printable(&done).into_owned();
    if roots.len() > 1 {
        let row = |(root, outcome): (&Root, &Result<Edited>)| {
            let state = match outcome {
                Ok(edited) if edited.is_pending => "done; changes are pending",
                Ok(_) => "done",
                Err(_) => "failed",
            };
            [one_line(&root.name), state.into()]
        };
        let rows: Vec<_> = roots.iter().zip(outcomes).map(row).collect();
        let edited = outcomes.iter().flatten().count();
        out = format!("{}{out}, in {edited} of {}", table(&rows), count(roots.len(), "project"));
    }
    if outcomes.iter().flatten().any(|edited| edited.is_pending) {
        out += "\nChanges are pending: `grove plan` shows them, and `grove apply` makes them.";
    }
    out + "\n"
}
