//! A server as an entry in one agent's config: writing it, reading it back, and telling grove's part
//! of it from the user's. All of it is pure, and steered by the agent's `ServerDialect`.

mod decode;
mod encode;
mod keys;
mod ownership;

use serde_json::Value;

use crate::config::agents::Agent;
use crate::config::servers::Connection;
use crate::host::meaning::{self, ContentHash};
pub use decode::decode;
pub use encode::{Inexpressible, caveats, encode};
pub use ownership::{is_default, joined, part};

/// The hash of what `agent` makes of an entry, so that two spellings of one server are no drift.
pub fn hash(agent: &Agent, entry: &Value) -> ContentHash {
    decode(agent, entry).map_or_else(|_| meaning::of_value(entry), |connection| connection.hash())
}

/// What `agent` reads back once `connection` is written for it. Some agents cannot tell SSE from
/// HTTP, or need no word to pass a variable on.
pub fn as_read_by(agent: &Agent, connection: &Connection) -> Option<Connection> {
    decode(agent, &encode(agent, connection).ok()?).ok()
}

/// Whether an entry is there, but not started.
pub fn is_switched_off(entry: &Value) -> bool {
    entry["enabled"] == false || entry["disabled"] == true
}
