//! Replacing each use of a local name by what the name holds there.
//!
//! This waits for the end of the walk, since a name may be used above the line that binds it.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::code::languages::Scoping;
use crate::code::semantics::{Expr, ExprId, Mark, Semantics, Space};
use crate::code::{Facts, Span};

/// A variable that may hold more values than this at one place is unknown there.
const MAX_VALUES: usize = 12;
/// Bounds the search among a variable's bindings and among the scopes around a use.
const MAX_LOOKBACK: usize = 256;

/// One binding of a local name.
#[derive(Clone, Copy)]
pub struct Local<'a> {
    pub name: &'a str,
    pub declared_at: u32,
    /// The outermost loop around it in its function.
    pub repeat: Span,
    pub binding: Binding,
}

/// What a name is bound to, and where that holds.
#[derive(Clone, Copy)]
pub struct Binding {
    pub value: ExprId,
    pub binder: Binder,
    /// The byte from which on the name means this.
    pub from: u32,
    pub scope: Span,
    pub branch: Span,
}

/// What kind of code makes a binding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binder {
    /// A variable with a written type.
    Typed,
    /// A variable that has the type of what it is given.
    Inferred,
    /// Another value for a variable that is declared elsewhere.
    Assignment,
    /// A function may give the variable of the code around it any value.
    Shared,
    /// A test that tells a variable's type for a while.
    Narrowing,
    /// A call that puts something into the collection which a variable holds.
    Filling,
    TypeParameter,
    /// More bounds for a type parameter.
    Bound,
    /// A function or a type that is defined in a function.
    Definition,
    /// What `this` means in a function that is no method.
    OwnSelf,
}

impl Binder {
    pub fn variable(is_typed: bool) -> Self {
        if is_typed { Self::Typed } else { Self::Inferred }
    }

    fn declares(self) -> bool {
        !matches!(
            self,
            Self::Assignment | Self::Shared | Self::Narrowing | Self::Filling | Self::Bound
        )
    }
}

/// All bindings of one name in one scope, in file order.
struct Variable<'l, 'a> {
    scope: Span,
    /// The position of the next namesake outward.
    outer: Option<usize>,
    bindings: Vec<&'l Local<'a>>,
    /// The assignments to it from anywhere in its scope.
    assigned: Vec<&'l Local<'a>>,
    /// The first call that fills it after each declaration, by the byte of that declaration.
    fillings: FxHashMap<u32, ExprId>,
}

/// For each name, its variables by the start of their scopes.
struct Variables<'l, 'a>(FxHashMap<&'a str, Vec<Variable<'l, 'a>>>);

pub fn settle<'a>(facts: &mut Facts<'a>, locals: &[Local<'a>], scoping: &Scoping) {
    let declared;
    let locals = if scoping.declares_by_assignment {
        declared = with_assignments_declared(locals, facts);
        &declared
    } else {
        locals
    };
    let mut variables = Variables::of(locals);
    for local in locals.iter().filter(|local| !local.binding.binder.declares()) {
        variables.amend(local, facts);
    }
    let names: Vec<_> = facts
        .semantics
        .expressions()
        .filter(|(_, expr)| matches!(expr, Expr::Name { .. }))
        .collect();
    for (id, expr) in names {
        let Expr::Name { name, space, byte } = expr else { continue };
        let local = variables.meaning(name, space, byte, scoping, facts);
        let meaning = match local {
            Some(meaning) => meaning,
            None if scoping.selves.contains(&name)
                && (space != Space::Type || scoping.is_dynamic) =>
            {
                Expr::This { byte }
            }
            None if scoping.own_types.contains(&name) => {
                Expr::TypeOf(facts.semantics.add(Expr::This { byte }))
            }
            None if scoping.supers.contains(&name) => Expr::Super { byte },
            // In Java's `this(…)` the name is used as a type.
            None if scoping.selves.contains(&name) && scoping.has_implicit_self => {
                Expr::This { byte }
            }
            None => continue,
        };
        facts.semantics.replace(id, meaning);
    }
}

/// Makes each assignment a binding of the variable that is already there, or else of a new one.
fn with_assignments_declared<'a>(locals: &[Local<'a>], facts: &Facts) -> Vec<Local<'a>> {
    let mut scopes = FxHashMap::<&str, Vec<Span>>::default();
    let mut declared = locals.to_vec();
    for Local { name, declared_at, binding, .. } in &mut declared {
        let open = scopes.entry(name).or_default();
        while open.pop_if(|scope| scope.end <= *declared_at).is_some() {}
        if binding.binder == Binder::Assignment {
            binding.binder = Binder::Inferred;
            if let Some(&outer) = open.last()
                && outer.contains(*declared_at)
                && !is_sealed_off(facts, *declared_at, outer)
            {
                binding.scope = outer;
            }
        }
        if open.last() != Some(&binding.scope) {
            open.push(binding.scope);
        }
    }
    declared
}

