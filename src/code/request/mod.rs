//! A request such as `POST /orders/7`, and how well a route's path suits it.

mod file_routes;
mod mounts;
mod verbs;

pub use file_routes::FileRouter;
pub use mounts::{join_paths, under_mounts};
pub use verbs::VERBS;
use verbs::{ANY, verb_named};

/// An HTTP request whose route is wanted.
///
/// `POST /orders/7` fits a route `POST /orders/:id`. It also fits `ANY /orders/*`, but less well.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HttpRequest<'a> {
    pub verb: Option<&'static str>,
    pub path: &'a str,
}

/// How well a route suits a request. The greater suits it better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RouteFit {
    /// Two for each segment that is the same, and one for each that is the same around a parameter.
    pub likeness: usize,
    /// The request has no prefix that the route lacks.
    pub is_whole: bool,
    has_same_verb: bool,
    has_no_wildcard: bool,
    is_spelt_alike: bool,
}

impl<'a> HttpRequest<'a> {
    /// Reads `POST /orders` or `/orders`.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (verb, path) = text.trim().split_once(' ').unwrap_or(("", text.trim()));
        let is_verb =
            verb.is_empty() || verb_named(verb).is_some() || verb.eq_ignore_ascii_case(ANY);
        let request = Self { verb: verb_named(verb), path: path.trim_start() };
        // Without a verb it may as well be an id or an operator.
        if is_verb
            && request.path.starts_with('/')
            && (!verb.is_empty() || !text.contains('#') && text.contains(char::is_alphanumeric))
        {
            Some(request)
        } else {
            None
        }
    }

    /// The request that a sentence speaks of. A path without a verb may be a file's, so it counts
    /// only beside a word such as "route".
    pub fn mentioned_in(sentence: &'a str) -> Option<Self> {
        let bare = |word: &'a str| {
            let word = word.trim_end_matches(['?', '!', '.', ',', ';']);
            word.trim_matches(['`', '"', '\''])
        };
        let words: Vec<_> = sentence.split_whitespace().map(bare).collect();
        let (position, path) = words.iter().enumerate().find_map(|(position, word)| {
            let after_host =
                word.split_once("://").and_then(|(_, rest)| Some(&rest[rest.find('/')?..]));
            let path = after_host.unwrap_or(word);
            if path.starts_with('/') { Some((position, path)) } else { None }
        })?;
        let is_meant = |(distance, word): (usize, &&str)| {
            if distance == 0 || !word.contains(char::is_lowercase) {
                verb_named(word)
            } else {
                None
            }
        };
        let verb = words[..position].iter().rev().enumerate().find_map(is_meant);
        let is_about_routes = words.iter().any(|word| {
            let starts =
                ["route", "endpoint", "handle", "serve", "url", "request", "controller", "view"];
            starts.iter().any(|start| word.to_lowercase().starts_with(start))
        });
        if verb.is_some() || is_about_routes { Some(Self { verb, path }) } else { None }
    }

    /// `None` if a route with this verb and path cannot serve the request.
    pub fn fit(&self, verb: &str, path: &str) -> Option<RouteFit> {
        let has_same_verb = self.verb.unwrap_or(ANY) == verb;
        if self.verb.is_some() && !has_same_verb && verb != ANY {
            return None;
        }
        let is_spelt_alike = path == self.path;
        let asked = match self.path.split_once('?') {
            Some((path, query)) if is_query(query) && !is_spelt_alike => path,
            _ => self.path,
        };
        let asked = asked.replace(['(', ')'], "");
        let asked: Vec<_> = segments(&asked).collect();
        let fits = spellings(path).into_iter().filter_map(|path| {
            let own: Vec<_> = segments(&path).collect();
            let has_wildcard = own.last().is_some_and(|last| is_wildcard(last));
            let skipped = if has_wildcard { 0 } else { asked.len().checked_sub(own.len())? };
            let fixed = &own[..own.len() - usize::from(has_wildcard)];
            let pairs = fixed.iter().zip(asked.get(skipped..skipped + fixed.len())?);
            let likeness = pairs.map(|(own, asked)| likeness(own, asked)).sum::<Option<usize>>()?;
            let is_whole = skipped == 0;
            let fit = RouteFit {
                likeness,
                is_whole,
                has_same_verb,
                has_no_wildcard: !has_wildcard,
                is_spelt_alike,
            };
            if likeness > 0 || is_spelt_alike || is_whole && !has_wildcard {
                Some(fit)
            } else {
                None
            }
        });
        fits.max()
    }
}

/// Tells what follows the `?` of `/feed?all` from that of `/:page?` and `(?P<slug>…)`.
fn is_query(text: &str) -> bool {
    text.contains('=') || text.starts_with(char::is_lowercase)
}

/// A slash in brackets, as in `(?P<slug>[^/]+)`, does not end a segment.
fn segments(path: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let ends = move |c: char| {
        depth += i32::from("[{".contains(c)) - i32::from("]}".contains(c));
        c == '/' && depth <= 0
    };
    path.split(ends).filter(|segment| !segment.is_empty() && *segment != "{$}")
}

/// A path with and without its optional parts: `(/page/:page)`, `:page?` and `{page?}`.
fn spellings(path: &str) -> Vec<String> {
    let plain = |path: &str| path.replace(['(', ')'], "");
    let optional =
        path.match_indices('(').filter(|(at, _)| path[at + 1..].starts_with(['/', '.', ':']));
    let mut spellings = Vec::new();
    for (at, _) in optional {
        spellings.push(plain(&path[..at]));
        // A path may go on after the part, as `/(:locale)/about` does.
        if let Some((part, after)) = path[at + 1..].split_once(')')
            && !part.contains('(')
        {
            spellings.push(plain(&[&path[..at], after].concat()));
        }
    }
    let mut rest = path;
    while let Some((shorter, last)) = rest.rsplit_once('/')
        && last.trim_end_matches('}').ends_with('?')
    {
        spellings.push(plain(shorter));
        rest = shorter;
    }
    spellings.push(plain(path));
    spellings
}

fn is_wildcard(segment: &str) -> bool {
    ["*", "{*", "<path:"].iter().any(|start| segment.starts_with(start))
        || ["...}", ":path}"].iter().any(|end| segment.ends_with(end))
}

/// What stands before and after the parameter in a segment, if it has one.
fn around_parameter(segment: &str) -> Option<(&str, &str)> {
    let (before, rest) = segment.split_at(segment.find([':', '{', '<', '[', '*', '$', '?', '\\'])?);
    let after = match rest.strip_prefix(':') {
        Some(name) => name.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_'),
        None => rest.rsplit(['}', '>']).next().unwrap_or_default(),
    };
    let is_plain = after.chars().all(|c| c.is_alphanumeric() || ".-_".contains(c));
    Some((before, if is_plain { after } else { "" }))
}

fn likeness(own: &str, asked: &str) -> Option<usize> {
    match around_parameter(own) {
        None if own.eq_ignore_ascii_case(asked) => Some(2),
        Some((before, after)) if asked.starts_with(before) && asked.ends_with(after) => {
            Some(usize::from(before.len() + after.len() > 0))
        }
        _ => None,
    }
}
