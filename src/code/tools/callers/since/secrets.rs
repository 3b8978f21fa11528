//! An old signature that is fit to show. A value that was taken out of the code may have been a secret.

use std::sync::LazyLock;

use regex::Regex;

use crate::code::Kind;
use crate::code::changes::{Fingerprint, Version};
use crate::code::extract::lexical;
use crate::code::uses::occurrences;

/// What may open a literal: a quote, Ruby's `%q(`, Elixir's `~s(`, or a slash where a value starts.
static OPENER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"["'`]|%[a-zA-Z]?[^\w\s]|~[a-zA-Z][^\w\s]|(?<sign>[=:] ?)/"#)
        .expect("the pattern is valid")
});

/// It has no value of a constant or a macro, and only the strings that the new signature has too.
pub fn old_signature(old: &Version, new: Option<&Fingerprint>) -> String {
    let Fingerprint { name, kind, signature, .. } = &old.fingerprint;
    if kind.is_value() || *kind == Kind::Macro {
        return without_value(signature, name, *kind).to_owned();
    }
    let has_lifetimes = old.file.language.is_some_and(|language| language.has_lifetimes());
    let is_public = |text: &str| {
        name.contains(text.trim_matches(['"', '\'', '`']))
            || new.is_some_and(|new| new.signature.contains(text))
    };
    let (mut shown, mut rest) = (String::new(), signature.as_str());
    while let Some(start) = next_literal(rest, has_lifetimes) {
        // Languages end their other literals in too many ways, so such a one hides all that follows.
        let end = plain_string_end(rest, start).unwrap_or(rest.len());
        shown += &rest[..start];
        shown += if is_public(&rest[start..end]) { &rest[start..end] } else { "…" };
        rest = &rest[end..];
    }
    shown + rest
}

/// A value may follow its name in any form, with or without a sign. A macro keeps its parameters.
fn without_value<'s>(signature: &'s str, name: &'s str, kind: Kind) -> &'s str {
    let Some(start) = occurrences(signature, name).next() else { return name };
    let (before, after) = (&signature[..start], &signature[start + name.len()..]);
    let follows_another = before.trim_end_matches([' ', '*', '&', '$', ':']).ends_with(',');
    if follows_another || before.contains(['=', '"', '\'', '`']) {
        return name;
    }
    let has_parameters = kind == Kind::Macro && after.starts_with('(');
    let parameters = if has_parameters { lexical::arguments_length(after) } else { 0 };
    &signature[..start + name.len() + parameters]
}

fn next_literal(text: &str, has_lifetimes: bool) -> Option<usize> {
    let mut openers = OPENER.captures_iter(text);
    let opener = openers.find(|opener| !has_lifetimes || &opener[0] != "'")?;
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
