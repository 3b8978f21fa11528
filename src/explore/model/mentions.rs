//! Finding the places that a model's answer names, in whichever form it wrote them. Nothing
//! here is believed yet.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::reply::json_values;
use crate::code::{Anchor, excerpt};
use crate::host::items;

/// Bounds the work that one answer can cause.
const MAX_MENTIONS: usize = 60;
const MAX_PATH_BYTES: usize = 400;

#[derive(Debug, Default, PartialEq)]
pub struct Mention {
    /// Text that ends with the path. Paths may hold spaces, so only the list of files can tell
    /// where it starts. It is empty for a name that stands alone.
    pub lead: String,
    /// Perhaps qualified.
    pub name: Option<String>,
    pub mark: Option<u16>,
    pub line: Option<u32>,
    /// A symbol that the words around the path seem to name.
    pub symbol: Option<NearbySymbol>,
}

#[derive(Debug, PartialEq)]
pub struct NearbySymbol {
    pub name: String,
    /// It is written as code, so it cannot be a word of a sentence.
    pub is_certain: bool,
}

/// What follows a path: `:12`, `#L12`, ` line 12`, or `#name` with the rest of an id.
static TAIL: LazyLock<Regex> = LazyLock::new(|| {
    let line = r"(?::|#L|@|[`*]*,? \(?(?:at |on )?lines? )(?<line>[0-9]+)";
    let anchor = r#"(?:#|::)(?<anchor>[^\s`"@]+(?: [^\s`"@]+)?@[0-9]+|[^\s`",]+)"#;
    Regex::new(&format!("{line}|{anchor}")).expect("the pattern is valid")
});

static EXTENSION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:\.[A-Za-z0-9_]+)+").expect("the pattern is valid"));

/// In the order of the text, but for files named with no place in them: prose mentions those in
/// passing, so they come last.
pub fn find(text: &str) -> Vec<Mention> {
    // A list of strings is read as text. It may as well be part of a signature that was copied.
    let structured =
        json_values(text).into_iter().filter(|value| items(value).iter().all(Value::is_object));
    let mut mentions: Vec<Mention> =
        structured.flat_map(|value| in_json(&value)).take(MAX_MENTIONS).collect();
    if mentions.is_empty() {
        mentions = text.lines().flat_map(in_line).take(MAX_MENTIONS).collect();
    }
    mentions.sort_by_key(|mention| mention.name.is_none() && mention.line.is_none());
    mentions
}

fn in_json(value: &Value) -> Vec<Mention> {
    let in_item = |item: &Value| {
        let field = |names: &[&str]| names.iter().find_map(|name| item[name].as_str());
        if let Some(text) = item.as_str().or(field(&["id", "location"])) {
            return in_line(text);
        }
        let line = item["line"].as_u64().or_else(|| item["line"].as_str()?.parse().ok());
        let mention = field(&["file", "path"]).map(|path| Mention {
            lead: tail_of(path).to_owned(),
            name: field(&["name", "symbol"]).map(str::to_owned),
            line: line.map(|line| u32::try_from(line).unwrap_or(u32::MAX)),
            ..Mention::default()
        });
        mention.into_iter().collect()
    };
    items(value.get("locations").unwrap_or(value))
        .iter()
        .flat_map(in_item)
        .take(MAX_MENTIONS)
        .collect()
}

fn in_line(line: &str) -> Vec<Mention> {
    let tails: Vec<_> = TAIL.captures_iter(line).take(MAX_MENTIONS).collect();
    let mention = |tail: &regex::Captures| {
        let whole = tail.get_match();
        let lead = tail_of(&line[..whole.start()]).to_owned();
        match tail.name("anchor") {
            Some(anchor) => Mention { lead, ..anchored(anchor.as_str()) },
            None => Mention {
                lead,
                line: Some(tail["line"].parse().unwrap_or(u32::MAX)),
                symbol: if tails.len() == 1 { symbol_after(&line[whole.end()..]) } else { None },
                ..Mention::default()
            },
        }
    };
    let mut mentions: Vec<Mention> = tails.iter().map(mention).collect();
    if tails.is_empty() {
        mentions.extend(
            EXTENSION
                .find_iter(line)
                .take(MAX_MENTIONS)
                .filter_map(|ending| bare_path(line, ending.end())),
        );
    }
    // `login`, or `User.save@5` as the tools print it under a file's heading.
    let mut words = without_bullet(line).split_whitespace();
    if let Some(first) = words.next().filter(|first| !first.contains(['/', '#'])) {
        let alone = anchored(first);
        if alone.line.is_some() || words.next().is_none() {
            mentions.push(alone);
        }
    }
    mentions
}

fn anchored(text: &str) -> Mention {
    let Anchor { name, mark, line } =
        Anchor::parse(text.trim_end_matches(['.', ':', ';', '*', '(', ')', '\'', '`']));
    Mention { name: Some(name.to_owned()), mark, line, ..Mention::default() }
}

/// A path with no place in it counts if it opens the line or comes with a symbol. Otherwise it
/// may as well end "I could not find it in".
fn bare_path(line: &str, end: usize) -> Option<Mention> {
    let lead = tail_of(&line[..end]);
    let (before, _) = without_bullet(lead).rsplit_once(' ').unwrap_or_default();
    let mut earlier = before.split(' ').filter(|word| word.starts_with('`') || is_code_like(word));
    let symbol = match earlier.next_back() {
        Some(word) => Some(symbol(word, true)),
        None => symbol_after(&line[end..]).filter(|symbol| symbol.is_certain || before.is_empty()),
    };
    if symbol.is_none() && !before.is_empty() {
        return None;
    }
    Some(Mention { lead: lead.to_owned(), symbol, ..Mention::default() })
}

fn without_bullet(text: &str) -> &str {
    text.trim_start_matches(|c: char| !c.is_alphabetic() && c != '_')
}

/// The symbol that a remark opens with: `login`, `- User.save()`, `def login(user):`.
fn symbol_after(remark: &str) -> Option<NearbySymbol> {
    let remark = excerpt(without_bullet(remark));
    let (head, rest) =
        remark.split_at(remark.find(['(', '`', ')', '=', '{']).unwrap_or(remark.len()));
    let is_set_off = rest.starts_with(['(', '`']) && !head.ends_with(' ');
    match head.split_whitespace().collect::<Vec<_>>()[..] {
        [first, ..] if is_code_like(first) => Some(symbol(first, true)),
        ["class" | "struct" | "def" | "fn", name] => Some(symbol(name, true)),
        ref words @ [.., last] if words.len() <= 4 => Some(symbol(last, is_set_off)),
        _ => None,
    }
}

fn symbol(word: &str, is_certain: bool) -> NearbySymbol {
    NearbySymbol {
        name: word.trim_matches(|c: char| !c.is_alphanumeric() && c != '_').to_owned(),
        is_certain,
    }
}

/// No English word looks like this.
fn is_code_like(word: &str) -> bool {
    let word = word.trim_end_matches(['.', ':', ',']);
    word.contains(['_', '.'])
        || (word.chars().skip(1).any(char::is_uppercase) && word.contains(char::is_lowercase))
}

fn tail_of(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_PATH_BYTES))..]
}

impl Mention {
    /// The paths that `lead` may end with, longest first.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let breaks =
            self.lead.match_indices([' ', '\t', ':', '`', '"', '\'', '(', '[', '<', '*', ',']);
        std::iter::once(0).chain(breaks.map(|(at, _)| at + 1)).map(|start| &self.lead[start..])
    }
}
