//! Selectors: short paths from one syntax node to others.
//!
//! They do the work of tree-sitter's queries, which take up to 200 ms to compile.
//!
//! | step | goes to |
//! | --- | --- |
//! | `name`, `name*` | the first child in that field, or all of them |
//! | `*` | the named children, or with a filter all children |
//! | `^`, `^^`, `$` | the first, second or last named child, comments aside |
//! | `^+$` | the first and the last |
//! | `@name` | the node itself, if it is in that field of its parent (only before any other step) |
//! | `a+b` | the first child in each of these fields |
//! | `<`, `>` | the sibling before or after, even a keyword (slow, so not for calls) |
//! | `.`, `..` | the node itself, or its parent (only before any other step) |
//!
//! A step may end in a filter on the kind, `:a,b`, on any other kind, `:!a,b`, or on the text, `=a,b`. Steps are joined by
//! `/`. Of several paths joined by `|`, the first that finds anything counts, and of those joined by `&` all do.
//! In a text, `¦` stands for `|`, `∕` for `/` and `⅋` for `&`.

use std::num::NonZeroU16;
use std::ops::ControlFlow;

use tree_sitter::{Language, Node};

use super::nodes::{At, text_of};

/// The alternatives, each of which is one or more paths.
pub struct Selector(Vec<Vec<Vec<Step>>>);

struct Step {
    axis: Axis,
    kinds: Vec<&'static str>,
    /// The kinds are those that do not pass.
    is_negated: bool,
    texts: Vec<String>,
}

enum Axis {
    /// Grammars share rules, so one may lack the field.
    Field(Option<NonZeroU16>),
    WholeField(Option<NonZeroU16>),
    Fields(Vec<NonZeroU16>),
    InField(Option<NonZeroU16>),
    Children,
    Nth(usize),
    Last,
    Ends,
    Before,
    After,
    Here,
    Parent,
}

impl Selector {
    pub fn compile(selector: &'static str, grammar: &Language) -> Self {
        let path =
            |path: &'static str| path.split('/').map(|step| Step::compile(step, grammar)).collect();
        let paths = |paths: &'static str| paths.split('&').map(path).collect();
        Self(selector.split_terminator('|').map(paths).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn first<'tree>(&self, at: At<'_, 'tree>) -> Option<Node<'tree>> {
        self.0
            .iter()
            .find_map(|paths| follow_each(paths, at, &mut ControlFlow::Break).break_value())
    }

    pub fn all<'tree>(&self, at: At<'_, 'tree>) -> Vec<Node<'tree>> {
        self.at_most(usize::MAX, at).unwrap_or_default()
    }

    /// `None` if it finds more than `limit` nodes.
    pub fn at_most<'tree>(&self, limit: usize, at: At<'_, 'tree>) -> Option<Vec<Node<'tree>>> {
        let mut nodes = Vec::new();
        for paths in &self.0 {
            let mut keep = |node| {
                nodes.push(node);
                if nodes.len() > limit {
                    ControlFlow::Break(node)
                } else {
                    ControlFlow::Continue(())
                }
            };
            follow_each(paths, at, &mut keep).continue_value()?;
            if !nodes.is_empty() {
                break;
            }
        }
        Some(nodes)
    }

    pub fn for_each<'tree>(&self, at: At<'_, 'tree>, mut each: impl FnMut(Node<'tree>)) {
        for paths in &self.0 {
            let mut has_found = false;
            let _ = follow_each(paths, at, &mut |node| {
                has_found = true;
                each(node);
                ControlFlow::Continue(())
            });
            if has_found {
                return;
            }
        }
    }
}

type Flow<'tree> = ControlFlow<Node<'tree>>;

fn follow_each<'tree>(
    paths: &[Vec<Step>],
    at: At<'_, 'tree>,
    found: &mut dyn FnMut(Node<'tree>) -> Flow<'tree>,
) -> Flow<'tree> {
    paths.iter().try_for_each(|path| follow(path, at, found))
}

fn sibling<'tree>(
    node: Node<'tree>,
    next: fn(&Node<'tree>) -> Option<Node<'tree>>,
) -> Option<Node<'tree>> {
    std::iter::successors(next(&node), next).find(|sibling| !sibling.is_extra())
}

