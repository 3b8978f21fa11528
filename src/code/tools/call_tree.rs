//! `definition --calls --depth N`: what some functions call, what that calls, and so on.

use rustc_hash::FxHashSet;

use crate::code::callees::Callees;
use crate::code::name::AskedName;
use crate::code::resolve::{Implementation, Implementations, Resolver, Targets, WantedBase};
use crate::code::semantics::Mark;
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::test_files::is_beside_the_product;
use crate::code::{Gaps, Kind};
use crate::error::Result;
use crate::text::some_of;

/// More functions than this below the first are no longer an overview.
const MAX_FUNCTIONS: usize = 30;
const MAX_NAMED: usize = 8;

pub struct CallTree {
    /// Each function once, the nearest first.
    pub nodes: Vec<CallNode>,
    /// It says where the tree was cut, and how to go on.
    pub summary: Option<String>,
}

pub struct CallNode {
    pub function: DefId,
    pub callees: Callees,
    /// It is 1 for what was asked for.
    pub depth: u32,
    /// Only possible calls lead to it.
    pub is_possible: bool,
}

impl CallTree {
    pub fn of(snapshot: &Snapshot, roots: &[DefId], depth: u32, gaps: &mut Gaps) -> Result<Self> {
        let roots = match depth {
            1 => roots.to_vec(),
            _ => roots.iter().flat_map(|root| with_code(snapshot, *root)).collect(),
        };
        let mut seen = FxHashSet::from_iter(roots.iter().copied());
        let mut level = Vec::from_iter(roots.iter().map(|root| (*root, false)));
        let (mut nodes, mut left_out) = (Vec::new(), Vec::new());
        for distance in 1..=depth {
            let mut next = Vec::new();
            for (function, is_possible) in level {
                if distance > 1 && nodes.len() >= roots.len() + MAX_FUNCTIONS {
                    let definition = snapshot.definition(function);
                    left_out.push(snapshot.facts(function.file).qualified(definition));
                    continue;
                }
                let callees = Callees::of(snapshot, function);
                if distance < depth {
                    let below = below(snapshot, &callees, gaps)?;
                    next.extend(below.into_iter().map(|(id, is_own)| (id, is_own || is_possible)));
                }
                // Its name in its caller's row says all that there is to say.
                if distance == 1 || !callees.is_empty() {
                    nodes.push(CallNode { function, callees, depth: distance, is_possible });
                }
            }
            next.sort_by_key(|(_, is_possible)| *is_possible);
            next.retain(|(function, _)| seen.insert(*function));
            if next.is_empty() {
                break;
            }
            level = next;
        }
        let summary = left_out.first().map(|_| {
            let names = some_of(&left_out, MAX_NAMED);
            format!("cut after {MAX_FUNCTIONS} functions. To go on, ask for {names}")
        });
        Ok(Self { nodes, summary })
    }
}

/// A class stands for its methods.
fn with_code(snapshot: &Snapshot, root: DefId) -> Vec<DefId> {
    let mut methods = Vec::new();
    if snapshot.definition(root).kind.is_type() {
        for (definition, index) in snapshot.facts(root.file).definitions.iter().zip(0..) {
            if definition.enclosing == Some(root.index) && definition.kind.is_callable() {
                methods.push(DefId { index, ..root });
            }
        }
    }
    if methods.is_empty() { vec![root] } else { methods }
}

/// The functions that the calls may run, each with whether that is only possible.
fn below(snapshot: &Snapshot, callees: &Callees, gaps: &mut Gaps) -> Result<Vec<(DefId, bool)>> {
    let mut functions = Vec::new();
    for &(callee, _) in &callees.resolved {
        let definition = snapshot.definition(callee);
        if definition.shape.is(Mark::Declaration) {
            let bodies = implementations(snapshot, callee, gaps)?;
            functions.extend(bodies.iter().map(|body| (*body, bodies.len() > 1)));
        } else if definition.kind.is_type() {
            let constructors = Resolver::new(snapshot, callee.file).constructors_of(callee);
            functions.extend(constructors.into_iter().map(|id| (id, false)));
        } else {
            functions.push((callee, false));
            if definition.kind == Kind::Method && !definition.shape.is(Mark::Constructor) {
                functions.extend(
                    implementations(snapshot, callee, gaps)?.into_iter().map(|id| (id, true)),
                );
            }
        }
    }
    let possible = callees.possible.iter().map(|(id, _)| id).chain(&callees.handlers);
    functions.extend(possible.map(|id| (*id, true)));
    Ok(functions)
}

/// The product's methods that implement or override one.
fn implementations(snapshot: &Snapshot, method: DefId, gaps: &mut Gaps) -> Result<Vec<DefId>> {
    let name = snapshot.definition(method).simple_name();
    let (namesakes, unread) = snapshot.all_definitions(name)?;
    gaps.merge(unread);
    let targets = Targets::new(snapshot, &AskedName::plain(name), &[method]);
    let base = WantedBase { name, qualifier: None, definitions: &[method], arguments: Vec::new() };
    let mut bodies = Vec::new();
    for found in Implementations::of(snapshot, &targets, &base, &namesakes, gaps)?.certain {
        if let Implementation::Defined(id) = found
            && !is_beside_the_product(&snapshot.layout.path_from_root(id.file))
        {
            bodies.push(id);
        }
    }
    Ok(bodies)
}
