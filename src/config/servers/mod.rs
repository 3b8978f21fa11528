//! A team's MCP servers, as they are declared under `servers`, in no agent's spelling.

mod declared;
mod machine;
pub mod secrets;
mod text;
pub mod tokens;

use std::collections::BTreeMap;
use std::fmt;

use super::agents::Agent;
use super::dialects::FieldKind;
use crate::host::meaning::ContentHash;
use crate::text::distinct;
pub use declared::{ServerProblem, parse_all, parse_name, schema};
pub use machine::machine_paths;
pub use text::{Text, TextPart};

pub const KEY: &str = "servers";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DeclaredServer {
    pub connection: Connection,
    /// The agents that it is limited to.
    pub agents: Option<Vec<&'static Agent>>,
}

/// How an agent reaches a server.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Connection {
    Stdio {
        command: Text,
        args: Vec<Text>,
        env: BTreeMap<String, Text>,
        /// `None` for the project's root.
        cwd: Option<Text>,
    },
    Remote {
        url: Text,
        headers: BTreeMap<String, Text>,
        is_sse: bool,
    },
}

/// One text of a server, such as `args` or `env.LOG`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ServerField<'a> {
    pub kind: FieldKind,
    /// The name of the variable or header; otherwise empty.
    pub name: &'a str,
}

impl ServerField<'_> {
    /// The field in comparisons and in the record, where the case of a header's name does not count.
    pub fn id(self) -> String {
        match self.kind {
            FieldKind::Headers => self.to_string().to_lowercase(),
            _ => self.to_string(),
        }
    }

    /// Whether an entry can have this as an addition of the user's.
    pub fn is_optional(self) -> bool {
        matches!(self.kind, FieldKind::Cwd | FieldKind::Env | FieldKind::Headers)
    }
}

impl fmt::Display for ServerField<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            FieldKind::Command => f.write_str("command"),
            FieldKind::Args => f.write_str("args"),
            FieldKind::Cwd => f.write_str("cwd"),
            FieldKind::Env => write!(f, "env.{}", self.name),
            FieldKind::Url => f.write_str("url"),
            FieldKind::Headers => write!(f, "headers.{}", self.name),
        }
    }
}

impl Connection {
    /// Every text, with each argument on its own.
    pub fn texts(&self) -> Vec<(ServerField<'_>, &Text)> {
        let field = |kind| ServerField { kind, name: "" };
        let (mut texts, kind, named) = match self {
            Self::Stdio { command, args, env, cwd } => {
                let mut texts = vec![(field(FieldKind::Command), command)];
                texts.extend(args.iter().map(|arg| (field(FieldKind::Args), arg)));
                texts.extend(cwd.iter().map(|cwd| (field(FieldKind::Cwd), cwd)));
                (texts, FieldKind::Env, env)
            }
            Self::Remote { url, headers, .. } => {
                (vec![(field(FieldKind::Url), url)], FieldKind::Headers, headers)
            }
        };
        texts.extend(named.iter().map(|(name, text)| (ServerField { kind, name }, text)));
        texts
    }

    /// The ids of the fields that [`ServerField::is_optional`].
    pub fn optional_fields(&self) -> Vec<String> {
        let fields = self.texts().into_iter().map(|(field, _)| field);
        fields.filter(|field| field.is_optional()).map(ServerField::id).collect()
    }

    /// The ids of the fields in which the two differ.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let (ours, mut theirs) = (self.meaning(), other.meaning());
        let mut fields = Vec::new();
        for (field, value) in ours {
            if theirs.remove(&field) != Some(value) {
                fields.push(field);
            }
        }
        fields.extend(theirs.into_keys());
        fields
    }

    /// The fields that have text where `other` refers to a variable. Gemini CLI and Qwen Code put a
    /// variable's value there when they rewrite their config.
    pub fn text_in_place_of_variables(&self, other: &Self) -> Vec<String> {
        let (ours, theirs) = (self.texts(), other.texts());
        let mut fields = Vec::new();
        for (field, _) in &theirs {
            let [ours, theirs] = [&ours, &theirs].map(|texts| {
                texts
                    .iter()
                    .filter(|(other, _)| other.id() == field.id())
                    .map(|(_, text)| *text)
                    .collect::<Vec<_>>()
            });
            let references = |texts: &[&Text]| {
                texts
                    .iter()
                    .flat_map(|text| &text.parts)
                    .filter(|part| !matches!(part, TextPart::Literal(_)))
                    .count()
            };
            let has_variable = theirs.iter().any(|text| text.variables().next().is_some());
            let has_text = ours.iter().any(|text| text.literals().next().is_some());
            if has_variable && has_text && references(&ours) < references(&theirs) {
                fields.push(field.to_string());
            }
        }
        distinct(fields)
    }

    /// The same for every spelling that an agent reads alike.
    pub fn hash(&self) -> ContentHash {
        let fields = self.meaning().into_iter().map(|(field, value)| format!("{field}\0{value}\0"));
        ContentHash::of(fields.collect::<String>().as_bytes())
    }

    /// The command line or the URL, which is what a reviewer must not miss.
    pub fn target(&self) -> String {
        match self {
            Self::Stdio { command, args, .. } => {
                let quoted = |text: &Text| match text.to_string() {
                    word if word.is_empty() || word.contains([' ', '\n']) => format!("{word:?}"),
                    word => word,
                };
                std::iter::once(command).chain(args).map(quoted).collect::<Vec<_>>().join(" ")
            }
            Self::Remote { url, .. } => url.to_string(),
        }
    }

    fn meaning(&self) -> BTreeMap<String, String> {
        let mut fields: BTreeMap<String, String> = BTreeMap::new();
        if let Self::Remote { is_sse: true, .. } = self {
            fields.insert("transport".into(), "sse".into());
        }
        for (field, text) in self.texts() {
            text.add_meaning(fields.entry(field.id()).or_default());
        }
        fields
    }
}
