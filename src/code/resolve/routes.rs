//! The routes that serve a request, under the prefixes that other files mount them at, and their
//! handlers.

use std::cmp::Reverse;

use super::file_routes::{ServingExport, exports_serving};
use super::position::Callee;
use super::resolver::Resolver;
use super::value::{Env, ModuleRef, Value, definitions_in};
use crate::code::facts::Spelling;
use crate::code::languages::frameworks::FRAMEWORKS;
use crate::code::layout::FileId;
use crate::code::request::{HttpRequest, RouteFit, under_mounts};
use crate::code::semantics::{Expr, Mark, MountSite, RouteSite};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::test_files::is_beside_the_product;
use crate::code::{Gaps, Language, Span, Symbol, Wanted};
use crate::error::{Error, Result};

/// A route that serves a request, with the definitions that handle it.
pub struct ServingRoute {
    /// Its signature has the whole path.
    pub route: Symbol,
    pub definition: DefId,
    pub handlers: Vec<DefId>,
    /// Otherwise the request has a prefix that nothing in the project explains.
    pub is_certain: bool,
}

impl ServingRoute {
    /// The last handler, since those before it are middleware. One without a name is the route's own text.
    pub fn code(&self) -> DefId {
        self.handlers.last().copied().unwrap_or(self.definition)
    }
}

/// A router, as the place where it is made.
type RouterPlace = (FileId, u32);

/// A mount, with the text that it puts under its prefix.
struct ResolvedMount<'s> {
    file: FileId,
    site: MountSite<'s>,
    inner: (FileId, Span),
}

impl ResolvedMount<'_> {
    fn holds(&self, (file, byte): RouterPlace) -> bool {
        self.inner.0 == file && self.inner.1.contains(byte)
    }
}

/// The routes in the snapshot's scope that suit the request best.
pub fn serving(snapshot: &Snapshot, request: &HttpRequest) -> Result<(Vec<ServingRoute>, Gaps)> {
    let has_frameworks = |id: &FileId| {
        FRAMEWORKS.iter().any(|framework| framework.family == snapshot.language(*id).family())
    };
    let files: Vec<_> = snapshot.layout.ids().filter(has_frameworks).collect();
    let (files, mut gaps) = snapshot.scan(&files, Wanted::All, |id, facts| {
        (id, facts.semantics.routes.len() + facts.semantics.mounts.len())
    })?;
    let files = Vec::from_iter(files.into_iter().filter(|(_, count)| *count > 0).map(|(id, _)| id));
    let mounts: Vec<_> =
        files.iter().flat_map(|file| Resolver::new(snapshot, *file).mounts()).collect();

    let mut candidates = Vec::new();
    for file in files {
        if snapshot.is_in_scope(snapshot.layout.file(file)) {
            for site in &snapshot.facts(file).semantics.routes {
                candidates.extend(RouteCandidate::of(snapshot, request, file, site, &mounts));
            }
        }
    }
    for export in exports_serving(snapshot, request) {
        let ServingExport { file, verb, path, fit, handler } = export;
        let cause = RouteCause::Export(handler);
        candidates.push(RouteCandidate { file, cause, verb, path, is_mounted_path: true, fit });
    }
    let closeness = |candidate: &RouteCandidate| (candidate.fit.likeness, candidate.fit.is_whole);
    let best = candidates.iter().map(closeness).max();
    candidates.retain(|candidate| Some(closeness(candidate)) == best);
    candidates.sort_by_key(|candidate| {
        let is_beside = is_beside_the_product(&snapshot.layout.path_from_root(candidate.file));
        (is_beside, Reverse((candidate.fit, candidate.is_mounted_path)))
    });
    let found = Vec::from_iter(
        candidates.iter().filter_map(|candidate| candidate.describe(snapshot, &mounts)),
    );
    if let (None, Some(nameless)) = (found.first(), candidates.first()) {
        let file = &snapshot.layout.file(nameless.file).path;
        return Err(Error::new(format!(
            "{file} serves {}, by an export that is no definition",
            request.path
        ))
        .hint(format!("`source {file}:1-80` shows its lines")));
    }
    // A route that suits the request as well would spell the same last word.
    if let Some(best) = found.first() {
        let family = snapshot.language(best.definition.file).family();
        gaps.retain(|path| Language::of_name(path).is_none_or(|it| it.family() == family));
        let mut words = request.path.rsplit('/').filter(|word| !word.is_empty());
        if let Some(word) = words.find(|word| best.route.signature.contains(word)) {
            snapshot.drop_gaps_without(&mut gaps, &[word]);
        }
    }
    Ok((found, gaps))
}

/// A route that may serve a request.
struct RouteCandidate<'s> {
    file: FileId,
    cause: RouteCause<'s>,
    verb: &'s str,
    /// Of the paths that the route has, the one that suits the request best.
    path: String,
    /// The path has the prefixes of the route's mounts, and is not just the route's own.
    is_mounted_path: bool,
    fit: RouteFit,
}

/// What makes something a route.
#[derive(Clone, Copy)]
enum RouteCause<'s> {
    /// A call or an annotation gives its path.
    Site(&'s RouteSite<'s>),
    /// The file's path is the route's, and the file exports this handler, or one without a name.
    Export(Option<DefId>),
}

