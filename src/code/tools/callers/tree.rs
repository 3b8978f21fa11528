//! The callers of the callers, as a tree with each function once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::list::{self, Listed};
use super::site::Site;
use super::{Callers, CallersRow};
use crate::code::layout::FileId;
use crate::code::reach::{self, Caller};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::tools::{Emit, Group, Remarks};
use crate::code::uses::{Certainty, Extent, Tally};
use crate::code::{Gaps, Kind};
use crate::error::Result;
use crate::text::{count, some_of};

struct Node {
    caller: Caller,
    more_lines: Vec<u32>,
    depth: u32,
    /// The least certain call on the way from it to what was asked for.
    certainty: Option<Certainty>,
    children: Vec<usize>,
    /// Its callers that have their row elsewhere in the tree.
    repeats: Vec<String>,
}

#[derive(Default)]
struct Tree {
    nodes: Vec<Node>,
    /// Code outside every function counts once for each file.
    seen: FxHashSet<(FileId, Option<DefId>)>,
    /// The functions whose possible callers are left out, each with their number.
    vague: Vec<(DefId, usize)>,
    /// The first depth at which rows are missing for lack of room.
    cut_at: Option<u32>,
}

pub fn answer(
    question: &Callers,
    snapshot: &Snapshot,
    max_depth: u32,
    emit: Emit<CallersRow>,
) -> Result<Remarks> {
    let (mut gaps, mut tally, mut summary) = (Gaps::default(), Tally::default(), Vec::new());
    let (mut tree, room) = (Tree::default(), question.max_rows.unwrap_or(usize::MAX));
    let (mut roots, mut asked) = (Vec::new(), FxHashSet::default());
    for text in question.names() {
        let Listed { uses, definitions, remark } =
            list::search(snapshot, text, Extent::Account, &mut gaps)?;
        tally.add(uses.tally);
        summary.extend(remark);
        asked.extend(definitions);
        let mut callers = Vec::new();
        for file in uses.files {
            match snapshot.layout.source_at(&file.file.absolute) {
                Some(id) => {
                    callers.extend(file.uses.into_iter().map(|found| Caller { file: id, found }))
                }
                None => tally.unparsed += file.uses.len(),
            }
        }
        callers.sort_by_key(|caller| caller.found.certainty);
        roots.push((text, tree.add_level(vec![(None, callers)], 1, room)));
    }

    let mut level: Vec<_> = roots.iter().flat_map(|(_, nodes)| nodes.clone()).collect();
    for depth in 2..=max_depth {
        let function = |node: &usize| Some((*node, tree.nodes[*node].caller.found.caller?));
        // A route is where a request comes in. What registers it does not reach the code.
        let leads_on = |(_, id): &(usize, DefId)| {
            !asked.contains(id) && snapshot.definition(*id).kind != Kind::Route
        };
        let (parents, functions): (Vec<_>, Vec<_>) =
            level.iter().filter_map(function).filter(leads_on).unzip();
        if functions.is_empty() || tree.cut_at.is_some() {
            break;
        }
        let mut found = reach::callers_of_each(snapshot, &functions, Extent::Calls, &mut gaps)?;
        for (function, callers) in functions.iter().zip(&mut found) {
            let shown = reach::worth_showing(callers.iter().map(|caller| caller.found.certainty));
            if shown < callers.len() {
                tree.vague.push((*function, callers.split_off(shown).len()));
            }
        }
        level = tree.add_level(parents.into_iter().map(Some).zip(found).collect(), depth, room);
    }

    snapshot.drop_unrelated(&mut gaps, &Vec::from_iter(asked));
    if max_depth > 1 && snapshot.scope != snapshot.layout.root() {
        summary.push(
            "only the callers in this folder were followed, and others may lead back into it"
                .into(),
        );
    }
    summary.extend(tree.omissions(snapshot));
    summary.extend(list::also(tally));
    reach::fill_in_lines(
        snapshot,
        tree.nodes.iter_mut().filter(|node| node.depth > 1).map(|node| &mut node.caller),
    );
    let mut nodes: Vec<_> = tree.nodes.into_iter().map(Some).collect();
    for (text, first_level) in roots {
        Group::unless_empty(text, rows(snapshot, &mut nodes, first_level))
            .map(&mut *emit)
            .transpose()?;
    }
    Ok(Remarks::of(&gaps).ending_in(summary))
}

