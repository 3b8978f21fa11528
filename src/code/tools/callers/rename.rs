//! `callers --rename`: the places that a rename must or may change, as a short checklist.

use std::path::Path;

use super::site::{Site, joined_by_file};
use crate::code::extract::lexical;
use crate::code::reach;
use crate::code::semantics::Mark;
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::uses::{Certainty, FileUses, Role, Use};
use crate::code::{Kind, Language};
use crate::text::count;

/// How much of the line that gives a receiver its value is shown.
const MAX_ORIGIN_BYTES: usize = 90;
/// With more mentions in text than this, only their lines are given.
const MAX_MENTIONS_SHOWN: usize = 8;
/// A row must fit a page.
const MAX_JOINED: usize = 100;

/// What a reader has to do about a place. Each has its own part of the text, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Sure,
    Possible,
    /// It is possible, but is not used as the definition would be.
    Unlikely,
    /// A comment, a string or a document names it.
    Mention,
}

struct Item {
    site: Site,
    standing: Standing,
    /// The variable that a possible call is made on, with the line that gives it a value.
    receiver: Option<String>,
}

#[derive(Default)]
pub struct Checklist {
    /// In path order.
    items: Vec<Item>,
    others: usize,
    words: usize,
}

/// What is to be renamed.
pub struct Renamed<'s> {
    pub snapshot: &'s Snapshot<'s>,
    pub name: &'s str,
    pub definitions: &'s [DefId],
}

impl Checklist {
    pub fn of(renamed: &Renamed, files: Vec<FileUses>) -> Self {
        let mut list = Self::default();
        for FileUses { file, uses, .. } in files {
            let text = file.text().unwrap_or_default();
            let surely_uses_it = uses.iter().any(is_sure);
            for found in uses {
                let around = Around::of(&text, found.place.byte, renamed.name);
                let standing = match found.role {
                    Role::Other => {
                        list.others += 1;
                        continue;
                    }
                    Role::Text if renamed.is_mentioned(around, surely_uses_it) => Standing::Mention,
                    Role::Text => {
                        list.words += 1;
                        continue;
                    }
                    _ if is_sure(&found) => Standing::Sure,
                    _ if renamed.is_misused(&file.absolute, &found, around) => Standing::Unlikely,
                    _ => Standing::Possible,
                };
                let receiver = receiver_of(&found, &text, file.language);
                let site = Site::with_role(renamed.snapshot, &file.path, found);
                list.items.push(Item { site, standing, receiver });
            }
        }
        list
    }

    /// The line that counts what is left out.
    pub fn rest(&self) -> Option<String> {
        let mut parts = Vec::new();
        if self.others > 0 {
            parts.push(format!("{} that bind elsewhere", self.others));
        }
        if self.words > 0 {
            parts.push(format!("{} in text", count(self.words, "plain word")));
        }
        parts.first()?;
        Some(format!("also: {}; --all lists them", parts.join(", ")))
    }

    pub fn into_sites(self) -> Vec<Site> {
        self.items.into_iter().map(|item| item.site).collect()
    }

    /// Each line of text, after its heading.
    pub fn into_lines(mut self) -> Vec<(&'static str, String)> {
        self.items.sort_by_key(|item| item.standing);
        let mut lines = Vec::new();
        for items in self.items.chunk_by(|a, b| a.standing == b.standing) {
            let by_file = items.chunk_by(|a, b| a.site.file == b.site.file);
            let by_file = by_file.flat_map(|items| items.chunks(MAX_JOINED));
            let (heading, texts): (_, Vec<_>) = match items[0].standing {
                Standing::Sure => ("change:", by_file.map(places).collect()),
                Standing::Possible => ("possible:", by_file.flat_map(by_receiver).collect()),
                Standing::Unlikely => {
                    ("unlikely, by the receiver or the arguments:", by_file.map(lines_of).collect())
                }
                Standing::Mention if items.len() > MAX_MENTIONS_SHOWN => {
                    ("named in text:", by_file.map(lines_of).collect())
                }
                Standing::Mention => {
                    ("named in text:", items.iter().map(|item| with_code(&item.site)).collect())
                }
            };
            lines.extend(texts.into_iter().map(|text| (heading, format!(" {text}"))));
        }
        lines
    }
}

fn is_sure(found: &Use) -> bool {
    !matches!(found.role, Role::Other | Role::Text)
        && found.certainty.is_none_or(|certainty| certainty == Certainty::Resolved)
}

/// The text on both sides of a name.
#[derive(Clone, Copy)]
struct Around<'t> {
    before: &'t str,
    after: &'t str,
}

impl<'t> Around<'t> {
    fn of(text: &'t str, byte: u32, name: &str) -> Self {
        let before = text.get(..byte as usize).unwrap_or_default();
        Self { before, after: text.get(byte as usize + name.len()..).unwrap_or_default() }
    }

