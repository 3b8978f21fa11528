//! The few settings of git's configuration that decide which files it lists.

use std::env;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use bstr::{BString, ByteSlice};
use gix_config::file::{Metadata, includes, init};
use gix_config::path::interpolate;
use gix_config::{Boolean, File, KeyRef, Source};
use gix_index::hash::Kind;

use super::checkout::GitDirs;
use super::{program, read_optional};
use crate::error::{Error, Result};

pub struct GitSettings {
    /// The user's own ignore file. A relative path starts at the top of the repository.
    pub excludes_file: Option<PathBuf>,
    pub ignores_case: bool,
    pub object_hash: Kind,
}

impl GitSettings {
    pub fn read(dirs: &GitDirs) -> Result<Self> {
        let local_path = dirs.common.join("config");
        let invalid = |cause| unusable(local_path.display(), cause);
        let local = parse(&local_path, Source::Local)?.unwrap_or_default();
        let object_hash = match local.string("extensions.objectFormat") {
            Some(format) if format == "sha256" => Kind::Sha256,
            _ => Kind::Sha1,
        };
        let worktree = match local.boolean("extensions.worktreeConfig").map_err(invalid)? {
            Some(true) => parse(&dirs.own.join("config.worktree"), Source::Worktree)?,
            _ => None,
        };

        let mut files = Vec::new();
        for (path, source) in files_outside_repository() {
            files.push(parse(&path, source)?);
        }
        files.extend([Some(local), worktree, counted_variables()?, command_line_variables()?]);
        let mut config = File::default();
        for file in files.into_iter().flatten() {
            config.append(file).map_err(invalid)?;
        }

        let home = env::home_dir();
        let paths = interpolate::Context { home_dir: home.as_deref(), ..Default::default() };
        // Includes come last, since a `hasconfig:` condition looks at the remotes of every file.
        follow_includes(&mut config, dirs, paths)?;

        let excludes_file = match config.path("core.excludesFile") {
            None => in_xdg_folder("ignore"),
            Some(path) if path.is_empty() => None,
            Some(path) => Some(
                path.interpolate(paths).map_err(|cause| unusable("core.excludesFile", cause))?,
            ),
        };
        let ignores_case = config
            .boolean("core.ignoreCase")
            .map_err(|cause| unusable("core.ignoreCase", cause))?;
        Ok(Self { excludes_file, ignores_case: ignores_case == Some(true), object_hash })
    }
}

fn unusable(place: impl Display, cause: impl Display) -> Error {
    Error::new(format!("{place}: git's configuration is not usable: {cause}"))
        .hint("correct it, since it says which files are ignored; `git status` shows the place")
}

fn parse(path: &Path, source: Source) -> Result<Option<File>> {
    let Some(bytes) = read_optional(path)? else { return Ok(None) };
    let options = init::Options { lossy: true, ..Default::default() };
    File::from_bytes_no_includes(&bytes, Metadata::from(source).at(path), options)
        .map(Some)
        .map_err(|cause| unusable(path.display(), cause))
}

/// The system's and the user's files, weakest first. The library would find the system's file by
/// running git.
fn files_outside_repository() -> Vec<(PathBuf, Source)> {
    let mut files = Vec::new();
    let skips_system = env::var_os("GIT_CONFIG_NOSYSTEM")
        .is_some_and(|value| Boolean::try_from(value).is_ok_and(|value| value.0));
    if !skips_system {
        let path = env::var_os("GIT_CONFIG_SYSTEM").unwrap_or_else(|| "/etc/gitconfig".into());
        files.push((path.into(), Source::System));
    }
    if let Some(path) = env::var_os("GIT_CONFIG_GLOBAL") {
        files.push((path.into(), Source::User));
    } else {
        files.extend(in_xdg_folder("config").map(|path| (path, Source::Git)));
        files.extend(env::home_dir().map(|home| (home.join(".gitconfig"), Source::User)));
    }
    files
}

fn in_xdg_folder(name: &str) -> Option<PathBuf> {
    let folder = match env::var_os("XDG_CONFIG_HOME") {
        Some(folder) if !folder.is_empty() => folder.into(),
        _ => env::home_dir()?.join(".config"),
    };
    Some(folder.join("git").join(name))
}

fn counted_variables() -> Result<Option<File>> {
    File::from_env(init::Options::default()).map_err(|cause| unusable("GIT_CONFIG_COUNT", cause))
}

/// The settings of `git -c`, which git passes to aliases and hooks as words of a shell.
fn command_line_variables() -> Result<Option<File>> {
    const VARIABLE: &str = "GIT_CONFIG_PARAMETERS";
    let Ok(text) = env::var(VARIABLE) else { return Ok(None) };
    let mut config = File::new(Metadata::from(Source::Cli));
    for word in shell_words::split(&text).map_err(|cause| unusable(VARIABLE, cause))? {
        let (key, value) = word.split_once('=').unwrap_or((&word, ""));
        // A key without a value, which means true, is passed as `'key'=`.
        let is_bare = !word.contains('=') || text.split(' ').any(|raw| raw == format!("'{key}'="));
        let value = if is_bare { "true" } else { value };
        let Some(key) = KeyRef::parse_unvalidated(key.into()) else { continue };
        config
            .new_section(key.section_name, key.subsection_name.map(BString::from))
            .and_then(|mut section| section.push(key.value_name, Some(value.into())).map(drop))
            .map_err(|cause| unusable(VARIABLE, cause))?;
    }
    Ok(Some(config))
}

fn follow_includes(config: &mut File, dirs: &GitDirs, paths: interpolate::Context) -> Result<()> {
    let mut has_includes = false;
    // Git takes a section's name in any case, and the library only in the usual one.
    for name in ["include", "includeIf"] {
        let sections = config.sections_by_name(name).into_iter().flatten();
        let conditions: Vec<_> =
            sections.map(|section| section.header().subsection_name().map(BString::from)).collect();
        for condition in conditions {
            has_includes = true;
            let old = condition.as_ref().map(|condition| condition.as_bstr());
            let renamed = config.rename_section(name, old, name, condition.clone());
            renamed.map_err(|cause| unusable(name, cause))?;
        }
    }
    if !has_includes {
        return Ok(());
    }
    let branch = current_branch(dirs)?;
    let conditions = includes::conditional::Context {
        git_dir: Some(&dirs.own),
        branch_name: branch.as_ref().and_then(|name| name.as_bstr().try_into().ok()),
    };
    let includes = includes::Options::follow(paths, conditions);
    let mut last_included = PathBuf::from("include.path");
    let options = init::Options { includes, ..Default::default() };
    let outcome =
        config.resolve_includes_with_observer(options, |path| last_included = path.into());
    outcome.map_err(|cause| unusable(last_included.display(), cause))
}

/// The full name of the branch that is checked out, such as `refs/heads/main`.
fn current_branch(dirs: &GitDirs) -> Result<Option<BString>> {
    let head = read_optional(&dirs.own.join("HEAD"))?.unwrap_or_default();
    let Some(name) = head.strip_prefix(b"ref:") else { return Ok(None) };
    if name.trim() != b"refs/heads/.invalid" {
        return Ok(Some(name.trim().into()));
    }
    // That placeholder stands for a HEAD in a reftable.
    let name = program::output(&dirs.own, &["branch", "--show-current"])?;
    Ok(Some([b"refs/heads/", name.trim()].concat().into()))
}
