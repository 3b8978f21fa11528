//! What an agent tells a hook about one call of a tool, and the project that the call is in.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tracing::info;

use crate::config::controls::Protocol;
use crate::config::limits::Limits;
use crate::config::{self, Config, Mode};
use crate::host::lines;
use crate::project::{self, MAX_FILE_BYTES};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct HookCall {
    pub cwd: PathBuf,
    pub transcript_path: Option<PathBuf>,
    /// Only a sub-agent has one.
    pub agent_id: Option<String>,
    pub agent_type: Option<String>,
}

/// The project whose settings declared the hook.
pub struct CallersProject {
    pub root: PathBuf,
    pub config: Vec<u8>,
}

/// Reads only the fields that `Fields` has. The others may be large, or hold half of a surrogate
/// pair, which JavaScript writes and Rust refuses.
pub fn parse<Fields: DeserializeOwned>(input: &[u8]) -> Option<Fields> {
    // The parser's own message may quote the input, which holds the user's code.
    let fields = serde_json::from_slice(lines::body(input));
    fields.inspect_err(|cause| info!(fault = ?cause.classify(), "no reply to this input")).ok()
}

impl HookCall {
    pub fn project(&self, protocol: Protocol) -> Option<CallersProject> {
        // An agent's shell may have left the project. All but Codex say where they were started.
        let mut starts = vec![std::path::absolute(self.cwd.join(".")).ok()?];
        if protocol != Protocol::Codex {
            starts.splice(0..0, std::env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from));
        }
        let has_config = |root: &&Path| {
            let file = root.join(config::PATH).metadata();
            file.is_ok_and(|file| file.is_file() && file.len() <= MAX_FILE_BYTES)
        };
        let mut folders = starts.iter().flat_map(|start| project::folders_around(start));
        let Some(root) = folders.find(has_config) else {
            info!(?starts, "no reply, since no project is around these folders");
            return None;
        };
        Some(CallersProject {
            root: root.into(),
            config: std::fs::read(root.join(config::PATH)).ok()?,
        })
    }
}

impl CallersProject {
    /// There are none if the config is invalid, or in mode `grammars`.
    pub fn limits(&self) -> Limits {
        match Config::parse(&self.config) {
            Ok(config) if config.mode() != Some(Mode::Grammars) => config.limits(),
            Ok(_) => Limits::default(),
            Err(error) => {
                info!(cause = error.message, "no limit applies, since the config is invalid");
                Limits::default()
            }
        }
    }
}
