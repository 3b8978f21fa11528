//! The methods of HTTP.

pub const VERBS: [&str; 9] =
    ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT"];
/// The verb of a route that takes them all.
pub const ANY: &str = "ANY";

pub fn verb_named(word: &str) -> Option<&'static str> {
    VERBS.into_iter().find(|verb| verb.eq_ignore_ascii_case(word))
}
