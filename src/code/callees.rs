//! Following calls forward: what the text of a definition calls.

use heck::ToSnakeCase;
use rustc_hash::FxHashSet;

use super::extract::lexical;
use super::facts::Spelling;
use super::resolve::{Callee, Resolver};
use super::semantics::Expr;
use super::snapshot::{DefId, Snapshot};
use super::test_files::is_beside_the_product;
use super::{Call, Kind, Place, Span, Wanted};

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
    /// The methods that may be handed the messages which it sends.
    pub handlers: Vec<DefId>,
}

impl Callees {
    pub fn of(snapshot: &Snapshot, definition: DefId) -> Self {
        let span = snapshot.definition(definition).span;
        let mut resolver = Resolver::new(snapshot, definition.file);
        let (mut targets, mut names) = (FxHashSet::default(), FxHashSet::default());
        let mut callees = Self::default();
        let calls = snapshot.facts(definition.file).calls.iter();
        // What stands before the name only decorates or registers it.
        let inside = Span { start: snapshot.definition(definition).place.byte + 1, ..span };
        for call in calls.filter(|call| inside.contains(call.place.byte)) {
            let handlers = resolver.handlers_of(call).into_iter();
            callees.handlers.extend(handlers.filter(|handler| targets.insert(*handler)));
            match resolver.callee(call) {
                Callee::Defined(target) => {
                    let called = snapshot.definition(target);
                    let is_inside =
                        target.file == definition.file && span.contains(called.place.byte);
                    let is_call = call.spelling != Spelling::Bare || called.kind.is_callable();
                    if !is_inside && is_call && targets.insert(target) {
                        callees.resolved.push((target, call.place));
                    }
                }
                _ if matches!(call.spelling, Spelling::Bare | Spelling::Implicit) => {}
                Callee::Unknown if names.insert(call.name) => {
                    callees.unresolved.push((call.name.to_owned(), call.place));
                    let suggested = suggested_method(snapshot, definition, call);
                    callees.possible.extend(suggested.map(|method| (method, call.place)));
                }
                Callee::Outside if names.insert(call.name) => {
                    callees.outside.push((call.name.to_owned(), call.place))
                }
                Callee::Unknown | Callee::Outside => {}
            }
        }
        callees
    }

    pub fn is_empty(&self) -> bool {
        self.resolved.is_empty() && self.unresolved.is_empty() && self.outside.is_empty()
    }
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
    let receiver = qualifiers.last().map(|it| it.name.to_snake_case()).unwrap_or_default();
    let is_of_receiver = |id: &&DefId| {
        let class = snapshot.facts(id.file).parent(snapshot.definition(**id));
        class.is_some_and(|class| {
            format!("_{receiver}").ends_with(&format!("_{}", class.to_snake_case()))
        })
    };
    match (&Vec::from_iter(methods.iter().filter(is_of_receiver))[..], &methods[..]) {
        (&[&only], _) => Some(only),
        (_, &[only]) if lexical::is_distinctive(call.name) && call.name.len() >= MIN_RARE_NAME => {
            Some(only)
        }
        _ => None,
    }
}
