//! The routes that a JavaScript file has by its path alone.

use super::verbs::{ANY, VERBS};
use crate::code::semantics::Import;

const ACTION_VERBS: [&str; 4] = ["POST", "PUT", "PATCH", "DELETE"];

/// A framework that makes routes of files.
#[derive(Clone, Copy)]
pub enum FileRouter {
    Next,
    Remix,
    SvelteKit,
}

/// What a file serves, if it has the exports.
///
/// `app/orders/[id]/route.ts` has the path `/orders/{id}`, whose `GET` is served by the export `GET`.
pub struct FileRoute {
    pub path: String,
    /// Each verb with an export that serves it. Those that run first come first.
    pub exports: Vec<(&'static str, &'static str)>,
}

impl FileRouter {
    /// The one that a `package.json` with this text depends on.
    pub fn of_manifest(text: &str) -> Option<Self> {
        let signs = [
            ("\"next\"", Self::Next),
            ("\"@remix-run/", Self::Remix),
            ("\"@react-router/", Self::Remix),
            ("\"@sveltejs/kit\"", Self::SvelteKit),
        ];
        signs.into_iter().find(|(sign, _)| text.contains(sign)).map(|(_, router)| router)
    }

    /// `file` is the path from the package's folder.
    pub fn route_of(self, file: &str) -> Option<FileRoute> {
        let (file, _extension) = file.rsplit_once('.')?;
        let steps = Vec::from_iter(file.strip_prefix("src/").unwrap_or(file).split('/'));
        let by_verb = Vec::from_iter(VERBS.map(|verb| (verb, verb)));
        let (path, exports) = match (self, &steps[..]) {
            (Self::Next, ["app", folders @ .., "route"]) => (app_path(folders)?, by_verb),
            (Self::Next, ["app", folders @ .., "page"]) => {
                (app_path(folders)?, vec![("GET", Import::DEFAULT)])
            }
            (Self::Next, ["pages", inner @ ..]) if !inner.last()?.starts_with('_') => {
                let verb = if inner[0] == "api" { ANY } else { "GET" };
                (
                    bracketed_path(inner.strip_suffix(&["index"]).unwrap_or(inner)),
                    vec![(verb, Import::DEFAULT)],
                )
            }
            (Self::Remix, ["app", "routes", inner @ ..]) => {
                let mut exports = vec![("GET", "loader"), ("GET", Import::DEFAULT)];
                exports.extend(ACTION_VERBS.map(|verb| (verb, "action")));
                (remix_path(inner)?, exports)
            }
            (Self::SvelteKit, ["routes", folders @ .., "+server"]) => {
                (bracketed_path(folders), by_verb)
            }
            (Self::SvelteKit, ["routes", folders @ .., "+page.server"]) => {
                (bracketed_path(folders), vec![("GET", "load"), ("POST", "actions")])
            }
            _ => return None,
        };
        Some(FileRoute { path, exports })
    }
}

/// A private folder has no routes, and `(.)photo` only stands in for another folder's.
fn app_path(folders: &[&str]) -> Option<String> {
    if folders.iter().any(|folder| folder.starts_with('_') || folder.starts_with("(.")) {
        return None;
    }
    Some(bracketed_path(folders))
}

/// `[id]` is a parameter and `[...rest]` takes all the rest. `(group)` and `@slot` are no segments.
fn bracketed_path(steps: &[&str]) -> String {
    let mut segments = Vec::new();
    for step in steps {
        let (name, is_optional) = (step.trim_matches(['[', ']']), step.starts_with("[["));
        match name.strip_prefix("...") {
            _ if step.starts_with(['(', '@']) => {}
            Some(_) if is_optional => segments.push("*".into()),
            Some(name) => segments.push(format!(":{name}/*")),
            None if is_optional => segments.push(format!("(:{name})")),
            None => segments.push(step.replace('[', "{").replace(']', "}")),
        }
    }
    format!("/{}", segments.join("/"))
}

/// Dots part the segments, as do folders that end in `+`. Any other folder is one route, and only
/// its file `route` or `index` serves that.
fn remix_path(steps: &[&str]) -> Option<String> {
    let steps = match steps {
        [folders @ .., "route" | "index"] => folders,
        [.., folder, _] if !folder.ends_with('+') => return None,
        _ => steps,
    };
    let mut segments = Vec::new();
    for step in steps {
        let mut is_escaped = false;
        let ends_segment = |sign: char| {
            is_escaped = sign == '[' || is_escaped && sign != ']';
            sign == '.' && !is_escaped
        };
        for part in step.trim_end_matches('+').split(ends_segment) {
            // A leading `_` marks a layout without a path, and a trailing one leaves a layout.
            match part.trim_end_matches('_') {
                _ if part.starts_with('_') => {}
                "$" => segments.push("*".into()),
                part => segments.push(part.replace('$', ":").replace(['[', ']'], "")),
            }
        }
    }
    Some(format!("/{}", segments.join("/")))
}

#[cfg(test)]
mod tests {
    use super::FileRouter::{self, Next, Remix, SvelteKit};

    #[rstest::rstest]
    #[case(Next, "src/app/(shop)/orders/[id]/route.ts", Some("/orders/{id}"))]
    #[case(Next, "app/@modal/docs/[[...slug]]/page.tsx", Some("/docs/*"))]
    #[case(Next, "app/shop/[...path]/page.tsx", Some("/shop/:path/*"))]
    #[case(Next, "app/@modal/(.)photo/[id]/page.tsx", None)]
    #[case(Next, "app/_parts/page.tsx", None)]
    #[case(Next, "app/routes/page.tsx", Some("/routes"))]
    #[case(Next, "pages/api/users/index.js", Some("/api/users"))]
    #[case(Next, "pages/_app.js", None)]
    #[case(Next, "lib/route.ts", None)]
    #[case(SvelteKit, "src/routes/[[lang]]/cart/+server.js", Some("/(:lang)/cart"))]
    #[case(Remix, "app/routes/_auth.orders_.$id.edit.tsx", Some("/orders/:id/edit"))]
    #[case(Remix, "app/routes/_team+/t.$team+/files.$.tsx", Some("/t/:team/files/*"))]
    #[case(Remix, "app/routes/sitemap[.]xml.ts", Some("/sitemap.xml"))]
    #[case(Remix, "app/routes/orders.$id/route.tsx", Some("/orders/:id"))]
    #[case(Remix, "app/routes/orders.$id/table.tsx", None)]
    #[case(Remix, "app/routes/_index.tsx", Some("/"))]
    fn a_file_has_the_path_that_its_framework_gives(
        #[case] router: FileRouter,
        #[case] file: &str,
        #[case] path: Option<&str>,
    ) {
        assert_eq!(router.route_of(file).map(|route| route.path).as_deref(), path);
    }
}
