//! The resolver's state: what it remembers, and the budget that ends every look-up.

use rustc_hash::FxHashMap;
use tracing::info;

use super::value::Value;
use crate::code::languages::Scoping;
use crate::code::layout::FileId;
use crate::code::semantics::{ExprId, Semantics, Space};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::{Definition, Facts};

/// How many look-ups may wait for each other. This bounds the stack.
const MAX_DEPTH: usize = 80;
/// How many look-ups one use of a name may take in all.
const MAX_STEPS: u32 = 4000;
/// Remembered values build on each other, so this also bounds how deeply they nest.
const MAX_REMEMBERED: usize = 4096;

/// Works out what the names in one file mean, and reads other files as far as that takes.
///
/// ```python
/// from shop import Cart
/// cart = Cart()
/// cart.total()
/// ```
///
/// For the last call it evaluates the expression `Cart().total`, since the name `cart` stands for
/// what it was given. The import leads to `shop.py` and the class there,
/// calling that gives a [`Value::Instance`], and the class or one of its bases has `total`.
/// [`Resolver::judge_call`] then compares that definition with those that a question is about.
///
/// Its methods are spread over the files of this folder, by subject. Each thread makes its own
/// resolvers, and a new one that is asked the same gives the same answers, so threads cannot
/// change them.
pub struct Resolver<'s> {
    pub(super) snapshot: &'s Snapshot<'s>,
    /// The file whose names are resolved. Its language has the say over values that belong to no file.
    pub(super) home: FileId,
    /// They stand in for those that the snapshot has of that file.
    home_facts: &'s Facts<'s>,
    remembered: FxHashMap<Lookup<'s>, Option<Value<'s>>>,
    /// The look-ups that are under way, outermost first.
    active: Vec<Lookup<'s>>,
    /// The outermost of them whose result another has had to do without.
    outermost_cut: usize,
    steps: u32,
    /// The log has been told that a look-up in this file ran past the budget.
    has_logged_budget: bool,
    /// How many lists of type arguments lie around the expression that is being evaluated.
    pub(super) argument_nesting: u32,
    /// The types whose bases are being resolved, and which therefore inherit nothing yet.
    pub(super) unfinished_types: Vec<DefId>,
}

/// A question that the resolver may come back to while it is answering it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Lookup<'s> {
    Expr(FileId, ExprId),
    Definition(DefId),
    /// A name in a file, and in the definition with this index.
    Name(FileId, Option<u32>, &'s str, Space),
    Export(FileId, Option<u32>, &'s str, Space),
    /// The import at this position in a file's list.
    Import(FileId, usize, Space),
    Lineage(DefId),
    MadeByMacro(FileId, &'s str),
    Deref(DefId, usize),
}

impl<'s> Resolver<'s> {
    pub fn new(snapshot: &'s Snapshot<'s>, home: FileId) -> Self {
        Self::with_facts(snapshot, home, snapshot.facts(home))
    }

    /// For a file whose facts the snapshot does not keep, or that were extracted in more detail.
    pub fn with_facts(snapshot: &'s Snapshot<'s>, home: FileId, home_facts: &'s Facts<'s>) -> Self {
        Self {
            snapshot,
            home,
            home_facts,
            remembered: FxHashMap::default(),
            active: Vec::new(),
            outermost_cut: usize::MAX,
            steps: 0,
            has_logged_budget: false,
            argument_nesting: 0,
            unfinished_types: Vec::new(),
        }
    }

    pub(super) fn facts(&self, file: FileId) -> &'s Facts<'s> {
        if file == self.home { self.home_facts } else { self.snapshot.facts(file) }
    }

    pub(super) fn semantics(&self, file: FileId) -> &'s Semantics<'s> {
        &self.facts(file).semantics
    }

    pub(super) fn definition(&self, id: DefId) -> &'s Definition<'s> {
        self.facts(id.file).numbered(id.index)
    }

    pub(super) fn enclosing(&self, id: DefId) -> Option<DefId> {
        Some(DefId { index: self.definition(id).enclosing?, ..id })
    }

    pub(super) fn scoping(&self, file: FileId) -> &'static Scoping {
        &self.snapshot.language(file).scoping
    }

    /// The languages whose definitions a file can use.
    pub(super) fn family(&self, file: FileId) -> &'static str {
        self.snapshot.language(file).family()
    }

    /// Runs a look-up, or recalls its result. One that is already under way gives `None`, and one
    /// past the budget is unknown. A result is only remembered if it had to do without nothing.
    pub(super) fn guarded(
        &mut self,
        lookup: Lookup<'s>,
        is_repeatable: bool,
        run: impl FnOnce(&mut Self) -> Option<Value<'s>>,
    ) -> Option<Value<'s>> {
        if is_repeatable && let Some(known) = self.remembered.get(&lookup) {
            return known.clone();
        }
        let depth = self.active.len();
        if let Some(position) = self.active.iter().position(|active| *active == lookup) {
            self.outermost_cut = self.outermost_cut.min(position);
            return None;
        }
        self.steps = if depth == 0 { 0 } else { self.steps + 1 };
        if depth >= MAX_DEPTH || self.steps > MAX_STEPS {
            self.log_spent_budget();
            self.outermost_cut = 0;
            return Some(Value::Unknown);
        }
        let outer_cut = std::mem::replace(&mut self.outermost_cut, usize::MAX);
        self.active.push(lookup);
        let result = run(self);
        self.active.pop();
        if is_repeatable && self.outermost_cut >= depth {
            if self.remembered.len() >= MAX_REMEMBERED {
                self.remembered.clear();
            }
            self.remembered.insert(lookup, result.clone());
        }
        self.outermost_cut = self.outermost_cut.min(outer_cut);
        result
    }

    /// Every look-up that is still under way runs past the budget too, so only the first is logged.
    fn log_spent_budget(&mut self) {
        if !self.has_logged_budget && !self.home.is_prelude() {
            self.has_logged_budget = true;
            let file = &self.snapshot.layout.file(self.home).path;
            info!(file, "a name takes too many steps to resolve, so it counts as unknown");
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.active.len()
    }
}
