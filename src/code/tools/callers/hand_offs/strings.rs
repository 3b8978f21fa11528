//! The code that spells the event, the request or the job which a function handles.

use crate::code::cache::Probe;
use crate::code::extract::{LineIndex, lexical};
use crate::code::reach::Caller;
use crate::code::snapshot::{DefId, Snapshot};

/// A string that more files than this may hold says nothing about who sends it.
const MAX_FILES: usize = 30;
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// The entries of an object that give it the name by which it is started.
const NAMING_KEYS: [&str; 5] = ["id", "name", "event", "queue", "topic"];

/// For `on "pause"` or `POST /orders/cancel`, the other places where `pause` or `cancel` ends a string.
pub fn by_event(snapshot: &Snapshot, handler: DefId) -> Vec<Caller> {
    let (_, subject) = snapshot.definition(handler).name.split_once(' ').unwrap_or_default();
    let is_fixed = |part: &&str| part.starts_with(char::is_alphabetic);
    match subject.trim_matches('"').rsplit('/').find(is_fixed) {
        Some(key) => spelling(snapshot, key, handler),
        None => Vec::new(),
    }
}

/// For the function in `{ id: 'mail.send', handler() {} }`, the other places that spell `mail.send`.
pub fn by_job_name(snapshot: &Snapshot, handler: DefId) -> Vec<Caller> {
    let Some(index) = snapshot.definition(handler).enclosing else { return Vec::new() };
    let job = DefId { index, ..handler };
    if !snapshot.definition(job).kind.is_value() {
        return Vec::new();
    }
    let (facts, text) = (snapshot.facts(job.file), snapshot.layout.file(job.file).text());
    let text = text.unwrap_or_default();
    let tokens_of = |index: u32| {
        let code = facts.numbered(index).span.of(&text);
        Vec::from_iter(lexical::tokens(code).map(|(_, token)| token))
    };
    let tokens = tokens_of(job.index);
    let naming = tokens.windows(3).find(|it| NAMING_KEYS.contains(&it[0]) && it[1] == ":");
    let Some(&[_, _, value]) = naming else { return Vec::new() };
    // The name may stand in a constant of the same file.
    let spelt = facts.named(value).first().map_or(vec![value], |constant| tokens_of(*constant));
    match spelt.into_iter().find(|token| token.starts_with(QUOTES)) {
        Some(string) => spelling(snapshot, string.trim_matches(QUOTES), job),
        None => Vec::new(),
    }
}

/// The places outside a definition where a string ends in `key`.
fn spelling(snapshot: &Snapshot, key: &str, own: DefId) -> Vec<Caller> {
    let words = key.split(|sign| !lexical::is_word_char(sign)).filter(|word| !word.is_empty());
    let files = snapshot.files_holding(&[words.fold(Probe::default(), Probe::with)]);
    if key.is_empty() || files.len() > MAX_FILES {
        return Vec::new();
    }
    let mut senders = Vec::new();
    for file in files {
        let text = snapshot.layout.file(file).text().unwrap_or_default();
        for (start, _) in text.match_indices(key) {
            let is_whole = text[start + key.len()..].starts_with(QUOTES)
                && text[..start].ends_with(|sign| sign == '/' || QUOTES.contains(&sign));
            let is_own = file == own.file && snapshot.definition(own).span.contains(start as u32);
            if is_whole && !is_own {
                senders.push(Caller::perhaps_at(snapshot, file, LineIndex::of(&text).place(start)));
            }
        }
    }
    senders
}
