//! JSON, with or without comments: finding a key. `edit` and `lists` splice, and `style` prints.

mod edit;
mod lists;
mod style;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use jsonc_parser::ast::{self, Object, ObjectProp};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions};
use serde_json::Value;

use super::{Fault, Member, Parsed, Shape, utf8};
pub use lists::{GroupedItem, ItemQuery};
pub use style::pretty;

const MAX_DEPTH: usize = 128;

/// What the program that reads a file accepts beyond JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Strict,
    Comments,
    CommentsAndTrailingCommas,
}

pub struct Document<'a> {
    text: &'a str,
    root: Option<Object<'a>>,
    is_one_line: fn(&Value) -> bool,
}

/// One object on the way to a key, and the position in it of the key's next part.
#[derive(Clone, Copy)]
struct Level<'d, 'a> {
    object: &'d Object<'a>,
    index: Option<usize>,
}

impl<'d, 'a> Level<'d, 'a> {
    fn property(&self) -> Option<&'d ObjectProp<'a>> {
        self.index.map(|index| &self.object.properties[index])
    }
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8], dialect: Dialect) -> Parsed<Self> {
        let text = utf8(bytes)?;
        let options = ParseOptions {
            allow_comments: dialect != Dialect::Strict,
            allow_trailing_commas: dialect == Dialect::CommentsAndTrailingCommas,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options)
            .map_err(|error| {
                syntax_fault(error.range().start, error.kind()).or_merge_conflict(bytes)
            })?;
        match parsed.value {
            None => Ok(Self { text, root: None, is_one_line: |_| false }),
            Some(value) => {
                check_depth(&value, 1)?;
                let ast::Value::Object(root) = value else {
                    let hint = "put the file's settings between { and }";
                    return Err(Fault::new(value.start(), "the file is not a JSON object", hint));
                };
                Ok(Self { text, root: Some(root), is_one_line: |_| false })
            }
        }
    }

    /// Has new objects that pass this test written on one line.
    pub fn with_one_line_for(self, is_one_line: fn(&Value) -> bool) -> Self {
        Self { is_one_line, ..self }
    }

    /// From the name at `key` to the end of its value.
    pub fn member_span(&self, key: &[&str]) -> Parsed<Option<Range<usize>>> {
        Ok(self.property(key)?.map(span))
    }

    /// The member at `key`. The empty key is the whole document.
    pub fn get(&self, key: &[&str]) -> Parsed<Option<Member>> {
        let (value, whole) = match (key, &self.root) {
            (_, None) => return Ok(None),
            ([], Some(root)) => (ast::Value::Object(root.clone()), 0..self.text.len()),
            _ => match self.property(key)? {
                Some(property) => (property.value.clone(), span(property)),
                None => return Ok(None),
            },
        };
        if let Some(object) = value.as_object() {
            let mut seen = HashSet::new();
            if let Some(again) = object.properties.iter().find(|p| !seen.insert(p.name.as_str())) {
                return Err(duplicate(again));
            }
        }
        Ok(Some(Member {
            span: span(&value),
            value: Value::from(value),
            commented: self.has_comment(whole),
        }))
    }

    pub fn comments(&self) -> usize {
        self.tokens(0..self.text.len()).filter(|(token, _)| is_comment(token)).count()
    }

    pub fn has(&self, key: &[&str]) -> Parsed<bool> {
        Ok(self.property(key)?.is_some())
    }

    /// Where the first top-level member starts that is an object with a string in one of `fields`.
    pub fn first_object_with(&self, fields: &[&str]) -> Option<usize> {
        let has_field =
            |object: &Object<'_>| fields.iter().any(|field| object.get_string(field).is_some());
        self.root
            .as_ref()?
            .properties
            .iter()
            .find(|member| member.value.as_object().is_some_and(has_field))
            .map(Ranged::start)
    }

    /// The objects that exist around `key`, by JSON Pointer.
    pub fn shapes_around(&self, key: &[&str]) -> Parsed<BTreeMap<String, Shape>> {
        if self.root.is_none() {
            return Ok(BTreeMap::from([(pointer(&[]), Shape::Missing)]));
        }
        let shape = |object: &Object<'_>| self.shape(span(object), object.properties.len());
        let levels = self.descend(key)?.into_iter().enumerate();
        Ok(levels.map(|(depth, level)| (pointer(&key[..depth]), shape(level.object))).collect())
    }

    fn shape(&self, container: Range<usize>, members: usize) -> Shape {
        match members {
            0 if has_line_break(&self.text[container]) => Shape::Spread,
            0 => Shape::Empty,
            _ => Shape::Filled,
        }
    }

    fn property(&self, key: &[&str]) -> Parsed<Option<&ObjectProp<'a>>> {
        Ok(self.descend(key)?.last().and_then(Level::property))
    }

    /// The objects from the root towards `key`, as far as they exist.
    fn descend(&self, key: &[&str]) -> Parsed<Vec<Level<'_, 'a>>> {
        let mut levels = Vec::new();
        let mut next = self.root.as_ref();
        for (depth, name) in key.iter().enumerate() {
            let Some(object) = next.take() else { break };
            let mut matches =
                object.properties.iter().enumerate().filter(|(_, p)| p.name.as_str() == *name);
            let found = matches.next();
            if let Some((_, again)) = matches.next() {
                return Err(duplicate(again));
            }
            levels.push(Level { object, index: found.map(|(index, _)| index) });
            if let Some((_, property)) = found
                && depth + 1 < key.len()
            {
                next = Some(property.value.as_object().ok_or_else(|| {
                    let cause = format!("`{name}` is not an object");
                    Fault::new(property.value.start(), cause, "make it an object, or remove it")
                })?);
            }
        }
        Ok(levels)
    }

    /// The tokens in a stretch of the document that starts and ends between tokens.
    fn tokens(&self, range: Range<usize>) -> impl Iterator<Item = (Token<'a>, Range<usize>)> {
        let offset = range.start;
        let mut scanner = Scanner::new(&self.text[range], &ScannerOptions::default());
        std::iter::from_fn(move || {
            let token = scanner.scan().ok()??;
            Some((token, scanner.token_start() + offset..scanner.token_end() + offset))
        })
    }

    fn has_comment(&self, range: Range<usize>) -> bool {
        self.text[range.clone()].contains('/')
            && self.tokens(range).any(|(token, _)| is_comment(&token))
    }
}

