//! The ways into the pipeline: look at a plan, or carry one out.

use std::fs::File;
use std::path::Path;
use std::time::Instant;

use tracing::debug;

use super::apply::{self, Locked};
use super::plan::Plan;
use super::report::Status;
use super::request::Request;
use super::saved;
use crate::config::Mode;
use crate::config::agents::{AGENTS, Agent};
use crate::error::{Error, Result};
use crate::platform;
use crate::project::Tree;

/// Plans, and writes nothing.
pub fn preview(root: &Path, request: &Request) -> Result<Plan> {
    let tree = open(root)?;
    // Halfway through another grove's apply, its work would look like someone's edit.
    let _lock = apply::lock(&tree, File::lock_shared)?;
    checked_plan(&tree, request)
}

/// Plans under the lock and, unless there is a conflict, applies.
pub fn converge(root: &Path, request: &Request) -> Result<Plan> {
    let project = Locked::new(open(root)?)?;
    let mut plan = checked_plan(project.tree(), request)?;
    if plan.summary.status() != Status::Conflict {
        project.commit(&plan.transaction)?;
        plan.summary.applied = true;
        saved::discard(root);
    }
    Ok(plan)
}

/// The agents that a project would start with, unless it is set up already.
pub fn agents_of_new_project(root: &Path) -> Option<Vec<&'static Agent>> {
    let plan = preview(root, &Request { mode: Some(Mode::Grammars), ..Request::default() }).ok()?;
    if plan.config.exists() { None } else { Some(plan.agents) }
}

/// Opens a project, and refuses a folder whose agents' files are the user's own settings.
pub fn open(root: &Path) -> Result<Tree> {
    let tree = Tree::open(root)?;
    let in_home =
        platform::home_dir().and_then(|home| Some(tree.root().strip_prefix(home).ok()?.to_owned()));
    let mut agents_files =
        AGENTS.iter().flat_map(|agent| agent.configs.iter().chain([&agent.skill]));
    if in_home.is_some_and(|folder| agents_files.any(|file| Path::new(file).starts_with(&folder))) {
        let error = Error::new(
            "this is your home folder, or an agent's folder in it, whose settings apply to every project",
        );
        return Err(error.hint("run grove inside a project, or name one with -C DIR"));
    }
    Ok(tree)
}

fn checked_plan(tree: &Tree, request: &Request) -> Result<Plan> {
    let started = Instant::now();
    let plan = Plan::make(tree, request)?;
    debug!(root = ?tree.root(), files = plan.files.len(), took = ?started.elapsed(), "planned");
    if request.seen.as_ref().is_some_and(|seen| *seen != plan.digest) {
        let error = Error::new(
            "the plan is stale: grove's content or the declaration changed after it was made",
        );
        return Err(
            error.hint("nothing was written; run `grove plan` again, or give `apply` its own --as")
        );
    }
    Ok(plan)
}
