//! Grove's two MCP servers, as agents' configs name them.

use serde_json::Value;

use crate::config::agents::WORKSPACE;
use crate::config::{Mode, takeover};

/// The key of grove's server entry, whichever program it starts.
pub const SERVER_KEY: &str = "grove";

/// The MCP server that a mode registers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OwnServer {
    Structural,
    Explore,
}

impl OwnServer {
    pub const ALL: [Self; 2] = [Self::Structural, Self::Explore];

    pub fn of(mode: Mode) -> Option<Self> {
        match mode {
            Mode::Mcp | Mode::Both => Some(Self::Structural),
            Mode::McpLlm => Some(Self::Explore),
            Mode::Skill | Mode::Team | Mode::Grammars => None,
        }
    }

    pub fn program(self) -> &'static str {
        match self {
            Self::Structural => "grove",
            Self::Explore => "grove-explore",
        }
    }

    /// The server that an entry runs, at any path, if it does so the way some grove registered it.
    pub fn started_by(entry: &Value) -> Option<Self> {
        let words = [&entry["command"], &entry["args"]].into_iter().flat_map(|field| match field {
            Value::Null => &[],
            Value::Array(words) => &words[..],
            word => std::slice::from_ref(word),
        });
        let words = words.map(Value::as_str).collect::<Option<Vec<_>>>()?;
        let (path, arguments) = words.split_first()?;
        let file = path.rsplit(['/', '\\']).next()?;
        let name = file.strip_suffix(".exe").unwrap_or(file);
        let server = Self::ALL.into_iter().find(|server| server.program() == name)?;
        match arguments {
            ["serve"] | ["serve", WORKSPACE] => Some(server),
            _ if takeover::is_former_command(name, arguments) => Some(server),
            _ => None,
        }
    }
}
