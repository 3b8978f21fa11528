//! Following calls forward: what the text of a definition calls.

use rustc_hash::FxHashMap;

use super::extract::lexical;
use super::facts::Spelling;
use super::resolve::{Callee, Resolver};
use super::semantics::{Expr, Semantics};
use super::snapshot::{DefId, Snapshot};
use super::test_files::is_beside_the_product;
use super::{Call, Kind, Place, Span, Wanted};
use crate::text::distinct;

/// Libraries have most of the shorter names, such as `to_s`.
const MIN_RARE_NAME: usize = 7;

/// Each thing once and in order, with the place of its first call.
#[derive(Default)]
pub struct Callees {
    pub resolved: Vec<(DefId, Place)>,
    /// The names that it calls on receivers of unknown type.
    pub unresolved: Vec<(String, Place)>,
    /// For some of those calls, the method that their names suggest.
    pub possible: Vec<(DefId, Place)>,
    /// The names of what it calls outside the project.
    pub outside: Vec<(String, Place)>,
    /// For the byte of a first call, the later lines that call the same.
    pub more_lines: FxHashMap<u32, Vec<u32>>,
    /// The methods that may be handed the messages which it sends.
    pub handlers: Vec<DefId>,
}

impl Callees {
    pub fn of(snapshot: &Snapshot, definition: DefId) -> Self {
        let span = snapshot.definition(definition).span;
        let mut resolver = Resolver::new(snapshot, definition.file);
        let (mut first_of_target, mut first_of_name) = (FxHashMap::default(), FxHashMap::default());
        let mut callees = Self::default();
        let semantics = &snapshot.facts(definition.file).semantics;
        let calls = snapshot.facts(definition.file).calls.iter();
        // What stands before the name only decorates or registers it.
        let inside = Span { start: snapshot.definition(definition).place.byte + 1, ..span };
        for call in calls.filter(|call| inside.contains(call.place.byte)) {
            callees.handlers.extend(resolver.handlers_of(call));
            let callee = resolver.callee(call);
            let first = match callee {
                Callee::Defined(target) => {
                    let called = snapshot.definition(target);
                    let is_inside =
                        target.file == definition.file && span.contains(called.place.byte);
                    if is_inside || call.spelling == Spelling::Bare && !called.kind.is_callable() {
                        continue;
                    }
                    *first_of_target.entry(target).or_insert(call.place)
                }
                _ if matches!(call.spelling, Spelling::Bare | Spelling::Implicit) => continue,
                _ => *first_of_name
                    .entry((receiver_of(semantics, call), call.name))
                    .or_insert(call.place),
            };
            match callee {
                _ if first.line != call.place.line => {
                    callees.more_lines.entry(first.byte).or_default().push(call.place.line)
                }
                _ if first != call.place => {}
                Callee::Defined(target) => callees.resolved.push((target, call.place)),
                Callee::Outside => callees.outside.push((name_of(call), call.place)),
                Callee::Unknown => {
                    callees.unresolved.push((name_of(call), call.place));
                    let suggested = suggested_method(snapshot, definition, call);
                    callees.possible.extend(suggested.map(|method| (method, call.place)));
                }
            }
        }
        callees.handlers = distinct(callees.handlers);
        callees
    }

    pub fn is_empty(&self) -> bool {
        self.resolved.is_empty() && self.unresolved.is_empty() && self.outside.is_empty()
    }
}

/// An assignment calls Ruby's `name=`.
fn name_of(call: &Call) -> String {
    match call.spelling {
        Spelling::Assigned => format!("{}=", call.name),
        _ => call.name.to_owned(),
    }
}

/// The last name before the dot, where that is known.
fn receiver_of<'s>(semantics: &Semantics<'s>, call: &Call) -> Option<&'s str> {
    let Expr::Call { callee, .. } = semantics.expr(call.expr) else { return None };
    let Expr::Member { of, .. } = semantics.expr(callee) else { return None };
    semantics.final_name(of)
}

/// The method of the class that the receiver is named after, as `@user` is after `User`. Else the
/// project's only one with the name, unless a library is likely to have that name too.
fn suggested_method(snapshot: &Snapshot, caller: DefId, call: &Call) -> Option<DefId> {
    let semantics = &snapshot.facts(caller.file).semantics;
    let Expr::Call { callee, .. } = semantics.expr(call.expr) else { return None };
    let Expr::Member { .. } = semantics.expr(callee) else { return None };
    let language = snapshot.language(caller.file);
    let probe = Wanted::Name(call.name).probe();
    let mut methods = snapshot.definitions(call.name, language.family(), probe)?;
    methods.retain(|id| {
        snapshot.definition(*id).kind == Kind::Method
            && *id != caller
            && !is_beside_the_product(&snapshot.layout.path_from_root(id.file))
    });
    methods.first()?;

    let text = snapshot.layout.file(caller.file).text().ok()?;
    let qualifiers = lexical::qualifiers(&text, call.place.byte as usize, language.accessors);
    let receiver = qualifiers.last().map(|it| it.name).unwrap_or_default();
    let is_of_receiver = |id: &&DefId| {
        let class = snapshot.facts(id.file).parent(snapshot.definition(**id));
        class.is_some_and(|class| lexical::is_named_after(receiver, class))
    };
    match (&Vec::from_iter(methods.iter().filter(is_of_receiver))[..], &methods[..]) {
        (&[&only], _) => Some(only),
        (_, &[only]) if lexical::is_distinctive(call.name) && call.name.len() >= MIN_RARE_NAME => {
            Some(only)
        }
        _ => None,
    }
}
