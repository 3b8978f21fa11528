//! An old signature that is fit to show. A value that was taken out of the code may have been a secret.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::code::Kind;
use crate::code::changes::{Fingerprint, Version};
use crate::code::extract::lexical;

/// A string in any language. One that the signature cuts off runs to its end.
static STRING: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = ['"', '\'', '`'].map(|quote| format!(r"{quote}(?s:\\.|[^{quote}\\])*{quote}?"));
    // Ruby has `%q(…)`, and Elixir `~s(…)`.
    let bracketed = r"(?:%[qQwW]?|~[a-zA-Z])(?:\([^)]*|\[[^\]]*|\{[^}]*|<[^>]*|\|[^|]*|/[^/]*).?";
    Regex::new(&format!("{}|{bracketed}", quoted.join("|"))).expect("the pattern is valid")
});

/// It has no value of a constant or a macro, and only the strings that the new signature has too.
pub fn old_signature(old: &Version, new: Option<&Fingerprint>) -> String {
    let Fingerprint { name, kind, signature, .. } = &old.fingerprint;
    let declaration = match signature.split_once('=') {
        _ if *kind == Kind::Macro => up_to_parameters(signature, name),
        Some((declaration, _)) if kind.is_value() => declaration.trim_end_matches([' ', ':']),
        _ => signature,
    };
    // In Rust an apostrophe starts a lifetime.
    let is_rust = old.file.language.is_some_and(|language| language.name == "rust");
    if is_rust && !declaration.contains('"') {
        return declaration.to_owned();
    }
    let shown = STRING.replace_all(declaration, |string: &Captures| {
        let string = &string[0];
        let is_public = name.contains(string.trim_matches(['"', '\'', '`']))
            || new.is_some_and(|new| new.signature.contains(string));
        if is_public { string.to_owned() } else { "…".to_owned() }
    });
    shown.into_owned()
}

/// A macro's value follows its name or its parameters, with no sign between them.
fn up_to_parameters<'s>(signature: &'s str, name: &str) -> &'s str {
    let Some((_, rest)) = signature.split_once(&format!(" {name}")) else { return "" };
    let parameters = if rest.starts_with('(') { lexical::arguments_length(rest) } else { 0 };
    &signature[..signature.len() - rest.len() + parameters]
}
