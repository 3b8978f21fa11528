//! Expressions as trees: each is stored where it is first needed, with its parts inside it.
//!
//! That takes no ids, and drops what nothing refers to. A later use says how many expressions of
//! the same variant have come since. Reading gives each expression a new id.

use std::mem::discriminant;

use rustc_hash::FxHashMap;

use super::coder::Coder;
use crate::code::cache::bits::Bits;
use crate::code::semantics::{Expr, ExprId, ExprList, ExprTable, Space};

/// The parts of an expression that lies deeper are put off, which bounds the stack.
const MAX_DEPTH: u32 = 48;

const SPACES: [Space; 5] =
    [Space::Value, Space::Callee, Space::Type, Space::Macro, Space::Constructor];

/// One of each variant to read into. The commonest come first, since they take the fewest bits.
const BLANKS: [Expr; 31] = {
    let (id, list, space) = (ExprId::UNKNOWN, ExprList::at(0, 0), Space::Value);
    [
        Expr::Call { callee: id, arguments: list },
        Expr::Local { declared_at: 0, value: id },
        Expr::Name { name: "", space, byte: 0 },
        Expr::Member { of: id, name: "", space },
        Expr::Builtin { name: "", arguments: list },
        Expr::This { byte: 0 },
        Expr::Instance(id),
        Expr::Either(list),
        Expr::Unplaced,
        Expr::Implied { of: id, methods: "", arguments: list },
        Expr::Nothing,
        Expr::Item { of: id, index: 0 },
        Expr::Applied { head: id, arguments: list },
        Expr::TypeParameter { name: "", bounds: list },
        Expr::Defined(0),
        Expr::Entry { name: "", value: id },
        Expr::Function { parameters: list, result: id },
        Expr::Tuple(list),
        Expr::Record(list),
        Expr::Super { byte: 0 },
        Expr::Indexed { of: id, index: 0, methods: "" },
        Expr::Passed { call: id, argument: 0, parameter: 0 },
        Expr::TypeOf(id),
        Expr::New { of: id, arguments: list },
        Expr::Filled { of: id, by: id },
        Expr::Tested { of: id, shown: id },
        Expr::Wanted { call: id, argument: 0 },
        Expr::Payload { of: id, variant: id, index: 0 },
        Expr::All(list),
        Expr::Module { path: "" },
        Expr::Unknown,
    ]
};

pub struct ExprCoder<'a, B> {
    pub coder: Coder<'a, B>,
    /// The table as a reader has it so far.
    pub table: ExprTable<'a>,
    /// The ids in `table`, for each variant.
    by_variant: [Vec<ExprId>; BLANKS.len()],
    /// The expressions whose parts are still to come.
    put_off: Vec<(ExprId, Expr<'a>)>,
    /// The items of the lists that have begun.
    open_items: Vec<ExprId>,
    depth: u32,
    /// The table that is being written.
    original: ExprTable<'a>,
    /// For each written expression, its position among those of its variant.
    written: FxHashMap<ExprId, u32>,
    written_copies: FxHashMap<Expr<'a>, u32>,
}

