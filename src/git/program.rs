//! Asking git itself, for what lies in its object and reference databases.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::error::{Error, Result};

/// The output of a plumbing command that runs no hook, filter or text conversion.
///
/// A configuration could still name a program in two ways, and both are shut: the file system
/// monitor, and the transport by which a partial clone fetches an object that it lacks.
pub fn output(git_dir: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    output_for(git_dir, arguments, &[])
}

/// The same for a command that reads its requests from standard input.
pub fn output_for(git_dir: &Path, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    let failed = |cause: &str| {
        let command = arguments.join(" ");
        Error::new(format!("{}: `git {command}` failed: {cause}", git_dir.display()))
            .hint("check that git is on PATH, and that `git status` works here")
    };
    let mut child = Command::new("git")
        .args(["--no-pager", "-c", "core.fsmonitor=false", "--git-dir=."])
        .args(arguments)
        .current_dir(git_dir)
        .env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_ALLOW_PROTOCOL", "")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|cause| failed(&cause.to_string()))?;
    let stdin = child.stdin.take();
    // Git answers while it reads, so writing and reading must not wait for each other.
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    });
    let output = output.map_err(|cause| failed(&cause.to_string()))?;
    if !output.status.success() {
        return Err(failed(String::from_utf8_lossy(&output.stderr).trim()));
    }
    Ok(output.stdout)
}
