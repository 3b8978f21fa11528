//! Finding private keys and the tokens of well-known services in any text.

use std::ops::Range;

/// How the tokens of well-known services start, and how many characters follow at least.
const TOKEN_STARTS: &[(&str, usize)] = &[
    ("ghp_", 20),
    ("gho_", 20),
    ("ghs_", 20),
    ("ghu_", 20),
    ("github_pat_", 20),
    ("glpat-", 16),
    ("sk-", 20),
    ("sk_live_", 12),
    ("sk_test_", 12),
    ("rk_live_", 12),
    ("xoxb-", 12),
    ("xoxp-", 12),
    ("xapp-", 12),
    ("AKIA", 16),
    ("ASIA", 16),
    ("AIza", 30),
    ("eyJ", 30),
    ("npm_", 30),
    ("hf_", 30),
    ("sbp_", 30),
    ("sntrys_", 20),
    ("lin_api_", 20),
];

/// Stands for a value that may be a secret.
pub const HIDDEN: &str = "(not shown)";

pub(super) const PRIVATE_KEY: &str = "PRIVATE KEY-----";

/// Where `text` has such a token or a private key, in order.
pub fn in_running_text(text: &str) -> Vec<Range<usize>> {
    const SHORTEST_LINE: usize = 40;
    let mut found: Vec<_> = known_tokens(text).collect();
    let mut marks = text.match_indices(PRIVATE_KEY).map(|(at, _)| at);
    while let Some(mark) = marks.next() {
        let key = mark + PRIVATE_KEY.len()..marks.clone().next().unwrap_or(text.len());
        // A text about keys has the same first line, and no key after it.
        let mut runs = text[key.clone()].split(|c| !is_base64(c)).filter(|run| !run.is_empty());
        if runs.by_ref().take(SHORTEST_LINE / 2).any(|run| run.len() >= SHORTEST_LINE) {
            found.retain(|token| !key.contains(&token.start));
            found.push(key);
            marks.next();
        }
    }
    found.sort_by_key(|range| range.start);
    found
}

/// `text` without private keys and the tokens of well-known services.
pub fn redacted(text: &str) -> String {
    let (mut shown, mut done) = (String::with_capacity(text.len()), 0);
    for token in in_running_text(text) {
        shown.push_str(&text[done..token.start.max(done)]);
        shown.push_str(HIDDEN);
        done = token.end;
    }
    shown + &text[done..]
}

/// Where `text` has a token of a well-known service. This alone is sure enough for running text.
pub(super) fn known_tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    words(text).filter(|range| {
        let word = &text[range.clone()];
        let is_token = |(start, least): &(&str, usize)| {
            word.strip_prefix(start).is_some_and(|rest| {
                rest.len() >= *least && rest.contains(|c: char| c.is_ascii_digit())
            })
        };
        TOKEN_STARTS.iter().any(is_token) && !word.contains("EXAMPLE") && !word.contains("xxxx")
    })
}

pub(super) fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || "+/=".contains(c)
}

/// The runs of letters, digits, `-` and `_`.
pub(super) fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let is_gap = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"-_".contains(byte);
    let runs = text.as_bytes().split(is_gap).map(move |word| {
        let range = start..start + word.len();
        start = range.end + 1;
        range
    });
    runs.filter(|range| !range.is_empty())
}
