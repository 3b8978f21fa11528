//! A value of a server's field, with its references to variables told apart from the rest.

use std::fmt::{self, Write};

use crate::config::agents::WORKSPACE;
use crate::config::dialects::Variables;

/// `Bearer ${TOKEN}` is the literal `Bearer ` and the variable `TOKEN`. Grove never knows more of a
/// variable than its name.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Text {
    pub parts: Vec<TextPart>,
    /// It was declared as `{"literal": …}`, so the team has said that it is no secret.
    pub is_vouched_for: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TextPart {
    Literal(String),
    Variable(String),
    Workspace,
    /// A reference that no other agent would understand, such as `${input:key}`, as it is spelt.
    Foreign(String),
}

impl Text {
    pub fn literal(text: &str) -> Self {
        let mut literal = Self::default();
        literal.push_literal(text);
        literal
    }

    pub fn variable(name: &str) -> Self {
        Self { parts: vec![TextPart::Variable(name.into())], is_vouched_for: false }
    }

    /// Reads `text` as an agent with this syntax does.
    pub fn parse(text: &str, syntax: Variables, knows_workspace: bool) -> Self {
        let mut parsed = Self::default();
        let mut rest = text;
        while let Some(at) = rest.find(['$', '{']) {
            parsed.push_literal(&rest[..at]);
            rest = &rest[at..];
            let (part, length) = reference(rest, syntax, knows_workspace).unzip();
            match part {
                Some(part) => parsed.parts.push(part),
                None => parsed.push_literal(&rest[..1]),
            }
            rest = &rest[length.unwrap_or(1)..];
        }
        parsed.push_literal(rest);
        parsed
    }

    pub fn push_literal(&mut self, text: &str) {
        match self.parts.last_mut() {
            Some(TextPart::Literal(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.parts.push(TextPart::Literal(text.into())),
        }
    }

    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            TextPart::Variable(name) => Some(&name[..]),
            _ => None,
        })
    }

    pub fn literals(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            TextPart::Literal(text) => Some(&text[..]),
            _ => None,
        })
    }

    pub fn has_foreign_part(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, TextPart::Foreign(_)))
    }

    /// Whether a literal part has a `$NAME`, which some agents expand and others do not.
    pub fn has_bare_name(&self) -> bool {
        let is_bare = |text: &str| text.split('$').skip(1).any(|rest| bare_name(rest).is_some());
        self.literals().any(is_bare)
    }

    /// Whether this names the project's root, where a server starts anyway.
    pub fn is_root(&self) -> bool {
        matches!(self.to_string().trim_end_matches('/'), "." | WORKSPACE)
    }

    /// Unlike the spelling, this tells a variable from a literal that looks like one.
    pub(super) fn add_meaning(&self, out: &mut String) {
        for part in &self.parts {
            let _ = match part {
                TextPart::Literal(text) | TextPart::Foreign(text) => write!(out, "{text:?}"),
                TextPart::Variable(name) => write!(out, "${name}"),
                TextPart::Workspace => write!(out, "."),
            };
        }
        out.push(',');
    }
}

/// The declaration's spelling.
impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts.iter().try_for_each(|part| match part {
            TextPart::Literal(text) | TextPart::Foreign(text) => f.write_str(text),
            TextPart::Variable(name) => write!(f, "${{{name}}}"),
            TextPart::Workspace => f.write_str(WORKSPACE),
        })
    }
}

/// The reference that `text` starts with, and its length.
fn reference(text: &str, syntax: Variables, knows_workspace: bool) -> Option<(TextPart, usize)> {
    const LONGEST: usize = 1024;
    if syntax == Variables::DollarOrBare
        && let Some(name) = text.strip_prefix('$').and_then(bare_name)
    {
        return Some((TextPart::Variable(name.into()), name.len() + 1));
    }
    let is_braced = syntax == Variables::Braces && text.starts_with('{');
    let is_opencodes = is_braced && (text.starts_with("{env:") || text.starts_with("{file:"));
    if !text.starts_with("${") && !is_opencodes {
        return None;
    }
    let whole = &text[..=text.bytes().take(LONGEST).position(|byte| byte == b'}')?];
    let opening = match syntax {
        Variables::Dollar | Variables::DollarOrBare => Some("${"),
        Variables::DollarEnv => Some("${env:"),
        Variables::Braces => Some("{env:"),
        Variables::ByName | Variables::Inherited | Variables::None => None,
    };
    let name = opening.and_then(|opening| whole.strip_prefix(opening)?.strip_suffix('}'));
    let part = match name {
        _ if whole == WORKSPACE && knows_workspace => TextPart::Workspace,
        Some(name) if whole != WORKSPACE && is_variable_name(name) => {
            TextPart::Variable(name.into())
        }
        _ => TextPart::Foreign(whole.into()),
    };
    Some((part, whole.len()))
}

/// The name in capitals that `text` starts with. `$word` is far more often text than a variable.
fn bare_name(text: &str) -> Option<&str> {
    let word = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    let is_name = is_variable_name(word) && !word.contains(|c: char| c.is_ascii_lowercase());
    if is_name { Some(word) } else { None }
}

pub fn is_variable_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
