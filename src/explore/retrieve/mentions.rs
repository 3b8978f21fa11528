//! The files that a question names, in its prose or in a stack trace.

use rustc_hash::FxHashMap;

use crate::code::Language;

/// More file names than this are a listing, which points at none of them.
const MAX_MENTIONS: usize = 200;

/// A source file that a question names, perhaps in a stack trace from another machine.
#[derive(Debug, PartialEq)]
pub struct FileMention {
    path: String,
    /// Given for a stack frame.
    pub line: Option<u32>,
}

impl FileMention {
    /// With the innermost frame first.
    pub fn all_in(question: &str) -> Vec<Self> {
        let is_path = |c: char| c.is_alphanumeric() || "_-./\\".contains(c);
        let (mut mentions, mut innermost_is_last) = (Vec::new(), false);
        for chunk in question.split_inclusive(|c| !is_path(c)) {
            let path = chunk.trim_end_matches(|c| !is_path(c) || c == '.');
            if path.contains('.')
                && Language::of_name(path).is_some()
                && mentions.len() < MAX_MENTIONS
            {
                let after =
                    &question[path.as_ptr().addr() - question.as_ptr().addr() + path.len()..];
                innermost_is_last |= after.starts_with(PYTHON_FRAME);
                mentions.push(Self { path: path.replace('\\', "/"), line: line_in(after) });
            }
        }
        if innermost_is_last {
            mentions.reverse();
        }
        mentions
    }

    /// The files among `candidates` that end most like this one. A bare match of file names counts
    /// only if one side has nothing more to say.
    fn resolve(&self, candidates: &[(usize, &str)]) -> Vec<usize> {
        let shared = |path: &str| {
            let length =
                path.rsplit('/').zip(self.path.rsplit('/')).take_while(|(a, b)| a == b).count();
            if length > 1 || !path.contains('/') || !self.path.contains('/') { length } else { 0 }
        };
        let most = candidates.iter().map(|(_, path)| shared(path)).max().unwrap_or(0).max(1);
        candidates.iter().filter(|(_, path)| shared(path) == most).map(|(file, _)| *file).collect()
    }
}

const PYTHON_FRAME: &str = "\", line ";

/// The line number that follows a file's name, as each language's stack traces write it.
fn line_in(after: &str) -> Option<u32> {
    let starts = [PYTHON_FRAME, ":line ", " line ", ", line ", " on line ", "#L", ":", "("];
    let rest = starts.iter().find_map(|start| after.strip_prefix(start))?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// How a question points at one file.
#[derive(Debug, Default)]
pub struct FilePointers {
    /// From 0 to 1, and shared among the files that a name could mean.
    pub named: f32,
    /// The same for a stack frame, falling with its distance from where the trace ends.
    pub in_trace: f32,
    /// The lines of its frames.
    pub lines: Vec<u32>,
}

/// The pointers at each of `paths` that has any, by its position.
pub fn pointers<'p>(
    mentions: &[FileMention],
    paths: impl Iterator<Item = &'p str>,
) -> FxHashMap<usize, FilePointers> {
    let mut by_name: FxHashMap<&str, Vec<(usize, &str)>> =
        mentions.iter().map(|mention| (file_name(&mention.path), Vec::new())).collect();
    for (file, path) in paths.enumerate() {
        if let Some(namesakes) = by_name.get_mut(file_name(path)) {
            namesakes.push((file, path));
        }
    }
    let mut found: FxHashMap<usize, FilePointers> = FxHashMap::default();
    let mut depth = 0.0_f32;
    for mention in mentions {
        let files = mention.resolve(&by_name[file_name(&mention.path)]);
        depth += f32::from(mention.line.is_some() && !files.is_empty());
        let share = 1.0 / files.len() as f32;
        for file in files {
            let pointers = found.entry(file).or_default();
            match mention.line {
                Some(line) => {
                    pointers.in_trace = pointers.in_trace.max(share / depth);
                    pointers.lines.push(line);
                }
                None => pointers.named = pointers.named.max(share),
            }
        }
    }
    found
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("File \"/srv/a/outer.py\", line 3, in f\nFile \"/srv/a/inner.py\", line 9, in g")]
    #[case("at g (/srv/a/inner.py:9:1)\nat f (C:\\srv\\a\\outer.py:3:1)")]
    #[case("#0 /usr/lib/b/inner.py(1)\n#1 inner.py(9)\n#2 in a/outer.py on line 3")]
    fn the_projects_innermost_frame_counts_most(#[case] trace: &str) {
        let found = pointers(&FileMention::all_in(trace), ["a/inner.py", "a/outer.py"].into_iter());
        assert_eq!((found[&0].in_trace, &found[&0].lines[..]), (1.0, &[9][..]));
        assert_eq!((found[&1].in_trace, &found[&1].lines[..]), (0.5, &[3][..]));
    }
}
