//! The routes that a JavaScript file has by its path alone, in Next.js, Remix and SvelteKit.

use super::verbs::{ANY, VERBS};
use crate::code::semantics::Import;

const ACTION_VERBS: [&str; 4] = ["POST", "PUT", "PATCH", "DELETE"];

/// What a file serves, if it has the exports.
///
/// `app/orders/[id]/route.ts` has the path `/orders/:id`, whose `GET` is served by the export `GET`.
pub struct FileRoute {
    pub path: String,
    /// Each verb with an export that serves it. Those that run first come first.
    pub exports: Vec<(&'static str, &'static str)>,
}

impl FileRoute {
    /// `file` is the path from the project's root.
    pub fn of(file: &str) -> Option<Self> {
        let (file, _extension) = file.rsplit_once('.')?;
        let steps = Vec::from_iter(file.split('/'));
        let (name, folders) = steps.split_last()?;
        let by_verb = || Vec::from_iter(VERBS.map(|verb| (verb, verb)));
        if let Some(inner) = after(&steps, &["app", "routes"])
            && !name.starts_with('+')
        {
            let mut exports = vec![("GET", "loader"), ("GET", Import::DEFAULT)];
            exports.extend(ACTION_VERBS.map(|verb| (verb, "action")));
            return Some(Self { path: remix_path(inner)?, exports });
        }
        let (inner, exports) = match *name {
            "+server" => (after(folders, &["routes"])?, by_verb()),
            "+page.server" => {
                (after(folders, &["routes"])?, vec![("GET", "load"), ("POST", "actions")])
            }
            "route" => (after(folders, &["app"])?, by_verb()),
            "page" => (after(folders, &["app"])?, vec![("GET", Import::DEFAULT)]),
            _ => {
                // Many projects have a folder `pages` that serves nothing, so only its `api` counts.
                let inner = after(&steps, &["pages"])?;
                let inner = inner.strip_suffix(&["index"]).unwrap_or(inner);
                if inner.first() != Some(&"api") {
                    return None;
                }
                (inner, [by_verb(), vec![(ANY, Import::DEFAULT)]].concat())
            }
        };
        let segments = Vec::from_iter(inner.iter().filter_map(|step| bracketed_segment(step)));
        Some(Self { path: format!("/{}", segments.join("/")), exports })
    }
}

/// The steps below the first run of `folders`.
fn after<'s>(steps: &'s [&'s str], folders: &[&str]) -> Option<&'s [&'s str]> {
    let start = steps.windows(folders.len()).position(|run| run == folders)?;
    Some(&steps[start + folders.len()..])
}

/// `[id]` is a parameter and `[...rest]` takes all the rest. `(group)` and `@slot` are no segments.
fn bracketed_segment(step: &str) -> Option<String> {
    let name = step.trim_matches(['[', ']']);
    match step {
        _ if step.starts_with(['(', '@']) => None,
        _ if name.starts_with("...") => Some("*".into()),
        _ if step.starts_with("[[") => Some(format!("(:{name})")),
        _ if step.starts_with('[') && step.ends_with(']') => Some(format!(":{name}")),
        _ => Some(step.into()),
    }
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
    use super::*;

    #[rstest::rstest]
    #[case("src/app/(shop)/orders/[id]/route.ts", Some("/orders/:id"))]
    #[case("app/@modal/docs/[[...slug]]/page.tsx", Some("/docs/*"))]
    #[case("web/pages/api/users/index.js", Some("/api/users"))]
    #[case("web/pages/Settings.js", None)]
    #[case("src/routes/[[lang]]/cart/+server.js", Some("/(:lang)/cart"))]
    #[case("app/routes/_auth.orders_.$id.edit.tsx", Some("/orders/:id/edit"))]
    #[case("app/routes/_team+/t.$team+/files.$.tsx", Some("/t/:team/files/*"))]
    #[case("app/routes/sitemap[.]xml.ts", Some("/sitemap.xml"))]
    #[case("app/routes/orders.$id/route.tsx", Some("/orders/:id"))]
    #[case("app/routes/orders.$id/table.tsx", None)]
    #[case("app/routes/_index.tsx", Some("/"))]
    #[case("lib/route.ts", None)]
    fn a_file_has_the_path_that_its_framework_gives(
        #[case] file: &str,
        #[case] path: Option<&str>,
    ) {
        assert_eq!(FileRoute::of(file).map(|route| route.path).as_deref(), path);
    }
}
