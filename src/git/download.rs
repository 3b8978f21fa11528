//! One commit of a remote repository, fetched with the user's git into a scratch folder.
//!
//! Nothing is ever checked out, so no hook, filter or link of the repository's comes into play.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use tempfile::TempDir;
use tracing::{debug, info};
use walkdir::WalkDir;

use super::program;
use crate::error::{Error, Result};
use crate::platform;

const MAX_FETCHED_BYTES: u64 = 1 << 30;
/// Trees that repeat one another can list far more than they weigh.
const MAX_LISTING_BYTES: u64 = 16 << 20;
/// How long git may make no progress while nobody is there to stop it.
const PATIENCE: Duration = Duration::from_secs(15);
const OUTPUT: &str = "grove-output";
const MESSAGES: &str = "grove-messages";

pub struct Remote<'a> {
    /// As git gets it, with any credentials.
    pub url: &'a str,
    /// As messages name it.
    pub shown: &'a str,
    /// The parts of `url` that no message may have.
    pub secrets: &'a [String],
    /// Whether a person is there to answer git's questions.
    pub may_prompt: bool,
}

pub struct Download {
    scratch: TempDir,
    pub commit: String,
}

pub struct TreeEntry {
    /// From the folder that was listed. Anyone may have made it up.
    pub path: String,
    pub kind: TreeEntryKind,
    pub size: u64,
    pub id: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TreeEntryKind {
    File { is_executable: bool },
    Folder,
    Link,
    Submodule,
}

impl Download {
    /// Fetches `reference`, or else the default branch.
    pub fn fetch(remote: &Remote<'_>, reference: Option<&str>) -> Result<Self> {
        let wanted = reference.unwrap_or("HEAD");
        let started = Instant::now();
        let mut outcome = Self::fetch_as("sha1", remote, wanted);
        if outcome.as_ref().is_err_and(|cause| cause.contains("mismatched algorithms")) {
            outcome = Self::fetch_as("sha256", remote, wanted);
        }
        debug!(source = remote.shown, took = ?started.elapsed(), "fetched");
        outcome.map_err(|cause| explain(remote, reference, &cause))
    }

    fn fetch_as(format: &str, remote: &Remote<'_>, wanted: &str) -> Result<Self, String> {
        let scratch = platform::private_temp_folder("grove-module-")
            .map_err(|cause| format!("cannot make a temporary folder: {cause}"))?;
        let folder = scratch.path();
        let local = |arguments: &[&str]| run(folder, arguments, false, MAX_LISTING_BYTES);
        let fetch = |depth: &[&str], refspecs: &[&str]| {
            let options = ["fetch", "--progress", "--no-tags", "--no-recurse-submodules"];
            let arguments = [&options, depth, &["--", remote.url], refspecs].concat();
            run(folder, &arguments, remote.may_prompt, MAX_FETCHED_BYTES)
        };
        local(&["init", "--quiet", "--bare", "--template=", &format!("--object-format={format}")])?;
        let may_be_commit = wanted.len() >= 4 && wanted.bytes().all(|c| c.is_ascii_hexdigit());
        let mut revision = "FETCH_HEAD";
        match fetch(&["--depth=1"], &[wanted]) {
            Ok(_) => {}
            // Few servers hand a commit out by its id, and none by a part of that.
            Err(cause) if may_be_commit && lacks_ref(&cause) => {
                info!("fetching all history, since the server does not hand out that commit");
                fetch(&[], &["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"])?;
                revision = wanted;
            }
            // A server of plain files cannot leave the history out.
            Err(cause) if cause.contains("does not support shallow") => {
                drop(fetch(&[], &[wanted])?)
            }
            Err(cause) => return Err(cause),
        }
        let commit = local(&["rev-parse", "--verify", &format!("{revision}^{{commit}}")])?;
        Ok(Self { commit: commit.trim().to_str_lossy().into(), scratch })
    }

    /// What the commit has directly in `folder`, where "" is its root. `None` if that is no folder.
    pub fn entries_in(&self, folder: &str) -> Option<Vec<TreeEntry>> {
        self.list(folder, &[], &[]).ok()
    }

    /// All but the folders, at any depth of those `names` in `folder`.
    pub fn files_below(&self, folder: &str, names: &[&str]) -> Result<Vec<TreeEntry>> {
        self.list(folder, &["-r"], names)
    }

    pub fn contents(&self, ids: &[&String]) -> Result<Vec<Vec<u8>>> {
        program::blobs(self.scratch.path(), ids)
    }

