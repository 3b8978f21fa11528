//! After an edit: one short message on the syntax errors that it brought in.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::call::Call;
use crate::code::{NewError, Project, new_errors};
use crate::config::controls::Hooks;
use crate::text::{count, one_line};

const MOST_FILES_NAMED: usize = 5;

struct EditedFile {
    path: PathBuf,
    /// Where it was, if the edit has moved it.
    former: Option<PathBuf>,
}

pub fn reply(hooks: &Hooks, call: &Call) -> Option<Value> {
    let caller = call.project(hooks.protocol)?;
    if !caller.limits().checks_after_edit {
        return None;
    }
    let project = Project::at(&caller.root).ok()?.confined();
    let folder = dunce::canonicalize(call.cwd.join(".")).unwrap_or(caller.root);
    let mut lines = Vec::new();
    for EditedFile { path, former } in edited_files(&call.tool_input) {
        let former = former.map(|former| folder.join(former));
        let errors =
            new_errors(&project, &folder.join(path), former.as_deref()).unwrap_or_default();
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
    Some(
        json!({"hookSpecificOutput": {"hookEventName": hooks.after_tool, "additionalContext": text}}),
    )
}

/// The file that the tool names, or those in Codex's patch.
fn edited_files(input: &Value) -> Vec<EditedFile> {
    if let Some(path) = input["file_path"].as_str().or(input["notebook_path"].as_str()) {
        return vec![EditedFile { path: path.into(), former: None }];
    }
    let mut files: Vec<EditedFile> = Vec::new();
    for line in input["command"].as_str().unwrap_or_default().lines() {
        match (line.trim_end().split_once(": "), files.last_mut()) {
            (Some(("*** Add File" | "*** Update File", path)), _) => {
                files.retain(|file| file.path.as_os_str() != path);
                files.push(EditedFile { path: path.into(), former: None });
            }
            (Some(("*** Move to", path)), Some(file)) => {
                file.former = Some(std::mem::replace(&mut file.path, path.into()));
            }
            _ => {}
        }
    }
    files
}
