//! After an edit: one short message on the syntax errors that it brought in.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use super::call::{self, HookCall};
use crate::code::{NewError, Project, new_errors};
use crate::config::controls::Hooks;
use crate::platform;
use crate::text::{count, distinct, one_line};

const MOST_FILES_NAMED: usize = 5;

#[derive(Deserialize)]
struct EditCall {
    tool_input: EditInput,
}

#[derive(Deserialize)]
struct EditInput {
    #[serde(alias = "notebook_path")]
    file_path: Option<PathBuf>,
    /// Codex's patch.
    command: Option<String>,
}

pub fn reply(hooks: &Hooks, call: &HookCall, input: &[u8]) -> Option<Value> {
    let EditCall { tool_input } = call::parse(input)?;
    let caller = call.project(hooks.protocol)?;
    if !caller.limits().checks_after_edit {
        return None;
    }
    let project = Project::at(&caller.root).ok()?.confined();
    let folder = platform::real_path(call.cwd.join(".")).unwrap_or(caller.root);
    let mut lines = Vec::new();
    for path in edited_files(tool_input) {
        let errors = new_errors(&project, &folder.join(path)).unwrap_or_default();
        // The first error often causes the rest.
        if let [NewError { path, line, col, cause }, rest @ ..] = &errors[..] {
            let more =
                if rest.is_empty() { String::new() } else { format!(" (and {} more)", rest.len()) };
            lines.push(one_line(&format!("{path}:{line}:{col}: {cause}{more}")));
        }
    }
    if lines.is_empty() {
        return None;
    }
    let opening = format!(
        "grove: after this edit there is a new syntax error in {}.",
        count(lines.len(), "file")
    );
    lines.truncate(MOST_FILES_NAMED);
    let text = format!("{opening}\n{}", lines.join("\n"));
    Some(hooks.context_after_tool(&text))
}

/// The file that the tool names, or those in Codex's patch.
fn edited_files(input: EditInput) -> Vec<PathBuf> {
    if let Some(path) = input.file_path {
        return vec![path];
    }
    let mut files = Vec::new();
    for line in input.command.unwrap_or_default().lines() {
        // A moved file is named twice, and is no longer at its first path.
        if let Some(("*** Add File" | "*** Update File" | "*** Move to", path)) =
            line.trim_end().split_once(": ")
        {
            files.push(PathBuf::from(path));
        }
    }
    distinct(files)
}
