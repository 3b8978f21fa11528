//! One file as the last commit has it, under its name or an earlier one.

use std::path::Path;
use std::time::Duration;

use bstr::ByteSlice;
use similar::diff_ratio;

use super::checkout::{GitDirs, is_checkout};
use super::program;
use crate::error::Result;
use crate::{line_diff, platform};

/// The share of lines that a renamed file keeps. Git's own default is the same.
const LEAST_LIKENESS: f32 = 0.5;
/// These two bound the search, since a sparse checkout lacks most files.
const MOST_CANDIDATES: usize = 40;
const PATIENCE: Duration = Duration::from_millis(50);

/// What the commit has of the file that now holds `text`. Fails if git cannot be asked.
pub fn committed_bytes(file: &Path, text: &str) -> Result<Option<Vec<u8>>> {
    let Some(top) = file.ancestors().skip(1).find(|outer| is_checkout(outer)) else {
        return Ok(None);
    };
    let git_dir = GitDirs::of(top).own;
    let object = format!("HEAD:{}", platform::slashed(file.strip_prefix(top).unwrap_or(file)));
    if let Ok(bytes) = program::output(&git_dir, &["cat-file", "blob", &object]) {
        return Ok(Some(bytes));
    }
    // Only where git works does that failure mean that the commit lacks the file.
    program::output(&git_dir, &["rev-parse", "--git-dir"])?;
    let candidates = vanished_files(&git_dir, top, file).unwrap_or_default();
    Ok(most_alike(candidates, text))
}

/// The committed files that are gone from the disk, and have the stem or the extension of `file`.
fn vanished_files(git_dir: &Path, top: &Path, file: &Path) -> Result<Vec<Vec<u8>>> {
    let listing = program::output(git_dir, &["ls-tree", "-r", "-z", "--full-tree", "HEAD"])?;
    let mut vanished = Vec::new();
    // Each entry is "MODE TYPE ID", a tab and its path.
    for entry in listing.to_str_lossy().split('\0') {
        let Some((header, path)) = entry.split_once('\t') else { continue };
        let Some((_, id)) = header.split_once(" blob ") else { continue };
        let path = top.join(path);
        let has_other_stem = path.file_stem() != file.file_stem();
        if (!has_other_stem || path.extension() == file.extension()) && !path.exists() {
            vanished.push((has_other_stem, id.to_owned()));
        }
    }
    vanished.sort();
    let ids: Vec<_> = vanished.iter().take(MOST_CANDIDATES).map(|(_, id)| id).collect();
    program::blobs(git_dir, &ids)
}

fn most_alike(candidates: Vec<Vec<u8>>, text: &str) -> Option<Vec<u8>> {
    let lines: Vec<_> = text.lines().collect();
    let (mut best, mut best_likeness) = (None, LEAST_LIKENESS);
    for candidate in candidates {
        let old_text = candidate.to_str_lossy();
        let old_lines: Vec<_> = old_text.lines().collect();
        let steps = line_diff::steps(&old_lines, &lines, PATIENCE);
        let likeness = diff_ratio(&steps, old_lines.len(), lines.len());
        if likeness >= best_likeness {
            (best, best_likeness) = (Some(candidate), likeness);
        }
    }
    best
}
