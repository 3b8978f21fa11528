//! What a definition calls, in short.

use serde::Serialize;

use crate::code::callees::Callees;
use crate::code::extract::lexical;
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::{Kind, Place};
use crate::text::{distinct, some_of};

/// Text names this many of the things that a definition calls. JSON has all.
const MAX_NAMED: usize = 40;
/// Of the lines that call one definition, text has the first few.
const MAX_LINES: usize = 4;
/// Two names before a method's tell `prisma.session.findMany` from the other `findMany`.
const MAX_QUALIFIERS: usize = 2;

#[derive(Serialize)]
pub struct Called {
    /// The ids of the project's definitions that it calls.
    calls: Vec<String>,
    /// The names that it calls on receivers of unknown type.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unresolved_calls: Vec<String>,
    /// The ids of the methods that some of those names suggest.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    possible_calls: Vec<String>,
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
    pub fn new(snapshot: &Snapshot, caller: DefId, callees: &Callees) -> Self {
        let id = |id: &DefId| snapshot.symbol(*id).id;
        let ids = |list: &[(DefId, Place)]| list.iter().map(|(callee, _)| id(callee)).collect();
        let names = |list: &[(String, Place)]| distinct(list.iter().map(|(name, _)| name.clone()));
        Self {
            calls: ids(&callees.resolved),
            unresolved_calls: names(&callees.unresolved),
            possible_calls: ids(&callees.possible),
            outside_calls: names(&callees.outside),
            handlers: callees.handlers.iter().map(id).collect(),
            text: describe(snapshot, caller, callees),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.calls.is_empty() && self.unresolved_calls.is_empty() && self.outside_calls.is_empty()
    }

    /// A function that only hands over to another says little, so the text goes on with that one.
    pub fn add_delegate(&mut self, snapshot: &Snapshot, caller: DefId) {
        let callees = Callees::of(snapshot, caller);
        if let ([(only, _)], [], []) =
            (&callees.resolved[..], &callees.unresolved[..], &callees.outside[..])
        {
            let calls = describe(snapshot, *only, &Callees::of(snapshot, *only));
            self.text += &format!("\n{}{calls}", snapshot.short_id(*only));
        }
    }
}

fn describe(snapshot: &Snapshot, caller: DefId, callees: &Callees) -> String {
    let code = snapshot.layout.file(caller.file).text().unwrap_or_default();
    let accessors = snapshot.language(caller.file).accessors;
    let as_written = |(name, place): &(String, Place)| {
        let byte = code.floor_char_boundary(place.byte as usize);
        let qualifiers = lexical::qualifiers(&code, byte, accessors);
        let near = qualifiers.iter().rev().take_while(|it| !it.is_called && !it.name.is_empty());
        let path = near
            .take(MAX_QUALIFIERS)
            .fold(name.clone(), |path, qualifier| format!("{}.{path}", qualifier.name));
        format!("{path}:{}", lines(callees, *place))
    };
    let has_no_suggestion =
        |(_, place): &&(String, Place)| callees.possible.iter().all(|(_, other)| other != place);
    // In `config.mail.host` each name is a call to Ruby, and the last one shows the others.
    let ends_its_path = |(name, place): &&(String, Place)| {
        let after = code.get(place.byte as usize + name.len()..).unwrap_or_default();
        let is_listed =
            |(_, next): &(String, Place)| next.byte == place.byte + name.len() as u32 + 1;
        !after.starts_with('.') || !callees.unresolved.iter().chain(&callees.outside).any(is_listed)
    };
    let unresolved = callees.unresolved.iter().filter(has_no_suggestion).filter(ends_its_path);
    let handlers = callees.handlers.iter().map(|id| snapshot.short_id(*id));
    let lists: [(&str, Vec<String>); 5] = [
        ("calls", as_defined(snapshot, caller, &callees.resolved, callees, &as_written)),
        ("possible:", as_defined(snapshot, caller, &callees.possible, callees, &as_written)),
        ("unresolved:", unresolved.map(as_written).collect()),
        ("outside:", callees.outside.iter().filter(ends_its_path).map(as_written).collect()),
        ("sends a message to (possible):", handlers.collect()),
    ];
    let mut text = String::new();
    for (title, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
        text += &format!("\n {title} {}", some_of(names, MAX_NAMED));
    }
    if text.is_empty() { "\n calls nothing".into() } else { text }
}

/// A method of the caller's own class goes without it, and `.save` has the class of the one before.
fn as_defined(
    snapshot: &Snapshot,
    caller: DefId,
    called: &[(DefId, Place)],
    all: &Callees,
    as_written: &dyn Fn(&(String, Place)) -> String,
) -> Vec<String> {
    let class_of = |id: DefId| {
        let definition = snapshot.definition(id);
        match definition.kind {
            Kind::Method => Some((id.file, snapshot.facts(id.file).parent(definition)?)),
            _ => None,
        }
    };
    let (mut names, mut last_class) = (Vec::new(), None);
    for &(id, place) in called {
        let line = lines(all, place);
        let (name, class) = (snapshot.definition(id).name, class_of(id));
        names.push(match class {
            None => as_written(&(name.to_owned(), place)),
            _ if class == class_of(caller) => format!("{name}:{line}"),
            Some(_) if class == last_class => format!(".{name}:{line}"),
            Some((_, class)) => format!("{class}.{name}:{line}"),
        });
        last_class = class;
    }
    names
}

/// As in `3+8`, for the call that is first made at `first`.
fn lines(callees: &Callees, first: Place) -> String {
    let more = callees.more_lines.get(&first.byte).into_iter().flatten();
    let lines = distinct([&first.line].into_iter().chain(more).take(MAX_LINES * 8));
    let shown = Vec::from_iter(lines.iter().take(MAX_LINES).map(ToString::to_string)).join("+");
    if lines.len() > MAX_LINES { shown + "+…" } else { shown }
}
