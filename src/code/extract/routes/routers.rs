//! Routers, and the variables and groups that hold them.

use rustc_hash::FxHashMap;

use crate::code::Span;
use crate::code::extract::lexical::is_word_char;
use crate::code::languages::frameworks::rules::Framework;

/// Bounds the search among the groups around a route, and among a variable's namesakes.
const MAX_LOOKBACK: usize = 64;

/// How the names of things end that send requests or look up keys, with a router's methods.
const CLIENTS: &str = "client axios http https rest ky got agent request requests session cache map \
    store storage mock mocker mapper page cy $";

/// What holds for the routes that are declared on one value, or within one group.
#[derive(Clone, Copy, Default)]
pub struct Router<'a> {
    pub prefix: &'a str,
    /// The byte where it is made, or else used. A mount finds its routes by this.
    pub origin: u32,
    /// The name at the start of its chain.
    pub root: &'a str,
    /// The framework has made it, whatever it is called.
    pub is_certain: bool,
    /// Its routes add nothing to the prefix, as after `route("/a")`.
    pub has_whole_path: bool,
    pub module: &'a str,
    pub controller: &'a str,
    /// Within a resource, the paths of one item and of all.
    pub member: &'a str,
    pub collection: &'a str,
    /// The prefix without the resources around, and whether an item's routes start there.
    pub shallow_prefix: &'a str,
    pub is_shallow: bool,
}

/// The routers that the walk has seen so far.
#[derive(Default)]
pub struct Routers<'a> {
    /// By the span of the call that gives it.
    pub results: FxHashMap<Span, Router<'a>>,
    variables: FxHashMap<&'a str, Vec<RouterVariable<'a>>>,
    groups: Vec<OpenGroup<'a>>,
}

#[derive(Clone, Copy)]
pub struct RouterVariable<'a> {
    pub scope: Span,
    /// The text that gives it its value.
    pub value: Span,
    pub router: Router<'a>,
}

struct OpenGroup<'a> {
    span: Span,
    /// Those of the function that it takes.
    parameters: &'a str,
    router: Router<'a>,
}

impl<'a> Router<'a> {
    /// The prefix of the routes that are declared for one item of the resource around, or for all.
    pub fn level(&self, name: &str) -> &'a str {
        match name {
            "member" if !self.member.is_empty() => self.member,
            "collection" if !self.collection.is_empty() => self.collection,
            _ => self.prefix,
        }
    }

    fn last_name(&self) -> String {
        let name = self.root.rsplit(|c| !is_word_char(c) && c != '$').next().unwrap_or_default();
        name.trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase()
    }

    pub fn is_client(&self, framework: &Framework) -> bool {
        let name = self.last_name();
        // Go's own router is called by the package's name.
        let is_package = framework.routers.is_empty() && name == "http";
        !self.is_certain && !is_package && CLIENTS.split(' ').any(|end| name.ends_with(end))
    }

    pub fn is_plausible(&self, framework: &Framework) -> bool {
        let name = self.last_name();
        match framework.routers {
            _ if self.is_certain => true,
            [] => !self.is_client(framework),
            ends if name.is_empty() => ends.contains(&""),
            ends => ends.iter().any(|end| !end.is_empty() && name.ends_with(end)),
        }
    }
}

impl<'a> Routers<'a> {
    pub fn bind(&mut self, name: &'a str, variable: RouterVariable<'a>) {
        self.variables.entry(name).or_default().push(variable);
    }

    /// Makes `router` that of the routes within `span`, whose function has these parameters.
    pub fn open_group(&mut self, span: Span, parameters: &'a str, router: Router<'a>) {
        while self.groups.pop_if(|group| group.span.end <= span.start).is_some() {}
        self.groups.push(OpenGroup { span, parameters, router });
    }

    pub fn variable(&self, name: &str, byte: u32) -> Option<&RouterVariable<'a>> {
        let mut namesakes = self.variables.get(name)?.iter().rev().take(MAX_LOOKBACK);
        namesakes.find(|variable| variable.scope.contains(byte) && !variable.value.contains(byte))
    }

    /// What a name means at a byte. The empty name is the receiver of a call that has none.
    pub fn named(&self, root: &'a str, byte: u32) -> Router<'a> {
        let variable = self.variable(root, byte);
        let around = self.groups.iter().rev().take(MAX_LOOKBACK);
        let mut around = around.filter(|group| {
            group.span.contains(byte) && variable.is_none_or(|it| it.value.start < group.span.start)
        });
        let is_given = |group: &&OpenGroup| {
            let name = root.trim_start_matches('$');
            root.is_empty() || group.parameters.split(|c| !is_word_char(c)).any(|word| word == name)
        };
        match (around.clone().find(is_given), variable, around.next()) {
            (Some(group), ..) => group.router,
            (None, Some(variable), _) => variable.router,
            (None, None, Some(group)) => Router { root, is_certain: false, ..group.router },
            (None, None, None) => Router { root, origin: byte, ..Router::default() },
        }
    }
}
