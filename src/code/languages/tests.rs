//! A rule that names a node or a field which its grammar lacks would match nothing, in silence.

use super::rules::NodeRule;
use super::{LANGUAGES, Language};
use crate::code::extract::names_in_selector;

/// Dialects share rules, so a name only has to be in one of the grammars that use the rule.
fn grammars_using(rules: &'static [NodeRule]) -> Vec<tree_sitter::Language> {
    let is_same = |other: &&[NodeRule]| {
        other.len() == rules.len() && other.iter().zip(rules).all(|(a, b)| a.nodes == b.nodes)
    };
    let uses = |language: &&Language| language.rules.iter().any(is_same);
    LANGUAGES.into_iter().filter(uses).map(|language| language.table().grammar.clone()).collect()
}

fn unknown_names(rule: &NodeRule, grammars: &[tree_sitter::Language]) -> Vec<String> {
    let has_node = |kind: &str, is_named| {
        grammars.iter().any(|grammar| grammar.id_for_node_kind(kind, is_named) != 0)
    };
    let mut unknown = Vec::new();
    for node in rule.nodes.split_whitespace() {
        if !has_node(node.trim_matches('\''), !node.starts_with('\'')) {
            unknown.push(format!("node {node}"));
        }
    }
    let selectors = std::cell::RefCell::new(Vec::new());
    rule.map(|selector| selectors.borrow_mut().push(*selector));
    // The defaults of `define` and `call` are for the grammars that have those fields.
    let is_own = |selector: &&str| {
        !["body", "parameters/*", "type_parameters/*", "arguments/*"].contains(selector)
    };
    for (fields, kinds) in selectors.into_inner().into_iter().filter(is_own).map(names_in_selector)
    {
        let lacks_field = |field: &&str| {
            grammars.iter().all(|grammar| grammar.field_id_for_name(field).is_none())
        };
        unknown
            .extend(fields.into_iter().filter(lacks_field).map(|field| format!("field {field}")));
        let lacks_kind = |kind: &&str| !has_node(kind, true) && !has_node(kind, false);
        unknown.extend(kinds.into_iter().filter(lacks_kind).map(|kind| format!("node {kind}")));
    }
    unknown
}

#[test]
fn every_node_and_field_that_a_rule_names_is_in_its_grammar() {
    let mut faults = Vec::new();
    for language in LANGUAGES {
        for rules in language.rules {
            let grammars = grammars_using(rules);
            for rule in *rules {
                let unknown = unknown_names(rule, &grammars);
                faults.extend(unknown.iter().map(|name| {
                    format!("{}: the rule for `{}` names the {name}", language.name, rule.nodes)
                }));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_misspelt_rule_is_found() {
    let rule = super::rules::call("cal", "funktion:identifer");
    let unknown = unknown_names(&rule, &[super::python::PYTHON.table().grammar.clone()]);
    assert_eq!(unknown, ["node cal", "field funktion", "node identifer"]);
}
