//! What a file says about the meaning of its names, in one form for every language.
//!
//! Types and values are both expressions, and a type stands for any value of that type. Local
//! variables are already replaced by what they hold, so the resolver needs no syntax tree. In
//!
//! ```python
//! def close(cart: Cart):
//!     cart.order().cancel()
//! ```
//!
//! the last call is `Call(Member(Call(Member(Local(Instance(Name "Cart")), "order")), "cancel"))`.

mod expr;
mod shape;

use std::borrow::Cow;

use super::Span;
pub use expr::{Expr, ExprId, ExprList, ExprTable, Space};
pub use shape::{Mark, Shape};

const MAX_PATH: usize = 16;
/// Locals that are given each other's values form a cycle, so only this many are followed.
const MAX_SEEN_THROUGH: usize = 16;
/// How many alternatives, and how many levels of them, are searched for final names.
const MAX_CHOICES: usize = 12;
const MAX_NESTED_CHOICES: u32 = 3;
/// How many inner spans may lie between a byte and the start of a span around it.
const MAX_LOOKBACK: usize = 64;

/// One name that a statement brings in. `from shop import Cart as Basket` has the name `Basket`, the
/// module `shop` and the item `Cart`.
#[derive(Debug, Clone, Default)]
pub struct Import<'a> {
    /// The name that it binds, or [`Import::ALL`].
    pub name: &'a str,
    /// As the language spells it. It is empty for the file itself.
    pub module: Cow<'a, str>,
    /// What is taken from the module. Without it, the name stands for the module.
    pub item: Option<&'a str>,
    /// The statement.
    pub span: Span,
    /// The index of the definition around it.
    pub enclosing: Option<u32>,
    /// It binds the name for those who import this file, and not in the file.
    pub is_export: bool,
}

impl<'a> Import<'a> {
    pub const ALL: &'static str = "*";
    /// The name of an `#include`, which binds nothing but tells which header a file sees.
    pub const INCLUDE: &'static str = "#include";
    /// The name of a `part of`, whose module is the library that the file belongs to.
    pub const PART_OF: &'static str = "#part of";
    /// The name of an entry whose item is left out of what the same statement brings in.
    pub const HIDDEN: &'static str = "#hide";
    /// The name of a module's default export.
    pub const DEFAULT: &'static str = "default";
    /// The name of the value that stands for a whole module, as `module.exports` does.
    pub const WHOLE: &'static str = "exports";

    pub fn new(
        statement: tree_sitter::Node,
        name: &'a str,
        module: impl Into<Cow<'a, str>>,
        item: Option<&'a str>,
    ) -> Self {
        Self::at(statement.byte_range().into(), name, module, item)
    }

    pub fn at(
        span: Span,
        name: &'a str,
        module: impl Into<Cow<'a, str>>,
        item: Option<&'a str>,
    ) -> Self {
        Self { name, module: module.into(), item, span, enclosing: None, is_export: false }
    }
}

/// A value that a module hands out under a name.
#[derive(Debug, Clone, Copy, Default)]
pub struct Export<'a> {
    pub name: &'a str,
    pub value: ExprId,
}

/// Adds members or bases to a type that is defined elsewhere, as Rust's `impl` does.
#[derive(Debug, Clone, Copy, Default)]
pub struct Extension {
    pub span: Span,
    pub target: ExprId,
    pub bases: ExprList,
}

/// Code in which a bare name may be a member of a value, as in the body of an anonymous class.
#[derive(Debug, Clone, Copy, Default)]
pub struct ImplicitReceiver {
    pub span: Span,
    pub value: ExprId,
}

/// Code in which a member is known to be of a type, as after `assert isinstance(self.file, Buffer)`.
#[derive(Debug, Clone, Copy, Default)]
pub struct TypeTest<'a> {
    pub member: &'a str,
    pub span: Span,
    pub value: ExprId,
}

