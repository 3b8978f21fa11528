//! Traces: one JSON Lines file for each call, in `.grove/traces/`.

mod read;
mod write;

use std::io;
use std::path::Path;

use cap_std::fs::Dir;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use read::TraceReader;
pub use write::Trace;

use super::AnswerSource;
use super::provider::chat::Usage;

const FOLDER: &str = ".grove/traces";

/// The format that is written. A reader skips the fields and events that it does not know.
pub const VERSION: u32 = 1;

/// One line of a trace.
#[derive(Debug, Serialize, Deserialize)]
pub struct TraceLine {
    pub version: u32,
    /// The trace's file name without its extension, which tells interleaved calls apart.
    pub call: String,
    /// Since the call began.
    pub at_ms: u64,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    Start { question: String, model: String, candidates: Vec<String> },
    Request { url: String, body: Option<Value> },
    Response { status: u16, took_ms: u64, tokens: Usage, body: Value },
    Tool { name: String, arguments: Value, took_ms: u64, result: String },
    End { source: AnswerSource, locations: Vec<String>, error: Option<String> },
}

/// Opened this way, a link in a cloned project cannot lead traces out of it.
fn project_folder(root: &Path) -> io::Result<Dir> {
    Dir::open_ambient_dir(root, cap_std::ambient_authority())
}

/// The file names of the traces, oldest first. Any other file in the folder is the user's.
fn file_names(folder: &Dir) -> io::Result<Vec<String>> {
    let is_trace = |name: &String| {
        let time = name.strip_suffix(".jsonl").and_then(|stem| stem.split_once('-'));
        time.is_some_and(|(time, _)| time.parse::<jiff::Timestamp>().is_ok())
    };
    let files = folder
        .entries()?
        .flatten()
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    let mut names: Vec<String> =
        files.filter_map(|entry| entry.file_name().into_string().ok()).filter(is_trace).collect();
    names.sort();
    Ok(names)
}