impl<'a, B: Bits<'a>> ExprCoder<'a, B> {
    pub fn new(mut coder: Coder<'a, B>, original: ExprTable<'a>) -> Self {
        let most = coder.bits.number(original.len() as u32, 6);
        Self {
            coder,
            table: ExprTable::with_capacity(most as usize),
            by_variant: Default::default(),
            put_off: Vec::new(),
            open_items: Vec::new(),
            depth: 0,
            original,
            written: FxHashMap::default(),
            written_copies: FxHashMap::default(),
        }
    }

    /// Afterwards `id` is that in [`Self::table`].
    #[inline(always)]
    pub fn expr(&mut self, id: &mut ExprId) {
        let mut tag = 0;
        if B::IS_WRITING && *id != ExprId::UNKNOWN {
            let wanted = discriminant(&self.original.get(*id));
            let variant = BLANKS.iter().position(|blank| discriminant(blank) == wanted);
            tag = variant.expect("every variant has a blank") as u32 + 1;
        }
        if let Some(variant) = self.coder.bits.number(tag, 2).checked_sub(1) {
            *id = self.of_variant(variant as usize, *id);
        }
    }

    #[inline(always)]
    pub fn list(&mut self, list: &mut ExprList) {
        let length = self.coder.bits.number(list.len() as u32, 1) as usize;
        if length > 0 {
            *list = self.items(*list, length);
        }
    }

    fn items(&mut self, list: ExprList, length: usize) -> ExprList {
        let start = self.open_items.len();
        for position in 0..length {
            let mut item =
                if B::IS_WRITING { self.original.list(list)[position] } else { ExprId::UNKNOWN };
            self.expr(&mut item);
            self.open_items.push(item);
        }
        let list = self.table.add_list(&self.open_items[start..]);
        self.open_items.truncate(start);
        list
    }

    fn of_variant(&mut self, variant: usize, original_id: ExprId) -> ExprId {
        let count = self.by_variant[variant].len() as u32;
        let position = if B::IS_WRITING { self.position_of(original_id, count) } else { count };
        let position = count - self.coder.bits.number(count - position, 0);
        if let Some(known) = self.by_variant[variant].get(position as usize) {
            return *known;
        }
        // The id must be known first, since an expression may be among its own parts.
        let id = self.table.add(Expr::Nothing);
        self.by_variant[variant].push(id);
        let expr = if B::IS_WRITING { self.original.get(original_id) } else { BLANKS[variant] };
        if self.depth == MAX_DEPTH {
            self.put_off.push((id, expr));
            return id;
        }
        self.depth += 1;
        self.fill(id, expr);
        while self.depth == 1
            && let Some((id, expr)) = self.put_off.pop()
        {
            self.fill(id, expr);
        }
        self.depth -= 1;
        id
    }

    /// The position of an expression among the written ones of its variant. A new one gets `next`.
    fn position_of(&mut self, id: ExprId, next: u32) -> u32 {
        match self.original.get(id) {
            // The extractor makes a copy of these for each use.
            copy @ (Expr::Local { .. }
            | Expr::TypeParameter { .. }
            | Expr::Builtin { .. }
            | Expr::Unplaced
            | Expr::Nothing) => *self.written_copies.entry(copy).or_insert(next),
            _ => *self.written.entry(id).or_insert(next),
        }
    }

    /// The parts come in the order of the text, so that each name is near the one before.
    fn fill(&mut self, id: ExprId, mut expr: Expr<'a>) {
        match &mut expr {
            Expr::Unknown | Expr::Nothing | Expr::Unplaced => {}
            Expr::Name { name, space, byte } => {
                let start = self.coder.name(name, 4);
                self.coder.near(byte, start, 0);
                self.coder.cursor = *byte + name.len() as u32;
                self.coder.choice(space, &SPACES, 1);
            }
            Expr::Member { of, name, space } => {
                self.expr(of);
                self.coder.name(name, 3);
                self.coder.choice(space, &SPACES, 1);
            }
            Expr::Local { declared_at, value } => {
                let used_at = self.coder.cursor;
                self.coder.near(declared_at, used_at, 6);
                self.coder.cursor = *declared_at;
                self.expr(value);
                self.coder.cursor = used_at;
            }
            Expr::This { byte } | Expr::Super { byte } => {
                self.coder.near(byte, self.coder.cursor, 6);
                self.coder.cursor = *byte + "this".len() as u32;
            }
            Expr::Call { callee: head, arguments }
            | Expr::New { of: head, arguments }
            | Expr::Applied { head, arguments } => {
                self.expr(head);
                self.list(arguments);
            }
            Expr::TypeParameter { name, bounds } => {
                self.coder.name(name, 4);
                self.list(bounds);
            }
            Expr::Builtin { name, arguments } => {
                self.coder.literal(name);
                self.list(arguments);
            }
            Expr::Defined(index) => *index = self.coder.bits.number(*index, 5),
            Expr::Module { path } => {
                self.coder.name(path, 4);
            }
            Expr::Instance(inner) | Expr::TypeOf(inner) => self.expr(inner),
            Expr::Tuple(items) | Expr::Either(items) | Expr::All(items) | Expr::Record(items) => {
                self.list(items)
            }
            Expr::Item { of, index } => {
                self.expr(of);
                self.coder.small(index);
            }
            Expr::Indexed { of, index, methods } => {
                self.expr(of);
                self.coder.small(index);
                self.coder.literal(methods);
            }
            Expr::Entry { name, value } => {
                self.coder.name(name, 4);
                self.expr(value);
            }
            Expr::Function { parameters, result } => {
                self.list(parameters);
                self.expr(result);
            }
            Expr::Passed { call, argument, parameter } => {
                self.expr(call);
                self.coder.small(argument);
                self.coder.small(parameter);
            }
            Expr::Wanted { call, argument } => {
                self.expr(call);
                self.coder.small(argument);
            }
            Expr::Implied { of, methods, arguments } => {
                self.expr(of);
                self.coder.literal(methods);
                self.list(arguments);
            }
            Expr::Filled { of, by: other } | Expr::Tested { of, shown: other } => {
                self.expr(of);
                self.expr(other);
            }
            Expr::Payload { of, variant, index } => {
                self.expr(of);
                self.expr(variant);
                self.coder.small(index);
            }
        }
        self.table.replace(id, expr);
    }
}
