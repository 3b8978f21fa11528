//! What Mercurial ignores and tracks, for a project that is not in git.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use globset::GlobBuilder;
use regex::bytes::Regex;

use super::read_optional;
use crate::error::{Error, Result};
use crate::platform;

/// Paths are relative to the top of the checkout.
#[derive(Default)]
pub struct MercurialCheckout {
    /// Each rule after the folder that it is relative to, which is empty or ends with `/`.
    rules: Vec<(String, Regex)>,
    tracked: BTreeSet<Vec<u8>>,
}

impl MercurialCheckout {
    pub fn open(top: &Path) -> Result<Self> {
        let dirstate = read_optional(&top.join(".hg/dirstate"))?.unwrap_or_default();
        let mut checkout = Self { tracked: tracked_in(&dirstate), ..Self::default() };
        checkout.read_rules(top, "", Path::new(".hgignore"), &mut BTreeSet::new())?;
        Ok(checkout)
    }

    pub fn ignores(&self, path: &[u8]) -> bool {
        self.rules.iter().any(|(folder, rule)| {
            path.strip_prefix(folder.as_bytes()).is_some_and(|rest| rule.is_match(rest))
        })
    }

    /// Whether `path` is a tracked file, or a folder with one in it.
    pub fn tracks(&self, path: &[u8]) -> bool {
        let folder = [path, b"/"].concat();
        let next = self.tracked.range(folder.clone()..).next();
        self.tracked.contains(path) || next.is_some_and(|file| file.starts_with(&folder))
    }

    /// Adds the rules of `file` as those of `folder`. `seen` ends a circle of includes.
    fn read_rules(
        &mut self,
        top: &Path,
        folder: &str,
        file: &Path,
        seen: &mut BTreeSet<(String, PathBuf)>,
    ) -> Result<()> {
        let Ok(path) = platform::real_path(top.join(file)) else { return Ok(()) };
        if !seen.insert((folder.into(), path.clone())) {
            return Ok(());
        }
        let bytes = read_optional(&path)?.unwrap_or_default();
        let mut usual_syntax = "regexp";
        for (index, line) in bytes.to_str_lossy().lines().map(without_comment).enumerate() {
            match line.split_once(':') {
                Some(("syntax", syntax)) => usual_syntax = syntax.trim(),
                Some(("include", other)) => {
                    self.read_rules(top, folder, &Path::new(folder).join(other), seen)?;
                }
                Some(("subinclude", other)) => {
                    let other = file.with_file_name(other);
                    self.read_rules(top, &folder_of(&other), &other, seen)?;
                }
                _ if line.is_empty() => {}
                _ => {
                    let rule = rule(line, usual_syntax).ok_or_else(|| unusable(&path, index))?;
                    self.rules.push((folder.into(), rule));
                }
            }
        }
        Ok(())
    }
}

fn rule(line: &str, usual_syntax: &str) -> Option<Regex> {
    let (syntax, pattern) = match line.split_once(':') {
        Some((syntax @ ("re" | "regexp" | "glob" | "relglob" | "rootglob"), pattern)) => {
            (syntax, pattern)
        }
        _ => (usual_syntax, line),
    };
    let glob = match syntax {
        "glob" | "relglob" => format!("**/{pattern}"),
        "rootglob" => pattern.to_owned(),
        _ => return Regex::new(pattern).ok(),
    };
    let glob = GlobBuilder::new(glob.trim_end_matches('/')).literal_separator(true).build();
    Regex::new(glob.ok()?.regex()).ok()
}

/// The line is not quoted, since an `include:` can name any file.
fn unusable(path: &Path, line_index: usize) -> Error {
    Error::new(format!("{}:{}: this pattern is not usable", path.display(), line_index + 1))
        .hint("write it as a glob, or as a regular expression without look-around")
}

fn folder_of(file: &Path) -> String {
    let names = file.parent().into_iter().flatten().filter(|name| *name != ".");
    names.map(|name| platform::slashed(name.as_ref()) + "/").collect()
}

fn without_comment(line: &str) -> &str {
    let comment = line.match_indices('#').find(|(at, _)| !line[..*at].ends_with('\\'));
    comment.map_or(line, |(at, _)| &line[..at]).trim_end()
}

/// Reads a dirstate of the default format: two parents, then for each file its state, three
/// numbers, the length of its name and the name.
fn tracked_in(dirstate: &[u8]) -> BTreeSet<Vec<u8>> {
    const PARENTS_BYTES: usize = 40;
    const REMOVED: u8 = b'r';
    let mut tracked = BTreeSet::new();
    if dirstate.starts_with(b"dirstate-v2") {
        return tracked;
    }
    let mut rest = dirstate.get(PARENTS_BYTES..).unwrap_or_default();
    while let Some((&[state, .., a, b, c, d], after)) = rest.split_first_chunk::<17>()
        && let Some((name, after)) =
            after.split_at_checked(u32::from_be_bytes([a, b, c, d]) as usize)
    {
        if state != REMOVED {
            // The name of a copy is followed by a NUL and that of its source.
            tracked.extend(name.split_str("\0").next().map(<[u8]>::to_vec));
        }
        rest = after;
    }
    tracked
}
