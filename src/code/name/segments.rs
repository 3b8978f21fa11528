//! Splitting a qualified name into its parts.

const SEPARATORS: [char; 3] = ['.', ':', '\\'];

/// The parts of a path such as `a.b`, `a::b` or PHP's `a\b`.
pub fn segments(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    let (path, composed) = path.split_at(start_of_composed(path).unwrap_or(path.len()));
    path.split(SEPARATORS).chain([composed]).filter(|segment| !segment.is_empty())
}

/// Whether it ends in a name such as `on "pause"` or `GET /a.json`, which no code spells.
pub fn is_composed(name: &str) -> bool {
    start_of_composed(name).is_some()
}

fn start_of_composed(path: &str) -> Option<usize> {
    let (before, after) = path.split_once(' ')?;
    let is_composed = after.starts_with(['"', '/']) && !before.ends_with("operator");
    if is_composed { Some(before.rfind(SEPARATORS).map_or(0, |at| at + 1)) } else { None }
}