fn follow<'tree>(
    path: &[Step],
    at: At<'_, 'tree>,
    found: &mut dyn FnMut(Node<'tree>) -> Flow<'tree>,
) -> Flow<'tree> {
    let Some((step, rest)) = path.split_first() else { return found(at.node) };
    let mut go_on = |next: At<'_, 'tree>| {
        if step.admits(next) { follow(rest, next, found) } else { ControlFlow::Continue(()) }
    };
    let mut enter = |child| go_on(at.inner(child));
    let node = at.node;
    // A wildcard pattern has no name in some grammars, but it takes up a position.
    let is_plain = |child: &Node| {
        if child.is_named() {
            !child.is_extra()
        } else {
            child.byte_range().len() == 1 && child.kind() == "_"
        }
    };
    match step.axis {
        Axis::Field(id) => {
            id.and_then(|id| node.child_by_field_id(id.get())).into_iter().try_for_each(enter)
        }
        Axis::WholeField(None) => ControlFlow::Continue(()),
        Axis::WholeField(Some(id)) => {
            node.children_by_field_id(id, &mut node.walk()).try_for_each(enter)
        }
        Axis::Fields(ref ids) => {
            ids.iter().filter_map(|id| node.child_by_field_id(id.get())).try_for_each(enter)
        }
        Axis::InField(id) => match (id, at.ancestors.last()) {
            (Some(id), Some(parent)) if parent.child_by_field_id(id.get()) == Some(node) => {
                go_on(at)
            }
            _ => ControlFlow::Continue(()),
        },
        Axis::Children => {
            let is_filtered = !step.kinds.is_empty() && !step.is_negated || !step.texts.is_empty();
            node.children(&mut node.walk())
                .filter(|child| is_filtered || is_plain(child))
                .try_for_each(enter)
        }
        Axis::Nth(index) => node
            .children(&mut node.walk())
            .filter(is_plain)
            .nth(index)
            .into_iter()
            .try_for_each(enter),
        Axis::Last => node
            .children(&mut node.walk())
            .filter(is_plain)
            .last()
            .into_iter()
            .try_for_each(&mut enter),
        Axis::Ends => {
            let children: Vec<_> = node.children(&mut node.walk()).filter(is_plain).collect();
            children.first().into_iter().chain(children.last()).copied().try_for_each(enter)
        }
        Axis::Before => sibling(node, Node::prev_sibling).into_iter().try_for_each(enter),
        Axis::After => sibling(node, Node::next_sibling).into_iter().try_for_each(enter),
        Axis::Here => go_on(at),
        Axis::Parent => match at.parent() {
            Some(parent) => go_on(parent),
            None => ControlFlow::Continue(()),
        },
    }
}

impl Step {
    /// The axis, the kinds and the texts.
    fn split(step: &str) -> (&str, &str, &str) {
        let (step, texts) = step.split_once('=').unwrap_or((step, ""));
        let (axis, kinds) = step.split_once(':').unwrap_or((step, ""));
        (axis, kinds, texts)
    }

    fn compile(step: &'static str, grammar: &Language) -> Self {
        let (axis, kinds, texts) = Self::split(step);
        let axis = match axis {
            "*" => Axis::Children,
            "^" => Axis::Nth(0),
            "^^" => Axis::Nth(1),
            "$" => Axis::Last,
            "<" => Axis::Before,
            ">" => Axis::After,
            "." => Axis::Here,
            ".." => Axis::Parent,
            "^+$" => Axis::Ends,
            fields if fields.contains('+') => Axis::Fields(
                fields.split('+').filter_map(|field| grammar.field_id_for_name(field)).collect(),
            ),
            field if field.starts_with('@') => {
                Axis::InField(grammar.field_id_for_name(&field[1..]))
            }
            field => match field.strip_suffix('*') {
                Some(field) => Axis::WholeField(grammar.field_id_for_name(field)),
                None => Axis::Field(grammar.field_id_for_name(field)),
            },
        };
        let texts = texts
            .split_terminator(',')
            .map(|text| text.replace('¦', "|").replace('∕', "/").replace('⅋', "&"))
            .collect();
        let (kinds, is_negated) =
            kinds.strip_prefix('!').map_or((kinds, false), |kinds| (kinds, true));
        Self { axis, kinds: kinds.split_terminator(',').collect(), is_negated, texts }
    }

    fn admits(&self, at: At) -> bool {
        (self.kinds.is_empty() || self.kinds.contains(&at.node.kind()) != self.is_negated)
            && (self.texts.is_empty()
                || self.texts.iter().any(|text| text == text_of(at.node, at.text)))
    }
}

/// The fields and the node kinds that a selector names.
#[cfg(test)]
pub fn names_in_selector(selector: &'static str) -> (Vec<&'static str>, Vec<&'static str>) {
    let (mut fields, mut kinds) = (Vec::new(), Vec::new());
    for step in selector.split(['|', '&', '/']) {
        let (axis, filter, _) = Step::split(step);
        let names = axis.split('+').map(|field| field.trim_matches(['@', '*']));
        fields.extend(names.filter(|field| field.starts_with(char::is_alphabetic)));
        kinds.extend(filter.trim_start_matches('!').split_terminator(','));
    }
    (fields, kinds)
}
