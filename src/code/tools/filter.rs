//! The `kind` and `name` arguments that several tools share.

use crate::code::name::{AskedName, segments};
use crate::code::{Definition, Facts, Kind, SourceFile, Wanted};
use crate::error::Result;

pub struct Filter<'a> {
    kind: Option<Kind>,
    name: Option<AskedName<'a>>,
    lower: String,
    is_partial: bool,
}

impl<'a> Filter<'a> {
    pub fn new(kind: Option<&str>, name: Option<&'a str>, is_partial: bool) -> Result<Self> {
        let kind = kind.filter(|kind| !kind.is_empty()).map(Kind::parse).transpose()?;
        let name = name.filter(|name| !name.is_empty()).map(AskedName::parse).transpose()?;
        let lower = name.as_ref().map(|name| name.last.to_lowercase()).unwrap_or_default();
        Ok(Self { kind, name, lower, is_partial })
    }

    pub fn has_name(&self) -> bool {
        self.name.is_some()
    }

    pub fn wanted(&self) -> Wanted<'a> {
        match &self.name {
            Some(name) if !self.is_partial => Wanted::NameInAnyCase(name.last),
            _ => Wanted::All,
        }
    }

    pub fn admits<'f>(&self, file: &SourceFile, facts: &Facts<'f>, found: &Definition<'f>) -> bool {
        self.admits_word(found.kind, found.name)
            && self.name.as_ref().is_none_or(|name| name.qualifies(file, facts, found))
    }

    /// Letter case and qualifiers are ignored.
    pub fn admits_word(&self, kind: Kind, word: &str) -> bool {
        let matches = || {
            let last = segments(word).next_back().unwrap_or(word);
            match (self.is_partial, word.is_ascii()) {
                (true, _) => word.to_lowercase().contains(&self.lower),
                (false, true) => last.eq_ignore_ascii_case(&self.lower),
                (false, false) => last.to_lowercase() == self.lower,
            }
        };
        self.kind.is_none_or(|wanted| wanted.includes(kind)) && (self.name.is_none() || matches())
    }
}