impl<'s> RouteCandidate<'s> {
    fn of(
        snapshot: &'s Snapshot,
        request: &HttpRequest,
        file: FileId,
        site: &'s RouteSite<'s>,
        mounts: &[ResolvedMount],
    ) -> Option<Self> {
        let outer = |origin: RouterPlace| {
            let around =
                mounts.iter().filter(|mount| !mount.site.is_handler && mount.holds(origin));
            around.map(|mount| (mount.site.prefix, (mount.file, mount.site.origin))).collect()
        };
        let name = snapshot.facts(file).numbered(site.index).name;
        let (verb, own) = name.split_once(' ').unwrap_or_default();
        // The route's own name finds it too, but after a route that has this as its whole path.
        let mut best = request.fit(verb, own).map(|fit| (fit, false, own.to_owned()));
        for (path, _) in under_mounts(own, (file, site.origin), outer) {
            if let Some(fit) = request.fit(verb, &path) {
                best = best.max(Some((fit, true, path)));
            }
        }
        let (fit, is_mounted_path, path) = best?;
        Some(Self { file, cause: RouteCause::Site(site), verb, path, is_mounted_path, fit })
    }

    fn describe(&self, snapshot: &Snapshot, mounts: &[ResolvedMount]) -> Option<ServingRoute> {
        let whole = format!("{} /{}", self.verb, self.path.trim_start_matches('/'));
        let (definition, mut handlers) = match self.cause {
            RouteCause::Site(site) => (
                DefId { file: self.file, index: site.index },
                Resolver::new(snapshot, self.file).handlers(site.index),
            ),
            RouteCause::Export(handler) => (handler?, Vec::new()),
        };
        let mut route = snapshot.symbol(definition);
        match self.cause {
            RouteCause::Site(site) => {
                route.signature = route.signature.replacen(&route.name, &whole, 1);
                if handlers.is_empty() {
                    handlers = implementations(snapshot, self.file, site, mounts);
                }
            }
            RouteCause::Export(_) => route.signature = format!("{whole} => {}", route.name),
        }
        Some(ServingRoute { route, definition, handlers, is_certain: self.fit.is_whole })
    }
}

/// The definitions that take a description of the route, or their members with its key.
fn implementations(
    snapshot: &Snapshot,
    file: FileId,
    route: &RouteSite,
    mounts: &[ResolvedMount],
) -> Vec<DefId> {
    let taking =
        mounts.iter().filter(|mount| mount.site.is_handler && mount.holds((file, route.origin)));
    let handler = |mount: &ResolvedMount| {
        let facts = snapshot.facts(mount.file);
        let outer = facts.enclosing_at(mount.site.origin)?;
        let index = facts.children_named(Some(outer), route.key).first().copied().unwrap_or(outer);
        Some(DefId { file: mount.file, index })
    };
    taking.filter_map(handler).collect()
}

impl<'s> Resolver<'s> {
    fn mounts(&mut self) -> Vec<ResolvedMount<'s>> {
        let (file, semantics) = (self.home, self.semantics(self.home));
        let mut mounts = Vec::new();
        for site in &semantics.mounts {
            // A function that makes a router, or is given one, has the routes in its text.
            let named = match semantics.expr(semantics.seen_through(site.target)) {
                Expr::Call { callee, .. } => callee,
                _ => site.target,
            };
            let meaning = self.meaning(file, named, &Env::default());
            let mut definitions = definitions_in(&meaning);
            // An extension method is not resolved on a value of a library's type.
            if definitions.is_empty()
                && let Expr::Member { name, .. } = semantics.expr(named)
            {
                let (family, probe) = (self.family(file), Wanted::Name(name).probe());
                definitions = self.snapshot.definitions(name, family, probe).unwrap_or_default();
                definitions.retain(|id| self.definition(*id).is_extension());
            }
            let definitions = definitions.into_iter();
            let mut inner =
                Vec::from_iter(definitions.map(|id| (id.file, self.definition(id).span)));
            if let Value::Module(ModuleRef::File(module)) = meaning {
                inner.push((module, Span { start: 0, end: u32::MAX }));
            }
            inner.retain(|(inner, span)| *inner != file || !span.contains(site.origin));
            mounts.extend(inner.into_iter().map(|inner| ResolvedMount {
                file,
                site: *site,
                inner,
            }));
        }
        mounts
    }

    fn handlers(&mut self, route: u32) -> Vec<DefId> {
        let calls = self.facts(self.home).calls.iter();
        let links =
            calls.filter(|call| call.spelling == Spelling::Routed && call.enclosing == Some(route));
        let defined = |link| match self.callee(link) {
            Callee::Defined(id) => Some(id),
            Callee::Outside | Callee::Unknown => None,
        };
        let mut handlers: Vec<_> = links.filter_map(defined).collect();
        handlers.retain(|id| {
            let handler = self.definition(*id);
            !handler.kind.is_value() || handler.shape.is(Mark::HoldsFunction)
        });
        handlers
    }
}
