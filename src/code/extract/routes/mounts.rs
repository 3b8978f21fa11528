//! Routers that are put under a prefix. Those of the same file get it into their routes' names,
//! and the others are noted for the resolver.

use tree_sitter::Node;

use super::reading::RouteReading;
use super::routers::Router;
use super::routing::{Mount, Route};
use crate::code::Span;
use crate::code::extract::invocation::{Arguments, Invocation};
use crate::code::extract::lower::ReadAs;
use crate::code::extract::nodes::At;
use crate::code::extract::walker::Walker;
use crate::code::languages::frameworks::rules::Effect;
use crate::code::request;
use crate::code::semantics::{Expr, ExprId, MountSite};

/// Each route is tried against each mount of its file, so later mounts are left to the resolver.
const MAX_MOUNTS: usize = 256;

impl<'a> Walker<'a> {
    pub(super) fn add_mount(&mut self, reading: &RouteReading<'_, 'a, '_>) -> Option<()> {
        let rule = reading.rule;
        let (mut inner, mut prefix) = (self.argument(reading, rule.handler)?, self.prefix(reading));
        if !rule.through.is_empty() {
            let call = self.invocation(inner)?;
            let arguments = self.arguments(&call).positional;
            match arguments[..] {
                _ if call.name != rule.through => return None,
                // Go's `StripPrefix` has the prefix itself.
                [own, last] if rule.path.is_empty() => (prefix, inner) = (self.literal(own)?, last),
                _ => inner = *self.items(*arguments.first()?).positional.first()?,
            }
        }
        let outer = self.router_for(reading);
        let is_handler = matches!(rule.effect, Effect::Implementation);
        if !is_handler && !outer.is_plausible(reading.framework) {
            return None;
        }
        let router =
            Router { prefix: self.joined(outer.prefix, prefix), is_certain: true, ..outer };
        if !is_handler {
            self.enter_group(reading, router);
        }
        // The routes in a list or a function are read where they are written.
        if let Some((name, target)) = self.mounted(inner, reading.at) {
            let byte = inner.start_byte() as u32;
            let origin = if is_handler { byte } else { router.origin };
            let site = MountSite { prefix: router.prefix, origin, target, is_handler };
            self.routing.mounts.push(Mount { site, name, byte });
        }
        Some(())
    }

    /// The name and the expression of a router, or of the module or function that has its routes.
    fn mounted(&mut self, mut node: Node, from: At) -> Option<(&'a str, ExprId)> {
        if let Some(path) = self.literal(node) {
            return Some((path, self.add(Expr::Module { path })));
        }
        if self.reference(node).is_none() {
            let call = self.invocation(node)?;
            // Koa mounts `router.routes()`.
            match call.receiver {
                Some(receiver) if call.name == "routes" => node = receiver,
                _ => return Some((call.name, self.lower(node, from, ReadAs::Value))),
            }
        }
        let name = self.reference(node)?;
        Some((name.strip_suffix(".urls").unwrap_or(name), self.lower(node, from, ReadAs::Value)))
    }

    pub(super) fn mount_alias(&mut self, name: &'a str, router: &Router<'a>, byte: usize) {
        let Router { prefix, origin, .. } = *router;
        let site = MountSite { prefix, origin, target: ExprId::UNKNOWN, is_handler: false };
        self.routing.mounts.push(Mount { site, name, byte: byte as u32 });
    }

    /// For a call that no rule names.
    pub(super) fn hand_over(&mut self, call: &Invocation<'a, '_>, arguments: &Arguments, at: At) {
        let receiver = call.receiver.map(|receiver| self.router_at(receiver));
        let given = arguments.positional.iter().filter(|node| self.part(**node).is_none());
        let given: Vec<_> = given.copied().collect();
        let mut routers = given.into_iter().map(|node| self.router_at(node)).chain(receiver);
        if let Some(router) = routers.find(|router| router.is_certain && !router.prefix.is_empty())
        {
            let Router { prefix, origin, .. } = router;
            let target = self.lower_at(at, ReadAs::Value);
            let site = MountSite { prefix, origin, target, is_handler: false };
            self.routing.mounts.push(Mount { site, name: call.name, byte: call.name_start as u32 });
        }
    }

    /// The text that holds what a mount names, if that is in this file.
    fn own_target(&self, mount: &Mount) -> Option<Span> {
        if let Some(variable) = self.routing.routers.variable(mount.name, mount.byte) {
            return Some(variable.value);
        }
        let name = mount.name.rsplit('.').next()?;
        match self.facts.named(name) {
            [only] if name == mount.name || self.facts.numbered(*only).owner.is_some() => {
                Some(self.facts.numbered(*only).span)
            }
            _ => None,
        }
    }

    /// The file's routes, each once for every place where the file mounts it.
    pub(super) fn mounted_routes(&mut self) -> Vec<Route<'a>> {
        let mut own = Vec::new();
        for mount in std::mem::take(&mut self.routing.mounts) {
            match self.own_target(&mount) {
                Some(span) if !mount.site.is_handler && own.len() < MAX_MOUNTS => {
                    if !span.contains(mount.site.origin) {
                        own.push((span, mount.site));
                    }
                }
                _ => self.facts.semantics.mounts.push(mount.site),
            }
        }
        // What is mounted on a router of this file lies under that router's prefix too.
        for site in std::mem::take(&mut self.facts.semantics.mounts) {
            for (prefix, origin) in self.under_mounts(site.prefix, site.origin, &own) {
                let origin = if site.is_handler { site.origin } else { origin };
                self.facts.semantics.mounts.push(MountSite { prefix, origin, ..site });
            }
        }
        let mut routes = Vec::new();
        for route in std::mem::take(&mut self.routing.routes) {
            for (path, origin) in self.under_mounts(route.path, route.definition.origin, &own) {
                let mut mounted = Route { path, ..route.clone() };
                mounted.definition.origin = origin;
                routes.push(mounted);
            }
        }
        routes
    }

    fn under_mounts(
        &self,
        path: &'a str,
        origin: u32,
        mounts: &[(Span, MountSite)],
    ) -> Vec<(&'a str, u32)> {
        let outer = |origin: u32| {
            let around = mounts.iter().filter(move |(span, _)| span.contains(origin));
            around.map(|(_, site)| (site.prefix, site.origin)).collect()
        };
        let paths = request::under_mounts(path, origin, outer).into_iter();
        paths.map(|(path, origin)| (self.composed.keep(path), origin)).collect()
    }
}
