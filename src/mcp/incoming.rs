//! Reading one line from a client. Whatever a client may be waiting on gets a reply.

use std::fmt;

use regex::{Captures, Regex};
use rmcp::ErrorData;
use rmcp::model::ClientJsonRpcMessage;
use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::{Value, json};

pub const MAX_LINE_BYTES: usize = 16 << 20;

pub enum Incoming {
    /// A request or a notification.
    Message(Box<ClientJsonRpcMessage>),
    /// The line cannot be served, and this JSON-RPC error says why.
    Refused(Value),
    /// A blank line, a malformed notification or a reply, none of which may be answered.
    Ignored,
}

pub fn read(line: &[u8]) -> Incoming {
    let text = String::from_utf8_lossy(line);
    let text = text.trim_start_matches('\u{feff}').trim();
    let mut envelope = Envelope::default();
    // This fails for a line that is no whole object, but keeps the fields before the fault.
    let _ = serde_json::Deserializer::from_str(text).deserialize_map(&mut envelope);
    if line.len() > MAX_LINE_BYTES {
        let error = ErrorData::invalid_request("the message is over the limit of 16 MiB", None);
        return refused(envelope.id, error);
    }
    if text.is_empty() {
        return Incoming::Ignored;
    }
    if let Err(cause) = serde_json::from_str::<IgnoredAny>(text) {
        let message = format!("the line is not JSON ({cause}); send one message on each line");
        return refused(None, ErrorData::parse_error(message, None));
    }
    // The servers ask nothing, and rmcp ends the session at a reply that precedes `initialize`.
    if envelope.has_outcome && !envelope.has_method {
        return Incoming::Ignored;
    }
    let is_notification = envelope.has_method && envelope.id.is_none();
    let parsed = serde_json::from_str(text)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(text)));
    match parsed {
        Ok(request @ ClientJsonRpcMessage::Request(_)) => Incoming::Message(Box::new(request)),
        Ok(notification @ ClientJsonRpcMessage::Notification(_)) if is_notification => {
            Incoming::Message(Box::new(notification))
        }
        _ if is_notification => Incoming::Ignored,
        _ => {
            let message = "the message is not a request that can be read; send one object with \
                `jsonrpc` as \"2.0\", a string or integer `id`, a `method` and an object of `params`";
            refused(envelope.id, ErrorData::invalid_request(message, None))
        }
    }
}

fn refused(id: Option<Value>, error: ErrorData) -> Incoming {
    let id = match id {
        Some(id @ (Value::String(_) | Value::Number(_))) => id,
        _ => Value::Null,
    };
    Incoming::Refused(json!({ "jsonrpc": "2.0", "id": id, "error": error }))
}

/// JavaScript writes half of a surrogate pair when it cuts a string inside an emoji. That is
/// valid JSON, but no Rust string can hold it, so it becomes the replacement character.
fn without_lone_surrogates(json: &str) -> String {
    // Whole pairs and escaped backslashes are matched too, so that no match starts inside one.
    let escapes = Regex::new(
        r"(?x) \\u[dD][89abAB][[:xdigit:]]{2} \\u[dD][c-fC-F][[:xdigit:]]{2}
             | (?<lone> \\u[dD][89a-fA-F][[:xdigit:]]{2} )
             | \\\\",
    )
    .expect("the pattern is valid");
    let mend = |escape: &Captures| match escape.name("lone") {
        Some(_) => char::REPLACEMENT_CHARACTER.to_string(),
        None => escape[0].to_owned(),
    };
    escapes.replace_all(json, mend).into_owned()
}

/// The outer fields of a message, which can be read even if what they enclose cannot.
#[derive(Default)]
struct Envelope {
    id: Option<Value>,
    has_method: bool,
    /// It has a `result` or an `error`.
    has_outcome: bool,
}

impl<'de> Visitor<'de> for &mut Envelope {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            self.has_method |= key == "method";
            self.has_outcome |= key == "result" || key == "error";
            if key == "id" {
                // An id that cannot be read still marks a request.
                self.id = Some(Value::Null);
                self.id = Some(fields.next_value()?);
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(r#""a\ud83d""#, "a\u{fffd}")]
    #[case(r#""\uDE00b""#, "\u{fffd}b")]
    #[case(r#""\ud83d\ud83d\ude00\u00e9""#, "\u{fffd}😀é")]
    #[case(r#""\\ud83d \\\ud83d""#, "\\ud83d \\\u{fffd}")]
    fn only_a_lone_half_of_a_pair_is_replaced(#[case] json: &str, #[case] expected: &str) {
        assert_eq!(
            serde_json::from_str::<String>(&without_lone_surrogates(json)).unwrap(),
            expected
        );
    }
}