/// Whether `byte` lies in a method or a type that is defined within `scope`. Where assignments
/// declare, those start without variables.
fn is_sealed_off(facts: &Facts, byte: u32, scope: Span) -> bool {
    let innermost = facts.outward(facts.enclosing_at(byte)).find(|outer| !outer.kind.is_value());
    innermost.is_some_and(|outer| scope.start < outer.span.start || outer.span.end < scope.end)
}

impl<'l, 'a> Variables<'l, 'a> {
    fn of(locals: &'l [Local<'a>]) -> Self {
        let mut declared: Vec<_> =
            locals.iter().filter(|local| local.binding.binder.declares()).collect();
        declared.sort_by_key(|Local { binding, .. }| {
            (binding.scope.start, Reverse(binding.scope.end), binding.from)
        });
        let mut by_name = FxHashMap::<_, Vec<Variable>>::default();
        for local in declared {
            let (namesakes, scope) = (by_name.entry(local.name).or_default(), local.binding.scope);
            match namesakes.last_mut() {
                Some(last) if last.scope == scope => last.bindings.push(local),
                _ => {
                    let outer = outward(namesakes, scope.start).next();
                    namesakes.push(Variable {
                        scope,
                        outer,
                        bindings: vec![local],
                        assigned: Vec::new(),
                        fillings: FxHashMap::default(),
                    });
                }
            }
        }
        Self(by_name)
    }

    /// Adds an assignment, a narrowing, a filling or a bound to the variable that it is about.
    fn amend(&mut self, local: &'l Local<'a>, facts: &mut Facts<'a>) {
        let Binding { value, binder, from, scope, .. } = local.binding;
        let variable = self.0.get_mut(local.name).and_then(|namesakes| {
            let position = outward(namesakes, local.declared_at)
                .find(|position| binder != Binder::Shared || namesakes[*position].scope != scope)?;
            Some(&mut namesakes[position])
        });
        match (variable, binder) {
            (Some(variable), Binder::Assignment | Binder::Shared) => variable.assigned.push(local),
            (Some(variable), Binder::Filling) => {
                let begun = variable
                    .bindings
                    .partition_point(|other| other.binding.from <= local.declared_at);
                if let Some(filled) = variable.bindings[..begun].last() {
                    variable.fillings.entry(filled.declared_at).or_insert(value);
                }
            }
            (Some(variable), Binder::Narrowing) => {
                let position =
                    variable.bindings.partition_point(|other| other.binding.from <= from);
                variable.bindings.insert(position, local);
            }
            (Some(variable), _) => {
                add_bound(&mut facts.semantics, variable.bindings[0].binding.value, value)
            }
            (None, Binder::Assignment | Binder::Shared) => {
                assign_to_top_level(facts, local.name, value)
            }
            (None, _) => {}
        }
    }

    /// `None` if the name is not local.
    fn meaning(
        &self,
        name: &str,
        space: Space,
        byte: u32,
        scoping: &Scoping,
        facts: &mut Facts<'a>,
    ) -> Option<Expr<'a>> {
        let namesakes = self.0.get(name)?;
        let is_self = [scoping.selves, scoping.own_types].iter().any(|names| names.contains(&name));
        for position in outward(namesakes, byte) {
            let variable = &namesakes[position];
            let first = variable.bindings[0];
            let has_begun = first.binding.from <= byte || first.declared_at == byte;
            let is_visible = match (first.binding.binder, space) {
                (_, Space::Macro) => false,
                (Binder::TypeParameter | Binder::Definition, _) => true,
                (Binder::OwnSelf, _) => !is_in_inner_type(facts, byte, variable.scope),
                // The receiver is a parameter in Python, and says more only if it has a type.
                (Binder::Inferred, _) if is_self && first.binding.value == ExprId::UNKNOWN => {
                    return None;
                }
                _ if scoping.declares_by_assignment
                    && is_sealed_off(facts, byte, variable.scope) =>
                {
                    false
                }
                (_, Space::Type) => {
                    scoping.is_dynamic && !scoping.keeps_functions_apart && has_begun
                }
                _ if scoping.has_implicit_self
                    && !scoping.is_dynamic
                    && yields_to_member(facts, first, byte) =>
                {
                    false
                }
                // Kotlin calls a variable too, if it holds a function.
                (_, Space::Callee)
                    if scoping.keeps_functions_apart && !scoping.locals_hide_functions =>
                {
                    let held = facts.semantics.expr(first.binding.value);
                    !scoping.is_dynamic
                        && has_begun
                        && matches!(held, Expr::Function { .. } | Expr::Name { .. })
                }
                _ => has_begun || scoping.hoists_locals,
            };
            if is_visible {
                return Some(variable.meaning_at(byte, scoping, facts));
            }
        }
        None
    }
}

/// The positions of the variables whose scopes hold `byte`, innermost first.
fn outward(namesakes: &[Variable], byte: u32) -> impl Iterator<Item = usize> {
    let last = namesakes.partition_point(|variable| variable.scope.start <= byte).checked_sub(1);
    let around = std::iter::successors(last, |inner| namesakes[*inner].outer).take(MAX_LOOKBACK);
    around.filter(move |position| namesakes[*position].scope.contains(byte))
}

