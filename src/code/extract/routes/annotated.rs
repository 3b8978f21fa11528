//! The routes that annotations make of a method, under the prefix that others give its class.

use rustc_hash::FxHashMap;

use super::handlers::Handler;
use super::reading::RouteReading;
use super::routers::Router;
use super::routing::{Annotation, WrittenPath};
use crate::code::extract::lexical::is_word_char;
use crate::code::extract::walker::Walker;
use crate::code::languages::frameworks::rules::Effect;
use crate::code::semantics::Expr;
use crate::code::{Definition, Kind};

/// The most routes of one method.
const MAX_ROUTES: usize = 64;

impl<'a> Walker<'a> {
    pub(super) fn add_annotation(&mut self, reading: &RouteReading<'_, 'a, '_>) -> Option<()> {
        let (rule, router) = (reading.rule, self.router_for(reading));
        let mut paths = self.paths(reading);
        // Without a prefix from a class, only the path tells `@app.patch` from `@mock.patch`.
        if matches!(rule.effect, Effect::Endpoint) && !rule.is_relative {
            paths.retain(|path| path.suits(reading, &router) || path.text.is_empty());
            if reading.call.receiver.is_none()
                || paths.is_empty()
                || !router.is_plausible(reading.framework)
            {
                return None;
            }
        }
        let (verbs, end) = (self.verbs(reading)?, reading.call.node.end_byte());
        let annotation = Annotation { rule, verbs, paths, router, end, described: None };
        self.routing.annotations.push(annotation);
        Some(())
    }

    /// Makes a route whose handler is the definition around the walk.
    pub(super) fn describe_enclosing(
        &mut self,
        verbs: Vec<&'static str>,
        path: WrittenPath<'a>,
        reading: &RouteReading,
    ) -> Option<()> {
        let (rule, described) = (reading.rule, Some(self.scope.enclosing?));
        let router = Router { origin: path.byte as u32, ..Router::default() };
        let annotation = Annotation { rule, verbs, paths: vec![path], router, end: 0, described };
        self.routing.annotations.push(annotation);
        Some(())
    }

    pub(super) fn settle_annotations(&mut self) {
        let annotations = std::mem::take(&mut self.routing.annotations);
        let mut by_definition = FxHashMap::<u32, Vec<&Annotation>>::default();
        for annotation in &annotations {
            let (definitions, end) = (&self.facts.definitions, annotation.end as u32);
            let next = definitions.partition_point(|found| found.place.byte < end);
            let is_of_next = definitions.get(next).is_some_and(|found| found.span.start < end);
            if annotation.described.is_some() || is_of_next {
                let index = annotation.described.unwrap_or(next as u32);
                by_definition.entry(index).or_default().push(annotation);
            }
        }
        let mut indexes = Vec::from_iter(by_definition.keys().copied());
        indexes.sort_unstable();
        for index in indexes {
            let outer = self.facts.numbered(index).enclosing;
            let of_class = outer.and_then(|outer| by_definition.get(&outer));
            self.add_annotated(index, &by_definition[&index], of_class.map_or(&[], Vec::as_slice));
        }
    }

    fn add_annotated(&mut self, index: u32, own: &[&Annotation<'a>], of_class: &[&Annotation<'a>]) {
        let method = self.facts.numbered(index).clone();
        let class = self.facts.outward(method.enclosing).next().cloned();
        let is_group = |it: &Annotation| matches!(it.rule.effect, Effect::Group);
        let is_prefix = method.kind.is_type() && own.iter().any(|it| is_group(it));
        if is_prefix || of_class.iter().any(|it| matches!(it.rule.effect, Effect::Client)) {
            return;
        }
        let groups = of_class.iter().filter(|it| is_group(it)).flat_map(|it| &it.paths);
        let mut prefixes: Vec<_> = groups.map(|path| path.text).take(MAX_ROUTES).collect();
        let has_prefix = !prefixes.is_empty();
        if !has_prefix {
            prefixes.push("");
        }
        let endpoints = own.iter().filter(|it| matches!(it.rule.effect, Effect::Endpoint));
        let endpoints = Vec::from_iter(endpoints.take(MAX_ROUTES));
        // In `[HttpGet] [Route("a")]` one has the verb and the other the path.
        let (bare, with_paths): (Vec<&Annotation>, Vec<&Annotation>) =
            endpoints.into_iter().copied().partition(|it| it.paths.is_empty());
        let shared: Vec<_> = bare.iter().flat_map(|it| it.verbs.iter().copied()).collect();
        let is_open = |it: &Annotation| it.verbs == ["ANY"] && !shared.is_empty();
        let bare = if with_paths.iter().any(|it| is_open(it)) { Vec::new() } else { bare };
        let mut count = 0;
        for annotation in bare.into_iter().chain(with_paths) {
            let Annotation { rule, end, .. } = *annotation;
            let mut paths = annotation.paths.clone();
            if paths.is_empty() {
                let text = match (rule.convention, &class) {
                    (Some((base, path)), Some(class)) if !has_prefix && has_base(class, base) => {
                        path
                    }
                    _ => "",
                };
                paths.push(WrittenPath { text, byte: end, is_spelt: true });
            }
            let verbs = if is_open(annotation) { &shared } else { &annotation.verbs };
            for (prefix, path) in
                prefixes.iter().flat_map(|it| paths.iter().map(move |path| (it, path)))
            {
                count += 1;
                if count > MAX_ROUTES {
                    return;
                }
                let is_rooted = rule.may_leave_prefix && path.text.starts_with(['/', '~']);
                let text = self
                    .joined(if is_rooted { "" } else { prefix }, path.text.trim_start_matches('~'));
                let text = &with_names(text, class.as_ref(), &method);
                let callee = self.add(Expr::Defined(index));
                let link = Some(self.link(method.name, path.byte, callee));
                let (path, handler) =
                    (WrittenPath { text, ..*path }, Handler { text: method.name, link });
                self.add_routes(verbs, &annotation.router, path, method.span, &handler);
            }
        }
    }
}

fn has_base(class: &Definition, base: &str) -> bool {
    class.kind == Kind::Class
        && class.signature.split(|c| !is_word_char(c)).any(|word| word == base)
}

/// Fills in ASP.NET's placeholders.
fn with_names(path: &str, class: Option<&Definition>, method: &Definition) -> String {
    let controller = class.map_or("", |class| class.name.trim_end_matches("Controller"));
    let action = method.name.trim_end_matches("Async");
    path.replace("[controller]", controller)
        .replace("[Controller]", controller)
        .replace("[action]", action)
}
