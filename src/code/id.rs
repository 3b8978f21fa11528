//! Ids: `<language>:<path>#<Parent.name>@<line>`.

use std::fmt::{self, Display};

use super::languages::DOCUMENTS;
use super::{Definition, Facts, LANGUAGES, Language};
use crate::error::{Error, Result};

/// Names one definition, in a way that a later question can take back.
///
/// `python:app/models.py#User.save@12` has the language `python`, the path `app/models.py` and the
/// anchor `User.save@12`. It still finds the method after an edit has moved that to another line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Id<'a> {
    pub language: Option<&'a str>,
    pub path: &'a str,
    pub anchor: Anchor<'a>,
}

/// The part of an id that names a definition within its file.
///
/// Definitions that share a qualified name, such as overloads, carry a mark made from their text:
/// `Point.from~3fa1@12`. A line could not tell them apart after an edit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Anchor<'a> {
    pub name: &'a str,
    pub mark: Option<u16>,
    pub line: Option<u32>,
}

impl<'a> Id<'a> {
    /// The language and the line may be left out.
    pub fn parse(text: &'a str) -> Result<Self> {
        let text = text.trim();
        let (language, rest) = match text.split_once(':') {
            Some((prefix, rest)) if names_a_language(prefix, rest) => (Some(prefix), rest),
            _ => (None, text),
        };
        // Paths and names may both hold `#`. The path ends at the first that follows a file name.
        let splits = || rest.match_indices('#').map(|(at, _)| (&rest[..at], &rest[at + 1..]));
        let is_file_name = |path| Language::of_name(path).or(Language::of_document(path)).is_some();
        let split = splits().find(|(path, _)| is_file_name(path)).or_else(|| splits().next_back());
        let (path, anchor) = split.unwrap_or_default();
        if path.is_empty() || anchor.is_empty() {
            return Err(Error::new(format!("`{text}` is not an id")).hint(
                "give an id such as python:app/models.py#User.save@12, or a file and a name",
            ));
        }
        Ok(Self { language, path, anchor: Anchor::parse(anchor) })
    }
}

impl<'a> Anchor<'a> {
    fn of(name: &'a str, definition: &Definition) -> Self {
        Self { name, mark: definition.mark, line: Some(definition.place.line) }
    }

    pub fn parse(text: &'a str) -> Self {
        let (text, line) = split_suffix(text, '@', |digits| digits.parse().ok());
        let (name, mark) = split_suffix(text, '~', |digits| {
            if digits.len() == 4 { u16::from_str_radix(digits, 16).ok() } else { None }
        });
        Self { name, mark, line }
    }

    /// Whether the definition has the anchor's mark, if the anchor has one.
    pub(super) fn admits_mark_of(&self, found: &Definition) -> bool {
        self.mark.is_none_or(|mark| found.mark == Some(mark))
    }

    /// Whether this is the definition's anchor. The line does not count, since an edit may have moved it.
    pub(super) fn names<'f>(&self, facts: &Facts<'f>, found: &Definition<'f>) -> bool {
        self.admits_mark_of(found) && facts.qualified(found) == self.name
    }
}

/// The language of a project's own grammar is told by its shape: a word before the path of a file
/// that no compiled-in language takes.
fn names_a_language(prefix: &str, rest: &str) -> bool {
    let is_word = prefix.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let is_compiled_in = |(at, _)| Language::of_name(&rest[..at]).is_some();
    LANGUAGES.iter().chain(&DOCUMENTS).any(|known| known.name == prefix)
        || is_word
            && !prefix.is_empty()
            && !rest.starts_with([':', '/', '\\'])
            && !rest.match_indices('#').any(is_compiled_in)
}

fn split_suffix<T>(text: &str, sign: char, read: fn(&str) -> Option<T>) -> (&str, Option<T>) {
    if let Some((head, tail)) = text.rsplit_once(sign)
        && !head.is_empty()
        && !head.ends_with('.')
        && let Some(suffix) = read(tail)
    {
        return (head, Some(suffix));
    }
    (text, None)
}

impl Display for Id<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(language) = self.language {
            write!(f, "{language}:")?;
        }
        write!(f, "{}#{}", self.path, self.anchor)
    }
}

impl Display for Anchor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        if let Some(mark) = self.mark {
            write!(f, "~{mark:04x}")?;
        }
        if let Some(line) = self.line {
            write!(f, "@{line}")?;
        }
        Ok(())
    }
}

impl<'a> Facts<'a> {
    /// The id of a definition of the file at `path`.
    pub fn id(&self, path: &str, definition: &Definition<'a>) -> String {
        let name = self.qualified(definition);
        let anchor = Anchor::of(&name, definition);
        Id { language: Some(self.language), path, anchor }.to_string()
    }

    /// The same without the language and without a namespace, which the path mostly repeats.
    pub fn short_id(&self, path: &str, definition: &Definition<'a>) -> String {
        let is_in_module = self.lineage(definition).nth(1).is_some_and(|(_, is_module)| is_module);
        let name = match definition.mark {
            None if is_in_module => definition.name,
            _ => &self.qualified(definition),
        };
        Id { language: None, path, anchor: Anchor::of(name, definition) }.to_string()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(3),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_text_is_an_id_or_an_error(text in "(python:)?[a.py#@~:/0-9é \\x00+-]{0,24}|\\PC*") {
            if let Ok(id) = Id::parse(&text) {
                prop_assert!(!id.path.is_empty() && !id.anchor.name.is_empty());
            }
        }

        #[test]
        fn a_printed_id_reads_back(
            path in "([a-zé #@:]{1,6}/){0,3}[a-z@ ]{1,5}\\.(py|rs|ts)",
            name in "([A-Z][a-z]{0,4}\\.){0,2}[#~@]?[a-zé_]{1,6}[?!=]?",
            mark: Option<u16>,
            line: u32,
        ) {
            let anchor = Anchor { name: &name, mark, line: Some(line) };
            let id = Id { language: Some("python"), path: &path, anchor };
            let printed = id.to_string();
            prop_assert_eq!(Id::parse(&printed), Ok(id));
        }
    }
}
