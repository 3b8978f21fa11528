//! Asking git itself, for what lies in its object and reference databases.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use bstr::ByteSlice;
use tracing::debug;

use crate::error::{Error, Result};

/// Git, for the repository at `git_dir`.
pub fn command(git_dir: &Path) -> Command {
    let mut command = Command::new("git");
    command.args(["--no-pager", "-c", "core.fsmonitor=false", "--git-dir=."]).current_dir(git_dir);
    // Git sets these for a hook, in which grove may be running, and they would mean that repository.
    for name in ["GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_QUARANTINE_PATH"] {
        command.env_remove(name);
    }
    command
}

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
    let started = Instant::now();
    let mut child = command(git_dir)
        .args(arguments)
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
    debug!(?arguments, took = ?started.elapsed(), "ran git");
    let output = output.map_err(|cause| failed(&cause.to_string()))?;
    if !output.status.success() {
        return Err(failed(String::from_utf8_lossy(&output.stderr).trim()));
    }
    Ok(output.stdout)
}

/// The contents of the files with these ids.
pub fn blobs(git_dir: &Path, ids: &[&String]) -> Result<Vec<Vec<u8>>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let request: String = ids.iter().map(|id| format!("{id}\n")).collect();
    let output = output_for(git_dir, &["cat-file", "--batch", "--buffer"], request.as_bytes())?;
    let (mut rest, mut blobs) = (output.as_slice(), Vec::new());
    // Each blob is "ID blob SIZE\n", its content and a line feed.
    for id in ids {
        let blob = rest.split_once_str("\n").and_then(|(header, content)| {
            content.split_at_checked(header.fields().nth(2)?.to_str().ok()?.parse().ok()?)
        });
        let Some((content, after)) = blob else {
            return Err(Error::new(format!("this clone lacks the object {id}")).hint(
                "if it is a partial clone, `git diff` with the same commit fetches what is missing",
            ));
        };
        blobs.push(content.to_vec());
        rest = after.get(1..).unwrap_or_default();
    }
    Ok(blobs)
}
