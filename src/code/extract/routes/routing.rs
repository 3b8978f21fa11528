//! What is kept of a file's routes until the end of the walk.

use super::routers::{Router, Routers};
use crate::code::Language;
use crate::code::extract::unnamed::UnnamedDefinition;
use crate::code::languages::frameworks::FRAMEWORKS;
use crate::code::languages::frameworks::rules::{Effect, Framework, RouteRule, RouteSyntax};
use crate::code::semantics::MountSite;

/// What the walk of one file has learnt about its routes.
#[derive(Default)]
pub struct Routing<'a> {
    pub(super) frameworks: Vec<&'static Framework>,
    pub(super) has_records: bool,
    pub(super) has_handovers: bool,
    pub(super) routers: Routers<'a>,
    /// Until they are settled, their names are only their paths.
    pub(super) routes: Vec<Route<'a>>,
    pub(super) annotations: Vec<Annotation<'a>>,
    pub(super) mounts: Vec<Mount<'a>>,
}

#[derive(Clone)]
pub struct Route<'a> {
    pub verb: &'static str,
    pub path: &'a str,
    pub definition: UnnamedDefinition<'a>,
}

/// An annotation that a rule names, such as `@GetMapping("/a")`.
pub struct Annotation<'a> {
    pub rule: &'static RouteRule,
    pub verbs: Vec<&'static str>,
    pub paths: Vec<WrittenPath<'a>>,
    pub router: Router<'a>,
    /// Where it ends.
    pub end: usize,
    /// The index of what it describes, unless that is the next definition.
    pub described: Option<u32>,
}

/// A call that puts a router under a prefix.
pub struct Mount<'a> {
    pub site: MountSite<'a>,
    /// The name of what is mounted, and where that stands.
    pub name: &'a str,
    pub byte: u32,
}

#[derive(Clone, Copy)]
pub struct WrittenPath<'a> {
    /// What is not known stands in braces.
    pub text: &'a str,
    pub byte: usize,
    /// Some of it is a string.
    pub is_spelt: bool,
}

impl Routing<'_> {
    pub fn of(language: &Language, text: &str) -> Self {
        let holds = |sign: &&str| memchr::memmem::find(text.as_bytes(), sign.as_bytes()).is_some();
        let is_used = |framework: &&Framework| {
            framework.family == language.family()
                && (framework.signs.is_empty() || framework.signs.iter().any(holds))
        };
        let frameworks: Vec<_> = FRAMEWORKS.into_iter().filter(is_used).collect();
        let rules = || frameworks.iter().flat_map(|framework| framework.rules);
        Self {
            has_records: rules().any(|rule| rule.site == RouteSyntax::Record),
            has_handovers: rules().any(|rule| matches!(rule.effect, Effect::Handover)),
            frameworks,
            ..Self::default()
        }
    }

    pub(super) fn rules_for(
        &self,
        site: RouteSyntax,
        name: &str,
    ) -> Vec<(&'static Framework, &'static RouteRule)> {
        let mut found = Vec::new();
        for framework in &self.frameworks {
            let is_for = |rule: &&RouteRule| {
                rule.site == site
                    && (rule.names.contains(&name)
                        || site == RouteSyntax::Record && rule.names.is_empty())
            };
            found.extend(framework.rules.iter().filter(is_for).map(|rule| (*framework, rule)));
        }
        found
    }
}
