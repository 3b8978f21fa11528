//! The key for the model server, and keeping it out of whatever is shown or stored.

pub(super) const API_KEY_VARIABLE: &str = "GROVE_EXPLORE_API_KEY";

/// The key that servers are sent, if the user has set one.
pub(super) fn api_key() -> Option<String> {
    let key = std::env::var(API_KEY_VARIABLE).ok()?.trim().to_owned();
    if key.is_empty() { None } else { Some(key) }
}

/// `text` without the key. One of a letter or two is a placeholder, which any text would hold.
pub fn redacted(text: &str) -> String {
    match api_key() {
        Some(key) if key.len() > 3 => text.replace(&key, "[API key]"),
        _ => text.to_owned(),
    }
}
