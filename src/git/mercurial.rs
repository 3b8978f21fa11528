//! Mercurial's `.hgignore`, for a project that is not in git.

use std::fmt::Display;
use std::path::Path;

use globset::GlobBuilder;
use regex::bytes::RegexSet;

use super::read_optional;
use crate::error::{Error, Result};

/// Expressions that match the ignored paths, which are relative to `top`.
pub fn ignored_paths(top: &Path) -> Result<RegexSet> {
    let path = top.join(".hgignore");
    let unusable = |cause: &dyn Display| {
        Error::new(format!("{}: a pattern is not usable: {cause}", path.display()))
            .hint("write it as a glob, or as a regular expression without look-around")
    };
    let bytes = read_optional(&path)?.unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let (mut usual_syntax, mut expressions) = ("regexp", Vec::new());
    for line in text.lines().map(without_comment) {
        if let Some(syntax) = line.strip_prefix("syntax:") {
            usual_syntax = syntax.trim();
            continue;
        }
        let (syntax, pattern) = match line.split_once(':') {
            Some((syntax @ ("re" | "regexp" | "glob" | "relglob" | "rootglob"), pattern)) => {
                (syntax, pattern)
            }
            _ => (usual_syntax, line),
        };
        let glob = match syntax {
            _ if pattern.is_empty() => continue,
            "glob" | "relglob" => format!("**/{pattern}"),
            "rootglob" => pattern.to_owned(),
            _ => {
                expressions.push(pattern.to_owned());
                continue;
            }
        };
        let glob = GlobBuilder::new(glob.trim_end_matches('/')).literal_separator(true).build();
        expressions.push(glob.map_err(|cause| unusable(&cause))?.regex().to_owned());
    }
    RegexSet::new(expressions).map_err(|cause| unusable(&cause))
}

fn without_comment(line: &str) -> &str {
    let comment = line.match_indices('#').find(|(at, _)| !line[..*at].ends_with('\\'));
    comment.map_or(line, |(at, _)| &line[..at]).trim_end()
}
