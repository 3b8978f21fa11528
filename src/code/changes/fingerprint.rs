//! What each definition of a file says, as hashes that comments and layout do not change.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::code::cache::Store;
use crate::code::extract::{Depth, Token, lexical};
use crate::code::gaps::Unparsed;
use crate::code::semantics::Import;
use crate::code::uses::occurrences;
use crate::code::{Definition, Facts, Kind, Language, Skip, Source, Span};

/// A file's fingerprints are kept under the hash of its text, so an old version is parsed once.
pub const FINGERPRINTS: Store = Store { name: "fingerprints" };

/// A hash of all that the record depends on, which includes a grammar that the project supplies.
pub fn key_of(source: &Source) -> u64 {
    let grammar = source.language.project_grammar().map_or(0, |grammar| grammar.fingerprint);
    xxh3_64_with_seed(source.text.as_bytes(), xxh3_64_with_seed(source.path.as_bytes(), grammar))
}

pub fn record_of(source: &Source) -> Result<Vec<u8>, Skip> {
    Ok(postcard::to_stdvec(&Fingerprints::of(source)?)
        .expect("they hold only strings, numbers and lists"))
}

#[derive(Default, Serialize, Deserialize)]
pub struct Fingerprints {
    /// One for each definition, in the order of the file's facts.
    pub definitions: Vec<Fingerprint>,
    /// The code outside all definitions, imports aside.
    pub rest: u64,
    imports: Vec<Imported>,
    pub unparsed: Option<Unparsed>,
}

#[derive(Serialize, Deserialize)]
pub struct Imported {
    name: String,
    /// A hash of where it comes from.
    origin: u64,
    is_export: bool,
}

