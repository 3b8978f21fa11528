//! Finding routes, by the rules of the web frameworks.
//!
//! A call that a rule names is read as a [`RouteReading`]. Its receiver leads to a `Router`, which has
//! the prefix. Annotations wait for the end of the walk, when their definitions are known, and so
//! do the routers that are mounted in their own file.

mod annotated;
mod endpoints;
mod handlers;
mod mounts;
mod reading;
mod receivers;
mod resources;
mod routers;
mod routing;
mod spelling;

use super::invocation::Invocation;
use super::nodes::{At, text_of};
use super::table::Rule;
use super::walker::Walker;
use crate::code::languages::frameworks::rules::{Effect, RouteSyntax};
use crate::code::languages::rules::CallPart;
use reading::RouteReading;
use routing::Route;
pub use routing::Routing;

impl<'a> Walker<'a> {
    /// For a node that calls `name`.
    pub fn route_call(&mut self, name: &str, at: At) {
        let rules = self.routing.rules_for(RouteSyntax::Call, name);
        if rules.is_empty() && !self.routing.has_handovers {
            return;
        }
        let Some(call) = self.invocation(at.node) else { return };
        let arguments = self.arguments(&call);
        for (framework, rule) in rules {
            let reading = RouteReading { framework, rule, call, arguments: &arguments, at };
            if self.has_what_it_needs(&reading) && self.follow(&reading).is_some() {
                return;
            }
        }
        if self.routing.has_handovers {
            self.hand_over(&call, &arguments, at);
        }
    }

    /// `None` if the rule does not apply.
    fn follow(&mut self, reading: &RouteReading<'_, 'a, '_>) -> Option<()> {
        match reading.rule.effect {
            Effect::Endpoint => self.add_endpoint(reading),
            Effect::Router | Effect::Group => self.open_group(reading),
            Effect::Mount | Effect::Implementation => self.add_mount(reading),
            Effect::Resources(resources) => self.add_resources(reading, resources),
            Effect::Client | Effect::Handover => None,
        }
    }

    pub fn route_attribute(&mut self, attribute: &Rule, at: At) {
        if self.routing.frameworks.is_empty() {
            return;
        }
        if attribute.name.is_empty() {
            self.route_hidden_attribute(at);
        } else if let Some(call) = self.invocation_by(attribute, at) {
            self.route_annotation(call, at);
        }
    }

    /// What follows the `@` is parsed as a call.
    fn route_hidden_attribute(&mut self, at: At) -> Option<()> {
        let code = text_of(at.node, self.text).strip_prefix('@')?;
        let name = code.split('(').next()?;
        self.routing.rules_for(RouteSyntax::Annotation, name).first()?;
        let mut range = at.node.range();
        (range.start_byte, range.start_point.column) =
            (range.start_byte + 1, range.start_point.column + 1);
        let tree = self.parse_part(range, format!("{code}\n").as_bytes())?;
        let node = tree.root_node().named_child(0)?;
        let call = Invocation { node, name, name_start: range.start_byte, receiver: None };
        self.route_annotation(call, At::alone(node, self.text));
        Some(())
    }

    fn route_annotation<'tree>(&mut self, call: Invocation<'a, 'tree>, at: At<'_, 'tree>) {
        for (framework, rule) in self.routing.rules_for(RouteSyntax::Annotation, call.name) {
            let arguments = &self.arguments(&call);
            self.add_annotation(&RouteReading { framework, rule, call, arguments, at });
        }
    }

    pub fn route_record(&mut self, at: At) {
        if !self.routing.has_records {
            return;
        }
        let arguments = &self.items(at.node);
        let entry = at.parent().and_then(|entry| match self.part_rule(entry)? {
            (CallPart::Keyword, rule) => Some((entry.node, rule.name.first(entry)?)),
            _ => None,
        });
        let (node, name) = entry.map_or((at.node, ""), |(entry, key)| (entry, self.unquoted(key)));
        let call = Invocation { node, name, name_start: node.start_byte(), receiver: None };
        for (framework, rule) in self.routing.rules_for(RouteSyntax::Record, name) {
            let reading = RouteReading { framework, rule, call, arguments, at };
            if self.has_what_it_needs(&reading) && self.add_described(&reading).is_some() {
                return;
            }
        }
    }

    /// The definitions must have their whole spans, and local names must be settled.
    pub fn settle_routes(&mut self) {
        self.settle_annotations();
        for Route { verb, path, mut definition } in self.mounted_routes() {
            let slash = if path.starts_with('/') { "" } else { "/" };
            definition.name = self.composed.keep(format!("{verb} {slash}{path}"));
            definition.link.take_if(|link| self.is_of_variable(link));
            self.unnamed.push(definition);
        }
    }
}
