//! The places in Go that send on a channel which a function receives from. Channels are told by
//! the type of their items, since each function has its own name for one.

use crate::code::cache::Probe;
use crate::code::extract::{LineIndex, lexical};
use crate::code::layout::FileId;
use crate::code::reach::Caller;
use crate::code::snapshot::{DefId, Snapshot};

/// A variable, parameter or field with the last word of its items' type.
#[derive(PartialEq)]
struct Channel {
    name: String,
    item: String,
}

pub fn by_channel(snapshot: &Snapshot, receiver: DefId) -> Vec<Caller> {
    if snapshot.language(receiver.file).name != "go" {
        return Vec::new();
    }
    let text = snapshot.layout.file(receiver.file).text().unwrap_or_default();
    let tokens = tokens_of(snapshot.definition(receiver).span.of(&text));
    if !tokens.contains(&"range") && !tokens.windows(2).any(|pair| pair == ["<", "-"]) {
        return Vec::new();
    }
    let mut senders = Vec::new();
    // A channel that it makes itself is mostly for its own goroutines.
    let is_own = |name: &str| tokens.windows(4).any(|made| made == [name, ":", "=", "make"]);
    let mut channels = declared_in(&text);
    channels.retain(|channel| receives_from(&tokens, &channel.name) && !is_own(&channel.name));
    for received in channels {
        let files = snapshot.files_holding(&[Probe::default().with("chan").with(&received.item)]);
        for file in files {
            senders.extend(sending(snapshot, file, &received.item));
        }
    }
    senders
}

fn tokens_of(code: &str) -> Vec<&str> {
    lexical::tokens(code).map(|(_, token)| token).collect()
}

/// Reads `jobs chan model.Job`, `jobs <-chan *Job` and `jobs := make(chan Job)`. A channel of a
/// built-in type only gives signals, or is like too many others.
fn declared_in(code: &str) -> Vec<Channel> {
    let tokens = tokens_of(code);
    let is_word = |token: &&&str| token.starts_with(lexical::is_word_char) && **token != "make";
    let mut channels = Vec::new();
    for (position, _) in tokens.iter().enumerate().filter(|(_, token)| **token == "chan") {
        let name = tokens[..position].iter().rfind(is_word);
        let after = &tokens[position + 1..];
        let item = match after.iter().position(|token| is_word(&token)).map(|at| &after[at..]) {
            Some([_, ".", item, ..] | [item, ..]) => *item,
            _ => continue,
        };
        let is_builtin = ["struct", "bool", "error", "string", "int", "byte"].contains(&item);
        if let Some(name) = name
            && !is_builtin
        {
            let channel = Channel { name: (*name).to_owned(), item: item.to_owned() };
            if !channels.contains(&channel) {
                channels.push(channel);
            }
        }
    }
    channels
}

/// Whether the tokens have `<-jobs` or `range pool.jobs`.
fn receives_from(tokens: &[&str], channel: &str) -> bool {
    let is_received = |position: usize| {
        let mut before = &tokens[..position];
        while let [outer @ .., _, "."] = before {
            before = outer;
        }
        matches!(before, [.., "range"] | [.., "<", "-"])
    };
    (0..tokens.len()).any(|position| tokens[position] == channel && is_received(position))
}

/// The places with `jobs <-`, for each of the file's channels of an item.
fn sending(snapshot: &Snapshot, file: FileId, item: &str) -> Vec<Caller> {
    let text = snapshot.layout.file(file).text().unwrap_or_default();
    let mut channels = declared_in(&text);
    channels.retain(|channel| channel.item == item);
    let mut senders = Vec::new();
    for (start, token) in lexical::tokens(&text) {
        let sent = text[start + token.len()..].trim_start_matches(' ').strip_prefix("<-");
        if sent.is_some_and(|sent| lexical::leading_word(sent) != "chan")
            && channels.iter().any(|channel| channel.name == token)
        {
            senders.push(Caller::perhaps_at(snapshot, file, LineIndex::of(&text).place(start)));
        }
    }
    senders
}