/// The type that the place of a call asks of its result.
#[derive(Debug, Clone, Copy, Default)]
pub struct Expectation {
    pub call: ExprId,
    pub wanted: ExprId,
    /// The place takes what the result wraps, as after Rust's `?`.
    pub is_unwrapped: bool,
}

/// A statement that puts what follows it into a package or namespace.
#[derive(Debug, Clone, Copy, Default)]
pub struct Package<'a> {
    pub name: &'a str,
    pub byte: u32,
}

/// What it takes to find the prefixes that other files give to a route.
#[derive(Debug, Clone, Copy, Default)]
pub struct RouteSite<'a> {
    /// That of the route's definition.
    pub index: u32,
    /// The byte where its router is made. A mount of the text around that applies to it.
    pub origin: u32,
    /// The key of the entry that describes it, if any.
    pub key: &'a str,
}

/// Puts routes that may lie in another file under a prefix.
#[derive(Debug, Clone, Copy, Default)]
pub struct MountSite<'a> {
    pub prefix: &'a str,
    /// The byte where the outer router is made.
    pub origin: u32,
    /// The router, module or function that has the routes.
    pub target: ExprId,
    /// It adds no prefix. The definition around `origin` handles the routes.
    pub is_handler: bool,
}

/// All that the resolver needs of a file beside its definitions and calls. Each list is in file order.
///
/// For `import { Cart } from "./cart"; export default new Cart()` there is one import, which binds
/// `Cart`, and one export. The export's value is the id of `New(Name "Cart")` in `table`. Nothing
/// here says what `./cart` is, so a change to another file never makes this stale.
#[derive(Debug, Default)]
pub struct Semantics<'a> {
    pub table: ExprTable<'a>,
    /// The entries of object literals that give something another name, as in `{clean: tidy}`.
    pub renaming_entries: Vec<ExprId>,
    pub imports: Vec<Import<'a>>,
    pub exports: Vec<Export<'a>>,
    pub extensions: Vec<Extension>,
    pub receivers: Vec<ImplicitReceiver>,
    pub expectations: Vec<Expectation>,
    pub packages: Vec<Package<'a>>,
    /// The members that it assigns to from outside their types. This list alone is in name order.
    pub overwritten: Vec<&'a str>,
    pub type_tests: Vec<TypeTest<'a>>,
    pub routes: Vec<RouteSite<'a>>,
    pub mounts: Vec<MountSite<'a>>,
    /// Comments, and the text in strings.
    pub prose: Vec<Span>,
}

impl<'a> Semantics<'a> {
    /// Stands for the items of any collection among the members that are overwritten.
    pub const ITEMS: &'static str = "[]";

