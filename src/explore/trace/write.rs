//! Recording a call.

use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use cap_std::fs::{Dir, File, OpenOptions};
use serde_json::Value;
use tracing::warn;

use super::{Event, FOLDER, TraceLine, VERSION, file_names, project_folder};
use crate::error::{Error, Result};
use crate::explore::provider::redacted;
use crate::platform;

/// Where a call's events go: to a file, or nowhere.
pub struct Trace(Option<Recording>);

struct Recording {
    file: File,
    call: String,
    started: Instant,
}

impl Trace {
    pub fn off() -> Self {
        Self(None)
    }

    /// Starts a new trace, and removes all but the newest `retain`; 0 keeps all.
    pub fn start(root: &Path, retain: usize) -> Result<Self> {
        let time = jiff::Timestamp::now().strftime("%Y%m%dT%H%M%S%.6fZ");
        let call = format!("{time}-{}", std::process::id());
        let create = || {
            let folder = ignored_folder(root)?;
            if retain > 0 {
                // Another call may be removing the same files.
                for name in file_names(&folder)?.iter().rev().skip(retain - 1) {
                    let _ = folder.remove_file(name);
                }
            }
            platform::make_private(&root.join(FOLDER))?;
            create_new(&folder, &format!("{call}.jsonl"))
        };
        let file = create().map_err(|cause| Error::io("write a trace in", FOLDER, &cause))?;
        Ok(Self(Some(Recording { file, call, started: Instant::now() })))
    }

    pub fn record(&self, event: impl FnOnce() -> Event) {
        let Some(Recording { file, call, started }) = &self.0 else { return };
        let at_ms = started.elapsed().as_millis() as u64;
        let mut line = serde_json::json!(TraceLine {
            version: VERSION,
            call: call.clone(),
            at_ms,
            event: event()
        });
        redact(&mut line);
        // A full disk must not cost the user the answer.
        if let Err(cause) = { file }.write_all(format!("{line}\n").as_bytes()) {
            warn!(%cause, "cannot write to the trace");
        }
    }
}

/// The folder of traces, which keeps itself out of git.
fn ignored_folder(root: &Path) -> io::Result<Dir> {
    let project = project_folder(root)?;
    project.create_dir_all(FOLDER)?;
    let folder = project.open_dir(FOLDER)?;
    match create_new(&folder, ".gitignore") {
        Ok(mut file) => file.write_all(b"*\n")?,
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
        Err(cause) => return Err(cause),
    }
    Ok(folder)
}

fn create_new(folder: &Dir, name: &str) -> io::Result<File> {
    folder.open_with(name, OpenOptions::new().write(true).create_new(true))
}

/// Headers are never recorded, but a server may echo the key, and a question may quote it.
fn redact(value: &mut Value) {
    match value {
        Value::String(text) => *text = redacted(text),
        Value::Array(items) => items.iter_mut().for_each(redact),
        Value::Object(fields) => fields.values_mut().for_each(redact),
        _ => {}
    }
}
