//! The routes that one call or one object makes.

use tree_sitter::Node;

use super::handlers::Handler;
use super::reading::RouteReading;
use super::routers::Router;
use super::routing::{Route, WrittenPath};
use super::spelling::verbs_in;
use crate::code::extract::lexical::is_word_char;
use crate::code::extract::unnamed::UnnamedDefinition;
use crate::code::extract::walker::Walker;
use crate::code::languages::rules::CallPart;
use crate::code::{Kind, Span};

impl WrittenPath<'_> {
    /// Whether it may be a route's, and not a key or the name of a setting.
    pub fn suits(&self, reading: &RouteReading, router: &Router) -> bool {
        let is_rooted = self.text.starts_with('/');
        let is_relative = reading.rule.is_relative || router.is_certain;
        let is_pattern = self.text.starts_with(['*', '{']) || self.text.starts_with("${");
        if !self.is_spelt {
            // Where the path is not the first argument, a name there may be a middleware's.
            return router.is_certain && reading.rule.needs.is_empty();
        }
        !self.text.contains("://")
            && (is_rooted || is_relative || is_pattern && router.is_plausible(reading.framework))
    }
}

impl<'a> Walker<'a> {
    pub(super) fn add_endpoint(&mut self, reading: &RouteReading<'_, 'a, '_>) -> Option<()> {
        let RouteReading { framework, rule, call, .. } = *reading;
        let (mut verbs, mut paths) = (self.verbs(reading)?, self.paths(reading));
        let router = self.router_for(reading);
        let mut router = self.with_controller(router, reading);
        router.prefix = router.level(self.option(reading, "on").unwrap_or_default());
        let handler = self.argument(reading, rule.handler);
        // After `route("/a")` a call has only its handler, and perhaps middleware before that.
        let lacks_path = rule.path.is_empty()
            || router.has_whole_path && !paths.iter().any(|path| path.is_spelt)
            || handler.is_some() && handler == self.argument(reading, rule.path);
        if lacks_path {
            let has_own = !router.prefix.is_empty() || rule.path.is_empty();
            if !router.is_certain || !has_own {
                return None;
            }
            paths = vec![WrittenPath { text: "", byte: call.name_start + 1, is_spelt: true }];
        }
        for path in &mut paths {
            if let Some((verb, rest)) = path.text.split_once(' ')
                && let [verb] = verbs_in(verb)[..]
            {
                (verbs, path.text) = (vec![verb], rest.trim_start());
            }
        }
        paths.retain(|path| path.suits(reading, &router));
        let first = *paths.first()?;
        if !self.is_route_on(&router, handler, reading) {
            return None;
        }
        let handler = match handler {
            Some(node) => self.handler(node, &router, reading)?,
            None if framework.infers_controllers => self.inferred_handler(first, &router),
            None if rule.handler.is_empty() => Handler::default(),
            None => return None,
        };
        let span = (self.own_start(&call)..call.node.end_byte()).into();
        for path in paths {
            self.add_routes(&verbs, &router, path, span, &handler);
        }
        Some(())
    }

    /// Tells a router from a client or a map with the same methods.
    fn is_route_on(&self, router: &Router, handler: Option<Node>, reading: &RouteReading) -> bool {
        let framework = reading.framework;
        if router.is_certain {
            return true;
        }
        let written = handler.and_then(|handler| self.literal(handler)).unwrap_or_default();
        if framework.infers_controllers {
            return reading.call.receiver.is_none()
                && framework.action_mark.is_some_and(|mark| written.contains(mark));
        }
        // A client's caller waits for the answer.
        let (before, after) = self.text.split_at(reading.call.node.end_byte());
        let is_awaited = after.trim_start().starts_with(".then")
            || before[..reading.call.node.start_byte()].trim_end().ends_with("await");
        let takes_request = handler.is_some_and(|handler| {
            let mut words = self.lambda_header(handler).split(|c| !is_word_char(c) && c != '{');
            let first = words.find(|word| !["", "async", "function"].contains(word));
            first.is_some_and(|name| framework.requests.contains(&name.trim_start_matches('_')))
        });
        takes_request && !router.is_client(framework)
            || router.is_plausible(framework) && !is_awaited
    }

    /// For an object such as `{method: "GET", path: "/a", handler}`.
    pub(super) fn add_described(&mut self, reading: &RouteReading<'_, 'a, '_>) -> Option<()> {
        let verbs = self.verbs(reading)?;
        let path = self.paths(reading).into_iter().find(|path| path.text.starts_with('/'))?;
        let router = self.routing.routers.named("", path.byte as u32);
        let span: Span = reading.call.node.byte_range().into();
        let written = self.argument(reading, reading.rule.handler);
        let handler = match written {
            Some(node) => self.handler(node, &router, reading)?,
            None => Handler::default(),
        };
        // As the argument of a call in a chain, it describes the definition that the chain makes.
        let mut around = reading.at.outward().take(3);
        let is_argument = around.any(|outer| self.part(outer.node) == Some(CallPart::Carrier));
        if written.is_none() && is_argument && !reading.rule.names.is_empty() {
            return self.describe_enclosing(verbs, path, reading);
        }
        let first = self.routing.routes.len();
        self.add_routes(&verbs, &router, path, span, &handler);
        for route in &mut self.routing.routes[first..] {
            route.definition.key = reading.call.name;
        }
        Some(())
    }

    pub(super) fn add_routes(
        &mut self,
        verbs: &[&'static str],
        router: &Router<'a>,
        path: WrittenPath,
        span: Span,
        handler: &Handler<'a>,
    ) {
        let definition = UnnamedDefinition {
            detail: handler.text,
            link: handler.link.clone(),
            origin: router.origin,
            ..UnnamedDefinition::new("", Kind::Route, path.byte, span)
        };
        let path = self.joined(router.prefix, path.text);
        for verb in verbs {
            self.routing.routes.push(Route { verb, path, definition: definition.clone() });
        }
    }
}
