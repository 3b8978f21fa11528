//! An old definition in a form that is fit to show. A value that was taken out of the code may have
//! been a secret.

use std::sync::LazyLock;

use regex::Regex;

use crate::code::changes::{Fingerprint, Version};
use crate::code::extract::lexical;
use crate::code::uses::occurrences;
use crate::code::{Kind, Language, is_composed};

/// What may open a literal: a quote, Ruby's `%q(`, Elixir's `~s(`, SQL's `$$`, PHP's `<<<`, or a
/// slash where a value starts.
static OPENER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"["'`]|%[a-zA-Z]?[^\w\s]|~[a-zA-Z][^\w\s]|\$\w*\$|<<<|(?<sign>[=:(\[,#] ?)/"#)
        .expect("the pattern is valid")
});

/// The string that these take beside a function names an event or a test. That of another call may
/// be anything, such as an address with a password.
const TAKING_A_TITLE: [&str; 8] =
    ["on", "once", "addEventListener", "addListener", "it", "test", "describe", "context"];

/// A longer part of a route's path may be a token if it has a digit. `v1` and `oauth2` are shorter.
const MAX_PLAIN_SEGMENT: usize = 8;

/// The id of a definition that is gone.
pub fn old_id(old: &Fingerprint) -> String {
    match old.id.rsplit_once(&old.name) {
        Some((before, after)) => [before, &old_name(old), after].concat(),
        None => old.id.clone(),
    }
}

/// The name of a route or a callback is made from a string.
fn old_name(Fingerprint { name, kind, .. }: &Fingerprint) -> String {
    let may_be_token = |segment: &str| {
        segment.len() > MAX_PLAIN_SEGMENT && segment.contains(|sign: char| sign.is_ascii_digit())
    };
    if *kind == Kind::Route {
        let segments = name.split('/').map(|it| if may_be_token(it) { "…" } else { it });
        return Vec::from_iter(segments).join("/");
    }
    match name.split_once(' ') {
        Some((callee, _)) if is_composed(name) && !TAKING_A_TITLE.contains(&callee) => {
            format!("{callee} \"…\"")
        }
        _ => name.clone(),
    }
}

/// It has no value of a constant or a macro, and only the strings that the new signature has too.
pub fn old_signature(old: &Version, new: Option<&Fingerprint>) -> String {
    let Fingerprint { name, kind, signature, .. } = &old.fingerprint;
    if kind.is_value() || *kind == Kind::Macro {
        return without_value(signature, name, *kind).to_owned();
    }
    let shown_name = old_name(&old.fingerprint);
    if new.is_none() && shown_name != *name {
        return shown_name;
    }
    let is_public = |text: &str| {
        name.contains(text.trim_matches(['"', '\'', '`']))
            || new.is_some_and(|new| new.signature.contains(text))
    };
    let (mut shown, mut rest) = (String::new(), without_earlier_names(signature, name));
    while let Some(start) = next_literal(rest, old.file.language) {
        // Languages end their other literals in too many ways, so such a one hides all that follows.
        let end = plain_string_end(rest, start).unwrap_or(rest.len());
        shown += &rest[..start];
        shown += if is_public(&rest[start..end]) { &rest[start..end] } else { "…" };
        rest = &rest[end..];
    }
    shown + rest
}

/// In `const PIN = 1234, get = () =>`, the signature of `get` starts with the value of another name.
fn without_earlier_names<'s>(signature: &'s str, name: &str) -> &'s str {
    let follows_another = |start: &usize| {
        let before = &signature[..*start];
        before.trim_end_matches([' ', '*', '&', '$', ':']).ends_with(',')
            && before.matches('(').count() == before.matches(')').count()
    };
    &signature[occurrences(signature, name).find(follows_another).unwrap_or(0)..]
}

/// A value may follow its name in any form, with or without a sign. A macro keeps its parameters.
fn without_value<'s>(signature: &'s str, name: &'s str, kind: Kind) -> &'s str {
    let signature = without_earlier_names(signature, name);
    let Some(start) = occurrences(signature, name).next() else { return name };
    let (before, after) = (&signature[..start], &signature[start + name.len()..]);
    if before.contains(['=', '"', '\'', '`']) {
        return name;
    }
    let has_parameters = kind == Kind::Macro && after.starts_with('(');
    let parameters = if has_parameters { lexical::arguments_length(after) } else { 0 };
    &signature[..start + name.len() + parameters]
}

fn next_literal(text: &str, language: Option<&Language>) -> Option<usize> {
    // These are a lifetime, a map, an operator, a destructor and Python's end of positional parameters.
    let is_code = |opener: &str| match language.map(Language::family) {
        Some("rust") => opener == "'",
        Some("elixir") => opener.starts_with('%'),
        Some("c") => opener.starts_with(['%', '~']),
        Some("python") => opener.ends_with('/'),
        _ => false,
    };
    let opener = OPENER.captures_iter(text).find(|opener| !is_code(&opener[0]))?;
    Some(opener.name("sign").map_or(opener.get_match().start(), |sign| sign.end()))
}

/// The end of the string at `start`, if every language would read it alike: it has no prefix, no
/// escape and no interpolation, and is a whole value.
fn plain_string_end(text: &str, start: usize) -> Option<usize> {
    let quote = text[start..].chars().next().filter(|sign| "\"'`".contains(*sign))?;
    let (content, after) = text[start + 1..].split_once(quote)?;
    let stands_alone = (start == 0 || text[..start].ends_with([' ', '=', ':', ',', '(', '[', '<']))
        && (after.is_empty() || after.starts_with([' ', ',', ')', ']', '}', '>']));
    if stands_alone && !content.contains(['\\', '{']) {
        Some(text.len() - after.len())
    } else {
        None
    }
}
