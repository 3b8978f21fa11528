//! The conflict markers that git leaves in a file that it could not merge.

use bstr::ByteSlice;

use super::lines;

/// Where the lines start that git writes around the sides of a conflict, in order.
pub fn markers(bytes: &[u8]) -> Vec<usize> {
    let found = ["<<<<<<<", ">>>>>>>"].into_iter().flat_map(|marker| bytes.find_iter(marker));
    let starts_line =
        |&at: &usize| lines::body(&bytes[..at]).last().is_none_or(|byte| *byte == b'\n');
    let mut markers: Vec<_> = found.filter(starts_line).collect();
    markers.sort_unstable();
    markers
}

/// The file with our side of every conflict, and the file with theirs. `None` if it has no
/// conflict, or its markers are not in git's order.
pub fn sides(bytes: &[u8]) -> Option<[Vec<u8>; 2]> {
    #[derive(Clone, Copy, PartialEq)]
    enum Part {
        Shared,
        Ours,
        Base,
        Theirs,
    }
    markers(bytes).first()?;
    let (mut ours, mut theirs, mut part) = (Vec::new(), Vec::new(), Part::Shared);
    for line in bytes.lines_with_terminator() {
        match (part, line.get(..7).unwrap_or_default()) {
            (Part::Shared, b"<<<<<<<") => part = Part::Ours,
            (Part::Ours, b"|||||||") => part = Part::Base,
            (Part::Ours | Part::Base, b"=======") if line.trim_ascii_end().len() == 7 => {
                part = Part::Theirs;
            }
            (Part::Theirs, b">>>>>>>") => part = Part::Shared,
            (_, b"<<<<<<<" | b">>>>>>>") => return None,
            (Part::Shared, _) => {
                ours.extend(line);
                theirs.extend(line);
            }
            (Part::Ours, _) => ours.extend(line),
            (Part::Base, _) => {}
            (Part::Theirs, _) => theirs.extend(line),
        }
    }
    if part == Part::Shared { Some([ours, theirs]) } else { None }
}