impl Tree {
    /// Adds the callers of several parents, the surest first, while there is room. It returns their positions.
    fn add_level(
        &mut self,
        found: Vec<(Option<usize>, Vec<Caller>)>,
        depth: u32,
        room: usize,
    ) -> Vec<usize> {
        let mut candidates = Vec::new();
        for (parent, callers) in found {
            let so_far = parent.and_then(|parent| self.nodes[parent].certainty);
            candidates.extend(
                callers
                    .into_iter()
                    .map(|caller| (so_far.max(caller.found.certainty), parent, caller)),
            );
        }
        candidates.sort_by_key(|(certainty, ..)| *certainty);
        let (start, mut positions) = (self.nodes.len(), FxHashMap::default());
        for (certainty, parent, caller) in candidates {
            let function = (caller.file, caller.found.caller);
            if let Some(position) = positions.get(&(parent, function)) {
                let node: &mut Node = &mut self.nodes[*position];
                if node.more_lines.last().unwrap_or(&node.caller.found.place.line)
                    != &caller.found.place.line
                {
                    node.more_lines.push(caller.found.place.line);
                }
            } else if !self.seen.contains(&function) && self.nodes.len() >= room {
                self.cut_at.get_or_insert(depth);
            } else if self.seen.insert(function) {
                let position = self.nodes.len();
                positions.insert((parent, function), position);
                if let Some(parent) = parent {
                    self.nodes[parent].children.push(position);
                }
                self.nodes.push(Node {
                    caller,
                    more_lines: Vec::new(),
                    depth,
                    certainty,
                    children: Vec::new(),
                    repeats: Vec::new(),
                });
            } else if let Some(parent) = parent {
                let name =
                    caller.found.in_function.unwrap_or_else(|| "code outside any function".into());
                let repeats = &mut self.nodes[parent].repeats;
                if repeats.last() != Some(&name) {
                    repeats.push(name);
                }
            }
        }
        (start..self.nodes.len()).collect()
    }

    fn omissions(&self, snapshot: &Snapshot) -> Vec<String> {
        const MAX_NAMED: usize = 5;
        let mut lines = Vec::new();
        if let Some(depth) = self.cut_at {
            lines.push(format!("cut at depth {depth} after {}. To go on, ask about one of them, or for the whole tree with offset=0 or no limit.", count(self.nodes.len(), "caller")));
        }
        if !self.vague.is_empty() {
            let named = |(id, calls): &(DefId, usize)| {
                format!("{} ({calls})", snapshot.facts(id.file).qualified(snapshot.definition(*id)))
            };
            let names = some_of(&Vec::from_iter(self.vague.iter().map(named)), MAX_NAMED);
            lines.push(format!("not listed: the possible calls of {names}; ask for their callers"));
        }
        lines
    }
}

/// Each node is followed by those below it.
fn rows(
    snapshot: &Snapshot,
    nodes: &mut [Option<Node>],
    mut pending: Vec<usize>,
) -> Vec<CallersRow> {
    let mut rows = Vec::new();
    pending.reverse();
    while let Some(Node { caller, more_lines, depth, children, repeats, .. }) =
        pending.pop().and_then(|position| nodes[position].take())
    {
        let mut site = Site::in_tree(snapshot, caller, depth);
        (site.more_lines, site.also_called_by) = (more_lines, repeats);
        rows.push(CallersRow::Call(site));
        pending.extend(children.into_iter().rev());
    }
    rows
}
