//! `callers`: the calls of a name, each with the function around it.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Emit, Group, Question, Remarks, Row};
use crate::code::name::{Name, segments};
use crate::code::source::line_at;
use crate::code::{Call, Facts, Kind, Language, Listing, Project, SourceFile, Wanted};
use crate::error::Result;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Callers {
    /// The name that is called, such as save, User.save or tokio::spawn
    pub name: String,
    /// Folder to search (default: the project)
    pub dir: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Site {
    file: String,
    line: u32,
    col: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    in_function: Option<String>,
    text: String,
    source: &'static str,
}

impl Question for Callers {
    const NAME: &str = "callers";
    const DESCRIPTION: &str = "List the calls of a function, method, class or macro, as \
        `line:col [caller] code` under each file. Unlike grep it leaves out comments, strings and imports.";
    const UNIT: &str = "call";
    const NARROW: &str = "narrow with dir or a qualified name";
    type Row = Site;

    fn answer(&self, project: &Project, emit: Emit<Site>) -> Result<Remarks> {
        let name = Name::parse(&self.name)?;
        let listing = project.walk_or_default(self.dir.as_deref())?;
        let qualifier = name
            .qualifiers
            .last()
            .map(|qualifier| Qualifier::survey(project, &listing, &name, qualifier));
        let qualifier = qualifier.transpose()?;
        let visit = |file: &SourceFile, facts: &Facts| {
            let renamed = facts.imports.iter().filter(|import| import.item == Some(name.last));
            let aliases: Vec<_> = renamed.map(|import| import.name).collect();
            let language = file.language?;
            let mut calls = (facts.calls.iter())
                .filter(|call| {
                    name.is(call.name) || (call.receiver.is_none() && aliases.contains(&call.name))
                })
                .filter(|call| {
                    qualifier
                        .as_ref()
                        .is_none_or(|qualifier| qualifier.may_receive(language, facts, call))
                })
                .peekable();
            calls.peek()?;
            let text = file.text().unwrap_or_default();
            Group::unless_empty(&file.path, calls.map(|call| Site::new(file, facts, call, &text)))
        };
        Ok(Remarks::of(&project.scan(&listing, Wanted::Name(name.last), visit, emit)?))
    }

    fn nothing(&self) -> String {
        format!("no calls of {}; `symbols` with refs finds other uses", self.name)
    }
}

/// The `User` of `User.save`, or the `tokio` of `tokio::spawn`.
struct Qualifier<'a> {
    name: &'a str,
    /// The types that have a member of the wanted name.
    owners: FxHashSet<String>,
    /// The families of languages in which the qualifier is such a type.
    families: Vec<&'static str>,
}

impl<'a> Qualifier<'a> {
    fn survey(project: &Project, listing: &Listing, wanted: &Name, name: &'a str) -> Result<Self> {
        let (mut owners, mut families) = (FxHashSet::default(), Vec::new());
        let visit = |file: &SourceFile, facts: &Facts| {
            let members = (facts.definitions.iter())
                .filter(|found| found.name == wanted.last && found.kind != Kind::Function);
            let parents = members.filter_map(|found| Some(facts.parent(found)?.to_owned()));
            Some((file.language?.family(), Vec::from_iter(parents)))
        };
        project.scan(listing, Wanted::Name(wanted.last), visit, |(family, parents)| {
            families.extend(parents.iter().any(|parent| parent == name).then_some(family));
            owners.extend(parents);
            Ok(())
        })?;
        Ok(Self { name, owners, families })
    }

    /// Without types, a call is only ruled out where the code names some other receiver.
    fn may_receive(&self, language: &Language, facts: &Facts, call: &Call) -> bool {
        if !self.families.is_empty() && !self.families.contains(&language.family()) {
            return false;
        }
        // A shell function's qualifiers are part of its name.
        if call.name.contains("::") {
            return true;
        }
        let is_type = self.owners.contains(self.name) || self.name.starts_with(char::is_uppercase);
        let origin = |name| facts.imports.iter().find(|import| import.name == name);
        let around = facts.caller(call).and_then(|caller| facts.parent(caller));
        let within_other =
            around.is_some_and(|around| around != self.name && self.owners.contains(around));
        match call.receiver {
            Some(receiver) if segments(receiver).next_back() == Some(self.name) => true,
            Some(receiver) if language.selves.contains(&receiver) => is_type && !within_other,
            Some(receiver) => match origin(receiver) {
                Some(import)
                    if import.item.or(segments(&import.module).next_back()) == Some(self.name) =>
                {
                    true
                }
                Some(import) if import.item.is_none() => false,
                _ => is_type && !self.owners.contains(receiver) && !is_type_name(receiver),
            },
            None if is_type => language.has_implicit_self() && !within_other,
            None => origin(call.name).is_none_or(|import| {
                let mut path = import.module.split(['.', ':', '/']);
                path.any(|segment| [self.name, "", "crate", "super", "self"].contains(&segment))
            }),
        }
    }
}

fn is_type_name(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase)
}

impl Site {
    fn new(file: &SourceFile, facts: &Facts, call: &Call, text: &str) -> Self {
        let in_function = facts.caller(call).map(|caller| match facts.parent(caller) {
            Some(parent) => format!("{parent}::{}", caller.name),
            None => caller.name.to_owned(),
        });
        Self {
            file: file.path.clone(),
            line: call.place.line,
            col: call.place.col,
            in_function,
            text: line_at(text, call.place.byte).into_owned(),
            source: if call.is_textual { "textual" } else { "structural" },
        }
    }
}

impl Row for Site {
    fn text(&self) -> String {
        let caller = self.in_function.as_ref().map(|name| format!("[{name}] ")).unwrap_or_default();
        let doubt = if self.source == "textual" { " (textual)" } else { "" };
        format!(" {}:{} {caller}{}{doubt}", self.line, self.col, self.text)
    }
}
