//! Messages that a mediator or a bus hands to a method by their type, as in `bus.Send(new Pay())`.
//! They are told by the name of their class, since each service may have its own copy of it.

use super::resolver::Resolver;
use super::value::{Env, definition_of};
use crate::code::cache::Probe;
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, ExprId};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::{Call, Kind, Place, Wanted};

const SENDING: [&str; 9] = [
    "Send",
    "SendAsync",
    "Publish",
    "PublishAsync",
    "Dispatch",
    "DispatchAsync",
    "send",
    "publish",
    "dispatch",
];
const MESSAGE_ENDINGS: [&str; 4] = ["Event", "Command", "Notification", "Message"];
const HANDLING: [&str; 3] = ["Handle", "HandleAsync", "handle"];

/// The calls that send the message which a method handles.
pub fn senders_to(snapshot: &Snapshot, handler: DefId) -> Vec<(FileId, Place)> {
    let Some(message) = Resolver::new(snapshot, handler.file).message_taken_by(handler) else {
        return Vec::new();
    };
    let mut senders = Vec::new();
    for file in snapshot.files_holding(&[Wanted::Name(message).probe()]) {
        let mut resolver = Resolver::new(snapshot, file);
        let calls = snapshot.facts(file).calls.iter();
        let sending = calls.filter(|call| resolver.message_sent_by(call) == Some(message));
        senders.extend(sending.map(|call| (file, call.place)));
    }
    senders
}

impl<'s> Resolver<'s> {
    /// The methods that may be handed the message which a call sends.
    pub fn handlers_of(&mut self, call: &Call<'s>) -> Vec<DefId> {
        let Some(message) = self.message_sent_by(call) else { return Vec::new() };
        let snapshot = self.snapshot;
        let (family, probe) =
            (snapshot.language(self.home).family(), Probe::default().with(message));
        let named = |name: &&str| snapshot.definitions(name, family, probe.clone().with(name));
        let mut handlers: Vec<_> = HANDLING.iter().filter_map(named).flatten().collect();
        handlers.retain(|id| self.message_taken_by(*id) == Some(message));
        handlers
    }

    fn message_sent_by(&mut self, call: &Call<'s>) -> Option<&'s str> {
        let semantics = self.semantics(self.home);
        match semantics.expr(call.expr) {
            Expr::Call { arguments, .. } if SENDING.contains(&call.name) => {
                self.class_of_first(self.home, semantics.list(arguments))
            }
            // An event is often kept in a list or an outbox, and sent later from there.
            Expr::New { .. }
                if MESSAGE_ENDINGS.iter().any(|ending| call.name.ends_with(ending)) =>
            {
                Some(call.name)
            }
            _ => None,
        }
    }

    fn message_taken_by(&mut self, method: DefId) -> Option<&'s str> {
        let definition = self.definition(method);
        if definition.kind != Kind::Method || !HANDLING.contains(&definition.name) {
            return None;
        }
        let parameters = self.semantics(method.file).list(definition.shape.parameters);
        self.class_of_first(method.file, parameters)
    }

    fn class_of_first(&mut self, file: FileId, list: &[ExprId]) -> Option<&'s str> {
        let class = definition_of(&self.value(file, *list.first()?, &Env::default()))?;
        if class.file.is_prelude() { None } else { Some(self.definition(class).name) }
    }
}
