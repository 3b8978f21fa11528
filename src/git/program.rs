//! Asking git itself, for what lies in its object and reference databases.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::error::{Error, Result};

/// The output of a plumbing command that runs no hook, filter or text conversion.
///
/// A configuration could still name a program in two ways, and both are shut: the file system
/// monitor, and the transport by which a partial clone fetches an object that it lacks.
pub fn output(git_dir: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let failed = |cause: &str| {
        let command = arguments.join(" ");
        Error::new(format!("{}: `git {command}` failed: {cause}", git_dir.display()))
            .hint("check that git is on PATH, and that `git status` works here")
    };
    let output = Command::new("git")
        .args(["--no-pager", "-c", "core.fsmonitor=false", "--git-dir=."])
        .args(arguments)
        .current_dir(git_dir)
        .env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_ALLOW_PROTOCOL", "")
        .stdin(Stdio::null())
        .output()
        .map_err(|cause| failed(&cause.to_string()))?;
    if !output.status.success() {
        return Err(failed(String::from_utf8_lossy(&output.stderr).trim()));
    }
    Ok(output.stdout)
}
