//! Which folder a server answers about, and when it must refuse to.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};
use crate::{platform, project};

/// The outcome of the `DIR` in `serve [DIR]`.
pub struct ServedFolder {
    pub path: PathBuf,
    /// The answer to every call, if the folder must not be served. The server still starts,
    /// because an agent shows a tool's error but hides why a server exited.
    pub(super) refusal: Option<Error>,
}

impl ServedFolder {
    /// `program` is the name of the command, for the refusal's hint.
    pub fn choose(program: &str, argument: Option<&OsStr>) -> Result<Self> {
        let given = match argument {
            Some(argument) => as_meant(Path::new(argument)),
            None => PathBuf::from("."),
        };
        let path = platform::real_path(&given)
            .map_err(|cause| Error::io("open", given.display(), &cause))?;
        if !path.is_dir() {
            return Err(Error::new(format!(
                "cannot serve {}: it is not a folder",
                given.display()
            ))
            .hint("give the project's folder"));
        }
        let root = project::root_of(&path);
        // `.` and `..` name nothing: they stand for wherever the agent started the server.
        let is_named = root == path
            && given
                .components()
                .any(|part| matches!(part, Component::Normal(_) | Component::RootDir));
        let refusal = match describe_if_too_wide(&root) {
            Some(description) if !is_named => Some(refusal(program, &root, description)),
            _ => None,
        };
        Ok(Self { path, refusal })
    }
}

/// Agents start a server without a shell, so `~` arrives as it is. An agent that has no value for
/// a variable such as `${workspaceFolder}` passes it as it is or empty, which names no folder.
fn as_meant(argument: &Path) -> PathBuf {
    if argument.exists() {
        return argument.to_path_buf();
    }
    if argument.as_os_str().is_empty() || argument.to_string_lossy().contains("${") {
        return PathBuf::from(".");
    }
    match (argument.strip_prefix("~"), platform::home_dir()) {
        (Ok(below_home), Some(home)) => home.join(below_home),
        _ => argument.to_path_buf(),
    }
}

fn describe_if_too_wide(root: &Path) -> Option<&'static str> {
    if root.parent().is_none() {
        return Some("the root of the file system");
    }
    match platform::home_dir() {
        Some(home) if home == root => Some("the home folder"),
        Some(home) if home.starts_with(root) => Some("a folder that holds the home folder"),
        _ => None,
    }
}

fn refusal(program: &str, root: &Path, description: &str) -> Error {
    let root = root.display();
    Error::new(format!(
        "the server was started in {root}, which is {description} and not a project, so it reads nothing"
    ))
    .hint(format!(
        "have the agent start it in the project, or as `{program} serve PROJECT_FOLDER`; \
         to serve this folder on purpose, name it: `{program} serve {root}`"
    ))
}
