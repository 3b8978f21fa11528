//! A language's rules, compiled against its grammar and indexed by node kind.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::nodes::At;
use super::select::Selector;
use crate::code::languages::rules::{self, Flag, NodeAction, RuleRole};

/// How deep a name may lie in declarators, patterns and paths.
const MAX_NAME_DEPTH: usize = 24;

pub type Rule = rules::NodeRule<Selector>;

pub struct Table {
    pub grammar: tree_sitter::Language,
    /// A rule is compiled when a node first needs it, since a short file needs few.
    rules: Vec<(&'static rules::NodeRule, OnceLock<Rule>)>,
    /// For each node kind, the position of its rules in `groups`.
    kinds: Vec<u16>,
    groups: Vec<KindRules>,
    /// Calls can only be told from variables by knowing the variables.
    pub needs_locals: bool,
}

#[derive(Default)]
struct KindRules {
    /// For each role, the positions of the rules.
    by_role: [Vec<u16>; RuleRole::COUNT],
    is_word: bool,
    is_watched: bool,
}

#[derive(Clone, Copy)]
pub struct FoundName<'tree> {
    pub node: Node<'tree>,
    pub qualifier: Option<Node<'tree>>,
    /// The qualifier is a type or a module.
    pub is_scoped: bool,
    pub is_callable: bool,
    /// The methods that the qualifier passes through.
    pub implied: &'static str,
}

impl Table {
    pub fn compile(grammar: tree_sitter::Language, rules: &[&'static [rules::NodeRule]]) -> Self {
        let rules: Vec<_> =
            rules.iter().copied().flatten().map(|rule| (rule, OnceLock::new())).collect();
        let mut groups = vec![KindRules::default()];
        let mut by_name = FxHashMap::default();
        for (position, (rule, _)) in (0..).zip(&rules) {
            for kind in rule.nodes.split_whitespace() {
                let group = *by_name
                    .entry((kind.trim_matches('\''), !kind.starts_with('\'')))
                    .or_insert_with(|| {
                        groups.push(KindRules::default());
                        groups.len() as u16 - 1
                    });
                let group = &mut groups[usize::from(group)];
                group.is_word |= matches!(rule.action, NodeAction::Word) && rule.when.is_empty();
                group.is_watched |=
                    matches!(rule.action, NodeAction::Part(part) if part.is_watched());
                for role in rule.action.roles() {
                    group.by_role[*role as usize].push(position);
                }
            }
        }
        let kinds = (0..grammar.node_kind_count() as u16)
            .map(|id| {
                let name = grammar.node_kind_for_id(id).unwrap_or_default();
                by_name.get(&(name, grammar.node_kind_is_named(id))).copied().unwrap_or(0)
            })
            .collect();
        let needs_locals = rules.iter().any(|(rule, _)| rule.is(Flag::Unbound));
        Self { grammar, rules, kinds, groups, needs_locals }
    }

    fn group(&self, kind: u16) -> &KindRules {
        &self.groups[usize::from(self.kinds.get(usize::from(kind)).copied().unwrap_or(0))]
    }

    /// The rules that answer one question about nodes of a kind, whatever their conditions.
    pub fn rules(&self, role: RuleRole, kind: u16) -> impl Iterator<Item = &Rule> {
        self.group(kind).by_role[role as usize].iter().map(|position| {
            let (rule, compiled) = &self.rules[usize::from(*position)];
            compiled.get_or_init(|| rule.map(|selector| Selector::compile(selector, &self.grammar)))
        })
    }

    /// The first rule that applies.
    pub fn rule(&self, role: RuleRole, at: At) -> Option<&Rule> {
        self.rules(role, at.node.kind_id()).find(|rule| rule.applies(at))
    }

    pub fn has_notes(&self, kind: u16) -> bool {
        !self.group(kind).by_role[RuleRole::Noting as usize].is_empty()
    }

    pub fn is_watched(&self, kind: u16) -> bool {
        self.group(kind).is_watched
    }

    pub fn is_word(&self, kind: u16) -> bool {
        self.group(kind).is_word
    }

    /// The names in the nodes that `selector` finds.
    pub fn names<'tree>(&self, selector: &Selector, at: At<'_, 'tree>) -> Vec<FoundName<'tree>> {
        let mut names = Vec::new();
        selector.for_each(at, |node| self.descend(FoundName::bare(node), at, 0, &mut names));
        names
    }

    /// The names in a node.
    pub fn names_in<'tree>(&self, at: At<'_, 'tree>) -> Vec<FoundName<'tree>> {
        self.names_from(at.node, at)
    }

    /// The names in a node that a selector has found from `from`.
    pub fn names_from<'tree>(
        &self,
        node: Node<'tree>,
        from: At<'_, 'tree>,
    ) -> Vec<FoundName<'tree>> {
        let mut names = Vec::new();
        self.descend(FoundName::bare(node), from, 0, &mut names);
        names
    }

    fn descend<'tree>(
        &self,
        found: FoundName<'tree>,
        at: At<'_, 'tree>,
        depth: usize,
        names: &mut Vec<FoundName<'tree>>,
    ) {
        let parent = [at.node];
        let ancestors = if found.node == at.node { at.ancestors } else { &parent };
        let at = At { node: found.node, ancestors, ..at };
        match self.rule(RuleRole::Naming, at) {
            _ if depth > MAX_NAME_DEPTH => {}
            Some(rule) if matches!(rule.action, NodeAction::Through) => {
                let mut inner = FoundName {
                    is_callable: found.is_callable || rule.is(Flag::Callable),
                    ..found
                };
                if let Some(qualifier) = rule.owner.first(at) {
                    (inner.qualifier, inner.is_scoped) = (Some(qualifier), rule.is(Flag::Scoped));
                    inner.implied = rule.text;
                }
                rule.name.for_each(at, |node| {
                    self.descend(FoundName { node, ..inner }, at, depth + 1, names)
                });
            }
            // A name that the parser made up to recover from an error is empty.
            _ if found.node.byte_range().is_empty() => {}
            Some(_) => names.push(found),
            // A rule may select a keyword or an operator as the name.
            None if !found.node.is_named() && !matches!(found.node.kind(), "," | "_") => {
                names.push(found)
            }
            None => {}
        }
    }
}

impl<'tree> FoundName<'tree> {
    fn bare(node: Node<'tree>) -> Self {
        Self { node, qualifier: None, is_scoped: false, is_callable: false, implied: "" }
    }
}

impl Rule {
    pub fn applies(&self, at: At) -> bool {
        let holds = |condition: &Selector| condition.is_empty() || condition.first(at).is_some();
        holds(&self.when) && holds(&self.also) && self.unless.first(at).is_none()
    }
}
