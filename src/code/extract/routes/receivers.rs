//! Following a receiver to its router: through chains, variables and the groups around it.

use tree_sitter::Node;

use super::reading::{MAX_PATH, RouteReading};
use super::routers::{Router, RouterVariable};
use crate::code::Span;
use crate::code::extract::invocation::Invocation;
use crate::code::extract::nodes::{At, text_of};
use crate::code::extract::scope::ScopeKind;
use crate::code::extract::walker::Walker;
use crate::code::languages::frameworks::rules::{Effect, RouteSyntax};
use crate::code::languages::rules::CallPart;
use crate::code::request::join_paths;

/// A variable gets no router from a longer chain of calls.
const MAX_CHAIN: usize = 256;

impl<'a> Walker<'a> {
    pub(super) fn joined(&self, prefix: &str, path: &str) -> &'a str {
        let joined = join_paths(prefix, path);
        self.composed.keep(&joined[..joined.floor_char_boundary(MAX_PATH * 2)])
    }

    /// The router that a call is made on.
    pub(super) fn router_for(&mut self, reading: &RouteReading) -> Router<'a> {
        let Some(receiver) = reading.call.receiver else {
            let mut router = self.routing.routers.named("", reading.call.name_start as u32);
            // A file that another draws in has its routes at the top.
            router.is_certain |=
                reading.framework.infers_controllers && reading.at.ancestors.len() == 1;
            return router;
        };
        self.router_at(receiver)
    }

    /// The router that an expression gives.
    pub(super) fn router_at(&mut self, node: Node) -> Router<'a> {
        let (mut chain, mut next) = (Vec::new(), Some(node));
        let mut router = loop {
            let Some(node) = next else {
                let first: Option<&Invocation> = chain.last();
                let (root, byte) = first.map_or(("", 0), |call| (call.name, call.name_start));
                break Router {
                    root,
                    is_certain: false,
                    ..self.routing.routers.named("", byte as u32)
                };
            };
            if let Some(known) = self.routing.routers.results.get(&node.byte_range().into()) {
                break *known;
            }
            // Ruby's `Rails.application.routes` consists of calls.
            let call = if self.reference(node).is_some() { None } else { self.invocation(node) };
            let Some(call) = call else {
                let name = text_of(node, self.text);
                let name = &name[name.ceil_char_boundary(name.len().saturating_sub(MAX_PATH))..];
                break self.routing.routers.named(name, node.start_byte() as u32);
            };
            next = call.receiver;
            chain.push(call);
        };
        for call in chain.into_iter().rev() {
            let at = At::alone(call.node, self.text);
            let mut rules = self.routing.rules_for(RouteSyntax::Call, call.name).into_iter();
            // The first rule that applies decides, and a mount gives back the router that it is on.
            let arguments = &self.arguments(&call);
            let deciding = rules.find_map(|(framework, rule)| {
                let reading = RouteReading { framework, rule, call, arguments, at };
                if self.has_what_it_needs(&reading) { Some(reading) } else { None }
            });
            if let Some(reading) = deciding
                && matches!(reading.rule.effect, Effect::Router | Effect::Group)
            {
                router = self.grouped(router, &reading);
            }
            self.routing.routers.results.insert(call.node.byte_range().into(), router);
        }
        router
    }

    /// The router for the routes within a group.
    pub(super) fn grouped(&self, mut router: Router<'a>, reading: &RouteReading) -> Router<'a> {
        if matches!(reading.rule.effect, Effect::Router) {
            let origin = reading.call.name_start as u32;
            router = Router { origin, is_certain: true, ..Router::default() };
        }
        router.is_certain = router.is_plausible(reading.framework);
        router.has_whole_path = reading.rule.is_whole_path;
        let prefix = self.prefix(reading);
        router.prefix = self.joined(router.level(reading.call.name), prefix);
        router.shallow_prefix = self.joined(router.shallow_prefix, prefix);
        router.is_shallow |= reading.call.name == "shallow" || self.is_shallow(reading);
        self.with_controller(router, reading)
    }

    pub(super) fn with_controller(
        &self,
        mut router: Router<'a>,
        reading: &RouteReading,
    ) -> Router<'a> {
        if let Some(module) = self.option(reading, reading.rule.module) {
            router.module = self.joined(router.module, module);
        }
        let controller = self.argument(reading, reading.rule.controller);
        router.controller =
            controller.and_then(|node| self.class_named(node)).unwrap_or(router.controller);
        router
    }

    pub(super) fn open_group(&mut self, reading: &RouteReading<'_, 'a, '_>) -> Option<()> {
        let outer = self.router_for(reading);
        let mut router = self.grouped(outer, reading);
        if let Some(alias) = self.option(reading, reading.rule.alias) {
            let value: Span = reading.call.node.byte_range().into();
            let is_certain = router.is_certain;
            router = Router { origin: value.start, is_certain, ..Router::default() };
            let scope = (0..self.text.len()).into();
            self.routing.routers.bind(alias, RouterVariable { scope, value, router });
        }
        self.enter_group(reading, router);
        self.bind_result(reading.at);
        Some(())
    }

    /// Makes `router` that of the routes in the call's arguments and block.
    pub(super) fn enter_group(&mut self, reading: &RouteReading, router: Router<'a>) {
        let mut arguments = reading.arguments.positional.iter();
        let lambda = arguments.find(|node| self.part(**node) == Some(CallPart::Lambda));
        let parameters = lambda.map_or("", |lambda| self.lambda_header(*lambda));
        let span: Span = (reading.call.name_start + 1..reading.call.node.end_byte()).into();
        self.routing.routers.open_group(span, parameters, router);
    }

    /// Notes the variable that is given the result of the chain which this call lies in.
    fn bind_result(&mut self, at: At) -> Option<()> {
        let chain = std::iter::successors(Some(at), |at| Some(self.next_in_chain(*at)?.0));
        let top = chain.take(MAX_CHAIN).last()?;
        let mut outward = top.outward().take(3);
        let holder = outward.find(|outer| self.part(outer.node) != Some(CallPart::Carrier))?;
        let (CallPart::Holder, rule) = self.part_rule(holder)? else { return None };
        let name = self.reference(rule.name.first(holder)?)?;
        let value: Span = top.node.byte_range().into();
        // A field outlives the method that sets it, and a top-level variable its own definition.
        let is_local = !name.contains('.') && self.scope.kind == ScopeKind::Function;
        let scope = if is_local { self.scope.block } else { (0..self.text.len()).into() };
        let router = self.router_at(top.node);
        self.routing.routers.bind(name, RouterVariable { scope, value, router });
        Some(())
    }
}