impl Imported {
    /// Whether it is likely missed by other files, or by its own, which now has `text`.
    pub fn seems_needed(&self, text: &str) -> bool {
        self.is_export
            || !self.name.starts_with(lexical::is_word_char)
            || occurrences(text, &self.name).next().is_some()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Fingerprint {
    pub id: String,
    pub name: String,
    pub qualified: String,
    pub kind: Kind,
    pub signature: String,
    pub parameters: String,
    /// What stands before its body.
    pub header: u64,
    /// The rest of it, without the definitions in it.
    pub body: u64,
}

impl Fingerprint {
    /// The words before its name, such as `export const`.
    pub fn modifiers(&self) -> impl Iterator<Item = &str> {
        let words = self.signature.split(|c| !lexical::is_word_char(c) && c != '=');
        words
            .filter(|word| !word.is_empty())
            .take_while(|word| *word != self.name && !word.contains('='))
    }
}

impl Fingerprints {
    /// Whether a name that both versions import once comes from another place.
    pub fn imports_otherwise(&self, new: &Self) -> bool {
        self.imports.iter().any(|Imported { name, .. }| {
            match (self.only_origin(name), new.only_origin(name)) {
                (Some(old), Some(new)) => old != new,
                _ => false,
            }
        })
    }

    /// The imports and exports that the new version lacks, and does not define in their place.
    pub fn lost_in<'f>(&'f self, new: &'f Self) -> impl Iterator<Item = &'f Imported> {
        self.imports.iter().filter(|old| {
            !new.imports.iter().any(|it| it.name == old.name && it.is_export == old.is_export)
                && (old.is_export || !new.definitions.iter().any(|it| it.name == old.name))
        })
    }

    /// Whether the file has code, but no definition that could stand for it.
    pub fn has_only_statements(&self) -> bool {
        self.definitions.is_empty() && (self.rest != 0 || !self.imports.is_empty())
    }

    fn only_origin(&self, name: &str) -> Option<u64> {
        let mut origins = self.imports.iter().filter(|imported| imported.name == name);
        let first = origins.next()?;
        if origins.next().is_none() { Some(first.origin) } else { None }
    }

    fn of(source: &Source) -> Result<Self, Skip> {
        let mut extracted = source.extract(Depth::Tokens)?;
        // Without a tree of the file's own text, only the signatures tell headers from bodies.
        let is_plain_text = extracted.tokens.is_empty() || source.embedded.is_some();
        if is_plain_text {
            extracted.tokens = Token::in_text(&source.shown_text());
            extracted.headers = vec![Span::default(); extracted.facts.definitions.len()];
        }
        let facts = &extracted.facts;
        let fingerprint = |definition: &Definition| Fingerprint {
            id: facts.id(&source.path, definition),
            name: definition.simple_name().to_owned(),
            qualified: facts.qualified(definition),
            kind: definition.kind,
            signature: definition.signature.to_string(),
            parameters: parameters_of(definition, source.language, &source.text),
            header: if is_plain_text && !definition.kind.is_value() {
                hash_of_signature(definition)
            } else {
                0
            },
            body: 0,
        };
        let origin = |import: &Import| {
            let item = xxh3_64(import.item.unwrap_or_default().as_bytes());
            Imported {
                name: import.name.to_owned(),
                origin: xxh3_64_with_seed(import.module.as_bytes(), item),
                is_export: import.is_export,
            }
        };
        let mut all = Self {
            definitions: facts.definitions.iter().map(fingerprint).collect(),
            rest: 0,
            imports: facts.semantics.imports.iter().map(origin).collect(),
            unparsed: facts.unparsed(),
        };
        let is_in_import =
            |byte| facts.semantics.imports.iter().any(|import| import.span.contains(byte));
        for Token { span, hash } in &extracted.tokens {
            let mut around = facts.indexes_outward(facts.enclosing_at(span.start));
            let sum = match around.find(|index| facts.numbered(*index).span.end >= span.end) {
                None if is_in_import(span.start) => continue,
                None => &mut all.rest,
                Some(index) => {
                    let (definition, header) =
                        (facts.numbered(index), extracted.headers[index as usize]);
                    let is_docstring = definition.doc.start > definition.place.byte
                        && definition.doc.contains(span.start);
                    let is_in_header = !definition.kind.is_value()
                        && header.contains(span.start)
                        && span.end <= header.end;
                    let fingerprint = &mut all.definitions[index as usize];
                    match (is_docstring, is_in_header) {
                        (true, _) => continue,
                        (false, true) => &mut fingerprint.header,
                        (false, false) => &mut fingerprint.body,
                    }
                }
            };
            *sum = xxh3_64_with_seed(&hash.to_le_bytes(), *sum);
        }
        all.share_statements(facts);
        Ok(all)
    }

    /// The value in `W, H = 1, 2` or `A = B = 1` has gone to the last name, but concerns each.
    fn share_statements(&mut self, facts: &Facts) {
        let mut last_of_statement = FxHashMap::default();
        for (index, definition) in facts.definitions.iter().enumerate().rev() {
            if definition.is_overlaid() {
                continue;
            }
            let statement = (definition.span.end, definition.enclosing);
            let last = *last_of_statement.entry(statement).or_insert(index);
            if last != index {
                let Fingerprint { header, body, .. } = self.definitions[last];
                self.definitions[index].body ^= header ^ body;
                if !definition.kind.is_value() {
                    self.definitions[index].header = hash_of_signature(definition);
                }
            }
        }
    }
}

/// Stands for the header where the tokens cannot tell that.
fn hash_of_signature(definition: &Definition) -> u64 {
    xxh3_64(definition.signature.replace(' ', "").as_bytes())
}

/// The brackets after the name with what is in them. `text` is that of the file, and stands in for
/// a signature that was cut short.
pub fn parameters_of(definition: &Definition, language: &Language, text: &str) -> String {
    const MAX_HEADER_BYTES: usize = 4096;
    let mut header = definition.signature.to_string();
    if header.ends_with('…') {
        let from_name = text.get(definition.place.byte as usize..).unwrap_or_default();
        let words = from_name[..from_name.floor_char_boundary(MAX_HEADER_BYTES)].split_whitespace();
        header = Vec::from_iter(words).join(" ");
    }
    // The apostrophe of a lifetime would open a string.
    if language.has_lifetimes() {
        header.retain(|sign| sign != '\'');
    }
    let name = definition.simple_name();
    let after_name =
        occurrences(&header, name).next().map_or("", |start| &header[start + name.len()..]);
    let rest = without_generics(after_name);
    match rest.find('(').map(|open| &rest[open..]) {
        Some(rest) => rest[..lexical::arguments_length(rest)].to_owned(),
        None if language.family() == "ruby" => format!("({})", rest.trim()),
        None => String::new(),
    }
}

/// Type parameters may have brackets of their own, as `<F: Fn() -> u8>` has.
fn without_generics(after_name: &str) -> &str {
    if !after_name.starts_with('<') {
        return after_name;
    }
    let mut depth = 0;
    for (at, sign) in after_name.match_indices(['<', '>']) {
        if sign == "<" {
            depth += 1;
        } else if !after_name[..at].ends_with(['-', '=']) {
            depth -= 1;
        }
        if depth == 0 {
            return &after_name[at + 1..];
        }
    }
    after_name
}
