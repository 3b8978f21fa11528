//! Where a module comes from. Whatever is typed, or came with a clone, is checked here before git sees it.
//!
//! No error quotes a source, since its fault may be the password in it.

use std::path::PathBuf;
use std::{fmt, io};

use crate::config::servers::tokens;
use crate::error::{Error, Result};
use crate::platform;

const SCHEMES: [&str; 6] = ["https", "http", "ssh", "git+ssh", "git", "file"];
const FORMS: &str =
    "give a folder, or a URL such as https://host/team/repo.git or git@host:team/repo.git";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum ModuleSource {
    /// A git URL without credentials.
    Url(String),
    /// In the config, a relative one starts at the project's root.
    Folder(PathBuf),
}

/// A branch, a tag or a commit, which git cannot read as an option or as a pattern.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct GitRef(String);

impl ModuleSource {
    /// The source as it may be stored and shown, and each secret that was taken out of it.
    pub fn parse(typed: &str) -> Result<(Self, Vec<String>)> {
        let typed = typed.trim();
        if typed.is_empty() || typed.contains(char::is_control) {
            return Err(refusal("is empty, or has a control character"));
        }
        if typed.starts_with('-') {
            return Err(refusal("starts with `-`, so git would read it as an option"));
        }
        let start = typed.split(['/', '\\']).next().unwrap_or_default();
        let (url, hidden) = match start.split_once(':') {
            // One letter before the colon is a drive.
            None => return Ok((Self::Folder(typed.into()), Vec::new())),
            Some((drive, "")) if drive.len() == 1 => {
                return Ok((Self::Folder(typed.into()), Vec::new()));
            }
            Some((host, rest)) if rest.starts_with(':') && !host.contains('[') => {
                return Err(refusal("names one of git's helpers, which could run a command"));
            }
            Some((scheme, _)) if typed[scheme.len()..].starts_with("://") => {
                without_credentials(scheme, &typed[scheme.len() + "://".len()..])?
            }
            Some((login, _)) if has_stray_login(&typed[login.len()..]) => {
                return Err(refusal("seems to have a password before its host"));
            }
            Some((login, _)) => {
                refuse_odd_login(login)?;
                (typed.to_owned(), Vec::new())
            }
        };
        if !tokens::in_running_text(&url).is_empty() {
            return Err(refusal("has a token in a place from which grove cannot take it out"));
        }
        Ok((Self::Url(url), hidden))
    }

    /// The error for a folder that is not there. It may be a mistyped URL, with a password in it.
    pub fn unreadable(&self, cause: &io::Error) -> Error {
        let typed = self.to_string();
        let may_be_secret = has_stray_login(&typed) || typed.contains('?');
        let shown = if may_be_secret { "as a folder" } else { &typed };
        Error::io("open the module's source", shown, cause).hint(FORMS)
    }
}

fn refusal(cause: &str) -> Error {
    Error::new(format!("the module's source {cause}")).hint(FORMS)
}

fn without_credentials(scheme: &str, rest: &str) -> Result<(String, Vec<String>)> {
    let scheme = scheme.to_ascii_lowercase();
    if !SCHEMES.contains(&&scheme[..]) {
        return Err(refusal("has a scheme other than https, http, ssh, git and file"));
    }
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let (login, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    if (scheme != "file" && has_stray_login(path))
        || url::Url::parse(&format!("{scheme}://{host}/")).is_err()
    {
        let hint = "check the URL; in a password, write `/` as %2F";
        return Err(refusal("is not a URL that git can read").hint(hint));
    }
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let mut hidden = vec![password];
    let mut kept_login = String::new();
    // An ssh account is part of the address. Over HTTP the user's name is often the token.
    if scheme.ends_with("ssh") && !user.is_empty() {
        kept_login = format!("{user}@");
    } else {
        hidden.push(user);
    }
    // Git adds to the end of the URL, so neither can work.
    if scheme.starts_with("http") && rest.contains(['?', '#']) {
        let hint = "give a version with --ref, and a folder with --path; in a password, write `?` as %3F and `#` as %23";
        return Err(refusal("has a `?` or a `#`").hint(hint));
    }
    refuse_odd_login(&format!("{kept_login}{host}"))?;
    hidden.retain(|secret| !secret.is_empty());
    let hidden = hidden.into_iter().map(Into::into).collect();
    Ok((format!("{scheme}://{kept_login}{host}{path}"), hidden))
}

/// A `/` in a password ends the host early, and leaves the rest of the login in the `path`.
fn has_stray_login(path: &str) -> bool {
    path.replace("/@", "/").contains('@')
}

/// ssh takes `user@host` as an argument, and may pass it on to a shell.
fn refuse_odd_login(login: &str) -> Result<()> {
    let is_plain = |c: char| c.is_alphanumeric() || "@.-_:[]+".contains(c);
    if login.split(['@', '[']).any(|part| part.starts_with('-')) || !login.chars().all(is_plain) {
        return Err(refusal("has a host that reads as an option or a command"));
    }
    Ok(())
}

impl fmt::Display for ModuleSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Url(url) => f.write_str(url),
            Self::Folder(path) => f.write_str(&platform::slashed(path)),
        }
    }
}

impl GitRef {
    pub fn parse(typed: &str) -> Result<Self> {
        let name = typed.trim();
        let is_odd = |c: char| c.is_control() || c.is_whitespace() || "~^:?*[\\".contains(c);
        if name.is_empty() || name.starts_with(['-', '+']) || name.contains(is_odd) {
            let error = Error::new("the module's ref is not the name of a branch, tag or commit");
            return Err(error.hint("give one such as main or v1.2.0"));
        }
        Ok(Self(name.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("https://me:s3cret@host/a.git", "https://host/a.git")]
    #[case("HTTPS://s3cret@host:8443/@a/b", "https://host:8443/@a/b")]
    #[case("https://me:s3@cret@host/a", "https://host/a")]
    #[case("ssh://git:s3cret@host/a", "ssh://git@host/a")]
    #[case("git@host:team/a.git", "git@host:team/a.git")]
    #[case("file:///srv/a@b", "file:///srv/a@b")]
    #[case("../a:b", "../a:b")]
    fn a_source_is_kept_without_its_credentials(#[case] typed: &str, #[case] kept: &str) {
        assert_eq!(ModuleSource::parse(typed).unwrap().0.to_string(), kept);
    }

    #[rstest]
    fn a_source_that_git_could_misread_is_refused_unquoted(
        #[values(
            "--upload-pack=s3cret",
            "ext::sh -c s3cret",
            "fd::7/s3cret",
            "other://s3cret/a",
            "ssh://-oProxyCommand=s3cret/a",
            "git@-oProxyCommand=s3cret:a",
            "git@$(s3cret):a",
            "me:s3cret@host:a",
            "me:s3cret/x@host:a",
            "https:/me:s3cret@host/a",
            "https://host/a.git?ref=v1&token=s3cret",
            "https://me:s3cret/x@host/a",
            "https://s3cret/x@host/a"
        )]
        typed: &str,
    ) {
        assert!(!ModuleSource::parse(typed).unwrap_err().to_string().contains("s3cret"));
    }
}
