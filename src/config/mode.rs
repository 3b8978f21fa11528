//! The six ways of wiring grove into a project.

use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// An MCP server with the seven structural tools
    #[default]
    Mcp,
    /// A skill that teaches the command line; no server
    Skill,
    /// The server and the skill
    Both,
    /// An MCP server with one tool, explore, which asks a local model
    McpLlm,
    /// The team's own servers, rules and skills, without grove's tools
    Team,
    /// Nothing outside .grove/
    Grammars,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Mcp => "mcp",
            Self::Skill => "skill",
            Self::Both => "both",
            Self::McpLlm => "mcp-llm",
            Self::Team => "team",
            Self::Grammars => "grammars",
        }
    }

    /// The mode that a project must switch to before it can have a team's resources, if any.
    pub fn needed_for_team(declared: Option<Self>) -> Option<Self> {
        match declared {
            None | Some(Self::Grammars) => Some(Self::Team),
            Some(_) => None,
        }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
