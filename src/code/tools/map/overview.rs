//! The map of a folder that is too large for one result: all of it, in less detail.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::MapEntry;
use crate::code::tools::Group;
use crate::code::tools::page::size_in_json;
use crate::text::printable;

/// The names on a line if every file has one, and otherwise.
const MANY_NAMES: usize = 12;
const FEW_NAMES: usize = 5;
/// No result has room for more.
const MAX_LINES: usize = 2000;

/// What the overview keeps of a file.
pub struct Summary {
    path: String,
    pub definitions: usize,
    /// Top-level functions and types come first, and among them the longest.
    largest: Vec<(Reverse<(bool, u32)>, String)>,
}

impl Summary {
    pub fn of(group: Group<MapEntry>) -> Self {
        let definitions = group.rows.len();
        let weigh = |entry: MapEntry| {
            let is_main = entry.parent.is_none() && !entry.kind.is_value();
            (Reverse((is_main, entry.lines)), entry.name)
        };
        let mut largest: Vec<_> = group.rows.into_iter().map(weigh).collect();
        largest.sort();
        largest.truncate(MANY_NAMES);
        largest.shrink_to_fit();
        Self { path: group.heading, definitions, largest }
    }

    /// The file's folders, outermost first, and then the file.
    fn places(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.path.match_indices('/').map(|(at, _)| &self.path[..=at]).chain([self.path.as_str()])
    }
}

/// Gives a line to as many files and folders as fit, those with the most definitions first. Any
/// other file counts towards the nearest folder that has a line.
pub fn overview(files: &[Summary], room: usize) -> String {
    let mut sizes = FxHashMap::<_, usize>::default();
    for file in files {
        file.places().for_each(|place| *sizes.entry(place).or_default() += file.definitions);
    }
    // Each level counts half, so that a small folder near the top is not crowded out.
    let weight = |place: &str| {
        (sizes[place] << 20).unbounded_shr(place.trim_end_matches('/').matches('/').count() as u32)
    };
    let mut places: Vec<_> = sizes.keys().copied().collect();
    places.sort_by_cached_key(|place| (Reverse(weight(place)), *place));
    places.truncate(MAX_LINES);

    let fitting = |count: usize, names| {
        Some(view(files, &places[..count], names)).filter(|text| size_in_json(text) <= room)
    };
    fitting(places.len(), MANY_NAMES).unwrap_or_else(|| {
        let counts = Vec::from_iter(1..=places.len());
        fitting(counts.partition_point(|count| fitting(*count, FEW_NAMES).is_some()), FEW_NAMES)
            .unwrap_or_default()
    })
}

fn view(files: &[Summary], shown: &[&str], names: usize) -> String {
    let shown: FxHashSet<_> = shown.iter().collect();
    let mut lines = BTreeMap::<_, Vec<&Summary>>::new();
    for file in files {
        lines
            .entry(file.places().rfind(|place| shown.contains(place)).unwrap_or("./"))
            .or_default()
            .push(file);
    }
    let line = |(path, members): (&str, Vec<&Summary>)| {
        let mut largest: Vec<_> =
            members.iter().flat_map(|file| file.largest.iter().take(names)).collect();
        largest.sort_unstable_by_key(|(weight, _)| *weight);
        let mut seen = FxHashSet::default();
        let distinct =
            largest.iter().map(|(_, name)| name.as_str()).filter(|name| seen.insert(*name));
        let definitions: usize = members.iter().map(|file| file.definitions).sum();
        format!("{path} ({definitions}) {}\n", Vec::from_iter(distinct.take(names)).join(" "))
    };
    printable(&String::from_iter(lines.into_iter().map(line))).into_owned()
}
