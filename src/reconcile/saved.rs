//! Plans that outlive a command: saved with `--out`, or remembered for the next `apply`.
//!
//! A saved plan holds the request and a digest, never bytes or paths to write. `apply` plans again
//! and compares, so a plan file from anywhere can do nothing that the flags could not.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use tracing::warn;

use super::plan::Plan;
use super::request::{AgentChoice, Request};
use crate::config::{Mode, agents};
use crate::error::{Error, Result};
use crate::host::{lines, meaning};
use crate::platform;

const FORMAT_VERSION: u32 = 1;
const MAX_BYTES: u64 = 64 << 10;
const MEMORY: Duration = Duration::from_secs(3600);

#[derive(Serialize, Deserialize)]
struct SavedPlan {
    grove_plan: u32,
    /// None when destroying.
    mode: Option<Mode>,
    agents: Vec<String>,
    force: bool,
    digest: String,
}

/// Writes a plan file. Only a plan file is ever replaced, so a slip such as `--out CLAUDE.md` loses nothing.
pub fn save(path: &Path, plan: &Plan, force: bool) -> Result<()> {
    if fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0) && read(path).is_err()
    {
        let error = Error::new(format!("{} exists and is not a saved plan", path.display()));
        return Err(error.hint("choose another name, or remove the file"));
    }
    let agents = plan.summary.agents.iter().map(|&name| name.into()).collect();
    let saved = SavedPlan {
        grove_plan: FORMAT_VERSION,
        mode: plan.summary.to,
        agents,
        force,
        digest: plan.digest.clone(),
    };
    let json = serde_json::to_string_pretty(&saved).map_err(io::Error::from);
    json.and_then(|json| fs::write(path, json + "\n"))
        .map_err(|cause| Error::io("write", path.display(), &cause))
}

/// The request that makes the saved plan again, and refuses any other.
pub fn load(path: &Path) -> Result<Request> {
    let SavedPlan { grove_plan, mode, agents, force, digest } = read(path)?;
    if grove_plan != FORMAT_VERSION {
        let error =
            Error::new(format!("{}: another version of grove saved this plan", path.display()));
        return Err(error.hint("run `grove plan --out` again"));
    }
    let agents = Some(AgentChoice::These(agents::named(&agents)?));
    Ok(Request {
        mode,
        agents,
        destroy: mode.is_none(),
        force,
        seen: Some(digest),
        ..Request::default()
    })
}

fn read(path: &Path) -> Result<SavedPlan> {
    let failed = |cause| Error::io("read", path.display(), &cause);
    let bytes = match fs::metadata(path).map_err(failed)? {
        file if file.is_file() && file.len() <= MAX_BYTES => fs::read(path).map_err(failed)?,
        _ => Vec::new(),
    };
    // The parser's own message may quote the file, which could be anything.
    serde_json::from_slice(lines::body(&bytes)).map_err(|_| {
        Error::new(format!("{} is not a saved plan", path.display()))
            .hint("give a project's folder, or a file that `grove plan --out FILE` wrote")
    })
}

/// Returns whether the plan could be remembered.
pub fn remember(root: &Path, plan: &Plan) -> bool {
    let Some(path) = memory_of(root) else { return false };
    let made = path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::from);
    let saved = made.and_then(|()| save(&path, plan, false));
    saved.inspect_err(|error| warn!(cause = error.message, "cannot remember the plan")).is_ok()
}

pub fn recall(root: &Path) -> Result<Option<Request>> {
    let Some(path) = memory_of(root) else { return Ok(None) };
    let Ok(made) = fs::metadata(&path).and_then(|file| file.modified()) else { return Ok(None) };
    let request = match made.elapsed() {
        Ok(age) if age > MEMORY => {
            Err(Error::new("the remembered plan is over an hour old, and has been discarded"))
        }
        _ => load(&path)
            .map_err(|_| Error::new("the remembered plan cannot be read, and has been discarded")),
    };
    request.map(Some).map_err(|error| {
        discard(root);
        error.hint("run `grove plan` again, or `grove apply` to apply what the project declares")
    })
}

pub fn discard(root: &Path) {
    if let Some(path) = memory_of(root) {
        let _ = fs::remove_file(path);
    }
}

fn memory_of(root: &Path) -> Option<PathBuf> {
    let name = meaning::digest(platform::real_path(root).ok()?.as_os_str().as_encoded_bytes());
    Some(platform::state_dir()?.join("plans").join(format!("{}.json", &name[..32])))
}