    fn list(&self, folder: &str, options: &[&str], names: &[&str]) -> Result<Vec<TreeEntry>> {
        let tree = format!("{}:{folder}", self.commit);
        let start = ["--literal-pathspecs", "ls-tree", "-z", "--long"];
        let arguments = [&start, options, &[&tree, "--"], names].concat();
        let limit = size_of(self.scratch.path()) + MAX_LISTING_BYTES;
        let listing = run(self.scratch.path(), &arguments, false, limit).map_err(|cause| {
            Error::new(format!("cannot list the files of commit {}: {cause}", self.commit))
                .hint("check the repository with `git fsck`")
        })?;
        Ok(listing.split_str("\0").filter_map(TreeEntry::parse).collect())
    }
}

impl TreeEntry {
    /// Reads "MODE TYPE ID SIZE\tPATH". A name that is not UTF-8 gets a control character, which no path may have.
    fn parse(line: &[u8]) -> Option<Self> {
        let (header, path) = line.split_once_str("\t")?;
        let [mode, _, id, size] = header.to_str().ok()?.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let kind = match mode {
            "040000" => TreeEntryKind::Folder,
            "120000" => TreeEntryKind::Link,
            "160000" => TreeEntryKind::Submodule,
            _ => TreeEntryKind::File { is_executable: mode == "100755" },
        };
        let path = path.to_str().map_or_else(|_| format!("{}\u{1a}", path.as_bstr()), Into::into);
        Some(Self { path, kind, size: size.parse().unwrap_or(0), id: id.into() })
    }
}

/// Runs git in `folder`, and stops it if the folder grows past `limit` or it stalls. The error is what git said.
///
/// Its output goes to files there, so one measure covers both, and no helper of git's that
/// outlives it holds a pipe open.
fn run(folder: &Path, arguments: &[&str], may_prompt: bool, limit: u64) -> Result<Vec<u8>, String> {
    let failed = |cause: std::io::Error| format!("cannot run git: {cause}");
    let mut command = program::command(folder);
    // Git's messages are matched below, so they must not be translated.
    command.env("LC_ALL", "C").env("LANGUAGE", "C");
    command.args(["-c", "protocol.ext.allow=never", "-c", "maintenance.auto=false"]);
    if !may_prompt {
        forbid_questions(&mut command);
    }
    let mut child = command
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(File::create(folder.join(OUTPUT)).map_err(failed)?)
        .stderr(File::create(folder.join(MESSAGES)).map_err(failed)?)
        .spawn()
        .map_err(failed)?;
    let (mut pause, mut size, mut last_progress) = (Duration::from_millis(1), 0, Instant::now());
    let status = loop {
        thread::sleep(pause);
        pause = Duration::min(pause * 3 / 2, Duration::from_millis(50));
        if let Some(status) = child.try_wait().map_err(failed)? {
            break status;
        }
        let before = std::mem::replace(&mut size, size_of(folder));
        if size != before {
            last_progress = Instant::now();
        }
        let cause = if size > limit {
            format!("it passes the limit of {} MiB", limit >> 20)
        } else if !may_prompt && last_progress.elapsed() > PATIENCE {
            format!("there was no answer for {} seconds", PATIENCE.as_secs())
        } else {
            continue;
        };
        let _ = child.kill().and_then(|()| child.wait());
        return Err(cause);
    };
    if status.success() {
        return fs::read(folder.join(OUTPUT)).map_err(failed);
    }
    let messages = fs::read(folder.join(MESSAGES)).map_err(failed)?;
    // A line of progress ends with a carriage return, and is written over by the next.
    let lines = messages.lines().filter_map(|line| line.rsplit_str("\r").next());
    let lines: Vec<_> = lines.map(|line| line.trim().to_str_lossy()).collect();
    Err(lines[lines.len().saturating_sub(8)..].join(" "))
}

/// Credential helpers and ssh agents still work. Whatever would ask a person fails at once.
fn forbid_questions(command: &mut Command) {
    command.env("GIT_TERMINAL_PROMPT", "0").env("GIT_ASKPASS", "").env("GCM_INTERACTIVE", "never");
    // ssh opens the terminal by itself, unless it is told to ask a program.
    command.env("SSH_ASKPASS", "false").env("SSH_ASKPASS_REQUIRE", "force");
}

fn size_of(folder: &Path) -> u64 {
    let entries = WalkDir::new(folder).into_iter().flatten();
    entries.filter_map(|entry| Some(entry.metadata().ok()?.len())).sum()
}

fn lacks_ref(message: &str) -> bool {
    let signs =
        ["find remote ref", "not our ref", "unadvertised object", "Needed a single revision"];
    signs.iter().any(|sign| message.contains(sign))
}

/// The user's `insteadOf` may have put a token into the URL that git names.
fn without_logins(message: &str) -> String {
    let word = |word: &str| match (word.split_once("://"), word.rsplit_once('@')) {
        (Some((scheme, _)), Some((_, host))) if scheme.contains("http") => {
            format!("{scheme}://{host}")
        }
        _ => word.into(),
    };
    message.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

fn explain(remote: &Remote<'_>, reference: Option<&str>, message: &str) -> Error {
    let Remote { url, shown, secrets, .. } = *remote;
    if lacks_ref(message) {
        let what = reference
            .map_or("default branch".into(), |name| format!("branch, tag or commit `{name}`"));
        return Error::new(format!("{shown} has no {what}"))
            .hint("`git ls-remote URL` lists its branches and tags; name one with --ref");
    }
    let mut message = without_logins(&message.replace(url, shown));
    for secret in secrets {
        // Git prints a password as it was typed, or with its escapes undone.
        let decoded = url::form_urlencoded::parse(secret.as_bytes()).map(|(text, _)| text);
        for spelling in decoded.chain([secret.into()]).filter(|text| !text.is_empty()) {
            message = message.replace(&*spelling, "***");
        }
    }
    let hint = if message.starts_with("cannot run git") {
        "check that git is on PATH"
    } else if message.contains("terminal prompts disabled") {
        "without a terminal git may not ask for a password; set up a credential helper or an ssh key"
    } else if message.starts_with("it passes the limit") {
        "move the module to a smaller repository, or give a clone's folder as the source"
    } else {
        "check the source, and that `git ls-remote URL` works for you"
    };
    Error::new(format!("cannot fetch {shown}: {message}")).hint(hint)
}
