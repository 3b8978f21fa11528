//! The vocabulary in which a web framework's rules are written.
//!
//! A rule applies to the calls or annotations with one of its names, and the first that finds what
//! it needs wins. It points at arguments with these terms, of which several are joined by `|`:
//!
//! | term | argument |
//! | --- | --- |
//! | `0`, `1`, `$` | the first, second or last without a key |
//! | `prefix` | the one with that key, also within an argument such as `{prefix: "/a"}` |
//! | `=>key`, `=>value` | either side of `"/a" => "b"` |
//! | `.Methods` | all those of a later call in the same chain |

/// How a web framework's calls and annotations declare routes.
pub struct Framework {
    /// The family of the languages that it is written in.
    pub family: &'static str,
    /// Only a file that holds one of these is read for it. Without any, every file is.
    pub signs: &'static [&'static str],
    /// How the names of routers end, in lower case. Without any, every name but a client's will do.
    /// The empty name stands for a call without a receiver.
    pub routers: &'static [&'static str],
    /// A function whose first parameter has one of these names is a handler on any receiver.
    pub requests: &'static [&'static str],
    /// What joins a class and its method in a string that names a handler.
    pub action_mark: Option<char>,
    /// Such a string gives `OrdersController` as `orders`, and may be left out.
    pub infers_controllers: bool,
    pub rules: &'static [RouteRule],
}

impl Framework {
    pub const fn new(
        family: &'static str,
        signs: &'static [&'static str],
        rules: &'static [RouteRule],
    ) -> Self {
        Self {
            family,
            signs,
            routers: &[],
            requests: &[],
            action_mark: None,
            infers_controllers: false,
            rules,
        }
    }
}

/// The functions of the same names say what each means.
#[derive(Clone, Copy)]
pub enum Effect {
    Endpoint,
    Router,
    Group,
    Mount,
    Implementation,
    Resources(&'static Resources),
    Client,
    Handover,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RouteSyntax {
    Call,
    Annotation,
    Record,
}

/// The routes that one call stands for.
pub struct Resources {
    pub actions: &'static [ResourceAction],
    /// The segment for one item, where `@` is the resource's name in the singular. It is empty if
    /// there is only one item.
    pub item: &'static str,
    /// That segment in the routes of what is nested in the resource.
    pub outer_item: &'static str,
}

pub struct ResourceAction {
    /// The controller's method. Without it, the class is the handler.
    pub name: &'static str,
    pub verbs: &'static [&'static str],
    /// It follows the resource's path, and `@` is the segment for one item.
    pub path: &'static str,
}

pub const fn action(
    name: &'static str,
    verbs: &'static [&'static str],
    path: &'static str,
) -> ResourceAction {
    ResourceAction { name, verbs, path }
}

/// The methods of the same names say what each field is for.
#[derive(Clone, Copy)]
pub struct RouteRule {
    pub names: &'static [&'static str],
    pub effect: Effect,
    pub site: RouteSyntax,
    pub path: &'static str,
    pub verbs: &'static str,
    pub default_verb: &'static str,
    pub handler: &'static str,
    pub module: &'static str,
    pub controller: &'static str,
    pub alias: &'static str,
    pub through: &'static str,
    pub needs: &'static str,
    pub convention: Option<(&'static str, &'static str)>,
    pub is_relative: bool,
    pub may_leave_prefix: bool,
    pub is_whole_path: bool,
}

const fn rule(names: &'static [&'static str], effect: Effect) -> RouteRule {
    RouteRule {
        names,
        effect,
        site: RouteSyntax::Call,
        path: "0",
        verbs: "",
        default_verb: "ANY",
        handler: "",
        module: "",
        controller: "",
        alias: "",
        through: "",
        needs: "",
        convention: None,
        is_relative: false,
        may_leave_prefix: false,
        is_whole_path: false,
    }
}