impl<'a> Variable<'_, 'a> {
    fn meaning_at(&self, byte: u32, scoping: &Scoping, facts: &mut Facts<'a>) -> Expr<'a> {
        // An inner function may run after any of the lines below it.
        let runs_later = scoping.hoists_locals && is_sealed_off(facts, byte, self.scope);
        let semantics = &mut facts.semantics;
        let (before, after) = self
            .bindings
            .split_at(self.bindings.partition_point(|local| local.binding.from <= byte));
        // The bindings that can reach the use: back to one that is sure to have run.
        let mut reaching: Vec<&Local> = Vec::new();
        for local in before.iter().rev().take(MAX_LOOKBACK) {
            let is_sure = local.binding.branch.contains(byte);
            if is_sure || local.binding.binder != Binder::Narrowing {
                reaching.push(local);
            }
            if is_sure {
                break;
            }
        }
        let sure = reaching.last().copied();
        let is_in_same_loop = |local: &Local| {
            local.repeat.contains(byte)
                && sure.is_none_or(|sure| sure.binding.from <= local.repeat.start)
        };
        reaching.extend(after.iter().take(MAX_LOOKBACK).filter(|local| {
            local.binding.binder != Binder::Narrowing
                && (before.is_empty() || runs_later || is_in_same_loop(local))
        }));
        let nearest = reaching.first().copied().unwrap_or(self.bindings[0]);
        let declared_at = if nearest.binding.binder.declares() {
            nearest.declared_at
        } else {
            self.bindings[0].declared_at
        };
        let value = match nearest.binding.binder {
            Binder::TypeParameter | Binder::Definition => {
                return semantics.expr(nearest.binding.value);
            }
            // What a test has shown holds no longer once the variable is assigned to.
            Binder::Narrowing => {
                let Binding { from, branch, value, .. } = nearest.binding;
                let undoes = |local: &&&Local| {
                    (from..branch.end).contains(&local.declared_at)
                        && (local.binding.from <= byte || local.repeat.contains(byte))
                };
                let later = self.assigned.iter().take(MAX_LOOKBACK).filter(undoes);
                let values = [value].into_iter().chain(later.map(|local| local.binding.value));
                semantics.add_either(&Vec::from_iter(values))
            }
            Binder::Typed | Binder::OwnSelf => nearest.binding.value,
            _ if scoping.hoists_locals
                && self.bindings[0].binding.binder == Binder::Typed
                && reaching.len() > 1 =>
            {
                self.bindings[0].binding.value
            }
            _ if reaching.len() + self.assigned.len() > MAX_VALUES
                && !scoping.has_uniform_branches =>
            {
                ExprId::UNKNOWN
            }
            _ => {
                let values = reaching
                    .iter()
                    .map(|local| local.binding.value)
                    .chain(self.assigned.iter().map(|local| local.binding.value));
                semantics.add_either(&Vec::from_iter(values.take(MAX_VALUES)))
            }
        };
        let value = match self.fillings.get(&declared_at) {
            Some(&by) => semantics.add(Expr::Filled { of: value, by }),
            None => value,
        };
        Expr::Local { declared_at, value }
    }
}

fn add_bound(semantics: &mut Semantics, parameter: ExprId, bound: ExprId) {
    if let Expr::TypeParameter { name, bounds } = semantics.expr(parameter) {
        let bounds = semantics.add_list(&[semantics.list(bounds), &[bound]].concat());
        semantics.replace(parameter, Expr::TypeParameter { name, bounds });
    }
}

fn assign_to_top_level(facts: &mut Facts, name: &str, value: ExprId) {
    let Some(&index) = facts.children_named(None, name).first() else { return };
    if let Some(variable) = facts.definitions.get_mut(index as usize)
        && variable.kind.is_value()
        && !variable.shape.is(Mark::Typed)
    {
        variable.shape.value = facts.semantics.add_either(&[variable.shape.value, value]);
    }
}

/// Whether a type that is defined within `scope` lies around `byte`.
fn is_in_inner_type(facts: &Facts, byte: u32, scope: Span) -> bool {
    facts
        .outward(facts.enclosing_at(byte))
        .any(|outer| outer.kind.is_type() && scope.contains(outer.place.byte))
}

/// Whether a local is a parameter in a type's header, and the type's member of that name is meant:
/// the one that the parameter itself declares, or in a method any.
fn yields_to_member(facts: &Facts, local: &Local, byte: u32) -> bool {
    let scope = local.binding.scope;
    let Some(holder) = facts.enclosing_at(scope.start) else { return false };
    let around = facts.numbered(holder);
    if !around.kind.is_type() || around.span.end != scope.end || !scope.contains(around.place.byte)
    {
        return false;
    }
    facts.children_named(Some(holder), local.name).iter().any(|member| {
        facts.numbered(*member).place.byte == local.declared_at
            || facts.function_around(facts.enclosing_at(byte)).is_some()
    })
}
