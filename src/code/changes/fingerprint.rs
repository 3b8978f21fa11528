//! What each definition of a file says, as hashes that comments and layout do not change.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::code::cache::Store;
use crate::code::extract::{Depth, Token};
use crate::code::gaps::Unparsed;
use crate::code::semantics::Import;
use crate::code::{Definition, Kind, Skip, Source, Span};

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
    /// The hash of each imported name, with that of where it comes from.
    imports: Vec<(u64, u64)>,
    pub unparsed: Option<Unparsed>,
}

#[derive(Serialize, Deserialize)]
pub struct Fingerprint {
    pub id: String,
    pub name: String,
    pub qualified: String,
    pub kind: Kind,
    pub signature: String,
    /// What stands before its body.
    pub header: u64,
    /// The rest of it, without the definitions in it.
    pub body: u64,
}

impl Fingerprints {
    /// Whether a name that both versions import once comes from another place.
    pub fn imports_otherwise(&self, other: &Self) -> bool {
        self.imports.iter().any(|(name, _)| {
            match (self.only_origin(*name), other.only_origin(*name)) {
                (Some(old), Some(new)) => old != new,
                _ => false,
            }
        })
    }

    fn only_origin(&self, name: u64) -> Option<u64> {
        let mut origins = self.imports.iter().filter(|(imported, _)| *imported == name);
        let (_, origin) = origins.next()?;
        if origins.next().is_none() { Some(*origin) } else { None }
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
            header: if is_plain_text && !definition.kind.is_value() {
                xxh3_64(definition.signature.replace(' ', "").as_bytes())
            } else {
                0
            },
            body: 0,
        };
        let origin = |import: &Import| {
            let item = xxh3_64(import.item.unwrap_or_default().as_bytes());
            (xxh3_64(import.name.as_bytes()), xxh3_64_with_seed(import.module.as_bytes(), item))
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
        Ok(all)
    }
}
