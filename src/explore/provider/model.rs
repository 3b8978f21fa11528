//! What is known of a model, whichever server has it.

use std::fmt::{self, Display};

use serde_json::Value;

use super::chat::ChatRequest;
use super::http::Http;
use crate::error::Error;

/// What the server says of the configured model.
#[derive(Debug, Clone)]
pub struct Model {
    pub(super) api: Api,
    pub name: String,
    /// In tokens.
    pub max_context: Option<usize>,
    pub takes_tools: bool,
    /// The model is of a kind that thinks before it answers, perhaps even if asked not to.
    pub may_think: bool,
    /// The server passes requests for this model on to another host.
    pub(super) is_relayed: bool,
}

impl Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ability = if self.takes_tools {
            "takes tools"
        } else {
            "takes no tools, so it only picks among candidates"
        };
        write!(f, "{} is ready and {ability}", self.name)
    }
}

/// How a server is spoken to, and how it is asked to keep a model's thoughts short.
#[derive(Debug, Clone)]
pub(super) enum Api {
    Ollama { think: Value },
    OpenAi { switches: ThinkingSwitches },
}

/// Whether a server takes the fields that curb thinking, which are not part of every such API.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ThinkingSwitches {
    Taken,
    /// They are tried only on a model that has shown a need for them.
    Unknown,
    Refused,
}

impl ThinkingSwitches {
    pub fn are_sent_with(self, request: &ChatRequest) -> bool {
        self == Self::Taken || (self == Self::Unknown && request.expects_thought)
    }
}

/// Whether a model's name or family is that of gpt-oss, whose thinking has levels but no switch.
pub(super) fn is_gpt_oss(name: &str) -> bool {
    name.to_lowercase().replace(['-', '_'], "").contains("gptoss")
}

pub(super) fn missing_model(http: &Http<'_>, name: &str, offered: &[String]) -> Error {
    let offered = match offered {
        [] => "none".to_owned(),
        _ => offered[..offered.len().min(8)].join(", "),
    };
    Error::new(format!("the server at {} has no model {name} (it has {offered})", http.endpoint))
        .hint("load that model, or run `grove config set explore.model NAME`")
}
