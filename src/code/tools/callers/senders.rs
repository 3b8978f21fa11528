//! The code that may send the event, the request or the message which a function handles.

use crate::code::cache::Probe;
use crate::code::extract::LineIndex;
use crate::code::reach::Caller;
use crate::code::resolve::senders_to;
use crate::code::snapshot::{DefId, Snapshot};

/// A string that more files than this may hold says nothing about who sends it.
const MAX_FILES: usize = 30;
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// The calls that send a message of the type which the handler takes.
pub fn by_type(snapshot: &Snapshot, handler: DefId) -> Vec<Caller> {
    let caller = |(file, place)| Caller::perhaps_at(snapshot, file, place);
    senders_to(snapshot, handler).into_iter().map(caller).collect()
}

/// For `on "pause"` or `POST /orders/cancel`, the other places where `pause` or `cancel` ends a string.
pub fn by_string(snapshot: &Snapshot, handler: DefId) -> Vec<Caller> {
    let definition = snapshot.definition(handler);
    let (_, subject) = definition.name.split_once(' ').unwrap_or_default();
    let is_fixed = |part: &&str| part.starts_with(char::is_alphabetic);
    let Some(key) = subject.trim_matches('"').rsplit('/').find(is_fixed) else { return Vec::new() };
    let files = snapshot.files_holding(&[Probe::default().with(key)]);
    let mut senders = Vec::new();
    for &file in files.iter().filter(|_| files.len() <= MAX_FILES) {
        let text = snapshot.layout.file(file).text().unwrap_or_default();
        for (start, _) in text.match_indices(key) {
            let is_whole = text[start + key.len()..].starts_with(QUOTES)
                && text[..start].ends_with(|sign| sign == '/' || QUOTES.contains(&sign));
            if is_whole && (file != handler.file || !definition.span.contains(start as u32)) {
                let place = LineIndex::of(&text).place(start);
                senders.push(Caller::perhaps_at(snapshot, file, place));
            }
        }
    }
    senders
}