    /// The `Cart` of `Cart.add`, `Cart::add` or `Cart#add`.
    fn qualifier(self) -> &'t str {
        let bare = self.before.trim_end_matches(['.', ':', '#']);
        if bare.len() < self.before.len() { lexical::trailing_word(bare) } else { "" }
    }

    /// Whether it is written as code is, or is all of a string.
    fn is_like_code(self) -> bool {
        let is_quoted = |quote| self.before.ends_with(quote) && self.after.starts_with(quote);
        !self.qualifier().is_empty()
            || self.after.starts_with('(')
            || ['"', '\'', '`'].into_iter().any(is_quoted)
    }
}

impl Renamed<'_> {
    /// Whether a word in a comment, a string or a document may mean the definition, and not be
    /// the plain word or a namesake.
    fn is_mentioned(&self, around: Around, is_in_a_user: bool) -> bool {
        let is_its_parent = |id: &DefId| {
            self.snapshot.facts(id.file).parent(self.snapshot.definition(*id))
                == Some(around.qualifier())
        };
        lexical::is_distinctive(self.name)
            || is_in_a_user && around.is_like_code()
            || self.definitions.iter().any(is_its_parent)
    }

    /// JavaScript calls a static method only on its class, which few variables hold.
    fn needs_another_receiver(&self, method: DefId, around: Around) -> bool {
        let (definition, receiver) = (self.snapshot.definition(method), around.qualifier());
        let class = self.snapshot.facts(method.file).parent(definition).unwrap_or_default();
        let may_be_a_class = !receiver.starts_with(char::is_lowercase)
            || ["this", "super", "constructor", "cls", "default"].contains(&receiver)
            || [class, "Class", "Klass", "Model", "Type"]
                .iter()
                .any(|it| lexical::is_named_after(receiver, it));
        definition.shape.is(Mark::Static)
            && self.snapshot.language(method.file).family() == "javascript"
            && !may_be_a_class
    }

    /// Whether a call has no arguments where each function requires some, or a method is indexed or
    /// assigned to. Other counts of arguments say little, since blocks, options and tuples bend them.
    fn is_misused(&self, file: &Path, found: &Use, around: Around) -> bool {
        let definitions = || self.definitions.iter().map(|id| self.snapshot.definition(*id));
        if self.definitions.is_empty() || found.certainty != Some(Certainty::Possible) {
            return false;
        }
        if self.definitions.iter().all(|id| self.needs_another_receiver(*id, around)) {
            return true;
        }
        if found.role == Role::Reference {
            return (around.after.starts_with('[') || around.after.starts_with(" = "))
                && definitions().all(|it| it.kind == Kind::Method && !it.shape.is(Mark::Getter));
        }
        let arguments = |file| reach::arguments_at(self.snapshot, file, found.place.byte);
        definitions().all(|it| !it.shape.takes(0))
            && self.snapshot.layout.source_at(file).and_then(arguments) == Some(0)
    }
}

/// It is `None` unless plain names lead up to the use, and its line may be shown.
fn receiver_of(found: &Use, text: &str, language: Option<&Language>) -> Option<String> {
    found.text.as_ref()?;
    let byte = found.place.byte as usize;
    let qualifiers = lexical::qualifiers(text, byte, language?.accessors);
    if qualifiers.is_empty() || qualifiers.iter().any(|it| it.is_called || it.name.is_empty()) {
        return None;
    }
    let path = Vec::from_iter(qualifiers.iter().map(|it| it.name)).join(".");
    Some(match &found.receiver {
        Some((line, code)) => {
            format!("{path} <- {line} {}", &code[..code.floor_char_boundary(MAX_ORIGIN_BYTES)])
        }
        None => path,
    })
}

/// As in `cart.py 3:9 (definition), 8:14`.
fn places(items: &[Item]) -> String {
    let place = |item: &Item| match item.site.role {
        Some(Role::Definition) => format!("{} (definition)", item.site.position()),
        _ => item.site.position(),
    };
    format!("{} {}", items[0].site.file, Vec::from_iter(items.iter().map(place)).join(", "))
}

/// As in `cart.py:3,8`.
fn lines_of(items: &[Item]) -> String {
    joined_by_file(items.iter().map(|item| &item.site)).concat()
}

/// The uses in one file, with a line for those on each receiver.
fn by_receiver(items: &[Item]) -> Vec<String> {
    let same_receiver = |a: &Item, b: &Item| a.receiver.is_some() && a.receiver == b.receiver;
    let line = |items: &[Item]| match &items[0].receiver {
        Some(receiver) => format!("{} on {receiver}", places(items)),
        None => with_code(&items[0].site),
    };
    items.chunk_by(same_receiver).map(line).collect()
}

fn with_code(site: &Site) -> String {
    let code = site.code().map(|code| format!(" {code}")).unwrap_or_default();
    format!("{} {}{code}", site.file, site.position())
}