/// A carriage return counts even on its own, since it ends a `//` comment.
fn has_line_break(text: &str) -> bool {
    text.contains(['\r', '\n'])
}

fn is_comment(token: &Token<'_>) -> bool {
    matches!(token, Token::CommentLine(_) | Token::CommentBlock(_))
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

/// The JSON Pointer of `key`.
pub fn pointer(key: &[&str]) -> String {
    key.iter().map(|name| format!("/{}", name.replace('~', "~0").replace('/', "~1"))).collect()
}

fn check_depth(value: &ast::Value<'_>, depth: usize) -> Parsed<()> {
    match value {
        ast::Value::Object(_) | ast::Value::Array(_) if depth > MAX_DEPTH => {
            Err(syntax_fault(value.start(), &ParseErrorKind::NestingDepthExceeded))
        }
        ast::Value::Object(object) => {
            object.properties.iter().try_for_each(|p| check_depth(&p.value, depth + 1))
        }
        ast::Value::Array(array) => {
            array.elements.iter().try_for_each(|v| check_depth(v, depth + 1))
        }
        _ => Ok(()),
    }
}

fn syntax_fault(offset: usize, kind: &ParseErrorKind) -> Fault {
    let hint = match kind {
        ParseErrorKind::NestingDepthExceeded => {
            let cause = format!("the JSON is nested more than {MAX_DEPTH} levels deep");
            return Fault::new(offset, cause, "flatten it");
        }
        ParseErrorKind::CommentsNotAllowed | ParseErrorKind::TrailingCommasNotAllowed => {
            "remove it: the program that reads this file rejects it too"
        }
        _ => "correct the file and run the command again",
    };
    Fault::new(offset, format!("invalid JSON: {}", kind.to_string().to_lowercase()), hint)
}

fn duplicate(property: &ObjectProp<'_>) -> Fault {
    let cause = format!("duplicate key `{}`", property.name.as_str());
    Fault::new(
        property.start(),
        cause,
        "merge the two, since programs differ in which one they read",
    )
}
