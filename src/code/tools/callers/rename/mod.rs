//! `callers --rename`: the places that a rename must or may change, as a short checklist.

mod receiver;
mod standing;

use super::site::{Site, joined_by_file};
use crate::code::uses::{Certainty, FileUses, Role};
use crate::text::{count, distinct, some_of};
use receiver::Receiver;
pub use standing::Renamed;
use standing::{Standing, is_sure};

/// With more mentions in text than this, only their lines are given.
const MAX_MENTIONS_SHOWN: usize = 8;
/// A row must fit a page.
const MAX_JOINED: usize = 100;

struct Item<'s> {
    site: Site,
    standing: Standing<'s>,
    receiver: Option<Receiver>,
}

#[derive(Default)]
pub struct Checklist<'s> {
    /// In path order.
    items: Vec<Item<'s>>,
    others: usize,
    words: usize,
}

impl<'s> Checklist<'s> {
    pub fn of(renamed: &Renamed<'s>, files: Vec<FileUses>) -> Self {
        let mut list = Self::default();
        for FileUses { file, uses, .. } in files {
            let text = file.text().unwrap_or_default();
            let is_in_a_user = uses.iter().any(is_sure);
            for found in uses {
                let receiver = match found.certainty {
                    Some(Certainty::Possible) => {
                        Receiver::of(renamed.snapshot, &found, &text, file.language)
                    }
                    _ => None,
                };
                match renamed.standing_of(&found, receiver.as_ref(), file, &text, is_in_a_user) {
                    Standing::Other => list.others += 1,
                    Standing::Word => list.words += 1,
                    standing => {
                        let site = Site::with_role(renamed.snapshot, &file.path, found);
                        list.items.push(Item { site, standing, receiver });
                    }
                }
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
    pub fn into_lines(mut self) -> Vec<(String, String)> {
        self.items.sort_by_key(|item| item.standing);
        let mut lines = Vec::new();
        for items in self.items.chunk_by(|a, b| a.standing == b.standing) {
            let by_file = items.chunk_by(|a, b| a.site.file == b.site.file);
            let by_file = by_file.flat_map(|items| items.chunks(MAX_JOINED));
            let texts: Vec<_> = match items[0].standing {
                Standing::Sure => by_file.map(places).collect(),
                Standing::Likely | Standing::Possible => by_file.flat_map(by_receiver).collect(),
                Standing::Mention if items.len() <= MAX_MENTIONS_SHOWN => {
                    items.iter().map(|item| with_code(&item.site)).collect()
                }
                Standing::LikelyOf(_) | Standing::Unlikely => {
                    by_file.map(lines_and_receivers).collect()
                }
                _ => by_file.map(lines_of).collect(),
            };
            lines.extend(
                texts.into_iter().map(|text| (heading(items[0].standing), format!(" {text}"))),
            );
        }
        lines
    }
}

fn heading(standing: Standing) -> String {
    match standing {
        Standing::Sure => "change:".into(),
        Standing::Likely => "likely, since the receiver suggests its class:".into(),
        Standing::Possible => "possible:".into(),
        Standing::LikelyOf(class) => format!("unlikely, since the receiver suggests {class}:"),
        Standing::Unlikely => "unlikely, by the receiver or the arguments:".into(),
        Standing::Mention | Standing::Other | Standing::Word => "named in text:".into(),
    }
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

/// As in `cart.py:3,8 on bag, box`.
fn lines_and_receivers(items: &[Item]) -> String {
    const MAX_NAMED: usize = 3;
    let receivers =
        distinct(items.iter().filter_map(|item| Some(item.receiver.as_ref()?.variable())));
    match receivers.is_empty() {
        true => lines_of(items),
        false => format!("{} on {}", lines_of(items), some_of(&receivers, MAX_NAMED)),
    }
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
