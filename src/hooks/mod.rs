//! What grove does when an agent calls it as a hook: JSON in, and a reply or nothing out.
//!
//! A hook must never be what breaks an agent. So nothing here fails: whatever is strange or cannot
//! be read gives no reply, and the tool call goes ahead.

mod call;
mod ceiling;
mod edits;
mod memory;
mod transcript;

use serde_json::Value;

use crate::config::controls::{HookKind, Hooks};
use call::HookCall;

pub fn reply(kind: HookKind, hooks: &Hooks, input: &[u8]) -> Option<Value> {
    let call: HookCall = call::parse(input)?;
    match kind {
        HookKind::Ceiling | HookKind::Report => ceiling::reply(kind, hooks, &call),
        HookKind::Check => edits::reply(hooks, &call, input),
    }
}
