//! Names as a user gives them: `save`, `User.save`, `tokio::spawn`, or an id.

mod segments;

use std::path::Path;

use super::extract::lexical::trailing_word;
use super::{Anchor, Definition, Facts, Id, Language, SourceFile};
use crate::error::{Error, Result};
pub use segments::{is_composed, segments};

/// A name that a question asks for.
///
/// `shop.Cart.total` and `shop::Cart::total()` both have the qualifiers `shop` and `Cart`, and
/// `total` as their last part. A qualifier may name a definition around it, its file or a folder.
#[derive(Debug)]
pub struct AskedName<'a> {
    pub last: &'a str,
    /// Outermost first.
    pub qualifiers: Vec<&'a str>,
    /// It was given as this id, and means no definition of another file.
    pub id: Option<Id<'a>>,
}

impl<'a> AskedName<'a> {
    /// A name that nothing qualifies.
    pub fn plain(last: &'a str) -> Self {
        Self { last, qualifiers: Vec::new(), id: None }
    }

    pub fn parse(text: &'a str) -> Result<Self> {
        // A `#` alone makes no id, since JavaScript's private names start with one.
        let is_id = |id: &Id| {
            id.language.is_some()
                || id.anchor.line.is_some()
                || id.path.contains('/')
                || Language::of_name(id.path).is_some()
        };
        let mut id = Id::parse(text).into_iter().find(is_id);
        // `Cart.add~fe33` is an id without its file, which then may be any.
        let anchor = Anchor::parse(text);
        if id.is_none() && anchor.mark.is_some() {
            id = Some(Id { language: None, path: "", anchor });
        }
        let mut path = id.map_or(text.trim(), |id| id.anchor.name);
        if !path.ends_with("operator()") {
            path = path.strip_suffix("()").unwrap_or(path);
        }
        // Ruby's and Java's documentation write a method as `Cart#add`.
        let mut qualifiers: Vec<_> = match path.split_once('#') {
            Some((class, method))
                if !is_composed(path) && !trailing_word(class).is_empty() && !method.is_empty() =>
            {
                segments(class).chain(segments(method)).collect()
            }
            _ => segments(path).collect(),
        };
        match qualifiers.pop() {
            Some(last) => Ok(Self {
                last,
                qualifiers: qualifiers.into_iter().map(plain_qualifier).collect(),
                id,
            }),
            None => Err(Error::new("the name is empty").hint("give a name such as User.save")),
        }
    }

    /// Whether a definition has this name and these qualifiers. Module `A.B` is also named `B`.
    pub fn means<'f>(&self, file: &SourceFile, facts: &Facts<'f>, found: &Definition<'f>) -> bool {
        found.name.ends_with(self.last)
            && segments(found.name).next_back() == Some(self.last)
            && self.qualifies(file, facts, found)
    }

    /// Whether the qualifiers name what lies around a definition: first the definitions around
    /// it, and then the file and its folders, which stand for modules.
    pub fn qualifies<'f>(
        &self,
        file: &SourceFile,
        facts: &Facts<'f>,
        found: &Definition<'f>,
    ) -> bool {
        if let Some(Id { path, anchor, .. }) = self.id {
            let path = Path::new(path.trim_start_matches("./"));
            let is_in_file = path.as_os_str().is_empty()
                || path == Path::new(&file.path)
                || path == file.absolute;
            let is_short_id = found.name == anchor.name && anchor.line == Some(found.place.line);
            return is_in_file
                && (anchor.names(facts, found) || is_short_id && anchor.admits_mark_of(found));
        }
        let mut wanted = self.qualifiers.iter().rev();
        for name in qualifiers_of(facts, found) {
            match wanted.next() {
                Some(qualifier) if *qualifier != name => return false,
                Some(_) => {}
                None => return true,
            }
        }
        are_in_path(wanted, &file.absolute)
    }

    /// Whether the qualifiers name the folders around a module's file.
    pub fn leads_to_module(&self, file: &SourceFile) -> bool {
        are_in_path(self.qualifiers.iter().rev(), &file.absolute)
    }
}

fn are_in_path<'q>(mut innermost_first: impl Iterator<Item = &'q &'q str>, file: &Path) -> bool {
    let file = file.to_string_lossy();
    let mut modules = file.rsplit(['/', '\\', '.', '-']);
    innermost_first.all(|qualifier| *qualifier == "crate" || modules.any(|name| name == *qualifier))
}

/// The names around a definition, innermost first.
pub fn qualifiers_of<'f>(
    facts: &Facts<'f>,
    found: &Definition<'f>,
) -> impl Iterator<Item = &'f str> {
    facts.lineage(found).flat_map(|(name, _)| segments(name).rev()).skip(1).map(plain_qualifier)
}

/// A type that has no name, such as Rust's `[Item]`, goes by its last word.
fn plain_qualifier(name: &str) -> &str {
    match name.strip_suffix([']', ')']).map(trailing_word) {
        Some(word) if !word.is_empty() && name.starts_with(['[', '(', '&']) => word,
        _ => name,
    }
}
