//! What a definition calls, in short.

use serde::Serialize;

use crate::code::extract::lexical;
use crate::code::reach::{self, Callees};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::{Kind, Place};
use crate::text::some_of;

/// Text names this many of the things that a definition calls. JSON has all.
const MAX_NAMED: usize = 40;
/// Two names before a method's tell `prisma.session.findMany` from the other `findMany`.
const MAX_QUALIFIERS: usize = 2;

#[derive(Serialize)]
pub struct Called {
    /// The ids of the project's definitions that it calls.
    calls: Vec<String>,
    /// The names that it calls on receivers of unknown type.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unresolved_calls: Vec<String>,
    /// The names of what it calls outside the project.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outside_calls: Vec<String>,
    /// The ids of the methods that may be handed the messages which it sends.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    handlers: Vec<String>,
    #[serde(skip)]
    pub text: String,
}

impl Called {
    pub fn by(snapshot: &Snapshot, definition: DefId) -> Self {
        let callees = reach::callees(snapshot, definition);
        let text = describe(snapshot, definition, &callees);
        let Callees { resolved, unresolved, outside, handlers } = callees;
        Self {
            calls: resolved.iter().map(|(id, _)| snapshot.symbol(*id).id).collect(),
            unresolved_calls: unresolved.into_iter().map(|(name, _)| name).collect(),
            outside_calls: outside.into_iter().map(|(name, _)| name).collect(),
            handlers: handlers.iter().map(|id| snapshot.symbol(*id).id).collect(),
            text,
        }
    }
}

fn describe(snapshot: &Snapshot, definition: DefId, callees: &Callees) -> String {
    let code = snapshot.layout.file(definition.file).text().unwrap_or_default();
    let accessors = snapshot.language(definition.file).accessors;
    let as_written = |(name, place): &(String, Place)| {
        let byte = code.floor_char_boundary(place.byte as usize);
        let qualifiers = lexical::qualifiers(&code, byte, accessors);
        let near = qualifiers.iter().rev().take_while(|it| !it.is_called && !it.name.is_empty());
        let path = near
            .take(MAX_QUALIFIERS)
            .fold(name.clone(), |path, qualifier| format!("{}.{path}", qualifier.name));
        format!("{path}:{}", place.line)
    };
    let as_defined = |(id, place): &(DefId, Place)| {
        let called = snapshot.definition(*id);
        match snapshot.facts(id.file).parent(called) {
            Some(parent) if called.kind == Kind::Method => {
                format!("{parent}.{}:{}", called.name, place.line)
            }
            _ => format!("{}:{}", called.name, place.line),
        }
    };
    let handlers = callees.handlers.iter().map(|id| snapshot.short_id(*id));
    let lists: [(&str, Vec<String>); 4] = [
        ("calls", callees.resolved.iter().map(as_defined).collect()),
        ("unresolved:", callees.unresolved.iter().map(as_written).collect()),
        ("outside:", callees.outside.iter().map(as_written).collect()),
        ("sends a message to (possible):", handlers.collect()),
    ];
    let mut text = String::new();
    if callees.resolved.is_empty() {
        text += "\n calls nothing that is known to be the project's";
    }
    for (title, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
        text += &format!("\n {title} {}", some_of(names, MAX_NAMED));
    }
    text
}