    pub fn expr(&self, id: ExprId) -> Expr<'a> {
        self.table.get(id)
    }

    pub fn list(&self, list: ExprList) -> &[ExprId] {
        self.table.list(list)
    }

    pub fn expressions(&self) -> impl Iterator<Item = (ExprId, Expr<'a>)> {
        self.table.added()
    }

    pub fn add(&mut self, expr: Expr<'a>) -> ExprId {
        self.table.add(expr)
    }

    pub fn replace(&mut self, id: ExprId, expr: Expr<'a>) {
        self.table.replace(id, expr);
    }

    pub fn add_list(&mut self, items: &[ExprId]) -> ExprList {
        self.table.add_list(items)
    }

    /// One of the items. With none it is unknown.
    pub fn add_either(&mut self, items: &[ExprId]) -> ExprId {
        match items {
            [] => ExprId::UNKNOWN,
            [only] => *only,
            _ => {
                let items = self.add_list(items);
                self.add(Expr::Either(items))
            }
        }
    }

    /// The name that an expression ends in, once local variables and type arguments are seen
    /// through: `tidy` for `clean` after `clean = text.tidy`.
    pub fn final_name(&self, id: ExprId) -> Option<&'a str> {
        match self.expr(self.seen_through(id)) {
            Expr::Name { name, .. } | Expr::Member { name, .. } => Some(name),
            _ => None,
        }
    }

    /// Visits the final name of each thing that an expression may be: `a` and `b` for `x ? a : b`.
    pub fn for_each_final_name(&self, id: ExprId, visit: &mut dyn FnMut(&'a str)) {
        self.visit_final_names(id, MAX_NESTED_CHOICES, visit);
    }

    fn visit_final_names(&self, id: ExprId, depth: u32, visit: &mut dyn FnMut(&'a str)) {
        match self.expr(self.seen_through(id)) {
            Expr::Name { name, .. } | Expr::Member { name, .. } => visit(name),
            Expr::Either(items) if depth > 0 => {
                for item in self.list(items).iter().take(MAX_CHOICES) {
                    self.visit_final_names(*item, depth - 1, visit);
                }
            }
            _ => {}
        }
    }

    /// Whether one of the things that a call may call has a final name that is wanted.
    pub fn may_call(&self, call: ExprId, is_wanted: impl Fn(&str) -> bool) -> bool {
        let mut is_found = false;
        if let Expr::Call { callee, .. } | Expr::New { of: callee, .. } = self.expr(call) {
            self.for_each_final_name(callee, &mut |name| is_found |= is_wanted(name));
        }
        is_found
    }

    /// Whether the file assigns to a member of this name from outside its type.
    pub fn overwrites(&self, member: &str) -> bool {
        self.overwritten.binary_search(&member).is_ok()
    }

    /// The expression behind local variables and type arguments.
    pub fn seen_through(&self, mut id: ExprId) -> ExprId {
        for _ in 0..MAX_SEEN_THROUGH {
            match self.expr(id) {
                Expr::Local { value: inner, .. }
                | Expr::Applied { head: inner, .. }
                | Expr::Filled { of: inner, .. }
                | Expr::Tested { of: inner, .. }
                | Expr::Instance(inner) => id = inner,
                _ => break,
            }
        }
        id
    }

    pub fn is_prose(&self, byte: u32) -> bool {
        around(&self.prose, byte, |span| *span).next().is_some()
    }

    /// The innermost extension whose text holds `byte`.
    pub fn extension_at(&self, byte: u32) -> Option<&Extension> {
        around(&self.extensions, byte, |extension| extension.span).next()
    }

    /// Innermost first.
    pub fn receivers_at(&self, byte: u32) -> impl Iterator<Item = &ImplicitReceiver> {
        around(&self.receivers, byte, |receiver| receiver.span)
    }

    /// The innermost test that holds at `byte` for a member of this name.
    pub fn type_test_at(&self, byte: u32, member: &str) -> Option<&TypeTest<'a>> {
        around(&self.type_tests, byte, |test| test.span).find(|test| test.member == member)
    }

    /// The name of the package that `byte` lies in, or the empty string.
    pub fn package_at(&self, byte: u32) -> &'a str {
        self.packages
            .iter()
            .rfind(|package| package.byte <= byte)
            .map_or("", |package| package.name)
    }

    /// The names of a path such as `a.b.c`, as far as it consists of names.
    pub fn spelled_path(&self, id: ExprId) -> Vec<&'a str> {
        let mut names = Vec::new();
        let mut expr = self.expr(self.seen_through(id));
        while let Expr::Member { of, name, .. } = expr
            && names.len() < MAX_PATH
        {
            names.push(name);
            expr = self.expr(self.seen_through(of));
        }
        if let Expr::Name { name, .. } = expr {
            names.push(name);
        }
        names.reverse();
        names
    }
}

/// The items, which are in file order, whose spans hold `byte`. The innermost comes first.
fn around<T>(items: &[T], byte: u32, span: fn(&T) -> Span) -> impl Iterator<Item = &T> {
    let before = items.partition_point(|item| span(item).start <= byte);
    items[..before].iter().rev().take(MAX_LOOKBACK).filter(move |item| span(item).contains(byte))
}
