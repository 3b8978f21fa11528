//! The words of routes: verbs, paths, and the names that frameworks derive from each other.

use heck::ToUpperCamelCase;

use crate::code::request::VERBS;

/// The verb in a name such as `MapGet` or `PostMapping`.
pub fn verb_in_name(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_uppercase();
    VERBS.into_iter().find(|verb| name.contains(verb))
}

/// The verbs in a text such as `["GET", "POST"]` or `http.MethodPut`.
pub fn verbs_in(text: &str) -> Vec<&'static str> {
    let text = text[..text.floor_char_boundary(512)].to_ascii_uppercase();
    let words = text.split(|c: char| !c.is_ascii_alphabetic());
    let is_verb =
        |word: &str| VERBS.into_iter().find(|verb| word.trim_start_matches("METHOD") == *verb);
    words.filter_map(is_verb).collect()
}

/// A path without the anchors of a regular expression.
pub fn tidy_path(path: &str) -> &str {
    path.trim().trim_start_matches('^').trim_end_matches('$')
}

pub fn singular(name: &str) -> String {
    if let Some(stem) = name.strip_suffix("ies") {
        return format!("{stem}y");
    }
    let stem = if ["sses", "uses", "xes", "ches", "shes"].iter().any(|end| name.ends_with(end)) {
        name.strip_suffix("es")
    } else {
        name.strip_suffix('s')
    };
    stem.unwrap_or(name).to_owned()
}

pub fn plural(name: &str) -> String {
    match name.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["ss", "us", "x", "ch", "sh"].iter().any(|end| name.ends_with(end)) => {
            format!("{name}es")
        }
        _ if name.ends_with('s') => name.to_owned(),
        _ => format!("{name}s"),
    }
}

/// `Admin::LineItemsController` for `admin` and `line_items`.
pub fn controller_class(module: &str, name: &str) -> String {
    let module = if name.starts_with('/') { "" } else { module };
    let names = module.split('/').chain(name.split('/')).filter(|name| !name.is_empty());
    Vec::from_iter(names.map(str::to_upper_camel_case)).join("::") + "Controller"
}
