//! Making a plan fit a limit: first its diffs get shorter, and then the least urgent entries go.

use std::cell::Cell;
use std::cmp::Reverse;

use crate::text::count;

/// How much of each diff and each list is shown, and what that has cost so far.
pub struct Abridger {
    diff_lines: usize,
    items: usize,
    lines_left_out: Cell<usize>,
    items_left_out: Cell<usize>,
}

/// The longest rendering that `fits`, or else the shortest.
pub fn fit(render: impl Fn(&Abridger) -> String, fits: impl Fn(&str) -> bool) -> String {
    let shorter_diffs = [usize::MAX, 60, 20, 8, 0].map(|lines| Abridger::new(lines, usize::MAX));
    let fewer_items = [600, 400, 250, 150, 100, 60, 40, 30, 24, 18, 12, 8, 4, 2, 1, 0];
    let mut text = String::new();
    for abridger in shorter_diffs.into_iter().chain(fewer_items.map(|most| Abridger::new(0, most)))
    {
        text = render(&abridger);
        if fits(&text) {
            break;
        }
    }
    text
}

impl Abridger {
    pub fn leaving_all() -> Self {
        Self::new(usize::MAX, usize::MAX)
    }

    fn new(diff_lines: usize, items: usize) -> Self {
        Self { diff_lines, items, lines_left_out: Cell::new(0), items_left_out: Cell::new(0) }
    }

    /// Empty if no diffs are shown.
    pub fn diff(&self, diff: &str) -> String {
        let mut lines = diff.split_inclusive('\n');
        let shown: String = lines.by_ref().take(self.diff_lines).collect();
        let more = lines.count();
        self.lines_left_out.update(|before| before + more);
        if more == 0 || shown.is_empty() {
            shown
        } else {
            format!("{shown}({})\n", count(more, "more line"))
        }
    }

    /// The items of the highest `urgency`, in their order.
    pub fn select<'a, T, Rank: Ord>(
        &self,
        items: &'a [T],
        urgency: impl Fn(&T) -> Rank,
    ) -> Vec<&'a T> {
        let mut kept: Vec<_> = (0..items.len()).collect();
        kept.sort_by_key(|&index| Reverse(urgency(&items[index])));
        kept.truncate(self.items);
        kept.sort_unstable();
        self.items_left_out.update(|before| before + items.len() - kept.len());
        kept.into_iter().map(|index| &items[index]).collect()
    }

    /// "120 lines of diffs and 3 changes or notes", where `items` is "changes or notes". `None` if all was shown.
    pub fn left_out(&self, items: &str) -> Option<String> {
        match (self.lines_left_out.get(), self.items_left_out.get()) {
            (0, 0) => None,
            (lines, 0) => Some(format!("{} of diffs", count(lines, "line"))),
            (0, number) => Some(format!("{number} of the {items}")),
            (lines, number) => {
                Some(format!("{} of diffs, and {number} of the {items}", count(lines, "line")))
            }
        }
    }
}
