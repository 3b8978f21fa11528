//! Compares two texts line by line.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::{DiffOp, DiffTag, group_diff_ops};

/// The unchanged lines that are shown on each side of a change, as in git.
const CONTEXT: usize = 3;

/// The steps from `old` to `new`. After `patience` they are still right, but no longer the fewest.
///
/// The library's `TextDiff` would compile all of its algorithms several times, for a twentieth of
/// the whole build.
pub fn steps(old: &[&str], new: &[&str], patience: Duration) -> Vec<DiffOp> {
    let mut found = Compact::new(Replace::new(Capture::new()), old, new);
    let deadline = Some(Instant::now() + patience);
    let Ok(()) = myers::diff_deadline(&mut found, old, 0..old.len(), new, 0..new.len(), deadline);
    found.into_inner().into_inner().into_ops()
}

/// The hunks of a unified diff, without the lines that name the files.
pub fn unified(before: &str, after: &str, patience: Duration) -> String {
    let [old, new] = [before, after].map(|text| text.lines().collect::<Vec<_>>());
    let mut shown = String::new();
    for hunk in group_diff_ops(steps(&old, &new, patience), CONTEXT) {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { continue };
        let old_lines = position(first.old_range().start..last.old_range().end);
        let new_lines = position(first.new_range().start..last.new_range().end);
        shown += &format!("@@ -{old_lines} +{new_lines} @@\n");
        for step in hunk {
            if step.tag() == DiffTag::Equal {
                shown += &marked(' ', &old[step.old_range()]);
            } else {
                shown += &marked('-', &old[step.old_range()]);
                shown += &marked('+', &new[step.new_range()]);
            }
        }
    }
    shown
}

/// A hunk's header counts from 1, and places an empty stretch at the line before it.
fn position(lines: Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => format!("{}", lines.start + 1),
        count => format!("{},{count}", lines.start + 1),
    }
}

fn marked(mark: char, lines: &[&str]) -> String {
    lines.iter().map(|line| format!("{mark}{line}\n")).collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("a\n", "a\n", "")]
    #[case("", "a\nb\n", "@@ -0,0 +1,2 @@\n+a\n+b\n")]
    #[case("a\n", "", "@@ -1 +0,0 @@\n-a\n")]
    #[case("a\nb\nc\n", "a\nx\nc\n", "@@ -1,3 +1,3 @@\n a\n-b\n+x\n c\n")]
    #[case(
        "a\n1\n2\n3\n4\n5\n6\n7\nb\n",
        "1\n2\n3\n4\n5\n6\n7\nb\nc\n",
        "@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n@@ -7,3 +6,4 @@\n 6\n 7\n b\n+c\n"
    )]
    fn writes_hunks_as_diff_does(#[case] before: &str, #[case] after: &str, #[case] hunks: &str) {
        assert_eq!(unified(before, after, Duration::from_secs(60)), hunks);
    }
}
