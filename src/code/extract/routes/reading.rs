//! Finding the arguments that a framework's rule points at.

use tree_sitter::Node;

use super::routing::WrittenPath;
use super::spelling::{tidy_path, verb_in_name, verbs_in};
use crate::code::extract::invocation::{Arguments, Invocation};
use crate::code::extract::lexical::is_word_char;
use crate::code::extract::nodes::{At, text_of};
use crate::code::extract::walker::Walker;
use crate::code::languages::frameworks::rules::{Framework, RouteRule, RouteSyntax};
use crate::code::languages::rules::CallPart;

/// How far along a chain an option is looked for, and how many pieces a path may be joined of.
const MAX_STEPS: usize = 8;
/// How many of the definitions before a path may be the constant that it names.
const MAX_CONSTANTS: usize = 256;
/// A longer text is no path.
pub const MAX_PATH: usize = 512;

/// One call under one rule.
pub struct RouteReading<'r, 'a, 'tree> {
    pub framework: &'static Framework,
    pub rule: &'static RouteRule,
    pub call: Invocation<'a, 'tree>,
    pub arguments: &'r Arguments<'tree>,
    pub at: At<'r, 'tree>,
}

impl<'a> Walker<'a> {
    pub(super) fn has_what_it_needs(&self, reading: &RouteReading) -> bool {
        reading.rule.needs.is_empty() || self.argument(reading, reading.rule.needs).is_some()
    }

    pub(super) fn argument<'tree>(
        &self,
        reading: &RouteReading<'_, '_, 'tree>,
        terms: &str,
    ) -> Option<Node<'tree>> {
        let Arguments { positional, keyed } = reading.arguments;
        terms.split_terminator('|').find_map(|term| match (term, term.parse::<usize>()) {
            (_, Ok(position)) => positional.get(position).copied(),
            ("$", _) => positional.last().copied(),
            ("=>key", _) if positional.is_empty() => Some(keyed.first()?.0),
            ("=>value", _) if positional.is_empty() => Some(keyed.first()?.1),
            _ if term.starts_with('.') => self.chained_arguments(reading.at, &term[1..]),
            _ => self.value_of(reading.arguments, term).or_else(|| {
                let mut options = positional.iter().filter(|node| {
                    reading.rule.site != RouteSyntax::Record
                        && matches!(self.part(**node), Some(CallPart::List | CallPart::Record))
                });
                options.find_map(|options| self.value_of(&self.items(*options), term))
            }),
        })
    }

    /// What a literal argument says.
    pub(super) fn option(&self, reading: &RouteReading, terms: &str) -> Option<&'a str> {
        self.literal(self.argument(reading, terms)?)
    }

    /// What the literals in a list say.
    pub(super) fn options(&self, reading: &RouteReading, terms: &str) -> Option<Vec<&'a str>> {
        let items = self.items(self.argument(reading, terms)?).positional;
        let inner = items.into_iter().flat_map(|item| self.items(item).positional);
        Some(inner.filter_map(|item| self.literal(item)).collect())
    }

    fn value_of<'tree>(&self, arguments: &Arguments<'tree>, key: &str) -> Option<Node<'tree>> {
        Some(arguments.keyed.iter().find(|(written, _)| self.unquoted(*written) == key)?.1)
    }

    fn chained_arguments<'tree>(&self, at: At<'_, 'tree>, name: &str) -> Option<Node<'tree>> {
        let chain =
            std::iter::successors(self.next_in_chain(at), |(at, _)| self.next_in_chain(*at));
        let (_, call) = chain.take(MAX_STEPS).find(|(_, call)| call.name == name)?;
        call.node.named_children(&mut call.node.walk()).last()
    }

    /// `None` if the rule has them at a position, and there are none.
    pub(super) fn verbs(&self, reading: &RouteReading) -> Option<Vec<&'static str>> {
        let (rule, is_record) = (reading.rule, reading.rule.site == RouteSyntax::Record);
        let listed = self.argument(reading, rule.verbs).map(|node| text_of(node, self.text));
        match verbs_in(listed.unwrap_or_default()) {
            verbs if !verbs.is_empty() => Some(verbs),
            _ if is_record || rule.verbs.starts_with(|c: char| c.is_ascii_digit()) => None,
            _ if listed.is_some() => Some(vec!["ANY"]),
            _ => Some(vec![verb_in_name(reading.call.name).unwrap_or(rule.default_verb)]),
        }
    }

    /// One for each item, where the argument is a list.
    pub(super) fn paths(&self, reading: &RouteReading) -> Vec<WrittenPath<'a>> {
        let argument = self.argument(reading, reading.rule.path);
        let items = argument.map(|node| self.items(node).positional).unwrap_or_default();
        items.into_iter().filter_map(|node| self.path(node)).collect()
    }

    /// The part of a prefix that is known.
    pub(super) fn prefix(&self, reading: &RouteReading) -> &'a str {
        self.paths(reading).first().map_or("", |path| if path.is_spelt { path.text } else { "" })
    }

    fn path(&self, node: Node) -> Option<WrittenPath<'a>> {
        let (mut text, mut is_spelt, mut pending) = (String::new(), false, vec![node]);
        for _ in 0..MAX_STEPS * 2 {
            let Some(piece) = pending.pop() else { break };
            if self.part(piece) == Some(CallPart::Joined) {
                let pieces = Vec::from_iter(piece.named_children(&mut piece.walk()));
                pending.extend(pieces.into_iter().rev());
            } else if let Some(spelt) =
                self.literal(piece).or_else(|| self.constant(self.reference(piece)?))
            {
                text += &self.with_constants(&spelt[..spelt.floor_char_boundary(MAX_PATH + 4)]);
                is_spelt = true;
            } else {
                text.extend(["{", self.reference(piece)?, "}"]);
            }
        }
        if !pending.is_empty() || text.len() > MAX_PATH || text.contains(char::is_control) {
            return None;
        }
        let text = self.composed.keep(tidy_path(&text));
        Some(WrittenPath { text, byte: node.start_byte(), is_spelt })
    }

    /// Puts in the value of each `${NAME}` that is a constant of this file.
    fn with_constants(&self, spelt: &str) -> String {
        let mut text = spelt.to_owned();
        for (name, _) in spelt.split("${").skip(1).filter_map(|rest| rest.split_once('}')) {
            if let Some(value) = self.constant(name)
                && text.len().max(value.len()) <= MAX_PATH
            {
                text = text.replacen(&format!("${{{name}}}"), value, 1);
            }
        }
        text
    }

    /// The text of a name, or of a path of names.
    pub(super) fn reference(&self, node: Node) -> Option<&'a str> {
        let text = text_of(node, self.text);
        let is_path = text.len() <= MAX_PATH
            && text.starts_with(|c: char| !c.is_ascii_digit())
            && text.chars().all(|c| is_word_char(c) || ".:\\$".contains(c));
        let is_constant = ["nil", "null", "None", "undefined", "true", "false"].contains(&text);
        if is_path && !is_constant && self.part(node).is_none() { Some(text) } else { None }
    }

    /// The string that a definition of this file gives to the name.
    fn constant(&self, name: &str) -> Option<&'a str> {
        let mut earlier = self.facts.definitions.iter().rev().take(MAX_CONSTANTS);
        let found = earlier.find(|found| found.name == name && found.kind.is_value())?;
        let (_, value) = found.span.of(self.text).split_once('=')?;
        let quotes = ['"', '\'', '`'];
        let value =
            value.trim().trim_end_matches(';').strip_prefix(quotes)?.strip_suffix(quotes)?;
        if value.contains(quotes) { None } else { Some(value) }
    }
}