/// A route. Its verb is the one in the call's name or before the path, and its handler comes last.
pub const fn endpoint(names: &'static [&'static str]) -> RouteRule {
    rule(names, Effect::Endpoint).handler("$")
}

/// Makes a new router, whose routes start with `prefix`.
pub const fn router(names: &'static [&'static str], prefix: &'static str) -> RouteRule {
    rule(names, Effect::Router).path(prefix)
}

/// Adds to the prefix, for the routes on its result and for those in its arguments or its block.
/// As an annotation it does so for the methods of its class.
pub const fn group(names: &'static [&'static str], prefix: &'static str) -> RouteRule {
    rule(names, Effect::Group).path(prefix)
}

/// Puts the routes of `inner`, which may lie in another file, under a prefix.
pub const fn mount(
    names: &'static [&'static str],
    prefix: &'static str,
    inner: &'static str,
) -> RouteRule {
    rule(names, Effect::Mount).path(prefix).handler(inner)
}

/// The definition around the call handles the routes that its first argument describes.
pub const fn implementation(names: &'static [&'static str]) -> RouteRule {
    rule(names, Effect::Implementation).path("").handler("0")
}

/// The usual routes of a collection. It reads the options `only`, `except`, `path`, `param`,
/// `shallow` and `concerns`.
pub const fn resources(names: &'static [&'static str], routes: &'static Resources) -> RouteRule {
    rule(names, Effect::Resources(routes))
}

/// Marks a type whose annotations describe requests that it sends.
pub const fn client(names: &'static [&'static str]) -> RouteRule {
    rule(names, Effect::Client).annotation()
}

/// A function that is called with a group, or on one, adds its routes under the group's prefix.
pub const fn handover() -> RouteRule {
    rule(&[], Effect::Handover)
}

impl RouteRule {
    /// It is an annotation of the handler or its class.
    pub const fn annotation(self) -> Self {
        Self { site: RouteSyntax::Annotation, handler: "", ..self }
    }

    /// It is an object whose entries count as arguments. The names, if any, are those of its key.
    pub const fn record(self) -> Self {
        Self { site: RouteSyntax::Record, handler: "handler", ..self }
    }

    pub const fn path(self, path: &'static str) -> Self {
        Self { path, ..self }
    }

    /// The argument that lists the verbs.
    pub const fn verbs(self, verbs: &'static str) -> Self {
        Self { verbs, ..self }
    }

    pub const fn default_verb(self, default_verb: &'static str) -> Self {
        Self { default_verb, ..self }
    }

    pub const fn handler(self, handler: &'static str) -> Self {
        Self { handler, ..self }
    }

    /// The module that the group's controllers lie in.
    pub const fn module(self, module: &'static str) -> Self {
        Self { module, ..self }
    }

    /// The class whose methods the routes name.
    pub const fn controller(self, controller: &'static str) -> Self {
        Self { controller, ..self }
    }

    /// The name by which the group is mounted. Its routes count only where it is.
    pub const fn alias(self, alias: &'static str) -> Self {
        Self { alias, ..self }
    }

    /// What is mounted is the first argument of a call of this name.
    pub const fn through(self, through: &'static str) -> Self {
        Self { through, ..self }
    }

    /// An argument without which the rule does not apply.
    pub const fn needs(self, needs: &'static str) -> Self {
        Self { needs, ..self }
    }

    /// The path where none is written, in a class with this base.
    pub const fn convention(self, base: &'static str, path: &'static str) -> Self {
        Self { convention: Some((base, path)), ..self }
    }

    /// The path need not start with a slash.
    pub const fn relative(self) -> Self {
        Self { is_relative: true, ..self }
    }

    /// The group's prefix is the whole path, so the calls on it take only middleware and a handler.
    pub const fn whole_path(self) -> Self {
        Self { is_whole_path: true, ..self }
    }

    /// A path that starts with `/` or `~/` does without its class's prefix.
    pub const fn may_leave_prefix(self) -> Self {
        Self { may_leave_prefix: true, ..self }
    }
}
